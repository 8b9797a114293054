// One team's client in the playground. It learns of fog and units only from that team's messages.
import { View } from "sightline/view";
import { HEIGHT, WIDTH } from "./scene.js";

/** @import { Message } from "./server.js" */

/** These are the default shades of `View.texture`. */
export const Shade = Object.freeze({ UNSEEN: 0, EXPLORED: 1, VISIBLE: 2 });

export class Client {
  fog = new Uint8Array(WIDTH * HEIGHT);
  previousFog = new Uint8Array(WIDTH * HEIGHT);
  /** @type {Message["cellsByWireId"]} */
  cellsByWireId = new Map();
  packetSize = 0;

  /** @param {number} team */
  constructor(team) {
    this.team = team;
    this.view = new View({ width: WIDTH, height: HEIGHT, team });
  }

  /** @param {Message} message */
  receive({ packet, cellsByWireId }) {
    this.view.apply(packet);
    this.previousFog.set(this.fog);
    for (const rect of this.view.changes().patches) this.view.texture({ target: this.fog, rect });
    this.cellsByWireId = cellsByWireId;
    this.packetSize = packet.length;
  }
}
