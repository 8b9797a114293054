/* One asker's search for its k nearest targets. Whoever finds candidates offers them here, in any
 * order and each at most once, and this file applies the exact rules to them.
 *
 * The caller owns the results. Until sl_target_search_finish, they are a max-heap with the farthest
 * target at its root, and have spawn indices in place of handles. */
#ifndef SL_QUERY_TARGET_SEARCH_H
#define SL_QUERY_TARGET_SEARCH_H

#include "query/query.h"

typedef struct sl_target_search {
    sightline_target *heap;
    size_t count;
    sightline_point origin;
    double bound; /* No target farther than this many world units can become a result. */
    uint32_t slot;
    uint32_t kinds; /* A target must have one of these. If they are 0, any will do. */
} sl_target_search;

/* This is what the searches of one call have in common. The query's filter has `enemies_only`. */
typedef struct sl_target_query {
    sl_query query;
    bool own_eyes;
    size_t k; /* This is at least 1. */
} sl_target_query;

static inline sl_target_search sl_target_search_for(const sl_target_query *targets,
                                                    sightline_asker asker,
                                                    sightline_target *results)
{
    uint32_t slot = sl_handle_slot(asker.actor.bits);
    double within = targets->query.filter.within;
    return (sl_target_search){.heap = results,
                              .origin = targets->query.scene.columns.position[slot],
                              .bound = within > 0 && within < asker.range ? within : asker.range,
                              .slot = slot,
                              .kinds = asker.kinds};
}

/* Returns whether the actor counts as a contact of the team. */
SL_INLINE bool sl_is_contact(const sl_query *query, uint32_t team, uint32_t slot)
{
    return query->filter.contacts &&
           sl_bitset_has(&query->scene.contact[(size_t)slot * query->scene.team_words], team);
}

/* Returns whether the team knows enough of an actor to target it. */
SL_INLINE bool sl_may_target(const sl_query *query, uint32_t team, uint32_t slot)
{
    return sl_bitset_has(&query->scene.seen[(size_t)slot * query->scene.team_words], team) |
           query->filter.unseen_too | sl_is_contact(query, team, slot);
}

/* Returns whether the asker's eyes allow a candidate, which has this entry in the spatial index.
 * The answer is false if that is for a stored matrix to say. */
SL_INLINE bool sl_eyes_allow(const sl_target_query *targets, uint32_t team, uint32_t asker,
                             sl_cell16 cell, uint32_t traits, uint32_t slot)
{
    const sl_query *query = &targets->query;
    return !targets->own_eyes || sl_is_contact(query, team, slot) ||
           (query->stored == NULL &&
            sl_sees_entry(query->pair_options, &query->scene, asker, cell, traits, slot));
}

/* Returns the squared cell distance, for an sl_entry_filter with a slack of one cell, within which
 * lie all targets that are at most that many world units away. */
static inline int32_t sl_reach_of_distance(const sl_grid *grid, double distance)
{
    double cells = distance / grid->cell_size;
    return cells < 2 * SIGHTLINE_MAX_SIDE - 1 ? (int32_t)(cells * cells) + 1
                                              : 4 * SIGHTLINE_MAX_SIDE * SIGHTLINE_MAX_SIDE;
}

/* Returns the place of a target from which its distance is measured: a point, or a large actor's
 * cells, as their first and last corners. */
SL_INLINE void sl_target_corners(const sl_query *query, uint32_t slot, sightline_point *first,
                                 sightline_point *last)
{
    const sl_actor_columns *columns = &query->scene.columns;
    *first = *last = columns->position[slot];
    if (query->filter.to_edge && (columns->hot[slot].width | columns->hot[slot].height) > 1 &&
        columns->cell[slot].x >= 0) {
        const sl_grid *grid = &query->scene.actors->grid;
        sl_actor_state actor = sl_actor_at(columns, slot);
        sightline_rect body = sl_body_rect(&actor, grid);
        *first = (sightline_point){body.x0 * grid->cell_size, body.y0 * grid->cell_size};
        *last = (sightline_point){(body.x1 + 1) * grid->cell_size, (body.y1 + 1) * grid->cell_size};
    }
}

/* Offers an enemy that sl_may_target and the asker's eyes allow. */
void sl_target_search_offer(const sl_target_query *targets, sl_target_search *search,
                            uint32_t slot);

/* Sorts the results and completes them. The asker is of that team. */
void sl_target_search_finish(const sl_target_query *targets, uint32_t team,
                             const sl_target_search *search);

#endif
