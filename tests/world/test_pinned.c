/* Tests hashes that must be the same for every compiler, processor, instruction set and thread
 * count. Lockstep games compare these hashes, so a change to them breaks every recorded game. This
 * file generates the input with integers alone, and the input must not change either. */
#include <inttypes.h>

#include "support/random.h"
#include "world/helpers.h"

#define WIDTH 150
#define HEIGHT 101
#define TEAMS 4
#define UNITS 200
#define FRAMES 16

typedef struct pinned_game {
    sightline_model model;
    bool all_rules;
    uint32_t response;
    sightline_pair_range range;
    uint64_t hash;   /* This is the hash of the last frame. */
    uint64_t digest; /* This covers every frame's hash and deltas, in order. */
} pinned_game;

typedef struct replay {
    const pinned_game *game;
    rng random;
    sightline_world *world;
    sightline_actor units[UNITS];
    sightline_cell cells[UNITS];
    uint64_t next_id, digest;
} replay;

static uint32_t random_below(replay *run, uint32_t bound)
{
    return rng_below(&run->random, bound);
}

static sightline_cell random_cell(replay *run)
{
    int32_t x = (int32_t)random_below(run, WIDTH - 8);
    return (sightline_cell){x, (int32_t)random_below(run, HEIGHT - 8)};
}

static void edit_terrain(replay *run)
{
    sightline_cell corner = random_cell(run);
    sightline_rect rect = one_cell(corner.x, corner.y);
    rect.x1 += (int32_t)random_below(run, 8);
    rect.y1 += (int32_t)random_below(run, 8);
    uint32_t value = random_below(run, 6);
    switch (random_below(run, run->game->all_rules ? 6 : 4)) {
    case 0: assert_ok(sightline_terrain_wall(run->world, rect, 0)); break;
    case 1: assert_ok(sightline_terrain_clear(run->world, rect)); break;
    case 4: assert_ok(sightline_terrain_wall(run->world, rect, value)); break;
    case 5: assert_ok(sightline_terrain_brush(run->world, rect, value)); break;
    default: assert_ok(sightline_terrain_height(run->world, rect, value * value)); break;
    }
}

static void add_random_rules(replay *run, sightline_actor_options *options)
{
    options->facing = random_below(run, 360);
    options->cone = random_below(run, 3) == 0 ? 1 + random_below(run, 360) : 360;
    options->inner_reach = (int32_t)random_below(run, 6);
    options->width = 1 + random_below(run, 3);
    options->kinds = 1U << (random_below(run, 9) % 7 % 3);
    options->hide_delay = random_below(run, 3);
    options->stealth = random_below(run, 6) == 0;
    options->blocks = random_below(run, 8) == 0;
    options->ghost = random_below(run, 2) == 0;
    options->always_visible = random_below(run, 40) == 0;
    options->passenger = random_below(run, 30) == 0;
}

static void spawn_unit(replay *run, size_t index)
{
    run->cells[index] = random_cell(run);
    sightline_actor_options options =
        target(random_below(run, TEAMS), run->cells[index].x, run->cells[index].y);
    options.id = run->next_id++;
    options.reach = (int32_t)random_below(run, index % 50 == 0 ? 1600 : 150);
    options.eye = random_below(run, 8);
    options.flying = random_below(run, 12) == 0;
    if (run->game->all_rules) {
        add_random_rules(run, &options);
    }
    run->units[index] = spawn(run->world, options);
    if (run->game->all_rules && random_below(run, 5) == 0) {
        uint32_t sense = random_below(run, 6);
        add_source(run->world,
                   attached_source(sense, run->units[index], (int32_t)random_below(run, 600)));
    }
}

static void queue_commands(replay *run)
{
    for (size_t i = 0; i < UNITS; i++) {
        uint32_t action = random_below(run, 60);
        if (action == 0) {
            assert_ok(sightline_actor_remove(run->world, run->units[i]));
            spawn_unit(run, i);
        } else if (action < 30) {
            run->cells[i].x += rng_between(&run->random, -2, 2);
            run->cells[i].y += rng_between(&run->random, -2, 2);
            move_to(run->world, run->units[i], run->cells[i].x, run->cells[i].y);
        }
    }
    edit_terrain(run);
    if (run->game->all_rules) {
        uint32_t team = random_below(run, TEAMS);
        assert_ok(
            sightline_team_share(run->world, team, (team + 1) % TEAMS, random_below(run, 2) == 0));
        assert_ok(
            sightline_actor_reveal(run->world, run->units[random_below(run, UNITS)], team, 3));
    }
}

static void digest_value(replay *run, uint64_t value)
{
    run->digest = rng_next(&(rng){run->digest ^ value});
}

static void digest_actors(replay *run, const sightline_actor_delta *deltas, size_t count)
{
    digest_value(run, count);
    for (size_t i = 0; i < count; i++) {
        /* The games without rules are pinned from 0.1.0 on, where fewer deaths were `removed`. */
        bool pins_reason = run->game->all_rules || deltas[i].reason < SIGHTLINE_REASON_LEFT;
        digest_value(run, deltas[i].id << 8 | (pins_reason ? deltas[i].reason : 0));
    }
}

