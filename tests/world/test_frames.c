/* Tests the deltas from frame to frame, and the cases in which incremental fog typically goes
 * wrong. */
#include <stdlib.h>

#include "world/helpers.h"

static void cell_deltas_are_masks_of_eight_by_eight_cells_in_rows(void **state)
{
    (void)state;
    sightline_world *world = flat_world(20, 20);
    sightline_actor actor = spawn(world, unit(0, 1, 10, 0));
    step(world);
    move_to(world, actor, 17, 2);
    step(world);
    const sightline_cell_delta expected[] = {{16, 0, UINT64_C(1) << 17, 0, UINT64_C(1) << 17},
                                             {0, 8, 0, UINT64_C(1) << 17, 0}};
    assert_int_equal(deltas_of(world, 0).cell_count, 2);
    assert_memory_equal(deltas_of(world, 0).cells, expected, sizeof expected);
    sightline_world_destroy(world);
}

static void only_net_changes_are_reported(void **state)
{
    (void)state;
    sightline_world *world = flat_world(9, 1);
    sightline_actor left = spawn(world, unit(0, 1, 0, 1));
    sightline_actor right = spawn(world, unit(0, 7, 0, 1));
    step(world);
    move_to(world, left, 4, 0);
    move_to(world, left, 7, 0);
    move_to(world, right, 1, 0);
    assert_ok(sightline_actor_remove(world, spawn(world, unit(0, 4, 0, 1))));
    step(world);
    assert_no_deltas(world, 0);
    assert_fog(world, 0, "ooo...ooo");
    sightline_world_destroy(world);
}

static void an_id_that_is_spawned_again_is_another_actor(void **state)
{
    (void)state;
    sightline_world *world = flat_world(3, 1);
    sightline_actor_options options = target(0, 1, 0);
    options.id = 7;
    sightline_actor old = spawn(world, options);
    step(world);
    assert_ok(sightline_actor_remove(world, old));
    sightline_actor again = spawn(world, options);
    step(world);
    sightline_deltas deltas = deltas_of(world, 0);
    assert_int_equal(deltas.hidden_count, 1);
    assert_int_equal(deltas.shown_count, 1);
    assert_int_equal(deltas.hidden->id, 7);
    assert_int_equal(deltas.shown->id, 7);
    assert_int_equal(deltas.hidden->actor.bits, old.bits);
    assert_int_equal(deltas.shown->actor.bits, again.bits);
    assert_int_not_equal(old.bits, again.bits);
    sightline_world_destroy(world);
}

static sightline_actor *spawn_crowd(sightline_world *world, size_t count)
{
    sightline_actor *crowd = zeroed(count, sizeof *crowd);
    for (size_t i = 0; i < count; i++) {
        crowd[i] = spawn(world, unit(0, 1, 0, 1));
    }
    return crowd;
}

/* The first removal leaves 65,536 actors, for which a 16-bit counter would read zero. */
static void seventy_thousand_in_one_cell_cover_it_until_the_last_has_gone(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    sightline_actor *crowd = spawn_crowd(world, 70000);
    assert_ok(sightline_world_step(world));
    assert_ok(sightline_actors_remove(world, crowd + 65536, 70000 - 65536));
    step(world);
    assert_fog(world, 0, "ooo..");
    for (size_t i = 1; i < 65536; i++) {
        move_to(world, crowd[i], 4, 0);
    }
    assert_ok(sightline_world_step(world));
    assert_fog(world, 0, "ooooo");
    assert_ok(sightline_actor_remove(world, crowd[0]));
    assert_ok(sightline_world_step(world));
    assert_fog(world, 0, "---oo");
    assert_ok(sightline_actors_remove(world, crowd + 1, 65535));
    step(world);
    assert_fog(world, 0, "-----");
    free(crowd);
    sightline_world_destroy(world);
}

static void fifty_thousand_removals_are_reported_in_order_and_recompute_nothing(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    sightline_actor *crowd = spawn_crowd(world, 50000);
    spawn(world, unit(1, 2, 0, 1));
    assert_ok(sightline_world_step(world));
    for (size_t i = 0; i < 50000; i++) {
        assert_ok(sightline_actor_remove(world, crowd[i * 7 % 50000]));
    }
    step(world);
    sightline_deltas deltas = deltas_of(world, 1);
    assert_int_equal(deltas.hidden_count, 50000);
    for (size_t i = 0; i < 50000; i++) {
        assert_int_equal(deltas.hidden[i].actor.bits, crowd[i].bits);
    }
    assert_int_equal(stats_of(world).footprints_computed, 0);
    free(crowd);
    sightline_world_destroy(world);
}

