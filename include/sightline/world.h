/* A world is one match: a grid, its teams and its actors. This header creates, steps and inspects
 * worlds. Commands from the other headers are queued, and a step applies them all at once to make
 * the next frame. The caller owns the world, and the world owns every array that it returns. */
#ifndef SIGHTLINE_WORLD_H
#define SIGHTLINE_WORLD_H

#include <sightline/common.h>
#include <sightline/map.h>
#include <sightline/pool.h>
#include <sightline/senses.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The instruction set changes only the speed, and never a result. AUTO chooses the best one that
 * the processor has, and SCALAR uses no vector instructions. */
typedef enum sightline_simd {
    SIGHTLINE_SIMD_AUTO = 0,
    SIGHTLINE_SIMD_SCALAR = 1,
    SIGHTLINE_SIMD_AVX2 = 2,
    SIGHTLINE_SIMD_NEON = 3
} sightline_simd;

typedef struct sightline_world_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */

    /* The members from here to `tracked_contacts` are the rules of the match, which a save stores.
     */

    uint32_t width, height; /* Without a map, the grid is flat and has this size in cells. */
    uint32_t teams;         /* Teams are numbered from 0. The default count is 2. */
    sightline_map *map;     /* The map is optional. The world takes its own reference to it. */
    double cell_size;       /* A cell is this many world units wide. The default is 1. */
    /* Cell (0, 0) starts at this point, which may be up to 2^36 cells from (0, 0), the default. */
    sightline_point origin;
    sightline_model model; /* The default model is SIGHTLINE_MODEL_LEVELS. */
    /* In the OPEN and LEVELS models, a viewer sees ground up to this much higher than its own. The
     * range is 0 to 65535, and the default is 0. */
    uint32_t tolerance;
    /* In the TERRAIN model, a line of sight aims this far above the target's ground. The range is 0
     * to 65535, and the default is 0. */
    uint32_t target_height;
    /* Every handle holds this tag, from 1 to 65535, so that a handle of another world is refused. 0
     * picks a random tag, which two worlds share one time in 65,535. Set it if lockstep peers
     * compare handles, or if two saves of one game must be the same bytes. */
    uint32_t handle_tag;
    sightline_sense senses[SIGHTLINE_MAX_SENSES]; /* senses.h lists the default senses. */
    /* If this is set, a contact has a wire id while it lasts, so that a client can follow it and
     * order an attack on it. By default a client gets only the cells of its contacts. */
    bool tracked_contacts;

    /* The remaining members say how the world runs. None changes a delta or a hash, and a load
     * takes them from its caller. */

    /* The timeline tells clients which run of a match a packet belongs to, and decides the new wire
     * ids. Leave it 0: a new world then has timeline 0, and each load draws its own by chance. A
     * test that needs equal bytes sets it. A load that repeats a timeline gives out the same ids
     * again, and a view that is further along that timeline refuses its packets. */
    uint32_t timeline;
    /* A shared pool must outlive the world. With NULL, the world creates a pool of its own. */
    sightline_pool *pool;
    /* The world's own pool has this many threads, including the caller. 0 means
     * sightline_default_threads(). */
    uint32_t threads;
    uint32_t lanes;    /* sightline_lane_move can use this many lanes. The default is 0. */
    uint32_t job_size; /* One job computes this many footprints of radius 12. 0 means 64. */
    sightline_simd simd;
    sightline_allocator allocator;
    /* A call that would take the world past this many bytes returns SIGHTLINE_ERROR_BUDGET. A
     * shared map and the pool do not count. The default is 4 GiB. */
    uint64_t memory_budget;
    /* The world allocates room for this many actors and sources when it is created. That room, and
     * the queue of commands, still grow on demand. */
    uint32_t actor_capacity;
    /* If this is set, every team's fog is allocated for the whole map when the world is created.
     * Otherwise each part is allocated when the team first sees it. */
    bool reserve_grids;
    bool time_jobs; /* If this is set, steps measure sightline_stats.longest_jobs_ns. */
} sightline_world_options;

