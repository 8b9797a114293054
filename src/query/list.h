/* The queries that list actors in order of spawning.
 *
 * Each function writes the first `capacity` results to the caller's buffer `results`, and returns
 * the number of all results, which may be larger. */
#ifndef SL_QUERY_LIST_H
#define SL_QUERY_LIST_H

#include "query/query.h"

/* Lists the actors that the actor in `slot` sees or is seen by. */
size_t sl_query_list_pairs(const sl_query *query, uint32_t slot, sl_direction direction,
                           sightline_actor *results, size_t capacity);

/* Lists, for a team, the actors whose cell is in the rectangle, which may extend beyond the map. */
size_t sl_query_list_rect(const sl_query *query, uint32_t team, sightline_rect cells,
                          sightline_actor *results, size_t capacity);

/* Lists the actors on the map that are within `radius` world units of `centre`. */
size_t sl_query_list_disc(const sl_query *query, uint32_t team, sightline_point centre,
                          double radius, sightline_actor *results, size_t capacity);

typedef enum sl_cell_relation { SL_STANDS_IN_CELL, SL_SEES_CELL } sl_cell_relation;

/* Lists the actors that stand in a cell of the map, or that see it. No filter applies. */
size_t sl_query_list_cell(const sl_scene *scene, sightline_cell cell, sl_cell_relation relation,
                          sightline_actor *results, size_t capacity);

/* Lists the actors whose set of teams includes `team`, or all actors if `team_sets` is NULL. Each
 * slot has `team_words` words in `team_sets`. With sets given, a step may be running. */
size_t sl_query_list_known(const sl_actors *actors, const uint64_t *team_sets, uint32_t team_words,
                           uint32_t team, sightline_actor *results, size_t capacity);

#endif
