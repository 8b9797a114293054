// Loads one of the two WebAssembly modules, and calls its functions.
import { ERROR_STATUSES, SightlineError } from "./error.js";
import { Heap } from "./heap.js";

/** @import { Argument } from "./arguments.js" */

/**
 * This says where a module comes from: its URL, or the bytes of the file.
 * @typedef {URL | string | Uint8Array | ArrayBuffer} WasmSource
 */

/**
 * Node cannot fetch a `file:` URL. The name of its module is a variable, so that a bundler for
 * browsers does not look for it.
 * @param {WasmSource} source
 * @returns {Promise<BufferSource>}
 */
async function readModule(source) {
  if (typeof source !== "string" && !(source instanceof URL)) {
    return /** @type {BufferSource} */ (source);
  }
  if (String(source).startsWith("file:")) {
    const fileSystem = "node:fs/promises";
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ fileSystem);
    return readFile(new URL(source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} could not be loaded: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** A library is one instance of a module. All objects that it creates share its heap. */
export class Library {
  #entryPoint;
  #knownExport;
  #imports;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {{ exports: any, heap: Heap } | undefined} */
  #loaded;

  /**
   * @param {string} entryPoint This is the name under which users import the library.
   * @param {string} knownExport Only the right module exports this function.
   * @param {Record<string, Record<string, Function>>} imports
   */
  constructor(entryPoint, knownExport, imports) {
    this.#entryPoint = entryPoint;
    this.#knownExport = knownExport;
    this.#imports = imports;
  }

  /**
   * Loads the module once. After a failure, the next call tries again.
   * @param {WasmSource} source
   */
  load(source) {
    this.#loading ??= this.#instantiate(source).catch((error) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  /** @param {WasmSource} source */
  async #instantiate(source) {
    const module = await WebAssembly.compile(await readModule(source));
    if (!WebAssembly.Module.exports(module).some(({ name }) => name === this.#knownExport)) {
      throw new TypeError(`the source of init() is not the module of "${this.#entryPoint}"`);
    }
    const instance = await WebAssembly.instantiate(module, this.#imports);
    const instanceExports = /** @type {any} */ (instance.exports);
    instanceExports._initialize();
    this.#loaded = { exports: instanceExports, heap: new Heap(instanceExports) };
  }

  get #instance() {
    if (!this.#loaded) throw new Error(`await init() of "${this.#entryPoint}" first`);
    return this.#loaded;
  }

  /** @returns {Record<string, (...values: (number | bigint)[]) => any>} */
  get exports() {
    return this.#instance.exports;
  }

  get heap() {
    return this.#instance.heap;
  }

  /**
   * Calls a function that returns a status, and throws if that is an error.
   * @param {string} name
   * @param {Argument[]} args
   */
  call(name, ...args) {
    this.heap.scope(() => {
      // The first argument is the world or view. It comes last, because converting the others can
      // run a getter of the user's, which might dispose of it.
      const values = new Array(args.length);
      for (let i = args.length - 1; i >= 0; i--) {
        const argument = args[i];
        values[i] = typeof argument === "function" ? argument(this) : argument;
      }
      const status = this.exports[name](...values);
      if (status !== 0) {
        const message = this.heap.readString(this.exports["sightline_last_error"]() >>> 0);
        throw new SightlineError(ERROR_STATUSES[status - 1], message);
      }
    });
  }
}
