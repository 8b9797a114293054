/* This header lets a profiler, such as Tracy or the game's own, time the library's work. A zone is
 * a stretch of work on one thread. The zones of each thread nest. */
#ifndef SIGHTLINE_PROFILER_H
#define SIGHTLINE_PROFILER_H

#include <sightline/common.h>
#include <sightline/pool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sightline_zone_kind {
    SIGHTLINE_ZONE_PHASE = 0, /* This is a sightline_phase of a step, or a part of one. */
    /* This is a parallel loop of a step, or of a batch of moves or queries. It lasts until the last
     * of its jobs is done, on the thread that began it. */
    SIGHTLINE_ZONE_LOOP = 1,
    SIGHTLINE_ZONE_JOB = 2, /* This is one job of a loop, on whichever thread runs it. */
    /* This is a part of a job, which the job took from a queue that its whole loop shares. */
    SIGHTLINE_ZONE_BATCH = 3
} sightline_zone_kind;

typedef struct sightline_zone {
    /* The name is a string literal, so a profiler may keep the pointer. A job has the name of its
     * loop. The names may change in a later release. */
    const char *name;
    sightline_zone_kind kind;
    uint32_t jobs; /* The loop has this many jobs. A phase has 0. */
} sightline_zone;

/* Each zone calls `begin` and then `end` on its thread, and `end` gets the value that `begin`
 * returned. `zone` is valid during the call. Both functions must be thread-safe, and must not call
 * the library. */
typedef struct sightline_profiler {
    uint64_t (*begin)(void *context, const sightline_zone *zone);
    void (*end)(void *context, const sightline_zone *zone, uint64_t value);
    void *context;
} sightline_profiler;

/* Copies the profiler for all worlds on the pool, or removes it if `profiler` is NULL. Call it from
 * one thread, while no world on the pool is stepping or handling a batch of moves or queries. */
SIGHTLINE_API sightline_status sightline_pool_set_profiler(sightline_pool *pool,
                                                           const sightline_profiler *profiler);

/* [owner] Does the same for the world's own pool. It returns SIGHTLINE_ERROR_STATE if the world is
 * on a shared pool. */
SIGHTLINE_API sightline_status sightline_world_set_profiler(sightline_world *world,
                                                            const sightline_profiler *profiler);

#ifdef __cplusplus
}
#endif
#endif
