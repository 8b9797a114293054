/* The fog of war as a whole. In a step, data flows through its parts in this order:
 *
 *   teams/sharing           applies the commands that share vision, as the step starts
 *   coverage/stamp          counts the dirty footprints (the look phase, which the world runs)
 *   coverage/resolve        turns the counters into covered cells
 *   teams/cell_visibility   finds the cells that each team sees differently
 *   teams/explored_edits    works out what commands do to the explored cells
 *   teams/mark_actors       finds the actors that stand in the changed cells
 *   teams/actor_visibility  applies teams/rules and teams/holds to those actors
 *   teams/actor_deltas      lists the actors that each team gains or loses
 *   teams/ghosts            remembers the actors that were lost, after teams/ghost_edits
 *
 * coverage/ knows nothing of teams/. The world owns one sl_fog, which owns all its parts. They
 * point at each other, so an sl_fog must not be moved. */
#ifndef SL_FOG_FOG_H
#define SL_FOG_FOG_H

#include "base/hash.h"
#include "fog/coverage/stamp.h"
#include "fog/teams/explored_edits.h"
#include "fog/teams/ghosts.h"

typedef struct sl_fog {
    sl_fog_kernels kernels;
    sl_counters counters;
    sl_stamper stamper;
    sl_sharing sharings[2]; /* `last` and `next` point at these, and mostly at the same one. */
    /* These are the rules of the last frame, and of the one that a step computes. */
    sl_rules last, next;
    sl_cell_visibility cells;
    sl_explored_edits explored_edits;
    sl_actor_visibility visibility;
    sl_actor_deltas actor_deltas;
    sl_ghosts ghosts;

    sightline_deltas *deltas;   /* This array holds each team's deltas of the last frame. */
    sl_teams teams_with_deltas; /* The deltas of all other teams are empty. */

    /* The members below describe the step in progress. */
    sl_teams renumbered; /* The footprints of these teams belong in other counters than before. */
    bool evaluated;      /* The merge has evaluated some actors. */
} sl_fog;

/* Holds what a step lends to the merge phase. */
typedef struct sl_merge_inputs {
    const sl_team_command *commands;
    size_t command_count;
    sl_frame_ids frames;
    uint32_t marked_count; /* The apply phase has added this many actors to `visibility.marked`. */
    bool terrain_changed;
    bool rules_changed; /* The last frame followed other rules, so nothing of it can be kept. */
} sl_merge_inputs;

/* `fog` must be zero, and can be destroyed whatever the result. It borrows the other arguments. */
sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_dirty_footprints *dirty,
                               sl_spatial_index *index);
void sl_fog_destroy(sl_fog *fog);

/* Allocates the tiles that every team would need to see the whole map. */
sightline_status sl_fog_reserve_grids(sl_fog *fog);

/* Starts a step with its team commands, on the host's thread. The step runs only on success. */
sightline_status sl_fog_start(sl_fog *fog, const sl_team_command *commands, size_t count);

static inline bool sl_fog_sharing_changed(const sl_fog *fog)
{
    return fog->next.sharing != fog->last.sharing;
}

/* Runs the merge phase, after the look phase. It works out the deltas and makes room for them, but
 * changes nothing that the host may read during a step. */
sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher,
                              const sl_merge_inputs *inputs);

/* Makes the merged frame the one that the host reads. It cannot fail. The actors' `now` must still
 * be that of the last frame. */
void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids frames);

/* Returns to the last frame after a failed step. The terrain must be rolled back already. */
void sl_fog_roll_back(sl_fog *fog, sl_dispatcher *dispatcher);

static inline uint64_t sl_fog_hash(const sl_fog *fog)
{
    uint64_t actors = fog->actor_deltas.hash + fog->visibility.holds.hash;
    return sl_mix(sl_mix(fog->cells.hash, actors), fog->ghosts.hash);
}

/* Recomputes the fog the slow way, between steps. `*fault` becomes NULL if all agrees, and
 * otherwise a static text that says what differs. */
sightline_status sl_fog_check(sl_fog *fog, uint64_t frame, const char **fault);

/* Frees what holds nothing. No step may be running, and nobody may be reading the cells. */
void sl_fog_trim(sl_fog *fog, bool keep_sight_tiles);

#endif
