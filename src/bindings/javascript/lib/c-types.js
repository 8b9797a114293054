// Describes C types, so that their values can be copied between JavaScript and the heap. Structs are
// laid out by the rules of wasm32. tests/bindings/javascript/layout.test.js has the C compiler
// confirm every member, offset and enum value.
import {
  checkBigint,
  checkBoolean,
  checkInteger,
  checkName,
  checkNumber,
  checkObject,
  checkOptions,
  checkSafeInteger,
} from "./checks.js";

/** @import { Heap } from "./heap.js" */

/**
 * @template T
 * @typedef {object} CType
 * @property {string} name This is the type's name in C.
 * @property {number} size
 * @property {number} align
 * @property {(heap: Heap, address: number, count?: number) => T} read
 * @property {(heap: Heap, address: number, value: unknown, path: string) => void} write
 * @property {boolean} [internal] A struct neither returns nor accepts a member of this type.
 * @property {string} [init] This C function fills a struct of options with its defaults.
 * @property {CType<unknown>} [element] An array or a list holds values of this type.
 * @property {string} [countKey] A struct passes the value of this other member to `read`.
 */

/**
 * @template T
 * @typedef {CType<T> & { members: Record<string, Member>, keys: string[] }} StructType
 */

/** @typedef {{ type: CType<unknown>, offset: number }} Member */

/**
 * This is the JavaScript type of the values of a C type.
 * @template C
 * @typedef {C extends CType<infer T> ? T : never} ValueOf
 */

/**
 * @template T, Stored
 * @param {string} name
 * @param {number} size
 * @param {(data: DataView, address: number) => T} get
 * @param {(data: DataView, address: number, value: Stored) => void} set
 * @param {(value: unknown, path: string) => Stored} check
 * @returns {CType<T>}
 */
function scalar(name, size, get, set, check) {
  return {
    name,
    size,
    align: size,
    read: (heap, address) => get(heap.data, address),
    write: (heap, address, value, path) => set(heap.data, address, check(value, path)),
  };
}

export const BOOL = scalar(
  "bool",
  1,
  (data, address) => data.getUint8(address) !== 0,
  (data, address, value) => data.setUint8(address, value),
  checkBoolean,
);
export const UINT16 = scalar(
  "uint16_t",
  2,
  (data, address) => data.getUint16(address, true),
  (data, address, value) => data.setUint16(address, value, true),
  (value, path) => checkInteger(value, path, 0, 2 ** 16 - 1),
);
export const INT32 = scalar(
  "int32_t",
  4,
  (data, address) => data.getInt32(address, true),
  (data, address, value) => data.setInt32(address, value, true),
  (value, path) => checkInteger(value, path, -(2 ** 31), 2 ** 31 - 1),
);
export const UINT32 = scalar(
  "uint32_t",
  4,
  (data, address) => data.getUint32(address, true),
  (data, address, value) => data.setUint32(address, value, true),
  checkInteger,
);
export const DOUBLE = scalar(
  "double",
  8,
  (data, address) => data.getFloat64(address, true),
  (data, address, value) => data.setFloat64(address, value, true),
  checkNumber,
);
/** This is for ids and masks, which use all 64 bits. */
export const UINT64 = scalar(
  "uint64_t",
  8,
  (data, address) => data.getBigUint64(address, true),
  (data, address, value) => data.setBigUint64(address, value, true),
  checkBigint,
);
/** This is for frames, counts and wire ids, which stay below 2^53. */
export const UINT53 = scalar(
  "uint64_t",
  8,
  (data, address) => data.getUint32(address, true) + data.getUint32(address + 4, true) * 2 ** 32,
  (data, address, value) => data.setBigUint64(address, value, true),
  checkSafeInteger,
);

/** @type {CType<number>} */
export const SIZE = { ...UINT32, name: "size_t" };
/** @type {CType<number>} */
export const POINTER = { ...UINT32, name: "void *" };

/**
 * Describes an enum whose C values count from 0. JavaScript gets the names.
 * @template {string} Name
 * @param {string} name
 * @param {readonly Name[]} names
 * @returns {CType<Name> & { names: readonly Name[] }}
 */
export function enumType(name, names) {
  return {
    ...UINT32,
    name,
    names,
    read: (heap, address) => names[UINT32.read(heap, address)],
    write: (heap, address, value, path) =>
      UINT32.write(heap, address, checkName(value, path, names), path),
  };
}

/**
 * Marks a member that only the binding uses.
 * @param {CType<unknown>} type
 * @returns {CType<void>}
 */
