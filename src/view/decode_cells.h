/* These functions decode the lists of patches in a packet into a view's bitmaps of visible and
 * explored cells. The bytes are untrusted, so one pass checks them and a second applies them. The
 * view owns the memory of the bitmaps. */
#ifndef SL_VIEW_DECODE_CELLS_H
#define SL_VIEW_DECODE_CELLS_H

#include "base/byte_reader.h"
#include "view/packet_format.h"

#include <sightline/common.h>

typedef struct sl_bitmaps {
    uint32_t width, height;
    size_t stride; /* A row takes this many bytes, at one bit for each cell. */
    uint8_t *visible, *explored;
    /* These rectangles hold the cells that the last packet changed. `changed` is their bounding
     * box. */
    sightline_rect *patches;
    size_t patch_count;
    sightline_rect changed;
} sl_bitmaps;

/* Returns the bytes of one of the two bitmaps. */
static inline size_t sl_bitmaps_size(const sl_bitmaps *bitmaps)
{
    return bitmaps->stride * bitmaps->height;
}

/* These readers are at a packet's lists of patches. A list that the packet lacks has no items. */
typedef struct sl_patch_lists {
    sl_reader flipped, explored;
    size_t flipped_count, explored_count;
} sl_patch_lists;

/* Reads past the lists of patches, and fails the reader if they are invalid. */
sl_patch_lists sl_bitmaps_check(const sl_bitmaps *bitmaps, sl_reader *reader,
                                const sl_packet_header *header);

/* Applies valid lists. `patches` must have room for one more rectangle than the lists have items.
 */
void sl_bitmaps_apply(sl_bitmaps *bitmaps, sl_patch_lists lists, uint32_t flags);

#endif
