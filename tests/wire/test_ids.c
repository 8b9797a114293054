/* These tests check wire ids: how long they last, their order, their memory, and how they are
 * loaded from a save. */
#include <stdlib.h>

#include "base/key_sort.h"
#include "save/sections.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/testing.h"
#include "wire/packets.h"

typedef struct id_fixture {
    sightline_world *world;
    sightline_actor scout;
} id_fixture;

static sightline_actor spawn(sightline_world *world, uint32_t team, double x, uint64_t id)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.team = team;
    options.position.x = x;
    options.sight = team == 0 ? 5 : 0;
    options.ghost = true;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

/* Creates a world whose scout stands at x = 0, and gets wire id 1. */
static id_fixture fixture_create(sightline_allocator allocator)
{
    sightline_world_options options = sightline_world_defaults(40, 1);
    options.threads = 1;
    options.allocator = allocator;
    id_fixture fixture;
    assert_ok(sightline_world_create(&options, &fixture.world));
    fixture.scout = spawn(fixture.world, 0, 0, 0);
    assert_ok(sightline_world_step(fixture.world));
    return fixture;
}

static void walk_to(id_fixture fixture, double x)
{
    assert_ok(sightline_actor_move(fixture.world, fixture.scout, (sightline_point){x, 0}));
    assert_ok(sightline_world_step(fixture.world));
}

static uint64_t id_of(id_fixture fixture, sightline_actor actor)
{
    uint64_t id = 0;
    sightline_status status = sightline_wire_id(fixture.world, 0, actor, &id);
    assert_status(status, id == 0 ? SIGHTLINE_ERROR_HANDLE : SIGHTLINE_OK);
    return id;
}

static void an_id_passes_to_the_ghost_and_is_never_used_again(void **state)
{
    (void)state;
    id_fixture fixture = fixture_create((sightline_allocator){0});
    sightline_view *view = view_for(fixture.world, 0);
    sightline_actor tower = spawn(fixture.world, 1, 3, 1);
    walk_to(fixture, 0);
    assert_int_equal(id_of(fixture, tower), 2);

    walk_to(fixture, 30);
    deliver(view, packet_of(fixture.world, 0));
    sightline_actor found;
    bool ghost = false;
    assert_int_equal(id_of(fixture, tower), 0);
    assert_status(sightline_wire_actor(fixture.world, 0, 2, &found, NULL), SIGHTLINE_ERROR_HANDLE);
    assert_ok(sightline_wire_actor(fixture.world, 0, 2, &found, &ghost));
    assert_true(ghost && found.bits == tower.bits);

    walk_to(fixture, 0);
    deliver(view, packet_of(fixture.world, 0));
    assert_int_equal(id_of(fixture, tower), 3);
    assert_status(sightline_wire_actor(fixture.world, 0, 2, &found, &ghost),
                  SIGHTLINE_ERROR_HANDLE);
    assert_int_equal(state_of(view).lost.ghosts[0].id, 2);
    assert_int_equal(state_of(view).lost.ghosts[0].cell.x, 3);

    walk_to(fixture, 1);
    walk_to(fixture, 2);
    assert_int_equal(id_of(fixture, tower), 3);
    assert_int_equal(id_of(fixture, fixture.scout), 1);
    sightline_view_destroy(view);
    sightline_world_destroy(fixture.world);
}

static void ids_are_ordered_by_position_and_then_by_the_games_id(void **state)
{
    (void)state;
    enum { CROWD = 70000 };
    id_fixture fixture = fixture_create((sightline_allocator){0});
    assert_int_equal(id_of(fixture, fixture.scout), 1);
    sightline_actor *crowd = zeroed(CROWD, sizeof *crowd);
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd[i] = spawn(fixture.world, 1, 2.5, CROWD - i);
    }
    sightline_actor nearer = spawn(fixture.world, 1, 2.25, CROWD + 1);
    walk_to(fixture, 0);
    assert_int_equal(id_of(fixture, nearer), 2);
    for (uint32_t i = 0; i < CROWD; i++) {
        assert_int_equal(id_of(fixture, crowd[i]), 2 + CROWD - i);
    }
    free(crowd);
    sightline_world_destroy(fixture.world);
}

