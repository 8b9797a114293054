/* These tests run `sightline bench` and `sightline tune`. A time is only ever compared with a
 * sum that includes it, so a slow machine cannot make a test fail. */
#include "cli/shell.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BENCH "sightline bench --grid 48x40 --units 60 --sight 5 --frames 8 "
#define TUNE "sightline tune --threads 1,2 --job-size 4,64 --rounds 2 "

/* Runs the benchmark, and returns an array with the parsed JSON of each output line. */
static json_t *runs_of(const char *flags)
{
    json_t *runs = json_array();
    for (const char *line = output_of(BENCH "%s --json", flags); *line != '\0';) {
        size_t length = strcspn(line, "\n");
        assert_int_equal(line[length], '\n');
        assert_int_equal(json_array_append_new(runs, json_loadb(line, length, 0, NULL)), 0);
        line += length + 1;
    }
    return runs;
}

static json_t *run_of(const char *flags)
{
    json_t *runs = runs_of(flags);
    assert_int_equal(json_array_size(runs), 1);
    json_t *run = json_incref(json_array_get(runs, 0));
    json_decref(runs);
    return run;
}

static double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value)) {
        fail_msg("no number called %s", key);
    }
    return json_number_value(value);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    assert_non_null(value);
    return value;
}

static uint64_t hash_of(const char *flags)
{
    json_t *run = run_of(flags);
    uint64_t hash = strtoull(text_at(run, "state_hash"), NULL, 16);
    json_decref(run);
    return hash;
}

static void json_has_the_scene_and_figures_that_add_up(void **state)
{
    (void)state;
    json_t *run = run_of("--teams 3 --moving 50 --threads 2 --simd scalar --job-size 7 --tile 2");
    assert_int_equal(number_at(run, "width"), 96);
    assert_int_equal(number_at(run, "height"), 80);
    assert_int_equal(number_at(run, "teams"), 3);
    assert_int_equal(number_at(run, "threads"), 2);
    assert_int_equal(number_at(run, "job_size"), 7);
    assert_string_equal(text_at(run, "simd"), "scalar");
    assert_int_equal(number_at(run, "frames"), 8);
    assert_int_equal(number_at(run, "moves"), 8 * 30);
    assert_null(json_object_get(run, "matrix_ms_mean"));

    double mean = number_at(run, "frame_ms_mean");
    assert_true(fabs(number_at(run, "ns_per_moved_unit") * 30 / (mean * 1e6) - 1) < 1e-6);
    assert_true(number_at(run, "frame_ms_median") <= number_at(run, "frame_ms_p99"));
    assert_true(number_at(json_object_get(run, "phase_ms_mean"), "look") < mean);
    const json_t *projection = json_object_get(run, "projected_frame_ms");
    assert_true(number_at(projection, "8") > 0 && number_at(projection, "64") > 0);
    assert_true(number_at(run, "parallelism") >= 1);
    assert_null(json_object_get(run, "targets_found"));
    assert_true(number_at(run, "peak_rss_mb") > 0.1);
    json_decref(run);
}

static void the_first_frame_is_not_counted(void **state)
{
    (void)state;
    json_t *run = run_of("--moving 0");
    assert_int_equal(number_at(run, "cells_changed"), 0);
    assert_int_equal(number_at(run, "actors_changed"), 0);
    assert_true(number_at(run, "ns_per_moved_unit") == 0);
    json_decref(run);
}

static void a_lone_unit_that_sees_its_own_cell_changes_two_with_each_move(void **state)
{
    (void)state;
    json_t *run = run_of("--units 1 --sight 10 --cell-size 78.125");
    assert_int_equal(number_at(run, "cells_changed"), 2 * 8);
    json_decref(run);
}

static void the_response_flag_enables_the_matrix(void **state)
{
    (void)state;
    json_t *run = run_of("--response 1");
    assert_true(number_at(run, "pairs_changed") > 0);
    assert_true(number_at(run, "matrix_ms_mean") < number_at(run, "frame_ms_mean"));
    json_decref(run);
    run = run_of("--response 4 --pair-range all");
    assert_in_range(number_at(run, "pairs_checked_mean"), 400, 60 * 59 / 2 / 4 + 1);
    json_decref(run);
}

static void lists_run_every_combination_and_threads_change_no_hash(void **state)
{
    (void)state;
    json_t *runs = runs_of("--layout scattered,battle --threads '1, 3' --job-size 1,64");
    assert_int_equal(json_array_size(runs), 8);
    for (size_t i = 0; i < 8; i++) {
        const json_t *run = json_array_get(runs, i);
        assert_string_equal(text_at(run, "layout"), i < 4 ? "scattered" : "battle");
        assert_int_equal(number_at(run, "threads"), i % 4 < 2 ? 1 : 3);
        assert_int_equal(number_at(run, "job_size"), i % 2 ? 64 : 1);
        assert_string_equal(text_at(run, "state_hash"),
                            text_at(json_array_get(runs, i / 4 * 4), "state_hash"));
    }
    json_decref(runs);
}

