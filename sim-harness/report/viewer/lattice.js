// Where the cells of a square or hex map lie, in units of one cell's width.

/** @typedef {import("./data.js").Point} Point */

const HEX_LINE = Math.sqrt(3) / 2;
/** With more cells than this, a hexagon is too small to tell from a brick. */
const MOST_HEXAGONS = 40_000;

export class Lattice {
  /** @type {WeakMap<object, Map<string, Path2D>>} */
  #shapes = new WeakMap();

  /** @param {import("./data.js").Replay} replay */
  constructor(replay) {
    const map = replay.world.single("map").values[0];
    const shape = map?.topology ?? "eight";
    this.isHex = shape.startsWith("hex");
    this.drawsHexagons = this.isHex && !!map && map.size[0] * map.size[1] <= MOST_HEXAGONS;
    this.shiftsColumns = shape.endsWith("columns");
    this.shiftedParity = shape.includes("even") ? 0 : 1;
    this.columnWidth = this.shiftsColumns ? HEX_LINE : 1;
    this.rowHeight = this.isHex && !this.shiftsColumns ? HEX_LINE : 1;
    this.bounds = map
      ? {
        left: -0.6,
        top: -0.6,
        width: (map.size[0] - 1) * this.columnWidth + (this.rowHeight < 1 ? 1.7 : 1.2),
        height: (map.size[1] - 1) * this.rowHeight + (this.shiftsColumns ? 1.7 : 1.2),
      }
      : boundsOfCast(replay.cast);
  }

  /** @param {Point} place @returns {Point} */
  centre([x, y]) {
    const shift = this.isHex && (Math.round(this.shiftsColumns ? x : y) & 1) === this.shiftedParity ? 0.5 : 0;
    return this.shiftsColumns ? [x * this.columnWidth, y + shift] : [x + shift, y * this.rowHeight];
  }

  /**
   * Adds a stretch of `length` cells, `height` rows high.
   * @param {Path2D} path @param {number} x @param {number} y @param {number} length
   */
  cover(path, x, y, length, height = 1) {
    if (!this.drawsHexagons || height > 1) {
      const shift = height === 1 ? this.centre([0, y])[0] : 0;
      path.rect((x + shift - 0.5) * this.columnWidth, (y - 0.5) * this.rowHeight, length * this.columnWidth, height * this.rowHeight);
      return;
    }
    for (let cell = x; cell < x + length; cell++) {
      const [across, down] = this.centre([cell, y]);
      for (let corner = 0; corner < 6; corner++) {
        const angle = ((corner + (this.shiftsColumns ? 0.5 : 0)) * Math.PI) / 3;
        path[corner ? "lineTo" : "moveTo"](across + Math.sin(angle) / Math.sqrt(3), down - Math.cos(angle) / Math.sqrt(3));
      }
      path.closePath();
    }
  }

  /** The cells of each letter. @param {import("./data.js").Raster} raster */
  shapes(raster) {
    const known = this.#shapes.get(raster);
    if (known) return known;
    /** @type {Map<string, Path2D>} */
    const shapes = new Map();
    raster.rows.forEach((row, y) => {
      for (const { 0: run, 1: letter = "", index } of row.matchAll(/(.)\1*/g)) {
        const path = shapes.get(letter) ?? new Path2D();
        shapes.set(letter, path);
        this.cover(path, index * raster.block, y * raster.block, run.length * raster.block, raster.block);
      }
    });
    this.#shapes.set(raster, shapes);
    return shapes;
  }
}

/** For a trace with no map. @param {import("./data.js").Someone[]} cast */
function boundsOfCast(cast) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const place of cast.flatMap((one) => one.tracks.single("place").values)) {
    if (!place) continue;
    [left, top, right, bottom] = [Math.min(left, place[0]), Math.min(top, place[1]), Math.max(right, place[0]), Math.max(bottom, place[1])];
  }
  if (left > right) [left, top, right, bottom] = [0, 0, 0, 0];
  return { left: left - 2, top: top - 2, width: right - left + 4, height: bottom - top + 4 };
}
