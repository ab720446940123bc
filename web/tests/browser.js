// Headless Chromium and a server for one file of tests. tests/e2e/serve.rs makes the builds, and names them in BUILDS.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { after, afterEach } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const PHONE = { width: 390, height: 760 };
const DESK = { width: 1366, height: 768 };
const [program, cwd] = [process.env.SENSEMILL ?? "sensemill", process.env.BUILDS];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
export const page = await browser.newPage({ viewport: DESK });
/** @type {string[]} */
const faults = [];
/** @type {import("node:child_process").ChildProcess[]} */
const servers = [];
let origin = "";

page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
afterEach(async () => {
  await page.unrouteAll({ behavior: "wait" });
  await page.setViewportSize(DESK);
  assert.deepEqual(faults.splice(0), []);
});
after(() => Promise.all([browser.close(), servers.map((server) => server.kill())]));

/**
 * Starts a server, at which `open` then looks.
 * @param {string} options
 */
export async function serve(options) {
  const server = spawn(program, ["serve", "--port", "0", ...options.split(" ")], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  servers.push(server);
  origin = String((await once(server.stdout, "data"))[0]).trim();
}

/**
 * Runs a line as the user's shell would.
 * @param {string} line
 */
export const shell = (line) => String(execSync(line, { cwd, stdio: "pipe", env: { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` } }));

/** @param {string} address */
export async function open(address) {
  await page.goto(new URL(address, origin).href);
  await page.locator("main[aria-busy=false]").waitFor();
}

/** @param {string} name */
export const heading = (name) => page.getByRole("heading", { level: 1, name }).waitFor();

/**
 * Whether its middle is on the screen, with nothing over it.
 * @param {import("playwright-core").Locator} locator
 */
export const inView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/** The serious and critical ones that axe-core finds. */
export async function violations() {
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const found = await page.evaluate("axe.run()");
  return found.violations.filter((it) => ["serious", "critical"].includes(it.impact ?? "")).map((it) => `${it.id}: ${it.nodes[0].html}`);
}
