// The views of a whole build.

import assert from "node:assert/strict";
import { test } from "node:test";
import { heading, inView, open, page, PHONE, serve, violations } from "./browser.js";

await serve(`--out out --images ${process.env.MEDIAWIKI}`);

const colour = (/** @type {string} */ word) =>
  page.locator(".network a", { hasText: word }).locator("rect").evaluate((shape) => getComputedStyle(shape).stroke);

test("a word is found as it is typed, and shown as cards and a network", async () => {
  await open("/");
  await page.getByRole("combobox").fill("pyt");
  await page.getByRole("option", { name: "python" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await heading("python");
  const labels = await page.locator(".sense h2").allTextContents();
  assert.ok(labels.includes("reptile") && labels.includes("program"));
  assert.equal(await colour("cobra"), await colour("viper"));
  assert.notEqual(await colour("cobra"), await colour("compiler"));
  await page.waitForFunction(() => [...document.querySelectorAll("img")].some((it) => it.alt === "Second" && it.naturalWidth));
  assert.ok((await page.locator(".example mark").count()) > 2);
  assert.equal(await page.locator(".example b, .example img").count(), 0);
});

test("classes and hyponyms have addresses of their own", async () => {
  await open("/word?word=trout");
  await page.locator(".sense a[href^='/hypernyms']", { hasText: "fish" }).first().click();
  await heading("Kinds of fish");
  await page.reload();
  await page.getByRole("link", { name: "salmon" }).waitFor();
  await page.goBack();
  await heading("trout");
  await open("/classes?q=fruit");
  await page.locator(".group").first().click();
  await page.getByRole("link", { name: "mango", exact: true }).waitFor();
});

test("a pasted text stays text, and a clicked word says why", async () => {
  await open("/text?text=");
  await page.getByLabel("Your text").fill("🐍 <img src=x> He played the loud bass.\nShe caught the slippery bass.");
  await page.locator(".token", { hasText: "bassfish" }).click();
  await page.locator(".why", { hasText: "slippery" }).waitFor();
  await page.locator(".substitutes", { hasText: /trout|salmon|pike|carp|herring|eel|shark|tuna/ }).waitFor();
  await page.reload();
  await page.locator(".why", { hasText: "slippery" }).waitFor();
  assert.match(await page.locator(".token.cue").allInnerTexts().then(String), /slippery/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a term is one token, and its card is followed by those of its words", async () => {
  await page.route("**/api/wsd*", async (route) => {
    const { answers } = await (await route.fetch()).json();
    const term = { ...answers[1], start: answers[0].start, word: "slippery bass" };
    const inner = answers.map((/** @type {object} */ it) => Object.assign(it, { within: term.word }));
    await route.fulfill({ json: { answers: [term, ...inner] } });
  });
  await open("/text?text=The+slippery+bass.");
  await page.locator(".why").first().waitFor();
  assert.deepEqual(await page.locator(".token span").allTextContents(), ["slippery bass"]);
  assert.deepEqual(await page.locator(".why h2").allTextContents(), ["slippery bass", "slippery", "bass"]);
  await page.unroute("**/api/wsd*");
});

test("every view fits a phone and passes axe, and an unknown word gets a hint", async () => {
  await page.setViewportSize(PHONE);
  const views = "/ /word?word=bass /text /classes /hypernyms?word=fish /build /glossary /review /lines?word=bass /compare?word=bass&other=trout /word?word=pyhton";
  for (const [at, view] of views.split(" ").entries()) {
    await page.emulateMedia({ colorScheme: at % 2 ? "dark" : "light" });
    await open(view);
    assert.equal(await page.getByRole("alert").count(), view.endsWith("pyhton") ? 1 : 0, view);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width, view);
    assert.deepEqual(await violations(), [], view);
  }
  await page.getByRole("alert").getByRole("link", { name: "python" }).waitFor();
});

test("a hypernym, a neighbour, a synonym and a link each open their evidence", async () => {
  const cases = [
    ["trout", /%: evidence that “trout” is a kind of “fish”/, /Sentences that say so.*trout.*toy\.jsonl, line/],
    ["trout", /is used like/, /Shared contexts.*object of/],
    ["trout", /%: .* is the synset/, /a fish.*akin to.*salmon/],
    ["ide", /%: .* means the same as/, /integrated development environment \(IDE\)/],
  ];
  for (const [word, name, hasText] of cases) {
    await open(`/word?word=${word}`);
    await page.getByRole("button", { name }).first().click();
    await page.getByRole("dialog").filter({ hasText }).waitFor();
    assert.equal(await page.getByRole("button", { name: "Reject" }).count(), 0);
  }
});

test("a sense's sketch leads to just so many lines, which are sorted, filtered and paged", async () => {
  await open("/word?word=bass");
  await page.locator(".tabs button", { hasText: "fish" }).click();
  await page.locator(".sketch a", { hasText: "loud" }).waitFor({ state: "detached" });
  const row = page.locator(".sketch tr", { hasText: "slippery" }).first();
  const lines = await row.locator("td").nth(1).innerText();
  await row.getByRole("link").click();
  await page.getByText(`${lines} lines`).waitFor();
  assert.ok((await page.locator(".lines li").allTextContents()).every((line) => line.includes("slippery bass")));
  await open("/lines?word=bass");
  await page.getByLabel("Order").selectOption("right");
  await page.getByLabel("is", { exact: true }).fill("2001..2002");
  await page.keyboard.press("Enter");
  await page.waitForURL(/order=right/);
  await page.locator("main[aria-busy=false] .more").click();
  await page.locator(".lines li").nth(99).waitFor();
  const next = (await page.locator(".lines li > :nth-child(3)").allTextContents()).map((text) => text.trim().split(" ")[0].replace(/^is$/, "be"));
  assert.deepEqual(next, next.toSorted());
});

test("a bar of the chart opens its lines, and two words compare", async () => {
  await open("/word?word=bass");
  const bar = page.getByRole("link", { name: /^2002, sense 1/ });
  const lines = (await bar.getAttribute("title"))?.match(/\d+ lines/)?.[0] ?? "none";
  await bar.click();
  await page.locator(".heading", { hasText: lines }).waitFor();
  await open("/word?word=trout");
  await page.getByLabel("A word to compare it with").fill("guitar");
  await page.keyboard.press("Enter");
  await heading("trout and guitar");
  assert.match(await page.locator(".sketch tr", { hasText: "loud" }).innerText(), /loud\s+0\s+[1-9]/);
});

test("the glossary is sorted, filtered and downloaded", async () => {
  await open("/glossary");
  await page.getByLabel("Order").selectOption("A to Z");
  await page.waitForURL(/order=A/);
  const terms = await page.locator("main[aria-busy=false] .term h2").first().waitFor().then(() => page.locator(".term h2").allTextContents());
  assert.deepEqual(terms, terms.toSorted((one, other) => one.localeCompare(other)));
  await page.getByLabel("Filter the terms").fill("TROUT");
  await page.getByText(/^\d of \d+ terms/).waitFor();
  for (const link of await page.locator("a[download]").all()) {
    const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
    assert.match(file.suggestedFilename(), /^glossary\.\w+$/);
    assert.equal(await file.failure(), null);
  }
});

test("hyponyms are found by any form, agree with the cards, and are counted, paged and filtered", async () => {
  for (const typed of ["Fruit", "fruits", "fruit%20"]) {
    await open(`/hypernyms?word=${typed}`);
    await page.getByText(`${await page.locator(".card .claim").count()} hyponyms`).waitFor();
    await heading("Kinds of fruit");
  }
  await page.getByLabel("Filter the hyponyms").fill("mang");
  await page.getByText("1 hyponym,").waitFor();
  await open("/word?word=bass");
  for (const target of await page.locator(".sense a[href^='/hypernyms']").evaluateAll((links) => links.map((it) => it.getAttribute("href")))) {
    await open(target ?? "");
    assert.equal(await page.locator(".card").getByRole("link", { name: "bass", exact: true }).count(), 1);
  }
});

test("a list survives a failure, and its length and the scroll survive Back and a reload", async () => {
  const all = Array.from({ length: 700 }, (_, at) => ({ word: `word${at}`, sense: "", score: 0.5 }));
  let fails = true;
  await page.route("**/api/hyponyms*", (route) => {
    const [offset, limit] = ["offset", "limit"].map((name) => Number(new URL(route.request().url()).searchParams.get(name)));
    return offset > 0 && fails ? route.abort() : route.fulfill({ json: { word: "fish", total: 700, items: all.slice(offset, offset + limit) } });
  });
  await page.setViewportSize(PHONE);
  await open("/hypernyms?word=fish");
  await page.getByRole("button", { name: "Show more" }).click();
  await page.getByRole("alert").waitFor();
  assert.equal(await page.locator(".claim").count(), 300);
  fails = false;
  await page.getByRole("button", { name: "Try again" }).click();
  const far = page.getByRole("link", { name: "word550" });
  await far.click();
  await heading("Nothing to show");
  for (const back of [() => page.goBack(), () => page.reload()]) {
    await back();
    await page.locator("main[aria-busy=false] .claim").nth(599).waitFor();
    assert.ok(await inView(far));
    assert.equal(await page.locator(".claim").count(), 600);
  }
});

test("a long text is kept and shared, with its chosen word, panel and substitutes in view", async () => {
  await page.setViewportSize(PHONE);
  await open("/text");
  const text = `${"The farmer picked the ripe mango in the orchard.\n".repeat(60)}He played the loud bass. She caught the slippery bass.`;
  await page.getByLabel("Your text").fill(text);
  await page.locator(".token", { hasText: "bassfish" }).click();
  const parts = [".token[aria-pressed=true]", ".why h2", ".substitutes a"].map((it) => page.locator(it).first());
  const shared = page.url();
  await page.getByRole("link", { name: "Build" }).click();
  await heading("build");
  await page.goBack();
  assert.equal(await page.getByLabel("Your text").inputValue(), text);
  await page.goto("about:blank");
  await open(shared);
  assert.equal(await page.getByLabel("Your text").inputValue(), text);
  assert.deepEqual(await Promise.all(parts.map(inView)), [true, true, true]);
  const colours = await page.locator(".token.contested", { hasText: "bass" }).evaluateAll((all) => all.map((it) => it.style.cssText));
  assert.equal(new Set(colours).size, 2);
  assert.equal(await page.locator(".token", { hasText: "loud" }).locator("small").textContent().then((it) => it?.replace(/^sense.*/, "")), "");
  await page.getByLabel("Your text").fill("qqq ".repeat(3000).replaceAll("qqq", "é".repeat(5)));
  await page.getByText("too long for an address").waitFor();
});

test("the network of a word with many senses is near its cards, with a legend of distinct colours", async () => {
  await page.route("**/api/word?*", async (route) => {
    const entry = await (await route.fetch()).json();
    await route.fulfill({ json: { ...entry, senses: Array.from({ length: 12 }, (_, at) => entry.senses[at % 2]) } });
  });
  await page.setViewportSize(PHONE);
  await open("/word?word=bass");
  const colours = await page.locator(".network .legend span").evaluateAll((all) => all.map((it) => getComputedStyle(it, "::before").backgroundColor));
  assert.equal(new Set(colours).size, 12);
  assert.ok(await inView(page.locator(".network a").first()));
});

test("figures, clues and wrong addresses are put in plain words", async () => {
  await open("/build");
  assert.match(await page.locator(".histogram").last().innerText(), /\d+–\d+/);
  assert.doesNotMatch(await page.locator("main").innerText(), /\d\+|0\.0 MB/);
  await open("/word?word=catch");
  assert.doesNotMatch(await page.locator("main").innerText(), /-(obj|xcomp|prep)|nsubj/);
  await open("/nope");
  await heading("There is no such page");
  await page.getByRole("combobox").fill("  ");
  await page.keyboard.press("Enter");
  assert.match(page.url(), /nope$/);
  await open("/word?word=");
  assert.equal(await page.getByRole("alert").count(), 0);
});
