/* Tests all calls that may overlap a step at the same time, in steps that often run out of memory.
 * A reference world, which has one thread and skips the failed steps, must give the same results.
 */
#include <pthread.h>
#include <stdlib.h>

#include "support/allocator.h"
#include "support/random.h"
#include "world/helpers.h"

enum {
    SIDE = 150,
    TEAMS = 3,
    UNITS = 400,
    UNITS_PER_LANE = 100,
    MATCHES = 3,
    ATTEMPTS = 12,
    PACKET_BYTES = 1 << 17
};

typedef struct match {
    sightline_world *world;
    sightline_actor units[UNITS]; /* The lanes move the first units. Commands change the rest. */
    uint64_t next_id;
} match;

/* This is one of the host's threads. It reads one team's results and fills one lane. */
typedef struct team_thread {
    const match *game;
    uint32_t team;
    rng random;
    uint64_t digest;
    sightline_status status;
    pthread_t thread;
} team_thread;

static void add_to_digest(team_thread *self, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        self->digest = self->digest * 31 + ((const uint8_t *)bytes)[i];
    }
}

static void record_status(team_thread *self, sightline_status status)
{
    self->status = status != SIGHTLINE_OK ? status : self->status;
}

static sightline_cell random_cell(rng *random)
{
    return (sightline_cell){(int32_t)rng_below(random, SIDE), (int32_t)rng_below(random, SIDE)};
}

static void read_frame(team_thread *self)
{
    const sightline_world *world = self->game->world;
    uint8_t bits[SIDE * (SIDE / 8 + 1)] = {0};
    record_status(self, sightline_team_explored_cells(world, self->team, bits, sizeof bits));
    add_to_digest(self, bits, sizeof bits);
    size_t counts[3] = {0};
    const sightline_ghost *ghosts = NULL;
    record_status(self, sightline_team_actors(world, self->team, NULL, 0, &counts[0]));
    record_status(self, sightline_team_contacts(world, self->team, NULL, 0, &counts[1]));
    record_status(self, sightline_team_ghosts(world, self->team, &ghosts, &counts[2]));
    add_to_digest(self, counts, sizeof counts);
    for (size_t i = 0; i < counts[2]; i++) {
        add_to_digest(self, &ghosts[i].id, sizeof ghosts[i].id);
    }
    sightline_pair_deltas pairs = {0};
    record_status(self, sightline_pairs_deltas(world, &pairs));
    for (size_t i = 0; i < pairs.shown_count; i++) {
        add_to_digest(self, &pairs.shown[i].b_id, sizeof pairs.shown[i].b_id);
    }
}

static void *run_team_thread(void *argument)
{
    team_thread *self = argument;
    sightline_world *world = self->game->world;
    /* With musl, a thread's whole stack is no larger than this. */
    uint8_t *packet = zeroed(PACKET_BYTES, 1);
    size_t size = 0;
    sightline_status status = SIGHTLINE_OK;
    do {
        status = sightline_wire_encode(world, self->team, packet, PACKET_BYTES, &size);
    } while (status == SIGHTLINE_ERROR_MEMORY);
    record_status(self, status);
    add_to_digest(self, packet, status == SIGHTLINE_OK ? size : 0);
    free(packet);
    read_frame(self);
    for (uint32_t i = 0; i < UNITS_PER_LANE; i += 1 + rng_below(&self->random, 4)) {
        const sightline_actor *actor = &self->game->units[self->team * UNITS_PER_LANE + i];
        sightline_cell cell = random_cell(&self->random);
        do {
            status = sightline_lane_move_to_cells(world, self->team, actor, &cell, 1);
        } while (status == SIGHTLINE_ERROR_MEMORY);
        record_status(self, status);
    }
    return NULL;
}

static sightline_actor_options random_unit(uint64_t id, rng *random)
{
    sightline_cell cell = random_cell(random);
    sightline_actor_options options =
        unit((uint32_t)(id % TEAMS), cell.x, cell.y, (int32_t)rng_below(random, 90));
    options.id = id;
    options.ghost = id % 2 == 0;
    options.blocks = id % 7 == 0;
    options.hide_delay = id % 5 == 0 ? 2 : 0;
    options.width = id % 11 == 0 ? 3 : 1;
    return options;
}

/* The first three kinds of command spawn or remove, so they must not overlap the lanes. */
enum { SPAWN_KINDS = 3, KINDS = 8 };

