/* Steps many worlds with one call. Each world is one job of a parallel-for. */
#include "world/world.h"

typedef struct step_many_context {
    sightline_world *const *worlds;
    sightline_status *statuses;
    const sightline_pool *pool;
    uint64_t total_weight;
    uint64_t first_failure; /* This is `index << 32 | status`. Jobs update it atomically. */
} step_many_context;

/* Estimates the cost of a world's step. */
static uint64_t weight_of(const sightline_world *world)
{
    return world ? (uint64_t)world->handles.actors + world->handles.sources + 1 : 1;
}

/* Limits a world's threads in proportion to its weight. While other worlds keep the pool busy, a
 * world that split its loops would find no free worker, but would still pay for per-worker buffers.
 * The limit is generous, so that the worlds that finish last can use the idle threads. */
static uint32_t threads_for(const step_many_context *work, const sightline_world *world)
{
    if (world == NULL || world->dispatcher.pool != work->pool) {
        return SIGHTLINE_MAX_THREADS;
    }
    const uint64_t oversubscription = 4;
    uint64_t threads = sightline_pool_threads(work->pool);
    return sl_max_u32(
        1, (uint32_t)(oversubscription * threads * weight_of(world) / work->total_weight));
}

static sightline_status step_job(void *context, sl_job job)
{
    step_many_context *work = context;
    sightline_world *world = work->worlds[job.index];
    sightline_status status = sl_world_step(world, true, threads_for(work, world));
    if (work->statuses) {
        work->statuses[job.index] = status;
    }
    /* This is a relaxed atomic minimum. The join of the parallel-for orders it before the caller's
     * read. */
    uint64_t failure = (uint64_t)job.index << 32 | status;
    uint64_t first = ck_pr_load_64(&work->first_failure);
    while (status != SIGHTLINE_OK && failure < first &&
           !ck_pr_cas_64_value(&work->first_failure, first, failure, &first)) {
    }
    return SIGHTLINE_OK;
}

/* Returns false if a world is listed twice, because two workers must never step the same world. */
static bool are_distinct(sightline_world *const *worlds, size_t count)
{
    bool distinct = true;
    for (size_t i = 0; i < count; i++) {
        if (worlds[i]) {
            distinct &= !worlds[i]->listed;
            worlds[i]->listed = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (worlds[i]) {
            worlds[i]->listed = false;
        }
    }
    return distinct;
}

sightline_status sightline_worlds_step(sightline_pool *pool, sightline_world *const *worlds,
                                       size_t count, sightline_status *statuses)
{
    SL_REQUIRE_POINTER(pool);
    SL_REQUIRE_ARRAY(worlds, count);
    SL_REQUIRE(count < UINT32_MAX, "count is too large");
    SL_REQUIRE(are_distinct(worlds, count), "worlds names one world twice");
    step_many_context work = {worlds, statuses, pool, 0, (uint64_t)UINT32_MAX << 32 | SIGHTLINE_OK};
    for (size_t i = 0; i < count; i++) {
        work.total_weight += weight_of(worlds[i]);
    }
    sl_dispatcher dispatcher = sl_dispatcher_for(pool);
    dispatcher.wait_mode = SL_WAIT_OUTERMOST;
    (void)sl_parallel_for(&dispatcher, "step a world", (uint32_t)count, 1, step_job, &work);
    sightline_status status = (sightline_status)(uint32_t)work.first_failure;
    uint32_t index = (uint32_t)(work.first_failure >> 32);
    if (index < count) {
        SL_REQUIRE(worlds[index] != NULL, "worlds[%u] is NULL", index);
        SL_TRY_IN(sl_world_explain_step(worlds[index], status), "worlds[%u]", index);
    }
    return SIGHTLINE_OK;
}
