/* These baselines compute the `open` model on a flat map, with the same instruction set as the
 * library. They give no deltas. */
#include "baselines/baseline.h"
#include "baselines/counters.h"
#include "baselines/disc_kernels.h"
#include "harness/fatal.h"

#include <math.h>
#include <stdlib.h>

typedef struct discs {
    counters grid;
    disc shape;
    disc_kernel *add;
    /* Each slot has the counter at its disc's centre, or NULL before the first frame. */
    uint16_t **centres;
} discs;

static disc_kernel *choose_kernel(sightline_simd simd, bool by_hand)
{
#ifdef __x86_64__
    if (simd != SIGHTLINE_SIMD_SCALAR && sightline_simd_available(SIGHTLINE_SIMD_AVX2)) {
        return by_hand ? disc_by_hand_avx2 : disc_by_loops_avx2;
    }
#else
    (void)simd;
#endif
    return by_hand ? disc_by_hand : disc_by_loops;
}

static discs *open_discs(const bench_scene *scene, bool by_hand)
{
    int32_t radius = baseline_radius(scene);
    discs *self = must_allocate(1, sizeof *self);
    self->grid = counters_create(scene, radius + DISC_VECTOR_WIDTH);
    self->shape =
        (disc){radius, self->grid.stride, must_allocate(2 * (size_t)radius + 1, sizeof(int32_t))};
    for (int32_t y = -radius; y <= radius; y++) {
        self->shape.half_widths[y + radius] = (int32_t)sqrt(radius * radius - y * y);
    }
    self->add = choose_kernel(scene->world.simd, by_hand);
    self->centres = must_allocate(scene->units, sizeof *self->centres);
    return self;
}

static void *open_by_loops(const bench_scene *scene)
{
    return open_discs(scene, false);
}

static void *open_by_hand(const bench_scene *scene)
{
    return open_discs(scene, true);
}

static void play_discs(void *state, baseline_frame *frame)
{
    discs *self = state;
    for (size_t i = 0; i < frame->count; i++) {
        const placed_unit *unit = &frame->units[i];
        uint16_t **centre = &self->centres[unit->slot];
        if (*centre) {
            self->add(&self->shape, *centre, UINT16_MAX);
        }
        *centre = counters_at(&self->grid, unit->team, unit->cell.x, unit->cell.y);
        self->add(&self->shape, *centre, 1);
    }
}

static void close_discs(void *state)
{
    discs *self = state;
    free(self->grid.cells);
    free(self->shape.half_widths);
    free(self->centres);
    free(self);
}

const baseline BASELINE_DISCS = {
    "discs, compiler's vectors", false, open_by_loops, play_discs, counters_hash, close_discs};
const baseline BASELINE_DISCS_BY_HAND = {
    "discs, vectors by hand", false, open_by_hand, play_discs, counters_hash, close_discs};
