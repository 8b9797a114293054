/* Fog of war in the `levels` model, against libtcod. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

static void dense_crowd(const named_terrain *ground)
{
    scene one = scene_crowd(ground, 100000);
    scene two = one;
    two.world.threads = 2;
    report_scene(ground->name, &one);
    double peak_mb = scene_peak_mb(&one, options_frames(100));

    contender *all[] = {contender_baseline(&one, &BASELINE_LIBTCOD),
                        contender_engine(&one, "1 thread"), contender_engine(&two, "2 threads")};
    report_race(all, CONTENDERS_IN(all), options_frames(30));
    report_same("1 and 2 threads", contender_hash(all[1]), contender_hash(all[2]));
    report_at_least("times as fast as libtcod: the floor", contender_ratio(all[0], all[1]), 6);
    report_at_least("times as fast as libtcod: the aim", contender_ratio(all[0], all[1]), 15);
    report_at_least("2 threads, times as fast as 1", contender_ratio(all[1], all[2]), 1.6);
    report_at_most("2 threads, ms a frame (60 Hz)", contender_frame_ns(all[2]) / 1e6, 16.7);
    report_at_most("peak MB of a process with 1 thread", peak_mb, 150);
    contenders_destroy(all, CONTENDERS_IN(all));
}

static void sparse_crowd(const named_terrain *ground)
{
    scene played = scene_crowd(ground, 8000);
    report_scene(ground->name, &played);
    contender *all[] = {contender_baseline(&played, &BASELINE_LIBTCOD),
                        contender_engine(&played, "1 thread")};
    report_race(all, CONTENDERS_IN(all), options_frames(100));
    report_at_least("times as fast as libtcod: the floor", contender_ratio(all[0], all[1]), 5);
    report_at_least("times as fast as libtcod: the aim", contender_ratio(all[0], all[1]), 10);
    contenders_destroy(all, CONTENDERS_IN(all));
}

void suite_fog(void)
{
    named_terrain ground = ground_large();
    if (options_want("dense")) {
        dense_crowd(&ground);
    }
    if (options_want("sparse")) {
        sparse_crowd(&ground);
    }
    terrain_free(&ground.cells);
}

void suite_match(void)
{
    named_terrain ground = ground_plateaus(128);
    scene one = scene_match(&ground);
    scene eight = one;
    eight.world.threads = 8;
    report_scene(ground.name, &one);
    contender *all[] = {contender_baseline(&one, &BASELINE_REDRAW),
                        contender_engine(&one, "1 thread"), contender_engine(&eight, "8 threads"),
                        contender_baseline(&one, &BASELINE_LIBTCOD)};
    report_race(all, CONTENDERS_IN(all), options_frames(3000));
    report_same("the two uses of libtcod", contender_hash(all[0]), contender_hash(all[3]));
    report_same("1 and 8 threads", contender_hash(all[1]), contender_hash(all[2]));
    report_at_least("times as fast as clear and redraw", contender_ratio(all[0], all[1]), 40);
    report_at_most("8 threads, times the cost of 1", contender_ratio(all[2], all[1]), 1.1);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}

/* Enough frames to give libtcod about the same work in every case, and at least 3. */
static uint32_t frames_for(const scene *played)
{
    double frames = 4e7 / (played->units * played->sight.most * played->sight.most);
    return frames < 3 ? 3 : frames > 300 ? 300 : (uint32_t)frames;
}

static void race_on_map(const named_terrain *ground)
{
    static const int RADII[] = {6, 12, 20, 32};
    for (size_t i = 0; i < COUNT_OF(RADII); i++) {
        if (!options_want("%s/%d", ground->name, RADII[i])) {
            continue;
        }
        scene played =
            scene_crowd(ground, (uint32_t)((terrain_open_cells(&ground->cells) + 7) / 8));
        played.sight = (sight_range){RADII[i], RADII[i]};
        report_scene(ground->name, &played);
        contender *all[] = {contender_baseline(&played, &BASELINE_LIBTCOD),
                            contender_engine(&played, "1 thread")};
        report_race(all, CONTENDERS_IN(all), options_frames(frames_for(&played)));
        report_at_least("times as fast as libtcod", contender_ratio(all[0], all[1]), 8);
        contenders_destroy(all, CONTENDERS_IN(all));
    }
}

void suite_maps(void)
{
    grounds_each(race_on_map);
}
