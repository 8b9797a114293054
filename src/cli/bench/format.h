/* Scenes and phases in words, on standard output and without a line end. */
#ifndef CLI_BENCH_FORMAT_H
#define CLI_BENCH_FORMAT_H

#include "cli/bench/scene.h"
#include "cli/bench/frame_stats.h"

typedef struct short_text {
    char text[40];
} short_text;

/* As the flags spell them. */
short_text words_sight(sight_range sight);
const char *words_layout(layout placing);

const char *words_phase(int phase);

void words_print_scene(const scene *played);

/* The mean milliseconds of each. */
void words_print_phases(const tally *costs);

#endif
