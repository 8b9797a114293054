/* Shows the progress of a long run on one line of standard error, if that is a terminal. */
#include "cli/run/observers.h"
#include "platform/clock.h"

#include <inttypes.h>
#include <unistd.h>

enum { FIRST_UPDATE_NS = 500000000, UPDATE_INTERVAL_NS = 100000000 };

typedef struct progress {
    const output_set *outputs;
    bool on_terminal, showing;
    uint64_t next_update_ns;
} progress;

static bool start(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    (void)game;
    (void)error;
    *(progress *)state =
        (progress){outputs, isatty(STDERR_FILENO), false, sl_now_ns() + FIRST_UPDATE_NS};
    return true;
}

static bool show(void *state, const game_state *game, cli_error *error)
{
    (void)error;
    progress *self = state;
    if (!self->on_terminal || sl_now_ns() < self->next_update_ns) {
        return true;
    }
    self->next_update_ns = sl_now_ns() + UPDATE_INTERVAL_NS;
    /* The progress line would garble rows that go to the same terminal. */
    if (self->outputs->stdout_flag != NULL && isatty(STDOUT_FILENO)) {
        return true;
    }
    (void)fprintf(stderr, "\rframe %" PRId64 ", %zu actors", game->frame, game->actors.alive_count);
    uint64_t bytes_read = game_bytes_read(game);
    if (bytes_read < game->file_bytes) {
        (void)fprintf(stderr, ", %" PRIu64 "%% of the file", 100 * bytes_read / game->file_bytes);
    }
    (void)fputs("\x1b[K", stderr);
    self->showing = true;
    return true;
}

static void erase(void *state)
{
    progress *self = state;
    if (self->showing) {
        (void)fputs("\r\x1b[K", stderr);
    }
    self->showing = false;
}

static bool finish(void *state, const game_state *game, cli_error *error)
{
    (void)game;
    (void)error;
    erase(state);
    return true;
}

const observer progress_observer = {
    .state_size = sizeof(progress), .begin = start, .frame = show, .end = finish, .release = erase};
