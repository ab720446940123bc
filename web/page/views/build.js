// The build's distributions, and what each stage took.

import { ask } from "../api.js";
import { count, html } from "../dom.js";
import { bar, colour, command, heading } from "../parts.js";

const UNITS = ["bytes", "kB", "MB", "GB", "TB"];

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${count(Number((bytes / 1000 ** power).toPrecision(3)))} ${UNITS[power]}`;
}

const time = (/** @type {number} */ seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

export default async function build() {
  /** @type {import("../api.js").Build} */
  const { pipeline, description, stages, unbuilt, distributions } = await ask("build");
  const longest = Math.max(...stages.map((stage) => stage.cpu_seconds), 0.01);
  const columns = ["Stage", "Rows", "Size", "Time", "Processor", "Share"].map((name) => html("th", {}, name));
  const table = html("table", colour(1), html("tr", {}, columns), stages.map((stage) => row(stage, longest)));
  const missing = unbuilt.map((stage) => html("div", {}, html("h3", {}, stage.name), stage.obstacle && html("p", { class: "note" }, stage.obstacle), command(stage.command)));
  return html(
    "div",
    { class: "stack" },
    heading(`The ${pipeline} build`, `${description} · `, html("a", { href: "/api/openapi.json" }, "API")),
    html("div", { class: "tiles" }, distributions.map(histogram)),
    html("div", { class: "card wide" }, table),
    missing.length > 0 && html("section", { class: "card unbuilt" }, html("h2", {}, "Not built"), missing),
  );
}

/**
 * @param {import("../api.js").Stage} stage
 * @param {number} longest
 */
function row({ name, notes, rows, bytes, seconds, cpu_seconds }, longest) {
  const figures = [count(rows), size(bytes), time(seconds), time(cpu_seconds)];
  const named = html("td", {}, name, notes.map((note) => html("p", { class: "note" }, note)));
  return html("tr", {}, named, figures.map((figure) => html("td", {}, figure)), html("td", {}, bar(cpu_seconds / longest)));
}

/**
 * @param {import("../api.js").Distribution} distribution
 * @param {number} place
 */
function histogram({ name, bins, greatest }, place) {
  const fullest = Math.max(...bins.map(([, held]) => held));
  const rows = bins.map(([least, held], at) => {
    const bin = least === greatest[at] ? count(least) : `${count(least)}–${count(greatest[at])}`;
    return html("div", { class: "meter" }, html("span", {}, bin), bar(held / fullest), html("small", {}, count(held)));
  });
  return html("section", { class: "card histogram", ...colour(place) }, html("h3", {}, name), rows);
}
