#include "harness/chart.h"

#include "cli/common/output.h"
#include "harness/fatal.h"

#include <math.h>

/* These sizes are in pixels. */
enum { LEFT = 90, TOP = 70, BOTTOM = 30, PANEL_WIDTH = 190, PANEL_HEIGHT = 140, GAP = 30 };

static const char *const COLOURS[CHART_LINES] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7"};

/* The ends of an axis are stored as base-10 logarithms. */
typedef struct log_range {
    double min, max;
} log_range;

typedef struct panel {
    double left, top;
    log_range x, y;
} panel;

static void widen(log_range *range, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        range->min = fmin(range->min, log10(values[i]));
        range->max = fmax(range->max, log10(values[i]));
    }
}

/* Places a panel and chooses its axes. The panels of a row have the same y axis, so that they
 * can be compared by eye. */
static panel lay_out(const chart *figure, int row, int column)
{
    panel area = {LEFT + column * (PANEL_WIDTH + GAP),
                  TOP + row * (PANEL_HEIGHT + GAP),
                  {INFINITY, -INFINITY},
                  {INFINITY, -INFINITY}};
    for (int line = 0; line < CHART_LINES; line++) {
        const chart_line *own = &figure->lines[row][column][line];
        widen(&area.x, own->x, own->count);
        for (int other = 0; other < CHART_COLUMNS; other++) {
            widen(&area.y, figure->lines[row][other][line].y,
                  figure->lines[row][other][line].count);
        }
    }
    area.y = (log_range){floor(area.y.min), floor(area.y.max) + 1};
    return area;
}

static double pixel_x(const panel *area, double value)
{
    return area->left + PANEL_WIDTH * (log10(value) - area->x.min) / (area->x.max - area->x.min);
}

static double pixel_y(const panel *area, double value)
{
    return area->top + PANEL_HEIGHT * (area->y.max - log10(value)) / (area->y.max - area->y.min);
}

static void draw_text(FILE *file, double x, double y, const char *anchor, const char *text)
{
    fprintf(file, "<text x='%.0f' y='%.0f' text-anchor='%s'>%s</text>\n", x, y, anchor, text);
}

static void draw_number(FILE *file, double x, double y, const char *anchor, double value)
{
    char text[32];
    if (value >= 1e6) {
        snprintf(text, sizeof text, "%gM", value / 1e6);
    } else if (value >= 1e3) {
        snprintf(text, sizeof text, "%gk", value / 1e3);
    } else {
        snprintf(text, sizeof text, "%g", value);
    }
    draw_text(file, x, y, anchor, text);
}

static void draw_scales(FILE *file, const panel *area, const chart_line *ticks, bool leftmost)
{
    for (int power = (int)area->y.min; power <= (int)area->y.max; power++) {
        double y = pixel_y(area, pow(10, power));
        fprintf(file, "<path d='M%.0f %.0fh%d' stroke='#ddd'/>\n", area->left, y, PANEL_WIDTH);
        if (leftmost) {
            draw_number(file, area->left - 6, y + 4, "end", pow(10, power));
        }
    }
    double next_label_x = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        double x = pixel_x(area, ticks->x[i]);
        if (x < next_label_x) {
            continue;
        }
        draw_number(file, x, area->top + PANEL_HEIGHT + 14, "middle", ticks->x[i]);
        next_label_x = x + 22;
    }
}

static void draw_panel(FILE *file, const chart *figure, int row, int column)
{
    panel area = lay_out(figure, row, column);
    if (area.x.min >= area.x.max) {
        return;
    }
    const chart_line *lines = figure->lines[row][column];
    const chart_line *longest = lines;
    for (int line = 1; line < CHART_LINES; line++) {
        longest = lines[line].count > longest->count ? &lines[line] : longest;
    }
    draw_scales(file, &area, longest, column == 0);
    for (int line = 0; line < CHART_LINES; line++) {
        fprintf(file, "<polyline fill='none' stroke='%s' stroke-width='1.5' points='",
                COLOURS[line]);
        for (size_t i = 0; i < lines[line].count; i++) {
            fprintf(file, "%.1f,%.1f ", pixel_x(&area, lines[line].x[i]),
                    pixel_y(&area, lines[line].y[i]));
        }
        fputs("'/>\n", file);
    }
    if (column == 0) {
        draw_text(file, 8, area.top + PANEL_HEIGHT / 2.0, "start", figure->rows[row]);
    }
    if (row == CHART_ROWS - 1) {
        draw_text(file, area.left + PANEL_WIDTH / 2.0, area.top + PANEL_HEIGHT + 34, "middle",
                  figure->columns[column]);
    }
}

static void draw_chart(FILE *file, const chart *figure)
{
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='11'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='24' font-size='14'>%s</text>\n",
            LEFT + CHART_COLUMNS * (PANEL_WIDTH + GAP),
            TOP + CHART_ROWS * (PANEL_HEIGHT + GAP) + BOTTOM, LEFT, figure->title);
    for (int line = 0; line < CHART_LINES && figure->legend[line]; line++) {
        int x = LEFT + line * (PANEL_WIDTH + GAP);
        fprintf(file, "<path d='M%d 44h20' stroke='%s' stroke-width='2'/>\n", x, COLOURS[line]);
        draw_text(file, x + 26, 48, "start", figure->legend[line]);
    }
    for (int row = 0; row < CHART_ROWS; row++) {
        for (int column = 0; column < CHART_COLUMNS; column++) {
            draw_panel(file, figure, row, column);
        }
    }
    fputs("</svg>\n", file);
}

void chart_write(const chart *figure, const char *path)
{
    output_file file = {0};
    cli_error error = {0};
    if (output_open(&file, path, &error)) {
        draw_chart(file.stream, figure);
        output_commit(&file, &error);
    }
    output_close(&file);
    if (error.exit_status != 0) {
        fatal("%s", error.text);
    }
}
