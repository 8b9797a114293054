// Starts the page, and connects its buttons, keys and pointer to what is shown.
/* exported ready */

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

/** @param {MouseEvent} event */
function pointOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

class Viewer {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.replay = new Replay(recording);
    this.map = new MapView(this.replay);
    this.matrix = new MatrixView(this.replay);
    this.chart = new Chart(recording);
    this.scrub = element("scrub", HTMLInputElement);
    this.speed = element("speed", HTMLSelectElement);
    this.last = recording.entries.length - 1;
    this.sides = [ALL_SIDES, ...recording.teams.keys()].filter((side) => side !== NO_TEAM);
    this.side = ALL_SIDES;
    /** This is the serial of the selected actor, or 0. */
    this.serial = 0;
    /** This is the index of the entry to show. It has a fraction during play. */
    this.position = 0;
    /** @type {number | null} the time of the last draw, or null while paused */
    this.playedAt = null;
    /** @type {Point | null} */
    this.pointer = null;
    this.drawPending = false;

    this.fillHeader();
    this.bindButtons();
    this.bindMap();
    this.bindPanels();
    this.bindKeys();
    this.draw();
  }

  fillHeader() {
    const { title, width, height, model, entries, every, teams } = this.recording;
    document.title = `${title} \u2013 Sightline`;
    element("title", HTMLElement).textContent = title;
    element("about", HTMLElement).textContent = [
      `${width} \u00d7 ${height} cells`,
      `model ${model}`,
      `frames ${entries[0].frame} to ${entries[this.last].frame}`,
      ...(every > 1 ? [`one frame in ${every}: the longest step, and summed deltas`] : []),
    ].join(" \u00b7 ");
    const buttons = this.sides.map((side) => {
      const team = teams.get(side) ?? null;
      const name = team?.name.replace(/^\d+$/, "Team $&") ?? "All sides";
      return markerButton(team, name, () => this.chooseSide(side));
    });
    element("sides", HTMLElement).append(...buttons);
    this.scrub.max = String(this.last);
  }

  /** @returns {Choice} */
  choice() {
    const actors = this.replay.actorsSeenBy(this.side);
    const selected = actors.find((actor) => actor.serial === this.serial);
    return { side: this.side, actors, selected };
  }

  draw() {
    const index = Math.floor(this.position);
    this.replay.seek(index);
    const choice = this.choice();
    this.chart.draw(index);
    this.map.draw(choice);
    this.matrix.draw(choice);
    showTotals(this.replay, this.map.layers, choice);
    showActor(this.replay, choice, (actor) => this.select(actor));
    this.showPointed();
    this.scrub.value = String(index);
    element("frame", HTMLElement).textContent = `Frame ${this.recording.entries[index].frame}`;
    element("play", HTMLElement).textContent = this.playedAt === null ? "Play" : "Pause";
    element("sides", HTMLElement)
      .querySelectorAll("button")
      .forEach((button, i) => (button.ariaPressed = String(this.sides[i] === this.side)));
  }

  showPointed() {
    element("pointed", HTMLElement).textContent =
      this.pointer && describeCell(this.replay, this.side, this.map.toCells(this.pointer));
  }

  /** Schedules one draw for the next animation frame, however often it is called. */
  redraw() {
    if (this.drawPending) return;
    this.drawPending = true;
    requestAnimationFrame(() => {
      this.drawPending = false;
      if (this.playedAt !== null) this.playOn(this.playedAt);
      this.draw();
    });
  }

  /** @param {number} since */
  playOn(since) {
    const now = performance.now();
    // A hidden tab gets no animation frames, and should not jump ahead when it is shown again.
    const seconds = Math.min((now - since) / 1000, 0.25);
    this.position = Math.min(this.position + seconds * Number(this.speed.value), this.last);
    this.playedAt = this.position < this.last ? now : null;
    this.redraw();
  }

  togglePlay() {
    if (this.playedAt === null && this.position === this.last) this.position = 0;
    this.playedAt = this.playedAt === null ? performance.now() : null;
    this.redraw();
  }

  /** @param {number} index */
  goTo(index) {
    this.position = Math.min(Math.max(Math.floor(index), 0), this.last);
    this.playedAt = null;
    this.redraw();
  }

  /** @param {number} side */
  chooseSide(side) {
    this.side = side;
    this.redraw();
  }

  /** @param {Actor | undefined} actor */
  select(actor) {
    this.serial = actor?.serial ?? 0;
    this.redraw();
  }

  selectNext() {
    const { actors } = this.choice();
    this.select(actors.find((actor) => actor.serial > this.serial) ?? actors[0]);
  }

  bindButtons() {
    const actions = {
      play: () => this.togglePlay(),
      "zoom-in": () => this.map.zoomBy(ZOOM_STEP),
      "zoom-out": () => this.map.zoomBy(1 / ZOOM_STEP),
      "zoom-fit": () => this.map.fit(),
    };
    for (const [id, action] of Object.entries(actions)) {
      element(id, HTMLElement).addEventListener("click", () => {
        action();
        this.redraw();
      });
    }
    this.scrub.addEventListener("input", () => this.goTo(this.scrub.valueAsNumber));
    addEventListener("resize", () => this.redraw());
  }

  bindMap() {
    const { map } = this;
    let dragged = 0;
    map.canvas.addEventListener("pointerdown", (event) => {
      map.canvas.setPointerCapture(event.pointerId);
      this.pointer = pointOf(event);
      dragged = 0;
    });
    map.canvas.addEventListener("pointermove", (event) => {
      const [from, to] = [this.pointer, pointOf(event)];
      this.pointer = to;
      this.showPointed();
      if (!from || !map.canvas.hasPointerCapture(event.pointerId)) return;
      dragged += Math.hypot(from.x - to.x, from.y - to.y);
      map.pan(from.x - to.x, from.y - to.y);
      this.redraw();
    });
    map.canvas.addEventListener("pointerleave", () => {
      this.pointer = null;
      this.showPointed();
    });
    map.canvas.addEventListener("click", (event) => {
      if (dragged < 5) this.select(map.actorAt(this.choice().actors, pointOf(event)));
    });
    map.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      map.zoomBy(ZOOM_STEP ** Math.min(Math.max(-event.deltaY / 100, -1), 1), pointOf(event));
      this.redraw();
    });
  }

  bindPanels() {
    const { matrix, chart } = this;
    matrix.canvas.addEventListener("click", (event) => this.select(matrix.actorAt(event.offsetY)));
    matrix.canvas.addEventListener("pointermove", (event) => {
      const [a, b] = [matrix.actorAt(event.offsetY), matrix.actorAt(event.offsetX)];
      matrix.canvas.title =
        a && b && a !== b
          ? `${a.name} ${this.replay.sees(a, b) ? "sees" : "does not see"} ${b.name}`
          : "";
    });
    chart.canvas.addEventListener("pointerdown", (event) => {
      chart.canvas.setPointerCapture(event.pointerId);
      this.goTo(chart.indexAt(event.offsetX));
    });
    chart.canvas.addEventListener("pointermove", (event) => {
      if (chart.canvas.hasPointerCapture(event.pointerId)) this.goTo(chart.indexAt(event.offsetX));
    });
  }

  bindKeys() {
    const { map, sides } = this;
    /** @type {Record<string, (stride: number) => void>} */
    const actions = {
      " ": () => this.togglePlay(),
      arrowleft: (stride) => this.goTo(this.position - stride),
      arrowright: (stride) => this.goTo(this.position + stride),
      home: () => this.goTo(0),
      end: () => this.goTo(this.last),
      t: () => this.chooseSide(sides[(sides.indexOf(this.side) + 1) % sides.length]),
      n: () => this.selectNext(),
      escape: () => this.select(undefined),
      w: () => map.pan(0, -PAN_STEP),
      a: () => map.pan(-PAN_STEP, 0),
      s: () => map.pan(0, PAN_STEP),
      d: () => map.pan(PAN_STEP, 0),
      "+": () => map.zoomBy(ZOOM_STEP),
      "=": () => map.zoomBy(ZOOM_STEP),
      "-": () => map.zoomBy(1 / ZOOM_STEP),
      f: () => map.fit(),
    };
    addEventListener("keydown", (event) => {
      const action = actions[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(event.shiftKey ? 10 : 1);
      this.redraw();
    });
  }
}

const ready = loadRecording(element("recording", HTMLScriptElement).text).then(
  (recording) => new Viewer(recording),
);
ready.catch((/** @type {unknown} */ error) => {
  element("about", HTMLElement).textContent = `This page cannot be read: ${String(error)}`;
});
