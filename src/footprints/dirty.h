/* Tracks the dirty footprints: those that this step must compute again, because their viewer or the
 * terrain near it has changed. The apply phase marks them. The look phase sorts them by coalition
 * and place, so that a worker's counters stay in its cache. The world owns the set, and clears it
 * after every step. */
#ifndef SL_FOOTPRINTS_DIRTY_H
#define SL_FOOTPRINTS_DIRTY_H

#include "actors/change_summary.h"
#include "footprints/store.h"
#include "jobs/parallel_for.h"
#include "spatial/spatial_index.h"

/* Describes the bins, which are the keys of the sort. A region is one tile or, on a large map, a
 * few neighbouring tiles of one row. A bin is one region of one coalition, or of several coalitions
 * if there are very many. Bins are numbered by coalition, and then by region in row-major order. */
typedef struct sl_bins {
    uint32_t region_shift;   /* A region is 2^region_shift tiles wide. */
    uint32_t columns;        /* One row of the map has this many regions. */
    uint32_t regions;        /* The whole map has this many regions. */
    uint32_t coalition_mask; /* Coalitions that are equal in these bits have the same bins. */
    uint32_t count;
} sl_bins;

/* Chooses the bins for a world. Every sort visits every bin, so few slots get few bins. */
sl_bins sl_bins_for(const sl_grid *grid, uint32_t coalition_count, uint32_t slot_count);

static inline uint16_t sl_bin_of(const sl_bins *bins, uint32_t coalition, uint32_t tile_column,
                                 uint32_t tile_row)
{
    return (uint16_t)((coalition & bins->coalition_mask) * bins->regions +
                      tile_row * bins->columns + (tile_column >> bins->region_shift));
}

/* Sums up the work that some dirty footprints need. */
typedef struct sl_dirty_cost {
    uint32_t count;
    uint32_t erased;            /* This many of them only disappear, and are not computed. */
    uint64_t reach;             /* This sums their squared radii, each in its own sense's cells. */
    uint32_t resized;           /* This many of them may need a buffer of another size. */
    uint64_t redraw_cost_delta; /* The store's `redraw_cost` changes by this, modulo 2^64. */
    int32_t reach_lost; /* This is the longest reach of sight that was removed or reduced. */
    sl_sense_usage usage_change;
} sl_dirty_cost;

typedef struct sl_dirty_footprints {
    uint64_t *slots; /* This bitset holds the dirty slots. */
    sl_dirty_cost cost;
    sl_bins bins;
    uint16_t *bin_of_slot; /* An entry is valid only for a slot that is being sorted. */

    /* After a sort, bin b is sorted[bin_starts[b]] up to, but not including,
     * sorted[bin_starts[b + 1]]. */
    uint32_t *sorted, *bin_starts;
    uint32_t sorted_count;

    /* These arrays are scratch, kept so that a step need not allocate. */
    uint64_t *dirty_and_clean; /* sl_dirty_sort_with_clean sorts the slots of this bitset. */
    uint32_t *histograms;      /* Each job of the sort has one count for each bin. */
    uint64_t *edited_squares;  /* This bitmap is all zero outside sl_dirty_mark_edited. */
} sl_dirty_footprints;

void sl_dirty_destroy(sl_dirty_footprints *dirty, sl_memory *memory);

/* Grows the arrays to the actors' capacity. */
sightline_status sl_dirty_reserve(sl_dirty_footprints *dirty, const sl_actors *actors);
void sl_dirty_clear(sl_dirty_footprints *dirty, const sl_actors *actors);
void sl_dirty_cost_add(sl_dirty_cost *total, const sl_dirty_cost *part);

/* Marks one slot that is not dirty yet, and adds it to `cost`. Jobs may call this at the same time
 * for slots in different words of the bitset. */
void sl_dirty_mark(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t slot,
                   sl_dirty_cost *cost);

/* Marks those changed slots of a page whose footprint may differ, and adds them to `cost`. Jobs may
 * call this at the same time for different pages. */
void sl_dirty_mark_page(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t page,
                        const sl_page_changes *changes, sl_dirty_cost *cost);

/* Marks every footprint of these teams, or every footprint if `teams` is NULL. */
void sl_dirty_mark_teams(sl_dirty_footprints *dirty, const sl_footprints *store,
                         const sl_teams *teams);

/* Marks every slot whose footprint one of the terrain edits could change. */
sightline_status sl_dirty_mark_edited(sl_dirty_footprints *dirty, const sl_footprints *store,
                                      const sl_spatial_index *index, sl_dispatcher *dispatcher,
                                      const sl_edit *edits, size_t edit_count);

/* Swaps each dirty footprint with the store's previous one, which the look phase overwrites. */
void sl_dirty_keep_previous(sl_dirty_footprints *dirty, sl_footprints *store,
                            sl_dispatcher *dispatcher);

/* Fills `sorted` with the dirty slots in ascending order, and leaves `bin_starts` invalid. */
void sl_dirty_list_by_slot(sl_dirty_footprints *dirty, const sl_actors *actors);

/* Fills `sorted` with the dirty slots, by bin. */
sightline_status sl_dirty_sort(sl_dirty_footprints *dirty, const sl_footprints *store,
                               sl_dispatcher *dispatcher);

/* Fills `sorted` with the dirty slots and all other slots whose footprint is in the counters, by
 * bin. */
sightline_status sl_dirty_sort_with_clean(sl_dirty_footprints *dirty, const sl_footprints *store,
                                          sl_dispatcher *dispatcher);

#endif
