// node walls.js PAGE: scrubs through a grid of four cells in a row, whose wall moves from the first
// to the last at tick 31.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { drawn, launch } from "./chromium.js";

const [WALL, BUILT, PLAIN] = ["44,55,84", "107,90,72", "18,25,41"];
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1240, height: 800 } });
  await page.goto(pathToFileURL(process.argv[2]).href);
  for (const [tick, expected] of [[30, [WALL, PLAIN]], [31, [PLAIN, BUILT]], [0, [WALL, PLAIN]]]) {
    await page.fill("#scrub", String(tick));
    await drawn(page);
    const colors = await page.$eval("canvas", (canvas) =>
      [0.15, 0.85].map((share) =>
        canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2, 1, 1).data.slice(0, 3).join(),
      ),
    );
    assert.deepEqual(colors, expected, `at tick ${tick}`);
  }
} finally {
  await browser.close();
}
