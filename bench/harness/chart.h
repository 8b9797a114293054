/* A grid of small line charts with logarithmic axes, as SVG. */
#ifndef BENCH_HARNESS_CHART_H
#define BENCH_HARNESS_CHART_H

#include <stddef.h>

enum { CHART_ROWS = 3, CHART_COLUMNS = 4, CHART_LINES = 4, CHART_POINTS = 12 };

typedef struct chart_line {
    double x[CHART_POINTS], y[CHART_POINTS]; /* above 0 */
    size_t count;
} chart_line;

/* The texts are written as they are, so they must hold no markup. */
typedef struct chart {
    const char *title;
    const char *rows[CHART_ROWS], *columns[CHART_COLUMNS], *legend[CHART_LINES];
    chart_line lines[CHART_ROWS][CHART_COLUMNS][CHART_LINES];
} chart;

void chart_write(const chart *drawing, const char *path);

#endif
