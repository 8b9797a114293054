/* These tests check the size and the memory of packets that are sent less often than the world is
 * stepped, and how much of a client's texture a packet changes. */
#include <stdlib.h>

#include "support/random.h"
#include "support/testing.h"
#include "wire/corridor.h"

enum { SIDE = 400, UNITS = 120 };

/* The units of a march are scattered over the map, and each walks east at its own speed. */
typedef struct march {
    sightline_world *world;
    sightline_actor units[UNITS];
    sightline_point starts[UNITS];
} march;

static void march_step(march *game)
{
    uint64_t frame = sightline_world_frame(game->world);
    for (uint32_t i = 0; i < UNITS; i++) {
        uint64_t x = ((uint64_t)game->starts[i].x + frame * (1 + i % 3) / 3) % SIDE;
        assert_ok(sightline_actor_move(game->world, game->units[i],
                                       (sightline_point){(double)x, game->starts[i].y}));
    }
    assert_ok(sightline_world_step(game->world));
}

static march march_create(void)
{
    march game;
    rng random = rng_for_test(1);
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.threads = 1;
    assert_ok(sightline_world_create(&options, &game.world));
    for (uint32_t i = 0; i < UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.team = i % 2;
        unit.sight = 8;
        game.starts[i] = (sightline_point){rng_below(&random, SIDE), rng_below(&random, SIDE)};
        assert_ok(sightline_actor_spawn(game.world, &unit, &game.units[i]));
    }
    march_step(&game);
    return game;
}

static size_t bytes_when_sent_every(uint32_t frames)
{
    march game = march_create();
    sightline_view *view = view_for(game.world, 0);
    deliver(view, packet_of(game.world, 0));
    size_t bytes = 0;
    for (uint32_t frame = 1; frame <= 30; frame++) {
        march_step(&game);
        if (frame % frames == 0) {
            packet changes = packet_of(game.world, 0);
            assert_false(packet_is_snapshot(changes));
            bytes += changes.size;
            deliver(view, changes);
        }
    }
    assert_view_is_the_servers(view, game.world, 0);
    sightline_view_destroy(view);
    sightline_world_destroy(game.world);
    return bytes;
}

static void sending_every_third_tick_takes_fewer_bytes(void **state)
{
    (void)state;
    assert_true(3 * bytes_when_sent_every(3) < 2 * bytes_when_sent_every(1));
}

static void changes_that_are_undone_before_the_packet_are_not_in_it(void **state)
{
    (void)state;
    corridor scenes[] = {corridor_create(corridor_options()), corridor_create(corridor_options())};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        spawn_building(scenes[i], 3, 1);
        walk_to(scenes[i], 30);
        spawn_unit(scenes[i], 0, 2);
        walk_to(scenes[i], 6);
        free(packet_of(scenes[i].world, 0).bytes);
        walk_to(scenes[i], i == 0 ? 6 : 30);
        walk_to(scenes[i], i == 0 ? 6 : 0);
        walk_to(scenes[i], 6);
    }
    assert_same_packets(packet_of(scenes[0].world, 0), packet_of(scenes[1].world, 0));
    sightline_world_destroy(scenes[0].world);
    sightline_world_destroy(scenes[1].world);
}

static void a_team_that_is_skipped_for_long_takes_no_more_memory(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    for (uint32_t x = 0; x < CORRIDOR_LENGTH; x++) {
        (x % 2 ? spawn_unit : spawn_building)(scene, x, x);
    }
    walk_to(scene, 0);
    sightline_view *view = view_for(scene.world, 0);
    deliver(view, packet_of(scene.world, 0));
    sightline_memory early = {0};
    sightline_memory late = {0};
    for (uint32_t frame = 0; frame < 3000; frame++) {
        walk_to(scene, frame * 7 % CORRIDOR_LENGTH);
        assert_ok(sightline_world_memory(scene.world, frame < 200 ? &early : &late));
    }
    assert_int_equal(late.total, early.total);
    deliver(view, packet_of(scene.world, 0));
    assert_view_is_the_servers(view, scene.world, 0);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

/* Returns whether the packet after a gap is a snapshot, if `deaths` of 100 units die in it. */
static bool is_snapshot_after(uint32_t frames, uint32_t deaths)
{
    corridor scene = corridor_create(corridor_options());
    sightline_actor units[100];
    for (uint32_t i = 0; i < COUNT_OF(units); i++) {
        units[i] = spawn_unit(scene, 3, i);
    }
    walk_to(scene, 0);
    sightline_view *view = view_for(scene.world, 0);
    deliver(view, packet_of(scene.world, 0));
    assert_ok(sightline_actors_remove(scene.world, units, deaths));
    for (uint32_t frame = 0; frame < frames; frame++) {
        walk_to(scene, 0);
    }
    packet next = packet_of(scene.world, 0);
    bool snapshot = packet_is_snapshot(next);
    deliver(view, next);
    assert_view_is_the_servers(view, scene.world, 0);
    assert_int_equal(state_of(view).lost.actor_count, deaths);
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
    return snapshot;
}

static void a_snapshot_replaces_larger_changes_only_after_a_long_gap(void **state)
{
    (void)state;
    assert_false(is_snapshot_after(64, 100));
    assert_true(is_snapshot_after(65, 100));
    assert_false(is_snapshot_after(65, 10));
}

static void a_snapshot_in_a_frame_without_a_packet_leaves_no_client_behind(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    sightline_view *views[] = {view_for(scene.world, 0), view_for(scene.world, 0)};
    deliver(views[0], packet_of(scene.world, 0));
    walk_to(scene, 10);
    deliver(views[1], snapshot_of(scene.world, 0));
    for (int frame = 0; frame < 2; frame++) {
        walk_to(scene, 20 + frame);
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            packet next = packet_of(scene.world, 0);
            assert_int_equal(packet_is_snapshot(next), frame == 0);
            deliver(views[i], next);
            assert_view_is_the_servers(views[i], scene.world, 0);
        }
    }
    sightline_view_destroy(views[0]);
    sightline_view_destroy(views[1]);
    sightline_world_destroy(scene.world);
}

