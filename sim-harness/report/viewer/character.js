// The chosen character: why it acts so, its brain, and what it remembers and thinks of others.

import { drawBrain } from "./brain.js";
import { byId, changeWatch, element, fillSwitch, signed, spaced } from "./dom.js";
import { meterRow } from "./meters.js";
import { moodToken } from "./palette.js";
import { TABS } from "./view.js";

const TOPICS = ["feelings", "mood", "stress", "choice", "route"];

export class CharacterPanel {
  #picker = byId("who", HTMLSelectElement);
  #isHeadStale = changeWatch();
  #isBodyStale = changeWatch();

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    view.replay.cast.forEach(({ name, thing }, who) => thing || this.#picker.add(new Option(name, String(who))));
    this.#picker.onchange = () => view.choose(Number(this.#picker.value));
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const { length, selectedIndex } = this.#picker;
    if (length === 0) return;
    this.#picker.selectedIndex = (selectedIndex + direction + length) % length;
    this.view.choose(Number(this.#picker.value));
  }

  draw() {
    const { view } = this;
    const { chosen: { name, tracks }, tick } = view;
    const [mood, doing, isGone] = [tracks.single("mood").at(tick), tracks.single("doing").at(tick), tracks.single("place").at(tick) === null];
    if (this.#isHeadStale(view.who, mood, doing, isGone, view.tab)) {
      this.#picker.value = String(view.who);
      const look = view.looks.get(mood ?? "");
      byId("mood", HTMLElement).replaceChildren(...(mood && look ? [moodToken(look), spaced(mood)] : []));
      byId("headline", HTMLElement).textContent = isGone ? `${name} is gone. This is how it last stood.` : `${name} ${doing?.[0] ?? "does nothing"}.`;
      fillSwitch(byId("tabs", HTMLElement), TABS, view.tab, (tab) => view.set({ tab }));
    }
    const { sources, draw } = view.tab === "Why" ? this.#why() : view.tab === "Brain" ? this.#brains() : this.#mind();
    if (!this.#isBodyStale(view.detail, view.tab, ...sources)) return;
    const drawn = draw();
    byId("panel", HTMLElement).replaceChildren(...(drawn.length ? drawn : [element("p", "quiet", "There is nothing to tell at this tick.")]));
  }

  #why() {
    const { detail, tick } = this.view;
    const sources = TOPICS.map((topic) => detail.group("why").get(topic)?.at(tick));
    const draw = () => sources.flatMap((sentences, index) => (sentences?.length
      ? element("section", "link", element("h3", "", TOPICS[index]), ...sentences.map((sentence) => this.#sentence(sentence)))
      : []));
    return { sources, draw };
  }

  /** The time that a sentence speaks of leads there. @param {import("./data.js").Sentence} sentence */
  #sentence({ text, detail, tick }) {
    const [, opening, when, rest] = (tick !== undefined && /^(\w+ )(.+? \(tick \d+\))(.*)$/s.exec(text)) || [];
    if (tick === undefined || !when) return element("p", detail ? "detail" : "", text);
    const link = element("button", "when", when);
    link.onclick = () => this.view.goTo(tick);
    return element("p", "", opening, link, rest);
  }

  #brains() {
    const { detail, tick, replay } = this.view;
    const levels = [...detail.group("brain")].map(([level, track]) => ({ level, brain: track.at(tick) }));
    const draw = () => levels.flatMap(({ level, brain }) => (
      brain ? [element("h3", "", level ? `${spaced(level)}: ${brain.brain}` : brain.brain), ...drawBrain(brain, replay.facts.trees)] : []
    ));
    return { sources: levels.map(({ brain }) => brain), draw };
  }

  #mind() {
    const { detail, tick, replay } = this.view;
    /** @param {"emotion" | "relation"} group */
    const levels = (group) => [...detail.group(group)].map(([name, track]) => ({ name, share: (track.at(tick) ?? 0) / 100 }))
      .filter(({ share }) => share !== 0).sort((a, b) => b.share - a.share);
    const [emotions, relations, memories] = [levels("emotion"), levels("relation"), this.view.memories()];
    /** @param {string} title @param {HTMLElement[]} rows */
    const titled = (title, rows) => (rows.length ? [element("h3", "", title), ...rows] : []);
    const draw = () => [
      ...titled("Emotions", emotions.slice(0, 8).map(({ name, share }) => meterRow({ label: spaced(name), share, text: share.toFixed(2) }))),
      ...titled("Relations", relations.map(({ name, share }) => meterRow({ label: name, share, text: signed(share), isSigned: true }))),
      ...titled("Memories, by importance", memories.map(({ what, from, importance, credence, emotions }) => {
        const felt = Object.entries(emotions).map(([emotion, level]) => `${spaced(emotion)} ${level.toFixed(2)}`);
        const note = [replay.timeText(from), ...(credence < 1 ? [`believed ${Math.round(100 * credence)}%`] : []), ...felt].join(" · ");
        return meterRow({ label: what, share: importance, text: importance.toFixed(2), note });
      })),
    ];
    return { sources: [JSON.stringify([emotions, relations]), ...memories], draw };
  }
}
