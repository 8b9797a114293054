// Shows a timeline for each team: when it saw the selected actor, had it as a contact, or did not.
/* exported Timelines */

class Timelines {
  /**
   * @param {PageData} data
   * @param {number[]} teams
   */
  constructor(data, teams) {
    this.data = data;
    this.teams = teams;
    this.list = element("timelines", HTMLElement);
    /** @type {Life | undefined} the actor whose spans are drawn */
    this.life = undefined;
    this.side = ALL_SIDES;
  }

  /**
   * Returns the nearest entry after or before `index` at which the team's knowledge changes.
   * @param {number} team
   * @param {number} index
   * @param {number} direction 1 or -1
   */
  nextChange(team, index, direction) {
    const changes = (this.life ? spansOf(this.life, team) : [])
      .flatMap(({ first, end }) => [first, end])
      .filter((at) => at < this.data.entries.length);
    return direction > 0 ? changes.find((at) => at > index) : changes.findLast((at) => at < index);
  }

  /** @param {Span} span */
  bar({ first, end, knowledge }) {
    const { entries } = this.data;
    const percent = (/** @type {number} */ count) => `${(100 * count) / entries.length}%`;
    return tag("span", {
      class: knowledge,
      style: `left: ${percent(first)}; width: ${percent(end - first)}`,
      title: `${knowledge}: frames ${entries[first].frame} to ${entries[end - 1].frame}`,
    });
  }

  /**
   * @param {Life} life
   * @param {number} team
   */
  row(life, team) {
    const [title, style] = [teamTitle(this.data, team), teamOf(this.data, team)];
    /** @type {(direction: number, word: string, arrow: string) => Tag} */
    const jump = (direction, word, arrow) => {
      const label = `${word} change for ${title}`;
      const attributes = { "data-team": team, "data-jump": direction, "aria-label": label };
      return tag("button", { ...attributes, title: label }, arrow);
    };
    const bars = spansOf(life, team).map((span) => this.bar(span));
    return tag(
      "li",
      { key: team, "aria-current": team === this.side, style: `--team: ${css(style.colour)}` },
      tag("span", { class: "name", title }, markerIcon(style), title),
      jump(-1, "Previous", "\u2039"),
      jump(1, "Next", "\u203a"),
      tag("div", { class: "track" }, bars),
    );
  }

  /** @param {Scene} scene */
  draw({ life, side, index }) {
    this.list.style.setProperty("--now", `${(100 * (index + 0.5)) / this.data.entries.length}%`);
    if (life === this.life && side === this.side) return;
    [this.life, this.side] = [life, side];
    render(this.list, life ? this.teams.map((team) => this.row(life, team)) : []);
    scrollToShow(this.list.querySelector("[aria-current=true]"));
  }
}
