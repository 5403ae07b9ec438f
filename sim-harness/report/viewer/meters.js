// A labelled number with a bar beside it.

import { element } from "./dom.js";
import { BLUE, ORANGE } from "./palette.js";

/**
 * `share` is from 0 to 1, or if the bar `isSigned` from −1 to 1, with 0 in its middle.
 * @param {{ label: string, share: number, text: string, isSigned?: boolean, isChosen?: boolean, note?: string }} row
 */
export function meterRow({ label, share, text, isSigned = false, isChosen = false, note = "" }) {
  const bar = element("i", "");
  const length = Math.min(1, Math.abs(share)) * (isSigned ? 50 : 100);
  Object.assign(bar.style, { width: `${length}%`, left: `${isSigned ? 50 - (share < 0 ? length : 0) : 0}%`, background: share < 0 ? ORANGE : BLUE });
  const name = element("span", "", isChosen && "▶ ", label);
  return element("div", isChosen ? "row chosen" : "row", name, element("span", "meter", bar), element("b", "", text), note && element("small", "", note));
}
