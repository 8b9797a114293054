// Runs the command in a scratch folder, and opens the pages that it writes in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * @import { BrowserContextOptions, Locator, Page } from "playwright-core"
 * @typedef {(page: Page, events: string) => Promise<void>} PageTest
 */

export const DATA = resolve(process.env.SIGHTLINE_DATA ?? "../shared/data");
export const BUILD = resolve(process.env.SIGHTLINE_BUILD ?? "build");
export const COMMAND = join(BUILD, "sightline");
const SCREENSHOTS = join(BUILD, "viewer");

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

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
 * Runs the command, and returns its output.
 * @param {string[]} words
 */
export function sightline(...words) {
  return execFileSync(COMMAND, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
}

/**
 * Returns the command that plays a scenario of this text.
 * @param {string} name
 * @param {string} text
 */
export function scenario(name, text) {
  return ["run", scratchFile(`${name}.scenario`, text)];
}

/**
 * Plays a game, and hands `use` its page and the events of the same run. An error on the page, or
 * a request for any other file, fails the test.
 * @param {string[]} command
 * @param {PageTest} use
 * @param {BrowserContextOptions} device
 */
export async function withPage(command, use, device = DESKTOP) {
  const path = join(scratch, "page.html");
  const events = sightline(...command, "--html", path, "--events", "-");
  const page = await browser.newPage(device);
  page.setDefaultTimeout(15000);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || errors.push(request.url()));
  try {
    await open(page, pathToFileURL(path).href);
    await use(page, events);
  } finally {
    await page.close();
  }
  assert.deepEqual(errors, []);
}

/**
 * Declares one test with a mouse on a desktop's screen, and one with touch on a phone's.
 * @param {string} name
 * @param {string[]} command
 * @param {PageTest} use
 */
export function testOnBothDevices(name, command, use) {
  test(`${name} (desktop)`, () => withPage(command, use, DESKTOP));
  test(`${name} (phone)`, () => withPage(command, use, PHONE));
}

/**
 * @param {string} name
 * @param {string[]} command
 * @param {PageTest} use
 */
export function testOnPhone(name, command, use) {
  test(`${name} (phone)`, () => withPage(command, use, PHONE));
}

/** @param {Page} page */
function isPhone(page) {
  return page.viewportSize()?.width === PHONE.viewport.width;
}

/**
 * Loads an address afresh, and waits until the page is drawn.
 * @param {Page} page
 * @param {string} url
 */
export async function open(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await page.evaluate(async () => void (await ready));
}

/**
 * Changes the hash of the open page, as a user does in the address bar.
 * @param {Page} page
 * @param {string} hash
 */
export async function setHash(page, hash) {
  await page.evaluate((text) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
    location.hash = `${text}&unused`;
    return changed.then(() => {});
  }, hash);
  await waitForDraw(page);
}

/**
 * Clicks an element, or taps it on a phone.
 * @param {Locator} locator
 * @param {Point} [position] in pixels from its top left corner
 */
export async function activate(locator, position) {
  const page = locator.page();
  await (isPhone(page) ? locator.tap({ position }) : locator.click({ position }));
  await waitForDraw(page);
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function pressButton(page, name) {
  return activate(page.getByRole("button", { name, exact: true }));
}

/**
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function pickCell(page, x, y) {
  await activate(page.locator("#map"), await pixelOfCell(page, x, y));
}

/**
 * @param {Page} page
 * @param {number | string} frame
 */
export async function typeFrame(page, frame) {
  await page.locator("#frame").fill(String(frame));
  await press(page, "Enter");
  await page.locator("#frame").blur();
}

/** @param {Page} page */
export function shownFrame(page) {
  return page.inputValue("#frame");
}

/**
 * Returns the text of the element that a selector finds.
 * @param {Page} page
 * @param {string} selector
 */
export async function textOf(page, selector) {
  return (await page.textContent(selector)) ?? "";
}

/** @param {Locator} locator */
export async function boxOf(locator) {
  const box = await locator.boundingBox();
  assert.ok(box, `${locator} is hidden`);
  return box;
}

/**
 * Waits until a test of the page's viewer holds. The test runs in the browser.
 * @param {Page} page
 * @param {(viewer: Viewer) => boolean} holds
 */
export async function waitForViewer(page, holds) {
  await page.waitForFunction(holds, await page.evaluateHandle(() => ready));
}

/**
 * Returns the text beside a term in one of the page's lists of facts.
 * @param {Page} page
 * @param {string} term
 */
export function fact(page, term) {
  return textOf(page, `dt:text-is("${term}") + dd`);
}

/**
 * Returns the ids in one of the selected actor's lists, such as "sees".
 * @param {Page} page
 * @param {string} id
 */
export function listed(page, id) {
  return page.locator(`#${id} button`).allTextContents();
}

/**
 * Fails unless all of the element is on the screen, and nothing covers or clips its middle.
 * @param {Locator} locator
 */
export async function assertInView(locator) {
  const inView = await locator.evaluate((node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const inside = left >= -1 && top >= -1 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
    return (
      inside && node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
    );
  });
  assert.ok(inView, `${locator} is out of view`);
}

/**
 * Returns the colour that the map's canvas has in the middle of a cell.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function colourOfCell(page, x, y) {
  return page.evaluate(
    async ({ x, y }) => [...contextOf((await ready).map.canvas).getImageData(x, y, 1, 1).data],
    await pixelOfCell(page, x, y),
  );
}

/**
 * Returns the texts that the page writes on a canvas when it next draws.
 * @param {Page} page
 * @param {string} id
 */
export function textsOnCanvas(page, id) {
  return page.evaluate(async (id) => {
    const context = contextOf(element(id, HTMLCanvasElement));
    /** @type {string[]} */
    const texts = [];
    context.fillText = (text) => texts.push(text);
    (await ready).draw();
    Reflect.deleteProperty(context, "fillText");
    (await ready).draw();
    return texts;
  }, id);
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
  return page.evaluate(async (cell) => (await ready).map.camera.toScreen(cell), {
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
  await page.screenshot({ path: join(SCREENSHOTS, `${name}${isPhone(page) ? "-phone" : ""}.png`) });
}
