/* This baseline is the naive server, which clears the fog and redraws every unit in each frame.
 * It gives no deltas. */
#include "baselines/baseline.h"
#include "baselines/counters.h"
#include "baselines/tcod_window.h"
#include "harness/fatal.h"

#include <stdlib.h>
#include <string.h>

typedef struct redraw {
    counters grid;
    tcod_window window;
} redraw;

static void *open_redraw(const bench_scene *scene)
{
    redraw *self = must_allocate(1, sizeof *self);
    self->grid = counters_create(scene, baseline_radius(scene));
    self->window = tcod_window_create(scene->terrain, baseline_radius(scene));
    return self;
}

static void play_redraw(void *state, baseline_frame *frame)
{
    redraw *self = state;
    int32_t radius = self->window.radius;
    int32_t side = self->window.side;
    memset(self->grid.cells, 0,
           (size_t)self->grid.team_stride * self->grid.teams * sizeof *self->grid.cells);
    for (size_t i = 0; i < frame->count; i++) {
        const placed_unit *unit = &frame->units[i];
        const tcod_cell *seen = tcod_window_look(&self->window, unit->cell);
        uint16_t *row =
            counters_at(&self->grid, unit->team, unit->cell.x - radius, unit->cell.y - radius);
        for (int32_t y = 0; y < side; y++, row += self->grid.stride, seen += side) {
#pragma GCC unroll 8
            for (int32_t x = 0; x < side; x++) {
                row[x] |= seen[x].fov;
            }
        }
    }
}

static void close_redraw(void *state)
{
    redraw *self = state;
    tcod_window_destroy(&self->window);
    free(self->grid.cells);
    free(self);
}

const baseline BASELINE_REDRAW = {"clear and redraw", true,          open_redraw,
                                  play_redraw,        counters_hash, close_redraw};
