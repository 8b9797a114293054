/* Tests senses and their sources, with small worked examples. */
#include "world/helpers.h"

static sightline_actor spawn_of_kind(sightline_world *world, int32_t x, uint32_t kinds)
{
    sightline_actor_options options = target(1, x, 0);
    options.kinds = kinds;
    return spawn(world, options);
}

static void stealth_needs_sight_and_a_detector_on_the_same_cell(void **state)
{
    (void)state;
    sightline_world *world = flat_world(9, 1);
    sightline_actor_options options = target(1, 4, 0);
    options.stealth = true;
    options.width = 3;
    sightline_actor spy = spawn(world, options);
    sightline_actor detector = spawn(world, target(0, 6, 0));
    add_source(world, attached_source(SIGHTLINE_SENSE_DETECT, detector, 1));
    step(world);
    assert_false(sees(world, 0, spy));
    assert_fog(world, 0, ".........");

    spawn(world, unit(0, 2, 0, 1));
    step(world);
    assert_false(sees(world, 0, spy));

    move_to(world, detector, 4, 0);
    step(world);
    assert_only_actor_delta(world, 0, spy, SIGHTLINE_REASON_ENTERED);
    sightline_world_destroy(world);
}

static void radar_without_sight_gives_contacts_and_lifts_no_fog(void **state)
{
    (void)state;
    sightline_world *world = picture_world("..##.9.........");
    add_source(world, attached_source(SIGHTLINE_SENSE_RADAR, spawn(world, target(0, 1, 0)), 100));
    sightline_actor_options options = target(1, 11, 0);
    options.stealth = true;
    sightline_actor enemy = spawn(world, options);
    step(world);
    assert_int_equal(deltas_of(world, 0).contacts_gained_count, 1);
    assert_true(has_contact(world, 0, enemy));
    assert_false(sees(world, 0, enemy));
    assert_fog(world, 0, "...............");

    move_to(world, enemy, 12, 0);
    step(world);
    assert_int_equal(deltas_of(world, 0).contacts_lost_count, 1);
    assert_false(has_contact(world, 0, enemy));
    sightline_world_destroy(world);
}

static void a_contact_ends_when_it_is_jammed_or_seen(void **state)
{
    (void)state;
    sightline_world *world = flat_world(16, 1);
    add_source(world, fixed_source(SIGHTLINE_SENSE_RADAR, 0, (sightline_cell){0, 0}, FAR));
    sightline_actor near = spawn(world, target(1, 7, 0));
    sightline_actor far = spawn(world, target(1, 8, 0));
    sightline_source jammer = add_source(world, attached_source(SIGHTLINE_SENSE_JAMMER, far, 0));
    step(world);
    assert_true(has_contact(world, 0, near));
    assert_false(has_contact(world, 0, far));

    assert_ok(sightline_source_remove(world, jammer));
    spawn(world, unit(0, 7, 0, 0));
    step(world);
    assert_false(has_contact(world, 0, near));
    assert_true(has_contact(world, 0, far));
    sightline_world_destroy(world);
}

static void an_air_target_is_seen_by_range_alone(void **state)
{
    (void)state;
    sightline_world *world = picture_world(".#9...");
    spawn(world, unit(0, 0, 0, 16));
    sightline_actor_options options = target(1, 4, 0);
    options.flying = true;
    sightline_actor watchtower = spawn(world, options);
    step(world);
    sightline_actor near = spawn_of_kind(world, 4, SIGHTLINE_KIND_AIR);
    sightline_actor far = spawn_of_kind(world, 5, SIGHTLINE_KIND_AIR);
    step(world);
    assert_true(sees(world, 0, near));
    assert_false(sees(world, 0, far));
    assert_false(sees(world, 0, watchtower));
    assert_fog(world, 0, "oo....");
    sightline_world_destroy(world);
}

static void only_sonar_finds_what_is_under_water(void **state)
{
    (void)state;
    sightline_world *world = flat_world(4, 1);
    sightline_actor ship = spawn(world, unit(0, 0, 0, FAR));
    sightline_actor submarine = spawn_of_kind(world, 2, SIGHTLINE_KIND_UNDERWATER);
    add_source(world, attached_source(SIGHTLINE_SENSE_RADAR, ship, FAR));
    step(world);
    assert_false(sees(world, 0, submarine) || has_contact(world, 0, submarine));
    add_source(world, attached_source(SIGHTLINE_SENSE_SONAR, ship, FAR));
    step(world);
    assert_true(has_contact(world, 0, submarine));
    sightline_world_destroy(world);
}

static void a_custom_sense_is_stopped_only_by_whole_coarse_walls(void **state)
{
    (void)state;
    const uint32_t warm = 1U << 20;
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.senses[7] = (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                                          .model = SIGHTLINE_MODEL_LEVELS,
                                          .finds = warm,
                                          .coarseness = 1};
    sightline_world *world = picture_world_with(options, "..##..##.. ..#...##..");
    add_source(world, fixed_source(7, 0, (sightline_cell){0, 0}, FAR));
    sightline_actor behind_gap = spawn_of_kind(world, 5, warm);
    sightline_actor behind_wall = spawn_of_kind(world, 8, warm);
    sightline_actor cold = spawn_of_kind(world, 1, SIGHTLINE_KIND_GROUND);
    step(world);
    assert_true(sees(world, 0, behind_gap));
    assert_false(sees(world, 0, behind_wall));
    assert_false(sees(world, 0, cold));
    sightline_world_destroy(world);
}

static void a_tracker_follows_an_enemy_and_is_removed_with_it(void **state)
{
    (void)state;
    sightline_world *world = flat_world(9, 1);
    sightline_actor enemy = spawn(world, target(1, 1, 0));
    sightline_source_options options = attached_source(SIGHTLINE_SENSE_SIGHT, enemy, 1);
    options.team = 0;
    sightline_source tracker = add_source(world, options);
    step(world);
    move_to(world, enemy, 6, 0);
    step(world);
    assert_fog(world, 0, "---..ooo.");
    assert_fog(world, 1, ".........");
    assert_ok(sightline_actor_remove(world, enemy));
    step(world);
    assert_fog(world, 0, "---..---.");
    assert_status(sightline_source_remove(world, tracker), SIGHTLINE_ERROR_HANDLE);
    sightline_world_destroy(world);
}

static void an_open_ended_reveal_lasts_until_it_is_removed(void **state)
{
    (void)state;
    sightline_world *world = picture_world(".#.#.");
    sightline_source_options options =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){2, 0}, 4);
    options.flying = true;
    sightline_source reveal = add_source(world, options);
    for (int frame = 0; frame < 300; frame++) {
        step(world);
    }
    assert_fog(world, 0, "ooooo");
    assert_ok(sightline_source_remove(world, reveal));
    step(world);
    assert_fog(world, 0, "-----");
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stealth_needs_sight_and_a_detector_on_the_same_cell),
        cmocka_unit_test(radar_without_sight_gives_contacts_and_lifts_no_fog),
        cmocka_unit_test(a_contact_ends_when_it_is_jammed_or_seen),
        cmocka_unit_test(an_air_target_is_seen_by_range_alone),
        cmocka_unit_test(only_sonar_finds_what_is_under_water),
        cmocka_unit_test(a_custom_sense_is_stopped_only_by_whole_coarse_walls),
        cmocka_unit_test(a_tracker_follows_an_enemy_and_is_removed_with_it),
        cmocka_unit_test(an_open_ended_reveal_lasts_until_it_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
