/* Whatever a game does, each client ends up with its team's view. */
#include <pthread.h>
#include <stdlib.h>

#include "support/testing.h"
#include "wire/packets.h"
#include "wire/random_game.h"

enum { FRAMES = 40, MOST_TEAMS = 4 };

static match match_for(uint64_t seed)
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

static size_t count_reason(const sightline_view_actor *actors, size_t count, sightline_reason why)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += actors[i].reason == why;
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

static void follow_every_team(match it)
{
    sightline_world *world = it.runner.world;
    uint32_t teams = it.script.shape.teams;
    sightline_view *views[SIGHTLINE_MAX_TEAMS];
    for (uint32_t team = 0; team < teams; team++) {
        views[team] = view_for(world, team);
        deliver(views[team], packet_of(world, team));
    }
    for (uint64_t revision = 1; revision <= FRAMES; revision++) {
        match_play(&it);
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
    match_destroy(&it);
}

static void play_followed(uint64_t seed)
{
    follow_every_team(match_for(seed));
}

static void each_step_and_refresh_brings_a_view_to_the_servers(void **state)
{
    (void)state;
    play_games(100, 20, play_followed);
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

static void play_with_latecomers(uint64_t seed)
{
    match it = match_for(seed);
    sightline_world *world = it.runner.world;
    sightline_view *view = view_for(world, 0);
    bool behind = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&it);
        packet changes = packet_of(world, 0);
        if (rng_percent(&it.random, 25)) {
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
    match_destroy(&it);
}

static void a_client_that_joins_late_or_reconnects_gets_the_servers_view(void **state)
{
    (void)state;
    play_games(300, 12, play_with_latecomers);
}

static void play_with_gaps(uint64_t seed)
{
    match it = match_for(seed);
    sightline_view *view = view_for(it.runner.world, 1);
    bool gap = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&it);
        if (rng_percent(&it.random, 35)) {
            gap = true;
            continue;
        }
        packet next = packet_of(it.runner.world, 1);
        assert_int_equal(packet_is_snapshot(next), gap);
        deliver(view, next);
        assert_view_is_the_servers(view, it.runner.world, 1);
        gap = false;
    }
    sightline_view_destroy(view);
    match_destroy(&it);
}

static void a_server_that_skips_frames_sends_a_snapshot_next(void **state)
{
    (void)state;
    play_games(400, 12, play_with_gaps);
}

static void play_with_saves(uint64_t seed)
{
    match steady = match_for(seed);
    match saved = match_for(seed);
    rng random = {seed};
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&steady);
        match_play(&saved);
        /* Team 0 has had its packet at the time of the save, and team 1 has not. */
        assert_same_packets(packet_of(steady.runner.world, 0), packet_of(saved.runner.world, 0));
        if (frame > 0 && rng_percent(&random, 25)) {
            match_reload(&saved);
            assert_same_packets(snapshot_of(steady.runner.world, 1),
                                packet_of(saved.runner.world, 1));
        } else {
            assert_same_packets(packet_of(steady.runner.world, 1),
                                packet_of(saved.runner.world, 1));
        }
    }
    match_destroy(&steady);
    match_destroy(&saved);
}

static void a_save_keeps_the_ids_so_later_packets_are_the_same(void **state)
{
    (void)state;
    play_games(500, 8, play_with_saves);
}

static void play_painted(uint64_t seed)
{
    static const uint8_t shades[3] = {7, 100, 255};
    match it = match_for(seed);
    sightline_view *view = view_for(it.runner.world, 0);
    game_shape shape = it.script.shape;
    size_t pitch = shape.width + 3;
    uint8_t *texture = zeroed(pitch, shape.height);
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&it);
        deliver(view, packet_of(it.runner.world, 0));
        assert_ok(sightline_view_texture(view, state_of(view).changed, shades, texture, pitch,
                                         pitch * shape.height - 3));
        for (size_t at = 0; at < pitch * shape.height; at++) {
            sightline_cell cell = {(int32_t)(at % pitch), (int32_t)(at / pitch)};
            sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
            bool in_grid = sightline_team_fog(it.runner.world, 0, cell, &fog) == SIGHTLINE_OK;
            assert_int_equal(texture[at], in_grid ? shades[fog] : 0);
        }
    }
    free(texture);
    sightline_view_destroy(view);
    match_destroy(&it);
}

static void painting_only_what_changed_keeps_a_texture_right(void **state)
{
    (void)state;
    play_games(600, 5, play_painted);
}

typedef struct encoder {
    pthread_t thread;
    sightline_world *world;
    uint32_t team;
    packet made;
    sightline_status status;
} encoder;

enum { ROOM = 1 << 16 };

static void *encode(void *context)
{
    encoder *job = context;
    job->status =
        sightline_wire_encode(job->world, job->team, job->made.bytes, ROOM, &job->made.size);
    return NULL;
}

static void teams_are_encoded_side_by_side_while_the_next_step_runs(void **state)
{
    (void)state;
    uint64_t seed = rng_for_test(700).state;
    game_shape shape = {150, 90, MOST_TEAMS, 200, 12, .rules = GAME_RULES_ALL};
    match plain = match_create(seed, shape, (sightline_allocator){0});
    match busy = match_create(seed, shape, (sightline_allocator){0});
    assert_ok(sightline_world_set_threads(busy.runner.world, 3));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_command(&busy);
        assert_ok(sightline_world_begin(busy.runner.world));
        encoder jobs[MOST_TEAMS];
        for (uint32_t team = 0; team < MOST_TEAMS; team++) {
            jobs[team] = (encoder){.world = busy.runner.world, .team = team};
            jobs[team].made.bytes = zeroed(ROOM, 1);
            assert_int_equal(pthread_create(&jobs[team].thread, NULL, encode, &jobs[team]), 0);
        }
        for (uint32_t team = 0; team < MOST_TEAMS; team++) {
            assert_int_equal(pthread_join(jobs[team].thread, NULL), 0);
            assert_ok(jobs[team].status);
            assert_same_packets(jobs[team].made, packet_of(plain.runner.world, team));
        }
        assert_ok(sightline_world_end(busy.runner.world));
        match_command(&plain);
        assert_ok(sightline_world_step(plain.runner.world));
    }
    match_destroy(&plain);
    match_destroy(&busy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_and_refresh_brings_a_view_to_the_servers),
        cmocka_unit_test(views_keep_up_with_the_most_teams_and_with_a_crowd),
        cmocka_unit_test(a_client_that_joins_late_or_reconnects_gets_the_servers_view),
        cmocka_unit_test(a_server_that_skips_frames_sends_a_snapshot_next),
        cmocka_unit_test(a_save_keeps_the_ids_so_later_packets_are_the_same),
        cmocka_unit_test(painting_only_what_changed_keeps_a_texture_right),
        cmocka_unit_test(teams_are_encoded_side_by_side_while_the_next_step_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
