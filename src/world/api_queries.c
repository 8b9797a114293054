/* The public queries that take a filter. Each checks its arguments and calls src/query. */
#include "base/options.h"
#include "base/real.h"
#include "query/batch.h"
#include "query/list.h"
#include "query/nearest.h"
#include "query/target_batch.h"
#include "world/world.h"

#include <math.h>

/* Checks that the world is idle and that the filter is valid. A NULL filter means the defaults. */
static sightline_status init_query(sl_query *query, const sightline_world *world,
                                   const sightline_filter *filter)
{
    SL_TRY(sl_world_require_idle(world));
    const sl_matrix *matrix = world->matrix;
    *query =
        (sl_query){.filter = sightline_filter_defaults(),
                   .scene = sl_world_scene(world),
                   .stored = matrix && sl_matrix_is_stored(matrix) ? matrix : NULL,
                   .pair_options = matrix ? sl_matrix_options(matrix) : &sl_exact_pair_options};
    if (filter) {
        SL_TRY(sl_options_check(filter, sizeof *filter, "filter"));
        query->filter = *filter;
    }
    SL_REQUIRE(sl_is_finite(query->filter.within) && query->filter.within >= 0,
               "the filter's within is negative or not finite");
    query->filter.contacts &= query->scene.contact != NULL;
    return SIGHTLINE_OK;
}

static sightline_status init_area_query(sl_query *query, const sightline_world *world,
                                        uint32_t team, const sightline_filter *filter)
{
    SL_TRY(init_query(query, world, filter));
    query->filter.within = 0;
    return sl_world_require_team(world, team);
}

static sightline_status init_target_query(sl_target_query *targets, const sightline_world *world,
                                          const sightline_filter *filter, sightline_eyes eyes,
                                          size_t k)
{
    SL_TRY(sl_check_range("eyes", eyes, 0, SIGHTLINE_EYES_TEAM));
    SL_TRY(init_query(&targets->query, world, filter));
    targets->query.filter.enemies_only = true;
    targets->own_eyes = eyes == SIGHTLINE_EYES_OWN;
    targets->k = k;
    return SIGHTLINE_OK;
}

static sightline_status list_pairs(const sightline_world *world, sightline_actor actor,
                                   sl_direction direction, const sightline_filter *filter,
                                   sightline_actor *actors, size_t capacity, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    uint32_t slot = 0;
    SL_TRY(init_query(&query, world, filter));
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
    *count = sl_query_list_disc(&query, team, centre, radius, actors, capacity);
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
    *count = sl_query_list_rect(&query, team, rect, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_nearest_enemies(const sightline_world *world,
                                                 sightline_actor actor, sightline_eyes eyes,
                                                 const sightline_filter *filter,
                                                 sightline_target *targets, size_t k, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_target_query query;
    uint32_t slot = 0;
    SL_TRY(init_target_query(&query, world, filter, eyes, k));
    SL_REQUIRE_ARRAY(targets, k);
    SL_REQUIRE_POINTER(count);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    sl_target_search search =
        sl_target_search_for(&query, (sightline_asker){actor, INFINITY, 0}, targets);
    if (k > 0) {
        sl_find_nearest(&query, &search);
    }
    *count = search.count;
    return SIGHTLINE_OK;
}

/* Checks a batch, whose array of results has `capacity` entries for each asker, and gives it its
 * pool. */
static sightline_status prepare_batch(const sightline_world *world, sl_batch *batch,
                                      const void *results, size_t capacity)
{
    batch->pool = world->dispatcher.pool;
    if (batch->count == 0) {
        return SIGHTLINE_OK;
    }
    SL_REQUIRE((batch->handles != NULL || batch->askers != NULL) && batch->counts != NULL,
               "askers or counts is NULL, but asker_count is not 0");
    SL_REQUIRE(results != NULL || capacity == 0, "the array for the results is NULL");
    SL_REQUIRE(batch->count <= UINT32_MAX &&
                   capacity <= SIZE_MAX / sizeof(sightline_target) / batch->count,
               "no array can hold %zu results for each of %zu askers", capacity, batch->count);
    bool valid = sl_batch_is_valid(batch, &world->actors);
    for (size_t i = 0; !valid && i < batch->count; i++) {
        sightline_asker asker = sl_batch_asker(batch, i);
        uint32_t slot = 0;
        SL_TRY_IN(sl_world_find_actor(world, asker.actor, &slot), "askers[%zu]", i);
        SL_REQUIRE(!sl_is_nan(asker.range) && asker.range >= 0,
                   "askers[%zu]: range is negative or not a number", i);
    }
    return SIGHTLINE_OK;
}

static sightline_status list_pairs_batch(const sightline_world *world,
                                         const sightline_actor *askers, size_t asker_count,
                                         sl_direction direction, const sightline_filter *filter,
                                         sightline_actor *actors, size_t capacity, size_t *counts)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_query query;
    sl_batch batch = {.handles = askers, .count = asker_count, .counts = counts};
    SL_TRY(init_query(&query, world, filter));
    SL_TRY(prepare_batch(world, &batch, actors, capacity));
    sl_batch_list_pairs(&batch, &query, direction, actors, capacity);
    return SIGHTLINE_OK;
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

static sightline_status find_targets(const sightline_world *world, sl_batch batch,
                                     sightline_eyes eyes, const sightline_filter *filter,
                                     sightline_target *targets, size_t k)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_target_query query;
    SL_TRY(init_target_query(&query, world, filter, eyes, k));
    SL_TRY(prepare_batch(world, &batch, targets, k));
    if (k > 0) {
        sl_target_batch_run(&(sl_target_batch){batch, &query, targets});
    } else if (batch.count > 0) {
        memset(batch.counts, 0, batch.count * sizeof *batch.counts);
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_actors_nearest_enemies(const sightline_world *world,
                                                  const sightline_actor *askers, size_t asker_count,
                                                  sightline_eyes eyes,
                                                  const sightline_filter *filter,
                                                  sightline_target *targets, size_t k,
                                                  size_t *counts)
{
    return find_targets(world,
                        (sl_batch){.handles = askers, .count = asker_count, .counts = counts}, eyes,
                        filter, targets, k);
}

sightline_status sightline_actors_find_targets(const sightline_world *world,
                                               const sightline_asker *askers, size_t asker_count,
                                               sightline_eyes eyes, const sightline_filter *filter,
                                               sightline_target *targets, size_t k, size_t *counts)
{
    return find_targets(world, (sl_batch){.askers = askers, .count = asker_count, .counts = counts},
                        eyes, filter, targets, k);
}
