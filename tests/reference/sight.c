/* The rules that decide whether one viewer sees one cell. */
#include "reference/sight.h"

#include <math.h>
#include <stdlib.h>

#include "support/testing.h"

bool ref_rect_has(sightline_rect rect, sightline_cell cell)
{
    return cell.x >= rect.x0 && cell.x <= rect.x1 && cell.y >= rect.y0 && cell.y <= rect.y1;
}

sightline_rect ref_grid_clip(const ref_grid *grid, sightline_rect rect)
{
    return (sightline_rect){rect.x0 > 0 ? rect.x0 : 0, rect.y0 > 0 ? rect.y0 : 0,
                            rect.x1 < grid->width ? rect.x1 : grid->width - 1,
                            rect.y1 < grid->height ? rect.y1 : grid->height - 1};
}

bool ref_grid_has(const ref_grid *grid, sightline_cell cell)
{
    return ref_rect_has((sightline_rect){0, 0, grid->width - 1, grid->height - 1}, cell);
}

size_t ref_grid_size(const ref_grid *grid)
{
    return (size_t)grid->width * (size_t)grid->height;
}

size_t ref_grid_index(const ref_grid *grid, sightline_cell cell)
{
    return (size_t)cell.y * (size_t)grid->width + (size_t)cell.x;
}

ref_ground *ref_grid_at(const ref_grid *grid, sightline_cell cell)
{
    return &grid->cells[ref_grid_index(grid, cell)];
}

/* A coarse cell is as high as the highest of its cells. It is a wall if all of its cells are walls
 * without a top. It has no low walls, blocking actors or brush. */
ref_grid ref_grid_coarse(const ref_grid *grid, uint32_t coarseness)
{
    int32_t side = 1 << coarseness;
    ref_grid coarse = *grid;
    coarse.width = (grid->width + side - 1) / side;
    coarse.height = (grid->height + side - 1) / side;
    coarse.cells = zeroed(ref_grid_size(&coarse), sizeof *coarse.cells);
    for (size_t i = 0; i < ref_grid_size(&coarse); i++) {
        coarse.cells[i].wall = true;
    }
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            const ref_ground *fine_cell = ref_grid_at(grid, (sightline_cell){x, y});
            ref_ground *coarse_cell = ref_grid_at(&coarse, (sightline_cell){x / side, y / side});
            coarse_cell->wall = coarse_cell->wall && fine_cell->wall && fine_cell->wall_top == 0;
            if (fine_cell->height > coarse_cell->height) {
                coarse_cell->height = fine_cell->height;
            }
        }
    }
    return coarse;
}

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

static int64_t height_at(const ref_grid *grid, sightline_cell cell)
{
    return ref_grid_at(grid, cell)->height;
}

static int64_t target_level_at(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    return height_at(grid, cell) +
           (viewer->has_target_height ? viewer->target_height : grid->target_height);
}

static int64_t squared_distance(sightline_cell a, sightline_cell b)
{
    int64_t dx = b.x - a.x;
    int64_t dy = b.y - a.y;
    return dx * dx + dy * dy;
}

bool ref_in_range(const ref_viewer *viewer, sightline_cell cell)
{
    return squared_distance(viewer->cell, cell) <= viewer->reach;
}

/* Returns dir(a) of the rules: a unit vector, scaled by 16384 and rounded. */
static sightline_cell direction(double degrees)
{
    double radians = degrees * acos(-1.0) / 180;
    return (sightline_cell){(int32_t)lround(16384 * cos(radians)),
                            (int32_t)lround(16384 * sin(radians))};
}

static int64_t cross(sightline_cell u, sightline_cell v)
{
    return (int64_t)u.x * v.y - (int64_t)u.y * v.x;
}

/* A cone keeps the viewer's own cell, the cells within the inner reach, the cells that its axis
 * passes through, and the cells between its two edges. */
bool ref_in_cone(const ref_viewer *viewer, sightline_cell cell)
{
    int64_t distance = squared_distance(viewer->cell, cell);
    if (viewer->cone == 360 || distance == 0 || distance <= viewer->inner_reach) {
        return true;
    }
    sightline_cell offset = {cell.x - viewer->cell.x, cell.y - viewer->cell.y};
    sightline_cell axis = direction(viewer->facing);
    if ((int64_t)axis.x * offset.x + (int64_t)axis.y * offset.y > 0 &&
        2 * llabs(cross(axis, offset)) < abs(axis.x) + abs(axis.y)) {
        return true;
    }
    bool after_start = cross(direction(viewer->facing - viewer->cone / 2.0), offset) >= 0;
    bool before_end = cross(offset, direction(viewer->facing + viewer->cone / 2.0)) >= 0;
    return viewer->cone <= 180 ? after_start && before_end : after_start || before_end;
}

/* A cell in brush is hidden unless the viewer is in the same region. Region 0 is no brush. */
bool ref_in_other_brush(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    uint16_t region = ref_grid_at(grid, cell)->brush;
    return viewer->model != SIGHTLINE_MODEL_RANGE && region != 0 &&
           region != ref_grid_at(grid, viewer->cell)->brush;
}

