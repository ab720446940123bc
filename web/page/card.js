// All that is said of one sense.

import { ask, has } from "./api.js";
import { address, counted, html, percent } from "./dom.js";
import { curation, decide, decisionOn, edit, following } from "./edits.js";
import { claims, evidenceButton, hypernymsOf } from "./evidence.js";
import { bar, colour, facts, features, gloss, label, senseName, sentence, tagName } from "./parts.js";

/** @typedef {import("./api.js").Sense} Sense */

const DOUBTFUL_SHOWN = 4;
const PICTURE_PAUSE_MS = 20_000;

/**
 * @param {import("./api.js").Entry} entry
 * @param {number} place
 */
export function senseCard(entry, place) {
  const sense = entry.senses[place];
  const { word, sense: name, class: group } = sense;
  const tag = tagName(sense.pos);
  const share = sense.share !== null && sense.share < 1 && [bar(sense.share), percent(sense.share)];
  const title = html(
    "div",
    { class: "title" },
    html("b", { class: "number" }, String(place + 1)),
    html("h2", {}, label(sense)),
    html("span", { class: "tag" }, tag),
    html("span", { class: "share", title: `Its share of the word's uses as a ${tag}` }, share),
    has("index") && has("sense_tags") && html("a", { href: address("/lines", { word, sense: name }) }, "lines"),
    html("code", {}, name),
  );
  const doubtful = entry.hypernyms.filter((it) => it.of_sense === name && !it.shown).slice(0, DOUBTFUL_SHOWN);
  const rows = facts([
    ["is a", claims(hypernymsOf(sense))],
    ["perhaps a", curation.writable && claims(doubtful.map((it) => ({ kind: "hypernym", word, sense: name, object: it.word, score: it.score })))],
    ["like", claims(sense.members.map((object, at) => ({ kind: "neighbour", word, object, score: sense.member_scores[at] })))],
    ["clues", features(sense.clues.filter((clue) => !clue.endsWith(` ${word}`)))],
    ["examples", html("div", {}, sense.examples.map(example))],
    ["class", group && html("a", { href: address("/class", { class: group.class }) }, className(group))],
    ["WordNet", link(sense)],
  ]);
  void addPicture(name, rows);
  return html("article", { class: "card sense", ...colour(place) }, title, html("div", { class: "body" }, rows), curation.writable && controls(sense, entry.senses));
}

/** @param {Sense} sense */
function link({ word, sense, link: synset, unlinked, types: [type] }) {
  const button = evidenceButton({ kind: "link", word, sense, object: synset?.synset ?? "", score: synset?.score });
  if (synset) return html("span", {}, gloss(synset), " ", has("wordnet_links") && button);
  const kind = type && `; a kind of ${type.lemmas}${type.score ? ` (${percent(type.score)})` : ""}`;
  return unlinked && html("span", {}, unlinked === "word_missing" ? "not there" : "no link found", kind, " ", unlinked !== "word_missing" && button);
}

/**
 * @param {Sense} sense
 * @param {Sense[]} all
 */
function controls({ word, sense }, all) {
  /** @type {import("./edits.js").Claim} */
  const claim = { kind: "sense", word, sense, object: "" };
  const merged = () => curation.edits.find((it) => it.other_sense === sense && it.sense !== sense);
  const others = all.flatMap((other, place) => (other.sense === sense ? [] : [html("option", { value: other.sense }, senseName(other, place))]));
  const target = html("select", { "aria-label": "The sense to merge it into" }, others);
  const [drop, merge, state] = [html("button", { class: "drop" }, "Drop this sense"), html("button", {}, "Merge into"), html("small", { role: "status" })];
  drop.addEventListener("click", () => {
    const made = decisionOn(claim);
    void (made ? edit("remove", made) : decide(claim, "drop"));
  });
  merge.addEventListener("click", () => {
    const made = merged();
    void edit(made ? "remove" : "add", made ?? { action: "merge-senses", subject: target.value, object: sense });
  });
  return following(html("div", { class: "choices" }, drop, others.length > 0 && [merge, target], state), () => {
    const [dropped, into] = [decisionOn(claim), merged()?.sense];
    [drop.ariaPressed, merge.ariaPressed, target.disabled] = [String(Boolean(dropped)), String(Boolean(into)), Boolean(into)];
    if (into) target.value = into;
    state.textContent = dropped ? "dropped, pending" : into ? "merged, pending" : "";
  });
}

/**
 * Its labels may hold for most of it and not for this sense, so it is named by its words.
 * @param {import("./api.js").SemanticClass} group
 */
const className = ({ members, size }) => `${members.slice(0, 3).join(", ")} (${counted(size, "sense")})`;

/** @param {import("./api.js").Example} quoted */
function example({ text, start, end }) {
  const part = (/** @type {number} */ from, to = Infinity) => [...text].slice(from, to).join("");
  return sentence(part(0, start), part(start, end), part(end));
}

/**
 * The server keeps to Wikimedia's rate, so a failed search is tried again while its card is shown.
 * @param {string} sense
 * @param {Element} beside
 */
async function addPicture(sense, beside, tries = 5) {
  /** @type {{ image: { url: string, page: string, title: string } | null } | null} */
  const found = await ask("image", { sense }).catch(() => null);
  if (!found && tries > 1) setTimeout(() => beside.isConnected && addPicture(sense, beside, tries - 1), PICTURE_PAUSE_MS);
  const image = found?.image;
  if (!image) return;
  const credit = html("small", {}, `from “${image.title}”`);
  beside.after(html("a", { class: "picture", href: image.page }, html("img", { src: image.url, alt: image.title }), credit));
}
