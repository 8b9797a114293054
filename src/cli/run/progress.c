/* One line on a terminal that shows how far a long run has come. */
#include "cli/run/observers.h"
#include "platform/clock.h"

#include <inttypes.h>
#include <unistd.h>

enum { FIRST_NS = 500000000, EVERY_NS = 100000000 };

typedef struct progress {
    const output_set *outputs;
    bool on_terminal, showing;
    uint64_t due_ns;
} progress;

static bool start(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    (void)game;
    (void)error;
    *(progress *)state = (progress){outputs, isatty(STDERR_FILENO), false, sl_now_ns() + FIRST_NS};
    return true;
}

static bool show(void *state, const game_state *game, cli_error *error)
{
    (void)error;
    progress *self = state;
    if (!self->on_terminal || sl_now_ns() < self->due_ns) {
        return true;
    }
    self->due_ns = sl_now_ns() + EVERY_NS;
    /* Rows that go to the same screen would be garbled by it. */
    if (self->outputs->stdout_flag != NULL && isatty(STDOUT_FILENO)) {
        return true;
    }
    (void)fprintf(stderr, "\rframe %" PRId64 ", %zu actors", game->frame, game->actors.alive_count);
    uint64_t read = game_bytes_read(game);
    if (read < game->file_bytes) {
        (void)fprintf(stderr, ", %" PRIu64 "%% of the file", 100 * read / game->file_bytes);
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
