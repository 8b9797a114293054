/* Writes the calls of a game as a script, which the test of a binding plays through its own API.
 *
 * Each line is one JSON object. Its "call" is the name of a C function without `sightline_`, and
 * its other keys are that function's parameters. Options have the members of the C struct, and
 * enums and masks have their C values. Points and cells are [x, y], and rectangles are
 * [x0, y0, x1, y1]. An "id" is a decimal string, since it needs 64 bits. An array may be null.
 *
 * "actor" and "source" are indices: the nth actor_spawn gives actor n, and the nth source_add gives
 * source n, counted from 0. These calls need more than their C declarations say:
 *
 *   map_create      is the first line. Give the map to the world that follows.
 *   source_add      has the index of the actor to "follow", or null.
 *   source_remove   may fail with SIGHTLINE_ERROR_HANDLE if "may_be_gone" is true.
 *   actors_move_to_cells, lane_move and lane_move_to_cells have one "actor", not an array.
 *   world_step      has the "digests" that portable_game.c prints for the frame. For each team, it
 *                   also has the packet in hexadecimal, so that a view can be tested alone.
 *   world_load      replaces the world by a load of the save that the last world_step digested.
 *                   The options other than "lanes" and "timeline" have their defaults. */
#ifndef TESTS_PORTABLE_SCRIPT_H
#define TESTS_PORTABLE_SCRIPT_H

#include "cli/random_game/random_game.h"

#include <stdio.h>

typedef struct byte_array {
    uint8_t *bytes;
    size_t size;
} byte_array;

/* Writes the calls that create the map and the world, and enable the matrix. */
void script_write_setup(FILE *out, const random_game *game);

void script_write_command(FILE *out, const game_command *command);
void script_write_step(FILE *out, const char *digests, const byte_array *packets, uint32_t teams);
void script_write_load(FILE *out, const sightline_world_options *options);

#endif
