// Converts between the map's cells and the pixels of its canvas.
/* exported Camera, clamp */

const MIN_ZOOM = 0.5;
const MAX_CELL_PIXELS = 64;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** A zoom of 1 fits the whole map, so a camera shows about the same area on any screen. */
class Camera {
  /** @param {{width: number, height: number}} grid */
  constructor(grid) {
    this.grid = grid;
    /** This is the size of the canvas in pixels. */
    this.screen = { width: 1, height: 1 };
    this.zoom = 1;
    this.centre = { x: 0, y: 0 };
    this.fit();
  }

  fit() {
    this.zoom = 1;
    this.centre = { x: this.grid.width / 2, y: this.grid.height / 2 };
  }

  get isFitted() {
    const { zoom, centre, grid } = this;
    return zoom === 1 && centre.x === grid.width / 2 && centre.y === grid.height / 2;
  }

  /** Returns the width of a cell in pixels. */
  get scale() {
    const { screen, grid } = this;
    return this.zoom * 0.97 * Math.min(screen.width / grid.width, screen.height / grid.height);
  }

  /** @param {Point} cells */
  toScreen({ x, y }) {
    return {
      x: this.screen.width / 2 + (x - this.centre.x) * this.scale,
      y: this.screen.height / 2 + (y - this.centre.y) * this.scale,
    };
  }

  /** @param {Point} pixels */
  toCells({ x, y }) {
    return {
      x: this.centre.x + (x - this.screen.width / 2) / this.scale,
      y: this.centre.y + (y - this.screen.height / 2) / this.scale,
    };
  }

  /** @param {Point} cells */
  shows(cells) {
    const { x, y } = this.toScreen(cells);
    return x >= 0 && y >= 0 && x <= this.screen.width && y <= this.screen.height;
  }

  /**
   * Moves the centre, which stays over the map.
   * @param {Point} cells
   */
  centreOn({ x, y }) {
    this.centre = { x: clamp(x, 0, this.grid.width), y: clamp(y, 0, this.grid.height) };
  }

  /**
   * @param {number} x in pixels
   * @param {number} y in pixels
   */
  pan(x, y) {
    this.centreOn({ x: this.centre.x + x / this.scale, y: this.centre.y + y / this.scale });
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    this.zoom = clamp(zoom, MIN_ZOOM, Math.max(1, (MAX_CELL_PIXELS * this.zoom) / this.scale));
  }

  /**
   * @param {number} factor
   * @param {Point} pivot the pixel that keeps its place on the map
   */
  zoomBy(factor, pivot = this.toScreen(this.centre)) {
    const held = this.toCells(pivot);
    this.setZoom(this.zoom * factor);
    const moved = this.toScreen(held);
    this.pan(moved.x - pivot.x, moved.y - pivot.y);
  }
}
