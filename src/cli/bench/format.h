/* These functions format scenes and phase times for `sightline bench` and the benchmark suites.
 * Those that print write to standard output, without a newline. */
#ifndef CLI_BENCH_FORMAT_H
#define CLI_BENCH_FORMAT_H

#include "cli/bench/frame_stats.h"
#include "cli/bench/scene.h"

typedef struct short_text {
    char text[40];
} short_text;

/* These three functions give a value as its command-line flag spells it. */
short_text format_sight(sight_range sight);
const char *workload_name(workload_kind workload);
const char *targets_name(target_eyes targets);

/* Returns the name of the layout if the units wander, and otherwise that of the workload. */
const char *arrangement_name(const bench_scene *scene);

const char *phase_name(int phase);

void print_scene(const bench_scene *scene);

/* Prints the mean milliseconds of each phase. */
void print_phases(const frame_stats *stats);

#endif
