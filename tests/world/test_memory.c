/* Tests how much memory a world takes from its allocator, and when it allocates. */
#include "support/allocator.h"
#include "world/helpers.h"
#include "world/sample_game.h"

/* Plays one period of the sample game. In it, one unit is replaced, a wall is built and cleared,
 * and a timed source expires. */
static void play_period(sample_game *game)
{
    sightline_source_options flare =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){9, 9}, 50);
    flare.frames = 3;
    add_source(game->world, flare);
    assert_ok(sightline_actor_remove(game->world, game->units[0]));
    game->units[0] = spawn(game->world, unit(0, 0, 0, 30));
    assert_ok(sightline_terrain_wall(game->world, one_cell(40, 40), 0));
    sample_game_play(game, SAMPLE_GAME_PERIOD / 2);
    assert_ok(sightline_terrain_clear(game->world, one_cell(40, 40)));
    sample_game_play(game, SAMPLE_GAME_PERIOD / 2);
}

static void play_steady_game(uint32_t threads, bool pairs)
{
    counting_allocator counter = {0};
    sightline_world_options options = sample_game_options(threads);
    options.allocator = counting_allocator_use(&counter);
    sample_game game;
    sample_game_start(&game, options, 1);
    sightline_pair_options pair_options = sightline_pair_defaults();
    pair_options.response = 4;
    if (pairs) {
        assert_ok(sightline_pairs_enable(game.world, &pair_options));
    }
    for (int period = 0; period < 3; period++) {
        play_period(&game);
    }
    uint64_t calls = counter.calls;
    for (int period = 0; period < 6; period++) {
        play_period(&game);
    }
    assert_int_equal(counter.calls, calls);
    assert_int_not_equal(sample_game_end(&game), 0);
    assert_all_released(&counter);
}

static void a_steady_game_allocates_nothing(void **state)
{
    (void)state;
    play_steady_game(1, false);
    play_steady_game(3, false);
}

static void a_steady_game_with_the_matrix_allocates_nothing(void **state)
{
    (void)state;
    play_steady_game(1, true);
    play_steady_game(3, true);
}

static void the_report_adds_up_to_what_the_allocator_gave(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_world_options options = sample_game_options(0);
    sightline_pool_options pool = sightline_pool_defaults();
    sightline_map_options map = sightline_map_defaults(SAMPLE_GAME_SIDE, SAMPLE_GAME_SIDE);
    assert_ok(sightline_pool_create(&pool, &options.pool));
    assert_ok(sightline_map_create(&map, &options.map));
    options.allocator = counting_allocator_use(&counter);
    sample_game game;
    sample_game_start(&game, options, 1);
    sample_game_play(&game, 2);
    assert_int_equal(memory_of(game.world).pairs, 0);
    sightline_pair_options pairs = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(game.world, &pairs));
    sample_game_play(&game, 2);

    sightline_memory report = memory_of(game.world);
    assert_int_equal(report.total, counter.live_bytes);
    assert_int_equal(report.allocations, counter.calls);
    assert_int_equal(report.total,
                     report.actors + report.grids + report.terrain + report.pairs + report.frame);
    assert_true(report.actors > 0 && report.grids > 0 && report.terrain > 0 && report.pairs > 0 &&
                report.frame > 0);
    assert_int_not_equal(sample_game_end(&game), 0);
    assert_all_released(&counter);
    sightline_map_release(options.map);
    sightline_pool_destroy(options.pool);
}

static void reserved_grids_do_not_grow_as_a_team_explores(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(500, 500);
    options.reserve_grids = true;
    sightline_world *world = create_world(options);
    sightline_actor scout = spawn(world, unit(0, 0, 0, 100));
    step(world);
    uint64_t grids = memory_of(world).grids;
    for (int32_t at = 50; at < 500; at += 50) {
        move_to(world, scout, at, at);
        assert_ok(sightline_world_step(world));
    }
    assert_int_equal(memory_of(world).grids, grids);
    sightline_world_destroy(world);
}

static uint64_t allocations_while_growing(uint32_t capacity)
{
    sightline_world_options options = sightline_world_defaults(8, 8);
    options.actor_capacity = capacity;
    sightline_world *world = create_world(options);
    uint64_t first = memory_of(world).allocations;
    for (int frame = 0; frame < 300; frame++) {
        for (int i = 0; i < 10; i++) {
            spawn(world, unit(0, 1, 1, 4));
        }
        assert_ok(sightline_world_step(world));
    }
    uint64_t allocations = memory_of(world).allocations - first;
    sightline_world_destroy(world);
    return allocations;
}

static void a_capacity_hint_saves_a_growing_game_most_of_its_allocations(void **state)
{
    (void)state;
    assert_in_range(allocations_while_growing(3000), 0, allocations_while_growing(0) / 2);
}

