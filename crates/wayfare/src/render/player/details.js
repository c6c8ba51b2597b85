// What is known of the chosen entity. It shows what was recorded, never a place in between.

/**
 * @param {Run} run
 * @param {number} sample
 * @returns {string}
 */
function nameOf(run, sample) {
  return `${run.header.groups[run.group[sample]].name} #${run.index[sample]}`;
}

/**
 * @param {Run} run
 * @param {number} chosen Any sample of the entity.
 * @param {number} frame
 * @returns {[string, string][]}
 */
function factsOf(run, chosen, frame) {
  const { groups, frames, unit } = run.header;
  const { shape, size } = groups[run.group[chosen]];
  const sample = run.follow(chosen, frame);
  /** @type {(value: number, digits: number) => string} */
  const plain = (value, digits) => String(Number(value.toPrecision(digits)));

  /** @type {Record<string, string>} */
  const facts = { tick: String(frames[frame].tick), state: "not alive" };
  if (sample >= 0) {
    const moving = run.speedOf(sample) > 0 ? "moving" : "standing";
    facts.state = run.flags[sample] & WAITING ? "waiting" : moving;
    facts.x = plain(run.x[sample] * unit, 15);
    facts.y = plain(run.y[sample] * unit, 15);
    facts.heading = `${run.degrees[sample]}°`;
    facts.speed = plain(run.speedOf(sample), 4);
  }
  if (shape === "disc") facts.radius = plain(size[0] / 2, 6);
  if (shape === "box") facts.size = size.map((side) => plain(side, 6)).join(" × ");
  return Object.entries(facts);
}

/**
 * @param {Run} run
 * @param {number} chosen Any sample of the chosen entity, or -1.
 * @param {number} frame
 */
function showDetails(run, chosen, frame) {
  element("details").hidden = chosen < 0;
  element("panels").classList.toggle("chosen", chosen >= 0);
  if (chosen < 0) return;
  element("name").textContent = nameOf(run, chosen);
  showList("facts", factsOf(run, chosen, frame));
}
