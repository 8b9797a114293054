/* Numbers that must be the same for every compiler, processor, instruction set and thread count.
 * Lockstep games replay by them, so a change here breaks every recorded game. The input is made in
 * this file, in integers alone, and must not change either. */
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
    uint64_t hash;   /* of the last frame */
    uint64_t digest; /* of every frame's hash and deltas, in their order */
} pinned_game;

typedef struct replay {
    const pinned_game *game;
    rng random;
    sightline_world *world;
    sightline_actor units[UNITS];
    sightline_cell cells[UNITS];
    uint64_t next_id, digest;
} replay;

static uint32_t below(replay *it, uint32_t bound)
{
    return rng_below(&it->random, bound);
}

static sightline_cell any_cell(replay *it)
{
    int32_t x = (int32_t)below(it, WIDTH - 8);
    return (sightline_cell){x, (int32_t)below(it, HEIGHT - 8)};
}

static void edit_terrain(replay *it)
{
    sightline_cell corner = any_cell(it);
    sightline_rect rect = one_cell(corner.x, corner.y);
    rect.x1 += (int32_t)below(it, 8);
    rect.y1 += (int32_t)below(it, 8);
    uint32_t value = below(it, 6);
    switch (below(it, it->game->all_rules ? 6 : 4)) {
    case 0: assert_ok(sightline_terrain_wall(it->world, rect, 0)); break;
    case 1: assert_ok(sightline_terrain_clear(it->world, rect)); break;
    case 4: assert_ok(sightline_terrain_wall(it->world, rect, value)); break;
    case 5: assert_ok(sightline_terrain_brush(it->world, rect, value)); break;
    default: assert_ok(sightline_terrain_height(it->world, rect, value * value)); break;
    }
}

static void add_traits(replay *it, sightline_actor_options *options)
{
    options->facing = below(it, 360);
    options->cone = below(it, 3) == 0 ? 1 + below(it, 360) : 360;
    options->inner_reach = (int32_t)below(it, 6);
    options->width = 1 + below(it, 3);
    options->kinds = 1U << (below(it, 9) % 7 % 3);
    options->hide_delay = below(it, 3);
    options->stealth = below(it, 6) == 0;
    options->blocks = below(it, 8) == 0;
    options->ghost = below(it, 2) == 0;
    options->always_visible = below(it, 40) == 0;
    options->passenger = below(it, 30) == 0;
}

static void spawn_unit(replay *it, size_t index)
{
    it->cells[index] = any_cell(it);
    sightline_actor_options options =
        target(below(it, TEAMS), it->cells[index].x, it->cells[index].y);
    options.id = it->next_id++;
    options.reach = (int32_t)below(it, index % 50 == 0 ? 1600 : 150);
    options.eye = below(it, 8);
    options.flying = below(it, 12) == 0;
    if (it->game->all_rules) {
        add_traits(it, &options);
    }
    it->units[index] = spawn(it->world, options);
    if (it->game->all_rules && below(it, 5) == 0) {
        uint32_t sense = below(it, 6);
        add_source(it->world, attached_source(sense, it->units[index], (int32_t)below(it, 600)));
    }
}

static void give_commands(replay *it)
{
    for (size_t i = 0; i < UNITS; i++) {
        uint32_t fate = below(it, 60);
        if (fate == 0) {
            assert_ok(sightline_actor_remove(it->world, it->units[i]));
            spawn_unit(it, i);
        } else if (fate < 30) {
            it->cells[i].x += rng_between(&it->random, -2, 2);
            it->cells[i].y += rng_between(&it->random, -2, 2);
            move_to(it->world, it->units[i], it->cells[i].x, it->cells[i].y);
        }
    }
    edit_terrain(it);
    if (it->game->all_rules) {
        uint32_t team = below(it, TEAMS);
        assert_ok(sightline_team_share(it->world, team, (team + 1) % TEAMS, below(it, 2) == 0));
        assert_ok(sightline_actor_reveal(it->world, it->units[below(it, UNITS)], team, 3));
    }
}

static void absorb(replay *it, uint64_t value)
{
    it->digest = rng_next(&(rng){it->digest ^ value});
}

