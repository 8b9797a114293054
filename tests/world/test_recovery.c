/* Tests that a world at its memory budget has a way to a step that succeeds, and that memory comes
 * back when actors and sources go. */
#include <stdlib.h>

#include "support/random.h"
#include "world/helpers.h"

enum { MIB = 1 << 20, WIDEST = SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS, ARMY = 20000 };

static sightline_world *world_with_budget(uint32_t side, uint32_t teams, uint64_t budget)
{
    sightline_world_options options = sightline_world_defaults(side, side);
    options.teams = teams;
    options.threads = 4;
    options.memory_budget = budget;
    return create_world(options);
}

/* Returns whether a command was queued. The only other result allowed is a refusal for memory. */
static bool accepted(sightline_status status)
{
    assert_true(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_BUDGET);
    return status == SIGHTLINE_OK;
}

/* The self-check needs memory of its own, so it runs with a larger budget. */
static void check_and_destroy(sightline_world *world)
{
    assert_ok(sightline_world_set_budget(world, UINT32_MAX));
    assert_ok(sightline_world_check(world, NULL));
    sightline_world_destroy(world);
}

/* Tries to add `count` one-frame reveals at random cells, and returns how many were queued. */
static uint32_t add_reveals(sightline_world *world, rng *random, uint32_t side, uint32_t count,
                            int32_t reach)
{
    uint32_t queued = 0;
    for (uint32_t i = 0; i < count; i++) {
        sightline_cell cell = {(int32_t)rng_below(random, side), 0};
        cell.y = (int32_t)rng_below(random, side);
        sightline_source_options reveal = fixed_source(SIGHTLINE_SENSE_SIGHT, 0, cell, reach);
        reveal.flying = true;
        reveal.frames = 1;
        queued += accepted(sightline_source_add(world, &reveal, NULL));
    }
    return queued;
}

static void reveals_that_do_not_fit_are_refused_and_every_step_succeeds(void **state)
{
    (void)state;
    const struct {
        uint32_t side, count;
        int32_t reach;
    } cases[] = {{256, 70, WIDEST}, {2048, 70, WIDEST}, {8192, 70, WIDEST}, {8192, 3000, 900}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rng random = rng_for_test(i);
        sightline_world *world = world_with_budget(cases[i].side, 2, 32 * MIB);
        for (int round = 0; round < 3; round++) {
            uint32_t queued =
                add_reveals(world, &random, cases[i].side, cases[i].count, cases[i].reach);
            assert_in_range(queued, 1, cases[i].count - 1);
            assert_ok(sightline_world_step(world));
            assert_int_equal(stats_of(world).sources, queued);
            add_reveals(world, &random, cases[i].side, cases[i].count, cases[i].reach);
            assert_ok(sightline_world_begin(world));
            add_reveals(world, &random, cases[i].side, cases[i].count, cases[i].reach);
            assert_ok(sightline_world_end(world));
            assert_ok(sightline_world_step(world));
            assert_ok(sightline_world_step(world));
            assert_int_equal(stats_of(world).sources, 0);
        }
        check_and_destroy(world);
    }
}

/* Rolling back an edit of uneven ground takes a record for each cell. */
static void an_edit_whose_undo_records_do_not_fit_is_refused(void **state)
{
    (void)state;
    enum { SIDE = 2048 };
    uint16_t *heights = zeroed((size_t)SIDE * SIDE, sizeof *heights);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        heights[i] = (uint16_t)(i % 7);
    }
    sightline_map_options map = sightline_map_defaults(SIDE, SIDE);
    map.heights = heights;
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.memory_budget = 32 * MIB;
    assert_ok(sightline_map_create(&map, &options.map));
    sightline_world *world = create_world(options);
    sightline_map_release(options.map);
    free(heights);

    sightline_rect whole = {0, 0, SIDE - 1, SIDE - 1};
    assert_status(sightline_terrain_height(world, whole, 9), SIGHTLINE_ERROR_BUDGET);
    uint32_t steps = 0;
    for (int32_t y = 0; y < SIDE; steps++) {
        while (y < SIDE &&
               accepted(sightline_terrain_height(world, (sightline_rect){0, y, SIDE - 1, y}, 9))) {
            y++;
        }
        assert_ok(sightline_world_step(world));
        assert_in_range(steps, 0, 10);
    }
    assert_true(steps > 1);
    assert_ok(sightline_terrain_height(world, whole, 3));
    assert_ok(sightline_world_step(world));
    check_and_destroy(world);
}

