#include "baselines/unit_grid.h"

#include "harness/fatal.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_SHIFT = 2 };

unit_grid unit_grid_create(const bench_scene *scene)
{
    unit_grid grid = {.columns = (int32_t)(scene->terrain->width >> BUCKET_SHIFT) + 1,
                      .rows = (int32_t)(scene->terrain->height >> BUCKET_SHIFT) + 1};
    grid.starts = must_allocate((size_t)grid.columns * (size_t)grid.rows + 2, sizeof *grid.starts);
    grid.sorted = must_allocate(scene->units, sizeof *grid.sorted);
    grid.in_range = must_allocate(scene->units, sizeof *grid.in_range);
    return grid;
}

void unit_grid_destroy(unit_grid *grid)
{
    free(grid->starts);
    free(grid->sorted);
    free(grid->in_range);
}

static int32_t bucket_of(const unit_grid *grid, sightline_cell cell)
{
    return (cell.y >> BUCKET_SHIFT) * grid->columns + (cell.x >> BUCKET_SHIFT);
}

void unit_grid_fill(unit_grid *grid, const placed_unit *units, size_t count)
{
    size_t entries = (size_t)grid->columns * (size_t)grid->rows + 2;
    memset(grid->starts, 0, entries * sizeof *grid->starts);
    for (size_t i = 0; i < count; i++) {
        grid->starts[bucket_of(grid, units[i].cell) + 2]++;
    }
    for (size_t i = 1; i < entries; i++) {
        grid->starts[i] += grid->starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        grid->sorted[grid->starts[bucket_of(grid, units[i].cell) + 1]++] = units[i];
    }
}

static int32_t bucket_coordinate(int32_t coordinate, int32_t bucket_count)
{
    int32_t bucket = coordinate < 0 ? 0 : coordinate >> BUCKET_SHIFT;
    return bucket < bucket_count ? bucket : bucket_count - 1;
}

size_t unit_grid_search(unit_grid *grid, sightline_cell cell, int32_t radius, uint32_t first_slot)
{
    int32_t reach = radius * radius;
    int32_t left = bucket_coordinate(cell.x - radius, grid->columns);
    int32_t right = bucket_coordinate(cell.x + radius, grid->columns);
    int32_t bottom = bucket_coordinate(cell.y + radius, grid->rows);
    size_t count = 0;
    for (int32_t row = bucket_coordinate(cell.y - radius, grid->rows); row <= bottom; row++) {
        uint32_t end = grid->starts[row * grid->columns + right + 1];
        for (uint32_t i = grid->starts[row * grid->columns + left]; i < end; i++) {
            const placed_unit *b = &grid->sorted[i];
            int32_t dx = b->cell.x - cell.x;
            int32_t dy = b->cell.y - cell.y;
            grid->in_range[count] = i;
            count += (size_t)((dx * dx + dy * dy <= reach) & (b->slot >= first_slot));
        }
    }
    return count;
}
