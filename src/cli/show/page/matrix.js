// Draws who sees whom, with a row and a column for each actor. The matrix scrolls, and its canvas
// holds only the part that is in view.
/* exported MatrixView, describePairRules */

const MATRIX_STEP = 18;

/** The ids of the rows and of the columns take this many pixels. */
const MATRIX_HEADER = 54;

/** @param {PairRules} pairRules */
function describePairRules({ leftOut, matrix }) {
  if (leftOut)
    return "The game's raycast decided its pairs, which the recording leaves out. These answers use the library's terrain instead.";
  if (!matrix) return "The matrix is off, so these are exact answers by each actor's own eyes.";
  const { response, range, who, rules, oldest } = matrix;
  return [
    `Matrix: response ${response}, range ${range}, who ${who}, rules ${rules}.`,
    ...(oldest > 0 ? [`Answers are up to ${plural(oldest, "frame")} old.`] : []),
    ...(who === "all" ? [] : ["Other pairs are exact."]),
  ].join(" ");
}

class MatrixView {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.scroller = element("matrix", HTMLElement);
    this.canvas = element("matrix-canvas", HTMLCanvasElement);
    /** @type {Actor[]} */
    this.rows = [];
    /** @type {Point | null} the pixel of the canvas that the pointer is on */
    this.pointer = null;
    /** The matrix has been scrolled to the actor with this serial. */
    this.scrolledTo = 0;
  }

  /**
   * Returns the actors of the row and the column at a pixel. A header has only one of them.
   * @param {Point} pixel
   */
  actorsAt({ x, y }) {
    /** @type {(at: number, scroll: number) => Actor | undefined} */
    const actorAt = (at, scroll) =>
      at < MATRIX_HEADER
        ? undefined
        : this.rows[Math.floor((at + scroll - MATRIX_HEADER) / MATRIX_STEP)];
    return {
      row: actorAt(y, this.scroller.scrollTop),
      column: actorAt(x, this.scroller.scrollLeft),
    };
  }

  /**
   * Returns the actor that is some rows below the one with this serial.
   * @param {number} serial
   * @param {number} rows
   * @returns {Actor | undefined}
   */
  neighbour(serial, rows) {
    const row = this.rows.findIndex((actor) => actor.serial === serial);
    return this.rows[clamp(row + rows, 0, this.rows.length - 1)];
  }

  describePointed() {
    const { row, column } = this.actorsAt(this.pointer ?? { x: 0, y: 0 });
    if (!row || !column || row === column) return "A row is lit where it sees the column.";
    if (this.replay.isUnchecked(row, column))
      return `${row.name} and ${column.name}: not checked yet`;
    return `${row.name} ${row.sees.includes(column.serial) ? "sees" : "does not see"} ${column.name}`;
  }

  /**
   * Scrolls to a newly selected actor, unless its row is in view.
   * @param {Actor} actor
   */
  scrollToRow(actor) {
    const { scroller } = this;
    const top = this.rows.indexOf(actor) * MATRIX_STEP;
    const room = scroller.clientHeight - MATRIX_HEADER;
    if (top + MATRIX_STEP <= scroller.scrollTop || top >= scroller.scrollTop + room) {
      scroller.scrollTo(top - (scroller.clientWidth - MATRIX_HEADER) / 2, top - room / 2);
    }
  }

  /** @param {Scene} scene */
  draw({ selected }) {
    const { scroller, canvas, replay } = this;
    if (scroller.clientWidth === 0) return;
    this.rows = [...replay.now.actors.values()].sort((a, b) => a.team - b.team);
    const size = `${MATRIX_HEADER + this.rows.length * MATRIX_STEP}px`;
    Object.assign(element("matrix-area", HTMLElement).style, { width: size, height: size });
    if (selected && selected.serial !== this.scrolledTo) this.scrollToRow(selected);
    this.scrolledTo = selected?.serial ?? 0;
    element("matrix-pointed", HTMLElement).textContent = this.describePointed();
    element("matrix-note", HTMLElement).textContent = describePairRules(replay.now.pairRules);

    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = scroller;
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const context = freshContext(canvas, width, height);
    Object.assign(context, { font: "11px system-ui", textBaseline: "middle" });
    const [rows, columns] = [this.inView(scrollTop, height), this.inView(scrollLeft, width)];
    for (const row of rows) this.drawRow(context, row, columns, selected);

    context.clearRect(0, 0, width, MATRIX_HEADER);
    context.clearRect(0, 0, MATRIX_HEADER, height);
    for (const row of rows) this.drawId(context, row, selected, false);
    context.save();
    context.transform(0, -1, 1, 0, 0, MATRIX_HEADER);
    for (const column of columns) this.drawId(context, column, selected, true);
    context.restore();
    context.clearRect(0, 0, MATRIX_HEADER, MATRIX_HEADER);
  }

  /**
   * Returns the rows or the columns that are in view, each with the pixel at which it starts.
   * @param {number} scroll
   * @param {number} length
   */
  inView(scroll, length) {
    const first = Math.floor(Math.max(scroll, 0) / MATRIX_STEP);
    return this.rows
      .slice(first, first + Math.ceil(length / MATRIX_STEP))
      .map((actor, i) => ({ actor, at: MATRIX_HEADER + (first + i) * MATRIX_STEP - scroll }));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{actor: Actor, at: number}} row
   * @param {{actor: Actor, at: number}[]} columns
   * @param {Actor | undefined} selected
   */
  drawRow(context, { actor, at: y }, columns, selected) {
    const seen = new Set(actor.sees);
    const lit = css(teamOf(this.replay.data, actor.team).colour, actor === selected ? 1 : 0.7);
    context.textAlign = "center";
    for (const { actor: other, at: x } of columns) {
      if (other === actor) continue;
      const unlit = actor === selected || other === selected ? "#394257" : INK_DARK;
      context.fillStyle = seen.has(other.serial) ? lit : unlit;
      context.fillRect(x + 1, y + 1, MATRIX_STEP - 2, MATRIX_STEP - 2);
      if (this.replay.isUnchecked(actor, other)) {
        context.fillStyle = "#6b7488";
        context.fillText("?", x + MATRIX_STEP / 2, y + MATRIX_STEP / 2 + 1);
      }
    }
  }

  /**
   * Writes an id beside a bar of its team's colour. The bar is on the side of the cells.
   * @param {CanvasRenderingContext2D} context
   * @param {{actor: Actor, at: number}} header
   * @param {Actor | undefined} selected
   * @param {boolean} barFirst
   */
  drawId(context, { actor, at }, selected, barFirst) {
    context.fillStyle = css(teamOf(this.replay.data, actor.team).colour);
    context.fillRect(barFirst ? 2 : MATRIX_HEADER - 5, at + 1, 3, MATRIX_STEP - 2);
    // Long ids mostly differ in their last characters.
    const id = actor.name.length > 7 ? `\u2026${actor.name.slice(-6)}` : actor.name;
    context.fillStyle = actor === selected ? INK_LIGHT : INK_QUIET;
    context.textAlign = barFirst ? "left" : "right";
    const room = MATRIX_HEADER - 9;
    context.fillText(id, barFirst ? 9 : room, at + MATRIX_STEP / 2 + 1, room);
  }
}
