/* What the public queries share. */
#ifndef SL_WORLD_QUERIES_H
#define SL_WORLD_QUERIES_H

#include "matrix/lookup.h"
#include "world/world.h"

/* A checked filter, the frame, and on whose behalf it is asked. */
typedef struct sl_query {
    sightline_filter filter;
    sl_scene scene;
    const sl_matrix *matrix;
    uint32_t team;
    sightline_point origin;
} sl_query;

/* Checks that the world is idle, and the filter, which may be NULL. */
sightline_status sl_query_open(sl_query *query, const sightline_world *world,
                               const sightline_filter *filter, bool needs_matrix);
sightline_status sl_query_open_nearest(sl_query *query, const sightline_world *world,
                                       const sightline_filter *filter, sightline_eyes eyes);

static inline sl_query sl_query_for(const sl_query *query, uint32_t slot)
{
    sl_query own = *query;
    own.team = query->scene.states[slot].team;
    own.origin = query->scene.states[slot].position;
    return own;
}

bool sl_query_admits(const sl_query *query, uint32_t slot);

/* The cell nearest to a position that is not NaN, on the map or off it. */
sightline_cell sl_query_nearest_cell(const sl_query *query, sightline_point position);

/* Visit the actors on the map, in no particular order: those of one patch, and all. */
void sl_query_visit_patch(const sl_query *query, int32_t column, int32_t row,
                          sl_slot_visitor *visit, void *context);
void sl_query_visit_map(const sl_query *query, sl_slot_visitor *visit, void *context);

/* The queries themselves, for the living actor in `slot`. Each returns its count. */
size_t sl_query_list(const sl_query *query, uint32_t slot, sl_direction direction,
                     sightline_actor *actors, size_t capacity);
size_t sl_query_nearest(const sl_query *query, uint32_t slot, sightline_eyes eyes,
                        sightline_target *targets, size_t k);

#endif
