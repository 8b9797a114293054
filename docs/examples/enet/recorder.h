/* This module records the match to files, which `sightline run --replay` opens. A recording that
 * fails is logged, and the match goes on without it. */
#ifndef EXAMPLE_RECORDER_H
#define EXAMPLE_RECORDER_H

#include <stdio.h>

#include <sightline/sightline.h>

/* A recorder starts as all zero. */
typedef struct recorder {
    FILE *file;     /* The file is NULL while nothing is recorded. */
    unsigned count; /* This many recordings have been started. */
} recorder;

/* Records the world to `path`, or does nothing if that is NULL. The second recording goes to
 * `path`.2, and so on. */
void recorder_start(recorder *self, sightline_world *world, const char *path);

/* Closes a recording that has failed. Call it after each step. */
void recorder_check(recorder *self, sightline_world *world);

/* Call this before the world is destroyed. */
void recorder_stop(recorder *self, sightline_world *world);

#endif
