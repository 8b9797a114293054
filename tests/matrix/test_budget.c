/* Tests that a world with a matrix can always remove actors, whatever its memory budget. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

enum { BUDGET = 6 << 20, SIDE = 32, PER_FRAME = 20, MAX_ACTORS = 4000 };

typedef struct crowd {
    sightline_world *world;
    sightline_actor actors[MAX_ACTORS];
    size_t count;
} crowd;

static sightline_memory memory_of(const sightline_world *world)
{
    sightline_memory memory;
    assert_ok(sightline_world_memory(world, &memory));
    assert_true(memory.total <= BUDGET);
    return memory;
}

static void count_checks(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        ++*(uint32_t *)checks[i].record;
    }
}

static void block_some(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b = checks[i].b_sees_a = checks[i].distance > 3;
    }
}

static void leave_all_clear(void *context, sightline_pair_check *checks, size_t count,
                            uint32_t worker)
{
    (void)context;
    (void)checks;
    (void)count;
    (void)worker;
}

enum { PLAIN, LINE_OF_SIGHT, SLOW_RECORDS, ALL_PAIRS, WATCHERS, STORED_WATCHERS, VARIANTS };

/* Spawns actors until a step fails. The last PER_FRAME of them are still queued then. */
static void gather(crowd *game, uint32_t variant)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.line_of_sight =
        variant == LINE_OF_SIGHT || variant == STORED_WATCHERS ? block_some : NULL;
    options.range = variant == ALL_PAIRS ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    if (variant == SLOW_RECORDS) {
        options.response = 5;
        options.refresh_records = count_checks;
        options.record_size = sizeof(uint32_t);
    }
    options.who = variant == WATCHERS ? SIGHTLINE_PAIR_WHO_WATCHERS : SIGHTLINE_PAIR_WHO_ALL;
    game->world = open_field(SIDE, 2, &options);
    game->count = 0;
    assert_ok(sightline_world_set_budget(game->world, BUDGET));
    rng random = rng_for_test(variant);
    sightline_status status = SIGHTLINE_OK;
    while (status == SIGHTLINE_OK) {
        assert_true(game->count + PER_FRAME <= MAX_ACTORS);
        for (uint32_t i = 0; i < PER_FRAME; i++) {
            double x = rng_below(&random, SIDE);
            game->actors[game->count++] =
                place_actor(game->world, i % 2, x, rng_below(&random, SIDE), 12);
            set_watcher(game->world, game->actors[game->count - 1],
                        variant >= WATCHERS && i % 4 > 0);
        }
        status = sightline_world_step(game->world);
        (void)memory_of(game->world);
    }
    assert_status(status, SIGHTLINE_ERROR_BUDGET);
    assert_true(stats_of(game->world).pairs > BUDGET / (variant >= WATCHERS ? 300 : 100));
}

static void remove_newest(crowd *game, size_t count)
{
    game->count -= count;
    assert_ok(sightline_actors_remove(game->world, game->actors + game->count, count));
    assert_ok(sightline_world_step(game->world));
    (void)memory_of(game->world);
    /* The self-check needs memory of its own while it runs. */
    assert_ok(sightline_world_set_budget(game->world, UINT32_MAX));
    assert_ok(sightline_world_check(game->world, NULL));
    assert_ok(sightline_world_set_budget(game->world, BUDGET));
}

static void after_a_refused_step_any_removal_of_the_newest_succeeds(void **state)
{
    (void)state;
    crowd game;
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        gather(&game, variant);
        remove_newest(&game, PER_FRAME);
        for (int frame = 0; frame < 12; frame++) {
            remove_newest(&game, (size_t)frame % 2);
        }
        remove_newest(&game, game.count / 2);
        remove_newest(&game, game.count);
        sightline_world_destroy(game.world);
    }
}

static void other_growth_cannot_take_the_room_for_removals(void **state)
{
    (void)state;
    crowd game;
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        gather(&game, variant);
        remove_newest(&game, PER_FRAME);
        sightline_point outside = {-9, -9};
        sightline_status status = SIGHTLINE_OK;
        while (status == SIGHTLINE_OK) {
            status = sightline_actor_move(game.world, game.actors[0], outside);
        }
        assert_status(status, SIGHTLINE_ERROR_BUDGET);
        remove_newest(&game, game.count);
        assert_true(deltas_of(game.world).hidden_count + sight_of(game.world).lost_count >
                    BUDGET / 200);
        assert_true(memory_of(game.world).pairs > BUDGET / 6);

        assert_ok(sightline_world_step(game.world));
        /* Only the arrays with an entry for each actor remain. */
        assert_true(memory_of(game.world).pairs < BUDGET / 16);
        sightline_world_destroy(game.world);
    }
}

enum { LARGE_CROWD = 10000, LARGE_PER_FRAME = 1000 };

/* Gathers units of sight 12 in 100 x 100 cells until all are there or a step fails. */
static sightline_world *gather_large(uint64_t budget, bool callback, sightline_actor *actors,
                                     size_t *count)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.line_of_sight = callback ? leave_all_clear : NULL;
    sightline_world *world = open_field(100, 1, &options);
    assert_ok(sightline_world_set_budget(world, budget));
    rng random = rng_for_test(1);
    sightline_status status = SIGHTLINE_OK;
    for (*count = 0; status == SIGHTLINE_OK && *count < LARGE_CROWD;) {
        for (uint32_t i = 0; i < LARGE_PER_FRAME; i++) {
            double x = rng_below(&random, 100);
            actors[(*count)++] = place_actor(world, i % 2, x, rng_below(&random, 100), 12);
        }
        status = sightline_world_step(world);
    }
    assert_true(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_BUDGET);
    return world;
}

static void a_large_crowd_can_be_removed_and_its_memory_comes_back(void **state)
{
    (void)state;
    static sightline_actor actors[LARGE_CROWD];
    /* Under 128 MiB all are removed. Under 64 MiB all, half, or just the newest go first. */
    for (uint32_t variant = 0; variant < 8; variant++) {
        uint32_t kind = variant / 2;
        size_t count = 0;
        sightline_world *world =
            gather_large((kind == 0 ? 128U : 64U) << 20, variant % 2, actors, &count);
        assert_true(kind == 0 || count < LARGE_CROWD);
        size_t kept = kind < 2 ? 0 : kind == 2 ? count / 2 : count - LARGE_PER_FRAME;
        assert_ok(sightline_actors_remove(world, actors + kept, count - kept));
        assert_ok(sightline_world_step(world));
        assert_ok(sightline_actors_remove(world, actors, kept));
        assert_ok(sightline_world_step(world));
        assert_ok(sightline_world_step(world));
        sightline_memory memory;
        assert_ok(sightline_world_memory(world, &memory));
        assert_in_range(memory.total, 0, 8 << 20);
        sightline_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_refused_step_any_removal_of_the_newest_succeeds),
        cmocka_unit_test(other_growth_cannot_take_the_room_for_removals),
        cmocka_unit_test(a_large_crowd_can_be_removed_and_its_memory_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
