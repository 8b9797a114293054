/* Sightline computes fog of war and a visibility matrix for game servers. This header includes all
 * the others.
 *
 * A server creates a world (world.h), queues commands such as spawns and moves (actors.h), and
 * steps the world once a tick. Each step makes a frame. The server then reads what each team sees
 * in that frame (teams.h), or encodes it for the team's clients (wire.h).
 *
 * Each function's comment starts with a tag that says which threads may call it, and when. A step
 * "runs" from the return of sightline_world_begin to the call of sightline_world_end.
 *
 *   [any]      Any thread may call it at any time.
 *   [owner]    The caller needs the world to itself: no other call on that world may be in
 *              progress, and no step may be running.
 *   [command]  One thread at a time may call it for each world, also while a step runs. The call
 *              queues a command, which the next step to begin applies. If the call fails, it
 *              queues nothing.
 *   [frame]    Any number of threads may call it, also while a step runs. It reads the last
 *              finished frame.
 *   [query]    Any number of threads may call it between steps. It reads the last finished
 *              frame, and returns SIGHTLINE_ERROR_BUSY while a step runs.
 *   [team]     One thread at a time may call it for each team, also while a step runs. It reads
 *              the last finished frame, and may allocate.
 *   [view]     One thread at a time may call it for each view, but calls that take a const view
 *              may overlap each other.
 *
 * No call on a world may overlap a call that steps the world, begins its step or ends its step.
 * [frame] and [query] calls allocate nothing, and may overlap [command] calls. */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/actors.h>
#include <sightline/common.h>
#include <sightline/explain.h>
#include <sightline/map.h>
#include <sightline/pairs.h>
#include <sightline/pool.h>
#include <sightline/profiler.h>
#include <sightline/queries.h>
#include <sightline/recording.h>
#include <sightline/save.h>
#include <sightline/senses.h>
#include <sightline/teams.h>
#include <sightline/terrain.h>
#include <sightline/view.h>
#include <sightline/wire.h>
#include <sightline/world.h>

#endif
