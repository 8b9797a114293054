// Holds what the user has chosen, draws every part of the page from that, and starts the page.
/* exported ready */

/**
 * A scene is what the chosen side knows at one entry. `life` is the selected actor, and `selected`
 * is its state if it is alive. `lines` are the nearest viewers' lines to it.
 * @typedef {{index: number, side: number, shown: Actor[], contacts: Actor[],
 *   life: Life | undefined, selected: Actor | undefined, knowledge: Knowledge,
 *   lines: ViewerLine[]}} Scene
 */

class Viewer {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.teams = [...data.teams.keys()].filter((team) => team !== NO_TEAM);
    this.history = new ActorHistory(data);
    this.replay = new Replay(data);
    this.playback = new Playback(data.entries);
    this.map = new MapView(this.replay, this.history);
    this.matrix = new MatrixView(this.replay);
    this.chart = new Chart(data);
    this.timelines = new Timelines(data, this.teams);
    this.inspector = new Inspector(this.replay, this.history, this.teams);
    /** @type {Address} */
    this.address = new Address(this);

    this.side = ALL_SIDES;
    /** @type {Life | undefined} */
    this.life = undefined;
    this.following = false;
    this.withLabels = true;
    this.panel = "actor";
    /** @type {Point | null} the point, in cells, that was last pointed at or tapped */
    this.pointer = null;
    /** The next draw brings the selected actor into view. */
    this.mustShowSelected = false;
    /** @type {number | null} the side that the buttons at the top were drawn for */
    this.sideDrawn = null;
    this.drawPending = false;

