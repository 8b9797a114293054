/* Each suite is a function that is declared here and listed in main.c. It runs in a process of
 * its own, and prints its results. */
#ifndef BENCH_SUITES_SUITES_H
#define BENCH_SUITES_SUITES_H

void suite_armies(void);
void suite_full_match(void);
void suite_targets(void);
void suite_cliffs(void);
void suite_fog(void);
void suite_small_match(void);
void suite_maps(void);
void suite_terrain(void);
void suite_open(void);
void suite_slab(void);
void suite_pairs(void);
void suite_pairs_tiled(void);
void suite_pairs_all(void);
void suite_watchers(void);
void suite_threads(void);
void suite_oversubscribed(void);
void suite_quiet(void);
void suite_lull(void);
void suite_tiled(void);
void suite_rules(void);
void suite_packets(void);
void suite_replication(void);
void suite_recording(void);
void suite_worlds(void);
void suite_idle(void);
void suite_sweep(void);

#endif