static void a_steady_game_allocates_nothing_for_its_packets(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    id_fixture fixture = fixture_create(counting_allocator_use(&counter));
    sightline_view_options options = sightline_view_defaults(40, 1, 0);
    options.allocator = counting_allocator_use(&counter);
    sightline_view *view = NULL;
    assert_ok(sightline_view_create(&options, &view));
    for (uint32_t x = 0; x < 40; x++) {
        spawn(fixture.world, 1, x, x);
    }
    for (uint32_t frame = 0; frame < 1000; frame++) {
        counting_allocator_refuse(&counter, 0, frame < 100 ? 0 : UINT32_MAX);
        walk_to(fixture, frame * 7 % 40);
        deliver(view, packet_of(fixture.world, 0));
    }
    assert_true(state_of(view).gained.actors[0].id > 5000);
    sightline_view_destroy(view);
    sightline_world_destroy(fixture.world);
    assert_all_released(&counter);
}

typedef struct number_list {
    uint64_t numbers[8];
    size_t count;
} number_list;

/* Loads the numbers as saved ids, into a world where team 0 sees its scout and one other
 * actor. */
static sightline_status load_ids(number_list from, uint64_t *scout_id)
{
    id_fixture fixture = fixture_create((sightline_allocator){0});
    spawn(fixture.world, 1, 3, 1);
    walk_to(fixture, 0);
    uint8_t bytes[COUNT_OF(from.numbers) * SL_LEB128_MAX_BYTES];
    uint8_t *end = bytes;
    for (size_t i = 0; i < from.count; i++) {
        end = sl_leb128_write(end, from.numbers[i]);
    }
    sightline_status status = sl_load_wire_ids(&(sl_reader){bytes, end, false}, fixture.world);
    *scout_id = status == SIGHTLINE_OK ? id_of(fixture, fixture.scout) : 0;
    sightline_world_destroy(fixture.world);
    return status;
}

static void invalid_saved_ids_are_refused(void **state)
{
    (void)state;
    const number_list cases[] = {
        {{1, 4, 1, 0, 2, 1}, 6},             /* The list of teams has no end. */
        {{3, 4, 1, 0, 2, 1, 0}, 7},          /* The team does not exist. */
        {{1, 4, 1, 0, 2, 1, 1}, 7},          /* A team comes twice. */
        {{1, 4, 1, 0, 2, 2, 0}, 7},          /* Two actors have the same id. */
        {{1, 4, 1, 0, 3, 1, 0}, 7},          /* An actor has the third id of two. */
        {{1, 4, 1, UINT64_MAX, 2, 1, 0}, 7}, /* The ids overflow. */
    };
    uint64_t id = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(load_ids(cases[i], &id), SIGHTLINE_ERROR_DAMAGED);
    }
    assert_ok(load_ids((number_list){{1, 4, 1, 0, 2, 1, 0}, 7}, &id));
    assert_int_equal(id, 7);
}

static int compare_words(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool has_lower_index(const void *items, uint32_t a, uint32_t b)
{
    (void)items;
    return a < b;
}

static void the_sort_agrees_with_qsort(void **state)
{
    (void)state;
    enum { MAX_COUNT = 300 };
    rng random = rng_for_test(1);
    for (int attempt = 0; attempt < 400; attempt++) {
        uint64_t words[2 * MAX_COUNT];
        uint64_t expected[MAX_COUNT];
        size_t count = rng_below(&random, attempt % 3 == 0 ? 30 : MAX_COUNT);
        uint32_t keys = UINT32_MAX >> rng_below(&random, 32);
        bool breaks_ties = rng_percent(&random, 50);
        for (size_t i = 0; i < count; i++) {
            size_t index = breaks_ties ? rng_below(&random, 1000) : i;
            expected[i] = words[i] = sl_sort_word((uint32_t)rng_next(&random) & keys, index);
        }
        sl_sort_words(words, count, breaks_ties ? has_lower_index : NULL, NULL);
        qsort(expected, count, sizeof *expected, compare_words);
        assert_memory_equal(words, expected, count * sizeof *words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_id_passes_to_the_ghost_and_is_never_used_again),
        cmocka_unit_test(ids_are_ordered_by_position_and_then_by_the_games_id),
        cmocka_unit_test(a_steady_game_allocates_nothing_for_its_packets),
        cmocka_unit_test(invalid_saved_ids_are_refused),
        cmocka_unit_test(the_sort_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
