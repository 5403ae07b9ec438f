// The Mind tab: what the chosen character feels, thinks of others, and remembers.

import { itemsOf } from "./data.js";
import { element, signed, spaced, titled } from "./dom.js";
import { meterRow } from "./meters.js";
import { folded, linked, timeLink } from "./prose.js";
import { pathTo, tellingLine } from "./rumours.js";

/** @typedef {import("./view.js").View} View */

const MOST_STEPS = 12;

/** Those that are not 0 at `tick`, the highest first. @param {import("./data.js").Tracks} tracks @param {"emotion" | "relation"} group @param {number} tick */
export function levelsAt(tracks, group, tick) {
  const levels = [...tracks.group(group)].map(([name, track]) => ({ name, share: (track.at(tick) ?? 0) / 100 }));
  return levels.filter(({ share }) => share !== 0).sort((a, b) => b.share - a.share);
}

/** @param {View} view */
export function mindTab(view) {
  const { detail, tick, replay, chosen } = view;
  const [emotions, relations, memories] = [levelsAt(detail, "emotion", tick), levelsAt(chosen.tracks, "relation", tick), view.memories()];
  const draw = () => [
    ...titled("Emotions", emotions.slice(0, 8).map(({ name, share }) => meterRow({ label: spaced(name), share, text: share.toFixed(2) }))),
    ...titled("Relations", relations.map(({ name, share }) => (
      folded(view, `relation ${name}`, meterRow({ label: name, share, text: signed(share), isSigned: true }), relationSteps(view, name))
    ))),
    ...titled("Memories, by importance", memories.map(({ what, from, importance, credence, emotions }) => {
      const felt = Object.entries(emotions).map(([emotion, level]) => `${spaced(emotion)} ${level.toFixed(2)}`);
      const note = [replay.timeText(from), ...(credence < 1 ? [`believed ${Math.round(100 * credence)}%`] : []), ...felt].join(" · ");
      return meterRow({ label: what, share: importance, text: importance.toFixed(2), note });
    })),
  ];
  return { sources: [JSON.stringify([emotions, relations]), ...memories], draw };
}

/** Where a relation began, and each step since with the memory behind it. @param {View} view @param {string} other */
function relationSteps(view, other) {
  const { detail, tick, chosen } = view;
  const steps = itemsOf(detail.group("step").get(other), tick);
  const start = steps[0]?.from ?? chosen.tracks.group("relation").get(other)?.values[0] ?? 0;
  const earlier = steps.length - MOST_STEPS;
  const lines = steps.slice(-MOST_STEPS).flatMap(({ tick: then, from, to, text, id, what }) => {
    const memory = detail.group("memory").get(id ?? "");
    const held = memory?.at(tick);
    const fate = held ? ` It remembers that, with importance ${held.importance.toFixed(2)}.` : memory?.at(then) ? " It has since forgotten that." : "";
    const cause = what ? `over ${what}.${fate}` : text ?? "The trace does not say why.";
    const line = element("p", "step", timeLink(view, then), " ", element("b", "", signed((to - from) / 100)), " ", ...linked(view, cause));
    return [line, ...pathTo(view, id ?? "", chosen.name, then).map((telling) => tellingLine(view, telling))];
  });
  return [
    element("p", "step", ...linked(view, `It stood at ${signed(start / 100)} before any deed of ${other}’s that this replay holds.`)),
    ...(earlier > 0 ? [element("p", "step", `(${earlier} earlier steps)`)] : []),
    ...lines,
  ];
}
