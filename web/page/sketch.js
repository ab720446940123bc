// A word's collocates by relation. Each leads to its lines.

import { ask } from "./api.js";
import { address, count, counted, html } from "./dom.js";
import { colour, failure, grouped, senseName } from "./parts.js";
import { keep, kept } from "./place.js";

/** @typedef {{ relation: string, heading: string, word: string, count: number, score: number }} Collocate */

const RELATIONS_SHOWN = 12;
const COLLOCATES = 8;

/**
 * @param {Record<string, string>} selection
 * @param {{ relation: string, word: string }} collocate
 */
export const linesWith = (selection, { relation, word }) => address("/lines", { ...selection, relation, with: word });

/**
 * A card for each relation. The rarer ones are folded away.
 * @template {{ heading: string }} C
 * @param {C[]} collocates
 * @param {string[]} columns
 * @param {(collocate: C) => HTMLElement} row
 */
export function relationCards(collocates, columns, row) {
  const head = () => html("tr", {}, columns.map((name) => html("th", {}, name)));
  const cards = [...grouped(collocates, (it) => it.heading)].map(([name, own]) =>
    html("section", { class: "card" }, html("h3", {}, name), html("table", {}, head(), own.map(row))),
  );
  const rest = cards.splice(RELATIONS_SHOWN);
  const folded = rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "rarer relation")), html("div", { class: "tiles" }, rest));
  return html("div", { class: "sketch" }, cards.length > 0 ? html("div", { class: "tiles" }, cards) : html("p", { class: "note" }, "No word stands with it twice."), folded);
}

/**
 * For the whole word, or the sense that the user picks.
 * @param {string} word
 * @param {import("./api.js").Sense[]} senses
 */
export async function sketchSection(word, senses) {
  const body = html("div", {});
  const tabs = [null, ...senses].map((sense, place) => {
    const tab = html("button", sense ? colour(place - 1) : {}, sense ? senseName(sense, place - 1) : "All uses");
    tab.addEventListener("click", () => {
      keep({ sketched: place });
      void choose(place);
    });
    return tab;
  });

  /** @param {number} place */
  async function choose(place) {
    tabs.forEach((tab, at) => (tab.ariaPressed = String(at === place)));
    const selection = { word, ...(senses[place - 1] && { sense: senses[place - 1].sense }) };
    const row = (/** @type {Collocate} */ it) =>
      html("tr", {}, html("td", {}, html("a", { href: linesWith(selection, it) }, it.word)), html("td", {}, count(it.count)), html("td", {}, it.score.toFixed(1)));
    const draw = (/** @type {{ count: number, collocates: Collocate[] }} */ sketch) =>
      html("div", {}, html("p", {}, html("a", { href: address("/lines", selection) }, counted(sketch.count, "line"))), relationCards(sketch.collocates, ["Word", "Lines", "logDice"], row));
    const content = await ask("sketch", { ...selection, limit: COLLOCATES }).then(draw, failure);
    if (tabs[place].ariaPressed === "true") body.replaceChildren(content);
  }

  await choose(Math.min(kept("sketched", 0), senses.length));
  const other = html("input", { name: "other", required: "", placeholder: "Compare with…", "aria-label": "A word to compare it with" });
  const compare = html("form", { action: "/compare" }, html("input", { type: "hidden", name: "word", value: word }), other, html("button", {}, "Compare"));
  return html("section", { class: "part" }, html("h2", {}, "Sketch"), senses.length > 1 && html("div", { class: "tabs" }, tabs), compare, body);
}
