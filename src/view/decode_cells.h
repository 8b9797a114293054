/* A view's visible and explored cells, and the lists of patches that change them. */
#ifndef SL_VIEW_DECODE_CELLS_H
#define SL_VIEW_DECODE_CELLS_H

#include "base/byte_reader.h"

#include <sightline/common.h>

typedef struct sl_bitmaps {
    uint32_t width, height;
    size_t stride;
    uint8_t *visible, *explored;
    sightline_rect changed;
} sl_bitmaps;

static inline size_t sl_bitmaps_size(const sl_bitmaps *bitmaps)
{
    return bitmaps->stride * bitmaps->height;
}

/* Moves the reader past the lists of patches of a packet with these flags, or fails it. */
void sl_bitmaps_check(const sl_bitmaps *bitmaps, sl_reader *reader, uint32_t flags);

/* Applies lists that have passed that check. */
void sl_bitmaps_apply(sl_bitmaps *bitmaps, sl_reader reader, uint32_t flags);

#endif
