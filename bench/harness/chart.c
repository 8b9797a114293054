#include "harness/chart.h"

#include "cli/common/output.h"
#include "harness/fatal.h"

#include <math.h>

/* In pixels. */
enum { LEFT = 90, TOP = 70, BOTTOM = 30, PANEL_WIDTH = 190, PANEL_HEIGHT = 140, GAP = 30 };

static const char *const COLOURS[CHART_LINES] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7"};

/* Powers of ten. */
typedef struct span {
    double least, most;
} span;

typedef struct panel {
    double left, top;
    span x, y;
} panel;

static void widen(span *range, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        range->least = fmin(range->least, log10(values[i]));
        range->most = fmax(range->most, log10(values[i]));
    }
}

/* A row's panels have one scale of cost, so that they can be compared by eye. */
static panel lay_out(const chart *drawing, int row, int column)
{
    panel area = {LEFT + column * (PANEL_WIDTH + GAP),
                  TOP + row * (PANEL_HEIGHT + GAP),
                  {INFINITY, -INFINITY},
                  {INFINITY, -INFINITY}};
    for (int line = 0; line < CHART_LINES; line++) {
        const chart_line *own = &drawing->lines[row][column][line];
        widen(&area.x, own->x, own->count);
        for (int other = 0; other < CHART_COLUMNS; other++) {
            widen(&area.y, drawing->lines[row][other][line].y,
                  drawing->lines[row][other][line].count);
        }
    }
    area.y = (span){floor(area.y.least), floor(area.y.most) + 1};
    return area;
}

static double across(const panel *area, double value)
{
    return area->left +
           PANEL_WIDTH * (log10(value) - area->x.least) / (area->x.most - area->x.least);
}

static double down(const panel *area, double value)
{
    return area->top +
           PANEL_HEIGHT * (area->y.most - log10(value)) / (area->y.most - area->y.least);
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
    for (int power = (int)area->y.least; power <= (int)area->y.most; power++) {
        double y = down(area, pow(10, power));
        fprintf(file, "<path d='M%.0f %.0fh%d' stroke='#ddd'/>\n", area->left, y, PANEL_WIDTH);
        if (leftmost) {
            draw_number(file, area->left - 6, y + 4, "end", pow(10, power));
        }
    }
    double free_from = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        double x = across(area, ticks->x[i]);
        if (x < free_from) {
            continue;
        }
        draw_number(file, x, area->top + PANEL_HEIGHT + 14, "middle", ticks->x[i]);
        free_from = x + 22;
    }
}

static void draw_panel(FILE *file, const chart *drawing, int row, int column)
{
    panel area = lay_out(drawing, row, column);
    if (area.x.least >= area.x.most) {
        return;
    }
    const chart_line *lines = drawing->lines[row][column];
    const chart_line *longest = lines;
    for (int line = 1; line < CHART_LINES; line++) {
        longest = lines[line].count > longest->count ? &lines[line] : longest;
    }
    draw_scales(file, &area, longest, column == 0);
    for (int line = 0; line < CHART_LINES; line++) {
        fprintf(file, "<polyline fill='none' stroke='%s' stroke-width='1.5' points='",
                COLOURS[line]);
        for (size_t i = 0; i < lines[line].count; i++) {
            fprintf(file, "%.1f,%.1f ", across(&area, lines[line].x[i]),
                    down(&area, lines[line].y[i]));
        }
        fputs("'/>\n", file);
    }
    if (column == 0) {
        draw_text(file, 8, area.top + PANEL_HEIGHT / 2.0, "start", drawing->rows[row]);
    }
    if (row == CHART_ROWS - 1) {
        draw_text(file, area.left + PANEL_WIDTH / 2.0, area.top + PANEL_HEIGHT + 34, "middle",
                  drawing->columns[column]);
    }
}

static void draw_chart(FILE *file, const chart *drawing)
{
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='11'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='24' font-size='14'>%s</text>\n",
            LEFT + CHART_COLUMNS * (PANEL_WIDTH + GAP),
            TOP + CHART_ROWS * (PANEL_HEIGHT + GAP) + BOTTOM, LEFT, drawing->title);
    for (int line = 0; line < CHART_LINES && drawing->legend[line]; line++) {
        int x = LEFT + line * (PANEL_WIDTH + GAP);
        fprintf(file, "<path d='M%d 44h20' stroke='%s' stroke-width='2'/>\n", x, COLOURS[line]);
        draw_text(file, x + 26, 48, "start", drawing->legend[line]);
    }
    for (int row = 0; row < CHART_ROWS; row++) {
        for (int column = 0; column < CHART_COLUMNS; column++) {
            draw_panel(file, drawing, row, column);
        }
    }
    fputs("</svg>\n", file);
}

void chart_write(const chart *drawing, const char *path)
{
    output_file file = {0};
    cli_error error = {0};
    if (output_open(&file, path, &error)) {
        draw_chart(file.stream, drawing);
        output_commit(&file, &error);
    }
    output_close(&file);
    if (error.exit_status != 0) {
        give_up("%s", error.text);
    }
}
