/* The scenes that several suites play, on one thread. */
#ifndef BENCH_HARNESS_SCENES_H
#define BENCH_HARNESS_SCENES_H

#include "cli/bench/driver.h"
#include "harness/maps.h"

/* 8 teams, sight 12, `levels`, all moving. */
scene scene_crowd(const named_terrain *ground, uint32_t units);

/* 200 units in 2 teams, sight 12, a tenth moving; for ground_plateaus(128). */
scene scene_match(const named_terrain *ground);

/* The peak resident memory of a process that plays just this scene, in MB. Call it before the
 * suite makes anything but the ground: the process begins as a copy of the caller. */
double scene_peak_mb(const scene *played, uint32_t frames);

#endif
