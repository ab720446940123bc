// Shows the view that the address names: /NAME is views/NAME.js, whose default export makes its content from the query.

import { ask, has, served } from "./api.js";
import { html } from "./dom.js";
import { loadEdits } from "./edits.js";
import { closeEvidence } from "./evidence.js";
import { failure, heading, lacking } from "./parts.js";
import { drawn, keep, kept } from "./place.js";
import { attachSearch } from "./search.js";

/** @typedef {{ default: (query: URLSearchParams) => Promise<HTMLElement>, needs?: string[] }} View */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const SCROLL_PAUSE_MS = 150;
const BUILD_CHECK_MS = 15_000;
let latest = 0;

/** A view `needs` one of some tables. */
async function content() {
  if (!served.edition) Object.assign(served, await ask("status"));
  /** @type {[View | null, void]} */
  const [view] = await Promise.all([import(`./views/${location.pathname.slice(1) || "home"}.js`).catch(() => null), loadEdits()]);
  if (!view) return heading("There is no such page", html("a", { href: "/" }, "Go to the start"), ", or search a word.");
  if (view.needs && !view.needs.some(has)) return html("div", {}, html("h1", {}, "Not built yet"), await lacking(view.needs[0]));
  return view.default(new URLSearchParams(location.search + location.hash.replace("#", "&")));
}

async function show() {
  const turn = ++latest;
  main.ariaBusy = "true";
  closeEvidence();
  const shown = await content().catch((error) => html("div", {}, html("h1", {}, "Nothing to show"), failure(error)));
  if (turn !== latest) return;
  main.replaceChildren(shown);
  const title = location.pathname !== "/" && main.querySelector("h1")?.textContent;
  document.title = title ? `${title} · sensemill` : "sensemill";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === location.pathname ? "page" : null;
  }
  scrollTo(0, kept("scroll", 0));
  await drawn();
  if (turn !== latest) return;
  const [scroll, sought] = [kept("scroll", null), main.querySelector("[data-sought]")];
  if (scroll === null) sought?.scrollIntoView({ block: "center" });
  else scrollTo(0, scroll);
  main.ariaBusy = "false";
}

const keepScroll = () => main.ariaBusy === "false" && keep({ scroll: scrollY });

/** @param {string} target */
function go(target) {
  keepScroll();
  history.pushState(null, "", target);
  void show();
}

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  const isPlainClick = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (target && isPlainClick && target.startsWith("/") && !target.startsWith("/api/")) {
    event.preventDefault();
    go(target);
  }
});
main.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const filled = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value);
  go(`${form.getAttribute("action")}?${new URLSearchParams(filled)}`);
});

let scrolling = 0;
history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = window.setTimeout(keepScroll, SCROLL_PAUSE_MS);
});
addEventListener("popstate", show);

// An answer of 409 shows the notice.
const checkBuild = () => document.hidden || void ask("status").catch(() => null);
setInterval(checkBuild, BUILD_CHECK_MS);
addEventListener("focus", checkBuild);
document.querySelector("#newer button")?.addEventListener("click", () => location.reload());
attachSearch(go);
void show();
