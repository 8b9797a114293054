/* Tests what a team knows of actors, with worked examples of sharing, size, holds, reasons and
 * ghosts. */
#include "world/helpers.h"

static sightline_world *three_team_world(uint32_t width)
{
    sightline_world_options options = sightline_world_defaults(width, 1);
    options.teams = 3;
    return create_world(options);
}

static void a_building_is_visible_by_its_corner(void **state)
{
    (void)state;
    sightline_world *world = flat_world(20, 20);
    sightline_actor_options options = target(1, 10, 10);
    options.width = 2;
    options.height = 5;
    sightline_actor building = spawn(world, options);
    sightline_actor scout = spawn(world, unit(0, 0, 0, 0));
    for (int32_t y = 7; y <= 13; y++) {
        for (int32_t x = 8; x <= 11; x++) {
            move_to(world, scout, x, y);
            step(world);
            assert_int_equal(sees(world, 0, building), x >= 9 && x <= 10 && y >= 8 && y <= 12);
        }
    }
    sightline_world_destroy(world);
}

static void sharing_works_one_way_and_is_not_passed_on(void **state)
{
    (void)state;
    sightline_world *world = three_team_world(5);
    sightline_actor_options options = unit(0, 0, 0, 0);
    options.stealth = true;
    sightline_actor spy = spawn(world, options);
    spawn(world, unit(1, 2, 0, 0));
    spawn(world, unit(2, 4, 0, 0));
    assert_ok(sightline_team_share(world, 0, 1, true));
    assert_ok(sightline_team_share(world, 1, 2, true));
    step(world);
    assert_fog(world, 0, "o....");
    assert_fog(world, 1, "o.o..");
    assert_fog(world, 2, "..o.o");
    assert_true(sees(world, 1, spy));
    assert_false(sees(world, 2, spy));
    sightline_world_destroy(world);
}

static void shared_sight_ends_with_its_source_or_alliance_and_stays_explored(void **state)
{
    (void)state;
    sightline_world *world = flat_world(7, 1);
    sightline_actor ally = spawn(world, unit(0, 0, 0, 1));
    sightline_source_options scan =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){5, 0}, 1);
    scan.flying = true;
    scan.frames = 2;
    add_source(world, scan);
    assert_ok(sightline_team_share(world, 0, 1, true));
    step(world);
    step(world);
    assert_fog(world, 1, "oo..ooo");
    step(world);
    assert_fog(world, 1, "oo..---");
    assert_ok(sightline_team_share(world, 0, 1, false));
    step(world);
    assert_fog(world, 1, "--..---");
    assert_only_actor_delta(world, 1, ally, SIGHTLINE_REASON_LEFT);
    sightline_world_destroy(world);
}

static void a_hide_delay_stops_flicker_at_the_edge_of_sight(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    spawn(world, unit(0, 0, 0, 4));
    sightline_actor_options options = target(1, 2, 0);
    options.hide_delay = 2;
    sightline_actor enemy = spawn(world, options);
    step(world);
    for (int32_t frame = 0; frame < 7; frame++) {
        move_to(world, enemy, 3 - frame % 2, 0);
        step(world);
        assert_no_deltas(world, 0);
    }
    step(world);
    assert_no_deltas(world, 0);
    step(world);
    assert_only_actor_delta(world, 0, enemy, SIGHTLINE_REASON_LEFT);
    sightline_world_destroy(world);
}

static void two_reveals_to_one_team_last_until_the_later_one_ends(void **state)
{
    (void)state;
    sightline_world *world = three_team_world(3);
    sightline_actor sniper = spawn(world, target(2, 1, 0));
    assert_ok(sightline_actor_reveal(world, sniper, 0, 3));
    step(world);
    assert_ok(sightline_actor_reveal(world, sniper, 0, 1));
    step(world);
    step(world);
    assert_true(sees(world, 0, sniper));
    assert_false(sees(world, 1, sniper));
    assert_fog(world, 0, "...");
    step(world);
    assert_only_actor_delta(world, 0, sniper, SIGHTLINE_REASON_LEFT);
    sightline_world_destroy(world);
}

