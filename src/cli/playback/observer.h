/* An observer is a set of callbacks that makes one output of `run` and `demo`, such as the events
 * file or the picture, from the frames as they are played. */
#ifndef CLI_PLAYBACK_OBSERVER_H
#define CLI_PLAYBACK_OBSERVER_H

#include "cli/playback/output_set.h"

typedef bool observer_callback(void *state, const game_state *game, cli_error *error);

/* The caller owns each observer's `state`: it allocates `state_size` zero bytes, and parses the
 * flags into them. Any callback may be NULL. */
typedef struct observer {
    const option_spec *flags; /* An observer that has flags runs only if one of them is given. */
    size_t state_size;
    /* `prepare` runs before the game is opened, and may change what is asked of playback. */
    void (*prepare)(const void *state, playback_options *options);
    /* `begin` runs before the first frame, and opens the observer's files. */
    bool (*begin)(void *state, const game_state *game, output_set *outputs, cli_error *error);
    observer_callback *frame;     /* `frame` runs after each step and each refresh. */
    observer_callback *end;       /* `end` runs only if the whole file was played. */
    void (*release)(void *state); /* `release` always runs, even if `begin` did not. */
} observer;

#endif
