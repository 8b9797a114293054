/* Tests who counts as an enemy. */
#include "world/helpers.h"

static sightline_world *three_team_world(void)
{
    sightline_world_options options = sightline_world_defaults(30, 1);
    options.teams = 3;
    sightline_world *world = create_world(options);
    sightline_pair_options pairs = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &pairs));
    return world;
}

static void assert_nearest_enemy(const sightline_world *world, sightline_actor asker,
                                 sightline_actor expected)
{
    for (sightline_eyes eyes = SIGHTLINE_EYES_OWN; eyes <= SIGHTLINE_EYES_TEAM; eyes++) {
        sightline_target nearest;
        size_t count = 0;
        assert_ok(sightline_actor_nearest_enemies(world, asker, eyes, NULL, &nearest, 1, &count));
        assert_int_equal(count, 1);
        assert_int_equal(nearest.actor.bits, expected.bits);
    }
}

static void teams_are_allies_only_while_each_shares_with_the_other(void **state)
{
    (void)state;
    sightline_world *world = three_team_world();
    sightline_actor turret = spawn(world, unit(0, 0, 0, FAR));
    sightline_actor neighbour = spawn(world, target(1, 2, 0));
    sightline_actor raider = spawn(world, target(2, 9, 0));
    assert_ok(sightline_team_share(world, 1, 0, true));
    step(world);
    assert_nearest_enemy(world, turret, neighbour);

    assert_ok(sightline_team_share(world, 0, 1, true));
    step(world);
    assert_nearest_enemy(world, turret, raider);
    sightline_filter enemies = sightline_filter_defaults();
    enemies.enemies_only = true;
    size_t count = 0;
    assert_ok(sightline_team_actors_in_rect(world, 0, (sightline_rect){0, 0, 29, 0}, &enemies, NULL,
                                            0, &count));
    assert_int_equal(count, 1);

    assert_ok(sightline_team_share(world, 1, 0, false));
    step(world);
    assert_nearest_enemy(world, turret, neighbour);
    sightline_world_destroy(world);
}

static void a_passenger_that_the_team_sees_is_no_target(void **state)
{
    (void)state;
    sightline_world *world = three_team_world();
    sightline_actor turret = spawn(world, unit(0, 0, 0, FAR));
    sightline_actor_options carried = target(1, 1, 0);
    carried.passenger = true;
    sightline_actor passenger = spawn(world, carried);
    sightline_actor carrier = spawn(world, target(1, 2, 0));
    assert_ok(sightline_team_share(world, 1, 0, true));
    step(world);
    assert_true(sees(world, 0, passenger));
    assert_nearest_enemy(world, turret, carrier);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(teams_are_allies_only_while_each_shares_with_the_other),
        cmocka_unit_test(a_passenger_that_the_team_sees_is_no_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
