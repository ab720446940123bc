// A word's senses, a card each, beside its ego network. Below them are its sketch and its shares.

import { ask, has } from "../api.js";
import { senseCard } from "../card.js";
import { count, counted, html } from "../dom.js";
import { curation } from "../edits.js";
import { claims } from "../evidence.js";
import { networkFigure, spotlight } from "../network.js";
import { chips, facts, heading, lacking, tagName } from "../parts.js";
import { sharesSection } from "../shares.js";
import { sketchSection } from "../sketch.js";
import home from "./home.js";
import taxonomy from "./taxonomy.js";

export const needs = ["senses", "words", "thesaurus", "taxonomy", "wordnet_senses"];

/** @param {URLSearchParams} query */
export default async function word(query) {
  const typed = query.get("word")?.trim();
  if (!typed) return home();
  if (has("taxonomy") && !has("senses")) return taxonomy(new URLSearchParams({ term: typed }));
  /** @type {import("../api.js").Entry} */
  const entry = await ask("word", { word: typed, lemma: query.get("lemma") ?? "" });
  const seen = entry.uses.flatMap((use) => (use.count ? [`${count(use.count)} as ${tagName(use.pos)}`] : []));
  const summary = [entry.senses.length > 0 && counted(entry.senses.length, "sense"), seen.length > 0 && `seen ${seen.join(", ")}`];
  const tagged = has("sense_tags") ? entry.senses : [];
  const parts = await Promise.all([
    entry.senses.length > 0 ? senses(entry) : withoutSenses(entry),
    has("taxonomy") && html("p", { class: "part" }, html("a", { href: `/taxonomy?${new URLSearchParams({ term: entry.word })}` }, "Its place in the taxonomy")),
    has("index") && sharesSection(entry.word, tagged),
    has("index") ? sketchSection(entry.word, tagged) : has("sentences") && lacking("index"),
  ]);
  const synonyms = (/** @type {boolean} */ shown) =>
    claims(entry.synonyms.filter((it) => it.shown === shown).map((it) => ({ kind: "synonym", word: entry.word, object: it.word, score: it.score })));
  const about = facts([["or", chips(entry.others.map((other) => other.word))], ["same as", synonyms(true)], ["perhaps same as", curation.writable && synonyms(false)]]);
  return html("div", {}, heading(entry.word, summary.filter(Boolean).join(" · ")), html("div", { class: "about" }, about), parts);
}

/** @param {import("../api.js").Entry} entry */
async function senses(entry) {
  const figure = networkFigure(await ask("network", { word: entry.word }), entry.senses);
  const cards = entry.senses.map((sense, place) => {
    const element = senseCard(entry, place);
    element.addEventListener("mouseenter", () => spotlight(figure, sense.sense));
    element.addEventListener("mouseleave", () => spotlight(figure, null));
    return element;
  });
  return html("div", { class: "columns" }, html("div", { class: "stack" }, cards), figure);
}

/** @param {import("../api.js").Entry} entry */
async function withoutSenses({ word: own, uses, hypernyms }) {
  const kinds = claims(hypernyms.filter((it) => it.shown).map((it) => ({ kind: "hypernym", word: own, object: it.word, score: it.score })));
  /** @type {[string, HTMLElement][]} */
  const near = uses.map((use) => [
    `like, as ${tagName(use.pos)}`,
    claims(use.neighbors.map((object, at) => ({ kind: "neighbour", word: own, object, score: use.neighbor_scores[at] }))),
  ]);
  const why = has("senses") ? html("p", { class: "note" }, "It has no sense: the corpus uses it too seldom, or too few words are like it.") : await lacking("senses");
  return html("div", { class: "stack" }, why, facts([["is a", kinds], ...near]));
}
