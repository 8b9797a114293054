/* These suites measure the visibility matrix. The baselines keep no fog, so they are compared
 * with the library's walk phase. The ratio to the library's whole frame is printed too. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <math.h>

static bench_scene with_pairs(bench_scene scene, uint32_t response, sightline_pair_range range)
{
    scene.has_pairs = true;
    scene.pairs.response = response;
    scene.pairs.range = range;
    return scene;
}

static double walk_ns(variant *engine)
{
    return frame_stats_walk_median(&engine->stats);
}

static double mean_checks(const variant *engine)
{
    return frame_stats_mean(&engine->stats, engine->stats.sum.pairs_checked);
}

static void report_evenness(const variant *engine)
{
    report_at_most("most checks in a frame, times the mean",
                   (double)engine->stats.most_pairs_checked / mean_checks(engine), 1.5);
}

void suite_slab(void)
{
    bench_map map = bench_map_slab();
    bench_scene exact = with_pairs(scene_crowd(&map, 162), 1, SIGHTLINE_PAIR_RANGE_ALL);
    exact.world.teams = 2;
    bench_scene sliced = with_pairs(exact, 60, SIGHTLINE_PAIR_RANGE_ALL);
    report_scene(map.name, &sliced);
    variant *rays = variant_baseline(&exact, &BASELINE_EVERY_PAIR);
    variant *exact_engine = variant_engine(&exact, "response 1");
    variant *sliced_engine = variant_engine(&sliced, "response 60");
    variant *all[] = {rays, exact_engine, sliced_engine};
    play_and_report(all, VARIANT_COUNT(all), options_frames(1200));

    double pairs = exact.units * (exact.units - 1) / 2.0;
    report_same("pair deltas of the rays and of response 1", rays->pair_hash,
                exact_engine->pair_hash);
    report_figure("pairs", pairs);
    report_at_most("checks in the mean frame", mean_checks(sliced_engine), ceil(pairs / 60));
    report_evenness(sliced_engine);
    report_at_least("the matrix, times as fast as the rays",
                    variant_frame_ns(rays) / walk_ns(sliced_engine), 40);
    report_figure("the whole frame with its fog, times as fast as the rays",
                  variant_ratio(rays, sliced_engine));
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

void suite_pairs(void)
{
    bench_map map = bench_map_large();
    bench_scene scene = with_pairs(scene_crowd(&map, 100000), 1, SIGHTLINE_PAIR_RANGE_SIGHT);
    report_scene(map.name, &scene);
    double peak_mb = scene_peak_mb(&scene, options_frames(30));
    variant *rays = variant_baseline(&scene, &BASELINE_GRID_PAIRS);
    variant *engine = variant_engine(&scene, "1 thread");
    variant *all[] = {rays, engine};
    play_and_report(all, VARIANT_COUNT(all), options_frames(30));

    report_same("pair deltas of the rays and of the engine", rays->pair_hash, engine->pair_hash);
    report_figure("checks in the mean frame", mean_checks(engine));
    report_figure("ms of the matrix", walk_ns(engine) / 1e6);
    report_at_least("the matrix, times as fast as the rays",
                    variant_frame_ns(rays) / walk_ns(engine), 4);
    report_figure("the whole frame, times as fast as the rays", variant_ratio(rays, engine));
    report_at_most("peak MB of a process", peak_mb, 400);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

void suite_pairs_tiled(void)
{
    bench_map map = bench_map_large();
    bench_map tiled = bench_map_tiled(&map, 3);
    bench_scene small = with_pairs(scene_crowd(&map, 100000), 1, SIGHTLINE_PAIR_RANGE_SIGHT);
    bench_scene large = with_pairs(scene_crowd(&tiled, 900000), 1, SIGHTLINE_PAIR_RANGE_SIGHT);
    report_scene(tiled.name, &large);
    variant *all[] = {variant_engine(&small, "100,000 units on the map itself"),
                      variant_engine(&large, "900,000 units")};
    variant_warm(all[0], 1);
    variant_warm(all[1], 1);
    play_and_report(all, VARIANT_COUNT(all), options_frames(5));
    report_at_most("times the time of the matrix", walk_ns(all[1]) / walk_ns(all[0]), 12);
    report_at_most("times the time of the whole frame", variant_ratio(all[1], all[0]), 12);
    report_at_most("times the memory of the world",
                   ratio_or_zero(variant_memory(all[1]).total, variant_memory(all[0]).total), 12);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&tiled.terrain);
    terrain_free(&map.terrain);
}

void suite_pairs_all(void)
{
    bench_map map = bench_map_large();
    bench_scene one = with_pairs(scene_crowd(&map, 5000), 60, SIGHTLINE_PAIR_RANGE_ALL);
    bench_scene two = one;
    two.world.threads = 2;
    report_scene(map.name, &one);
    variant *all[] = {variant_engine(&one, "1 thread"), variant_engine(&two, "2 threads")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(120));
    report_same("1 and 2 threads", variant_hash(all[0]), variant_hash(all[1]));
    report_at_least("2 threads, times as fast as 1", variant_ratio(all[0], all[1]), 1.7);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

/* The armies are spawned in random order of place, so their first units are a fair sample. */
static variant *engine_with_watchers(const bench_scene *scene, const char *name)
{
    variant *engine = variant_engine(scene, "%s", name);
    sightline_actor_options watcher = sightline_actor_defaults();
    watcher.watcher = true;
    watcher.sight = BASELINE_WATCHER_SIGHT;
    for (uint32_t unit = 0; unit < BASELINE_WATCHERS; unit++) {
        must_succeed(sightline_actor_set(engine->driver.world, engine->driver.actors[unit],
                                         &watcher, SIGHTLINE_SET_WATCHER | SIGHTLINE_SET_SIGHT),
                     "making a watcher");
    }
    return engine;
}

void suite_watchers(void)
{
    bench_map map = bench_map_large();
    bench_scene one =
        with_pairs(scene_game(&map, WORKLOAD_ARMIES, 100000), 1, SIGHTLINE_PAIR_RANGE_SIGHT);
    one.pairs.who = SIGHTLINE_PAIR_WHO_WATCHERS;
    bench_scene two = one;
    two.world.threads = 2;
    report_scene(map.name, &one);
    variant *rays = variant_baseline(&one, &BASELINE_GRID_WATCHERS);
    variant *engine = engine_with_watchers(&one, "1 thread");
    variant *all[] = {rays, engine, engine_with_watchers(&two, "2 threads")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(100));

    report_same("sight deltas of the rays and of the engine", rays->sight_hash, engine->sight_hash);
    report_same("sight deltas of 1 and 2 threads", engine->sight_hash, all[2]->sight_hash);
    report_figure("pairs in range in the mean frame", mean_checks(engine));
    report_figure("sight deltas a frame", frame_stats_mean(&engine->stats, engine->sight_count));
    report_figure("ms of the matrix", walk_ns(engine) / 1e6);
    report_figure("the same on 2 threads", walk_ns(all[2]) / 1e6);
    report_at_least("the matrix, times as fast as the rays",
                    variant_frame_ns(rays) / walk_ns(engine), 4);
    report_figure("the whole frame, times as fast as the rays", variant_ratio(rays, engine));
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}
