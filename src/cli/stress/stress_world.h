/* One world of a stress game, together with the script that it plays. It owns both. */
#ifndef CLI_STRESS_STRESS_WORLD_H
#define CLI_STRESS_STRESS_WORLD_H

#include "cli/random_game/runner.h"
#include "cli/stress/script.h"

typedef struct stress_world {
    stress_script script;
    game_runner runner; /* `runner.world` is the library's world. */
    sightline_world_options options;
    sightline_pair_callback *refresh_records; /* This is NULL if the matrix keeps no records. */
    uint32_t queued_turns;
    bool refreshes; /* The turn that was queued last ends in a refresh. */
} stress_world;

/* Creates the world with that index in the game of `seed`. It takes the options that change no
 * result, such as the pool, from `runtime`. If `runtime->map` is NULL, it is set to a new map that
 * the other worlds can share and that the caller must release. Call stress_world_close afterwards,
 * even if this fails. */
bool stress_world_open(stress_world *self, uint64_t seed, uint32_t index,
                       sightline_world_options *runtime, cli_error *error);
void stress_world_close(stress_world *self);

/* Generates the next turn, unless the script already holds one that has not been queued. */
bool stress_world_prepare_turn(stress_world *self, cli_error *error);

/* Queues the prepared turn. Without `uses_lanes`, its lane moves become ordinary moves. */
bool stress_world_queue_turn(stress_world *self, game_submit_mode mode, bool uses_lanes,
                             cli_error *error);

/* Saves the world, and replaces it with one that is loaded from the save. */
bool stress_world_reload(stress_world *self, cli_error *error);

#endif
