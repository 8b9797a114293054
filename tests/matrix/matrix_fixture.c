/* Generates and plays the game of the matrix's fixture. */
#include "matrix/matrix_fixture.h"

#include "matrix/matrix_state.h"
#include "support/testing.h"
#include "world/world.h"

#include <stdlib.h>

enum { FIXTURE_SENSE = 6, FIXTURE_KIND = 8 };

sightline_pair_options pair_options_variant(uint64_t variant)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.range = (sightline_pair_range)(variant % 2);
    options.who = (sightline_pair_who)(variant / 2 % 3);
    options.rules = (sightline_pair_rules)(variant / 6 % 2);
    return options;
}

static void edit_terrain(matrix_fixture *game)
{
    sightline_rect rect;
    rect.x0 = rng_between(&game->random, 0, game->width - 4);
    rect.y0 = rng_between(&game->random, 0, game->height - 4);
    rect.x1 = rect.x0 + rng_between(&game->random, 0, 3);
    rect.y1 = rect.y0 + rng_between(&game->random, 0, 3);
    ref_edit kind = (ref_edit)rng_below(&game->random, 4);
    uint32_t value = rng_below(&game->random, 3);
    ref_edit_terrain(&game->reference->scene, kind, rect, value);
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        sightline_world *world = game->worlds[i];
        switch (kind) {
        case REF_WALL: assert_ok(sightline_terrain_wall(world, rect, value)); break;
        case REF_CLEAR: assert_ok(sightline_terrain_clear(world, rect)); break;
        case REF_HEIGHT: assert_ok(sightline_terrain_height(world, rect, value)); break;
        case REF_BRUSH: assert_ok(sightline_terrain_brush(world, rect, value)); break;
        }
    }
}

matrix_fixture *matrix_fixture_open(uint64_t seed, const sightline_pair_options *options)
{
    static const uint32_t threads[FIXTURE_WORLDS] = {1, 2, 7};
    matrix_fixture *game = zeroed(1, sizeof *game);
    game->random = rng_for_test(seed);
    game->width = rng_between(&game->random, 12, 70);
    game->height = rng_between(&game->random, 12, 30);
    sightline_world_options rules =
        sightline_world_defaults((uint32_t)game->width, (uint32_t)game->height);
    rules.teams = FIXTURE_TEAMS;
    rules.cell_size = FIXTURE_CELL_SIZE;
    rules.handle_tag = 7;
    rules.model = (sightline_model)rng_below(&game->random, 3);
    /* This sense goes with sight, on a grid that may be coarse, and finds what sight does not. */
    rules.senses[FIXTURE_SENSE] = (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                                                    .model = SIGHTLINE_MODEL_OF_WORLD,
                                                    .finds = FIXTURE_KIND,
                                                    .coarseness = (uint32_t)(seed % 3),
                                                    .with_sight = true};
    rules.senses[SIGHTLINE_SENSE_SIGHT].finds &= ~(uint32_t)FIXTURE_KIND;
    game->reference = ref_world_create(&rules, NULL);
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        rules.threads = threads[i];
        rules.simd = i == 0 ? SIGHTLINE_SIMD_SCALAR : SIGHTLINE_SIMD_AUTO;
        if (i == FIXTURE_WORLDS - 1) {
            rules.allocator = counting_allocator_use(&game->allocator);
        }
        assert_ok(sightline_world_create(&rules, &game->worlds[i]));
        if (options) {
            assert_ok(sightline_pairs_enable(game->worlds[i], options));
        }
    }
    for (int i = 0; i < 20; i++) {
        edit_terrain(game);
    }
    return game;
}

void matrix_fixture_close(matrix_fixture *game)
{
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        sightline_world_destroy(game->worlds[i]);
    }
    assert_all_released(&game->allocator);
    sight_history_free(&game->sight);
    ref_world_destroy(game->reference);
    free(game);
}

/* Positions are multiples of a half, so that many distances are equal. Some are off the map. */
static sightline_point random_position(matrix_fixture *game)
{
    sightline_point point;
    point.x = rng_between(&game->random, -6, 2 * FIXTURE_CELL_SIZE * game->width + 6) / 2.0;
    point.y = rng_between(&game->random, -6, 2 * FIXTURE_CELL_SIZE * game->height + 6) / 2.0;
    return point;
}

