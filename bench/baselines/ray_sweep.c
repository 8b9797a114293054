/* This baseline is the approximate viewshed that many engines use, for a map without walls. It
 * stores a footprint as runs of cells, and removes and adds it whole. It gives no deltas. */
#include "baselines/baseline.h"
#include "baselines/counters.h"
#include "harness/fatal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct ray_step {
    int32_t height_offset; /* This is the cell's offset from the viewer in `heights`. */
    int32_t seen_index;
    float inverse_distance;
} ray_step;

typedef struct cell_run {
    uint32_t first, length; /* `first` is an index into the counters. */
} cell_run;

typedef struct run_list {
    cell_run *runs;
    size_t count, capacity;
} run_list;

typedef struct ray_sweep {
    counters grid;
    float *heights; /* The heights have the same layout as one team's counters. */
    float eye, target_height;
    int32_t radius, side;
    ray_step *steps;
    size_t step_count, step_capacity;
    size_t *ray_ends;
    size_t ray_count;
    uint8_t *seen;
    run_list *footprints; /* The footprints are indexed by slot. */
    uint32_t units;
} ray_sweep;

static bool in_disc(const ray_sweep *self, int32_t x, int32_t y)
{
    return x * x + y * y <= self->radius * self->radius;
}

static int32_t window_index(const ray_sweep *self, int32_t x, int32_t y)
{
    return (y + self->radius) * self->side + x + self->radius;
}

/* Appends the steps of one ray, and marks its cells in `seen`. */
static void add_ray(ray_sweep *self, int32_t to_x, int32_t to_y)
{
    int32_t length = abs(to_x) > abs(to_y) ? abs(to_x) : abs(to_y);
    self->steps = must_reserve(self->steps, &self->step_capacity, self->step_count + (size_t)length,
                               sizeof *self->steps);
    for (int32_t k = 1; k <= length; k++) {
        int32_t x = (int32_t)lround((double)(to_x * k) / length);
        int32_t y = (int32_t)lround((double)(to_y * k) / length);
        self->steps[self->step_count++] = (ray_step){
            y * (int32_t)self->grid.stride + x, window_index(self, x, y), (float)(1 / hypot(x, y))};
        self->seen[window_index(self, x, y)] = 1;
    }
    self->ray_ends[self->ray_count++] = self->step_count;
}

/* Adds one ray to each rim cell. Then, from the outside in, adds one to each cell that no ray
 * has reached. */
static void plan_rays(ray_sweep *self)
{
    int32_t radius = self->radius;
    for (int32_t y = -radius; y <= radius; y++) {
        for (int32_t x = -radius; x <= radius; x++) {
            if (in_disc(self, x, y) &&
                !(in_disc(self, abs(x) + 1, y) && in_disc(self, x, abs(y) + 1))) {
                add_ray(self, x, y);
            }
        }
    }
    for (int32_t ring = radius; ring > 0; ring--) {
        for (int32_t y = -ring; y <= ring; y++) {
            for (int32_t x = -ring; x <= ring; x += abs(y) == ring ? 1 : 2 * ring) {
                if (in_disc(self, x, y) && !self->seen[window_index(self, x, y)]) {
                    add_ray(self, x, y);
                }
            }
        }
    }
}

static void *open_ray_sweep(const bench_scene *scene)
{
    const terrain_data *terrain = scene->terrain;
    ray_sweep *self = must_allocate(1, sizeof *self);
    self->radius = baseline_radius(scene);
    self->side = 2 * self->radius + 1;
    self->eye = (float)scene->eye;
    self->target_height = (float)scene->world.target_height;
    self->grid = counters_create(scene, self->radius);
    self->heights = must_allocate((size_t)self->grid.team_stride, sizeof *self->heights);
    for (int32_t y = 0; y < self->grid.height; y++) {
        for (int32_t x = 0; x < self->grid.width; x++) {
            self->heights[counters_at(&self->grid, 0, x, y) - self->grid.cells] =
                terrain->heights[terrain_index(terrain, (sightline_cell){x, y})];
        }
    }
    size_t window = (size_t)self->side * (size_t)self->side;
    self->seen = must_allocate(window, 1);
    self->ray_ends = must_allocate(window, sizeof *self->ray_ends);
    self->units = scene->units;
    self->footprints = must_allocate(scene->units, sizeof *self->footprints);
    plan_rays(self);
    return self;
}

