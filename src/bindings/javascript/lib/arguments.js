// The arguments that C functions take by address. On wasm32 those include every struct that is
// passed by value, except for a handle, which is passed as its one integer.
import { POINTER, readArray, UINT32 } from "./c-types.js";
import { checkArray } from "./checks.js";

/** @import { CType, StructType } from "./c-types.js" */
/** @import { Heap } from "./heap.js" */
/** @import { Library } from "./library.js" */

/**
 * An argument is a checked number or bigint, or a function that returns an address. That function
 * runs in the heap scope of the call.
 * @typedef {number | bigint | ((library: Library) => number)} Argument
 */

/**
 * @param {CType<unknown>} type
 * @param {unknown} value
 * @param {string} path
 * @returns {Argument}
 */
export function input(type, value, path) {
  return ({ heap }) => {
    const address = heap.allocate(type.size);
    type.write(heap, address, value, path);
    return address;
  };
}

/**
 * @param {CType<unknown>} element
 * @param {unknown} values
 * @param {string} path
 * @returns {[address: Argument, count: number]}
 */
export function inputArray(element, values, path) {
  const items = checkArray(values, path);
  const count = items.length;
  /** @type {Argument} */
  const place = ({ heap }) => {
    const address = heap.allocate(count * element.size);
    for (let i = 0; i < count; i++) {
      element.write(heap, address + i * element.size, items[i], `${path}[${i}]`);
    }
    return address;
  };
  return [place, count];
}

/**
 * An array that is undefined becomes NULL.
 * @param {ArrayBufferView | undefined} array
 * @returns {Argument}
 */
export function inputBytes(array) {
  return array === undefined ? 0 : ({ heap }) => heap.copyIn(array);
}

/**
 * Fills a struct of options with its defaults. A struct without an `init` function in C is zero,
 * apart from its first member, which is its size.
 * @param {Library} library
 * @param {CType<unknown>} type
 * @param {number} address
 */
export function writeDefaults(library, type, address) {
  if (type.init) {
    library.exports[type.init](address, type.size);
  } else {
    library.heap.bytes.fill(0, address, address + type.size);
    UINT32.write(library.heap, address, type.size, "structSize");
  }
}

/**
 * Passes a struct that has its defaults, then the user's `value`, and then `internals`, which are
 * the 32-bit members that the binding sets.
 * @param {StructType<unknown>} type
 * @param {unknown} value
 * @param {string} path
 * @param {Record<string, Argument>} [internals]
 * @returns {(library: Library) => number}
 */
export function inputOptions(type, value, path, internals = {}) {
  return (library) => {
    const address = library.heap.allocate(type.size);
    writeDefaults(library, type, address);
    type.write(library.heap, address, value, path);
    for (const [key, argument] of Object.entries(internals)) {
      const word = typeof argument === "function" ? argument(library) : argument;
      POINTER.write(library.heap, address + type.members[key].offset, word, key);
    }
    return address;
  };
}

/**
 * This is room for `count` results of a call. It can be read until its heap scope ends.
 * @template T
 */
export class Output {
  #heap;
  #type;

  /**
   * @param {Heap} heap
   * @param {CType<T>} type
   */
  constructor(heap, type, count = 1) {
    this.#heap = heap;
    this.#type = type;
    this.address = heap.allocate(type.size * count);
  }

  read() {
    return this.#type.read(this.#heap, this.address);
  }

  /** @param {number} count */
  readArray(count, first = 0) {
    return readArray(this.#type, this.#heap, this.address + first * this.#type.size, count);
  }
}