static void an_edit_that_changes_nothing_does_not_pay_for_a_later_one(void **state)
{
    (void)state;
    sightline_world *world = world_with_budget(4096, 2, 48 * MIB);
    assert_ok(sightline_terrain_height(world, one_cell(1, 1), 0));
    step(world);
    assert_ok(sightline_terrain_brush(world, one_cell(1, 1), 5));
    step(world);
    assert_status(sightline_terrain_height(world, one_cell(1, 1), 5), SIGHTLINE_ERROR_BUDGET);
    step(world);
    sightline_world_destroy(world);
}

/* A spawn needs its slot even if it is discarded, so the estimate of the columns must be enough. */
static void the_slots_of_all_accepted_spawns_fit(void **state)
{
    (void)state;
    for (uint32_t variant = 0; variant < 6; variant++) {
        sightline_world *world = world_with_budget(64, variant % 2 ? 256 : 2, 8 * MIB);
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.range = variant / 2 == 2 ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
        if (variant / 2 > 0) {
            assert_ok(sightline_pairs_enable(world, &pairs));
        }
        sightline_actor carrier = spawn(world, target(0, 1, 1));
        step(world);
        sightline_source_options radar =
            attached_source(SIGHTLINE_SENSE_RADAR, carrier, SIGHTLINE_REACH_NONE);
        while (accepted(sightline_source_add(world, &radar, NULL))) {
        }
        assert_ok(sightline_world_discard(world));
        assert_ok(sightline_world_step(world));
        assert_in_range(memory_of(world).total, 4 * MIB, 8 * MIB);
        check_and_destroy(world);
    }
}

static void spawns_whose_footprints_do_not_fit_are_refused(void **state)
{
    (void)state;
    sightline_world *world = world_with_budget(256, 2, 32 * MIB);
    sightline_actor_options giants[70];
    sightline_actor actors[COUNT_OF(giants)];
    for (size_t i = 0; i < COUNT_OF(giants); i++) {
        giants[i] = unit(0, 9, 9, WIDEST);
    }
    assert_status(sightline_actors_spawn(world, giants, COUNT_OF(giants), actors),
                  SIGHTLINE_ERROR_BUDGET);
    assert_ok(sightline_actors_spawn(world, giants, COUNT_OF(giants) / 2, actors));
    assert_ok(sightline_world_step(world));
    check_and_destroy(world);
}

enum { WIDE_SIGHT, SCATTER, SHARE, SPECTATE, REVEAL_ACTORS, GHOSTS, EXCESSES };
enum { SQUAD = 2000, MANY_TEAMS = 64, LARGE_SIDE = 4096 };

/* Queues one actor's part of something that is accepted, but takes the step past the budget. */
static void queue_excess(sightline_world *world, uint32_t excess, sightline_actor actor, uint32_t i)
{
    uint32_t team = i % MANY_TEAMS;
    sightline_actor_options options = unit(0, 0, 0, i < 70 ? WIDEST : 25);
    switch (excess) {
    case WIDE_SIGHT:
        assert_ok(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_SIGHT));
        break;
    case SCATTER: move_to(world, actor, (int32_t)i % 64 * 64, (int32_t)i / 64 * 128); break;
    case SHARE: assert_ok(sightline_team_share(world, 0, team, true)); break;
    case SPECTATE: assert_ok(sightline_team_reveal_all(world, team, true)); break;
    case REVEAL_ACTORS:
        for (team = 0; team < 12; team++) {
            assert_ok(sightline_actor_reveal(world, actor, team, team + 1));
        }
        break;
    default:
        options.always_visible = options.ghost = true;
        assert_ok(sightline_actor_set(world, actor, &options,
                                      SIGHTLINE_SET_ALWAYS_VISIBLE | SIGHTLINE_SET_GHOST));
    }
}

static void after_any_excess_a_discard_gives_a_step_and_the_memory_back(void **state)
{
    (void)state;
    for (uint32_t excess = 0; excess < EXCESSES; excess++) {
        sightline_world *world = world_with_budget(LARGE_SIDE, MANY_TEAMS, UINT32_MAX);
        sightline_actor actors[SQUAD];
        for (int32_t i = 0; i < SQUAD; i++) {
            actors[i] = spawn(world, unit(0, i % 45 * 10, i / 45 * 10, 25));
        }
        step(world);
        uint64_t before = memory_of(world).total;
        uint64_t hash = sightline_world_hash(world);
        assert_ok(sightline_world_set_budget(world, before + 2 * MIB));
        for (uint32_t i = 0; i < SQUAD; i++) {
            queue_excess(world, excess, actors[i], i);
        }
        assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
        assert_ok(sightline_world_discard(world));
        assert_ok(sightline_world_refresh(world));
        assert_int_equal(sightline_world_hash(world), hash);
        assert_ok(sightline_world_step(world));
        assert_in_range(memory_of(world).total, 0, before + MIB / 4);
        assert_ok(sightline_actors_remove(world, actors, SQUAD));
        assert_ok(sightline_world_step(world));
        check_and_destroy(world);
    }
}

