// Builds that lack something, and a taxonomy's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { heading, inView, open, page, serve, shell } from "./browser.js";

test("a partial build says what it lacks, with a command that works, and the page notices the new build", async () => {
  await serve("--out partial");
  await open("/build");
  await page.locator(".unbuilt h3", { hasText: "thesaurus" }).first().waitFor();
  await open("/word?word=trout");
  assert.doesNotMatch(await page.locator("main").innerText(), /0 senses/);
  await open("/classes");
  shell(await page.locator(".command").innerText());
  await page.getByRole("link", { name: "Text" }).click();
  await page.getByText("There is a newer build. This").getByRole("button").click();
  await heading("Senses in a text");
  await open("/classes");
  await page.locator(".group").first().waitFor();
});

test("a tiny build says why it has nothing", async () => {
  await serve("--out tiny");
  await open("/classes");
  await page.getByText("need a corpus of a few million tokens").waitFor();
  await open("/");
  await page.getByText("the corpus is too small").waitFor();
});

test("a search in a taxonomy shows the term's place, folds are kept, and the advice works", async () => {
  await serve("--out tree");
  await open("/");
  await page.getByRole("combobox").fill("app");
  await page.getByRole("option", { name: "Apple" }).click();
  await page.locator(".path", { hasText: "fruit › Apple" }).waitFor();
  assert.ok(await inView(page.locator("main[aria-busy=false] mark")));
  await open("/taxonomy");
  await page.locator("summary", { hasText: "fruit" }).click();
  await page.waitForFunction(() => history.state?.["open fruit"]);
  await page.reload();
  await page.locator(".leaf", { hasText: "Apple" }).waitFor();
  await open("/text");
  shell((await page.locator(".command").innerText()).replace("TEXTS", "tiny.txt"));
});

test("a taxonomy lists its changes with their reasons, and what is left", async () => {
  const edges = [{ term: "fruit", parent: "food", score: 0, reason: "root" }, { term: "apple", parent: "fruit", score: 0.5, reason: "pattern" }];
  const changes = [{ term: "apple", parent: "bread", change: "removed", reason: "replaced" }];
  await page.route("**/api/taxonomy*", (route) => route.fulfill({ json: { edges, changes, unplaced: [{ term: "<i>gravel", guess: "" }] } }));
  await open("/taxonomy");
  await page.getByText("1 change").click();
  await page.locator(".changes li", { hasText: /apple was taken from under bread.*replaced/ }).getByText("apple").click();
  await page.locator(".leaf", { hasText: "apple" }).getByText("was under bread").waitFor();
  await page.getByText("<i>gravel").waitFor();
});
