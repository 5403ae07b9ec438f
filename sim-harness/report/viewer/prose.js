// Sentences in which names and times are links.

import { button, element } from "./dom.js";

/** @typedef {import("./view.js").View} View */

/** What splits a text at quotations and at the names of a replay's characters. @type {WeakMap<object, RegExp>} */
const namePatterns = new WeakMap();

/** @param {View} view @param {string} text */
export function linked(view, text) {
  const { replay } = view;
  const names = () => replay.cast.map(({ name }) => name).sort((a, b) => b.length - a.length).map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = namePatterns.get(replay) ?? new RegExp(`("[^"]*"|(?<![\\p{L}\\p{N}])(?:${names().join("|") || "$^"})(?![\\p{L}\\p{N}]))`, "u");
  namePatterns.set(replay, pattern);
  return text.split(pattern).map((part) => {
    const who = replay.characterCalled(part);
    return who === undefined || who === view.who ? part : button("name", () => view.choose(who), part);
  });
}

/** @param {View} view @param {number} tick */
export function timeLink(view, tick, words = view.replay.timeText(view.replay.timeAt(tick))) {
  return button("when", () => view.goTo(tick), words);
}

/** @param {View} view @param {import("./data.js").Sentence} sentence */
export function paragraph(view, { text, detail, tick }) {
  const [, opening, when, rest = ""] = (tick !== undefined && /^(\w+ )(.+? \(tick \d+\))(.*)$/s.exec(text)) || [];
  const parts = tick !== undefined && when ? [opening, timeLink(view, tick, when), ...linked(view, rest)] : linked(view, text);
  return element("p", detail ? "detail" : "", ...parts);
}

/**
 * A part that stays unfolded, or folded, as the panel is drawn again.
 * @param {View} view @param {string} key @param {Node} summary @param {Node[]} body
 */
export function folded(view, key, summary, body) {
  const details = element("details", "", element("summary", "", summary), ...body);
  details.open = view.unfolded.has(key);
  details.ontoggle = () => (details.open ? view.unfolded.add(key) : view.unfolded.delete(key));
  return details;
}
