/* Tests watchers with each way of keeping the matrix, in small scenes with known answers and in a
 * crowd. */
#include <stdio.h>

#include "matrix/matrix_fixture.h"
#include "support/testing.h"

enum { SIDE = 200, ACTORS = 4 };
enum { EXACT, SPARSE_STORE, DENSE_STORE, METHODS };

/* Each actor's id is its letter. All stand in one row, and this table shows who sees whom.
 *
 *   actor   x    sight   sees
 *   a       10   10      b
 *   b       15   2       nobody
 *   c       24   20      a, b
 *   d       60   5       nobody */
typedef struct scene {
    sightline_world *world;
    sightline_actor a, b, c, d;
} scene;

static sightline_pair_options options_for(uint32_t method, sightline_pair_who who)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.who = who;
    options.line_of_sight = method == SPARSE_STORE ? block_nothing : NULL;
    options.range = method == DENSE_STORE ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    return options;
}

static sightline_actor spawn(sightline_world *world, char letter, double x, double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = (uint64_t)letter;
    options.team = SIGHTLINE_TEAM_NONE;
    options.position = (sightline_point){x, 10};
    options.sight = sight;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

static scene open_scene(const sightline_pair_options *options)
{
    scene game = {.world = open_field(SIDE, 2, options)};
    game.a = spawn(game.world, 'a', 10, 10);
    game.b = spawn(game.world, 'b', 15, 2);
    game.c = spawn(game.world, 'c', 24, 20);
    game.d = spawn(game.world, 'd', 60, 5);
    return game;
}

static void move(const scene *game, sightline_actor actor, double x)
{
    assert_ok(sightline_actor_move(game->world, actor, (sightline_point){x, 10}));
}

/* In `expected`, "-ab +ca " says that a lost b, and that c gained a. */
static void assert_sight(sightline_sight_deltas deltas, const char *expected)
{
    char text[4 * ACTORS * ACTORS + 1] = "";
    assert_true(deltas.lost_count + deltas.gained_count <= (size_t)ACTORS * ACTORS);
    for (size_t i = 0; i < deltas.lost_count + deltas.gained_count; i++) {
        bool lost = i < deltas.lost_count;
        sightline_sight_delta delta = lost ? deltas.lost[i] : deltas.gained[i - deltas.lost_count];
        snprintf(&text[4 * i], 5, "%c%c%c ", lost ? '-' : '+', (char)delta.watcher_id,
                 (char)delta.target_id);
    }
    assert_string_equal(text, expected);
}

static void assert_step(const scene *game, const char *expected)
{
    assert_ok(sightline_world_step(game->world));
    assert_ok(sightline_world_check(game->world, NULL));
    assert_sight(sight_of(game->world), expected);
}

static void assert_slices(const scene *game, sightline_actor watcher, const char *expected)
{
    sightline_sight_deltas deltas;
    assert_ok(sightline_watcher_deltas(game->world, watcher, &deltas));
    assert_sight(deltas, expected);
}

static void a_watcher_gains_and_loses_only_by_its_own_sight(void **state)
{
    (void)state;
    for (uint32_t variant = 0; variant < 4; variant++) {
        sightline_pair_options options =
            options_for(variant % 2 ? SPARSE_STORE : EXACT,
                        variant / 2 ? SIGHTLINE_PAIR_WHO_WATCHERS : SIGHTLINE_PAIR_WHO_ALL);
        scene game = open_scene(&options);
        set_watcher(game.world, game.a, true);
        set_watcher(game.world, game.c, true);
        assert_step(&game, "+ab +ca +cb ");
        assert_slices(&game, game.a, "+ab ");
        assert_slices(&game, game.b, "");
        assert_slices(&game, game.c, "+ca +cb ");

        move(&game, game.c, 20);
        assert_step(&game, "+ac ");
        assert_int_equal(deltas_of(game.world).shown_count, 0);
        assert_slices(&game, game.c, "");
        move(&game, game.c, 21);
        move(&game, game.d, 30);
        assert_step(&game, "-ac +cd ");
        assert_step(&game, "");
        sightline_world_destroy(game.world);
    }
}

/* A refresh checks no pair of a store, so these deltas cannot come from the walk. */
static void a_change_of_the_flag_and_a_removal_do_not_wait_for_the_walk(void **state)
{
    (void)state;
    for (uint32_t method = 0; method < METHODS; method++) {
        sightline_pair_options options = options_for(method, SIGHTLINE_PAIR_WHO_ALL);
        scene game = open_scene(&options);
        assert_ok(sightline_actor_remove(game.world, game.d));
        assert_step(&game, "");
        set_watcher(game.world, game.c, true);
        assert_ok(sightline_world_refresh(game.world));
        assert_sight(sight_of(game.world), "+ca +cb ");
        set_watcher(game.world, game.c, false);
        assert_ok(sightline_world_refresh(game.world));
        assert_slices(&game, game.c, "-ca -cb ");
        set_watcher(game.world, game.c, true);
        assert_step(&game, "+ca +cb ");

        assert_ok(sightline_actor_remove(game.world, game.a));
        assert_ok(sightline_world_refresh(game.world));
        assert_sight(sight_of(game.world), "-ca ");
        assert_ok(sightline_actor_remove(game.world, game.c));
        assert_ok(sightline_world_refresh(game.world));
        assert_slices(&game, game.c, "-cb ");
        assert_step(&game, "");
        assert_slices(&game, game.c, "");
        sightline_world_destroy(game.world);
    }
}

static void who_watchers_keeps_a_pair_while_either_actor_is_a_watcher(void **state)
{
    (void)state;
    sightline_pair_options options = options_for(EXACT, SIGHTLINE_PAIR_WHO_WATCHERS);
    scene game = open_scene(&options);
    assert_step(&game, "");
    assert_int_equal(stats_of(game.world).pairs, 0);
    assert_false(pair_of(game.world, game.a, game.b).visible);
    size_t count = 0;
    assert_ok(sightline_actor_sees(game.world, game.c, NULL, NULL, 0, &count));
    assert_int_equal(count, 2);

    set_watcher(game.world, game.b, true);
    assert_step(&game, "");
    assert_int_equal(deltas_of(game.world).shown_count, 2);
    assert_true(pair_of(game.world, game.a, game.b).a_sees_b);
    assert_false(pair_of(game.world, game.a, game.c).visible);

    set_watcher(game.world, game.b, false);
    set_watcher(game.world, game.a, true);
    assert_step(&game, "+ab ");
    sightline_pair_deltas pairs = deltas_of(game.world);
    assert_true(pairs.hidden_count == 1 && pairs.hidden->a_id == 'b' && pairs.hidden->b_id == 'c');
    assert_true(pairs.shown_count == 1 && pairs.shown->a_id == 'a' && pairs.shown->b_id == 'c');
    sightline_world_destroy(game.world);
}

static void save_and_load(scene *game)
{
    static char bytes[1 << 14];
    size_t size = 0;
    uint64_t hash = sightline_world_hash(game->world);
    assert_ok(sightline_world_save(game->world, NULL, 0, bytes, sizeof bytes, &size));
    sightline_world_destroy(game->world);
    assert_ok(sightline_world_load(bytes, size, NULL, &game->world));
    assert_int_equal(sightline_world_hash(game->world), hash);
    assert_ok(sightline_world_check(game->world, NULL));
}

static void watchers_from_before_the_matrix_start_with_it_and_outlast_a_save(void **state)
{
    (void)state;
    for (uint32_t method = EXACT; method < METHODS; method += DENSE_STORE) {
        scene game = open_scene(NULL);
        assert_ok(sightline_actor_remove(game.world, game.d));
        set_watcher(game.world, game.c, true);
        assert_ok(sightline_world_step(game.world));
        sightline_pair_options options = options_for(method, SIGHTLINE_PAIR_WHO_WATCHERS);
        assert_ok(sightline_pairs_enable(game.world, &options));
        save_and_load(&game);
        assert_step(&game, "+ca +cb ");
        save_and_load(&game);
        assert_slices(&game, game.c, "");
        assert_ok(sightline_actor_remove(game.world, game.c));
        assert_step(&game, "-ca -cb ");
        sightline_world_destroy(game.world);
    }
}

static void a_failed_step_keeps_the_deltas_and_a_discard_drops_its_watchers(void **state)
{
    (void)state;
    for (uint32_t method = EXACT; method <= SPARSE_STORE; method++) {
        sightline_pair_options options = options_for(method, SIGHTLINE_PAIR_WHO_WATCHERS);
        scene game = open_scene(&options);
        set_watcher(game.world, game.a, true);
        assert_step(&game, "+ab ");
        set_watcher(game.world, game.a, false);
        for (int i = 0; i < 1000; i++) {
            set_watcher(game.world, spawn(game.world, 'e', 100, 5), true);
        }
        assert_ok(sightline_world_set_budget(game.world, 8 << 20));
        assert_status(sightline_world_step(game.world), SIGHTLINE_ERROR_BUDGET);
        assert_slices(&game, game.a, "+ab ");
        assert_ok(sightline_world_discard(game.world));
        move(&game, game.b, 40);
        assert_step(&game, "-ab ");
        sightline_world_destroy(game.world);
    }
}

/* Actors b and d see nobody, so only the flag itself can change the hash. */
static void the_hash_tells_who_is_a_watcher(void **state)
{
    (void)state;
    sightline_pair_options options = sightline_pair_defaults();
    uint64_t hashes[4];
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        scene game = open_scene(&options);
        set_watcher(game.world, game.b, i == 3);
        assert_step(&game, "");
        set_watcher(game.world, game.b, i == 1);
        set_watcher(game.world, game.d, i == 2);
        assert_step(&game, "");
        hashes[i] = sightline_world_hash(game.world);
        sightline_world_destroy(game.world);
    }
    assert_true(hashes[0] != hashes[1] && hashes[0] != hashes[2] && hashes[1] != hashes[2]);
    assert_int_equal(hashes[3], hashes[0]);
}

