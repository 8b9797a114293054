/* The reference for the rules of sight: it applies them to one target cell in the obvious way, and
 * reports the rule that hides it. Tests hold ray.c and every kernel equal to this file.
 *
 * When several rules stop a line, the one that comes first in sightline_obstacle is reported, and
 * among its cells the nearest. */

#include "fov/sight_rules.h"

#include "fov/explain.h"

/* This value stands for a cell that is no blocker. It sorts after every kind of blocker. */
static const sightline_obstacle NO_BLOCKER = SIGHTLINE_OBSTACLE_GROUND;

static sightline_line line_result(sightline_obstacle obstacle, int32_t x, int32_t y)
{
    return (sightline_line){.obstacle = obstacle, .cell = {x, y}};
}

/* Returns the reason why a cell is a blocker of the line to `end`, or NO_BLOCKER. */
static sightline_obstacle blocker_at(const sl_view_ctx *view, int32_t x, int32_t y, sl_line_end end)
{
    if (sl_is_too_high(view, x, y)) {
        return SIGHTLINE_OBSTACLE_TOO_HIGH;
    }
    if (sl_wall_stops_line(view, x, y, end)) {
        return SIGHTLINE_OBSTACLE_WALL;
    }
    return sl_actor_stops_line(view, x, y, end) ? SIGHTLINE_OBSTACLE_ACTOR : NO_BLOCKER;
}

/* Tests the corner between two diagonal neighbours. It is closed only if both are blockers, so the
 * result is the obstacle that sorts later. */
static sightline_line corner_at(const sl_view_ctx *view, sightline_cell one, sightline_cell other,
                                sl_line_end end)
{
    sightline_line first = line_result(blocker_at(view, one.x, one.y, end), one.x, one.y);
    sightline_line second = line_result(blocker_at(view, other.x, other.y, end), other.x, other.y);
    return second.obstacle > first.obstacle ? second : first;
}

static sightline_line first_obstacle(sightline_line nearer, sightline_line farther)
{
    return farther.obstacle < nearer.obstacle ? farther : nearer;
}

/* Applies the rule for a clear line. It visits, in order, the cells that the segment between the
 * two centres enters, and the corners that it passes through. */
static sightline_line trace_blockers(const sl_view_ctx *view, int32_t x, int32_t y)
{
    sightline_cell at = {view->viewer->x, view->viewer->y};
    sightline_cell step = {sl_sign(x - at.x), sl_sign(y - at.y)};
    int32_t x_length = abs(x - at.x);
    int32_t y_length = abs(y - at.y);
    /* The segment leaves its cell along x if `error` is positive, along y if it is negative, and
     * through a corner if it is 0. */
    int32_t error = x_length - y_length;
    sl_line_end end = sl_line_end_at(view, x, y);
    sightline_line found = line_result(NO_BLOCKER, x, y);
    while (at.x != x || at.y != y) {
        sightline_cell next = {error >= 0 ? at.x + step.x : at.x,
                               error <= 0 ? at.y + step.y : at.y};
        if (error == 0) {
            found = first_obstacle(found, corner_at(view, (sightline_cell){next.x, at.y},
                                                    (sightline_cell){at.x, next.y}, end));
        }
        error += (error <= 0 ? 2 * x_length : 0) - (error >= 0 ? 2 * y_length : 0);
        at = next;
        if (at.x != x || at.y != y) {
            found =
                first_obstacle(found, line_result(blocker_at(view, at.x, at.y, end), at.x, at.y));
        }
    }
    return found.obstacle == NO_BLOCKER ? line_result(SIGHTLINE_OBSTACLE_NONE, x, y) : found;
}

static int64_t height_at(const sl_view_ctx *view, sightline_cell cell)
{
    return sl_value_at(view->layers, SL_VALUES_HEIGHT, cell.x, cell.y);
}

/* Applies the rule for a line above the ground, which is the R3 viewshed. The target is n cells
 * along the major axis and m along the minor. At step k, the line passes f / n of the way from cell
 * q to cell q + 1. If the ground there is above the line, the higher of the two cells is
 * reported. */
