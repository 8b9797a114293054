/* What frames cost, added up. */
#ifndef CLI_BENCH_FRAME_STATS_H
#define CLI_BENCH_FRAME_STATS_H

#include <sightline/sightline.h>

typedef struct frame_cost {
    uint64_t ns;         /* the whole frame */
    uint64_t hand_in_ns; /* the part of it before the step */
    uint64_t phase_ns[SIGHTLINE_PHASE_COUNT];
    uint64_t serial_ns, longest_jobs_ns; /* as in sightline_stats */
    uint64_t moves;
    uint64_t cells_changed, actors_changed, pairs_changed;
    uint64_t pairs_checked;
} frame_cost;

/* All zero is empty. */
typedef struct tally {
    frame_cost sum;
    uint64_t most_pairs_checked;
    uint64_t *frame_ns, *walk_ns; /* of each frame, in no order */
    size_t frames, capacity;
} tally;

sightline_status tally_add(tally *costs, const frame_cost *cost);

/* Times of one frame, in nanoseconds; 0 without frames. These reorder the samples. */
double tally_median(tally *costs);
double tally_p99(tally *costs);
double tally_walk_median(tally *costs);

/* One of `costs->sum`, for the mean frame. */
double tally_mean(const tally *costs, uint64_t sum);

/* 0 where the whole is 0. */
double tally_ratio(uint64_t part, uint64_t whole);

/* Of the step: the share that is not split into jobs. */
double tally_serial_share(const tally *costs);

/* The mean frame on `cores` cores, from frames whose jobs one thread ran with time_jobs: the serial
 * part stays, and the jobs divide evenly but end no sooner than the longest of each round. Jobs
 * take `hand_in_share` of handing in the moves. */
double tally_project(const tally *costs, double hand_in_share, uint32_t cores);

void tally_destroy(tally *costs);

#endif