    document.title = `${data.title} \u2013 Sightline`;
    element("title", HTMLElement).textContent = data.title;
    element("about", HTMLElement).textContent = describeMatch(data);
    element("scrub", HTMLInputElement).max = String(this.playback.last);
    const digits = Math.max(...[0, this.playback.last].map((i) => data.entries[i].frame.length));
    element("frame", HTMLElement).style.setProperty("--digits", String(digits));
    this.address.read(location.href);
    bindControls(this);
    this.draw();
  }

  /** @returns {Scene} */
  scene() {
    const { side, life, replay, history } = this;
    const { index } = this.playback;
    replay.seek(index);
    const actors = [...replay.now.actors.values()];
    /** @type {(serial: number) => Knowledge} */
    const knowledgeOf = (serial) =>
      side === ALL_SIDES ? "visible" : knowledgeAt(history.life(serial), side, index);
    const selected = life && replay.now.actors.get(life.serial);
    // With all sides shown, lines from far away would only clutter the map.
    const lines = (side === ALL_SIDES ? this.teams : [side])
      .flatMap((team) => (selected && readExplanation(replay, selected, team)?.line) ?? [])
      .filter(({ obstacle }) => side !== ALL_SIDES || obstacle !== "range");
    return {
      index,
      side,
      shown: actors.filter(({ serial }) => knowledgeOf(serial) === "visible"),
      contacts: actors.filter(({ serial }) => knowledgeOf(serial) === "contact"),
      life,
      selected,
      knowledge: selected ? knowledgeOf(selected.serial) : "absent",
      lines,
    };
  }

  draw() {
    const scene = this.scene();
    this.drawControls();
    this.map.measure();
    this.aimCamera(scene);
    this.map.draw(scene, this.withLabels);
    if (scene.life) this.inspector.draw(scene.life, scene);
    showTotals(this.replay, this.map.layers, scene);
    this.matrix.draw(scene);
    this.timelines.draw(scene);
    this.chart.draw(scene.index);
    this.showPointed();
    this.address.write();
  }

  /** @param {Scene} scene */
  aimCamera({ selected }) {
    const { camera } = this.map;
    const target = selected?.place && middleOf(selected.place);
    if (target && (this.following || (this.mustShowSelected && !camera.shows(target)))) {
      camera.centreOn(target);
    }
    this.mustShowSelected = false;
  }

  drawControls() {
    const { data, playback } = this;
    const { frame } = data.entries[playback.index];
    const scrub = element("scrub", HTMLInputElement);
    scrub.value = String(playback.index);
    scrub.setAttribute("aria-valuetext", `Frame ${frame}`);
    const field = element("frame", HTMLInputElement);
    if (document.activeElement !== field) field.value = frame;
    render(element("play", HTMLElement), [playback.isPlaying ? "Pause" : "Play"]);
    element("follow", HTMLElement).setAttribute("aria-pressed", String(this.following));
    element("labels", HTMLElement).setAttribute("aria-pressed", String(this.withLabels));
    document.body.classList.toggle("has-actor", this.life !== undefined);
    for (const button of element("tabs", HTMLElement).querySelectorAll("button")) {
      const { panel } = button.dataset;
      button.setAttribute("aria-pressed", String(panel === this.panel));
      element(`${panel}-panel`, HTMLElement).hidden = panel !== this.panel;
    }
    if (this.sideDrawn !== this.side) this.drawSides();
  }

  drawSides() {
    const { data } = this;
    const buttons = [ALL_SIDES, ...this.teams].map((side) => {
      const title = side === ALL_SIDES ? "All sides" : teamTitle(data, side);
      const icon = side === ALL_SIDES ? [] : markerIcon(teamOf(data, side));
      const attributes = { "data-side": side, "aria-pressed": side === this.side, title };
      return tag("button", attributes, icon, title);
    });
    const sides = element("sides", HTMLElement);
    render(sides, buttons);
    scrollToShow(sides.querySelector("[aria-pressed=true]"));
    this.sideDrawn = this.side;
  }

  showPointed() {
    element("pointed", HTMLElement).textContent =
      this.pointer && describeCell(this.replay, this.side, this.pointer);
  }

  /** Schedules one draw for the next animation frame, however often it is called. */
  redraw() {
    if (this.drawPending) return;
    this.drawPending = true;
    requestAnimationFrame(() => {
      this.drawPending = false;
      this.playback.advance(Number(element("speed", HTMLSelectElement).value));
      this.draw();
      if (this.playback.isPlaying) this.redraw();
    });
  }

  chooseNextSide() {
    this.side = this.teams[this.teams.indexOf(this.side) + 1] ?? ALL_SIDES;
  }

  /** @param {number} serial of the actor, or 0 for none */
  select(serial) {
    if (serial !== this.life?.serial) element("actor-panel", HTMLElement).scrollTop = 0;
    this.life = serial === 0 ? undefined : this.history.life(serial);
    this.following &&= this.life !== undefined;
  }

  /** @param {number} serial */
  selectAndShow(serial) {
    this.select(serial);
    this.mustShowSelected = true;
  }

  selectNext() {
    const { shown } = this.scene();
    const next = shown.find(({ serial }) => serial > (this.life?.serial ?? 0)) ?? shown.at(0);
    if (next) this.selectAndShow(next.serial);
  }

  /**
   * Selects an actor from the search, and goes to the nearest frame in which it is alive.
   * @param {Life} life
   */
  find(life) {
    const { playback } = this;
    if (life.first < life.end && !isAlive(life, playback.index)) {
      playback.goTo(clamp(playback.index, life.first, life.end - 1));
    }
    this.selectAndShow(life.serial);
    this.panel = "actor";
  }

  /**
   * Goes to the next or the previous change in what the side knows of the selected actor.
   * @param {number} side
   * @param {number} direction 1 or -1
   */
  jumpToChange(side, direction) {
    const { playback, timelines } = this;
    const changes = (side === ALL_SIDES ? this.teams : [side]).flatMap(
      (team) => timelines.nextChange(team, playback.index, direction) ?? [],
    );
    if (changes.length > 0) playback.goTo((direction > 0 ? Math.min : Math.max)(...changes));
  }

  toggleFollow() {
    this.following = !this.following && this.life !== undefined;
  }

  /**
   * @param {number} x in pixels
   * @param {number} y in pixels
   */
  pan(x, y) {
    this.following = false;
    this.map.camera.pan(x, y);
  }

  fit() {
    this.following = false;
    this.map.camera.fit();
  }
}

const ready = loadPageData(element("data", HTMLScriptElement).text).then(
  (data) => new Viewer(data),
);
ready.catch((/** @type {unknown} */ error) => {
  const message = `This page cannot be read, and may be damaged: ${String(error)}`;
  render(document.body, [tag("p", { role: "alert" }, message)]);
});
