// Turns drags on the server's map into commands: it moves units, and draws or erases walls.
import { HEIGHT, WIDTH } from "./scene.js";

/** @import { Cell } from "sightline" */
/** @import { Server, Unit } from "./server.js" */

/** A press within this many cells of a unit picks it up. */
const PICK_RADIUS = 1.5;

/**
 * Returns the cells after `from` on the line to `to`. Each shares an edge with the one before, so
 * that a wall along them has no diagonal gap.
 * @param {Cell} from
 * @param {Cell} to
 */
function cellsAlong(from, to) {
  const [dx, dy] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const [stepX, stepY] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
  const cells = [];
  for (let i = 0, j = 0; i + j < dx + dy;) {
    if ((2 * i + 1) * dy < (2 * j + 1) * dx) i++;
    else j++;
    cells.push({ x: from.x + i * stepX, y: from.y + j * stepY });
  }
  return cells;
}

export class Editor {
  #canvas;
  #server;
  #isErasing;
  #onEdit;
  /** @type {{ unit: Unit | undefined, cell: Cell } | undefined} */
  #drag;

  /**
   * Takes over the canvas's pointer events from any earlier editor.
   * @param {HTMLCanvasElement} canvas
   * @param {Server} server
   * @param {() => boolean} isErasing
   * @param {() => void} onEdit This is called after commands have been queued.
   */
  constructor(canvas, server, isErasing, onEdit) {
    this.#canvas = canvas;
    this.#server = server;
    this.#isErasing = isErasing;
    this.#onEdit = onEdit;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = () => (this.#drag = undefined);
  }

  /**
   * Returns the cell of the grid that is nearest to the pointer.
   * @param {PointerEvent} event
   */
  #cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const x = Math.floor(((clientX - box.left) / box.width) * WIDTH);
    const y = Math.floor(((clientY - box.top) / box.height) * HEIGHT);
    return { x: Math.min(Math.max(x, 0), WIDTH - 1), y: Math.min(Math.max(y, 0), HEIGHT - 1) };
  }

  /** @param {Cell} cell */
  #unitNear({ x, y }) {
    return this.#server.units.findLast(
      ({ cell }) => Math.hypot(cell.x - x, cell.y - y) <= PICK_RADIUS,
    );
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.#canvas.setPointerCapture(event.pointerId);
    const cell = this.#cellAt(event);
    this.#drag = { unit: this.#unitNear(cell), cell };
    if (!this.#drag.unit) this.#editWalls([cell]);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!event.isPrimary) return;
    const cell = this.#cellAt(event);
    const drag = this.#drag;
    if (!drag) {
      this.#canvas.style.cursor = this.#unitNear(cell) ? "grab" : "crosshair";
      return;
    }
    const path = cellsAlong(drag.cell, cell);
    drag.cell = cell;
    if (path.length === 0) return;
    if (!drag.unit) {
      this.#editWalls(path);
    } else if (!this.#server.isWall(cell)) {
      this.#server.move(drag.unit, cell);
      this.#onEdit();
    }
  }

  /** @param {Cell[]} cells */
  #editWalls(cells) {
    for (const { x, y } of cells) {
      if (this.#server.units.some(({ cell }) => cell.x === x && cell.y === y)) continue;
      this.#server.setWall({ x0: x, y0: y, x1: x, y1: y }, !this.#isErasing());
    }
    this.#onEdit();
  }
}
