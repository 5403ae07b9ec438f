// Play, pause, the scrubber and the clock.

import { byId, changeWatch, element } from "./dom.js";

export class Transport {
  #play = byId("play", HTMLButtonElement);
  #scrubber = byId("scrubber", HTMLInputElement);
  #isStale = changeWatch();

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    const speed = byId("speed", HTMLSelectElement);
    Object.assign(this.#scrubber, { min: view.replay.facts.first, max: view.replay.facts.last });
    this.#scrubber.oninput = () => view.goTo(this.#scrubber.valueAsNumber);
    this.#play.onclick = () => view.togglePlay();
    speed.onchange = () => view.set({ speed: Number(speed.value) });
  }

  draw() {
    const { replay, tick, isPlaying } = this.view;
    if (!this.#isStale(tick, isPlaying)) return;
    const time = replay.timeText(replay.timeAt(tick));
    this.#scrubber.valueAsNumber = tick;
    this.#scrubber.ariaValueText = `${time}, tick ${tick}`;
    this.#play.classList.toggle("playing", isPlaying);
    this.#play.ariaLabel = isPlaying ? "Pause" : "Play";
    byId("clock", HTMLElement).replaceChildren(element("b", "", time), " ", element("span", "quiet", `tick ${tick}`));
  }
}
