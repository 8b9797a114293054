/* These functions decode the lists of patches in a packet into a view's bitmaps of visible and
 * explored cells. The bytes are untrusted, so one pass checks them and a second applies them. The
 * view owns the memory of the bitmaps. */
#ifndef SL_VIEW_DECODE_CELLS_H
#define SL_VIEW_DECODE_CELLS_H

#include "base/byte_reader.h"

#include <sightline/common.h>

typedef struct sl_bitmaps {
    uint32_t width, height;
    size_t stride; /* A row takes this many bytes, at one bit for each cell. */
    uint8_t *visible, *explored;
    sightline_rect changed; /* This rectangle contains every cell that the last packet changed. */
} sl_bitmaps;

/* Returns the bytes of one of the two bitmaps. */
static inline size_t sl_bitmaps_size(const sl_bitmaps *bitmaps)
{
    return bitmaps->stride * bitmaps->height;
}

/* Reads past the lists of patches of a packet with these flags, and fails the reader if they are
 * invalid. */
void sl_bitmaps_check(const sl_bitmaps *bitmaps, sl_reader *reader, uint32_t flags);

/* Applies lists that have passed sl_bitmaps_check. `reader` must be at their start. */
void sl_bitmaps_apply(sl_bitmaps *bitmaps, sl_reader reader, uint32_t flags);

#endif
