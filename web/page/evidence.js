// A claim with its chance, and the dialog that shows what it rests on.

import { ask, has } from "./api.js";
import { address, count, counted, html, percent } from "./dom.js";
import { choices, decisionOn, following, shortcut, verdict } from "./edits.js";
import { chips, facts, failure, feature, gloss, lemmaAddress, sentence } from "./parts.js";

/** @typedef {import("./edits.js").Claim} Claim */
/** @typedef {{ shows: string, text: string, file: string | null, line: number, document: string | null }} Quote */
/** @typedef {{ word: string, score: number }} Step */
/** @typedef {{ sense: string, reason: string, mentions: number | null, similar: Step[], through: Step[] }} Verdict */
/**
 * @typedef {object} Why
 * @property {{ feature: string, counts: [number, number] }[]} shared_features
 * @property {number} shared_feature_count
 * @property {Quote[]} sentences
 * @property {{ hyponym: string, count: number, verdicts: Verdict[], sentences: Quote[] }[]} hypernyms
 * @property {import("./api.js").Synonym[]} synonyms
 */

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const LINES = 5;

export const closeEvidence = () => dialog.close();

dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (key === "a" || key === "r") /** @type {HTMLElement | null} */ (dialog.querySelector(`.title [aria-keyshortcuts=${key}]`))?.click();
});

/** @param {Claim} claim */
export function statement({ kind, word, object }) {
  if (kind === "term") return `“${word}” is a term of the field`;
  if (kind === "link") return object ? `This sense of “${word}” is the synset ${object}` : `This sense of “${word}” has no link`;
  return `“${word}” ${kind === "hypernym" ? "is a kind of" : kind === "synonym" ? "means the same as" : "is used like"} “${object}”`;
}

/**
 * A neighbour's score is a similarity, and no chance.
 * @param {Claim} claim
 */
const figure = ({ kind, score }) => (score === undefined ? "why" : kind === "neighbour" ? String(Number(score.toFixed(2))) : percent(score));

/**
 * Shows the claim's chance, and opens its evidence.
 * @param {Claim} claim
 */
export function evidenceButton(claim) {
  const button = html("button", { class: "chance", "aria-haspopup": "dialog" }, figure(claim));
  button.addEventListener("click", () => openEvidence(claim));
  return following(button, () => {
    const decided = verdict(decisionOn(claim));
    button.dataset.verdict = decided;
    button.textContent = decided || figure(claim);
    button.ariaLabel = button.title = `${button.textContent}: evidence that ${statement(claim)}`;
  });
}

const target = (/** @type {Claim} */ { kind, word, object }) =>
  kind === "hypernym" ? address("/hypernyms", { word: object, from: word }) : lemmaAddress(object);

/**
 * Each is its object as a link, beside its chance.
 * @param {Claim[]} all
 */
export function claims(all) {
  return html("span", { class: "chips" }, all.map((it) => html("span", { class: "claim" }, html("a", { href: target(it) }, it.object), evidenceButton(it))));
}

/**
 * @param {{ word: string, sense: string | null, hypernyms: string[], hypernym_scores: number[] }} sense
 * @returns {Claim[]}
 */
export const hypernymsOf = ({ word, sense, hypernyms, hypernym_scores }) =>
  hypernyms.map((object, at) => ({ kind: "hypernym", word, sense, object, score: hypernym_scores[at] }));

