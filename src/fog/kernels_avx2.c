/* The twins of kernels.c: a plane of a block is one vector. */
#include "fog/kernels.h"

#include "footprints/rows_avx2.h"

static inline __m256i ripple(uint32_t *plane, __m256i carry, __m256i down)
{
    __m256i before = _mm256_load_si256((const __m256i *)plane);
    _mm256_store_si256((__m256i *)plane, _mm256_xor_si256(before, carry));
    return _mm256_and_si256(carry, _mm256_xor_si256(before, down));
}

static inline __m256i ripple_digit(sl_digit *digit, uint32_t block, __m256i carry, __m256i down)
{
    carry = ripple(digit->planes[block][0], carry, down);
    carry = ripple(digit->planes[block][1], carry, down);
    carry = ripple(digit->planes[block][2], carry, down);
    return ripple(digit->planes[block][3], carry, down);
}

static sightline_status carry_on(sl_tile *tile, uint32_t block, __m256i carry, __m256i down,
                                 sl_memory *memory)
{
    for (uint32_t next = 1; !_mm256_testz_si256(carry, carry) && next < SL_DIGITS; next++) {
        sl_digit *digit = NULL;
        SL_TRY(sl_tile_need_digit(tile, memory, next, &digit));
        carry = ripple_digit(digit, block, carry, down);
    }
    return SIGHTLINE_OK;
}

static sightline_status count(const sl_change *const *changes, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_change *change = changes[i];
        uint32_t block = sl_change_block(change);
        __m256i down = _mm256_loadu_si256((const __m256i *)change->down);
        __m256i cells = _mm256_loadu_si256((const __m256i *)change->cells);
        __m256i carry = ripple_digit(&change->tile->lowest, block, cells, down);
        if (!_mm256_testz_si256(carry, carry)) {
            SL_TRY(carry_on(change->tile, block, carry, down, memory));
        }
    }
    return SIGHTLINE_OK;
}

/* One footprint on its way down the rows of blocks. */
typedef struct slider {
    __m256i left, right; /* shifts of a strip into its own column of blocks, and into the next */
    const uint32_t *words;
    int32_t row;
} slider;

static inline slider slider_of(const sl_footprint *footprint, sightline_rect blocks)
{
    int32_t offset = sl_footprint_left(footprint) - blocks.x0 * SL_BLOCK_WIDTH;
    return (slider){_mm256_set1_epi32(offset), _mm256_set1_epi32(SL_BLOCK_WIDTH - offset),
                    footprint->words, blocks.y0 * SL_BLOCK_ROWS - sl_footprint_top(footprint)};
}

static inline __attribute__((always_inline)) void
next_blocks(slider *from, int32_t side, int32_t strips, __m256i blocks[SL_SLIDE_STRIPS + 1])
{
    __m256i inside = sl_rows_inside(from->row, _mm256_set1_epi32(side));
    blocks[0] = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int32_t strip = 0; strip < strips; strip++) {
        __m256i rows = sl_rows_load(from->words, strip * side + from->row, inside);
        blocks[strip] = _mm256_or_si256(blocks[strip], _mm256_sllv_epi32(rows, from->left));
        blocks[strip + 1] = _mm256_srlv_epi32(rows, from->right);
    }
    from->row += SL_BLOCK_ROWS;
}

/* A carry out of the lowest digit. Which blocks have one is not predictable, so the loop below
 * only collects them, and does not branch. */
typedef struct overflow {
    __m256i carry, down;
    sl_tile *tile;
    uint32_t block;
} overflow;

enum { MOST_BLOCKS = 4 * SL_TILE_BLOCKS };

/* Inlined for constant `strips` and `columns`, so that the blocks of a row stay in registers. */
static inline __attribute__((always_inline)) sightline_status
slide_shape(const sl_slide *move, int32_t strips, int32_t columns, sl_memory *memory)
{
    const sightline_rect blocks = move->blocks;
    const int32_t side = move->after->side;
    slider from = slider_of(move->before, blocks);
    slider to = slider_of(move->after, blocks);
    overflow overflows[MOST_BLOCKS + 1];
    overflow *end = overflows;
    const uint32_t first = (uint32_t)blocks.x0 % 2;
    const uint32_t last_row = (uint32_t)(blocks.y1 - (blocks.y0 & ~7));
    for (uint32_t row = (uint32_t)blocks.y0 % 8; row <= last_row; row++) {
        __m256i before[SL_SLIDE_STRIPS + 1];
        __m256i after[SL_SLIDE_STRIPS + 1];
        next_blocks(&from, side, strips, before);
        next_blocks(&to, side, strips, after);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < (uint32_t)columns; i++) {
            sl_tile *tile = move->tiles[row / 8][(first + i) / 2];
            uint32_t block = row % 8 * 2 + (first + i) % 2;
            __m256i carry = ripple_digit(&tile->lowest, block,
                                         _mm256_xor_si256(before[i], after[i]), before[i]);
            end->carry = carry;
            end->down = before[i];
            end->tile = tile;
            end->block = block;
            end += !_mm256_testz_si256(carry, carry);
        }
    }
    for (const overflow *over = overflows; over < end; over++) {
        SL_TRY(carry_on(over->tile, over->block, over->carry, over->down, memory));
    }
    return SIGHTLINE_OK;
}

static sightline_status slide(const sl_slide *move, sl_memory *memory)
{
    uint32_t strips = sl_footprint_strips(move->after->side);
    bool spills = (uint32_t)(move->blocks.x1 - move->blocks.x0) == strips;
    if (strips == 1) {
        return spills ? slide_shape(move, 1, 2, memory) : slide_shape(move, 1, 1, memory);
    }
    if (strips == 2) {
        return spills ? slide_shape(move, 2, 3, memory) : slide_shape(move, 2, 2, memory);
    }
    return spills ? slide_shape(move, 3, 4, memory) : slide_shape(move, 3, 3, memory);
}

static inline __m256i any_plane(const sl_digit *digit, uint32_t block)
{
    const __m256i *planes = (const __m256i *)digit->planes[block];
    return _mm256_or_si256(_mm256_or_si256(planes[0], planes[1]),
                           _mm256_or_si256(planes[2], planes[3]));
}

static void light(const sl_tile *tile, uint64_t patches[SL_TILE_PATCHES])
{
    /* Eight rows of four bytes become four patches of eight. */
    const __m256i by_patch = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const __m256i halves = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    for (uint32_t blocks = tile->touched; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        __m256i rows = any_plane(&tile->lowest, block);
        for (size_t i = 0; i < SL_DIGITS - 1 && tile->higher[i]; i++) {
            rows = _mm256_or_si256(rows, any_plane(tile->higher[i], block));
        }
        _mm256_storeu_si256(
            (__m256i *)&patches[(size_t)block * SL_BLOCK_PATCHES],
            _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(rows, by_patch), halves));
    }
}

static inline uint32_t who_lacks(const uint64_t *teams, __m256i cells)
{
    __m256i held = _mm256_and_si256(_mm256_loadu_si256((const __m256i *)teams), cells);
    __m256i none = _mm256_cmpeq_epi64(held, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(none));
}

static uint32_t who(const uint64_t teams[SL_GROUP_TEAMS], uint64_t cells)
{
    __m256i wanted = _mm256_set1_epi64x((long long)cells);
    return (who_lacks(teams, wanted) | who_lacks(teams + 4, wanted) << 4) ^ 0xFFU;
}

sl_fog_kernels sl_fog_kernels_avx2(void)
{
    return (sl_fog_kernels){count, slide, light, who};
}
