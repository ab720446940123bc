// Why one word of a text got its sense.

import { ask } from "./api.js";
import { html, percent } from "./dom.js";
import { claims, evidenceButton, hypernymsOf } from "./evidence.js";
import { bar, chips, facts, feature, gloss, label, lemmaAddress, tagName } from "./parts.js";

/** @param {import("./api.js").Answer} answer */
export async function explanation(answer) {
  const title = html("h2", {}, html("a", { href: lemmaAddress(answer.word) }, answer.word));
  if (!answer.sense) return html("article", { class: "card why" }, title, html("p", {}, "This build has no sense for it."));
  const { word, sense, link } = answer;
  const chance = link?.score !== undefined && evidenceButton({ kind: "link", word, sense, object: link.synset, score: link.score });
  const strongest = Math.max(...answer.features.map(({ weight }) => weight));
  const reasons = answer.features.map((it) => meter(feature(it.feature), it.weight / strongest, `+${it.weight.toFixed(2)}`));
  return html(
    "article",
    { class: "card why" },
    html("div", { class: "title" }, title, html("span", { class: "tag" }, tagName(answer.pos)), html("code", {}, sense)),
    facts([["is a", claims(hypernymsOf(answer))], ["like", chips(answer.members)], ["WordNet", link && html("span", {}, gloss(link), " ", chance)]]),
    reasons.length > 0 && [html("h3", {}, "Because of"), ...reasons],
    answer.alternatives.length > 0 ? await contest(answer, answer.sense) : html("p", { class: "note" }, "It has only this sense."),
  );
}

/**
 * @param {import("./api.js").Answer} answer
 * @param {string} winner
 */
async function contest(answer, winner) {
  /** @type {import("./api.js").Entry} */
  const entry = await ask("word", { word: answer.word, lemma: answer.word }).catch(() => ({ senses: [] }));
  const rows = [{ sense: winner, confidence: answer.confidence }, ...answer.alternatives].map(({ sense, confidence }) => {
    const known = entry.senses.find((it) => it.sense === sense);
    const name = known ? [label(known), known.hypernyms.length > 0 && html("i", {}, ` like ${known.members.slice(0, 2).join(", ")}`)] : sense;
    return meter(html("span", { title: sense }, name), confidence, percent(confidence));
  });
  const guess = answer.confidence === 0 && html("p", { class: "note" }, "Nothing in the context decides, so this is a guess.");
  return [html("h3", {}, "Among its senses"), guess, ...rows];
}

/**
 * @param {Node} name
 * @param {number} share
 * @param {string} figure
 */
function meter(name, share, figure) {
  return html("div", { class: "meter" }, name, bar(share), html("small", {}, figure));
}
