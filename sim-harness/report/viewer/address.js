// The address bar, which holds the tick and the character so that they can be passed on.

import { giveNotice } from "./dom.js";

/** Browsers refuse to change the address much more often. */
const BETWEEN_ADDRESSES = 400;

/**
 * Goes where an address such as `#tick=35&who=Archer` says. Without one, whoever has the first turning point is chosen.
 * @param {import("./view.js").View} view @param {import("./events.js").EventList} events
 */
export async function followAddress(view, events) {
  const [address, { cast }] = [new URLSearchParams(location.hash.slice(1)), view.replay];
  const [written, plain] = [address.get("who") ?? "", (/** @type {string} */ name) => name.toLowerCase().replace(/[-_\s]/g, "")];
  const named = cast.findIndex(({ name }) => plain(name) === plain(written));
  const first = events.key.filter(({ kind }) => kind !== "told").map(({ who }) => view.replay.characterCalled(who)).find((who) => who !== undefined);
  const who = named >= 0 ? named : first ?? cast.findIndex(({ thing }) => !thing);
  if (written && named < 0 && cast.length) giveNotice(`There is nobody called “${written}” in this replay.`);
  if (who >= 0) await view.choose(who);
  // A trace that is being written is most wanted at its end.
  view.goTo(address.has("tick") ? Number(address.get("tick")) || 0 : view.replay.facts.isGrowing ? Infinity : 0);
}

/** @param {import("./view.js").View} view */
export function addressKeeper(view) {
  let timer = 0;
  const keep = () => {
    timer = 0;
    if (view.panels.length && view.replay.cast.length) history.replaceState(null, "", `#${new URLSearchParams({ tick: String(view.tick), who: view.chosen.name })}`);
  };
  return {
    draw() {
      timer ||= setTimeout(keep, BETWEEN_ADDRESSES);
    },
  };
}