/** @param {Claim} claim */
export function openEvidence(claim) {
  const close = html("button", { class: "close", autofocus: "" }, "Close");
  close.addEventListener("click", closeEvidence);
  const measure = claim.score !== undefined && html("span", { class: "tag" }, `${claim.kind === "neighbour" ? "similarity" : "chance"} ${figure(claim)}`);
  const body = html("div", { "aria-busy": "true" }, html("p", { class: "note" }, "Looking…"));
  const title = html("h2", { id: "claimed" }, statement(claim));
  dialog.replaceChildren(html("div", {}, close, title, html("div", { class: "title" }, measure, claim.object !== "" || claim.kind === "term" ? choices(claim) : null), body));
  dialog.showModal();
  void (claim.kind === "link" ? ofLink(claim) : claim.kind === "term" ? ofLines(claim) : ofPair(claim)).catch(failure).then((found) => {
    body.replaceChildren(found.textContent ? found : html("p", { class: "note" }, "This build keeps no evidence for it."));
    body.ariaBusy = "false";
  });
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
const section = (title, rows) => rows.length > 0 && html("section", {}, html("h3", {}, title), rows);

const steps = (/** @type {Step[]} */ list = []) => chips(list.map((it) => it.word));

/** @param {Quote} quoted */
function quote({ text, file, line, document }) {
  return html("p", { class: "example" }, text, " ", html("small", {}, file ? `${file.split("/").at(-1)}, line ${line}` : document));
}

/** @param {Claim} claim */
async function ofPair({ word, sense, object }) {
  /** @type {Why} */
  const why = await ask("why", { word, other: object });
  const pair = why.hypernyms.find((it) => it.hyponym === word);
  const judged = pair?.verdicts.find((it) => it.sense === sense) ?? pair?.verdicts[0];
  const inSense = judged?.mentions === null || !judged ? "" : `, ${count(judged.mentions)} in this sense`;
  const grounds = pair && facts([
    ["because", judged?.reason],
    ["stated", pair.count > 0 ? counted(pair.count, "time") + inSense : pair.sentences.length > 0 ? "seldom" : "in no sentence; it was inferred"],
    ["as are", steps(judged?.similar)],
    ["by way of", steps(judged?.through)],
  ]);
  const shared = why.shared_features.map((it) => html("tr", {}, html("td", {}, feature(it.feature)), it.counts.map((times) => html("td", {}, count(times)))));
  const columns = html("tr", {}, ["Context", word, object].map((name) => html("th", {}, name)));
  return html(
    "div",
    {},
    grounds,
    section("Sentences that say so", (pair?.sentences ?? []).map(quote)),
    section("Together in a sentence", why.synonyms.flatMap((it) => (it.sentence ? [html("p", { class: "example" }, it.sentence)] : []))),
    section(`Shared contexts, of ${count(why.shared_feature_count)}`, shared.length > 0 ? [html("table", {}, columns, shared)] : []),
    section("Each in the same context", why.sentences.map(quote)),
  );
}

/** @param {Claim} claim */
async function ofLines({ word, sense }) {
  const selection = { word, ...(sense && has("sense_tags") ? { sense } : {}) };
  /** @type {{ lines?: import("./api.js").Line[] }} */
  const { lines = [] } = has("index") ? await ask("concordance", { ...selection, order: "example", limit: LINES }) : {};
  const all = lines.length > 0 && html("a", { href: address("/lines", selection) }, "All its lines");
  return html("div", {}, section("Sentences", lines.map((it) => sentence(it.left, it.match, it.right))), all);
}

/** @param {Claim} claim */
async function ofLink(claim) {
  /** @type {[{ candidates: { synset: import("./api.js").Synset, members: string[], hypernyms: string[] }[] }, HTMLElement]} */
  const [{ candidates }, lines] = await Promise.all([ask("links", { sense: claim.sense ?? "" }), ofLines(claim)]);
  const rows = (/** @type {boolean} */ isLinked) =>
    candidates.filter((it) => (it.synset.synset === claim.object) === isLinked).map(({ synset, members, hypernyms }) => {
      const grounds = facts([["means", gloss(synset)], ["akin to", chips(members)], ["under", chips(hypernyms)]]);
      return html("div", { class: "candidate" }, grounds, !isLinked && choices({ ...claim, object: synset.synset }));
    });
  return html("div", {}, section("The synset, with the sense's words that fit it", rows(true)), lines, section("Other synsets of the word", rows(false)));
}
