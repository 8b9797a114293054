/* A projection estimates the time of a frame on more cores than this machine has. */
#ifndef CLI_BENCH_PROJECTION_H
#define CLI_BENCH_PROJECTION_H

#include "cli/bench/scene.h"

enum { PROJECTIONS = 3 };

typedef struct projection {
    uint32_t cores;
    double frame_ns;
} projection;

/* Projects the scene onto 8, 16 and 64 cores. The library splits its work by the number of
 * threads, so this plays `frames` frames on a pool of each size, and runs and times every job on
 * the calling thread. */
sightline_status project_scene(const bench_scene *scene, uint32_t frames,
                               projection results[PROJECTIONS]);

#endif
