/* Fills the shadow tables. cell_shadow and corner_shadow hold all the geometry, and the other
 * functions only arrange their results for each kernel. */
#include "fov/shadow_tables.h"

#include "base/bitset.h"
#include "base/integers.h"
#include "terrain/layers.h"

/* Returns the cells of one row that a blocker at (x, y) hides. They lie beyond the blocker, and
 * strictly between the rays through the points (x - 1/2, y + 1/2) and (x + 1/2, y - 1/2). */
static uint32_t cell_shadow(int32_t x, int32_t y, int32_t row)
{
    if (row < y || (x == 0 && y == 0)) {
        return 0;
    }
    int32_t first = x == 0 ? 0 : row * (2 * x - 1) / (2 * y + 1) + 1;
    int32_t last = y == 0 ? SL_R32_SIDE : (row * (2 * x + 1) - 1) / (2 * y - 1);
    return sl_column_mask(0, sl_max_i32(first, row == y ? x + 1 : x), last);
}

/* Returns the cell of one row, if there is one, that the closed corner (x, y) hides. */
static uint32_t corner_shadow(int32_t x, int32_t y, int32_t row)
{
    if (row < y || x == 0 || y == 0 || row * (2 * x - 1) % (2 * y - 1) != 0) {
        return 0;
    }
    int32_t column = row * (2 * x - 1) / (2 * y - 1);
    return sl_column_mask(0, column, column);
}

void sl_r32_masks_fill(sl_r32_masks *tables)
{
    for (int32_t cell = 0; cell < SL_R32_SIDE * SL_R32_SIDE; cell++) {
        int32_t x = cell % SL_R32_SIDE;
        int32_t y = cell / SL_R32_SIDE;
        for (int32_t row = y; row < SL_R32_SIDE; row++) {
            tables->of_cell[cell][row] = cell_shadow(x, y, row);
            tables->of_corner[cell][row] = corner_shadow(x, y, row);
            tables->casting_corners[y] |= tables->of_corner[cell][row] ? 1U << x : 0;
        }
    }
}

/* Fills in the shadows of all 16 sets of the four cells that start at (left, y). */
static void fill_band_nibble(uint32_t (*sets)[SL_R32_SIDE], int32_t left, int32_t y)
{
    for (int32_t cell = 0; cell < 4; cell++) {
        for (int32_t row = y; row < SL_R32_SIDE; row++) {
            uint32_t shadow = cell_shadow(left + cell, y, row);
            for (int32_t lower_set = 0; lower_set < 1 << cell; lower_set++) {
                sets[lower_set | 1 << cell][row] = sets[lower_set][row] | shadow;
            }
        }
    }
}

void sl_r32_nibbles_fill(sl_r32_nibbles *tables)
{
    for (int32_t y = 0; y < SL_R32_SIDE; y++) {
        for (int32_t x = 0; x < SL_R32_SIDE; x += 4) {
            int32_t nibble = x / 4 % 2 * SL_BAND_NIBBLES / 2 + y % SL_BAND_ROWS * 4 + x / 8;
            fill_band_nibble(tables->of_nibble[y / SL_BAND_ROWS][nibble], x, y);
        }
    }
}

/* Returns the least reach at which a nibble hides a cell, or SL_R16_REACH + 1 if that is
 * smaller. */
static int32_t least_reach(int32_t nibble)
{
    int32_t left = nibble / SL_R16_SIDE * 4;
    int32_t y = nibble % SL_R16_SIDE;
    int32_t least = SL_R16_REACH + 1;
    for (int32_t x = left; x < left + 4; x++) {
        for (int32_t row = y; row * row < least; row++) {
            int32_t column = (int32_t)sl_lowest_bit(cell_shadow(x, y, row) | sl_bit(SL_R32_SIDE));
            least = sl_min_i32(least, column * column + row * row);
        }
    }
    return least;
}

/* Returns the bit of cell (x, y) within its word of an r16 bitmap. */
static uint32_t r16_bit(int32_t x, int32_t y)
{
    return (uint32_t)(y / SL_R16_WORDS * SL_R16_SIDE + x);
}

static void add_r16_row(uint32_t *words, int32_t row, uint32_t cells)
{
    words[row % SL_R16_WORDS] |= (cells & UINT16_MAX) << r16_bit(0, row);
}

