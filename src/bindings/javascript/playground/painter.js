// Draws the shapes of the playground's maps on a canvas. All coordinates and sizes are in cells.
import { HEIGHT, WIDTH } from "./scene.js";

/** @import { Cell } from "sightline" */
/** @import { UnitSpec } from "./scene.js" */

/** These colours equal those of style.css. */
export const TEAM_COLOURS = ["#5cb3ff", "#ffa24d"];
export const HIGHLIGHT = "#f4f1c9";
const OUTLINE = "#0d1117";
const DASHES = [0.45, 0.35];

export class Painter {
  #context;
  #scale;
  #unitRadius;

  /**
   * Clears the canvas, and gives it one pixel for each pixel of the screen.
   * @param {HTMLCanvasElement} canvas
   * @param {number} unitRadius
   */
  constructor(canvas, unitRadius) {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round((canvas.width * HEIGHT) / WIDTH);
    this.#scale = canvas.width / WIDTH;
    this.#unitRadius = unitRadius;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Fills each cell for which `colourOf` returns a colour. Edges are rounded to whole pixels, so
   * that no seam shows between cells.
   * @param {(x: number, y: number) => string | undefined} colourOf
   */
  cells(colourOf) {
    const edge = (/** @type {number} */ index) => Math.round(index * this.#scale);
    this.#context.resetTransform();
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++) {
        const colour = colourOf(x, y);
        if (colour === undefined) continue;
        this.#context.fillStyle = colour;
        this.#context.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
      }
    }
  }

  /**
   * Starts a path whose origin is the centre of the cell.
   * @param {Cell} cell
   * @param {string} colour
   * @param {boolean} isDashed
   */
  #begin({ x, y }, colour, isDashed, lineWidth = this.#unitRadius / 7) {
    const [context, scale] = [this.#context, this.#scale];
    context.setTransform(scale, 0, 0, scale, (x + 0.5) * scale, (y + 0.5) * scale);
    context.strokeStyle = colour;
    context.lineWidth = lineWidth;
    context.setLineDash(isDashed ? DASHES : []);
    context.beginPath();
    return context;
  }

  /**
   * @param {Cell} from
   * @param {Cell} to
   * @param {string} colour
   * @param {boolean} isDashed
   */
  line(from, to, colour, isDashed) {
    const context = this.#begin(from, colour, isDashed);
    context.moveTo(0, 0);
    context.lineTo(to.x - from.x, to.y - from.y);
    context.stroke();
  }

  /**
   * @param {Cell} centre
   * @param {number} radius
   * @param {string} colour
   * @param {number} lineWidth
   */
  circle(centre, radius, colour, lineWidth) {
    const context = this.#begin(centre, colour, false, lineWidth);
    context.arc(0, 0, radius, 0, 2 * Math.PI);
    context.stroke();
  }

  /**
   * Draws a building as a square and any other unit as a disc. A ghost has only a dashed outline.
   * @param {UnitSpec} unit
   * @param {Cell} cell
   */
  unit({ name, team, building }, cell, isGhost = false) {
    const [colour, radius] = [TEAM_COLOURS[team], this.#unitRadius];
    const context = this.#begin(cell, isGhost ? colour : OUTLINE, isGhost);
    context.roundRect(-radius, -radius, 2 * radius, 2 * radius, building ? radius / 5 : radius);
    context.fillStyle = isGhost ? OUTLINE : colour;
    context.fill();
    context.stroke();

    // Browsers lay out tiny fonts badly, so the name is drawn in pixels.
    context.scale(1 / this.#scale, 1 / this.#scale);
    context.font = `bold ${radius * this.#scale * 0.95}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.fillStyle = isGhost ? colour : OUTLINE;
    context.fillText(name, 0, radius * this.#scale * 0.35);
  }
}
