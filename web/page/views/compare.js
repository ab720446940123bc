// Two words' collocates side by side.

import { ask } from "../api.js";
import { count, counted, html } from "../dom.js";
import { colour, heading, lemmaAddress } from "../parts.js";
import { linesWith, relationCards } from "../sketch.js";

export const needs = ["index"];

/** @typedef {{ relation: string, heading: string, word: string, count: number, other_count: number, typical_of: string }} Collocate */

/** @param {URLSearchParams} query */
export default async function compare(query) {
  /** @type {{ word: string, count: number, other: string, other_count: number, collocates: Collocate[] }} */
  const found = await ask("contrast", { word: query.get("word") ?? "", other: query.get("other") ?? "", limit: 4 });
  const words = [found.word, found.other];

  /** @param {Collocate} collocate */
  function row(collocate) {
    const own = ["first", "second"].indexOf(collocate.typical_of);
    const cells = [collocate.count, collocate.other_count].map((lines, side) => {
      const link = html("a", { href: linesWith({ word: words[side] }, collocate) }, count(lines));
      return html("td", colour(side), lines === 0 ? "0" : side === own ? html("mark", {}, link) : link);
    });
    return html("tr", {}, html("td", own < 0 ? {} : colour(own), own < 0 ? collocate.word : html("mark", {}, collocate.word)), cells);
  }

  const [one, other] = [found.count, found.other_count].map((lines, side) =>
    html("span", colour(side), html("mark", {}, html("a", { href: lemmaAddress(words[side]) }, words[side])), ` has ${counted(lines, "line")}`),
  );
  const top = heading(words.join(" and "), one, ", and ", other, ". A word in colour is typical of one of them; the others go with both.");
  return html("div", {}, top, relationCards(found.collocates, ["Word", ...words], row));
}
