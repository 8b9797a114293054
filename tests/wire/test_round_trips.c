/* These tests play random games, and check that each client's view stays equal to what its team
 * knows on the server. */
#include <pthread.h>
#include <stdlib.h>

#include "support/testing.h"
#include "wire/packets.h"
#include "wire/random_match.h"

enum { FRAMES = 40, MAX_TEAMS = 4 };

static random_match match_for(uint64_t seed)
{
    return match_create(seed, match_shape(seed), (sightline_allocator){0});
}

static void play_games(uint64_t seed, uint64_t games, void (*play)(uint64_t seed))
{
    uint64_t first = rng_for_test(seed).state;
    for (uint64_t i = 0; i < games * number_from_environment("SIGHTLINE_GAMES", 1); i++) {
        play(first + i);
    }
}

static size_t count_reason(const sightline_view_actor *actors, size_t count,
                           sightline_reason reason)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += actors[i].reason == reason;
    }
    return found;
}

static void assert_changes_are_the_deltas(const sightline_view *view, sightline_world *world,
                                          uint32_t team)
{
    sightline_view_state state = state_of(view);
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(world, team, &deltas));
    assert_int_equal(state.gained.actor_count, deltas.shown_count);
    assert_int_equal(state.lost.actor_count, deltas.hidden_count);
    assert_int_equal(state.gained.ghost_count, deltas.ghosts_added_count);
    assert_int_equal(state.lost.ghost_count, deltas.ghosts_dropped_count);
    for (size_t i = 0; i < deltas.shown_count; i++) {
        uint64_t id = 0;
        assert_ok(sightline_wire_id(world, team, deltas.shown[i].actor, &id));
        assert_in_range(id - state.gained.actors[0].id, 0, deltas.shown_count - 1);
        assert_int_equal(state.gained.actors[id - state.gained.actors[0].id].reason,
                         deltas.shown[i].reason);
    }
    size_t removed = 0;
    for (size_t i = 0; i < deltas.hidden_count; i++) {
        removed += deltas.hidden[i].reason == SIGHTLINE_REASON_REMOVED;
    }
    assert_int_equal(count_reason(state.lost.actors, deltas.hidden_count, SIGHTLINE_REASON_REMOVED),
                     removed);
}

static void follow_every_team(random_match match)
{
    sightline_world *world = match.runner.world;
    uint32_t teams = match.generator.shape.teams;
    sightline_view *views[SIGHTLINE_MAX_TEAMS];
    for (uint32_t team = 0; team < teams; team++) {
        views[team] = view_for(world, team);
        deliver(views[team], packet_of(world, team));
    }
    for (uint64_t revision = 1; revision <= FRAMES; revision++) {
        match_play(&match);
        for (uint32_t team = 0; team < teams; team++) {
            packet changes = packet_of(world, team);
            assert_false(packet_is_snapshot(changes));
            deliver(views[team], changes);
            assert_int_equal(state_of(views[team]).revision, revision);
            assert_view_is_the_servers(views[team], world, team);
            assert_changes_are_the_deltas(views[team], world, team);
        }
    }
    for (uint32_t team = 0; team < teams; team++) {
        sightline_view_destroy(views[team]);
    }
    match_destroy(&match);
}

static void play_with_every_team(uint64_t seed)
{
    follow_every_team(match_for(seed));
}

static void a_view_equals_the_servers_after_each_step_and_refresh(void **state)
{
    (void)state;
    play_games(100, 20, play_with_every_team);
}

static void views_keep_up_with_the_most_teams_and_with_a_crowd(void **state)
{
    (void)state;
    uint64_t seed = rng_for_test(200).state;
    game_shape many = {20, 20, SIGHTLINE_MAX_TEAMS, 60, 5, .rules = GAME_RULES_ALL};
    game_shape crowd = {700, 300, 2, 600, 4, .crowd_side = 12, .rules = GAME_RULES_ALL};
    follow_every_team(match_create(seed, many, (sightline_allocator){0}));
    follow_every_team(match_create(seed, crowd, (sightline_allocator){0}));
}

static size_t count_known(sightline_view_lists lists)
{
    return lists.actor_count + lists.ghost_count + lists.contact_count;
}

static void play_with_lost_packets(uint64_t seed)
{
    random_match match = match_for(seed);
    sightline_world *world = match.runner.world;
    sightline_view *view = view_for(world, 0);
    bool behind = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        packet changes = packet_of(world, 0);
        if (rng_percent(&match.random, 25)) {
            free(changes.bytes);
            behind = true;
            continue;
        }
        size_t before = count_known(state_of(view).known);
        if (behind) {
            free(changes.bytes);
            changes = snapshot_of(world, 0);
            behind = false;
        }
        deliver(view, changes);
        assert_view_is_the_servers(view, world, 0);
        sightline_view_state now = state_of(view);
        assert_int_equal(before + count_known(now.gained) - count_known(now.lost),
                         count_known(now.known));
    }
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void a_client_that_joins_late_or_reconnects_gets_the_servers_view(void **state)
{
    (void)state;
    play_games(300, 12, play_with_lost_packets);
}

