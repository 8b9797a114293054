/* These functions choose the best of the trials of `sightline tune`, and print their table. */
#ifndef CLI_BENCH_TUNE_TABLE_H
#define CLI_BENCH_TUNE_TABLE_H

#include "cli/bench/frame_stats.h"

typedef struct trial {
    uint32_t threads, job_size;
    double median_ns, p99_ns;
} trial;

/* Returns a trial's parallel efficiency, relative to the trial with the same job size and the
 * fewest threads. 1 means that the speed grew in proportion to the threads. */
double trial_efficiency(const trial *trials, size_t count, size_t index);

/* Returns the index of the recommended trial. Of those whose median is within 5% of the best, it
 * has the fewest threads, and then the lowest p99. */
size_t trials_choose(const trial *trials, size_t count);

void trials_print(const trial *trials, size_t count);

#endif
