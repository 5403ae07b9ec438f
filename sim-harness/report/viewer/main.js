// Opens the replay, and opens it anew whenever a server that watches its files has another.

import { addressKeeper, followAddress } from "./address.js";
import { CharacterPanel } from "./character.js";
import { Charts } from "./charts.js";
import { Replay } from "./data.js";
import { byId, giveNotice } from "./dom.js";
import { EventList } from "./events.js";
import { listenToKeys } from "./keys.js";
import { Legend } from "./legend.js";
import { followServer } from "./live.js";
import { MapPanel } from "./map.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

/** @param {Document} page the one that holds the data @param {View} [last] what was being looked at in the replay before */
async function show(page, last) {
  const view = new View(await Replay.open(page));
  introduce(view.replay);
  if (last) await view.takeOver(last);
  const [map, events, character] = [new MapPanel(view), new EventList(view), new CharacterPanel(view)];
  if (!last?.replay.cast.length) await followAddress(view, events);
  // The map comes last, since the others decide how much room it has.
  view.panels = [new Transport(view), character, new Charts(view), new Legend(view), events, map, addressKeeper(view)];
  for (const [id, key] of /** @type {const} */ ([["show-bubbles", "showsBubbles"], ["show-routes", "showsRoutes"], ["show-senses", "showsSenses"]])) {
    const box = byId(id, HTMLInputElement);
    box.onchange = () => view.set({ [key]: box.checked });
  }
  listenToKeys(view, map, events, character);
  window.onhashchange = () => followAddress(view, events);
  window.onresize = () => view.redraw();
  view.redraw();
  return view;
}

/** @param {Replay} replay */
function introduce({ facts: { title, seed, first, last, thinning }, cast, world }) {
  document.title = byId("title", HTMLElement).textContent = title;
  byId("subtitle", HTMLElement).textContent = `${seed === null ? "" : `seed ${seed} · `}${(last - first + 1).toLocaleString("en")} ticks`;
  byId("senses", HTMLElement).hidden = !world.single("sounds").values.length && !cast.some(({ tracks }) => tracks.single("senses").values.length);
  giveNotice(thinning ?? "");
}

async function start() {
  if (!document.getElementById("whole")) return;
  byId("broken", HTMLElement).remove();
  let view = await show(document);
  followServer(async (page) => {
    view = await show(page, view);
  });
}

start().catch((/** @type {unknown} */ error) => {
  giveNotice(`This replay cannot be shown: ${error}. It may be damaged, or the browser may be too old.`);
  console.error(error);
});
