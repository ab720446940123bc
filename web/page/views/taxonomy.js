// The taxonomy as a tree that folds, with what refinement changed and the terms that found no place.

import { ask } from "../api.js";
import { address, counted, html, percent } from "../dom.js";
import { colour, grouped, heading } from "../parts.js";
import { remembered } from "../place.js";

export const needs = ["taxonomy"];

/** @typedef {{ term: string, parent: string, score: number, reason: string }} Edge */
/** @typedef {{ term: string, parent: string, change: string, reason: string }} Change */
/** @typedef {{ edges: Edge[], changes: Change[], unplaced: { term: string, guess: string }[] }} Taxonomy */

const folded = (/** @type {string} */ term) => term.toLowerCase().replaceAll(/[\s_]+/g, " ").trim();
const toTerm = (/** @type {string} */ term) => html("a", { href: address("/taxonomy", { term }) }, term);

/** @param {URLSearchParams} query */
export default async function taxonomy(query) {
  /** @type {Taxonomy} */
  const { edges, changes, unplaced } = await ask("taxonomy");
  const [below, above] = [grouped(edges, (edge) => edge.parent), grouped(edges, (edge) => edge.term)];
  const changed = grouped(changes, (change) => change.term);
  const typed = query.get("term") ?? "";
  const terms = [...above.keys(), ...below.keys(), ...unplaced.map((it) => it.term)];
  const sought = terms.find((it) => it === typed) ?? terms.find((it) => folded(it) === folded(typed));
  const path = sought ? [sought] : [];
  for (let edge; (edge = above.get(path[0])?.[0]); ) path.unshift(edge.parent);

  /**
   * @param {string} term
   * @param {import("../dom.js").Leaf[]} notes
   */
  function line(term, ...notes) {
    const own = changed.get(term);
    const former = own?.filter((it) => it.change === "removed").map((it) => it.parent).join(", ");
    const badge = own && html("span", { class: "change", ...colour(former ? 0 : 5) }, former ? `was under ${former}` : "added");
    return [term === sought ? html("mark", { "data-sought": "" }, term) : html("b", {}, term), ...notes, badge];
  }

  /**
   * A branch is filled when it is first opened, as a large tree has more terms than a page should hold.
   * @param {string} term
   * @param {Edge} [edge]
   * @returns {HTMLElement}
   */
  function branch(term, edge) {
    const children = below.get(term) ?? [];
    const why = edge && html("small", {}, edge.reason, edge.score > 0 && ` ${percent(edge.score)}`);
    if (children.length === 0) return html("div", { class: "leaf" }, line(term, why));
    const summary = html("summary", {}, line(term, html("small", {}, `(${children.length})`), why));
    const details = remembered(term, html("details", !edge || path.includes(term) ? { open: "" } : {}, summary));
    const fill = () => details.open && details.children.length === 1 && details.append(...children.map((it) => branch(it.term, it)));
    details.addEventListener("toggle", fill);
    fill();
    return details;
  }

  const tops = [...below.keys()].filter((term) => !above.has(term));
  const left = unplaced.map(({ term, guess }) => html("div", { class: "leaf" }, line(term, guess && html("small", {}, `perhaps ${guess}`))));
  const rows = changes.map(({ term, change, parent, reason }) =>
    html("li", {}, toTerm(term), change === "removed" ? " was taken from under " : " was put under ", toTerm(parent), html("small", {}, reason)),
  );
  const place = path.length > 1 || below.has(path[0]) ? path.flatMap((term, at) => [at > 0 && " › ", toTerm(term)]) : `“${sought ?? typed}” ${sought ? "has no place" : "is none of its terms"}.`;
  return html(
    "div",
    { class: "tree stack", ...colour(0) },
    heading("Taxonomy", `${counted(edges.length, "edge")} · refinement changed ${counted(changed.size, "term")}`),
    typed && html("p", { class: "path" }, place),
    rows.length > 0 && remembered("the changes", html("details", { class: "card changes" }, html("summary", {}, counted(rows.length, "change")), html("ol", {}, rows))),
    tops.length > 0 && html("div", { class: "card" }, tops.map((term) => branch(term))),
    left.length > 0 && [html("h3", {}, `${counted(left.length, "term")} with no place`), html("div", { class: "card" }, left)],
  );
}