static sightline_line trace_ground(const sl_view_ctx *view, int32_t x, int32_t y)
{
    int32_t dx = x - view->viewer->x;
    int32_t dy = y - view->viewer->y;
    bool steep = abs(dy) > abs(dx);
    int32_t n = steep ? abs(dy) : abs(dx);
    int32_t m = steep ? abs(dx) : abs(dy);
    sightline_cell major = {steep ? 0 : sl_sign(dx), steep ? sl_sign(dy) : 0};
    sightline_cell minor = {steep ? sl_sign(dx) : 0, steep ? 0 : sl_sign(dy)};
    int64_t target = height_at(view, (sightline_cell){x, y}) + view->target_height;
    for (int32_t k = 1; k < n; k++) {
        int32_t q = k * m / n;
        int32_t f = k * m % n;
        sightline_cell inner = {view->viewer->x + k * major.x + q * minor.x,
                                view->viewer->y + k * major.y + q * minor.y};
        sightline_cell outer = f ? (sightline_cell){inner.x + minor.x, inner.y + minor.y} : inner;
        if (height_at(view, inner) * (n - f) + height_at(view, outer) * f >
            (int64_t)view->eye_level * (n - k) + target * k) {
            sightline_cell higher = height_at(view, outer) > height_at(view, inner) ? outer : inner;
            return line_result(SIGHTLINE_OBSTACLE_GROUND, higher.x, higher.y);
        }
    }
    return line_result(SIGHTLINE_OBSTACLE_NONE, x, y);
}

/* Applies the rules of the viewer's model, except the one for wall faces. */
static sightline_line trace_line(const sl_view_ctx *view, int32_t x, int32_t y)
{
    if (sl_is_too_high(view, x, y)) {
        return line_result(SIGHTLINE_OBSTACLE_TOO_HIGH, x, y);
    }
    if (view->model == SIGHTLINE_MODEL_OPEN) {
        return line_result(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    sightline_line line = trace_blockers(view, x, y);
    if (line.obstacle == SIGHTLINE_OBSTACLE_NONE && view->model == SIGHTLINE_MODEL_TERRAIN) {
        return trace_ground(view, x, y);
    }
    return line;
}

static bool is_seen_floor(const sl_view_ctx *view, int32_t x, int32_t y)
{
    return !sl_is_wall(view, x, y) && trace_line(view, x, y).obstacle == SIGHTLINE_OBSTACLE_NONE;
}

/* Applies the rule for wall faces: a wall is seen if one of its three nearer neighbours is seen and
 * is no wall. */
static bool is_lit_face(const sl_view_ctx *view, int32_t x, int32_t y)
{
    int32_t nearer_x = x - sl_sign(x - view->viewer->x);
    int32_t nearer_y = y - sl_sign(y - view->viewer->y);
    return sl_is_wall(view, x, y) && !sl_is_too_high(view, x, y) &&
           (is_seen_floor(view, nearer_x, y) || is_seen_floor(view, x, nearer_y) ||
            is_seen_floor(view, nearer_x, nearer_y));
}

sightline_line sl_fov_explain(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x,
                              int32_t y)
{
    SL_ASSERT(sl_in_sense_grid(fov, viewer->x, viewer->y) && sl_in_sense_grid(fov, x, y));
    if (!sl_is_in_range(viewer, x, y)) {
        return line_result(SIGHTLINE_OBSTACLE_RANGE, x, y);
    }
    if (!sl_is_in_cone(fov, viewer, x, y)) {
        return line_result(SIGHTLINE_OBSTACLE_CONE, x, y);
    }
    sl_view_ctx view = sl_view_ctx_of(fov, viewer);
    if (view.model == SIGHTLINE_MODEL_RANGE) {
        return line_result(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    if (sl_is_in_other_brush(&view, x, y)) {
        return line_result(SIGHTLINE_OBSTACLE_BRUSH, x, y);
    }
    sightline_line line = trace_line(&view, x, y);
    if (line.obstacle != SIGHTLINE_OBSTACLE_NONE && is_lit_face(&view, x, y)) {
        return line_result(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    return line;
}
