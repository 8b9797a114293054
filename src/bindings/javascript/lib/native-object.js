// Owns one world, map or view of the C library, and calls the functions that take it first.
import { Output, writeDefaults } from "./arguments.js";
import { POINTER, SIZE } from "./c-types.js";
import { SightlineError } from "./error.js";

/** @import { Argument } from "./arguments.js" */
/** @import { CType } from "./c-types.js" */
/** @import { Library } from "./library.js" */

const FIRST_LIST_CAPACITY = 256;

export class NativeObject {
  #kind;
  #address;
  #addressArgument = () => this.address;
  /** The C library cannot survive most calls from its callbacks, so this flag refuses them all. */
  isInCallback = false;
  /**
   * An exception must not unwind C frames, so a callback leaves it here for `call` to throw.
   * @type {{ error: unknown } | undefined}
   */
  callbackFailure;

  /**
   * Creates the object with a C function whose last parameter receives it.
   * @param {Library} library
   * @param {string} kind This is a word for messages, such as "world".
   * @param {string} create
   * @param {Argument[]} args
   */
  constructor(library, kind, create, ...args) {
    this.library = library;
    this.#kind = kind;
    this.#address = library.heap.scope(() => {
      const created = new Output(library.heap, POINTER);
      library.call(create, ...args, created.address);
      return created.read();
    });
  }

  get address() {
    if (this.#address === 0) throw new TypeError(`the ${this.#kind} has been disposed`);
    if (this.isInCallback) {
      throw new SightlineError("busy", `the ${this.#kind} cannot be used from its own callback`);
    }
    return this.#address;
  }

  /**
   * Frees the object with a C function, unless that has been done. Returns the address that it
   * had, or else 0.
   * @param {string} destroy
   */
  dispose(destroy) {
    const address = this.#address;
    if (address !== 0) this.library.exports[destroy](this.address);
    this.#address = 0;
    return address;
  }

  /**
   * @param {string} name
   * @param {Argument[]} args
   */
  call(name, ...args) {
    let failure;
    try {
      this.library.call(name, this.#addressArgument, ...args);
    } finally {
      failure = this.callbackFailure;
      this.callbackFailure = undefined;
    }
    if (failure) throw failure.error;
  }

  /**
   * Calls a function whose last parameter receives a result, and returns that result.
   * @template T
   * @param {CType<T>} type
   * @param {string} name
   * @param {Argument[]} args
   */
  get(type, name, ...args) {
    const { heap } = this.library;
    return heap.scope(() => {
      const result = new Output(heap, type);
      if (type.init) writeDefaults(this.library, type, result.address);
      this.call(name, ...args, result.address);
      return result.read();
    });
  }

  /**
   * Calls a function whose last two parameters receive results, and returns both.
   * @template A, B
   * @param {CType<A>} firstType
   * @param {CType<B>} secondType
   * @param {string} name
   * @param {Argument[]} args
   * @returns {[A, B]}
   */
  getTwo(firstType, secondType, name, ...args) {
    const { heap } = this.library;
    return heap.scope(() => {
      const first = new Output(heap, firstType);
      const second = this.get(secondType, name, ...args, first.address);
      return [first.read(), second];
    });
  }

  /**
   * Calls a function whose last parameters are an array, its capacity and a count. If the array was
   * too short, the call is repeated.
   * @template T
   * @param {CType<T>} element
   * @param {string} name
   * @param {Argument[]} args
   */
  list(element, name, ...args) {
    const { heap } = this.library;
    return heap.scope(() => {
      for (let capacity = FIRST_LIST_CAPACITY; ;) {
        const items = new Output(heap, element, capacity);
        const count = this.get(SIZE, name, ...args, items.address, capacity);
        if (count <= capacity) return items.readArray(count);
        capacity = count;
      }
    });
  }

  /**
   * Calls a function whose last parameters are a buffer, its capacity and the size written.
   * @param {number} capacity
   * @param {string} name
   * @param {Argument[]} args
   */
  getBytes(capacity, name, ...args) {
    const { heap } = this.library;
    return heap.scope(() => {
      const buffer = heap.allocate(capacity);
      return heap.copyOut(buffer, this.get(SIZE, name, ...args, buffer, capacity));
    });
  }

  /**
   * Calls a function whose last parameters are a buffer that it fills, and the buffer's size.
   * @param {number} size
   * @param {string} name
   * @param {Argument[]} args
   */
  fill(size, name, ...args) {
    const { heap } = this.library;
    return heap.scope(() => {
      const buffer = heap.allocate(size);
      this.call(name, ...args, buffer, size);
      return heap.copyOut(buffer, size);
    });
  }
}
