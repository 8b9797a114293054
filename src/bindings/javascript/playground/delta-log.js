// Lists one team's deltas, with a line for each frame that has any and the newest line first.
import { createElement } from "./dom.js";
import { UNITS } from "./scene.js";

/** @import { Deltas } from "sightline" */

const MAX_LINES = 200;

const LABELS = /** @type {const} */ ([
  ["hidden", "hidden"],
  ["shown", "shown"],
  ["contactsLost", "off radar"],
  ["contactsGained", "on radar"],
  ["ghostsDropped", "ghost dropped"],
  ["ghostsAdded", "ghost added"],
]);

/** @param {bigint[]} masks */
function countBits(masks) {
  return masks.reduce((sum, mask) => sum + mask.toString(2).replaceAll("0", "").length, 0);
}

/**
 * @param {HTMLElement} list
 * @param {number} frame
 * @param {Deltas} deltas
 */
export function logDeltas(list, frame, deltas) {
  const events = LABELS.filter(([key]) => deltas[key].length > 0).map(([key, label]) => {
    const names = deltas[key].map(({ id }) => UNITS[Number(id)].name);
    return `${names.join(" ")} ${label}`;
  });
  if (events.length === 0 && deltas.cells.length === 0) return;
  const shown = countBits(deltas.cells.map((patch) => patch.shown));
  const hidden = countBits(deltas.cells.map((patch) => patch.hidden));
  const columns = [`frame ${frame}`, `+${shown} −${hidden} cells`, events.join(", ")];
  list.prepend(createElement("li", "", ...columns.map((text) => createElement("span", "", text))));
  list.children[MAX_LINES]?.remove();
}
