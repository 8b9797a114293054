/* Two games that differ only in what a team never sees give that team the same bytes. */
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"
#include "wire/packets.h"
#include "wire/random_game.h"

/* Team 0 watches a stage, has radar over the wings, and knows nothing of what lies behind. Each
 * part is STRETCH cells wide. */
enum { STAGE = 0, WINGS = 48, BEHIND = 96, STRETCH = 24, WIDTH = 128, HEIGHT = 8 };
enum { ROLES = 90, EXTRAS = 50, FRAMES = 60 };

/* Both theatres follow one `plot`. What they do by `secret` is their own. */
typedef struct theatre {
    sightline_world *world;
    rng plot, secret;
    sightline_actor watcher, cast[ROLES], extras[EXTRAS];
    sightline_point places[ROLES];
} theatre;

static bool leaves_a_ghost(uint32_t role)
{
    return role % 4 == 0;
}

/* Many share a cell, and each role has a point of its own in it. */
static sightline_point point_in(rng *random, int32_t part, uint32_t role)
{
    double x = part + (int32_t)rng_below(random, STRETCH) + (double)(role % 10) / 10;
    uint32_t tens = role / 10;
    return (sightline_point){x, 3 + rng_below(random, 2) + (double)tens / 10};
}

static sightline_actor hire(theatre *it, sightline_point position, bool ghost)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = rng_next(&it->secret);
    options.team = 1;
    options.position = position;
    options.sight = rng_below(&it->secret, 9);
    options.ghost = ghost;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(it->world, &options, &actor));
    return actor;
}

static theatre theatre_create(uint64_t plot, uint64_t secret)
{
    theatre it = {.plot = {plot}, .secret = {secret}};
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.threads = 1;
    assert_ok(sightline_world_create(&options, &it.world));
    uint32_t first = rng_below(&it.secret, ROLES);
    uint32_t stride = rng_percent(&it.secret, 50) ? 7 : ROLES - 1;
    for (uint32_t i = 0; i < ROLES; i++) {
        uint32_t role = (first + i * stride) % ROLES;
        it.places[role] = point_in(&it.secret, BEHIND, role);
        it.cast[role] = hire(&it, it.places[role], leaves_a_ghost(role));
    }
    sightline_actor_options watcher = sightline_actor_defaults();
    watcher.team = 0;
    watcher.sight = 9;
    assert_ok(sightline_actor_spawn(it.world, &watcher, &it.watcher));
    sightline_source_options radar = sightline_source_defaults();
    radar.team = 0;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.position = (sightline_point){WINGS + 12, 4};
    radar.radius = 18;
    assert_ok(sightline_source_add(it.world, &radar, NULL));
    assert_ok(sightline_world_step(it.world));
    return it;
}

static void follow_the_plot(theatre *it)
{
    assert_ok(sightline_actor_move(it->world, it->watcher, point_in(&it->plot, STAGE, 0)));
    for (uint32_t role = 0; role < ROLES; role++) {
        uint32_t cue = rng_below(&it->plot, 8);
        if (cue < 3) {
            it->places[role] = point_in(&it->plot, cue < 2 ? STAGE : WINGS, role);
        } else if (cue == 3) {
            it->places[role] = point_in(&it->secret, BEHIND, role);
        }
        assert_ok(sightline_actor_move(it->world, it->cast[role], it->places[role]));
    }
}

/* Extras come and go, and an actor that is off the stage dies and is replaced. One that leaves
 * ghosts is spared, since the rules drop a ghost when that very actor is seen. */
static void act_in_secret(theatre *it)
{
    for (uint32_t left = rng_below(&it->secret, 30); left > 0; left--) {
        sightline_actor *extra = &it->extras[rng_below(&it->secret, EXTRAS)];
        if (extra->bits == 0) {
            *extra = hire(it, point_in(&it->secret, BEHIND, 0), true);
        } else {
            assert_ok(sightline_actor_remove(it->world, *extra));
            extra->bits = 0;
        }
        uint32_t role = rng_below(&it->secret, ROLES);
        if (it->places[role].x >= WINGS && !leaves_a_ghost(role)) {
            assert_ok(sightline_actor_remove(it->world, it->cast[role]));
            it->cast[role] = hire(it, it->places[role], false);
        }
    }
}

