/* Tests the saves of format 1 in which the rules of that format and today's show different actors.
 * Version 0.1.0 made both at frame 5, with team 0's snapshot packet as the attachment. They differ
 * only in their matrices, whose response is 3.
 *
 * Teams 0 and 2 are allies, and the targets are of team 1. Walls divide the map into lanes:
 *
 *   viewer  target  between them
 *      1      2     a low fence, before a peak
 *      3      5     blocker 4, at the bottom of a gorge
 *      6      8     blocker 7, which has stealth
 *      9     10     nothing, and the target is on the axis of a narrow cone
 *     11     12     a teleport in frame 4, with a hide delay of 5
 *     17     19     blocker 18, in brush
 *
 * Team 0 also has a ghost of its own dead actor 13, one of submarine 14 at (10, 32), a contact with
 * 15 on a radar of coarseness 2, and a reveal of 20 through frame 7. */
#include <stdlib.h>

#include "save/golden_world.h"
#include "support/allocator.h"
#include "support/testing.h"

typedef struct stored_save {
    const char *path;
    uint64_t hash;
} stored_save;

static const stored_save SAVES[] = {
    {"tests/save/format-1-rules.save", 0xA216F53D85A56CD0U},
    {"tests/save/format-1-all-pairs.save", 0x7019660EE5BCF8D1U},
};

/* Team 0 knew the actor with id i by this wire id, or did not see it. */
static const uint64_t SAVED_WIRE_IDS[] = {0, 1, 0, 3, 4, 0, 5, 0, 0, 7, 0,
                                          8, 9, 0, 0, 0, 2, 6, 0, 0, 12};

static sightline_world *load(save_bytes save, sightline_allocator allocator)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = 1;
    options.allocator = allocator;
    sightline_world *world = NULL;
    assert_ok(sightline_world_load(save.data, save.size, &options, &world));
    assert_ok(sightline_world_check(world, NULL));
    return world;
}

static uint64_t wire_id_of(sightline_world *world, uint64_t id)
{
    uint64_t wire_id = 0;
    sightline_status status = sightline_wire_id(world, 0, golden_world_actor(world, id), &wire_id);
    return status == SIGHTLINE_OK ? wire_id : 0;
}

static void assert_is_the_saved_frame(sightline_world *world, const stored_save *stored)
{
    assert_int_equal(sightline_world_hash(world), stored->hash);
    for (uint64_t id = 1; id < COUNT_OF(SAVED_WIRE_IDS); id++) {
        assert_int_equal(wire_id_of(world, id), SAVED_WIRE_IDS[id]);
    }
}

static void assert_ids(const sightline_actor_delta *deltas, size_t count, const uint64_t *ids,
                       size_t id_count)
{
    assert_int_equal(count, id_count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(deltas[i].id, ids[i]);
    }
}

static void assert_deltas_are_the_corrections(sightline_world *world)
{
    static const uint64_t shown[] = {2, 5, 8, 10, 19};
    static const uint64_t hidden[] = {4};
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(world, 0, &deltas));
    assert_ids(deltas.shown, deltas.shown_count, shown, COUNT_OF(shown));
    assert_ids(deltas.hidden, deltas.hidden_count, hidden, COUNT_OF(hidden));
    assert_int_equal(deltas.contacts_lost_count + deltas.ghosts_dropped_count, 0);
    assert_ok(sightline_world_check(world, NULL));
}

static void a_client_of_the_saved_frame_goes_on_with_the_next_packet(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SAVES); i++) {
        save_bytes save = read_save(SAVES[i].path);
        sightline_world *world = load(save, (sightline_allocator){0});
        assert_is_the_saved_frame(world, &SAVES[i]);
        const void *snapshot = NULL;
        size_t size = 0;
        assert_ok(sightline_save_attachment(save.data, save.size, &snapshot, &size));
        sightline_view_options options = sightline_view_defaults(64, 40, 0);
        sightline_view *view = NULL;
        assert_ok(sightline_view_create(&options, &view));
        assert_ok(sightline_view_apply(view, snapshot, size));

        assert_ok(sightline_world_step(world));
        assert_deltas_are_the_corrections(world);
        assert_int_equal(wire_id_of(world, 12), SAVED_WIRE_IDS[12]);
        assert_int_not_equal(wire_id_of(world, 2), 0);
        uint8_t packet[1 << 14];
        assert_ok(sightline_wire_encode(world, 0, packet, sizeof packet, &size));
        assert_ok(sightline_view_apply(view, packet, size));
        sightline_view_state client;
        assert_ok(sightline_view_get(view, &client));
        assert_int_equal(client.gained.actor_count, 5);
        assert_int_equal(client.lost.actor_count, 1);
        assert_int_equal(client.lost.actors[0].id, SAVED_WIRE_IDS[4]);
        sightline_view_destroy(view);
        sightline_world_destroy(world);
        free(save.data);
    }
}

