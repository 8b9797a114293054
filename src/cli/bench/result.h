/* The result of one scene: for a person, as a row of a table, or as JSON. */
#ifndef CLI_BENCH_RESULT_H
#define CLI_BENCH_RESULT_H

#include "cli/bench/driver.h"
#include "cli/bench/projection.h"

typedef struct figures {
    const scene *played;
    tally costs;
    rig_outcome outcome;
    double peak_mb;
    bool has_projection;
    projection projected[PROJECTIONS];
} figures;

void figures_print(figures *result);

void figures_print_heading(void);
void figures_print_row(figures *result);

/* One object on one line. */
bool figures_print_json(figures *result, cli_error *error);

#endif