/* Only the models `open` and `levels` hide higher ground. */
bool ref_too_high(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    bool applies = viewer->model == SIGHTLINE_MODEL_OPEN || viewer->model == SIGHTLINE_MODEL_LEVELS;
    return applies && height_at(grid, cell) > height_at(grid, viewer->cell) + grid->tolerance;
}

/* Returns h(k, q) of the rules: the height of the cell that lies k steps from `from` toward `to`
 * along the longer axis, and q steps along the shorter one. */
static int64_t height_along(const ref_grid *grid, sightline_cell from, sightline_cell to, int32_t k,
                            int32_t q)
{
    int32_t dx = to.x - from.x;
    int32_t dy = to.y - from.y;
    bool x_is_longer = abs(dx) >= abs(dy);
    return height_at(grid, (sightline_cell){from.x + sign(dx) * (x_is_longer ? k : q),
                                            from.y + sign(dy) * (x_is_longer ? q : k)});
}

/* The line runs from the viewer's eye to the target height above the cell. At each step along the
 * longer axis, it must not be below the interpolated ground. Both sides are multiplied by n. */
static bool line_is_above_ground(const ref_grid *grid, const ref_viewer *viewer,
                                 sightline_cell cell)
{
    int32_t dx = abs(cell.x - viewer->cell.x);
    int32_t dy = abs(cell.y - viewer->cell.y);
    int32_t n = dx > dy ? dx : dy;
    int32_t m = dx > dy ? dy : dx;
    int64_t eye_level = height_at(grid, viewer->cell) + viewer->eye;
    int64_t target_level = target_level_at(grid, viewer, cell);
    for (int32_t k = 1; k < n; k++) {
        int32_t q = k * m / n;
        int32_t f = k * m % n;
        int64_t ground = height_along(grid, viewer->cell, cell, k, q) * (n - f);
        if (f > 0) {
            ground += height_along(grid, viewer->cell, cell, k, q + 1) * f;
        }
        if (ground > eye_level * (n - k) + target_level * k) {
            return false;
        }
    }
    return true;
}

/* Returns the top of the terrain's wall in the cell, or 0 if there is none. */
static int64_t wall_top_at(const ref_grid *grid, sightline_cell cell)
{
    const ref_ground *ground = ref_grid_at(grid, cell);
    if (!ground->wall) {
        return 0;
    }
    return ground->wall_top > 0 ? ground->wall_top : REF_TOP_UNLIMITED;
}

/* Returns the highest top of the actors that block the cell for this viewer, or 0 if none does. The
 * viewer itself does not count, and no actor does if brush or the ground hides the cell. */
static int64_t actor_top_at(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    const uint32_t *tops = ref_grid_at(grid, cell)->blocker_tops;
    if (tops[0] == 0 || ref_in_other_brush(grid, viewer, cell) ||
        (viewer->model == SIGHTLINE_MODEL_TERRAIN && !line_is_above_ground(grid, viewer, cell))) {
        return 0;
    }
    bool viewer_is_highest = ref_rect_has(viewer->own_cells, cell) && viewer->own_top == tops[0];
    return viewer_is_highest ? tops[1] : tops[0];
}

/* Where several blockers or a wall share a cell, the highest counts. */
static int64_t top_at(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    int64_t wall = wall_top_at(grid, cell);
    int64_t actor = actor_top_at(grid, viewer, cell);
    return wall > actor ? wall : actor;
}

/* A low wall is no wall for a viewer whose eye is above it, nor for a sense whose own target height
 * is greater than its top. */
static bool is_high_enough(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell,
                           int64_t top)
{
    int64_t eye_level = height_at(grid, viewer->cell) + viewer->eye;
    return top > 0 && eye_level <= height_at(grid, cell) + top &&
           !(viewer->has_target_height && top < viewer->target_height);
}

static int64_t steps_between(sightline_cell a, sightline_cell b)
{
    return abs(a.x - b.x) > abs(a.y - b.y) ? abs(a.x - b.x) : abs(a.y - b.y);
}

/* In the model `terrain`, a low wall is no blocker of a line that passes above its top. */
static bool passes_above(const ref_grid *grid, const ref_viewer *viewer, sightline_cell wall,
                         int64_t top, sightline_cell target)
{
    int64_t n = steps_between(viewer->cell, target);
    int64_t k = steps_between(viewer->cell, wall);
    int64_t eye_level = height_at(grid, viewer->cell) + viewer->eye;
    int64_t target_level = target_level_at(grid, viewer, target);
    return viewer->model == SIGHTLINE_MODEL_TERRAIN &&
           eye_level * (n - k) + target_level * k > (height_at(grid, wall) + top) * n;
}

static bool is_wall(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    return is_high_enough(grid, viewer, cell, top_at(grid, viewer, cell));
}

static bool is_blocker(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell,
                       sightline_cell target, sightline_obstacle last_cause)
{
    int64_t top = 0;
    if (last_cause >= SIGHTLINE_OBSTACLE_ACTOR) {
        top = top_at(grid, viewer, cell);
    } else if (last_cause >= SIGHTLINE_OBSTACLE_WALL) {
        top = wall_top_at(grid, cell);
    }
    return ref_too_high(grid, viewer, cell) || (is_high_enough(grid, viewer, cell, top) &&
                                                !passes_above(grid, viewer, cell, top, target));
}

