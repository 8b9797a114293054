/* The context that all queries share: a filter, the last frame, and the team that asks.
 *
 * A query lives on its caller's stack and owns nothing. It only reads the world and allocates no
 * memory, so any number of threads may run queries at once between steps. The public calls in
 * world/api_queries.c check the user's arguments first. */
#ifndef SL_QUERY_QUERY_H
#define SL_QUERY_QUERY_H

#include "fog/teams/rules.h"
#include "matrix/lookup.h"

#include <sightline/sightline.h>

typedef struct sl_query {
    sightline_filter filter;
    sl_scene scene;
    const sl_rules *rules;
    const sl_matrix *matrix; /* It is NULL if the world has no matrix. */
    uint32_t team;           /* The results are limited to what this team may know. */
    sightline_point origin;  /* Distances are measured from here. */
} sl_query;

/* Returns a copy of the query that asks from the team and position of the actor in `slot`. */
static inline sl_query sl_query_for_actor(const sl_query *query, uint32_t slot)
{
    SL_ASSERT(slot < query->scene.actors->slots && sl_is_actor(&query->scene.states[slot]));
    sl_query copy = *query;
    copy.team = query->scene.states[slot].team;
    copy.origin = query->scene.states[slot].position;
    return copy;
}

/* Returns whether the actor in `slot` passes the query's filter. */
bool sl_query_accepts(const sl_query *query, uint32_t slot);

/* Returns the cell of the map that is nearest to a position. The position must not be NaN. */
sightline_cell sl_query_nearest_cell(const sl_query *query, sightline_point position);

/* Visits the actors of one bucket in no fixed order. A bucket outside the grid is empty. */
void sl_query_visit_bucket(const sl_query *query, int32_t column, int32_t row,
                           sl_slot_visitor *visit, void *context);

/* Visits every actor that is on the map. */
void sl_query_visit_map(const sl_query *query, sl_slot_visitor *visit, void *context);

#endif
