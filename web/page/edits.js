// The user's decisions, which the server keeps in the edits file.

import { ask } from "./api.js";
import { counted, html } from "./dom.js";
import { failure } from "./parts.js";

/** @typedef {{ action: string, subject: string, object: string }} Rule */
/** @typedef {Rule & { word: string, sense: string | null, other_sense: string | null, pending: boolean }} Edit */
/**
 * Something that the build says. Its kind names its actions, as in `add-term` and `drop-term`.
 * @typedef {object} Claim
 * @property {"hypernym" | "synonym" | "link" | "term" | "sense" | "neighbour"} kind
 * @property {string} word
 * @property {string | null} [sense]
 * @property {string} object
 * @property {number} [score]
 */

export const curation = { writable: false, command: /** @type {string | null} */ (null), edits: /** @type {Edit[]} */ ([]) };
const notice = /** @type {HTMLElement} */ (document.getElementById("pending"));
/** For each decision of this visit, the rules that it added and those that it took out. @type {Rule[][][]} */
const steps = [];
/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();
let lastChange = Promise.resolve(true);

/**
 * Paints an element now, and again whenever the edits change.
 * @template {Element} E
 * @param {E} element
 * @param {() => void} paint
 */
export function following(element, paint) {
  painters.set(element, paint);
  element.setAttribute("data-follows", "");
  paint();
  return element;
}

/** @param {typeof curation} state */
function take(state) {
  Object.assign(curation, state);
  for (const element of document.querySelectorAll("[data-follows]")) painters.get(element)?.();
  const pending = curation.edits.filter((it) => it.pending).length;
  const back = steps.length > 0 && html("button", { "aria-keyshortcuts": "u" }, "Undo");
  if (back) back.addEventListener("click", undo);
  notice.replaceChildren(html("a", { href: "/review" }, `${counted(pending, "decision")} pending`), back || "");
  notice.hidden = pending + steps.length === 0;
}

export const loadEdits = () => ask("edits").then(take, complain);

/** @param {unknown} error */
function complain(error) {
  notice.replaceChildren(failure(error));
  notice.hidden = false;
  const dialog = document.querySelector("dialog[open]");
  dialog?.querySelector(".failure")?.remove();
  dialog?.append(failure(error));
}

/**
 * Changes are made one after another, however fast the keys come. Tells whether this one was.
 * @param {() => Promise<typeof curation>} change
 */
function inTurn(change) {
  lastChange = lastChange.then(change).then(take).then(() => true, (error) => Boolean(complain(error)));
  return lastChange;
}

/**
 * @param {"add" | "remove"} way
 * @param {Rule} rule
 * @returns {Promise<typeof curation>}
 */
const send = (way, { action, subject, object }) => ask(`edits/${way}`, {}, { action, subject, object });

/**
 * @param {Rule[]} rules
 * @param {Rule[]} others
 */
const beyond = (rules, others) =>
  rules.filter((rule) => !others.some((it) => it.action === rule.action && it.subject === rule.subject && it.object === rule.object));

/**
 * @param {"add" | "remove"} way
 * @param {Rule} rule
 */
export function edit(way, rule) {
  return inTurn(async () => {
    // Another writer's lines are no part of this step.
    const [before, state] = [(await ask("edits")).edits, await send(way, rule)];
    const step = [beyond(state.edits, before), beyond(before, state.edits)];
    if (step.flat().length > 0) steps.push(step);
    return state;
  });
}

export function undo() {
  return inTurn(async () => {
    const [added, removed] = steps.at(-1) ?? [[], []];
    await added.reduce((earlier, rule) => earlier.then(() => send("remove", rule)), Promise.resolve(curation));
    await removed.reduce((earlier, rule) => earlier.then(() => send("add", rule)), Promise.resolve(curation));
    steps.pop();
    return ask("edits");
  });
}

/**
 * @param {Claim} claim
 * @param {"add" | "drop"} verb
 */
export const decide = ({ kind, word, sense, object }, verb) => edit("add", { action: `${verb}-${kind}`, subject: sense ?? word, object });

/** @param {Claim} claim */
export function decisionOn({ kind, word, sense, object }) {
  const isAbout = (/** @type {Edit} */ it) =>
    (it.word === word && it.object === object && (!it.subject.includes("~") || it.sense === sense)) ||
    (kind === "synonym" && it.word === object && it.object === word);
  const own = curation.edits.filter((it) => it.action.endsWith(`-${kind}`) && isAbout(it));
  // A run applies drops last.
  return own.find((it) => it.action.startsWith("drop")) ?? own[0];
}

/**
 * Such as "rejected, pending"; empty for a claim that has no decision.
 * @param {Edit | undefined} decision
 */
export const verdict = (decision) =>
  decision ? `${decision.action.startsWith("add") ? "accepted" : "rejected"}${decision.pending ? ", pending" : ""}` : "";

/**
 * The buttons that accept and reject a claim. One that is pressed takes its decision back.
 * @param {Claim} claim
 */
export function choices(claim) {
  if (!curation.writable || claim.kind === "neighbour") return null;
  const state = html("small", { role: "status" });
  const buttons = /** @type {const} */ ([["add", "Accept", "a"], ["drop", "Reject", "r"]]).map(([verb, name, key]) => {
    const button = html("button", { class: verb, "aria-keyshortcuts": key }, name);
    const own = () => [decisionOn(claim)].find((it) => it?.action.startsWith(verb));
    button.addEventListener("click", () => {
      const made = own();
      void (made ? edit("remove", made) : decide(claim, verb));
    });
    return following(button, () => (button.ariaPressed = String(Boolean(own()))));
  });
  return html("span", { class: "choices" }, buttons, following(state, () => (state.textContent = verdict(decisionOn(claim)))));
}

/**
 * The key, unless it is being typed into a field or is part of the browser's own shortcut.
 * @param {KeyboardEvent} event
 */
export function shortcut(event) {
  const isTyped = event.target instanceof Element && event.target.matches("input, textarea, select");
  return isTyped || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key;
}

addEventListener("keydown", (event) => curation.writable && shortcut(event) === "u" && void undo());
