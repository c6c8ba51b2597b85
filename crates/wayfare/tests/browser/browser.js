// Opens players in the Chromium or the Firefox on PATH, and uses them as a person would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const DESKTOP = { width: 1240, height: 800 };
export const PHONES = [{ width: 390, height: 720 }, { width: 320, height: 568 }];

/** `name` is "chromium" or "firefox". */
export function launch(name) {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [name, `${name}-browser`, `${name}-esr`].map((file) => join(folder, file)))
    .find(existsSync);
  if (!executablePath) throw new Error(`there is no ${name} on PATH`);
  if (name === "firefox") return puppeteer.launch({ browser: name, executablePath });
  // Chromium does not start as root with its sandbox on.
  const args = ["--disable-gpu", "--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return puppeteer.launch({ executablePath, args });
}

export class Visit {
  /** Runs `use` on a player, which must raise no error, open no dialog and make no request. */
  static async of(browser, file, size, use) {
    const [page, url, trouble] = [await browser.newPage(), pathToFileURL(file).href, []];
    try {
      // Firefox 140 takes the size, and then fails to turn a screen that it does not have.
      await page.setViewport(size).catch((error) => assert.match(error.message, /ScreenOrientation/));
      page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
      page.on("pageerror", (error) => trouble.push(error.message));
      page.on("dialog", (dialog) => trouble.push(dialog.message()));
      page.on("request", (request) => request.url() === url || request.url().startsWith("data:") || trouble.push(request.url()));
      await page.goto(url);
      const visit = Object.assign(new Visit(), { page, isTouch: size.width < 640 });
      await visit.until("#clock", (clock) => clock.textContent);
      assert.equal(await page.evaluate(() => innerWidth), size.width);
      await use(visit);
      assert.deepEqual(trouble, []);
    } finally {
      await page.close();
    }
  }

  /** Calls a function on an element. Puppeteer's own queries need `eval` in Firefox, which the page forbids. */
  with(selector, use, ...values) {
    return this.page.evaluate(`(${use})(document.querySelector(${JSON.stringify(selector)}), ...${JSON.stringify(values)})`);
  }

  async until(selector, holds, ...values) {
    for (let frames = 0; !(await this.with(selector, holds, ...values)); frames++) {
      assert.ok(frames < 2000, `never ${holds}`);
      await this.drawn();
    }
  }

  /** Waits until the player has drawn what has happened so far. */
  drawn() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async scrubTo(tick) {
    await this.with("#scrub", (scrub, tick) => {
      scrub.value = tick;
      scrub.dispatchEvent(new Event("input"));
    }, tick);
    await this.drawn();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Clicks, or on a phone taps. */
  async touch(x, y) {
    await (this.isTouch ? this.page.touchscreen.tap(Math.round(x), Math.round(y)) : this.page.mouse.click(x, y));
    await this.drawn();
  }

  async use(selector) {
    await this.touch(...(await this.middle(selector)));
  }

  box(selector) {
    return this.with(selector, (found) => found.getBoundingClientRect().toJSON());
  }

  async middle(selector) {
    const { x, y, width, height } = await this.box(selector);
    return [x + width / 2, y + height / 2];
  }

  /** Whether all of it is on the screen, with nothing over its middle. */
  isInView(selector) {
    return this.with(selector, (found) => {
      const { left, top, right, bottom } = found.getBoundingClientRect();
      const isOnTop = (y) => found.contains(document.elementFromPoint((left + right) / 2, y));
      return left >= 0 && right <= innerWidth && right > left && isOnTop(top + 2) && isOnTop(bottom - 2);
    });
  }

  texts(selector) {
    return this.page.evaluate((selector) => Array.from(document.querySelectorAll(selector), (found) => found.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  async tick() {
    return Number((await this.text("#clock")).split(" ")[1]);
  }

  /** The chosen entity's name and facts, or null. */
  chosen() {
    return this.with("#details", (details) => {
      const facts = [...details.querySelectorAll("dt")].map((term) => [term.textContent, term.nextSibling.textContent]);
      return details.hidden ? null : { name: details.querySelector("h2").textContent, ...Object.fromEntries(facts) };
    });
  }

  /** Brings an entity to the middle of the picture by keys, and leaves it unchosen. */
  async centre(name) {
    for (let tries = 0; (await this.chosen())?.name !== name; tries++) {
      assert.ok(tries < 100, `there is no ${name}`);
      await this.press("n");
    }
    await this.press("l", "Escape");
  }

  async picture() {
    await this.drawn();
    return this.with("canvas", (canvas) => canvas.toDataURL());
  }

  /** For each tick in turn, the colours near the left and the right end of the picture's middle row. */
  async colorsOverTime(ticks) {
    const colors = [];
    for (const tick of ticks) {
      await this.scrubTo(tick);
      colors.push(await this.with("canvas", (canvas) =>
        [0.15, 0.85].map((share) => canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2, 1, 1).data.slice(0, 3).join())));
    }
    return colors;
  }
}
