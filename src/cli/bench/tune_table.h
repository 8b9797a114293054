/* The table of `sightline tune`, and the choice that is made from it. */
#ifndef CLI_BENCH_TUNE_TABLE_H
#define CLI_BENCH_TUNE_TABLE_H

#include "cli/bench/frame_stats.h"

typedef struct trial {
    uint32_t threads, job_size;
    double median_ns, p99_ns;
} trial;

/* Against the trial of the same job size with the fewest threads: 1 is a speed-up in proportion. */
double trial_efficiency(const trial *all, size_t count, size_t index);

/* Of those whose median is within 5% of the best: the fewest threads, and then the least p99. */
size_t trials_choose(const trial *all, size_t count);

void trials_print(const trial *all, size_t count);

#endif
