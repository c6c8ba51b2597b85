// The mouse and fingers on the picture.

/** How many pixels a click or a tap may move. */
const MOST_TREMOR = 6;

/** @param {Player} player */
function listenToPointer(player) {
  const { canvas, camera } = player;
  /** @type {Map<number, Point>} Where each pointer that is down was last seen. */
  const down = new Map();
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
    dragged = down.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
    const last = down.get(pointerId);
    if (!last || dragged + Math.hypot(offsetX - last[0], offsetY - last[1]) < MOST_TREMOR) return;
    const other = [...down.values()].find((point) => point !== last);
    if (other) {
      /** @type {(x: number, y: number) => number} */
      const apart = (x, y) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      camera.zoomAt(apart(offsetX, offsetY) / apart(...last), ...other);
    } else {
      player.pan(offsetX - last[0], offsetY - last[1]);
    }
    dragged += Math.hypot(offsetX - last[0], offsetY - last[1]);
    down.set(pointerId, [offsetX, offsetY]);
    player.stale = true;
  });
  canvas.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
  canvas.addEventListener("click", (event) => {
    if (dragged < MOST_TREMOR) player.choose(player.painter.pick(event.offsetX, event.offsetY));
  });
  /** @type {(event: WheelEvent) => void} */
  const zoom = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoomAt(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    player.stale = true;
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