/* [any] Fills `*options` with the defaults, for languages that cannot call the inline
 * sightline_world_defaults. `struct_size` must be sizeof *options; any other size gives options
 * that every call refuses. */
SIGHTLINE_API void sightline_world_options_init(sightline_world_options *options,
                                                size_t struct_size);

/* [any] Returns the default options for a flat, empty grid of that many cells. The size is ignored
 * if `map` is then set. */
static inline sightline_world_options sightline_world_defaults(uint32_t width, uint32_t height)
{
    sightline_world_options options;
    sightline_world_options_init(&options, sizeof options);
    options.width = width;
    options.height = height;
    return options;
}

/* [any] Returns whether this build and this processor can run the instruction set. */
SIGHTLINE_API bool sightline_simd_available(sightline_simd simd);

/* [any] Creates a world, which the caller must destroy with sightline_world_destroy. Nothing is
 * visible until the first step. */
SIGHTLINE_API sightline_status sightline_world_create(const sightline_world_options *options,
                                                      sightline_world **world);

/* [owner] Frees the world. If a step was begun, this call ends it first. `world` may be NULL. */
SIGHTLINE_API void sightline_world_destroy(sightline_world *world);

/* [frame] Gets the options in force, with the size, thread count, job size, handle tag and
 * instruction set that the library chose. A timeline that was drawn stays 0, so that a load with
 * these options draws another. `map` is valid as long as the world. `*options` must come from
 * sightline_world_defaults. */
SIGHTLINE_API sightline_status sightline_world_get_options(const sightline_world *world,
                                                           sightline_world_options *options);

/* [owner] Changes the thread count of the world's own pool. It returns SIGHTLINE_ERROR_STATE if the
 * world is on a shared pool. */
SIGHTLINE_API sightline_status sightline_world_set_threads(sightline_world *world,
                                                           uint32_t threads);

/* [owner] Changes the memory budget. A budget below the bytes in use only stops further growth. A
 * spawn, source or edit is refused when it is queued, if the next step may have no room for it. */
SIGHTLINE_API sightline_status sightline_world_set_budget(sightline_world *world, uint64_t bytes);

/* [owner] Applies the queued commands and makes the next frame. If the step fails, the last frame
 * is still readable and no command is lost. The caller can queue more commands, or discard them
 * all, and try again. */
SIGHTLINE_API sightline_status sightline_world_step(sightline_world *world);

/* [owner] Drops every command since the last frame, including those of steps that failed, and frees
 * the memory that the world is not using. It cannot fail for lack of memory, and the last frame is
 * unchanged. If a removal is dropped, its actor or source accepts commands again. If a spawn is
 * dropped, it counts as removed. Step or refresh before the next sightline_world_save. */
SIGHTLINE_API sightline_status sightline_world_discard(sightline_world *world);

/* [owner] Begins a step with the commands queued so far, and returns while the workers compute it.
 * With one thread, sightline_world_end does the work. If the matrix has callbacks and
 * sightline_pair_options.overlap is not set, this call computes the whole step instead, and
 * sightline_world_end only publishes it. */
SIGHTLINE_API sightline_status sightline_world_begin(sightline_world *world);

/* Ends the step: it helps the workers with what is left, and then publishes the frame or fails as
 * sightline_world_step does. Call it from one thread, after sightline_world_begin has succeeded. */
SIGHTLINE_API sightline_status sightline_world_end(sightline_world *world);

/* [owner] Applies the queued commands and reports their deltas as a step does, but advances neither
 * the frame number, nor any timer, nor the walk of a matrix that has a store. */
SIGHTLINE_API sightline_status sightline_world_refresh(sightline_world *world);

