// The widest hypernyms, or the hyponyms of one.

import { ask, has } from "../api.js";
import { address, count, counted, html } from "../dom.js";
import { evidenceButton } from "../evidence.js";
import { filterBox, growingList } from "../list.js";
import { colour, facts, heading, lemmaAddress } from "../parts.js";

export const needs = ["hypernyms", "sense_hypernyms"];

/** @typedef {{ word: string, sense: string, score: number }} Hyponym */

/** @param {URLSearchParams} query */
export default async function hypernyms(query) {
  const word = query.get("word")?.trim();
  return word ? hyponyms(word, query) : widest();
}

async function widest() {
  /** @type {import("../api.js").Page<{ word: string, hyponyms: number }>} */
  const { total, items } = await ask("hypernyms");
  if (total === 0) return heading("Hypernyms", "None was found. They come from sentences such as “otters and other mammals”, and need a larger corpus.");
  const links = items.map((it) => html("a", { href: address("/hypernyms", { word: it.word }) }, it.word, html("small", {}, count(it.hyponyms))));
  const box = html("input", { type: "search", name: "word", placeholder: "Kinds of…", "aria-label": "A hypernym" });
  const top = heading("Hypernyms", `${counted(total, "word")} that others are kinds of, the widest first`);
  return html("div", colour(1), top, html("form", { action: "/hypernyms", class: "filters" }, box), html("div", { class: "card chips" }, links));
}

/**
 * The hyponym that the user came `from` is named above the list, as it may lie far down.
 * @param {string} typed
 * @param {URLSearchParams} query
 */
async function hyponyms(typed, query) {
  const from = query.get("from");
  /** @type {{ word: string, items: Hyponym[] }} */
  const { word, items } = await ask("hyponyms", { word: typed, q: from ?? "", limit: from ? 10_000 : 0 });
  const draw = (/** @type {Hyponym} */ it) => {
    const chance = evidenceButton({ kind: "hypernym", word: it.word, sense: it.sense || null, object: word, ...(has("hypernyms") && { score: it.score }) });
    return html("span", { class: "claim" }, html("a", { href: lemmaAddress(it.word) }, it.word), chance);
  };
  const [total, list] = [html("span", {}), html("div", { class: "card chips" })];
  const filter = filterBox("Filter the hyponyms", query, () => shown.restart());
  const shown = await growingList(list, {
    step: 300,
    fetch: (offset, limit) => ask("hyponyms", { word: typed, q: filter.value, offset, limit }),
    draw,
    tell: (all) => (total.textContent = all > 0 ? `${counted(all, "hyponym")}, the surest first` : "No word is known to be one"),
  });
  const top = heading(`Kinds of ${word}`, total, " · ", html("a", { href: address("/word", { word }) }, `senses of “${word}”`));
  const origin = facts([["among them", html("span", { class: "chips" }, items.filter((it) => it.word === from).map(draw))]]);
  return html("div", colour(1), top, html("div", { class: "about" }, origin), html("div", { class: "filters" }, filter), list, shown.below);
}
