/* These tests check the moves that benchmarks play, and the statistics that they report. */
#include "support/testing.h"

#include "cli/bench/frame_stats.h"
#include "cli/bench/projection.h"
#include "cli/bench/tune_table.h"
#include "cli/bench/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 96, CELLS = SIDE * SIDE };

/* Creates terrain whose left third is wall. */
static int create_terrain(void **state)
{
    terrain_data *terrain = zeroed(1, sizeof *terrain);
    assert_ok(terrain_create_blank(terrain, SIDE, SIDE));
    for (size_t i = 0; i < CELLS; i++) {
        terrain->walls[i] = i % SIDE < SIDE / 3;
    }
    *state = terrain;
    return 0;
}

static int free_terrain(void **state)
{
    terrain_free(*state);
    free(*state);
    return 0;
}

static workload create_workload(const bench_scene *scene)
{
    workload load;
    assert_ok(workload_create(&load, scene));
    return load;
}

static void units_are_spread_evenly_in_random_order_and_dealt_to_teams(void **state)
{
    const terrain_data *terrain = *state;
    bench_scene scene = scene_defaults(terrain);
    scene.units = 9000; /* This is between one and two for each of the 6,144 free cells. */
    scene.world.teams = 3;
    workload load = create_workload(&scene);
    uint8_t *units_in_cell = zeroed(CELLS, 1);
    uint32_t further_down = 0;
    for (uint32_t i = 0; i < scene.units; i++) {
        units_in_cell[terrain_index(terrain, load.units[i].cell)]++;
        further_down += i > 0 && load.units[i].cell.y >= load.units[i - 1].cell.y;
        assert_int_equal(load.units[i].team, i % 3);
    }
    for (size_t i = 0; i < CELLS; i++) {
        assert_in_range(units_in_cell[i], terrain->walls[i] ? 0 : 1, terrain->walls[i] ? 0 : 2);
    }
    assert_in_range(further_down, 4200, 4900);
    free(units_in_cell);
    workload_destroy(&load);
}

static void only_the_listed_units_step_to_a_free_neighbour_and_keep_a_heading(void **state)
{
    const terrain_data *terrain = *state;
    enum { UNITS = 400, FRAMES = 200 };
    bench_scene scene = scene_defaults(terrain);
    scene.units = UNITS;
    scene.moving = 25;
    workload load = create_workload(&scene);
    uint32_t straight = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        workload_unit before[UNITS];
        memcpy(before, load.units, sizeof before);
        workload_advance(&load);
        assert_int_equal(load.moved_count, 100);
        for (uint32_t i = 0, next = 0; i < UNITS; i++) {
            bool listed = next < load.moved_count && load.moved[next] == i;
            next += listed;
            sightline_cell cell = load.units[i].cell;
            int dx = abs(cell.x - before[i].cell.x);
            int dy = abs(cell.y - before[i].cell.y);
            assert_int_equal(dx > dy ? dx : dy, listed);
            assert_in_range(cell.x, SIDE / 3, SIDE - 1);
            assert_in_range(cell.y, 0, SIDE - 1);
            straight += listed && load.units[i].heading == before[i].heading;
        }
    }
    assert_in_range(straight, 100 * FRAMES * 8 / 10, 100 * FRAMES * 99 / 100);
    workload_destroy(&load);
}

static void fractions_of_a_move_carry_over(void **state)
{
    bench_scene scene = scene_defaults(*state);
    scene.units = 100;
    scene.moving = 0.25;
    workload load = create_workload(&scene);
    for (uint32_t frame = 1; frame <= 12; frame++) {
        workload_advance(&load);
        assert_int_equal(load.moved_count, frame % 4 == 0);
    }
    workload_destroy(&load);
}

static void a_battle_stays_within_a_small_square(void **state)
{
    bench_scene scene = scene_defaults(*state);
    scene.units = 800;
    scene.layout = LAYOUT_BATTLE;
    workload load = create_workload(&scene);
    for (int frame = 0; frame < 100; frame++) {
        workload_advance(&load);
    }
    for (uint32_t i = 0; i < scene.units; i++) {
        assert_in_range(load.units[i].cell.x, SIDE / 2 - 10, SIDE / 2 + 10);
        assert_in_range(load.units[i].cell.y, SIDE / 2 - 10, SIDE / 2 + 10);
    }
    workload_destroy(&load);
}

static void a_unit_that_is_walled_in_makes_no_move(void **state)
{
    terrain_data *terrain = *state;
    memset(terrain->walls, 1, CELLS);
    terrain->walls[5] = 0;
    bench_scene scene = scene_defaults(terrain);
    scene.units = 3;
    scene.layout = LAYOUT_BATTLE;
    workload load = create_workload(&scene);
    workload_advance(&load);
    assert_int_equal(load.moved_count, 0);
    assert_int_equal(terrain_index(terrain, load.units[2].cell), 5);
    workload_destroy(&load);
}