static void theatre_play(theatre *it)
{
    follow_the_plot(it);
    act_in_secret(it);
    assert_ok(sightline_world_step(it->world));
}

static void hidden_births_deaths_and_their_order_change_no_byte(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    size_t ghosts = 0;
    size_t contacts = 0;
    size_t most_shown = 0;
    for (int game = 0; game < 12; game++) {
        uint64_t plot = rng_next(&random);
        theatre one = theatre_create(plot, rng_next(&random));
        theatre other = theatre_create(plot, rng_next(&random));
        for (int frame = 0; frame < FRAMES; frame++) {
            theatre_play(&one);
            theatre_play(&other);
            if (game % 3 == 0 && frame % 7 < 2) {
                continue; /* frames for which nobody asks */
            }
            assert_same_packets(packet_of(one.world, 0), packet_of(other.world, 0));
            assert_same_packets(snapshot_of(one.world, 0), snapshot_of(other.world, 0));
            sightline_deltas deltas;
            assert_ok(sightline_team_deltas(one.world, 0, &deltas));
            ghosts += deltas.ghosts_dropped_count;
            contacts += deltas.contacts_gained_count;
            most_shown = deltas.shown_count > most_shown ? deltas.shown_count : most_shown;
        }
        assert_int_not_equal(sightline_world_hash(one.world), sightline_world_hash(other.world));
        sightline_world_destroy(one.world);
        sightline_world_destroy(other.world);
    }
    assert_true(ghosts > 100 && contacts > 100 && most_shown > 24);
}

static void a_hundred_hidden_units_leave_no_gap_count_or_length(void **state)
{
    (void)state;
    theatre one = theatre_create(5, 6);
    theatre other = theatre_create(5, 6);
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; frame == 3 && i < 100; i++) {
            hire(&other, (sightline_point){BEHIND, 1}, false);
        }
        theatre_play(&one);
        theatre_play(&other);
        size_t bounds[2];
        assert_ok(sightline_wire_bound(one.world, 0, &bounds[0]));
        assert_ok(sightline_wire_bound(other.world, 0, &bounds[1]));
        assert_int_equal(bounds[0], bounds[1]);
        assert_same_packets(packet_of(one.world, 0), packet_of(other.world, 0));
    }
    /* Their own team is told, and so is team 0 of one that it can sense. */
    hire(&other, (sightline_point){WINGS + 12, 4}, false);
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

/* Passengers and aircraft far off the map, of no team: not even a spectator sees them. */
static void shuffle_slots(match *it, sightline_actor stowaways[EXTRAS], rng *random)
{
    for (uint32_t left = rng_below(random, 20); left > 0; left--) {
        sightline_actor *actor = &stowaways[rng_below(random, EXTRAS)];
        if (actor->bits != 0) {
            assert_ok(sightline_actor_remove(it->runner.world, *actor));
            actor->bits = 0;
            continue;
        }
        sightline_actor_options options = sightline_actor_defaults();
        options.team = SIGHTLINE_TEAM_NONE;
        options.passenger = rng_percent(random, 50);
        options.position.x = options.passenger ? 0 : -1e9;
        assert_ok(sightline_actor_spawn(it->runner.world, &options, actor));
    }
}

static void slots_and_handles_change_no_byte_under_any_rule(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    for (int game = 0; game < 12; game++) {
        uint64_t seed = rng_next(&random);
        match one = match_create(seed, match_shape(seed), (sightline_allocator){0});
        match other = match_create(seed, match_shape(seed), (sightline_allocator){0});
        sightline_actor stowaways[EXTRAS] = {{0}};
        for (int frame = 0; frame < 30; frame++) {
            shuffle_slots(&other, stowaways, &random);
            match_play(&one);
            match_play(&other);
            for (uint32_t team = 0; team < one.script.shape.teams; team++) {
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
        cmocka_unit_test(hidden_births_deaths_and_their_order_change_no_byte),
        cmocka_unit_test(a_hundred_hidden_units_leave_no_gap_count_or_length),
        cmocka_unit_test(slots_and_handles_change_no_byte_under_any_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