static void no_cell_stays_visible_after_a_wall_is_built_and_the_actor_leaves(void **state)
{
    (void)state;
    sightline_world *world = flat_world(9, 1);
    sightline_actor actor = spawn(world, unit(0, 0, 0, 9));
    step(world);
    assert_ok(sightline_terrain_wall(world, one_cell(1, 0), 0));
    step(world);
    assert_fog(world, 0, "oo--.....");
    assert_ok(sightline_terrain_clear(world, one_cell(1, 0)));
    move_to(world, actor, 8, 0);
    step(world);
    assert_fog(world, 0, "----.oooo");
    move_to(world, actor, 0, 0);
    step(world);
    assert_fog(world, 0, "oooo.----");
    sightline_world_destroy(world);
}

static void a_door_that_opens_shows_the_room_to_an_actor_that_never_moves(void **state)
{
    (void)state;
    sightline_world *world = picture_world(".#..#.");
    spawn(world, unit(0, 0, 0, FAR));
    sightline_actor inside = spawn(world, target(1, 3, 0));
    step(world);
    assert_fog(world, 0, "oo....");
    assert_ok(sightline_terrain_clear(world, one_cell(1, 0)));
    step(world);
    assert_fog(world, 0, "ooooo.");
    assert_only_actor_delta(world, 0, inside, SIGHTLINE_REASON_ENTERED);
    sightline_world_destroy(world);
}

static void an_actor_that_changes_team_and_moves_sees_for_the_new_team_alone(void **state)
{
    (void)state;
    sightline_world *world = flat_world(7, 1);
    sightline_actor actor = spawn(world, unit(0, 1, 0, 1));
    step(world);
    sightline_actor_options captured = target(1, 0, 0);
    assert_ok(sightline_actor_set(world, actor, &captured, SIGHTLINE_SET_TEAM));
    move_to(world, actor, 3, 0);
    step(world);
    assert_fog(world, 0, "---....");
    assert_fog(world, 1, "..ooo..");
    assert_only_actor_delta(world, 0, actor, SIGHTLINE_REASON_LEFT);
    assert_only_actor_delta(world, 1, actor, SIGHTLINE_REASON_ENTERED);
    sightline_world_destroy(world);
}

static void an_enemy_that_comes_and_goes_in_sight_is_reported_at_once(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    spawn(world, unit(0, 0, 0, 4));
    step(world);
    sightline_actor enemy = spawn(world, target(1, 2, 0));
    step(world);
    assert_only_actor_delta(world, 0, enemy, SIGHTLINE_REASON_SPAWNED);
    assert_ok(sightline_actor_remove(world, enemy));
    step(world);
    assert_only_actor_delta(world, 0, enemy, SIGHTLINE_REASON_REMOVED);
    sightline_world_destroy(world);
}

static void an_enemy_that_comes_and_goes_in_the_fog_is_never_reported(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    spawn(world, unit(0, 0, 0, 4));
    step(world);
    sightline_actor enemy = spawn(world, unit(1, 3, 0, FAR));
    step(world);
    assert_no_deltas(world, 0);
    assert_ok(sightline_actor_remove(world, enemy));
    step(world);
    assert_no_deltas(world, 0);
    sightline_world_destroy(world);
}

static void an_aircraft_far_off_the_map_reveals_no_edge(void **state)
{
    (void)state;
    static const sightline_point away[] = {{-2, 0},   {6, 0},      {2, 2},          {-1e9, -1e9},
                                           {1e18, 0}, {0, -1e300}, {4294967298., 0}};
    sightline_world *world = flat_world(5, 1);
    sightline_actor_options options = unit(0, 2, 0, FAR);
    options.flying = true;
    sightline_actor aircraft = spawn(world, options);
    spawn(world, unit(1, 0, 0, FAR));
    for (size_t i = 0; i < COUNT_OF(away); i++) {
        assert_ok(sightline_actor_move(world, aircraft, away[i]));
        step(world);
        assert_fog(world, 0, ".....");
        assert_true(sees(world, 0, aircraft));
        assert_false(sees(world, 1, aircraft));
    }
    move_to(world, aircraft, 4, 0);
    step(world);
    assert_fog(world, 0, "ooooo");
    assert_only_actor_delta(world, 1, aircraft, SIGHTLINE_REASON_ENTERED);
    sightline_world_destroy(world);
}

