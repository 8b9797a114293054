/* The twins of kernels.c: a plane of a block is one vector. */
#include "fog/coverage/kernels.h"

#include "footprints/rows_avx2.h"

static inline __m256i ripple(uint32_t *plane, __m256i carry, __m256i down)
{
    __m256i before = _mm256_load_si256((const __m256i *)plane);
    _mm256_store_si256((__m256i *)plane, _mm256_xor_si256(before, carry));
    return _mm256_and_si256(carry, _mm256_xor_si256(before, down));
}

typedef uint32_t block_planes[SL_GROUP_PLANES][SL_BLOCK_ROWS];

static inline __m256i ripple_block(block_planes planes, __m256i carry, __m256i down)
{
    carry = ripple(planes[0], carry, down);
    carry = ripple(planes[1], carry, down);
    carry = ripple(planes[2], carry, down);
    return ripple(planes[3], carry, down);
}

static inline sightline_status carry_on(sl_tile *tile, uint32_t block, __m256i carry, __m256i down,
                                        sl_memory *memory)
{
    /* A digit that is there takes a carry of nothing faster than a branch on it is mispredicted. */
    sl_plane_group *digit = sl_lazy_load(&tile->higher[0]);
    uint32_t next = 1;
    if (digit) {
        carry = ripple_block(digit->planes[block], carry, down);
        next++;
    }
    for (; !_mm256_testz_si256(carry, carry) && next < SL_PLANE_GROUPS; next++) {
        SL_TRY(sl_tile_need_planes(tile, memory, next, &digit));
        carry = ripple_block(digit->planes[block], carry, down);
    }
    return SIGHTLINE_OK;
}

static sightline_status count(const sl_block_delta *const *changes, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_block_delta *change = changes[i];
        uint32_t block = sl_change_block(change);
        __m256i down = _mm256_loadu_si256((const __m256i *)change->down);
        __m256i cells = _mm256_loadu_si256((const __m256i *)change->cells);
        __m256i carry = ripple_block(change->tile->lowest.planes[block], cells, down);
        if (!_mm256_testz_si256(carry, carry)) {
            SL_TRY(carry_on(change->tile, block, carry, down, memory));
        }
    }
    return SIGHTLINE_OK;
}

/* One footprint on its way down the rows of blocks. */
typedef struct slider {
    __m256i left, right; /* shifts of a strip into its own column of blocks, and into the next */
    __m256i rows;        /* of the window, for the row of blocks in hand */
    const uint32_t *words;
    int32_t first_row;
} slider;

static inline slider slider_of(const sl_footprint *footprint, sightline_rect blocks)
{
    int32_t offset = sl_footprint_left(footprint) - blocks.x0 * SL_BLOCK_WIDTH;
    int32_t first_row = blocks.y0 * SL_BLOCK_ROWS - sl_footprint_top(footprint);
    return (slider){_mm256_set1_epi32(offset), _mm256_set1_epi32(SL_BLOCK_WIDTH - offset),
                    sl_rows_from(first_row), footprint->words, first_row};
}

SL_INLINE void next_blocks(slider *from, int32_t step, int32_t side, int32_t strips,
                           __m256i blocks[SL_SLIDE_STRIPS + 1])
{
    __m256i inside = sl_rows_inside(from->rows, _mm256_set1_epi32(side));
    from->rows = _mm256_add_epi32(from->rows, _mm256_set1_epi32(SL_BLOCK_ROWS));
    blocks[0] = _mm256_setzero_si256();
    SL_UNROLL(4)
    for (int32_t strip = 0; strip < strips; strip++) {
        __m256i rows = sl_rows_load(from->words,
                                    from->first_row + strip * side + step * SL_BLOCK_ROWS, inside);
        blocks[strip] = _mm256_or_si256(blocks[strip], _mm256_sllv_epi32(rows, from->left));
        blocks[strip + 1] = _mm256_srlv_epi32(rows, from->right);
    }
}

