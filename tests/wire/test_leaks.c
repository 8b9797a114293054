/* These tests check that two games which differ only in what a team never sees give that team
 * the same bytes. */
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"
#include "wire/packets.h"
#include "wire/random_match.h"

/* Team 0 looks around the sight zone, has radar over the radar zone, and knows nothing of the
 * hidden zone. Each zone's constant is the x at which it starts. */
enum {
    SIGHT_ZONE = 0,
    RADAR_ZONE = 48,
    HIDDEN_ZONE = 96,
    ZONE_WIDTH = 24,
    WIDTH = 128,
    HEIGHT = 8
};
enum { ENEMIES = 90, HIDDEN_UNITS = 50, FRAMES = 60, JAMMER_X = RADAR_ZONE + 26 };

/* Two games that are compared draw all that team 0 can know from equal `common` generators, and
 * all else from different `secret` ones. */
typedef struct leak_game {
    sightline_world *world;
    rng common, secret;
    bool tracked; /* The parity of the common seed decides whether contacts are tracked. */
    sightline_actor viewer, blocker, enemies[ENEMIES], hidden_units[HIDDEN_UNITS];
    sightline_point positions[ENEMIES];
} leak_game;

static bool leaves_a_ghost(uint32_t enemy)
{
    return enemy % 4 == 0;
}

/* Returns a point in a zone. Many enemies stand in one cell, each at its own point. */
static sightline_point point_in(rng *random, int32_t zone, uint32_t enemy)
{
    double x = zone + (int32_t)rng_below(random, ZONE_WIDTH) + (double)(enemy % 10) / 10;
    uint32_t tens = enemy / 10;
    return (sightline_point){x, 3 + rng_below(random, 2) + (double)tens / 10};
}

/* The hash of the game's id orders tracked contacts that appear in one cell, so then an enemy that
 * can become one has the id `known_id` in both games. */
static sightline_actor spawn_enemy(leak_game *game, sightline_point position, bool ghost,
                                   uint64_t known_id)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = game->tracked && known_id != 0 ? known_id : rng_next(&game->secret);
    options.team = 1;
    options.position = position;
    options.sight = rng_below(&game->secret, 9);
    options.ghost = ghost;
    options.hide_delay = 3;
    options.type = (uint32_t)rng_next(&game->secret);
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(game->world, &options, &actor));
    return actor;
}

static leak_game leak_game_create(uint64_t common, uint64_t secret)
{
    leak_game game = {.common = {common}, .secret = {secret}, .tracked = common % 2 == 0};
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.threads = 1;
    options.tracked_contacts = game.tracked;
    assert_ok(sightline_world_create(&options, &game.world));
    uint32_t first = rng_below(&game.secret, ENEMIES);
    uint32_t stride = rng_percent(&game.secret, 50) ? 7 : ENEMIES - 1;
    for (uint32_t i = 0; i < ENEMIES; i++) {
        uint32_t enemy = (first + i * stride) % ENEMIES;
        game.positions[enemy] = point_in(&game.secret, HIDDEN_ZONE, enemy);
        game.enemies[enemy] =
            spawn_enemy(&game, game.positions[enemy], leaves_a_ghost(enemy), enemy + 1);
    }
    sightline_actor_options viewer = sightline_actor_defaults();
    viewer.team = 0;
    viewer.sight = 9;
    assert_ok(sightline_actor_spawn(game.world, &viewer, &game.viewer));
    sightline_source_options radar = sightline_source_defaults();
    radar.team = 0;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.position = (sightline_point){RADAR_ZONE + 12, 4};
    radar.radius = 18;
    assert_ok(sightline_source_add(game.world, &radar, NULL));
    sightline_source_options jammer = radar;
    jammer.team = 1;
    jammer.sense = SIGHTLINE_SENSE_JAMMER;
    jammer.position = (sightline_point){JAMMER_X, 4};
    jammer.radius = 3;
    assert_ok(sightline_source_add(game.world, &jammer, NULL));
    assert_ok(sightline_terrain_brush(game.world, (sightline_rect){0, 1, ZONE_WIDTH, 1}, 1));
    assert_ok(sightline_world_step(game.world));
    return game;
}

