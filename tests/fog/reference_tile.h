/* Tiles of counters, beside plain integers that count the same. */
#ifndef TESTS_FOG_REFERENCE_TILE_H
#define TESTS_FOG_REFERENCE_TILE_H

#include "fog/coverage/counters.h"
#include "support/random.h"

enum { TILE_SIDE = 64 };

typedef struct counted_tile {
    sl_tile *tile;
    int32_t counts[TILE_SIDE][TILE_SIDE]; /* by y, then x */
} counted_tile;

sl_memory unlimited_memory(void);

/* Every counter starts at `count`. */
void tile_open(counted_tile *self, sl_memory *memory, int32_t count);
void tile_close(counted_tile *self, sl_memory *memory);

/* Sets one counter, on both sides. */
void tile_set(counted_tile *self, sl_memory *memory, int32_t x, int32_t y, int32_t count);

/* Counts a change in the integers alone. */
void tile_expect(counted_tile *self, const sl_block_delta *change);

void assert_tile_counts(const counted_tile *self);

/* None, few, half, most or all of the bits. */
uint32_t random_bits(rng *random);

#endif
