/* The footprints that a step must compute again, and the order in which to do so. */
#ifndef SL_FOOTPRINTS_DIRTY_H
#define SL_FOOTPRINTS_DIRTY_H

#include "actors/change_summary.h"
#include "footprints/store.h"
#include "jobs/parallel_for.h"
#include "spatial/spatial_grid.h"

/* A tile is 64 x 64 cells, and a region is one tile or, on a large map, a row of several. A bin is
 * one region of one team, or of several where there are very many. Working bin by bin keeps the
 * counters in the cache. */
enum { SL_TILE_SHIFT = 6, SL_WIDEST_REGION_SHIFT = 4 };

typedef struct sl_bins {
    uint32_t region_shift, columns, regions, team_mask, count;
} sl_bins;

/* Every sort pays for every bin, so their number follows that of the slots. */
sl_bins sl_bins_for(const sl_grid *grid, uint32_t teams, uint32_t slots);

static inline uint16_t sl_bin_of(const sl_bins *bins, uint32_t team, uint32_t tile_column,
                                 uint32_t tile_row)
{
    return (uint16_t)((team & bins->team_mask) * bins->regions + tile_row * bins->columns +
                      (tile_column >> bins->region_shift));
}

/* What some stale footprints ask for. */
typedef struct sl_dirty_cost {
    uint32_t count;
    uint32_t erased;              /* those of `count` that only go away */
    uint64_t reach;               /* the sum, in the cells of each one's sense */
    uint64_t growth, slab_growth; /* bytes of new buffers, and of those that the slab cuts */
    uint64_t weight_gained;       /* by the store; it wraps below zero */
    int32_t reach_lost;           /* the longest of sense 0 that went or changed */
    sl_senses_in_use in_use;
} sl_dirty_cost;

typedef struct sl_dirty_footprints {
    sl_bins bins;
    uint64_t *slots;  /* bits */
    uint64_t *all;    /* bits: those and the others that sl_dirty_sort_with_clean finds */
    uint16_t *bin_of; /* by slot, for the ones being sorted */
    uint64_t *edited; /* a bit for each patch, for steps with many edits */
    sl_dirty_cost cost;

    /* After sl_dirty_sort: bin b is sorted[starts[b]] up to sorted[starts[b + 1]]. */
    uint32_t *sorted, *starts;
    uint32_t sorted_count;
    uint32_t *tallies;
} sl_dirty_footprints;

void sl_dirty_destroy(sl_dirty_footprints *stale, sl_memory *memory);
sightline_status sl_dirty_reserve(sl_dirty_footprints *stale, const sl_actors *actors);
void sl_dirty_clear(sl_dirty_footprints *stale, const sl_actors *actors);
void sl_dirty_cost_add(sl_dirty_cost *total, const sl_dirty_cost *part);

/* Marks the dirty slots of a page that look differently now, and adds them to `load`. */
void sl_dirty_mark_page(sl_dirty_footprints *stale, const sl_footprints *store, uint32_t page,
                        const sl_page_changes *changes, sl_dirty_cost *load);

/* Marks whoever has a footprint. */
void sl_dirty_mark_all(sl_dirty_footprints *stale, const sl_footprints *store);

/* Marks whoever could see one of the edits. */
sightline_status sl_dirty_mark_edited(sl_dirty_footprints *stale, const sl_footprints *store,
                                      const sl_spatial_grid *places, sl_dispatcher *dispatcher,
                                      const sl_edit *edits, size_t count);

/* For the two above, from the job that owns the slot's word. */
void sl_dirty_mark(sl_dirty_footprints *stale, const sl_footprints *store, uint32_t slot,
                   sl_dirty_cost *load);

/* Each fills in `sorted`: with the stale slots in order; with those by bin; and by bin with them
 * and all others that have a footprint. */
void sl_dirty_list_unsorted(sl_dirty_footprints *stale, const sl_actors *actors);
sightline_status sl_dirty_sort(sl_dirty_footprints *stale, const sl_footprints *store,
                               sl_dispatcher *dispatcher);
sightline_status sl_dirty_sort_with_clean(sl_dirty_footprints *stale, const sl_footprints *store,
                                          sl_dispatcher *dispatcher);

#endif
