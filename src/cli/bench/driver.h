/* A driver plays a workload on a world as a server would, and times each frame. The driver owns
 * the world and its own arrays. The caller owns the workload. */
#ifndef CLI_BENCH_DRIVER_H
#define CLI_BENCH_DRIVER_H

#include "cli/bench/frame_stats.h"
#include "cli/bench/workload.h"

typedef struct bench_driver {
    sightline_world *world;
    /* The handles are indexed by unit. */
    sightline_actor *actors;
    /* These two arrays hold the moves of one frame. */
    sightline_actor *batch;
    sightline_point *positions;
    /* If the scene has targets, each unit has a count of 0 or 1, and with 1 its nearest enemy. */
    sightline_target *targets;
    size_t *target_counts;
} bench_driver;

/* Creates the world and queues the spawns. The driver must be closed even after a failure. */
sightline_status driver_open(bench_driver *driver, const workload *load);

/* Plays and times one frame: it submits the workload's deaths and moves, steps the world, fetches
 * all deltas, and finds the targets. */
sightline_status driver_frame(bench_driver *driver, const workload *load, frame_cost *cost);

/* Runs only the timed part of driver_frame. The moves must have been prepared. */
sightline_status driver_tick(bench_driver *driver, const workload *load, frame_cost *cost);

/* These are the parts of driver_frame, for a caller that steps the world itself. Preparing the
 * batch is the game's work, so it is not timed. Fetching adds the counts of deltas to `cost`. */
void driver_prepare_moves(bench_driver *driver, const workload *load);
sightline_status driver_submit_moves(bench_driver *driver, const workload *load);
sightline_status driver_fetch_deltas(const bench_driver *driver, const workload *load,
                                     frame_cost *cost);

/* Creates the workload, opens the driver, and steps the first frame. Even after a failure, the
 * caller must close the driver and destroy the workload. */
sightline_status driver_start(bench_driver *driver, workload *load, const bench_scene *scene);

/* Plays `frames` more frames of the workload, and adds each to `stats`. */
sightline_status driver_play(bench_driver *driver, workload *load, uint32_t frames,
                             frame_stats *stats);

void driver_close(bench_driver *driver);

/* An outcome keeps the facts about a world that are reported after it is destroyed. */
typedef struct driver_outcome {
    uint64_t hash;
    /* These are the options that the world used. Their pointers are stale. */
    sightline_world_options options;
    sightline_memory memory;
} driver_outcome;

/* Plays a scene from start to end. The first frame is not timed, and `frames` more go into
 * `stats`. */
sightline_status driver_run(const bench_scene *scene, uint32_t frames, frame_stats *stats,
                            driver_outcome *outcome);

#endif
