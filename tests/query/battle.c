/* Generates the commands of a random battle. */
#include "query/battle.h"

#include <stdlib.h>

#include "world/helpers.h"

#define KIND_OF_THE_GAME (1U << 31)

/* Makes the same call on each world, which the call names `world`. */
#define ON_EACH_WORLD(game, call)                         \
    for (size_t each = 0; each < BATTLE_WORLDS; each++) { \
        sightline_world *world = (game)->worlds[each];    \
        assert_ok(call);                                  \
    }

uint32_t battle_random_kinds(rng *random)
{
    uint32_t kinds = rng_below(random, 8);
    return rng_percent(random, 30) ? kinds | KIND_OF_THE_GAME : kinds;
}

static bool rule_applies(const battle *game, uint32_t percent)
{
    return game->shape.rules && rng_percent(game->random, percent);
}

/* Returns a coordinate along an axis of `cells` cells. `camps` draws the place of the camp. */
static double random_coordinate(const battle *game, rng *camps, uint32_t cells)
{
    const battle_shape *shape = &game->shape;
    uint32_t side = shape->camp_side > 0 ? shape->camp_side : cells;
    uint32_t parts = shape->parts_per_cell > 0 ? shape->parts_per_cell : 99991;
    /* A camp starts at a multiple of 16, so that a small one fills one bucket of an index. */
    uint32_t start = rng_below(camps, cells - side + 1) / 16 * 16;
    double coordinate = start + (double)rng_below(game->random, side * parts) / parts;
    if (rule_applies(game, 3)) {
        /* An actor that is less than a cell outside the grid is still on the map. */
        double outside = rng_below(game->random, 12) / 4.0;
        outside *= rng_percent(game->random, 20) ? 1000 : 1;
        coordinate = rng_percent(game->random, 50) ? -outside : cells + outside;
    }
    return coordinate * shape->cell_size;
}

static sightline_point random_position(const battle *game, uint32_t team)
{
    uint32_t camp = game->shape.own_camps ? team : (uint32_t)rng_next(game->random);
    rng camps = {game->camp_seed + (game->shape.camps > 0 ? camp % game->shape.camps : 0)};
    double x = random_coordinate(game, &camps, game->shape.width);
    return (sightline_point){x, random_coordinate(game, &camps, game->shape.height)};
}

static sightline_actor_options random_actor(battle *game)
{
    const battle_shape *shape = &game->shape;
    rng *random = game->random;
    sightline_actor_options options = sightline_actor_defaults();
    options.id = game->next_id++;
    options.team = rule_applies(game, 4) ? SIGHTLINE_TEAM_NONE : rng_below(random, shape->teams);
    options.position = random_position(game, options.team);
    options.sight = rng_below(random, 2 * shape->sight + 1) / 2.0 * shape->cell_size;
    if (rng_percent(random, shape->large_percent)) {
        options.width = 1 + rng_below(random, shape->largest_side);
        options.height = 1 + rng_below(random, shape->largest_side);
        if (rng_percent(random, 20)) {
            options.width = options.height = shape->largest_side;
        }
    }
    options.kinds |= rng_percent(random, 20) ? KIND_OF_THE_GAME : 0;
    if (rule_applies(game, 25)) {
        options.kinds = 1U << rng_below(random, 3);
        options.flying = options.kinds == SIGHTLINE_KIND_AIR;
    }
    options.stealth = rule_applies(game, 10);
    options.passenger = rule_applies(game, 5);
    options.always_visible = rule_applies(game, 2);
    options.hide_delay = rule_applies(game, 10) ? 2 : 0;
    return options;
}

static void add_follower(const battle *game, sightline_actor actor)
{
    static const uint32_t senses[] = {SIGHTLINE_SENSE_DETECT, SIGHTLINE_SENSE_RADAR,
                                      SIGHTLINE_SENSE_RADAR, SIGHTLINE_SENSE_SONAR,
                                      SIGHTLINE_SENSE_JAMMER};
    uint32_t sense = senses[rng_below(game->random, COUNT_OF(senses))];
    int32_t radius = rng_between(game->random, 1, sense == SIGHTLINE_SENSE_RADAR ? 60 : 15);
    sightline_source_options source = attached_source(sense, actor, radius * radius);
    ON_EACH_WORLD(game, sightline_source_add(world, &source, NULL));
}

