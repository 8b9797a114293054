/* A frame_stats collects the times and counts of a benchmark's frames, and computes statistics
 * from them. It starts zeroed, and owns its arrays of samples. */
#ifndef CLI_BENCH_FRAME_STATS_H
#define CLI_BENCH_FRAME_STATS_H

#include <sightline/sightline.h>

typedef struct frame_cost {
    uint64_t ns;         /* This is the time of the whole frame. */
    uint64_t submit_ns;  /* This part of `ns` is spent submitting the moves. */
    uint64_t targets_ns; /* This part of `ns` is spent finding the targets. */
    uint64_t phase_ns[SIGHTLINE_PHASE_COUNT];
    uint64_t serial_ns; /* sightline_stats defines this time. */
    uint64_t moves;     /* This counts the units that changed cell. */
    uint64_t targets_found;
    uint64_t cells_changed, actors_changed, pairs_changed;
    uint64_t pairs_checked;
} frame_cost;

typedef struct frame_stats {
    frame_cost sum;
    uint64_t most_pairs_checked;
    /* These hold one sample for each frame, in no order. */
    uint64_t *frame_ns, *walk_ns, *targets_ns;
    size_t frames, capacity;
} frame_stats;

sightline_status frame_stats_add(frame_stats *stats, const frame_cost *cost);

/* Returns a percentile of the samples by the nearest-rank method, or 0 if there are none. It sorts
 * the samples. */
double percentile(uint64_t *samples, size_t count, size_t percent);

/* These four functions return the time of one frame in nanoseconds, or 0 if there are no
 * frames. They reorder the samples. */
double frame_stats_median(frame_stats *stats);
double frame_stats_p99(frame_stats *stats);
double frame_stats_walk_median(frame_stats *stats);
double frame_stats_targets_median(frame_stats *stats);

/* Divides `sum`, which is a member of `stats->sum`, by the number of frames. */
double frame_stats_mean(const frame_stats *stats, uint64_t sum);

/* Returns part / whole, or 0 if `whole` is 0. */
double ratio_or_zero(uint64_t part, uint64_t whole);

/* Returns the fraction of the step's time that is not split among threads. */
double frame_stats_serial_fraction(const frame_stats *stats);

void frame_stats_destroy(frame_stats *stats);

#endif
