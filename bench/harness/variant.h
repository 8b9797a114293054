/* One side of a comparison. Each has its own workload, and equal scenes give equal moves. */
#ifndef BENCH_HARNESS_VARIANT_H
#define BENCH_HARNESS_VARIANT_H

#include "baselines/baseline.h"
#include "cli/bench/driver.h"
#include "platform/compiler.h"

typedef struct contender contender;

struct contender {
    char name[48];
    workload load;
    tally costs;
    uint64_t pair_hash; /* of every pair delta so far, with its frame */
    bool started;
    contender *partner; /* if not NULL, it plays each turn at the same time, on another thread */

    /* The engine: its world, and a hook for more commands, which count in the frame's time. */
    rig engine;
    void (*before_step)(contender *self);

    /* Or a baseline. */
    const baseline *method;
    void *state;
    uint32_t *slots;
    placed_unit *placed;
};

#define CONTENDERS_IN(array) (sizeof(array) / sizeof(contender *))

/* The spawns are queued and no more, so the caller can add to the first frame. */
SL_PRINTF_LIKE(2) contender *contender_engine(const scene *played, const char *name_format, ...);
contender *contender_baseline(const scene *played, const baseline *method);

/* The first frame, which is not timed. */
void contender_start(contender *self);

/* The first frame and `frames` more, none of them timed. */
void contender_warm(contender *self, uint32_t frames);

/* One more frame, added to `costs`. */
void contender_play(contender *self);

/* Plays `frames` frames of each, taking turns of a few frames, so that a change in the machine's
 * speed falls on all alike. */
void contenders_race(contender *const *all, size_t count, uint32_t frames);

/* The median frame, and that for each move of the mean frame. In nanoseconds. */
double contender_frame_ns(contender *self);
double contender_move_ns(contender *self);

/* The first one's median frame over the second's. */
double contender_ratio(contender *over, contender *under);

/* The world's state hash; a baseline's is that of its fog or of its pair deltas. */
uint64_t contender_hash(const contender *self);

/* Of the cells that each team sees; the same for the engine and a baseline that agree. */
uint64_t contender_fog_hash(const contender *self);

sightline_memory contender_memory(const contender *engine);

void contenders_destroy(contender *const *all, size_t count);

#endif