static void an_always_visible_actor_is_seen_even_off_the_map(void **state)
{
    (void)state;
    sightline_world *world = flat_world(3, 1);
    sightline_actor_options options = target(SIGHTLINE_TEAM_NONE, 50, 50);
    options.always_visible = true;
    options.stealth = true;
    sightline_actor landmark = spawn(world, options);
    step(world);
    assert_only_actor_delta(world, 0, landmark, SIGHTLINE_REASON_SPAWNED);
    assert_only_actor_delta(world, 1, landmark, SIGHTLINE_REASON_SPAWNED);
    sightline_world_destroy(world);
}

static void a_passenger_does_not_see_or_block_and_is_hidden_at_once(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    spawn(world, unit(0, 0, 0, FAR));
    sightline_actor_options options = unit(1, 2, 0, 1);
    options.blocks = true;
    options.hide_delay = 9;
    sightline_actor passenger_actor = spawn(world, options);
    assert_ok(sightline_actor_reveal(world, passenger_actor, 0, 9));
    step(world);
    options.passenger = true;
    assert_ok(sightline_actor_set(world, passenger_actor, &options, SIGHTLINE_SET_PASSENGER));
    step(world);
    assert_only_actor_delta(world, 0, passenger_actor, SIGHTLINE_REASON_LEFT);
    assert_fog(world, 0, "ooooo");
    assert_fog(world, 1, ".---.");
    assert_true(sees(world, 1, passenger_actor));
    sightline_world_destroy(world);
}

static void a_reason_does_not_leak_an_unseen_spawn_or_removal(void **state)
{
    (void)state;
    sightline_world *world = flat_world(9, 1);
    sightline_actor scout = spawn(world, unit(0, 0, 0, 1));
    step(world);
    sightline_actor enemy = spawn(world, target(1, 5, 0));
    move_to(world, scout, 4, 0);
    step(world);
    assert_only_actor_delta(world, 0, enemy, SIGHTLINE_REASON_ENTERED);
    move_to(world, enemy, 8, 0);
    assert_ok(sightline_actor_remove(world, enemy));
    step(world);
    assert_only_actor_delta(world, 0, enemy, SIGHTLINE_REASON_LEFT);
    assert_only_actor_delta(world, 1, enemy, SIGHTLINE_REASON_REMOVED);
    sightline_world_destroy(world);
}

static size_t ghost_count(const sightline_world *world)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    assert_ok(sightline_team_ghosts(world, 0, &ghosts, &count));
    return count;
}

/* Team 0's scout sees a building at (6, 0) in frame 1, and walks away in frame 2. */
static sightline_world *world_with_ghost(sightline_actor *scout, sightline_actor *building)
{
    sightline_world *world = flat_world(9, 1);
    sightline_actor_options options = target(1, 6, 0);
    options.id = 42;
    options.width = 3;
    options.ghost = true;
    *building = spawn(world, options);
    *scout = spawn(world, unit(0, 4, 0, 1));
    step(world);
    move_to(world, *scout, 0, 0);
    step(world);
    return world;
}

static void the_ghost_of_a_building_that_dies_in_the_fog_stays_until_its_place_is_seen(void **state)
{
    (void)state;
    sightline_actor scout;
    sightline_actor building;
    sightline_world *world = world_with_ghost(&scout, &building);
    const sightline_ghost expected = {
        building, 42, 1, {6.5, 0.5}, {6, 0}, 1, 3, 1, SIGHTLINE_KIND_GROUND, 0};
    assert_int_equal(deltas_of(world, 0).ghosts_added_count, 1);
    assert_ghost_equal(sightline_ghost, deltas_of(world, 0).ghosts_added, &expected);

    assert_ok(sightline_actor_remove(world, building));
    step(world);
    assert_no_deltas(world, 0);
    assert_int_equal(ghost_count(world), 1);

    move_to(world, scout, 8, 0);
    step(world);
    assert_int_equal(deltas_of(world, 0).ghosts_dropped_count, 1);
    assert_ghost_equal(sightline_ghost, deltas_of(world, 0).ghosts_dropped, &expected);
    assert_int_equal(ghost_count(world), 0);
    sightline_world_destroy(world);
}

