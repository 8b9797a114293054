// Draws the map for a scene, and finds what is under a click.
/* exported MapView, coversCell */

/** Below this many pixels to a cell, only the selected actor and its viewer get labels. */
const MIN_LABEL_SCALE = 9;

/**
 * A mark is an actor, a ghost or a contact, where the map draws it.
 * @typedef {{serial: number, place: Place, team: number, kind: "actor" | "ghost" | "contact"}} Mark
 */

/**
 * @param {Place} place
 * @param {Point} cell
 */
function coversCell(place, { x, y }) {
  const rect = place.covered ?? { ...cellOf(place), width: 1, height: 1 };
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

class MapView {
  /**
   * @param {Replay} replay
   * @param {ActorHistory} history
   */
  constructor(replay, history) {
    this.replay = replay;
    this.history = history;
    this.canvas = element("map", HTMLCanvasElement);
    this.layers = new Layers(replay);
    this.camera = new Camera(replay.data);
    /** @type {Mark[]} the marks of the last draw */
    this.marks = [];
    this.measure();
  }

  measure() {
    const { clientWidth, clientHeight } = this.canvas;
    this.camera.screen = { width: Math.max(clientWidth, 1), height: Math.max(clientHeight, 1) };
  }

  get markerRadius() {
    return 2.2 + 0.36 * this.camera.scale;
  }

  /**
   * Returns the serials that a click may mean: that of the nearest marker, and then those of all
   * else in its cell.
   * @param {Point} pixel
   * @param {number} slop how many pixels the click may miss a marker by
   */
  serialsAt(pixel, slop) {
    const point = this.camera.toCells(pixel);
    let least = (this.markerRadius + slop) / this.camera.scale;
    let nearest;
    for (const mark of this.marks) {
      const distance = distanceBetween(middleOf(mark.place), point);
      if (distance < least) [least, nearest] = [distance, mark];
    }
    const cell = cellOf(nearest?.place ?? point);
    const marks = this.marks.filter(({ place }) => coversCell(place, cell));
    return [...new Set([...(nearest ? [nearest] : []), ...marks].map(({ serial }) => serial))];
  }

  /**
   * The selected actor has a mark even where the side does not know of it.
   * @param {Scene} scene
   * @returns {Mark[]}
   */
  marksOf({ side, shown, contacts, selected, knowledge }) {
    /** @type {(actors: Actor[], kind: Mark["kind"]) => Mark[]} */
    const marksFor = (actors, kind) =>
      actors.flatMap((actor) => {
        const place = actor === selected ? actor.place : drawnPlace(actor);
        return place ? { serial: actor.serial, team: actor.team, place, kind } : [];
      });
    return [
      ...this.replay
        .ghostsOf(side)
        .map((ghost) => ({ ...ghost, kind: /** @type {const} */ ("ghost") })),
      ...marksFor(selected && knowledge === "hidden" ? [...shown, selected] : shown, "actor"),
      ...marksFor(contacts, "contact"),
    ];
  }

  /**
   * Returns the enemies on the map that the selected actor sees.
   * @param {Scene} scene
   */
  enemiesInSight({ selected, shown }) {
    if (!selected) return [];
    const seen = new Set(selected.sees);
    return shown.filter(
      (other) => seen.has(other.serial) && this.replay.areEnemies(selected, other),
    );
  }

  /**
   * @param {Scene} scene
   * @param {boolean} withLabels
   */
  draw(scene, withLabels) {
    const { camera, layers } = this;
    const { life, selected, knowledge } = scene;
    const context = freshContext(this.canvas);
    const corner = camera.toScreen({ x: 0, y: 0 });
    const painter = new Painter(context, corner, camera.scale, this.markerRadius);
    layers.update(scene.side);
    painter.layer(layers.ground);
    painter.layer(layers.fog);

    this.marks = this.marksOf(scene);
    const enemies = this.enemiesInSight(scene);
    if (selected) {
      painter.footprint(selected.window, (x, y) => inFootprint(selected, x, y));
      for (const enemy of enemies) painter.line(selected.place, enemy.place);
    }
    for (const line of scene.lines) painter.viewerLine(line);
    const own = this.marks.filter((mark) => mark.serial === life?.serial);
    for (const mark of [...this.marks.filter((mark) => !own.includes(mark)), ...own]) {
      const { kind, team, place } = mark;
      const faded = kind === "actor" && knowledge === "hidden" && own.includes(mark);
      context.globalAlpha = faded ? 0.55 : 1;
      if (kind === "contact") painter.contact(place);
      else painter.marker(teamOf(this.replay.data, team), place, kind === "ghost");
    }
    context.globalAlpha = 1;
    for (const { kind, place } of own)
      painter.ring(place, kind === "actor" && knowledge === "hidden");
    this.drawLabels(painter, scene, withLabels);
    this.showLegend(scene, enemies.length > 0);
  }

  /**
   * @param {Painter} painter
   * @param {Scene} scene
   * @param {boolean} withLabels
   */
  drawLabels(painter, { life, knowledge, lines }, withLabels) {
    const marks = this.marks.filter(({ place }) => this.camera.shows(middleOf(place)));
    const name = (/** @type {Mark} */ mark) => this.history.life(mark.serial).name;
    const labelled = new Set();
    for (const { place } of marks) painter.reserve(middleOf(place));
    for (const { stop } of lines) painter.reserve(middleOfCell(stop));
    for (const mark of marks.filter(({ serial }) => serial === life?.serial)) {
      const state = mark.kind === "ghost" ? "ghost" : knowledge;
      painter.label(name(mark) + (state === "visible" ? "" : ` \u00b7 ${state}`), mark.place, true);
      labelled.add(mark);
    }
    const viewers = new Set(lines.map(({ viewer }) => viewer?.serial));
    for (const mark of marks.filter(({ serial }) => viewers.has(serial))) {
      if (mark.kind !== "actor" || labelled.has(mark)) continue;
      painter.label(name(mark), mark.place, true);
      labelled.add(mark);
    }
    if (!withLabels || this.camera.scale < MIN_LABEL_SCALE) return;
    for (const mark of marks) {
      if (!labelled.has(mark)) painter.label(name(mark), mark.place, false);
    }
  }

  /**
   * Lists the symbols that the map has at the moment.
   * @param {Scene} scene
   * @param {boolean} seesEnemies
   */
  showLegend({ selected, knowledge, lines }, seesEnemies) {
    const kinds = new Set(this.marks.map(({ kind }) => kind));
    const obstacles = lines.map(({ obstacle }) => obstacle);
    /** @type {[string, string, boolean][]} */
    const symbols = [
      ["ghost", "ghost", kinds.has("ghost")],
      ["contact", "contact", kinds.has("contact")],
      ["unseen", "hidden", knowledge === "hidden"],
      ["footprint", "its sight", Boolean(selected?.window.width)],
      ["enemy", "enemy it sees", seesEnemies],
      ["clear", "clear line", obstacles.includes("none")],
      ["far", "out of range", obstacles.includes("range")],
      ["stopped", "blocked line", obstacles.some((each) => each !== "none" && each !== "range")],
    ];
    render(
      element("legend", HTMLElement),
      symbols
        .filter(([, , used]) => used)
        .map(([key, text]) => tag("li", { key }, tag("span", { class: `symbol ${key}` }), text)),
    );
  }
}
