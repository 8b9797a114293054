/* The rules and the terrain of a made-up game. */
#include "support/script.h"

#include <stdlib.h>

#include "support/testing.h"

static void make_up_senses(rng *random, sightline_sense *senses)
{
    uint32_t first = rng_percent(random, 30) ? 1 : SIGHTLINE_SENSE_SONAR + 1;
    for (uint32_t i = first; i < SIGHTLINE_MAX_SENSES; i++) {
        senses[i].effect = (sightline_effect)rng_below(random, 4);
        senses[i].model = (sightline_model)rng_below(random, 5);
        senses[i].finds = rng_below(random, 16);
        senses[i].coarseness = rng_below(random, rng_percent(random, 85) ? 3 : 7);
        senses[i].with_sight = rng_percent(random, 15);
    }
    if (rng_percent(random, 20)) {
        senses[SIGHTLINE_SENSE_SIGHT].finds = rng_below(random, 16);
    }
}

static void make_up_rules(script *it)
{
    static const double cell_sizes[] = {1, 1, 78.125, 0.3, 16};
    static const uint32_t reliefs[] = {0, 3, 12, 200, 30000, 65535};
    static const sightline_model models[] = {SIGHTLINE_MODEL_OPEN, SIGHTLINE_MODEL_LEVELS,
                                             SIGHTLINE_MODEL_LEVELS, SIGHTLINE_MODEL_TERRAIN,
                                             SIGHTLINE_MODEL_TERRAIN};
    rng *random = &it->random;
    it->relief = reliefs[rng_below(random, COUNT_OF(reliefs))];
    it->rules = sightline_world_defaults(it->shape.width, it->shape.height);
    it->rules.teams = it->shape.teams;
    it->rules.lanes = SCRIPT_LANES;
    it->rules.cell_size = cell_sizes[rng_below(random, COUNT_OF(cell_sizes))];
    it->rules.model = models[rng_below(random, COUNT_OF(models))];
    it->rules.tolerance = rng_percent(random, 60) ? script_height(it) : 0;
    it->rules.target_height = rng_percent(random, 50) ? script_height(it) : 0;
    if (it->shape.all_rules) {
        make_up_senses(random, it->rules.senses);
    }
}

static size_t cell_count(const script *it)
{
    return (size_t)it->shape.width * it->shape.height;
}

/* A layer of rectangles with values up to `most`, about one for each `sparseness` cells. */
static uint16_t *patches(script *it, size_t sparseness, uint32_t most)
{
    uint16_t *layer = zeroed(cell_count(it), sizeof *layer);
    for (size_t i = 0; i <= cell_count(it) / sparseness; i++) {
        sightline_rect rect = script_rect(it);
        uint16_t value = (uint16_t)rng_below(&it->random, most + 1);
        for (int32_t y = rect.y0; y <= rect.y1; y++) {
            for (int32_t x = rect.x0; x <= rect.x1; x++) {
                layer[(size_t)y * it->shape.width + (size_t)x] = value;
            }
        }
    }
    return layer;
}

/* The farther the game's actors see, the emptier its map, or no line would get far. */
static size_t clutter_spacing(script *it)
{
    size_t radius = it->shape.radius;
    return (60 + radius * radius / 4) << rng_below(&it->random, 4);
}

static uint8_t *make_up_walls(script *it)
{
    size_t spacing = clutter_spacing(it);
    uint16_t *masses = patches(it, spacing, 1);
    uint32_t pillar_spacing = (uint32_t)spacing / (rng_percent(&it->random, 30) ? 16 : 2);
    uint8_t *walls = zeroed(cell_count(it), sizeof *walls);
    for (size_t i = 0; i < cell_count(it); i++) {
        walls[i] = rng_below(&it->random, pillar_spacing) == 0 ? 255 : (uint8_t)masses[i];
    }
    free(masses);
    return walls;
}

static uint16_t *make_up_heights(script *it)
{
    uint16_t *heights = patches(it, clutter_spacing(it) / 4, it->relief);
    uint32_t roughness = rng_percent(&it->random, 50) ? it->relief / 8 + 1 : 0;
    for (size_t i = 0; i < cell_count(it); i++) {
        heights[i] = (uint16_t)abs(heights[i] - (int)rng_below(&it->random, roughness + 1));
    }
    return heights;
}

script script_create(uint64_t seed, script_shape shape)
{
    script it = {.random = {seed}, .shape = shape};
    make_up_rules(&it);
    it.map = sightline_map_defaults(shape.width, shape.height);
    it.map.walls = rng_percent(&it.random, 85) ? make_up_walls(&it) : NULL;
    it.map.heights = it.relief > 0 ? make_up_heights(&it) : NULL;
    if (shape.all_rules && rng_percent(&it.random, 70)) {
        it.map.wall_tops = patches(&it, 20, it.relief / 2 + 3);
        it.map.brush = patches(&it, 150, 2);
    }
    return it;
}

void script_destroy(script *it)
{
    free((void *)it->map.walls);
    free((void *)it->map.heights);
    free((void *)it->map.wall_tops);
    free((void *)it->map.brush);
    free(it->living);
    free(it->sources);
    free(it->commands);
}
