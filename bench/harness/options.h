/* This module holds the command line of sightline-bench. The main function parses it once, and
 * every suite reads it. */
#ifndef BENCH_HARNESS_OPTIONS_H
#define BENCH_HARNESS_OPTIONS_H

#include "cli/common/settings.h"
#include "platform/compiler.h"

typedef struct bench_options {
    const char *data;     /* This folder contains maps/ and heightmaps/. */
    world_settings given; /* Only the map, heightmap, instruction set and job size are used. */
    const char *only;     /* Only cases with this in their name run, or all if it is NULL. */
    const char *chart;    /* The sweep writes its chart to this path, unless it is NULL. */
    uint32_t frames;      /* If this is 0, each suite chooses its own number of frames. */
    bool quick, phases;
} bench_options;

extern bench_options options;

/* Parses the flags from argv[1] on. Returns false if it printed the help. */
bool options_parse(int argc, char **argv);

/* Returns how many frames to time in a case whose full run has `usual` frames. */
uint32_t options_frames(uint32_t usual);

/* Returns whether --only lets the case with this name run. */
SL_PRINTF_LIKE(1) bool options_want(const char *name_format, ...);

#endif
