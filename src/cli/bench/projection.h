/* What a frame would take on more cores than this machine has. */
#ifndef CLI_BENCH_PROJECTION_H
#define CLI_BENCH_PROJECTION_H

#include "cli/bench/scene.h"

enum { PROJECTIONS = 3 };

typedef struct projection {
    uint32_t cores;
    double frame_ns;
} projection;

/* For 8, 16 and 64 cores. The engine cuts its work by the number of threads, so this plays a few
 * frames on a pool of each size, with every job run and timed on the calling thread. */
sightline_status project_scene(const scene *played, uint32_t frames, projection all[PROJECTIONS]);

#endif