/* An enemy that moves to another zone teleports, which ends its hide delay. Its type is
 * secret unless it is in the sight zone. */
static void play_common_moves(leak_game *game)
{
    assert_ok(
        sightline_actor_move(game->world, game->viewer, point_in(&game->common, SIGHT_ZONE, 0)));
    for (uint32_t enemy = 0; enemy < ENEMIES; enemy++) {
        uint32_t choice = rng_below(&game->common, 8);
        if (choice < 3) {
            game->positions[enemy] =
                point_in(&game->common, choice < 2 ? SIGHT_ZONE : RADAR_ZONE, enemy);
        } else if (choice == 3) {
            game->positions[enemy] = point_in(&game->secret, HIDDEN_ZONE, enemy);
        }
        assert_ok(sightline_actor_move(game->world, game->enemies[enemy], game->positions[enemy]));
        sightline_actor_options options = sightline_actor_defaults();
        options.type = rng_below(&game->common, 2);
        if (game->positions[enemy].x >= RADAR_ZONE) {
            options.type = (uint32_t)rng_next(&game->secret);
        }
        assert_ok(
            sightline_actor_set(game->world, game->enemies[enemy], &options, SIGHTLINE_SET_TYPE));
    }
}

/* Spawns and removes hidden units, and replaces enemies that are out of sight. An enemy that
 * leaves ghosts is not replaced, because a ghost is dropped when its own actor is seen, which would
 * tell the games apart. Nor is a tracked contact. */
static void play_secret_changes(leak_game *game)
{
    for (uint32_t left = rng_below(&game->secret, 30); left > 0; left--) {
        sightline_actor *unit = &game->hidden_units[rng_below(&game->secret, HIDDEN_UNITS)];
        if (unit->bits == 0) {
            *unit = spawn_enemy(game, point_in(&game->secret, HIDDEN_ZONE, 0), true, 0);
        } else {
            assert_ok(sightline_actor_remove(game->world, *unit));
            unit->bits = 0;
        }
        uint32_t enemy = rng_below(&game->secret, ENEMIES);
        if (game->positions[enemy].x >= (game->tracked ? HIDDEN_ZONE : RADAR_ZONE) &&
            !leaves_a_ghost(enemy)) {
            assert_ok(sightline_actor_remove(game->world, game->enemies[enemy]));
            game->enemies[enemy] = spawn_enemy(game, game->positions[enemy], false, enemy + 1);
        }
    }
}

/* Replaces an actor that blocks sight, and is in range of team 0's sight or radar but hidden from
 * it: by stealth, under water, in brush or by a jammer. */
static void replace_hidden_blocker(leak_game *game)
{
    if (game->blocker.bits != 0) {
        assert_ok(sightline_actor_remove(game->world, game->blocker));
    }
    sightline_actor_options options = sightline_actor_defaults();
    options.team = 1;
    options.blocks = true;
    options.position = (sightline_point){rng_below(&game->secret, ZONE_WIDTH), 5};
    switch (rng_below(&game->secret, 4)) {
    case 0: options.stealth = true; break;
    case 1: options.kinds = SIGHTLINE_KIND_UNDERWATER; break;
    case 2: options.position.y = 1; break;
    default: options.position = (sightline_point){JAMMER_X + rng_between(&game->secret, -3, 3), 4};
    }
    assert_ok(sightline_actor_spawn(game->world, &options, &game->blocker));
}

