// The map: who is where, what they think and where they are going.

import { drawThoughts } from "./bubbles.js";
import { byId, changeWatch, font, penFor, spaced } from "./dom.js";
import { drawFootfall, drawHeat, drawTerrain } from "./ground.js";
import { Lattice } from "./lattice.js";
import { drawAwareness, drawCone, drawCrowd, drawRumour, drawSounds } from "./overlays.js";
import { INK, MOODLESS, MOST_LETTERED, ORANGE, SOFT, markerPath } from "./palette.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./view.js").View} View */
/** @typedef {{ who: number, one: import("./data.js").Someone, x: number, y: number, radius: number }} Spot */

/** With more in sight, only the chosen character gets a bubble and a route. */
const FEW_ENOUGH = 14;
/** How long what was said stays in a bubble, in game time. */
const WORDS_LAST = 4;

export class MapPanel {
  #canvas = byId("map", HTMLCanvasElement);
  #backdrop = document.createElement("canvas");
  #isBackdropStale = changeWatch();
  /** @type {Spot[]} */
  #spots = [];

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.lattice = new Lattice(view.replay);
    this.#listen();
  }

  /** @param {number} factor 0 fits the whole map @param {Point} [about] from the middle of the canvas */
  zoomBy(factor, about = this.#chosenOffset()) {
    const { camera } = this.view;
    const zoom = Math.max(1, Math.min(256, camera.zoom * factor));
    const moved = (/** @type {0 | 1} */ axis) => (zoom === 1 ? 0 : about[axis] + ((camera.pan[axis] - about[axis]) * zoom) / camera.zoom);
    Object.assign(camera, { pan: [moved(0), moved(1)], zoom, follows: true });
    this.view.redraw();
  }

  /** @returns {Point} */
  #chosenOffset() {
    const spot = this.#spots.find(({ who }) => who === this.view.who);
    return spot ? [spot.x - this.#canvas.clientWidth / 2, spot.y - this.#canvas.clientHeight / 2] : [0, 0];
  }

  /** Pans by as little as keeps the chosen character off the edges. @param {number} scale @param {Point} size */
  #follow(scale, size) {
    const [{ camera, chosen, tick }, { bounds }] = [this.view, this.lattice];
    const place = chosen.tracks.single("place").at(tick);
    if (!place || !camera.follows || camera.zoom === 1) return;
    const [x, y] = this.lattice.centre(place);
    /** @type {Point} */
    const offset = [(x - bounds.left - bounds.width / 2) * scale, (y - bounds.top - bounds.height / 2) * scale];
    for (const axis of /** @type {const} */ ([0, 1])) {
      camera.pan[axis] = Math.max(-0.35 * size[axis], Math.min(0.35 * size[axis], camera.pan[axis] + offset[axis])) - offset[axis];
    }
  }

  draw() {
    const { view, lattice } = this;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const { bounds } = lattice;
    const scale = Math.max(1e-6, Math.min((width - 16) / bounds.width, (height - 16) / bounds.height, 56)) * this.view.camera.zoom;
    this.#follow(scale, [width, height]);
    const left = width / 2 + this.view.camera.pan[0] - (bounds.left + bounds.width / 2) * scale;
    const top = height / 2 + this.view.camera.pan[1] - (bounds.top + bounds.height / 2) * scale;
    /** @param {Point} centre @returns {Point} */
    const onScreen = ([x, y]) => [left + x * scale, top + y * scale];
    /** @param {CanvasRenderingContext2D} pen @param {() => void} draw */
    const inCells = (pen, draw) => {
      pen.save();
      pen.transform(scale, 0, 0, scale, left, top);
      draw();
      pen.restore();
    };

    const map = view.replay.world.single("map").at(view.tick);
    if (this.#isBackdropStale(map, width, height, scale, left, top, devicePixelRatio)) {
      const pen = penFor(this.#backdrop, width, height);
      if (map) inCells(pen, () => drawTerrain(pen, lattice, map, scale));
    }
    const pen = penFor(this.#canvas, width, height);
    pen.drawImage(this.#backdrop, 0, 0, width, height);
    const heat = view.heat();
    if (heat) inCells(pen, () => drawHeat(pen, lattice, heat));
    if (view.layer === "footfall") inCells(pen, () => drawFootfall(pen, lattice, view.chosen.tracks.single("place"), view.tick));

    const scene = { view, pen, scale, locate: (/** @type {Point} */ place) => onScreen(lattice.centre(place)) };
    if (view.layer === "crowd") drawCrowd(scene);

    const radius = Math.max(view.replay.cast.length <= MOST_LETTERED ? 7.5 : 4.5, Math.min(15, scale * 0.38 + (view.replay.cast.length <= FEW_ENOUGH ? 2 : 0)));
    const everyone = this.#place(onScreen, radius);
    this.#spots = everyone.filter(({ x, y }) => x > 0 && y > 0 && x < width && y < height);
    const characters = this.#spots.filter(({ one }) => !one.thing);
    const isShown = (/** @type {Spot} */ { who }) => who === view.who || characters.length <= FEW_ENOUGH;
    if (view.showsSenses) {
      everyone.filter(isShown).forEach((spot) => drawCone(scene, spot));
      drawSounds(scene);
      everyone.filter(isShown).forEach((spot) => drawAwareness(scene, spot, everyone));
    }
    if (view.showsRoutes) everyone.filter(isShown).forEach((spot) => this.#drawRoute(pen, spot, onScreen));
    const zoneLabels = map && map.zones.length <= 24 ? this.#nameZones(pen, map, onScreen) : [];
    if (view.tab === "Mind") this.#drawMemories(pen, onScreen);
    if (view.tab === "Everyone") drawRumour(scene, everyone);
    this.#spots.forEach((spot) => this.#drawMarker(pen, spot));
    const chosen = this.#spots.find(({ who }) => who === view.who);
    this.#canvas.ariaLabel = `The map${chosen ? `, with ${chosen.one.name} in view` : ""}. Click a character to choose it.`;
    if (!view.showsBubbles) return;
    const thinkers = this.#spots.filter((spot) => isShown(spot) && (!spot.one.thing || this.#spots.length <= FEW_ENOUGH));
    thinkers.sort((a, b) => Number(b.who === view.who) - Number(a.who === view.who) || Number(a.one.thing) - Number(b.one.thing));
    const thoughts = thinkers.map(({ who, one, x, y }) => ({ x, y, radius, name: one.name, text: this.#thought(one), isChosen: who === view.who }));
    const markers = this.#spots.map(({ x, y }) => ({ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius }));
    drawThoughts(pen, thoughts, [...markers, ...zoneLabels], { left: 0, top: 0, width, height });
  }

  /**
   * Where everyone present is, gliding between ticks. Those who share a cell stand round it.
   * @param {(centre: Point) => Point} onScreen @param {number} radius
   */
  #place(onScreen, radius) {
    const { replay, tick, instant } = this.view;
    /** @type {Map<string, Spot[]>} */
    const cells = new Map();
    replay.cast.forEach((one, who) => {
      const places = one.tracks.single("place");
      const here = places.at(tick);
      if (!here) return;
      const [from, to] = [this.lattice.centre(here), this.lattice.centre(places.at(tick + 1) ?? here)];
      const share = Math.hypot(to[0] - from[0], to[1] - from[1]) < 4 ? instant - tick : 0;
      const [x, y] = onScreen([from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]);
      cells.set(String(here), [...(cells.get(String(here)) ?? []), { who, one, x, y, radius }]);
    });
    const spots = [...cells.values()].flatMap((fellows) => fellows.map((spot, index) => {
      if (fellows.length === 1) return spot;
      const [angle, reach] = [(2 * Math.PI * index) / fellows.length + Math.PI / 4, radius * 0.55];
      return { ...spot, x: spot.x + reach * Math.cos(angle), y: spot.y + reach * Math.sin(angle), radius: Math.max(Math.min(radius, 7), radius * 0.7) };
    }));
    return spots.sort((a, b) => Number(a.who === this.view.who) - Number(b.who === this.view.who));
  }

  /** @param {import("./data.js").Someone} one */
  #thought(one) {
    const { replay, tick } = this.view;
    const words = one.tracks.single("words");
    const last = words.indexAt(tick);
    const isSpeaking = last >= 0 && replay.timeAt(tick) - replay.timeAt(words.tickOf(last)) < WORDS_LAST;
    // An action that ends in this tick was still at work in it.
    const doing = [tick, tick - 1].map((tick) => one.tracks.single("doing").at(tick)).find((doing) => doing?.[1] === null);
    return isSpeaking ? `“${words.values[last]?.at(-1)}”` : doing?.[0] ?? "";
  }

  /** @param {CanvasRenderingContext2D} pen @param {Spot} spot */
  #drawMarker(pen, { who, one, x, y, radius }) {
    const { view } = this;
    if (one.thing) {
      pen.fillStyle = SOFT;
      pen.fill(markerPath(4, x, y + radius * 0.1, radius * 0.5));
      return;
    }
    const look = view.looks.get(one.tracks.single("mood").at(view.tick) ?? "") ?? MOODLESS;
    const side = view.replay.sides.indexOf(one.side);
    if (who === view.who) {
      Object.assign(pen, { strokeStyle: INK, fillStyle: "#fff", lineWidth: 2 });
      const ring = markerPath(side, x, y, radius + 3.5);
      pen.fill(ring);
      pen.stroke(ring);
    }
    const marker = markerPath(side, x, y, radius);
    Object.assign(pen, { fillStyle: look.fill, strokeStyle: INK, lineWidth: 1 });
    pen.fill(marker);
    pen.stroke(marker);
    const [text, size] = radius < 6.5 ? [look.sign, 2 * radius] : [look.letters, Math.max(8, radius * 0.95)];
    Object.assign(pen, { fillStyle: look.ink, font: font(Math.round(size), 700), textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x, y + 0.5);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Spot} spot @param {(centre: Point) => Point} onScreen */
  #drawRoute(pen, { who, one }, onScreen) {
    const route = one.tracks.single("route").at(this.view.tick);
    if (!route) return;
    /** @param {Point[]} cells @param {string} colour @param {number} width @param {number[]} dashes */
    const stroke = (cells, colour, width, dashes = []) => {
      pen.beginPath();
      for (const cell of cells) pen.lineTo(...onScreen(this.lattice.centre(cell)));
      Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "round" });
      pen.setLineDash(dashes);
      pen.stroke();
      pen.setLineDash([]);
    };
    const here = String(one.tracks.single("place").at(this.view.tick));
    const walked = Math.max(0, route.cells.findIndex((cell) => String(cell) === here));
    const isChosen = who === this.view.who;
    if (isChosen && route.shortest) stroke(route.shortest, INK, 1.5, [1, 5]);
    if (isChosen) stroke(route.cells.slice(0, walked + 1), `${INK}40`, 2.5);
    stroke(route.cells.slice(walked), isChosen ? INK : `${INK}50`, isChosen ? 2.5 : 1.5);
  }

  /** @param {CanvasRenderingContext2D} pen @param {(centre: Point) => Point} onScreen */
  #drawMemories(pen, onScreen) {
    for (const { place, importance } of this.view.memories()) {
      if (!place) continue;
      pen.beginPath();
      pen.arc(...onScreen(this.lattice.centre(place)), 6 + 16 * importance, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: ORANGE, lineWidth: 1.5 });
      pen.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {import("./data.js").Terrain} map @param {(centre: Point) => Point} onScreen */
  #nameZones(pen, map, onScreen) {
    Object.assign(pen, { font: font(10, 600), fillStyle: "#00654a", strokeStyle: "#ffffffd0", lineWidth: 3, lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    return map.zones.flatMap(({ name, runs }) => {
      const [column, row, length] = runs[0] ?? [];
      if (column === undefined || row === undefined || !length) return [];
      const [x, y] = onScreen(this.lattice.centre([column + (length - 1) / 2, row]));
      const { width } = pen.measureText(spaced(name));
      pen.strokeText(spaced(name), x, y);
      pen.fillText(spaced(name), x, y);
      return [{ left: x - width / 2, top: y - 6, width, height: 12 }];
    });
  }

  /** @param {MouseEvent} event */
  #under({ offsetX, offsetY }) {
    const apart = (/** @type {Spot} */ { x, y }) => Math.hypot(x - offsetX, y - offsetY);
    return this.#spots.filter((spot) => !spot.one.thing && apart(spot) < 20).sort((a, b) => apart(a) - apart(b))[0];
  }

  #listen() {
    const canvas = this.#canvas;
    let dragged = 0;
    canvas.onpointerdown = ({ pointerId }) => {
      canvas.setPointerCapture(pointerId);
      dragged = 0;
    };
    canvas.onpointermove = (event) => {
      const spot = this.#under(event);
      canvas.style.cursor = spot ? "pointer" : this.view.camera.zoom > 1 ? "grab" : "";
      canvas.title = spot?.one.name ?? "";
      if (!canvas.hasPointerCapture(event.pointerId) || this.view.camera.zoom === 1) return;
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      const { camera } = this.view;
      Object.assign(camera, { pan: [camera.pan[0] + event.movementX, camera.pan[1] + event.movementY], follows: dragged < 5 });
      this.view.redraw();
    };
    canvas.onclick = (event) => {
      const spot = this.#under(event);
      if (spot && dragged < 5) this.view.choose(spot.who);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2]);
    };
  }
}
