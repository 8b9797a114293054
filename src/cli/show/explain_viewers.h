/* Prints the part of an explanation that lists the team's viewers, and what stops each of them. */
#ifndef CLI_SHOW_EXPLAIN_VIEWERS_H
#define CLI_SHOW_EXPLAIN_VIEWERS_H

#include "cli/playback/game_state.h"

/* This is a question about the game's current frame, with the library's answer. */
typedef struct explained_target {
    const game_state *game;
    uint32_t team;
    sightline_actor handle;
    sightline_actor_options options;
    sightline_explanation why;
} explained_target;

/* Returns the set of senses that have that effect, and find the target's kinds. */
uint32_t senses_finding(const explained_target *target, sightline_effect effect);

/* Prints the viewers of sight, and then the nearest viewer of each other sense that matters. */
bool print_viewers(const explained_target *target, cli_error *error);

#endif
