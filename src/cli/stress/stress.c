/* The subcommand `sightline stress`. It plays seeded games at several thread counts until its time
 * is up or a game shows a fault. */
#include "cli/common/array.h"
#include "cli/common/flags.h"
#include "cli/common/numbers.h"
#include "cli/common/output.h"
#include "cli/common/process_memory.h"
#include "cli/stress/game.h"
#include "cli/stress/script.h"
#include "cli/subcommands.h"
#include "platform/clock.h"

#include <inttypes.h>
#include <malloc.h>
#include <string.h>

enum { MAX_THREAD_COUNTS = 16, DEFAULT_SECONDS = 60, PROGRESS_ROWS = 20 };

typedef struct thread_counts {
    uint32_t values[MAX_THREAD_COUNTS];
    size_t count;
} thread_counts;

typedef struct stress_run {
    /* The flags set these members. A limit of 0 seconds or 0 games is no limit. */
    thread_counts threads;
    uint64_t seconds, games, seed;
    const char *scenario;

    /* There is one pool for each thread count. */
    sightline_pool *pools[MAX_THREAD_COUNTS];
    uint64_t started_ns, games_played, frames, max_threads_used;
} stress_run;

static bool parse_thread_counts(const option_spec *self, const char *text, void *member,
                                cli_error *error)
{
    thread_counts *counts = member;
    counts->count = 0;
    do {
        char item[32];
        text += strspn(text, " ");
        int length = (int)strcspn(text, ",");
        int64_t threads = 0;
        if (counts->count == MAX_THREAD_COUNTS) {
            return error_bad_input(error, "past the limit of %d thread counts", MAX_THREAD_COUNTS);
        }
        if (snprintf(item, sizeof item, "%.*s", length, text) >= (int)sizeof item) {
            return error_bad_input(error, "'%s...' is too long for a thread count", item);
        }
        if (!parse_integer(item, self->min, self->max, &threads, error)) {
            return false;
        }
        counts->values[counts->count++] = (uint32_t)threads;
        text += length;
    } while (*text++ != '\0');
    return true;
}

enum { FLAG_THREADS, FLAG_SECONDS, FLAG_GAMES };

static const option_spec flags[] = {
    {"threads", "LIST", "the thread counts to compare (default 1,2,8,64)", parse_thread_counts,
     OPTION_MEMBER(stress_run, threads), 1, SIGHTLINE_MAX_THREADS},
    {"seconds", "N", "start no game after this long (default 60)", option_parse_integer,
     OPTION_MEMBER(stress_run, seconds), 1, INT32_MAX},
    {"games", "N", "stop after this many; alone, it lifts the limit of time", option_parse_integer,
     OPTION_MEMBER(stress_run, games), 1, INT64_MAX},
    {"seed", "S", "the first game's seed; the next is S + 1 (default 0)", option_parse_integer,
     OPTION_MEMBER(stress_run, seed), 0, INT64_MAX},
    {"scenario", "FILE", "where a game with a fault goes (default stress-SEED.scenario)",
     option_parse_text, OPTION_MEMBER(stress_run, scenario), 0, 0},
    {0}};

static const char usage[] =
    "Usage: sightline stress [--threads LIST] [--seconds N] [--seed S]\n\n"
    "Plays random games of worst-case shapes at each thread count, and checks every\n"
    "frame. On a fault it writes a scenario that repeats the game, and exits with 1.\n";

static double elapsed_seconds(const stress_run *self)
{
    return (double)(sl_now_ns() - self->started_ns) / 1e9;
}

static bool print_progress(const stress_run *self, output_file *out, cli_error *error)
{
    malloc_trim(0); /* The pages that malloc keeps unused would look like a leak. */
    double resident_mb = process_resident_mb();
    fprintf(out->stream, "%8.1f %8" PRIu64 " %10" PRIu64 " %10" PRIu64 " %12.1f %8.1f\n",
            elapsed_seconds(self), self->games_played, self->frames,
            self->seed + self->games_played, resident_mb, process_peak_mb());
    return output_flush(out, error);
}

/* Writes the faulty game as a scenario. Adds the place of the fault and the scenario's path to the
 * message in `error`. */
