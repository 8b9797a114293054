/* Tests code paths that the random games do not reach. */
#include "world/helpers.h"

static void an_area_with_more_buckets_than_actors_lists_only_those_inside(void **state)
{
    (void)state;
    sightline_world *world = flat_world(512, 512);
    sightline_actor far = spawn(world, target(0, 400, 400));
    spawn(world, target(0, 401, 400));
    spawn(world, target(1, 200, 200));
    spawn(world, target(0, -9, 5));
    sightline_actor near = spawn(world, target(0, 0, 0));
    step(world);

    sightline_actor found[5];
    size_t count = 0;
    assert_ok(sightline_team_actors_in_rect(world, 0, (sightline_rect){-20, -20, 400, 600}, NULL,
                                            found, COUNT_OF(found), &count));
    assert_int_equal(count, 2);
    assert_int_equal(found[0].bits, far.bits);
    assert_int_equal(found[1].bits, near.bits);
    assert_ok(sightline_team_actors_in_disc(world, 0, (sightline_point){0.5, 0.5}, 500, NULL, found,
                                            COUNT_OF(found), &count));
    assert_int_equal(count, 1);
    assert_int_equal(found[0].bits, near.bits);
    assert_ok(
        sightline_actors_nearest_enemies(world, NULL, 0, SIGHTLINE_EYES_TEAM, NULL, NULL, 1, NULL));
    sightline_world_destroy(world);
}

static void grids_that_exceed_the_budget_are_not_reserved(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(4096, 4096);
    options.teams = SIGHTLINE_MAX_TEAMS;
    options.reserve_grids = true;
    sightline_world *world = NULL;
    assert_status(sightline_world_create(&options, &world), SIGHTLINE_ERROR_BUDGET);
    assert_null(world);
}

static void a_matrix_with_no_pace_or_an_unknown_option_stays_off(void **state)
{
    (void)state;
    sightline_world *world = flat_world(8, 8);
    sightline_pair_options good = sightline_pair_defaults();
    sightline_pair_options bad[] = {good, good, good, good};
    bad[0].response = 0;
    bad[1].range = (sightline_pair_range)2;
    bad[2].who = (sightline_pair_who)3;
    bad[3].rules = (sightline_pair_rules)2;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_status(sightline_pairs_enable(world, &bad[i]), SIGHTLINE_ERROR_ARGUMENT);
    }
    good.response = 0;
    good.budget = 1;
    assert_ok(sightline_pairs_enable(world, &good));
    sightline_world_destroy(world);
}

static void block_every_line(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b = checks[i].b_sees_a = false;
    }
}

static void a_loaded_matrix_tests_no_pair_until_it_has_its_callback(void **state)
{
    (void)state;
    sightline_world *saved = flat_world(8, 8);
    sightline_pair_options options = sightline_pair_defaults();
    options.line_of_sight = block_every_line;
    assert_ok(sightline_pairs_enable(saved, &options));
    sightline_actor a = spawn(saved, unit(0, 1, 1, 9));
    sightline_actor b = spawn(saved, unit(1, 2, 1, 9));
    step(saved);
    uint8_t save[4096];
    size_t size = 0;
    assert_ok(sightline_world_save(saved, NULL, 0, save, sizeof save, &size));
    sightline_world_destroy(saved);

    sightline_world *world = NULL;
    sightline_pair pair;
    assert_ok(sightline_world_load(save, size, NULL, &world));
    assert_status(sightline_pair_check_now(world, a, b, 0, &pair), SIGHTLINE_ERROR_STATE);
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_pairs_set_callbacks(world, block_every_line, NULL, NULL));
    step(world);
    assert_int_equal(sightline_world_frame(world), 2);
    assert_ok(sightline_pair_check_now(world, a, b, 0, &pair));
    assert_false(pair.visible);
    assert_ok(sightline_pair_check_now(world, a, a, 0, &pair));
    assert_true(pair.visible);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_with_more_buckets_than_actors_lists_only_those_inside),
        cmocka_unit_test(grids_that_exceed_the_budget_are_not_reserved),
        cmocka_unit_test(a_matrix_with_no_pace_or_an_unknown_option_stays_off),
        cmocka_unit_test(a_loaded_matrix_tests_no_pair_until_it_has_its_callback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
