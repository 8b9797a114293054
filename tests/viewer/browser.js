// Runs the command in a scratch folder, and opens the pages that it writes in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DATA = resolve(process.env.SIGHTLINE_DATA ?? "../shared/data");
export const COMMAND = resolve(process.env.SIGHTLINE ?? "build/sightline");
const SCREENSHOTS = resolve("build/viewer");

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

/** Writes a file in the scratch folder, and returns its path. */
export function scratchFile(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** Runs the command, and returns its output. */
export function sightline(...words) {
  return execFileSync(COMMAND, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
}

/** Returns the command that plays a scenario of this text. */
export function scenario(name, text) {
  return ["run", scratchFile(`${name}.scenario`, text)];
}

/**
 * Plays a game, and hands `use` its page and the events of the same run. An error on the page, or
 * a request for any other file, fails the test.
 */
export async function withPage(command, use, device = DESKTOP) {
  const path = join(scratch, "page.html");
  const events = sightline(...command, "--html", path, "--events", "-");
  const page = await browser.newPage(device);
  page.setDefaultTimeout(15000);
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

/** Declares one test with a mouse on a desktop's screen, and one with touch on a phone's. */
export function testOnBothDevices(name, command, use) {
  test(`${name} (desktop)`, () => withPage(command, use, DESKTOP));
  test(`${name} (phone)`, () => withPage(command, use, PHONE));
}

export function testOnPhone(name, command, use) {
  test(`${name} (phone)`, () => withPage(command, use, PHONE));
}

function isPhone(page) {
  return page.viewportSize().width === PHONE.viewport.width;
}

/** Loads an address afresh, and waits until the page is drawn. */
export async function open(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await page.evaluate(async () => void (await ready));
}

/** Changes the hash of the open page, as a user does in the address bar. */
export async function setHash(page, hash) {
  await page.evaluate((text) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
    location.hash = `${text}&unused`;
    return changed.then(() => {});
  }, hash);
  await waitForDraw(page);
}

/** Clicks an element, or taps it on a phone. */
export async function activate(locator, position) {
  const page = locator.page();
  await (isPhone(page) ? locator.tap({ position }) : locator.click({ position }));
  await waitForDraw(page);
}

export function pressButton(page, name) {
  return activate(page.getByRole("button", { name, exact: true }));
}

export async function pickCell(page, x, y) {
  await activate(page.locator("#map"), await pixelOfCell(page, x, y));
}

export async function typeFrame(page, frame) {
  await page.locator("#frame").fill(String(frame));
  await press(page, "Enter");
  await page.locator("#frame").blur();
}

export function shownFrame(page) {
  return page.inputValue("#frame");
}

/** Returns the text beside a term in one of the page's lists of facts. */
export function fact(page, term) {
  return page.locator(`dt:text-is("${term}") + dd`).textContent();
}

/** Returns the ids in one of the selected actor's lists, such as "sees". */
export function listed(page, id) {
  return page.locator(`#${id} button`).allTextContents();
}

/** Fails unless all of the element is on the screen, and nothing covers or clips its middle. */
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

/** Returns the colour that the map's canvas has in the middle of a cell. */
export async function colourOfCell(page, x, y) {
  return page.evaluate(
    async ({ x, y }) => [...contextOf((await ready).map.canvas).getImageData(x, y, 1, 1).data],
    await pixelOfCell(page, x, y),
  );
}

/** Returns the texts that the page writes on a canvas when it next draws. */
export function textsOnCanvas(page, id) {
  return page.evaluate(async (id) => {
    const context = document.getElementById(id).getContext("2d");
    const texts = [];
    context.fillText = (text) => texts.push(text);
    (await ready).draw();
    delete context.fillText;
    (await ready).draw();
    return texts;
  }, id);
}

/** Waits until the page has drawn its pending changes. */
export function waitForDraw(page) {
  return page.evaluate(() => new Promise(requestAnimationFrame));
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await waitForDraw(page);
}

export async function scrubTo(page, index) {
  await page.locator("#scrub").fill(String(index));
  await waitForDraw(page);
}

/** Returns the middle of a cell, in pixels of the map's canvas. */
export function pixelOfCell(page, x, y) {
  return page.evaluate(async (cell) => (await ready).map.camera.toScreen(cell), {
    x: x + 0.5,
    y: y + 0.5,
  });
}

/** Saves a screenshot for people to look at. No test compares it. */
export async function screenshot(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(SCREENSHOTS, `${name}${isPhone(page) ? "-phone" : ""}.png`) });
}
