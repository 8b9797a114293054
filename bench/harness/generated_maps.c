/* The generated grounds of grounds.h. */
#include "cli/common/random.h"
#include "harness/fatal.h"
#include "harness/maps.h"

#include <stdio.h>

static named_terrain blank(const char *name, uint32_t side)
{
    named_terrain ground;
    snprintf(ground.name, sizeof ground.name, "%s", name);
    must(terrain_blank(&ground.cells, side, side), name);
    return ground;
}

/* From 0 to 255, with no likeness between neighbours. */
static uint32_t speckle(uint32_t x, uint32_t y, uint32_t salt)
{
    return (uint32_t)(random_mix((uint64_t)salt << 40 | (uint64_t)y << 20 | x) >> 56);
}

/* From 0 to 65535: speckles that are `span` cells apart, blended. */
static uint32_t swell(uint32_t x, uint32_t y, uint32_t span)
{
    uint32_t column = x / span;
    uint32_t row = y / span;
    uint32_t across = x % span;
    uint32_t down = y % span;
    uint32_t upper =
        speckle(column, row, span) * (span - across) + speckle(column + 1, row, span) * across;
    uint32_t lower = speckle(column, row + 1, span) * (span - across) +
                     speckle(column + 1, row + 1, span) * across;
    return (upper * (span - down) + lower * down) * 257 / (span * span);
}

named_terrain ground_empty(uint32_t side)
{
    return blank("empty", side);
}

named_terrain ground_islands(uint32_t side)
{
    named_terrain ground = blank("islands", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            ground.cells.walls[y * side + x] = 2 * swell(x, y, 32) + swell(x, y, 8) > 120000;
        }
    }
    return ground;
}

/* Every room opens either upward or to the left, which joins them all without a loop. */
named_terrain ground_maze(uint32_t side)
{
    const uint32_t pitch = 9;
    named_terrain ground = blank("maze", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            bool opens_up = x < pitch || (y >= pitch && speckle(x / pitch, y / pitch, 1) < 128);
            bool left = x % pitch == 0;
            bool top = y % pitch == 0;
            ground.cells.walls[y * side + x] = opens_up ? left : top;
        }
    }
    return ground;
}

named_terrain ground_random(uint32_t side)
{
    named_terrain ground = blank("random", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            ground.cells.walls[y * side + x] = speckle(x, y, 2) < 26;
        }
    }
    return ground;
}

named_terrain ground_plateaus(uint32_t side)
{
    named_terrain ground = blank("plateaus", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            ground.cells.heights[y * side + x] = swell(x, y, 24) > 42000 ? 100 : 0;
            ground.cells.walls[y * side + x] = swell(x, y, 6) > 56000;
        }
    }
    return ground;
}

named_terrain ground_slab(void)
{
    const uint32_t side = 128;
    named_terrain ground = blank("slab", side);
    for (uint32_t y = 40; y <= 87; y++) {
        for (uint32_t x = 60; x <= 67; x++) {
            ground.cells.walls[y * side + x] = 1;
        }
    }
    return ground;
}

void ground_add_hills(named_terrain *ground)
{
    terrain_data *cells = &ground->cells;
    for (uint32_t y = 0; y < cells->height; y++) {
        for (uint32_t x = 0; x < cells->width; x++) {
            cells->heights[y * cells->width + x] =
                (uint16_t)(swell(x, y, 64) / 8 + swell(x, y, 16) / 48 + swell(x, y, 4) / 400);
        }
    }
}