static uint64_t pair_bytes(const scene *game)
{
    sightline_memory memory;
    assert_ok(sightline_world_memory(game->world, &memory));
    return memory.pairs;
}

static void the_slices_take_memory_only_while_there_are_watchers(void **state)
{
    (void)state;
    sightline_pair_options options = sightline_pair_defaults();
    scene game = open_scene(&options);
    assert_step(&game, "");
    uint64_t without = pair_bytes(&game);
    set_watcher(game.world, game.d, true);
    assert_step(&game, "");
    assert_true(pair_bytes(&game) > without);
    set_watcher(game.world, game.d, false);
    assert_step(&game, "");
    assert_step(&game, "");
    assert_int_equal(pair_bytes(&game), without);
    sightline_world_destroy(game.world);
}

enum { CROWD = 2500, CROWD_SIDE = 400 };

/* Half of the crowd stands in one corner, where a search finds more than one list holds. */
static sightline_actor_options random_member(rng *random)
{
    sightline_actor_options options = sightline_actor_defaults();
    uint32_t side = rng_percent(random, 50) ? 60 : CROWD_SIDE;
    options.id = rng_next(random);
    options.team = rng_below(random, 2);
    options.position.x = rng_below(random, side);
    options.position.y = rng_below(random, side);
    options.watcher = rng_percent(random, 10);
    options.sight = rng_below(random, options.watcher ? 40 : 12);
    options.width = rng_percent(random, 3) ? 1 + rng_below(random, 20) : 1;
    options.stealth = rng_percent(random, 3);
    return options;
}

