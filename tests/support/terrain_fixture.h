/* A terrain to look at, for the tests of this folder. */
#ifndef TESTS_SUPPORT_TERRAIN_FIXTURE_H
#define TESTS_SUPPORT_TERRAIN_FIXTURE_H

#include "fov/fov.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/testing.h"

typedef struct stage {
    counting_allocator counter;
    sl_memory memory;
    sl_fov_params fov; /* levels and scalar at first */
    int32_t width, height;
} stage;

/* The stage must be all zero, and must not move while it is open. */
void stage_open(stage *scene, sightline_map_options options);
void stage_close(stage *scene);

/* Returns whether a cell changed. Nothing is committed. */
bool stage_edit(stage *scene, sl_edit_kind kind, sightline_rect rect, uint16_t value);

sightline_rect one_cell(int32_t x, int32_t y);
sightline_rect random_rect(rng *random, const stage *scene, int32_t longest);

/* All round, with an eye of 1. */
sl_viewer viewer_at(int32_t x, int32_t y, int32_t reach);

/* Holds the footprint, with every instruction set, and each single ray equal to the plain rules.
 * The buffers have just the promised size. Returns how many cells are seen. */
size_t assert_kernels_agree(const stage *scene, const sl_viewer *viewer);

#endif