const uint8_t *ray_sweep_look(void *state, sightline_cell from)
{
    ray_sweep *self = state;
    uint8_t *restrict seen = self->seen;
    const float *viewer =
        self->heights + (counters_at(&self->grid, 0, from.x, from.y) - self->grid.cells);
    float eye = *viewer + self->eye;
    float target_height = self->target_height;
    memset(seen, 0, (size_t)self->side * (size_t)self->side);
    seen[window_index(self, 0, 0)] = 1;
    const ray_step *step = self->steps;
    for (size_t ray = 0; ray < self->ray_count; ray++) {
        float horizon = -INFINITY;
        for (const ray_step *end = self->steps + self->ray_ends[ray]; step < end; step++) {
            float rise = viewer[step->height_offset] - eye;
            float slope = rise * step->inverse_distance;
            seen[step->seen_index] |= (rise + target_height) * step->inverse_distance >= horizon;
            horizon = slope > horizon ? slope : horizon;
        }
    }
    return seen;
}

static void find_runs(const ray_sweep *self, const placed_unit *unit, run_list *list)
{
    size_t side = (size_t)self->side;
    const uint16_t *corner = counters_at(&self->grid, unit->team, unit->cell.x - self->radius,
                                         unit->cell.y - self->radius);
    list->count = 0;
    for (int32_t y = 0; y < self->side; y++) {
        const uint8_t *row = self->seen + (size_t)y * side;
        const uint8_t *row_end = row + side;
        ptrdiff_t row_start = corner - self->grid.cells + y * self->grid.stride;
        for (const uint8_t *first = memchr(row, 1, side); first;) {
            const uint8_t *end = memchr(first, 0, (size_t)(row_end - first));
            end = end ? end : row_end;
            if (list->count == list->capacity) {
                list->runs =
                    must_reserve(list->runs, &list->capacity, list->count + side, sizeof(cell_run));
            }
            list->runs[list->count++] =
                (cell_run){(uint32_t)(row_start + (first - row)), (uint32_t)(end - first)};
            first = memchr(end, 1, (size_t)(row_end - end));
        }
    }
}

static void count_runs(uint16_t *cells, const run_list *list, uint16_t step)
{
    for (size_t i = 0; i < list->count; i++) {
        uint16_t *run = cells + list->runs[i].first;
        size_t length = list->runs[i].length;
#pragma omp simd
        for (size_t x = 0; x < length; x++) {
            run[x] += step;
        }
    }
}

static void play_ray_sweep(void *state, baseline_frame *frame)
{
    ray_sweep *self = state;
    for (size_t i = 0; i < frame->count; i++) {
        const placed_unit *unit = &frame->units[i];
        run_list *list = &self->footprints[unit->slot];
        count_runs(self->grid.cells, list, UINT16_MAX);
        ray_sweep_look(self, unit->cell);
        find_runs(self, unit, list);
        count_runs(self->grid.cells, list, 1);
    }
}

static void close_ray_sweep(void *state)
{
    ray_sweep *self = state;
    for (uint32_t slot = 0; slot < self->units; slot++) {
        free(self->footprints[slot].runs);
    }
    free(self->footprints);
    free(self->grid.cells);
    free(self->heights);
    free(self->steps);
    free(self->ray_ends);
    free(self->seen);
    free(self);
}

const baseline BASELINE_RAY_SWEEP = {"ray sweep",    false,         open_ray_sweep,
                                     play_ray_sweep, counters_hash, close_ray_sweep};
