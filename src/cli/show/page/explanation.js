// Decodes the answers of sightline_team_explain that page_explanations.c wrote, and puts them into
// words. The library decides every cause, and this file only names it.
/* exported readExplanation, describeCause, summarizeCause, describeObstacle, describeSenses */

/**
 * `viewer` is the actor that looks, or that a source follows. All points are cells.
 * @typedef {{viewer: Actor | undefined, isSource: boolean, team: number, sense: number,
 *   reach: number, from: Point, to: Point, stop: Point, obstacle: string,
 *   blocker: Actor | undefined}} ViewerLine
 * @typedef {{rule: Rule, ruleOfSight: Rule, covering: number, jammed: number, jammers: number,
 *   framesLeft: number | null, line: ViewerLine | null}} Explanation
 * @typedef {{summary: string, sentence: string}} Rule
 */

/** These are in the order of `sightline_rule`. */
const RULES = [
  ["override", "An override shows it to the team."],
  ["own actor", "A team always sees its own actors."],
  ["shared sight", "Its team shares its sight with this one."],
  ["always visible", "It is always visible."],
  ["map revealed", "The whole map is revealed to the team."],
  ["in sight", "A viewer sees it."],
  ["hide delay", "Its hide delay keeps it visible."],
  ["revealed", "It was revealed to the team for a time."],
  ["override", "An override hides it from the team."],
  ["passenger", "It is a passenger, and passengers are not seen."],
  ["off the map", "Nothing off the map is seen."],
  ["its kind", "No sense in use sees actors of its kinds."],
  ["stealth", "It has stealth, and no cell of it is both seen and detected."],
  ["blocked", "Every viewer in range is blocked."],
  ["out of range", "No viewer has it in range."],
  ["no viewer", "The team has no viewer that could see it."],
].map(([summary, sentence]) => ({ summary, sentence }));

/** These are in the order of `sightline_obstacle`. */
const OBSTACLES = [
  "none",
  "off the map",
  "no sight",
  "range",
  "cone",
  "brush",
  "high ground",
  "wall",
  "blocker",
  "ground",
];

/** These are the flags of page_explanations.c. */
const HAS = { viewer: 1, source: 2, end: 4, stop: 8, blocker: 16, timer: 32, jammers: 64 };

/**
 * @param {Reader} reader
 * @param {number} flags
 * @param {Map<number, Actor>} actors
 * @param {Actor} target
 * @returns {ViewerLine}
 */
function readViewerLine(reader, flags, actors, target) {
  // The library gives a line only between actors that are on the map.
  const cellOfActor = (/** @type {Actor} */ { place }) => cellOf(/** @type {Place} */ (place));
  const packed = reader.number();
  const viewer = actors.get(reader.number());
  const isSource = (flags & HAS.source) !== 0;
  const start =
    viewer && !isSource
      ? { team: viewer.team, reach: viewer.reach, from: cellOfActor(viewer) }
      : { team: reader.number(), reach: reader.number(), from: reader.cell() };
  const to = flags & HAS.end ? reader.cell() : cellOfActor(target);
  return {
    ...start,
    viewer,
    isSource,
    to,
    sense: packed % SENSE_COUNT,
    obstacle: OBSTACLES[Math.floor(packed / SENSE_COUNT)],
    stop: flags & HAS.stop ? reader.cell() : to,
    blocker: flags & HAS.blocker ? actors.get(reader.number()) : undefined,
  };
}

/**
 * Returns null for a team that a trace has not yet named.
 * @param {Replay} replay
 * @param {Actor} actor
 * @param {number} team
 * @returns {Explanation | null}
 */
function readExplanation({ data, now }, actor, team) {
  if (actor.explainedAt[team] === undefined) return null;
  const reader = new Reader(data.bytes, actor.explainedAt[team]);
  const flags = reader.number();
  return {
    rule: RULES[reader.number()],
    ruleOfSight: RULES[reader.number()],
    covering: reader.number(),
    jammed: flags & HAS.jammers ? reader.number() : 0,
    jammers: flags & HAS.jammers ? reader.number() : 0,
    framesLeft: flags & HAS.timer ? reader.number() - data.entries[now.index].worldFrame : null,
    line: flags & HAS.viewer ? readViewerLine(reader, flags, now.actors, actor) : null,
  };
}

/**
 * Returns the cause in a word or two.
 * @param {Explanation} explanation
 */
function summarizeCause({ rule, line }) {
  return rule.summary === "blocked" && line ? line.obstacle : rule.summary;
}

/** @param {Explanation} explanation */
function describeCause({ rule, ruleOfSight, framesLeft }) {
  const timer = framesLeft === null ? "" : ` Frames left: ${framesLeft}.`;
  const otherwise = rule === ruleOfSight ? "" : ` Without that: ${ruleOfSight.sentence}`;
  return rule.sentence + timer + otherwise;
}

/**
 * @param {Replay} replay
 * @param {ViewerLine} line
 */
function describeObstacle(replay, { obstacle, stop, viewer, isSource, sense, blocker }) {
  const at = `(${stop.x}, ${stop.y})`;
  const { cellSide } = replay.data.senses[sense];
  if (cellSide > 1 && !["none", "range", "cone"].includes(obstacle)) {
    return `the terrain of the ${cellSide} \u00d7 ${cellSide} cells at ${at}`;
  }
  const { height, wallTop } = replay.groundAt(stop.x, stop.y);
  switch (obstacle) {
    case "none":
      return `clear to ${at}`;
    case "range":
      return "out of range";
    case "cone":
      return viewer && !isSource
        ? `outside its cone of ${viewer.cone}\u00b0, facing ${viewer.facing}\u00b0`
        : "outside its cone";
    case "brush":
      return `${at} is in brush, and the viewer is not`;
    case "high ground":
      return `${at} is too high, at height ${height}`;
    case "wall":
      return wallTop > 0 ? `a low wall at ${at}, with top ${wallTop}` : `a wall at ${at}`;
    case "blocker":
      return blocker?.blockTop
        ? `blocked at ${at}, up to ${blocker.blockTop}, by `
        : `blocked at ${at} by `;
    default:
      return `the ground at ${at}, of height ${height}, is above the line`;
  }
}

/**
 * Returns what the senses other than those that see do to the actor.
 * @param {PageData} data
 * @param {Explanation} explanation
 */
function describeSenses({ senses }, { covering, jammed, jammers }) {
  const jammerNames = senses.filter((_, bit) => (jammers >> bit) & 1).map(({ name }) => name);
  return senses.flatMap(({ name, effect }, bit) => {
    if (!((covering >> bit) & 1) || effect === "see") return [];
    return (jammed >> bit) & 1
      ? `${name} is jammed by its team's ${jammerNames.join(" or ")}`
      : `${name} reaches it`;
  });
}
