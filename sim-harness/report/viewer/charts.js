// The chosen character's emotions, mood, stress and stats over the whole run.

import { Track } from "./data.js";
import { byId, changeWatch, element, font, penFor, spaced, svg } from "./dom.js";
import { INK, STROKES } from "./palette.js";

/** @typedef {import("./data.js").Track<number>} Levels */
/** @typedef {{ name: string, track: Levels, range: [number, number], text: (value: number) => string }} Curve */
/** @typedef {{ title: string, curves: Curve[], bands?: import("./data.js").Track<string> | undefined }} Lane */

const STRAINS = ["stress", "fatigue"];
const CURVES_A_LANE = 6;

export class Charts {
  #plots = byId("plots", HTMLElement);
  #playhead = byId("playhead", HTMLElement);
  #isStale = changeWatch();
  /** @type {{ curve: Curve, reading: HTMLElement }[]} */
  #readings = [];

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    const plots = this.#plots;
    const follow = (/** @type {PointerEvent} */ { pointerId, clientX }) => {
      const [{ left, width }, { first, last }] = [plots.getBoundingClientRect(), view.replay.facts];
      if (plots.hasPointerCapture(pointerId)) view.goTo(first + ((clientX - left) / width) * (last - first));
    };
    plots.onpointermove = follow;
    plots.onpointerdown = (event) => {
      plots.setPointerCapture(event.pointerId);
      follow(event);
    };
  }

  draw() {
    const { view } = this;
    if (this.#isStale(view.detail, innerWidth, innerHeight)) this.#lay();
    this.#playhead.style.left = `${100 * this.#share(view.instant)}%`;
    for (const { curve, reading } of this.#readings) reading.textContent = curve.text(curve.track.at(view.tick) ?? 0);
  }

  /** How far through the run `tick` is. @param {number} tick */
  #share(tick) {
    const { first, last } = this.view.replay.facts;
    return Math.min(1, (tick - first) / Math.max(1, last - first));
  }

  #lanes() {
    const { detail, chosen, replay } = this.view;
    /** @param {[number, number]} range @returns {(entry: [string, Levels]) => Curve} */
    const inHundredths = (range) => ([name, track]) => ({ name, track, range, text: (value) => (value / 100).toFixed(2).replace("-", "−") });
    const weight = (/** @type {Levels} */ track) => track.values.reduce(
      (sum, level, index) => sum + level * level * (Math.min(track.tickOf(index + 1), replay.facts.last + 1) - track.tickOf(index)), 0);
    const levels = [...detail.group("emotion")].filter(([, track]) => weight(track) > 0).sort((a, b) => weight(b[1]) - weight(a[1]));
    const axes = ["pleasure", "arousal", "dominance"];
    const pad = [...detail.group("pad")].sort((a, b) => axes.indexOf(a[0]) - axes.indexOf(b[0]));
    const stats = [...detail.group("stat")].filter(([, track]) => track.values.length > 1).map(([name, track]) => {
      /** @type {[number, number]} */
      const range = [track.values.reduce((a, b) => Math.min(a, b), 0), track.values.reduce((a, b) => Math.max(a, b), 1e-9)];
      return { name, track, range, text: String };
    });
    const strains = levels.filter(([name]) => STRAINS.includes(name)).map(inHundredths([0, 100]));
    const census = replay.world.single("census");
    const crowd = [...new Set(census.values.flatMap(({ moods }) => moods.map(([mood]) => mood)))].map((name) => {
      const share = (/** @type {[string, number][]} */ moods) => (100 * (moods.find(([mood]) => mood === name)?.[1] ?? 0)) / moods.reduce((sum, [, count]) => sum + count, 0);
      const track = new Track(census.ticks.map((tick, index) => tick - (census.ticks[index - 1] ?? 0)), census.values.map(({ moods }) => share(moods)));
      return { ...inHundredths([0, 100])([name, track]), text: (/** @type {number} */ value) => `${Math.round(value)}%` };
    });
    /** @type {Lane[]} */
    const lanes = [
      { title: "The whole crowd", curves: crowd },
      { title: "Emotions", curves: levels.filter(([name]) => !STRAINS.includes(name)).map(inHundredths([0, 100])) },
      { title: "Mood", curves: pad.map(inHundredths([-100, 100])), bands: chosen.tracks.single("mood") },
      { title: strains.length ? (stats.length ? "Stress and stats" : "Stress") : "Stats", curves: [...strains, ...stats], bands: detail.group("coping").get("mode") },
    ];
    return lanes.filter(({ curves }) => curves.some(({ track }) => track.values.some((value) => value !== 0))).map((lane) => ({ ...lane, curves: lane.curves.slice(0, CURVES_A_LANE) }));
  }

  #lay() {
    const lanes = this.#lanes().map((lane) => ({ lane, canvas: element("canvas", "") }));
    this.#readings = [];
    byId("lanes", HTMLElement).replaceChildren(...lanes.map(({ lane }) => element("div", "", element("h3", "", lane.title), ...lane.curves.map((curve, index) => {
      const [[colour, dashes] = [INK, []], reading] = [STROKES[index], element("b", "", "0.00")];
      this.#readings.push({ curve, reading });
      const sample = svg("svg", { width: 16, height: 4 }, svg("path", { d: "M0 2h16", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes.join(" ") || "none" }));
      return element("p", "", sample, element("span", "", spaced(curve.name)), reading);
    }))));
    this.#plots.replaceChildren(...lanes.map(({ canvas }) => canvas), this.#playhead);
    lanes.forEach(({ canvas }, index) => {
      // A lane grows to hold its labels.
      canvas.style.height = `${byId("lanes", HTMLElement).children[index]?.getBoundingClientRect().height}px`;
    });
    for (const { lane, canvas } of lanes) this.#plot(lane, canvas);
  }

  /** @param {Lane} lane @param {HTMLCanvasElement} canvas */
  #plot({ title, curves, bands }, canvas) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = penFor(canvas, width, height);
    Object.assign(canvas, { role: "img", ariaLabel: `${title} over time` });
    const places = this.view.chosen.tracks.single("place");
    const gone = places.values.at(-1) === null ? places.tickOf(places.values.length - 1) : Infinity;
    const across = (/** @type {number} */ tick) => width * this.#share(Math.min(tick, gone));
    const top = bands?.values.length ? 15 : 3;
    bands?.values.forEach((name, index) => {
      const [from, to, look] = [across(bands.tickOf(index)), across(bands.tickOf(index + 1)), this.view.looks.get(name)];
      Object.assign(pen, { fillStyle: look?.fill ?? "#e6e2d9", font: font(10, 600), textBaseline: "middle" });
      pen.fillRect(from, 0, Math.max(0.5, to - from - 1), 13);
      pen.fillStyle = look?.ink ?? INK;
      const label = [spaced(name), look?.letters ?? ""].find((label) => pen.measureText(label).width + 6 < to - from);
      pen.fillText(label ?? "", from + 4, 7);
    });
    if (curves.some(({ range }) => range[0] === -range[1])) {
      pen.fillStyle = "#0002";
      pen.fillRect(0, (top + height - 3) / 2, width, 1);
    }
    [...curves.entries()].reverse().forEach(([index, { track, range: [least, most] }]) => {
      const [colour, dashes] = STROKES[index] ?? [INK, []];
      const down = (/** @type {number} */ value) => height - 3 - ((value - least) / (most - least)) * (height - 3 - top);
      pen.beginPath();
      track.values.forEach((value, position) => {
        const tick = track.tickOf(position);
        pen.lineTo(across(Math.max(this.view.replay.facts.first, tick - 1)), down(track.values[position - 1] ?? (tick > this.view.replay.facts.first ? 0 : value)));
        pen.lineTo(across(tick), down(value));
      });
      pen.lineTo(across(gone), down(track.values.at(-1) ?? 0));
      // Dashes on a line that doubles back in every pixel cost much and show nothing.
      pen.setLineDash(track.values.length < 2 * width ? dashes : []);
      Object.assign(pen, { strokeStyle: colour, lineWidth: track.values.length < 2 * width ? 1.6 : 1, lineJoin: "round" });
      pen.stroke();
    });
  }
}
