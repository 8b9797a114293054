/* The inside of a world, and the checks that its public calls share. */
#ifndef SL_WORLD_WORLD_H
#define SL_WORLD_WORLD_H

#include "actors/change_summary.h"
#include "actors/command_queue.h"
#include "actors/handle_pool.h"
#include "base/list.h"
#include "fog/fog.h"
#include "jobs/parallel_for.h"
#include "matrix/matrix.h"

#include <sightline/sightline.h>

typedef enum sl_activity {
    SL_IDLE,
    SL_STEPPING, /* inside step, begin or end: any other call comes from a callback */
    SL_BEGUN     /* between begin and end */
} sl_activity;

/* A spawned actor or source that no step has admitted yet. */
typedef struct sl_pending_spawn {
    uint32_t slot, parent;
    bool source;
} sl_pending_spawn;

/* Commands that are not filed by slot. */
typedef struct sl_world_commands {
    sl_list edits;  /* sl_edit */
    sl_list orders; /* sl_team_command */
} sl_world_commands;

/* What one worker found in the pages that it surveyed. */
typedef struct sl_worker_summary {
    alignas(SL_CACHE_LINE) sl_change_summary survey;
    sl_dirty_cost load;
} sl_worker_summary;

/* This task moves actors between the spatial grids' buckets while the look phase runs. */
typedef struct sl_grid_update {
    sl_task task;
    sl_dispatcher dispatcher;
    bool running;
} sl_grid_update;

/* The step in hand. */
typedef struct sl_step {
    sl_frame_ids moment;
    uint32_t next_stage;
    sightline_status status;
    sl_change_summary survey;
    sl_senses_in_use demand_before;
    bool crossed; /* the places are those of `next` */
    bool spawned_many;
    sightline_stats stats;
} sl_step;

/* The head of what a layer above keeps for one team. */
typedef struct sl_team_hook {
    uint64_t revision; /* the last for which it was up to date */
    /* Before a step, from any job: the last chance to read the deltas. A failure is the step's. */
    sightline_status (*keep_up)(struct sl_team_hook *hook);
    void (*destroy)(struct sl_team_hook *hook, sl_memory *memory);
} sl_team_hook;

struct sightline_world {
    /* The host's side. A running step touches none of it. */
    sl_handle_pool handles;
    sl_list arrivals;
    sl_world_commands queued;
    uint64_t queued_layer_bytes; /* that the queued edits will copy */
    uint32_t edited_layers;      /* bits: those that any edit so far has asked for */
    bool wants_contacts, wants_holds, columns_need_growth;
    bool listed;       /* while sightline_worlds_step looks for repeats */
    uint32_t activity; /* ck_pr, since callbacks read it on workers */

    /* Fixed, or changed only between steps. */
    alignas(SL_CACHE_LINE) sightline_world_options options;
    sightline_pool *own_pool;
    uint64_t frame;
    uint64_t revision; /* steps and refreshes */
    uint64_t hash;
    sightline_stats stats;
    sl_command_queue queue;
    sl_terrain *terrain;
    sl_matrix *matrix;         /* NULL until it is turned on */
    sl_team_hook **team_hooks; /* by team, for its packets; by sl_lazy_load, and NULL until then */

    alignas(SL_CACHE_LINE) sl_memory memory;
    sl_slab slab;
    alignas(SL_CACHE_LINE) sl_actors actors;
    sl_spatial_grid spatial_grid, large_spatial_grid;
    sl_bucket_move *crossings;
    sl_footprints footprints;
    sl_dirty_footprints dirty_footprints;
    sl_fog fog;

    sl_world_commands taken; /* kept until a step succeeds */
    sl_list applied;         /* sl_edit: those of this step that changed a cell */
    sl_worker_summary *findings;
    sl_dispatcher dispatcher;
    sl_task task;
    alignas(SL_CACHE_LINE) sl_grid_update grid_update;
    alignas(SL_CACHE_LINE) sl_step step;
};

