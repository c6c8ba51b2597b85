// node walls.js PAGE: scrubs through a grid of four cells in a row, whose wall moves from the first
// to the last at tick 31.

import assert from "node:assert/strict";
import { colorsOverTime } from "./chromium.js";

const [WALL, BUILT, PLAIN] = ["44,55,84", "107,90,72", "18,25,41"];
assert.deepEqual(await colorsOverTime(process.argv[2], [30, 31, 0]), [[WALL, PLAIN], [PLAIN, BUILT], [WALL, PLAIN]]);
