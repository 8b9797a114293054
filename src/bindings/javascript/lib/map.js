/// <reference lib="esnext.disposable" preserve="true" />
// Terrain that never changes, and that worlds can share; see map.h.
import { inputBytes, inputOptions } from "./arguments.js";
import { optionsStruct, POINTER, UINT32 } from "./c-types.js";
import { checkInteger, checkOptions, checkTypedArray, wrongType } from "./checks.js";
import { ALLOCATOR, STRUCT_SIZE } from "./common.js";
import { NativeObject } from "./native-object.js";
import { library } from "./world-library.js";

/**
 * Each array holds width * height cells, row by row. One that is left out is all zero.
 * @typedef {object} MapOptions
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array} [walls] A value above 0 makes the cell a wall.
 * @property {Uint16Array} [heights] These are the heights of the ground.
 * @property {Uint16Array} [wallTops] A wall rises this far above its cell; 0 means no limit.
 * @property {Uint16Array} [brush] A value above 0 is the cell's region of brush.
 */

export const MAP_OPTIONS = optionsStruct("sightline_map_options", {
  structSize: STRUCT_SIZE,
  width: UINT32,
  height: UINT32,
  walls: POINTER,
  heights: POINTER,
  wallTops: POINTER,
  brush: POINTER,
  allocator: ALLOCATOR,
});

const LAYER_CLASSES = {
  walls: Uint8Array,
  heights: Uint16Array,
  wallTops: Uint16Array,
  brush: Uint16Array,
};

/** @type {WeakMap<object, NativeObject>} */
const nativeMaps = new WeakMap();

export class TerrainMap {
  /** @param {MapOptions} options The map copies the arrays. */
  constructor(options) {
    const given = checkOptions(options, "options", MAP_OPTIONS.keys);
    const width = checkInteger(given.width, "options.width");
    const height = checkInteger(given.height, "options.height");
    /** @type {Record<string, import("./arguments.js").Argument>} */
    const layers = {};
    for (const [key, arrayClass] of Object.entries(LAYER_CLASSES)) {
      if (given[key] === undefined) continue;
      /** @type {{ name: string, prototype: Uint8Array | Uint16Array }} */
      const layerClass = arrayClass;
      const layer = checkTypedArray(given[key], `options.${key}`, layerClass, width * height);
      layers[key] = inputBytes(layer);
    }
    const argument = inputOptions(MAP_OPTIONS, { width, height }, "options", layers);
    nativeMaps.set(this, new NativeObject(library, "map", "sightline_map_create", argument));
  }

  /** Releases this reference. Worlds that use the map keep it. A second call does nothing. */
  dispose() {
    nativeMaps.get(this)?.dispose("sightline_map_release");
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

/**
 * Passes the address of a map, or NULL if it is undefined.
 * @param {TerrainMap | undefined} map
 * @param {string} path
 * @returns {import("./arguments.js").Argument}
 */
export function inputMap(map, path) {
  if (map === undefined) return 0;
  const native = nativeMaps.get(map);
  if (!native) throw wrongType(map, path, "a TerrainMap");
  return () => native.address;
}
