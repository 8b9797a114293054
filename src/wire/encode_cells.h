/* The cell encoder writes the part of one team's packets that describes cells, as two lists of
 * patches of 8 x 8 cells: those whose visibility flips, and those that are explored otherwise than
 * the first list implies. It keeps a copy of the fog as the last packet left it, and compares only
 * the patches that have had a delta since.
 *
 * The team's channel owns the encoder, which owns its tiles and borrows the world. */
#ifndef SL_WIRE_ENCODE_CELLS_H
#define SL_WIRE_ENCODE_CELLS_H

#include "world/world.h"

typedef struct sl_sent_tile {
    sl_fog_tile *tile; /* The tile is NULL until the team has had one here. */
    uint64_t unsent;   /* These patches have had a delta since the last packet. */
} sl_sent_tile;

/* The owner sets `world` and `team`, and leaves the rest zero. */
typedef struct sl_cell_encoder {
    sightline_world *world;
    uint32_t team;
    sl_sent_tile *tiles;    /* This array has the indices of the fog's tiles. */
    uint64_t *unsent_tiles; /* This bitset holds the tiles that have an unsent patch. */
    bool reset;             /* Any patch may differ, as after a reset of the explored cells. */
} sl_cell_encoder;

void sl_cell_encoder_destroy(sl_cell_encoder *encoder);

/* This must succeed once before any function below is called. */
sightline_status sl_cell_encoder_start(sl_cell_encoder *encoder);

/* Notes the deltas of the last step or refresh. It must be called once for each. */
void sl_cell_encoder_update(sl_cell_encoder *encoder);

/* Sets `*bound` to the most bytes that sl_write_cells can write, and makes room for
 * sl_cell_encoder_mark_sent. */
sightline_status sl_plan_cells(sl_cell_encoder *encoder, bool snapshot, size_t *bound);

/* Returns those of a packet's flags that say what becomes of the explored cells. */
uint32_t sl_explored_flags(const sl_cell_encoder *encoder, bool snapshot);

/* Writes both lists into the `bound` bytes at `out`, and returns the address after them. */
uint8_t *sl_write_cells(uint8_t *out, size_t bound, const sl_cell_encoder *encoder, bool snapshot);

/* Notes that a packet, which has been planned, has told the clients of every change. */
void sl_cell_encoder_mark_sent(sl_cell_encoder *encoder);

/* Writes one patch that has a cell, and returns the address after it. It may store up to 8 bytes
 * beyond that. */
uint8_t *sl_write_patch(uint8_t *out, uint32_t gap, uint64_t cells);

#endif
