/* This file has the generated maps of maps.h. They use only integer arithmetic, so they are the
 * same on every machine. */
#include "cli/bench/noise.h"
#include "harness/fatal.h"
#include "harness/maps.h"

#include <stdio.h>

static bench_map blank_map(const char *name, uint32_t side)
{
    bench_map map;
    snprintf(map.name, sizeof map.name, "%s", name);
    must_succeed(terrain_create_blank(&map.terrain, side, side), name);
    return map;
}

bench_map bench_map_empty(uint32_t side)
{
    return blank_map("empty", side);
}

bench_map bench_map_islands(uint32_t side)
{
    bench_map map = blank_map("islands", side);
    terrain_add_islands(&map.terrain);
    return map;
}

/* Every room opens either upward or to the left, which joins them all without a loop. */
bench_map bench_map_maze(uint32_t side)
{
    const uint32_t pitch = 9;
    bench_map map = blank_map("maze", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            bool opens_up = x < pitch || (y >= pitch && white_noise(x / pitch, y / pitch, 1) < 128);
            bool left = x % pitch == 0;
            bool top = y % pitch == 0;
            map.terrain.walls[y * side + x] = opens_up ? left : top;
        }
    }
    return map;
}

bench_map bench_map_random(uint32_t side)
{
    bench_map map = blank_map("random", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            map.terrain.walls[y * side + x] = white_noise(x, y, 2) < 26;
        }
    }
    return map;
}

bench_map bench_map_plateaus(uint32_t side)
{
    bench_map map = blank_map("plateaus", side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            map.terrain.heights[y * side + x] = value_noise(x, y, 24) > 42000 ? 100 : 0;
            map.terrain.walls[y * side + x] = value_noise(x, y, 6) > 56000;
        }
    }
    return map;
}

bench_map bench_map_slab(void)
{
    const uint32_t side = 128;
    bench_map map = blank_map("slab", side);
    for (uint32_t y = 40; y <= 87; y++) {
        for (uint32_t x = 60; x <= 67; x++) {
            map.terrain.walls[y * side + x] = 1;
        }
    }
    return map;
}

void bench_map_add_hills(bench_map *map)
{
    terrain_data *terrain = &map->terrain;
    for (uint32_t y = 0; y < terrain->height; y++) {
        for (uint32_t x = 0; x < terrain->width; x++) {
            terrain->heights[y * terrain->width + x] =
                (uint16_t)(value_noise(x, y, 64) / 8 + value_noise(x, y, 16) / 48 +
                           value_noise(x, y, 4) / 400);
        }
    }
}
