// Under `watch`: asks the server for news, and shows its errors and what an edit changed.

import { byId, changeWatch, element } from "./dom.js";

/** @typedef {{ version: string, errors: string[], warnings: string[], changes: string[] }} Status */

const BETWEEN_QUESTIONS = 150;

/** @param {(page: Document) => Promise<void>} replace shows the replay in another page */
export async function followServer(replace) {
  let version = document.body.dataset.live;
  const [badge, isStale] = [byId("live", HTMLElement), changeWatch()];
  badge.hidden = version === undefined;
  while (version !== undefined) {
    try {
      const text = await (await fetch("/status")).text();
      const status = /** @type {Status} */ (JSON.parse(text));
      if (status.version !== version) {
        const page = new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html");
        await replace(page);
        version = page.body.dataset.live ?? "";
      }
      if (isStale(text)) report(status);
      Object.assign(badge, { className: status.errors.length ? "faulty" : "", textContent: status.errors.length ? "Last good run" : "Live" });
    } catch {
      Object.assign(badge, { className: "faulty", textContent: "No longer watched" });
    }
    await new Promise((resume) => setTimeout(resume, BETWEEN_QUESTIONS));
  }
}

/** @param {Status} status */
function report({ errors, warnings, changes }) {
  const holder = byId("report", HTMLElement);
  const lines = [
    ...errors.map((text) => element("p", "error", element("b", "", "Error "), text)),
    ...changes.map((text) => element("p", "change", text)),
    ...warnings.map((text) => element("p", "warning", element("b", "", "Warning "), text)),
  ];
  const close = Object.assign(element("button", "", "✕"), { ariaLabel: "Close", onclick: () => (holder.hidden = true) });
  holder.replaceChildren(close, element("h2", "", errors.length ? "The files have errors" : changes.length ? "What your edit changed" : "Warnings"), ...lines);
  holder.hidden = lines.length === 0;
}
