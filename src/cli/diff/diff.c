/* The subcommand `diff`, which replays two recordings side by side, and finds the first frame in
 * which their recorded hashes differ. */
#include "cli/common/array.h"
#include "cli/common/output.h"
#include "cli/diff/first_difference.h"
#include "cli/diff/frame_text.h"
#include "cli/playback/playback.h"
#include "cli/playback/replay.h"
#include "cli/subcommands.h"

#include <inttypes.h>
#include <string.h>

static const char usage[] =
    "Usage: sightline diff A B [FLAGS]\n\n"
    "Compares the state hashes of two recordings, in the frames that both hold. It exits with 0 "
    "if\n"
    "they are the same, and with 2 if there is no such frame. Otherwise it exits with 1, and "
    "names\n"
    "the first frame that differs, and the first command and actor that differ in it.\n";

/* These are the hashes that one recording has for one frame: that of its step or first state, and
 * then that of each refresh. */
typedef struct frame_hashes {
    uint64_t *items;
    size_t count, capacity;
} frame_hashes;

/* These are the commands of one recording's refreshes since both had the same hash, as lines of
 * text. The other peer may apply the same commands only in its next step. */
typedef struct refresh_log {
    FILE *stream; /* The stream and its text are NULL while the log is empty. */
    char *text;
    size_t size;
} refresh_log;

typedef struct comparison {
    playback_options options[2];
    game_state games[2];
    bool ended[2];
    frame_hashes hashes[2];
    refresh_log refreshes[2];
    char *report; /* This describes the first unequal states of the current frame, or is NULL. */
    uint64_t shared_frames;
    int64_t first_frame, last_frame;
} comparison;

static bool advance(comparison *self, size_t side, cli_error *error)
{
    read_result result = playback_next(&self->games[side], error);
    self->ended[side] = result != READ_OK;
    return result != READ_FAILED;
}

static const sightline_replay_frame *recorded(const comparison *self, size_t side)
{
    return &self->games[side].replay->frame;
}

static bool is_at(const comparison *self, size_t side, int64_t frame)
{
    return !self->ended[side] && self->games[side].frame == frame;
}

static bool log_if_refresh(comparison *self, size_t side, cli_error *error)
{
    refresh_log *log = &self->refreshes[side];
    if (recorded(self, side)->event != SIGHTLINE_REPLAY_REFRESH) {
        return true;
    }
    if (log->stream == NULL) {
        log->stream = open_memstream(&log->text, &log->size);
    }
    return (log->stream != NULL && describe_commands(&self->games[side], log->stream) &&
            fflush(log->stream) == 0 && !ferror(log->stream)) ||
           error_out_of_memory(error);
}

static void clear_refresh_logs(comparison *self)
{
    for (size_t side = 0; side < 2; side++) {
        refresh_log *log = &self->refreshes[side];
        if (log->stream != NULL) {
            (void)fclose(log->stream);
        }
        free(log->text);
        *log = (refresh_log){0};
    }
}

static bool write_report(comparison *self, cli_error *error)
{
    size_t size = 0;
    FILE *memory = open_memstream(&self->report, &size);
    if (memory == NULL) {
        return error_out_of_memory(error);
    }
    const char *const refreshes[2] = {self->refreshes[0].text, self->refreshes[1].text};
    bool written = print_first_differences(self->games, refreshes, memory) && !ferror(memory);
    return (fclose(memory) == 0 && written) || error_out_of_memory(error);
}

static bool keep_hash_and_advance(comparison *self, size_t side, cli_error *error)
{
    frame_hashes *hashes = &self->hashes[side];
    uint64_t *items =
        array_reserve(hashes->items, &hashes->capacity, hashes->count + 1, sizeof *items);
    if (items == NULL) {
        return error_out_of_memory(error);
    }
    hashes->items = items;
    items[hashes->count++] = recorded(self, side)->hash;
    return advance(self, side, error);
}

static uint64_t last_hash(const frame_hashes *hashes)
{
    return hashes->items[hashes->count - 1];
}

static bool has_last_of(const frame_hashes *hashes, const frame_hashes *other)
{
    for (size_t i = 0; i < hashes->count; i++) {
        if (hashes->items[i] == last_hash(other)) {
            return true;
        }
    }
    return false;
}

/* Plays each recording that is still in this frame past one state, and leaves a report if those are
 * the frame's first two that differ. */