static void the_seed_the_sight_and_the_map_decide_the_hash(void **state)
{
    (void)state;
    uint64_t usual = hash_of("");
    assert_int_equal(hash_of("--seed 1 --sight 5-5 --simd scalar"), usual);
    assert_int_not_equal(hash_of("--seed 2"), usual);
    assert_int_not_equal(hash_of("--sight 2.5-9"), usual);
    write_text("wall.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n.@.\n");
    assert_int_not_equal(hash_of("--grid 3x2 --map wall.map"), hash_of("--grid 3x2"));
}

static void each_workload_has_its_own_hash_on_any_number_of_threads(void **state)
{
    (void)state;
    uint64_t armies = hash_of("--workload armies --units 3000 --threads 1");
    uint64_t match = hash_of("--workload match --units 3000 --threads 1");
    assert_int_equal(hash_of("--workload wander"), hash_of(""));
    assert_int_equal(hash_of("--workload armies --units 3000 --threads 3"), armies);
    assert_int_equal(hash_of("--workload match --units 3000 --threads 3 --targets team"), match);
    assert_int_not_equal(hash_of("--workload match --units 3000 --seed 2"), match);
    assert_int_not_equal(armies, match);
}

static void the_armies_have_their_own_defaults_and_a_generated_map(void **state)
{
    (void)state;
    const char *out = output_of(
        "sightline bench --workload match --units 40 --frames 2 --targets team --within 12");
    assert_contains(out, "1024 x 1024, levels, 40 units in 8 teams, match, sight 6-20, targets by "
                         "team eyes within 12\n");
    assert_contains(out, "\ntargets      median ");
    assert_contains(out, "\nparallelism  ");
    assert_string_equal(
        output_of("for map in '' '--grid 1024x1024'; do sightline bench $map --workload armies "
                  "--units 40 --frames 2 | grep hash; done | uniq | wc -l"),
        "2\n");
}

static double targets_found(const char *flags)
{
    json_t *run = run_of(flags);
    assert_true(number_at(run, "targets_ms_mean") < number_at(run, "frame_ms_mean"));
    double found = number_at(run, "targets_found");
    json_decref(run);
    return found;
}

static void targets_follow_the_eyes_and_the_range(void **state)
{
    (void)state;
    double by_own_eyes = targets_found("--targets own --response 1");
    double near = targets_found("--targets team --within 2");
    assert_int_equal(targets_found("--targets team"), 8 * 60);
    assert_in_range(by_own_eyes, near + 1, 8 * 60 - 1);
    assert_true(near > 0);
    assert_int_equal(targets_found("--targets team --teams 1"), 0);
}

static void one_scene_prints_text_and_several_print_a_table(void **state)
{
    (void)state;
    const char *out = output_of(BENCH "--sight 4-28 --layout battle");
    assert_contains(out, "48 x 40, levels, 60 units in 2 teams, battle, sight 4-28, 100% moving");
    assert_contains(out, "on 64 cores, not measured");
    assert_string_equal(output_of(BENCH "--sight 3,4.5 --teams 2,5 | awk '{print $2, $3}'"),
                        "teams sight\n2 3\n2 4.5\n5 3\n5 4.5\n");
}

static void bad_flags_are_refused_before_anything_runs(void **state)
{
    (void)state;
    assert_string_equal(shell(BENCH "--threads 1,257").out, "");
    assert_fails(BENCH "--threads 1,257", 2, "--threads");
    assert_fails(BENCH "--threads 1,,2", 2, "--threads");
    assert_fails(BENCH "--units 4194305", 2, "--units");
    assert_fails(BENCH "--moving 101", 2, "--moving");
    assert_fails(BENCH "--sight -3", 2, "0 or more");
    assert_fails(BENCH "--sight 9-4", 2, "lesser end first");
    assert_fails(BENCH "--sight 4-1025", 2, "limit of 1024");
    assert_fails(BENCH "--layout heap", 2, "scattered|battle");
    assert_fails(BENCH "--workload siege", 2, "wander|armies|match");
    assert_fails(BENCH "--workload armies --moving 5", 2, "--moving: only --workload wander");
    assert_fails(BENCH "--workload match --layout battle", 2, "--layout: only --workload wander");
    assert_fails(BENCH "--within 12", 2, "--within: it needs --targets");
    assert_fails(BENCH "--targets team --within 0", 2, "--within");
    assert_fails(BENCH "--tile 342", 2, "limit of 16384");
    assert_fails(BENCH "--units 32769 --pair-range all", 2, "limit of 32768");
    assert_fails(BENCH "--teams $(seq -s, 101) --threads $(seq -s, 100)", 2, "10000 combinations");
    write_text("solid.map", "type octile\nheight 1\nwidth 2\nmap\n@@\n");
    assert_fails("sightline bench --map solid.map", 2, "solid.map: every cell is a wall");
}

