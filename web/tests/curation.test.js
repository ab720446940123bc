// Decisions, from the page to the edits file and the next build.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, page, serve, shell, violations } from "./browser.js";

shell("echo '# Ours' > edits.tsv && sensemill run lexicon --corpus toy.jsonl --input wordnet=toy.obo --out curated");
await serve("--out curated --edits edits.tsv");

const pending = (/** @type {number} */ count) => page.locator("#pending", { hasText: new RegExp(`^${count} decision`) }).waitFor();

test("the queue is worked through by keyboard, with undo", async () => {
  const claim = { sense: null, members: [], gloss: null, count: 9, score: 0.5, shown: true };
  const items = [{ kind: "synonym", word: "eel", object: "carp" }, { kind: "term", word: "eel", object: "" }].map((it) => Object.assign(it, claim));
  await page.route("**/api/doubts*", (route) => route.fulfill({ json: { total: 2, items } }));
  await open("/review");
  await page.keyboard.type("jra");
  await pending(2);
  assert.equal(shell("cat edits.tsv"), "# Ours\ndrop-synonym\teel\tcarp\nadd-term\teel\n");
  assert.deepEqual(await violations(), []);
  await page.keyboard.press("r");
  await page.locator(".queue li").last().getByText("rejected, pending").first().waitFor();
  shell("echo '# Theirs' >> edits.tsv");
  await page.keyboard.type("uuu");
  await page.locator("#pending").waitFor({ state: "hidden" });
  assert.equal(shell("cat edits.tsv"), "# Ours\n# Theirs\n");
});

test("what is rejected, merged or dropped is pending at once, and gone after the run that the page names", async () => {
  await open("/word?word=trout");
  for (const name of [/is a kind of “fish”/, /is the synset/]) {
    await page.getByRole("button", { name }).click();
    await page.keyboard.press("r");
    await page.getByRole("dialog").getByText("rejected, pending").waitFor();
    assert.deepEqual(await violations(), []);
    await page.keyboard.press("Escape");
  }
  await open("/word?word=orange");
  await page.getByRole("button", { name: "Merge into" }).nth(1).click();
  await page.getByText("merged, pending").waitFor();
  await open("/word?word=bass");
  await page.locator(".sense", { has: page.locator("h2", { hasText: "fish" }) }).getByRole("button", { name: "Drop this sense" }).click();
  await pending(4);
  await open("/glossary");
  const term = await page.locator(".term h2").first().innerText();
  await page.locator(".term").first().getByRole("button", { name: "Reject" }).click();
  await pending(5);

  await open("/review");
  await page.getByText("5 decisions for the next run").click();
  shell(await page.locator(".command").innerText());
  await open("/word?word=trout");
  assert.equal(await page.getByRole("button", { name: /is a kind of “fish”|is the synset/ }).count(), 0);
  assert.ok(await page.locator("#pending").isHidden());
  await open("/word?word=orange");
  assert.equal(await page.locator(".sense").count(), 1);
  await open("/word?word=bass");
  assert.deepEqual(await page.locator(".sense h2").allTextContents(), ["instrument"]);
  await open("/glossary");
  assert.notEqual(await page.locator(".term h2").first().innerText(), term);
});
