// A brain, lit as it stood at one tick.

import { element, signed, spaced, svg } from "./dom.js";
import { meterRow } from "./meters.js";
import { BLUE, INK, ORANGE, SOFT } from "./palette.js";

const GLYPHS = { running: "▶", success: "✓", failure: "✗", halted: "■", idle: "·" };
/** In a larger tree, a branch that was not entered is folded. */
const SMALL_TREE = 80;

/** @param {import("./data.js").Brain} brain @param {import("./data.js").Outline[]} trees @returns {Element[]} */
export function drawBrain(brain, trees) {
  switch (brain.brain) {
    case "tree": {
      const outline = trees.find(({ id }) => id === brain.tree);
      return outline ? [drawTree(outline, brain.nodes), element("p", "quiet", "▶ running  ✓ succeeded  ✗ failed  ■ halted  · not reached")] : [];
    }
    case "network":
      return [drawNetwork(brain.behaviors), element("p", "quiet", "A solid line helps and a dashed one hinders. A behavior starts when its bar passes the mark.")];
    case "dilemma": {
      const most = Math.max(1e-6, ...brain.options.map(({ score }) => Math.abs(score)));
      return [element("p", "quiet", `Weighed by the criterion “${spaced(brain.criterion)}”.`), ...brain.options.map(({ option, considered, score, outcomes }) => meterRow({
        label: spaced(option), isSigned: true, isChosen: brain.starts.includes(option),
        share: considered ? score / most : 0,
        text: considered ? signed(score, 3) : "",
        note: considered ? outcomes.map(({ outcome, probability, own }) => `${percent(probability)} ${spaced(outcome)} ${signed(own, 3)}`).join(", ") : "not considered",
      }))];
    }
    case "strategy":
      return [element("p", "quiet", `“${spaced(brain.strategy)}” in the state ${spaced(brain.state)}.`), ...brain.options.map(({ action, odds }) => (
        meterRow({ label: spaced(action), share: odds, text: percent(odds), isChosen: brain.starts.includes(action) })
      ))];
    case "rule":
      return [element("p", "", `“${brain.starts.map(spaced).join(", ")}”, because ${brain.reason}.`)];
    default:
      return [];
  }
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {import("./data.js").Outline} outline @param {import("./data.js").Mark[]} marks */
function drawTree({ nodes }, marks) {
  const [root, byNode] = [element("ul", "tree"), new Map(marks.map((mark) => [mark.node, mark]))];
  /** The list for each node's children, if they are shown. @type {Map<number, HTMLElement>} */
  const lists = new Map();
  nodes.forEach(({ parent, kind, summary, name }, index) => {
    const list = parent === null ? root : lists.get(parent);
    if (!list) return;
    const mark = byNode.get(index);
    const state = mark?.status ?? (mark?.halted ? "halted" : "idle");
    const isScored = nodes[parent ?? 0]?.kind === "utility_selector";
    const remarks = [
      mark?.reading !== undefined && `reads ${mark.reading.toFixed(2)}`,
      mark?.values,
      mark?.skipped && "skipped",
      mark?.weighed && (isScored ? `score ${mark.weighed.weight.toFixed(2)}` : `odds ${percent(mark.weighed.odds)}`),
    ].filter((remark) => !!remark).join(", ");
    const hasChildren = nodes[index + 1]?.parent === index;
    const isFolded = hasChildren && state === "idle" && nodes.length > SMALL_TREE;
    const label = `${name ? `${name}: ` : ""}${spaced(summary)}${kind === "condition" ? "?" : ""}${isFolded ? " …" : ""}`;
    const row = element("div", `node ${state}`, element("i", "", GLYPHS[state]), element("span", "", label), remarks && element("small", "", remarks));
    row.title = state === "idle" ? "not reached" : state;
    const children = hasChildren && !isFolded && element("ul", "");
    if (children) lists.set(index, children);
    list.append(element("li", "", row, children));
  });
  return root;
}

/** Goals on the left feed the behaviors on the right. @param {import("./data.js").Behavior[]} behaviors */
function drawNetwork(behaviors) {
  const [width, step, goalEdge, behaviorEdge, barWidth] = [360, 40, 104, 176, 170];
  const goals = [...new Set(behaviors.flatMap(([, , , given]) => given.map(([goal]) => goal)))].sort();
  const height = step * Math.max(goals.length, behaviors.length);
  const level = (/** @type {number} */ index, /** @type {number} */ count) => ((index + 0.5) * height) / count;
  const most = Math.max(1, ...behaviors.flatMap(([, [value, threshold]]) => [value, threshold * 1.25]));
  const label = (/** @type {string} */ name, /** @type {number} */ room) => [
    svg("tspan", { "font-size": `${Math.min(1, room / [...name].length)}em` }, spaced(name)), svg("title", {}, name),
  ];
  const links = behaviors.flatMap(([, , , given], index) => given.filter(([, amount]) => amount !== 0).map(([goal, amount]) => {
    const [from, to, middle] = [level(goals.indexOf(goal), goals.length), level(index, behaviors.length), (goalEdge + behaviorEdge) / 2];
    return svg("path", {
      d: `M${goalEdge} ${from}C${middle} ${from} ${middle} ${to} ${behaviorEdge} ${to}`, fill: "none", stroke: amount > 0 ? BLUE : ORANGE,
      "stroke-width": 1 + Math.min(5, Math.abs(amount) / 15), "stroke-dasharray": amount > 0 ? "none" : "4 3",
    }, svg("title", {}, signed(amount / 100)));
  }));
  const sources = goals.map((goal, index) => svg("g", { transform: `translate(0 ${level(index, goals.length)})` },
    svg("rect", { y: -12, width: goalEdge, height: 24, rx: 12, fill: "#e6f0f8" }),
    svg("text", { x: goalEdge / 2, y: 4, "text-anchor": "middle", fill: INK }, ...label(goal, 15))));
  const sinks = behaviors.map(([name, [value, threshold, executability], selected], index) => svg("g",
    { class: selected ? "behavior selected" : "behavior", transform: `translate(${behaviorEdge} ${level(index, behaviors.length)})` },
    svg("rect", { y: -17, width: width - behaviorEdge, height: 34, rx: 6, fill: selected ? "#fdf0c2" : "#f7f5f1" }),
    svg("text", { x: 7, y: -1, fill: executability ? INK : SOFT, "font-weight": selected ? 650 : 400 }, selected ? "▶ " : "", ...label(name, 16)),
    svg("text", { x: 7 + barWidth, y: -1, "text-anchor": "end", fill: SOFT }, executability ? (value / 100).toFixed(2) : "cannot"),
    svg("rect", { x: 7, y: 6, width: barWidth, height: 5, rx: 2, fill: "#e2ded5" }),
    svg("rect", { x: 7, y: 6, width: (barWidth * Math.max(0, value)) / most, height: 5, rx: 2, fill: BLUE }),
    svg("rect", { x: 6 + (barWidth * threshold) / most, y: 3, width: 2, height: 11, fill: INK })));
  return svg("svg", { class: "network", viewBox: `0 0 ${width} ${height}` }, ...links, ...sources, ...sinks);
}
