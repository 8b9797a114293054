/* An observer makes one output of `run` and `demo` from the frames as they are played. */
#ifndef CLI_PLAYBACK_OBSERVER_H
#define CLI_PLAYBACK_OBSERVER_H

#include "cli/playback/output_set.h"

typedef bool observer_call(void *state, const game_state *game, problem *why);

/* `state` is `state_size` bytes, all zero but for what the flags have set. Any function may be
 * NULL. An observer with flags takes part only if one of them is given. */
typedef struct observer {
    const field *flags;
    size_t state_size;
    void (*prepare)(const void *state, playback_options *options); /* before the player opens */
    bool (*begin)(void *state, const game_state *game, results *files, problem *why);
    observer_call *frame;         /* also after a refresh */
    observer_call *end;           /* only if all went well */
    void (*release)(void *state); /* always, even before begin */
} observer;

extern const observer events_observer, stats_observer, matrix_observer, summary_observer,
    hints_observer, progress_observer, save_observer;

#endif
