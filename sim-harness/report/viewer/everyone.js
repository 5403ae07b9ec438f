// The Everyone tab: the moods of all, who likes whom, and the rumours that go round.

import { button, element, signed, spaced, titled } from "./dom.js";
import { meterRow } from "./meters.js";
import { levelsAt } from "./mind.js";
import { BLUE, ORANGE } from "./palette.js";
import { linked } from "./prose.js";
import { tellingLine, tellingsOf } from "./rumours.js";

/** @typedef {import("./view.js").View} View */

/** More do not fit a table. */
const MOST_IN_A_TABLE = 12;
const MOST_LISTED = 20;

/** @param {View} view */
export function everyoneTab(view) {
  const { replay, tick } = view;
  const present = replay.cast.filter(({ thing, tracks }) => !thing && tracks.single("place").at(tick) !== null);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const mood of present.flatMap(({ tracks }) => tracks.single("mood").at(tick) ?? [])) counts.set(mood, (counts.get(mood) ?? 0) + 1);
  const moods = [...replay.world.single("census").at(tick)?.moods ?? counts].sort((a, b) => b[1] - a[1]);
  const everybody = moods.reduce((sum, [, count]) => sum + count, 0);
  const regards = present.flatMap(({ name: who, tracks }) => levelsAt(tracks, "relation", tick).map(({ name, share }) => ({ who, other: name, share })))
    .filter(({ share }) => Math.abs(share) >= 0.05);
  const rumours = [...replay.world.group("gossip").keys()].map((id) => ({ id, tellings: tellingsOf(view, id) })).filter(({ tellings }) => tellings.length);
  rumours.sort((a, b) => b.tellings.length - a.tellings.length);
  const draw = () => [
    ...titled("Moods", moods.map(([mood, count]) => meterRow({ label: spaced(mood), share: count / everybody, text: count.toLocaleString("en") }))),
    ...titled("Who likes whom", regardRows(view, regards)),
    ...titled("Rumours", rumours.slice(0, MOST_LISTED).flatMap(({ id, tellings }) => {
      const [isShown, believers] = [view.rumour === id, new Set(tellings.filter(({ isBelieved }) => isBelieved).map(({ hearer }) => hearer)).size];
      const head = button("rumour", () => view.set({ rumour: isShown ? "" : id }), tellings[0]?.what, element("small", "", `${believers} believe it`));
      head.ariaPressed = String(isShown);
      return [head, ...(isShown ? tellings.map((told) => tellingLine(view, told)) : [])];
    })),
  ];
  return { sources: [JSON.stringify([moods, regards, rumours.map(({ tellings }) => tellings.length)]), view.rumour], draw };
}

/** A table of all, or else a list of the strongest. @param {View} view @param {{ who: string, other: string, share: number }[]} regards */
function regardRows(view, regards) {
  const involved = new Set(regards.flatMap(({ who, other }) => [who, other]));
  const names = [...new Set([...view.replay.cast.map(({ name }) => name).filter((name) => involved.has(name)), ...involved])];
  if (names.length > MOST_IN_A_TABLE || names.length === 0) {
    const strongest = regards.toSorted((a, b) => Math.abs(b.share) - Math.abs(a.share)).slice(0, MOST_LISTED);
    return strongest.map(({ who, other, share }) => meterRow({ label: `${who} → ${other}`, share, text: signed(share), isSigned: true }));
  }
  const cell = (/** @type {string} */ who, /** @type {string} */ other) => {
    const share = regards.find((regard) => regard.who === who && regard.other === other)?.share ?? 0;
    const made = element("td", who === other ? "own" : "", share !== 0 && signed(share, 1).replace("0.", ".").replace(".0", ""));
    if (share) Object.assign(made, { title: `${who} → ${other}: ${signed(share)}` }).style.background = `color-mix(in srgb, ${share < 0 ? ORANGE : BLUE} ${Math.round(55 * Math.abs(share))}%, white)`;
    return made;
  };
  const head = element("tr", "", element("td", ""), ...names.map((name) => element("th", "", element("span", "", name))));
  const rows = names.map((who) => element("tr", "", element("th", "", ...linked(view, who)), ...names.map((other) => cell(who, other))));
  return [element("table", "regards", head, ...rows), element("p", "quiet", "Each row is how one feels about the others.")];
}