static void an_edit_is_private_to_one_of_the_worlds_on_a_map(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_map_options map = sightline_map_defaults(5, 1);
    map.walls = (const uint8_t[]){0, 0, 1, 0, 0};
    map.allocator = counting_allocator_use(&counter);
    sightline_world_options options = sightline_world_defaults(0, 0);
    assert_ok(sightline_map_create(&map, &options.map));
    sightline_world *editor = create_world(options);
    sightline_world *other = create_world(options);
    sightline_map_release(options.map);

    spawn(editor, unit(0, 0, 0, FAR));
    assert_ok(sightline_terrain_clear(editor, one_cell(2, 0)));
    step(editor);
    spawn(other, unit(0, 0, 0, FAR));
    step(other);
    assert_fog(editor, 0, "ooooo");
    assert_fog(other, 0, "ooo..");
    assert_true(memory_of(editor).terrain > memory_of(other).terrain);

    sightline_world_destroy(editor);
    step(other);
    sightline_world_destroy(other);
    assert_all_released(&counter);
}

#define LARGEST_MAP_CELLS ((uint64_t)SIGHTLINE_MAX_SIDE * SIGHTLINE_MAX_SIDE)

static uint64_t bytes_for_two_units(uint32_t side, uint32_t teams)
{
    counting_allocator counter = {0};
    sightline_world_options options = sightline_world_defaults(side, side);
    options.teams = teams;
    options.threads = 1;
    options.allocator = counting_allocator_use(&counter);
    sightline_world *world = create_world(options);
    spawn(world, unit(0, 0, 0, 144));
    spawn(world, unit(1, (int32_t)side - 1, (int32_t)side - 1, 144));
    assert_ok(sightline_world_step(world));
    uint64_t bytes = counter.live_bytes;
    sightline_world_destroy(world);
    return bytes;
}

static void an_untouched_part_of_the_map_costs_under_a_bit_a_cell(void **state)
{
    (void)state;
    assert_in_range(bytes_for_two_units(SIGHTLINE_MAX_SIDE, 2), 1, LARGEST_MAP_CELLS / 8);
}

static void an_empty_team_costs_under_a_byte_for_two_thousand_cells(void **state)
{
    (void)state;
    uint64_t two = bytes_for_two_units(SIGHTLINE_MAX_SIDE, 2);
    assert_in_range(bytes_for_two_units(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_TEAMS), two,
                    two + (SIGHTLINE_MAX_TEAMS - 2) * (LARGEST_MAP_CELLS / 2000));
}

static sightline_world *far_sighted_world(sightline_pool *pool, int32_t units)
{
    sightline_world_options options = sightline_world_defaults(128, 128);
    options.pool = pool;
    options.threads = 1;
    sightline_world *world = create_world(options);
    for (int32_t i = 0; i < units; i++) {
        spawn(world, unit((uint32_t)i % 2, i * 37 % 128, i * 11 % 128, 28 * 28));
    }
    return world;
}

static void small_worlds_stepped_together_allocate_no_scratch_for_other_workers(void **state)
{
    (void)state;
    enum { WORLDS = 12, UNITS = 100 };
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 4;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    sightline_world *worlds[WORLDS];
    for (size_t i = 0; i < WORLDS; i++) {
        worlds[i] = far_sighted_world(pool, i == 0 ? 4 * UNITS : UNITS);
    }
    sightline_world *alone = far_sighted_world(NULL, UNITS);
    assert_ok(sightline_world_step(alone));
    assert_ok(sightline_worlds_step(pool, worlds, WORLDS, NULL));
    assert_int_equal(memory_of(worlds[1]).total, memory_of(alone).total);
    assert_int_equal(stats_of(worlds[0]).threads_used, options.threads);
    for (size_t i = 0; i < WORLDS; i++) {
        sightline_world_destroy(worlds[i]);
    }
    sightline_world_destroy(alone);
    sightline_pool_destroy(pool);
}

static void an_edit_whose_layer_would_exceed_the_budget_is_refused_when_queued(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(4096, 4096);
    options.memory_budget = 48 << 20;
    sightline_world *world = create_world(options);
    assert_ok(sightline_terrain_height(world, one_cell(1, 1), 5));
    assert_status(sightline_terrain_brush(world, one_cell(1, 1), 5), SIGHTLINE_ERROR_BUDGET);
    step(world);
    assert_status(sightline_terrain_wall(world, one_cell(1, 1), 5), SIGHTLINE_ERROR_BUDGET);
    assert_ok(sightline_terrain_wall(world, one_cell(1, 1), 0));
    assert_ok(sightline_terrain_height(world, one_cell(2, 2), 6));
    step(world);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_game_allocates_nothing),
        cmocka_unit_test(an_edit_whose_layer_would_exceed_the_budget_is_refused_when_queued),
        cmocka_unit_test(a_steady_game_with_the_matrix_allocates_nothing),
        cmocka_unit_test(the_report_adds_up_to_what_the_allocator_gave),
        cmocka_unit_test(reserved_grids_do_not_grow_as_a_team_explores),
        cmocka_unit_test(a_capacity_hint_saves_a_growing_game_most_of_its_allocations),
        cmocka_unit_test(an_edit_is_private_to_one_of_the_worlds_on_a_map),
        cmocka_unit_test(an_untouched_part_of_the_map_costs_under_a_bit_a_cell),
        cmocka_unit_test(an_empty_team_costs_under_a_byte_for_two_thousand_cells),
        cmocka_unit_test(small_worlds_stepped_together_allocate_no_scratch_for_other_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
