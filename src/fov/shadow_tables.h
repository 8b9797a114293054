/* Tables of the cells of a quadrant that each blocker hides. They hold for every reach. */
#ifndef SL_FOV_SHADOW_TABLES_H
#define SL_FOV_SHADOW_TABLES_H

#include <stdint.h>

enum {
    SL_CLOSE_SIDE = 8,
    SL_CLOSE_REACH = SL_CLOSE_SIDE * SL_CLOSE_SIDE - 1,
    SL_NEAR_SIDE = 16,
    SL_NEAR_REACH = SL_NEAR_SIDE * SL_NEAR_SIDE - 1,
    SL_NEAR_WORDS = SL_NEAR_SIDE / 2,
    SL_NIBBLES = SL_NEAR_SIDE * SL_NEAR_SIDE / 4,
    SL_FAR_SIDE = 32,
    SL_FAR_REACH = SL_FAR_SIDE * SL_FAR_SIDE,
    SL_BAND_ROWS = 8,
    SL_BANDS = SL_FAR_SIDE / SL_BAND_ROWS,
    SL_BAND_NIBBLES = SL_BAND_ROWS * SL_FAR_SIDE / 4
};

/* A corner goes by the cell just beyond it. It is closed when the cells on both sides of the line
 * are blockers, and then hides the cells exactly in line with it. */
typedef struct sl_far_shadows {
    uint32_t of_cell[SL_FAR_SIDE * SL_FAR_SIDE][SL_FAR_SIDE];
    uint32_t of_corner[SL_FAR_SIDE * SL_FAR_SIDE][SL_FAR_SIDE];
    uint32_t hiding_corners[SL_FAR_SIDE]; /* those that hide any cell */
} sl_far_shadows;

/* The joint shadow of every set of the cells or corners of each row, with a byte for each row. In
 * the other tables, a row has the same byte four times. */
typedef struct sl_close_shadows {
    uint64_t of_cells[SL_CLOSE_SIDE][256], of_corners[SL_CLOSE_SIDE][256];
    uint32_t discs[SL_CLOSE_REACH + 1][SL_CLOSE_SIDE];
    uint32_t hiding_corners[SL_CLOSE_SIDE];
} sl_close_shadows;

/* Word y holds row y in its low half, and row y + 8 in its high half. A nibble is four cells of a
 * row. Nibbles are sorted by the least reach at which they hide anything, and each has the joint
 * shadow of all 16 sets of its cells. */
typedef struct sl_near_shadows {
    uint32_t of_nibble[SL_NIBBLES][16][SL_NEAR_WORDS];
    uint32_t of_corner[SL_NEAR_WORDS][32][SL_NEAR_WORDS];
    uint32_t discs[SL_NEAR_REACH + 1][SL_NEAR_WORDS];
    uint32_t hiding_corners[SL_NEAR_WORDS];
    sl_close_shadows close;
    uint8_t nibbles[SL_NIBBLES]; /* its byte in memory; 32 more for a high nibble */
    uint8_t radii[SL_NEAR_REACH + 1];
    uint8_t nibbles_within[SL_NEAR_REACH + 1];
} sl_near_shadows;

/* The same for the far side, in bands of rows. A band lists the low nibble of each of its bytes,
 * then the high. The 17th set is spare: it keeps the empty ones out of each other's cache sets. */
typedef struct sl_band_shadows {
    uint32_t of_nibble[SL_BANDS][SL_BAND_NIBBLES][17][SL_FAR_SIDE];
} sl_band_shadows;

typedef enum sl_shadow_table { SL_TABLE_NEAR, SL_TABLE_FAR, SL_TABLE_BANDS } sl_shadow_table;

/* Each is NULL until a look needs it, and then never changes. */
typedef struct sl_shadows {
    sl_near_shadows *near;
    sl_far_shadows *far;
    sl_band_shadows *bands;
} sl_shadows;

/* The tables must be zero. */
void sl_near_shadows_fill(sl_near_shadows *shadows);
void sl_far_shadows_fill(sl_far_shadows *shadows);
void sl_band_shadows_fill(sl_band_shadows *shadows);

#endif
