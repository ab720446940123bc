// The server's answers, as far as the page reads them. /api/openapi.json describes them in full.

import { address } from "./dom.js";

/** @typedef {{ synset: string, lemmas: string, gloss: string, score?: number }} Synset */
/** @typedef {{ class: number, size: number, labels: string[], members: string[] }} SemanticClass */
/** @typedef {{ text: string, start: number, end: number }} Example */
/**
 * @typedef {object} Sense
 * @property {string} sense
 * @property {string} word
 * @property {string} pos
 * @property {number | null} share
 * @property {string[]} members
 * @property {number[]} member_scores
 * @property {string[]} hypernyms
 * @property {number[]} hypernym_scores
 * @property {string[]} clues
 * @property {Example[]} examples
 * @property {SemanticClass | null} class
 * @property {Synset | null} link
 * @property {Synset[]} types
 * @property {"no_link_found" | "word_missing" | null} unlinked
 */
/** @typedef {{ word: string, of_sense: string | null, score: number, shown: boolean }} Hypernym */
/** @typedef {{ word: string, kind: string, score: number, shown: boolean, sentence: string | null }} Synonym */
/** @typedef {{ pos: string, count: number | null, neighbors: string[], neighbor_scores: number[] }} Use */
/** @typedef {{ word: string, uses: Use[], senses: Sense[], hypernyms: Hypernym[], synonyms: Synonym[], others: Entry[] }} Entry */
/** @typedef {{ nodes: { word: string, sense: string, weight: number }[], edges: [number, number][] }} Network */
/**
 * @typedef {object} Answer
 * @property {number} start
 * @property {number} end
 * @property {string} text
 * @property {string} [within]
 * @property {string} word
 * @property {string} pos
 * @property {string | null} sense
 * @property {number} confidence
 * @property {string[]} hypernyms
 * @property {number[]} hypernym_scores
 * @property {string[]} members
 * @property {Synset | null} link
 * @property {{ feature: string, weight: number, start: number, end: number }[]} features
 * @property {{ sense: string, confidence: number }[]} alternatives
 */
/** @typedef {{ document: string, left: string, match: string, right: string, sense: string | null }} Line */
/** @typedef {{ command: string, obstacle: string | null }} Advice */
/**
 * @typedef {object} Stage
 * @property {string} name
 * @property {number} rows
 * @property {number} bytes
 * @property {number} seconds
 * @property {number} cpu_seconds
 * @property {Record<string, number>} counts
 * @property {string[]} notes
 */
/** @typedef {{ name: string, bins: [number, number][], greatest: number[] }} Distribution */
/**
 * @typedef {object} Build
 * @property {string} pipeline
 * @property {string} description
 * @property {Stage[]} stages
 * @property {(Advice & { name: string })[]} unbuilt
 * @property {Record<string, number>} tables
 * @property {Distribution[]} distributions
 * @property {string[]} ambiguous
 */
/**
 * @template T
 * @typedef {{ total: number, items: T[] }} Page
 */

/** The build that the page was loaded with. */
export const served = { edition: "", tables: /** @type {string[]} */ ([]), fields: /** @type {string[]} */ ([]) };

/** @param {string} table */
export const has = (table) => served.tables.includes(table);

/**
 * Fails with the server's own message. The caller declares the type of the answer.
 * @param {string} route
 * @param {Record<string, string | number>} query
 * @param {string | Record<string, string>} [posted] A text, or arguments.
 * @returns {Promise<any>}
 */
export async function ask(route, query = {}, posted = undefined) {
  const headers = new Headers(served.edition ? { "Sensemill-Edition": served.edition } : {});
  if (typeof posted === "object") headers.set("Content-Type", "application/json");
  const sent = posted === undefined ? {} : { method: "POST", body: typeof posted === "string" ? posted : JSON.stringify(posted) };
  const response = await fetch(address(`/api/${route}`, query), { headers, ...sent }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.status === 409) document.getElementById("newer")?.removeAttribute("hidden");
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
