/* Lookup tables for shadowcasting, in the frame of a quadrant (quadrant.h). The map owns them.
 *
 * A line is stopped by a single blocker or by a single closed corner, so the hidden cells are
 * exactly the union of their shadows. The tables hold those shadows, and do not depend on the
 * reach.
 *
 * Corner (x, y) is the point (x - 1/2, y - 1/2), which is the corner of cell (x, y) nearest to the
 * viewer. It is closed when the cells (x - 1, y) and (x, y - 1) are both blockers. It then hides
 * only the cells whose centres are exactly in line with it. A casting corner is one for which the
 * table has such a cell. */
#ifndef SL_FOV_SHADOW_TABLES_H
#define SL_FOV_SHADOW_TABLES_H

#include <stdint.h>

/* Each family of tables covers a quadrant of SIDE x SIDE cells, and serves reaches up to REACH. No
 * table has the cell at distance SIDE on an axis. The r32 kernels test that cell separately, so
 * SL_R32_REACH includes it. SL_R16_REACH does not, and sl_shadowcast_radius16 adds it. */
enum {
    SL_R7_SIDE = 8,
    SL_R7_REACH = SL_R7_SIDE * SL_R7_SIDE - 1,
    SL_R16_SIDE = 16,
    SL_R16_REACH = SL_R16_SIDE * SL_R16_SIDE - 1,
    SL_R16_WORDS = SL_R16_SIDE / 2,
    SL_R16_NIBBLES = SL_R16_SIDE * SL_R16_SIDE / 4,
    SL_R32_SIDE = 32,
    SL_R32_REACH = SL_R32_SIDE * SL_R32_SIDE,
    SL_BAND_ROWS = 8,
    SL_BANDS = SL_R32_SIDE / SL_BAND_ROWS,
    SL_BAND_NIBBLES = SL_BAND_ROWS * SL_R32_SIDE / 4
};

/* These tables serve shadow_r32.h. Entry y * SL_R32_SIDE + x is a shadow with one word for each
 * row. */
typedef struct sl_r32_masks {
    uint32_t of_cell[SL_R32_SIDE * SL_R32_SIDE][SL_R32_SIDE];
    uint32_t of_corner[SL_R32_SIDE * SL_R32_SIDE][SL_R32_SIDE];
    uint32_t casting_corners[SL_R32_SIDE];
} sl_r32_masks;

/* These tables serve shadow_r7_avx2.h. */
typedef struct sl_r7_tables {
    /* Entry [y][set] is the shadow of that set of the cells or corners of row y, with a byte for
     * each row. */
    uint64_t of_cells[SL_R7_SIDE][256], of_corners[SL_R7_SIDE][256];
    /* In these two tables, a row repeats its byte four times, once for each quadrant. */
    uint32_t discs[SL_R7_REACH + 1][SL_R7_SIDE];
    uint32_t casting_corners[SL_R7_SIDE];
} sl_r7_tables;

/* These tables serve shadow_r16.h. In each bitmap, word y holds row y in its low half and row y + 8
 * in its high half. A nibble is four neighbouring cells of a row. The nibbles are sorted by the
 * least reach at which they hide a cell. */
typedef struct sl_r16_tables {
    /* Entry [i][set] is the shadow of that set of the cells of nibble i. */
    uint32_t of_nibble[SL_R16_NIBBLES][16][SL_R16_WORDS];
    /* A corner's shadow is found by the word and the bit of the corner. */
    uint32_t of_corner[SL_R16_WORDS][32][SL_R16_WORDS];
    uint32_t discs[SL_R16_REACH + 1][SL_R16_WORDS]; /* These are the cells within each reach. */
    uint32_t casting_corners[SL_R16_WORDS];
    sl_r7_tables r7;
    /* This is the byte of the bitmap that holds nibble i, plus 32 if it is the byte's high
     * nibble. */
    uint8_t nibbles[SL_R16_NIBBLES];
    uint8_t radii[SL_R16_REACH + 1];        /* This is sl_reach_radius of each reach. */
    uint8_t nibble_count[SL_R16_REACH + 1]; /* This many nibbles hide a cell within each reach. */
} sl_r16_tables;

/* This table serves shadow_r32_avx2.h. Entry [band][nibble][set] is a shadow with one word for each
 * row. A band is SL_BAND_ROWS rows, and lists the low nibbles of its bytes and then the high ones.
 * The 17th set is padding, which keeps the often read empty sets out of each other's cache sets. */
typedef struct sl_r32_nibbles {
    uint32_t of_nibble[SL_BANDS][SL_BAND_NIBBLES][17][SL_R32_SIDE];
} sl_r32_nibbles;

/* Each of these fills a table that the caller has set to zero. */
void sl_r16_tables_fill(sl_r16_tables *tables);
void sl_r32_masks_fill(sl_r32_masks *tables);
void sl_r32_nibbles_fill(sl_r32_nibbles *tables);

#endif
