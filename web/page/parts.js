// The pieces that several views share.

import { ask } from "./api.js";
import { address, html } from "./dom.js";

const COLOURS = 8;
/** @type {Record<string, string>} */
const TAGS = { NOUN: "noun", PROPN: "name", VERB: "verb", ADJ: "adjective", ADV: "adverb", X: "word" };
/**
 * For each relation: what the word is to its dependent, and to its head.
 * @type {Record<string, [string, string]>}
 */
const RELATIONS = {
  acl: ["described by", "describes"], advcl: ["goes with", "goes with"], advmod: ["done", "modifies"], amod: ["described as", "describes"],
  appos: ["beside", "beside"], ccomp: ["introduces", "follows"], compound: ["after", "before"], "compound:prt": ["takes", "goes with"],
  conj: ["listed with", "listed with"], csubj: ["has the subject", "subject of"], flat: ["before", "after"], iobj: ["done to", "receives from"],
  "nmod:poss": ["owned by", "owns"], nsubj: ["has the subject", "subject of"], nummod: ["counted as", "counts"],
  obj: ["has the object", "object of"], xcomp: ["completed by", "completes"], near: ["near", ""], case: ["written in", "goes with"],
  1: ["", "after"], "+1": ["before", ""],
};
const GOLDEN_DEGREES = 137.5;
/** @type {Record<string, string>} */
const CASES = { "case lower": "lower case", "case capital": "title case" };

/** @param {string} pos */
export const tagName = (pos) => TAGS[pos] ?? pos.toLowerCase();

/**
 * The attribute that gives an element the colour of a word's sense.
 * @param {number} place
 */
export function colour(place) {
  const hue = (place * GOLDEN_DEGREES) % 360;
  return { "--sense": place < COLOURS ? `var(--colour-${place})` : `light-dark(oklch(0.45 0.12 ${hue}), oklch(0.82 0.11 ${hue}))` };
}

/**
 * What a sense is called at a glance. A member is no meaning, and may be the opposite.
 * @param {{ hypernyms: string[], members: string[] }} sense
 */
export const label = (sense) => sense.hypernyms[0] ?? `used like ${sense.members.slice(0, 2).join(", ")}`;

/**
 * @param {import("./api.js").Sense} sense
 * @param {number} place
 */
export const senseName = (sense, place) => `${place + 1}. ${label(sense)}`;

/** @param {import("./api.js").Sense[]} senses */
export const legend = (senses) => html("p", { class: "legend" }, senses.map((sense, place) => html("span", colour(place), senseName(sense, place))));

/**
 * In the order of each key's first item.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} key
 */
export function grouped(items, key) {
  /** @type {Map<string, T[]>} */
  const groups = new Map(items.map((item) => [key(item), []]));
  for (const item of items) groups.get(key(item))?.push(item);
  return groups;
}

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
  const [name, side] = [role.replace(/^-/, ""), Number(role.startsWith("-"))];
  let pieces = [faint(`${(RELATIONS[name] ?? RELATIONS[name.split(":")[0]])?.[side] ?? "goes with"} `), words];
  if (spelled[0].includes(" @ ")) pieces = [spelled.join(", ").replaceAll(" @ ", " ~ ")];
  if (preposition) pieces = role.startsWith("-") ? [words, faint(` ${preposition} ~`)] : [faint(`~ ${preposition} `), words];
  return html("span", { class: "feature" }, pieces);
}

/** @param {string[]} spelled */
export function features(spelled) {
  return html("span", { class: "features" }, [...grouped(spelled, (it) => it.split(" ")[0]).values()].map((same) => feature(...same)));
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

/**
 * @param {string} before
 * @param {string} word
 * @param {string} after
 */
export const sentence = (before, word, after) => html("p", { class: "example" }, before, html("mark", {}, word), after);

/**
 * @param {string} title
 * @param {string} name
 * @param {[string, string][]} options Each is a value and its text.
 * @param {string} chosen
 */
export function select(title, name, options, chosen) {
  return html("label", {}, title, html("select", { name }, options.map(([value, text]) => html("option", { value, ...(value === chosen && { selected: "" }) }, text))));
}

/** @param {string} line */
export const command = (line) => html("pre", { class: "command" }, line);

/**
 * Says that the build has no such table, and how to make one.
 * @param {string} table
 */
export async function lacking(table) {
  /** @type {import("./api.js").Advice} */
  const advice = await ask("advice", { table });
  const how = advice.obstacle ? "This makes one, with your own paths for the words in capitals:" : "This adds it:";
  return html("div", { class: "lacking" }, html("p", {}, `This build has no table “${table}”. ${how}`), command(advice.command));
}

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
