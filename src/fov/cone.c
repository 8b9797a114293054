#include "fov/cone.h"

enum { QUARTER_TURN = 180, HALF_TURN = 360, TURN = 720 }; /* in half degrees */

/* round(16384 sin a) for each half degree. A table, so that no machine's libm decides a cell. */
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
    uint32_t within = angle % HALF_TURN;
    int32_t size = SINES[within <= QUARTER_TURN ? within : HALF_TURN - within];
    return angle % TURN < HALF_TURN ? size : -size;
}

static sightline_cell direction(uint32_t angle)
{
    return (sightline_cell){sine(angle + QUARTER_TURN), sine(angle)};
}

sl_cone sl_cone_of(const sl_viewer *viewer)
{
    uint32_t middle = 2U * viewer->facing + TURN;
    return (sl_cone){direction(middle - viewer->cone), direction(middle + viewer->cone),
                     sl_max_i32(viewer->inner_reach, 0), viewer->cone > SL_FULL_CIRCLE / 2};
}

/* The cells on the inner side of one edge, row by row: those with dx <= bound, or the others. */
typedef struct edge {
    int64_t bound, step; /* with 32 bits of fraction */
    uint32_t flip;
} edge;

/* For the cells with across * dx <= down * dy. The quotient down / across is a multiple of at least
 * 2^-14, and 1,024 rows lose under 2^-22 to rounding, so a nudge between the two settles ties. */
static edge edge_from(int32_t across, int32_t down, int32_t first_row)
{
    const int64_t one = INT64_C(1) << 32;
    const int64_t nudge = INT64_C(1) << 14;
    const int64_t beyond = 2 * SIGHTLINE_MAX_RADIUS * one;
    if (across == 0) {
        int64_t step = down > 0 ? 2 * beyond : -2 * beyond;
        return (edge){beyond + step * first_row, step, 0};
    }
    int64_t step = down * one / across;
    return (edge){step * first_row + (across > 0 ? nudge : -nudge), step,
                  across > 0 ? 0 : UINT32_MAX};
}

/* The edge's cells in the next row of the strip that starts at the offset `left`. */
static uint32_t next_row(edge *side, int32_t left)
{
    int32_t count = sl_min_i32(sl_max_i32((int32_t)(side->bound >> 32) + 1 - left, 0), 32);
    side->bound += side->step;
    return (uint32_t) ~(UINT64_MAX << count) ^ side->flip;
}

void sl_cone_cut(const sl_viewer *viewer, const sl_window *window, uint32_t *words)
{
    sl_cone cone = sl_cone_of(viewer);
    edge first = edge_from(cone.first.y, cone.first.x, -window->north);
    edge last = edge_from(-cone.last.y, -cone.last.x, -window->north);
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        edge after = first;
        edge before = last;
        uint32_t *word = words + sl_window_word(window, left, -window->north);
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            uint32_t one = next_row(&after, left);
            uint32_t other = next_row(&before, left);
            uint32_t kept = cone.wide ? one | other : one & other;
            if (dy * dy <= cone.inner_reach) {
                int32_t half = sl_reach_radius(cone.inner_reach - dy * dy);
                kept |= sl_columns(left, -half, half);
            }
            *word++ &= kept;
        }
    }
}
