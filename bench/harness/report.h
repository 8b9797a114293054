/* These functions print the lines of a suite. A missed target is only reported, but a wrong
 * answer ends the suite. */
#ifndef BENCH_HARNESS_REPORT_H
#define BENCH_HARNESS_REPORT_H

#include "harness/variant.h"

/* Prints a heading that describes the scene. */
void report_scene(const char *map_name, const bench_scene *scene);

/* Prints the time of a frame and of a move, and the hash of what was computed. */
void report_time(const char *name, double frame_ns, double move_ns, uint64_t hash);

/* Calls variants_play_interleaved, and prints each variant's time. With --phases it also prints
 * the library's phases. */
void play_and_report(variant *const *all, size_t count, uint32_t frames);

/* These three functions print a value. The last two also print whether it meets its target. */
void report_figure(const char *what, double value);
void report_at_least(const char *what, double value, double target);
void report_at_most(const char *what, double value, double target);

/* Prints that two hashes agree, or ends the suite if they differ. */
void report_same(const char *what, uint64_t hash, uint64_t other_hash);

#endif
