// The pieces that several views share.

import { address, html } from "./dom.js";

const COLOURS = 8;
/** @type {Record<string, string>} */
const TAGS = { NOUN: "noun", PROPN: "name", VERB: "verb", ADJ: "adjective", ADV: "adverb", X: "word" };
/** @type {Record<string, string>} */
const ROLES = {
  near: "near", conj: "listed with", amod: "described as", "-amod": "describes", nsubj: "has the subject",
  "-nsubj": "subject of", obj: "has the object", "-obj": "object of", compound: "after", "-compound": "before",
  appos: "beside", "-appos": "beside", advmod: "done", "-advmod": "modifies", "nmod:poss": "owned by",
  "-nmod:poss": "owns", "-1": "after", "+1": "before", case: "written in",
};
/** @type {Record<string, string>} */
const CASES = { "case lower": "lower case", "case capital": "title case" };

/** @param {string} pos */
export const tagName = (pos) => TAGS[pos] ?? pos.toLowerCase();

/**
 * The attribute that gives an element the colour of a word's sense.
 * @param {number} place
 */
export const colour = (place) => ({ "--sense": `var(--colour-${place % COLOURS})` });

/**
 * What a sense is called at a glance.
 * @param {{ hypernyms: string[], members: string[] }} sense
 */
export const label = (sense) => sense.hypernyms[0] ?? sense.members[0] ?? "";

/**
 * Of this very word, and not of the likeliest one that is written so.
 * @param {string} word
 */
export const lemmaAddress = (word) => address("/word", { word, lemma: word });

/**
 * @param {string[]} words
 * @param {string} view
 */
export function chips(words, view = "/word") {
  return html("span", { class: "chips" }, words.map((word) => html("a", { href: view === "/word" ? lemmaAddress(word) : address(view, { word }) }, word)));
}

/** @param {string} text */
const faint = (text) => html("i", {}, text);

/**
 * Features of one role, such as `-obj eat` and `-obj cook`, put in words.
 * @param {string[]} spelled
 */
export function feature(...spelled) {
  const role = spelled[0].split(" ")[0];
  const words = spelled.map((it) => CASES[it] ?? it.slice(role.length + 1)).join(", ");
  const preposition = role.split("prep_")[1];
  let pieces = [faint(`${ROLES[role] ?? role} `), words];
  if (preposition) pieces = role.startsWith("-") ? [words, faint(` ${preposition} ~`)] : [faint(`~ ${preposition} `), words];
  return html("span", { class: "feature", title: spelled.join(", ") }, pieces);
}

/** @param {string[]} spelled */
export function features(spelled) {
  const roles = [...new Set(spelled.map((it) => it.split(" ")[0]))];
  const groups = roles.map((role) => feature(...spelled.filter((it) => it.startsWith(`${role} `))));
  return html("span", { class: "features" }, groups);
}

/**
 * Named rows, less those that have nothing.
 * @param {[string, import("./dom.js").Leaf][]} rows
 */
export function facts(rows) {
  const filled = rows.filter(([, content]) => (content instanceof Node ? content.textContent : content));
  return html("dl", {}, filled.flatMap(([name, content]) => [html("dt", {}, name), html("dd", {}, content)]));
}

/** @param {import("./api.js").Synset | null} synset */
export function gloss(synset) {
  return synset && html("span", {}, synset.gloss.split('; "')[0] || synset.lemmas, " ", html("code", {}, synset.synset));
}

/** @param {number} share */
export const bar = (share) => html("span", { class: "bar", "--share": share });

/** @param {unknown} error */
export function failure(error) {
  const [message, meant] = (error instanceof Error ? error.message : String(error)).split("; did you mean ");
  const hint = meant && [" Did you mean ", chips([meant.slice(1, -2)]), "?"];
  return html("p", { class: "failure", role: "alert" }, `${message.replaceAll(/`([^`]*)`/g, "“$1”")}.`, hint);
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} summary
 */
export function heading(title, ...summary) {
  return html("div", { class: "heading" }, html("h1", {}, title), html("p", {}, ...summary));
}
