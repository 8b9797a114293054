// Draws the server's map, which shows everything, and each client's map, which has fog.
import { Shade } from "./client.js";
import { HIGHLIGHT, Painter, TEAM_COLOURS } from "./painter.js";
import { TEAMS, UNITS, WIDTH } from "./scene.js";

/** @import { Client } from "./client.js" */
/** @import { Server } from "./server.js" */

/** The index of these colours is a Shade. */
const GROUND_COLOURS = ["#07090d", "#1c2530", "#3d5163"];
const WALL_COLOURS = ["#07090d", "#556170", "#c5ced9"];
const JUST_SHOWN_COLOUR = "#8d9e92";
/** Bit t of the index is set if team t sees the cell. */
const COVERAGE_COLOURS = ["#1a212b", "#1f3f5e", "#523a26", "#535560"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Server} server
 */
export function drawServerMap(canvas, server) {
  const { world, units } = server;
  const painter = new Painter(canvas, 1.05);
  const bitmaps = TEAMS.map((team) => world.teams.visibleCells(team));
  const stride = Math.ceil(WIDTH / 8);
  painter.cells((x, y) => {
    if (server.isWall({ x, y })) return WALL_COLOURS[Shade.VISIBLE];
    const bits = bitmaps.map((bitmap) => (bitmap[y * stride + (x >> 3)] >> (x & 7)) & 1);
    return COVERAGE_COLOURS[bits[0] | (bits[1] << 1)];
  });
  for (const { cell, radar, team } of units) {
    if (radar) painter.circle(cell, radar, `${TEAM_COLOURS[team]}66`, 0.08);
  }
  for (const a of units) {
    for (const b of units.filter(({ team }) => team > a.team)) {
      const { aSeesB, bSeesA } = world.pairs.get(a.actor, b.actor);
      if (aSeesB && bSeesA) painter.line(a.cell, b.cell, HIGHLIGHT, false);
      else if (aSeesB) painter.line(a.cell, b.cell, TEAM_COLOURS[a.team], true);
      else if (bSeesA) painter.line(a.cell, b.cell, TEAM_COLOURS[b.team], true);
    }
  }
  for (const unit of units) painter.unit(unit, unit.cell);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Client} client
 * @param {Uint8Array} walls Packets hold no terrain, so a client needs the walls from the game.
 */
export function drawClientMap(canvas, { view, fog, previousFog, cellsByWireId }, walls) {
  const painter = new Painter(canvas, 1.7);
  const isFirstFrame = view.frame === 1;
  painter.cells((x, y) => {
    const index = y * WIDTH + x;
    if (walls[index]) return WALL_COLOURS[fog[index]];
    const isJustShown = fog[index] === Shade.VISIBLE && previousFog[index] !== Shade.VISIBLE;
    return isJustShown && !isFirstFrame ? JUST_SHOWN_COLOUR : GROUND_COLOURS[fog[index]];
  });
  const { actors, ghosts, contacts } = view.known();
  for (const { type, cell } of ghosts) painter.unit(UNITS[type], cell, true);
  for (const cell of contacts) painter.circle(cell, 0.9, HIGHLIGHT, 0.35);
  for (const { type, id } of actors) {
    const cell = cellsByWireId.get(id);
    if (cell) painter.unit(UNITS[type], cell);
  }
}
