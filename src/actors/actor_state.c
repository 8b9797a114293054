/* Converts cells to positions, and radii to reaches. */
#include "actors/actor_state.h"

#include "base/status.h"

#include <math.h>

void sl_state_move_to_cell(sl_actor_state *state, const sl_grid *grid, sightline_cell cell)
{
    sightline_point centre = {(cell.x + 0.5) * grid->cell_size, (cell.y + 0.5) * grid->cell_size};
    sl_state_set_location(state, centre, sl_cell_at(grid, cell.x, cell.y));
}

sightline_status sl_grid_reach(const sl_grid *grid, const char *name, double radius, int32_t *reach)
{
    if (!isfinite(radius) || radius < 0) {
        return SL_FAIL(SIGHTLINE_ERROR_ARGUMENT, "%s is negative or not finite", name);
    }
    double cells = radius / grid->cell_size;
    double square = cells * cells;
    /* The margin lets a rounded radius, such as 1.414, reach the cell that was meant. */
    square += 0.001;
    if (square >= SL_MAX_REACH + 1) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "%s is %g cells, and the limit is %d", name, cells,
                       SIGHTLINE_MAX_RADIUS);
    }
    *reach = radius > 0 ? (int32_t)square : SIGHTLINE_REACH_NONE;
    return SIGHTLINE_OK;
}
