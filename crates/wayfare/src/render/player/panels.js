// The text beside the picture. Users' names only ever enter the page as text nodes.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 * @returns {HTMLElement}
 */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Fills in the title, the legend and the note.
 * @param {Header} header
 */
function showLegend(header) {
  const { colors } = header;
  document.title = element("title").textContent = header.title;
  element("note").textContent = header.note;
  element("note").hidden = !header.note;

  /** @type {(name: string, color: string, shape: string) => void} */
  const add = (name, color, shape) => {
    const swatch = make("i");
    swatch.className = shape;
    swatch.style.color = color;
    element("legend").append(make("li", swatch, name));
  };
  for (const { name, color, shape } of header.groups) add(name, color, shape === "box" ? "square" : "");
  if (header.anyWaits) add("waiting", colors.waiting, "ring");
  if (header.hits.length) add("hit", colors.hit, "ring");
  if (header.gates.length) add("closed gate", colors.waiting, "bar");
  if (header.merges.length) add("merge", colors.outline, "diamond");
  if (header.floor?.goals.length) add("goal", colors.outline, "diamond");
  if (header.floor?.changes.some(([, , shade]) => shade === BUILT)) add("new wall", header.floor.colors[BUILT], "square");
  if (header.blocks.length) add("block", colors.line, "square");
  if (header.arenas.length) add("arena", colors.outline, "frame");
}

/**
 * @param {Run} run
 * @param {number} chosen Any sample of the chosen entity, or -1.
 * @param {Moment} moment
 */
function showDetails(run, chosen, { frame, blend }) {
  element("details").hidden = chosen < 0;
  if (chosen < 0) return;
  const { groups, unit } = run.header;
  const { name, shape, size } = groups[run.group[chosen]];
  const sample = run.follow(chosen, frame);
  const decimals = Math.min(Math.max(-Math.round(Math.log10(unit)), 0), 20);
  /** @type {(value: number) => string} */
  const plain = (value) => String(Number(value.toFixed(decimals)));

  /** @type {Record<string, string>} */
  const facts = { state: "not alive" };
  if (sample >= 0) {
    const moving = run.speed[sample] > 0 ? "moving" : "standing";
    facts.state = run.flags[sample] & WAITING ? "waiting" : moving;
    facts.x = plain(run.place(run.x, sample, blend));
    facts.y = plain(run.place(run.y, sample, blend));
    facts.heading = `${run.degrees[sample]}°`;
    facts.speed = plain(run.speed[sample] * unit);
  }
  if (shape === "disc") facts.radius = plain(size[0] / 2);
  if (shape === "box") facts.size = size.map(plain).join(" × ");
  element("name").textContent = `${name} #${run.index[chosen]}`;
  element("facts").replaceChildren(...Object.entries(facts).flatMap(([key, value]) => [make("dt", key), make("dd", value)]));
}
