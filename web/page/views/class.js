// One semantic class, with all its words.

import { ask } from "../api.js";
import { counted, html } from "../dom.js";
import { chips, colour, facts, heading } from "../parts.js";

export const needs = ["classes"];

/** @param {URLSearchParams} query */
export default async function semanticClass(query) {
  /** @type {import("../api.js").SemanticClass} */
  const group = await ask("class", { class: query.get("class") ?? "" });
  const name = group.labels.slice(0, 2).join(", ") || `Class ${group.class}`;
  const rows = facts([["labels", chips(group.labels, "/hypernyms")], ["words", chips(group.members)]]);
  const top = heading(name, `class ${group.class} · ${counted(group.size, "sense")}, the most frequent words first`);
  return html("div", colour(group.class % 8), top, html("div", { class: "card" }, rows));
}
