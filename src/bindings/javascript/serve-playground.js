// Serves the playground on the loopback address: `node serve-playground.js PACKAGE_FOLDER PORT`.
// The page finds the package's modules under /sightline/. Port 0 picks a free port.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const HOST = "127.0.0.1";
const CONTENT_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".wasm", "application/wasm"],
]);

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Lists the URL path and the file path of each file in the folder that a browser can use.
 * @param {string} prefix
 * @param {string} folder
 * @returns {[string, string][]}
 */
function routesOf(prefix, folder) {
  const names = readdirSync(folder).filter((name) => CONTENT_TYPES.has(extname(name)));
  return names.map((name) => [prefix + name, join(folder, name)]);
}

const [packageFolder, port = ""] = process.argv.slice(2);
if (!/^\d+$/.test(port) || Number(port) > 65535) {
  fail(`The port is "${port}", but must be a number from 0 to 65535.`);
}

const playground = fileURLToPath(new URL("playground", import.meta.url));
const routes = new Map([
  ["/", join(playground, "index.html")],
  ...routesOf("/", playground),
  ...routesOf("/sightline/", join(packageFolder, "lib")),
]);

const server = createServer((request, response) => {
  const file = routes.get((request.url ?? "").split("?")[0]) ?? "";
  try {
    const content = readFileSync(file);
    const type = CONTENT_TYPES.get(extname(file));
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" }).end(content);
  } catch {
    response.writeHead(404).end("There is no such file.\n");
  }
});
server.on("error", (error) => fail(`${error.message}. Choose another port with PORT=.`));
server.listen(Number(port), HOST, () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The playground is at http://${HOST}:${address.port}/ until you press Ctrl+C.`);
});