static sightline_status command(match *game, uint32_t kind, sightline_actor *actor, rng random)
{
    sightline_world *world = game->world;
    sightline_actor_options options = random_unit(game->next_id, &random);
    sightline_source_options radar = attached_source(SIGHTLINE_SENSE_RADAR, *actor, 900);
    radar.frames = 3;
    uint32_t team = rng_below(&random, TEAMS);
    switch (kind) {
    case 0: return sightline_actor_remove(world, *actor);
    case 1: return sightline_actor_spawn(world, &options, actor);
    case 2: return sightline_source_add(world, &radar, NULL);
    case 3: return sightline_actor_set(world, *actor, &options, SIGHTLINE_SET_SIGHT);
    case 4: return sightline_actor_reveal(world, *actor, team, 2);
    case 5: return sightline_terrain_wall(world, one_cell(options.cell.x, options.cell.y), 0);
    case 6: return sightline_team_share(world, 0, team, rng_below(&random, 2) == 0);
    default: return sightline_team_forget(world, team);
    }
}

static void queue_commands(match *game, uint32_t first_kind, uint32_t end_kind, rng *random)
{
    for (int repeat = 0; repeat < 4; repeat++, game->next_id++) {
        sightline_actor *actor = &game->units[UNITS - 1 - rng_below(random, UNITS_PER_LANE)];
        for (uint32_t kind = first_kind; kind < end_kind; kind++) {
            rng command_random = {rng_next(random)};
            sightline_status status = SIGHTLINE_OK;
            do {
                status = command(game, kind, actor, command_random);
            } while (status == SIGHTLINE_ERROR_MEMORY);
            assert_ok(status);
        }
    }
}

/* Does all that a host may do during a step, and returns a digest of what the team threads read. */
static uint64_t run_host(match *game, rng random)
{
    team_thread threads[TEAMS];
    queue_commands(game, 0, SPAWN_KINDS, &random);
    for (uint32_t team = 0; team < TEAMS; team++) {
        threads[team] = (team_thread){.game = game, .team = team, .random = {rng_next(&random)}};
        assert_int_equal(
            pthread_create(&threads[team].thread, NULL, run_team_thread, &threads[team]), 0);
    }
    queue_commands(game, SPAWN_KINDS, KINDS, &random);
    uint64_t sum = 0;
    for (uint32_t team = 0; team < TEAMS; team++) {
        assert_int_equal(pthread_join(threads[team].thread, NULL), 0);
        sum += threads[team].digest;
    }
    for (uint32_t team = 0; team < TEAMS; team++) {
        assert_ok(threads[team].status);
    }
    return sum;
}

static match start_match(uint32_t threads, sightline_allocator allocator, rng random)
{
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.teams = TEAMS;
    options.lanes = TEAMS;
    options.threads = threads;
    options.allocator = allocator;
    match game = {.world = create_world(options)};
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.response = 2;
    assert_ok(sightline_pairs_enable(game.world, &pairs));
    for (; game.next_id < UNITS; game.next_id++) {
        game.units[game.next_id] = spawn(game.world, random_unit(game.next_id, &random));
    }
    return game;
}

/* Returns how many steps failed after they had begun. */
static uint32_t play_match(rng random)
{
    counting_allocator counter = {0};
    match game = start_match(4, counting_allocator_use(&counter), random);
    match reference = start_match(1, (sightline_allocator){0}, random);
    uint32_t failures = 0;
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        rng host_random = {rng_next(&random)};
        counting_allocator_refuse(&counter, rng_below(&random, 240 / (attempt + 1)), 5);
        if (sightline_world_begin(game.world) != SIGHTLINE_OK) {
            counting_allocator_refuse(&counter, 0, 0);
            continue;
        }
        uint64_t host_digest = run_host(&game, host_random);
        sightline_status status = sightline_world_end(game.world);
        counting_allocator_refuse(&counter, 0, 0);
        if (status == SIGHTLINE_OK) {
            assert_ok(sightline_world_begin(reference.world));
            assert_int_equal(host_digest, run_host(&reference, host_random));
            assert_ok(sightline_world_end(reference.world));
        } else {
            assert_status(status, SIGHTLINE_ERROR_MEMORY);
            assert_int_equal(host_digest, run_host(&reference, host_random));
            failures++;
        }
        assert_int_equal(sightline_world_hash(game.world), sightline_world_hash(reference.world));
        assert_ok(sightline_world_check(game.world, NULL));
    }
    sightline_world_destroy(game.world);
    sightline_world_destroy(reference.world);
    assert_all_released(&counter);
    return failures;
}

static void a_step_that_may_fail_disturbs_nothing_that_overlaps_it(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    uint32_t failures = 0;
    for (int i = 0; i < MATCHES; i++) {
        failures += play_match((rng){rng_next(&random)});
    }
    print_message("%u steps failed\n", failures);
    assert_true(failures > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_may_fail_disturbs_nothing_that_overlaps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
