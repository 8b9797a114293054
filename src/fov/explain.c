/* The rules of sight, cell by cell and in their plainest form. Every kernel must agree with them.
 */
#include "fov/cone.h"
#include "fov/viewpoint.h"

#include <stdlib.h>

static sightline_line verdict(sightline_obstacle obstacle, int32_t x, int32_t y)
{
    return (sightline_line){.obstacle = obstacle, .cell = {x, y}};
}

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

/* Why a cell is a blocker; GROUND, which comes after all those causes, if it is none. */
static sightline_obstacle blocker_at(const sl_gaze *gaze, int32_t x, int32_t y)
{
    if (sl_is_too_high(gaze, x, y)) {
        return SIGHTLINE_OBSTACLE_TOO_HIGH;
    }
    if (sl_is_standing_wall(gaze, x, y)) {
        return SIGHTLINE_OBSTACLE_WALL;
    }
    return sl_is_blocked_by_other(gaze, x, y) ? SIGHTLINE_OBSTACLE_ACTOR
                                              : SIGHTLINE_OBSTACLE_GROUND;
}

/* A corner takes both of its cells to close, so the later cause is the one that closes it. */
static sightline_line corner_at(const sl_gaze *gaze, sightline_cell one, sightline_cell other)
{
    sightline_line first = verdict(blocker_at(gaze, one.x, one.y), one.x, one.y);
    sightline_line second = verdict(blocker_at(gaze, other.x, other.y), other.x, other.y);
    return second.obstacle > first.obstacle ? second : first;
}

static sightline_line earlier_cause(sightline_line nearer, sightline_line farther)
{
    return farther.obstacle < nearer.obstacle ? farther : nearer;
}

/* Whether the line is clear. It goes through the cells that the segment enters, in order. */
static sightline_line trace_blockers(const sl_gaze *gaze, int32_t x, int32_t y)
{
    sightline_cell at = {gaze->viewer->x, gaze->viewer->y};
    sightline_cell step = {sign(x - at.x), sign(y - at.y)};
    int32_t across = abs(x - at.x);
    int32_t down = abs(y - at.y);
    int32_t lead = across - down; /* above 0: the segment next leaves its cell sideways */
    sightline_line found = verdict(SIGHTLINE_OBSTACLE_GROUND, x, y);
    while (at.x != x || at.y != y) {
        sightline_cell next = {lead >= 0 ? at.x + step.x : at.x, lead <= 0 ? at.y + step.y : at.y};
        if (lead == 0) {
            found = earlier_cause(found, corner_at(gaze, (sightline_cell){next.x, at.y},
                                                   (sightline_cell){at.x, next.y}));
        }
        lead += (lead <= 0 ? 2 * across : 0) - (lead >= 0 ? 2 * down : 0);
        at = next;
        if (at.x != x || at.y != y) {
            found = earlier_cause(found, verdict(blocker_at(gaze, at.x, at.y), at.x, at.y));
        }
    }
    return found.obstacle == SIGHTLINE_OBSTACLE_GROUND ? verdict(SIGHTLINE_OBSTACLE_NONE, x, y)
                                                       : found;
}

static int64_t height_at(const sl_gaze *gaze, sightline_cell cell)
{
    return sl_value_at(gaze->layers, SL_VALUES_HEIGHT, cell.x, cell.y);
}

/* Whether the line is above the ground. Of the two cells that lift the ground over it, the higher
 * is named. */
static sightline_line trace_ground(const sl_gaze *gaze, int32_t x, int32_t y)
{
    int32_t dx = x - gaze->viewer->x;
    int32_t dy = y - gaze->viewer->y;
    bool steep = abs(dy) > abs(dx);
    int32_t n = steep ? abs(dy) : abs(dx);
    int32_t m = steep ? abs(dx) : abs(dy);
    sightline_cell along = {steep ? 0 : sign(dx), steep ? sign(dy) : 0};
    sightline_cell aside = {steep ? sign(dx) : 0, steep ? 0 : sign(dy)};
    int64_t target = height_at(gaze, (sightline_cell){x, y}) + gaze->target_height;
    for (int32_t k = 1; k < n; k++) {
        int32_t q = k * m / n;
        int32_t f = k * m % n;
        sightline_cell inner = {gaze->viewer->x + k * along.x + q * aside.x,
                                gaze->viewer->y + k * along.y + q * aside.y};
        sightline_cell outer = f ? (sightline_cell){inner.x + aside.x, inner.y + aside.y} : inner;
        if (height_at(gaze, inner) * (n - f) + height_at(gaze, outer) * f >
            (int64_t)gaze->eye_level * (n - k) + target * k) {
            sightline_cell higher = height_at(gaze, outer) > height_at(gaze, inner) ? outer : inner;
            return verdict(SIGHTLINE_OBSTACLE_GROUND, higher.x, higher.y);
        }
    }
    return verdict(SIGHTLINE_OBSTACLE_NONE, x, y);
}

/* The model, but for wall faces. */
static sightline_line trace(const sl_gaze *gaze, int32_t x, int32_t y)
{
    if (sl_is_too_high(gaze, x, y)) {
        return verdict(SIGHTLINE_OBSTACLE_TOO_HIGH, x, y);
    }
    if (gaze->model == SIGHTLINE_MODEL_OPEN) {
        return verdict(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    sightline_line line = trace_blockers(gaze, x, y);
    if (line.obstacle == SIGHTLINE_OBSTACLE_NONE && gaze->model == SIGHTLINE_MODEL_TERRAIN) {
        return trace_ground(gaze, x, y);
    }
    return line;
}

static bool is_seen_floor(const sl_gaze *gaze, int32_t x, int32_t y)
{
    return !sl_is_wall(gaze, x, y) && trace(gaze, x, y).obstacle == SIGHTLINE_OBSTACLE_NONE;
}

static bool is_lit_face(const sl_gaze *gaze, int32_t x, int32_t y)
{
    int32_t nearer_x = x - sign(x - gaze->viewer->x);
    int32_t nearer_y = y - sign(y - gaze->viewer->y);
    return sl_is_wall(gaze, x, y) && !sl_is_too_high(gaze, x, y) &&
           (is_seen_floor(gaze, nearer_x, y) || is_seen_floor(gaze, x, nearer_y) ||
            is_seen_floor(gaze, nearer_x, nearer_y));
}

sightline_line sl_fov_explain(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x,
                               int32_t y)
{
    int32_t dx = x - viewer->x;
    int32_t dy = y - viewer->y;
    if (dx * dx + dy * dy > viewer->reach) {
        return verdict(SIGHTLINE_OBSTACLE_RANGE, x, y);
    }
    if (viewer->cone < SL_FULL_CIRCLE) {
        sl_cone cone = sl_cone_of(viewer);
        if (!sl_cone_has(&cone, dx, dy)) {
            return verdict(SIGHTLINE_OBSTACLE_CONE, x, y);
        }
    }
    sl_gaze gaze = sl_gaze_of(fov, viewer);
    if (gaze.model == SIGHTLINE_MODEL_RANGE) {
        return verdict(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    if (sl_is_in_other_brush(&gaze, x, y)) {
        return verdict(SIGHTLINE_OBSTACLE_BRUSH, x, y);
    }
    sightline_line line = trace(&gaze, x, y);
    if (line.obstacle != SIGHTLINE_OBSTACLE_NONE && is_lit_face(&gaze, x, y)) {
        return verdict(SIGHTLINE_OBSTACLE_NONE, x, y);
    }
    return line;
}