static void a_ghost_is_dropped_when_its_actor_is_seen_elsewhere(void **state)
{
    (void)state;
    sightline_actor scout;
    sightline_actor building;
    sightline_world *world = world_with_ghost(&scout, &building);
    move_to(world, building, 1, 0);
    step(world);
    assert_int_equal(ghost_count(world), 0);

    move_to(world, building, 6, 0);
    step(world);
    assert_only_actor_delta(world, 0, building, SIGHTLINE_REASON_LEFT);
    assert_int_equal(ghost_count(world), 0); /* The team sees that the last cell is empty. */
    sightline_world_destroy(world);
}

static void exploring_and_forgetting_change_only_what_is_explored(void **state)
{
    (void)state;
    sightline_actor scout;
    sightline_actor building;
    sightline_world *world = world_with_ghost(&scout, &building);
    assert_ok(sightline_team_forget(world, 0));
    assert_ok(sightline_team_explore_all(world, 0));
    step(world);
    assert_fog(world, 0, "oo-------");
    assert_true(deltas_of(world, 0).explored_all);
    assert_ok(sightline_team_forget(world, 0));
    step(world);
    assert_fog(world, 0, "oo.......");
    assert_true(deltas_of(world, 0).explored_forgotten);
    assert_int_equal(ghost_count(world), 1);
    sightline_world_destroy(world);
}

static void a_spectator_sees_everything_and_shares_none_of_it(void **state)
{
    (void)state;
    sightline_world *world = three_team_world(3);
    sightline_actor_options options = target(2, 1, 0);
    options.stealth = true;
    sightline_actor spy = spawn(world, options);
    assert_ok(sightline_team_reveal_all(world, 0, true));
    assert_ok(sightline_team_share(world, 0, 1, true));
    step(world);
    assert_fog(world, 0, "ooo");
    assert_true(sees(world, 0, spy));
    assert_no_deltas(world, 1);
    assert_ok(sightline_team_reveal_all(world, 0, false));
    step(world);
    assert_fog(world, 0, "---");
    assert_only_actor_delta(world, 0, spy, SIGHTLINE_REASON_LEFT);
    sightline_world_destroy(world);
}

static void a_new_spectator_drops_the_ghost_of_a_submarine_in_a_visible_cell(void **state)
{
    (void)state;
    sightline_world *world = flat_world(8, 1);
    spawn(world, unit(0, 0, 0, FAR));
    sightline_actor_options options = target(1, 6, 0);
    options.kinds = SIGHTLINE_KIND_UNDERWATER;
    options.ghost = true;
    assert_ok(sightline_actor_reveal(world, spawn(world, options), 0, 1));
    step(world);
    step(world);
    assert_int_equal(ghost_count(world), 1);
    sightline_actor submarine = deltas_of(world, 0).ghosts_added->actor;
    assert_ok(sightline_actor_remove(world, submarine));
    assert_ok(sightline_team_reveal_all(world, 0, true));
    step(world);
    assert_int_equal(ghost_count(world), 0);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_building_is_visible_by_its_corner),
        cmocka_unit_test(sharing_works_one_way_and_is_not_passed_on),
        cmocka_unit_test(shared_sight_ends_with_its_source_or_alliance_and_stays_explored),
        cmocka_unit_test(a_hide_delay_stops_flicker_at_the_edge_of_sight),
        cmocka_unit_test(two_reveals_to_one_team_last_until_the_later_one_ends),
        cmocka_unit_test(an_always_visible_actor_is_seen_even_off_the_map),
        cmocka_unit_test(a_passenger_does_not_see_or_block_and_is_hidden_at_once),
        cmocka_unit_test(a_reason_does_not_leak_an_unseen_spawn_or_removal),
        cmocka_unit_test(
            the_ghost_of_a_building_that_dies_in_the_fog_stays_until_its_place_is_seen),
        cmocka_unit_test(a_ghost_is_dropped_when_its_actor_is_seen_elsewhere),
        cmocka_unit_test(a_new_spectator_drops_the_ghost_of_a_submarine_in_a_visible_cell),
        cmocka_unit_test(exploring_and_forgetting_change_only_what_is_explored),
        cmocka_unit_test(a_spectator_sees_everything_and_shares_none_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
