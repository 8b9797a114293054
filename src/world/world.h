/* The definition of a world, and the argument checks that its public calls share.
 *
 * A world owns every part below, except a pool that the host passed in. It has a reference to its
 * map. The api_*.c files have the public calls, and step.c runs the phases of a step. */
#ifndef SL_WORLD_WORLD_H
#define SL_WORLD_WORLD_H

#include "actors/change_summary.h"
#include "actors/command_queue.h"
#include "actors/handle_pool.h"
#include "base/list.h"
#include "fog/fog.h"
#include "jobs/parallel_for.h"
#include "matrix/matrix.h"
#include "platform/float_env.h"
#include "world/claims.h"

#include <sightline/sightline.h>

typedef enum sl_activity {
    SL_IDLE,
    SL_STEPPING, /* The host is inside a step, begin or end, so any other call is a callback's. */
    SL_BEGUN     /* The host is between sightline_world_begin and sightline_world_end. */
} sl_activity;

/* This is an actor or source whose spawn is queued, and that no step has taken yet. */
typedef struct sl_pending_spawn {
    uint32_t slot, parent;
    bool source;
} sl_pending_spawn;

/* These commands belong to no slot, so they do not go through the command queue. */
typedef struct sl_world_commands {
    sl_list edits;         /* The items are of type sl_edit. */
    sl_list team_commands; /* The items are of type sl_team_command. */
} sl_world_commands;

/* This is one worker's sum over the pages that it summarized in the apply phase. */
typedef struct sl_worker_summary {
    alignas(SL_CACHE_LINE) sl_change_summary changes;
    sl_dirty_cost cost;
} sl_worker_summary;

/* This is how a page's slots changed in the last step that touched the page. */
typedef struct sl_page_history {
    uint64_t revision; /* That step made this revision, or failed to. */
    sl_page_changes changes;
} sl_page_history;

/* This is the state of the running step. */
typedef struct sl_step {
    sl_frame_ids frames;
    sl_float_env host_env; /* The thread that began the step had this environment. */
    uint64_t phase_start_ns;
    sightline_status status;
    sl_change_summary changes;
    sl_sense_usage usage_before; /* A failed step restores this value. */
    bool matrix_done_in_begin;   /* sightline_world_begin ran the phases up to the matrix's. */
    bool rules_changed;          /* The last frame followed the rules of a save of format 1. */
    bool mass_spawn; /* The step spawned so many that its buffers must shrink afterwards. */
    sightline_stats stats;
} sl_step;

/* A module above the world keeps its data for one team in a struct that starts with this hook. The
 * packet encoder is the only such module. */
typedef struct sl_team_hook {
    uint64_t revision; /* The data is up to date for this revision of the world. */
    /* A job calls this before each step, while the last frame's deltas can still be read. If it
     * fails, the step fails. */
    sightline_status (*before_step)(struct sl_team_hook *hook);
    void (*destroy)(struct sl_team_hook *hook, sl_memory *memory);
} sl_team_hook;

/* A module above the world follows its steps through a struct that starts with this hook. The
 * recorder is the only such module. Neither call can fail the step. */
typedef struct sl_step_hook {
    /* The step calls this once it can no longer fail, while the actors still have both states. It
     * may run on a worker, beside the host's own code. */
    void (*before_publish)(struct sl_step_hook *hook, sightline_world *world);
    /* The step calls this on the host's thread, when the new frame can be read. */
    void (*after_publish)(struct sl_step_hook *hook, sightline_world *world);
    void (*destroy)(struct sl_step_hook *hook);
} sl_step_hook;

struct sightline_world {
    /* These members belong to the host's threads. The phases of a step do not touch them. */
    sl_handle_pool handles;
    sl_list pending_spawns; /* The items are of type sl_pending_spawn. */
    sl_world_commands queued;
    sl_claim claim;              /* The queued commands will need this memory. */
    uint64_t claimed_by_step;    /* This is the total of the claim that the running step took. */
    sl_layer_set claimed_layers; /* The terrain has copied these layers, or a waiting edit will. */
    uint64_t peak_redraw_cost;   /* This is the footprints' highest cost since the last trim. */
    bool wants_trim;             /* A claim was refused since the last trim. */
    bool passed_budget;          /* The last step failed with SIGHTLINE_ERROR_BUDGET. */
    /* These say whether the columns for contacts, and for the timers of holds, are in use. */
    bool wants_contacts, wants_holds;
    bool columns_need_growth; /* The next step must call sl_world_reserve. */
    bool listed;              /* sightline_worlds_step sets this while it looks for duplicates. */
    bool being_destroyed;     /* sightline_world_destroy is ending a step that was begun. */
    uint32_t activity;        /* This sl_activity is atomic, since callbacks read it on workers. */

