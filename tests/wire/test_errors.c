/* These tests give bad packets, make bad calls and refuse memory. Each error must be reported,
 * and must change nothing. */
#include <stdlib.h>
#include <string.h>

#include "support/allocator.h"
#include "support/testing.h"
#include "view/packet_format.h"
#include "wire/packets.h"
#include "wire/random_match.h"

enum { WIDTH = 45, HEIGHT = 21, FRAMES = 25 };

static random_match small_match(uint64_t seed, sightline_allocator allocator)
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
    random_match match = small_match(rng_for_test(1).state, (sightline_allocator){0});
    packet changes[FRAMES];
    packet snapshots[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        changes[i] = packet_of(match.runner.world, 0);
        snapshots[i] = snapshot_of(match.runner.world, 0);
        match_play(&match);
    }
    sightline_view *view = view_for(match.runner.world, 0);
    assert_refused(view, changes[1], SIGHTLINE_ERROR_SEQUENCE);
    for (int next = 0; next < FRAMES; next++) {
        for (int i = 0; next > 0 && i < FRAMES; i++) {
            if (i != next) {
                assert_refused(view, changes[i], SIGHTLINE_ERROR_SEQUENCE);
            }
            if (i < next) {
                assert_refused(view, snapshots[i], SIGHTLINE_ERROR_SEQUENCE);
            }
        }
        assert_ok(sightline_view_apply(view, changes[next].bytes, changes[next].size));
    }
    for (int i = 0; i < FRAMES; i++) {
        free(changes[i].bytes);
        free(snapshots[i].bytes);
    }
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void assert_refused_with_checksum(sightline_view *view, const uint8_t *bytes, size_t size,
                                         sightline_status status)
{
    packet bad = packet_sealed(bytes, size);
    assert_refused(view, bad, status);
    free(bad.bytes);
}

