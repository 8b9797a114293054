/* A pool of worker threads that any number of worlds can share. */
#ifndef SIGHTLINE_POOL_H
#define SIGHTLINE_POOL_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_pool sightline_pool;

/* The host's own job system. `submit` arranges for task(argument) to run exactly once, on any
 * thread, now or later. It is called from any thread, also from inside a task, and must not wait
 * for another task to run. A step never waits for a task that has not started; only destroying the
 * pool does. */
typedef struct sightline_job_system {
    void (*submit)(void *context, void (*task)(void *argument), void *argument);
    void *context;
} sightline_job_system;

typedef struct sightline_pool_options {
    uint32_t struct_size;
    uint32_t threads; /* the stepping thread included; 0 is sightline_default_threads() */
    sightline_job_system job_system; /* if set, the library starts no thread */
    sightline_allocator allocator;
} sightline_pool_options;

/* [any] */
static inline sightline_pool_options sightline_pool_defaults(void)
{
    sightline_pool_options options = {sizeof options, 0, {NULL, NULL}, {NULL, NULL, NULL}};
    return options;
}

/* [any] The processors that this thread may use: the lesser of affinity and container quota. */
SIGHTLINE_API uint32_t sightline_default_threads(void);

/* [any] */
SIGHTLINE_API sightline_status sightline_pool_create(const sightline_pool_options *options,
                                                     sightline_pool **pool);

/* One thread, after every world on the pool is destroyed. NULL is allowed. */
SIGHTLINE_API void sightline_pool_destroy(sightline_pool *pool);

/* One thread, while no world on the pool steps, or takes a batch of moves or queries. On failure
 * the count stays as it was. */
SIGHTLINE_API sightline_status sightline_pool_set_threads(sightline_pool *pool, uint32_t threads);

/* [any] 0 for NULL. */
SIGHTLINE_API uint32_t sightline_pool_threads(const sightline_pool *pool);

#ifdef __cplusplus
}
#endif
#endif
