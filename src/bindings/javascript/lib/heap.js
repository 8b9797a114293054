// The linear memory of a WebAssembly instance, and the temporary blocks that calls allocate in it.
import { SightlineError } from "./error.js";

const MAX_BLOCK_SIZE = 2 ** 32 - 1;

/**
 * Any allocation may grow the memory, which detaches every array over it. So code must not keep
 * `bytes` or `data` across an allocation or a call, and must never hand them to the user.
 */
export class Heap {
  #exports;
  #bytes = new Uint8Array();
  #data = new DataView(this.#bytes.buffer);
  /** @type {number[]} */
  #temporaries = [];

  /**
   * @param {{
   *   memory: { buffer: ArrayBuffer },
   *   malloc(size: number): number,
   *   free(address: number): void,
   * }} instanceExports
   */
  constructor(instanceExports) {
    this.#exports = instanceExports;
  }

  /** @returns {Uint8Array} */
  get bytes() {
    this.#followGrowth();
    return this.#bytes;
  }

  /** @returns {DataView} */
  get data() {
    this.#followGrowth();
    return this.#data;
  }

  #followGrowth() {
    // A detached array has a length of 0.
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#exports.memory.buffer);
      this.#data = new DataView(this.#exports.memory.buffer);
    }
  }

  /**
   * Runs `action`, and then frees the blocks that it allocated. Scopes may nest.
   * @template T
   * @param {() => T} action
   */
  scope(action) {
    const outerCount = this.#temporaries.length;
    try {
      return action();
    } finally {
      while (this.#temporaries.length > outerCount) {
        this.#exports.free(/** @type {number} */ (this.#temporaries.pop()));
      }
    }
  }

  /**
   * Returns the address of an uninitialised block, which lasts until the current scope ends.
   * @param {number} size
   */
  allocate(size) {
    // WebAssembly returns signed integers, so an address above 2 GiB arrives negative.
    const address = size > MAX_BLOCK_SIZE ? 0 : this.#exports.malloc(Math.max(size, 1)) >>> 0;
    if (address === 0) {
      throw new SightlineError("memory", `the WebAssembly memory has no room for ${size} bytes`);
    }
    this.#temporaries.push(address);
    return address;
  }

  /**
   * Copies an array into a block that lasts until the current scope ends, and returns its address.
   * @param {ArrayBufferView} array
   */
  copyIn(array) {
    const address = this.allocate(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
    return address;
  }

  /**
   * @param {number} address
   * @param {number} size
   * @returns {Uint8Array<ArrayBuffer>}
   */
  copyOut(address, size) {
    return this.bytes.slice(address, address + size);
  }

  /** @param {number} address */
  readString(address) {
    return new TextDecoder().decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }
}
