// Finds actors by id, in any frame.
/* exported bindSearch */

const MAX_SEARCH_RESULTS = 30;

/** @param {string} text */
function foldName(text) {
  return text.normalize().toLowerCase();
}

/**
 * Returns the actors whose ids hold the text. Exact matches come first, and then those that start
 * with it. Within each group, the actors that are alive at the entry come first.
 * @param {Life[]} lives
 * @param {string} text
 * @param {number} index
 */
function findLives(lives, text, index) {
  const wanted = foldName(text);
  /** @type {Life[][]} */
  const groups = Array.from({ length: 8 }, () => []);
  for (const life of lives) {
    const name = foldName(life.name);
    const tests = [
      life.name === text,
      name === wanted,
      name.startsWith(wanted),
      name.includes(wanted),
    ];
    if (tests[3]) groups[2 * tests.indexOf(true) + (isAlive(life, index) ? 0 : 1)].push(life);
  }
  return groups.flat();
}

/**
 * @param {PageData} data
 * @param {Life} life
 */
function searchResult(data, { serial, name, team, first, end }) {
  const frames =
    first < end
      ? `frames ${data.entries[first].frame} to ${data.entries[end - 1].frame}`
      : "a ghost";
  return tag(
    "button",
    { key: serial, value: serial },
    tag("span", { class: "name" }, markerIcon(teamOf(data, team)), name),
    tag("span", { class: "quiet" }, frames),
  );
}

/** @param {Viewer} viewer */
function bindSearch(viewer) {
  const form = element("search", HTMLElement);
  const input = element("search-text", HTMLInputElement);
  const results = element("search-results", HTMLElement);
  const update = () => {
    const text = input.value.trim();
    const found = text ? findLives(viewer.history.lives, text, viewer.playback.index) : [];
    const rows = found.slice(0, MAX_SEARCH_RESULTS).map((life) => searchResult(viewer.data, life));
    const more = found.length - rows.length;
    if (more > 0) rows.push(tag("p", {}, `${more} more match. Type more of the id.`));
    if (text && found.length === 0) rows.push(tag("p", {}, "No actor has such an id."));
    render(results, rows);
  };
  const close = () => {
    input.value = "";
    update();
    viewer.map.canvas.focus();
  };
  input.addEventListener("input", update);
  results.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (!button) return;
    viewer.find(viewer.history.life(Number(button.value)));
    close();
  });
  form.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const stops = [input, ...results.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
}
