/* These suites measure many small matches that use one pool and one map, and the processor time
 * of a pool that has no work. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A world set is many matches that are stepped together and timed as one. */
typedef struct world_set {
    sightline_pool *pool;
    size_t count;
    variant **matches;
    sightline_world **worlds;
    frame_stats stats;
} world_set;

static sightline_pool *make_pool(uint32_t threads)
{
    sightline_pool_options pool_options = sightline_pool_defaults();
    pool_options.threads = threads;
    sightline_pool *pool = NULL;
    must_succeed(sightline_pool_create(&pool_options, &pool), "making a pool");
    return pool;
}

static world_set world_set_create(bench_scene scene, size_t count)
{
    world_set set = {scene.world.pool,
                     count,
                     must_allocate(count, sizeof(variant *)),
                     must_allocate(count, sizeof(sightline_world *)),
                     {.frames = 0}};
    sightline_map_options layers = terrain_map_options(scene.terrain);
    must_succeed(sightline_map_create(&layers, &scene.world.map), "making the map");
    for (size_t i = 0; i < count; i++) {
        scene.seed = i + 1;
        set.matches[i] = variant_engine(&scene, "a match");
        set.worlds[i] = set.matches[i]->driver.world;
        variant_start(set.matches[i]);
    }
    sightline_map_release(scene.world.map);
    return set;
}

static void world_set_play(world_set *set)
{
    frame_cost cost = {0};
    for (size_t i = 0; i < set->count; i++) {
        variant *match = set->matches[i];
        workload_advance(&match->load);
        driver_prepare_moves(&match->driver, &match->load);
    }
    uint64_t start = sl_now_ns();
    for (size_t i = 0; i < set->count; i++) {
        must_succeed(driver_submit_moves(&set->matches[i]->driver, &set->matches[i]->load),
                     "moving");
    }
    must_succeed(sightline_worlds_step(set->pool, set->worlds, set->count, NULL),
                 "stepping the worlds");
    for (size_t i = 0; i < set->count; i++) {
        must_succeed(driver_fetch_deltas(&set->matches[i]->driver, &set->matches[i]->load, &cost),
                     "reading deltas");
    }
    cost.ns = sl_now_ns() - start;
    for (size_t i = 0; i < set->count; i++) {
        cost.moves += set->matches[i]->load.moved_count;
    }
    must_succeed(frame_stats_add(&set->stats, &cost), "keeping frame times");
}

static double world_set_move_ns(world_set *set)
{
    return frame_stats_median(&set->stats) / frame_stats_mean(&set->stats, set->stats.sum.moves);
}

/* Prints the set's time, and returns the kilobytes of its largest world. */
static double world_set_report(world_set *set, const char *name)
{
    uint64_t hash = 0;
    uint64_t largest_bytes = 0;
    for (size_t i = 0; i < set->count; i++) {
        hash += variant_hash(set->matches[i]);
        uint64_t bytes = variant_memory(set->matches[i]).total;
        largest_bytes = bytes > largest_bytes ? bytes : largest_bytes;
    }
    report_time(name, frame_stats_median(&set->stats), world_set_move_ns(set), hash);
    return (double)largest_bytes / 1e3;
}

static void world_set_destroy(world_set *set)
{
    variants_destroy(set->matches, set->count);
    free(set->matches);
    free(set->worlds);
    frame_stats_destroy(&set->stats);
}

static bench_scene busy_match(const bench_map *map, sightline_pool *pool)
{
    bench_scene scene = scene_small_match(map);
    scene.moving = 100;
    scene.world.pool = pool;
    return scene;
}

/* Compares 2,000 small worlds with two large ones. Sparse units change more cells with each
 * move, so one large world has the matches' own map and density. The other is the dense crowd of
 * the other suites. */
static void small_worlds(sightline_pool *pool)
{
    const uint32_t tiles = 22;
    bench_map map = bench_map_plateaus(128);
    bench_map wide_map = bench_map_tiled(&map, tiles);
    bench_map dense_map = bench_map_large();
    bench_scene small = busy_match(&map, pool);
    bench_scene wide = busy_match(&wide_map, pool);
    wide.units *= tiles * tiles;
    bench_scene dense = scene_crowd(&dense_map, 100000);
    dense.world.pool = pool;

    report_scene(map.name, &small);
    world_set matches = world_set_create(small, 2000);
    variant *large[] = {variant_engine(&wide, "one world of 484 such matches"),
                        variant_engine(&dense, "one crowd of 100,000")};
    for (uint32_t turn = 0; turn < options_frames(20); turn++) {
        world_set_play(&matches);
        variants_play_interleaved(large, VARIANT_COUNT(large), 3);
    }
    double largest_kb = world_set_report(&matches, "2,000 worlds");
    play_and_report(large, VARIANT_COUNT(large), 0);
    report_figure("threads in the pool", sightline_pool_threads(pool));
    report_at_most("a move, times its cost in the one world",
                   world_set_move_ns(&matches) / variant_move_ns(large[0]), 1.5);
    report_at_most("a move, times its cost in the crowd",
                   world_set_move_ns(&matches) / variant_move_ns(large[1]), 1.5);
    report_at_most("KB of the largest world, beside the map", largest_kb, 300);

    variants_destroy(large, VARIANT_COUNT(large));
    world_set_destroy(&matches);
    terrain_free(&dense_map.terrain);
    terrain_free(&wide_map.terrain);
    terrain_free(&map.terrain);
}

static void far_sighted_worlds(sightline_pool *pool)
{
    bench_map map = bench_map_plateaus(256);
    bench_scene scene = busy_match(&map, pool);
    scene.sight = (sight_range){28, 28};
    report_scene(map.name, &scene);
    world_set matches = world_set_create(scene, 500);
    for (uint32_t frame = 0; frame < options_frames(15); frame++) {
        world_set_play(&matches);
    }
    report_figure("KB of the largest world, beside the map",
                  world_set_report(&matches, "500 worlds"));
    world_set_destroy(&matches);
    terrain_free(&map.terrain);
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
    bench_map map = bench_map_large();
    bench_scene scene = scene_crowd(&map, 20000);
    scene.world.threads = 8;
    report_scene(map.name, &scene);
    variant *engine = variant_engine(&scene, "8 threads, before they idle");
    play_and_report(&engine, 1, 3);

    /* The kernel accounts for a running thread's time late, so this pause keeps the frames' time
     * out of the measurement. */
    usleep(20000);
    uint64_t start = sl_now_ns();
    double used = process_cpu_ns();
    usleep(500000);
    used = process_cpu_ns() - used;
    report_at_most("percent of one processor, while idle",
                   100 * used / (double)(sl_now_ns() - start), 0.1);
    variants_destroy(&engine, 1);
    terrain_free(&map.terrain);
}
