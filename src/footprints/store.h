/* Stores the footprint of every actor and source: the cells that it sees, as bits.
 *
 * When a viewer changes, the fog subtracts its stored footprint from the counters, and never a
 * recomputed one. So a terrain edit cannot corrupt a counter.
 *
 * The world owns the store. The store owns its columns, and takes the footprints' buffers from the
 * world's slab. Jobs may write the footprints of different slots at the same time. */
#ifndef SL_FOOTPRINTS_STORE_H
#define SL_FOOTPRINTS_STORE_H

#include "actors/actor_table.h"
#include "base/slab.h"
#include "footprints/viewer.h"
#include "fov/fov.h"

#include <string.h>

/* A footprint's `team_sense` packs the team and the sense whose counters hold it. A viewer without
 * a team gets SL_PACKED_NO_TEAM, and is in no counters. */
enum { SL_PACKED_TEAM_BITS = 9, SL_PACKED_NO_TEAM = 1 << (SL_PACKED_TEAM_BITS - 1) };

static inline uint16_t sl_pack_team_sense(uint32_t team, uint32_t sense)
{
    SL_ASSERT(sense < SIGHTLINE_MAX_SENSES);
    return (uint16_t)(sense << SL_PACKED_TEAM_BITS | sl_min_u32(team, SL_PACKED_NO_TEAM));
}

static inline uint32_t sl_unpack_sense(uint32_t team_sense)
{
    return team_sense >> SL_PACKED_TEAM_BITS;
}

static inline uint32_t sl_unpack_team(uint32_t team_sense)
{
    return team_sense & ((1U << SL_PACKED_TEAM_BITS) - 1);
}

/* Returns whether the footprint belongs in some team's counters. */
static inline bool sl_footprint_is_counted(const sl_footprint *footprint)
{
    return footprint->side != 0 && sl_unpack_team(footprint->team_sense) != SL_PACKED_NO_TEAM;
}

/* Records which senses a world has used so far, so that the others cost nothing. The values only
 * grow. The exception is the reach of sight, which bounds the area that queries search. */
typedef struct sl_senses_in_use {
    uint32_t senses;                     /* Bit s is set once sense s has had a footprint. */
    uint32_t columns;                    /* Bit c is set once column c of the store is in use. */
    int32_t reach[SIGHTLINE_MAX_SENSES]; /* Each sense's longest reach is in the finest cells. */
} sl_senses_in_use;

/* Adds the senses and reaches of `part` to `total`. The world decides on the columns. */
static inline void sl_senses_in_use_add(sl_senses_in_use *total, const sl_senses_in_use *part)
{
    total->senses |= part->senses;
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        total->reach[i] = sl_max_i32(total->reach[i], part->reach[i]);
    }
}

typedef struct sl_footprints {
    const sl_actors *actors;
    sl_slab *slab;
    sl_fov_params fov[SIGHTLINE_MAX_SENSES];
    /* Each column is indexed by slot. Column 0 holds the footprint of the viewer's own sense. If
     * sense s has `with_sight`, column s holds the extra footprint that each viewer with sight has
     * in that sense. A buffer never shrinks while its viewer lives, so a failed step can put the
     * old footprint back without allocating. */
    sl_footprint *columns[SIGHTLINE_MAX_SENSES];
    sl_senses_in_use in_use;
    uint64_t redraw_cost; /* This is the sl_redraw_cost of column 0 in the last frame. */
} sl_footprints;

/* Estimates the cost of counting or redrawing `count` footprints. Each has a fixed cost, and a cost
 * in proportion to its area. */
static inline uint64_t sl_redraw_cost(uint64_t count, uint64_t total_reach)
{
    return count * 256 + total_reach;
}

void sl_footprints_destroy(sl_footprints *store);

/* Grows the columns in use to the actors' capacity. */
sightline_status sl_footprints_reserve(sl_footprints *store);

/* Returns the largest radius that a footprint of the sense may have, in that sense's cells. */
int32_t sl_footprints_max_radius(const sl_footprints *store, uint32_t sense);

/* Finds the longest reach of sight again, if the frame that was just published may have shortened
 * it. `reach_lost` is the longest reach that the frame removed or reduced, or 0. */
void sl_footprints_shrink_max_reach(sl_footprints *store, int32_t reach_lost);

/* Returns the bytes that must be allocated for the stored footprint to take that radius. */
size_t sl_footprint_growth(const sl_footprint *stored, int32_t radius);

/* Calls sl_fov_prepare for each sense in use. */
sightline_status sl_footprints_prepare(const sl_footprints *store);

/* Replaces the buffer of a stored footprint by one that holds that side. The old bits are lost. */
sightline_status sl_footprints_grow_buffer(sl_footprints *store, sl_footprint *stored,
                                           uint32_t side);

/* Copies `computed` into `stored`, which is an element of a column. The bits are not copied if both
 * footprints are the same whole disc. */
static inline sightline_status sl_footprints_store(sl_footprints *store, sl_footprint *stored,
                                                   const sl_footprint *computed)
{
    if (computed->side != 0 && computed->words != stored->words &&
        (computed->disc == 0 || computed->disc != stored->disc)) {
        size_t size = sl_footprint_words(computed->side) * sizeof(uint32_t);
        if (size > stored->room) {
            SL_TRY(sl_footprints_grow_buffer(store, stored, computed->side));
        }
        memcpy(stored->words, computed->words, size);
    }
    stored->x = computed->x;
    stored->y = computed->y;
    stored->side = computed->side;
    stored->team_sense = computed->team_sense;
    stored->disc = computed->disc;
    return SIGHTLINE_OK;
}

/* Empties the slot's footprint in each column of the mask, and frees its buffer. */
void sl_footprints_clear_slot(sl_footprints *store, uint32_t slot, uint32_t column_mask);

#endif
