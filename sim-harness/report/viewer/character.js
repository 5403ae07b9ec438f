// The chosen character: why it acts so, its brain, and what it remembers and thinks of others.

import { drawBrain } from "./brain.js";
import { byId, changeWatch, element, fillSwitch, spaced } from "./dom.js";
import { everyoneTab } from "./everyone.js";
import { mindTab } from "./mind.js";
import { moodToken } from "./palette.js";
import { folded, linked, paragraph } from "./prose.js";
import { TABS } from "./view.js";

const TOPICS = ["feelings", "mood", "stress", "choice", "route"];

export class CharacterPanel {
  #picker = byId("who", HTMLSelectElement);
  #isHeadStale = changeWatch();
  #isBodyStale = changeWatch();

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    const options = view.replay.cast.flatMap(({ name, thing }, who) => (thing ? [] : new Option(name, String(who))));
    // A list that is open must stay so while a live replay is replaced.
    const listed = (/** @type {HTMLOptionElement[]} */ options) => JSON.stringify(options.map(({ text, value }) => [text, value]));
    if (listed(options) !== listed([...this.#picker.options])) this.#picker.replaceChildren(...options);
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
    const [mood, answer] = [tracks.single("mood").at(tick), view.detail.single("answer").at(tick)];
    if (this.#isHeadStale(view.who, mood, answer, view.tab)) {
      this.#picker.value = String(view.who);
      const look = view.looks.get(mood ?? "");
      byId("mood", HTMLElement).replaceChildren(...(mood && look ? [moodToken(look), spaced(mood)] : []));
      byId("headline", HTMLElement).replaceChildren(...linked(view, answer ?? `${name} does nothing.`));
      fillSwitch(byId("tabs", HTMLElement), TABS, view.tab, (tab) => view.set({ tab }));
    }
    const { sources, draw } = { Why: () => this.#why(), Brain: () => this.#brains(), Mind: () => mindTab(view), Everyone: () => everyoneTab(view) }[view.tab]();
    if (!this.#isBodyStale(view.detail, view.tab, ...sources)) return;
    const drawn = draw();
    byId("panel", HTMLElement).replaceChildren(...(drawn.length ? drawn : [element("p", "quiet", "There is nothing to tell at this tick.")]));
  }

  #why() {
    const { detail, tick } = this.view;
    const sources = TOPICS.map((topic) => detail.group("why").get(topic)?.at(tick));
    const draw = () => TOPICS.flatMap((topic, index) => (sources[index]?.length ? this.#topic(topic, sources[index]) : []));
    return { sources, draw };
  }

  /** Its main sentences, each with its particulars folded beneath it. @param {string} topic @param {import("./data.js").Sentence[]} sentences */
  #topic(topic, sentences) {
    const parts = sentences.flatMap((sentence, index) => {
      if (sentence.detail && index > 0) return [];
      const end = sentences.findIndex(({ detail }, later) => later > index && !detail);
      const details = sentences.slice(index + 1, end < 0 ? undefined : end).map((detail) => paragraph(this.view, detail));
      const main = paragraph(this.view, sentence);
      return details.length ? [main, folded(this.view, `${topic} ${index}`, element("span", "", topic === "choice" || topic === "route" ? "Reasons" : "Figures"), details)] : [main];
    });
    return element("section", "link", element("h3", "", topic), ...parts);
  }

  #brains() {
    const { detail, tick, replay } = this.view;
    const levels = [...detail.group("brain")].map(([level, track]) => ({ level, brain: track.at(tick) }));
    const draw = () => levels.flatMap(({ level, brain }) => (
      brain ? [element("h3", "", level ? `${spaced(level)}: ${brain.brain}` : brain.brain), ...drawBrain(brain, replay.facts.trees)] : []
    ));
    return { sources: levels.map(({ brain }) => brain), draw };
  }
}
