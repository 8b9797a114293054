/* Pairs a tile of bit-sliced counters with ordinary integers, which say what it should hold. */
#ifndef TESTS_FOG_REFERENCE_TILE_H
#define TESTS_FOG_REFERENCE_TILE_H

#include "fog/coverage/counters.h"
#include "support/random.h"

typedef struct reference_tile {
    sl_tile *tile;
    int32_t counts[SL_TILE_SIDE][SL_TILE_SIDE]; /* These are indexed by y and then x. */
} reference_tile;

sl_memory unlimited_memory(void);

/* Allocates the tile, and sets every counter to `count`. */
void reference_tile_create(reference_tile *reference, sl_memory *memory, int32_t count);
void reference_tile_destroy(reference_tile *reference, sl_memory *memory);

/* Sets one counter, in both the tile and the integers. */
void reference_tile_set(reference_tile *reference, sl_memory *memory, int32_t x, int32_t y,
                        int32_t count);

/* Applies a delta to the integers only. */
void reference_tile_apply(reference_tile *reference, const sl_block_delta *delta);

void assert_tile_counts(const reference_tile *reference);

/* Returns a word in which none, few, half, most or all of the bits are set. */
uint32_t random_bits(rng *random);

#endif