static void only_actors_whose_cell_changed_are_recomputed(void **state)
{
    (void)state;
    sightline_world *world = flat_world(40, 40);
    sightline_actor changes_cell = spawn(world, unit(0, 5, 5, 25));
    sightline_actor stays_in_cell = spawn(world, unit(0, 6, 5, 25));
    spawn(world, unit(1, 7, 5, 25));
    step(world);
    assert_int_equal(stats_of(world).footprints_computed, 3);
    step(world);
    assert_int_equal(stats_of(world).footprints_computed, 0);
    move_to(world, changes_cell, 5, 6);
    assert_ok(sightline_actor_move(world, stays_in_cell, (sightline_point){6.9, 5.1}));
    assert_ok(sightline_team_share(world, 0, 1, true));
    step(world);
    assert_int_equal(stats_of(world).footprints_computed, 1);
    sightline_world_destroy(world);
}

static void only_actors_that_can_see_an_edit_are_recomputed(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(200, 200);
    options.model = SIGHTLINE_MODEL_TERRAIN;
    sightline_world *world = create_world(options);
    for (int32_t i = 0; i < 100; i++) {
        spawn(world, unit(0, 10 + 20 * (i % 10), 10 + 20 * (i / 10), 36));
    }
    step(world);
    for (int32_t i = 0; i < 10; i++) {
        assert_ok(sightline_terrain_height(world, one_cell(12 + 20 * i, 50), 9));
        assert_ok(sightline_terrain_height(world, one_cell(20 * i, 100), 9));
        step(world);
        assert_int_equal(stats_of(world).footprints_computed, 1);
        assert_int_equal(fog_at(world, 0, 14 + 20 * i, 50), SIGHTLINE_FOG_EXPLORED);
    }
    sightline_world_destroy(world);
}

static void a_refresh_applies_commands_and_advances_no_timer(void **state)
{
    (void)state;
    sightline_world *world = flat_world(7, 1);
    sightline_actor actor = spawn(world, unit(0, 0, 0, 0));
    sightline_source_options flare =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){6, 0}, 0);
    flare.frames = 1;
    add_source(world, flare);
    step(world);
    move_to(world, actor, 3, 0);
    assert_ok(sightline_world_refresh(world));
    assert_int_equal(sightline_world_frame(world), 1);
    assert_int_equal(deltas_of(world, 0).cells->shown, 1 << 3);
    assert_fog(world, 0, "-..o..o");
    step(world);
    assert_fog(world, 0, "-..o..-");
    sightline_world_destroy(world);
}

static void a_timer_set_during_a_step_counts_from_the_next(void **state)
{
    (void)state;
    sightline_world *world = flat_world(3, 1);
    sightline_actor enemy = spawn(world, target(1, 0, 0));
    sightline_source_options flare =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){2, 0}, 0);
    flare.frames = 1;
    assert_ok(sightline_world_begin(world));
    add_source(world, flare);
    assert_ok(sightline_actor_reveal(world, enemy, 0, 1));
    assert_ok(sightline_world_end(world));
    assert_no_deltas(world, 0);
    step(world);
    assert_fog(world, 0, "..o");
    assert_true(sees(world, 0, enemy));
    step(world);
    assert_fog(world, 0, "..-");
    assert_false(sees(world, 0, enemy));
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cell_deltas_are_masks_of_eight_by_eight_cells_in_rows),
        cmocka_unit_test(only_net_changes_are_reported),
        cmocka_unit_test(an_id_that_is_spawned_again_is_another_actor),
        cmocka_unit_test(seventy_thousand_in_one_cell_cover_it_until_the_last_has_gone),
        cmocka_unit_test(fifty_thousand_removals_are_reported_in_order_and_recompute_nothing),
        cmocka_unit_test(no_cell_stays_visible_after_a_wall_is_built_and_the_actor_leaves),
        cmocka_unit_test(a_door_that_opens_shows_the_room_to_an_actor_that_never_moves),
        cmocka_unit_test(an_actor_that_changes_team_and_moves_sees_for_the_new_team_alone),
        cmocka_unit_test(an_enemy_that_comes_and_goes_in_sight_is_reported_at_once),
        cmocka_unit_test(an_enemy_that_comes_and_goes_in_the_fog_is_never_reported),
        cmocka_unit_test(an_aircraft_far_off_the_map_reveals_no_edge),
        cmocka_unit_test(only_actors_whose_cell_changed_are_recomputed),
        cmocka_unit_test(only_actors_that_can_see_an_edit_are_recomputed),
        cmocka_unit_test(a_refresh_applies_commands_and_advances_no_timer),
        cmocka_unit_test(a_timer_set_during_a_step_counts_from_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