static sightline_actor spawn_random_actor(battle *game)
{
    sightline_actor_options options = random_actor(game);
    sightline_actor actor = spawn(game->worlds[0], options);
    for (size_t i = 1; i < BATTLE_WORLDS; i++) {
        assert_int_equal(spawn(game->worlds[i], options).bits, actor.bits);
    }
    if (game->shape.rules && rng_below(game->random, game->shape.actors) < 6 * game->shape.teams &&
        rng_percent(game->random, 50)) {
        add_follower(game, actor);
    }
    return actor;
}

static void share(battle *game, uint32_t from, uint32_t to, bool on)
{
    ON_EACH_WORLD(game, sightline_team_share(world, from, to, on));
    team_set_put(&game->shares_with[from], to, on);
}

static void change_alliances(battle *game)
{
    for (uint32_t i = 0; game->shape.rules && i < game->shape.teams / 3; i++) {
        uint32_t first = rng_below(game->random, game->shape.teams);
        uint32_t second = rng_below(game->random, game->shape.teams);
        share(game, first, second, rng_percent(game->random, 80));
        share(game, second, first, rng_percent(game->random, 80));
    }
}

static void add_walls(const battle *game)
{
    for (uint32_t i = 0; i < game->shape.actors / 10; i++) {
        sightline_point place = random_position(game, i);
        double x = place.x / game->shape.cell_size;
        double y = place.y / game->shape.cell_size;
        if (x >= 0 && y >= 0 && x < game->shape.width && y < game->shape.height &&
            (game->shape.camp_side == 0 || i < game->shape.camps * game->shape.camp_side)) {
            ON_EACH_WORLD(game, sightline_terrain_wall(world, one_cell((int32_t)x, (int32_t)y), 0));
        }
    }
}

void battle_open(battle *game, battle_shape shape, rng *random)
{
    shape.cell_size = shape.cell_size > 0 ? shape.cell_size : 1;
    *game = (battle){.shape = shape, .random = random, .camp_seed = rng_next(random)};
    sightline_world_options options = sightline_world_defaults(shape.width, shape.height);
    options.teams = shape.teams;
    options.cell_size = shape.cell_size;
    options.handle_tag = 1;
    options.senses[SIGHTLINE_SENSE_AIR].coarseness = shape.air_coarseness;
    for (size_t i = 0; i < BATTLE_WORLDS; i++) {
        options.simd = i == 0 ? SIGHTLINE_SIMD_SCALAR : SIGHTLINE_SIMD_AUTO;
        options.threads = i < 2 ? 1 : 5;
        game->worlds[i] = create_world(options);
    }
    if (shape.stored_matrix) {
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.line_of_sight = block_nothing;
        ON_EACH_WORLD(game, sightline_pairs_enable(world, &pairs));
    } else if (shape.rules) {
        add_walls(game);
    }
    game->actors = zeroed(shape.actors, sizeof *game->actors);
    for (uint32_t i = 0; i < shape.actors; i++) {
        game->actors[i] = spawn_random_actor(game);
    }
    change_alliances(game);
    ON_EACH_WORLD(game, sightline_world_step(world));
}

void battle_close(battle *game)
{
    for (size_t i = 0; i < BATTLE_WORLDS; i++) {
        sightline_world_destroy(game->worlds[i]);
    }
    free(game->actors);
}

static void change_actor(battle *game, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    assert_ok(sightline_actor_get(game->worlds[0], actor, &options));
    if (rng_percent(game->random, 40)) {
        sightline_point position = options.position;
        position.x += rng_between(game->random, -2, 2) * game->shape.cell_size / 2;
        position.y += rng_between(game->random, -2, 2) * game->shape.cell_size / 2;
        ON_EACH_WORLD(game, sightline_actor_move(world, actor, position));
    } else if (rng_percent(game->random, 15)) {
        options = random_actor(game);
        uint32_t fields = rng_below(game->random, 2 * SIGHTLINE_SET_PASSENGER);
        fields |= game->shape.own_camps ? SIGHTLINE_SET_TEAM | SIGHTLINE_SET_POSITION : 0;
        ON_EACH_WORLD(game, sightline_actor_set(world, actor, &options, fields));
    }
}

/* New actors take the slots of removed ones, so the order of spawning is not that of the handles.
 */
void battle_advance(battle *game)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < game->shape.actors; i++) {
        sightline_actor actor = game->actors[i];
        if (rng_percent(game->random, 15)) {
            ON_EACH_WORLD(game, sightline_actor_remove(world, actor));
        } else {
            change_actor(game, actor);
            game->actors[count++] = actor;
        }
    }
    ON_EACH_WORLD(game, sightline_world_step(world));
    while (count < game->shape.actors) {
        game->actors[count++] = spawn_random_actor(game);
    }
    change_alliances(game);
    ON_EACH_WORLD(game, sightline_world_step(world));
}
