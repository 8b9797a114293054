/* The queries for one actor, asked for many at once on the world's pool. */
#include "world/queries.h"

enum { ASKERS_PER_JOB = 40 };

typedef struct batch {
    sl_query query;
    const sightline_actor *askers;
    size_t asker_count;
    size_t each; /* results for one asker */
    size_t *counts;
    /* A list in some direction, or else the nearest by some eyes. */
    sl_direction direction;
    sightline_actor *actors;
    bool nearest;
    sightline_eyes eyes;
    sightline_target *targets;
} batch;

static size_t answer(const batch *work, size_t asker)
{
    uint32_t slot = sl_handle_slot(work->askers[asker].bits);
    size_t first = asker * work->each;
    if (work->nearest) {
        return sl_query_nearest(&work->query, slot, work->eyes,
                                first ? work->targets + first : work->targets, work->each);
    }
    return sl_query_list(&work->query, slot, work->direction,
                         first ? work->actors + first : work->actors, work->each);
}

static sightline_status answer_share(void *context, sl_job job)
{
    const batch *work = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        work->counts[i] = answer(work, i);
    }
    return SIGHTLINE_OK;
}

static sightline_status run(const sightline_world *world, batch *work)
{
    if (work->asker_count == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_require(work->askers != NULL && work->asker_count <= UINT32_MAX &&
                      work->counts != NULL &&
                      (work->actors != NULL || work->targets != NULL || work->each == 0) &&
                      work->each <= SIZE_MAX / sizeof(sightline_target) / work->asker_count));
    for (size_t i = 0; i < work->asker_count; i++) {
        uint32_t slot = 0;
        SL_TRY(sl_world_find_actor(world, work->askers[i], &slot));
    }
    /* The batch has a dispatcher of its own, since other threads may be asking too. */
    sl_dispatcher dispatcher = sl_dispatcher_for(world->dispatcher.pool);
    uint32_t count = (uint32_t)work->asker_count;
    return sl_parallel_for(&dispatcher, count,
                           sl_grain_for(&dispatcher, count, count, ASKERS_PER_JOB), answer_share,
                           work);
}

static sightline_status run_lists(const sightline_world *world, const sightline_actor *askers,
                                  size_t asker_count, sl_direction direction,
                                  const sightline_filter *filter, sightline_actor *actors,
                                  size_t capacity, size_t *counts)
{
    batch work = {.askers = askers,
                  .asker_count = asker_count,
                  .each = capacity,
                  .counts = counts,
                  .direction = direction,
                  .actors = actors};
    SL_TRY(sl_query_open(&work.query, world, filter, true));
    return run(world, &work);
}

sightline_status sightline_actors_see(const sightline_world *world, const sightline_actor *askers,
                                      size_t asker_count, const sightline_filter *filter,
                                      sightline_actor *actors, size_t capacity, size_t *counts)
{
    return run_lists(world, askers, asker_count, SL_SEES, filter, actors, capacity, counts);
}

sightline_status sightline_actors_seen_by(const sightline_world *world,
                                          const sightline_actor *askers, size_t asker_count,
                                          const sightline_filter *filter, sightline_actor *actors,
                                          size_t capacity, size_t *counts)
{
    return run_lists(world, askers, asker_count, SL_IS_SEEN_BY, filter, actors, capacity, counts);
}

sightline_status sightline_actors_nearest_enemies(const sightline_world *world,
                                                  const sightline_actor *askers, size_t asker_count,
                                                  sightline_eyes eyes,
                                                  const sightline_filter *filter,
                                                  sightline_target *targets, size_t k,
                                                  size_t *counts)
{
    batch work = {.askers = askers,
                  .asker_count = asker_count,
                  .each = k,
                  .counts = counts,
                  .nearest = true,
                  .eyes = eyes,
                  .targets = targets};
    SL_TRY(sl_query_open_nearest(&work.query, world, filter, eyes));
    return run(world, &work);
}