/* Relaxed: the value only picks a status, and guards no data. */
static inline sl_activity sl_world_activity(const sightline_world *world)
{
    return (sl_activity)ck_pr_load_32(&world->activity);
}

/* For [owner] and [query] calls. */
static inline sightline_status sl_world_require_idle(const sightline_world *world)
{
    if (world == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    return sl_world_activity(world) == SL_IDLE ? SIGHTLINE_OK : SIGHTLINE_ERROR_BUSY;
}

/* For [command] calls. */
static inline sightline_status sl_world_require_not_stepping(const sightline_world *world)
{
    if (world == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    return sl_world_activity(world) == SL_STEPPING ? SIGHTLINE_ERROR_BUSY : SIGHTLINE_OK;
}

static inline sightline_status sl_world_require_team(const sightline_world *world, uint32_t team)
{
    return sl_require(world != NULL && team < world->options.teams);
}

static inline sightline_status sl_world_require_cell(const sightline_world *world,
                                                     sightline_cell cell)
{
    return sl_require((uint32_t)cell.x < world->options.width &&
                      (uint32_t)cell.y < world->options.height);
}

/* The slot of an actor of the last frame. */
static inline sightline_status sl_world_find_actor(const sightline_world *world,
                                                   sightline_actor actor, uint32_t *slot)
{
    const sl_actors *actors = &world->actors;
    uint32_t generation = sl_handle_generation(actor.bits);
    *slot = sl_handle_slot(actor.bits);
    if (actor.bits != sl_handle(actors->tag, generation, *slot) || generation == 0) {
        return SIGHTLINE_ERROR_HANDLE;
    }
    if (*slot >= actors->slots || generation > actors->now[*slot].generation) {
        return SIGHTLINE_ERROR_PENDING;
    }
    return generation == actors->now[*slot].generation && sl_is_actor(&actors->now[*slot])
               ? SIGHTLINE_OK
               : SIGHTLINE_ERROR_HANDLE;
}

/* Checks the options that a save keeps. */
sightline_status sl_world_check_rules(const sightline_world_options *options);

/* The last frame. */
sl_scene sl_world_scene(const sightline_world *world);

/* Sets `hash` from its parts. */
void sl_world_rehash(sightline_world *world);

/* Grows every column to hold that many slots. Nobody may be reading them. */
sightline_status sl_world_reserve(sightline_world *world, uint32_t slots);

/* Asks the next step for the columns behind one of the world's `wants_` flags. */
static inline void sl_world_request_columns(sightline_world *world, bool *wanted)
{
    world->columns_need_growth |= !*wanted;
    *wanted = true;
}

/* Asks for those that an actor or source needs. */
void sl_world_request_columns_for(sightline_world *world, const sl_actor_state *state);

/* Whether any command waits for a step. */
bool sl_world_has_commands(const sightline_world *world);

/* Makes room to spawn `count` actors or sources with sl_world_spawn. */
sightline_status sl_world_reserve_spawns(sightline_world *world, size_t count);
uint64_t sl_world_spawn(sightline_world *world, const sl_actor_state *state);

/* The first and last parts of a step, which run on the caller: hands the queued commands to the
 * step; and, however it ended, takes back the room that they took. */
sightline_status sl_world_take_commands(sightline_world *world);
void sl_world_recycle_commands(sightline_world *world);

/* Folds the commands into the actors and the terrain, and finds what that makes stale. */
sightline_status sl_world_apply(sightline_world *world);

/* Waits for the task that sl_world_apply may have started. */
void sl_world_wait_for_grid_update(sightline_world *world);

/* Takes that back, but for the actors' `next`, which keeps the commands for the next try. */
void sl_world_roll_back_apply(sightline_world *world);

/* Makes the actors' `next` their `now`, and frees the slots of those that went. */
void sl_world_publish_actors(sightline_world *world);

#endif
