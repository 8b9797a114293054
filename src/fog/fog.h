/* The fog of war as a whole: its parts, the orders given to teams, and its share of a step. */
#ifndef SL_FOG_FOG_H
#define SL_FOG_FOG_H

#include "base/hash.h"
#include "fog/ghosts.h"
#include "fog/stamp.h"
#include "spatial/spatial_grid.h"

typedef enum sl_order_kind {
    SL_ORDER_SHARE,
    SL_ORDER_SPECTATE,
    SL_ORDER_EXPLORE,
    SL_ORDER_FORGET,
    SL_ORDER_REVEAL_ACTOR
} sl_order_kind;

typedef struct sl_order {
    sl_order_kind kind;
    uint32_t team;
    uint32_t giver;        /* of a share */
    bool on, was_on;       /* of a share or a spectator; a step fills in the second */
    sightline_actor actor; /* of a reveal */
    uint32_t frames;
} sl_order;

typedef struct sl_fog {
    sl_counters counters;
    sl_rules rules;
    sl_stamper stamper;
    sl_cells cells;
    sl_verdicts verdicts;
    sl_reports reports;
    sl_ghosts ghosts;

    sightline_deltas *deltas; /* by team */
    sl_teams reported;        /* those whose deltas are not empty */
    uint32_t *sectors;        /* scratch */

    /* Of the frame being made. */
    size_t orders_obeyed;
    sl_teams exploring;
} sl_fog;

/* What a step hands to the fog, once the counters are up to date. */
typedef struct sl_merging {
    const sl_spatial_grid *places, *large_places;
    sl_order *orders;
    size_t order_count;
    sl_moment moment;
    uint32_t altered; /* actors that are suspects already */
} sl_merging;

/* `fog` is zero, and can be destroyed whatever the result. */
sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_stale *stale);
void sl_fog_destroy(sl_fog *fog);

/* Takes the memory for every team's sight of the whole map. */
sightline_status sl_fog_reserve_grids(sl_fog *fog);

/* Works out the deltas and makes room for them, but changes nothing that [frame] calls read. */
sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher, const sl_merging *merging);

/* Cannot fail. The actors must still be those of the last frame. */
void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_moment moment);

/* Returns to the last frame, whose terrain and demand must be back already. */
void sl_fog_abandon(sl_fog *fog, sl_dispatcher *dispatcher, const sl_order *orders);

static inline uint64_t sl_fog_hash(const sl_fog *fog)
{
    return sl_mix(sl_mix(fog->cells.hash, fog->reports.hash), fog->ghosts.hash);
}

/* Compares everything with a plain recount. Sets `*fault` to NULL, or to what differs. */
sightline_status sl_fog_check(sl_fog *fog, uint64_t frame, const char **fault);

#endif
