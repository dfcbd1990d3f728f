// What the browser tests share: a server, a watched page and a tiny run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../scripts/browsers.js";
import { PATIENCE_MS, Server } from "../scripts/server.js";

export { waitFor } from "../scripts/server.js";

export const BINARY =
  process.env.HIVETUNE_BINARY ??
  fileURLToPath(new URL("../../target/debug/hivetune", import.meta.url));

const SEARCH = { depth: 1, quiescence: 0 };

export const TINY = {
  generations: 4,
  max_plies: 80,
  search: SEARCH,
  evolution: { population: 8 },
  tournament: { pairs: 2 },
  challenge: { every: 1, pairs: 20 },
  proof: { pairs: 5, final_pairs: 10, search: SEARCH },
  openings: { build: 0 },
};

/** An upload whose weights are all 0, so that nearly any challenger beats it. */
export const FEEBLE = {
  name: "zero.json",
  content: JSON.stringify({ format: 1, features: "mzinga", weights: {} }),
};

export const PHONE = { viewport: { width: 360, height: 740 } };

/** It is started for the first page that names no other browser. */
let chromium;
after(() => chromium?.close());

export async function serve(test, options) {
  const server = new Server(BINARY, options);
  test.after(() => server.remove());
  return server.start();
}

/**
 * Runs `steps` on a page, and fails on any console error, alert or request to another host.
 * Chromium itself logs each refused request: `expected` names those that the steps bring about.
 */
export async function visit(server, path, steps, { expected, browser, ...options } = {}) {
  browser ??= chromium ??= await launchChromium();
  const page = await browser.newPage({ baseURL: server.url, ...options });
  const trouble = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => trouble.push(error.stack));
  page.on("dialog", (dialog) => trouble.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "request",
    (request) => request.url().includes(server.url) || trouble.push(request.url()),
  );
  page.on("console", (message) => {
    const text = message.text();
    const foreseen = text.startsWith("Failed to load resource") && expected?.test(text);
    if (message.type() === "error" && !foreseen) trouble.push(`${text} ${message.location().url}`);
  });
  try {
    await page.goto(path);
    await steps(page);
  } finally {
    await page.close();
    assert.deepEqual(trouble, []);
  }
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const follow = (scope, name) =>
  scope.getByRole("link", { name, exact: true }).first().click();
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const input = (page, label) => page.getByLabel(label, { exact: true });
export const shownState = (page, state) => page.locator(`h1 [data-state=${state}]`).waitFor();
export const group = (scope, name) => scope.getByRole("group", { name, exact: true });
export const choose = (scope, name) =>
  scope.getByRole("radiogroup").getByText(name, { exact: true }).click();
export const column = (scope, number) =>
  scope.locator(`tbody td:nth-child(${number})`).allInnerTexts();
export const numberIn = (text) => parseFloat(text.replace("−", "-").replaceAll(",", ""));

export const errorOf = (page, key) =>
  page.locator(`[data-key="${key}"] .error:not(:empty)`).innerText();

/** Opens a dialog by its button, fills it in and confirms it. */
export async function answer(page, button, fields, action) {
  await press(page, button);
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await input(dialog, label).fill(value);
  await press(dialog, action);
  await dialog.waitFor({ state: "detached" });
}

/** Checks that an element shows a value, rounded to a whole number or finer. */
export async function assertShows(element, value) {
  const shown = numberIn(await element.textContent());
  assert.ok(Math.abs(shown - value) <= 0.5, `${shown} for ${value}`);
}

/** Checks that a page has no broken text and is no wider than its window. */
export async function assertTidy(page) {
  assert.doesNotMatch(
    await page.locator("main").innerText(),
    /undefined|NaN|null(?!_move)|\[object/,
    page.url(),
  );
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, page.url());
}

/** The first number of one of the figures under a page's heading. */
export async function figure(page, name) {
  const text = await page.locator(`dt:text-is("${name}") + dd`).innerText();
  return parseInt(text.replaceAll(",", ""));
}

/** Presses a button that copies, and gives what a paste would then insert. */
export async function copied(target) {
  const page = target.page();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => document.querySelector(".toast")?.remove());
  await target.click();
  await page.getByText(/^Copied the/).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Clicks something that downloads a file, and gives the file. */
export async function download(server, target) {
  const [file] = await Promise.all([target.page().waitForEvent("download"), target.click()]);
  const path = join(server.folder, file.suggestedFilename());
  await file.saveAs(path);
  return { path, name: file.suggestedFilename(), text: readFileSync(path, "utf8") };
}
