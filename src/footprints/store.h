/* Stores the footprint of every actor and source: the cells that it sees, as bits.
 *
 * When a viewer changes, the fog subtracts its stored footprint from the counters, and never a
 * recomputed one. So a terrain edit cannot corrupt a counter.
 *
 * The world owns the store, and the store owns the footprints' buffers. A step sizes the buffers
 * before the look phase, whose jobs then write the footprints of different slots at the same time
 * without allocating. */
#ifndef SL_FOOTPRINTS_STORE_H
#define SL_FOOTPRINTS_STORE_H

#include "actors/actor_table.h"
#include "base/slab.h"
#include "footprints/viewer.h"
#include "fov/fov.h"

#include <string.h>

/* A coalition is a set of teams that give their vision to the same teams, such as an alliance. It
 * does not matter which of them sees a cell, so they share one set of counters for each sense. A
 * footprint's `counters_id` packs that coalition and the sense. A viewer without a team gets
 * SL_NO_COALITION, and is in no counters. */
enum { SL_MAX_COALITIONS = SIGHTLINE_MAX_TEAMS };
enum { SL_COALITION_BITS = 9, SL_NO_COALITION = 1 << (SL_COALITION_BITS - 1) };

static inline uint16_t sl_counters_id(uint32_t coalition, uint32_t sense)
{
    SL_ASSERT(sense < SIGHTLINE_MAX_SENSES && coalition <= SL_NO_COALITION);
    return (uint16_t)(sense << SL_COALITION_BITS | coalition);
}

static inline uint32_t sl_sense_of_id(uint32_t counters_id)
{
    return counters_id >> SL_COALITION_BITS;
}

static inline uint32_t sl_coalition_of_id(uint32_t counters_id)
{
    return counters_id & ((1U << SL_COALITION_BITS) - 1);
}

/* Returns whether the footprint belongs in some coalition's counters. */
static inline bool sl_footprint_is_counted(const sl_footprint *footprint)
{
    return footprint->side != 0 && sl_coalition_of_id(footprint->counters_id) != SL_NO_COALITION;
}

/* Counts the footprints of each sense, so that a sense without any costs nothing. It also describes
 * a step's change to them, and then a count is the gains less the losses, modulo 2^32. */
typedef struct sl_sense_usage {
    uint32_t footprints[SIGHTLINE_MAX_SENSES];
    int32_t reach[SIGHTLINE_MAX_SENSES]; /* No reach is longer than this, in the finest cells. */
} sl_sense_usage;

static inline void sl_sense_usage_add(sl_sense_usage *total, const sl_sense_usage *part)
{
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        total->footprints[i] += part->footprints[i];
        total->reach[i] = sl_max_i32(total->reach[i], part->reach[i]);
    }
}

typedef struct sl_footprints {
    const sl_actors *actors;
    sl_slab slab;
    sl_fov_params fov[SIGHTLINE_MAX_SENSES];
    const uint8_t *coalition_of; /* The fog owns this array, which is indexed by team. */
    sl_footprint *by_slot;
    /* If `keeps_previous` is set, each slot has a second footprint. After the look phase, that of a
     * dirty slot is the last frame's. */
    sl_footprint *previous;
    bool keeps_previous;
    uint64_t *resized; /* The buffers of the slots in this bitset may have the wrong size. */
    /* While a step runs, these three cover both the last frame and the next. */
    sl_sense_usage usage;
    uint32_t senses;      /* This set of senses has footprints. */
    int32_t widest;       /* No sight has a larger radius than this. */
    uint64_t redraw_cost; /* This is the sl_redraw_cost of all footprints in the last frame. */
} sl_footprints;

/* Estimates the cost of counting or redrawing `count` footprints. Each has a fixed cost, and a cost
 * in proportion to its area. */
static inline uint64_t sl_redraw_cost(uint64_t count, uint64_t total_reach)
{
    return count * 256 + total_reach;
}

static inline uint32_t sl_footprints_coalition(const sl_footprints *store, uint32_t team)
{
    return team == SIGHTLINE_TEAM_NONE ? SL_NO_COALITION : store->coalition_of[team];
}

void sl_footprints_destroy(sl_footprints *store);

/* Grows the arrays to the actors' capacity. */
sightline_status sl_footprints_reserve(sl_footprints *store);

/* Starts keeping the previous footprints. No step may be running. */
sightline_status sl_footprints_keep_previous(sl_footprints *store);

/* Returns the largest radius that a footprint of the sense may have, in that sense's cells. */
static inline int32_t sl_footprints_max_radius(const sl_footprints *store, uint32_t sense)
{
    return sl_reach_radius(
        sl_coarse_reach(store->usage.reach[sense], store->fov[sense].coarseness));
}

/* Returns the bytes that the store needs for the footprints of a viewer of that sense and reach. */
size_t sl_footprints_bytes_for(const sl_footprints *store, uint32_t sense, int32_t reach);

/* Estimates the scratch memory with which one worker computes and counts a footprint of that
 * radius, in the sense's cells. */
size_t sl_footprints_scratch_bytes(const sl_footprints *store, uint32_t sense, int32_t radius);

/* Calls sl_fov_prepare for each sense that has footprints. */
sightline_status sl_footprints_prepare(const sl_footprints *store);

/* Adds a step's change to `usage`, and to what follows from it. */
void sl_footprints_add_usage(sl_footprints *store, const sl_sense_usage *change);

/* Makes the buffers of the `resized` slots large enough for `next`. The stored bits stay. Nothing
 * shrinks here, so a failed step can put the old footprints back without allocating.
 *
 * The slots in `order` come first. If that is an order by place, neighbours get buffers in the same
 * pages of memory, which saves many misses of the TLB in later steps. */
sightline_status sl_footprints_grow(sl_footprints *store, const uint32_t *order, uint32_t count);

/* Ends a step, whose result is now in the actors' `now` and in the stored footprints. It shrinks or
 * frees the buffers of the `resized` slots, and finds the senses and reaches in use. `reach_lost`
 * is the longest reach of sight that the step removed or reduced, or 0. */
void sl_footprints_settle(sl_footprints *store, int32_t reach_lost);

/* Copies `computed` into `stored`, which belongs to the store. The bits are not copied if both
 * footprints are the same whole disc. */
static inline void sl_footprint_assign(sl_footprint *stored, const sl_footprint *computed)
{
    if (computed->side != 0 && computed->words != stored->words &&
        (computed->disc == 0 || computed->disc != stored->disc)) {
        size_t size = sl_footprint_words(computed->side) * sizeof(uint32_t);
        SL_ASSERT(size <= stored->room);
        memcpy(stored->words, computed->words, size);
    }
    stored->x = computed->x;
    stored->y = computed->y;
    stored->side = computed->side;
    stored->counters_id = computed->counters_id;
    stored->disc = computed->disc;
}

#endif
