// Turns the package's descriptions of C types into assertions, and has clang check those against
// the public headers for wasm32.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";

const LIB = new URL("node_modules/sightline/lib/", import.meta.url);
const files = readdirSync(LIB).filter((name) => name.endsWith(".js"));
const modules = await Promise.all(files.map((name) => import(new URL(name, LIB))));
const exported = Object.assign({}, ...modules);

const snakeCase = (name) => name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase();
const macroName = (prefix, name) => `${prefix}_${snakeCase(name)}`.toUpperCase();
const staticAssert = (condition) => `_Static_assert(${condition}, "");`;

/** Returns every type that a module exports, or that such a type holds or points to. */
function allTypes() {
  const types = new Set(modules.flatMap(Object.values).filter((value) => value?.align));
  for (const type of types) {
    for (const member of Object.values(type.members ?? {})) types.add(member.type);
    if (type.element) types.add(type.element);
  }
  return [...types];
}

/** The initialiser has one value for each described member, so it reveals one hidden in padding. */
function structChecks({ name, members }) {
  const checks = Object.entries(members).flatMap(([key, { type, offset }]) => {
    const member = `((${name} *)0)->${snakeCase(key)}`;
    const place = `offsetof(${name}, ${snakeCase(key)}) == ${offset}`;
    const size = `sizeof ${member} == ${type.size}`;
    const sameType = `__builtin_types_compatible_p(__typeof__(${member}), ${type.name})`;
    const isUntyped = type.internal || type.name === "void *";
    return (isUntyped ? [place, size] : [place, size, sameType]).map(staticAssert);
  });
  return [...checks, `(void)(${name}){${Object.keys(members).map(() => "{0}")}};`];
}

/** The switch reveals a value that the package lacks. */
function enumChecks(name, macros) {
  const values = macros.map((macro, value) => staticAssert(`${macro} == ${value}`));
  const cases = macros.map((macro) => `case ${macro}:`).join(" ");
  return [...values, `{ ${name} value = 0; switch (value) { ${cases} break; } }`];
}

function typeChecks(type) {
  const { name, size, align, members, names } = type;
  const macros = names?.map((value) => macroName(name, value));
  return [
    staticAssert(`sizeof(${name}) == ${size} && _Alignof(${name}) == ${align}`),
    ...(members ? structChecks(type) : []),
    ...(macros ? enumChecks(name, macros) : []),
  ];
}

/** Returns the compiler's errors. */
function compile(statements) {
  const input = `#include <sightline/sightline.h>\nvoid check(void) {\n${statements.join("\n")}\n}`;
  const flags = ["-Werror", "-Wmissing-field-initializers", "-Wno-braced-scalar-init"];
  const include = `-I${process.env.SIGHTLINE_CHECKOUT}/include`;
  const args = ["--target=wasm32-wasi", "-fsyntax-only", include, ...flags, "-xc", "-"];
  const { error, stderr } = spawnSync("clang", args, { input, encoding: "utf8" });
  assert.ifError(error);
  return stderr;
}

test("every struct and enum has the members, offsets, types and values of C", (t) => {
  const types = allTypes();
  const count = (key) => new Set(types.filter((type) => type[key]).map(({ name }) => name)).size;
  t.diagnostic(`${count("members")} structs and ${count("names")} enums`);
  assert.ok(count("members") >= 30 && count("names") >= 10, "the search finds the types");
  assert.equal(compile(types.flatMap(typeChecks)), "");
});

test("every status and constant has the value of C", () => {
  const { ERROR_STATUSES, SET, Kind, Sense, TEAM_NONE, TEAM_OF_ACTOR, REACH_NONE } = exported;
  const constants = {
    SIGHTLINE: { TEAM_NONE, TEAM_OF_ACTOR, REACH_NONE, MAX_TEAMS: exported.MAX_TEAMS },
    SIGHTLINE_SET: SET,
    SIGHTLINE_KIND: Kind,
    SIGHTLINE_SENSE: Sense,
  };
  const checks = Object.entries(constants).flatMap(([prefix, values]) =>
    Object.keys(values).map((key) => staticAssert(`${macroName(prefix, key)} == ${values[key]}`)),
  );
  const errors = ERROR_STATUSES.map((status) => macroName("SIGHTLINE_ERROR", status));
  const statuses = enumChecks("sightline_status", ["SIGHTLINE_OK", ...errors]);
  assert.equal(compile([...checks, ...statuses]), "");
});

test("a wrong description fails these checks", () => {
  const { struct, enumType, BOOL, INT32, UINT16, UINT32 } = exported;
  const errorsOf = (type) => compile(typeChecks(type));
  assert.match(errorsOf(struct("sightline_cell", { y: INT32, x: INT32 })), /offsetof/);
  assert.match(errorsOf(struct("sightline_cell", { x: INT32, y: UINT32 })), /types_compatible/);
  const ground = { height: UINT16, wallTop: UINT16, brush: UINT16, wall: BOOL };
  assert.match(errorsOf(struct("sightline_ground", ground)), /missing field 'blocked'/);
  assert.match(errorsOf(enumType("sightline_eyes", ["own"])), /'SIGHTLINE_EYES_TEAM' not handled/);
});
