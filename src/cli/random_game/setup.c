/* Generates what is fixed before a random game starts: the options of the world and of the matrix,
 * and the map. */
#include "cli/random_game/values.h"
#include "platform/assert.h"

/* A larger game never gets a matrix of all pairs, because that would take too long. */
enum { MAX_ACTORS_FOR_ALL_PAIRS = 1200 };

/* Most games keep the built-in senses, and define only the remaining ones. */
static void generate_senses(random_game *game, sightline_sense *senses)
{
    uint32_t first = chance(game, 30) ? 1 : SIGHTLINE_SENSE_SONAR + 1;
    for (uint32_t i = first; i < SIGHTLINE_MAX_SENSES; i++) {
        senses[i].effect = (sightline_effect)draw_below(game, SIGHTLINE_EFFECT_JAM + 1);
        senses[i].model = (sightline_model)draw_below(game, SIGHTLINE_MODEL_OF_WORLD + 1);
        senses[i].finds = random_kinds(game);
        senses[i].coarseness =
            draw_below(game, chance(game, 80) ? 3 : SIGHTLINE_MAX_COARSENESS + 1);
        senses[i].with_sight = chance(game, 15);
        senses[i].has_target_height = chance(game, 40);
        senses[i].target_height = senses[i].has_target_height ? random_height(game) : 0;
    }
    for (uint32_t i = 1; i < SIGHTLINE_MAX_SENSES; i++) {
        if (senses[i].effect == SIGHTLINE_EFFECT_JAM && chance(game, 50)) {
            senses[i].jams = draw_below(game, 1U << SIGHTLINE_MAX_SENSES);
        }
    }
    if (chance(game, 20)) {
        senses[SIGHTLINE_SENSE_SIGHT].finds = random_kinds(game);
    }
}

static void generate_world_options(random_game *game)
{
    static const double cell_sizes[] = {1, 1, 0.5, 78.125, 0.3, 16};
    static const uint32_t max_heights[] = {0, 3, 12, 40, 200, 30000, UINT16_MAX};
    static const sightline_model models[] = {SIGHTLINE_MODEL_OPEN, SIGHTLINE_MODEL_LEVELS,
                                             SIGHTLINE_MODEL_LEVELS, SIGHTLINE_MODEL_TERRAIN,
                                             SIGHTLINE_MODEL_TERRAIN};
    sightline_world_options *options = &game->world_options;
    game->max_height = DRAW_FROM(game, max_heights);
    *options = sightline_world_defaults(game->shape.width, game->shape.height);
    options->teams = game->shape.teams;
    options->lanes = GAME_LANES;
    options->cell_size = DRAW_FROM(game, cell_sizes);
    options->model = DRAW_FROM(game, models);
    options->tolerance = chance(game, 60) ? random_height(game) : 0;
    options->target_height = chance(game, 50) ? random_height(game) : 0;
    if (game->shape.rules != GAME_RULES_BASIC) {
        generate_senses(game, options->senses);
        static const double origins[] = {0, 0, -8288, 0.7, 3e9};
        options->origin.x = DRAW_FROM(game, origins);
        options->origin.y = DRAW_FROM(game, origins);
        options->tracked_contacts = chance(game, 50);
    }
}

static void generate_pair_options(random_game *game)
{
    sightline_pair_options *options = &game->pair_options;
    *options = sightline_pair_defaults();
    random_pace(game, &options->response, &options->budget);
    if (game->shape.actors <= MAX_ACTORS_FOR_ALL_PAIRS && chance(game, 35)) {
        options->range = SIGHTLINE_PAIR_RANGE_ALL;
    }
    if (chance(game, 40)) {
        options->who = SIGHTLINE_PAIR_WHO_ENEMIES;
    } else if (game->shape.rules != GAME_RULES_BASIC && chance(game, 45)) {
        options->who = SIGHTLINE_PAIR_WHO_WATCHERS;
    }
    if (game->shape.rules != GAME_RULES_BASIC && !chance(game, 50)) {
        options->rules = SIGHTLINE_PAIR_RULES_SIGHT;
    }
}

static size_t cell_count(const random_game *game)
{
    return (size_t)game->shape.width * game->shape.height;
}

static void *allocate_layer(random_game *game, size_t cell_size)
{
    size_t count = cell_count(game);
    SL_ASSERT(count > 0);
    void *layer = calloc(count, cell_size);
    game->out_of_memory |= layer == NULL;
    return layer;
}

