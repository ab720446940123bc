// A word's senses, a card each, beside its ego network.

import { ask } from "../api.js";
import { address, count, counted, html, percent } from "../dom.js";
import { networkFigure, spotlight } from "../network.js";
import { bar, chips, colour, facts, features, gloss, heading, label, tagName } from "../parts.js";

/** @param {URLSearchParams} query */
export default async function word(query) {
  /** @type {import("../api.js").Entry} */
  const entry = await ask("word", { word: query.get("word") ?? "", lemma: query.get("lemma") ?? "" });
  const seen = entry.uses.flatMap((use) => (use.count ? [`${count(use.count)} as ${tagName(use.pos)}`] : []));
  const top = heading(entry.word, counted(entry.senses.length, "sense"), seen.length > 0 && ` · seen ${seen.join(", ")}`);
  const others = facts([["or", chips(entry.others.map((other) => other.word))]]);
  if (entry.senses.length === 0) {
    const shown = entry.hypernyms.filter((it) => it.shown).map((it) => it.word);
    const kinds = shown.length > 0 && facts([["is a", chips(shown, "/hypernyms")]]);
    return html("div", {}, top, entry.others.length > 0 && others, kinds, facts(entry.uses.map((use) => [tagName(use.pos), chips(use.neighbors)])));
  }
  const figure = networkFigure(await ask("network", { word: entry.word }), entry.senses.map(({ sense }) => sense));
  const cards = entry.senses.map((sense, place) => {
    const element = card(sense, place);
    element.addEventListener("mouseenter", () => spotlight(figure, sense.sense));
    element.addEventListener("mouseleave", () => spotlight(figure, null));
    return element;
  });
  return html("div", {}, top, entry.others.length > 0 && others, html("div", { class: "columns" }, html("div", { class: "stack" }, cards), figure));
}

/**
 * @param {import("../api.js").Sense} sense
 * @param {number} place
 */
function card(sense, place) {
  const [tag, group] = [tagName(sense.pos), sense.class];
  const own = sense.sense.split("#").slice(0, -2).join("#");
  const share = sense.share !== null && sense.share < 1 && [bar(sense.share), percent(sense.share)];
  const classLink = group && html("a", { href: address("/class", { class: group.class }) }, className(group));
  const title = html(
    "div",
    { class: "title" },
    html("h2", {}, label(sense)),
    html("span", { class: "tag" }, tag),
    html("span", { class: "share", title: `Its share of the word's uses as a ${tag}` }, share),
    html("code", {}, sense.sense),
  );
  const rows = facts([
    ["is a", chips(sense.hypernyms, "/hypernyms")],
    ["like", chips(sense.members)],
    ["clues", features(sense.clues.filter((clue) => !clue.endsWith(` ${own}`)))],
    ["examples", html("div", {}, sense.examples.map(example))],
    ["class", classLink],
    ["WordNet", gloss(sense.link) ?? whyUnlinked(sense)],
  ]);
  void addPicture(sense.sense, rows);
  return html("article", { class: "card sense", ...colour(place) }, title, html("div", { class: "body" }, rows));
}

/** @param {import("../api.js").Sense} sense */
function whyUnlinked({ unlinked, types: [type] }) {
  return unlinked && `${unlinked === "word_missing" ? "not there" : "no link found"}${type ? `; a kind of ${type.lemmas}` : ""}`;
}

/**
 * Its labels may hold for most of it and not for this sense, so it is named by its words.
 * @param {import("../api.js").SemanticClass} group
 */
function className({ members, size }) {
  return `${members.slice(0, 3).join(", ")} (${counted(size, "sense")})`;
}

/** @param {import("../api.js").Example} sentence */
function example({ text, start, end }) {
  const letters = [...text];
  const [before, target, after] = [letters.slice(0, start), letters.slice(start, end), letters.slice(end)].map((it) => it.join(""));
  return html("p", { class: "example" }, before, html("mark", {}, target), after);
}

/**
 * The server keeps to Wikimedia's rate, so a failed search is tried again while its card is shown.
 * @param {string} sense
 * @param {Element} beside
 */
async function addPicture(sense, beside, tries = 5) {
  /** @type {{ image: { url: string, page: string, title: string } | null } | null} */
  const found = await ask("image", { sense }).catch(() => null);
  if (!found && tries > 1) setTimeout(() => beside.isConnected && addPicture(sense, beside, tries - 1), 20_000);
  const image = found?.image;
  if (!image) return;
  const credit = html("small", {}, `from “${image.title}”`);
  beside.after(html("a", { class: "picture", href: image.page }, html("img", { src: image.url, alt: image.title }), credit));
}
