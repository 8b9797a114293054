/* These tests send a server back to a save, and check its clients and their late orders. */
#include <stdlib.h>

#include "base/hash.h"
#include "save/golden_world.h"
#include "support/testing.h"
#include "wire/corridor.h"
#include "wire/random_match.h"

/* Replaces the world with a load of the save, by the options that the world reports. */
static void restore(sightline_world **world, save_bytes save, uint32_t timeline)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    assert_ok(sightline_world_get_options(*world, &options));
    options.timeline = timeline != 0 ? timeline : options.timeline;
    sightline_world *loaded = NULL;
    assert_ok(sightline_world_load(save.data, save.size, &options, &loaded));
    sightline_world_destroy(*world);
    *world = loaded;
}

static void a_view_refuses_the_changes_of_another_timeline_and_takes_its_snapshot(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_view *view = view_for(scene.world, 0);
    deliver(view, packet_of(scene.world, 0));
    save_bytes save = save_of(scene.world);
    for (int frame = 1; frame <= 3; frame++) {
        walk_to(scene, 10 * frame);
        deliver(view, packet_of(scene.world, 0));
    }
    restore(&scene.world, save, 0);
    free(packet_of(scene.world, 0).bytes);
    /* One of these packets has the number that the view expects next. */
    for (int frame = 1; frame <= 5; frame++) {
        walk_to(scene, frame);
        packet changes = packet_of(scene.world, 0);
        assert_status(sightline_view_apply(view, changes.bytes, changes.size),
                      SIGHTLINE_ERROR_SEQUENCE);
        free(changes.bytes);
    }
    deliver(view, snapshot_of(scene.world, 0));
    assert_view_is_the_servers(view, scene.world, 0);
    free(save.data);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

static void an_id_of_an_abandoned_timeline_names_nobody(void **state)
{
    (void)state;
    enum { RESTORES = 200 };
    corridor scene = corridor_create(corridor_options());
    save_bytes save = save_of(scene.world);
    uint64_t ids[RESTORES];
    for (size_t timeline = 0; timeline < RESTORES; timeline++) {
        sightline_actor unit = spawn_unit(scene, 3, timeline);
        walk_to(scene, 0);
        ids[timeline] = id_of(scene, unit);
        assert_in_range(ids[timeline], 2, (UINT64_C(1) << 53) - 1);
        assert_int_equal(id_of(scene, scene.scout), 1);
        for (size_t earlier = 0; earlier < timeline; earlier++) {
            assert_int_equal(actor_of(scene, ids[earlier]), 0);
        }
        restore(&scene.world, save, 0);
    }
    free(save.data);
    sightline_world_destroy(scene.world);
}

static void a_team_that_had_no_ids_in_the_save_gets_no_abandoned_id_either(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    save_bytes save = save_of(scene.world);
    uint64_t ids[2];
    for (size_t timeline = 0; timeline < COUNT_OF(ids); timeline++) {
        sightline_actor unit = spawn_unit(scene, 20, timeline);
        walk_to(scene, 0);
        assert_ok(sightline_wire_id(scene.world, 1, unit, &ids[timeline]));
        restore(&scene.world, save, 0);
    }
    assert_int_not_equal(ids[0], ids[1]);
    free(save.data);
    sightline_world_destroy(scene.world);
}

static void loads_give_equal_packets_only_if_the_options_give_their_timeline(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    save_bytes save = save_of(scene.world);
    static const uint32_t timelines[] = {0, 0, 5, 5, 6};
    uint64_t views[COUNT_OF(timelines)];
    uint64_t hashes[COUNT_OF(timelines)];
    for (size_t i = 0; i < COUNT_OF(timelines); i++) {
        restore(&scene.world, save, timelines[i]);
        spawn_unit(scene, 3, 1);
        walk_to(scene, 1);
        sightline_view *view = view_for(scene.world, 0);
        deliver(view, packet_of(scene.world, 0));
        views[i] = view_hash(view, 1);
        hashes[i] = sightline_world_hash(scene.world);
        assert_int_equal(hashes[i], hashes[0]);
        assert_true(i == 0 || (views[i] == views[i - 1]) == (i == 3));
        sightline_view_destroy(view);
    }
    free(save.data);
    sightline_world_destroy(scene.world);
}

static void a_team_that_was_skipped_before_the_save_gets_a_packet_that_applies(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_view *view = view_for(scene.world, 0);
    deliver(view, packet_of(scene.world, 0));
    spawn_building(scene, 12, 1);
    walk_to(scene, 10);
    save_bytes save = save_of(scene.world);
    restore(&scene.world, save, 0);
    walk_to(scene, 20);
    deliver(view, packet_of(scene.world, 0));
    assert_view_is_the_servers(view, scene.world, 0);
    assert_int_equal(state_of(view).gained.ghost_count, 1);
    free(save.data);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

/* Returns a sum over the items of the lists, which does not depend on their order or reasons. */
static uint64_t sum_of(sightline_view_lists lists)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < lists.actor_count; i++) {
        sum += sl_mix(lists.actors[i].id, lists.actors[i].type);
    }
    for (size_t i = 0; i < lists.ghost_count; i++) {
        const sightline_view_ghost *ghost = &lists.ghosts[i];
        size_t size = offsetof(sightline_view_ghost, height) + sizeof ghost->height;
        sum += sl_mix(sl_checksum((const uint8_t *)ghost, size), ghost->type);
    }
    for (size_t i = 0; i < lists.contact_count; i++) {
        sum += sl_checksum((const uint8_t *)&lists.contacts[i], sizeof lists.contacts[i]);
    }
    for (size_t i = 0; i < lists.tracked_count; i++) {
        sum += sl_checksum((const uint8_t *)&lists.tracked[i], sizeof lists.tracked[i]);
    }
    return sum;
}

