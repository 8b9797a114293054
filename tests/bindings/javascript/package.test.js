// Tests the package as a whole: its files, its declarations, its loading and its example.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { init, version, World } from "sightline";

const require = createRequire(import.meta.url);
const readWasm = (name) => readFileSync(require.resolve(`sightline/${name}.wasm`));

/** Runs Node, and returns its output. */
function runNode(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("init is needed first, can be tried again after a failure, and takes bytes", async () => {
  assert.throws(() => new World({ width: 4, height: 4 }), /await init\(\) of "sightline" first/);
  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), { code: "ENOENT" });
  await assert.rejects(init(Uint8Array.of(1, 2, 3)), WebAssembly.CompileError);
  await assert.rejects(init(readWasm("sightline-view")), /not the module of "sightline"/);
  await init(readWasm("sightline"));
  assert.equal(version(), require("sightline/package.json").version);

  const world = new World({ width: 4, height: 4 });
  world.step();
  await init();
  assert.equal(world.frame, 1);
  world.dispose();
});

test("the view's module is small, imports nothing and has no world", () => {
  const bytes = readWasm("sightline-view");
  const module = new WebAssembly.Module(bytes);
  assert.ok(bytes.length < 64 * 1024, `it has ${bytes.length} bytes`);
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  const names = WebAssembly.Module.exports(module).map(({ name }) => name);
  assert.ok(names.includes("sightline_view_apply"));
  assert.ok(!names.some((name) => name.includes("world")));
});

test("the playground, the example and a TypeScript user compile against the declarations", () => {
  assert.equal(runNode(require.resolve("typescript/bin/tsc"), "--project", "."), "");
});

test("the example prints what docs/javascript.md shows", () => {
  const page = readFileSync(`${process.env.SIGHTLINE_CHECKOUT}/docs/javascript.md`, "utf8");
  assert.equal(runNode("fog.mjs"), page.match(/```text\n(.*?)```/s)[1]);
});
