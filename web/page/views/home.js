// What the build holds, and some ways into it.

import { ask, has } from "../api.js";
import { address, count, html } from "../dom.js";
import { chips, colour, lacking } from "../parts.js";

const SENTENCES = ["The jaguar is a large spotted predator.", "Jaguar unveiled a new sports car."];

export default async function home() {
  /** @type {import("../api.js").Build} */
  const { tables, stages, ambiguous } = await ask("build");
  /** @type {[number | undefined, string, string][]} */
  const figures = [
    [stages.find((stage) => stage.counts.tokens)?.counts.tokens, "tokens read", "/build"],
    [tables.sense_summary, "senses", "/build"],
    [tables.classes, "senses in classes", "/classes"],
    [tables.hypernyms, "hypernym pairs", "/hypernyms"],
    [tables.terminology, "candidate terms", "/glossary"],
    [tables.taxonomy, "edges in the taxonomy", "/taxonomy"],
  ];
  const tiles = figures.map(([value, name, href], place) =>
    value ? html("a", { class: "card tile", href, ...colour(place) }, html("b", {}, count(value)), name) : null,
  );
  const sample = html("a", { href: address("/text", { text: SENTENCES.join("\n") }) }, `“${SENTENCES[1]}”`);
  const lead = has("taxonomy") ? "Search a term to see its place in the taxonomy." : "Search a word to see its senses, and the sentences behind all that is said of it.";
  return html(
    "div",
    { class: "home" },
    html("h1", {}, "What do words mean in this corpus?"),
    html("p", { class: "lead" }, lead),
    html("div", { class: "tiles" }, tiles),
    ambiguous.length > 0 && [html("h3", {}, "Words with several senses"), chips(ambiguous)],
    tables.senses > 0 && [html("h3", {}, "A sentence to try"), html("p", { class: "quote" }, sample)],
    tables.senses === 0 && html("p", { class: "lacking" }, "No word has a sense: the corpus is too small. Useful senses need a few million tokens."),
    !["senses", "taxonomy", "wordnet_senses"].some(has) && (await lacking("senses")),
  );
}
