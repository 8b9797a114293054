/* Everything that may overlap a step does so at once, in steps that often run out of memory. A twin
 * on one thread, which skips those steps, must read the same. */
#include <pthread.h>

#include "support/allocator.h"
#include "support/random.h"
#include "world/helpers.h"

enum {
    SIDE = 150,
    TEAMS = 3,
    UNITS = 400,
    EACH_LANE = 100,
    MATCHES = 3,
    ATTEMPTS = 12,
    PACKET = 1 << 17
};

typedef struct match {
    sightline_world *world;
    sightline_actor units[UNITS]; /* the lanes move the first ones, and commands the rest */
    uint64_t next_id;
} match;

/* One of the host's threads: it serves one team, and fills one lane. */
typedef struct clerk {
    const match *game;
    uint32_t team;
    rng dice;
    uint64_t digest;
    sightline_status status;
    pthread_t thread;
} clerk;

static void digest(clerk *self, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        self->digest = self->digest * 31 + ((const uint8_t *)bytes)[i];
    }
}

static void note(clerk *self, sightline_status status)
{
    self->status = status != SIGHTLINE_OK ? status : self->status;
}

static sightline_cell any_cell(rng *dice)
{
    return (sightline_cell){(int32_t)rng_below(dice, SIDE), (int32_t)rng_below(dice, SIDE)};
}

static void read_frame(clerk *self)
{
    const sightline_world *world = self->game->world;
    uint8_t bits[SIDE * (SIDE / 8 + 1)] = {0};
    note(self, sightline_team_explored_cells(world, self->team, bits, sizeof bits));
    digest(self, bits, sizeof bits);
    size_t counts[3] = {0};
    const sightline_ghost *ghosts = NULL;
    note(self, sightline_team_actors(world, self->team, NULL, 0, &counts[0]));
    note(self, sightline_team_contacts(world, self->team, NULL, 0, &counts[1]));
    note(self, sightline_team_ghosts(world, self->team, &ghosts, &counts[2]));
    digest(self, counts, sizeof counts);
    for (size_t i = 0; i < counts[2]; i++) {
        digest(self, &ghosts[i].id, sizeof ghosts[i].id);
    }
    sightline_pair_deltas pairs = {0};
    note(self, sightline_pairs_deltas(world, &pairs));
    for (size_t i = 0; i < pairs.shown_count; i++) {
        digest(self, &pairs.shown[i].b_id, sizeof pairs.shown[i].b_id);
    }
}

static void *serve(void *argument)
{
    clerk *self = argument;
    sightline_world *world = self->game->world;
    uint8_t packet[PACKET];
    size_t size = 0;
    sightline_status status = SIGHTLINE_OK;
    do {
        status = sightline_wire_encode(world, self->team, packet, sizeof packet, &size);
    } while (status == SIGHTLINE_ERROR_MEMORY);
    note(self, status);
    digest(self, packet, status == SIGHTLINE_OK ? size : 0);
    read_frame(self);
    for (uint32_t i = 0; i < EACH_LANE; i += 1 + rng_below(&self->dice, 4)) {
        const sightline_actor *actor = &self->game->units[self->team * EACH_LANE + i];
        sightline_cell cell = any_cell(&self->dice);
        do {
            status = sightline_lane_move_to_cells(world, self->team, actor, &cell, 1);
        } while (status == SIGHTLINE_ERROR_MEMORY);
        note(self, status);
    }
    return NULL;
}

static sightline_actor_options any_unit(uint64_t id, rng *dice)
{
    sightline_cell cell = any_cell(dice);
    sightline_actor_options options =
        unit((uint32_t)(id % TEAMS), cell.x, cell.y, (int32_t)rng_below(dice, 90));
    options.id = id;
    options.ghost = id % 2 == 0;
    options.blocks = id % 7 == 0;
    options.hide_delay = id % 5 == 0 ? 2 : 0;
    options.width = id % 11 == 0 ? 3 : 1;
    return options;
}

/* The first three kinds spawn or remove, and so may not overlap the lanes. */
enum { SPAWN_KINDS = 3, KINDS = 8 };