static bool pair_sees(const sightline_world *world, uint64_t viewer, uint64_t target)
{
    bool sees = false;
    assert_ok(sightline_pair_sees(world, golden_world_actor(world, viewer),
                                  golden_world_actor(world, target), &sees));
    return sees;
}

static void holds_ghosts_and_the_matrix_play_on(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SAVES); i++) {
        save_bytes save = read_save(SAVES[i].path);
        sightline_world *world = load(save, (sightline_allocator){0});
        assert_false(pair_sees(world, 1, 2) || pair_sees(world, 9, 10));
        for (uint64_t frame = 6; frame <= 9; frame++) {
            /* The saved hide delay counts as a reveal, so another teleport does not end it. */
            sightline_point far = {frame % 2 ? 40.5 : 60.5, 22.5};
            assert_ok(sightline_actor_move(world, golden_world_actor(world, 12), far));
            assert_ok(sightline_world_step(world));
            assert_int_equal(wire_id_of(world, 12) != 0, frame <= 8);
            assert_int_equal(wire_id_of(world, 20) != 0, frame <= 7);
        }
        assert_true(pair_sees(world, 1, 2) && pair_sees(world, 9, 10) && pair_sees(world, 6, 8));
        assert_ok(sightline_world_check(world, NULL));

        /* The submarine's ghost has the kind ground, so plain sight drops it. */
        assert_ok(
            sightline_actor_move(world, golden_world_actor(world, 11), (sightline_point){9, 32}));
        assert_ok(sightline_world_step(world));
        const sightline_ghost *ghosts = NULL;
        size_t count = 0;
        assert_ok(sightline_team_ghosts(world, 0, &ghosts, &count));
        assert_int_equal(count, 1);
        assert_int_equal(ghosts[0].id, 13);
        assert_int_equal(ghosts[0].kinds, SIGHTLINE_KIND_GROUND);
        sightline_world_destroy(world);
        free(save.data);
    }
}

static void saving_again_before_a_step_loses_nothing(void **state)
{
    (void)state;
    save_bytes first = read_save(SAVES[0].path);
    sightline_world *world = load(first, (sightline_allocator){0});
    save_bytes second = save_of(world);
    sightline_world_destroy(world);
    world = load(second, (sightline_allocator){0});
    assert_is_the_saved_frame(world, &SAVES[0]);
    assert_ok(sightline_world_refresh(world));
    assert_deltas_are_the_corrections(world);
    sightline_world_destroy(world);
    free(first.data);
    free(second.data);
}

static void a_first_step_that_fails_keeps_the_saved_frame(void **state)
{
    (void)state;
    save_bytes save = read_save(SAVES[0].path);
    sightline_status status = SIGHTLINE_ERROR_MEMORY;
    uint64_t failures = 0;
    for (; status != SIGHTLINE_OK; failures++) {
        counting_allocator allocator = {0};
        sightline_world *world = load(save, counting_allocator_use(&allocator));
        counting_allocator_refuse(&allocator, failures, 1);
        status = sightline_world_step(world);
        if (status != SIGHTLINE_OK) {
            assert_ok(sightline_world_check(world, NULL));
            assert_is_the_saved_frame(world, &SAVES[0]);
            assert_ok(sightline_world_step(world));
        }
        counting_allocator_refuse(&allocator, 0, 0);
        assert_deltas_are_the_corrections(world);
        sightline_world_destroy(world);
    }
    assert_true(failures > 3);
    free(save.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_of_the_saved_frame_goes_on_with_the_next_packet),
        cmocka_unit_test(holds_ghosts_and_the_matrix_play_on),
        cmocka_unit_test(saving_again_before_a_step_loses_nothing),
        cmocka_unit_test(a_first_step_that_fails_keeps_the_saved_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
