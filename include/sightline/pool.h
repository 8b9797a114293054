/* A pool is a set of worker threads that any number of worlds can share. The caller owns a pool
 * that it creates, and destroys it after its worlds. A world that is given no pool creates its own.
 *
 * Different threads may step different worlds on one pool. A thread that waits for its own world
 * helps with the others, so a world's callbacks and allocator can run on any thread that steps on
 * the pool.
 *
 * Workers are named sightline-1, sightline-2 and so on. They inherit the affinity and priority of
 * the thread that set the thread count. The host may change either later, and the library never
 * does. Workers block the host's signals, except those of a fault, such as SIGSEGV, and those by
 * which garbage collectors suspend threads; docs/embedding.md lists them.
 *
 * Threads do not survive fork, so create pools and worlds in the child. A map may be created before
 * the fork. */
#ifndef SIGHTLINE_POOL_H
#define SIGHTLINE_POOL_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_pool sightline_pool;

/* A job system lets a pool run on the game's own scheduler. `submit` must arrange for
 * task(argument) to run exactly once, on any thread, at once or later. The library calls `submit`
 * from any thread, also from inside a task, so `submit` must not wait for another task to run. A
 * step does the work of any task that has not started, so a busy scheduler cannot deadlock it. A
 * task that runs inside `submit` returns at once, and leaves its work to the step. */
typedef struct sightline_job_system {
    void (*submit)(void *context, void (*task)(void *argument), void *argument);
    void *context;
} sightline_job_system;

typedef struct sightline_pool_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    /* The thread count includes the thread that steps, so 1 starts no thread. 0 means
     * sightline_default_threads(). */
    uint32_t threads;
    /* If a job system is set, the library starts no thread, and has at most threads - 1 tasks at a
     * time. */
    sightline_job_system job_system;
    sightline_allocator allocator;
} sightline_pool_options;

/* [any] Returns the options of a pool with the default thread count. */
static inline sightline_pool_options sightline_pool_defaults(void)
{
    sightline_pool_options options = {sizeof options, 0, {NULL, NULL}, {NULL, NULL, NULL}};
    return options;
}

/* [any] Returns how many processors the calling thread may use. That is the smaller of its affinity
 * mask and its cgroup v1 or v2 CPU quota, rounded up. */
SIGHTLINE_API uint32_t sightline_default_threads(void);

/* [any] Creates a pool, which the caller must destroy with sightline_pool_destroy. */
SIGHTLINE_API sightline_status sightline_pool_create(const sightline_pool_options *options,
                                                     sightline_pool **pool);

/* Stops the workers and frees the pool. Call it from one thread, after every world on the pool is
 * destroyed. It waits for all tasks that were submitted to a job system, so that scheduler must
 * still be running. `pool` may be NULL. */
SIGHTLINE_API void sightline_pool_destroy(sightline_pool *pool);

/* Changes the thread count; 0 means the default. Call it from one thread, while no world on the
 * pool is stepping or handling a batch of moves or queries. If it fails, the count is unchanged. */
SIGHTLINE_API sightline_status sightline_pool_set_threads(sightline_pool *pool, uint32_t threads);

/* [any] Returns the thread count, which includes the thread that steps, or 0 for NULL. */
SIGHTLINE_API uint32_t sightline_pool_threads(const sightline_pool *pool);

#ifdef __cplusplus
}
#endif
#endif