/* Fills in the shadows of all 16 sets of a nibble's cells, and returns its entry for `nibbles`. */
static uint8_t fill_r16_nibble(uint32_t (*sets)[SL_R16_WORDS], int32_t nibble)
{
    int32_t left = nibble / SL_R16_SIDE * 4;
    int32_t y = nibble % SL_R16_SIDE;
    for (int32_t cell = 0; cell < 4; cell++) {
        for (int32_t row = y; row < SL_R16_SIDE; row++) {
            uint32_t shadow = cell_shadow(left + cell, y, row);
            for (int32_t set = 1 << cell; set < 16; set = (set + 1) | 1 << cell) {
                add_r16_row(sets[set], row, shadow);
            }
        }
    }
    /* The kernel reads single bytes of a word, so their order in memory matters. */
    static const uint32_t byte_order = 0x03020100;
    uint32_t byte = ((const uint8_t *)&byte_order)[r16_bit(left, y) / 8];
    return (uint8_t)(left % 8 / 4 * SL_R16_NIBBLES / 2 + y % SL_R16_WORDS * 4 + (int32_t)byte);
}

static void fill_r16_nibbles(sl_r16_tables *tables)
{
    int32_t reaches[SL_R16_NIBBLES];
    for (int32_t nibble = 0; nibble < SL_R16_NIBBLES; nibble++) {
        reaches[nibble] = least_reach(nibble);
    }
    uint8_t count = 0;
    for (int32_t reach = 0; reach <= SL_R16_REACH; reach++) {
        for (int32_t nibble = 0; nibble < SL_R16_NIBBLES; nibble++) {
            if (reaches[nibble] == reach) {
                tables->nibbles[count] = fill_r16_nibble(tables->of_nibble[count], nibble);
                count++;
            }
        }
        tables->nibble_count[reach] = count;
        tables->radii[reach] = (uint8_t)sl_reach_radius(reach);
    }
}

/* Adds one cell to the r7 tables. The cells of a row must be added in order of rising x. */
static void add_r7_cell(sl_r7_tables *tables, int32_t x, int32_t y)
{
    uint64_t of_cell = 0;
    uint64_t of_corner = 0;
    for (int32_t row = y; row < SL_R7_SIDE; row++) {
        of_cell |= (uint64_t)(uint8_t)cell_shadow(x, y, row) << 8 * row;
        of_corner |= (uint64_t)(uint8_t)corner_shadow(x, y, row) << 8 * row;
    }
    for (int32_t lower_set = 0; lower_set < 1 << x; lower_set++) {
        tables->of_cells[y][lower_set | 1 << x] = tables->of_cells[y][lower_set] | of_cell;
        tables->of_corners[y][lower_set | 1 << x] = tables->of_corners[y][lower_set] | of_corner;
    }
    tables->casting_corners[y] |= of_corner ? 0x01010101U << x : 0;
    for (int32_t reach = x * x + y * y; reach <= SL_R7_REACH; reach++) {
        tables->discs[reach][y] |= 0x01010101U << x;
    }
}

void sl_r16_tables_fill(sl_r16_tables *tables)
{
    for (int32_t cell = 0; cell < SL_R7_SIDE * SL_R7_SIDE; cell++) {
        add_r7_cell(&tables->r7, cell % SL_R7_SIDE, cell / SL_R7_SIDE);
    }
    fill_r16_nibbles(tables);
    for (int32_t reach = 0; reach <= SL_R16_REACH; reach++) {
        for (int32_t row = 0; row * row <= reach; row++) {
            add_r16_row(tables->discs[reach], row, (2U << sl_reach_radius(reach - row * row)) - 1);
        }
    }
    for (int32_t cell = 0; cell < SL_R16_SIDE * SL_R16_SIDE; cell++) {
        int32_t x = cell % SL_R16_SIDE;
        int32_t y = cell / SL_R16_SIDE;
        for (int32_t row = y; row < SL_R16_SIDE; row++) {
            uint32_t shadow = corner_shadow(x, y, row) & UINT16_MAX;
            add_r16_row(tables->of_corner[y % SL_R16_WORDS][r16_bit(x, y)], row, shadow);
            add_r16_row(tables->casting_corners, y, shadow ? 1U << x : 0);
        }
    }
}
