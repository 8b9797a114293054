/* sightline stress: plays seeded games until the time is up or one goes wrong. */
#include "cli/common/array.h"
#include "cli/common/flags.h"
#include "cli/common/numbers.h"
#include "cli/common/output.h"
#include "cli/stress/game.h"
#include "cli/subcommands.h"
#include "platform/clock.h"

#include <inttypes.h>
#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_COUNTS = 16, DEFAULT_SECONDS = 60, REPORTS = 20 };

typedef struct thread_counts {
    uint32_t each[MOST_COUNTS];
    size_t count;
} thread_counts;

typedef struct campaign {
    thread_counts threads;
    uint64_t seconds, games, seed;
    const char *scenario;

    sightline_pool *pools[MOST_COUNTS];
    uint64_t started_ns, played, frames, widest;
} campaign;

static bool field_counts(const option_spec *self, const char *text, void *member, cli_error *error)
{
    thread_counts *counts = member;
    counts->count = 0;
    do {
        char item[32];
        text += strspn(text, " ");
        int length = (int)strcspn(text, ",");
        int64_t threads = 0;
        if (counts->count == MOST_COUNTS) {
            return error_bad_input(error, "past the limit of %d thread counts", MOST_COUNTS);
        }
        if (snprintf(item, sizeof item, "%.*s", length, text) >= (int)sizeof item) {
            return error_bad_input(error, "'%s...' is too long for a thread count", item);
        }
        if (!parse_integer(item, self->low, self->high, &threads, error)) {
            return false;
        }
        counts->each[counts->count++] = (uint32_t)threads;
        text += length;
    } while (*text++ != '\0');
    return true;
}

enum { FLAG_THREADS, FLAG_SECONDS, FLAG_GAMES };

static const option_spec flags[] = {
    {"threads", "LIST", "the thread counts to compare (default 1,2,8,64)", field_counts,
     OPTION_MEMBER(campaign, threads), 1, SIGHTLINE_MAX_THREADS},
    {"seconds", "N", "start no game after this long (default 60)", option_parse_integer,
     OPTION_MEMBER(campaign, seconds), 1, INT32_MAX},
    {"games", "N", "stop after this many; alone, it lifts the limit of time", option_parse_integer,
     OPTION_MEMBER(campaign, games), 1, INT64_MAX},
    {"seed", "S", "of the first game; the next has S + 1 (default 0)", option_parse_integer,
     OPTION_MEMBER(campaign, seed), 0, INT64_MAX},
    {"scenario", "FILE", "where a game with a fault goes (default stress-SEED.scenario)",
     option_parse_text, OPTION_MEMBER(campaign, scenario), 0, 0},
    {0}};

static const char usage[] =
    "Usage: sightline stress [--threads LIST] [--seconds N] [--seed S]\n\n"
    "Plays made-up games in the worst shapes at each thread count, and checks every\n"
    "frame. On a fault it writes a scenario that repeats the game, and exits with 1.\n";

static double seconds_so_far(const campaign *self)
{
    return (double)(sl_now_ns() - self->started_ns) / 1e9;
}

/* Between games, and without what malloc merely keeps for later. 0 if the system does not say. */
static double resident_mb(void)
{
    malloc_trim(0);
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (file != NULL) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        (void)fclose(file);
    }
    return strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

static bool report(const campaign *self, output_file *out, cli_error *error)
{
    struct rusage use = {0};
    (void)getrusage(RUSAGE_SELF, &use);
    fprintf(out->stream, "%8.1f %8" PRIu64 " %10" PRIu64 " %10" PRIu64 " %12.1f %8.1f\n",
            seconds_so_far(self), self->played, self->frames, self->seed + self->played,
            resident_mb(), (double)use.ru_maxrss * 1024 / 1e6);
    return output_flush(out, error);
}

/* Adds to the message where the fault was, and where its scenario is. */
static void record_fault(const campaign *self, const game *faulty, uint32_t threads,
                         cli_error *error)
{
    char name[64];
    (void)snprintf(name, sizeof name, "stress-%" PRIu64 ".scenario", faulty->seed);
    const char *path = self->scenario != NULL ? self->scenario : name;
    error_add_context(error, "game %" PRIu64 " (%s), world %u, turn %u, threads %u", faulty->seed,
                      faulty->shape.name, faulty->world, faulty->turn + 1, threads);
    cli_error fault = *error;
    cli_error writing = {0};
    output_file file = {0};
    if (output_open(&file, path, &writing)) {
        fprintf(file.stream,
                "# %s\n# With its lanes, saves and the rest: sightline stress --seed %" PRIu64
                " --games 1 --threads %u\n",
                fault.text, faulty->seed, threads);
        script_print(&faulty->scripts[faulty->world], faulty->turn + 1, file.stream);
        output_commit(&file, &writing);
    }
    output_close(&file);
    if (writing.exit_status != 0) {
        error_failure(error, "%s; and %s", fault.text, writing.text);
    } else {
        error_failure(error, "%s; the game up to there is in %s", fault.text, path);
    }
}

static bool play_next(campaign *self, cli_error *error)
{
    game next;
    bool made = game_make(&next, self->seed + self->played, error);
    bool ok = made && game_play_plainly(&next, error);
    uint32_t threads = 1;
    for (size_t i = 0; ok && i < self->threads.count; i++) {
        threads = self->threads.each[i];
        ok = game_play_on(&next, self->pools[i], error);
    }
    if (made && !ok) {
        record_fault(self, &next, threads, error);
    }
    self->played++;
    self->frames += next.frames;
    self->widest = next.widest > self->widest ? next.widest : self->widest;
    game_free(&next);
    return ok;
}

static bool play_all(campaign *self, output_file *out, cli_error *error)
{
    fputs(" seconds    games     frames  next seed  resident MB  peak MB\n", out->stream);
    /* Left to itself, malloc lets each thread's arena keep up to 64 MB that malloc_trim cannot
     * reach, which would look like growth. */
    (void)mallopt(M_TRIM_THRESHOLD, 1 << 18);
    self->started_ns = sl_now_ns();
    double interval = (double)(self->seconds > 0 ? self->seconds : DEFAULT_SECONDS) / REPORTS;
    double due = interval;
    for (bool last = false; !last;) {
        if (!play_next(self, error)) {
            return false;
        }
        double now = seconds_so_far(self);
        last = self->played == self->games || (self->seconds > 0 && now >= (double)self->seconds);
        if (last || now >= due) {
            due = now + interval;
            if (!report(self, out, error)) {
                return false;
            }
        }
    }
    fprintf(out->stream,
            "No fault in the games from seed %" PRIu64 " to %" PRIu64
            ". The most threads in one phase: %" PRIu64 ".\n",
            self->seed, self->seed + self->played - 1, self->widest);
    return true;
}

void subcommand_stress(int argc, char **argv, cli_error *error)
{
    campaign self = {.threads = {{1, 2, 8, 64}, 4}};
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
        options.threads = self.threads.each[i];
        ok = check_status(sightline_pool_create(&options, &self.pools[i]), "start the threads",
                          error);
    }
    if (ok) {
        play_all(&self, &out, error);
    }
    for (size_t i = 0; i < self.threads.count; i++) {
        sightline_pool_destroy(self.pools[i]);
    }
    output_close(&out);
}
