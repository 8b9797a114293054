#include "record/move_codec.h"

#include "base/little_endian.h"

enum { WORD_MASK_BYTES = SL_PAGE_WORDS / 8 };

/* Zigzag coding turns a small negative number into a small positive one. The `shift` lowest bits of
 * the residual are zero, and are dropped. */
static uint64_t zigzag(uint64_t residual, uint32_t shift)
{
    uint64_t sign = 0 - (residual >> 63);
    return ((residual ^ sign) >> shift) << 1 | (sign & 1);
}

static uint64_t unzigzag(uint64_t code, uint32_t shift)
{
    return ((code >> 1) ^ (0 - (code & 1))) << shift;
}

static size_t significant_bytes(uint64_t code)
{
    return (sl_highest_bit(code | 1) + 7 + (code != 0)) / 8;
}

static sl_move_predictor change_of(sightline_point from, sightline_point to)
{
    return (sl_move_predictor){sl_real_bits(to.x) - sl_real_bits(from.x),
                               sl_real_bits(to.y) - sl_real_bits(from.y)};
}

/* Fills in the bitset of the slots that moved, and returns the OR of their residuals. The loop has
 * no branch, because movers and others are mixed. */
static uint64_t find_moves(const uint64_t *candidates, const sightline_point *now,
                           const sightline_point *next, const sl_move_predictor *predictors,
                           uint64_t *moved)
{
    uint64_t residuals = 0;
    for (size_t word = 0; word < SL_PAGE_WORDS; word++) {
        uint64_t bits = 0;
        for (uint64_t rest = candidates[word]; rest != 0; rest &= rest - 1) {
            size_t i = word * 64 + sl_lowest_bit(rest);
            sl_move_predictor change = change_of(now[i], next[i]);
            uint64_t differs = 0 - (uint64_t)((change.x | change.y) != 0);
            bits |= rest & (0 - rest) & differs;
            residuals |= ((change.x - predictors[i].x) | (change.y - predictors[i].y)) & differs;
        }
        moved[word] = bits;
    }
    return residuals;
}

size_t sl_moves_encode(const uint64_t *candidates, const sightline_point *now,
                       const sightline_point *next, sl_move_predictor *predictors, uint8_t *out)
{
    uint64_t moved[SL_PAGE_WORDS];
    uint64_t residuals = find_moves(candidates, now, next, predictors, moved);
    /* Positions that were floats, fixed-point numbers or cells end in many zero bits. */
    uint32_t shift = residuals != 0 ? sl_lowest_bit(residuals) : 0;
    uint64_t word_mask = 0;
    uint8_t *at = out + WORD_MASK_BYTES;
    *at++ = (uint8_t)shift;
    for (size_t word = 0; word < SL_PAGE_WORDS; word++) {
        if (moved[word] == 0) {
            continue;
        }
        word_mask |= sl_bit(word);
        sl_store_64(at, moved[word]);
        at += sizeof(uint64_t);
        for (uint64_t rest = moved[word]; rest != 0; rest &= rest - 1) {
            size_t i = word * 64 + sl_lowest_bit(rest);
            sl_move_predictor change = change_of(now[i], next[i]);
            uint64_t x = zigzag(change.x - predictors[i].x, shift);
            uint64_t y = zigzag(change.y - predictors[i].y, shift);
            predictors[i] = change;
            size_t x_bytes = significant_bytes(x);
            size_t y_bytes = significant_bytes(y);
            *at = (uint8_t)(x_bytes | y_bytes << 4);
            sl_store_64(at + 1, x);
            sl_store_64(at + 1 + x_bytes, y);
            at += 1 + x_bytes + y_bytes;
        }
    }
    sl_write_little_endian(out, word_mask, WORD_MASK_BYTES);
    SL_ASSERT(at + sizeof(uint64_t) <= out + SL_MAX_PAGE_MOVE_BYTES);
    return word_mask != 0 ? (size_t)(at - out) : 0;
}

static double decode_coordinate(sl_reader *in, size_t size, uint32_t shift, double from,
                                uint64_t *predictor)
{
    uint64_t code = sl_reader_require(in, size <= sizeof code) ? sl_read_word(in, size) : 0;
    *predictor += unzigzag(code, shift);
    uint64_t bits = sl_real_bits(from) + *predictor;
    double to = 0;
    memcpy(&to, &bits, sizeof to);
    return sl_reader_require(in, sl_is_finite(to)) ? to : 0;
}

size_t sl_moves_decode(sl_reader *in, const sl_actors *table, uint32_t page,
                       sl_move_predictor *predictors, sightline_actor *actors,
                       sightline_point *positions)
{
    uint64_t word_mask = sl_read_word(in, WORD_MASK_BYTES);
    uint32_t shift = sl_read_u32(in, 63);
    size_t count = 0;
    for (; word_mask != 0; word_mask &= word_mask - 1) {
        uint32_t first = page * SL_PAGE_SLOTS + 64 * sl_lowest_bit(word_mask);
        for (uint64_t rest = sl_read_word(in, sizeof rest); rest != 0; rest &= rest - 1) {
            uint32_t slot = first + sl_lowest_bit(rest);
            if (!sl_reader_require(in,
                                   slot < table->slots && sl_slot_is_actor(&table->now, slot))) {
                return 0;
            }
            uint8_t sizes = sl_read_byte(in);
            sightline_point from = table->now.position[slot];
            positions[count].x =
                decode_coordinate(in, sizes & 15, shift, from.x, &predictors[slot].x);
            positions[count].y =
                decode_coordinate(in, sizes >> 4, shift, from.y, &predictors[slot].y);
            actors[count++] = sl_actor_handle(table, &table->now, slot);
        }
    }
    return count;
}