static void digest_ghosts(replay *run, const sightline_ghost *ghosts, size_t count)
{
    digest_value(run, count);
    for (size_t i = 0; i < count; i++) {
        digest_value(run, ghosts[i].id << 32 | ghosts[i].frame);
    }
}

static void digest_pairs(replay *run, const sightline_pair_delta *deltas, size_t count)
{
    digest_value(run, count);
    for (size_t i = 0; i < count; i++) {
        digest_value(run, deltas[i].a_id << 32 | deltas[i].b_id);
    }
}

static void digest_frame(replay *run)
{
    digest_value(run, sightline_world_hash(run->world));
    for (uint32_t team = 0; team < TEAMS; team++) {
        sightline_deltas deltas = deltas_of(run->world, team);
        for (size_t i = 0; i < deltas.cell_count; i++) {
            digest_value(run, (uint64_t)deltas.cells[i].y << 32 | (uint64_t)deltas.cells[i].x);
            digest_value(run, deltas.cells[i].shown);
            digest_value(run, deltas.cells[i].hidden);
        }
        digest_actors(run, deltas.shown, deltas.shown_count);
        digest_actors(run, deltas.hidden, deltas.hidden_count);
        digest_actors(run, deltas.contacts_gained, deltas.contacts_gained_count);
        digest_actors(run, deltas.contacts_lost, deltas.contacts_lost_count);
        digest_ghosts(run, deltas.ghosts_added, deltas.ghosts_added_count);
        digest_ghosts(run, deltas.ghosts_dropped, deltas.ghosts_dropped_count);
    }
    sightline_pair_deltas pairs;
    assert_ok(sightline_pairs_deltas(run->world, &pairs));
    digest_pairs(run, pairs.shown, pairs.shown_count);
    digest_pairs(run, pairs.hidden, pairs.hidden_count);
}

static void replay_once(const pinned_game *game, uint32_t threads, sightline_simd simd)
{
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.teams = TEAMS;
    options.model = game->model;
    options.tolerance = 4;
    options.target_height = 1;
    options.threads = threads;
    options.simd = simd;
    options.job_size = 4;
    replay run = {.game = game, .random = {game->model}, .world = create_world(options)};
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.response = game->response;
    pairs.range = game->range;
    pairs.rules = game->all_rules ? SIGHTLINE_PAIR_RULES_GAME : SIGHTLINE_PAIR_RULES_SIGHT;
    assert_ok(sightline_pairs_enable(run.world, &pairs));
    for (size_t i = 0; i < UNITS; i++) {
        edit_terrain(&run);
        spawn_unit(&run, i);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        queue_commands(&run);
        assert_ok(sightline_world_step(run.world));
        digest_frame(&run);
    }
    uint64_t hash = sightline_world_hash(run.world);
    sightline_world_destroy(run.world);
    if (hash != game->hash || run.digest != game->digest) {
        fail_msg("%u threads and instruction set %d give 0x%016" PRIX64 "U, 0x%016" PRIX64 "U",
                 threads, (int)simd, hash, run.digest);
    }
}

static void replay_in_every_configuration(const pinned_game *game)
{
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        if (sightline_simd_available(simd)) {
            replay_once(game, 1, simd);
            replay_once(game, 2, simd);
            replay_once(game, 7, simd);
        }
    }
}

static void an_open_game_with_an_exact_matrix_is_pinned(void **state)
{
    (void)state;
    replay_in_every_configuration(&(pinned_game){SIGHTLINE_MODEL_OPEN, false, 1,
                                                 SIGHTLINE_PAIR_RANGE_SIGHT, 0xB0D70AC88EDA530EU,
                                                 0x07E03572D918D4E0U});
}

static void a_game_on_levels_with_the_walk_of_unlimited_range_is_pinned(void **state)
{
    (void)state;
    replay_in_every_configuration(&(pinned_game){SIGHTLINE_MODEL_LEVELS, false, 9,
                                                 SIGHTLINE_PAIR_RANGE_ALL, 0x539D9EC0236DBBDAU,
                                                 0xB28D7088304BBBE8U});
}

static void a_game_on_terrain_with_every_rule_is_pinned(void **state)
{
    (void)state;
    replay_in_every_configuration(&(pinned_game){SIGHTLINE_MODEL_TERRAIN, true, 4,
                                                 SIGHTLINE_PAIR_RANGE_SIGHT, 0xCFF320EABF15D122U,
                                                 0xD9B75E3EA8A8DBFAU});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_game_with_an_exact_matrix_is_pinned),
        cmocka_unit_test(a_game_on_levels_with_the_walk_of_unlimited_range_is_pinned),
        cmocka_unit_test(a_game_on_terrain_with_every_rule_is_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
