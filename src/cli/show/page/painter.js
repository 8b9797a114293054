// Draws the parts of the map: images, footprints, lines and markers.
/* exported Painter */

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
    Object.assign(this.context, { fillStyle: "#fff4", strokeStyle: INK_LIGHT, lineWidth: 1.5 });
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
    Object.assign(this.context, { strokeStyle: "#0e111899", lineWidth: 1 });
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
    const cell = { x: Math.floor(place.x) + 0.5, y: Math.floor(place.y) + 0.5 };
    drawContact(this.context, this.pixel(cell), this.radius);
  }

  /** @param {Place | null} place */
  ring(place) {
    if (!place) return;
    traceDisc(this.context, this.pixel(middleOf(place)), 1.5 * this.radius + 3);
    Object.assign(this.context, { strokeStyle: INK_DARK, lineWidth: 4 }).stroke();
    Object.assign(this.context, { strokeStyle: INK_LIGHT, lineWidth: 2 }).stroke();
  }
}
