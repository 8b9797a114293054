/* The cell encoder writes the part of one team's packets that describes cells, as two lists of
 * patches of 8 x 8 cells: those whose visibility flips, and those that are not visible and
 * turn between explored and unexplored.
 *
 * It logs the cell deltas since the last packet. Compacting the log leaves one net change for each
 * patch, so the log stays within a few times the patches that differ.
 *
 * The team's channel owns the encoder, which owns its arrays and borrows the world. */
#ifndef SL_WIRE_ENCODE_CELLS_H
#define SL_WIRE_ENCODE_CELLS_H

#include "base/leb128.h"
#include "view/packet_format.h"
#include "world/world.h"

/* The owner sets `world` and `team`, and leaves the rest zero. */
typedef struct sl_cell_encoder {
    sightline_world *world;
    uint32_t team;
    sightline_cell_delta *log; /* Here `explored` also has the cells that became unexplored. */
    size_t count;
    size_t compact_count; /* This many at the log's start are in order, and name no patch twice. */
    bool reset;           /* The explored cells were reset since the last packet. */

    /* These arrays are scratch memory for compacting. */
    sightline_cell_delta *spare;
    uint64_t *words;
} sl_cell_encoder;

void sl_cell_encoder_destroy(sl_cell_encoder *encoder);

/* Makes room for sl_cell_encoder_update. */
sightline_status sl_cell_encoder_reserve(sl_cell_encoder *encoder);

/* Logs the deltas of the last step or refresh. */
void sl_cell_encoder_update(sl_cell_encoder *encoder);

/* Prepares for sl_write_cells, and sets `*bound` to the most bytes that it can write. */
sightline_status sl_plan_cells(sl_cell_encoder *encoder, bool snapshot, size_t *bound);

/* Returns those of a packet's flags that say what becomes of the explored cells. */
uint32_t sl_explored_flags(const sl_cell_encoder *encoder, bool snapshot);

/* Writes both lists, and returns the address after them. */
uint8_t *sl_write_cells(uint8_t *out, const sl_cell_encoder *encoder, bool snapshot);

/* Notes that a packet has told the clients of every change. */
static inline void sl_cell_encoder_mark_sent(sl_cell_encoder *encoder)
{
    encoder->count = encoder->compact_count = 0;
    encoder->reset = false;
}

/* Writes one patch, whose rows are the bytes of `cells`, and returns the address after it. The
 * processor cannot predict the shapes of patches, so only the rare whole patch takes a branch.
 * Every row is stored. An empty row is then overwritten by the next row, or lies past the returned
 * address. */
SL_INLINE uint8_t *sl_write_patch(uint8_t *out, uint32_t gap, uint64_t cells)
{
    SL_ASSERT(cells != 0);
    const uint64_t low_bits = UINT64_C(0x0101010101010101); /* Each byte has its lowest bit set. */
    const uint64_t low_seven = 0x7F * low_bits;
    uint64_t single = (cells & (cells - 1)) == 0;
    out = sl_leb128_write(out, (uint64_t)gap << 1 | single);
    if (cells == UINT64_MAX) {
        *out = SL_PATCH_WHOLE;
        return out + 1;
    }
    /* Byte i of `nonempty` is 1 if row i has a cell, and the multiplication gathers those into
     * the 8 bits of `rows`. */
    uint64_t nonempty = (((cells & low_seven) + low_seven) | cells) >> 7 & low_bits;
    uint64_t rows = nonempty * UINT64_C(0x0102040810204080) >> 56;
    uint64_t row_counts = nonempty * low_bits; /* Byte i counts the nonempty rows from 0 to i. */
    uint64_t single_mask = 0 - single;
    out[0] = (uint8_t)((rows & ~single_mask) | (sl_lowest_bit(cells) & single_mask));
    out[1] = (uint8_t)cells;
    SL_UNROLL(7)
    for (uint32_t row = 1; row < 8; row++) {
        out[1 + (uint8_t)(row_counts >> 8 * (row - 1))] = (uint8_t)(cells >> 8 * row);
    }
    return out + 1 + (row_counts >> 56) - single;
}

#endif
