// The entry point "sightline", which is the server's side: maps and worlds. A client imports
// "sightline/view" instead.
import { library } from "./world-library.js";

export { TEAM_NONE } from "./common.js";
export { SightlineError } from "./error.js";
export { TerrainMap } from "./map.js";
export { Kind, REACH_NONE, Sense, TEAM_OF_ACTOR } from "./sources.js";
export { World } from "./world.js";

/** @typedef {import("./actors.js").ActorChanges} ActorChanges */
/** @typedef {import("./actors.js").ActorOptions} ActorOptions */
/** @typedef {import("./actors.js").ActorState} ActorState */
/** @typedef {import("./common.js").Cell} Cell */
/** @typedef {import("./common.js").Point} Point */
/** @typedef {import("./common.js").Reason} Reason */
/** @typedef {import("./common.js").Rect} Rect */
/** @typedef {import("./error.js").Status} Status */
/** @typedef {import("./library.js").WasmSource} WasmSource */
/** @typedef {import("./map.js").MapOptions} MapOptions */
/** @typedef {import("./pair-structs.js").Pair} Pair */
/** @typedef {import("./pair-structs.js").PairActor} PairActor */
/** @typedef {import("./pair-structs.js").PairDeltas} PairDeltas */
/** @typedef {import("./pair-structs.js").PairOptions} PairOptions */
/** @typedef {import("./pair-structs.js").PairStats} PairStats */
/** @typedef {import("./pair-structs.js").SightDeltas} SightDeltas */
/** @typedef {import("./pairs.js").LineOfSight} LineOfSight */
/** @typedef {import("./queries.js").Asker} Asker */
/** @typedef {import("./queries.js").Filter} Filter */
/** @typedef {import("./queries.js").Search} Search */
/** @typedef {import("./queries.js").Target} Target */
/** @typedef {import("./sources.js").SenseOptions} SenseOptions */
/** @typedef {import("./sources.js").SourceChanges} SourceChanges */
/** @typedef {import("./sources.js").SourceOptions} SourceOptions */
/** @typedef {import("./sources.js").SourceState} SourceState */
/** @typedef {import("./team-structs.js").ActorDelta} ActorDelta */
/** @typedef {import("./team-structs.js").CellDelta} CellDelta */
/** @typedef {import("./team-structs.js").Deltas} Deltas */
/** @typedef {import("./team-structs.js").Explanation} Explanation */
/** @typedef {import("./team-structs.js").Fog} Fog */
/** @typedef {import("./team-structs.js").Ghost} Ghost */
/** @typedef {import("./team-structs.js").Rule} Rule */
/** @typedef {import("./team-structs.js").ViewerLine} ViewerLine */
/** @typedef {import("./terrain.js").Ground} Ground */
/** @typedef {import("./terrain.js").Line} Line */
/** @typedef {import("./wire.js").WireEntry} WireEntry */
/** @typedef {import("./wire.js").WireState} WireState */
/** @typedef {import("./world.js").LoadOptions} LoadOptions */
/** @typedef {import("./world.js").WorldOptions} WorldOptions */
/** @typedef {import("./world-common.js").Actor} Actor */
/** @typedef {import("./world-common.js").Source} Source */
/** @typedef {import("./world-structs.js").Memory} Memory */
/** @typedef {import("./world-structs.js").Stats} Stats */
/** @typedef {import("./world-structs.js").WorldSettings} WorldSettings */

/**
 * Loads sightline.wasm. Await it once, before the first map or world is created.
 * @param {WasmSource} [source] The default is the file in this package.
 */
export function init(source = new URL("./sightline.wasm", import.meta.url)) {
  return library.load(source);
}

/** Returns the version of the C library in the module. */
export function version() {
  return library.heap.readString(library.exports["sightline_version"]());
}
