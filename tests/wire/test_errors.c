/* Bad packets, bad calls and refused memory: each is reported, and changes nothing. */
#include <stdlib.h>
#include <string.h>

#include "support/allocator.h"
#include "support/testing.h"
#include "view/packet_format.h"
#include "wire/packets.h"
#include "wire/random_game.h"

enum { WIDTH = 45, HEIGHT = 21, FRAMES = 25 };

static match small_match(uint64_t seed, sightline_allocator allocator)
{
    return match_create(seed, (game_shape){WIDTH, HEIGHT, 2, 30, 7, .rules = GAME_RULES_ALL},
                        allocator);
}

static void assert_refused(sightline_view *view, packet bad, sightline_status status)
{
    uint64_t before = view_hash(view, HEIGHT);
    assert_status(sightline_view_apply(view, bad.bytes, bad.size), status);
    assert_int_equal(view_hash(view, HEIGHT), before);
}

static void missing_repeated_and_reordered_packets_change_nothing(void **state)
{
    (void)state;
    match it = small_match(rng_for_test(1).state, (sightline_allocator){0});
    packet changes[FRAMES];
    packet snapshots[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        changes[i] = packet_of(it.runner.world, 0);
        snapshots[i] = snapshot_of(it.runner.world, 0);
        match_play(&it);
    }
    sightline_view *view = view_for(it.runner.world, 0);
    assert_refused(view, changes[1], SIGHTLINE_ERROR_SEQUENCE);
    for (int due = 0; due < FRAMES; due++) {
        for (int i = 0; due > 0 && i < FRAMES; i++) {
            if (i != due) {
                assert_refused(view, changes[i], SIGHTLINE_ERROR_SEQUENCE);
            }
            if (i < due) {
                assert_refused(view, snapshots[i], SIGHTLINE_ERROR_SEQUENCE);
            }
        }
        assert_ok(sightline_view_apply(view, changes[due].bytes, changes[due].size));
    }
    for (int i = 0; i < FRAMES; i++) {
        free(changes[i].bytes);
        free(snapshots[i].bytes);
    }
    sightline_view_destroy(view);
    match_destroy(&it);
}

static void assert_refused_sealed(sightline_view *view, const uint8_t *body, size_t size,
                                  sightline_status status)
{
    packet bad = packet_sealed(body, size);
    assert_refused(view, bad, status);
    free(bad.bytes);
}

static void cut_lengthened_and_changed_packets_change_nothing(void **state)
{
    (void)state;
    match it = small_match(rng_for_test(2).state, (sightline_allocator){0});
    sightline_view *view = view_for(it.runner.world, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&it);
        packet good =
            frame % 5 == 0 ? snapshot_of(it.runner.world, 0) : packet_of(it.runner.world, 0);
        size_t body = good.size - SL_PACKET_CHECKSUM_BYTES;
        for (size_t at = 0; at < good.size; at++) {
            assert_refused(view, (packet){good.bytes, at}, SIGHTLINE_ERROR_DAMAGED);
            if (at != body) {
                assert_refused_sealed(view, good.bytes, at, SIGHTLINE_ERROR_DAMAGED);
            }
            uint8_t bit = (uint8_t)(1U << rng_below(&it.random, 8));
            good.bytes[at] ^= bit;
            assert_refused(view, good, SIGHTLINE_ERROR_DAMAGED);
            good.bytes[at] ^= bit;
        }
        deliver(view, good);
        assert_view_is_the_servers(view, it.runner.world, 0);
    }
    sightline_view_destroy(view);
    match_destroy(&it);
}

static void packets_of_another_version_team_or_grid_say_so(void **state)
{
    (void)state;
    match it = small_match(3, (sightline_allocator){0});
    sightline_view *view = view_for(it.runner.world, 0);
    packet other = packet_of(it.runner.world, 1);
    assert_refused(view, other, SIGHTLINE_ERROR_ARGUMENT);
    other.bytes[2] = 0;
    other.bytes[5]++;
    assert_refused_sealed(view, other.bytes, other.size - 4, SIGHTLINE_ERROR_ARGUMENT);
    other.bytes[0]++;
    assert_refused_sealed(view, other.bytes, other.size - 4, SIGHTLINE_ERROR_VERSION);
    free(other.bytes);
    sightline_view_destroy(view);
    match_destroy(&it);
}

