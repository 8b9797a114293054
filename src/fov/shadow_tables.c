#include "fov/shadow_tables.h"

#include "base/bitset.h"
#include "fov/footprint.h"
#include "terrain/layers.h"

/* The cells of one row that a blocker at (x, y) hides: those beyond it, and strictly between the
 * rays through its corners (x - 1/2, y + 1/2) and (x + 1/2, y - 1/2). */
static uint32_t cell_shadow(int32_t x, int32_t y, int32_t row)
{
    if (row < y || (x == 0 && y == 0)) {
        return 0;
    }
    int32_t first = x == 0 ? 0 : row * (2 * x - 1) / (2 * y + 1) + 1;
    int32_t last = y == 0 ? SL_FAR_SIDE : (row * (2 * x + 1) - 1) / (2 * y - 1);
    return sl_columns(0, sl_max_i32(first, row == y ? x + 1 : x), last);
}

/* Likewise for the corner (x - 1/2, y - 1/2). */
static uint32_t corner_shadow(int32_t x, int32_t y, int32_t row)
{
    if (row < y || x == 0 || y == 0 || row * (2 * x - 1) % (2 * y - 1) != 0) {
        return 0;
    }
    int32_t column = row * (2 * x - 1) / (2 * y - 1);
    return sl_columns(0, column, column);
}

void sl_far_shadows_fill(sl_far_shadows *shadows)
{
    for (int32_t cell = 0; cell < SL_FAR_SIDE * SL_FAR_SIDE; cell++) {
        int32_t x = cell % SL_FAR_SIDE;
        int32_t y = cell / SL_FAR_SIDE;
        for (int32_t row = y; row < SL_FAR_SIDE; row++) {
            shadows->of_cell[cell][row] = cell_shadow(x, y, row);
            shadows->of_corner[cell][row] = corner_shadow(x, y, row);
            shadows->hiding_corners[y] |= shadows->of_corner[cell][row] ? 1U << x : 0;
        }
    }
}

static void fill_band_nibble(uint32_t (*sets)[SL_FAR_SIDE], int32_t left, int32_t y)
{
    for (int32_t cell = 0; cell < 4; cell++) {
        for (int32_t row = y; row < SL_FAR_SIDE; row++) {
            uint32_t shadow = cell_shadow(left + cell, y, row);
            for (int32_t others = 0; others < 1 << cell; others++) {
                sets[others | 1 << cell][row] = sets[others][row] | shadow;
            }
        }
    }
}

void sl_band_shadows_fill(sl_band_shadows *shadows)
{
    for (int32_t y = 0; y < SL_FAR_SIDE; y++) {
        for (int32_t x = 0; x < SL_FAR_SIDE; x += 4) {
            int32_t nibble = x / 4 % 2 * SL_BAND_NIBBLES / 2 + y % SL_BAND_ROWS * 4 + x / 8;
            fill_band_nibble(shadows->of_nibble[y / SL_BAND_ROWS][nibble], x, y);
        }
    }
}

/* Above SL_NEAR_REACH if the nibble hides nothing within it. */
static int32_t least_reach(int32_t nibble)
{
    int32_t left = nibble / SL_NEAR_SIDE * 4;
    int32_t y = nibble % SL_NEAR_SIDE;
    int32_t least = SL_NEAR_REACH + 1;
    for (int32_t x = left; x < left + 4; x++) {
        for (int32_t row = y; row * row < least; row++) {
            int32_t column = (int32_t)sl_lowest_bit(cell_shadow(x, y, row) | sl_bit(SL_FAR_SIDE));
            least = sl_min_i32(least, column * column + row * row);
        }
    }
    return least;
}

static uint32_t near_bit(int32_t x, int32_t y)
{
    return (uint32_t)(y / SL_NEAR_WORDS * SL_NEAR_SIDE + x);
}

static void add_near_row(uint32_t *words, int32_t row, uint32_t cells)
{
    words[row % SL_NEAR_WORDS] |= (cells & UINT16_MAX) << near_bit(0, row);
}

