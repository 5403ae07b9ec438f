// The replay's data: its shapes, unpacking it, and reading it at a tick.

/** @typedef {[number, number]} Point */
/** @typedef {{ block: number, rows: string[] }} Raster */
/** @typedef {Raster & { topology: string, size: Point, zones: { name: string, runs: [number, number, number][] }[] }} Terrain */
/** @typedef {Raster & { layer: string, most: number }} Heat */
/** @typedef {{ cells: Point[], shortest: Point[] | null }} Route */
/** @typedef {{ text: string, detail?: boolean, tick?: number }} Sentence */
/** @typedef {{ what: string, from: number, place: Point | null, importance: number, credence: number, emotions: Record<string, number> }} Memory */
/** @typedef {{ id: number, nodes: { parent: number | null, kind: string, summary: string, name?: string }[] }} Outline */
/** @typedef {{ node: number, status?: "running" | "success" | "failure", halted?: boolean, skipped?: boolean, values?: string, reading?: number, weighed?: { weight: number, odds: number } }} Mark */
/** @typedef {[name: string, hundredths: [value: number, threshold: number, executability: number], selected: number, goals: [string, number][]]} Behavior */
/** @typedef {{ option: string, considered: boolean, score: number, outcomes: { outcome: string, probability: number, own: number }[] }} Payoff */
/**
 * @typedef {{ brain: "tree", tree: number, nodes: Mark[] }
 *   | { brain: "network", behaviors: Behavior[] }
 *   | { brain: "dilemma", starts: string[], criterion: string, options: Payoff[] }
 *   | { brain: "strategy", starts: string[], strategy: string, state: string, options: { action: string, odds: number }[] }
 *   | { brain: "rule", starts: string[], reason: string }
 *   | { brain: "unknown" }} Brain
 */
/** @typedef {{ order: number, kind: string, text: string, who: string | null, target?: string, cause?: number }} News */
/** @typedef {{ from: number, to: number, text: string | null, id: string | null, what: string | null }} Step */
/** @typedef {{ teller: string, hearer: string, what: string, isBelieved: boolean, isFirstHand: boolean, isLie: boolean }} Telling */
/** @typedef {{ facing: Point, degrees: number, range: number, aware?: Record<string, number> }} Senses */
/** @typedef {{ moods: [string, number][], block: number, squares: [column: number, row: number, count: number, mood: number][] }} Census */
/** @typedef {{ name: string, side: string | null, thing: boolean, moods: string[] }} Card */
/** @typedef {{ title: string, seed: number | null, unit: string, first: number, last: number, thinning: string | null, isGrowing: boolean, calendar: { day: number, starts: string } | null, trees: Outline[], cast: Card[] }} Facts */
/** @typedef {Record<string, Record<string, { steps: number[], values: unknown[] }>>} Packed */
/**
 * What each group of tracks holds. Levels and relations are in hundredths.
 * @typedef {{ step: Step[], gossip: Telling[], pad: number, emotion: number, stat: number, coping: string, relation: number,
 *   memory: Memory | null, brain: Brain, heat: Heat, why: Sentence[] }} Groups
 */
/**
 * The tracks that stand alone.
 * @typedef {{ place: Point | null, mood: string, doing: [words: string, ending: string | null] | null, words: string[], route: Route | null, time: number, map: Terrain,
 *   answer: string, news: News[], senses: Senses, census: Census, sounds: [event: string, place: Point, range: number][] }} Singles
 */
/** @typedef {Card & { tracks: Tracks }} Someone */

/**
 * A value over time.
 * @template T
 */
export class Track {
  /** @param {number[]} steps the ticks from each change to the next @param {T[]} values */
  constructor(steps, values) {
    let tick = 0;
    this.ticks = steps.map((step) => (tick += step));
    this.values = values;
  }

  /** The position of the change that holds at `tick`, or −1. @param {number} tick */
  indexAt(tick) {
    return countUpTo(this.ticks.length, (index) => this.tickOf(index) <= tick) - 1;
  }

  /** @param {number} index */
  tickOf(index) {
    return this.ticks[index] ?? Infinity;
  }

  /** @param {number} tick */
  at(tick) {
    return this.values[this.indexAt(tick)];
  }
}

