/* These functions measure how far a frame's work can be divided, and estimate its time on more
 * cores than this machine has. The library splits its work by the number of threads, so they play
 * the scene on a large pool whose jobs all run on the calling thread, and are timed. */
#ifndef CLI_BENCH_PROJECTION_H
#define CLI_BENCH_PROJECTION_H

#include "cli/bench/scene.h"

enum { PROJECTIONS = 3 };

/* A frame profile divides the time of a frame on one thread. A round is one parallel loop. */
typedef struct frame_profile {
    uint32_t cores;         /* The work was split for this many cores. */
    double serial_ns;       /* This time is outside the rounds of several jobs. */
    double jobs_ns;         /* This is the time of those rounds. */
    double longest_jobs_ns; /* This part of `jobs_ns` sums the longest job of each round. */
} frame_profile;

/* Estimates the time of a frame on the profile's cores. The serial time stays as it is. The jobs'
 * time is divided evenly, but is no less than that of the longest jobs. */
double profile_projected_ns(const frame_profile *profile);

/* Returns all the work, divided by the serial time plus the longest jobs. No number of cores can
 * speed the frame up by more than this. */
double profile_parallelism(const frame_profile *profile);

/* Profiles the scene for 8, 16 and 64 cores, each by the medians of `frames` frames, or of 15
 * if that is fewer. */
sightline_status project_scene(const bench_scene *scene, uint32_t frames,
                               frame_profile results[PROJECTIONS]);

#endif
