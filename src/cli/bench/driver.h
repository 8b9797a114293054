/* A world that is driven by a workload the way a server would drive it, and timed. */
#ifndef CLI_BENCH_DRIVER_H
#define CLI_BENCH_DRIVER_H

#include "cli/bench/frame_stats.h"
#include "cli/bench/workload.h"

typedef struct rig {
    sightline_world *world;
    sightline_actor *actors; /* by unit, which is also the actor's id */
    sightline_actor *batch;
    sightline_point *positions;
} rig;

/* Makes the world and queues the spawns. The rig is to be closed even after a failure. */
sightline_status rig_open(rig *test, const workload *load);

/* Times handing in the workload's present moves as one batch, the step, and fetching all deltas. */
sightline_status rig_frame(rig *test, const workload *load, frame_cost *cost);

/* Parts of rig_frame, for callers that step the world themselves: making the batch, which is not
 * the library's time; handing it in; and fetching the deltas, whose counts are added to `cost`. */
void rig_gather(rig *test, const workload *load);
sightline_status rig_hand_in(const rig *test, const workload *load);
sightline_status rig_fetch(const rig *test, const workload *load, frame_cost *cost);

/* Makes the workload, opens the rig, and steps the first frame. Both are then to be closed. */
sightline_status rig_start(rig *test, workload *load, const scene *wanted);

/* Advances the workload by so many frames, and adds each to `costs`. */
sightline_status rig_play(rig *test, workload *load, uint32_t frames, tally *costs);

void rig_close(rig *test);

/* What is left of a run when its world has gone. */
typedef struct rig_outcome {
    uint64_t hash;
    sightline_world_options options; /* in force; its pointers are stale */
    sightline_memory memory;
} rig_outcome;

/* A whole run: the first frame, which is not counted, and then `frames` more into `costs`. */
sightline_status rig_run(const scene *wanted, uint32_t frames, tally *costs, rig_outcome *outcome);

#endif
