// The doubtful claims, those of frequent words first, and the decisions that wait for the next run.

import { ask } from "../api.js";
import { address, counted, html } from "../dom.js";
import { choices, curation, decide, decisionOn, edit, following, shortcut } from "../edits.js";
import { evidenceButton, openEvidence, statement } from "../evidence.js";
import { growingList } from "../list.js";
import { command, heading, lemmaAddress } from "../parts.js";
import { remembered } from "../place.js";

export const needs = ["hypernyms", "synonyms", "wordnet_links", "terminology"];

/** @typedef {import("../edits.js").Claim & { count: number, members: string[], gloss: string | null, shown: boolean }} Doubt */

/** @param {URLSearchParams} query */
export default async function review(query) {
  const kind = query.get("kind") ?? "";
  /** @type {import("../api.js").Page<Doubt>} */
  const { items } = await ask("doubts", { kind, limit: 10_000 });
  const open = items.filter((it) => !decisionOn(it));
  const list = html("ol", { class: "card queue" });
  const fetch = async (/** @type {number} */ offset, /** @type {number} */ limit) => ({ total: open.length, items: open.slice(offset, offset + limit) });
  const { below } = await growingList(list, { step: 50, fetch, draw: row, tell: () => {} });
  const tabs = ["", "hypernym", "synonym", "link", "term"].map((it) =>
    html("a", { href: address("/review", { kind: it }), ...(it === kind && { "aria-current": "page" }) }, it ? `${it}s` : "all"),
  );
  const how = curation.writable
    ? "Keys: j and k move, e opens the evidence, a accepts, r rejects, u undoes."
    : `To decide, open the page on the server's own machine${curation.command ? "" : ", and start it with --edits FILE"}.`;
  const top = heading("Review", `${counted(open.length, "doubtful claim")}, those of frequent words first. ${how}`);
  return html("div", {}, top, decisions(), html("div", { class: "tabs" }, tabs), list, below);
}

/** @param {Doubt} doubt */
function row(doubt) {
  const said = doubt.gloss ? `“${doubt.word}” means: ${doubt.gloss.split('; "')[0]}` : statement(doubt);
  const notes = [doubt.members.length > 0 && `used like ${doubt.members.join(", ")}`, counted(doubt.count, "use"), doubt.shown ? "shown now" : "not shown now"];
  const text = html("span", {}, html("a", { href: lemmaAddress(doubt.word) }, said), html("small", {}, notes.filter(Boolean).join(" · ")));
  const item = html("li", { tabindex: -1 }, text, evidenceButton(doubt), choices(doubt));
  item.addEventListener("keydown", (event) => {
    const key = shortcut(event);
    if (key === "e") openEvidence(doubt);
    if (curation.writable && (key === "a" || key === "r")) {
      void decide(doubt, key === "a" ? "add" : "drop");
      step(1);
    }
  });
  return item;
}

/** @param {number} by */
function step(by) {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".queue li")]);
  const next = rows.findIndex((it) => it.contains(document.activeElement)) + by;
  if (next >= rows.length - 1) /** @type {HTMLElement | null} */ (document.querySelector(".more:not([hidden])"))?.click();
  rows[Math.max(next, 0)]?.focus();
}

addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if ((key === "j" || key === "k") && location.pathname === "/review" && !document.querySelector("dialog[open]")) step(key === "j" ? 1 : -1);
});

function decisions() {
  const fold = remembered("decisions", html("details", { class: "card decisions" }));
  return following(fold, () => {
    const pending = curation.edits.filter((it) => it.pending);
    const rows = pending.map((rule) => {
      const back = curation.writable && html("button", {}, "Take back");
      if (back) back.addEventListener("click", () => edit("remove", rule));
      return html("li", { class: "choices" }, html("code", {}, `${rule.action} ${rule.subject} ${rule.object}`), back);
    });
    fold.hidden = pending.length === 0;
    fold.replaceChildren(html("summary", {}, `${counted(pending.length, "decision")} for the next run`), command(curation.command ?? ""), html("ol", {}, rows));
  });
}
