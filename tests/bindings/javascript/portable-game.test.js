// Compares the package with the native C library, on the seeded game of tests/portable.
import assert from "node:assert/strict";
import { test } from "node:test";
import { View } from "sightline/view";
import { digest, playScript } from "./script-player.js";
import { readGameScript } from "./support.js";

const calls = readGameScript();
const steps = calls.filter(({ call }) => call === "world_step");
assert.ok(steps.length >= 100, "the script has a whole game");

test("every frame has the hash, save, packets and fog of C", () => {
  const lines = playScript(calls);
  assert.equal(lines.length, steps.length);
  lines.forEach((line, index) => assert.equal(line, steps[index].digests));
});

test("a client decodes the C server's packets to the fog of a C client", () => {
  const { width, height, teams } = calls.find(({ call }) => call === "world_create").options;
  for (let team = 0; team < teams; team++) {
    const view = new View({ width, height, team });
    const patched = new Uint8Array(width * height);
    for (const { packets, digests } of steps) {
      view.apply(Buffer.from(packets[team], "hex"));
      for (const rect of view.changes().patches) view.texture({ target: patched, rect });
      const expected = digests.split(" fog ")[1].split(" ")[team];
      assert.equal(digest(view.texture()), expected, `team ${team}, frame ${view.frame}`);
      assert.equal(digest(patched), expected, `the patches of team ${team}, frame ${view.frame}`);
    }
    view.dispose();
  }
});
