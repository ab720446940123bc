// The field's terms, to sort, filter and download.

import { ask } from "../api.js";
import { address, count, counted, html } from "../dom.js";
import { choices } from "../edits.js";
import { evidenceButton } from "../evidence.js";
import { filterBox, growingList } from "../list.js";
import { facts, heading, lemmaAddress, select } from "../parts.js";

export const needs = ["terminology"];

/**
 * @typedef {object} Term
 * @property {string} term
 * @property {string} word
 * @property {number} count
 * @property {number} rank
 * @property {number} score
 * @property {{ sentence: string, document: string | null } | null} definition
 * @property {string | null} example
 */
/** @typedef {Term & Record<typeof LISTS[number], string[]>} Entry */

const LISTS = /** @type {const} */ (["variants", "abbreviations", "stands_for", "synonyms", "broader", "narrower", "related"]);
const FORMATS = { xlsx: "Excel", csv: "CSV", tsv: "TSV", html: "HTML", ttl: "SKOS", tbx: "TBX", json: "JSON" };
/** @type {Record<string, (one: Entry, other: Entry) => number>} */
const ORDERS = {
  "best first": (one, other) => one.rank - other.rank,
  "A to Z": (one, other) => one.term.localeCompare(other.term),
  "most used": (one, other) => other.count - one.count,
  "least sure": (one, other) => one.score - other.score,
};

const names = (/** @type {Entry} */ it) => [it.term, ...it.variants, ...it.abbreviations, ...it.stands_for, ...it.synonyms].join("\n").toLowerCase();

/** @param {URLSearchParams} query */
export default async function glossary(query) {
  const [top, order] = [query.get("top") ?? "500", query.get("order") ?? ""];
  /** @type {{ entries: Entry[] }} */
  const { entries } = await ask("glossary", { top });
  if (entries.length === 0) return heading("Glossary", "No term was found. A corpus needs about 40,000 tokens to show its terms.");
  entries.sort(Object.hasOwn(ORDERS, order) ? ORDERS[order] : ORDERS["best first"]);
  const [list, total] = [html("div", { class: "grid" }), html("span", {})];
  const filter = filterBox("Filter the terms", query, () => shown.restart());
  filter.name = "q";
  const shown = await growingList(list, {
    step: 48,
    async fetch(offset, limit) {
      const wanted = entries.filter((it) => names(it).includes(filter.value.trim().toLowerCase()));
      return { total: wanted.length, items: wanted.slice(offset, offset + limit) };
    },
    draw: card,
    tell: (all) => (total.textContent = all < entries.length ? `${count(all)} of ${counted(entries.length, "term")}` : counted(all, "term")),
  });
  const sizes = [...new Set(["100", "500", "2000", "10000", top])];
  const pickers = [select("Order", "order", Object.keys(ORDERS).map((it) => [it, it]), order), select("The best", "top", sizes.map((it) => [it, it]), top)];
  const form = html("form", { action: "/glossary", class: "filters" }, filter, pickers);
  form.addEventListener("change", (event) => event.target !== filter && form.requestSubmit());
  const files = Object.entries(FORMATS).map(([format, name]) => html("a", { href: address("/api/glossary/file", { format, top }), download: "" }, name));
  return html("div", {}, heading("Glossary", total), form, html("div", { class: "about" }, facts([["download", html("span", { class: "chips" }, files)]])), list, shown.below);
}

/** @param {Entry} entry */
function card(entry) {
  /** @type {import("../edits.js").Claim} */
  const claim = { kind: "term", word: entry.word, object: "", score: entry.score };
  const title = html("div", { class: "title" }, html("h2", {}, html("a", { href: lemmaAddress(entry.word) }, entry.term)), evidenceButton(claim), html("code", {}, counted(entry.count, "use")));
  const defined = entry.definition && html("span", {}, entry.definition.sentence, " ", html("small", {}, entry.definition.document));
  const lists = LISTS.map((name) => /** @type {[string, string]} */ ([name.replace("_", " ").replace("abbreviations", "short"), entry[name].join("; ")]));
  return html("article", { class: "card term" }, title, facts([["defined", defined], ["example", entry.example], ...lists]), choices(claim));
}