static sightline_actor_options random_actor(matrix_fixture *game)
{
    rng *random = &game->random;
    sightline_actor_options options = sightline_actor_defaults();
    options.id = game->count;
    options.team = rng_percent(random, 10) ? SIGHTLINE_TEAM_NONE : rng_below(random, FIXTURE_TEAMS);
    options.position = random_position(game);
    options.sight =
        rng_percent(random, 10) ? 0 : rng_below(random, rng_percent(random, 8) ? 140 : 22);
    options.eye = rng_percent(random, 20) ? 3 : 1;
    options.kinds = rng_percent(random, 30) ? 1 + rng_below(random, 15) : SIGHTLINE_KIND_GROUND;
    options.facing = rng_below(random, 360);
    options.cone = rng_percent(random, 10) ? 100 : 360;
    options.width = rng_percent(random, 10) ? 1 + rng_below(random, 9) : 1;
    options.height = rng_percent(random, 10) ? 1 + rng_below(random, 3) : 1;
    options.flying = rng_percent(random, 8);
    options.stealth = rng_percent(random, 15);
    options.blocks = rng_percent(random, 5);
    options.passenger = rng_percent(random, 5);
    options.watcher = rng_percent(random, 35);
    return options;
}

static void spawn(matrix_fixture *game)
{
    if (game->count == FIXTURE_ACTORS) {
        return;
    }
    sightline_actor_options options = random_actor(game);
    ref_spawn(&game->reference->scene, &options);
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        assert_ok(sightline_actor_spawn(game->worlds[i], &options, &game->handles[game->count]));
    }
    game->count++;
}

static void change_actor(matrix_fixture *game, size_t actor, bool removes_many)
{
    ref_scene *scene = &game->reference->scene;
    sightline_actor handle = game->handles[actor];
    uint32_t choice = rng_below(&game->random, 100);
    if (choice < (removes_many ? 50U : 8U)) {
        ref_remove(scene, actor);
        for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
            assert_ok(sightline_actor_remove(game->worlds[i], handle));
        }
        return;
    }
    sightline_actor_options options = random_actor(game);
    uint32_t fields = choice < 30 ? 1U << rng_below(&game->random, 16) : SIGHTLINE_SET_POSITION;
    fields |= rng_percent(&game->random, 20) ? SIGHTLINE_SET_WATCHER : 0;
    if (choice > 45) {
        options.position = scene->actors[actor].options.position;
        options.position.x += rng_between(&game->random, -2, 2);
        options.position.y += rng_between(&game->random, -2, 2);
    }
    ref_set(scene, actor, &options, fields);
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        assert_ok(sightline_actor_set(game->worlds[i], handle, &options, fields));
    }
}

/* A reveal shows a stealthy or submerged actor to a team, and later hides it, although the actor
 * does not change. */
static void reveal(matrix_fixture *game, size_t actor)
{
    uint32_t team = rng_below(&game->random, FIXTURE_TEAMS);
    ref_reveal_actor(&game->reference->scene, actor, team, 3);
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        assert_ok(sightline_actor_reveal(game->worlds[i], game->handles[actor], team, 3));
    }
}

/* Half of the changes make two teams allies, and the others end sharing in one direction. */
static void change_sharing(matrix_fixture *game)
{
    uint32_t teams[2] = {rng_below(&game->random, FIXTURE_TEAMS), 0};
    teams[1] = (teams[0] + 1) % FIXTURE_TEAMS;
    bool on = rng_percent(&game->random, 50);
    for (size_t from = 0; from < (on ? 2U : 1U); from++) {
        game->reference->scene.teams[teams[from]].shares_with[teams[1 - from]] = on;
        for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
            assert_ok(sightline_team_share(game->worlds[i], teams[from], teams[1 - from], on));
        }
    }
}

/* Both quiet and busy frames occur, because the matrix skips unchanged pairs only in quiet ones. */
void matrix_fixture_queue_commands(matrix_fixture *game)
{
    static const uint32_t changing_percents[] = {0, 0, 2, 2, 4, 4, 30, 100};
    rng *random = &game->random;
    uint32_t changing_percent = changing_percents[rng_below(random, COUNT_OF(changing_percents))];
    uint32_t spawns = game->count == 0         ? 45
                      : rng_percent(random, 4) ? 25
                                               : rng_below(random, 2 + changing_percent / 10);
    bool removes_many = rng_percent(random, 10);
    for (uint32_t i = 0; i < spawns && (changing_percent > 0 || game->count < 45); i++) {
        spawn(game);
    }
    for (size_t actor = 0; actor < game->count; actor++) {
        const ref_actor *known = &game->reference->scene.actors[actor];
        if (known->alive && (known->options.stealth || known->options.kinds > SIGHTLINE_KIND_AIR) &&
            rng_percent(random, 10)) {
            reveal(game, actor);
        }
        if (known->alive && rng_percent(random, changing_percent)) {
            change_actor(game, actor, removes_many);
        }
    }
    if (rng_percent(random, 20)) {
        edit_terrain(game);
    }
    if (rng_percent(random, 15)) {
        change_sharing(game);
    }
}

