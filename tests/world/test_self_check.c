/* Tests that sightline_world_check finds damage. Each test flips one bit in data that the check
 * recomputes. */
#include "matrix/matrix_state.h"
#include "world/helpers.h"
#include "world/world.h"

#include <string.h>

enum { SIDE = 40, X = 10, Y = 10 };

/* Slot 0 is of team 0 and sees slot 1, which is of team 1. Slot 2 is only a contact of team 0. */
static int set_up(void **state)
{
    sightline_world *world = flat_world(SIDE, SIDE);
    sightline_pair_options pairs = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &pairs));
    sightline_actor viewer = spawn(world, unit(0, X, Y, 25));
    spawn(world, target(1, X + 1, Y));
    spawn(world, target(1, X + 20, Y));
    add_source(world, attached_source(SIGHTLINE_SENSE_RADAR, viewer, FAR));
    step(world);
    *state = world;
    return 0;
}

static int tear_down(void **state)
{
    sightline_world_destroy(*state);
    return 0;
}

/* Flips the lowest bit at `address`, expects a fault that contains `expected`, and restores the
 * bit. */
static void assert_damage_found(sightline_world *world, void *address, const char *expected)
{
    const char *fault = NULL;
    *(uint8_t *)address ^= 1;
    sightline_status status = sightline_world_check(world, &fault);
    *(uint8_t *)address ^= 1;
    assert_status(status, SIGHTLINE_ERROR_DAMAGED);
    if (strstr(fault, expected) == NULL) {
        fail_msg("expected \"%s\" in \"%s\"", expected, fault);
    }
    assert_ok(sightline_world_check(world, &fault));
    assert_null(fault);
}

static void a_wrong_spatial_index_or_actor_hash_is_found(void **state)
{
    sightline_world *world = *state;
    sl_bucket *bucket = &world->index.tiles[0].contents->buckets[0];
    assert_damage_found(world, sl_bucket_entries(bucket).cells, "listed where it does not stand");
    assert_damage_found(world, &bucket->summary.radius, "a bucket's summary");
    assert_damage_found(world, &world->actors.hash, "hash is not that of the actors");

    const char *fault = NULL;
    bucket->count = 0;
    bucket->summary = (sl_spatial_summary){0};
    assert_status(sightline_world_check(world, &fault), SIGHTLINE_ERROR_DAMAGED);
    assert_string_equal(fault, "an actor is not listed where it stands");
}

static void a_wrong_footprint_counter_or_cell_is_found(void **state)
{
    sightline_world *world = *state;
    const sl_sense_grid *field = &world->fog.counters.senses[SIGHTLINE_SENSE_SIGHT];
    sl_fog_patch *patch =
        &sl_cells_find_tile(&world->fog.cells, 0, 0)->patches[sl_cell_patch(X, Y)];
    assert_damage_found(world, world->footprints.by_slot[0].words, "a stored footprint");
    assert_damage_found(world, sl_find_tile(field, 0, 0)->lowest.planes[3][2], "a counter");
    assert_damage_found(world, field->coverage[0]->patches[0], "covered with no footprint");
    assert_damage_found(world, &patch->visible, "a team's visible cells");
    assert_damage_found(world, &patch->explored, "not explored");
    assert_damage_found(world, &world->fog.cells.hash, "hash is not that of the fog");
}

static void a_wrong_visibility_of_an_actor_is_found(void **state)
{
    sightline_world *world = *state;
    assert_damage_found(world, &world->fog.visibility.seen.now[1], "the teams that see an actor");
    assert_damage_found(world, &world->fog.visibility.contact.now[2], "an actor's contacts");
    assert_damage_found(world, &world->fog.actor_deltas.hash, "hash is not that of the fog");
    assert_damage_found(world, &world->fog.ghosts.hash, "hash is not that of the fog");
}

static void a_wrong_matrix_is_found(void **state)
{
    sightline_world *world = *state;
    assert_damage_found(world, &world->matrix->stats.pairs, "do not add up to the pairs");
    assert_damage_found(world, &world->matrix->deltas.hash, "do not add up to the pairs");

    sightline_world *stored = flat_world(SIDE, SIDE);
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.range = SIGHTLINE_PAIR_RANGE_ALL;
    assert_ok(sightline_pairs_enable(stored, &pairs));
    spawn(stored, unit(0, X, Y, 25));
    spawn(stored, target(1, X + 1, Y));
    step(stored);
    assert_damage_found(stored, &stored->matrix->schedule.totals.pairs, "the matrix's queue");
    assert_damage_found(stored, &stored->matrix->deltas.hash, "the matrix's hash");
    sightline_world_destroy(stored);
}

#define DAMAGE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DAMAGE_TEST(a_wrong_spatial_index_or_actor_hash_is_found),
        DAMAGE_TEST(a_wrong_footprint_counter_or_cell_is_found),
        DAMAGE_TEST(a_wrong_visibility_of_an_actor_is_found),
        DAMAGE_TEST(a_wrong_matrix_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
