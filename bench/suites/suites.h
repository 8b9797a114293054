/* A suite is a function here and a line in main.c. Each runs in a process of its own. */
#ifndef BENCH_SUITES_SUITES_H
#define BENCH_SUITES_SUITES_H

void suite_fog(void);
void suite_match(void);
void suite_maps(void);
void suite_terrain(void);
void suite_open(void);
void suite_slab(void);
void suite_pairs(void);
void suite_pairs_tiled(void);
void suite_pairs_all(void);
void suite_threads(void);
void suite_oversubscribed(void);
void suite_quiet(void);
void suite_lull(void);
void suite_tiled(void);
void suite_rules(void);
void suite_packets(void);
void suite_worlds(void);
void suite_idle(void);
void suite_sweep(void);

#endif
