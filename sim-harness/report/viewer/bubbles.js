// Thought bubbles, each put where it covers nobody and no other.

import { font } from "./dom.js";
import { INK, SOFT } from "./palette.js";

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */
/** @typedef {{ x: number, y: number, radius: number, name: string, text: string, isChosen: boolean }} Thought */

const WIDEST_BUBBLE = 230;
/** Across and down, in the order tried. @type {[number, number][]} */
const BUBBLE_SPOTS = [[0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0]];

/**
 * The first thought is always drawn; the others if there is room.
 * @param {CanvasRenderingContext2D} pen @param {Thought[]} thoughts @param {Box[]} taken @param {Box} frame
 */
export function drawThoughts(pen, thoughts, taken, frame) {
  const placed = thoughts.flatMap((thought) => {
    const [name, text] = [clipped(pen, thought.name, font(11, 650)), clipped(pen, thought.text, font(11))];
    const size = { width: Math.max(name.width, text.width) + 14, height: thought.text ? 34 : 20 };
    const boxes = [6, 30, 60].flatMap((gap) => BUBBLE_SPOTS.map(([across, down]) => ({
      ...size,
      left: Math.max(2, Math.min(frame.width - size.width - 2, thought.x - size.width / 2 + across * (size.width / 2 + thought.radius + gap / 2))),
      top: thought.y - size.height / 2 + down * (size.height / 2 + thought.radius + gap),
    })));
    const inside = boxes.filter((box) => box.top >= 0 && box.top + box.height <= frame.height);
    const box = inside.find((box) => !taken.some((other) => overlap(box, other))) ?? (thought.isChosen ? inside[0] : undefined);
    if (box) taken.push(box);
    return box ? [{ thought, name, text, box }] : [];
  });
  for (const { thought, box } of placed) drawStem(pen, thought, box);
  for (const { thought, name, text, box } of placed) {
    pen.beginPath();
    pen.roundRect(box.left, box.top, box.width, box.height, 8);
    Object.assign(pen, { fillStyle: thought.isChosen ? INK : "#fffffff0", strokeStyle: "#0003", lineWidth: 1, textAlign: "left", textBaseline: "middle" });
    pen.fill();
    pen.stroke();
    Object.assign(pen, { font: font(11, 650), fillStyle: thought.isChosen ? "#fff" : INK });
    pen.fillText(name.text, box.left + 7, box.top + 11);
    Object.assign(pen, { font: font(11), fillStyle: thought.isChosen ? "#e6e8ec" : SOFT });
    pen.fillText(text.text, box.left + 7, box.top + 24);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Thought} thought @param {Box} box */
function drawStem(pen, { x, y, radius }, box) {
  const [toX, toY] = [Math.max(box.left + 6, Math.min(box.left + box.width - 6, x)), Math.max(box.top, Math.min(box.top + box.height, y))];
  const share = radius / Math.max(radius, Math.hypot(toX - x, toY - y));
  pen.beginPath();
  pen.moveTo(x + (toX - x) * share, y + (toY - y) * share);
  pen.lineTo(toX, toY);
  Object.assign(pen, { strokeStyle: SOFT, lineWidth: 1 });
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {string} whole @param {string} typeface */
function clipped(pen, whole, typeface) {
  pen.font = typeface;
  const [letters, width] = [[...whole], pen.measureText(whole).width];
  const text = width <= WIDEST_BUBBLE ? whole : `${letters.slice(0, Math.floor((letters.length * WIDEST_BUBBLE) / width) - 1).join("")}…`;
  return { text, width: pen.measureText(text).width };
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  return a.left < b.left + b.width + 2 && b.left < a.left + a.width + 2 && a.top < b.top + b.height + 2 && b.top < a.top + a.height + 2;
}
