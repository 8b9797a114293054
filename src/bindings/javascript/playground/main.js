// Starts the playground. After each edit, it steps the world, delivers each team's message to its
// client, and updates the page.
import { init } from "sightline";
import { init as initView } from "sightline/view";
import { Client } from "./client.js";
import { logDeltas } from "./delta-log.js";
import { elementById } from "./dom.js";
import { Editor } from "./editor.js";
import { drawClientMap, drawServerMap } from "./maps.js";
import { showMatrix } from "./matrix-table.js";
import { TEAMS } from "./scene.js";
import { Server } from "./server.js";

/** @typedef {{ server: Server, clients: Client[] }} Match */

const status = elementById("status", HTMLElement);
const serverMap = elementById("server-map", HTMLCanvasElement);
const eraseTool = elementById("erase", HTMLInputElement);
const deltaLists = TEAMS.map((team) => elementById(`deltas-${team}`, HTMLElement));

/** @param {Match} match */
function drawMaps({ server, clients }) {
  drawServerMap(serverMap, server);
  for (const client of clients) {
    const canvas = elementById(`client-map-${client.team}`, HTMLCanvasElement);
    drawClientMap(canvas, client, server.walls);
  }
}

/** @param {Match} match */
function step({ server, clients }) {
  const { world } = server;
  world.step();
  for (const client of clients) {
    const { team } = client;
    client.receive(server.messageFor(team));
    logDeltas(deltaLists[team], world.frame, world.teams.deltas(team));
    const caption = `decoded from packets · last ${client.packetSize} bytes`;
    elementById(`packet-${team}`, HTMLElement).textContent = caption;
  }
  status.textContent = `frame ${world.frame} · hash ${world.hash.toString(16).padStart(16, "0")}`;
  showMatrix(elementById("matrix", HTMLElement), server);
  drawMaps({ server, clients });
}

/** @returns {Match} */
function startMatch() {
  const match = { server: new Server(), clients: TEAMS.map((team) => new Client(team)) };
  const isErasing = () => eraseTool.checked;
  new Editor(serverMap, match.server, isErasing, () => step(match));
  for (const list of deltaLists) list.replaceChildren();
  step(match);
  return match;
}

/** @param {Match} match */
function endMatch({ server, clients }) {
  server.world.dispose();
  for (const { view } of clients) view.dispose();
}

try {
  await Promise.all([init(), initView()]);
} catch (error) {
  status.textContent = `Sightline did not load. ${error}`;
  throw error;
}

let match = startMatch();
addEventListener("resize", () => drawMaps(match));
elementById("reset", HTMLButtonElement).onclick = () => {
  endMatch(match);
  match = startMatch();
};