static void leak_game_play(leak_game *game)
{
    for (uint32_t refreshes = rng_below(&game->secret, 3); refreshes > 0; refreshes--) {
        sightline_actor unseen = spawn_enemy(game, (sightline_point){HIDDEN_ZONE, 0}, true, 0);
        assert_ok(sightline_world_refresh(game->world));
        assert_ok(sightline_actor_remove(game->world, unseen));
    }
    play_common_moves(game);
    play_secret_changes(game);
    replace_hidden_blocker(game);
    assert_ok(sightline_world_step(game->world));
}

static void hidden_spawns_removals_types_and_refreshes_change_no_byte(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    size_t ghosts = 0;
    size_t contacts = 0;
    size_t max_shown = 0;
    for (int attempt = 0; attempt < 12; attempt++) {
        uint64_t common = rng_next(&random) * 2 + (uint64_t)attempt % 2;
        leak_game one = leak_game_create(common, rng_next(&random));
        leak_game other = leak_game_create(common, rng_next(&random));
        for (int frame = 0; frame < FRAMES; frame++) {
            leak_game_play(&one);
            leak_game_play(&other);
            if (attempt % 3 == 0 && frame % 7 < 2) {
                continue; /* No packet is written for these frames. */
            }
            assert_same_packets(packet_of(one.world, 0), packet_of(other.world, 0));
            assert_same_packets(snapshot_of(one.world, 0), snapshot_of(other.world, 0));
            sightline_deltas deltas;
            assert_ok(sightline_team_deltas(one.world, 0, &deltas));
            ghosts += deltas.ghosts_dropped_count;
            contacts += deltas.contacts_gained_count;
            max_shown = deltas.shown_count > max_shown ? deltas.shown_count : max_shown;
        }
        assert_int_not_equal(sightline_world_hash(one.world), sightline_world_hash(other.world));
        sightline_world_destroy(one.world);
        sightline_world_destroy(other.world);
    }
    assert_true(ghosts > 100 && contacts > 100 && max_shown > 24);
}

static void a_hundred_hidden_units_change_no_byte_and_no_bound(void **state)
{
    (void)state;
    leak_game one = leak_game_create(5, 6);
    leak_game other = leak_game_create(5, 6);
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; frame == 3 && i < 100; i++) {
            spawn_enemy(&other, (sightline_point){HIDDEN_ZONE, 1}, false, 0);
        }
        leak_game_play(&one);
        leak_game_play(&other);
        size_t bounds[2];
        assert_ok(sightline_wire_bound(one.world, 0, &bounds[0]));
        assert_ok(sightline_wire_bound(other.world, 0, &bounds[1]));
        assert_int_equal(bounds[0], bounds[1]);
        assert_same_packets(packet_of(one.world, 0), packet_of(other.world, 0));
    }
    /* The packets must differ for the units' own team, and for team 0 once its radar finds a
     * unit. */
    spawn_enemy(&other, (sightline_point){RADAR_ZONE + 12, 4}, false, 0);
    assert_ok(sightline_world_step(one.world));
    assert_ok(sightline_world_step(other.world));
    for (uint32_t team = 0; team < 2; team++) {
        packet few = packet_of(one.world, team);
        packet many = packet_of(other.world, team);
        assert_true(few.size != many.size || memcmp(few.bytes, many.bytes, few.size) != 0);
        free(few.bytes);
        free(many.bytes);
    }
    sightline_world_destroy(one.world);
    sightline_world_destroy(other.world);
}

/* Each game has its own enemies in plain sight and on the radar, which overrides hide. */
static void actors_that_an_override_hides_change_no_byte(void **state)
{
    (void)state;
    rng random = rng_for_test(7);
    for (uint64_t common = 0; common < 2; common++) {
        leak_game games[] = {leak_game_create(common, rng_next(&random)),
                             leak_game_create(common, rng_next(&random))};
        for (int frame = 0; frame < 20; frame++) {
            for (leak_game *game = games; game < games + 2; game++) {
                for (uint32_t left = rng_below(&game->secret, 4); left > 0; left--) {
                    sightline_point at = point_in(&game->secret, left % 2 * RADAR_ZONE, 0);
                    sightline_actor spy = spawn_enemy(game, at, true, 0);
                    assert_ok(
                        sightline_actor_override(game->world, spy, 0, SIGHTLINE_OVERRIDE_HIDE));
                }
                leak_game_play(game);
            }
            assert_same_packets(packet_of(games[0].world, 0), packet_of(games[1].world, 0));
            assert_same_packets(snapshot_of(games[0].world, 0), snapshot_of(games[1].world, 0));
        }
        sightline_world_destroy(games[0].world);
        sightline_world_destroy(games[1].world);
    }
}

