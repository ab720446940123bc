// Drives the page in headless Chromium. tests/e2e/serve.rs starts it, with a server of the toy corpus.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage({ baseURL: process.env.SENSEMILL_URL });
/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

/** @param {string} name */
const heading = (name) => page.getByRole("heading", { level: 1, name }).waitFor();

test("a word is found as it is typed, and shown as cards and a network", async () => {
  await page.goto("/");
  await page.getByRole("combobox").fill("pyt");
  await page.getByRole("option", { name: "python" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await heading("python");
  const labels = await page.locator(".sense h2").allTextContents();
  assert.ok(labels.includes("reptile") && labels.includes("program"));
  const colour = (/** @type {string} */ word) =>
    page.locator(".network a", { hasText: word }).locator("rect").evaluate((shape) => getComputedStyle(shape).stroke);
  assert.equal(await colour("cobra"), await colour("viper"));
  assert.notEqual(await colour("cobra"), await colour("compiler"));
  await page.waitForFunction(() => [...document.querySelectorAll("img")].some((it) => it.alt === "Second" && it.naturalWidth));
  assert.ok((await page.locator(".example mark").count()) > 2);
  assert.equal(await page.locator(".example b, .example img").count(), 0);
});

test("classes and hyponyms have addresses of their own", async () => {
  await page.goto("/word?word=trout");
  await page.locator(".sense a[href^='/hypernyms']", { hasText: "fish" }).first().click();
  await heading("Kinds of fish");
  await page.reload();
  await page.getByRole("link", { name: "salmon" }).waitFor();
  await page.goBack();
  await heading("trout");
  await page.goto("/classes?q=fruit");
  await page.locator(".group").first().click();
  await page.getByRole("link", { name: "mango", exact: true }).waitFor();
});

test("a pasted text stays text, and a clicked word says why", async () => {
  await page.goto("/text?text=");
  await page.getByLabel("Your text").fill("🐍 <img src=x> He played the loud bass.\nShe caught the slippery bass.");
  await page.locator(".token", { hasText: "bassfish" }).click();
  await page.locator(".why", { hasText: "slippery" }).waitFor();
  await page.locator(".substitutes", { hasText: /trout|salmon|pike|carp|herring|eel|shark|tuna/ }).waitFor();
  await page.reload();
  await page.locator(".why", { hasText: "slippery" }).waitFor();
  assert.match(await page.locator(".token.cue").allInnerTexts().then(String), /slippery/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("every view fits a narrow screen, and an unknown word gets a hint", async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  for (const view of ["/", "/word?word=bass", "/text", "/classes", "/hypernyms", "/build", "/word?word=pyhton"]) {
    await page.goto(view);
    await page.locator("main h1").waitFor();
    assert.equal(await page.getByRole("alert").count(), view.endsWith("pyhton") ? 1 : 0, view);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360, view);
  }
  await page.getByRole("alert").getByRole("link", { name: "python" }).waitFor();
});

test("a taxonomy unfolds, and says what was moved and what is left", async () => {
  const edges = [{ term: "fruit", parent: "food", score: 0, reason: "root" }, { term: "apple", parent: "fruit", score: 0.5, reason: "pattern" }];
  const changes = [{ term: "apple", parent: "bread", change: "removed", reason: "replaced" }];
  await page.route("**/api/taxonomy*", (route) => route.fulfill({ json: { edges, changes, unplaced: [{ term: "<i>gravel", guess: "" }] } }));
  await page.goto("/taxonomy");
  await page.locator("summary", { hasText: "fruit" }).click();
  await page.locator(".leaf", { hasText: "apple" }).getByText("was under bread").waitFor();
  await page.getByText("<i>gravel").waitFor();
});