static sightline_status command(match *game, uint32_t kind, sightline_actor *actor, rng dice)
{
    sightline_world *world = game->world;
    sightline_actor_options options = any_unit(game->next_id, &dice);
    sightline_source_options radar = attached_source(SIGHTLINE_SENSE_RADAR, *actor, 900);
    radar.frames = 3;
    uint32_t team = rng_below(&dice, TEAMS);
    switch (kind) {
    case 0: return sightline_actor_remove(world, *actor);
    case 1: return sightline_actor_spawn(world, &options, actor);
    case 2: return sightline_source_add(world, &radar, NULL);
    case 3: return sightline_actor_set(world, *actor, &options, SIGHTLINE_SET_SIGHT);
    case 4: return sightline_actor_reveal(world, *actor, team, 2);
    case 5: return sightline_terrain_wall(world, one_cell(options.cell.x, options.cell.y), 0);
    case 6: return sightline_team_share(world, 0, team, rng_below(&dice, 2) == 0);
    default: return sightline_team_forget(world, team);
    }
}

static void give_commands(match *game, uint32_t first_kind, uint32_t end_kind, rng *dice)
{
    for (int round = 0; round < 4; round++, game->next_id++) {
        sightline_actor *actor = &game->units[UNITS - 1 - rng_below(dice, EACH_LANE)];
        for (uint32_t kind = first_kind; kind < end_kind; kind++) {
            rng own = {rng_next(dice)};
            sightline_status status = SIGHTLINE_OK;
            do {
                status = command(game, kind, actor, own);
            } while (status == SIGHTLINE_ERROR_MEMORY);
            assert_ok(status);
        }
    }
}

/* Returns a digest of all that the clerks read. */
static uint64_t do_the_hosts_work(match *game, rng dice)
{
    clerk clerks[TEAMS];
    give_commands(game, 0, SPAWN_KINDS, &dice);
    for (uint32_t team = 0; team < TEAMS; team++) {
        clerks[team] = (clerk){.game = game, .team = team, .dice = {rng_next(&dice)}};
        assert_int_equal(pthread_create(&clerks[team].thread, NULL, serve, &clerks[team]), 0);
    }
    give_commands(game, SPAWN_KINDS, KINDS, &dice);
    uint64_t sum = 0;
    for (uint32_t team = 0; team < TEAMS; team++) {
        assert_int_equal(pthread_join(clerks[team].thread, NULL), 0);
        sum += clerks[team].digest;
    }
    for (uint32_t team = 0; team < TEAMS; team++) {
        assert_ok(clerks[team].status);
    }
    return sum;
}

static match start_match(uint32_t threads, sightline_allocator allocator, rng dice)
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
        game.units[game.next_id] = spawn(game.world, any_unit(game.next_id, &dice));
    }
    return game;
}

/* Returns how many steps failed after they had begun. */
static uint32_t play_match(rng dice)
{
    counting_allocator counter = {0};
    match game = start_match(4, counting_allocator_use(&counter), dice);
    match twin = start_match(1, (sightline_allocator){0}, dice);
    uint32_t failures = 0;
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        rng work = {rng_next(&dice)};
        counting_allocator_refuse(&counter, rng_below(&dice, 240 / (attempt + 1)), 5);
        if (sightline_world_begin(game.world) != SIGHTLINE_OK) {
            counting_allocator_refuse(&counter, 0, 0);
            continue;
        }
        uint64_t read = do_the_hosts_work(&game, work);
        sightline_status status = sightline_world_end(game.world);
        counting_allocator_refuse(&counter, 0, 0);
        if (status == SIGHTLINE_OK) {
            assert_ok(sightline_world_begin(twin.world));
            assert_int_equal(read, do_the_hosts_work(&twin, work));
            assert_ok(sightline_world_end(twin.world));
        } else {
            assert_status(status, SIGHTLINE_ERROR_MEMORY);
            assert_int_equal(read, do_the_hosts_work(&twin, work));
            failures++;
        }
        assert_int_equal(sightline_world_hash(game.world), sightline_world_hash(twin.world));
        assert_ok(sightline_world_check(game.world, NULL));
    }
    sightline_world_destroy(game.world);
    sightline_world_destroy(twin.world);
    assert_all_released(&counter);
    return failures;
}

static void a_step_that_may_fail_disturbs_nothing_that_overlaps_it(void **state)
{
    (void)state;
    rng dice = rng_for_test(1);
    uint32_t failures = 0;
    for (int i = 0; i < MATCHES; i++) {
        failures += play_match((rng){rng_next(&dice)});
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
