/* These functions print the result of one scene to standard output: as text, as a row of a
 * table, or as JSON. A result borrows its scene, and the caller destroys its `stats`. */
#ifndef CLI_BENCH_RESULT_H
#define CLI_BENCH_RESULT_H

#include "cli/bench/driver.h"
#include "cli/bench/projection.h"

typedef struct bench_result {
    const bench_scene *scene;
    frame_stats stats;
    driver_outcome outcome;
    double peak_mb;
    bool has_projection;
    frame_profile projected[PROJECTIONS];
} bench_result;

void result_print(bench_result *result);

void result_print_heading(void);
void result_print_row(bench_result *result);

/* Prints one JSON object on one line. */
bool result_print_json(bench_result *result, cli_error *error);

#endif
