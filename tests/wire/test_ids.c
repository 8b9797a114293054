/* These tests check wire ids: how long they last, their order, their memory, and how they are
 * loaded from a save. */
#include <stdlib.h>

#include "base/key_sort.h"
#include "save/sections.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/testing.h"
#include "wire/corridor.h"

static void a_building_takes_back_the_id_of_its_ghost(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_view *view = view_for(scene.world, 0);
    sightline_actor tower = spawn_building(scene, 3, 1);
    walk_to(scene, 0);
    assert_int_equal(id_of(scene, tower), 2);

    walk_to(scene, 30);
    deliver(view, packet_of(scene.world, 0));
    sightline_actor found;
    bool ghost = false;
    assert_int_equal(id_of(scene, tower), 0);
    assert_status(sightline_wire_actor(scene.world, 0, 2, &found, NULL), SIGHTLINE_ERROR_HANDLE);
    assert_ok(sightline_wire_actor(scene.world, 0, 2, &found, &ghost));
    assert_true(ghost && found.bits == tower.bits);

    walk_to(scene, 0);
    deliver(view, packet_of(scene.world, 0));
    assert_ok(sightline_wire_actor(scene.world, 0, 2, &found, &ghost));
    assert_true(!ghost && found.bits == tower.bits);
    assert_int_equal(state_of(view).lost.ghosts[0].id, 2);
    assert_int_equal(state_of(view).lost.ghosts[0].cell.x, 3);
    assert_int_equal(state_of(view).gained.actors[0].id, 2);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

static void a_unit_that_was_out_of_sight_between_two_packets_gets_a_new_id(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_actor unit = spawn_unit(scene, 3, 1);
    walk_to(scene, 0);
    free(packet_of(scene.world, 0).bytes);
    walk_to(scene, 30);
    walk_to(scene, 0);
    walk_to(scene, 30);
    walk_to(scene, 0);
    sightline_wire_state ids = ids_of(scene.world, 0);
    assert_true(ids.lost.actor_count == 1 && ids.lost.actors[0].wire_id == 2);
    assert_true(ids.gained.actor_count == 1 && ids.gained.actors[0].wire_id == 3);
    assert_int_equal(actor_of(scene, 2), 0);
    assert_int_equal(actor_of(scene, 3), unit.bits);
    sightline_world_destroy(scene.world);
}

static void assert_entry(sightline_wire_entry entry, sightline_wire_entry expected)
{
    assert_memory_equal(&entry, &expected, sizeof entry);
}

static void one_call_names_the_visible_the_dead_the_hidden_and_the_ghosts(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_actor tower = spawn_building(scene, 1, 11);
    sightline_actor victim = spawn_unit(scene, 2, 12);
    sightline_actor runner = spawn_unit(scene, 3, 13);
    walk_to(scene, 0);
    free(packet_of(scene.world, 0).bytes);
    assert_ok(sightline_actor_remove(scene.world, victim));
    walk_to(scene, 0);
    sightline_actor stranger = spawn_unit(scene, 31, 14);
    walk_to(scene, 30);
    for (int call = 0; call < 2; call++) {
        sightline_wire_state ids = ids_of(scene.world, 0);
        const sightline_reason entered = SIGHTLINE_REASON_ENTERED;
        const sightline_reason left = SIGHTLINE_REASON_LEFT;
        assert_true(ids.lost.actor_count == 3 && ids.gained.actor_count == 1);
        assert_entry(ids.lost.actors[0], (sightline_wire_entry){tower, 11, 2, 111, left});
        assert_entry(ids.lost.actors[1],
                     (sightline_wire_entry){victim, 12, 3, 112, SIGHTLINE_REASON_REMOVED});
        assert_entry(ids.lost.actors[2], (sightline_wire_entry){runner, 13, 4, 113, left});
        assert_entry(ids.gained.actors[0], (sightline_wire_entry){stranger, 14, 5, 114, entered});
        assert_true(ids.known.actor_count == 2 && ids.known.ghost_count == 1);
        assert_entry(ids.known.actors[1], ids.gained.actors[0]);
        assert_entry(ids.known.ghosts[0], (sightline_wire_entry){tower, 11, 2, 111, entered});
        free(packet_of(scene.world, 0).bytes);
    }
    sightline_world_destroy(scene.world);
}

static void set_type(corridor scene, sightline_actor actor, uint32_t type)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.type = type;
    assert_ok(sightline_actor_set(scene.world, actor, &options, SIGHTLINE_SET_TYPE));
    assert_ok(sightline_world_step(scene.world));
}

