// The map and the units with which the playground starts. One world unit is one cell.

export const WIDTH = 64;
export const HEIGHT = 38;
export const TEAMS = [0, 1];

/**
 * @typedef {object} UnitSpec
 * @property {string} name
 * @property {number} team
 * @property {import("sightline").Cell} cell
 * @property {number} sight
 * @property {boolean} [building] A building leaves a ghost where an enemy last saw it.
 * @property {number} [radar] This is the radius of the unit's radar.
 */

/** @type {UnitSpec[]} */
export const UNITS = [
  { name: "B1", team: 0, cell: { x: 8, y: 29 }, sight: 8.4, building: true },
  { name: "B2", team: 0, cell: { x: 25, y: 20 }, sight: 12.4 },
  { name: "B3", team: 0, cell: { x: 45, y: 12 }, sight: 10.4 },
  { name: "B4", team: 0, cell: { x: 29, y: 31 }, sight: 8.4, radar: 20 },
  { name: "O1", team: 1, cell: { x: 53, y: 7 }, sight: 7.4, building: true },
  { name: "O2", team: 1, cell: { x: 35, y: 17 }, sight: 12.4 },
  { name: "O3", team: 1, cell: { x: 47, y: 29 }, sight: 11.4 },
  { name: "O4", team: 1, cell: { x: 17, y: 13 }, sight: 8.4 },
];

/** Each wall is a rectangle of cells: x0, y0, x1 and y1. */
export const WALLS = [
  [3, 23, 8, 23],
  [12, 23, 14, 23],
  [14, 24, 14, 28],
  [14, 32, 14, 35],
  [9, 8, 10, 9],
  [11, 16, 12, 17],
  [22, 4, 22, 11],
  [23, 4, 29, 4],
  [30, 11, 31, 14],
  [30, 22, 31, 25],
  [20, 25, 21, 26],
  [40, 25, 40, 33],
  [41, 33, 44, 33],
  [40, 19, 41, 20],
  [48, 2, 48, 6],
  [52, 14, 60, 14],
  [52, 24, 53, 25],
].map(([x0, y0, x1, y1]) => ({ x0, y0, x1, y1 }));
