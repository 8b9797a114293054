/* Sightline: fog of war and a visibility matrix for game servers.
 *
 * Each call names who may run it, and when, with one of these words:
 *
 *   [any]      Any thread, at any time.
 *   [owner]    One thread at a time for each world, with no other call on that world in progress
 *              and no step running.
 *   [command]  One thread at a time for each world, also while a step runs. Commands are queued,
 *              and the next step to begin applies them. A command that fails queues nothing.
 *   [frame]    Any number of threads, also while a step runs. Reads the last finished frame.
 *   [team]     As [frame], but one thread at a time for each team, and it may allocate.
 *   [view]     One thread at a time for each view; calls that only read it may overlap.
 *   [query]    Any number of threads, between steps; SIGHTLINE_ERROR_BUSY while one runs.
 *
 * "While a step runs" is the time between sightline_world_begin and sightline_world_end. No call on
 * a world may overlap the calls that step it, begin its step or end its step. [frame] and [query]
 * calls allocate nothing, and may overlap commands. */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/actors.h>
#include <sightline/common.h>
#include <sightline/map.h>
#include <sightline/pairs.h>
#include <sightline/pool.h>
#include <sightline/queries.h>
#include <sightline/save.h>
#include <sightline/senses.h>
#include <sightline/teams.h>
#include <sightline/terrain.h>
#include <sightline/view.h>
#include <sightline/wire.h>
#include <sightline/world.h>

#endif
