/* The queries for one actor, asked for many at once on the world's pool. */
#include "matrix/rounds.h"
#include "world/queries.h"

enum { NS_PER_ASKER = 500, MOST_JOBS = 4096 };

typedef struct batch {
    sl_query query;
    const sightline_actor *askers;
    size_t asker_count, share;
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

static sightline_status answer_share(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const batch *work = context;
    for (size_t i = job * work->share; i < (job + 1) * work->share && i < work->asker_count; i++) {
        work->counts[i] = answer(work, i);
    }
    return SIGHTLINE_OK;
}

static sightline_status run(const sightline_world *world, batch *work)
{
    if (work->asker_count == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_require(work->askers != NULL && work->counts != NULL &&
                      (work->actors != NULL || work->targets != NULL || work->each == 0) &&
                      work->each <= SIZE_MAX / sizeof(sightline_target) / work->asker_count));
    for (size_t i = 0; i < work->asker_count; i++) {
        uint32_t slot = 0;
        SL_TRY(sl_world_find(world, work->askers[i], &slot));
    }
    /* A crew of its own, since other threads may be asking too. */
    sl_crew crew = {.pool = world->crew.pool, .threads = sightline_pool_threads(world->crew.pool)};
    uint64_t nanoseconds = work->asker_count * NS_PER_ASKER;
    uint32_t jobs = sl_jobs_for(nanoseconds, MOST_JOBS);
    work->share = (work->asker_count + jobs - 1) / jobs;
    return sl_share_out(&crew, nanoseconds, jobs, answer_share, work);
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
