/* These suites measure how the cost of a large scene changes with threads, movement and size. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

static void compare_threads(const bench_map *map, unit_layout layout, uint32_t teams)
{
    if (!options_want("%s/%u", layout == LAYOUT_BATTLE ? "battle" : "scattered", teams)) {
        return;
    }
    bench_scene one = scene_crowd(map, 100000);
    one.layout = layout;
    one.world.teams = teams;
    bench_scene two = one;
    two.world.threads = 2;
    report_scene(map->name, &one);
    variant *all[] = {variant_engine(&one, "1 thread"), variant_engine(&two, "2 threads"),
                      variant_engine(&one, "1 thread, beside another world"),
                      variant_engine(&one, "that other world")};
    all[2]->partner = all[3];
    play_and_report(all, VARIANT_COUNT(all) - 1, options_frames(100));
    report_same("1 and 2 threads", variant_hash(all[0]), variant_hash(all[1]));
    report_at_least("2 threads, times as fast as 1", variant_ratio(all[0], all[1]), 1.8);
    report_figure("the same for two worlds that share nothing",
                  variant_ratio(all[0], all[2]) + variant_ratio(all[0], all[3]));
    report_at_most("2 threads, percent of the step that is serial",
                   100 * frame_stats_serial_fraction(&all[1]->stats), 2);
    const frame_stats *stats = &all[0]->stats;
    report_figure("percent of the frame spent submitting moves",
                  100 * ratio_or_zero(stats->sum.submit_ns, stats->sum.ns));
    variants_destroy(all, VARIANT_COUNT(all));
}

void suite_threads(void)
{
    bench_map map = bench_map_large();
    compare_threads(&map, LAYOUT_SCATTERED, 8);
    compare_threads(&map, LAYOUT_SCATTERED, 2);
    compare_threads(&map, LAYOUT_BATTLE, 8);
    compare_threads(&map, LAYOUT_BATTLE, 2);
    terrain_free(&map.terrain);
}

void suite_oversubscribed(void)
{
    bench_map map = bench_map_large();
    bench_scene few = scene_crowd(&map, 100000);
    few.world.threads = 2;
    bench_scene many = few;
    many.world.threads = 32;
    report_scene(map.name, &few);
    variant *all[] = {variant_engine(&few, "2 threads"), variant_engine(&many, "32 threads")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(60));
    report_same("2 and 32 threads", variant_hash(all[0]), variant_hash(all[1]));
    report_figure("processors", sightline_default_threads());
    report_at_most("32 threads, times the cost of 2", variant_ratio(all[1], all[0]), 1.5);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

void suite_quiet(void)
{
    bench_map map = bench_map_large();
    bench_scene busy = scene_crowd(&map, 100000);
    bench_scene quiet = busy;
    quiet.moving = 0;
    report_scene(map.name, &busy);
    variant *all[] = {variant_engine(&busy, "all move"), variant_engine(&quiet, "nothing changes")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(30));
    report_at_least("quiet frames for the cost of a busy one", variant_ratio(all[0], all[1]), 1000);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

/* Plays one frame in which `moving` percent of the units move, and returns its nanoseconds. */
static double play_with_moving(variant *engine, double moving)
{
    engine->load.scene.moving = moving;
    return variant_play(engine);
}

void suite_lull(void)
{
    bench_map map = bench_map_large();
    bench_scene scene = scene_crowd(&map, 100000);
    report_scene(map.name, &scene);
    variant *engine = variant_engine(&scene, "1 thread");
    /* Six busy frames in a row are enough for the world to choose a full redraw in the next
     * cycle too. */
    static const double PERCENT_MOVING[] = {100, 100, 100, 100, 100, 100, 1, 1};
    double sums[COUNT_OF(PERCENT_MOVING)] = {0};
    variant_warm(engine, 6);
    play_with_moving(engine, 1);
    for (uint32_t cycle = 0; cycle < options_frames(15); cycle++) {
        for (size_t i = 0; i < COUNT_OF(PERCENT_MOVING); i++) {
            sums[i] += play_with_moving(engine, PERCENT_MOVING[i]);
        }
    }
    report_figure("the first busy frame, times a later one", sums[0] / sums[5]);
    report_figure("the first frame with 1% moving, times a busy one", sums[6] / sums[5]);
    report_figure("the second, times a busy one", sums[7] / sums[5]);
    variants_destroy(&engine, 1);
    terrain_free(&map.terrain);
}

void suite_tiled(void)
{
    bench_map map = bench_map_large();
    bench_map tiled = bench_map_tiled(&map, 3);
    bench_scene small = scene_crowd(&map, 100000);
    bench_scene large = scene_crowd(&tiled, 900000);
    report_scene(tiled.name, &large);
    variant *all[] = {variant_engine(&small, "100,000 units on the map itself"),
                      variant_engine(&large, "900,000 units")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(15));
    report_at_most("times the cost of a move", variant_move_ns(all[1]) / variant_move_ns(all[0]),
                   1.5);
    sightline_memory memory = variant_memory(all[1]);
    report_at_most("bytes an actor, all that is not grids",
                   ratio_or_zero(memory.total - memory.grids, large.units), 400);
    report_figure("of those, deltas and scratch", ratio_or_zero(memory.frame, large.units));
    report_figure("MB of grids", (double)memory.grids / 1e6);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&tiled.terrain);
    terrain_free(&map.terrain);
}