static void a_client_that_reconnects_gets_the_type_that_its_ghost_had(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_view *view = view_for(scene.world, 0);
    sightline_actor tower = spawn_building(scene, 3, 1);
    walk_to(scene, 0);
    deliver(view, packet_of(scene.world, 0));
    set_type(scene, tower, UINT32_MAX);
    deliver(view, packet_of(scene.world, 0));
    sightline_view_state client = state_of(view);
    assert_true(client.lost.actor_count == 1 && client.lost.actors[0].type == 101);
    assert_true(client.gained.actors[0].id == 2 && client.gained.actors[0].type == UINT32_MAX);
    sightline_view_destroy(view);

    walk_to(scene, 30);
    set_type(scene, tower, 5);
    view = view_for(scene.world, 0);
    deliver(view, snapshot_of(scene.world, 0));
    assert_int_equal(state_of(view).known.ghosts[0].type, UINT32_MAX);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

static corridor corridor_with_radar(bool tracked)
{
    sightline_world_options options = corridor_options();
    options.tracked_contacts = tracked;
    corridor scene = corridor_create(options);
    sightline_source_options radar = sightline_source_defaults();
    radar.team = 0;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.radius = 20;
    assert_ok(sightline_source_add(scene.world, &radar, NULL));
    return scene;
}

static void a_contact_has_no_id_by_default(void **state)
{
    (void)state;
    corridor scene = corridor_with_radar(false);
    sightline_actor unit = spawn_unit(scene, 15, 1);
    walk_to(scene, 0);
    assert_int_equal(ids_of(scene.world, 0).known.tracked_count, 0);
    assert_int_equal(actor_of(scene, 2), 0);
    move_and_step(scene, unit, 3);
    assert_int_equal(id_of(scene, unit), 2);
    sightline_world_destroy(scene.world);
}

static void a_tracked_contact_keeps_its_id_while_the_team_follows_it(void **state)
{
    (void)state;
    corridor scene = corridor_with_radar(true);
    sightline_view *view = view_for(scene.world, 0);
    sightline_actor unit = spawn_unit(scene, 15, 1);
    walk_to(scene, 0);
    deliver(view, packet_of(scene.world, 0));
    move_and_step(scene, unit, 12);
    deliver(view, packet_of(scene.world, 0));
    sightline_view_state client = state_of(view);
    assert_true(client.lost.tracked[0].id == 2 && client.lost.tracked[0].cell.x == 15);
    assert_true(client.gained.tracked[0].id == 2 && client.gained.tracked[0].cell.x == 12);
    assert_int_equal(actor_of(scene, 2), unit.bits);
    assert_int_equal(id_of(scene, unit), 0);

    move_and_step(scene, unit, 3);
    assert_int_equal(id_of(scene, unit), 2);
    move_and_step(scene, unit, 12);
    assert_int_equal(actor_of(scene, 2), unit.bits);
    move_and_step(scene, unit, 30);
    move_and_step(scene, unit, 12);
    assert_int_equal(actor_of(scene, 2), 0);
    assert_int_equal(ids_of(scene.world, 0).known.tracked[0].wire_id, 3);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

static void actors_at_one_position_get_ids_in_an_order_that_does_not_tell_their_age(void **state)
{
    (void)state;
    enum { CROWD = 70000 };
    uint64_t *ids[2];
    for (size_t game = 0; game < 2; game++) {
        corridor scene = corridor_create(corridor_options());
        sightline_actor *crowd = zeroed(CROWD, sizeof *crowd);
        sightline_actor_options options = sightline_actor_defaults();
        options.position.x = 2.5;
        for (uint32_t i = 0; i < CROWD; i++) {
            options.id = game == 0 ? i : CROWD - 1 - i;
            assert_ok(sightline_actor_spawn(scene.world, &options, &crowd[options.id]));
        }
        sightline_actor nearer = spawn_unit(scene, 2.25, CROWD);
        walk_to(scene, 0);
        assert_int_equal(id_of(scene, nearer), 2);
        ids[game] = zeroed(CROWD, sizeof(uint64_t));
        for (uint32_t i = 0; i < CROWD; i++) {
            ids[game][i] = id_of(scene, crowd[i]);
        }
        free(crowd);
        sightline_world_destroy(scene.world);
    }
    assert_memory_equal(ids[0], ids[1], CROWD * sizeof(uint64_t));
    uint32_t older_first = 0;
    for (uint32_t i = 1; i < CROWD; i++) {
        older_first += ids[0][i - 1] < ids[0][i];
    }
    assert_in_range(older_first, CROWD * 48 / 100, CROWD * 52 / 100);
    free(ids[0]);
    free(ids[1]);
}

static void a_steady_game_allocates_nothing_for_its_packets(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_world_options world_options = corridor_options();
    world_options.allocator = counting_allocator_use(&counter);
    corridor fixture = corridor_create(world_options);
    sightline_view_options options = sightline_view_defaults(40, 1, 0);
    options.allocator = counting_allocator_use(&counter);
    sightline_view *view = NULL;
    assert_ok(sightline_view_create(&options, &view));
    for (uint32_t x = 0; x < 40; x++) {
        (x % 2 ? spawn_unit : spawn_building)(fixture, x, x);
    }
    for (uint32_t frame = 0; frame < 1000; frame++) {
        counting_allocator_refuse(&counter, 0, frame < 100 ? 0 : UINT32_MAX);
        walk_to(fixture, frame * 7 % 40);
        deliver(view, packet_of(fixture.world, 0));
        ids_of(fixture.world, 0);
    }
    sightline_view_lists known = state_of(view).known;
    assert_true(known.actors[known.actor_count - 1].id > 2500);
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
static sightline_status load_ids(uint32_t format, number_list from, uint64_t *scout_id)
{
    sightline_world_options options = corridor_options();
    sightline_actor_options own = sightline_actor_defaults();
    corridor fixture;
    assert_ok(sightline_world_create(&options, &fixture.world));
    assert_ok(sightline_actor_spawn(fixture.world, &own, &fixture.scout));
    assert_ok(sightline_actor_spawn(fixture.world, &own, &(sightline_actor){0}));
    walk_to(fixture, 0);
    uint8_t bytes[COUNT_OF(from.numbers) * SL_LEB128_MAX_BYTES];
    uint8_t *end = bytes;
    for (size_t i = 0; i < from.count; i++) {
        end = sl_leb128_write(end, from.numbers[i]);
    }
    sightline_status status =
        sl_load_wire_ids(&(sl_reader){bytes, end, false}, format, fixture.world);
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
        assert_status(load_ids(1, cases[i], &id), SIGHTLINE_ERROR_DAMAGED);
    }
    assert_ok(load_ids(1, (number_list){{1, 4, 1, 0, 2, 1, 0}, 7}, &id));
    assert_int_equal(id, 7);

    const number_list later_cases[] = {
        {{1, 0, 0, 9, 4, 4, 0}, 7},                 /* Two actors have the same id. */
        {{1, 0, 0, 9, UINT64_C(1) << 53, 4, 0}, 7}, /* An id is too large. */
        {{1, 0, 0, 9, 4}, 5},                       /* An id is missing. */
    };
    for (size_t i = 0; i < COUNT_OF(later_cases); i++) {
        assert_status(load_ids(2, later_cases[i], &id), SIGHTLINE_ERROR_DAMAGED);
    }
    /* The next id wraps around, and passes over the one that is in use. */
    assert_ok(load_ids(2, (number_list){{1, 0, 0, (UINT64_C(1) << 53) - 1, 0, 1, 0}, 7}, &id));
    assert_int_equal(id, 2);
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
        cmocka_unit_test(a_building_takes_back_the_id_of_its_ghost),
        cmocka_unit_test(a_unit_that_was_out_of_sight_between_two_packets_gets_a_new_id),
        cmocka_unit_test(one_call_names_the_visible_the_dead_the_hidden_and_the_ghosts),
        cmocka_unit_test(a_client_that_reconnects_gets_the_type_that_its_ghost_had),
        cmocka_unit_test(a_contact_has_no_id_by_default),
        cmocka_unit_test(a_tracked_contact_keeps_its_id_while_the_team_follows_it),
        cmocka_unit_test(actors_at_one_position_get_ids_in_an_order_that_does_not_tell_their_age),
        cmocka_unit_test(a_steady_game_allocates_nothing_for_its_packets),
        cmocka_unit_test(invalid_saved_ids_are_refused),
        cmocka_unit_test(the_sort_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
