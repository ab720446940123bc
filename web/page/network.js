// A word's ego network, coloured by sense.

import { html, svg } from "./dom.js";
import { arrange } from "./layout.js";
import { colour, legend, lemmaAddress } from "./parts.js";

const LABEL_HEIGHT = 24;
const PADDING = 16;
const GAP = 5;
/** The square pixels that a label needs to stand apart. */
const ROOM = 6600;
/** On a phone it stands above the cards, and must leave them near. */
const tallest = (/** @type {number} */ width) => (width < 400 ? 400 : 620);

/**
 * Draws itself anew when its width changes.
 * @param {import("./api.js").Network} network
 * @param {import("./api.js").Sense[]} senses In the order of their colours.
 */
export function networkFigure(network, senses) {
  const [canvas, names] = [html("div", {}), senses.map(({ sense }) => sense)];
  let drawnAt = 0;
  new ResizeObserver(() => {
    if (canvas.clientWidth === drawnAt || canvas.clientWidth === 0) return;
    drawnAt = canvas.clientWidth;
    requestAnimationFrame(() => canvas.replaceChildren(draw(fitted(network, names, drawnAt), names, drawnAt, getComputedStyle(canvas).font)));
  }).observe(canvas);
  const caption = html("figcaption", {}, legend(senses), "Similar words, joined where they are similar to each other.");
  return html("figure", { class: "network card", ...(network.nodes.length === 0 && { hidden: "" }) }, canvas, caption);
}

/**
 * With as many of each sense's best words as there is room for.
 * @param {import("./api.js").Network} network
 * @param {string[]} senses
 * @param {number} width
 * @returns {import("./api.js").Network}
 */
function fitted({ nodes, edges }, senses, width) {
  const each = Math.max(2, (width * tallest(width)) / ROOM / senses.length);
  const shown = senses.flatMap((sense) => nodes.filter((node) => node.sense === sense).slice(0, each));
  const moved = edges.map((ends) => /** @type {[number, number]} */ (ends.map((at) => shown.indexOf(nodes[at]))));
  return { nodes: shown, edges: moved.filter((ends) => !ends.includes(-1)) };
}

/**
 * @param {import("./api.js").Network} network
 * @param {string[]} senses
 * @param {number} width
 * @param {string} font
 */
function draw({ nodes, edges }, senses, width, font) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = font;
  const boxes = nodes.map(({ word, sense }) => {
    const size = { width: ruler.measureText(word).width + PADDING + GAP, height: LABEL_HEIGHT + GAP };
    return { x: 0, y: 0, ...size, group: senses.indexOf(sense) };
  });
  const height = Math.round(Math.max(280, Math.min((nodes.length * ROOM) / width, tallest(width))));
  arrange(boxes, edges, width, height);
  const lines = edges.map(([from, to]) => {
    const [one, other] = [boxes[from], boxes[to]];
    const ends = { x1: one.x, y1: one.y, x2: other.x, y2: other.y };
    if (one.group !== other.group) return svg("line", { ...ends, class: "across" });
    return svg("line", { ...ends, "data-sense": nodes[from].sense, ...colour(one.group) });
  });
  const labels = nodes.map(({ word, sense }, at) => {
    const { x, y, group } = boxes[at];
    const [wide, high] = [boxes[at].width - GAP, LABEL_HEIGHT];
    const shape = svg("rect", { x: x - wide / 2, y: y - high / 2, width: wide, height: high, rx: high / 2 });
    return svg("a", { href: lemmaAddress(word), "data-sense": sense, ...colour(group) }, shape, svg("text", { x, y }, word));
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The ego network" }, lines, labels);
}

/**
 * Dims all of the figure but one sense, or nothing.
 * @param {Element} figure
 * @param {string | null} sense
 */
export function spotlight(figure, sense) {
  for (const element of figure.querySelectorAll("a, line")) {
    element.classList.toggle("dim", sense !== null && element.getAttribute("data-sense") !== sense);
  }
}
