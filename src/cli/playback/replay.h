/* Opens a recording, or a save by itself, as a game. Neither needs a scenario or a trace, and
 * another program may have written either. playback.c calls these functions in place of reading a
 * text file. */
#ifndef CLI_PLAYBACK_REPLAY_H
#define CLI_PLAYBACK_REPLAY_H

#include "cli/playback/game_state.h"

typedef struct replayed_actor replayed_actor;

struct replay_state {
    sightline_replay *reader;     /* The reader owns the game's world. It is NULL for a save. */
    sightline_replay_frame frame; /* This is the recorded frame that was read last. */
    replayed_actor *by_handle;    /* This uthash table finds the id of a command's actor. */
    bool start_is_pending;        /* The loaded state is a frame that has not been returned yet. */
    bool needs_pairs, allows_divergence; /* These come from the playback options. */
    bool diverged;                       /* Some frame has not replayed to its recorded hash. */
};

/* Opens `options->replay`, which is `game->stream`, or else `options->load`. */
bool replay_open(game_state *game, const playback_options *options, cli_error *error);

/* Works like playback_next. The first frame is the loaded state, which counts as a refresh without
 * deltas. A recording that starts with a new, empty world has no such frame. */
read_result replay_next(game_state *game, cli_error *error);

/* Returns the label of an actor that is alive, or that the current frame removed. */
label replay_actor_label(const game_state *game, sightline_actor actor);

/* Warns if the game is a recording that was found to be cut off, or that leaves its pairs out. */
void replay_print_warnings(const game_state *game);

/* Frees the replay's state, and sets `game->world` to NULL if it owned that. */
void replay_close(game_state *game);

#endif
