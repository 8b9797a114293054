// Indexes the page data by actor: when each lived, and when each team knew of it.
/* exported ActorHistory, knowledgeAt, spansOf, isAlive, entryOfFrame */

/**
 * A life is one actor, from entry `first` up to but not including `end`. An id that is removed and
 * spawned again has several. An actor that is only ever a ghost has no entries.
 * @typedef {{serial: number, name: string, team: number, first: number, end: number,
 *   changes: {index: number, known: KnownTo}[]}} Life
 * @typedef {"visible" | "contact" | "hidden" | "absent"} Knowledge
 * @typedef {{first: number, end: number, knowledge: Knowledge}} Span
 */

/**
 * Returns the number of leading items that pass the test, which no later item may pass.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
function countLeading(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Returns the index of a frame's entry. A frame that the page skips means the one before it.
 * Refreshes have further entries with the frame's number, and this is the first.
 * @param {Entry[]} entries
 * @param {bigint} frame
 */
function entryOfFrame(entries, frame) {
  const before = countLeading(entries, (entry) => BigInt(entry.frame) < frame);
  return entries[before]?.frame === String(frame) ? before : Math.max(before - 1, 0);
}

/**
 * @param {Life} life
 * @param {number} index
 */
function isAlive({ first, end }, index) {
  return index >= first && index < end;
}

/**
 * @param {KnownTo} known
 * @param {number} team
 * @returns {Knowledge}
 */
function knowledgeIn({ visibleTo, contactOf }, team) {
  if (visibleTo.includes(team)) return "visible";
  return contactOf.includes(team) ? "contact" : "hidden";
}

/**
 * @param {Life} life
 * @param {number} team
 * @param {number} index
 * @returns {Knowledge}
 */
function knowledgeAt(life, team, index) {
  if (!isAlive(life, index)) return "absent";
  const count = countLeading(life.changes, (change) => change.index <= index);
  return knowledgeIn(life.changes[count - 1].known, team);
}

/**
 * Divides a life into the spans of entries in which the team's knowledge stays the same.
 * @param {Life} life
 * @param {number} team
 */
function spansOf(life, team) {
  /** @type {Span[]} */
  const spans = [];
  for (const { index, known } of life.changes) {
    const [last, knowledge] = [spans.at(-1), knowledgeIn(known, team)];
    if (last?.knowledge === knowledge) continue;
    if (last) last.end = index;
    spans.push({ first: index, end: life.end, knowledge });
  }
  return spans;
}

class ActorHistory {
  /** @param {PageData} data */
  constructor({ names, entries }) {
    /** @type {Life[]} */
    this.lives = names.map(({ name, team }, i) => {
      return { serial: i + 1, name, team, first: 0, end: 0, changes: [] };
    });
    entries.forEach(({ removed, known }, index) => {
      for (const serial of removed) this.life(serial).end = index;
      for (const each of known) {
        const life = this.life(each.serial);
        if (life.changes.length === 0) [life.first, life.end] = [index, entries.length];
        life.changes.push({ index, known: each });
      }
    });
  }

  /** @param {number} serial */
  life(serial) {
    return this.lives[serial - 1];
  }

  /** @param {string} name */
  livesNamed(name) {
    return this.lives.filter((life) => life.name === name);
  }
}