export function internal(type) {
  return { ...type, internal: true };
}

/** This is the member that holds the length of a `list`. */
export const COUNT = internal(SIZE);

/**
 * @template T
 * @param {CType<T>} element
 * @param {Heap} heap
 * @param {number} address
 * @param {number} count
 */
export function readArray(element, heap, address, count) {
  const values = [];
  for (let i = 0; i < count; i++) values.push(element.read(heap, address + i * element.size));
  return values;
}

/**
 * Describes a member that points to an array of the library's, whose length is in another member.
 * @template T
 * @param {CType<T>} element
 * @param {string} countKey
 * @returns {CType<T[]>}
 */
export function list(element, countKey) {
  return {
    ...POINTER,
    name: `const ${element.name} *`,
    element,
    countKey,
    read: (heap, address, count = 0) =>
      readArray(element, heap, POINTER.read(heap, address), count),
  };
}

/**
 * Describes an array of fixed length. A write changes only the indices that its value has.
 * @template T
 * @param {CType<T>} element
 * @param {number} length
 * @returns {CType<T[]>}
 */
export function fixedArray(element, length) {
  const indices = Array.from({ length }, (_, index) => String(index));
  return {
    name: `${element.name}[${length}]`,
    size: element.size * length,
    align: element.align,
    element,
    read: (heap, address) => readArray(element, heap, address, length),
    write(heap, address, value, path) {
      const items = checkOptions(Array.isArray(value) ? { ...value } : value, path, indices);
      for (const [index, item] of Object.entries(items)) {
        if (item === undefined) continue;
        element.write(heap, address + Number(index) * element.size, item, `${path}[${index}]`);
      }
    },
  };
}

/**
 * @param {number} offset
 * @param {number} align
 */
function alignUp(offset, align) {
  return Math.ceil(offset / align) * align;
}

/**
 * Describes a struct. `types` has every member of the C struct, in order and in camel case. A write
 * needs all members, and ignores other keys, so any object with an x and a y is a point.
 * @template {Record<string, CType<unknown>>} Types
 * @param {string} name
 * @param {Types} types
 * @returns {StructType<{
 *   [Key in keyof Types as void extends ValueOf<Types[Key]> ? never : Key]: ValueOf<Types[Key]>
 * }>}
 */
export function struct(name, types) {
  /** @type {Record<string, Member>} */
  const members = {};
  let end = 0;
  for (const [key, type] of Object.entries(types)) {
    members[key] = { type, offset: alignUp(end, type.align) };
    end = members[key].offset + type.size;
  }
  const align = Math.max(...Object.values(types).map((type) => type.align));
  const keys = Object.keys(types).filter((key) => !types[key].internal);
  return {
    name,
    size: alignUp(end, align),
    align,
    members,
    keys,
    read: (heap, address) => readMembers(members, keys, heap, address),
    write(heap, address, value, path) {
      const object = checkObject(value, path);
      for (const key of keys) {
        members[key].type.write(heap, address + members[key].offset, object[key], `${path}.${key}`);
      }
    },
  };
}

/**
 * @param {Record<string, Member>} members
 * @param {readonly string[]} keys
 * @param {Heap} heap
 * @param {number} address
 * @returns {any}
 */
function readMembers(members, keys, heap, address) {
  /** @type {Record<string, unknown>} */
  const object = {};
  for (const key of keys) {
    const { type, offset } = members[key];
    const count = type.countKey ? SIZE.read(heap, address + members[type.countKey].offset) : 0;
    object[key] = type.read(heap, address + offset, count);
  }
  return object;
}

/**
 * Describes a struct of options. A write refuses unknown keys, and keeps the members that its value
 * leaves undefined.
 * @template {Record<string, CType<unknown>>} Types
 * @param {string} name
 * @param {Types} types
 * @param {string} [init] This C function fills in the defaults.
 */
export function optionsStruct(name, types, init) {
  const type = struct(name, types);
  type.init = init;
  type.write = (heap, address, value, path) => {
    const options = checkOptions(value, path, type.keys);
    for (const key of type.keys) {
      if (options[key] === undefined) continue;
      const member = type.members[key];
      member.type.write(heap, address + member.offset, options[key], `${path}.${key}`);
    }
  };
  return type;
}

/**
 * Describes a struct of which only some members are read.
 * @template T
 * @template {keyof T & string} Key
 * @param {StructType<T>} type
 * @param {Key[]} keys
 * @returns {CType<Pick<T, Key>>}
 */
export function pick(type, keys) {
  return { ...type, read: (heap, address) => readMembers(type.members, keys, heap, address) };
}
