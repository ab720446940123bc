// The semantic classes, largest first, with a filter on their labels.

import { ask } from "../api.js";
import { address, counted, html } from "../dom.js";
import { filterBox, growingList } from "../list.js";
import { colour, heading } from "../parts.js";

export const needs = ["classes"];

/** @param {URLSearchParams} query */
export default async function classes(query) {
  const [total, grid] = [html("span", {}), html("div", { class: "grid" })];
  const filter = filterBox("Filter by label", query, () => shown.restart());
  const none = () => (filter.value ? "No class has such a label." : "No class was found. Classes need a corpus of a few million tokens.");
  const shown = await growingList(grid, {
    step: 24,
    fetch: (offset, limit) => ask("classes", { q: filter.value, offset, limit }),
    draw: card,
    tell: (all) => (total.textContent = all > 0 ? `${counted(all, "class")} of senses that belong together` : none()),
  });
  return html("div", {}, heading("Semantic classes", total), html("div", { class: "filters" }, filter), grid, shown.below);
}

/** @param {import("../api.js").SemanticClass} group */
function card(group) {
  return html(
    "a",
    { class: "card group", href: address("/class", { class: group.class }), ...colour(group.class % 8) },
    html("div", { class: "title" }, html("h2", {}, group.labels.slice(0, 2).join(", ") || "no label"), html("code", {}, counted(group.size, "sense"))),
    html("p", {}, group.members.join(", ")),
  );
}
