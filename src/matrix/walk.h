/* What the matrix hands to either of its two stores. */
#ifndef SL_MATRIX_WALK_H
#define SL_MATRIX_WALK_H

#include "matrix/pair_batch.h"
#include "matrix/pair_deltas.h"
#include "matrix/schedule.h"

/* This is the context of one step's walk. It owns nothing. */
typedef struct sl_walk {
    const sightline_pair_options *options;
    const sl_scene *scene;
    sl_dispatcher *dispatcher;
    sl_schedule *schedule;
    sl_pair_deltas *deltas;
    bool advance;      /* This is false in a refresh. */
    bool has_watchers; /* The last frame or the next has a watcher. */
} sl_walk;

/* A visitor of an actor's visible pairs gets each answer with that actor as a, and `other` as b. */
typedef void sl_pair_visitor(void *context, uint32_t other, uint32_t answer);

/* Reports that a viewer gained or lost a target. Both are slots. */
static inline sightline_status sl_walk_add_sight(const sl_walk *walk, uint32_t worker,
                                                 uint32_t viewer, uint32_t target, bool gained)
{
    const uint32_t *spawn_index = walk->scene->actors->spawn_index;
    return sl_pair_deltas_add_sight(walk->deltas, worker, spawn_index[viewer], spawn_index[target],
                                    gained);
}

/* Reports one direction of a pair if its viewer is a watcher in the next frame. A viewer that stops
 * being one loses its targets in unscheduled.c. */
static inline sightline_status sl_walk_report_direction(const sl_walk *walk, uint32_t worker,
                                                        uint32_t viewer, uint32_t target, bool saw,
                                                        bool sees)
{
    const sl_actors *actors = walk->scene->actors;
    bool changed = (saw || sees) && sl_slot_is_watcher(&actors->next, viewer) &&
                   sees != (saw && sl_slot_is_watcher(&actors->now, viewer));
    return changed ? sl_walk_add_sight(walk, worker, viewer, target, sees) : SIGHTLINE_OK;
}

/* Adds the deltas of a pair of slots that the step has checked or removed. A store must call this
 * even for an answer that stays the same, because a new watcher gains what it saw already. */
static inline sightline_status sl_walk_report(const sl_walk *walk, uint32_t worker,
                                              uint32_t earlier, uint32_t later, uint32_t before,
                                              uint32_t after)
{
    if (walk->has_watchers && (before != after || walk->scene->watchers_changed)) {
        SL_TRY(sl_walk_report_direction(walk, worker, earlier, later, before & SL_A_SEES_B,
                                        after & SL_A_SEES_B));
        SL_TRY(sl_walk_report_direction(walk, worker, later, earlier, before & SL_B_SEES_A,
                                        after & SL_B_SEES_A));
    }
    const uint32_t *spawn_index = walk->scene->actors->spawn_index;
    return (before != 0) == (after != 0)
               ? SIGHTLINE_OK
               : sl_pair_deltas_add(walk->deltas, worker, spawn_index[later], spawn_index[earlier],
                                    after != 0);
}

#endif
