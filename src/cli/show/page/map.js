// Keeps the map's camera, draws the map, and finds the actor under a click.
/* exported MapView */

/**
 * A choice is the side and the actor that the user selected, with the actors that the side sees.
 * @typedef {{side: number, actors: Actor[], selected: Actor | undefined}} Choice
 * @typedef {{x: number, y: number}} Point
 */

/**
 * @param {Place} place
 * @returns {Point}
 */
function middleOf({ x, y, covered }) {
  if (!covered) return { x, y };
  return { x: covered.x + covered.width / 2, y: covered.y + covered.height / 2 };
}

class MapView {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.canvas = element("map", HTMLCanvasElement);
    this.layers = new Layers(replay);
    this.zoom = 1;
    this.centre = { x: 0, y: 0 };
    this.fit();
  }

  fit() {
    const { width, height } = this.replay.recording;
    this.zoom = 1;
    this.centre = { x: width / 2, y: height / 2 };
  }

  /** Returns the width of a cell in pixels. */
  get scale() {
    const { width, height } = this.replay.recording;
    const { clientWidth, clientHeight } = this.canvas;
    return this.zoom * 0.97 * Math.min(clientWidth / width, clientHeight / height);
  }

  get markerRadius() {
    return 2.2 + 0.36 * this.scale;
  }

  /** @param {Point} cells */
  toScreen({ x, y }) {
    return {
      x: this.canvas.clientWidth / 2 + (x - this.centre.x) * this.scale,
      y: this.canvas.clientHeight / 2 + (y - this.centre.y) * this.scale,
    };
  }

  /** @param {Point} pixels */
  toCells({ x, y }) {
    return {
      x: this.centre.x + (x - this.canvas.clientWidth / 2) / this.scale,
      y: this.centre.y + (y - this.canvas.clientHeight / 2) / this.scale,
    };
  }

  /**
   * Moves the camera by pixels. Its centre stays over the map.
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    const { width, height } = this.replay.recording;
    this.centre = {
      x: Math.min(Math.max(this.centre.x + x / this.scale, 0), width),
      y: Math.min(Math.max(this.centre.y + y / this.scale, 0), height),
    };
  }

  /**
   * @param {number} factor
   * @param {Point} pivot the pixel that keeps its place on the map
   */
  zoomBy(factor, pivot = this.toScreen(this.centre)) {
    const held = this.toCells(pivot);
    const closest = Math.max(1, (64 * this.zoom) / this.scale);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.5), closest);
    const moved = this.toScreen(held);
    this.pan(moved.x - pivot.x, moved.y - pivot.y);
  }

  /**
   * Returns the actor whose marker is nearest to the pixel, or else one that occupies its cell.
   * @param {Actor[]} actors
   * @param {Point} pixel
   */
  actorAt(actors, pixel) {
    const { x, y } = this.toCells(pixel);
    let least = (this.markerRadius + 6) / this.scale;
    let nearest, covering;
    for (const actor of actors) {
      const place = drawnPlace(actor);
      if (!place) continue;
      const middle = middleOf(place);
      const distance = Math.hypot(middle.x - x, middle.y - y);
      if (distance <= least) [least, nearest] = [distance, actor];
      const { width = 0, height = 0 } = place.covered ?? {};
      if (Math.abs(middle.x - x) < width / 2 && Math.abs(middle.y - y) < height / 2) {
        covering = actor;
      }
    }
    return nearest ?? covering;
  }

  /** @param {Choice} choice */
  draw({ side, actors, selected }) {
    const { replay, layers } = this;
    const context = freshContext(this.canvas);
    const painter = new Painter(
      context,
      this.toScreen({ x: 0, y: 0 }),
      this.scale,
      this.markerRadius,
    );
    layers.update(side);
    painter.layer(layers.ground);
    painter.layer(layers.fog);

    if (selected) {
      painter.footprint(selected.window, (x, y) => replay.inFootprint(selected, x, y));
      for (const other of actors) {
        if (replay.sees(selected, other)) painter.line(selected.place, other.place);
      }
    }
    for (const ghost of replay.ghostsOf(side)) {
      painter.marker(teamOf(replay.recording, ghost.team), ghost.place, true);
    }
    for (const actor of actors)
      painter.marker(teamOf(replay.recording, actor.team), drawnPlace(actor));
    for (const contact of replay.contactsOf(side)) painter.contact(contact.place);
    if (selected) painter.ring(drawnPlace(selected));
  }
}
