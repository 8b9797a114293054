/* The fog of war as a whole: its parts, the orders given to teams, and its share of a step. */
#ifndef SL_FOG_FOG_H
#define SL_FOG_FOG_H

#include "base/hash.h"
#include "fog/coverage/stamp.h"
#include "fog/teams/ghosts.h"
#include "spatial/spatial_grid.h"

typedef enum sl_team_command_kind {
    SL_TEAM_COMMAND_SHARE,
    SL_TEAM_COMMAND_SPECTATE,
    SL_TEAM_COMMAND_EXPLORE,
    SL_TEAM_COMMAND_FORGET,
    SL_TEAM_COMMAND_REVEAL_ACTOR
} sl_team_command_kind;

typedef struct sl_team_command {
    sl_team_command_kind kind;
    uint32_t team;
    uint32_t giver;        /* of a share */
    bool on, was_on;       /* of a share or a spectator; a step fills in the second */
    sightline_actor actor; /* of a reveal */
    uint32_t frames;
} sl_team_command;

typedef struct sl_fog {
    sl_counters counters;
    sl_rules rules;
    sl_stamper stamper;
    sl_cell_visibility cells;
    sl_actor_visibility visibility;
    sl_actor_deltas actor_deltas;
    sl_ghosts ghosts;

    sightline_deltas *deltas; /* by team */
    sl_teams reported;        /* those whose deltas are not empty */
    uint32_t *sectors;        /* scratch */

    /* Of the frame being made. */
    size_t orders_obeyed;
    sl_teams exploring;
} sl_fog;

/* What a step hands to the fog, once the counters are up to date. */
typedef struct sl_merge_inputs {
    const sl_spatial_grid *spatial_grid, *large_spatial_grid;
    sl_team_command *commands;
    size_t command_count;
    sl_frame_ids frames;
    uint32_t marked_count; /* actors that are marked already */
} sl_merge_inputs;

/* `fog` is zero, and can be destroyed whatever the result. */
sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_dirty_footprints *stale);
void sl_fog_destroy(sl_fog *fog);

/* Takes the memory for every team's sight of the whole map. */
sightline_status sl_fog_reserve_grids(sl_fog *fog);

/* Works out the deltas and makes room for them, but changes nothing that [frame] calls read. */
sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher,
                              const sl_merge_inputs *merging);

/* Cannot fail. The actors must still be those of the last frame. */
void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids moment);

/* Returns to the last frame, whose terrain and demand must be back already. */
void sl_fog_roll_back(sl_fog *fog, sl_dispatcher *dispatcher, const sl_team_command *orders);

static inline uint64_t sl_fog_hash(const sl_fog *fog)
{
    return sl_mix(sl_mix(fog->cells.hash, fog->actor_deltas.hash), fog->ghosts.hash);
}

/* Compares everything with a plain recount. Sets `*fault` to NULL, or to what differs. */
sightline_status sl_fog_check(sl_fog *fog, uint64_t frame, const char **fault);

#endif
