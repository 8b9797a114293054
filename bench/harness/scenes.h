/* These functions define the scenes that several suites play. Each scene uses one thread, and
 * borrows its map. */
#ifndef BENCH_HARNESS_SCENES_H
#define BENCH_HARNESS_SCENES_H

#include "cli/bench/driver.h"
#include "harness/maps.h"

/* Returns a workload with its default sight, in 8 teams. */
bench_scene scene_game(const bench_map *map, workload_kind kind, uint32_t units);

/* Turns the matrix on for enemies only. Size and stealth count in the full match. */
void scene_keep_enemy_pairs(bench_scene *scene, uint32_t response);

/* A crowd has 8 teams with sight 12 in the `levels` model, and every unit moves in each
 * frame. */
bench_scene scene_crowd(const bench_map *map, uint32_t units);

/* A small match has 200 units in 2 teams with sight 12, and a tenth of them move. It is meant for
 * bench_map_plateaus(128). */
bench_scene scene_small_match(const bench_map *map);

/* Returns the peak resident memory, in MB, of a process that plays only this scene. That process
 * starts as a copy of the caller, so call this before the suite allocates anything but the map. */
double scene_peak_mb(const bench_scene *scene, uint32_t frames);

#endif
