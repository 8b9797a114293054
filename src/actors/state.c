#include "actors/state.h"

#include <math.h>

#ifdef __FAST_MATH__
#error "Positions become cells in strict floating point: build without -ffast-math."
#endif

/* A cell one step outside moves onto the edge; -1 is off the map. */
static int32_t cell_along(double cells, int32_t size)
{
    if (cells >= 0 && cells < size) {
        return (int32_t)cells;
    }
    if (cells >= -1 && cells < size + 1) {
        return cells < 0 ? 0 : size - 1;
    }
    return -1;
}

static sightline_cell cell_at(const sl_grid *grid, double x, double y)
{
    sightline_cell cell = {cell_along(x, grid->width), cell_along(y, grid->height)};
    return cell.x < 0 || cell.y < 0 ? (sightline_cell){-1, -1} : cell;
}

sightline_cell sl_grid_cell(const sl_grid *grid, sightline_point position)
{
    return cell_at(grid, position.x / grid->cell_size, position.y / grid->cell_size);
}

static void put(sl_state *state, sightline_point position, sightline_cell cell)
{
    state->position = position;
    state->x = (int16_t)cell.x;
    state->y = (int16_t)cell.y;
}

void sl_state_place(sl_state *state, const sl_grid *grid, sightline_point position)
{
    put(state, position, sl_grid_cell(grid, position));
}

void sl_state_place_in_cell(sl_state *state, const sl_grid *grid, sightline_cell cell)
{
    sightline_point centre = {(cell.x + 0.5) * grid->cell_size, (cell.y + 0.5) * grid->cell_size};
    put(state, centre, cell_at(grid, cell.x, cell.y));
}

sightline_status sl_grid_reach(const sl_grid *grid, double radius, int32_t *reach)
{
    if (!isfinite(radius) || radius < 0) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    double cells = radius / grid->cell_size;
    double square = cells * cells;
    square += 0.001;
    if (square >= SL_MAX_REACH + 1) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    *reach = radius > 0 ? (int32_t)square : SIGHTLINE_REACH_NONE;
    return SIGHTLINE_OK;
}