/* Team 2 gives team 0 its map, with the ghosts of two buildings. The games differ in the order in
 * which those were spawned, in what became of them, and in what the giver sees. */
static sightline_world *world_with_given_map(bool twisted)
{
    sightline_world_options rules = sightline_world_defaults(WIDTH, HEIGHT);
    rules.teams = 3;
    leak_game game = {.secret = {twisted}};
    assert_ok(sightline_world_create(&rules, &game.world));
    free(packet_of(game.world, 0).bytes);
    sightline_actor buildings[2];
    for (uint32_t i = 0; i < 2; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        options.team = 1;
        options.ghost = true;
        options.id = rng_next(&game.secret);
        options.position.x = HIDDEN_ZONE + (i ^ twisted);
        assert_ok(sightline_actor_spawn(game.world, &options, &buildings[i]));
        assert_ok(sightline_actor_reveal(game.world, buildings[i], 2, 1 + (i ^ twisted)));
    }
    assert_ok(sightline_team_explore(game.world, 2, (sightline_rect){3, 1, 70, 5}, NULL, 0, true));
    for (int frame = 0; frame < 3; frame++) {
        assert_ok(sightline_world_step(game.world));
    }
    if (twisted) {
        assert_ok(sightline_actor_remove(game.world, buildings[0]));
        assert_ok(sightline_actor_move(game.world, buildings[1], (sightline_point){5, 5}));
        assert_ok(sightline_team_reveal_all(game.world, 2, true));
    }
    assert_ok(sightline_team_give_map(game.world, 2, 0));
    assert_ok(sightline_world_step(game.world));
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(game.world, 0, &deltas));
    assert_true(deltas.ghosts_added_count == 2 && deltas.explored_count > 0);
    return game.world;
}

static void a_given_map_tells_only_what_the_giver_knew(void **state)
{
    (void)state;
    sightline_world *one = world_with_given_map(false);
    sightline_world *other = world_with_given_map(true);
    assert_same_packets(packet_of(one, 0), packet_of(other, 0));
    assert_same_packets(snapshot_of(one, 0), snapshot_of(other, 0));
    sightline_world_destroy(one);
    sightline_world_destroy(other);
}

/* The game refreshes in the middle of its moves, as it does for a spawn that team 0 cannot see. */
static void a_refresh_among_the_moves_does_not_change_the_order_of_ids(void **state)
{
    (void)state;
    leak_game games[] = {leak_game_create(5, 6), leak_game_create(5, 6)};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        free(packet_of(games[i].world, 0).bytes);
        for (uint32_t enemy = 0; enemy < 8; enemy++) {
            sightline_actor_options options = sightline_actor_defaults();
            options.position = (sightline_point){7 - enemy, 0};
            options.type = enemy;
            assert_ok(sightline_actor_set(games[i].world, games[i].enemies[enemy], &options,
                                          SIGHTLINE_SET_POSITION | SIGHTLINE_SET_TYPE));
            if (i == 1) {
                assert_ok(sightline_world_refresh(games[i].world));
            }
        }
        assert_ok(sightline_world_step(games[i].world));
        assert_int_equal(ids_of(games[i].world, 0).gained.actor_count, 8);
    }
    assert_same_packets(packet_of(games[0].world, 0), packet_of(games[1].world, 0));
    sightline_world_destroy(games[0].world);
    sightline_world_destroy(games[1].world);
}

