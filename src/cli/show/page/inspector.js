// Fills the panel of the selected actor: whether it is seen, why, by whom, and when it was.
// Its buttons say what they do in `data-actor`, `data-side` and `data-entry`; see controls.js.
/* exported Inspector */

const VERDICTS = {
  visible: "Visible to",
  contact: "A contact of",
  hidden: "Hidden from",
  absent: "Not visible to",
};

class Inspector {
  /**
   * @param {Replay} replay
   * @param {ActorHistory} history
   * @param {number[]} teams
   */
  constructor(replay, history, teams) {
    this.replay = replay;
    this.data = replay.data;
    this.history = history;
    this.teams = teams;
  }

  /**
   * Returns a button that selects the actor. It is dashed if the side does not see the actor.
   * @param {Actor} actor
   * @param {Scene} scene
   */
  actorButton({ serial, team, name }, { side, index }) {
    const seen =
      side === ALL_SIDES || knowledgeAt(this.history.life(serial), side, index) === "visible";
    const attributes = { key: serial, "data-actor": serial, class: seen ? "chip" : "chip unseen" };
    return tag("button", attributes, markerIcon(teamOf(this.data, team)), name);
  }

  /** @param {number} index */
  frameButton(index) {
    const text = `frame ${this.data.entries[index].frame}`;
    return tag("button", { key: "frame", class: "chip", "data-entry": index }, text);
  }

  /**
   * @param {ViewerLine} line
   * @param {Scene} scene
   * @returns {Fact[]}
   */
  lineFacts(line, scene) {
    const { viewer, blocker, from, to, reach, sense, isSource } = line;
    const who = [
      ...(isSource ? [viewer ? "a source on " : "a source "] : []),
      ...(viewer ? [this.actorButton(viewer, scene)] : []),
      `at (${from.x}, ${from.y})`,
    ];
    if (line.team !== scene.side) who.push(`, of ${teamTitle(this.data, line.team)}`);
    const range = `${this.data.senses[sense].name} ${Math.sqrt(reach).toFixed(1)}`;
    return [
      ["Nearest viewer", ...who],
      ["Distance", `${distanceBetween(from, to).toFixed(1)} cells, with ${range}`],
      [
        "Line",
        describeObstacle(this.replay, line),
        ...(blocker ? [this.actorButton(blocker, scene)] : []),
      ],
    ];
  }

  /**
   * Returns when the side saw the actor, and the ghosts that it keeps.
   * @param {Life} life
   * @param {Scene} scene
   */
  memoryFacts(life, { side, index, knowledge }) {
    const sightings = spansOf(life, side).filter((span) => span.knowledge === "visible");
    const last = sightings.findLast(({ first }) => first <= index);
    const next = sightings.find(({ first }) => first > index);
    /** @type {Fact[]} */
    const list = [];
    if (last && knowledge === "visible") {
      list.push(["Seen since", this.frameButton(last.first)]);
      if (last.end < life.end) list.push(["Lost in", this.frameButton(last.end)]);
    } else {
      list.push(["Last seen", last ? this.frameButton(last.end - 1) : "in no earlier frame shown"]);
      if (next) list.push(["Next seen", this.frameButton(next.first)]);
    }
    const ghost = this.replay.ghostsOf(side).find(({ serial }) => serial === life.serial);
    if (ghost) {
      const { x, y } = cellOf(ghost.place);
      const age = this.data.entries[index].worldFrame - ghost.worldFrame;
      list.push(["Ghost", `at (${x}, ${y}), ${plural(age, "step")} old`]);
    }
    return list;
  }

  /**
   * Returns the chosen team's answer, with its cause.
   * @param {Life} life
   * @param {Scene} scene
   */
  verdict(life, scene) {
    const { side, selected, knowledge } = scene;
    const explanation = selected && readExplanation(this.replay, selected, side);
    const list = explanation?.line ? this.lineFacts(explanation.line, scene) : [];
    const senses = explanation ? describeSenses(this.data, explanation) : [];
    if (senses.length > 0) list.push(["Senses", senses.join("; ")]);
    let cause = explanation ? describeCause(explanation) : "The team is not in the game yet.";
    if (knowledge === "contact") cause = `The team senses something, but not who. ${cause}`;
    if (!selected) cause = "The actor is not in the game in this frame.";
    return tag(
      "div",
      { key: "verdict", id: "verdict", class: knowledge },
      tag("h3", {}, `${VERDICTS[knowledge]} ${teamTitle(this.data, side)}`),
      tag("p", { id: "cause" }, cause),
      tag("dl", {}, facts([...list, ...this.memoryFacts(life, scene)])),
    );
  }

  /**
   * Returns every team's answer in short, each as a button that chooses the team.
   * @param {Life} life
   * @param {Actor} actor
   * @param {number} index
   */
  verdictsOfTeams(life, actor, index) {
    const buttons = this.teams.map((team) => {
      const knowledge = knowledgeAt(life, team, index);
      const explanation = readExplanation(this.replay, actor, team);
      return tag(
        "button",
        { key: team, "data-side": team, class: knowledge },
        tag(
          "span",
          { class: "name" },
          markerIcon(teamOf(this.data, team)),
          teamTitle(this.data, team),
        ),
        tag("strong", {}, knowledge),
        tag("span", { class: "quiet" }, explanation ? summarizeCause(explanation) : "no team yet"),
      );
    });
    return tag("div", { key: "teams", id: "verdicts" }, buttons);
  }