static void a_run_that_fails_says_why(void **state)
{
    (void)state;
    assert_fails(BENCH "--units 50000 --memory-budget 1", 2, "budget");
    assert_fails(BENCH ">/dev/full", 1, "No space left");
}

/* Checks that the marked row, the printed flags and the printed options all name the same
 * choice. */
static void assert_tuned(const char *game, const char *heading)
{
    output_of(TUNE "%s >tuned", game);
    assert_contains(output_of("head -1 tuned"), heading);
    assert_string_equal(output_of("awk '$5 ~ /[0-9]%%/ {print $1, $2}' tuned"),
                        "1 4\n1 64\n2 4\n2 64\n");
    assert_string_equal(output_of("awk '$1 == 1 {print $5}' tuned"), "100%\n100%\n");
    char *rest = NULL;
    long threads = strtol(output_of("grep chosen tuned"), &rest, 10);
    long job_size = strtol(rest, NULL, 10);
    char advice[128];
    snprintf(advice, sizeof advice,
             "--threads %ld --job-size %ld\n"
             "  options  options.threads = %ld; options.job_size = %ld;\n",
             threads, job_size, threads, job_size);
    assert_contains(output_of("cat tuned"), advice);
}

static void tune_plays_the_same_generated_game_as_bench(void **state)
{
    (void)state;
    assert_tuned("--grid 48x40 --units 60 --sight 5 --frames 8", "each trial 16,");
    json_t *run = run_of("");
    assert_contains(output_of("cat tuned"), text_at(run, "state_hash"));
    json_decref(run);
}

static void tune_plays_the_full_match_with_targets(void **state)
{
    (void)state;
    assert_tuned("--workload=match --grid 300x300 --sight 3 --frames 1 --targets team --within 2",
                 "each trial 2,");
    json_t *run = run_of("--workload match --grid 300x300 --sight 3 --frames 1 --units 10000");
    assert_contains(output_of("cat tuned"), text_at(run, "state_hash"));
    json_decref(run);
}

static void tune_plays_a_scenario_or_a_trace(void **state)
{
    (void)state;
    write_text("game.scenario", "grid 9 9\nspawn 1 team=0 x=1 y=1 sight=3\nstep\n"
                                "move 1 4 4\nstep 5\n");
    assert_tuned("game.scenario", "each trial 10,");
    assert_tuned("game.scenario --frames 2", "each trial 4,");
    write_text("game.csv", "frame,id,team,x,y\n1,1,0,1,1\n2,1,0,2,1\n7,1,0,3,1\n");
    assert_tuned("--trace game.csv --grid 9x9 --sight 3", "each trial 4,");
}

static void tune_refuses_a_game_that_it_cannot_time(void **state)
{
    (void)state;
    assert_fails(TUNE, 2, "give a scenario, --trace, --units or --workload");
    assert_fails("echo step | " TUNE "-", 2, "cannot be a pipe");
    assert_fails(TUNE "--units 10,20", 2, "--units: tune takes one value");
    write_text("short.scenario", "grid 9 9\nspawn 1 team=0 x=1 y=1\nstep\n");
    assert_fails(TUNE "short.scenario", 2, "no frame after the first");
    write_text("bad.scenario", "grid 9 9\nstep 2\nmove 5 1 1\nstep\n");
    assert_fails(TUNE "bad.scenario", 2, "bad.scenario:3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_the_scene_and_figures_that_add_up),
        cmocka_unit_test(the_first_frame_is_not_counted),
        cmocka_unit_test(a_lone_unit_that_sees_its_own_cell_changes_two_with_each_move),
        cmocka_unit_test(the_response_flag_enables_the_matrix),
        cmocka_unit_test(lists_run_every_combination_and_threads_change_no_hash),
        cmocka_unit_test(the_seed_the_sight_and_the_map_decide_the_hash),
        cmocka_unit_test(each_workload_has_its_own_hash_on_any_number_of_threads),
        cmocka_unit_test(the_armies_have_their_own_defaults_and_a_generated_map),
        cmocka_unit_test(targets_follow_the_eyes_and_the_range),
        cmocka_unit_test(one_scene_prints_text_and_several_print_a_table),
        cmocka_unit_test(bad_flags_are_refused_before_anything_runs),
        cmocka_unit_test(a_run_that_fails_says_why),
        cmocka_unit_test(tune_plays_the_same_generated_game_as_bench),
        cmocka_unit_test(tune_plays_the_full_match_with_targets),
        cmocka_unit_test(tune_plays_a_scenario_or_a_trace),
        cmocka_unit_test(tune_refuses_a_game_that_it_cannot_time),
    };
    return RUN_IN_SCRATCH(tests);
}
