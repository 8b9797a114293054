// Serves the playground with the installed package, and opens it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { HEIGHT, WIDTH } from "./playground/scene.js";

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});

export const SERVER_ARGS = ["serve-playground.js", "node_modules/sightline"];
const server = spawn(process.execPath, [...SERVER_ARGS, "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => server.kill());
after(async () => {
  server.kill();
  await browser.close();
});
export const ADDRESS = String(await once(server.stdout, "data")).match(/http:\S+/)[0];

/** Opens a blank page, which is closed when the test ends. */
export async function newPage(t, device = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 880 }, ...device });
  page.setDefaultTimeout(15000);
  t.after(() => page.close());
  return page;
}

/** Hands `use` the playground. An error on the page, or a request to another server, fails. */
export async function withPlayground(t, use, device) {
  const page = await newPage(t, device);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => request.url().startsWith(ADDRESS) || errors.push(request.url()));
  await page.goto(ADDRESS);
  await page.getByRole("status").getByText("frame 1 ").waitFor();
  await use(page);
  assert.deepEqual(errors, []);
}

/** Returns the centre of a cell of the server's map, in the page's coordinates. */
export async function pointOfCell(page, [x, y]) {
  const box = await page.locator("#server-map").boundingBox();
  return {
    x: box.x + ((x + 0.5) * box.width) / WIDTH,
    y: box.y + ((y + 0.5) * box.height) / HEIGHT,
  };
}

/** Drags the mouse through cells of the server's map, each of which is [x, y]. */
export async function drag(page, ...cells) {
  for (const [index, cell] of cells.entries()) {
    const { x, y } = await pointOfCell(page, cell);
    await page.mouse.move(x, y);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Returns the sum of red, green and blue in the centre of a cell of a team's map. */
export function brightness(page, team, [x, y]) {
  return page.locator(`#client-map-${team}`).evaluate(
    (canvas, [u, v]) => {
      const { data } = canvas
        .getContext("2d")
        .getImageData(u * canvas.width, v * canvas.height, 1, 1);
      return data[0] + data[1] + data[2];
    },
    [(x + 0.5) / WIDTH, (y + 0.5) / HEIGHT],
  );
}
