// What is being looked at: the tick, the character and the switches. Every panel is drawn from this.

import { Tracks } from "./data.js";
import { moodLooks } from "./palette.js";

export const TABS = /** @type {const} */ (["Why", "Brain", "Mind", "Everyone"]);
export const FILTERS = /** @type {const} */ (["Key", "Story", "Chosen"]);

export class View {
  /** @type {(typeof TABS)[number]} */
  tab = "Why";
  /** @type {(typeof FILTERS)[number]} */
  filter = "Story";
  layer = "none";
  showsBubbles = true;
  showsRoutes = true;
  showsSenses = true;
  /** The id of the event whose rumour the map shows. */
  rumour = "";
  /** The parts of the panel that have been unfolded. @type {Set<string>} */
  unfolded = new Set();
  /** The map's. It follows the chosen character until it is dragged. @type {{ zoom: number, pan: import("./data.js").Point, follows: boolean }} */
  camera = { zoom: 1, pan: [0, 0], follows: true };
  isPlaying = false;
  /** Game seconds to a second. */
  speed = 4;
  /** The chosen character's position in the cast. */
  who = 0;
  detail = new Tracks({});
  /** @type {{ draw(): void }[]} */
  panels = [];
  #wanted = 0;
  #isDue = false;
  #lastFrame = 0;

  /** @param {import("./data.js").Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.looks = moodLooks(replay);
    if (replay.world.single("census").values.length) this.layer = "crowd";
    /** The tick, with a fraction while it plays. */
    this.instant = replay.facts.first;
  }

  get tick() {
    return Math.floor(this.instant);
  }

  /** @returns {import("./data.js").Someone} */
  get chosen() {
    return this.replay.cast[this.who] ?? { name: "Nobody", side: null, thing: false, moods: [], tracks: new Tracks({}) };
  }

  layers() {
    return ["none", ...(this.replay.world.single("census").values.length ? ["crowd"] : []), ...this.detail.group("heat").keys(), "footfall"];
  }

  heat() {
    return this.detail.group("heat").get(this.layer)?.at(this.tick);
  }

  /** The chosen character's, most important first. */
  memories() {
    const held = [...this.detail.group("memory").values()].flatMap((track) => track.at(this.tick) ?? []);
    return held.sort((a, b) => b.importance - a.importance);
  }

  /** @param {Partial<Pick<View, "tab" | "filter" | "layer" | "showsBubbles" | "showsRoutes" | "showsSenses" | "rumour" | "speed">>} switches */
  set(switches) {
    Object.assign(this, switches);
    this.redraw();
  }

  /** @param {number} tick */
  goTo(tick) {
    const { first, last } = this.replay.facts;
    this.instant = Math.max(first, Math.min(last, Math.round(tick)));
    this.isPlaying = false;
    this.redraw();
  }

  togglePlay() {
    if (this.isPlaying) return this.goTo(this.tick);
    if (this.tick === this.replay.facts.last) this.instant = this.replay.facts.first;
    this.isPlaying = true;
    this.#lastFrame = performance.now();
    this.redraw();
  }

  /** @param {number} who */
  async choose(who) {
    this.#wanted = who;
    const detail = await this.replay.detail(who);
    // Another may have been asked for while this one was unpacked.
    if (this.#wanted !== who) return;
    const hadHeat = this.detail.group("heat").size > 0;
    [this.who, this.detail, this.camera.follows] = [who, detail, true];
    if (!this.layers().includes(this.layer) || (this.layer === "none" && !hadHeat)) this.layer = [...detail.group("heat").keys()][0] ?? "none";
    this.redraw();
  }

  /** Looks at the same tick and character as the `last` did in an earlier replay. At the end of one that has grown, it stays at the end. @param {View} last */
  async takeOver(last) {
    const who = this.replay.characterCalled(last.chosen.name) ?? this.replay.cast.findIndex(({ thing }) => !thing);
    if (who >= 0) await this.choose(who);
    const { tab, filter, layer, showsBubbles, showsRoutes, showsSenses, rumour, unfolded, camera, speed, isPlaying } = last;
    Object.assign(this, { tab, filter, showsBubbles, showsRoutes, showsSenses, rumour, unfolded, camera, speed }, this.layers().includes(layer) && { layer });
    this.goTo(last.replay.facts.isGrowing && last.tick === last.replay.facts.last ? Infinity : last.tick);
    if (isPlaying) this.togglePlay();
    Object.assign(last, { panels: [], isPlaying: false });
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame((now) => {
      this.#isDue = false;
      if (this.isPlaying) this.#advance(now);
      for (const panel of this.panels) panel.draw();
    });
  }

  /** @param {number} now in milliseconds */
  #advance(now) {
    const { replay } = this;
    const { first, last, unit } = replay.facts;
    const duration = replay.timeAt(last) - replay.timeAt(first);
    const ticksASecond = unit === "s" && duration > 0 ? (last - first) / duration : 10;
    // A hidden page gets no frames, and should not leap when it is shown again.
    const seconds = Math.max(0, Math.min(0.25, (now - this.#lastFrame) / 1000));
    this.#lastFrame = now;
    this.instant = Math.min(last, this.instant + seconds * this.speed * ticksASecond);
    this.isPlaying = this.instant < last;
    this.redraw();
  }
}