static void play_with_gaps(uint64_t seed)
{
    random_match match = match_for(seed);
    sightline_view *view = view_for(match.runner.world, 1);
    bool gap = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        if (rng_percent(&match.random, 35)) {
            gap = true;
            continue;
        }
        packet next = packet_of(match.runner.world, 1);
        assert_int_equal(packet_is_snapshot(next), gap);
        deliver(view, next);
        assert_view_is_the_servers(view, match.runner.world, 1);
        gap = false;
    }
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void a_server_that_skips_frames_sends_a_snapshot_next(void **state)
{
    (void)state;
    play_games(400, 12, play_with_gaps);
}

static void play_with_saves(uint64_t seed)
{
    random_match reference = match_for(seed);
    random_match saved = match_for(seed);
    rng random = {seed};
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&reference);
        match_play(&saved);
        /* Team 0 has had its packet at the time of the save, and team 1 has not. */
        assert_same_packets(packet_of(reference.runner.world, 0), packet_of(saved.runner.world, 0));
        if (frame > 0 && rng_percent(&random, 25)) {
            match_reload(&saved);
            assert_same_packets(snapshot_of(reference.runner.world, 1),
                                packet_of(saved.runner.world, 1));
        } else {
            assert_same_packets(packet_of(reference.runner.world, 1),
                                packet_of(saved.runner.world, 1));
        }
    }
    match_destroy(&reference);
    match_destroy(&saved);
}

static void a_save_keeps_the_ids_so_later_packets_are_the_same(void **state)
{
    (void)state;
    play_games(500, 8, play_with_saves);
}

static void play_with_texture(uint64_t seed)
{
    static const uint8_t shades[3] = {7, 100, 255};
    random_match match = match_for(seed);
    sightline_view *view = view_for(match.runner.world, 0);
    game_shape shape = match.generator.shape;
    size_t pitch = shape.width + 3;
    uint8_t *texture = zeroed(pitch, shape.height);
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        deliver(view, packet_of(match.runner.world, 0));
        assert_ok(sightline_view_texture(view, state_of(view).changed, shades, texture, pitch,
                                         pitch * shape.height - 3));
        for (size_t at = 0; at < pitch * shape.height; at++) {
            sightline_cell cell = {(int32_t)(at % pitch), (int32_t)(at / pitch)};
            sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
            bool in_grid = sightline_team_fog(match.runner.world, 0, cell, &fog) == SIGHTLINE_OK;
            assert_int_equal(texture[at], in_grid ? shades[fog] : 0);
        }
    }
    free(texture);
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void updating_only_the_changed_rect_keeps_a_texture_correct(void **state)
{
    (void)state;
    play_games(600, 5, play_with_texture);
}

typedef struct encode_thread {
    pthread_t thread;
    sightline_world *world;
    uint32_t team;
    packet result;
    sightline_status status;
} encode_thread;

enum { BUFFER_SIZE = 1 << 16 };

static void *encode(void *context)
{
    encode_thread *self = context;
    self->status = sightline_wire_encode(self->world, self->team, self->result.bytes, BUFFER_SIZE,
                                         &self->result.size);
    return NULL;
}

static void teams_are_encoded_in_parallel_while_the_next_step_runs(void **state)
{
    (void)state;
    uint64_t seed = rng_for_test(700).state;
    game_shape shape = {150, 90, MAX_TEAMS, 200, 12, .rules = GAME_RULES_ALL};
    random_match reference = match_create(seed, shape, (sightline_allocator){0});
    random_match threaded = match_create(seed, shape, (sightline_allocator){0});
    assert_ok(sightline_world_set_threads(threaded.runner.world, 3));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_queue_commands(&threaded);
        assert_ok(sightline_world_begin(threaded.runner.world));
        encode_thread threads[MAX_TEAMS];
        for (uint32_t team = 0; team < MAX_TEAMS; team++) {
            threads[team] = (encode_thread){.world = threaded.runner.world, .team = team};
            threads[team].result.bytes = zeroed(BUFFER_SIZE, 1);
            assert_int_equal(pthread_create(&threads[team].thread, NULL, encode, &threads[team]),
                             0);
        }
        for (uint32_t team = 0; team < MAX_TEAMS; team++) {
            assert_int_equal(pthread_join(threads[team].thread, NULL), 0);
            assert_ok(threads[team].status);
            assert_same_packets(threads[team].result, packet_of(reference.runner.world, team));
        }
        assert_ok(sightline_world_end(threaded.runner.world));
        match_queue_commands(&reference);
        assert_ok(sightline_world_step(reference.runner.world));
    }
    match_destroy(&reference);
    match_destroy(&threaded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_equals_the_servers_after_each_step_and_refresh),
        cmocka_unit_test(views_keep_up_with_the_most_teams_and_with_a_crowd),
        cmocka_unit_test(a_client_that_joins_late_or_reconnects_gets_the_servers_view),
        cmocka_unit_test(a_server_that_skips_frames_sends_a_snapshot_next),
        cmocka_unit_test(a_save_keeps_the_ids_so_later_packets_are_the_same),
        cmocka_unit_test(updating_only_the_changed_rect_keeps_a_texture_correct),
        cmocka_unit_test(teams_are_encoded_in_parallel_while_the_next_step_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
