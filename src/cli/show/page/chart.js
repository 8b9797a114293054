// Draws a bar chart of every frame's costs, with one strip for each measure.
/* exported Chart, formatCount */

/**
 * @typedef {{name: string, colour: string, of: (entry: Entry) => number,
 *   format: (value: number) => string}} Measure
 */

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString("en");
}

/** @param {number} ns */
function formatTime(ns) {
  return ns < 1e6 ? `${Math.round(ns / 1e3)} \u00b5s` : `${(ns / 1e6).toFixed(2)} ms`;
}

/** @type {Measure[]} */
const MEASURES = [
  { name: "Step time", colour: "#e6e9ef", of: (entry) => entry.stepNs, format: formatTime },
  { name: "Cell deltas", colour: "#8f9dbd", of: (entry) => entry.cells, format: formatCount },
  { name: "Actor deltas", colour: "#b9b08f", of: (entry) => entry.actors, format: formatCount },
  { name: "Pair deltas", colour: "#8fb5a8", of: (entry) => entry.pairs, format: formatCount },
];

class Chart {
  /** @param {PageData} data */
  constructor({ entries, hasMatrix }) {
    this.entries = entries;
    this.canvas = element("chart", HTMLCanvasElement);
    this.bars = document.createElement("canvas");
    this.barsSize = "";
    // The scale ignores the first frame, which spawns everything and costs far more than the rest.
    this.strips = MEASURES.slice(0, hasMatrix ? 4 : 3).map((measure) => ({
      ...measure,
      top: entries.slice(1).reduce((most, entry) => Math.max(most, measure.of(entry)), 0),
    }));
  }

  /**
   * Each bar shows the largest value among the frames that share its pixel.
   * @param {number} width
   * @param {number} height
   */
  drawBars(width, height) {
    const context = freshContext(this.bars, width, height);
    const count = Math.min(this.entries.length, Math.ceil(width));
    const room = height / this.strips.length;
    this.strips.forEach(({ colour, of, top, format }, row) => {
      const values = new Float64Array(count);
      this.entries.forEach((entry, index) => {
        const bar = Math.floor((index * count) / this.entries.length);
        values[bar] = Math.max(values[bar], of(entry));
      });
      const floor = (row + 1) * room - 2;
      context.fillStyle = INK_DARK;
      context.fillRect(0, floor, width, 2 - room);
      context.beginPath();
      values.forEach((value, bar) => {
        const share = Math.min(value / Math.max(top, 1), 1);
        context.rect((bar * width) / count, floor, width / count, share * (3 - room));
      });
      context.fillStyle = colour;
      context.fill();

      const label = `max ${format(top)}`;
      Object.assign(context, { font: "10px system-ui", textAlign: "right", lineWidth: 3 });
      Object.assign(context, { strokeStyle: INK_DARK, fillStyle: INK_QUIET });
      context.strokeText(label, width - 4, row * room + 11);
      context.fillText(label, width - 4, row * room + 11);
    });
  }

  /** @param {number} index */
  draw(index) {
    const entry = this.entries[index];
    render(
      element("costs", HTMLElement),
      facts(this.strips.map(({ name, of, format }) => [name, format(of(entry))])),
    );
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    if (this.barsSize !== `${width} ${height}`) this.drawBars(width, height);
    this.barsSize = `${width} ${height}`;
    const context = freshContext(this.canvas);
    context.drawImage(this.bars, 0, 0, width, height);
    context.fillStyle = "#f0e442";
    context.fillRect(((index + 0.5) / this.entries.length) * width - 1, 0, 2, height);
  }
}