static void step_through_refusals(matrix_fixture *game, sightline_status (*step)(sightline_world *))
{
    sightline_world *world = game->worlds[FIXTURE_WORLDS - 1];
    uint64_t hash = sightline_world_hash(world);
    sightline_status status = SIGHTLINE_ERROR_MEMORY;
    for (int tries = 0; tries < 4 && status != SIGHTLINE_OK; tries++) {
        counting_allocator_refuse(&game->allocator, rng_below(&game->random, 12), tries < 3);
        status = step(world);
        counting_allocator_refuse(&game->allocator, 0, 0);
        if (status != SIGHTLINE_OK) {
            assert_status(status, SIGHTLINE_ERROR_MEMORY);
            assert_int_equal(sightline_world_hash(world), hash);
            assert_ok(sightline_world_check(world, NULL));
            game->failed_steps++;
        }
    }
    assert_ok(status);
}

void forget_changes(sightline_world *world)
{
    if (world->matrix) {
        world->matrix->dense.tracks_changes = false;
    }
}

void assert_same_deltas(const sightline_world *one, const sightline_world *other)
{
    sightline_pair_deltas a;
    if (sightline_pairs_deltas(one, &a) == SIGHTLINE_ERROR_STATE) {
        return;
    }
    sightline_pair_deltas b = deltas_of(other);
    assert_int_equal(a.shown_count, b.shown_count);
    assert_int_equal(a.hidden_count, b.hidden_count);
    assert_memory_equal(a.shown, b.shown, a.shown_count * sizeof *a.shown);
    assert_memory_equal(a.hidden, b.hidden, a.hidden_count * sizeof *a.hidden);
    sightline_sight_deltas own = sight_of(one);
    sightline_sight_deltas theirs = sight_of(other);
    assert_int_equal(own.gained_count, theirs.gained_count);
    assert_int_equal(own.lost_count, theirs.lost_count);
    assert_memory_equal(own.gained, theirs.gained, own.gained_count * sizeof *own.gained);
    assert_memory_equal(own.lost, theirs.lost, own.lost_count * sizeof *own.lost);
    sightline_pair_stats first = stats_of(one);
    sightline_pair_stats second = stats_of(other);
    assert_memory_equal(&first, &second, sizeof first);
}

static void check_sight(matrix_fixture *game)
{
    for (size_t i = 0; i < FIXTURE_WORLDS && game->worlds[i]->matrix; i++) {
        game_runner runner = {.world = game->worlds[i], .actors = game->handles};
        comparison ctx = {
            .runner = &runner, .reference = game->reference, .options = &runner.world->options};
        if (i == 0) {
            sight_history_update(&game->sight, ctx);
        }
        compare_sight(&game->sight, ctx);
    }
}

void matrix_fixture_step(matrix_fixture *game, bool advance)
{
    sightline_status (*step)(sightline_world *) =
        advance ? sightline_world_step : sightline_world_refresh;
    (advance ? ref_step : ref_refresh)(game->reference);
    /* The number of failed steps depends on timing, so the generator is seeded again after them. */
    uint64_t next_seed = rng_next(&game->random);
    step_through_refusals(game, step);
    game->random.state = next_seed;
    forget_changes(game->worlds[0]);
    for (size_t i = 0; i + 1 < FIXTURE_WORLDS; i++) {
        assert_ok(step(game->worlds[i]));
        assert_same_deltas(game->worlds[i], game->worlds[FIXTURE_WORLDS - 1]);
    }
    check_sight(game);
    const char *fault = NULL;
    if (sightline_world_check(game->worlds[1], &fault) != SIGHTLINE_OK) {
        fail_msg("%s", fault);
    }
}

sightline_world *open_field(uint32_t side, uint32_t threads, const sightline_pair_options *options)
{
    sightline_world_options rules = sightline_world_defaults(side, side);
    rules.threads = threads;
    rules.handle_tag = 7;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&rules, &world));
    if (options) {
        assert_ok(sightline_pairs_enable(world, options));
    }
    return world;
}

sightline_actor place_actor(sightline_world *world, uint32_t team, double x, double y, double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = team;
    options.position = (sightline_point){x, y};
    options.sight = sight;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

void set_watcher(sightline_world *world, sightline_actor actor, bool watcher)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.watcher = watcher;
    assert_ok(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_WATCHER));
}

sightline_pair pair_of(const sightline_world *world, sightline_actor a, sightline_actor b)
{
    sightline_pair pair;
    assert_ok(sightline_pair_get(world, a, b, &pair));
    return pair;
}

sightline_pair_stats stats_of(const sightline_world *world)
{
    sightline_pair_stats stats;
    assert_ok(sightline_pairs_stats(world, &stats));
    return stats;
}

sightline_pair_deltas deltas_of(const sightline_world *world)
{
    sightline_pair_deltas deltas;
    assert_ok(sightline_pairs_deltas(world, &deltas));
    return deltas;
}

sightline_sight_deltas sight_of(const sightline_world *world)
{
    sightline_sight_deltas deltas;
    assert_ok(sightline_watchers_deltas(world, &deltas));
    return deltas;
}
