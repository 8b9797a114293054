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

/* Returns the reason with which the list has the actor, which must be there. */
static sightline_reason reason_in(const sightline_wire_entry *entries, size_t count,
                                  sightline_actor_delta delta)
{
    size_t at = 0;
    assert_true(count > 0);
    while (entries[at].actor.bits != delta.actor.bits) {
        assert_true(++at < count);
    }
    assert_int_equal(entries[at].game_id, delta.id);
    return entries[at].reason;
}

/* The lists have more than the deltas only by the actors that changed their type. */
static void assert_changes_are_the_deltas(sightline_world *world, uint32_t team)
{
    sightline_wire_state ids = ids_of(world, team);
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(world, team, &deltas));
    size_t retyped = 0;
    for (size_t i = 0; i < ids.gained.actor_count; i++) {
        for (size_t j = 0; j < ids.lost.actor_count; j++) {
            retyped += ids.gained.actors[i].wire_id == ids.lost.actors[j].wire_id &&
                       ids.gained.actors[i].type != ids.lost.actors[j].type;
        }
    }
    assert_int_equal(ids.gained.actor_count, deltas.shown_count + retyped);
    assert_int_equal(ids.lost.actor_count, deltas.hidden_count + retyped);
    assert_int_equal(ids.gained.ghost_count, deltas.ghosts_added_count);
    assert_int_equal(ids.lost.ghost_count, deltas.ghosts_dropped_count);
    for (size_t i = 0; i < deltas.shown_count; i++) {
        assert_int_equal(reason_in(ids.gained.actors, ids.gained.actor_count, deltas.shown[i]),
                         deltas.shown[i].reason);
    }
    for (size_t i = 0; i < deltas.hidden_count; i++) {
        assert_int_equal(reason_in(ids.lost.actors, ids.lost.actor_count, deltas.hidden[i]),
                         deltas.hidden[i].reason);
    }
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
    for (uint64_t revision = 2; revision <= FRAMES; revision++) {
        match_play(&match);
        for (uint32_t team = 0; team < teams; team++) {
            packet changes = packet_of(world, team);
            assert_false(packet_is_snapshot(changes));
            deliver(views[team], changes);
            assert_int_equal(state_of(views[team]).revision, revision);
            assert_view_is_the_servers(views[team], world, team);
            assert_changes_are_the_servers(views[team], world, team);
            assert_changes_are_the_deltas(world, team);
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
    return lists.actor_count + lists.ghost_count + lists.contact_count + lists.tracked_count;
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

/* Makes calls that must not change what a later packet means. */
static void make_other_calls(random_match *match, uint32_t team)
{
    size_t bound = 0;
    switch (rng_below(&match->random, 6)) {
    case 0: ids_of(match->runner.world, team); break;
    case 1: assert_ok(sightline_wire_bound(match->runner.world, team, &bound)); break;
    case 2: assert_ok(sightline_wire_snapshot_bound(match->runner.world, team, &bound)); break;
    default: break;
    }
}

static void play_with_gaps(uint64_t seed)
{
    random_match match = match_for(seed);
    sightline_world *world = match.runner.world;
    sightline_view *view = view_for(world, 1);
    deliver(view, packet_of(world, 1));
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&match);
        make_other_calls(&match, 1);
        if (rng_percent(&match.random, 65)) {
            continue;
        }
        sightline_view *joiner = view_for(world, 1);
        bool joins_first = rng_percent(&match.random, 30);
        if (joins_first) {
            deliver(joiner, snapshot_of(world, 1));
        }
        packet next = packet_of(world, 1);
        assert_false(packet_is_snapshot(next));
        deliver(view, next);
        assert_same_packets(packet_of(world, 1), packet_of(world, 1));
        if (!joins_first) {
            deliver(joiner, snapshot_of(world, 1));
        }
        assert_view_is_the_servers(view, world, 1);
        assert_changes_are_the_servers(view, world, 1);
        assert_view_is_the_servers(joiner, world, 1);
        assert_int_equal(state_of(joiner).revision, state_of(view).revision);
        sightline_view_destroy(joiner);
    }
    sightline_view_destroy(view);
    match_destroy(&match);
}

