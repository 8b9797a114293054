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

/* Returns how many world units away an asker's targets may be. */
static inline double sl_asker_range(const sl_query *query, sightline_asker asker)
{
    double within = query->filter.within;
    return within > 0 && within < asker.range ? within : asker.range;
}

static inline sl_target_search sl_target_search_for(const sl_target_query *targets,
                                                    sightline_asker asker,
                                                    sightline_target *results)
{
    uint32_t slot = sl_handle_slot(asker.actor.bits);
    return (sl_target_search){.heap = results,
                              .origin = targets->query.scene.columns.position[slot],
                              .bound = sl_asker_range(&targets->query, asker),
                              .slot = slot,
                              .kinds = asker.kinds};
}

/* Returns whether the actor counts as a contact of the team. */
SL_INLINE bool sl_is_contact(const sl_query *query, uint32_t team, uint32_t slot)
{
    return query->filter.contacts &&
           sl_bitset_has(&query->scene.contact[(size_t)slot * query->scene.team_words], team);
}

/* This is what sl_may_target needs of a query and a team, in a form that stays in registers. */
typedef struct sl_target_test {
    const uint64_t *seen, *contact; /* These point at the team's word of slot 0. */
    size_t words;
    uint64_t team_bit, unseen_too;
} sl_target_test;

static inline sl_target_test sl_target_test_for(const sl_query *query, uint32_t team)
{
    const uint64_t *seen = query->scene.seen + team / 64;
    return (sl_target_test){seen, query->filter.contacts ? query->scene.contact + team / 64 : seen,
                            query->scene.team_words, sl_bit(team),
                            query->filter.unseen_too ? UINT64_MAX : 0};
}

/* Returns whether the team knows enough of an actor to target it. */
SL_INLINE bool sl_may_target(const sl_target_test *test, uint32_t slot)
{
    size_t at = slot * test->words;
    return ((test->seen[at] | test->contact[at] | test->unseen_too) & test->team_bit) != 0;
}

/* Returns whether an actor has one of the kinds that an asker wants, and one of the filter's. */
SL_INLINE bool sl_has_kinds(const sl_query *query, uint32_t wanted, uint32_t slot)
{
    const uint32_t *kinds = &query->scene.columns.hot[slot].kinds;
    return (wanted == 0 || (wanted & *kinds) != 0) &&
           (query->filter.kinds == 0 || (query->filter.kinds & *kinds) != 0);
}

/* Returns whether the asker's eyes allow a candidate, which has this entry in the spatial index.
 * Team eyes allow any. Own eyes allow a contact, and an actor that the asker sees. They allow no
 * pair that a store keeps here, and the caller must offer those. */
SL_INLINE bool sl_eyes_allow(const sl_target_query *targets, uint32_t team, uint32_t asker,
                             sl_cell16 cell, uint32_t traits, uint32_t slot)
{
    const sl_query *query = &targets->query;
    if (!targets->own_eyes || sl_is_contact(query, team, slot)) {
        return true;
    }
    /* Every candidate is an enemy, so only `who=watchers` can leave a pair out. */
    bool kept = sl_query_keeps_all(query, asker) || (traits & SL_ENTRY_WATCHER) != 0;
    return !(kept && query->stored) &&
           sl_sees_entry(kept ? query->pair_options : &sl_exact_pair_options, &query->scene, asker,
                         cell, traits, slot);
}

/* Returns the squared cell distance, for an sl_entry_filter with a slack of one cell, within which
 * lie all targets that are at most that many world units away. */
static inline int32_t sl_reach_of_distance(const sl_grid *grid, double distance)
{
    /* The squares in sl_distance can underflow, which shortens a distance by less than this. */
    const double underflow_error = 1e-160;
    double cells = (distance + underflow_error) / grid->cell_size;
    return cells < 2 * SIGHTLINE_MAX_SIDE - 1 ? (int32_t)(cells * cells) + 1
                                              : 4 * SIGHTLINE_MAX_SIDE * SIGHTLINE_MAX_SIDE;
}

/* Gets the rectangle to which a target's distance is measured, in world units. That is its position
 * alone, or with `to_edge` all the cells of a large actor. */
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
        *first = sl_grid_point(grid, body.x0, body.y0);
        *last = sl_grid_point(grid, body.x1 + 1, body.y1 + 1);
    }
}

static inline double sl_clamp(double value, double least, double most)
{
    return value < least ? least : value > most ? most : value;
}

/* Returns the exact distance of a target, in world units. */
SL_INLINE double sl_target_distance(const sl_query *query, sightline_point origin, uint32_t slot)
{
    sightline_point nearest = query->scene.columns.position[slot];
    if (query->filter.to_edge) {
        sightline_point first;
        sightline_point last;
        sl_target_corners(query, slot, &first, &last);
        nearest = (sightline_point){sl_clamp(origin.x, first.x, last.x),
                                    sl_clamp(origin.y, first.y, last.y)};
    }
    return sl_distance(origin, nearest);
}

/* Returns an actor as a result for an asker of that team. */
SL_INLINE sightline_target sl_target_of(const sl_query *query, uint32_t team, uint32_t slot,
                                        double distance)
{
    return (sightline_target){sl_scene_handle(&query->scene, slot),
                              query->scene.columns.identity[slot].id, distance,
                              sl_is_contact(query, team, slot)};
}

/* Offers an enemy that sl_may_target and the asker's eyes allow. */
void sl_target_search_offer(const sl_target_query *targets, sl_target_search *search,
                            uint32_t slot);

/* Sorts the results and completes them. The asker is of that team. */
void sl_target_search_finish(const sl_target_query *targets, uint32_t team,
                             const sl_target_search *search);

#endif
