// node roads.js PAGE: scrubs through three roads in a row, of which the first gives way to the last
// at tick 31.

import assert from "node:assert/strict";
import { colorsOverTime } from "./chromium.js";

// The ground and its lines have less blue.
const isRoad = (color) => Number(color.split(",")[2]) > 60;
const colors = await colorsOverTime(process.argv[2], [30, 31, 0]);
assert.deepEqual(
  colors.map((both) => both.map(isRoad)),
  [[true, false], [false, true], [true, false]],
);
