/* Tests that the searches for the viewers of an edit or a cell, which visit only nearby buckets,
 * miss no viewer. */
#include "support/random.h"
#include "support/testing.h"
#include "world/helpers.h"

enum { SIDE = 512 };

/* The self-check in `step` compares every footprint with a recomputed one. */
static void an_edit_on_a_large_map_reaches_all_who_see_it_and_few_others(void **state)
{
    (void)state;
    rng random = rng_for_test(8100);
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.senses[6] = (sightline_sense){.model = SIGHTLINE_MODEL_LEVELS,
                                          .finds = SIGHTLINE_KIND_GROUND,
                                          .coarseness = 2,
                                          .with_sight = true};
    sightline_world *world = create_world(options);
    for (uint32_t i = 0; i < 900; i++) {
        uint32_t side = i < 150 ? 70 : SIDE;
        sightline_cell cell = {(int32_t)rng_below(&random, side),
                               (int32_t)rng_below(&random, side)};
        int32_t reach = (int32_t)rng_below(&random, 120);
        if (i % 5 == 0) {
            add_source(world, fixed_source(SIGHTLINE_SENSE_SIGHT, 0, cell, reach));
        } else if (i % 5 == 1) {
            add_source(world, attached_source(SIGHTLINE_SENSE_DETECT,
                                              spawn(world, target(0, cell.x, cell.y)), 4 * reach));
        } else {
            spawn(world, unit(0, cell.x, cell.y, reach));
        }
    }
    step(world);
    for (uint32_t frame = 0; frame < 8; frame++) {
        int32_t x = (int32_t)rng_below(&random, 64);
        int32_t y = (int32_t)rng_below(&random, 64);
        assert_ok(
            sightline_terrain_height(world, (sightline_rect){x, y, x + 2, y + 1}, 10 + frame));
        step(world);
        assert_in_range(stats_of(world).footprints_computed, 1, 100);
    }
    sightline_world_destroy(world);
}

static size_t viewers_of(const sightline_world *world, int32_t x, int32_t y)
{
    size_t count = 0;
    assert_ok(sightline_cell_viewers(world, (sightline_cell){x, y}, NULL, 0, &count));
    return count;
}

static void viewers_are_found_as_the_longest_sight_comes_and_goes(void **state)
{
    (void)state;
    sightline_world *world = flat_world(SIDE, 8);
    sightline_actor first = spawn(world, unit(0, 0, 0, 200 * 200));
    sightline_actor second = spawn(world, unit(0, 0, 1, 200 * 200));
    spawn(world, unit(0, 0, 2, 100 * 100));
    step(world);
    assert_ok(sightline_actor_remove(world, first));
    step(world);
    assert_int_equal(viewers_of(world, 190, 0), 1);
    sightline_actor_options riding = sightline_actor_defaults();
    riding.passenger = true;
    assert_ok(sightline_actor_set(world, second, &riding, SIGHTLINE_SET_PASSENGER));
    step(world);
    assert_int_equal(viewers_of(world, 90, 0), 1);
    riding.passenger = false;
    assert_ok(sightline_actor_set(world, second, &riding, SIGHTLINE_SET_PASSENGER));
    step(world);
    assert_int_equal(viewers_of(world, 190, 0), 1);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_on_a_large_map_reaches_all_who_see_it_and_few_others),
        cmocka_unit_test(viewers_are_found_as_the_longest_sight_comes_and_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
