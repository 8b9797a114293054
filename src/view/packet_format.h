/* The encoder in wire/ and the decoder in view/ share these constants of the packet format.
 * docs/network.md defines every byte. */
#ifndef SL_VIEW_PACKET_FORMAT_H
#define SL_VIEW_PACKET_FORMAT_H

#include <stdint.h>

enum { SL_PACKET_VERSION = 1, SL_PACKET_CHECKSUM_BYTES = 4 };

/* These flags are in a packet's header. */
enum { SL_PACKET_SNAPSHOT = 1, SL_PACKET_EXPLORED_ALL = 2, SL_PACKET_FORGOTTEN = 4 };

/* This value of a patch's first byte means that it has all 64 cells, and that no rows follow. */
enum { SL_PATCH_WHOLE = 0 };

/* The index of a cell or patch, or a side of the grid, is below 2^28, so its LEB128 is short. */
enum { SL_INDEX_MAX_BYTES = 4 };

/* Every wire id is below this limit, so that an id and a flag fit in 64 bits together. */
#define SL_ID_LIMIT (UINT64_C(1) << 62)

/* Returns how many patches it takes to span a row or column of cells. */
static inline uint32_t sl_patches_across(uint32_t cells)
{
    return (cells + 7) / 8;
}

#endif
