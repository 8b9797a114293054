/* Encodes and decodes the moves of one page of slots. Moves are nearly all of a recording.
 *
 * A coordinate is treated as the 64-bit integer that has its bits, so it comes back exactly. Its
 * change is predicted to equal the slot's previous change, and only the difference, the residual,
 * is stored. For an actor that keeps its speed and heading, that is a rounding error. */
#ifndef SL_RECORD_MOVE_CODEC_H
#define SL_RECORD_MOVE_CODEC_H

#include "actors/actor_table.h"
#include "base/byte_reader.h"

/* This is the last change to the bits of a slot's position. The encoder and the decoder each keep
 * one for every slot, starting from zero. */
typedef struct sl_move_predictor {
    uint64_t x, y;
} sl_move_predictor;

/* The encoder stores whole words, so it may write up to 8 bytes past the end of its result. */
enum { SL_MAX_PAGE_MOVE_BYTES = 3 + SL_PAGE_SLOTS / 8 + 17 * SL_PAGE_SLOTS + 8 };

/* Encodes the moves from `now` to `next` of those `candidates` whose position differs. That bitset
 * has SL_PAGE_WORDS words, and all the arrays start at the page's first slot. Returns the size,
 * which is 0 if nothing moved. */
size_t sl_moves_encode(const uint64_t *candidates, const sightline_point *now,
                       const sightline_point *next, sl_move_predictor *predictors, uint8_t *out);

/* Decodes one page of moves from untrusted bytes, and returns their count. `actors` and `positions`
 * have room for SL_PAGE_SLOTS more. `predictors` is indexed by slot. A move of anything but an
 * actor of the last frame fails the reader. */
size_t sl_moves_decode(sl_reader *in, const sl_actors *table, uint32_t page,
                       sl_move_predictor *predictors, sightline_actor *actors,
                       sightline_point *positions);

#endif
