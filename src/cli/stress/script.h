/* The turns of one world of a stress game. A turn is a list of commands followed by a step or a
 * refresh. The turns depend only on the seed and the world's index, so each play of the game
 * generates them again. The script owns its generator. */
#ifndef CLI_STRESS_SCRIPT_H
#define CLI_STRESS_SCRIPT_H

#include "cli/common/error.h"
#include "cli/random_game/random_game.h"

#include <stdio.h>

typedef struct stress_script {
    random_game generator; /* Its command list holds the latest turn. */
    bool has_records;      /* The matrix keeps a record for each pair, and so has a store. */
    bool has_matrix;
    uint32_t turn_count; /* This many turns have been generated. */
    uint64_t frame;      /* The latest turn ends in this frame. */
    bool refreshes;      /* The latest turn ends in a refresh, and not in a step. */
    bool changes_pace;   /* The latest turn cannot be queued while a step is running. */
} stress_script;

/* All worlds of a game get the same options and the same map. Call stress_script_free afterwards,
 * even if this fails. */
bool stress_script_init(stress_script *script, uint64_t seed, uint32_t world, cli_error *error);
void stress_script_free(stress_script *script);

/* Replaces the latest turn with the next one. */
bool stress_script_next_turn(stress_script *script, cli_error *error);

/* Rewrites the latest turn so that it uses no lane. */
bool stress_script_flatten_lanes(stress_script *script, cli_error *error);

/* Writes the first `turns` turns of one world as a scenario. */
bool stress_write_scenario(uint64_t seed, uint32_t world, uint32_t turns, FILE *out,
                           cli_error *error);

#endif
