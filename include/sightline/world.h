/* A world: one match. Commands are queued, and a step makes a frame of them. */
#ifndef SIGHTLINE_WORLD_H
#define SIGHTLINE_WORLD_H

#include <sightline/common.h>
#include <sightline/map.h>
#include <sightline/pool.h>
#include <sightline/senses.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every instruction set gives the same bits. */
typedef enum sightline_simd {
    SIGHTLINE_SIMD_AUTO = 0,
    SIGHTLINE_SIMD_SCALAR = 1,
    SIGHTLINE_SIMD_AVX2 = 2,
    SIGHTLINE_SIMD_NEON = 3
} sightline_simd;

typedef struct sightline_world_options {
    uint32_t struct_size;

    /* The rules. A save keeps these. */
    uint32_t width, height; /* cells, for a flat and empty grid; ignored if `map` is set */
    uint32_t teams;         /* default 2 */
    sightline_map *map;     /* the world takes a hold of its own */
    double cell_size;       /* world units; default 1 */
    sightline_model model;  /* default SIGHTLINE_MODEL_LEVELS */
    uint32_t tolerance;     /* 0 to 65535 */
    uint32_t target_height; /* 0 to 65535 */
    uint32_t handle_tag;    /* 1 to 65535, put in every handle; 0 picks one by chance */
    sightline_sense senses[SIGHTLINE_MAX_SENSES];

    /* How it runs. None of these changes a result. */
    sightline_pool *pool; /* must outlive the world; NULL gives it a pool of its own */
    uint32_t threads;     /* of its own pool, the caller included; 0 is the default count */
    uint32_t lanes;       /* for sightline_lane_move; default 0 */
    uint32_t job_size;    /* footprints of radius 12 in one job; 0 is the default, 64 */
    sightline_simd simd;
    sightline_allocator allocator;
    uint64_t memory_budget;  /* bytes, beside a shared map and the pool; default 4 GiB */
    uint32_t actor_capacity; /* actors and sources to make room for at once */
    bool reserve_grids;      /* take every team's fog for the whole map now, not on first use */
    bool time_jobs;          /* fill in sightline_stats.longest_jobs_ns */
} sightline_world_options;

/* [any] Use sightline_world_defaults; this is for languages that cannot call inline C. */
SIGHTLINE_API void sightline_world_options_init(sightline_world_options *options,
                                                size_t struct_size);

/* [any] */
static inline sightline_world_options sightline_world_defaults(uint32_t width, uint32_t height)
{
    sightline_world_options options;
    sightline_world_options_init(&options, sizeof options);
    options.width = width;
    options.height = height;
    return options;
}

/* [any] Whether this build and this processor can run that instruction set. */
SIGHTLINE_API bool sightline_simd_available(sightline_simd simd);

/* [any] */
SIGHTLINE_API sightline_status sightline_world_create(const sightline_world_options *options,
                                                      sightline_world **world);

/* [owner] Ends a step that was begun. NULL is allowed. */
SIGHTLINE_API void sightline_world_destroy(sightline_world *world);

/* [frame] The options in force, with the size, threads, job size, tag and instruction set that
 * were chosen. `options` must come from sightline_world_defaults. */
SIGHTLINE_API sightline_status sightline_world_get_options(const sightline_world *world,
                                                           sightline_world_options *options);

/* [owner] For a world with a pool of its own; SIGHTLINE_ERROR_STATE on a shared one. */
SIGHTLINE_API sightline_status sightline_world_set_threads(sightline_world *world,
                                                           uint32_t threads);

/* [owner] Bytes. A budget below what is in use stops only further growth. A spawn or edit that
 * plainly cannot fit is refused when it is queued. A queued edit cannot be withdrawn, so a step
 * that it still takes past the budget fails until the budget is raised. */
SIGHTLINE_API sightline_status sightline_world_set_budget(sightline_world *world, uint64_t bytes);

/* [owner] Applies the queued commands and makes the next frame. If it fails, the last frame is
 * still there to read, no command is lost, more can be queued, and it can be tried again. */