static void a_sight_range_gives_whole_radii_only_if_both_ends_are_whole(void **state)
{
    bench_scene scene = scene_defaults(*state);
    scene.sight = (sight_range){4, 7};
    workload whole = create_workload(&scene);
    scene.sight = (sight_range){4.5, 7};
    workload mixed = create_workload(&scene);
    uint64_t found = 0;
    for (uint32_t i = 0; i < 200; i++) {
        double sight = workload_sight(&whole, i);
        assert_true(sight == floor(sight));
        found |= UINT64_C(1) << (int)sight;
        sight = workload_sight(&mixed, i);
        assert_true(sight >= 4.5 && sight < 7 && sight != floor(sight));
    }
    assert_int_equal(found, 0xF0);
    workload_destroy(&whole);
    workload_destroy(&mixed);
}

static void tiling_repeats_the_map(void **state)
{
    (void)state;
    uint16_t heights[] = {1, 2, 3, 4, 5, 6};
    terrain_data tiled = {0};
    assert_ok(terrain_tile(&tiled, &(terrain_data){3, 2, NULL, heights}, 2));
    const uint16_t expected[] = {1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6,
                                 1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6};
    assert_int_equal(tiled.width, 6);
    assert_memory_equal(tiled.heights, expected, sizeof expected);
    assert_int_equal(terrain_count_free_cells(&tiled), 24);
    terrain_free(&tiled);
}

static void percentiles_use_the_nearest_rank_method(void **state)
{
    (void)state;
    frame_stats stats = {0};
    for (uint64_t i = 0; i < 200; i++) {
        assert_ok(frame_stats_add(&stats, &(frame_cost){.ns = i * 77 % 200 + 1}));
    }
    assert_int_equal(frame_stats_median(&stats), 100);
    assert_int_equal(frame_stats_p99(&stats), 198);
    frame_stats_destroy(&stats);
}

static void a_projection_keeps_the_serial_part_and_the_longest_jobs(void **state)
{
    (void)state;
    assert_int_equal(profile_projected_ns(&(frame_profile){8, 200, 800, 50}), 200 + 100);
    assert_int_equal(profile_projected_ns(&(frame_profile){64, 200, 800, 50}), 200 + 50);
    assert_true(profile_parallelism(&(frame_profile){64, 200, 800, 50}) == 4);
    assert_true(profile_parallelism(&(frame_profile){64, 200, 800, 800}) == 1);
}

static void the_serial_fraction_is_that_of_the_step(void **state)
{
    (void)state;
    frame_stats stats = {0};
    frame_cost cost = {.ns = 1000, .submit_ns = 160, .phase_ns = {100, 700, 40}, .serial_ns = 40};
    assert_ok(frame_stats_add(&stats, &cost));
    assert_true(frame_stats_serial_fraction(&stats) == 40.0 / 840);
    frame_stats_destroy(&stats);
}

static void tuning_takes_no_thread_that_gains_under_five_percent(void **state)
{
    (void)state;
    const trial trials[] = {{1, 16, 2000, 2100}, {1, 64, 1600, 1700}, {2, 16, 1040, 1500},
                            {2, 64, 1000, 1900}, {4, 16, 1000, 1001}, {4, 64, 995, 1000}};
    assert_int_equal(trials_choose(trials, 6), 2);
    assert_int_equal(trials_choose(trials, 2), 1);
    assert_true(trial_efficiency(trials, 6, 1) == 1);
    assert_true(trial_efficiency(trials, 6, 3) == 0.8);
    assert_true(trial_efficiency(trials, 6, 4) == 0.5);
}

#define WITH_TERRAIN(test) cmocka_unit_test_setup_teardown(test, create_terrain, free_terrain)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_TERRAIN(units_are_spread_evenly_in_random_order_and_dealt_to_teams),
        WITH_TERRAIN(only_the_listed_units_step_to_a_free_neighbour_and_keep_a_heading),
        WITH_TERRAIN(fractions_of_a_move_carry_over),
        WITH_TERRAIN(a_battle_stays_within_a_small_square),
        WITH_TERRAIN(a_unit_that_is_walled_in_makes_no_move),
        WITH_TERRAIN(a_sight_range_gives_whole_radii_only_if_both_ends_are_whole),
        cmocka_unit_test(tiling_repeats_the_map),
        cmocka_unit_test(percentiles_use_the_nearest_rank_method),
        cmocka_unit_test(a_projection_keeps_the_serial_part_and_the_longest_jobs),
        cmocka_unit_test(the_serial_fraction_is_that_of_the_step),
        cmocka_unit_test(tuning_takes_no_thread_that_gains_under_five_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