/* A line is clear unless it enters a blocker other than its two ends, or passes through a corner
 * that has a blocker on both sides.
 *
 * After i columns and j rows, the line reaches the next column at the fraction (2i + 1) / (2 |dx|)
 * of its length, and the next row at (2j + 1) / (2 |dy|). `to_column` and `to_row` are those
 * fractions times 2 |dx| |dy|. If they are equal, the line passes through a corner. */
ref_line_hit ref_trace(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell,
                       sightline_obstacle last_cause)
{
    sightline_cell from = viewer->cell;
    int32_t dx = cell.x - from.x;
    int32_t dy = cell.y - from.y;
    for (sightline_cell at = from; squared_distance(at, cell) > 0;) {
        if (squared_distance(at, from) > 0 && is_blocker(grid, viewer, at, cell, last_cause)) {
            return (ref_line_hit){1, {at, at}};
        }
        int32_t to_column = (2 * abs(at.x - from.x) + 1) * abs(dy);
        int32_t to_row = (2 * abs(at.y - from.y) + 1) * abs(dx);
        sightline_cell next_column = {at.x + sign(dx), at.y};
        sightline_cell next_row = {at.x, at.y + sign(dy)};
        if (to_column == to_row && is_blocker(grid, viewer, next_column, cell, last_cause) &&
            is_blocker(grid, viewer, next_row, cell, last_cause)) {
            return (ref_line_hit){2, {next_column, next_row}};
        }
        at.x = to_column <= to_row ? next_column.x : at.x;
        at.y = to_row <= to_column ? next_row.y : at.y;
    }
    return (ref_line_hit){0};
}

static bool model_sees_along_line(const ref_grid *grid, const ref_viewer *viewer,
                                  sightline_cell cell)
{
    return !ref_too_high(grid, viewer, cell) &&
           ref_trace(grid, viewer, cell, SIGHTLINE_OBSTACLE_ACTOR).count == 0 &&
           (viewer->model != SIGHTLINE_MODEL_TERRAIN || line_is_above_ground(grid, viewer, cell));
}

/* A wall is also seen if one of its three neighbours toward the viewer is seen and is no wall. */
static bool is_seen_wall_face(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    if (!is_wall(grid, viewer, cell) || ref_too_high(grid, viewer, cell)) {
        return false;
    }
    int32_t x = cell.x - sign(cell.x - viewer->cell.x);
    int32_t y = cell.y - sign(cell.y - viewer->cell.y);
    const sightline_cell neighbours[] = {{x, cell.y}, {cell.x, y}, {x, y}};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        if (!is_wall(grid, viewer, neighbours[i]) &&
            model_sees_along_line(grid, viewer, neighbours[i])) {
            return true;
        }
    }
    return false;
}

static bool model_sees(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    switch (viewer->model) {
    case SIGHTLINE_MODEL_RANGE: return true;
    case SIGHTLINE_MODEL_OPEN: return !ref_too_high(grid, viewer, cell);
    default:
        return model_sees_along_line(grid, viewer, cell) || is_seen_wall_face(grid, viewer, cell);
    }
}

bool ref_sees(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell)
{
    return ref_grid_has(grid, viewer->cell) && ref_grid_has(grid, cell) &&
           ref_in_range(viewer, cell) && !ref_in_other_brush(grid, viewer, cell) &&
           model_sees(grid, viewer, cell) && ref_in_cone(viewer, cell);
}

static size_t window_index(sightline_rect window, sightline_cell cell)
{
    size_t width = (size_t)(window.x1 - window.x0) + 1;
    return (size_t)(cell.y - window.y0) * width + (size_t)(cell.x - window.x0);
}

ref_footprint ref_footprint_of(const ref_grid *grid, const ref_viewer *viewer)
{
    if (viewer->reach < 0 || !ref_grid_has(grid, viewer->cell)) {
        return (ref_footprint){REF_NO_CELLS, NULL};
    }
    int32_t radius = (int32_t)sqrt(viewer->reach);
    sightline_cell from = viewer->cell;
    sightline_rect window = ref_grid_clip(
        grid, (sightline_rect){from.x - radius, from.y - radius, from.x + radius, from.y + radius});
    size_t last_index = window_index(window, (sightline_cell){window.x1, window.y1});
    bool *seen = zeroed(last_index + 1, sizeof *seen);
    for (int32_t y = window.y0; y <= window.y1; y++) {
        for (int32_t x = window.x0; x <= window.x1; x++) {
            sightline_cell cell = {x, y};
            seen[window_index(window, cell)] = ref_sees(grid, viewer, cell);
        }
    }
    return (ref_footprint){window, seen};
}

bool ref_footprint_has(const ref_footprint *footprint, sightline_cell cell)
{
    return ref_rect_has(footprint->window, cell) &&
           footprint->seen[window_index(footprint->window, cell)];
}