    /* These members change only between steps, apart from the contents of the queue, terrain and
     * matrix. */
    alignas(SL_CACHE_LINE) sightline_world_options options;
    sightline_pool *own_pool; /* It is NULL if the host passed in a pool. */
    uint64_t frame;
    uint64_t revision; /* This counts the published steps and refreshes. */
    uint32_t timeline; /* This is that of the options, or the one that a load has drawn. */
    uint64_t hash;
    sightline_stats stats;
    sl_command_queue queue;
    sl_terrain *terrain;
    sl_matrix *matrix;         /* It is NULL until sightline_pairs_enable. */
    sl_team_hook **team_hooks; /* Each team has a hook or NULL. sl_lazy_get creates the array. */
    sl_step_hook *step_hook;   /* It is NULL unless the world records. */
    uint64_t pace_changes;     /* This counts the changes to the matrix's response and budget. */
    /* The world replays a recording that lacks the game's pairs, so its own recordings say so. */
    bool replays_without_pairs;

    /* The phases of a step write the members from here on. */
    alignas(SL_CACHE_LINE) sl_memory memory;
    alignas(SL_CACHE_LINE) sl_actors actors;
    sl_spatial_index index;
    sl_footprints footprints;
    sl_dirty_footprints dirty_footprints;
    sl_fog fog;

    sl_world_commands taken; /* These commands are kept until a step succeeds. */
    sl_list applied_edits;   /* These sl_edit items of the step changed a cell. */
    sl_worker_summary *worker_summaries;
    sl_page_history *page_history; /* The team hooks may read this array between steps. */
    sl_dispatcher dispatcher;
    sl_task step_task; /* This task runs the phases between begin and end. */
    alignas(SL_CACHE_LINE) sl_step step;
};

/* The load is relaxed, because the value only selects a status and guards no data. */
static inline sl_activity sl_world_activity(const sightline_world *world)
{
    return (sl_activity)ck_pr_load_32(&world->activity);
}

/* This check is for the calls that the public headers mark as [owner] or [query]. */
static inline sightline_status sl_world_require_idle(const sightline_world *world)
{
    SL_REQUIRE_POINTER(world);
    return sl_world_activity(world) == SL_IDLE
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_BUSY,
                         "a step is running, and this call must wait until it has ended");
}

/* This check is for the calls that the public headers mark as [command]. */
static inline sightline_status sl_world_require_not_stepping(const sightline_world *world)
{
    SL_REQUIRE_POINTER(world);
    return sl_world_activity(world) == SL_STEPPING
               ? SL_FAIL(SIGHTLINE_ERROR_BUSY,
                         "this call is not allowed inside a callback of the step")
               : SIGHTLINE_OK;
}

static inline sightline_status sl_world_require_team(const sightline_world *world, uint32_t team)
{
    SL_REQUIRE_POINTER(world);
    return sl_check_range("team", team, 0, world->options.teams - 1);
}

static inline sightline_status sl_world_require_cell(const sightline_world *world,
                                                     sightline_cell cell)
{
    SL_REQUIRE(sl_grid_has_cell(&world->terrain->layers, cell.x, cell.y),
               "cell (%d, %d) is outside the grid of %u x %u", cell.x, cell.y, world->options.width,
               world->options.height);
    return SIGHTLINE_OK;
}

static inline sightline_status sl_require_rect(sightline_rect rect)
{
    SL_REQUIRE(rect.x0 <= rect.x1 && rect.y0 <= rect.y1,
               "rect is (%d, %d) to (%d, %d), but its first corner must be the lesser", rect.x0,
               rect.y0, rect.x1, rect.y1);
    return SIGHTLINE_OK;
}

static inline sightline_status sl_world_require_matrix(const sightline_world *world)
{
    SL_REQUIRE_POINTER(world);
    return world->matrix ? SIGHTLINE_OK
                         : SL_FAIL(SIGHTLINE_ERROR_STATE,
                                   "the matrix is off: call sightline_pairs_enable first");
}

/* Checks the output arguments of a call that fills an array and reports a count. */
static inline sightline_status sl_require_output_list(const void *actors, size_t capacity,
                                                      const size_t *count)
{
    SL_REQUIRE_ARRAY(actors, capacity);
    SL_REQUIRE_POINTER(count);
    return SIGHTLINE_OK;
}

/* Finds the slot of an actor or source of the last frame. One whose spawn is still queued gives
 * SIGHTLINE_ERROR_PENDING. */
