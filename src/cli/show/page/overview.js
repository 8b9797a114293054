// Describes the match, the frame and single cells in words.
/* exported describeMatch, showTotals, describeCell, formatCell, plural */

/**
 * @param {number} count
 * @param {string} one
 */
function plural(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** @param {PageData} data */
function describeMatch({ width, height, model, entries, every }) {
  return [
    `${width} \u00d7 ${height} cells`,
    `model ${model}`,
    `frames ${entries[0].frame} to ${entries[entries.length - 1].frame}`,
    ...(every > 1 ? [`one frame in ${every}: the longest step, and summed deltas`] : []),
  ].join(" \u00b7 ");
}

/**
 * @param {Replay} replay
 * @param {Layers} layers
 * @param {Scene} scene
 */
function showTotals(replay, layers, { side, shown, contacts }) {
  /** @type {Fact[]} */
  const list = [
    ["Cells visible", formatCount(layers.cellsVisible)],
    ["Cells explored", formatCount(layers.cellsExplored)],
    [side === ALL_SIDES ? "Actors" : "Actors seen", formatCount(shown.length)],
  ];
  if (side !== ALL_SIDES) {
    list.push(["Contacts", formatCount(contacts.length)]);
    list.push(["Ghosts", formatCount(replay.ghostsOf(side).length)]);
  }
  if (replay.now.pairRules.leftOut) list.push(["Pairs", "left out of the recording"]);
  render(element("totals", HTMLElement), facts(list));
}

/**
 * Names a cell and, if the game's own coordinates differ, the corner at which the cell starts.
 * @param {PageData} data
 * @param {Point} cell
 */
function formatCell({ origin, cellSize }, { x, y }) {
  if (origin.x === 0 && origin.y === 0 && cellSize === 1) return `${x}, ${y}`;
  const corner = [origin.x + x * cellSize, origin.y + y * cellSize];
  const [gameX, gameY] = corner.map((value) => Number(value.toPrecision(12)));
  return `${x}, ${y} (from x=${gameX} y=${gameY})`;
}

/**
 * @param {Replay} replay
 * @param {number} side
 * @param {Point} point in cells
 */
function describeCell(replay, side, point) {
  const { x, y } = cellOf(point);
  if (x < 0 || y < 0 || x >= replay.data.width || y >= replay.data.height) return "";
  const bit = 8 * y * replay.rowBytes + x;
  const fogs = replay.fogsOf(side).map(([, fog]) => fog);
  let state = "unseen";
  if (fogs.some((fog) => hasBit(fog.explored, bit))) state = "explored";
  if (fogs.some((fog) => hasBit(fog.visible, bit))) state = "visible";

  const { height, isWall, wallTop, isBrush } = replay.groundAt(x, y);
  const words = [
    ...(isWall ? [wallTop > 0 ? `low wall, top ${wallTop}` : "wall"] : []),
    ...(isBrush ? ["brush"] : []),
  ];
  const ground = state === "unseen" && side !== ALL_SIDES ? [] : [`height ${height}`, ...words];
  const ghosts = replay
    .ghostsOf(side)
    .filter(({ place }) => coversCell(place, { x, y }))
    .map(({ serial }) => `ghost of ${replay.data.names[serial - 1].name}`);
  return [formatCell(replay.data, { x, y }), state, ...ground, ...ghosts].join(" \u00b7 ");
}
