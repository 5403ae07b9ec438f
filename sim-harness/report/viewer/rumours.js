// Who told whom of an event.

import { itemsOf } from "./data.js";
import { element } from "./dom.js";
import { linked, timeLink } from "./prose.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {import("./data.js").Telling & { tick: number }} Told */

/** Those so far. @param {View} view @param {string} id the event's */
export function tellingsOf({ replay, tick }, id) {
  return itemsOf(replay.world.group("gossip").get(id), tick);
}

/** From what `hearer` was told at `tick`, back to whoever knew it at first hand. @param {View} view @param {string} id @param {string} hearer @param {number} tick */
export function pathTo(view, id, hearer, tick) {
  const believed = tellingsOf(view, id).filter(({ isBelieved }) => isBelieved);
  /** @type {Told[]} */
  const path = [];
  let index = believed.findLastIndex((told) => told.hearer === hearer && told.tick === tick);
  for (let told = believed[index]; told; told = believed[index]) {
    path.push(told);
    const { teller, isFirstHand } = told;
    index = isFirstHand ? -1 : believed.slice(0, index).findLastIndex(({ hearer }) => hearer === teller);
  }
  return path;
}

/** @param {View} view @param {Told} told */
export function tellingLine(view, { tick, teller, hearer, isBelieved, isFirstHand, isLie }) {
  const source = isLie ? ", who made it up," : isFirstHand ? ", at first hand," : "";
  return element("p", "step telling", timeLink(view, tick), " ", ...linked(view, `${teller}${source} tells ${hearer}${isBelieved ? "" : ", who does not believe it"}.`));
}