static bool compare_next_states(comparison *self, int64_t frame, cli_error *error)
{
    bool both = is_at(self, 0, frame) && is_at(self, 1, frame);
    bool equal = both && recorded(self, 0)->hash == recorded(self, 1)->hash;
    if (equal) {
        clear_refresh_logs(self);
    } else if (both && self->report == NULL && !write_report(self, error)) {
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        if (!is_at(self, side, frame)) {
            continue;
        }
        if ((!equal && !log_if_refresh(self, side, error)) ||
            !keep_hash_and_advance(self, side, error)) {
            return false;
        }
    }
    return true;
}

/* Plays both recordings past their current frame, and leaves a report if it differs. Its steps must
 * have the same hash. Peers may refresh at different moments, and a recording may start or end
 * between two refreshes, so beyond that it is enough that one passes through the other's last
 * state. */
static bool compare_frame(comparison *self, cli_error *error)
{
    int64_t frame = self->games[0].frame;
    if (recorded(self, 0)->event == SIGHTLINE_REPLAY_STEP &&
        recorded(self, 1)->event == SIGHTLINE_REPLAY_STEP &&
        recorded(self, 0)->hash != recorded(self, 1)->hash) {
        return write_report(self, error);
    }
    self->hashes[0].count = self->hashes[1].count = 0;
    while (is_at(self, 0, frame) || is_at(self, 1, frame)) {
        if (!compare_next_states(self, frame, error)) {
            return false;
        }
    }
    if (last_hash(&self->hashes[0]) == last_hash(&self->hashes[1])) {
        clear_refresh_logs(self);
    }
    if (has_last_of(&self->hashes[0], &self->hashes[1]) ||
        has_last_of(&self->hashes[1], &self->hashes[0])) {
        free(self->report);
        self->report = NULL;
    }
    return true;
}

static bool compare(comparison *self, cli_error *error)
{
    for (size_t side = 0; side < 2; side++) {
        if (!playback_open(&self->games[side], &self->options[side], error) ||
            !advance(self, side, error)) {
            return false;
        }
    }
    while (!self->ended[0] && !self->ended[1] && self->report == NULL) {
        int64_t frame = self->games[0].frame;
        bool shared = frame == self->games[1].frame;
        if (shared) {
            self->first_frame = self->shared_frames++ == 0 ? frame : self->first_frame;
            self->last_frame = frame;
        }
        if (shared ? !compare_frame(self, error)
                   : !advance(self, self->games[1].frame < frame, error)) {
            return false;
        }
    }
    return true;
}

static void print_result(const comparison *self, cli_error *error)
{
    if (self->report != NULL) {
        printf("frame %" PRId64 " is the first that differs\n%s", self->last_frame, self->report);
    } else if (self->shared_frames > 0) {
        printf("the state hashes are the same from %" PRId64 " to %" PRId64 ", in all %" PRIu64
               " frames that both hold\n",
               self->first_frame, self->last_frame, self->shared_frames);
    }
    if (!output_flush_stdout(error)) {
        return;
    }
    replay_print_warnings(&self->games[0]);
    replay_print_warnings(&self->games[1]);
    if (self->shared_frames == 0) {
        error_bad_input(error, "%s and %s share no frame", self->games[0].name,
                        self->games[1].name);
    } else if (self->report != NULL) {
        *error = (cli_error){.exit_status = EXIT_FAILED};
    }
}

static bool parse_flags(playback_options options[2], int argc, char **argv, cli_error *error)
{
    const char *paths[2] = {0};
    options[0] = playback_defaults();
    options[0].allows_divergence = true;
    flag_group group = settings_flags(&options[0].settings);
    group.omitted = ~SETTINGS_OF_RUNNING;
    command_line line = {usage, &group, 1, paths};
    if (!flags_parse_operands(&line, COUNT_OF(paths), argc, argv, error)) {
        return false;
    }
    if (paths[1] == NULL) {
        return error_bad_input(error, "name two recordings; run --record writes one");
    }
    options[1] = options[0];
    options[0].replay = paths[0];
    options[1].replay = paths[1];
    return strcmp(paths[0], "-") != 0 || strcmp(paths[1], "-") != 0 ||
           error_bad_input(error, "only one of the recordings can be standard input");
}

void subcommand_diff(int argc, char **argv, cli_error *error)
{
    comparison self = {0};
    if (parse_flags(self.options, argc, argv, error) && compare(&self, error)) {
        print_result(&self, error);
    }
    for (size_t side = 0; side < 2; side++) {
        playback_close(&self.games[side]);
        free(self.hashes[side].items);
    }
    clear_refresh_logs(&self);
    free(self.report);
}
