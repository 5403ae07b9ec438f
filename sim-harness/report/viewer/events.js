// The list of events. Only the rows in sight exist, so it may be of any length.

import { countUpTo, itemsOf } from "./data.js";
import { button, byId, changeWatch, element, fillSwitch } from "./dom.js";
import { FILTERS } from "./view.js";

/** @typedef {import("./data.js").News & { tick: number }} Happening */

const KEY_KINDS = ["answered", "route", "stress", "mood", "left"];
const ROW_HEIGHT = 52;
/** Browsers lay out nothing much taller than this many rows. */
const MOST_ROWS = 300_000;

export class EventList {
  scroll = byId("event-scroll", HTMLElement);
  #list = byId("event-list", HTMLElement);
  #isListStale = changeWatch();
  #hasMoved = changeWatch();
  #areRowsStale = changeWatch();
  /** @type {Happening[]} */
  #shown = [];

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    this.story = itemsOf(view.replay.world.single("news"));
    const causes = new Set(this.story.flatMap(({ tick, cause }) => (cause ? `${tick} ${cause}` : [])));
    this.key = this.story.filter(({ kind, who, tick, order }) => KEY_KINDS.includes(kind) || who === null || causes.has(`${tick} ${order}`));
    this.scroll.onscroll = () => view.redraw();
  }

  /** @param {1 | -1} direction @param {boolean} [chooses] also whom the event is about */
  step(direction, chooses = false) {
    const { tick } = this.view;
    const happening = this.#shown[direction > 0 ? this.#countUpTo(tick) : this.#countUpTo(tick - 1) - 1];
    if (happening) this.#go(chooses ? happening : { ...happening, who: null });
  }

  /** @param {Happening} happening */
  #go({ tick, who, target }) {
    const { view } = this;
    const position = view.replay.characterCalled(view.filter === "Chosen" && target === view.chosen.name ? target : who);
    view.goTo(tick);
    if (position !== undefined) view.choose(position);
  }

  draw() {
    const { view } = this;
    if (this.#isListStale(view.filter, view.filter === "Chosen" && view.detail)) {
      fillSwitch(byId("filters", HTMLElement), FILTERS, view.filter, (filter) => view.set({ filter }));
      const isOwn = (/** @type {Happening} */ { who, target }) => [who, target].includes(view.chosen.name);
      const own = () => [...this.story.filter(isOwn), ...itemsOf(view.detail.single("news"))].sort((a, b) => a.tick - b.tick || a.order - b.order);
      this.#shown = view.filter === "Chosen" ? own() : view.filter === "Key" ? this.key : this.story;
    }
    const [shown, past, scroll] = [this.#shown, this.#countUpTo(view.tick), this.scroll];
    // A longer list shows the stretch that the present is in.
    const offset = Math.max(0, Math.min(shown.length - MOST_ROWS, (Math.floor((2 * past) / MOST_ROWS - 0.5) * MOST_ROWS) / 2));
    this.#list.style.height = `${Math.min(MOST_ROWS, shown.length) * ROW_HEIGHT}px`;
    const present = (past - offset) * ROW_HEIGHT;
    // During play, the list stands still under the pointer.
    if (this.#hasMoved(shown, past) && !(view.isPlaying && scroll.matches(":hover")) && (present < scroll.scrollTop + ROW_HEIGHT || present > scroll.scrollTop + scroll.clientHeight)) {
      scroll.scrollTop = present - scroll.clientHeight * 0.6;
    }
    const first = offset + Math.max(0, Math.floor(scroll.scrollTop / ROW_HEIGHT) - 2);
    if (!this.#areRowsStale(shown, past, first, scroll.clientHeight)) return;
    const rows = shown.slice(first, first + Math.ceil(scroll.clientHeight / ROW_HEIGHT) + 4).map((happening, index) => {
      const row = this.#row(happening, happening.tick === shown[past - 1]?.tick ? "now" : first + index >= past ? "later" : "");
      row.style.top = `${(first + index - offset) * ROW_HEIGHT}px`;
      return row;
    });
    this.#list.replaceChildren(...(rows.length ? rows : [element("p", "quiet", "Nothing of this sort happens.")]));
  }

  /** @param {number} tick */
  #countUpTo(tick) {
    return countUpTo(this.#shown.length, (index) => (this.#shown[index]?.tick ?? Infinity) <= tick);
  }

  /** @param {Happening} happening @param {string} tense */
  #row(happening, tense) {
    const { replay } = this.view;
    const time = element("time", "", replay.timeText(replay.timeAt(happening.tick)));
    const row = button(`event ${tense} ${KEY_KINDS.includes(happening.kind) ? "key" : ""}`, () => this.#go(happening), time, element("span", "", happening.text));
    // The list is one stop for Tab, and the arrows go through it.
    return Object.assign(row, { title: happening.text, tabIndex: -1 });
  }
}
