// node frame-time.js PAGE: prints how long a player's frames take while it plays.

import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const FRAMES = 300;
const browser = await launch("chromium");
const page = await browser.newPage();
await page.setViewport({ width: 1280, height: 720 });
await page.goto(pathToFileURL(process.argv[2]).href);
await page.waitForSelector("#play::-p-text(Pause)");

const session = await page.createCDPSession();
await session.send("Performance.enable");
const busy = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ProcessTime").value;
const before = await busy();
const times = await page.evaluate(async (frames) => {
  const times = [];
  while (times.length <= frames) times.push(await new Promise(requestAnimationFrame));
  return times;
}, FRAMES);
const work = (1000 * ((await busy()) - before)) / FRAMES;

const gaps = times.slice(1).map((time, index) => time - times[index]).sort((a, b) => a - b);
const [median, slow] = [0.5, 0.95].map((share) => gaps[share * FRAMES].toFixed(1));
console.log(`${await page.$eval("#alive", (alive) => alive.textContent)}: median ${median} ms, 95th percentile ${slow} ms, CPU ${work.toFixed(1)} ms a frame`);
await browser.close();
