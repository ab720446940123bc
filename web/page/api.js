// The server's answers. /api/openapi.json lists the routes.

import { address } from "./dom.js";

/** @typedef {{ synset: string, lemmas: string, gloss: string, score?: number }} Synset */
/** @typedef {{ class: number, size: number, labels: string[], members: string[] }} SemanticClass */
/** @typedef {{ text: string, start: number, end: number }} Example */
/**
 * @typedef {object} Sense
 * @property {string} sense
 * @property {string} pos
 * @property {number | null} share
 * @property {string[]} members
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
/** @typedef {{ word: string, uses: { pos: string, count: number | null, neighbors: string[] }[], senses: Sense[], hypernyms: Hypernym[], others: Entry[] }} Entry */
/** @typedef {{ nodes: { word: string, sense: string, weight: number }[], edges: [number, number][] }} Network */
/**
 * @typedef {object} Answer
 * @property {number} start
 * @property {number} end
 * @property {string} text
 * @property {string} word
 * @property {string} pos
 * @property {string | null} sense
 * @property {number} confidence
 * @property {string[]} hypernyms
 * @property {string[]} members
 * @property {Synset | null} link
 * @property {{ feature: string, weight: number, start: number, end: number }[]} features
 * @property {{ sense: string, confidence: number }[]} alternatives
 */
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
/**
 * @typedef {object} Build
 * @property {string} pipeline
 * @property {string} description
 * @property {Stage[]} stages
 * @property {Record<string, number>} tables
 * @property {{ name: string, bins: [number, number][] }[]} distributions
 * @property {string[]} ambiguous
 */
/**
 * @template T
 * @typedef {{ total: number, items: T[] }} Page
 */

/**
 * Fails with the server's own message. The caller declares the type of the answer.
 * @param {string} route
 * @param {Record<string, string | number>} query
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function ask(route, query = {}, options = {}) {
  const response = await fetch(address(`/api/${route}`, query), options);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
