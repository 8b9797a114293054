/* The command line of the benchmarks, which is set once and read by every suite. */
#ifndef BENCH_HARNESS_OPTIONS_H
#define BENCH_HARNESS_OPTIONS_H

#include "cli/common/settings.h"
#include "platform/compiler.h"

typedef struct bench_options {
    const char *data;     /* a folder with maps/ and heightmaps/ */
    world_settings given; /* the map, heightmap, instruction set and job size */
    const char *only;     /* NULL for every case */
    const char *chart;    /* where the sweep draws, or NULL */
    uint32_t frames;      /* 0 leaves it to each suite */
    bool quick, phases;
} bench_options;

extern bench_options options;

/* Skips argv[0]. Returns false after printing the help. */
bool options_parse(int argc, char **argv);

/* The frames to time where a full run takes `usual`. */
uint32_t options_frames(uint32_t usual);

/* Whether --only lets the case of this name run. */
SL_PRINTF_LIKE(1) bool options_want(const char *name_format, ...);

#endif