#define GHOST 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
#define BODY(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define CHANGES(...) BODY(1, 0, 0, 2, 0, __VA_ARGS__)
#define SNAPSHOT(...) BODY(1, 1, 0, 2, 0, WIDTH, HEIGHT, __VA_ARGS__)

static void nonsense_under_a_right_checksum_changes_nothing(void **state)
{
    (void)state;
    const struct {
        const uint8_t *body;
        size_t size;
    } cases[] = {
        {BODY(0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0)},     /* version 0 */
        {BODY(1, 6, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0)},     /* all explored, and forgotten */
        {BODY(1, 0, 0, 2, 3, 0, 0, 0, 0, 0, 0, 0)},     /* more refreshes than revisions */
        {CHANGES(1, 37, 0, 0, 0, 0, 0, 0, 0)},          /* a patch past the last */
        {CHANGES(1, 11, 5, 0, 0, 0, 0, 0, 0)},          /* a cell right of the grid */
        {CHANGES(1, 25, 40, 0, 0, 0, 0, 0, 0)},         /* and one below it */
        {CHANGES(1, 1, 64, 0, 0, 0, 0, 0, 0)},          /* a cell that no patch has */
        {CHANGES(1, 0, 1, 0, 0, 0, 0, 0, 0, 0)},        /* an empty row */
        {CHANGES(0, 1, 0, 0, 0, 0, 0, 0)},              /* drops a ghost that is an actor */
        {CHANGES(0, 0, 1, 0, GHOST, 0, 0, 0, 0, 0, 0)}, /* a ghost of one that is still seen */
        {CHANGES(0, 0, 1, 0, GHOST, 0xF0, 0x7F, 1, 0, 0, 0, 0)}, /* an infinite position */
        {CHANGES(0, 0, 0, 1, 2, 0, 0, 0)},                       /* hides an id that has gone */
        {CHANGES(0, 0, 0, 1, 4, 0, 0, 0)},                       /* and one never given */
        {CHANGES(0, 0, 0, 0, 1, 2, 0, 0)},                       /* a reason for nobody */
        {CHANGES(0, 0, 0, 0, 0x80, 0x80, 0x80, 2, 0, 0)},        /* millions shown in no bytes */
        {CHANGES(0, 0, 0, 0, 0, 1, 8, 0)},                       /* loses a contact elsewhere */
        {CHANGES(0, 0, 0, 0, 0, 2, 9, 0, 0)},                    /* loses one twice */
        {CHANGES(0, 0, 0, 0, 0, 0, 1, 0xB1, 7)},                 /* a contact past the last cell */
        {CHANGES(0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2, 0, 0, 0, 0, 0, 0)},
        {SNAPSHOT(0, 0, 1, 1, 0, 1, 0, GHOST, 0, 0, 0)}, /* an id of an actor and of a ghost */
        {SNAPSHOT(0, 0, 1, 1, 1, 0, 0)},                 /* an id past the last */
    };
    sightline_view_options options = sightline_view_defaults(WIDTH, HEIGHT, 0);
    sightline_view *view = NULL;
    assert_ok(sightline_view_create(&options, &view));
    /* Actor 1 of two ids so far, and a contact in cell 9. */
    deliver(view, packet_sealed(BODY(1, 1, 0, 1, 0, WIDTH, HEIGHT, 0, 0, 2, 1, 0, 0, 1, 9)));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused_sealed(view, cases[i].body, cases[i].size, SIGHTLINE_ERROR_DAMAGED);
    }
    deliver(view, packet_sealed(CHANGES(1, 35, 36, 0, 1, 0, GHOST, 0, 0, 1, 0, 1, 1, 1, 9, 0)));
    assert_int_equal(state_of(view).known.ghost_count, 1);
    sightline_view_destroy(view);
}

