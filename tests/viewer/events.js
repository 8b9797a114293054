// Checks that a page shows what the events of the same run report.
import assert from "node:assert/strict";

/**
 * Returns everything that is known after each of `frames`, as sorted lines such as "cell 0 6 6".
 * @param {string} events
 * @param {string[]} frames
 * @param {string[]} initial the lines that hold before the first event
 */
function factsFromEvents(events, frames, initial) {
  const rows = events.trimEnd().split("\n").slice(1);
  const facts = new Set(initial);
  let next = 0;
  return frames.map((frame) => {
    for (; next < rows.length && parseInt(rows[next]) <= Number(frame); next++) {
      const [, team, event, ...values] = rows[next].split(",");
      const [kind, change] = event.split("_");
      const fact = [kind, team, ...values].filter((word) => word !== "").join(" ");
      if (change === "explored") facts.add(fact.replace("cell", "explored"));
      else if (change === "forgotten") assert.ok(facts.delete(fact.replace("cell", "explored")));
      else if (["visible", "gained", "added"].includes(change)) facts.add(fact);
      else assert.ok(facts.delete(fact), rows[next]);
      if (event === "cell_visible") facts.add(fact.replace("cell", "explored"));
    }
    return [...facts].sort().join("\n");
  });
}

/**
 * Returns the same lines as factsFromEvents, from the page at one entry. It runs in the browser.
 * @param {number} index
 */
async function factsFromPage(index) {
  const { replay, data, map, history } = await ready;
  replay.seek(index);
  const facts = new Set();
  for (const [team, fog] of replay.now.fogs) {
    const at = (/** @type {number} */ cell) =>
      `${team} ${cell % data.width} ${Math.floor(cell / data.width)}`;
    map.layers.forEachCell(fog.visible, (cell) => facts.add(`cell ${at(cell)}`));
    map.layers.forEachCell(fog.explored, (cell) => facts.add(`explored ${at(cell)}`));
    for (const { serial, place } of fog.ghosts) {
      const { name } = history.life(serial);
      facts.add(`ghost ${team} ${name} ${Math.floor(place.x)} ${Math.floor(place.y)}`);
    }
  }
  for (const actor of replay.now.actors.values()) {
    for (const team of replay.now.fogs.keys()) {
      const knowledge = knowledgeAt(history.life(actor.serial), team, index);
      if (knowledge === "visible") facts.add(`actor ${team} ${actor.name}`);
      if (knowledge === "contact") facts.add(`contact ${team} ${actor.name}`);
      // The rules before the first that hides are those by which an actor is visible.
      const rule = readExplanation(replay, actor, team)?.rule;
      const shows = rule && RULES.indexOf(rule) < 8;
      if (shows !== (knowledge === "visible")) facts.add(`wrong rule ${team} ${actor.name}`);
    }
    for (const other of actor.sees.flatMap((serial) => replay.now.actors.get(serial) ?? [])) {
      if (!replay.matrixKeeps(actor, other)) continue;
      const ids = [actor, other].map(({ name }) => Number(name));
      facts.add(`pair ${Math.min(...ids)} ${Math.max(...ids)}`);
      if (actor.words.includes("watcher")) facts.add(`sight ${actor.name} ${other.name}`);
    }
  }
  return [...facts].sort().join("\n");
}

/**
 * Compares `count` entries spread over the page: alternately from its end and its start.
 * @param {import("playwright-core").Page} page
 * @param {string} events
 * @param {number} count
 * @param {{startsFromState?: boolean}} options A recording can start from a state that no event
 *   reports. The events are then applied to the page's first entry.
 */
export async function assertPageAgrees(page, events, count, { startsFromState = false } = {}) {
  const frames = await page.evaluate(async () =>
    (await ready).data.entries.map((entry) => entry.frame),
  );
  const indices = Array.from({ length: count }, (_, i) =>
    Math.round((i * (frames.length - 1)) / (count - 1)),
  );
  const expected = factsFromEvents(
    events,
    indices.map((index) => frames[index]),
    startsFromState ? (await page.evaluate(factsFromPage, 0)).split("\n") : [],
  );
  for (let turn = 0; turn < count; turn++) {
    const i = turn % 2 === 0 ? count - 1 - turn / 2 : (turn - 1) / 2;
    const shown = await page.evaluate(factsFromPage, indices[i]);
    assert.ok(shown === expected[i], `the page differs in frame ${frames[indices[i]]}`);
  }
  return expected.join("\n");
}