SIGHTLINE_API sightline_status sightline_world_step(sightline_world *world);

/* [owner] The first half of a step: returns while the workers compute. With one thread, the work
 * is done in sightline_world_end. Pair callbacks have finished on return, unless `overlap`. */
SIGHTLINE_API sightline_status sightline_world_begin(sightline_world *world);

/* One thread, after a begin that succeeded. Helps the workers, then publishes the frame or fails
 * as sightline_world_step does. */
SIGHTLINE_API sightline_status sightline_world_end(sightline_world *world);

/* [owner] Applies the queued commands and gives their deltas, without advancing the frame number,
 * any timer or the walk of the matrix. */
SIGHTLINE_API sightline_status sightline_world_refresh(sightline_world *world);

/* [owner] of each. Steps distinct worlds side by side on `pool`. Each that is on that pool splits
 * its own work only as far as its share of all the actors and sources warrants. `statuses` holds
 * `count` entries or is NULL. Returns the first failure; the other worlds have stepped all the
 * same. A list that names a world twice is SIGHTLINE_ERROR_ARGUMENT: nothing steps, and no status
 * is set. */
SIGHTLINE_API sightline_status sightline_worlds_step(sightline_pool *pool,
                                                     sightline_world *const *worlds, size_t count,
                                                     sightline_status *statuses);

/* [frame] The number of steps so far. 0 for NULL. */
SIGHTLINE_API uint64_t sightline_world_frame(const sightline_world *world);

/* [frame] A hash of the frame: the actors' ids, teams and cells, what each team sees, has
 * explored and remembers, and the visible pairs. It is kept up by the step, so reading it is
 * free, and is the same on every machine for the same commands. 0 for NULL. */
SIGHTLINE_API uint64_t sightline_world_hash(const sightline_world *world);

/* [owner] Recomputes every footprint, counter, bitmap and actor's visibility the plain way, and
 * returns SIGHTLINE_ERROR_DAMAGED if any differs. `fault`, if not NULL, then gets a static text. */
SIGHTLINE_API sightline_status sightline_world_check(sightline_world *world, const char **fault);

typedef enum sightline_phase {
    SIGHTLINE_PHASE_APPLY = 0,   /* commands and edits; ordering by place */
    SIGHTLINE_PHASE_LOOK = 1,    /* footprints and counters */
    SIGHTLINE_PHASE_MERGE = 2,   /* counters into cell and actor deltas */
    SIGHTLINE_PHASE_WALK = 3,    /* the matrix and its deltas */
    SIGHTLINE_PHASE_PUBLISH = 4, /* the fog's results into the arrays that the caller reads */
    SIGHTLINE_PHASE_COUNT = 5    /* of this release; a later one may fill in up to 8 */
} sightline_phase;

/* Of the last step or refresh that succeeded. */
typedef struct sightline_stats {
    uint64_t actors, sources; /* alive */
    uint64_t footprints_computed;
    uint64_t pairs_checked;
    uint64_t threads_used;    /* the most that any phase asked for */
    uint64_t phase_ns[8];     /* wall time, by sightline_phase */
    uint64_t serial_ns;       /* the part of that which is not split into jobs */
    uint64_t longest_jobs_ns; /* the sum, over the rounds of jobs, of each round's longest job */
} sightline_stats;

/* [frame] */
SIGHTLINE_API sightline_status sightline_world_stats(const sightline_world *world,
                                                     sightline_stats *stats);

/* Bytes that the world holds of its allocator. */
typedef struct sightline_memory {
    uint64_t total;
    uint64_t actors;  /* their columns, footprints and queued commands */
    uint64_t grids;   /* counters, fog and who stands where */
    uint64_t terrain; /* the layers of the map that this world has edited */
    uint64_t pairs;
    uint64_t frame;       /* deltas, and the workers' scratch */
    uint64_t allocations; /* calls to the allocator since the world was made */
} sightline_memory;

/* [frame] */
SIGHTLINE_API sightline_status sightline_world_memory(const sightline_world *world,
                                                      sightline_memory *memory);

#ifdef __cplusplus
}
#endif
#endif
