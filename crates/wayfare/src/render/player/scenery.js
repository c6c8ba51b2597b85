// Draws what does not move: the lines at round coordinates, the floor, paths, blocks, arenas, merges and goals.

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Header} header
 * @param {Camera} camera
 * @param {Floor | null} floor
 * @param {number} tick
 */
function drawScenery(pen, header, camera, floor, tick) {
  const { colors } = header;
  pen.fillStyle = colors.background;
  pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
  const spacing = drawGrid(pen, colors.grid, camera);
  floor?.draw(pen, camera, colors.line);

  /** @type {(lines: Point[][], color: string, width: number) => void} */
  const stroke = (lines, color, width) => {
    pen.strokeStyle = color;
    pen.lineWidth = width;
    for (const line of lines) {
      pen.beginPath();
      for (const [x, y] of line) pen.lineTo(camera.column(x), camera.row(y));
      pen.stroke();
    }
  };
  /** @type {(box: Box) => Box} */
  const rectangle = ([left, top, right, bottom]) => [
    camera.column(left),
    camera.row(top),
    (right - left) * camera.scale,
    (bottom - top) * camera.scale * camera.flip,
  ];

  const road = roadWidth(header, camera);
  pen.lineJoin = pen.lineCap = "round";
  const paths = presentAt(tick, header.paths, header.pathTicks);
  stroke(paths, colors.road, road);
  stroke(paths, colors.line, 1);
  stroke(header.routes, colors.line, 1);

  pen.strokeStyle = colors.outline;
  pen.fillStyle = colors.block;
  for (const arena of header.arenas) pen.strokeRect(...rectangle(arena));
  for (const block of header.blocks) {
    pen.fillRect(...rectangle(block));
    pen.strokeRect(...rectangle(block));
  }
  const reach = 0.3 * road;
  pen.fillStyle = colors.road;
  for (const [x, y] of presentAt(tick, header.merges, header.mergeTicks).concat(header.floor?.goals ?? [])) {
    const [column, row] = [camera.column(x), camera.row(y)];
    pen.beginPath();
    for (const [right, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) pen.lineTo(column + right * reach, row + down * reach);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }

  pen.fillStyle = colors.outline;
  pen.font = "12px system-ui, sans-serif";
  pen.fillText(`grid ${Number(spacing.toPrecision(1))}, y ${header.yUp ? "up" : "down"}`, 10, camera.height - 10);
}

/**
 * @template T
 * @param {number} tick
 * @param {T[]} all
 * @param {Spans} spans
 * @returns {T[]}
 */
function presentAt(tick, all, spans) {
  return all.filter((_, place) => !spans[place] || (spans[place][0] <= tick && tick < spans[place][1]));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} color
 * @param {Camera} camera
 * @returns {number} The units between lines.
 */
function drawGrid(pen, color, camera) {
  const least = 40 / camera.scale;
  const decade = 10 ** Math.floor(Math.log10(least));
  const spacing = decade * ([1, 2, 5].find((factor) => decade * factor >= least) ?? 10);
  const pixels = spacing * camera.scale;
  pen.fillStyle = color;
  for (let x = camera.column(0) % pixels; x < camera.width; x += pixels) pen.fillRect(Math.floor(x), 0, 1, camera.height);
  for (let y = camera.row(0) % pixels; y < camera.height; y += pixels) pen.fillRect(0, Math.floor(y), camera.width, 1);
  return spacing;
}

/**
 * @param {Header} header
 * @param {Camera} camera
 * @returns {number} In pixels.
 */
function roadWidth(header, camera) {
  return Math.max(header.breadth * camera.scale + 4, header.roadWidth);
}
