// The search box, which completes a word as it is typed.

import { ask } from "./api.js";
import { address, counted, html } from "./dom.js";
import { shortcut } from "./edits.js";

const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const list = /** @type {HTMLElement} */ (document.getElementById("matches"));
let chosen = -1;

/** @param {{ word: string, senses: number }[]} matches */
function offer(matches) {
  const options = matches.map(({ word, senses }, place) => {
    const attributes = { id: `match-${place}`, role: "option", tabindex: -1, href: address("/word", { word }) };
    return html("a", attributes, word, senses > 0 && html("small", {}, counted(senses, "sense")));
  });
  list.replaceChildren(...options);
  list.hidden = matches.length === 0;
  box.ariaExpanded = String(!list.hidden);
  choose(-1);
}

/** @param {number} place */
function choose(place) {
  chosen = Math.max(-1, Math.min(place, list.children.length - 1));
  [...list.children].forEach((option, at) => (option.ariaSelected = String(at === chosen)));
  if (chosen < 0) box.removeAttribute("aria-activedescendant");
  else box.setAttribute("aria-activedescendant", list.children[chosen].id);
}

async function complete() {
  const typed = box.value;
  const { words } = typed.trim() ? await ask("search", { q: typed }).catch(() => ({ words: [] })) : { words: [] };
  if (typed === box.value) offer(words);
}

function close() {
  box.value = "";
  box.blur();
  offer([]);
}

/** @param {(address: string) => unknown} go */
export function attachSearch(go) {
  box.addEventListener("input", complete);
  box.addEventListener("blur", () => offer([]));
  box.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    }
  });
  box.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!box.value.trim()) return;
    go(list.children[chosen]?.getAttribute("href") ?? address("/word", { word: box.value.trim() }));
    close();
  });
  // The box keeps the focus, or the list would be gone before the click arrives.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => setTimeout(close));
  addEventListener("keydown", (event) => {
    if (shortcut(event) === "/") {
      event.preventDefault();
      box.focus();
    }
  });
}