/* The client keeps only a sum, from which it takes what is lost and to which it adds what is
 * gained. The server goes between two matches that were one at the time of the save. */
static void gained_and_lost_leave_a_client_right_across_restores(void **state)
{
    (void)state;
    uint64_t first = rng_for_test(1).state;
    for (uint64_t seed = first; seed < first + 20; seed++) {
        random_match matches[2];
        for (size_t i = 0; i < COUNT_OF(matches); i++) {
            matches[i] = match_create(seed, match_shape(seed), (sightline_allocator){0});
            for (int frame = 0; frame < 10; frame++) {
                match_play(&matches[i]);
                free(packet_of(matches[i].runner.world, 0).bytes);
            }
        }
        sightline_view *view = view_for(matches[0].runner.world, 0);
        rng random = {seed};
        uint64_t client = 0;
        for (int round = 0; round < 6; round++) {
            random_match *match = &matches[round % 2];
            match_reload(match);
            for (uint32_t frames = 1 + rng_below(&random, 8); frames > 0; frames--) {
                match_play(match);
                deliver(view, packet_of(match->runner.world, 0));
                assert_view_is_the_servers(view, match->runner.world, 0);
                client += sum_of(state_of(view).gained) - sum_of(state_of(view).lost);
                assert_int_equal(client, sum_of(state_of(view).known));
            }
        }
        sightline_view_destroy(view);
        match_destroy(&matches[0]);
        match_destroy(&matches[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_refuses_the_changes_of_another_timeline_and_takes_its_snapshot),
        cmocka_unit_test(an_id_of_an_abandoned_timeline_names_nobody),
        cmocka_unit_test(a_team_that_had_no_ids_in_the_save_gets_no_abandoned_id_either),
        cmocka_unit_test(loads_give_equal_packets_only_if_the_options_give_their_timeline),
        cmocka_unit_test(a_team_that_was_skipped_before_the_save_gets_a_packet_that_applies),
        cmocka_unit_test(gained_and_lost_leave_a_client_right_across_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
