// The game server of the playground: it owns the world, and makes each team's message.
import { Sense, World } from "sightline";
import { HEIGHT, TEAMS, UNITS, WALLS, WIDTH } from "./scene.js";

/** @import { Actor, Cell, Rect } from "sightline" */
/** @import { UnitSpec } from "./scene.js" */

/** @typedef {UnitSpec & { actor: Actor }} Unit */

/**
 * A packet names actors only by wire id and type, so the game sends their cells beside it.
 * @typedef {{ packet: Uint8Array, cellsByWireId: Map<number, Cell> }} Message
 */

/** @param {Cell} cell */
function centreOf({ x, y }) {
  return { x: x + 0.5, y: y + 0.5 };
}

export class Server {
  world = new World({ width: WIDTH, height: HEIGHT, teams: TEAMS.length });
  /** This has one byte for each cell, row by row, which is 1 for a wall. */
  walls = new Uint8Array(WIDTH * HEIGHT);
  /** @type {Unit[]} */
  units = UNITS.map((spec, index) => ({ ...spec, actor: this.#spawn(spec, index) }));

  constructor() {
    for (const rect of WALLS) this.setWall(rect, true);
    this.world.pairs.enable();
  }

  /**
   * An actor's id and type are both its index in UNITS.
   * @param {UnitSpec} spec
   * @param {number} index
   */
  #spawn({ team, cell, sight, building, radar }, index) {
    const actor = this.world.actors.spawn({
      id: BigInt(index),
      type: index,
      team,
      position: centreOf(cell),
      sight,
      ghost: building,
    });
    if (radar) this.world.sources.add({ follow: actor, sense: Sense.RADAR, radius: radar });
    return actor;
  }

  /**
   * @param {Unit} unit
   * @param {Cell} cell
   */
  move(unit, cell) {
    unit.cell = cell;
    this.world.actors.move(unit.actor, centreOf(cell));
  }

  /**
   * @param {Rect} rect
   * @param {boolean} isWall
   */
  setWall(rect, isWall) {
    if (isWall) this.world.terrain.wall(rect);
    else this.world.terrain.clear(rect);
    for (let y = rect.y0; y <= rect.y1; y++) {
      this.walls.fill(Number(isWall), y * WIDTH + rect.x0, y * WIDTH + rect.x1 + 1);
    }
  }

  /** @param {Cell} cell */
  isWall({ x, y }) {
    return this.walls[y * WIDTH + x] === 1;
  }

  /**
   * @param {number} team
   * @returns {Message}
   */
  messageFor(team) {
    const { actors } = this.world.wire.get(team).known;
    return {
      packet: this.world.wire.encode(team),
      cellsByWireId: new Map(actors.map(({ wireId, type }) => [wireId, this.units[type].cell])),
    };
  }
}
