// A server walks a scout past the end of a wall, and a client follows from the packets alone.
// Install the package as docs/javascript.md describes, and run `node fog.mjs`.
import { init, World } from "sightline";
import { init as initView, View } from "sightline/view";

await Promise.all([init(), initView()]);

const [width, height] = [24, 9];
const TYPE_NAMES = ["scout", "guard"];

const world = new World({ width, height, teams: 2 });
world.terrain.wall({ x0: 11, y0: 0, x1: 11, y1: 4 });
const scout = world.actors.spawn({ team: 0, type: 0, position: { x: 8.5, y: 1.5 }, sight: 7 });
world.actors.spawn({ team: 1, type: 1, position: { x: 14.5, y: 4.5 }, sight: 3 });

const view = new View({ width, height, team: 0 });

for (let y = 1.5; y < 8; y++) {
  world.actors.move(scout, { x: 8.5, y });
  world.step();

  // A game sends this Uint8Array to the team's clients, as over a WebSocket.
  const packet = world.wire.encode(0);

  view.apply(packet);
  for (const { id, type, reason } of view.changes().gained.actors) {
    console.log(`frame ${view.frame}: ${TYPE_NAMES[type]} ${reason}, with wire id ${id}`);
  }
}

// An unseen cell is "#", an explored one is "+", and a visible one is ".".
const fog = view.texture();
for (let y = 0; y < height; y++) {
  const row = fog.subarray(y * width, (y + 1) * width);
  console.log(Array.from(row, (shade) => "#+."[shade]).join(""));
}

view.dispose();
world.dispose();