/* Spawns the crowd in frame 0. Later frames change a third of it, or only a few, by turns. */
static void command_crowd(sightline_world *world, sightline_actor *actors, rng random,
                          uint32_t frame)
{
    for (size_t i = 0; i < CROWD; i++) {
        sightline_actor_options options = random_member(&random);
        uint32_t choice = frame == 0 ? 0 : rng_below(&random, frame % 2 ? 90 : 5000);
        if (choice == 0) {
            assert_ok(frame > 0 ? sightline_actor_remove(world, actors[i]) : SIGHTLINE_OK);
            assert_ok(sightline_actor_spawn(world, &options, &actors[i]));
        } else if (choice < 3) {
            uint32_t field = choice == 1 ? SIGHTLINE_SET_WATCHER : SIGHTLINE_SET_POSITION;
            assert_ok(sightline_actor_set(world, actors[i], &options, field));
        } else if (choice < 30) {
            assert_ok(sightline_actor_get(world, actors[i], &options));
            int32_t speed = choice < 10 ? 4 : 1;
            options.position.x += rng_between(&random, -speed, speed);
            options.position.y += rng_between(&random, -speed, speed);
            assert_ok(sightline_actor_move(world, actors[i], options.position));
        }
    }
}

/* A store at response 1 answers every pair afresh by the general rules, so it is the plain version
 * of the search for changes. */