static void a_snapshot_for_one_client_does_not_count_as_the_first_packet(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    free(snapshot_of(scene.world, 0).bytes);
    walk_to(scene, 10);
    sightline_view *view = view_for(scene.world, 0);
    deliver(view, packet_of(scene.world, 0));
    sightline_view_destroy(view);
    sightline_world_destroy(scene.world);
}

static void lists_that_are_first_asked_for_between_two_packets_follow_the_changes(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    for (uint32_t i = 0; i < 100; i++) {
        spawn_unit(scene, 3, i);
    }
    walk_to(scene, 0);
    free(packet_of(scene.world, 0).bytes);
    for (int frame = 0; frame < 3; frame++) {
        walk_to(scene, frame < 2 ? 30 : 0);
        assert_int_equal(ids_of(scene.world, 0).known.actor_count, frame < 2 ? 1 : 101);
        assert_int_equal(ids_of(scene.world, 0).lost.actor_count, 100);
    }
    sightline_world_destroy(scene.world);
}

static void after_a_long_gap_the_changes_are_sent_if_no_snapshot_fits_the_budget(void **state)
{
    (void)state;
    corridor scene = corridor_create(corridor_options());
    for (uint32_t i = 0; i < 5000; i++) {
        spawn_unit(scene, 3, i);
    }
    walk_to(scene, 0);
    free(packet_of(scene.world, 0).bytes);
    for (int frame = 0; frame < 100; frame++) {
        walk_to(scene, 0);
    }
    sightline_memory memory;
    size_t bound = 0;
    assert_ok(sightline_world_memory(scene.world, &memory));
    assert_ok(sightline_world_set_budget(scene.world, memory.total + 20000));
    assert_ok(sightline_wire_bound(scene.world, 0, &bound));
    assert_status(sightline_wire_snapshot_bound(scene.world, 0, &bound), SIGHTLINE_ERROR_BUDGET);
    sightline_world_destroy(scene.world);
}

static void the_patches_of_scattered_units_are_exactly_those_that_changed(void **state)
{
    (void)state;
    march game = march_create();
    sightline_view *view = view_for(game.world, 0);
    deliver(view, packet_of(game.world, 0));
    march_step(&game);
    deliver(view, packet_of(game.world, 0));
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(game.world, 0, &deltas));
    sightline_view_state client = state_of(view);
    size_t next = 0;
    for (size_t i = 0; i < client.patch_count; i++) {
        sightline_rect rect = client.patches[i];
        assert_int_equal(rect.y1, rect.y0 + 7);
        for (int32_t x = rect.x0; x <= rect.x1; x += 8, next++) {
            assert_true(next < deltas.cell_count);
            assert_true(deltas.cells[next].x == x && deltas.cells[next].y == rect.y0);
        }
    }
    assert_int_equal(next, deltas.cell_count);
    sightline_rect all = client.changed;
    assert_in_range(next * 64, 64, (all.x1 - all.x0) * (all.y1 - all.y0) / 10);
    sightline_view_destroy(view);
    sightline_world_destroy(game.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sending_every_third_tick_takes_fewer_bytes),
        cmocka_unit_test(changes_that_are_undone_before_the_packet_are_not_in_it),
        cmocka_unit_test(a_team_that_is_skipped_for_long_takes_no_more_memory),
        cmocka_unit_test(a_snapshot_replaces_larger_changes_only_after_a_long_gap),
        cmocka_unit_test(a_snapshot_in_a_frame_without_a_packet_leaves_no_client_behind),
        cmocka_unit_test(a_snapshot_for_one_client_does_not_count_as_the_first_packet),
        cmocka_unit_test(lists_that_are_first_asked_for_between_two_packets_follow_the_changes),
        cmocka_unit_test(after_a_long_gap_the_changes_are_sent_if_no_snapshot_fits_the_budget),
        cmocka_unit_test(the_patches_of_scattered_units_are_exactly_those_that_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
