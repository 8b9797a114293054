// Caches the ground and the fog as images with one pixel for each cell.
/* exported Layers */

class Layers {
  /** @param {Replay} replay */
  constructor(replay) {
    const { width, height } = replay.data;
    this.replay = replay;
    this.ground = Object.assign(document.createElement("canvas"), { width, height });
    this.fog = Object.assign(document.createElement("canvas"), { width, height });
    this.image = new ImageData(width, height);
    this.teamsSeeing = new Uint16Array(width * height);
    this.groundShown = -1;
    this.fogShown = "";
    this.cellsVisible = 0;
    this.cellsExplored = 0;
  }

  /** @param {number} side */
  update(side) {
    const { groundVersion, fogVersion } = this.replay;
    if (this.groundShown !== groundVersion) this.paintGround();
    if (this.fogShown !== `${side} ${fogVersion}`) this.paintFog(side);
    this.groundShown = groundVersion;
    this.fogShown = `${side} ${fogVersion}`;
  }

  paintGround() {
    const cells = this.replay.now.ground;
    const pixels = this.image.data;
    for (let from = 0, to = 0; from < cells.length; from += CELL_BYTES, to += 4) {
      pixels[to] = cells[from];
      pixels[to + 1] = cells[from + 1];
      pixels[to + 2] = cells[from + 2];
      pixels[to + 3] = 255;
    }
    contextOf(this.ground).putImageData(this.image, 0, 0);
  }

  /**
   * @param {Uint8Array} bits
   * @param {(cell: number) => void} visit
   */
  forEachCell(bits, visit) {
    const { rowBytes, data } = this.replay;
    for (let y = 0; y < data.height; y++) {
      for (let byte = 0; byte < rowBytes; byte++) {
        let cell = y * data.width + 8 * byte;
        for (let rest = bits[y * rowBytes + byte]; rest !== 0; rest >>= 1, cell++) {
          if (rest & 1) visit(cell);
        }
      }
    }
  }

  /** @param {number} side */
  paintFog(side) {
    const { data } = this.replay;
    const words = new Uint32Array(this.image.data.buffer);
    const explored = pixelOf(data.explored);
    const fogs = this.replay.fogsOf(side);
    words.fill(pixelOf(side === ALL_SIDES ? data.unseenByAll : data.unseen));
    this.cellsExplored = 0;
    for (const [, fog] of fogs) {
      this.forEachCell(fog.explored, (cell) => {
        if (words[cell] !== explored) this.cellsExplored++;
        words[cell] = explored;
      });
    }

    this.cellsVisible = 0;
    this.teamsSeeing.fill(0);
    const percent = side === ALL_SIDES ? data.tintPercent : 0;
    for (const [team, fog] of fogs) {
      const tint = { colour: teamOf(data, team).colour, percent };
      this.forEachCell(fog.visible, (cell) => this.tintCell(cell, tint));
    }
    contextOf(this.fog).putImageData(this.image, 0, 0);
  }

  /**
   * Adds one team's tint to a cell, which ends with the mean tint of the teams that see it.
   * @param {number} cell
   * @param {Overlay} tint
   */
  tintCell(cell, { colour, percent }) {
    const pixels = this.image.data;
    const teamsSeeing = ++this.teamsSeeing[cell];
    if (teamsSeeing === 1) this.cellsVisible++;
    for (let channel = 0; channel < 3; channel++) {
      pixels[4 * cell + channel] += (colour[channel] - pixels[4 * cell + channel]) / teamsSeeing;
    }
    pixels[4 * cell + 3] = 2.55 * percent;
  }
}

/** @param {Overlay} veil */
function pixelOf({ colour, percent }) {
  return new Uint32Array(Uint8ClampedArray.of(...colour, 2.55 * percent).buffer)[0];
}
