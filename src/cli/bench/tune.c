/* This file is the `sightline tune` command. It plays one game at each thread count and job
 * size, and recommends one combination. Each combination is a trial. The trials take turns, so that
 * a change in the machine's speed affects all alike. */
#include "cli/bench/driver.h"
#include "cli/bench/plan.h"
#include "cli/bench/tune_table.h"
#include "cli/common/array.h"
#include "cli/playback/playback.h"
#include "cli/subcommands.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_ROUNDS = 3, MAX_ROUNDS = 1000 };

static const char usage[] =
    "Usage: sightline tune SCENARIO [FLAGS]\n"
    "       sightline tune --trace UNITS.csv [FLAGS]\n"
    "       sightline tune --units N [FLAGS]\n"
    "       sightline tune --workload wander|armies|match [FLAGS]\n\n"
    "Plays the same game at each thread count and job size, and says which to use. By default it\n"
    "tries 1, 2, 4, ... threads up to the number of processors, and job sizes of 16, 64 and 256.\n"
    "With --units or --workload, the game and the flags are those of 'sightline bench'.\n";

typedef struct tune_command {
    bool generated;        /* The game is generated from `plan`, and not read from `file`. */
    bench_plan plan;       /* The plan has one scene for each trial, even if the game is a file. */
    playback_options file; /* Each trial puts its threads and job size into these settings. */
    uint32_t rounds, max_frames;
    char default_threads[64];
    frame_stats *stats; /* The array has one entry for each trial. */
    uint64_t hash;
} tune_command;

static const option_spec tune_options[] = {
    {"rounds", "N", "times to play each trial, in turn with the others (default 3)",
     option_parse_integer, OPTION_MEMBER(tune_command, rounds), 1, MAX_ROUNDS},
    {"frames", "N", "the frames to time, after the first (default: all)", option_parse_integer,
     OPTION_MEMBER(tune_command, max_frames), 1, MAX_FRAMES},
    {0}};

enum { TUNE_FRAMES = 1 }; /* This is the index of --frames in tune_options. */

static bool has_flag(int argc, char **argv, const char *flag)
{
    for (int i = 1; i < argc; i++) {
        if (strcspn(argv[i], "=") == strlen(flag) && strncmp(argv[i], flag, strlen(flag)) == 0) {
            return true;
        }
    }
    return false;
}

static void list_default_threads(char *list, size_t size)
{
    uint32_t processors = sightline_default_threads();
    size_t length = 0;
    for (uint32_t threads = 1; threads < processors; threads *= 2) {
        length += (size_t)snprintf(list + length, size - length, "%u,", threads);
    }
    snprintf(list + length, size - length, "%u", processors);
}

static bool parse_flags(tune_command *self, int argc, char **argv, cli_error *error)
{
    flag_group groups[PLAN_GROUPS + 1];
    plan_init(&self->plan, groups);
    list_default_threads(self->default_threads, sizeof self->default_threads);
    self->plan.lists[AXIS_THREADS] = self->default_threads;
    self->plan.lists[AXIS_JOB_SIZE] = "16,64,256";
    groups[PLAN_GROUPS] = (flag_group){"Tuning", tune_options, self, NULL, 0};
    command_line line = {usage, groups, COUNT_OF(groups), NULL};
    if (self->generated) {
        groups[PLAN_GROUPS].omitted = OPTION_BIT(TUNE_FRAMES);
    } else {
        groups[0] =
            plan_list_flags(&self->plan, OPTION_BIT(AXIS_THREADS) | OPTION_BIT(AXIS_JOB_SIZE));
        groups[1] = settings_flags(&self->file.settings);
        groups[1].omitted = OPTION_BIT(SETTING_THREADS) | OPTION_BIT(SETTING_JOB_SIZE);
        groups[2] = trace_flags(&self->file.trace);
        line.operand = &self->file.scenario;
    }
    return flags_parse(&line, argc, argv, error);
}

/* Checks that all trials play the same game. */
static bool check_one_game(const bench_plan *plan, cli_error *error)
{
    for (int axis = 0; axis < AXIS_THREADS; axis++) {
        if (plan->lists[axis] && strchr(plan->lists[axis], ',')) {
            return error_bad_input(error,
                                   "--%s: tune takes one value; only --threads and --job-size "
                                   "take lists",
                                   plan->list_options[axis].name);
        }
    }
    return true;
}

