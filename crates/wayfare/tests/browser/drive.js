// node drive.js PAGE NAME: uses the player that tests/render/player.rs wrote. Its one follower
// loops at 23 units a second along [0, 0], [92, 0], [92, 46], and every second tick is kept.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { drawn, launch } from "./chromium.js";

const [file, name] = process.argv.slice(2);
const url = pathToFileURL(file).href;
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1240, height: 800 } });
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  await page.goto(url);

  const picture = () => drawn(page).then(() => page.$eval("canvas", (canvas) => canvas.toDataURL()));
  const scrubTo = (tick) => page.fill("#scrub", String(tick)).then(picture);
  const facts = () => drawn(page).then(() => page.locator("#facts dd").allTextContents());
  const tickPasses = (tick) => page.waitForFunction((tick) => document.querySelector("#scrub").value > tick, tick);

  // It plays by itself, and scrubbing pauses it and changes the picture.
  await tickPasses(0);
  const start = await scrubTo(0);
  assert.equal(await page.textContent("#play"), "Play");
  assert.ok((await scrubTo(120)) !== start, "scrubbing changes the picture");
  assert.ok((await scrubTo(0)) === start, "a tick always looks the same");

  // The scene fills nine tenths of the canvas's width, around its middle at [46, 23].
  const box = await page.locator("canvas").boundingBox();
  const scale = (0.9 * box.width) / 92;
  const [column, row] = [box.width / 2, box.height / 2 - 23 * scale];
  const pickAt = async (x, y) => {
    await page.mouse.click(5, 5);
    await page.waitForSelector("#details", { state: "hidden" });
    await page.mouse.click(x, y);
    await page.waitForSelector("#details");
  };
  const fitted = await scrubTo(120);
  await pickAt(column, row);
  assert.deepEqual(await facts(), ["moving", "46", "0", "0°", "23"]);

  // Between kept ticks it glides, but not over the jump from the path's end to its start.
  await scrubTo(301);
  const [, x, y, heading] = await facts();
  assert.ok(x === "92" && heading === "90°" && Math.abs(y - ((23 * 301) / 60 - 92)) < 0.002, y);
  for (const tick of [359, 361]) {
    await scrubTo(tick);
    const [, x, y] = await facts();
    assert.ok((x === "92" && y > 45) || (x < 1 && y === "0"), `${x}, ${y} at tick ${tick}`);
  }

  // Names stay text.
  assert.equal(await page.title(), name);
  assert.deepEqual(await page.locator("h1, #legend li, h2").allTextContents(), [name, name, `${name} #0`]);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await page.innerText("#note"), /1 in 2 ticks/);

  // A drag moves the follower with it, and the wheel zooms around the pointer.
  await scrubTo(120);
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(400, 450);
  await page.mouse.up();
  await pickAt(column + 100, row + 150);
  await page.mouse.move(column, row + 150);
  await page.mouse.wheel(0, -400 * Math.log(2));
  await drawn(page);
  await pickAt(column + 200, row + 150);
  await page.click("#fit");
  await page.keyboard.press("Escape");
  assert.ok((await picture()) === fitted, "Fit brings the first view back");

  // At 64 times the speed it gets to the end, which is 400 seconds off, and stops there.
  await page.selectOption("#speed", "64");
  await page.click("#play");
  await tickPasses(23999);
  await page.waitForSelector("#play:text-is('Play')");

  assert.deepEqual(trouble, []);
} finally {
  await browser.close();
}