/* Returns a layer that has about one rectangle for every `spacing` cells. Each rectangle is filled
 * with a value of up to `max_value`. */
static uint16_t *generate_rectangles(random_game *game, size_t spacing, uint32_t max_value)
{
    uint16_t *layer = allocate_layer(game, sizeof *layer);
    for (size_t i = 0; layer != NULL && i <= cell_count(game) / spacing; i++) {
        sightline_rect rect = random_rect(game);
        uint16_t value = (uint16_t)draw_below(game, max_value + 1);
        for (int32_t y = rect.y0; y <= rect.y1; y++) {
            for (int32_t x = rect.x0; x <= rect.x1; x++) {
                layer[(size_t)y * game->shape.width + (size_t)x] = value;
            }
        }
    }
    return layer;
}

/* Obstacles are sparser when actors see farther, so that long lines of sight still occur. */
static size_t random_obstacle_spacing(random_game *game)
{
    size_t radius = game->shape.radius;
    return (60 + radius * radius / 4) << draw_below(game, 4);
}

/* The walls are rectangles and single pillars. Any value above 0 is a wall, so two are used. */
static uint8_t *generate_walls(random_game *game)
{
    size_t spacing = random_obstacle_spacing(game);
    uint16_t *rectangles = generate_rectangles(game, spacing, 1);
    uint32_t pillar_spacing = (uint32_t)spacing / (chance(game, 30) ? 16 : 2);
    uint8_t *walls = allocate_layer(game, sizeof *walls);
    for (size_t i = 0; walls != NULL && rectangles != NULL && i < cell_count(game); i++) {
        walls[i] = draw_below(game, pillar_spacing) == 0 ? UINT8_MAX : (uint8_t)rectangles[i];
    }
    free(rectangles);
    return walls;
}

/* The ground consists of plateaus. Half of the games add noise to every cell. */
static uint16_t *generate_heights(random_game *game)
{
    uint16_t *heights =
        generate_rectangles(game, random_obstacle_spacing(game) / 4, game->max_height);
    uint32_t noise = chance(game, 50) ? game->max_height / 8 + 1 : 0;
    for (size_t i = 0; heights != NULL && i < cell_count(game); i++) {
        heights[i] = (uint16_t)abs(heights[i] - (int)draw_below(game, noise + 1));
    }
    return heights;
}

static void generate_map(random_game *game)
{
    sightline_map_options *map = &game->map_options;
    *map = sightline_map_defaults(game->shape.width, game->shape.height);
    map->walls = chance(game, 85) ? generate_walls(game) : NULL;
    map->heights = game->max_height > 0 ? generate_heights(game) : NULL;
    if (game->shape.rules != GAME_RULES_BASIC && chance(game, 70)) {
        map->wall_tops = generate_rectangles(game, 20, game->max_height / 2 + 3);
        map->brush = generate_rectangles(game, 150, 2);
    }
}

bool random_game_init(random_game *game, uint64_t seed, game_shape shape)
{
    SL_ASSERT(shape.width > 0 && shape.height > 0 && shape.teams > 0 && shape.actors > 0);
    if (shape.teleport_percent == 0) {
        shape.teleport_percent = shape.crowd_side > 0 ? 100 : 12;
    }
    /* The spare ids let single spawns take the count above that of the shape. */
    *game = (random_game){.shape = shape, .random = seed, .id_count = shape.actors + 16};
    generate_world_options(game);
    generate_pair_options(game);
    generate_map(game);
    choose_actor_rules(game);
    if (chance(game, 50)) {
        game->crowd_corner = (sightline_cell){(int32_t)shape.width / 3, (int32_t)shape.height / 3};
    }
    game->actors = calloc(game->id_count, sizeof *game->actors);
    for (uint32_t i = 0; game->actors != NULL && i < game->id_count; i++) {
        game->actors[i].id = GAME_FIRST_ID + i;
    }
    return game->actors != NULL && !game->out_of_memory;
}

void random_game_free(random_game *game)
{
    free((void *)game->map_options.walls);
    free((void *)game->map_options.heights);
    free((void *)game->map_options.wall_tops);
    free((void *)game->map_options.brush);
    free(game->commands.items);
    free(game->actors);
    free(game->sources);
}
