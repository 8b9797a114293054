/* These suites compare fog of war in the `levels` model with libtcod. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

static void dense_crowd(const bench_map *map)
{
    bench_scene one = scene_crowd(map, 100000);
    bench_scene two = one;
    two.world.threads = 2;
    report_scene(map->name, &one);
    double peak_mb = scene_peak_mb(&one, options_frames(100));

    variant *all[] = {variant_baseline(&one, &BASELINE_LIBTCOD), variant_engine(&one, "1 thread"),
                      variant_engine(&two, "2 threads")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(30));
    report_same("1 and 2 threads", variant_hash(all[1]), variant_hash(all[2]));
    report_at_least("times as fast as libtcod: the floor", variant_ratio(all[0], all[1]), 6);
    report_at_least("times as fast as libtcod: the aim", variant_ratio(all[0], all[1]), 15);
    report_at_least("2 threads, times as fast as 1", variant_ratio(all[1], all[2]), 1.6);
    report_at_most("2 threads, ms a frame (60 Hz)", variant_frame_ns(all[2]) / 1e6, 16.7);
    report_at_most("peak MB of a process with 1 thread", peak_mb, 150);
    variants_destroy(all, VARIANT_COUNT(all));
}

static void sparse_crowd(const bench_map *map)
{
    bench_scene scene = scene_crowd(map, 8000);
    report_scene(map->name, &scene);
    variant *all[] = {variant_baseline(&scene, &BASELINE_LIBTCOD),
                      variant_engine(&scene, "1 thread")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(100));
    report_at_least("times as fast as libtcod: the floor", variant_ratio(all[0], all[1]), 5);
    report_at_least("times as fast as libtcod: the aim", variant_ratio(all[0], all[1]), 10);
    variants_destroy(all, VARIANT_COUNT(all));
}

void suite_fog(void)
{
    bench_map map = bench_map_large();
    if (options_want("dense")) {
        dense_crowd(&map);
    }
    if (options_want("sparse")) {
        sparse_crowd(&map);
    }
    terrain_free(&map.terrain);
}

void suite_small_match(void)
{
    bench_map map = bench_map_plateaus(128);
    bench_scene one = scene_small_match(&map);
    bench_scene eight = one;
    eight.world.threads = 8;
    report_scene(map.name, &one);
    variant *all[] = {variant_baseline(&one, &BASELINE_REDRAW), variant_engine(&one, "1 thread"),
                      variant_engine(&eight, "8 threads"),
                      variant_baseline(&one, &BASELINE_LIBTCOD)};
    play_and_report(all, VARIANT_COUNT(all), options_frames(3000));
    report_same("the two uses of libtcod", variant_hash(all[0]), variant_hash(all[3]));
    report_same("1 and 8 threads", variant_hash(all[1]), variant_hash(all[2]));
    report_at_least("times as fast as clear and redraw", variant_ratio(all[0], all[1]), 40);
    report_at_most("8 threads, times the cost of 1", variant_ratio(all[2], all[1]), 1.1);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}

/* Returns a number of frames that gives libtcod about the same work in every case. */
static uint32_t frames_for(const bench_scene *scene)
{
    double frames = 4e7 / (scene->units * scene->sight.most * scene->sight.most);
    return frames < 3 ? 3 : frames > 300 ? 300 : (uint32_t)frames;
}

static void compare_on_map(const bench_map *map)
{
    static const int RADII[] = {6, 12, 20, 32};
    for (size_t i = 0; i < COUNT_OF(RADII); i++) {
        if (!options_want("%s/%d", map->name, RADII[i])) {
            continue;
        }
        bench_scene scene =
            scene_crowd(map, (uint32_t)((terrain_count_free_cells(&map->terrain) + 7) / 8));
        scene.sight = (sight_range){RADII[i], RADII[i]};
        report_scene(map->name, &scene);
        variant *all[] = {variant_baseline(&scene, &BASELINE_LIBTCOD),
                          variant_engine(&scene, "1 thread")};
        play_and_report(all, VARIANT_COUNT(all), options_frames(frames_for(&scene)));
        report_at_least("times as fast as libtcod", variant_ratio(all[0], all[1]), 8);
        variants_destroy(all, VARIANT_COUNT(all));
    }
}

void suite_maps(void)
{
    bench_maps_for_each(compare_on_map);
}
