/// <reference lib="esnext.disposable" preserve="true" />
// The entry point "sightline/view", which is the client's side of the network; see view.h. It loads
// a module of its own, and none of the world's code.
import { input, inputBytes, inputOptions } from "./arguments.js";
import { pick } from "./c-types.js";
import {
  checkArray,
  checkBytes,
  checkInteger,
  checkObject,
  checkOptions,
  checkTypedArray,
} from "./checks.js";
import { RECT } from "./common.js";
import { Library } from "./library.js";
import { NativeObject } from "./native-object.js";
import { VIEW_OPTIONS, VIEW_STATE } from "./view-structs.js";

export { TEAM_NONE } from "./common.js";
export { SightlineError } from "./error.js";

/** @import { ValueOf } from "./c-types.js" */
/** @import * as structs from "./view-structs.js" */

/** @typedef {import("./common.js").Cell} Cell */
/** @typedef {import("./common.js").Rect} Rect */
/** @typedef {ValueOf<typeof structs.VIEW_ACTOR>} ViewActor */
/** @typedef {ValueOf<typeof structs.VIEW_GHOST>} ViewGhost */
/** @typedef {ValueOf<typeof structs.VIEW_CONTACT>} ViewContact */
/** @typedef {ValueOf<typeof structs.VIEW_LISTS>} ViewLists */
/** @typedef {{ gained: ViewLists, lost: ViewLists, patches: Rect[], changed: Rect }} ViewChanges */

const library = new Library("sightline/view", "sightline_view_create", {});

/**
 * Loads sightline-view.wasm. Await it once, before the first view is created.
 * @param {import("./library.js").WasmSource} [source] The default is the file in this package.
 */
export function init(source = new URL("./sightline-view.wasm", import.meta.url)) {
  return library.load(source);
}

/** A view holds what one team knows. It is built from that team's packets. */
export class View {
  #view;
  #width;
  #height;

  /**
   * @param {{ width: number, height: number, team: number }} options The size in cells must be that
   *   of the server's world.
   */
  constructor(options) {
    const { width, height, team } = checkObject(options, "options");
    this.#width = checkInteger(width, "options.width");
    this.#height = checkInteger(height, "options.height");
    checkInteger(team, "options.team");
    const argument = inputOptions(VIEW_OPTIONS, options, "options");
    this.#view = new NativeObject(library, "view", "sightline_view_create", argument);
  }

  /** Frees the view's memory, which the garbage collector does not. A second call does nothing. */
  dispose() {
    this.#view.dispose("sightline_view_destroy");
  }

  [Symbol.dispose]() {
    this.dispose();
  }

  /**
   * Applies one whole packet. Untrusted bytes are safe, and after an error the view is unchanged.
   * The status "sequence" means that a packet is missing or repeated: ask for a snapshot.
   * @param {Uint8Array | ArrayBuffer} packet
   */
  apply(packet) {
    const bytes = checkBytes(packet, "packet");
    this.#view.call("sightline_view_apply", inputBytes(bytes), bytes.length);
  }

  /**
   * @template {keyof ValueOf<typeof VIEW_STATE>} Key
   * @param {Key[]} keys
   */
  #state(...keys) {
    return this.#view.get(pick(VIEW_STATE, keys), "sightline_view_get");
  }

  /** This is the frame of the last packet. */
  get frame() {
    return this.#state("frame").frame;
  }

  /** This counts the team's packets. */
  get revision() {
    return this.#state("revision").revision;
  }

  /**
   * Returns all that the team knows of actors, by wire id.
   * @returns {ViewLists}
   */
  known() {
    return this.#state("known").known;
  }

  /**
   * Returns what the last packet changed. Handle `lost` before `gained`. The rectangles of `patches`
   * hold every cell that changed, and `changed` holds all of those.
   * @returns {ViewChanges}
   */
  changes() {
    return this.#state("gained", "lost", "patches", "changed");
  }

  /**
   * Returns the fog at one byte a cell, row by row.
   * @param {object} [options]
   * @param {readonly [unseen: number, explored: number, visible: number]} [options.shades] These are
   *   the bytes to write. The default is [0, 1, 2].
   * @param {Uint8Array} [options.target] This array of the whole grid is written and returned, in
   *   place of a new one.
   * @param {Rect} [options.rect] Only these cells are written. It may be empty, or pass the grid.
   * @returns {Uint8Array}
   */
  texture(options = {}) {
    checkOptions(options, "options", ["shades", "target", "rect"]);
    const width = this.#width;
    const size = width * this.#height;
    const whole = { x0: 0, y0: 0, x1: width - 1, y1: this.#height - 1 };
    const { shades = [0, 1, 2], target = new Uint8Array(size), rect = whole } = options;
    const shadeBytes = Uint8Array.from(checkArray(shades, "options.shades"), (shade, index) =>
      checkInteger(shade, `options.shades[${index}]`, 0, 255),
    );
    checkTypedArray(shadeBytes, "options.shades", Uint8Array, 3);
    checkTypedArray(target, "options.target", Uint8Array, size);

    const { heap } = library;
    heap.scope(() => {
      const texture = heap.allocate(size);
      const args = [input(RECT, rect, "options.rect"), inputBytes(shadeBytes)];
      this.#view.call("sightline_view_texture", ...args, texture, width, size);
      const [x0, x1] = [Math.max(rect.x0, 0), Math.min(rect.x1, whole.x1)];
      for (let y = Math.max(rect.y0, 0); x0 <= x1 && y <= Math.min(rect.y1, whole.y1); y++) {
        const row = texture + y * width;
        target.set(heap.bytes.subarray(row + x0, row + x1 + 1), y * width + x0);
      }
    });
    return target;
  }
}
