/* The context that all queries share: a filter and the last frame.
 *
 * A query lives on its caller's stack and owns nothing. It only reads the world and allocates no
 * memory, so any number of threads may run queries at once between steps. The public calls in
 * world/api_queries.c check the user's arguments first. */
#ifndef SL_QUERY_QUERY_H
#define SL_QUERY_QUERY_H

#include "matrix/lookup.h"
#include "matrix/pair_rules.h"

#include <sightline/sightline.h>

typedef struct sl_query {
    sightline_filter filter;
    sl_scene scene;
    /* `stored` is the matrix if that has a store, which then says what an actor sees. Otherwise it
     * is NULL, and `pair_options` decide. Those are the matrix's, or else sl_exact_pair_options. */
    const sl_matrix *stored;
    const sightline_pair_options *pair_options;
} sl_query;

/* These options decide the pairs for which there is no matrix. */
extern const sightline_pair_options sl_exact_pair_options;

/* Returns the teams whose actors the filter lets through to an asker of that team. */
static inline sl_teams sl_query_teams(const sl_query *query, uint32_t team)
{
    const sl_sharing *sharing = query->scene.rules->sharing;
    return sl_teams_minus(query->filter.enemies_only ? sl_enemies_of(sharing, team)
                                                     : sharing->all_teams,
                          query->filter.skip_teams);
}

/* Returns whether the matrix's `who` keeps all pairs of an asker with the actors that pass the
 * filter. */
static inline bool sl_query_keeps_all(const sl_query *query, uint32_t asker)
{
    switch (query->pair_options->who) {
    case SIGHTLINE_PAIR_WHO_ENEMIES: return query->filter.enemies_only;
    case SIGHTLINE_PAIR_WHO_WATCHERS: return sl_slot_is_watcher(&query->scene.columns, asker);
    default: return true;
    }
}

/* Returns whether the actor in `slot` passes the filter, for an asker of that team at `origin`. */
bool sl_query_accepts(const sl_query *query, uint32_t team, sightline_point origin, uint32_t slot);

/* Returns the cell of the map that is nearest to a position. The position must not be NaN. */
sl_cell16 sl_query_nearest_cell(const sl_query *query, sightline_point position);

/* This is the fast path of sl_pair_sees for a target that has this entry in the spatial index. */
SL_INLINE bool sl_sees_entry(const sightline_pair_options *options, const sl_scene *scene,
                             uint32_t viewer, sl_cell16 cell, uint32_t traits, uint32_t slot)
{
    bool game = options->rules == SIGHTLINE_PAIR_RULES_GAME;
    if (game && (traits & SL_ENTRY_SPECIAL) != 0) {
        return sl_pair_sees(options, scene, viewer, slot);
    }
    return game && sl_entry_is_large(traits)
               ? sl_footprint_has_any(&scene->footprints[viewer], sl_entry_body(cell, traits))
               : sl_footprint_has(&scene->footprints[viewer], cell.x, cell.y);
}

#endif
