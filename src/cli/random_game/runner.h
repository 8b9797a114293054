/* Applies the commands of a random game to a world, and keeps the handles that the world returns.
 * The caller owns the world, and may replace it with one that was loaded from its save. */
#ifndef CLI_RANDOM_GAME_RUNNER_H
#define CLI_RANDOM_GAME_RUNNER_H

#include "cli/random_game/command.h"

/* The ways to submit commands. All of them must give the same frames. */
typedef enum game_submit_mode {
    /* Each command is one call. */
    GAME_SUBMIT_SINGLY,
    /* Consecutive commands that fit one batch call are submitted together. */
    GAME_SUBMIT_BATCHES,
    /* Commands are batched, and each lane is filled by a thread of its own. */
    GAME_SUBMIT_THREADS,
    GAME_SUBMIT_MODES
} game_submit_mode;

/* A runner starts as all zero except for `world`. The caller may change `mode` at any time. */
typedef struct game_runner {
    sightline_world *world;
    game_submit_mode mode;
    sightline_actor *actors;   /* The handles are indexed by spawn index. */
    sightline_source *sources; /* The handles are indexed in order of creation. */
    size_t actor_count, actor_capacity;
    size_t source_count, source_capacity;
} game_runner;

/* Applies the commands from index `*next` to the end of the list, and advances `*next`. After a
 * failure `*next` is the first command that has to be applied again. */
sightline_status game_runner_apply(game_runner *runner, const game_command_list *list,
                                   size_t *next);

/* Frees the arrays of handles, but not the world. */
void game_runner_free(game_runner *runner);

#endif