static void a_server_that_skips_frames_sends_the_net_changes(void **state)
{
    (void)state;
    play_games(400, 25, play_with_gaps);
}

static void assert_same_entries(const sightline_wire_entry *a, const sightline_wire_entry *b,
                                size_t count, size_t other_count)
{
    assert_int_equal(count, other_count);
    for (size_t i = 0; i < count; i++) {
        assert_true(a[i].wire_id == b[i].wire_id && a[i].game_id == b[i].game_id &&
                    a[i].type == b[i].type && a[i].reason == b[i].reason);
    }
}

/* A world that is never asked for its lists sorts them anew for the one call at the end. */
static void play_with_and_without_lists(uint64_t seed)
{
    random_match matches[] = {match_for(seed), match_for(seed)};
    rng random = {seed};
    for (uint32_t frames = 1 + rng_below(&random, FRAMES); frames > 0; frames--) {
        bool sends = rng_percent(&random, 50);
        for (size_t i = 0; i < COUNT_OF(matches); i++) {
            size_t bound = 0;
            match_play(&matches[i]);
            assert_ok(sightline_wire_bound(matches[i].runner.world, 0, &bound));
        }
        ids_of(matches[0].runner.world, 0);
        if (sends) {
            assert_same_packets(packet_of(matches[0].runner.world, 0),
                                packet_of(matches[1].runner.world, 0));
        }
    }
    sightline_wire_lists kept = ids_of(matches[0].runner.world, 0).known;
    sightline_wire_lists sorted = ids_of(matches[1].runner.world, 0).known;
    assert_same_entries(kept.actors, sorted.actors, kept.actor_count, sorted.actor_count);
    assert_same_entries(kept.ghosts, sorted.ghosts, kept.ghost_count, sorted.ghost_count);
    assert_same_entries(kept.tracked, sorted.tracked, kept.tracked_count, sorted.tracked_count);
    match_destroy(&matches[0]);
    match_destroy(&matches[1]);
}

static void lists_that_follow_the_changes_equal_those_sorted_anew(void **state)
{
    (void)state;
    play_games(450, 20, play_with_and_without_lists);
}

static void play_with_saves(uint64_t seed)
{
    random_match reference = match_create_on_timeline(seed, 9);
    random_match saved = match_create_on_timeline(seed, 9);
    rng random = {seed};
    bool loaded = false;
    for (int frame = 0; frame < FRAMES; frame++) {
        match_play(&reference);
        match_play(&saved);
        packet expected = packet_of(reference.runner.world, 0);
        if (loaded) {
            free(expected.bytes);
            expected = snapshot_of(reference.runner.world, 0);
        }
        assert_same_packets(expected, packet_of(saved.runner.world, 0));
        loaded = rng_percent(&random, 25);
        if (loaded) {
            match_reload(&saved);
        }
    }
    match_destroy(&reference);
    match_destroy(&saved);
}

static void a_load_on_the_same_timeline_gives_the_same_packets(void **state)
{
    (void)state;
    play_games(500, 12, play_with_saves);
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
        if (rng_percent(&match.random, 40)) {
            continue;
        }
        deliver(view, packet_of(match.runner.world, 0));
        sightline_view_state state = state_of(view);
        const sightline_rect *rects = seed % 2 ? state.patches : &state.changed;
        for (size_t i = 0; i < (seed % 2 ? state.patch_count : 1); i++) {
            assert_ok(sightline_view_texture(view, rects[i], shades, texture, pitch,
                                             pitch * shape.height - 3));
        }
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

static void updating_only_the_changed_patches_or_rect_keeps_a_texture_correct(void **state)
{
    (void)state;
    play_games(600, 10, play_with_texture);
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
        cmocka_unit_test(a_server_that_skips_frames_sends_the_net_changes),
        cmocka_unit_test(lists_that_follow_the_changes_equal_those_sorted_anew),
        cmocka_unit_test(a_load_on_the_same_timeline_gives_the_same_packets),
        cmocka_unit_test(updating_only_the_changed_patches_or_rect_keeps_a_texture_correct),
        cmocka_unit_test(teams_are_encoded_in_parallel_while_the_next_step_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
