/* Writes a packet's plain values where there is known to be room. Each returns the next place. */
#ifndef SL_WIRE_WRITER_H
#define SL_WIRE_WRITER_H

#include "base/leb128.h"
#include "base/little_endian.h"

/* The longest varint, and the longest of a value below 2^28: a cell, a patch or a side. */
enum { SL_PLACE_BYTES = 4 };

#endif
