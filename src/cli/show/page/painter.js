// Draws the parts of the map: images, footprints, lines, markers and labels.
/* exported Painter, middleOfCell */

const INK_SEEN = "#7be0a4";
const INK_STOPPED = "#ff6b6b";

/** Labels keep apart on a grid of squares that are this many pixels wide. */
const LABEL_GRID = 6;
const MAX_LABEL_LENGTH = 24;

/**
 * @param {Place} place
 * @returns {Point}
 */
function middleOf({ x, y, covered }) {
  if (!covered) return { x, y };
  return { x: covered.x + covered.width / 2, y: covered.y + covered.height / 2 };
}

/** @param {Point} cell */
function middleOfCell({ x, y }) {
  return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
}

/** A painter takes coordinates in cells. It skips anything whose place is null. */
class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Point} corner the pixel at which the map starts
   * @param {number} scale
   * @param {number} radius the radius of a marker, in pixels
   */
  constructor(context, corner, scale, radius) {
    this.context = context;
    this.corner = corner;
    this.scale = scale;
    this.radius = radius;
    /** @type {Set<number>} the squares of the labels' grid that a marker or a label takes */
    this.taken = new Set();
  }

  /** @param {Point} cells */
  pixel({ x, y }) {
    return { x: this.corner.x + x * this.scale, y: this.corner.y + y * this.scale };
  }

  /**
   * @param {Rect} rect
   * @returns {[number, number, number, number]}
   */
  box(rect) {
    const { x, y } = this.pixel(rect);
    return [x, y, rect.width * this.scale, rect.height * this.scale];
  }

  /** @param {HTMLCanvasElement} layer */
  layer(layer) {
    const box = this.box({ x: 0, y: 0, width: layer.width, height: layer.height });
    this.context.imageSmoothingEnabled = this.scale < 1;
    this.context.drawImage(layer, ...box);
    this.context.strokeStyle = "#2c3342";
    this.context.strokeRect(...box);
  }

  /**
   * @param {Rect} window
   * @param {(x: number, y: number) => boolean} has
   */
  footprint(window, has) {
    const area = new Path2D();
    const edge = new Path2D();
    for (let y = window.y; y <= window.y + window.height; y++) {
      for (let x = window.x, start = x; x <= window.x + window.width; x++) {
        const here = has(x, y);
        if (here !== has(x, y - 1)) edge.rect(...this.box({ x, y, width: 1, height: 0 }));
        if (here === has(x - 1, y)) continue;
        edge.rect(...this.box({ x, y, width: 0, height: 1 }));
        if (!here) area.rect(...this.box({ x: start, y, width: x - start, height: 1 }));
        start = x;
      }
    }
    Object.assign(this.context, { fillStyle: "#fff2", strokeStyle: "#fffa", lineWidth: 1 });
    this.context.fill(area);
    this.context.stroke(edge);
  }

  /**
   * @param {Place | null} from
   * @param {Place | null} to
   */
  line(from, to) {
    if (!from || !to) return;
    this.context.beginPath();
    for (const { x, y } of [from, to].map((place) => this.pixel(middleOf(place)))) {
      this.context.lineTo(x, y);
    }
    Object.assign(this.context, { strokeStyle: "#fff9", lineWidth: 1 });
    this.context.stroke();
  }

  /**
   * @param {Team} team
   * @param {Place | null} place
   */
  marker(team, place, hollow = false) {
    if (!place) return;
    const { context } = this;
    if (place.covered) {
      context.fillStyle = css(team.colour, hollow ? 0.15 : 0.75);
      context.strokeStyle = hollow ? css(team.colour) : INK_DARK;
      context.lineWidth = 1;
      context.fillRect(...this.box(place.covered));
      context.strokeRect(...this.box(place.covered));
    }
    drawMarker(context, team, this.pixel(middleOf(place)), this.radius, hollow);
  }

  /** @param {Place | null} place */
  contact(place) {
    if (!place) return;
    drawContact(this.context, this.pixel(middleOfCell(place)), this.radius);
  }

  /**
   * Strokes the current path over a dark edge, so that it shows on any ground.
   * @param {string} colour
   * @param {number[]} dashes
   */
  strokeEdged(colour, dashes = []) {
    const { context } = this;
    context.setLineDash(dashes);
    Object.assign(context, { strokeStyle: INK_DARK, lineWidth: 4 }).stroke();
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke();
    context.setLineDash([]);
  }

  /**
   * @param {Place | null} place
   * @param {boolean} dashed
   */
  ring(place, dashed) {
    if (!place) return;
    traceDisc(this.context, this.pixel(middleOf(place)), 1.5 * this.radius + 3);
    this.strokeEdged(INK_LIGHT, dashed ? [4, 3] : []);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {string} colour
   * @param {number[]} dashes
   */
  segment(from, to, colour, dashes = []) {
    this.context.beginPath();
    for (const { x, y } of [from, to].map((cell) => this.pixel(middleOfCell(cell)))) {
      this.context.lineTo(x, y);
    }
    this.strokeEdged(colour, dashes);
  }

  /**
   * Draws a viewer's line: solid as far as it gets, and dashed beyond. A box marks the cell that
   * stops it, and a circle shows a range that is too short.
   * @param {ViewerLine} line
   */
  viewerLine({ from, to, stop, obstacle, reach, isSource }) {
    const { context } = this;
    if (obstacle === "none") {
      this.segment(from, to, INK_SEEN);
    } else if (obstacle === "range") {
      traceDisc(context, this.pixel(middleOfCell(from)), Math.sqrt(reach) * this.scale);
      Object.assign(context, { strokeStyle: "#c9d0de99", lineWidth: 1 }).stroke();
      this.segment(from, to, "#c9d0de", [4, 4]);
    } else {
      this.segment(stop, to, INK_STOPPED, [4, 4]);
      this.segment(from, stop, INK_STOPPED);
      const { x, y } = this.pixel(middleOfCell(stop));
      const side = Math.max(this.scale, 8);
      context.beginPath();
      context.rect(x - side / 2, y - side / 2, side, side);
      this.strokeEdged(INK_STOPPED);
    }
    if (isSource) {
      traceDisc(context, this.pixel(middleOfCell(from)), this.radius + 2);
      this.strokeEdged(INK_QUIET);
    }
  }

  /**
   * Returns the squares of the labels' grid that a rectangle of pixels touches.
   * @param {Rect} rect
   */
  squaresOf({ x, y, width, height }) {
    const squares = [];
    for (let row = Math.round(y / LABEL_GRID); row < Math.round((y + height) / LABEL_GRID); row++) {
      const end = Math.round((x + width) / LABEL_GRID);
      for (let column = Math.round(x / LABEL_GRID); column < end; column++) {
        squares.push(row * 65536 + column);
      }
    }
    return squares;
  }

  /**
   * Keeps labels off a marker, or off the box of a cell that stops a line.
   * @param {Point} middle
   */
  reserve(middle) {
    const { x, y } = this.pixel(middle);
    const half = Math.max(this.radius, LABEL_GRID / 2);
    const rect = { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
    for (const square of this.squaresOf(rect)) this.taken.add(square);
  }

  /**
   * Writes a label above a marker, if there is room. A `prominent` one tries the other sides too,
   * and is never left out.
   * @param {string} name
   * @param {Place} place
   * @param {boolean} prominent
   */
  label(name, place, prominent) {
    const { context } = this;
    const text = name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH)}\u2026` : name;
    context.font = prominent ? "600 12px system-ui" : "10px system-ui";
    const { x, y } = this.pixel(middleOf(place));
    const [width, height] = [context.measureText(text).width + 8, prominent ? 18 : 12];
    const gap = prominent ? 1.5 * this.radius + 7 : Math.max(this.radius, LABEL_GRID / 2);
    const lastLeft = context.canvas.clientWidth - width;
    const left = clamp(x - width / 2, 0, lastLeft);
    const choices = [
      { x: left, y: y - gap - height, width, height },
      { x: left, y: y + gap, width, height },
      { x: x + gap, y: y - height / 2, width, height },
      { x: x - gap - width, y: y - height / 2, width, height },
    ];
    const free = choices
      .slice(0, prominent ? 4 : 1)
      .filter((choice) => choice.x >= 0 && choice.x <= lastLeft && choice.y >= 0)
      .find((choice) => !this.squaresOf(choice).some((square) => this.taken.has(square)));
    if (!free && !prominent) return;
    const rect = free ?? choices[0];
    for (const square of this.squaresOf(rect)) this.taken.add(square);
    context.beginPath();
    context.roundRect(rect.x, rect.y, width, height, 4);
    context.fillStyle = prominent ? "#0e1118e6" : "#0e111899";
    context.fill();
    Object.assign(context, { fillStyle: INK_LIGHT, textAlign: "center", textBaseline: "middle" });
    context.fillText(text, rect.x + width / 2, rect.y + height / 2 + 0.5);
  }
}