static void a_server_that_is_refused_memory_can_try_again(void **state)
{
    (void)state;
    uint64_t seed = rng_for_test(4).state;
    counting_allocator counter = {0};
    match plain = small_match(seed, (sightline_allocator){0});
    match poor = small_match(seed, counting_allocator_use(&counter));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&plain);
        match_play(&poor);
        if (frame % 3 == 1) {
            continue;
        }
        size_t bound = 0;
        sightline_status status = SIGHTLINE_ERROR_MEMORY;
        for (uint64_t tries = 0; status == SIGHTLINE_ERROR_MEMORY; tries++) {
            counting_allocator_refuse(&counter, tries > 0, UINT32_MAX);
            status = sightline_wire_snapshot_bound(poor.runner.world, 0, &bound);
        }
        assert_ok(status);
        counting_allocator_refuse(&counter, 0, UINT32_MAX);
        assert_same_packets(packet_of(plain.runner.world, 0), packet_of(poor.runner.world, 0));
        assert_same_packets(snapshot_of(plain.runner.world, 0), snapshot_of(poor.runner.world, 0));
        counting_allocator_refuse(&counter, 0, 0);
    }
    assert_true(counter.refusals >= 6);
    match_destroy(&plain);
    match_destroy(&poor);
    assert_all_released(&counter);
}

static void a_step_that_must_bring_ids_up_to_date_can_be_tried_again(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    match it = small_match(7, counting_allocator_use(&counter));
    sightline_world *world = it.runner.world;
    sightline_view *view = view_for(world, 0);
    deliver(view, packet_of(world, 0));
    match_play(&it);
    counting_allocator_refuse(&counter, 0, 1);
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_MEMORY);
    packet first = packet_of(world, 0);
    assert_false(packet_is_snapshot(first));
    deliver(view, first);
    assert_ok(sightline_world_step(world));
    deliver(view, packet_of(world, 0));
    assert_view_is_the_servers(view, world, 0);
    sightline_view_destroy(view);
    match_destroy(&it);
}

static void a_view_that_is_refused_memory_can_try_again(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    match it = small_match(rng_for_test(5).state, (sightline_allocator){0});
    sightline_view_options options = sightline_view_defaults(WIDTH, HEIGHT, 0);
    options.allocator = counting_allocator_use(&counter);
    sightline_view *view = NULL;
    counting_allocator_refuse(&counter, 0, 1);
    assert_status(sightline_view_create(&options, &view), SIGHTLINE_ERROR_MEMORY);
    assert_ok(sightline_view_create(&options, &view));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&it);
        packet next = packet_of(it.runner.world, 0);
        uint64_t before = view_hash(view, HEIGHT);
        sightline_status status = SIGHTLINE_ERROR_MEMORY;
        for (uint64_t tries = 0; status == SIGHTLINE_ERROR_MEMORY; tries++) {
            assert_int_equal(view_hash(view, HEIGHT), before);
            counting_allocator_refuse(&counter, tries > 0, UINT32_MAX);
            status = sightline_view_apply(view, next.bytes, next.size);
        }
        assert_ok(status);
        assert_view_is_the_servers(view, it.runner.world, 0);
        free(next.bytes);
    }
    assert_true(counter.refusals > 4);
    sightline_view_destroy(view);
    assert_all_released(&counter);
    match_destroy(&it);
}

