/* The visibility matrix. Its baselines keep no fog, so they are set against the engine's walk
 * phase; the ratio to the engine's whole frame is printed beside that. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <math.h>

static scene with_pairs(scene played, uint32_t response, sightline_pair_range range)
{
    played.has_pairs = true;
    played.pairs.response = response;
    played.pairs.range = range;
    return played;
}

static double walk_ns(contender *engine)
{
    return tally_walk_median(&engine->costs);
}

static double mean_checks(const contender *engine)
{
    return tally_mean(&engine->costs, engine->costs.sum.pairs_checked);
}

static void report_evenness(const contender *engine)
{
    report_at_most("most checks in a frame, times the mean",
                   (double)engine->costs.most_pairs_checked / mean_checks(engine), 1.5);
}

void suite_slab(void)
{
    named_terrain ground = ground_slab();
    scene exact = with_pairs(scene_crowd(&ground, 162), 1, SIGHTLINE_PAIR_RANGE_ALL);
    exact.world.teams = 2;
    scene sliced = with_pairs(exact, 60, SIGHTLINE_PAIR_RANGE_ALL);
    report_scene(ground.name, &sliced);
    contender *rays = contender_baseline(&exact, &BASELINE_EVERY_PAIR);
    contender *every = contender_engine(&exact, "response 1");
    contender *slice = contender_engine(&sliced, "response 60");
    contender *all[] = {rays, every, slice};
    report_race(all, CONTENDERS_IN(all), options_frames(1200));

    double pairs = exact.units * (exact.units - 1) / 2.0;
    report_same("pair deltas of the rays and of response 1", rays->pair_hash, every->pair_hash);
    report_figure("pairs", pairs);
    report_at_most("checks in the mean frame", mean_checks(slice), ceil(pairs / 60));
    report_evenness(slice);
    report_at_least("the matrix, times as fast as the rays",
                    contender_frame_ns(rays) / walk_ns(slice), 40);
    report_figure("the whole frame with its fog, times as fast as the rays",
                  contender_ratio(rays, slice));
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}

void suite_pairs(void)
{
    named_terrain ground = ground_large();
    scene exact = with_pairs(scene_crowd(&ground, 100000), 1, SIGHTLINE_PAIR_RANGE_SIGHT);
    scene sliced = with_pairs(exact, 10, SIGHTLINE_PAIR_RANGE_SIGHT);
    report_scene(ground.name, &exact);
    double peak_mb = scene_peak_mb(&sliced, 12 + options_frames(30));
    contender *rays = contender_baseline(&exact, &BASELINE_GRID_PAIRS);
    contender *every = contender_engine(&exact, "response 1");
    contender *slice = contender_engine(&sliced, "response 10");
    contender *all[] = {rays, every, slice};
    contender_warm(slice, 10);
    report_race(all, CONTENDERS_IN(all), options_frames(30));

    report_same("pair deltas of the rays and of response 1", rays->pair_hash, every->pair_hash);
    report_figure("response 1: checks in the mean frame", mean_checks(every));
    report_figure("response 1: ms of the matrix", walk_ns(every) / 1e6);
    report_at_least("response 1: the matrix, times as fast as the rays",
                    contender_frame_ns(rays) / walk_ns(every), 4);
    report_figure("response 1: the whole frame, times as fast as the rays",
                  contender_ratio(rays, every));
    report_at_least("response 10: the matrix, times as fast as at response 1",
                    walk_ns(every) / walk_ns(slice), 4);
    report_evenness(slice);
    report_at_most("peak MB of a process at response 10", peak_mb, 400);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}

static void scale_pairs(const named_terrain *ground, const named_terrain *tiled, uint32_t response)
{
    scene small = with_pairs(scene_crowd(ground, 100000), response, SIGHTLINE_PAIR_RANGE_SIGHT);
    scene large = with_pairs(scene_crowd(tiled, 900000), response, SIGHTLINE_PAIR_RANGE_SIGHT);
    report_scene(tiled->name, &large);
    contender *all[] = {contender_engine(&small, "100,000 units on the map itself"),
                        contender_engine(&large, "900,000 units")};
    contender_warm(all[0], response);
    contender_warm(all[1], response);
    report_race(all, CONTENDERS_IN(all), options_frames(5));
    report_at_most("times the time of the matrix", walk_ns(all[1]) / walk_ns(all[0]), 12);
    report_at_most("times the time of the whole frame", contender_ratio(all[1], all[0]), 12);
    report_at_most("times the memory of the world",
                   tally_ratio(contender_memory(all[1]).total, contender_memory(all[0]).total), 12);
    contenders_destroy(all, CONTENDERS_IN(all));
}

void suite_pairs_tiled(void)
{
    named_terrain ground = ground_large();
    named_terrain tiled = ground_tiled(&ground, 3);
    if (options_want("exact")) {
        scale_pairs(&ground, &tiled, 1);
    }
    if (options_want("sliced")) {
        scale_pairs(&ground, &tiled, 10);
    }
    terrain_free(&tiled.cells);
    terrain_free(&ground.cells);
}

void suite_pairs_all(void)
{
    named_terrain ground = ground_large();
    scene one = with_pairs(scene_crowd(&ground, 5000), 60, SIGHTLINE_PAIR_RANGE_ALL);
    scene two = one;
    two.world.threads = 2;
    report_scene(ground.name, &one);
    contender *all[] = {contender_engine(&one, "1 thread"), contender_engine(&two, "2 threads")};
    report_race(all, CONTENDERS_IN(all), options_frames(120));
    report_same("1 and 2 threads", contender_hash(all[0]), contender_hash(all[1]));
    report_at_least("2 threads, times as fast as 1", contender_ratio(all[0], all[1]), 1.7);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}