static void removing_a_viewer_that_did_not_fit_frees_its_tiles_for_others(void **state)
{
    (void)state;
    sightline_world *world = world_with_budget(LARGE_SIDE, 2, 10 * MIB);
    step(world);
    uint64_t empty = memory_of(world).total;
    sightline_actor giant = spawn(world, unit(0, 2000, 2000, WIDEST));
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
    assert_in_range(memory_of(world).total, 0, empty + MIB / 4);
    assert_ok(sightline_actor_remove(world, giant));
    spawn(world, unit(1, 600, 600, WIDEST / 4));
    assert_ok(sightline_world_step(world));
    check_and_destroy(world);
}

/* The army arrives a few at a time, so the deltas have never needed room for all of it. */
static void a_removal_whose_deltas_do_not_fit_succeeds_in_parts(void **state)
{
    (void)state;
    enum { PART = 100 };
    sightline_world *world = world_with_budget(1024, 2, UINT32_MAX);
    sightline_actor actors[SQUAD];
    for (int32_t i = 0; i < SQUAD; i++) {
        actors[i] = spawn(world, unit(0, i % 45 * 22, i / 45 * 22, 100));
        if (i % PART == PART - 1) {
            assert_ok(sightline_world_step(world));
        }
    }
    assert_ok(sightline_world_set_budget(world, memory_of(world).total + MIB / 8));
    assert_ok(sightline_actors_remove(world, actors, SQUAD));
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
    assert_ok(sightline_world_discard(world));
    for (size_t i = 0; i < SQUAD; i += PART) {
        assert_ok(sightline_actors_remove(world, actors + i, PART));
        assert_ok(sightline_world_refresh(world));
    }
    assert_int_equal(stats_of(world).actors, 0);
    check_and_destroy(world);
}

static sightline_world *army_with_sight(int32_t sight, sightline_actor *actors)
{
    sightline_world *world = world_with_budget(1024, 2, UINT32_MAX);
    rng random = rng_for_test(1);
    for (uint32_t i = 0; i < ARMY; i++) {
        int32_t x = (int32_t)rng_below(&random, 1024);
        actors[i] = spawn(world, unit(i % 2, x, (int32_t)rng_below(&random, 1024), sight * sight));
    }
    assert_ok(sightline_world_step(world));
    return world;
}

static void sight_that_grows_takes_little_more_and_comes_back_on_removal(void **state)
{
    (void)state;
    sightline_actor *actors = zeroed(ARMY, sizeof *actors);
    sightline_world *world = army_with_sight(32, actors);
    uint64_t born = memory_of(world).total;
    sightline_world_destroy(world);

    world = army_with_sight(4, actors);
    for (int32_t sight = 5; sight <= 32; sight++) {
        sightline_actor_options options = unit(0, 0, 0, sight * sight);
        for (size_t i = 0; i < ARMY; i++) {
            assert_ok(sightline_actor_set(world, actors[i], &options, SIGHTLINE_SET_SIGHT));
        }
        assert_ok(sightline_world_step(world));
        assert_in_range(memory_of(world).total, 0, born * 3 / 2);
    }
    assert_ok(sightline_actors_remove(world, actors, ARMY));
    step(world);
    /* The slots and the explored cells remain. */
    assert_in_range(memory_of(world).total, 0, born / 3);
    sightline_world_destroy(world);
    free(actors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reveals_that_do_not_fit_are_refused_and_every_step_succeeds),
        cmocka_unit_test(an_edit_whose_undo_records_do_not_fit_is_refused),
        cmocka_unit_test(an_edit_that_changes_nothing_does_not_pay_for_a_later_one),
        cmocka_unit_test(the_slots_of_all_accepted_spawns_fit),
        cmocka_unit_test(spawns_whose_footprints_do_not_fit_are_refused),
        cmocka_unit_test(after_any_excess_a_discard_gives_a_step_and_the_memory_back),
        cmocka_unit_test(removing_a_viewer_that_did_not_fit_frees_its_tiles_for_others),
        cmocka_unit_test(a_removal_whose_deltas_do_not_fit_succeeds_in_parts),
        cmocka_unit_test(sight_that_grows_takes_little_more_and_comes_back_on_removal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
