// Fills the text panels beside the map. Names from the user's files are never set as markup.
/* exported showTotals, showActor, describeCell */

const MAX_NAMES_LISTED = 40;

/** @typedef {[string, ...(string | Node)[]]} Fact a label and its values */

/**
 * @param {string} id
 * @param {Fact[]} facts
 */
function fillList(id, facts) {
  const items = facts.flatMap(([term, ...content]) => {
    const pair = [document.createElement("dt"), document.createElement("dd")];
    pair[0].append(term);
    pair[1].append(...content);
    return pair;
  });
  element(id, HTMLElement).replaceChildren(...items);
}

/**
 * @param {Replay} replay
 * @param {Layers} layers
 * @param {Choice} choice
 */
function showTotals(replay, layers, { side, actors }) {
  /** @type {Fact[]} */
  const facts = [
    ["Cells visible", formatCount(layers.cellsVisible)],
    ["Cells explored", formatCount(layers.cellsExplored)],
    [side === ALL_SIDES ? "Actors" : "Actors seen", formatCount(actors.length)],
  ];
  const contacts = replay.contactsOf(side).length;
  const ghosts = replay.ghostsOf(side).length;
  if (contacts > 0) facts.push(["Contacts (rings)", formatCount(contacts)]);
  if (ghosts > 0) facts.push(["Ghosts (outlines)", formatCount(ghosts)]);
  fillList("totals", facts);
}

/** @param {Actor} actor */
function describeSight({ reach, eye, cone, facing }) {
  const turned = cone < 360 ? `, cone ${cone}\u00b0 facing ${facing}\u00b0` : "";
  return `${Math.sqrt(reach).toFixed(1)} cells, eye ${eye}${turned}`;
}

/**
 * @param {Replay} replay
 * @param {Actor[]} actors
 * @param {(actor: Actor) => void} select
 */
function listActors({ recording }, actors, select) {
  if (actors.length === 0) return ["nobody"];
  const buttons = actors
    .slice(0, MAX_NAMES_LISTED)
    .map((actor) => markerButton(teamOf(recording, actor.team), actor.name, () => select(actor)));
  const more = actors.length - buttons.length;
  return more > 0 ? [...buttons, ` and ${more} more`] : buttons;
}

/**
 * @param {Replay} replay
 * @param {Choice} choice
 * @param {(actor: Actor) => void} select
 */
function showActor(replay, { side, actors, selected }, select) {
  element("actor-title", HTMLElement).textContent = selected ? `Actor ${selected.name}` : "Actor";
  if (!selected) {
    fillList("actor", [["Click one for its footprint and whom it sees."]]);
    return;
  }
  const { place, words } = selected;
  const teamName = (/** @type {number} */ team) => teamOf(replay.recording, team).name;
  const seen = actors.filter((other) => replay.sees(selected, other));
  const teamsSeeing = actors.filter((other) => replay.sees(other, selected));
  /** @type {Fact[]} */
  const facts = [
    ["Team", teamName(selected.team)],
    ["Cell", place ? `${Math.floor(place.x)}, ${Math.floor(place.y)}` : "off the map"],
    ["Sight", selected.window.width > 0 ? describeSight(selected) : "none"],
  ];
  if (words.length > 0) facts.push(["Traits", words.join(", ")]);
  if (side === ALL_SIDES) {
    facts.push(["Visible to", selected.visibleTo.map(teamName).join(", ") || "no team"]);
  }
  facts.push(["Sees", ...listActors(replay, seen, select)]);
  facts.push(["Seen by", ...listActors(replay, teamsSeeing, select)]);
  fillList("actor", facts);
}

/**
 * @param {Replay} replay
 * @param {number} side
 * @param {Point} point in cells
 */
function describeCell(replay, side, point) {
  const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
  if (x < 0 || y < 0 || x >= replay.recording.width || y >= replay.recording.height) return "";
  const bit = 8 * y * replay.rowBytes + x;
  const fogs = replay.fogsOf(side).map(([, fog]) => fog);
  let state = "unseen";
  if (fogs.some((fog) => hasBit(fog.explored, bit))) state = "explored";
  if (fogs.some((fog) => hasBit(fog.visible, bit))) state = "visible";

  const { height, words } = replay.groundAt(x, y);
  const ground = state === "unseen" && side !== ALL_SIDES ? [] : [`height ${height}`, ...words];
  const ghosts = replay
    .ghostsOf(side)
    .filter(({ place }) => Math.floor(place.x) === x && Math.floor(place.y) === y)
    .map(({ name }) => `ghost of ${name}`);
  return [`${x}, ${y}`, state, ...ground, ...ghosts].join(" \u00b7 ");
}
