// A long list that grows on request, and is as long again after Back or a reload.

import { html } from "./dom.js";
import { failure } from "./parts.js";
import { keep, kept } from "./place.js";

/**
 * @template T
 * @typedef {object} Source
 * @property {number} step How many are fetched at a time.
 * @property {(offset: number, limit: number) => Promise<import("./api.js").Page<T>>} fetch
 * @property {(item: T) => HTMLElement} draw
 * @property {(total: number) => void} tell
 */

/**
 * Fills `list`. Gives what stands below it, and a way to start again when a filter changes.
 * @template T
 * @param {HTMLElement} list
 * @param {Source<T>} source
 */
export async function growingList(list, { step, fetch, draw, tell }) {
  const [more, trouble] = [html("button", { class: "more" }), html("div", {})];
  let [latest, retried] = [0, 0];

  /**
   * @param {number} offset
   * @param {number} end
   */
  async function load(offset, end) {
    const turn = ++latest;
    const { total, items } = await fetch(offset, step);
    if (turn !== latest) return;
    if (offset === 0) list.replaceChildren();
    list.append(...items.map(draw));
    tell(total);
    retried = offset + items.length;
    more.hidden = retried >= total || items.length === 0;
    more.textContent = "Show more";
    trouble.replaceChildren();
    if (!more.hidden && retried < end) await load(retried, end);
  }

  /** @param {number} offset */
  async function extend(offset) {
    retried = offset;
    try {
      await load(offset, 0);
      if (list.isConnected) keep({ listed: retried });
    } catch (error) {
      trouble.replaceChildren(failure(error));
      [more.hidden, more.textContent] = [false, "Try again"];
    }
  }

  more.addEventListener("click", () => extend(retried));
  await load(0, kept("listed", 0));
  return { below: html("div", {}, trouble, more), restart: () => extend(0) };
}

/**
 * A box whose text is the argument `q` of the address.
 * @param {string} name
 * @param {URLSearchParams} query
 * @param {() => unknown} changed
 */
export function filterBox(name, query, changed) {
  const box = html("input", { type: "search", placeholder: name, "aria-label": name, value: query.get("q") ?? "" });
  box.addEventListener("input", () => {
    query.set("q", box.value);
    keep({}, `${location.pathname}?${query}`);
    changed();
  });
  return box;
}