static void truncated_extended_and_altered_packets_change_nothing(void **state)
{
    (void)state;
    random_match match = small_match(rng_for_test(2).state, (sightline_allocator){0});
    sightline_view *view = view_for(match.runner.world, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        packet good =
            frame % 5 == 0 ? snapshot_of(match.runner.world, 0) : packet_of(match.runner.world, 0);
        size_t body = good.size - SL_PACKET_CHECKSUM_BYTES;
        for (size_t at = 0; at < good.size; at++) {
            assert_refused(view, (packet){good.bytes, at}, SIGHTLINE_ERROR_DAMAGED);
            if (at != body) {
                assert_refused_with_checksum(view, good.bytes, at, SIGHTLINE_ERROR_DAMAGED);
            }
            uint8_t bit = (uint8_t)(1U << rng_below(&match.random, 8));
            good.bytes[at] ^= bit;
            assert_refused(view, good, SIGHTLINE_ERROR_DAMAGED);
            good.bytes[at] ^= bit;
        }
        deliver(view, good);
        assert_view_is_the_servers(view, match.runner.world, 0);
    }
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void packets_of_another_version_team_or_grid_get_their_own_status(void **state)
{
    (void)state;
    random_match match = small_match(3, (sightline_allocator){0});
    sightline_view *view = view_for(match.runner.world, 0);
    packet other = packet_of(match.runner.world, 1);
    assert_refused(view, other, SIGHTLINE_ERROR_ARGUMENT);
    other.bytes[2] = 0;
    other.bytes[6]++;
    assert_refused_with_checksum(view, other.bytes, other.size - 4, SIGHTLINE_ERROR_ARGUMENT);
    other.bytes[0]++;
    assert_refused_with_checksum(view, other.bytes, other.size - 4, SIGHTLINE_ERROR_VERSION);
    free(other.bytes);
    sightline_view_destroy(view);
    match_destroy(&match);
}

/* These are the fields of a ghost after its id, without the last two bytes of its y position. */
#define GHOST_FIELDS 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
#define BODY(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
/* Changes have these lists: 2 of patches, and then the lost and the gained of ghosts, of actors and
 * of contacts. A snapshot has no lost ones. */
#define CHANGES(...) BODY(2, 0, 0, 0, 2, 2, __VA_ARGS__)
#define TRACKED(...) BODY(2, 8, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, __VA_ARGS__)
#define SNAPSHOT(...) BODY(2, 1, 0, 0, 2, 2, WIDTH, HEIGHT, __VA_ARGS__)
#define CHANGES_1(...) BODY(1, 0, 0, 2, 0, __VA_ARGS__)
#define SEVEN_FULL 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF

typedef struct body {
    const uint8_t *bytes;
    size_t size;
} body;

/* Checks that a view which starts from `first` refuses each of `bad`, and then takes `good`. */
static void assert_all_damaged(body first, const body *bad, size_t count, body good)
{
    sightline_view_options options = sightline_view_defaults(WIDTH, HEIGHT, 0);
    sightline_view *view = NULL;
    assert_ok(sightline_view_create(&options, &view));
    deliver(view, packet_sealed(first.bytes, first.size));
    for (size_t i = 0; i < count; i++) {
        assert_refused_with_checksum(view, bad[i].bytes, bad[i].size, SIGHTLINE_ERROR_DAMAGED);
    }
    deliver(view, packet_sealed(good.bytes, good.size));
    assert_int_equal(state_of(view).known.ghost_count, 1);
    sightline_view_destroy(view);
}

static void invalid_packets_with_a_correct_checksum_change_nothing(void **state)
{
    (void)state;
    const body cases[] = {
        {BODY(0, 0, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0)},  /* The version is 0. */
        {BODY(2, 6, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0)},  /* Two flags contradict each other. */
        {BODY(2, 16, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0)}, /* A flag is unknown. */
        {CHANGES(1, 37, 0, 0, 0, 0, 0, 0, 0, 0)},          /* A patch lies past the last one. */
        {CHANGES(1, 11, 5, 0, 0, 0, 0, 0, 0, 0)},          /* A cell lies right of the grid. */
        {CHANGES(0, 1, 25, 40, 0, 0, 0, 0, 0, 0)},         /* A cell lies below the grid. */
        {CHANGES(1, 1, 64, 0, 0, 0, 0, 0, 0, 0)},          /* A cell lies outside its patch. */
        {CHANGES(1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)},        /* A listed row is empty. */
        {CHANGES(0, 0, 1, 0, 0, 0, 0, 0, 0)},              /* A dropped ghost is an actor. */
        /* A ghost's actor is still visible. */
        {CHANGES(0, 0, 0, 1, 0, GHOST_FIELDS, 0, 0, 0, 0, 0, 0, 0)},
        /* A position is infinite. */
        {CHANGES(0, 0, 0, 1, 0, GHOST_FIELDS, 0xF0, 0x7F, 0, 1, 0, 0, 0, 0)},
        {CHANGES(0, 0, 0, 0, 1, 2, 0, 0, 0)},    /* A hidden id is not visible. */
        {CHANGES(0, 0, 0, 0, 0, 1, 0, 0, 0, 0)}, /* A shown id is visible already. */
        /* A type has more than 32 bits. */
        {CHANGES(0, 0, 0, 0, 0, 1, 2, 0x80, 0x80, 0x80, 0x80, 16, 0, 0)},
        {CHANGES(0, 0, 0, 0, 0, 0x80, 0x80, 0x80, 2, 0, 0)}, /* Millions are shown in no bytes. */
        {CHANGES(0, 0, 0, 0, 0, 0, 1, 8, 0)},                /* A lost contact did not exist. */
        {CHANGES(0, 0, 0, 0, 0, 0, 2, 9, 0, 0)},             /* One contact is lost twice. */
        {CHANGES(0, 0, 0, 0, 0, 0, 0, 1, 0xB1, 7)}, /* A contact lies past the last cell. */
        {TRACKED(1, 4, 0)},                         /* A lost contact did not exist. */
        {TRACKED(0, 1, 0, 5)},                      /* A contact has an actor's id. */
        {TRACKED(0, 1, 4, 0xB1, 7)},                /* A contact lies past the last cell. */
        {TRACKED(0, 1, SEVEN_FULL, 0x0F, 5)},       /* An id is 2^53. */
        /* A number has more than 64 bits. */
        {CHANGES(SEVEN_FULL, 0x80, 0x80, 2, 0, 0, 0, 0, 0, 0, 0)},
        /* An actor and a ghost have one id. */
        {SNAPSHOT(0, 0, 1, 0, GHOST_FIELDS, 0, 0, 0, 1, 0, 0, 0)},
    };
    /* The view starts with actor 1, and a contact in cell 9. */
    assert_all_damaged(
        (body){BODY(2, 1, 0, 0, 1, 1, WIDTH, HEIGHT, 0, 0, 0, 1, 0, 0, 1, 9)}, cases,
        COUNT_OF(cases),
        (body){CHANGES(1, 35, 36, 0, 0, 1, 0, GHOST_FIELDS, 0, 0, 0, 1, 0, 1, 3, 0, 1, 9, 0)});
}

static void invalid_packets_of_format_1_change_nothing(void **state)
{
    (void)state;
    const body cases[] = {
        {BODY(1, 8, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0)},         /* A flag is of a later format. */
        {BODY(1, 0, 0, 2, 3, 0, 0, 0, 0, 0, 0, 0)},         /* Refreshes exceed the revision. */
        {CHANGES_1(0, 0, 0, 0, 1, 2, 0, 0)},                /* A spare reason bit is set. */
        {CHANGES_1(0, 0, 0, 0, 0x80, 0x80, 0x80, 2, 0, 0)}, /* Millions are shown in no bytes. */
    };
    assert_all_damaged(
        (body){BODY(1, 1, 0, 1, 0, WIDTH, HEIGHT, 0, 0, 2, 1, 0, 0, 1, 9)}, cases, COUNT_OF(cases),
        (body){CHANGES_1(1, 35, 36, 0, 1, 0, GHOST_FIELDS, 0, 0, 1, 0, 1, 1, 1, 9, 0)});
}

static void a_server_that_is_refused_memory_can_try_again(void **state)
{
    (void)state;
    uint64_t seed = rng_for_test(4).state;
    counting_allocator counter = {0};
    random_match reference = small_match(seed, (sightline_allocator){0});
    random_match limited = small_match(seed, counting_allocator_use(&counter));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&reference);
        match_play(&limited);
        if (frame % 3 == 1) {
            continue;
        }
        size_t bound = 0;
        sightline_status status = SIGHTLINE_ERROR_MEMORY;
        for (uint64_t tries = 0; status == SIGHTLINE_ERROR_MEMORY; tries++) {
            counting_allocator_refuse(&counter, tries, UINT32_MAX);
            status = sightline_wire_snapshot_bound(limited.runner.world, 0, &bound);
        }
        assert_ok(status);
        counting_allocator_refuse(&counter, 0, UINT32_MAX);
        assert_same_packets(packet_of(reference.runner.world, 0),
                            packet_of(limited.runner.world, 0));
        assert_same_packets(snapshot_of(reference.runner.world, 0),
                            snapshot_of(limited.runner.world, 0));
        counting_allocator_refuse(&counter, 0, 0);
    }
    assert_true(counter.refusals >= 6);
    match_destroy(&reference);
    match_destroy(&limited);
    assert_all_released(&counter);
}