static inline sightline_status sl_world_find_slot(const sightline_world *world, uint64_t handle,
                                                  sl_slot_kind kind, uint32_t *slot)
{
    const sl_actors *actors = &world->actors;
    uint32_t generation = sl_handle_generation(handle);
    *slot = sl_handle_slot(handle);
    if (handle != sl_handle(actors->tag, generation, *slot) || generation == 0) {
        return sl_refuse_handle(actors->tag, handle);
    }
    if (*slot >= actors->slots || generation > actors->now.identity[*slot].generation) {
        return SL_FAIL(SIGHTLINE_ERROR_PENDING, "the %s is in no frame yet: step or refresh first",
                       kind == SL_SLOT_ACTOR ? "actor" : "source");
    }
    if (generation != actors->now.identity[*slot].generation ||
        (actors->now.hot[*slot].flags & SL_ALIVE) == 0) {
        return sl_refuse_handle(actors->tag, handle);
    }
    return sl_slot_is_actor(&actors->now, *slot) == (kind == SL_SLOT_ACTOR)
               ? SIGHTLINE_OK
               : sl_refuse_handle_kind(kind);
}

static inline sightline_status sl_world_find_actor(const sightline_world *world,
                                                   sightline_actor actor, uint32_t *slot)
{
    return sl_world_find_slot(world, actor.bits, SL_SLOT_ACTOR, slot);
}

/* Checks the options that a save keeps. */
sightline_status sl_world_check_saved_options(const sightline_world_options *options);

/* Returns a number that differs from one call, and from one process, to the next. */
uint64_t sl_world_draw_number(const sightline_world *world);

/* A world that is loaded from a save of format 1 keeps the rules of sight that made the saved
 * frame, until its first step or refresh. The deltas of that step then lead the game and its
 * clients from what they knew to what today's rules show. */
void sl_world_set_format_1_rules(sightline_world *world, bool on);

static inline bool sl_world_has_format_1_rules(const sightline_world *world)
{
    return world->footprints.fov[SIGHTLINE_SENSE_SIGHT].format_1_rules;
}

/* Returns the scene of the last frame. */
sl_scene sl_world_scene(const sightline_world *world);

/* Makes this the world's matrix, or destroys it if the world has no memory for what it needs. */
sightline_status sl_world_adopt_matrix(sightline_world *world, sl_matrix *matrix);

/* Computes `hash` from the hashes of the actors, the fog and the matrix. */
void sl_world_rehash(sightline_world *world);

/* Returns the hash that the last frame would have if the world had no matrix. */
uint64_t sl_world_hash_without_pairs(const sightline_world *world);

/* Grows every column to `slots` slots. The columns may move, so no other thread may be reading
 * them. */
sightline_status sl_world_reserve(sightline_world *world, uint32_t slots);

/* Sets one of the world's `wants_` flags, so that the next step allocates the columns for it. */
static inline void sl_world_request_columns(sightline_world *world, bool *wanted)
{
    world->columns_need_growth |= !*wanted;
    *wanted = true;
}

/* Requests the optional columns that an actor or source needs. */
void sl_world_request_columns_for(sightline_world *world, const sl_actor_state *state);

/* Returns whether any command is waiting for a step, including those of a step that failed. */
bool sl_world_has_commands(const sightline_world *world);

/* Makes room to spawn `count` actors or sources with sl_world_spawn. `claim` is the world's claim
 * with those spawns added, and replaces it if the call succeeds. */
sightline_status sl_world_reserve_spawns(sightline_world *world, size_t count,
                                         const sl_claim *claim);

/* Queues the spawn of an actor or source, and returns its handle. */
uint64_t sl_world_spawn(sightline_world *world, const sl_actor_state *state);

/* Runs a whole step on at most `max_threads` threads. Without `advance` it is a refresh, which
 * keeps the frame number. */
sightline_status sl_world_step(sightline_world *world, bool advance, uint32_t max_threads);

/* Sets the last error for a step that ended with this status, which may have come from another
 * thread. Returns the status. */
sightline_status sl_world_explain_step(const sightline_world *world, sightline_status status);

/* Builds the first frame of a loaded world, by the rules that the world has. */
sightline_status sl_world_rebuild(sightline_world *world);

/* Hands the queued commands to a step that is starting. It runs on the host's thread. */
sightline_status sl_world_take_commands(sightline_world *world);

/* Frees the queue's taken buffers for reuse after any step. It runs on the host's thread. */
void sl_world_recycle_commands(sightline_world *world);

/* Frees the buffers and tiles that hold nothing. Nobody may be reading the world. */
void sl_world_trim(sightline_world *world);

/* Trims the world if it is short of memory, or if most of its footprints have gone. `status` is
 * that of the step that has just ended, or has failed to start. */
void sl_world_trim_after_step(sightline_world *world, sightline_status status);

/* Runs the apply phase: applies the commands to the actors and the terrain, and marks the
 * footprints that must be computed again. */
sightline_status sl_world_apply(sightline_world *world);

/* Rolls back the apply phase and the fog. The actors' `next` states keep the commands for the next
 * attempt. */
void sl_world_roll_back_apply(sightline_world *world);

/* Copies the actors' `next` states to `now`, and frees the slots of the removed ones. */
void sl_world_publish_actors(sightline_world *world);

#endif
