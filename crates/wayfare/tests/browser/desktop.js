// Checks that need a mouse or a wide picture. Each is a page, a claim and its test.

import assert from "node:assert/strict";

const MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp; {samples}";

// In "markup", one follower loops at 23 units a second along [0, 0], [92, 0], [92, 46], and every second tick is kept.
export const desktop = [
  ["markup", "it plays by itself to the end, and scrubbing pauses it", async (visit) => {
    const tickPasses = (tick) => visit.until("#scrub", (scrub, tick) => scrub.value > tick, tick);
    const pictureAt = (tick) => visit.scrubTo(tick).then(() => visit.picture());
    await tickPasses(0);
    const start = await pictureAt(0);
    assert.equal(await visit.text("#play"), "Play");
    assert.ok((await pictureAt(120)) !== start && (await pictureAt(0)) === start);
    await visit.scrubTo(22000);
    await visit.press("]", "]", "]", "]");
    await visit.use("#play");
    await tickPasses(23999);
    assert.equal(await visit.text("#play"), "Play");
  }],

  ["markup", "a drag moves the follower with it, and the wheel zooms around the pointer", async (visit) => {
    const { mouse } = visit.page;
    // The scene fills nine tenths of the canvas's width, around its middle at [46, 23].
    const box = await visit.box("canvas");
    const [column, row] = [box.width / 2, box.height / 2 - (23 * 0.9 * box.width) / 92];
    const pickAt = async (x, y) => {
      await visit.touch(5, 5);
      assert.equal(await visit.chosen(), null);
      await visit.touch(x, y);
      const facts = { name: `${MARKUP} #0`, tick: "120", state: "moving", x: "46", y: "0", heading: "0°", speed: "23" };
      assert.deepEqual(await visit.chosen(), facts);
    };
    await visit.scrubTo(120);
    const fitted = await visit.picture();
    await pickAt(column, row);
    await mouse.move(300, 300);
    await mouse.down();
    await mouse.move(400, 450);
    await mouse.up();
    await pickAt(column + 100, row + 150);
    await mouse.move(column, row + 150);
    await mouse.wheel({ deltaY: -277 });
    await visit.drawn();
    await pickAt(column + 200, row + 150);
    await visit.use("#fit");
    await visit.press("Escape");
    assert.ok((await visit.picture()) === fitted);
  }],

  ["markup", "names stay text", async (visit) => {
    await visit.press("n");
    assert.equal(await visit.page.title(), MARKUP);
    assert.deepEqual(await visit.texts("h1, h2, #legend li"), [MARKUP, `${MARKUP} #0`, MARKUP]);
    assert.deepEqual(await visit.texts("img"), []);
    assert.match(await visit.text("#note"), /1 in 2 ticks/);
  }],

  ["walls", "a wall moves from the first of four cells to the last at tick 31", async (visit) => {
    const [WALL, BUILT, PLAIN] = ["44,55,84", "107,90,72", "18,25,41"];
    assert.deepEqual(await visit.colorsOverTime([30, 31, 0]), [[WALL, PLAIN], [PLAIN, BUILT], [WALL, PLAIN]]);
  }],

  ["roads", "the first of three roads gives way to the last at tick 31", async (visit) => {
    // The ground and its lines have less blue.
    const isRoad = (color) => Number(color.split(",")[2]) > 60;
    const roads = (await visit.colorsOverTime([30, 31, 0])).map((both) => both.map(isRoad));
    assert.deepEqual(roads, [[true, false], [false, true], [true, false]]);
  }],

  ["city", "no car's speed is over its top speed", async (visit) => {
    for (const tick of [250, 370, 371]) {
      await visit.scrubTo(tick);
      const speeds = await visit.page.evaluate(() => Array.from({ length: parseInt(document.querySelector("#alive").textContent) }, () => {
        dispatchEvent(new KeyboardEvent("keydown", { key: "n" }));
        return Number(document.querySelectorAll("#facts dd")[5].textContent);
      }));
      assert.ok(speeds.length > 50 && Math.max(...speeds) > 30 && Math.max(...speeds) <= 50, speeds.join());
    }
  }],

  ["city", "a screen reader finds a name and a role for everything", async (visit) => {
    await visit.scrubTo(60);
    await visit.press("c");
    const controls = { application: ["Picture of the run"], slider: ["Tick"], combobox: ["Speed"], list: ["Legend"] };
    controls.button = ["Step back", "Play", "Step forward", "Fit", "Follow", "Close details"];
    controls.region = [(await visit.chosen()).name];
    // Only Chromium lets its tree of names and roles be asked.
    const isFirefox = (await visit.page.browser().version()).startsWith("firefox");
    for (const [role, names] of isFirefox ? [] : Object.entries(controls)) {
      for (const name of names) assert.ok(await visit.page.$(`::-p-aria([name="${name}"][role="${role}"])`), name);
    }
    assert.match(await visit.text("[role=status]"), /#\d+, tick 60, state /);
    assert.match(await visit.with("#scrub", (scrub) => scrub.ariaValueText), /^tick 60, 2.00 of/);
  }],
];
