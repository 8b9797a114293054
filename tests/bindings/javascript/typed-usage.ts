// tsc checks this file against the installed declarations. It fails if a line that is marked as an
// error compiles, so a type that has become `any` is noticed.
import { SightlineError, World, type Actor, type Deltas, type Status } from "sightline";
import { View, type ViewGhost } from "sightline/view";

using world = new World({
  width: 8,
  height: 8,
  model: "terrain",
  senses: { 2: { coarseness: 1 } },
});
using view = new View({ width: 8, height: 8, team: 0 });

const actor: Actor = world.actors.spawn({ id: 1n, position: { x: 1, y: 1 }, sight: 3 });
const source = world.sources.add({ follow: actor, radius: 4 });
const deltas: Deltas = world.teams.deltas(0);
export const mask: bigint = deltas.cells[0].shown;
export const ghosts: ViewGhost[] = view.known().ghosts;
export const statusOf = (error: SightlineError): Status => error.status;
world.pairs.enable({ who: "enemies", lineOfSight: (viewer, target) => viewer.eye > target.eye });
view.apply(world.wire.encode(0));

// @ts-expect-error The model has no such name.
new World({ width: 8, height: 8, model: "hills" });
// @ts-expect-error A world has no threads.
new World({ width: 8, height: 8, threads: 2 });
// @ts-expect-error An id is a bigint.
world.actors.spawn({ id: 1 });
// @ts-expect-error An id never changes.
world.actors.set(actor, { id: 2n });
// @ts-expect-error A source is no actor.
world.actors.remove(source);
// @ts-expect-error An array has its own length.
export const count = deltas.shownCount;
// @ts-expect-error The wire id may be null.
export const wireId: number = world.wire.id(0, actor);
// @ts-expect-error A client never gets a handle.
export const handle = view.known().actors[0].actor;
// @ts-expect-error A packet is bytes.
view.apply("packet");