  /**
   * Returns a list of actors with a heading. The selected actor's enemies come first.
   * @param {{id: string, title: string, actors: Actor[], empty?: string}} list
   * @param {Actor} selected
   * @param {Scene} scene
   */
  actorList({ id, title, actors, empty = "nobody" }, selected, scene) {
    const enemies = actors.filter((actor) => this.replay.areEnemies(selected, actor));
    const others = actors.filter((actor) => !this.replay.areEnemies(selected, actor));
    const buttons = [...enemies, ...others].map((actor) => this.actorButton(actor, scene));
    const count = `${plural(enemies.length, "enemy", "enemies")}, ${plural(others.length, "other")}`;
    return tag(
      "section",
      { key: id },
      tag("h3", {}, title, tag("span", { class: "quiet" }, actors.length > 0 ? count : "")),
      tag("div", { id, class: "chips" }, buttons.length > 0 ? buttons : empty),
    );
  }

  /**
   * @param {Actor} selected
   * @param {Scene} scene
   */
  actorLists(selected, scene) {
    const { place, serial } = selected;
    const others = [...this.replay.now.actors.values()].filter((actor) => actor !== selected);
    const unchecked = others.filter((actor) => this.replay.isUnchecked(selected, actor)).length;
    const empty = unchecked > 0 ? "not checked yet" : "nobody";
    const seen = new Set(selected.sees);
    const lists = [
      {
        id: "sees",
        title: "Sees",
        empty,
        actors: others.filter((actor) => seen.has(actor.serial)),
      },
      {
        id: "seen-by",
        title: "Seen by",
        empty,
        actors: others.filter(({ sees }) => sees.includes(serial)),
      },
    ].map((list) => this.actorList(list, selected, scene));

    const beside = others.filter(
      (actor) => place && actor.place && coversCell(actor.place, cellOf(place)),
    );
    if (beside.length > 0) {
      const list = { id: "same-cell", title: "In the same cell", actors: beside };
      lists.unshift(this.actorList(list, selected, scene));
    }
    const waiting =
      unchecked > 0
        ? `${unchecked} of its pairs ${unchecked === 1 ? "is" : "are"} not checked yet. `
        : "";
    const { pairRules } = this.replay.now;
    const note = tag("p", { key: "note", id: "pair-note" }, waiting + describePairRules(pairRules));
    // The note comes first where the lists alone would mislead.
    return pairRules.leftOut || unchecked > 0 ? [note, ...lists] : [...lists, note];
  }

  /**
   * @param {Actor} actor
   * @returns {Fact[]}
   */
  traitFacts({ place, window, reach, eye, cone, facing, words, kinds, hideDelay, blockTop }) {
    const turned = cone < 360 ? `, cone ${cone}\u00b0 facing ${facing}\u00b0` : "";
    const traits = [
      ...this.data.kinds.filter((_, bit) => (kinds >> bit) & 1),
      ...(place?.covered ? [`${place.covered.width} \u00d7 ${place.covered.height} cells`] : []),
      ...words.map((word) =>
        word === "blocks" && blockTop > 0 ? `blocks up to ${blockTop}` : word,
      ),
      ...(hideDelay > 0 ? [`hide delay ${hideDelay}`] : []),
    ];
    return [
      ["Cell", place ? formatCell(this.data, cellOf(place)) : "off the map"],
      [
        "Sight",
        window.width > 0 ? `${Math.sqrt(reach).toFixed(1)} cells, eye ${eye}${turned}` : "none",
      ],
      ["Traits", traits.join(", ") || "none"],
    ];
  }

  /**
   * Returns when the actor is in the game, for a frame in which it is not.
   * @param {Life} life
   * @param {number} index
   * @returns {Fact}
   */
  absenceFact({ first, end }, index) {
    if (first === end) return ["Removed", "the page has only its ghost"];
    return index < first
      ? ["Appears in", this.frameButton(first)]
      : ["Removed in", this.frameButton(end)];
  }

  /**
   * @param {Life} life
   * @param {Scene} scene
   */
  draw(life, scene) {
    const { side, selected, index } = scene;
    const team = selected?.team ?? life.team;
    render(element("actor-title", HTMLElement), [
      markerIcon(teamOf(this.data, team)),
      `Actor ${life.name}`,
    ]);
    element("actor-team", HTMLElement).textContent = teamTitle(this.data, team);

    const parts = [];
    if (side !== ALL_SIDES) parts.push(this.verdict(life, scene));
    else if (selected) parts.push(this.verdictsOfTeams(life, selected, index));
    const list = selected ? this.traitFacts(selected) : [this.absenceFact(life, index)];
    parts.push(tag("dl", { key: "traits" }, facts(list)));
    if (selected) parts.push(...this.actorLists(selected, scene));
    render(element("actor", HTMLElement), parts);
  }
}