static bool check_file(const playback_options *file, cli_error *error)
{
    if (!file->scenario && !file->trace.path) {
        return error_bad_input(
            error, "give a scenario, --trace, --units or --workload; see 'sightline tune --help'");
    }
    const char *paths[] = {file->scenario, file->trace.path, file->settings.map,
                           file->settings.heightmap};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat file_status;
        if (paths[i] && (strcmp(paths[i], "-") == 0 ||
                         (stat(paths[i], &file_status) == 0 && S_ISFIFO(file_status.st_mode)))) {
            return error_bad_input(error, "%s: tune reads it many times, so it cannot be a pipe",
                                   paths[i]);
        }
    }
    return true;
}

static bool time_steps(game_state *game, uint32_t max_frames, frame_stats *stats, cli_error *error)
{
    read_result result = playback_next(game, error);
    for (uint32_t frame = 0; result == READ_OK && frame < max_frames; frame++) {
        result = playback_next(game, error);
        if (result == READ_OK &&
            !check_status(frame_stats_add(stats, &(frame_cost){.ns = game->step_ns}), "keep times",
                          error)) {
            return false;
        }
    }
    return (result == READ_END || (result == READ_OK && playback_stop_early(game, error))) &&
           (stats->frames > 0 ||
            error_bad_input(error, "%s: it has no frame after the first, which is not timed",
                            game->name));
}

static bool play_trial(tune_command *self, size_t index, uint64_t *hash, cli_error *error)
{
    const bench_scene *scene = &self->plan.scenes[index];
    if (self->generated) {
        driver_outcome outcome;
        sightline_status status =
            driver_run(scene, self->plan.frames, &self->stats[index], &outcome);
        *hash = outcome.hash;
        return check_status(status, "run the benchmark", error);
    }
    self->file.settings.world.threads = scene->world.threads;
    self->file.settings.world.job_size = scene->world.job_size;
    self->file.settings.given |= OPTION_BIT(SETTING_THREADS) | OPTION_BIT(SETTING_JOB_SIZE);
    game_state game;
    bool ok = playback_open(&game, &self->file, error) &&
              time_steps(&game, self->max_frames, &self->stats[index], error);
    *hash = ok ? sightline_world_hash(game.world) : 0;
    playback_close(&game);
    return ok;
}

static bool play_rounds(tune_command *self, cli_error *error)
{
    size_t count = self->plan.scene_count;
    for (size_t turn = 0; turn < self->rounds * count; turn++) {
        uint64_t hash = 0;
        if (!play_trial(self, turn % count, &hash, error)) {
            return false;
        }
        if (turn > 0 && hash != self->hash) {
            return error_failure(error, "two runs of one game ended with different state hashes");
        }
        self->hash = hash;
    }
    return true;
}

static void run_trials(tune_command *self, cli_error *error)
{
    size_t count = self->plan.scene_count;
    self->stats = calloc(count, sizeof *self->stats);
    trial *trials = calloc(count, sizeof *trials);
    if (!self->stats || !trials) {
        error_out_of_memory(error);
    } else if (play_rounds(self, error)) {
        for (size_t i = 0; i < count; i++) {
            const sightline_world_options *tried = &self->plan.scenes[i].world;
            trials[i] =
                (trial){tried->threads, tried->job_size, frame_stats_median(&self->stats[i]),
                        frame_stats_p99(&self->stats[i])};
        }
        printf("frames timed in each trial %zu, rounds %u, processors %u, state hash %016" PRIx64
               "\n\n",
               self->stats[0].frames, self->rounds, sightline_default_threads(), self->hash);
        trials_print(trials, count);
    }
    for (size_t i = 0; self->stats && i < count; i++) {
        frame_stats_destroy(&self->stats[i]);
    }
    free(self->stats);
    free(trials);
}

void subcommand_tune(int argc, char **argv, cli_error *error)
{
    tune_command self = {.generated =
                             has_flag(argc, argv, "--units") || has_flag(argc, argv, "--workload"),
                         .file = playback_defaults(),
                         .rounds = DEFAULT_ROUNDS,
                         .max_frames = MAX_FRAMES};
    if (parse_flags(&self, argc, argv, error) && check_one_game(&self.plan, error) &&
        plan_expand(&self.plan, error) &&
        (self.generated ? plan_load_terrain(&self.plan, error) : check_file(&self.file, error))) {
        run_trials(&self, error);
    }
    plan_free(&self.plan);
}
