// Colours that stay apart for the colour-blind (Okabe and Ito's). None is ever the only sign of anything.

import { element } from "./dom.js";

export const INK = "#22252b";
export const SOFT = "#5f6570";
export const BLUE = "#0072b2";
export const ORANGE = "#d55e00";
export const GREEN = "#009e73";
const [SKY, AMBER, PINK, YELLOW, SLATE] = ["#56b4e9", "#e69f00", "#cc79a7", "#f0e442", "#dfe3e8"];

/** For lines, each with its dashes. @type {[string, number[]][]} */
export const STROKES = [[BLUE, []], [ORANGE, [6, 2]], [GREEN, [2, 2]], [PINK, [8, 2, 2, 2]], [AMBER, []], [INK, [1, 3]]];

/** @typedef {{ fill: string, ink: string, letters: string, sign: string }} Look */

/** For markers too small for letters. */
const MOOD_SIGNS = [..."•+–×|/=<>^"];

const CUSTOMARY = new Map([
  ["normal", SLATE], ["calm", SLATE], ["happy", YELLOW], ["sad", SKY], ["angry", ORANGE], ["enraged", ORANGE], ["hostile", ORANGE], ["afraid", BLUE], ["anxious", BLUE], ["broken", PINK],
]);

/** @type {Look} */
export const MOODLESS = { fill: SLATE, ink: INK, letters: "", sign: "" };

/**
 * How each mood looks. One that characters start in is pale, so that a change stands out.
 * @param {import("./data.js").Replay} replay
 */
export function moodLooks({ cast, world }) {
  const first = new Set(cast.flatMap((one) => one.tracks.single("mood").values.slice(0, 1)));
  const counted = world.single("census").values.flatMap(({ moods }) => moods.map(([mood]) => mood));
  const moods = [...new Set([...first, ...cast.flatMap((one) => one.tracks.single("mood").values), ...counted])];
  const spare = [AMBER, BLUE, GREEN, PINK, ORANGE, SKY, YELLOW].filter((fill) => !moods.some((mood) => CUSTOMARY.get(mood.toLowerCase()) === fill));
  const used = new Set();
  let taken = 0;
  return new Map(moods.map((mood, index) => {
    const fill = CUSTOMARY.get(mood.toLowerCase()) ?? (first.has(mood) ? SLATE : spare[taken++ % spare.length] ?? SLATE);
    const [initial = "", ...others] = mood;
    const unique = others.map((other) => initial.toUpperCase() + other.toLowerCase()).find((letters) => !used.has(letters)) ?? initial.toUpperCase() + index;
    const letters = first.size === 1 && index === 0 ? "" : unique;
    used.add(letters);
    return [mood, { fill, ink: [BLUE, ORANGE, GREEN].includes(fill) ? "#fff" : INK, letters, sign: index ? MOOD_SIGNS[index - 1] ?? initial : "" }];
  }));
}

/** With more in sight, markers may be too small for letters. */
export const MOST_LETTERED = 60;

/** @param {Look} look */
export function moodToken({ fill, ink, letters }) {
  const token = element("span", "token", letters);
  Object.assign(token.style, { background: fill, color: ink });
  token.ariaHidden = "true";
  return token;
}

/** The corners of each side's marker; the first is a circle. */
const CORNERS = [0, 4, 6, 5, 3];
export const SIDE_SIGNS = ["●", "■", "⬢", "⬟", "▲"];

/** @param {number} side its position among the sides @param {number} x @param {number} y @param {number} radius */
export function markerPath(side, x, y, radius) {
  const [path, corners] = [new Path2D(), CORNERS[side % CORNERS.length] ?? 0];
  if (corners === 0) path.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + (corners === 4 ? 0.5 : 0))) / corners;
    const reach = radius * (1 + 1 / corners);
    path.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  path.closePath();
  return path;
}
