/* Many small matches on one pool and one map, and what the pool costs when it has no work. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct fleet {
    sightline_pool *pool;
    size_t count;
    contender **matches;
    sightline_world **worlds;
    tally costs;
} fleet;

static sightline_pool *make_pool(uint32_t threads)
{
    sightline_pool_options wanted = sightline_pool_defaults();
    wanted.threads = threads;
    sightline_pool *pool = NULL;
    must(sightline_pool_create(&wanted, &pool), "making a pool");
    return pool;
}

static fleet fleet_create(scene played, size_t count)
{
    fleet made = {played.world.pool,
                  count,
                  must_allocate(count, sizeof(contender *)),
                  must_allocate(count, sizeof(sightline_world *)),
                  {.frames = 0}};
    sightline_map_options layers = terrain_map_options(played.ground);
    must(sightline_map_create(&layers, &played.world.map), "making the map");
    for (size_t i = 0; i < count; i++) {
        played.seed = i + 1;
        made.matches[i] = contender_engine(&played, "a match");
        made.worlds[i] = made.matches[i]->engine.world;
        contender_start(made.matches[i]);
    }
    sightline_map_release(played.world.map);
    return made;
}

static void fleet_play(fleet *all)
{
    frame_cost cost = {0};
    for (size_t i = 0; i < all->count; i++) {
        contender *match = all->matches[i];
        workload_advance(&match->load);
        rig_gather(&match->engine, &match->load);
    }
    uint64_t start = sl_now_ns();
    for (size_t i = 0; i < all->count; i++) {
        must(rig_hand_in(&all->matches[i]->engine, &all->matches[i]->load), "moving");
    }
    must(sightline_worlds_step(all->pool, all->worlds, all->count, NULL), "stepping the worlds");
    for (size_t i = 0; i < all->count; i++) {
        must(rig_fetch(&all->matches[i]->engine, &all->matches[i]->load, &cost), "reading deltas");
    }
    cost.ns = sl_now_ns() - start;
    for (size_t i = 0; i < all->count; i++) {
        cost.moves += all->matches[i]->load.moved_count;
    }
    must(tally_add(&all->costs, &cost), "keeping frame times");
}

static double fleet_move_ns(fleet *all)
{
    return tally_median(&all->costs) / tally_mean(&all->costs, all->costs.sum.moves);
}

/* Returns the KB of the largest world. */
static double fleet_report(fleet *all, const char *name)
{
    uint64_t hash = 0;
    uint64_t most_bytes = 0;
    for (size_t i = 0; i < all->count; i++) {
        hash += contender_hash(all->matches[i]);
        uint64_t bytes = contender_memory(all->matches[i]).total;
        most_bytes = bytes > most_bytes ? bytes : most_bytes;
    }
    report_time(name, tally_median(&all->costs), fleet_move_ns(all), hash);
    return (double)most_bytes / 1e3;
}

static void fleet_destroy(fleet *all)
{
    contenders_destroy(all->matches, all->count);
    free(all->matches);
    free(all->worlds);
    tally_destroy(&all->costs);
}

static scene busy_match(const named_terrain *ground, sightline_pool *pool)
{
    scene played = scene_match(ground);
    played.moving = 100;
    played.world.pool = pool;
    return played;
}

/* Sparse units change more cells with each move, so there are two large worlds to compare with:
 * one of the matches' own ground and density, and the dense crowd of the other suites. */
static void small_worlds(sightline_pool *pool)
{
    const uint32_t tiles = 22;
    named_terrain ground = ground_plateaus(128);
    named_terrain wide_ground = ground_tiled(&ground, tiles);
    named_terrain dense_ground = ground_large();
    scene small = busy_match(&ground, pool);
    scene wide = busy_match(&wide_ground, pool);
    wide.units *= tiles * tiles;
    scene dense = scene_crowd(&dense_ground, 100000);
    dense.world.pool = pool;

    report_scene(ground.name, &small);
    fleet matches = fleet_create(small, 2000);
    contender *large[] = {contender_engine(&wide, "one world of 484 such matches"),
                          contender_engine(&dense, "one crowd of 100,000")};
    for (uint32_t turn = 0; turn < options_frames(20); turn++) {
        fleet_play(&matches);
        contenders_race(large, CONTENDERS_IN(large), 3);
    }
    double most_kb = fleet_report(&matches, "2,000 worlds");
    report_race(large, CONTENDERS_IN(large), 0);
    report_figure("threads in the pool", sightline_pool_threads(pool));
    report_at_most("a move, times its cost in the one world",
                   fleet_move_ns(&matches) / contender_move_ns(large[0]), 1.5);
    report_at_most("a move, times its cost in the crowd",
                   fleet_move_ns(&matches) / contender_move_ns(large[1]), 1.5);
    report_at_most("KB of the largest world, beside the map", most_kb, 300);

    contenders_destroy(large, CONTENDERS_IN(large));
    fleet_destroy(&matches);
    terrain_free(&dense_ground.cells);
    terrain_free(&wide_ground.cells);
    terrain_free(&ground.cells);
}

static void far_sighted_worlds(sightline_pool *pool)
{
    named_terrain ground = ground_plateaus(256);
    scene played = busy_match(&ground, pool);
    played.sight = (sight_range){28, 28};
    report_scene(ground.name, &played);
    fleet matches = fleet_create(played, 500);
    for (uint32_t frame = 0; frame < options_frames(15); frame++) {
        fleet_play(&matches);
    }
    report_figure("KB of the largest world, beside the map", fleet_report(&matches, "500 worlds"));
    fleet_destroy(&matches);
    terrain_free(&ground.cells);
}

void suite_worlds(void)
{
    sightline_pool *pool = make_pool(0);
    if (options_want("128")) {
        small_worlds(pool);
    }
    if (options_want("256")) {
        far_sighted_worlds(pool);
    }
    sightline_pool_destroy(pool);
}

static double process_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

void suite_idle(void)
{
    named_terrain ground = ground_large();
    scene played = scene_crowd(&ground, 20000);
    played.world.threads = 8;
    report_scene(ground.name, &played);
    contender *engine = contender_engine(&played, "8 threads, before they idle");
    report_race(&engine, 1, 3);

    /* The kernel charges a running thread late, so let the frames' own time be booked first. */
    usleep(20000);
    uint64_t start = sl_now_ns();
    double used = process_cpu_ns();
    usleep(500000);
    used = process_cpu_ns() - used;
    report_at_most("percent of one processor, while idle",
                   100 * used / (double)(sl_now_ns() - start), 0.1);
    contenders_destroy(&engine, 1);
    terrain_free(&ground.cells);
}
