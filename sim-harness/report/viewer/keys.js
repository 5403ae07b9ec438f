// The keyboard.

import { TABS } from "./view.js";

/** The control that Tab last led to. Whoever has tabbed to one expects its own keys, and whoever clicked it does not. @type {EventTarget | null} */
let tabbedTo = null;

/**
 * @param {import("./view.js").View} view @param {import("./map.js").MapPanel} map
 * @param {import("./events.js").EventList} events @param {import("./character.js").CharacterPanel} character
 */
export function listenToKeys(view, map, events, character) {
  const nextLayer = () => view.set({ layer: view.layers()[view.layers().indexOf(view.layer) + 1] ?? "none" });
  const step = (/** @type {1 | -1} */ direction) => (tabbedTo === events.scroll && document.activeElement === tabbedTo ? events.step(direction, true) : character.step(direction));
  /** @type {Record<string, (ticks: number) => void>} */
  const keys = {
    " ": () => view.togglePlay(),
    ArrowLeft: (ticks) => view.goTo(view.tick - ticks),
    ArrowRight: (ticks) => view.goTo(view.tick + ticks),
    Home: () => view.goTo(0),
    End: () => view.goTo(Infinity),
    ArrowUp: () => step(-1),
    ArrowDown: () => step(1),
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
  window.onkeydown = (event) => {
    const { key, target } = event;
    const owners = key === " " ? "button, summary, select, [type=checkbox]" : ["ArrowUp", "ArrowDown"].includes(key) ? "select, #panel" : "";
    const isTaken = owners && target === tabbedTo && target instanceof Element && target.matches(owners);
    if (!keys[key] || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[key](event.shiftKey ? 10 : 1);
  };
  window.onkeyup = ({ key, target }) => {
    if (key === "Tab") tabbedTo = target;
  };
  window.onpointerdown = () => {
    tabbedTo = null;
  };
}
