/* A terrain with a counting allocator, for the tests of src/terrain and src/fov. The test owns the
 * fixture, and closing it checks that nothing leaked. */
#ifndef TESTS_SUPPORT_TERRAIN_FIXTURE_H
#define TESTS_SUPPORT_TERRAIN_FIXTURE_H

#include "fov/fov.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/testing.h"

typedef struct terrain_fixture {
    counting_allocator counter;
    sl_memory memory;
    sl_fov_params fov; /* The model starts as levels, and the instruction set as scalar. */
    int32_t width, height;
} terrain_fixture;

/* The fixture must be zeroed, and must not move while it is open. */
void terrain_fixture_open(terrain_fixture *fixture, sightline_map_options options);
void terrain_fixture_close(terrain_fixture *fixture);

/* Applies an edit without committing it, and returns whether a cell changed. */
bool apply_edit(terrain_fixture *fixture, sl_edit_kind kind, sightline_rect rect, uint16_t value);

sightline_rect one_cell(int32_t x, int32_t y);
/* Returns a rectangle inside the grid, with sides of at most `longest` cells. */
sightline_rect random_map_rect(rng *random, const terrain_fixture *fixture, int32_t longest);

/* Returns a viewer with an eye of 1 and no cone. */
sl_viewer viewer_at(int32_t x, int32_t y, int32_t reach);

/* Asserts that the footprint from every instruction set, and each single ray, equal the reference.
 * The buffers have exactly the documented sizes. Returns how many cells are seen. */
size_t assert_kernels_agree(const terrain_fixture *fixture, const sl_viewer *viewer);

#endif
