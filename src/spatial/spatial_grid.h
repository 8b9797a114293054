/* The spatial grid finds actors by position. It is a uniform grid of buckets, and each bucket is a
 * linked list of the actors whose own cell is in it.
 *
 * A world owns two grids. One has every actor on the map, in buckets of 8 x 8 cells. The other has
 * only the actors that are larger than a cell, in buckets of 64 x 64. Only a step changes them. The
 * order within a bucket depends on thread scheduling, so no result may depend on it. */
#ifndef SL_SPATIAL_SPATIAL_GRID_H
#define SL_SPATIAL_SPATIAL_GRID_H

#include "actors/actor_table.h"
#include "actors/bucket_move.h"
#include "jobs/parallel_for.h"

enum { SL_LARGE_BUCKET_SHIFT = 6 };

typedef struct sl_spatial_grid {
    uint32_t columns, rows;
    uint32_t *heads; /* Each bucket has its first slot plus one, or 0 if it is empty. */
    sl_link *links;  /* Each slot has one node. */
    bool large;      /* This is the grid of large actors. */
} sl_spatial_grid;

/* These two functions iterate over a bucket. They return SL_NO_SLOT at its end. */
static inline uint32_t sl_spatial_first(const sl_spatial_grid *grid, uint32_t column, uint32_t row)
{
    SL_ASSERT(column < grid->columns && row < grid->rows);
    return grid->heads[(size_t)row * grid->columns + column] - 1;
}

static inline uint32_t sl_spatial_next(const sl_spatial_grid *grid, uint32_t slot)
{
    return grid->links[slot].next - 1;
}

/* Allocates the buckets on first use, and grows the links to the capacity of the actor table. */
sightline_status sl_spatial_reserve(sl_spatial_grid *grid, const sl_actors *actors);
void sl_spatial_destroy(sl_spatial_grid *grid, sl_memory *memory);

enum { SL_BUCKET_MOVES_PER_JOB = 1300 };

/* Applies the step's `total` bucket moves, or reverses them if `roll_back` is set. The moves of
 * each dirty page start at the index of its first slot. A grid without buckets is left alone. */
void sl_spatial_apply_moves(sl_spatial_grid *grid, sl_dispatcher *dispatcher,
                            const sl_actors *actors, const sl_bucket_move *moves, size_t total,
                            bool roll_back);

#endif
