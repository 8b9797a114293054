/* A timeline cuts the time of one frame, whose jobs all run on one thread, into intervals: one for
 * each job or batch, and one for the serial work before and after each round. It starts zeroed, and
 * owns its array. */
#ifndef CLI_BENCH_TIMELINE_H
#define CLI_BENCH_TIMELINE_H

#include <sightline/profiler.h>

typedef struct timeline_interval {
    uint64_t ns;
    uint32_t jobs_in_round; /* This is 0 between rounds. */
} timeline_interval;

typedef struct timeline {
    timeline_interval *intervals;
    size_t count, capacity;
    /* The interval that is being recorded began at this time, and has this `jobs_in_round`. */
    uint64_t start_ns;
    uint32_t jobs_in_round;
    bool out_of_memory;
} timeline;

typedef struct timeline_totals {
    uint64_t serial_ns;       /* This includes the rounds of one job. */
    uint64_t jobs_ns;         /* This is the time of the other rounds. */
    uint64_t longest_jobs_ns; /* This sums the longest job of each of them. */
} timeline_totals;

/* Empties the timeline, and begins its first interval. */
void timeline_start(timeline *self);

/* Ends an interval and begins the next. */
void timeline_mark(timeline *self, uint32_t jobs_in_round);

/* Returns a profiler that marks the start of each job or batch, and the end of each round. */
sightline_profiler timeline_profiler(timeline *self);

/* Ends the last interval. Returns false if memory ran out since the start. */
bool timeline_stop(timeline *self);

/* Gives each interval of `fastest` the shorter of its own time and that in a recording of the same
 * frame. If `fastest` is empty or was cut differently, the two timelines are swapped instead. */
void timeline_keep_fastest(timeline *fastest, timeline *recording);

timeline_totals timeline_sum(const timeline *self);

void timeline_destroy(timeline *self);

#endif
