/* The public queries that take a filter. Each checks its arguments and calls src/query. */
#include "base/options.h"
#include "query/batch.h"
#include "query/list.h"
#include "query/nearest.h"
#include "world/world.h"

#include <math.h>

/* Checks that the world is idle and that the filter is valid. A NULL filter means the defaults. */
static sightline_status init_query(sl_query *query, const sightline_world *world,
                                   const sightline_filter *filter, bool needs_matrix)
{
    SL_TRY(sl_world_require_idle(world));
    *query = (sl_query){.filter = sightline_filter_defaults(),
                        .scene = sl_world_scene(world),
                        .rules = &world->fog.rules,
                        .matrix = world->matrix};
    if (filter) {
        SL_TRY(sl_options_check(filter, sizeof *filter, "filter"));
        query->filter = *filter;
    }
    SL_REQUIRE(sl_is_finite(query->filter.within) && query->filter.within >= 0,
               "the filter's within is negative or not finite");
    return needs_matrix ? sl_world_require_matrix(world) : SIGHTLINE_OK;
}

static sightline_status init_area_query(sl_query *query, const sightline_world *world,
                                        uint32_t team, const sightline_filter *filter)
{
    SL_TRY(init_query(query, world, filter, false));
    SL_TRY(sl_world_require_team(world, team));
    query->team = team;
    query->filter.within = 0;
    return SIGHTLINE_OK;
}

static sightline_status init_nearest_query(sl_query *query, const sightline_world *world,
                                           const sightline_filter *filter, sightline_eyes eyes)
{
    SL_TRY(sl_check_range("eyes", eyes, 0, SIGHTLINE_EYES_TEAM));
    SL_TRY(init_query(query, world, filter, eyes == SIGHTLINE_EYES_OWN));
    query->filter.enemies_only = true;
    return SIGHTLINE_OK;
}

static sightline_status list_pairs(const sightline_world *world, sightline_actor actor,
                                   sl_direction direction, const sightline_filter *filter,
                                   sightline_actor *actors, size_t capacity, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    uint32_t slot = 0;
    SL_TRY(init_query(&query, world, filter, true));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *count = sl_query_list_pairs(&query, slot, direction, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_sees(const sightline_world *world, sightline_actor actor,
                                      const sightline_filter *filter, sightline_actor *actors,
                                      size_t capacity, size_t *count)
{
    return list_pairs(world, actor, SL_SEES, filter, actors, capacity, count);
}

sightline_status sightline_actor_seen_by(const sightline_world *world, sightline_actor actor,
                                         const sightline_filter *filter, sightline_actor *actors,
                                         size_t capacity, size_t *count)
{
    return list_pairs(world, actor, SL_IS_SEEN_BY, filter, actors, capacity, count);
}

sightline_status sightline_team_actors_in_disc(const sightline_world *world, uint32_t team,
                                               sightline_point centre, double radius,
                                               const sightline_filter *filter,
                                               sightline_actor *actors, size_t capacity,
                                               size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    SL_TRY(init_area_query(&query, world, team, filter));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    SL_REQUIRE(sl_point_is_finite(centre), "centre is not finite");
    SL_REQUIRE(sl_is_finite(radius) && radius >= 0, "radius is negative or not finite");
    query.origin = centre;
    *count = sl_query_list_disc(&query, radius, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_team_actors_in_rect(const sightline_world *world, uint32_t team,
                                               sightline_rect rect, const sightline_filter *filter,
                                               sightline_actor *actors, size_t capacity,
                                               size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    SL_TRY(init_area_query(&query, world, team, filter));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    SL_TRY(sl_require_rect(rect));
    *count = sl_query_list_rect(&query, rect, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_nearest_enemies(const sightline_world *world,
                                                 sightline_actor actor, sightline_eyes eyes,
                                                 const sightline_filter *filter,
                                                 sightline_target *targets, size_t k, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    uint32_t slot = 0;
    SL_TRY(init_nearest_query(&query, world, filter, eyes));
    SL_REQUIRE_ARRAY(targets, k);
    SL_REQUIRE_POINTER(count);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *count = sl_query_nearest(&query, slot, eyes, targets, k);
    return SIGHTLINE_OK;
}

static sightline_status check_and_run_batch(const sightline_world *world, sl_query_batch *batch)
{
    if (batch->asker_count == 0) {
        return SIGHTLINE_OK;
    }
    SL_REQUIRE(batch->askers != NULL && batch->counts != NULL,
               "askers or counts is NULL, but asker_count is not 0");
    SL_REQUIRE(batch->actors != NULL || batch->targets != NULL || batch->capacity == 0,
               "the array for the results is NULL");
    SL_REQUIRE(batch->asker_count <= UINT32_MAX &&
                   batch->capacity <= SIZE_MAX / sizeof(sightline_target) / batch->asker_count,
               "no array can hold %zu results for each of %zu askers", batch->capacity,
               batch->asker_count);
    for (size_t i = 0; i < batch->asker_count; i++) {
        uint32_t slot = 0;
        SL_TRY_IN(sl_world_find_actor(world, batch->askers[i], &slot), "askers[%zu]", i);
    }
    return sl_query_batch_run(batch, world->dispatcher.pool);
}

static sightline_status list_pairs_batch(const sightline_world *world,
                                         const sightline_actor *askers, size_t asker_count,
                                         sl_direction direction, const sightline_filter *filter,
                                         sightline_actor *actors, size_t capacity, size_t *counts)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query_batch batch = {.askers = askers,
                            .asker_count = asker_count,
                            .capacity = capacity,
                            .counts = counts,
                            .direction = direction,
                            .actors = actors};
    SL_TRY(init_query(&batch.query, world, filter, true));
    return check_and_run_batch(world, &batch);
}

sightline_status sightline_actors_see(const sightline_world *world, const sightline_actor *askers,
                                      size_t asker_count, const sightline_filter *filter,
                                      sightline_actor *actors, size_t capacity, size_t *counts)
{
    return list_pairs_batch(world, askers, asker_count, SL_SEES, filter, actors, capacity, counts);
}

sightline_status sightline_actors_seen_by(const sightline_world *world,
                                          const sightline_actor *askers, size_t asker_count,
                                          const sightline_filter *filter, sightline_actor *actors,
                                          size_t capacity, size_t *counts)
{
    return list_pairs_batch(world, askers, asker_count, SL_IS_SEEN_BY, filter, actors, capacity,
                            counts);
}

sightline_status sightline_actors_nearest_enemies(const sightline_world *world,
                                                  const sightline_actor *askers, size_t asker_count,
                                                  sightline_eyes eyes,
                                                  const sightline_filter *filter,
                                                  sightline_target *targets, size_t k,
                                                  size_t *counts)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query_batch batch = {.askers = askers,
                            .asker_count = asker_count,
                            .capacity = k,
                            .counts = counts,
                            .nearest = true,
                            .eyes = eyes,
                            .targets = targets};
    SL_TRY(init_nearest_query(&batch.query, world, filter, eyes));
    return check_and_run_batch(world, &batch);
}
