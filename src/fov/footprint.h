/* A footprint is the set of cells that one viewer sees, as one bit for each cell of its window.
 *
 * The window is the square of 2 * radius + 1 cells on each side that is centred on the viewer. It
 * is cut into vertical strips 32 cells wide, from its west edge on. A strip has one word for each
 * row, from north to south, and bit 0 is the westmost cell. Bits outside the grid or the window are
 * 0. The code that creates a footprint owns its words. */
#ifndef SL_FOV_FOOTPRINT_H
#define SL_FOV_FOOTPRINT_H

#include "base/integers.h"
#include "platform/assert.h"
#include "platform/compiler.h"

#include <sightline/common.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sl_footprint {
    uint32_t *words;
    int16_t x, y;  /* This is the viewer's cell. */
    uint16_t side; /* This is 2 * radius + 1, or 0 if nothing is seen. */
    /* The remaining members belong to the footprint's owner, and src/fov does not use them. */
    /* This names the sense and the coalition whose counters include the footprint. */
    uint16_t counters_id;
    int32_t disc;  /* This is reach + 1 if the footprint is known to be a whole disc, or else 0. */
    uint32_t room; /* This is the size in bytes of the buffer at `words`. */
} sl_footprint;

static inline uint32_t sl_footprint_strips(uint32_t side)
{
    return (side + 31) / 32;
}

static inline size_t sl_footprint_words(uint32_t side)
{
    return (size_t)sl_footprint_strips(side) * side;
}

/* Prefetches the buffer of a stored footprint, or the start of a large one. */
SL_PREFETCHER sl_footprint_prefetch(const sl_footprint *footprint)
{
    enum { MAX_BYTES = 16 * SL_CACHE_LINE };
    const char *bytes = (const char *)footprint->words;
    size_t size = sl_min_u32(footprint->room, MAX_BYTES);
    for (size_t at = 0; at < size; at += SL_CACHE_LINE) {
        SL_PREFETCH(bytes + at);
    }
    if (size > 0) {
        SL_PREFETCH(bytes + size - 1);
    }
}

/* This is the place of one cell's bit in a footprint. */
typedef struct sl_footprint_bit {
    const uint32_t *word;
    uint32_t mask; /* This is 0 for a cell outside the window. */
} sl_footprint_bit;

/* Locates any cell (x, y) of the grid without a branch. The footprint's side must not be 0. */
static inline sl_footprint_bit sl_footprint_locate(const sl_footprint *footprint, int32_t x,
                                                   int32_t y)
{
    uint32_t side = footprint->side;
    uint32_t column = (uint32_t)(x - footprint->x) + side / 2;
    uint32_t row = (uint32_t)(y - footprint->y) + side / 2;
    uint32_t inside = (column < side) & (row < side);
    SL_ASSERT(side != 0);
    return (sl_footprint_bit){&footprint->words[(column / 32 * side + row) & -inside],
                              inside << (column % 32)};
}

/* Returns whether the footprint has the cell (x, y), in grid coordinates. Any cell may be given. */
static inline bool sl_footprint_has(const sl_footprint *footprint, int32_t x, int32_t y)
{
    if (footprint->side == 0) {
        return false;
    }
    sl_footprint_bit bit = sl_footprint_locate(footprint, x, y);
    return (*bit.word & bit.mask) != 0;
}

/* Returns whether the footprint has any cell of a rectangle, which may lie anywhere. */
static inline bool sl_footprint_has_any(const sl_footprint *footprint, sightline_rect cells)
{
    int32_t side = footprint->side;
    int32_t left = footprint->x - side / 2;
    int32_t top = footprint->y - side / 2;
    int32_t last_column = sl_min_i32(cells.x1 - left, side - 1);
    int32_t last_row = sl_min_i32(cells.y1 - top, side - 1);
    uint32_t found = 0;
    for (int32_t column = sl_max_i32(cells.x0 - left, 0); column <= last_column;
         column = (column | 31) + 1) {
        uint32_t any_row = 0;
        for (int32_t row = sl_max_i32(cells.y0 - top, 0); row <= last_row; row++) {
            any_row |= footprint->words[column / 32 * side + row];
        }
        found |= any_row & UINT32_MAX << column % 32 &
                 UINT32_MAX >> sl_max_i32((column | 31) - last_column, 0);
    }
    return found != 0;
}

#endif
