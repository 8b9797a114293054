// Draws the visibility matrix, with a row and a column for each actor.
/* exported MatrixView */

const MAX_MATRIX_ACTORS = 256;
const MATRIX_MARGIN = 8;

class MatrixView {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.canvas = element("matrix", HTMLCanvasElement);
    this.note = element("matrix-note", HTMLElement);
    /** @type {Actor[]} */
    this.rows = [];
  }

  /** Returns the height of a row in pixels. */
  get step() {
    return (this.canvas.clientWidth - MATRIX_MARGIN) / this.rows.length;
  }

  /**
   * @param {number} pixel from the top or from the left
   * @returns {Actor | undefined}
   */
  actorAt(pixel) {
    return this.rows[Math.floor((pixel - MATRIX_MARGIN) / this.step)];
  }

  /** @param {Choice} choice */
  draw({ actors, selected }) {
    const fits = actors.length > 0 && actors.length <= MAX_MATRIX_ACTORS;
    this.canvas.hidden = !fits;
    this.rows = fits ? actors.toSorted((a, b) => a.team - b.team) : [];
    if (!fits) {
      this.note.textContent = `Drawn for 1 to ${MAX_MATRIX_ACTORS} actors; this side has ${actors.length}.`;
      return;
    }
    this.note.textContent = this.replay.recording.hasMatrix
      ? "Each row is an actor, lit where the matrix says that it sees the column's."
      : "The matrix is off (see --response). A row is lit where the column's actor stands in its footprint.";

    const context = freshContext(this.canvas);
    context.translate(MATRIX_MARGIN, MATRIX_MARGIN);
    this.drawRows(context);
    if (selected) {
      const { step } = this;
      const at = this.rows.indexOf(selected) * step;
      context.fillStyle = "#fff4";
      context.fillRect(-MATRIX_MARGIN, at, this.canvas.clientWidth, step);
      context.fillRect(at, -MATRIX_MARGIN, step, this.canvas.clientWidth);
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  drawRows(context) {
    const { rows, step, replay } = this;
    const size = step > 5 ? step - 1 : step;
    context.fillStyle = INK_DARK;
    context.fillRect(0, 0, rows.length * step, rows.length * step);
    rows.forEach((a, row) => {
      context.fillStyle = "#394257";
      context.fillRect(row * step, row * step, size, size);
      context.fillStyle = css(teamOf(replay.recording, a.team).colour);
      context.fillRect(-MATRIX_MARGIN, row * step, MATRIX_MARGIN / 2, size);
      context.fillRect(row * step, -MATRIX_MARGIN, size, MATRIX_MARGIN / 2);
      rows.forEach((b, column) => {
        if (replay.sees(a, b)) context.fillRect(column * step, row * step, size, size);
      });
    });
  }
}