/**
 * All that a track of lists holds up to a tick, each with its own.
 * @template T
 * @param {Track<T[]> | undefined} track @param {number} [last]
 */
export function itemsOf(track, last = Infinity) {
  return track?.values.flatMap((items, index) => (track.tickOf(index) <= last ? items.map((item) => ({ ...item, tick: track.tickOf(index) })) : [])) ?? [];
}

export class Tracks {
  /** @type {Map<string, Map<string, Track<unknown>>>} */
  #groups = new Map();

  /** @param {Packed} packed */
  constructor(packed) {
    for (const [group, tracks] of Object.entries(packed)) {
      this.#groups.set(group, new Map(Object.entries(tracks).map(([name, { steps, values }]) => [name, new Track(steps, values)])));
    }
  }

  /** @template {keyof Groups} G @param {G} group */
  group(group) {
    return /** @type {Map<string, Track<Groups[G]>>} */ (this.#groups.get(group) ?? new Map());
  }

  /** @template {keyof Singles} S @param {S} name */
  single(name) {
    return /** @type {Track<Singles[S]>} */ (this.#groups.get("single")?.get(name) ?? new Track([], []));
  }
}

export class Replay {
  /** The last few that were unpacked. @type {Map<number, Tracks>} */
  #details = new Map();

  #page;
  #positions;

  /** @param {Document} page */
  static async open(page) {
    const { facts, tracks } = /** @type {{ facts: Facts, tracks: Packed[] }} */ (await unpack(page, "overview"));
    return new Replay(facts, tracks, page);
  }

  /** @param {Facts} facts @param {Packed[]} tracks one for each of the cast, and then the world's @param {Document} page */
  constructor(facts, tracks, page) {
    this.facts = facts;
    this.#page = page;
    this.#positions = new Map(facts.cast.flatMap(({ name, thing }, who) => (thing ? [] : [[name, who]])));
    this.world = new Tracks(tracks.at(-1) ?? {});
    /** @type {Someone[]} */
    this.cast = facts.cast.map((card, index) => ({ ...card, tracks: new Tracks(tracks[index] ?? {}) }));
    this.sides = [...new Set(this.cast.filter((one) => !one.thing).map((one) => one.side))];
  }

  /** Its position in the cast. @param {string | null | undefined} name */
  characterCalled(name) {
    return this.#positions.get(name ?? "");
  }

  /** What is known of one character beyond what the map shows. @param {number} who */
  async detail(who) {
    const detail = this.#details.get(who) ?? new Tracks(/** @type {Packed} */ (await unpack(this.#page, `detail-${who}`)));
    this.#details = new Map([...this.#details].slice(-3)).set(who, detail);
    return detail;
  }

  /** The game time, which is written down only for ticks in which something changed. @param {number} tick */
  timeAt(tick) {
    const clock = this.world.single("time");
    const index = Math.max(0, Math.min(clock.indexAt(tick), clock.ticks.length - 2));
    const [from = 0, to = from] = clock.values.slice(index, index + 2);
    return to === from ? from : from + ((to - from) * (tick - clock.tickOf(index))) / (clock.tickOf(index + 1) - clock.tickOf(index));
  }

  /** Such as `17.5 s`, or with a calendar `Day 2, 18:10`. @param {number} time */
  timeText(time) {
    const { calendar } = this.facts;
    if (calendar) {
      const [hour = 0, minute = 0] = calendar.starts.split(":").map(Number);
      const minutes = Math.floor((time * 1440) / calendar.day + 1e-6) + 60 * hour + minute;
      const [hours, rest] = [Math.floor(minutes / 60) % 24, minutes % 60].map((part) => String(part).padStart(2, "0"));
      return `Day ${Math.floor(minutes / 1440) + 1}, ${hours}:${rest}`;
    }
    return `${time.toFixed(this.facts.unit === "s" && time < 1000 ? 1 : 0)} ${this.facts.unit}`;
  }
}

/**
 * How many of a sorted list pass a test that all before them pass too.
 * @param {number} length @param {(index: number) => boolean} passes
 */
export function countUpTo(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Document} page @param {string} id that of an element with gzipped JSON in base64 @returns {Promise<unknown>} */
function unpack(page, id) {
  const text = atob(page.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
