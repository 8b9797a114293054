/* The constants of the packet format, which docs/network.md gives to the byte. */
#ifndef SL_VIEW_PACKET_FORMAT_H
#define SL_VIEW_PACKET_FORMAT_H

#include <stdint.h>

enum { SL_PACKET_VERSION = 1, SL_PACKET_CHECKSUM_BYTES = 4 };

/* The flags of a packet. */
enum { SL_PACKET_SNAPSHOT = 1, SL_PACKET_EXPLORED_ALL = 2, SL_PACKET_FORGOTTEN = 4 };

/* In the place of a patch's rows: all 64 cells. */
enum { SL_PATCH_WHOLE = 0 };

/* Every id is below this, so that one with a flag beside it still fits 64 bits. */
#define SL_ID_LIMIT (UINT64_C(1) << 62)

static inline uint32_t sl_patches_across(uint32_t cells)
{
    return (cells + 7) / 8;
}

#endif
