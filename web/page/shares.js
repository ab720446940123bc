// How a word's senses share its uses in each year, source or other part of the corpus.

import { ask, served } from "./api.js";
import { address, count, counted, html, percent } from "./dom.js";
import { colour, failure, legend, select } from "./parts.js";
import { keep, kept } from "./place.js";

/** @typedef {{ value: string, count: number, per_million: number, senses: { sense: string, count: number, share: number }[] }} Subcorpus */

const MOST_VALUES = 40;

/**
 * None for a corpus without metadata: its one field is `file`.
 * @param {string} word
 * @param {import("./api.js").Sense[]} senses
 */
export async function sharesSection(word, senses) {
  if (served.fields.length < 2) return null;
  const likely = served.fields.find((name) => /year|date|source|genre/i.test(name)) ?? served.fields[0];
  const picker = select("Group by", "field", served.fields.map((name) => [name, name]), kept("field", likely));
  const chart = html("div", { class: "card shares" });

  /**
   * @param {string} field
   * @param {Subcorpus} part
   */
  function row(field, part) {
    const [name, where] = [part.value || "not given", `${field}=${part.value}`];
    const bars = senses.flatMap(({ sense }, place) =>
      part.senses.filter((it) => it.sense === sense).map((it) => {
        const title = `${name}, sense ${place + 1}: ${percent(it.share)}, ${counted(it.count, "line")}`;
        return html("a", { href: address("/lines", { word, sense, where }), title, "aria-label": title, "--share": it.share, ...colour(place) });
      }),
    );
    const uses = html("small", {}, `${count(part.count)} · ${count(Math.round(part.per_million))} in a million`);
    return html("div", {}, html("a", { href: address("/lines", { word, where }) }, name), html("span", { class: "stacked" }, bars), uses);
  }

  /** @param {string} field */
  async function draw(field) {
    /** @type {{ values: Subcorpus[] }} */
    const { values } = await ask("breakdown", { word, field, limit: 1 });
    const largest = new Set(values.toSorted((one, other) => other.count - one.count).slice(0, MOST_VALUES));
    const cut = values.length > MOST_VALUES && html("p", { class: "note" }, `The ${MOST_VALUES} of ${count(values.length)} values with the most uses.`);
    return html("div", { class: "rows" }, values.filter((it) => largest.has(it)).map((it) => row(field, it)), cut);
  }

  const box = /** @type {HTMLSelectElement} */ (picker.lastChild);
  async function update() {
    const field = box.value;
    const content = await draw(field).catch(failure);
    if (field === box.value) chart.replaceChildren(legend(senses), content);
  }
  box.addEventListener("change", () => {
    keep({ field: box.value });
    void update();
  });
  await update();
  return html("section", { class: "part" }, html("h2", {}, "Senses across the corpus"), picker, chart);
}
