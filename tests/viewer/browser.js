// Runs the command in a scratch folder, and opens the pages that it writes in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const DATA = resolve(process.env.SIGHTLINE_DATA ?? "../shared/data");
export const COMMAND = resolve(process.env.SIGHTLINE ?? "build/sightline");
const SCREENSHOTS = resolve("build/viewer");

const scratch = mkdtempSync(join(tmpdir(), "sightline-viewer-"));
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Writes a file in the scratch folder, and returns its path.
 * @param {string} name
 * @param {string | Buffer} content
 */
export function scratchFile(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/**
 * Plays a game, and hands `use` its page and the events of the same run. An error on the page, or
 * a request for any other file, fails the test.
 * @param {string[]} command
 * @param {(page: Page, events: string) => Promise<void>} use
 */
export async function withPage(command, use) {
  const path = join(scratch, "page.html");
  const events = execFileSync(COMMAND, [...command, "--html", path, "--events", "-"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || errors.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  await page.evaluate(async () => void (await ready));
  await use(page, events);
  await page.close();
  assert.deepEqual(errors, []);
}

/**
 * Waits until the page has drawn its pending changes.
 * @param {Page} page
 */
export function waitForDraw(page) {
  return page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await waitForDraw(page);
}

/**
 * @param {Page} page
 * @param {number} index
 */
export async function scrubTo(page, index) {
  await page.locator("#scrub").fill(String(index));
  await waitForDraw(page);
}

/**
 * Returns the middle of a cell, in pixels of the map's canvas.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export function pixelOfCell(page, x, y) {
  return page.evaluate(async (cell) => (await ready).map.toScreen(cell), {
    x: x + 0.5,
    y: y + 0.5,
  });
}

/**
 * Saves a screenshot for people to look at. No test compares it.
 * @param {Page} page
 * @param {string} name
 */
export async function screenshot(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}
