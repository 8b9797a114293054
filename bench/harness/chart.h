/* This module draws a grid of small line charts with logarithmic axes, as an SVG file. A chart
 * is a plain value that borrows its strings. */
#ifndef BENCH_HARNESS_CHART_H
#define BENCH_HARNESS_CHART_H

#include <stddef.h>

enum { CHART_ROWS = 3, CHART_COLUMNS = 4, CHART_LINES = 4, CHART_POINTS = 12 };

typedef struct chart_line {
    double x[CHART_POINTS], y[CHART_POINTS]; /* Every value must be above 0. */
    size_t count;
} chart_line;

/* The strings are not escaped, so they must contain no markup. */
typedef struct chart {
    const char *title;
    const char *rows[CHART_ROWS], *columns[CHART_COLUMNS], *legend[CHART_LINES];
    chart_line lines[CHART_ROWS][CHART_COLUMNS][CHART_LINES];
} chart;

void chart_write(const chart *figure, const char *path);

#endif
