// What lies under the characters: terrain, zones and heat. All is drawn in the lattice's units.

import { BLUE, GREEN, ORANGE } from "./palette.js";

/** @typedef {import("./lattice.js").Lattice} Lattice */

const GROUNDS = new Map([[".", "#fff"], ["~", "#eadfc4"], ["%", "#b9cdb4"], ["=", "#b5c7d6"], ["#", "#8b909a"]]);
const SHADES = 20;

/** What the legend says of each sort of ground that is not plain. */
export const GROUND_KEYS = [["~", "slow"], ["%", "hides"], ["=", "impassable"], ["#", "wall"]].map(([letter = "", meaning = ""]) => (
  { letter, meaning, fill: GROUNDS.get(letter) ?? "" }
));

/** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {import("./data.js").Terrain} map @param {number} scale pixels to a cell */
export function drawTerrain(pen, lattice, map, scale) {
  const shapes = lattice.shapes(map);
  const fill = (/** @type {string} */ letter) => {
    pen.fillStyle = GROUNDS.get(letter) ?? "#fff";
    pen.fill(shapes.get(letter) ?? new Path2D());
  };
  [...shapes.keys()].filter((letter) => letter !== "#").forEach(fill);
  Object.assign(pen, { lineWidth: 1 / scale, strokeStyle: "#0000000b" });
  if (scale >= 9) (lattice.drawsHexagons ? [...shapes.values()] : [ruling(map.size, lattice)]).forEach((lines) => pen.stroke(lines));
for (const zone of map.zones) {
    const shape = new Path2D();
    for (const [x, y, length] of zone.runs) lattice.cover(shape, x, y, length);
    pen.fillStyle = `${GREEN}1c`;
    pen.fill(shape);
  }
  fill("#");
}

/** @param {import("./data.js").Point} size @param {Lattice} lattice */
function ruling([width, height], lattice) {
  const lines = new Path2D();
  if (lattice.isHex) return lines;
  for (let x = 0; x < width; x++) lines.rect(x - 0.5, -0.5, 0, height);
  for (let y = 0; y < height; y++) lines.rect(-0.5, y - 0.5, width, 0);
  return lines;
}

/** @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {import("./data.js").Heat} heat */
export function drawHeat(pen, lattice, heat) {
  for (const [letter, shape] of lattice.shapes(heat)) {
    if (letter === ".") continue;
    const isDearer = letter === letter.toLowerCase();
    pen.fillStyle = isDearer ? ORANGE : BLUE;
    pen.globalAlpha = (0.7 * (letter.toLowerCase().charCodeAt(0) - "a".charCodeAt(0) + 1)) / SHADES;
    pen.fill(shape);
  }
  pen.globalAlpha = 1;
}

/**
 * How long someone has stood in each cell so far.
 * @param {CanvasRenderingContext2D} pen @param {Lattice} lattice @param {import("./data.js").Track<import("./data.js").Point | null>} places @param {number} tick
 */
export function drawFootfall(pen, lattice, places, tick) {
  /** @type {Map<number, { x: number, y: number, ticks: number }>} */
  const stays = new Map();
  let longest = 1;
  for (let index = 0; places.tickOf(index) <= tick; index++) {
    const place = places.values[index];
    if (!place) continue;
    const [x, y] = [Math.round(place[0]), Math.round(place[1])];
    const stay = stays.get(x * 65_536 + y) ?? { x, y, ticks: 0 };
    stay.ticks += Math.min(places.tickOf(index + 1), tick + 1) - places.tickOf(index);
    stays.set(x * 65_536 + y, stay);
    longest = Math.max(longest, stay.ticks);
  }
  pen.fillStyle = BLUE;
  for (const { x, y, ticks } of stays.values()) {
    const cell = new Path2D();
    lattice.cover(cell, x, y, 1);
    pen.globalAlpha = 0.12 + 0.58 * Math.sqrt(ticks / longest);
    pen.fill(cell);
  }
  pen.globalAlpha = 1;
}
