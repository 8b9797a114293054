/* These functions provide the maps of the benchmarks: real maps where their files are found, and
 * generated ones. The caller frees a map's `terrain` with terrain_free. */
#ifndef BENCH_HARNESS_MAPS_H
#define BENCH_HARNESS_MAPS_H

#include "cli/bench/bench_terrain.h"

typedef struct bench_map {
    char name[48];
    terrain_data terrain;
} bench_map;

/* Returns the map of --map, or TheFrozenSea from the data folder, or else generated islands. */
bench_map bench_map_large(void);

/* Returns the map of --heightmap, or Masada from the data folder, or else generated hills. */
bench_map bench_map_hilly(void);

/* Calls `visit` with --map, or each map of the data folder, or each kind of generated one. */
void bench_maps_for_each(void (*visit)(const bench_map *map));

bench_map bench_map_tiled(const bench_map *source, uint32_t times);

bench_map bench_map_empty(uint32_t side);
/* About a quarter of the cells are in large masses of wall. */
bench_map bench_map_islands(uint32_t side);
bench_map bench_map_maze(uint32_t side);     /* The corridors are 8 cells wide. */
bench_map bench_map_random(uint32_t side);   /* A tenth of the cells are walls. */
bench_map bench_map_plateaus(uint32_t side); /* The ground has two levels, and some rocks. */
bench_map bench_map_slab(void); /* The map is 128 x 128, with one wall in the middle. */

void bench_map_add_hills(bench_map *map);

#endif
