/* Tests targeting in small scenes with known answers. */
#include <math.h>

#include "world/helpers.h"

enum { MOST_TARGETS = 4 };

typedef struct found_targets {
    sightline_target targets[MOST_TARGETS];
    size_t count;
} found_targets;

static sightline_actor_options soldier(uint32_t team, double x, double y, double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = team;
    options.position = (sightline_point){x, y};
    options.sight = sight;
    return options;
}

static found_targets find(const sightline_world *world, sightline_asker asker, sightline_eyes eyes,
                          const sightline_filter *filter)
{
    found_targets found;
    assert_ok(sightline_actors_find_targets(world, &asker, 1, eyes, filter, found.targets,
                                            MOST_TARGETS, &found.count));
    return found;
}

static void assert_target(sightline_target found, sightline_actor actor, double distance,
                          bool contact)
{
    assert_int_equal(found.actor.bits, actor.bits);
    assert_true(found.distance == distance);
    assert_int_equal(found.contact, contact);
}

static void a_melee_unit_finds_the_building_that_it_touches(void **state)
{
    (void)state;
    sightline_world *world = flat_world(64, 64);
    /* The building covers the cells from 16 to 23 along both axes. */
    sightline_actor_options options = soldier(1, 20, 20, 0);
    options.width = options.height = 8;
    sightline_actor building = spawn(world, options);
    sightline_asker sword = {spawn(world, soldier(0, 24.5, 20, 2)), 1, 0};
    step(world);
    assert_int_equal(find(world, sword, SIGHTLINE_EYES_OWN, NULL).count, 0);

    sightline_filter filter = sightline_filter_defaults();
    filter.to_edge = true;
    found_targets found = find(world, sword, SIGHTLINE_EYES_OWN, &filter);
    assert_int_equal(found.count, 1);
    assert_target(found.targets[0], building, 0.5, false);
    sightline_world_destroy(world);
}

static void a_radar_contact_is_a_target_marked_as_such(void **state)
{
    (void)state;
    sightline_world *world = flat_world(64, 8);
    sightline_asker gun = {spawn(world, soldier(0, 0, 0, 5)), INFINITY, 0};
    add_source(world, attached_source(SIGHTLINE_SENSE_RADAR, gun.actor, 30 * 30));
    sightline_actor on_radar = spawn(world, soldier(1, 20, 0, 0));
    sightline_actor in_sight = spawn(world, soldier(1, 3, 0, 0));
    spawn(world, soldier(1, 40, 0, 0));
    step(world);
    sightline_filter filter = sightline_filter_defaults();
    filter.contacts = true;
    for (sightline_eyes eyes = SIGHTLINE_EYES_OWN; eyes <= SIGHTLINE_EYES_TEAM; eyes++) {
        assert_int_equal(find(world, gun, eyes, NULL).count, 1);
        found_targets found = find(world, gun, eyes, &filter);
        assert_int_equal(found.count, 2);
        assert_target(found.targets[0], in_sight, 3, false);
        assert_target(found.targets[1], on_radar, 20, true);
    }
    sightline_world_destroy(world);
}

static void each_weapon_has_its_own_range_and_kinds(void **state)
{
    (void)state;
    sightline_world *world = flat_world(32, 32);
    sightline_actor tank = spawn(world, soldier(0, 10, 10, 12));
    sightline_actor infantry = spawn(world, soldier(1, 13, 14, 0));
    sightline_actor_options options = soldier(1, 18, 10, 0);
    options.kinds = SIGHTLINE_KIND_AIR;
    sightline_actor aircraft = spawn(world, options);
    step(world);
    const sightline_asker weapons[] = {
        {tank, 5, 0}, {tank, 4.99, 0}, {tank, 0, 0}, {tank, INFINITY, SIGHTLINE_KIND_AIR}};
    sightline_target targets[COUNT_OF(weapons)];
    size_t counts[COUNT_OF(weapons)];
    assert_ok(sightline_actors_find_targets(world, weapons, COUNT_OF(weapons), SIGHTLINE_EYES_OWN,
                                            NULL, targets, 1, counts));
    assert_memory_equal(counts, ((size_t[]){1, 0, 0, 1}), sizeof counts);
    assert_target(targets[0], infantry, 5, false);
    assert_target(targets[3], aircraft, 8, false);

    assert_ok(sightline_actor_move(world, infantry, (sightline_point){10, 10}));
    step(world);
    found_targets found = find(world, weapons[2], SIGHTLINE_EYES_OWN, NULL);
    assert_int_equal(found.count, 1);
    assert_target(found.targets[0], infantry, 0, false);
    sightline_world_destroy(world);
}

static void a_target_is_read_as_of_the_last_frame_while_a_step_runs(void **state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= 2; threads++) {
        sightline_world_options world_options = sightline_world_defaults(32, 32);
        world_options.threads = threads;
        sightline_world *world = create_world(world_options);
        sightline_actor enemy = spawn(world, soldier(1, 3, 4, 0));
        step(world);
        assert_ok(sightline_actor_move(world, enemy, (sightline_point){20, 21}));

        sightline_actor_options options = sightline_actor_defaults();
        assert_ok(sightline_world_begin(world));
        assert_ok(sightline_actor_get(world, enemy, &options));
        assert_true(options.position.x == 3 && options.position.y == 4);
        assert_ok(sightline_world_end(world));
        assert_ok(sightline_actor_get(world, enemy, &options));
        assert_true(options.position.x == 20 && options.position.y == 21);
        sightline_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_melee_unit_finds_the_building_that_it_touches),
        cmocka_unit_test(a_radar_contact_is_a_target_marked_as_such),
        cmocka_unit_test(each_weapon_has_its_own_range_and_kinds),
        cmocka_unit_test(a_target_is_read_as_of_the_last_frame_while_a_step_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
