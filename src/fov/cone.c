/* Computes the edges of a cone, and clips a footprint to them. */
#include "fov/cone.h"

/* Angles in this file are in half degrees, because an edge lies half of the cone from the
 * facing. */
enum { QUARTER_TURN = 180, HALF_TURN = 360, TURN = 720 };

/* Entry a is round(16384 sin a). The values are listed, so that no result depends on libm. */
static const int16_t SINES[QUARTER_TURN + 1] = {
    0,     143,   286,   429,   572,   715,   857,   1000,  1143,  1285,  1428,  1570,  1713,
    1855,  1997,  2139,  2280,  2422,  2563,  2704,  2845,  2986,  3126,  3266,  3406,  3546,
    3686,  3825,  3964,  4102,  4240,  4378,  4516,  4653,  4790,  4927,  5063,  5199,  5334,
    5469,  5604,  5738,  5872,  6005,  6138,  6270,  6402,  6533,  6664,  6794,  6924,  7053,
    7182,  7311,  7438,  7565,  7692,  7818,  7943,  8068,  8192,  8316,  8438,  8561,  8682,
    8803,  8923,  9043,  9162,  9280,  9397,  9514,  9630,  9746,  9860,  9974,  10087, 10199,
    10311, 10422, 10531, 10641, 10749, 10856, 10963, 11069, 11174, 11278, 11381, 11484, 11585,
    11686, 11786, 11885, 11982, 12080, 12176, 12271, 12365, 12458, 12551, 12642, 12733, 12822,
    12911, 12998, 13085, 13170, 13255, 13338, 13421, 13502, 13583, 13662, 13741, 13818, 13894,
    13970, 14044, 14117, 14189, 14260, 14330, 14399, 14466, 14533, 14598, 14663, 14726, 14788,
    14849, 14909, 14968, 15025, 15082, 15137, 15191, 15244, 15296, 15346, 15396, 15444, 15491,
    15537, 15582, 15626, 15668, 15709, 15749, 15788, 15826, 15862, 15897, 15931, 15964, 15996,
    16026, 16055, 16083, 16110, 16135, 16159, 16182, 16204, 16225, 16244, 16262, 16279, 16294,
    16309, 16322, 16333, 16344, 16353, 16362, 16368, 16374, 16378, 16382, 16383, 16384};

static int32_t sine(uint32_t angle)
{
    uint32_t reduced = angle % HALF_TURN;
    int32_t magnitude = SINES[reduced <= QUARTER_TURN ? reduced : HALF_TURN - reduced];
    return angle % TURN < HALF_TURN ? magnitude : -magnitude;
}

static sightline_cell direction(uint32_t angle)
{
    return (sightline_cell){sine(angle + QUARTER_TURN), sine(angle)};
}

sl_cone sl_cone_of(const sl_fov_params *fov, const sl_viewer *viewer)
{
    SL_ASSERT(viewer->cone <= SL_FULL_CIRCLE);
    uint32_t facing_angle = 2U * viewer->facing + TURN;
    /* The centre of a cell that the axis crosses is less than 45 degrees from the axis, so a wider
     * cone has those cells already. */
    bool needs_axis = viewer->cone <= SL_FULL_CIRCLE / 4 && !fov->format_1_rules;
    return (sl_cone){.first = direction(facing_angle - viewer->cone),
                     .last = direction(facing_angle + viewer->cone),
                     .axis = needs_axis ? direction(facing_angle) : (sightline_cell){0, 0},
                     .inner_reach = sl_max_i32(viewer->inner_reach, 0),
                     .is_reflex = viewer->cone > SL_FULL_CIRCLE / 2};
}

/* A half plane is the inner side of one edge, scanned row by row. In the current row it holds the
 * cells with dx <= bound, or all the others if `invert` is all ones. */
typedef struct half_plane {
    int64_t bound, step; /* Both have 32 fraction bits, and each row adds `step` to `bound`. */
    uint32_t invert;
} half_plane;

/* Returns the half plane x_factor * dx <= y_factor * dy, starting at the row dy = first_row. An
 * exact bound is a whole number or at least 2^-14 from one, and 1,024 rows lose less than 2^-22 to
 * rounding. A bias between those two sizes therefore decides every tie correctly. */
static half_plane half_plane_of(int32_t x_factor, int32_t y_factor, int32_t first_row)
{
    const int64_t one = INT64_C(1) << 32;
    const int64_t bias = INT64_C(1) << 14;
    const int64_t outside_window = 2 * SIGHTLINE_MAX_RADIUS * one;
    /* A horizontal edge keeps or drops whole rows, so its bound jumps across the window. */
    if (x_factor == 0) {
        int64_t step = y_factor > 0 ? 2 * outside_window : -2 * outside_window;
        return (half_plane){outside_window + step * first_row, step, 0};
    }
    int64_t step = y_factor * one / x_factor;
    return (half_plane){step * first_row + (x_factor > 0 ? bias : -bias), step,
                        x_factor > 0 ? 0 : UINT32_MAX};
}

/* Returns the half plane's 32 cells from dx = left in the current row, and moves on one row. */
static uint32_t next_row(half_plane *edge, int32_t left)
{
    int32_t count = sl_min_i32(sl_max_i32((int32_t)(edge->bound >> 32) + 1 - left, 0), 32);
    edge->bound += edge->step;
    return (uint32_t) ~(UINT64_MAX << count) ^ edge->invert;
}

/* Returns those of the 32 cells from (left, dy) that the axis crosses. It solves the inequality of
 * sl_cone_axis_crosses for dx, in the quadrant of the axis. It returns none for a horizontal axis,
 * whose cells are inside every cone. */
static uint32_t axis_cells(sightline_cell axis, int32_t left, int32_t dy)
{
    if (axis.y == 0 || axis.y * dy < 0) {
        return 0;
    }
    int32_t centre = 2 * abs(axis.x * dy);
    int32_t margin = abs(axis.x) + abs(axis.y);
    int32_t divisor = 2 * abs(axis.y);
    int32_t nearest = centre < margin ? 0 : (centre - margin) / divisor + 1;
    int32_t farthest = (centre + margin - 1) / divisor;
    return axis.x > 0 ? sl_column_mask(left, nearest, farthest)
                      : sl_column_mask(left, -farthest, -nearest);
}

void sl_clip_to_cone(const sl_fov_params *fov, const sl_viewer *viewer, const sl_window *window,
                     uint32_t *words)
{
    sl_cone cone = sl_cone_of(fov, viewer);
    half_plane first = half_plane_of(cone.first.y, cone.first.x, -window->north);
    half_plane last = half_plane_of(-cone.last.y, -cone.last.x, -window->north);
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        half_plane first_edge = first;
        half_plane last_edge = last;
        uint32_t *word = words + sl_window_word(window, left, -window->north);
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            uint32_t inside_first = next_row(&first_edge, left);
            uint32_t inside_last = next_row(&last_edge, left);
            uint32_t kept =
                cone.is_reflex ? inside_first | inside_last : inside_first & inside_last;
            if (dy * dy <= cone.inner_reach) {
                int32_t half_width = sl_reach_radius(cone.inner_reach - dy * dy);
                kept |= sl_column_mask(left, -half_width, half_width);
            }
            *word++ &= kept | axis_cells(cone.axis, left, dy);
        }
    }
}
