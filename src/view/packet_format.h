/* The encoder in wire/ and the decoder in view/ share these constants of the packet format.
 * docs/network.md defines every byte. */
#ifndef SL_VIEW_PACKET_FORMAT_H
#define SL_VIEW_PACKET_FORMAT_H

#include <stdint.h>

/* This is the version that is written. A view also reads version 1. */
enum { SL_PACKET_VERSION = 2, SL_PACKET_CHECKSUM_BYTES = 4 };

/* These flags are in a packet's header. SL_PACKET_FORGOTTEN excludes the two before it. */
enum {
    SL_PACKET_SNAPSHOT = 1,
    SL_PACKET_EXPLORED_ALL = 2,
    SL_PACKET_FORGOTTEN = 4,
    SL_PACKET_TRACKED_CONTACTS = 8
};

/* A header of version 1 has no timeline, and gets one that no later packet can have. */
#define SL_TIMELINE_OF_VERSION_1 UINT64_MAX

typedef struct sl_packet_header {
    uint32_t version, flags;
    uint64_t timeline, sequence, frame;
} sl_packet_header;

/* This value of a patch's first byte means that it has all 64 cells, and that no rows follow. */
enum { SL_PATCH_WHOLE = 0 };

/* The index of a cell or patch, or a side of the grid, is below 2^28, so its LEB128 is short. */
enum { SL_INDEX_MAX_BYTES = 4 };

/* This is the greatest wire id, and the greatest integer that JavaScript holds safely. */
#define SL_MAX_WIRE_ID ((UINT64_C(1) << 53) - 1)

/* Returns how many patches it takes to span a row or column of cells. */
static inline uint32_t sl_patches_across(uint32_t cells)
{
    return (cells + 7) / 8;
}

#endif
