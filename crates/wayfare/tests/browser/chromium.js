// Opens a player in the Chromium on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export function launch() {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH");
  return chromium.launch({
    executablePath,
    // Chromium does not start as root with its sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Waits until the player has drawn what has happened so far. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** For each tick in turn, the colours near the left and the right end of the picture's middle row. */
export async function colorsOverTime(file, ticks) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1240, height: 800 } });
    await page.goto(pathToFileURL(file).href);
    const colors = [];
    for (const tick of ticks) {
      await page.fill("#scrub", String(tick));
      await drawn(page);
      colors.push(
        await page.$eval("canvas", (canvas) =>
          [0.15, 0.85].map((share) =>
            canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2, 1, 1).data.slice(0, 3).join(),
          ),
        ),
      );
    }
    return colors;
  } finally {
    await browser.close();
  }
}
