/* A variant is one side of a comparison: the library with some options, or a baseline. Each
 * variant owns its workload, and equal scenes give equal moves. The caller frees variants with
 * variants_destroy. */
#ifndef BENCH_HARNESS_VARIANT_H
#define BENCH_HARNESS_VARIANT_H

#include "baselines/baseline.h"
#include "baselines/target_finder.h"
#include "cli/bench/driver.h"
#include "platform/compiler.h"

typedef struct variant variant;

struct variant {
    char name[48];
    workload load;
    frame_stats stats;
    uint64_t pair_hash;   /* This hash covers every pair delta so far, with its frame. */
    uint64_t sight_hash;  /* This hash covers every sight delta so far, with its frame. */
    uint64_t sight_count; /* This counts those deltas, apart from the first frame's. */
    /* This hash covers the distance to every unit's target in every frame so far. */
    uint64_t target_hash;
    bool started;
    /* If there is a partner, it plays each turn at the same time on another thread. */
    variant *partner;

    /* A variant of the library, which the suites call the engine, uses these members.
     * `before_step` may be NULL. It can give more commands, and its time counts in the frame's. */
    bench_driver driver;
    void (*before_step)(variant *self);

    /* A baseline uses these members instead. `method` is NULL for the library. */
    const baseline *method;
    void *state;
    uint32_t *slots;
    placed_unit *placed;

    /* A target finder uses `state` and these members. If it reads the fog, it also has a driver,
     * whose time is not counted. */
    const target_finder *finder;
    sightline_point *positions;
    uint32_t *targets;
};

#define VARIANT_COUNT(array) (sizeof(array) / sizeof(variant *))

/* Creates a variant of the library. The spawns are only queued, so the caller can add commands
 * to the first frame. */
SL_PRINTF_LIKE(2) variant *variant_engine(const bench_scene *scene, const char *name_format, ...);
variant *variant_baseline(const bench_scene *scene, const baseline *method);
variant *variant_finder(const bench_scene *scene, const target_finder *finder);

/* Plays the first frame without timing it, unless it has been played. */
void variant_start(variant *self);

/* Plays the first frame and `frames` more, without timing them. */
void variant_warm(variant *self, uint32_t frames);

/* Plays one more frame, adds it to `stats`, and returns its nanoseconds. */
double variant_play(variant *self);

/* Plays `frames` frames of each variant. They take turns of a few frames, so that a change in
 * the machine's speed affects all alike. */
void variants_play_interleaved(variant *const *all, size_t count, uint32_t frames);

/* These two functions return the nanoseconds of the median frame, and that time divided by the
 * mean number of moves. */
double variant_frame_ns(variant *self);
double variant_move_ns(variant *self);

/* Returns the first variant's median frame time divided by the second's. */
double variant_ratio(variant *numerator, variant *denominator);

/* Returns the world's state hash. For a baseline it returns the hash of its fog, or else of its
 * pair and sight deltas. For a target finder it returns `target_hash`. */
uint64_t variant_hash(const variant *self);

/* Returns a hash of the cells that each team sees. It is equal for the library and a baseline if
 * they agree. */
uint64_t variant_fog_hash(const variant *self);

sightline_memory variant_memory(const variant *engine);

void variants_destroy(variant *const *all, size_t count);

#endif
