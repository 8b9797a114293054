// Unpacks the page data that html_output.c wrote, and finds its entries.
/* exported loadPageData, NO_TEAM */
"use strict";

/**
 * @typedef {[number, number, number]} Colour
 * @typedef {{colour: Colour, percent: number}} Overlay
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Rect
 * @typedef {{name: string, colour: Colour, sides: number, turn: number, percent: number,
 *   core: number}} Team
 *
 * An entry is one frame. `frame` is its number in the user's file, and `worldFrame` is the
 * library's count of steps. `known` has the actors that are new, or known to other teams than
 * before. A Replay reads the other changes, from the offset `changesAt`.
 * @typedef {{serial: number, visibleTo: number[], contactOf: number[]}} KnownTo
 * @typedef {{frame: string, worldFrame: number, stepNs: number, cells: number, actors: number,
 *   pairs: number, removed: number[], known: KnownTo[], changesAt: number}} Entry
 * @typedef {ReturnType<typeof readLegend> & {bytes: Uint8Array, entries: Entry[]}} PageData
 */

const NO_TEAM = 0xffff;
const SENSE_COUNT = 8;
const KIND_COUNT = 32;
const EFFECTS = ["see", "detect", "contact", "jam"];

const UTF_8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** A reader decodes the values that page_data.h encodes. */
class Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {number} at
   */
  constructor(bytes, at) {
    this.bytes = bytes;
    this.at = at;
  }

  number() {
    let number = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      if (!(byte & 128)) return number;
    }
  }

  /** Reads numbers up to the next 0. */
  list() {
    const numbers = [];
    for (let number; (number = this.number()) !== 0;) numbers.push(number);
    return numbers;
  }

  /** Reads a list of teams, in which each has its number plus one. */
  teams() {
    return this.list().map((number) => number - 1);
  }

  /** @param {number} size */
  take(size) {
    return this.bytes.subarray(this.at, (this.at += size));
  }

  text() {
    return UTF_8.decode(this.take(this.number()));
  }

  /** @returns {Point} */
  cell() {
    return { x: this.number(), y: this.number() };
  }

  /** @returns {Rect} */
  rect() {
    return { x: this.number(), y: this.number(), width: this.number(), height: this.number() };
  }

  /** @returns {Colour} */
  colour() {
    const [red, green, blue] = this.take(3);
    return [red, green, blue];
  }

  /** @returns {Overlay} */
  overlay() {
    return { colour: this.colour(), percent: this.number() };
  }

  /**
   * Copies runs of changed bytes into `target`, and returns whether there were any.
   * @param {Uint8Array} target
   */
  changes(target) {
    let end = 0;
    for (let size; (size = this.number()) !== 0; end += size) {
      end += this.number();
      target.set(this.take(size), end);
    }
    return end > 0;
  }
}

/** @param {Reader} reader */
function readTeams(reader) {
  /** @type {Map<number, Team>} */
  const teams = new Map();
  for (let number; (number = reader.number()) !== 0;) {
    teams.set(number - 1, {
      name: reader.text(),
      colour: reader.colour(),
      sides: reader.number(),
      turn: reader.number(),
      percent: reader.number(),
      core: reader.number(),
    });
  }
  return teams;
}

/** @param {Reader} reader */
function readLegend(reader) {
  return {
    title: reader.text(),
    model: reader.text(),
    width: reader.number(),
    height: reader.number(),
    every: reader.number(),
    origin: { x: Number(reader.text()), y: Number(reader.text()) },
    cellSize: Number(reader.text()),
    hasMatrix: reader.number() === 1,
    explored: reader.overlay(),
    unseen: reader.overlay(),
    unseenByAll: reader.overlay(),
    tintPercent: reader.number(),
    teams: readTeams(reader),
    senses: Array.from({ length: SENSE_COUNT }, () => ({
      name: reader.text(),
      effect: EFFECTS[reader.number()],
      cellSide: 2 ** reader.number(),
    })),
    kinds: Array.from({ length: KIND_COUNT }, (_, bit) => reader.text() || `kind ${bit}`),
    /** Element i names the actor whose serial is i + 1. */
    names: Array.from({ length: reader.number() }, () => ({
      name: reader.text(),
      team: reader.number(),
    })),
  };
}

/** @param {Reader} reader */
function readKnownTo(reader) {
  const known = [];
  for (let serial; (serial = reader.number()) !== 0;) {
    known.push({ serial, visibleTo: reader.teams(), contactOf: reader.teams() });
  }
  return known;
}

/**
 * @param {string} base64
 * @returns {Promise<PageData>}
 */
async function loadPageData(base64) {
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < packed.length; i++) packed[i] = binary.charCodeAt(i);
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());

  const reader = new Reader(bytes, 0);
  const entries = [];
  for (let size; (size = reader.number()) !== 0;) {
    const end = reader.at + size;
    entries.push({
      frame: reader.text(),
      worldFrame: reader.number(),
      stepNs: reader.number(),
      cells: reader.number(),
      actors: reader.number(),
      pairs: reader.number(),
      removed: reader.list(),
      known: readKnownTo(reader),
      changesAt: reader.at,
    });
    reader.at = end;
  }
  return { bytes, entries, ...readLegend(reader) };
}
