/* The remembered footprint of every actor and source. What was added to the counters is
 * subtracted from this memory, never from a recomputed footprint, so no edit can corrupt them. */
#ifndef SL_FOOTPRINTS_STORE_H
#define SL_FOOTPRINTS_STORE_H

#include "actors/actor_table.h"
#include "base/slab.h"
#include "footprints/viewer.h"
#include "fov/fov.h"

#include <string.h>

/* A layer is a sense and a team. Team none has one too, but no counters. */
enum { SL_PACKED_TEAM_BITS = 9, SL_PACKED_NO_TEAM = 1 << (SL_PACKED_TEAM_BITS - 1) };

static inline uint16_t sl_pack_team_sense(uint32_t sense, uint32_t team)
{
    return (uint16_t)(sense << SL_PACKED_TEAM_BITS | sl_min_u32(team, SL_PACKED_NO_TEAM));
}

static inline uint32_t sl_unpack_sense(uint32_t layer)
{
    return layer >> SL_PACKED_TEAM_BITS;
}

static inline uint32_t sl_unpack_team(uint32_t layer)
{
    return layer & ((1U << SL_PACKED_TEAM_BITS) - 1);
}

/* Whether any team has it in its counters. */
static inline bool sl_footprint_is_counted(const sl_footprint *footprint)
{
    return footprint->side != 0 && sl_unpack_team(footprint->team_sense) != SL_PACKED_NO_TEAM;
}

/* What a world has needed so far. Only the reach of sense 0 ever shrinks, since queries search that
 * far. */
typedef struct sl_senses_in_use {
    uint32_t senses;                     /* bits: those that something has stamped */
    uint32_t columns;                    /* bits: those in use */
    int32_t reach[SIGHTLINE_MAX_SENSES]; /* the longest, in the finest cells */
} sl_senses_in_use;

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
    /* By slot. Column 0 holds the footprint of each one's own sense, and column s that of
     * sense s, which goes with sight. A footprint's buffer never shrinks while its owner lives,
     * so a failed step can put the old one back without allocating. */
    sl_footprint *columns[SIGHTLINE_MAX_SENSES];
    sl_senses_in_use in_use;
    uint64_t weight; /* the sum of sl_weight over those of the last frame's column 0 */
} sl_footprints;

/* About what some footprints cost to count or draw, from the sum of their reaches. */
static inline uint64_t sl_weight(uint64_t count, uint64_t reach)
{
    return count * 256 + reach;
}

void sl_footprints_destroy(sl_footprints *store);

/* Grows the columns in use to the actors' capacity. */
sightline_status sl_footprints_reserve(sl_footprints *store);

/* In the cells of that sense. */
int32_t sl_footprints_max_radius(const sl_footprints *store, uint32_t sense);

/* After a frame is published in which a reach of sense 0 was lost: finds the longest that is left.
 */
void sl_footprints_shrink_max_reach(sl_footprints *store, int32_t lost);

/* The bytes that the slab must find to give this footprint that radius. */
size_t sl_footprint_growth(const sl_footprint *footprint, int32_t radius);

/* Readies the kernels for the present demand. */
sightline_status sl_footprints_prepare(const sl_footprints *store);

/* Gives a footprint's place in a column a buffer for that side. Its words are lost. */
sightline_status sl_footprints_enlarge(sl_footprints *store, sl_footprint *kept, uint32_t side);

/* Copies a footprint into its place in a column. */
static inline sightline_status sl_footprints_store(sl_footprints *store, sl_footprint *kept,
                                                   const sl_footprint *fresh)
{
    if (fresh->side != 0 && fresh->words != kept->words &&
        (fresh->disc == 0 || fresh->disc != kept->disc)) {
        size_t size = sl_footprint_words(fresh->side) * sizeof(uint32_t);
        if (size > kept->room) {
            SL_TRY(sl_footprints_enlarge(store, kept, fresh->side));
        }
        memcpy(kept->words, fresh->words, size);
    }
    kept->x = fresh->x;
    kept->y = fresh->y;
    kept->side = fresh->side;
    kept->team_sense = fresh->team_sense;
    kept->disc = fresh->disc;
    return SIGHTLINE_OK;
}

/* Empties the slot's footprints in these columns, and frees their buffers. */
void sl_footprints_clear_slot(sl_footprints *store, uint32_t slot, uint32_t columns);

#endif
