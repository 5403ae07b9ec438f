// Opens the replay, and joins its panels to the keyboard and the address bar.

import { CharacterPanel } from "./character.js";
import { Charts } from "./charts.js";
import { Replay } from "./data.js";
import { byId } from "./dom.js";
import { EventList } from "./events.js";
import { Legend } from "./legend.js";
import { MapPanel } from "./map.js";
import { Transport } from "./transport.js";
import { TABS, View } from "./view.js";

async function start() {
  const view = new View(await Replay.open());
  const [map, events, character] = [new MapPanel(view), new EventList(view), new CharacterPanel(view)];
  introduce(view.replay);
  await followAddress(view, events);
  // The map comes last, since the others decide how much room it has.
  view.panels = [new Transport(view), character, new Charts(view), new Legend(view), events, map, addressKeeper(view)];
  for (const [id, key] of /** @type {const} */ ([["show-bubbles", "showsBubbles"], ["show-routes", "showsRoutes"]])) {
    const box = byId(id, HTMLInputElement);
    box.onchange = () => view.set({ [key]: box.checked });
  }
  listenToKeys(view, map, events, character);
  addEventListener("hashchange", () => followAddress(view, events));
  addEventListener("resize", () => view.redraw());
  view.redraw();
}

/** @param {Replay} replay */
function introduce({ facts: { title, seed, first, last, thinning } }) {
  byId("title", HTMLElement).textContent = title;
  byId("subtitle", HTMLElement).textContent = `${seed === null ? "" : `seed ${seed} · `}${(last - first + 1).toLocaleString("en")} ticks`;
  if (thinning) giveNotice(thinning);
}

/** @param {string} text */
function giveNotice(text) {
  Object.assign(byId("notice", HTMLElement), { textContent: text, hidden: false });
}

/**
 * An address such as `#tick=35&who=Archer` says where to look. Without one, whoever has the first turning point is chosen.
 * @param {View} view @param {EventList} events
 */
async function followAddress(view, events) {
  const [address, { cast }] = [new URLSearchParams(location.hash.slice(1)), view.replay];
  const named = cast.findIndex(({ name }) => name.toLowerCase() === address.get("who")?.toLowerCase());
  const who = named >= 0 ? named : events.key.find(({ who }) => who !== null)?.who ?? cast.findIndex(({ thing }) => !thing);
  if (who >= 0) await view.choose(who);
  view.goTo(Number(address.get("tick")) || 0);
}

/** Keeps the address at what is shown, so that it can be passed on. @param {View} view */
function addressKeeper(view) {
  let timer = 0;
  const keep = () => history.replaceState(null, "", `#${new URLSearchParams({ tick: String(view.tick), who: view.chosen.name })}`);
  return {
    draw() {
      clearTimeout(timer);
      timer = setTimeout(keep, 400);
    },
  };
}

/** @param {View} view @param {MapPanel} map @param {EventList} events @param {CharacterPanel} character */
function listenToKeys(view, map, events, character) {
  const nextLayer = () => view.set({ layer: view.layers()[view.layers().indexOf(view.layer) + 1] ?? "none" });
  /** @type {Record<string, (ticks: number) => void>} */
  const keys = {
    " ": () => view.togglePlay(),
    ArrowLeft: (ticks) => view.goTo(view.tick - ticks),
    ArrowRight: (ticks) => view.goTo(view.tick + ticks),
    Home: () => view.goTo(0),
    End: () => view.goTo(Infinity),
    ArrowUp: () => character.step(-1),
    ArrowDown: () => character.step(1),
    ",": () => events.step(-1),
    ".": () => events.step(1),
    l: nextLayer,
    L: nextLayer,
    "+": () => map.zoomBy(1.5),
    "=": () => map.zoomBy(1.5),
    "-": () => map.zoomBy(1 / 1.5),
    0: () => map.zoomBy(0),
    ...Object.fromEntries(TABS.map((tab, index) => [index + 1, () => view.set({ tab })])),
  };
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Whoever has tabbed to a control expects its own keys.
    const isTaken = target instanceof Element && (target.matches("select") && !["ArrowLeft", "ArrowRight"].includes(key)
      || key === " " && target.matches(":is(button, summary, [type=checkbox]).tabbed-to")
      || ["ArrowUp", "ArrowDown"].includes(key) && target.matches("#panel.tabbed-to"));
    if (!keys[key] || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[key](event.shiftKey ? 10 : 1);
  });
  // A key press makes any focus visible, so this has to be noted as the focus arrives.
  addEventListener("focusin", ({ target }) => target instanceof Element && target.classList.toggle("tabbed-to", target.matches(":focus-visible")));
}

start().catch((/** @type {unknown} */ error) => {
  giveNotice(`This replay cannot be shown: ${error}. It may be cut short, or the browser may be from before 2023.`);
  console.error(error);
});
