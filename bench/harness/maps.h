/* The terrain of the scenes: real maps where they can be found, and generated ones. */
#ifndef BENCH_HARNESS_MAPS_H
#define BENCH_HARNESS_MAPS_H

#include "cli/bench/bench_terrain.h"

typedef struct named_terrain {
    char name[48];
    terrain_data cells;
} named_terrain;

/* --map, or TheFrozenSea from the data folder, or generated islands. */
named_terrain ground_large(void);

/* --heightmap, or Masada from the data folder, or generated hills. */
named_terrain ground_hilly(void);

/* Calls `visit` with --map, or each map of the data folder, or each kind of generated one. */
void grounds_each(void (*visit)(const named_terrain *ground));

named_terrain ground_tiled(const named_terrain *source, uint32_t times);

named_terrain ground_empty(uint32_t side);
named_terrain ground_islands(uint32_t side);  /* masses of wall, a quarter of all cells */
named_terrain ground_maze(uint32_t side);     /* corridors 8 cells wide */
named_terrain ground_random(uint32_t side);   /* a tenth of the cells are walls */
named_terrain ground_plateaus(uint32_t side); /* two levels of ground, and some rocks */
named_terrain ground_slab(void);              /* 128 x 128, with one wall in the middle */

void ground_add_hills(named_terrain *ground);

#endif
