/* The framing of a recording, which the recorder and the replay share. A recording is a file header
 * and then chunks: the first state, one for each frame, and the end. docs/recordings.md defines the
 * bytes. */
#ifndef SL_RECORD_FORMAT_H
#define SL_RECORD_FORMAT_H

#include "base/hash.h"

#define SL_RECORDING_MAGIC "SLRECO\r\n"

enum {
    SL_RECORDING_FORMAT = 1,
    SL_RECORDING_MAGIC_BYTES = 8,
    SL_RECORDING_HEADER_BYTES = SL_RECORDING_MAGIC_BYTES + 4,
    /* A chunk's header has its event in one byte, its size in seven, and a checksum of those eight.
     * That checksum tells a damaged size from a recording that was cut off. */
    SL_CHUNK_SIZE_BYTES = 7,
    SL_CHUNK_HEADER_BYTES = 12,
    SL_CHUNK_CHECKSUM_BYTES = 8
};

static inline uint32_t sl_chunk_header_checksum(const uint8_t *header)
{
    return (uint32_t)sl_checksum(header, 1 + SL_CHUNK_SIZE_BYTES);
}

#endif
