/* How the cost of the large scene follows threads, movement and size. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

static void race_threads(const named_terrain *ground, layout placing, uint32_t teams)
{
    if (!options_want("%s/%u", placing == LAYOUT_BATTLE ? "battle" : "scattered", teams)) {
        return;
    }
    scene one = scene_crowd(ground, 100000);
    one.layout = placing;
    one.world.teams = teams;
    scene two = one;
    two.world.threads = 2;
    report_scene(ground->name, &one);
    contender *all[] = {contender_engine(&one, "1 thread"), contender_engine(&two, "2 threads"),
                        contender_engine(&one, "1 thread, beside another world"),
                        contender_engine(&one, "that other world")};
    all[2]->partner = all[3];
    report_race(all, CONTENDERS_IN(all) - 1, options_frames(100));
    report_same("1 and 2 threads", contender_hash(all[0]), contender_hash(all[1]));
    report_at_least("2 threads, times as fast as 1", contender_ratio(all[0], all[1]), 1.8);
    report_figure("the same for two worlds that share nothing",
                  contender_ratio(all[0], all[2]) + contender_ratio(all[0], all[3]));
    const tally *costs = &all[0]->costs;
    report_at_most("percent of the step that is serial", 100 * tally_serial_share(costs), 2);
    report_figure("percent of the frame spent handing in moves",
                  100 * tally_ratio(costs->sum.hand_in_ns, costs->sum.ns));
    contenders_destroy(all, CONTENDERS_IN(all));
}

void suite_threads(void)
{
    named_terrain ground = ground_large();
    race_threads(&ground, LAYOUT_SCATTERED, 8);
    race_threads(&ground, LAYOUT_SCATTERED, 2);
    race_threads(&ground, LAYOUT_BATTLE, 8);
    race_threads(&ground, LAYOUT_BATTLE, 2);
    terrain_free(&ground.cells);
}

void suite_oversubscribed(void)
{
    named_terrain ground = ground_large();
    scene few = scene_crowd(&ground, 100000);
    few.world.threads = 2;
    scene many = few;
    many.world.threads = 32;
    report_scene(ground.name, &few);
    contender *all[] = {contender_engine(&few, "2 threads"), contender_engine(&many, "32 threads")};
    report_race(all, CONTENDERS_IN(all), options_frames(60));
    report_same("2 and 32 threads", contender_hash(all[0]), contender_hash(all[1]));
    report_figure("processors", sightline_default_threads());
    report_at_most("32 threads, times the cost of 2", contender_ratio(all[1], all[0]), 1.5);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}

void suite_quiet(void)
{
    named_terrain ground = ground_large();
    scene busy = scene_crowd(&ground, 100000);
    scene quiet = busy;
    quiet.moving = 0;
    report_scene(ground.name, &busy);
    contender *all[] = {contender_engine(&busy, "all move"),
                        contender_engine(&quiet, "nothing changes")};
    report_race(all, CONTENDERS_IN(all), options_frames(30));
    report_at_least("quiet frames for the cost of a busy one", contender_ratio(all[0], all[1]),
                    1000);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}

/* Plays one frame, and returns its nanoseconds. */
static double play_share(contender *engine, double moving)
{
    uint64_t before = engine->costs.sum.ns;
    engine->load.scene.moving = moving;
    contender_play(engine);
    return (double)(engine->costs.sum.ns - before);
}

void suite_lull(void)
{
    named_terrain ground = ground_large();
    scene played = scene_crowd(&ground, 100000);
    report_scene(ground.name, &played);
    contender *engine = contender_engine(&played, "1 thread");
    /* A spell long enough that the world draws in the next one too. */
    static const double SHARES[] = {100, 100, 100, 100, 100, 100, 1, 1};
    double sums[COUNT_OF(SHARES)] = {0};
    contender_warm(engine, 6);
    play_share(engine, 1);
    for (uint32_t round = 0; round < options_frames(15); round++) {
        for (size_t i = 0; i < COUNT_OF(SHARES); i++) {
            sums[i] += play_share(engine, SHARES[i]);
        }
    }
    report_figure("the first busy frame, times a later one", sums[0] / sums[5]);
    report_figure("the first frame with 1% moving, times a busy one", sums[6] / sums[5]);
    report_figure("the second, times a busy one", sums[7] / sums[5]);
    contenders_destroy(&engine, 1);
    terrain_free(&ground.cells);
}

void suite_tiled(void)
{
    named_terrain ground = ground_large();
    named_terrain tiled = ground_tiled(&ground, 3);
    scene small = scene_crowd(&ground, 100000);
    scene large = scene_crowd(&tiled, 900000);
    report_scene(tiled.name, &large);
    contender *all[] = {contender_engine(&small, "100,000 units on the map itself"),
                        contender_engine(&large, "900,000 units")};
    report_race(all, CONTENDERS_IN(all), options_frames(15));
    report_at_most("times the cost of a move",
                   contender_move_ns(all[1]) / contender_move_ns(all[0]), 1.5);
    sightline_memory memory = contender_memory(all[1]);
    report_at_most("bytes an actor, all that is not grids",
                   tally_ratio(memory.total - memory.grids, large.units), 400);
    report_figure("of those, deltas and scratch", tally_ratio(memory.frame, large.units));
    report_figure("MB of grids", (double)memory.grids / 1e6);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&tiled.cells);
    terrain_free(&ground.cells);
}