static void an_exact_matrix_and_a_store_agree_on_a_crowd(void **state)
{
    (void)state;
    static sightline_actor actors[2][CROWD];
    for (uint32_t who = 0; who <= SIGHTLINE_PAIR_WHO_WATCHERS; who++) {
        sightline_pair_options options = options_for(EXACT, (sightline_pair_who)who);
        sightline_world *exact = open_field(CROWD_SIDE, 8, &options);
        options = options_for(SPARSE_STORE, (sightline_pair_who)who);
        sightline_world *stored = open_field(CROWD_SIDE, 2, &options);
        rng random = rng_for_test(who);
        for (uint32_t frame = 0; frame < 8; frame++) {
            rng commands = {rng_next(&random)};
            command_crowd(exact, actors[0], commands, frame);
            command_crowd(stored, actors[1], commands, frame);
            assert_ok(sightline_world_step(exact));
            assert_ok(sightline_world_step(stored));
            assert_same_deltas(exact, stored);
            assert_int_equal(sightline_world_hash(exact), sightline_world_hash(stored));
        }
        assert_true(sight_of(exact).gained_count > 0 && sight_of(exact).lost_count > 0);
        sightline_world_destroy(exact);
        sightline_world_destroy(stored);
    }
}

static void the_calls_refuse_a_world_without_a_matrix_and_bad_arguments(void **state)
{
    (void)state;
    scene game = open_scene(NULL);
    sightline_sight_deltas deltas;
    assert_status(sightline_watchers_deltas(game.world, &deltas), SIGHTLINE_ERROR_STATE);
    assert_status(sightline_watcher_deltas(game.world, game.a, &deltas), SIGHTLINE_ERROR_STATE);
    sightline_pair_options options = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(game.world, &options));
    assert_status(sightline_watcher_deltas(game.world, game.a, &deltas), SIGHTLINE_ERROR_PENDING);
    assert_step(&game, "");
    assert_status(sightline_watchers_deltas(NULL, &deltas), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_watchers_deltas(game.world, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_watcher_deltas(game.world, game.a, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_watcher_deltas(game.world, (sightline_actor){0}, &deltas),
                  SIGHTLINE_ERROR_HANDLE);
    sightline_world_destroy(game.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_watcher_gains_and_loses_only_by_its_own_sight),
        cmocka_unit_test(a_change_of_the_flag_and_a_removal_do_not_wait_for_the_walk),
        cmocka_unit_test(who_watchers_keeps_a_pair_while_either_actor_is_a_watcher),
        cmocka_unit_test(watchers_from_before_the_matrix_start_with_it_and_outlast_a_save),
        cmocka_unit_test(a_failed_step_keeps_the_deltas_and_a_discard_drops_its_watchers),
        cmocka_unit_test(the_hash_tells_who_is_a_watcher),
        cmocka_unit_test(the_slices_take_memory_only_while_there_are_watchers),
        cmocka_unit_test(an_exact_matrix_and_a_store_agree_on_a_crowd),
        cmocka_unit_test(the_calls_refuse_a_world_without_a_matrix_and_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