enum { SLIDE_COLUMNS = SL_SLIDE_STRIPS + 1, SLIDE_ROWS = 16 };

/* What the lowest digit left to carry, by row and column of the slide. Which blocks have any is
 * not predictable, so the main loop only notes it, and does not branch. */
typedef struct overflows {
    __m256i carry[SLIDE_ROWS][SLIDE_COLUMNS], down[SLIDE_ROWS][SLIDE_COLUMNS];
} overflows;

static sightline_status carry_rows(const sl_slide *move, const overflows *left, uint32_t rows,
                                   sl_memory *memory)
{
    const sightline_rect blocks = move->blocks;
    for (; rows != 0; rows &= rows - 1) {
        uint32_t step = sl_lowest_bit(rows);
        uint32_t row = (uint32_t)blocks.y0 % 8 + step;
        for (uint32_t i = 0; i <= (uint32_t)(blocks.x1 - blocks.x0); i++) {
            uint32_t column = (uint32_t)blocks.x0 % 2 + i;
            SL_TRY(carry_on(move->tiles[row / 8][column / 2], row % 8 * 2 + column % 2,
                            left->carry[step][i], left->down[step][i], memory));
        }
    }
    return SIGHTLINE_OK;
}

/* Inlined for constant `strips` and `columns`, so that the blocks of a row stay in registers. */
SL_INLINE sightline_status slide_shape(const sl_slide *move, int32_t strips, uint32_t columns,
                                       sl_memory *memory)
{
    const sightline_rect blocks = move->blocks;
    const int32_t side = move->after->side;
    slider from = slider_of(move->before, blocks);
    slider to = slider_of(move->after, blocks);
    block_planes *tops[2][SLIDE_COLUMNS]; /* the first block of each column in each row of tiles */
    SL_UNROLL(4)
    for (uint32_t i = 0; i < columns; i++) {
        uint32_t column = (uint32_t)blocks.x0 % 2 + i;
        tops[0][i] = &move->tiles[0][column / 2]->lowest.planes[column % 2];
        tops[1][i] = &move->tiles[1][column / 2]->lowest.planes[column % 2];
    }
    overflows left;
    uint32_t carrying = 0;
    for (int32_t step = 0; step <= blocks.y1 - blocks.y0; step++) {
        size_t row = (uint32_t)blocks.y0 % 8 + (uint32_t)step;
        __m256i before[SLIDE_COLUMNS];
        __m256i after[SLIDE_COLUMNS];
        next_blocks(&from, step, side, strips, before);
        next_blocks(&to, step, side, strips, after);
        __m256i any = _mm256_setzero_si256();
        SL_UNROLL(4)
        for (uint32_t i = 0; i < columns; i++) {
            __m256i carry = ripple_block(tops[row / 8][i][row % 8 * 2],
                                         _mm256_xor_si256(before[i], after[i]), before[i]);
            left.carry[step][i] = carry;
            left.down[step][i] = before[i];
            any = _mm256_or_si256(any, carry);
        }
        carrying |= (uint32_t)!_mm256_testz_si256(any, any) << step;
    }
    return carrying != 0 ? carry_rows(move, &left, carrying, memory) : SIGHTLINE_OK;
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

/* Whole blocks, so that each load is served by the one store before it. Their number depends on
 * the side alone, which keeps the loop predictable. */
SL_INLINE void draw_strips(sl_canvas_bits bits, const sl_footprint *footprint, uint32_t strips)
{
    const int32_t side = footprint->side;
    const uint32_t *words = footprint->words;
    uint32_t x = (uint32_t)(sl_footprint_left(footprint) - bits.left);
    uint32_t y = (uint32_t)(sl_footprint_top(footprint) - bits.top);
    __m256i left = _mm256_set1_epi32((int32_t)(x % SL_BLOCK_WIDTH));
    __m256i right = _mm256_sub_epi32(_mm256_set1_epi32(SL_BLOCK_WIDTH), left);
    size_t stride = bits.stride / SL_BLOCK_ROWS;
    __m256i *first = (__m256i *)bits.words + x / SL_BLOCK_WIDTH * stride + y / SL_BLOCK_ROWS;
    const __m256i *end = first + (uint32_t)(side + 2 * SL_BLOCK_ROWS - 2) / SL_BLOCK_ROWS;
    int32_t row = -(int32_t)(y % SL_BLOCK_ROWS);
    __m256i rows = sl_rows_from(row);
    do {
        __m256i inside = sl_rows_inside(rows, _mm256_set1_epi32(side));
        __m256i spilt = _mm256_setzero_si256();
        __m256i *block = first;
        SL_UNROLL(2)
        for (uint32_t strip = 0; strip < strips; strip++, block += stride) {
            __m256i cells = sl_rows_load(words, row + (int32_t)strip * side, inside);
            *block |= spilt | _mm256_sllv_epi32(cells, left);
            spilt = _mm256_srlv_epi32(cells, right);
        }
        *block |= spilt;
        row += SL_BLOCK_ROWS;
        rows = _mm256_add_epi32(rows, _mm256_set1_epi32(SL_BLOCK_ROWS));
    } while (++first < end);
}

static void draw(const sl_canvas_bits *given, const sl_footprint *footprints, size_t count)
{
    const sl_canvas_bits bits = *given;
    for (const sl_footprint *footprint = footprints; footprint < footprints + count; footprint++) {
        uint32_t strips = sl_footprint_strips(footprint->side);
        if (strips == 1) {
            draw_strips(bits, footprint, 1);
        } else if (strips == 2) {
            draw_strips(bits, footprint, 2);
        } else {
            draw_strips(bits, footprint, strips);
        }
    }
}

static inline __m256i any_plane(const sl_plane_group *digit, uint32_t block)
{
    const __m256i *planes = (const __m256i *)digit->planes[block];
    return _mm256_or_si256(_mm256_or_si256(planes[0], planes[1]),
                           _mm256_or_si256(planes[2], planes[3]));
}

/* Eight rows of four bytes become four patches of eight. */
static inline void cut_patches(__m256i rows, uint64_t *patches)
{
    const __m256i by_patch = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const __m256i halves = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_si256((__m256i *)patches,
                        _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(rows, by_patch), halves));
}

