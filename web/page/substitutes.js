// The words that could stand in the place of one that was clicked.

import { ask } from "./api.js";
import { address, html, percent } from "./dom.js";
import { bar } from "./parts.js";

/** @typedef {{ word: string, probability: number, relation: string | null }} Substitute */

/** @type {Record<string, string>} WordNet's relations in plain words. The others tell a reader nothing. */
const RELATIONS = {
  synonym: "synonym",
  similar_to: "similar",
  antonym: "opposite",
  holonym: "its whole",
  meronym: "its part",
  entailment: "follows from it",
  direct_hypernym: "broader",
  transitive_hypernym: "broader",
  direct_hyponym: "narrower",
  transitive_hyponym: "narrower",
  co_hyponym: "sibling",
  co_hyponym_3: "cousin",
};

const note = (/** @type {string} */ message) => [html("p", { class: "note" }, message)];

/**
 * It is filled when the answer comes, since a language model may have to be loaded first.
 * @param {string} text
 * @param {import("./api.js").Answer} answer
 */
export function substitutes(text, { start, end }) {
  const list = html("div", {}, note("Looking…"));
  void ask("substitutes", { start, end, limit: 8 }, text)
    .then((/** @type {{ substitutes: Substitute[] }} */ found) => found.substitutes.map(row))
    .catch((/** @type {Error} */ error) => note(error.message))
    .then((rows) => list.replaceChildren(...(rows.length > 0 ? rows : note("None is known."))));
  return html("article", { class: "card substitutes" }, html("h3", {}, "Could stand in its place"), list);
}

/**
 * @param {Substitute} substitute
 * @param {number} _place
 * @param {Substitute[]} all
 */
function row({ word, probability, relation }, _place, all) {
  const kind = relation !== null && relation in RELATIONS && html("i", {}, ` ${RELATIONS[relation]}`);
  const name = html("span", {}, html("a", { href: address("/word", { word }) }, word), kind);
  return html("div", { class: "meter" }, name, bar(probability / all[0].probability), html("small", {}, percent(probability)));
}