static void record_fault(const stress_run *self, const stress_game *faulty, uint32_t threads,
                         cli_error *error)
{
    char name[64];
    (void)snprintf(name, sizeof name, "stress-%" PRIu64 ".scenario", faulty->seed);
    const char *path = self->scenario != NULL ? self->scenario : name;
    error_add_context(error, "game %" PRIu64 " (%s), world %u, turn %u, threads %u", faulty->seed,
                      faulty->shape.name, faulty->world, faulty->turn + 1, threads);
    cli_error fault = *error;
    cli_error write_problem = {0};
    output_file file = {0};
    if (output_open(&file, path, &write_problem)) {
        fprintf(file.stream,
                "# %s\n# With its lanes, saves and the rest: sightline stress --seed %" PRIu64
                " --games 1 --threads %u\n",
                fault.text, faulty->seed, threads);
        if (stress_write_scenario(faulty->seed, faulty->world, faulty->turn + 1, file.stream,
                                  &write_problem)) {
            output_commit(&file, &write_problem);
        }
    }
    output_close(&file);
    if (write_problem.exit_status != 0) {
        error_failure(error, "%s; and %s", fault.text, write_problem.text);
    } else {
        error_failure(error, "%s; the game up to there is in %s", fault.text, path);
    }
}

static bool play_next_game(stress_run *self, cli_error *error)
{
    stress_game next;
    bool initialized = stress_game_init(&next, self->seed + self->games_played, error);
    bool ok = initialized && stress_game_play_baseline(&next, error);
    uint32_t threads = 1;
    for (size_t i = 0; ok && i < self->threads.count; i++) {
        threads = self->threads.values[i];
        ok = stress_game_play_on(&next, self->pools[i], error);
    }
    if (initialized && !ok) {
        record_fault(self, &next, threads, error);
    }
    self->games_played++;
    self->frames += next.frames;
    self->max_threads_used = next.max_threads_used > self->max_threads_used
                                 ? next.max_threads_used
                                 : self->max_threads_used;
    stress_game_free(&next);
    return ok;
}

static bool play_games(stress_run *self, output_file *out, cli_error *error)
{
    fputs(" seconds    games     frames  next seed  resident MB  peak MB\n", out->stream);
    /* By default each thread's malloc arena can keep up to 64 MB that malloc_trim does not release,
     * which would look like a leak. */
    (void)mallopt(M_TRIM_THRESHOLD, 1 << 18);
    self->started_ns = sl_now_ns();
    double interval = (double)(self->seconds > 0 ? self->seconds : DEFAULT_SECONDS) / PROGRESS_ROWS;
    double next_row_time = interval;
    for (bool last = false; !last;) {
        if (!play_next_game(self, error)) {
            return false;
        }
        double now = elapsed_seconds(self);
        last = self->games_played == self->games ||
               (self->seconds > 0 && now >= (double)self->seconds);
        if (last || now >= next_row_time) {
            next_row_time = now + interval;
            if (!print_progress(self, out, error)) {
                return false;
            }
        }
    }
    fprintf(out->stream,
            "No fault in the games from seed %" PRIu64 " to %" PRIu64
            ". The most threads in one phase: %" PRIu64 ".\n",
            self->seed, self->seed + self->games_played - 1, self->max_threads_used);
    return true;
}

void subcommand_stress(int argc, char **argv, cli_error *error)
{
    stress_run self = {.threads = {{1, 2, 8, 64}, 4}};
    uint64_t given = 0;
    flag_group group = {"Flags", flags, &self, &given, 0};
    if (!flags_parse(&(command_line){usage, &group, 1, NULL}, argc, argv, error)) {
        return;
    }
    if ((given & (OPTION_BIT(FLAG_SECONDS) | OPTION_BIT(FLAG_GAMES))) == 0) {
        self.seconds = DEFAULT_SECONDS;
    }
    output_file out = {0};
    bool ok = output_open(&out, "-", error);
    for (size_t i = 0; ok && i < self.threads.count; i++) {
        sightline_pool_options options = sightline_pool_defaults();
        options.threads = self.threads.values[i];
        ok = check_status(sightline_pool_create(&options, &self.pools[i]), "start the threads",
                          error);
    }
    if (ok) {
        play_games(&self, &out, error);
    }
    for (size_t i = 0; i < self.threads.count; i++) {
        sightline_pool_destroy(self.pools[i]);
    }
    output_close(&out);
}
