// A text with the sense of every word. A click on one says why.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { colour, failure, heading } from "../parts.js";
import { keep, kept } from "../place.js";
import { explanation } from "../reasons.js";
import { substitutes } from "../substitutes.js";

export const needs = ["senses", "wordnet_senses"];

/** @typedef {import("../api.js").Answer} Answer */

const SAMPLE = "The jaguar is a spotted predator that hunts along the bank of the river.\nJaguar unveiled a sports car, with a loan from the bank.";
const PAUSE_MS = 200;
/** A longer text goes after the `#`, which no server has to take. Browsers limit that too. */
const LONGEST_QUERY = 2000;
const LONGEST_ADDRESS = 60_000;

/** @param {URLSearchParams} query */
export default async function text(query) {
  const box = html("textarea", { rows: 3, "aria-label": "Your text", placeholder: "Paste a text" });
  box.value = query.get("text") ?? kept("text", SAMPLE);
  const [reading, panel] = [html("div", { class: "card reading" }), html("aside", { "aria-live": "polite" })];
  const unshared = html("p", { class: "note", role: "status" }, "This text is too long for an address, so a link to this page will not hold it. It is kept in this tab.");
  unshared.hidden = query.has("text") || box.value === SAMPLE;

  /** @param {number | null} at */
  function remember(at) {
    const state = String(new URLSearchParams({ text: box.value, ...(at !== null && { at: String(at) }) }));
    unshared.hidden = state.length <= LONGEST_ADDRESS;
    if (box.isConnected) keep({ text: box.value, at }, unshared.hidden ? `/text${state.length > LONGEST_QUERY ? "#" : "?"}${state}` : "/text");
  }

  /** @param {number | null} chosenStart */
  async function update(chosenStart) {
    const typed = box.value;
    try {
      /** @type {{ answers: Answer[] }} */
      const { answers } = await ask("wsd", {}, typed);
      if (typed === box.value) await showAnswers(typed, answers, chosenStart, { reading, panel, remember });
    } catch (error) {
      reading.replaceChildren(failure(error));
      panel.replaceChildren();
    }
  }

  let timer = 0;
  const settle = () => {
    remember(null);
    void update(null);
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(settle, PAUSE_MS);
  });
  // A link may be followed within the pause.
  box.addEventListener("change", () => remember(null));
  await update(query.has("at") ? Number(query.get("at")) : kept("at", null));
  const top = heading("Senses in a text", "Words in colour have several senses. Choose one to see why it got its own.");
  return html("div", {}, top, html("div", { class: "columns text" }, html("div", { class: "stack" }, box, unshared, reading), panel));
}

/**
 * Only a hypernym says what a word means. A member may well be its opposite.
 * @param {Answer} answer
 */
function caption({ hypernyms, alternatives, sense }) {
  const number = sense?.match(/#(\d+)$/)?.[1];
  return hypernyms[0] ?? (alternatives.length > 0 && number ? `sense #${number}` : "");
}

/**
 * @param {string} typed
 * @param {Answer[]} all
 * @param {number | null} chosenStart
 * @param {{ reading: HTMLElement, panel: HTMLElement, remember: (at: number) => void }} view
 */
async function showAnswers(typed, all, chosenStart, { reading, panel, remember }) {
  const [letters, answers] = [[...typed], all.filter((it) => !it.within)];
  // Colours are counted word by word, so that no two senses of one word are alike.
  const contested = answers.filter((it) => it.alternatives.length > 0);
  const words = [...new Set(contested.map((it) => it.word))];
  const senses = new Map(words.map((word) => [word, [...new Set(contested.filter((it) => it.word === word).map((it) => it.sense))]]));
  const tint = (/** @type {Answer} */ { word, sense, alternatives }) =>
    alternatives.length > 0 ? colour((words.indexOf(word) % 5) + (senses.get(word)?.indexOf(sense) ?? 0)) : {};
  const buttons = answers.map((answer) => {
    const kind = answer.alternatives.length > 0 ? "contested" : answer.sense ? "plain" : "unknown";
    const written = html("span", {}, letters.slice(answer.start, answer.end).join(""));
    return html("button", { class: `token ${kind}`, ...tint(answer) }, written, html("small", {}, caption(answer)));
  });

  /** @param {number} place */
  async function choose(place) {
    const answer = answers[place];
    buttons.forEach((button, at) => {
      button.ariaPressed = String(at === place);
      button.classList.toggle("cue", at !== place && answer.features.some((it) => it.start === answers[at].start));
    });
    const inner = all.filter((it) => it.within && it.start >= answer.start && it.end <= answer.end);
    const cards = await Promise.all([answer, ...inner].map(explanation));
    const content = html("div", { class: "stack", ...tint(answer) }, ...cards, substitutes(typed, answer));
    if (buttons[place].ariaPressed === "true") panel.replaceChildren(content);
  }

  reading.replaceChildren();
  panel.replaceChildren();
  panel.classList.toggle("raised", chosenStart !== null);
  answers.forEach((answer, place) => {
    reading.append(letters.slice(answers[place - 1]?.end ?? 0, answer.start).join(""), buttons[place]);
    buttons[place].toggleAttribute("data-sought", answer.start === chosenStart);
    buttons[place].addEventListener("click", async () => {
      remember(answer.start);
      panel.classList.add("raised");
      await choose(place);
      buttons[place].scrollIntoView({ block: "nearest" });
    });
  });
  reading.append(letters.slice(answers.at(-1)?.end ?? 0).join(""));
  const first = answers.findIndex((it) => (chosenStart === null ? it.alternatives.length > 0 : it.start === chosenStart));
  if (answers.length > 0) await choose(Math.max(first, 0));
}