static void light(const sl_tile *tile, uint32_t blocks, uint64_t patches[SL_TILE_PATCHES])
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        __m256i rows = any_plane(&tile->lowest, block);
        for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
            rows = _mm256_or_si256(rows, any_plane(tile->higher[i], block));
        }
        cut_patches(rows, &patches[(size_t)block * SL_BLOCK_PATCHES]);
    }
}

static void develop(sl_drawing *drawing, uint64_t patches[SL_TILE_PATCHES])
{
    __m256i *blocks = (__m256i *)drawing->own;
    SL_UNROLL(16)
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        cut_patches(blocks[block], &patches[block * SL_BLOCK_PATCHES]);
        blocks[block] = _mm256_setzero_si256();
    }
}

static inline uint32_t who_lacks(const uint64_t *teams, __m256i cells)
{
    __m256i held = _mm256_and_si256(_mm256_loadu_si256((const __m256i *)teams), cells);
    __m256i none = _mm256_cmpeq_epi64(held, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(none));
}

static inline uint32_t who(const uint64_t teams[SL_COVERAGE_TEAMS], uint64_t cells)
{
    __m256i wanted = _mm256_set1_epi64x((long long)cells);
    return (who_lacks(teams, wanted) | who_lacks(teams + 4, wanted) << 4) ^ 0xFFU;
}

static void who_each(sl_coverage *const *lit, const sl_spot *spots, size_t count, uint32_t shift,
                     uint64_t *teams)
{
    sl_who_each(who, lit, spots, count, shift, teams);
}

sl_fog_kernels sl_fog_kernels_avx2(void)
{
    return (sl_fog_kernels){count, slide, draw, develop, light, who, who_each};
}
