// Checks of the values that users pass. WebAssembly would silently turn a string, NaN or 2 ** 32
// into 0, so each value is checked before it is converted. The C library then checks its own
// ranges. In every function, `path` names the value for the message, as in "options.cell.x".

/**
 * @param {unknown} value
 * @param {string} path
 * @param {string} expected
 */
export function wrongType(value, path, expected) {
  return new TypeError(`${path} is ${describe(value)}, but must be ${expected}`);
}

/** @param {unknown} value */
function describe(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? `of type ${classOf(value)}` : String(value);
}

/**
 * Unlike `instanceof`, this also recognises the arrays of another realm, such as an iframe.
 * @param {unknown} value
 */
function classOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/**
 * @param {unknown} value
 * @param {string} path
 */
export function checkNumber(value, path) {
  if (typeof value !== "number") throw wrongType(value, path, "a number");
  if (Number.isNaN(value)) throw new RangeError(`${path} is NaN`);
  return value;
}

/**
 * The default range is that of `uint32_t`.
 * @param {unknown} value
 * @param {string} path
 */
export function checkInteger(value, path, min = 0, max = 2 ** 32 - 1) {
  if (typeof value !== "number") throw wrongType(value, path, "a number");
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new RangeError(`${path} is ${value}, but must be an integer from ${min} to ${max}`);
  }
  return value;
}

/**
 * Checks a number that C takes as a `uint64_t`, and returns it as a bigint.
 * @param {unknown} value
 * @param {string} path
 */
export function checkSafeInteger(value, path) {
  return BigInt(checkInteger(value, path, 0, Number.MAX_SAFE_INTEGER));
}

/**
 * Checks a handle or an id.
 * @param {unknown} value
 * @param {string} path
 */
export function checkBigint(value, path) {
  if (typeof value !== "bigint") throw wrongType(value, path, "a bigint");
  if (BigInt.asUintN(64, value) !== value) {
    throw new RangeError(`${path} is ${value}n, but must fit in 64 unsigned bits`);
  }
  return value;
}

/**
 * Checks a boolean, and returns it as 0 or 1.
 * @param {unknown} value
 * @param {string} path
 */
export function checkBoolean(value, path) {
  if (typeof value !== "boolean") throw wrongType(value, path, "true or false");
  return Number(value);
}

/**
 * Checks that the value is one of `names`, and returns its index.
 * @param {unknown} value
 * @param {string} path
 * @param {readonly unknown[]} names
 */
export function checkName(value, path, names) {
  const index = names.indexOf(value);
  if (index < 0) throw wrongType(value, path, `one of ${names.map(describe).join(", ")}`);
  return index;
}

/**
 * @param {unknown} value
 * @param {string} path
 */
export function checkObject(value, path) {
  if (classOf(value) !== "Object") throw wrongType(value, path, "an object");
  return /** @type {Record<string, unknown>} */ (value);
}

/**
 * Checks that the value is an object that has no other keys than `keys`.
 * @param {unknown} value
 * @param {string} path
 * @param {readonly string[]} keys
 */
export function checkOptions(value, path, keys) {
  const options = checkObject(value, path);
  for (const key in options) {
    if (!keys.includes(key)) {
      throw new TypeError(`${path}.${key} is not an option here. These are: ${keys.join(", ")}`);
    }
  }
  return options;
}

/**
 * Checks options as `checkOptions` does, and returns a plain object of those that are defined. It
 * includes inherited options, such as the getters of a class, which the spread syntax would drop.
 * @param {unknown} value
 * @param {string} path
 * @param {readonly string[]} keys
 */
export function copyOptions(value, path, keys) {
  const options = checkOptions(value, path, keys);
  /** @type {Record<string, unknown>} */
  const copy = {};
  for (const key of keys) {
    const option = options[key];
    if (option !== undefined) copy[key] = option;
  }
  return copy;
}

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {unknown[]}
 */
export function checkArray(value, path) {
  if (!Array.isArray(value)) throw wrongType(value, path, "an array");
  return value;
}

/**
 * Checks the class of a typed array and, if `length` is given, its length.
 * @template {ArrayBufferView & { length: number }} T
 * @param {unknown} value
 * @param {string} path
 * @param {{ name: string, prototype: T }} arrayClass
 * @param {number} [length]
 */
export function checkTypedArray(value, path, arrayClass, length) {
  if (classOf(value) !== arrayClass.name)
    throw wrongType(value, path, `of type ${arrayClass.name}`);
  const array = /** @type {T} */ (value);
  if (length !== undefined && array.length !== length) {
    throw new RangeError(`${path} has ${array.length} elements, but must have ${length}`);
  }
  return array;
}

/**
 * Checks a Uint8Array or an ArrayBuffer, and returns it as a Uint8Array.
 * @param {unknown} value
 * @param {string} path
 */
export function checkBytes(value, path) {
  return classOf(value) === "ArrayBuffer"
    ? new Uint8Array(/** @type {ArrayBuffer} */ (value))
    : checkTypedArray(value, path, Uint8Array);
}