static void a_step_that_must_bring_ids_up_to_date_can_be_tried_again(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    random_match match = small_match(7, counting_allocator_use(&counter));
    sightline_world *world = match.runner.world;
    sightline_view *view = view_for(world, 0);
    deliver(view, packet_of(world, 0));
    sightline_actor_options own = sightline_actor_defaults();
    for (int i = 0; i < 200; i++) {
        assert_ok(sightline_actor_spawn(world, &own, &(sightline_actor){0}));
    }
    match_play(&match);
    counting_allocator_refuse(&counter, 0, 1);
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_MEMORY);
    packet first = packet_of(world, 0);
    assert_false(packet_is_snapshot(first));
    deliver(view, first);
    assert_ok(sightline_world_step(world));
    deliver(view, packet_of(world, 0));
    assert_view_is_the_servers(view, world, 0);
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void a_view_that_is_refused_memory_can_try_again(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    random_match match = small_match(rng_for_test(5).state, (sightline_allocator){0});
    sightline_view_options options = sightline_view_defaults(WIDTH, HEIGHT, 0);
    options.allocator = counting_allocator_use(&counter);
    sightline_view *view = NULL;
    counting_allocator_refuse(&counter, 0, 1);
    assert_status(sightline_view_create(&options, &view), SIGHTLINE_ERROR_MEMORY);
    assert_ok(sightline_view_create(&options, &view));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        packet next = packet_of(match.runner.world, 0);
        uint64_t before = view_hash(view, HEIGHT);
        sightline_status status = SIGHTLINE_ERROR_MEMORY;
        for (uint64_t tries = 0; status == SIGHTLINE_ERROR_MEMORY; tries++) {
            assert_int_equal(view_hash(view, HEIGHT), before);
            counting_allocator_refuse(&counter, tries > 0, UINT32_MAX);
            status = sightline_view_apply(view, next.bytes, next.size);
        }
        assert_ok(status);
        assert_view_is_the_servers(view, match.runner.world, 0);
        free(next.bytes);
    }
    assert_true(counter.refusals > 4);
    sightline_view_destroy(view);
    assert_all_released(&counter);
    match_destroy(&match);
}

static void the_server_reports_bad_calls(void **state)
{
    (void)state;
    random_match match = small_match(6, (sightline_allocator){0});
    sightline_world *world = match.runner.world;
    match_play(&match);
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
    assert_status(sightline_wire_get(world, 0, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_wire_get(world, 2, &(sightline_wire_state){0}),
                  SIGHTLINE_ERROR_ARGUMENT);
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
    match_destroy(&match);
}

static sightline_status try_create_view(uint32_t width, uint32_t height, uint32_t team)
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
    assert_ok(try_create_view(SIGHTLINE_MAX_SIDE, 1, SIGHTLINE_MAX_TEAMS - 1));
    assert_status(try_create_view(SIGHTLINE_MAX_SIDE + 1, 1, 0), SIGHTLINE_ERROR_LIMIT);
    assert_status(try_create_view(1, SIGHTLINE_MAX_SIDE + 1, 0), SIGHTLINE_ERROR_LIMIT);
    assert_status(try_create_view(1, 0, 0), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(try_create_view(1, 1, SIGHTLINE_MAX_TEAMS), SIGHTLINE_ERROR_ARGUMENT);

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
        cmocka_unit_test(truncated_extended_and_altered_packets_change_nothing),
        cmocka_unit_test(packets_of_another_version_team_or_grid_get_their_own_status),
        cmocka_unit_test(invalid_packets_with_a_correct_checksum_change_nothing),
        cmocka_unit_test(invalid_packets_of_format_1_change_nothing),
        cmocka_unit_test(a_server_that_is_refused_memory_can_try_again),
        cmocka_unit_test(a_step_that_must_bring_ids_up_to_date_can_be_tried_again),
        cmocka_unit_test(a_view_that_is_refused_memory_can_try_again),
        cmocka_unit_test(the_server_reports_bad_calls),
        cmocka_unit_test(a_view_reports_bad_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
