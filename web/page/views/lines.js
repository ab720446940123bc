// A concordance, with its filters and its order.

import { ask, has, served } from "../api.js";
import { counted, html } from "../dom.js";
import { growingList } from "../list.js";
import { colour, failure, feature, heading, lemmaAddress, select, senseName, tagName } from "../parts.js";

export const needs = ["index"];

/** @type {[string, string][]} */
const ORDERS = [["corpus", "as in the corpus"], ["left", "words before"], ["right", "words after"], ["example", "best examples"]];

/** @param {URLSearchParams} query */
export default async function lines(query) {
  const given = (/** @type {string} */ name) => query.get(name) ?? "";
  const [word, [field, ...value]] = [given("word"), given("value") ? [given("field"), given("value")] : given("where").split("=")];
  const selection = { ...Object.fromEntries(["word", "pos", "sense", "with", "relation", "order"].map((it) => [it, given(it)])), where: field && `${field}=${value.join("=")}` };
  /** @type {Pick<import("../api.js").Entry, "senses" | "uses">} */
  const { senses, uses } = await ask("word", { word }).catch(() => ({ senses: [], uses: [] }));
  const [list, total] = [html("ol", { class: "card lines" }), html("span", {})];

  /** @param {import("../api.js").Line} line */
  function draw({ left, match, right, sense, document }) {
    const place = senses.findIndex((it) => it.sense === sense);
    const number = place >= 0 && senses.length > 1 && html("sup", { title: senseName(senses[place], place) }, String(place + 1));
    const before = html("span", { title: left + match + right }, html("bdi", {}, left));
    return html("li", place < 0 ? {} : colour(place), before, html("mark", {}, match, number), html("span", {}, right), html("small", { title: document }, document));
  }

  /** @type {import("../list.js").Source<import("../api.js").Line>["fetch"]} */
  const fetch = (offset, limit) => ask("concordance", { ...selection, offset, limit }).then((it) => ({ total: it.count, items: it.lines ?? [] }));
  const below = word && (await growingList(list, { step: 50, fetch, draw, tell: (all) => (total.textContent = counted(all, "line")) }).then((it) => it.below, failure));
  const text = (/** @type {string} */ name, /** @type {string} */ key, typed = given(key)) => html("label", {}, name, html("input", { name: key, value: typed }));
  const relation = html("input", { type: "checkbox", name: "relation", value: given("relation"), checked: "" });
  const filters = html(
    "form",
    { action: "/lines", class: "filters" },
    text("Word or phrase", "word"),
    has("sense_tags") && senses.length > 1 && select("Sense", "sense", [["", "any"], ...senses.map((it, place) => /** @type {[string, string]} */ ([it.sense, senseName(it, place)]))], given("sense")),
    uses.length > 1 && select("Used as", "pos", [["", "any"], ...uses.map((it) => /** @type {[string, string]} */ ([it.pos, tagName(it.pos)]))], given("pos")),
    text("With", "with"),
    given("relation") && html("label", { class: "tick" }, relation, feature(`${given("relation")} ${given("with") || "…"}`)),
    select("Where", "field", served.fields.map((name) => [name, name]), field),
    text("is", "value", value.join("=")),
    select("Order", "order", ORDERS, given("order")),
    html("button", {}, "Show"),
  );
  const entry = uses.length > 0 && [" · ", html("a", { href: lemmaAddress(word) }, `senses of “${word}”`)];
  return html("div", {}, heading(word ? `Lines of ${word}` : "Lines", total, entry), filters, list, below);
}
