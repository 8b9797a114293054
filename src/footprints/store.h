/* The remembered footprint of every actor and source. What was added to the counters is
 * subtracted from this memory, never from a recomputed footprint, so no edit can corrupt them. */
#ifndef SL_FOOTPRINTS_STORE_H
#define SL_FOOTPRINTS_STORE_H

#include "actors/table.h"
#include "base/slab.h"
#include "footprints/changes.h"
#include "footprints/viewer.h"
#include "sight/look.h"

/* A layer is a sense and a team. Team none has one too, but no counters. */
enum { SL_LAYER_TEAM_BITS = 9, SL_LAYER_NO_TEAM = 1 << (SL_LAYER_TEAM_BITS - 1) };

static inline uint16_t sl_layer(uint32_t sense, uint32_t team)
{
    return (uint16_t)(sense << SL_LAYER_TEAM_BITS | sl_min_u32(team, SL_LAYER_NO_TEAM));
}

static inline uint32_t sl_layer_sense(uint32_t layer)
{
    return layer >> SL_LAYER_TEAM_BITS;
}

static inline uint32_t sl_layer_team(uint32_t layer)
{
    return layer & ((1U << SL_LAYER_TEAM_BITS) - 1);
}

/* What a world has needed so far. Only the reach of sense 0 ever shrinks, since queries search that
 * far. */
typedef struct sl_demand {
    uint32_t senses;                     /* bits: those that something has stamped */
    uint32_t columns;                    /* bits: those in use */
    int32_t reach[SIGHTLINE_MAX_SENSES]; /* the longest, in the finest cells */
} sl_demand;

static inline void sl_demand_add(sl_demand *total, const sl_demand *part)
{
    total->senses |= part->senses;
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        total->reach[i] = sl_max_i32(total->reach[i], part->reach[i]);
    }
}

typedef struct sl_footprints {
    const sl_actors *actors;
    sl_slab *slab;
    sl_diff_kernel *diff;
    sl_optics optics[SIGHTLINE_MAX_SENSES];
    /* By slot. Column 0 holds the footprint of each one's own sense, and column s that of
     * sense s, which goes with sight. A footprint's buffer never shrinks while its owner lives,
     * so a failed step can put the old one back without allocating. */
    sl_footprint *columns[SIGHTLINE_MAX_SENSES];
    sl_demand demand;
} sl_footprints;

/* One worker's scratch for looking. */
typedef struct sl_eyepiece {
    void *scratch;
    uint32_t *words;
    sl_change *changes;
    size_t change_count;
    int32_t reach, radius; /* of the last look */
} sl_eyepiece;

/* An eyepiece has room for one more footprint while it holds fewer changes than this. */
enum { SL_CHANGE_BATCH = 64 };

void sl_footprints_destroy(sl_footprints *store);

/* Grows the columns in use to the actors' capacity. */
sightline_status sl_footprints_reserve(sl_footprints *store);

/* In the cells of that sense. */
int32_t sl_footprints_widest(const sl_footprints *store, uint32_t sense);

/* After a frame is published in which a reach of sense 0 was lost: finds the longest that is left.
 */
void sl_footprints_narrow(sl_footprints *store, int32_t lost);

/* The bytes that the slab must find to give this footprint that radius. */
size_t sl_footprint_growth(const sl_footprint *footprint, int32_t radius);

/* Readies the kernels, and then each eyepiece, for the present demand. */
sightline_status sl_footprints_prepare(const sl_footprints *store);
sightline_status sl_eyepiece_prepare(sl_eyepiece *eyepiece, const sl_footprints *store);
void sl_eyepiece_destroy(sl_eyepiece *eyepiece, sl_memory *memory);

/* The footprint that `states[slot]` has in a column. Its words are the eyepiece's. */
static inline sl_footprint sl_footprints_look(const sl_footprints *store, const sl_state *states,
                                              uint32_t slot, uint32_t column, sl_eyepiece *eyepiece)
{
    const sl_state *state = &states[slot];
    if (!sl_is_looking(state) || (column != 0 && state->sense != SIGHTLINE_SENSE_SIGHT)) {
        return (sl_footprint){.words = eyepiece->words};
    }
    uint32_t sense = column != 0 ? column : state->sense;
    const sl_optics *optics = &store->optics[sense];
    sl_viewer viewer;
    sl_viewer_fill(&viewer, states, slot, &store->actors->grid, optics->coarseness);
    if (viewer.reach != eyepiece->reach) {
        eyepiece->reach = viewer.reach;
        eyepiece->radius = sl_reach_radius(viewer.reach);
    }
    sl_look(optics, &viewer, eyepiece->scratch, eyepiece->words);
    return (sl_footprint){eyepiece->words, (int16_t)viewer.x, (int16_t)viewer.y,
                          (uint16_t)(2 * eyepiece->radius + 1), sl_layer(sense, state->team)};
}

/* Adds to the eyepiece how the counters must change for one footprint to replace another. */
void sl_footprints_compare(const sl_footprints *store, const sl_footprint *before,
                           const sl_footprint *after, sl_eyepiece *eyepiece);

/* Copies a footprint into its place in a column. */
sightline_status sl_footprints_keep(sl_footprints *store, sl_footprint *kept,
                                    const sl_footprint *fresh);

/* Adds the whole of a remembered footprint to the eyepiece's changes. */
void sl_footprints_replay(const sl_footprints *store, const sl_footprint *footprint,
                          sl_eyepiece *eyepiece);

/* Empties the slot's footprints in these columns, and frees their buffers. */
void sl_footprints_forget(sl_footprints *store, uint32_t slot, uint32_t columns);

#endif
