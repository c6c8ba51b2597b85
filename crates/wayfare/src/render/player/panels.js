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
 * Fills a `dl`.
 * @param {string} id
 * @param {[string, string][]} entries
 */
function showList(id, entries) {
  element(id).replaceChildren(...entries.flatMap(([term, value]) => [make("dt", term), make("dd", value)]));
}

/**
 * Fills in the title, the legend and the note, and says when there is more to scroll to.
 * @param {Header} header
 */
function showPanels(header) {
  document.title = element("title").textContent = header.title;
  element("note").textContent = header.note;
  element("note").hidden = !header.note;
  for (const { name, color, shape } of header.legend) {
    const swatch = make("i");
    swatch.className = shape;
    swatch.style.color = color;
    element("legend").append(make("li", swatch, name));
  }

  const panels = element("panels");
  const check = () => (element("more").hidden = panels.scrollHeight - panels.scrollTop - panels.clientHeight < 8);
  const observer = new ResizeObserver(check);
  for (const part of [panels, element("details"), element("about")]) observer.observe(part);
  panels.addEventListener("scroll", check);
}
