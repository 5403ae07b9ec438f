// The list of events. Only the rows in sight exist, so it may be of any length.

import { countUpTo } from "./data.js";
import { byId, changeWatch, element, fillSwitch } from "./dom.js";
import { FILTERS } from "./view.js";

/** @typedef {{ tick: number, who: number | null, kind: string, text: string }} Happening */

/** In the order in which they come about within a tick. */
const KINDS = ["began", "answered", "route", "told", "said", "felt", "stress", "mood", "left"];
const KEY_KINDS = ["answered", "route", "stress", "mood"];
const ROW_HEIGHT = 40;
/** Browsers lay out nothing much taller than this many rows. */
const MOST_ROWS = 400_000;

export class EventList {
  #scroll = byId("event-scroll", HTMLElement);
  #list = byId("event-list", HTMLElement);
  #isListStale = changeWatch();
  #hasMoved = changeWatch();
  #areRowsStale = changeWatch();
  /** @type {Happening[]} */
  #shown = [];

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    const { cast, world } = view.replay;
    this.story = inOrder([...cast.map((one, who) => happenings(one.tracks, who)), happenings(world, null)].flat());
    this.key = this.story.filter(({ kind, who }) => KEY_KINDS.includes(kind) || who === null);
    this.#scroll.onscroll = () => view.redraw();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const { tick } = this.view;
    const happening = this.#shown[direction > 0 ? this.#countUpTo(tick) : this.#countUpTo(tick - 1) - 1];
    if (happening) this.view.goTo(happening.tick);
  }

  draw() {
    const { view } = this;
    if (this.#isListStale(view.filter, view.filter === "Chosen" && view.detail)) {
      fillSwitch(byId("filters", HTMLElement), FILTERS, view.filter, (filter) => view.set({ filter }));
      const own = () => inOrder([...happenings(view.chosen.tracks, view.who), ...happenings(view.detail, view.who)]);
      this.#shown = view.filter === "Chosen" ? own() : view.filter === "Key" ? this.key : this.story;
    }
    const [shown, past, scroll] = [this.#shown, this.#countUpTo(view.tick), this.#scroll];
    // A longer list shows the stretch that the present is in.
    const offset = Math.max(0, Math.min(shown.length - MOST_ROWS, (Math.floor((2 * past) / MOST_ROWS - 0.5) * MOST_ROWS) / 2));
    this.#list.style.height = `${Math.min(MOST_ROWS, shown.length) * ROW_HEIGHT}px`;
    const present = (past - offset) * ROW_HEIGHT;
    if (this.#hasMoved(shown, past) && (present < scroll.scrollTop + ROW_HEIGHT || present > scroll.scrollTop + scroll.clientHeight)) {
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
  #row({ tick, who, kind, text }, tense) {
    const { view } = this;
    const time = element("time", "", view.replay.timeText(view.replay.timeAt(tick)));
    const row = element("button", `event ${tense} ${KEY_KINDS.includes(kind) ? "key" : ""}`, time, element("span", "", text));
    row.title = text;
    row.onclick = () => {
      view.goTo(tick);
      if (who !== null && !view.replay.cast[who]?.thing) view.choose(who);
    };
    return row;
  }
}

/** @param {import("./data.js").Tracks} tracks @param {number | null} who @returns {Happening[]} */
function happenings(tracks, who) {
  return [...tracks.group("news")].flatMap(([kind, track]) => (
    track.values.flatMap((texts, index) => texts.map((text) => ({ tick: track.tickOf(index), who, kind, text })))
  ));
}

/** @param {Happening[]} list */
function inOrder(list) {
  return list.sort((a, b) => a.tick - b.tick || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
