// Checks for a desktop and for phones. Each is a page, a claim and its test.

import assert from "node:assert/strict";

export const everySize = [
  ["city", "keys alone pan, zoom, choose and follow", async (visit) => {
    await visit.press("Home", "ArrowRight", "End", "ArrowLeft");
    assert.equal(await visit.tick(), 719);
    const fitted = await visit.picture();
    for (const key of ["w", "a", "S", "d", "=", "-"]) {
      await visit.press(key);
      assert.ok((await visit.picture()) !== fitted, key);
      await visit.press("F");
      assert.ok((await visit.picture()) === fitted);
    }
    await visit.press("c");
    const middle = await visit.chosen();
    await visit.press("d", "c");
    assert.ok(Number((await visit.chosen()).x) > Number(middle.x));

    await visit.scrubTo(100);
    await visit.press("Escape", "n", "n", "p", "=", "=", "=", "l");
    const first = await visit.chosen();
    await visit.scrubTo(160);
    await visit.press("c");
    const later = await visit.chosen();
    assert.ok(later.name === first.name && later.x + later.y !== first.x + first.y);
  }],

  ["city", "a car's details open in view, and a button closes them", async (visit) => {
    await visit.scrubTo(100);
    await visit.centre("cars #5");
    const picture = await visit.box("canvas");
    await visit.use("canvas");
    assert.match((await visit.chosen()).name, /#/);
    for (const part of ["#name", "#facts", "#follow", "#close"]) assert.ok(await visit.isInView(part), part);
    assert.deepEqual(await visit.box("canvas"), picture);
    await visit.use("#close");
    assert.equal(await visit.chosen(), null);
    assert.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  }],

  ["waves", "it says what can be used, sorts the legend, and shows that there is more", async (visit) => {
    assert.ok(await visit.isInView("#hint"));
    assert.ok((await visit.texts("#keys dd")).includes("pan"));
    assert.deepEqual(await visit.texts("#legend li"), Array.from({ length: 40 }, (_, wave) => `wave ${wave + 1}`));
    const saysMore = () => visit.drawn().then(() => visit.with("#more", (more) => !more.hidden));
    assert.ok(await saysMore());
    await visit.with("#panels", (panels) => (panels.scrollTop = 1e6));
    assert.ok(!(await saysMore()) && (await visit.isInView("summary")));
  }],

  ["long", "the slider is wide and stays put, and only recorded ticks are shown", async (visit) => {
    await visit.scrubTo(0);
    const slider = await visit.box("#scrub");
    assert.ok(slider.width >= (await visit.box("body")).width - 32);
    await visit.use("#forth");
    const stride = await visit.tick();
    assert.equal(stride, 64);
    await visit.use("#scrub");
    assert.ok((await visit.tick()) > 300_000);
    assert.deepEqual(await visit.box("#scrub"), slider);

    // One of ten goes round a square of 100 at 20 a second.
    await visit.scrubTo(500_000);
    await visit.use("#back");
    await visit.press("n");
    const { tick, x, y } = await visit.chosen();
    assert.equal(Number(tick), (Math.floor(500_000 / stride) - 1) * stride);
    const along = (tick / 3) % 400;
    const expected = [[along, 0], [100, along - 100], [300 - along, 100], [0, 400 - along]][Math.floor(along / 100)];
    assert.ok(Math.hypot(x - expected[0], y - expected[1]) < 0.5, `${x}, ${y}, not ${expected}`);
    await visit.press(" ");
    for (let frame = 0; frame < 10; frame++) {
      const { x, y } = await visit.drawn().then(() => visit.chosen());
      assert.ok([x, y].some((value) => value === "0" || value === "100"));
    }
  }],

  ["city", "the shortcuts work after a control was used", async (visit) => {
    const chooseSpeed = () => visit.with("#speed", (speed) => speed.focus()).then(() => visit.press("ArrowUp"));
    for (const use of [() => visit.use("#fit"), chooseSpeed]) {
      await visit.scrubTo(100);
      await visit.press("c");
      await use();
      await visit.press("ArrowRight", "Escape");
      assert.deepEqual([await visit.tick(), await visit.chosen()], [101, null]);
      await visit.press(" ");
      assert.equal(await visit.text("#play"), "Pause");
    }
    assert.equal(await visit.with("#speed", (speed) => speed.value), "0.5");
  }],

  ["bullets", "a click picks the boss, which is drawn over its bullets", async (visit) => {
    await visit.scrubTo(180);
    await visit.centre("boss #0");
    const [x, y] = await visit.middle("canvas");
    for (const [right, down] of [[0, 0], [4, 0], [-4, 3], [0, -5], [3, 4]]) {
      await visit.touch(x + right, y + down);
      assert.equal((await visit.chosen()).name, "boss #0");
      await visit.press("Escape");
    }
  }],

  ["slow", "small speeds and radii are true on a long road", async (visit) => {
    await visit.scrubTo(30);
    for (const expected of ["0.4", "1.4", "2.5"]) {
      await visit.press("n");
      const { state, speed, radius } = await visit.chosen();
      assert.deepEqual([state, speed, radius], ["moving", expected, "0.4"]);
    }
  }],
];
