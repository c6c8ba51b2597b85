// node drive.js BROWSER FOLDER: runs every check on the players that tests/render/player.rs wrote.

import { join } from "node:path";
import { DESKTOP, PHONES, Visit, launch } from "./browser.js";
import { desktop } from "./desktop.js";
import { everySize } from "./every-size.js";

const [name, folder] = process.argv.slice(2);
const browser = await launch(name);
for (const [checks, sizes] of [[desktop, [DESKTOP]], [everySize, [DESKTOP, ...PHONES]]]) {
  for (const size of sizes) {
    for (const [page, claim, check] of checks) {
      await Visit.of(browser, join(folder, `${page}.html`), size, check).catch((error) => {
        console.error(`In ${name} at ${size.width}, not so: ${claim}`, error);
        process.exitCode = 1;
      });
    }
  }
}
await browser.close();