static void the_server_reports_bad_calls(void **state)
{
    (void)state;
    match it = small_match(6, (sightline_allocator){0});
    sightline_world *world = it.runner.world;
    match_play(&it);
    uint8_t bytes[8] = {0};
    size_t bound = 0;
    size_t size = 0;
    uint64_t id = 9;
    sightline_actor actor = {9};
    assert_status(sightline_wire_bound(NULL, 0, &bound), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_bound(world, 2, &bound), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_snapshot_bound(world, 0, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_encode(world, 0, NULL, 9, &size), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_snapshot(world, 0, bytes, 8, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_id(world, 0, actor, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_actor(world, 0, 1, NULL, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_ok(sightline_wire_bound(world, 0, &bound));
    assert_status(sightline_wire_encode(world, 0, bytes, 8, &size), SIGHTLINE_ERROR_BUFFER);
    assert_int_equal(size, bound);
    assert_int_equal(bytes[0], 0);
    assert_status(sightline_wire_id(world, 0, actor, &id), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_wire_id(world, 0, (sightline_actor){0}, &id), SIGHTLINE_ERROR_HANDLE);
    assert_int_equal(id, 0);
    assert_status(sightline_wire_actor(world, 0, 0, &actor, NULL), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_wire_actor(world, 0, UINT64_MAX, &actor, NULL), SIGHTLINE_ERROR_HANDLE);
    assert_int_equal(actor.bits, 0);
    match_destroy(&it);
}

static sightline_status creation_of(uint32_t width, uint32_t height, uint32_t team)
{
    sightline_view_options options = sightline_view_defaults(width, height, team);
    sightline_view *view = NULL;
    sightline_status status = sightline_view_create(&options, &view);
    assert_int_equal(view != NULL, status == SIGHTLINE_OK);
    sightline_view_destroy(view);
    return status;
}

static void a_view_reports_bad_calls(void **state)
{
    (void)state;
    assert_ok(creation_of(SIGHTLINE_MAX_SIDE, 1, SIGHTLINE_MAX_TEAMS - 1));
    assert_status(creation_of(SIGHTLINE_MAX_SIDE + 1, 1, 0), SIGHTLINE_ERROR_LIMIT);
    assert_status(creation_of(1, SIGHTLINE_MAX_SIDE + 1, 0), SIGHTLINE_ERROR_LIMIT);
    assert_status(creation_of(1, 0, 0), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(creation_of(1, 1, SIGHTLINE_MAX_TEAMS), SIGHTLINE_ERROR_ARGUMENT);

    sightline_view_options options = sightline_view_defaults(3, 2, 0);
    sightline_view *view = NULL;
    assert_status(sightline_view_create(NULL, &view), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_view_create(&options, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_ok(sightline_view_create(&options, &view));
    assert_status(sightline_view_apply(NULL, "", 0), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_view_apply(view, NULL, 9), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_view_apply(view, NULL, 0), SIGHTLINE_ERROR_DAMAGED);
    assert_status(sightline_view_get(view, NULL), SIGHTLINE_ERROR_ARGUMENT);

    const uint8_t shades[3] = {1, 2, 3};
    uint8_t cells[6] = {0};
    sightline_rect all = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    assert_status(sightline_view_texture(view, all, shades, cells, 2, 6), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_view_texture(view, all, shades, cells, 3, 5), SIGHTLINE_ERROR_BUFFER);
    assert_status(sightline_view_texture(view, all, shades, cells, SIZE_MAX, 6),
                  SIGHTLINE_ERROR_BUFFER);
    assert_ok(sightline_view_texture(view, all, shades, cells, 3, 6));
    assert_memory_equal(cells, "\1\1\1\1\1\1", 6);
    sightline_view_destroy(view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_repeated_and_reordered_packets_change_nothing),
        cmocka_unit_test(cut_lengthened_and_changed_packets_change_nothing),
        cmocka_unit_test(packets_of_another_version_team_or_grid_say_so),
        cmocka_unit_test(nonsense_under_a_right_checksum_changes_nothing),
        cmocka_unit_test(a_server_that_is_refused_memory_can_try_again),
        cmocka_unit_test(a_step_that_must_bring_ids_up_to_date_can_be_tried_again),
        cmocka_unit_test(a_view_that_is_refused_memory_can_try_again),
        cmocka_unit_test(the_server_reports_bad_calls),
        cmocka_unit_test(a_view_reports_bad_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
