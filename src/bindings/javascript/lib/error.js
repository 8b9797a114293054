// The error that stands for a status of the C library.

/** These are the statuses of common.h, in the order of their C values from 1 on. */
export const ERROR_STATUSES = /** @type {const} */ ([
  "argument",
  "handle",
  "pending",
  "limit",
  "memory",
  "budget",
  "thread",
  "busy",
  "state",
  "buffer",
  "unsupported",
  "damaged",
  "version",
  "sequence",
  "write",
  "diverged",
]);

/** @typedef {(typeof ERROR_STATUSES)[number]} Status */

/** A call of the library failed. The message is the text of `sightline_last_error`. */
export class SightlineError extends Error {
  /**
   * @param {Status} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "SightlineError";
    /** @readonly */
    this.status = status;
  }
}
