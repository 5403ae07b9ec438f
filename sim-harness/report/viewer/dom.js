// Making elements. Text only ever goes in as text, so no name can be taken for markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {string} classes @param {Child[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * A button that acts as soon as it is pressed. During play it may have moved or been replaced by the time that it is let go.
 * @param {string} classes @param {() => void} act @param {Child[]} children
 */
export function button(classes, act, ...children) {
  const made = element("button", classes, ...children);
  // A finger may only mean to scroll, and the keyboard gives only a click.
  let hasActed = false;
  made.onpointerdown = (event) => {
    hasActed = event.pointerType === "mouse" && event.button === 0;
    if (hasActed) act();
  };
  made.onclick = () => {
    if (!hasActed) act();
    hasActed = false;
  };
  return made;
}

/** @param {string} text empty for none */
export function giveNotice(text) {
  Object.assign(byId("notice", HTMLElement), { textContent: text, hidden: !text });
}

/** @param {string} title @param {HTMLElement[]} rows */
export function titled(title, rows) {
  return rows.length ? [element("h3", "", title), ...rows] : [];
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Fills `holder` with buttons of which one is pressed.
 * @template {string} T
 * @param {HTMLElement} holder @param {readonly T[]} options @param {T} pressed @param {(option: T) => void} choose
 */
export function fillSwitch(holder, options, pressed, choose) {
  const labels = options.map(spaced);
  // Buttons that stay keep the keyboard's focus.
  if ([...holder.children].map((button) => button.textContent).join("\n") !== labels.join("\n")) {
    holder.replaceChildren(...labels.map((label) => element("button", "", label)));
  }
  holder.querySelectorAll("button").forEach((button, index) => {
    const option = options[index] ?? pressed;
    button.setAttribute("aria-pressed", String(option === pressed));
    button.onclick = () => choose(option);
  });
}

/**
 * Gives a canvas a pixel for each of the screen's, and returns a pen that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function penFor(canvas, width, height) {
  const [across, down] = [Math.max(1, Math.round(width * devicePixelRatio)), Math.max(1, Math.round(height * devicePixelRatio))];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

/** @param {number} pixels @param {number} [weight] */
export function font(pixels, weight = 400) {
  return `${weight} ${pixels}px system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", sans-serif`;
}

/** @param {string} name */
export function spaced(name) {
  return name.replaceAll("_", " ");
}

/** @param {number} value */
export function signed(value, places = 2) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(places)}`;
}

/** Returns a test for whether its arguments are other than the last time, so that only what changed is drawn again. */
export function changeWatch() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...now) => {
    const before = last;
    last = now;
    return before?.length !== now.length || now.some((value, index) => value !== before[index]);
  };
}
