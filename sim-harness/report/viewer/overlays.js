// What the map shows of senses, crowds and rumours. All is drawn in the screen's pixels.

import { font } from "./dom.js";
import { INK, MOODLESS, ORANGE } from "./palette.js";
import { tellingsOf } from "./rumours.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./map.js").Spot} Spot */
/** @typedef {{ view: import("./view.js").View, pen: CanvasRenderingContext2D, scale: number, locate: (place: Point) => Point }} Scene */

const [SIGHT, SOUND, RUMOUR] = ["#e69f00", "#7a4fb5", "#a8327d"];
/** In game time. */
const SOUNDS_LAST = 1.5;

/** Its cone, cut short by what blocks sight. @param {Scene} scene @param {Spot} spot */
export function drawCone({ view, pen, scale }, { who, one, x, y }) {
  const [senses, place, map] = [one.tracks.single("senses").at(view.tick), one.tracks.single("place").at(view.tick), view.replay.world.single("map").at(view.tick)];
  // Sight all round tells little, and would cover the map.
  if (!senses || !place || (senses.degrees === 360 && who !== view.who)) return;
  const isOpaque = (/** @type {number} */ column, /** @type {number} */ row) => (
    !!map && "#%".includes(map.rows[Math.floor((row + 0.5) / map.block)]?.[Math.floor((column + 0.5) / map.block)] ?? "#")
  );
  const [middle, width, rays, step] = [Math.atan2(senses.facing[1], senses.facing[0]), (senses.degrees * Math.PI) / 180, 60, Math.max(0.15, senses.range / 200)];
  pen.beginPath();
  if (senses.degrees < 360) pen.moveTo(x, y);
  for (let ray = 0; ray <= rays; ray++) {
    const angle = middle + width * (ray / rays - 0.5);
    let reach = 0.5;
    while (reach < senses.range && !isOpaque(place[0] + reach * Math.cos(angle), place[1] + reach * Math.sin(angle))) reach += step;
    pen.lineTo(x + reach * scale * Math.cos(angle), y + reach * scale * Math.sin(angle));
  }
  pen.fillStyle = `${SIGHT}${who === view.who ? 38 : 20}`;
  pen.fill();
}

/** A line to each whom it is aware of, which fills as its awareness does. @param {Scene} scene @param {Spot} spot @param {Spot[]} spots */
export function drawAwareness({ view, pen }, { who, one, x, y }, spots) {
  for (const [name, level] of Object.entries(one.tracks.single("senses").at(view.tick)?.aware ?? {})) {
    const other = spots.find((spot) => spot.one.name === name);
    if (!other || other.one.side === one.side || (level >= 1 && who !== view.who)) continue;
    strokeLine(pen, [x, y], [other.x, other.y], `${ORANGE}70`, 1, [2, 3]);
    /** @type {Point} */
    const tip = [x + (other.x - x) * (0.15 + 0.6 * level), y + (other.y - y) * (0.15 + 0.6 * level)];
    strokeLine(pen, [x, y], tip, ORANGE, 2);
    drawBadge(pen, tip, level >= 1 ? "!" : "?", ORANGE);
  }
}

/** A ring as far as each could carry. @param {Scene} scene */
export function drawSounds({ view: { replay, tick }, pen, scale, locate }) {
  const sounds = replay.world.single("sounds");
  for (let index = sounds.indexAt(tick); index >= 0; index--) {
    const age = (replay.timeAt(tick) - replay.timeAt(sounds.tickOf(index))) / SOUNDS_LAST;
    if (age >= 1) break;
    for (const [, place, range] of sounds.values[index] ?? []) {
      pen.beginPath();
      pen.arc(...locate(place), range * scale, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: SOUND, lineWidth: 1.2, globalAlpha: 0.7 * (1 - age) });
      pen.setLineDash([4, 4]);
      pen.stroke();
    }
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/** The commonest mood in each square, stronger where more stand. @param {Scene} scene */
export function drawCrowd({ view, pen, locate }) {
  const census = view.replay.world.single("census").at(view.tick);
  if (!census) return;
  const { block, squares, moods } = census;
  const most = Math.max(...squares.map(([, , count]) => count));
  for (const [column, row, count, mood] of squares) {
    const look = view.looks.get(moods[mood]?.[0] ?? "") ?? MOODLESS;
    const [[left, top], [right, bottom]] = [locate([column * block - 0.5, row * block - 0.5]), locate([(column + 1) * block - 0.5, (row + 1) * block - 0.5])];
    Object.assign(pen, { fillStyle: look.fill, globalAlpha: 0.2 + 0.45 * Math.sqrt(count / most) });
    pen.fillRect(left, top, right - left, bottom - top);
    Object.assign(pen, { fillStyle: INK, globalAlpha: 0.55, font: font(9, 700), textAlign: "left", textBaseline: "top" });
    pen.fillText(look.sign, left + 1, top);
  }
  pen.globalAlpha = 1;
}

/** An arrow for each telling so far, numbered in order. @param {Scene} scene @param {Spot[]} spots */
export function drawRumour({ view, pen }, spots) {
  tellingsOf(view, view.rumour).forEach(({ teller, hearer, isBelieved }, index) => {
    const [from, to] = [teller, hearer].map((name) => spots.find(({ one }) => one.name === name));
    if (!from || !to) return;
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    /** @param {Point} point @param {number} length @param {number} turn @returns {Point} */
    const back = ([x, y], length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    const tip = back([to.x, to.y], to.radius + 3, 0);
    strokeLine(pen, [from.x, from.y], tip, RUMOUR, 2, isBelieved ? [] : [3, 4]);
    for (const turn of [-0.45, 0.45]) strokeLine(pen, back(tip, 9, turn), tip, RUMOUR, 2);
    drawBadge(pen, [(from.x + to.x) / 2, (from.y + to.y) / 2], String(index + 1), RUMOUR);
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Point} from @param {Point} to @param {string} colour @param {number} width @param {number[]} dashes */
function strokeLine(pen, from, to, colour, width, dashes = []) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {Point} centre @param {string} text @param {string} colour */
function drawBadge(pen, centre, text, colour) {
  pen.beginPath();
  pen.arc(...centre, 7, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
  Object.assign(pen, { fillStyle: "#fff", font: font(10, 700), textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, centre[0], centre[1] + 0.5);
}