static void absorb_actors(replay *it, const sightline_actor_delta *deltas, size_t count)
{
    absorb(it, count);
    for (size_t i = 0; i < count; i++) {
        absorb(it, deltas[i].id << 8 | deltas[i].reason);
    }
}

static void absorb_ghosts(replay *it, const sightline_ghost *ghosts, size_t count)
{
    absorb(it, count);
    for (size_t i = 0; i < count; i++) {
        absorb(it, ghosts[i].id << 32 | ghosts[i].frame);
    }
}

static void absorb_pairs(replay *it, const sightline_pair_delta *deltas, size_t count)
{
    absorb(it, count);
    for (size_t i = 0; i < count; i++) {
        absorb(it, deltas[i].a_id << 32 | deltas[i].b_id);
    }
}

static void absorb_frame(replay *it)
{
    absorb(it, sightline_world_hash(it->world));
    for (uint32_t team = 0; team < TEAMS; team++) {
        sightline_deltas deltas = deltas_of(it->world, team);
        for (size_t i = 0; i < deltas.cell_count; i++) {
            absorb(it, (uint64_t)deltas.cells[i].y << 32 | (uint64_t)deltas.cells[i].x);
            absorb(it, deltas.cells[i].shown);
            absorb(it, deltas.cells[i].hidden);
        }
        absorb_actors(it, deltas.shown, deltas.shown_count);
        absorb_actors(it, deltas.hidden, deltas.hidden_count);
        absorb_actors(it, deltas.contacts_gained, deltas.contacts_gained_count);
        absorb_actors(it, deltas.contacts_lost, deltas.contacts_lost_count);
        absorb_ghosts(it, deltas.ghosts_added, deltas.ghosts_added_count);
        absorb_ghosts(it, deltas.ghosts_dropped, deltas.ghosts_dropped_count);
    }
    sightline_pair_deltas pairs;
    assert_ok(sightline_pairs_deltas(it->world, &pairs));
    absorb_pairs(it, pairs.shown, pairs.shown_count);
    absorb_pairs(it, pairs.hidden, pairs.hidden_count);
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
    replay it = {.game = game, .random = {game->model}, .world = create_world(options)};
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.response = game->response;
    pairs.range = game->range;
    pairs.rules = game->all_rules ? SIGHTLINE_PAIR_RULES_GAME : SIGHTLINE_PAIR_RULES_SIGHT;
    assert_ok(sightline_pairs_enable(it.world, &pairs));
    for (size_t i = 0; i < UNITS; i++) {
        edit_terrain(&it);
        spawn_unit(&it, i);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        give_commands(&it);
        assert_ok(sightline_world_step(it.world));
        absorb_frame(&it);
    }
    uint64_t hash = sightline_world_hash(it.world);
    sightline_world_destroy(it.world);
    if (hash != game->hash || it.digest != game->digest) {
        fail_msg("%u threads and instruction set %d give 0x%016" PRIX64 "U, 0x%016" PRIX64 "U",
                 threads, (int)simd, hash, it.digest);
    }
}

static void replay_everywhere(const pinned_game *game)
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
    replay_everywhere(&(pinned_game){SIGHTLINE_MODEL_OPEN, false, 1, SIGHTLINE_PAIR_RANGE_SIGHT,
                                     0xB0D70AC88EDA530EU, 0xCDC1B76BF94E8C25U});
}

static void a_game_on_levels_with_the_walk_of_unlimited_range_is_pinned(void **state)
{
    (void)state;
    replay_everywhere(&(pinned_game){SIGHTLINE_MODEL_LEVELS, false, 9, SIGHTLINE_PAIR_RANGE_ALL,
                                     0x539D9EC0236DBBDAU, 0xA53AC35FB9F91043U});
}

static void a_game_on_terrain_with_every_rule_is_pinned(void **state)
{
    (void)state;
    replay_everywhere(&(pinned_game){SIGHTLINE_MODEL_TERRAIN, true, 4, SIGHTLINE_PAIR_RANGE_SIGHT,
                                     0xB00A0DEA7846C710U, 0xC409CD11542A79C5U});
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
