// Shows the visibility matrix as a table, with a row for each viewer and a column for each target.
import { createElement } from "./dom.js";

/** @import { Server, Unit } from "./server.js" */

/** @param {Unit} unit */
function createHeader({ name, team }) {
  return createElement("th", `team-${team}`, name);
}

/**
 * @param {HTMLElement} table
 * @param {Server} server
 */
export function showMatrix(table, { world, units }) {
  const { shown, hidden } = world.pairs.deltas();
  const changed = [...shown, ...hidden];

  /**
   * @param {Unit} viewer
   * @param {Unit} target
   */
  function createCell(viewer, target) {
    if (viewer === target) return createElement("td", "self");
    const pair = [viewer.actor, target.actor];
    const sees = world.pairs.sees(viewer.actor, target.actor);
    const cell = createElement("td", `team-${viewer.team}`);
    cell.title = `${viewer.name} ${sees ? "sees" : "does not see"} ${target.name}`;
    cell.classList.toggle("sees", sees);
    const hasChanged = changed.some(({ a, b }) => pair.includes(a) && pair.includes(b));
    cell.classList.toggle("changed", hasChanged);
    return cell;
  }

  const head = createElement("tr", "", createElement("td", ""), ...units.map(createHeader));
  const rows = units.map((viewer) => {
    const cells = units.map((target) => createCell(viewer, target));
    return createElement("tr", "", createHeader(viewer), ...cells);
  });
  table.replaceChildren(createElement("thead", "", head), createElement("tbody", "", ...rows));
}
