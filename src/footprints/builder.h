/* One worker's scratch for looking, which holds a batch of fresh footprints. */
#ifndef SL_FOOTPRINTS_BUILDER_H
#define SL_FOOTPRINTS_BUILDER_H

#include "footprints/store.h"

enum { SL_KNOWN_DISCS = 32, SL_BATCH_WORDS = 1024 };

typedef struct sl_known_disc {
    int32_t disc;
    uint32_t *words;
} sl_known_disc;

typedef struct sl_eyepiece {
    void *scratch;
    uint32_t *words;
    size_t used; /* of the words. While it is at most SL_BATCH_WORDS, any footprint fits */
    uint32_t widest_side;
    uint32_t unobstructed; /* bits: the senses from which the terrain hides nothing */
    int32_t reach, radius; /* of the last look */
    /* By radius: remembered whole discs that this worker has met in this step, and so has in its
     * cache. Their words stay as they are, since a step renews a footprint once. */
    sl_known_disc known[SL_KNOWN_DISCS];
} sl_eyepiece;

/* For the present demand and terrain, after sl_footprints_prepare. */
sightline_status sl_eyepiece_prepare(sl_eyepiece *eyepiece, const sl_footprints *store);
void sl_eyepiece_destroy(sl_eyepiece *eyepiece, sl_memory *memory);

/* Whether nothing cuts its disc: no terrain, no cone and no edge of the grid. */
SL_INLINE bool sl_sees_whole_disc(const sl_eyepiece *eyepiece, const sl_footprints *store,
                                  uint32_t sense, const sl_viewer *viewer)
{
    if (((eyepiece->unobstructed >> sense & 1) | viewer->flying) == 0) {
        return false;
    }
    const sl_grid *grid = &store->actors->grid;
    uint32_t coarseness = sense == SIGHTLINE_SENSE_SIGHT ? 0 : store->fov[sense].coarseness;
    int32_t radius = eyepiece->radius;
    return viewer->cone >= SL_FULL_CIRCLE && viewer->x >= radius && viewer->y >= radius &&
           (viewer->x + radius) << coarseness < grid->width &&
           (viewer->y + radius) << coarseness < grid->height;
}

/* Sets `*fresh` to a viewer's footprint. Its words last until `used` is set back. `kept` may be its
 * remembered footprint, which spares the look if both are the same whole disc. */
SL_INLINE void sl_eyepiece_view(sl_eyepiece *eyepiece, const sl_footprints *store, uint32_t sense,
                                uint32_t team, const sl_viewer *viewer, const sl_footprint *kept,
                                sl_footprint *fresh)
{
    if (viewer->reach != eyepiece->reach) {
        eyepiece->reach = viewer->reach;
        eyepiece->radius = sl_reach_radius(viewer->reach);
    }
    fresh->x = (int16_t)viewer->x;
    fresh->y = (int16_t)viewer->y;
    fresh->side = (uint16_t)(2 * eyepiece->radius + 1);
    fresh->team_sense = sl_pack_team_sense(sense, team);
    fresh->disc = sl_sees_whole_disc(eyepiece, store, sense, viewer) ? viewer->reach + 1 : 0;
    if (fresh->disc != 0 && kept && kept->disc == fresh->disc) {
        sl_known_disc *known = &eyepiece->known[(uint32_t)eyepiece->radius % SL_KNOWN_DISCS];
        if (known->disc != kept->disc) {
            *known = (sl_known_disc){kept->disc, kept->words};
        }
        fresh->words = known->words;
        return;
    }
    fresh->words = &eyepiece->words[eyepiece->used];
    eyepiece->used += sl_footprint_words(fresh->side);
    sl_fov_compute(&store->fov[sense], viewer, eyepiece->scratch, fresh->words);
}

/* The same for the footprint that `states[slot]` has in a column. */
void sl_eyepiece_look(sl_eyepiece *eyepiece, const sl_footprints *store,
                      const sl_actor_state *states, uint32_t slot, uint32_t column,
                      const sl_footprint *kept, sl_footprint *fresh);

/* The same with no batch and no shortcut. */
sl_footprint sl_eyepiece_look_once(sl_eyepiece *eyepiece, const sl_footprints *store,
                                   const sl_actor_state *states, uint32_t slot, uint32_t column);

#endif
