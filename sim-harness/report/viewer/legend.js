// The switch for the map's heat layers, and the key to its signs.

import { byId, changeWatch, element, fillSwitch, spaced } from "./dom.js";
import { GROUND_KEYS } from "./ground.js";
import { BLUE, MOST_LETTERED, ORANGE, SIDE_SIGNS, moodToken } from "./palette.js";

export class Legend {
  #isStale = changeWatch();

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    const { sides, world } = view.replay;
    const rows = world.single("map").values.flatMap((map) => map.rows);
    const grounds = GROUND_KEYS.filter(({ letter }) => rows.some((row) => row.includes(letter)));
    this.fixed = [
      ...[...view.looks].map(([mood, look]) => element("span", "", moodToken(look), view.replay.cast.length > MOST_LETTERED && look.sign && moodToken({ ...look, letters: look.sign }), spaced(mood))),
      ...(sides.length > 1 ? sides : []).map((side, index) => element("span", "", `${SIDE_SIGNS[index % SIDE_SIGNS.length]} ${side ?? "others"}`)),
      ...(grounds.length > 1 ? grounds : []).map(({ fill, meaning }) => element("span", "", swatch(fill, 12), meaning)),
    ];
  }

  draw() {
    const { view } = this;
    const [heat, route] = [view.heat(), view.chosen.tracks.single("route").at(view.tick)];
    if (!this.#isStale(view.detail, view.layer, heat, !route?.shortest, view.tab, view.showsSenses, view.rumour)) return;
    fillSwitch(byId("layers", HTMLElement), view.layers(), view.layer, (layer) => view.set({ layer }));
    const has = (/** @type {RegExp} */ letters) => heat?.rows.some((row) => letters.test(row));
    const ramp = (/** @type {string} */ colour, /** @type {string} */ text) => element("span", "", swatch(`linear-gradient(90deg, ${colour}10, ${colour}b3)`, 44), text);
    const keys = [
      heat && has(/[a-t]/) && ramp(ORANGE, `dearer${has(/t/) ? `, up to +${heat.most.toFixed(1)} a cell` : ""}`),
      heat && has(/[A-T]/) && ramp(BLUE, `cheaper${has(/T/) ? `, down to −${heat.most.toFixed(1)} a cell` : ""}`),
      view.layer === "footfall" && ramp(BLUE, "time spent there"),
      view.layer === "crowd" && element("span", "", "▦ commonest mood"),
      view.showsSenses && !byId("senses", HTMLElement).hidden && element("span", "", "◔ sight  ◌ sound  ? growing aware  ! aware"),
      view.tab === "Everyone" && view.rumour && element("span", "", "→ told"),
      route?.shortest && element("span", "", "┈ the shortest way"),
      view.tab === "Mind" && view.memories().length > 0 && element("span", "", "◯ memories"),
    ];
    byId("legend", HTMLElement).replaceChildren(...keys.filter((key) => !!key), ...this.fixed);
  }
}

/** @param {string} background @param {number} width */
function swatch(background, width) {
  const ramp = element("span", "ramp");
  Object.assign(ramp.style, { background, width: `${width}px` });
  return ramp;
}