/* A team learns of a death in the frame in which its viewer leaves, but of none after that. */
static void a_death_is_secret_from_the_frame_after_the_viewer_leaves(void **state)
{
    (void)state;
    for (int fatal_frame = 0; fatal_frame < 2; fatal_frame++) {
        leak_game games[] = {leak_game_create(5, 6), leak_game_create(5, 6)};
        uint64_t views[2];
        for (size_t i = 0; i < COUNT_OF(games); i++) {
            sightline_world *world = games[i].world;
            sightline_actor_options options = sightline_actor_defaults();
            options.team = 1;
            options.position = (sightline_point){4, 4};
            options.ghost = true;
            sightline_actor building;
            assert_ok(sightline_actor_spawn(world, &options, &building));
            assert_ok(sightline_world_step(world));
            sightline_view *view = view_for(world, 0);
            deliver(view, packet_of(world, 0));
            assert_ok(sightline_actor_move(world, games[i].viewer, (sightline_point){30, 4}));
            for (int frame = 0; frame < 2; frame++) {
                if (i == 1 && frame == fatal_frame) {
                    assert_ok(sightline_actor_remove(world, building));
                }
                assert_ok(sightline_world_step(world));
                deliver(view, packet_of(world, 0));
            }
            views[i] = view_hash(view, HEIGHT);
            sightline_view_destroy(view);
            sightline_world_destroy(world);
        }
        assert_int_equal(views[0] == views[1], fatal_frame == 1);
    }
}

/* Spawns and removes actors of no team that are passengers or far off the map. Not even a
 * spectator sees them, but they change the slots that other actors get. */
static void shuffle_slots(random_match *match, sightline_actor unseen[HIDDEN_UNITS], rng *random)
{
    for (uint32_t left = rng_below(random, 20); left > 0; left--) {
        sightline_actor *actor = &unseen[rng_below(random, HIDDEN_UNITS)];
        if (actor->bits != 0) {
            assert_ok(sightline_actor_remove(match->runner.world, *actor));
            actor->bits = 0;
            continue;
        }
        sightline_actor_options options = sightline_actor_defaults();
        options.team = SIGHTLINE_TEAM_NONE;
        options.passenger = rng_percent(random, 50);
        options.position.x = options.passenger ? 0 : -1e9;
        assert_ok(sightline_actor_spawn(match->runner.world, &options, actor));
    }
}

static void slots_and_handles_change_no_byte_under_any_rule(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    for (int attempt = 0; attempt < 12; attempt++) {
        uint64_t seed = rng_next(&random);
        random_match one = match_create(seed, match_shape(seed), (sightline_allocator){0});
        random_match other = match_create(seed, match_shape(seed), (sightline_allocator){0});
        sightline_actor unseen[HIDDEN_UNITS] = {{0}};
        for (int frame = 0; frame < 30; frame++) {
            shuffle_slots(&other, unseen, &random);
            match_play(&one);
            match_play(&other);
            for (uint32_t team = 0; team < one.generator.shape.teams; team++) {
                assert_same_packets(packet_of(one.runner.world, team),
                                    packet_of(other.runner.world, team));
            }
        }
        assert_same_packets(snapshot_of(one.runner.world, 0), snapshot_of(other.runner.world, 0));
        match_destroy(&one);
        match_destroy(&other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_spawns_removals_types_and_refreshes_change_no_byte),
        cmocka_unit_test(a_hundred_hidden_units_change_no_byte_and_no_bound),
        cmocka_unit_test(actors_that_an_override_hides_change_no_byte),
        cmocka_unit_test(a_given_map_tells_only_what_the_giver_knew),
        cmocka_unit_test(a_refresh_among_the_moves_does_not_change_the_order_of_ids),
        cmocka_unit_test(a_death_is_secret_from_the_frame_after_the_viewer_leaves),
        cmocka_unit_test(slots_and_handles_change_no_byte_under_any_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
