// The buttons, the slider and the keys.

/** How many pixels a key pans. */
const PAN = 60;

/**
 * Each shortcut as the help gives it, and what each of its keys does.
 * @param {Player} player
 * @returns {[string, string, Record<string, () => void>][]}
 */
function shortcuts(player) {
  /** @type {(right: number, down: number) => () => void} */
  const pan = (right, down) => () => player.pan(-PAN * right, -PAN * down);
  const [zoomIn, zoomOut] = [1.5, 1 / 1.5].map((factor) => () => player.zoom(factor));
  const { clock, speed } = player;
  /** @type {(by: number) => () => void} */
  const shift = (by) => () => (speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1));
  return [
    ["Space", "play, pause", { " ": () => clock.setPlaying(!clock.playing) }],
    ["← →", "step", { arrowleft: () => clock.step(-1), arrowright: () => clock.step(1) }],
    ["Home End", "start, end", { home: () => clock.pauseAt(0), end: () => clock.pauseAt(Infinity) }],
    ["[ ]", "slower, faster", { "[": shift(-1), "]": shift(1) }],
    ["W A S D", "pan", { w: pan(0, -1), a: pan(-1, 0), s: pan(0, 1), d: pan(1, 0) }],
    ["+ −", "zoom", { "+": zoomIn, "=": zoomIn, "-": zoomOut, _: zoomOut }],
    ["F", "fit", { f: () => player.fit() }],
    ["C", "choose in the middle", { c: () => player.chooseMiddle() }],
    ["N P", "next, previous", { n: () => player.chooseNext(1), p: () => player.chooseNext(-1) }],
    ["L", "follow the chosen", { l: () => player.setFollowing(!player.following) }],
    ["Esc", "close details", { escape: () => player.choose(-1) }],
  ];
}

/** @param {Player} player */
function listenToControls(player) {
  const all = shortcuts(player);
  showList("keys", all.map(([keys, meaning]) => [keys, meaning]));
  /** @type {Map<string, () => void>} */
  const actions = new Map(all.flatMap(([, , each]) => Object.entries(each)));
  /** @type {(key: string) => void} */
  const press = (key) => {
    actions.get(key)?.();
    player.show();
  };

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    // Space presses a button that was reached by Tab, as it does everywhere.
    const isTaken = key === " " && event.target instanceof Element && event.target.matches("button, summary");
    const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isTaken || isCommand || !actions.has(key)) return;
    event.preventDefault();
    press(key);
  });
  const buttons = { back: "arrowleft", play: " ", forth: "arrowright", fit: "f", follow: "l", close: "escape" };
  for (const [id, key] of Object.entries(buttons)) element(id).addEventListener("click", () => press(key));

  // What was used with a pointer hands the keys back to the picture.
  let byPointer = false;
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("keydown", () => (byPointer = false), true);
  const handBack = () => byPointer && player.canvas.focus({ preventScroll: true });
  for (const control of document.querySelectorAll("button, summary")) control.addEventListener("click", handBack);
  player.speed.addEventListener("change", handBack);
}