/* Returns where the kernel finds the nibble. */
static uint8_t fill_nibble(uint32_t (*sets)[SL_NEAR_WORDS], int32_t nibble)
{
    int32_t left = nibble / SL_NEAR_SIDE * 4;
    int32_t y = nibble % SL_NEAR_SIDE;
    for (int32_t cell = 0; cell < 4; cell++) {
        for (int32_t row = y; row < SL_NEAR_SIDE; row++) {
            uint32_t shadow = cell_shadow(left + cell, y, row);
            for (int32_t set = 1 << cell; set < 16; set = (set + 1) | 1 << cell) {
                add_near_row(sets[set], row, shadow);
            }
        }
    }
    uint32_t byte = near_bit(left, y) / 8 ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 : 0);
    return (uint8_t)(left % 8 / 4 * SL_NIBBLES / 2 + y % SL_NEAR_WORDS * 4 + (int32_t)byte);
}

static void fill_nibbles(sl_near_shadows *shadows)
{
    int32_t reaches[SL_NIBBLES];
    for (int32_t nibble = 0; nibble < SL_NIBBLES; nibble++) {
        reaches[nibble] = least_reach(nibble);
    }
    uint8_t count = 0;
    for (int32_t reach = 0; reach <= SL_NEAR_REACH; reach++) {
        for (int32_t nibble = 0; nibble < SL_NIBBLES; nibble++) {
            if (reaches[nibble] == reach) {
                shadows->nibbles[count] = fill_nibble(shadows->of_nibble[count], nibble);
                count++;
            }
        }
        shadows->nibbles_within[reach] = count;
        shadows->radii[reach] = (uint8_t)sl_reach_radius(reach);
    }
}

static void add_close_cell(sl_close_shadows *shadows, int32_t x, int32_t y)
{
    uint64_t of_cell = 0;
    uint64_t of_corner = 0;
    for (int32_t row = y; row < SL_CLOSE_SIDE; row++) {
        of_cell |= (uint64_t)(uint8_t)cell_shadow(x, y, row) << 8 * row;
        of_corner |= (uint64_t)(uint8_t)corner_shadow(x, y, row) << 8 * row;
    }
    for (int32_t others = 0; others < 1 << x; others++) {
        shadows->of_cells[y][others | 1 << x] = shadows->of_cells[y][others] | of_cell;
        shadows->of_corners[y][others | 1 << x] = shadows->of_corners[y][others] | of_corner;
    }
    shadows->hiding_corners[y] |= of_corner ? 0x01010101U << x : 0;
    for (int32_t reach = x * x + y * y; reach <= SL_CLOSE_REACH; reach++) {
        shadows->discs[reach][y] |= 0x01010101U << x;
    }
}

void sl_near_shadows_fill(sl_near_shadows *shadows)
{
    for (int32_t cell = 0; cell < SL_CLOSE_SIDE * SL_CLOSE_SIDE; cell++) {
        add_close_cell(&shadows->close, cell % SL_CLOSE_SIDE, cell / SL_CLOSE_SIDE);
    }
    fill_nibbles(shadows);
    for (int32_t reach = 0; reach <= SL_NEAR_REACH; reach++) {
        for (int32_t row = 0; row * row <= reach; row++) {
            add_near_row(shadows->discs[reach], row,
                         (2U << sl_reach_radius(reach - row * row)) - 1);
        }
    }
    for (int32_t cell = 0; cell < SL_NEAR_SIDE * SL_NEAR_SIDE; cell++) {
        int32_t x = cell % SL_NEAR_SIDE;
        int32_t y = cell / SL_NEAR_SIDE;
        for (int32_t row = y; row < SL_NEAR_SIDE; row++) {
            uint32_t shadow = corner_shadow(x, y, row) & UINT16_MAX;
            add_near_row(shadows->of_corner[y % SL_NEAR_WORDS][near_bit(x, y)], row, shadow);
            add_near_row(shadows->hiding_corners, y, shadow ? 1U << x : 0);
        }
    }
}
