// Keeps the entry that is shown, and advances it during playback.
/* exported Playback */

class Playback {
  /** @param {Entry[]} entries */
  constructor(entries) {
    this.entries = entries;
    this.last = entries.length - 1;
    /** This is the index of the entry to show. It has a fraction during playback. */
    this.position = 0;
    /** @type {number | null} the time of the last advance, or null while paused */
    this.advancedAt = null;
    /** Playback waits until this time, so that a button does not move from under a click. */
    this.heldUntil = 0;
  }

  get index() {
    return Math.floor(this.position);
  }

  get isPlaying() {
    return this.advancedAt !== null;
  }

  toggle() {
    if (!this.isPlaying && this.position === this.last) this.position = 0;
    this.advancedAt = this.isPlaying ? null : performance.now();
  }

  /** @param {number} speed in entries a second */
  advance(speed) {
    if (this.advancedAt === null) return;
    const now = performance.now();
    // A hidden tab gets no animation frames, and should not jump ahead when it is shown again.
    const seconds = now < this.heldUntil ? 0 : Math.min((now - this.advancedAt) / 1000, 0.25);
    this.position = Math.min(this.position + seconds * speed, this.last);
    this.advancedAt = this.position < this.last ? now : null;
  }

  /** @param {number} index */
  goTo(index) {
    this.position = clamp(Math.floor(index), 0, this.last);
    this.advancedAt = null;
  }

  /**
   * Goes to a frame by its number, and returns false if the text is not a number.
   * @param {string} text
   */
  goToFrame(text) {
    const isNumber = /^\s*-?\d{1,20}\s*$/.test(text);
    if (isNumber) this.goTo(entryOfFrame(this.entries, BigInt(text)));
    return isNumber;
  }
}