/* [owner] Steps `count` worlds in parallel on `pool`. The caller must be the owner of each. A world
 * that uses this pool splits its own work over threads in proportion to its part of all the actors
 * and sources.
 *
 * The call returns the first failure, and the other worlds step regardless. `statuses` is NULL, or
 * receives one status for each world. If `worlds` names a world twice, the call returns
 * SIGHTLINE_ERROR_ARGUMENT, steps nothing and sets no status. */
SIGHTLINE_API sightline_status sightline_worlds_step(sightline_pool *pool,
                                                     sightline_world *const *worlds, size_t count,
                                                     sightline_status *statuses);

/* [frame] Returns the number of steps so far, or 0 for NULL. */
SIGHTLINE_API uint64_t sightline_world_frame(const sightline_world *world);

/* [frame] Returns a hash of the frame, or 0 for NULL. It covers the actors' ids, teams and cells,
 * what each team sees, has explored and remembers, the overrides, and the matrix's visible pairs
 * and watchers. The same commands give the same hash on every machine. The step maintains it, so
 * reading it costs nothing. */
SIGHTLINE_API uint64_t sightline_world_hash(const sightline_world *world);

/* [owner] Recomputes every footprint, counter, bitmap and actor's visibility with slow reference
 * code, and returns SIGHTLINE_ERROR_DAMAGED if any differs from the world's. `*fault` then points
 * to a static description, unless `fault` is NULL. */
SIGHTLINE_API sightline_status sightline_world_check(sightline_world *world, const char **fault);

/* A step runs these phases in order. */
typedef enum sightline_phase {
    SIGHTLINE_PHASE_APPLY = 0,   /* This phase applies commands and edits, and indexes actors. */
    SIGHTLINE_PHASE_LOOK = 1,    /* This phase computes footprints and updates the counters. */
    SIGHTLINE_PHASE_MERGE = 2,   /* This phase turns counters into cell and actor deltas. */
    SIGHTLINE_PHASE_WALK = 3,    /* This phase updates the matrix and its deltas. */
    SIGHTLINE_PHASE_PUBLISH = 4, /* This phase writes the arrays that the caller reads. */
    SIGHTLINE_PHASE_COUNT = 5    /* A later release may have up to 8 phases. */
} sightline_phase;

/* These statistics describe the last step or refresh that succeeded. */
typedef struct sightline_stats {
    uint64_t actors, sources; /* These count the actors and sources that are alive. */
    uint64_t actors_off_map;  /* A count that is too high reveals a wrong origin or cell size. */
    uint64_t footprints_computed;
    uint64_t pairs_checked;
    uint64_t threads_used; /* No phase asked for more threads than this. */
    uint64_t phase_ns[8];  /* This is the wall time of each sightline_phase. */
    /* This much of the wall time was outside the loops that were split among several threads. With
     * one thread, that is all of it. */
    uint64_t serial_ns;
    uint64_t longest_jobs_ns; /* With `time_jobs`, this sums the longest job of each such loop. */
} sightline_stats;

/* [frame] Gets the work and the time of the last step or refresh. */
SIGHTLINE_API sightline_status sightline_world_stats(const sightline_world *world,
                                                     sightline_stats *stats);

/* These are the bytes that the world has allocated, in total and by use. */
typedef struct sightline_memory {
    uint64_t total;
    uint64_t actors;      /* This counts actor records, footprints and queued commands. */
    uint64_t grids;       /* This counts counters, fog and the spatial index. */
    uint64_t terrain;     /* This counts the layers of the map that this world has edited. */
    uint64_t pairs;       /* This counts the visibility matrix. */
    uint64_t frame;       /* This counts deltas and the workers' scratch memory. */
    uint64_t allocations; /* This is the number of allocations since the world was created. */
} sightline_memory;

/* [frame] Gets the memory that the world is using. */
SIGHTLINE_API sightline_status sightline_world_memory(const sightline_world *world,
                                                      sightline_memory *memory);

#ifdef __cplusplus
}
#endif
#endif
