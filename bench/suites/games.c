/* These suites play the armies and the full match, and compare the search for targets with its
 * baselines. */
#include "cli/bench/format.h"
#include "cli/bench/projection.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

enum { SMALL = 2000, MEDIUM = 20000, LARGE = 100000, WEAPON_RANGE = 12 };

static const uint32_t SIZES[] = {SMALL, MEDIUM, LARGE};
static const double TICK_MS = 16.7;

/* The armies meet as the game goes on, so every size plays the same frames. */
static uint32_t game_frames(void)
{
    return options_frames(200);
}

static void add_targets(bench_scene *scene, target_eyes eyes)
{
    scene->targets = eyes;
    scene->within = eyes == TARGETS_TEAM ? WEAPON_RANGE : 0;
}

static void report_percent_moving(const variant *game)
{
    report_figure("percent of the actors that change cell",
                  100 * frame_stats_mean(&game->stats, game->stats.sum.moves) /
                      game->load.scene.units);
}

static void play_armies(const bench_map *map, uint32_t units)
{
    bench_scene fog = scene_game(map, WORKLOAD_ARMIES, units);
    bench_scene exact = fog;
    scene_keep_enemy_pairs(&exact, 1);
    bench_scene stale = fog;
    scene_keep_enemy_pairs(&stale, 10);
    report_scene(map->name, &fog);
    variant *all[] = {variant_engine(&fog, "the fog"),
                      variant_engine(&exact, "enemy pairs, response 1"),
                      variant_engine(&stale, "enemy pairs, response 10")};
    play_and_report(all, VARIANT_COUNT(all), game_frames());
    report_percent_moving(all[0]);
    report_figure("pair deltas a frame at response 1",
                  frame_stats_mean(&all[1]->stats, all[1]->stats.sum.pairs_changed));
    report_figure("ms of the matrix phase at response 1",
                  frame_stats_walk_median(&all[1]->stats) / 1e6);
    report_figure("the same at response 10", frame_stats_walk_median(&all[2]->stats) / 1e6);
    variants_destroy(all, VARIANT_COUNT(all));
}

void suite_armies(void)
{
    bench_map map = bench_map_large();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        if (options_want("%uk", SIZES[i] / 1000)) {
            play_armies(&map, SIZES[i]);
        }
    }
    terrain_free(&map.terrain);
}

static void compare_with_armies(const bench_map *map, uint32_t units)
{
    bench_scene match = scene_game(map, WORKLOAD_MATCH, units);
    bench_scene no_rules = scene_game(map, WORKLOAD_ARMIES, units);
    report_scene(map->name, &match);
    variant *all[] = {variant_engine(&match, "the full match"),
                      variant_engine(&no_rules, "the armies, without rules")};
    play_and_report(all, VARIANT_COUNT(all), game_frames());
    report_percent_moving(all[0]);
    report_figure("ms of the full match's p99", frame_stats_p99(&all[0]->stats) / 1e6);
    report_figure("MB of its world", (double)variant_memory(all[0]).total / 1e6);
    report_figure("times the cost of the armies", variant_ratio(all[0], all[1]));
    variants_destroy(all, VARIANT_COUNT(all));
}

static void compare_threads(const bench_map *map, target_eyes eyes, bool has_pairs)
{
    if (!options_want("%s/%s", has_pairs ? "pairs" : "threads", targets_name(eyes))) {
        return;
    }
    bench_scene one = scene_game(map, WORKLOAD_MATCH, LARGE);
    add_targets(&one, eyes);
    if (has_pairs) {
        scene_keep_enemy_pairs(&one, 1);
    }
    bench_scene two = one;
    two.world.threads = 2;
    report_scene(map->name, &one);
    variant *all[] = {variant_engine(&one, "1 thread"), variant_engine(&two, "2 threads")};
    play_and_report(all, VARIANT_COUNT(all), game_frames());
    report_same("1 and 2 threads", variant_hash(all[0]), variant_hash(all[1]));
    report_same("their targets", all[0]->target_hash, all[1]->target_hash);
    report_at_least("2 threads, times as fast as 1", variant_ratio(all[0], all[1]), 1.7);
    report_at_most("2 threads, ms of the median frame (60 Hz)", variant_frame_ns(all[1]) / 1e6,
                   TICK_MS);
    report_at_most("2 threads, ms of the p99", frame_stats_p99(&all[1]->stats) / 1e6, TICK_MS);
    variants_destroy(all, VARIANT_COUNT(all));

    frame_profile profiles[PROJECTIONS];
    must_succeed(project_scene(&one, game_frames() / 20 + 1, profiles), "timing the jobs");
    const frame_profile *finest = &profiles[PROJECTIONS - 1];
    report_at_least("parallelism", profile_parallelism(finest), 32);
    report_figure("ms that are serial", finest->serial_ns / 1e6);
    report_figure("ms in the longest job of each round", finest->longest_jobs_ns / 1e6);
}

void suite_full_match(void)
{
    bench_map map = bench_map_large();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        if (options_want("fog/%uk", SIZES[i] / 1000)) {
            compare_with_armies(&map, SIZES[i]);
        }
    }
    compare_threads(&map, TARGETS_TEAM, false);
    compare_threads(&map, TARGETS_TEAM, true);
    compare_threads(&map, TARGETS_OWN, true);
    compare_threads(&map, TARGETS_OWN, false);
    terrain_free(&map.terrain);
}

/* nanoflann needs no fog, so it is set against the whole frame. The grids read the fog, so they are
 * set against the query alone. */
static void compare_with_finder(const bench_map *map, target_eyes eyes, uint32_t units)
{
    if (!options_want("%s/%uk", targets_name(eyes), units / 1000)) {
        return;
    }
    bench_scene scene = scene_game(map, WORKLOAD_ARMIES, units);
    add_targets(&scene, eyes);
    report_scene(map->name, &scene);
    bool own = eyes == TARGETS_OWN;
    variant *all[] = {variant_finder(&scene, own ? &FINDER_NANOFLANN : &FINDER_TEAM_GRIDS),
                      variant_engine(&scene, "the fog and the query")};
    play_and_report(all, VARIANT_COUNT(all), game_frames());
    report_same("the distances to the targets", all[0]->target_hash, all[1]->target_hash);
    frame_stats *stats = &all[1]->stats;
    report_figure("percent of the actors that find a target",
                  100 * frame_stats_mean(stats, stats->sum.targets_found) / units);
    report_figure("ms of the query alone", frame_stats_targets_median(stats) / 1e6);

    const char *what = own ? "the whole frame, times as fast as nanoflann"
                           : "the query, times as fast as the grids";
    double ratio = variant_frame_ns(all[0]) /
                   (own ? frame_stats_median(stats) : frame_stats_targets_median(stats));
    if (units == LARGE) {
        report_at_least(what, ratio, 3);
    } else if (units == SMALL && !own) {
        report_at_least(what, ratio, 1);
    } else {
        report_figure(what, ratio);
    }
    variants_destroy(all, VARIANT_COUNT(all));
}

void suite_targets(void)
{
    bench_map map = bench_map_large();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        compare_with_finder(&map, TARGETS_TEAM, SIZES[i]);
    }
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        compare_with_finder(&map, TARGETS_OWN, SIZES[i]);
    }
    terrain_free(&map.terrain);
}
