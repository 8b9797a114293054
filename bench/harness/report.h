/* The lines that suites print. A missed target is a result; a wrong answer ends the suite. */
#ifndef BENCH_HARNESS_REPORT_H
#define BENCH_HARNESS_REPORT_H

#include "harness/variant.h"

/* A heading that states the scene. */
void report_scene(const char *ground_name, const scene *played);

/* A time for a frame and for a move, beside the hash of what was computed. */
void report_time(const char *name, double frame_ns, double move_ns, uint64_t hash);

/* Runs contenders_race, and prints each one's time; with --phases, the engine's phases too. */
void report_race(contender *const *all, size_t count, uint32_t frames);

void report_figure(const char *what, double value);
void report_at_least(const char *what, double value, double target);
void report_at_most(const char *what, double value, double target);

void report_same(const char *what, uint64_t hash, uint64_t other_hash);

#endif
