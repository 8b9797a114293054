/* The AVX2 versions of the fog's kernels. One plane of a block is one vector of eight rows. The
 * code relies on AVX2's variable shifts, which give 0 for a count of 32 or more. */
#include "fog/coverage/kernels.h"

#include <immintrin.h>

static inline __m256i row_indices(int32_t first)
{
    return _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* Sets the sign bit of each row index that is at least 0 and below `side`. */
static inline __m256i rows_inside(__m256i rows, __m256i side)
{
    return _mm256_andnot_si256(rows, _mm256_sub_epi32(rows, side));
}

/* Loads the eight words from `index` on. Those not in the mask `inside` are 0, and are not read. */
static inline __m256i load_rows(const uint32_t *words, int32_t index, __m256i inside)
{
    /* The first word may lie before the array, where pointer arithmetic is undefined. */
    uintptr_t address = (uintptr_t)words + (uintptr_t)(intptr_t)index * sizeof *words;
    return _mm256_maskload_epi32((const int *)address, inside);
}

/* Writes a delta, and returns the place for the next one. An empty delta will be overwritten. */
static inline sl_block_delta *emit_delta(sl_block_delta *delta, __m256i before, __m256i after,
                                         int32_t column, int32_t row, uint16_t counters_id)
{
    __m256i cells = _mm256_xor_si256(before, after);
    _mm256_storeu_si256((__m256i *)delta->cells, cells);
    _mm256_storeu_si256((__m256i *)delta->subtract, before);
    delta->column = (uint16_t)column;
    delta->row = (uint16_t)row;
    delta->counters_id = counters_id;
    return delta + !_mm256_testz_si256(cells, cells);
}

/* Reads one footprint from left to right along a row of blocks. A block takes its bits from two
 * neighbouring strips. */
typedef struct row_reader {
    __m256i side, low_shift, high_shift;
    __m256i low; /* The next block starts in these rows of a strip. */
    const uint32_t *words;
    uint32_t strips, stride;
    int32_t first_strip, top;
} row_reader;

static inline row_reader row_reader_for(const sl_footprint *footprint, int32_t first_column)
{
    int32_t offset = first_column * SL_BLOCK_WIDTH - sl_footprint_left(footprint);
    int32_t shift = offset & (SL_BLOCK_WIDTH - 1);
    return (row_reader){.side = _mm256_set1_epi32(footprint->side),
                        .low_shift = _mm256_set1_epi32(shift),
                        .high_shift = _mm256_set1_epi32(SL_BLOCK_WIDTH - shift),
                        .words = footprint->words,
                        .strips = sl_footprint_strips(footprint->side),
                        .stride = footprint->side,
                        .first_strip = offset >> SL_BLOCK_X_SHIFT,
                        .top = sl_footprint_top(footprint)};
}

static inline __m256i read_strip(const row_reader *from, int32_t step, int32_t row)
{
    uint32_t strip = (uint32_t)(from->first_strip + step);
    if (strip >= from->strips) {
        return _mm256_setzero_si256();
    }
    int32_t first = row * SL_BLOCK_ROWS - from->top;
    return load_rows(&from->words[(size_t)strip * from->stride], first,
                     rows_inside(row_indices(first), from->side));
}

static inline __m256i read_block(row_reader *from, int32_t step, int32_t row)
{
    __m256i low = from->low;
    from->low = read_strip(from, step + 1, row);
    return _mm256_or_si256(_mm256_srlv_epi32(low, from->low_shift),
                           _mm256_sllv_epi32(from->low, from->high_shift));
}

static size_t diff(const sl_footprint *before, const sl_footprint *after, sl_block_delta *deltas)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    row_reader old_reader = row_reader_for(before, blocks.x0);
    row_reader new_reader = row_reader_for(after, blocks.x0);
    uint16_t counters_id = after->counters_id;
    sl_block_delta *delta = deltas;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        old_reader.low = read_strip(&old_reader, 0, row);
        new_reader.low = read_strip(&new_reader, 0, row);
        for (int32_t step = 0; step <= blocks.x1 - blocks.x0; step++) {
            delta =
                emit_delta(delta, read_block(&old_reader, step, row),
                           read_block(&new_reader, step, row), blocks.x0 + step, row, counters_id);
        }
    }
    return (size_t)(delta - deltas);
}

/* This is the vector form of sl_ripple. It returns the carry. */
static inline __m256i ripple(uint32_t *plane, __m256i carry, __m256i subtract)
{
    __m256i before = _mm256_load_si256((const __m256i *)plane);
    _mm256_store_si256((__m256i *)plane, _mm256_xor_si256(before, carry));
    return _mm256_and_si256(carry, _mm256_xor_si256(before, subtract));
}

typedef uint32_t block_planes[SL_GROUP_PLANES][SL_BLOCK_ROWS];

static inline __m256i ripple_block(block_planes planes, __m256i carry, __m256i subtract)
{
    carry = ripple(planes[0], carry, subtract);
    carry = ripple(planes[1], carry, subtract);
    carry = ripple(planes[2], carry, subtract);
    return ripple(planes[3], carry, subtract);
}

static inline sightline_status carry_to_higher_planes(sl_tile *tile, uint32_t block, __m256i carry,
                                                      __m256i subtract, sl_memory *memory)
{
    /* If the second group exists, rippling a zero carry through it costs less than a mispredicted
     * branch on the carry. */
    sl_plane_group *group = sl_lazy_load(&tile->higher[0]);
    uint32_t next = 1;
    if (group) {
        carry = ripple_block(group->planes[block], carry, subtract);
        next++;
    }
    for (; !_mm256_testz_si256(carry, carry) && next < SL_PLANE_GROUPS; next++) {
        SL_TRY(sl_tile_ensure_planes(tile, memory, next, &group));
        carry = ripple_block(group->planes[block], carry, subtract);
    }
    return SIGHTLINE_OK;
}

static sightline_status count(const sl_block_delta *const *deltas, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_block_delta *delta = deltas[i];
        uint32_t block = sl_delta_block(delta);
        __m256i subtract = _mm256_loadu_si256((const __m256i *)delta->subtract);
        __m256i cells = _mm256_loadu_si256((const __m256i *)delta->cells);
        __m256i carry = ripple_block(delta->tile->lowest.planes[block], cells, subtract);
        if (!_mm256_testz_si256(carry, carry)) {
            SL_TRY(carry_to_higher_planes(delta->tile, block, carry, subtract, memory));
        }
    }
    return SIGHTLINE_OK;
}

/* Reads one footprint of a short move from top to bottom, a whole row of blocks at a time. */
typedef struct column_reader {
    __m256i left, right; /* These shift a strip into its own column of blocks, and into the next. */
    __m256i rows;        /* The next row of blocks has these rows of the window. */
    const uint32_t *words;
    int32_t first_row;
} column_reader;

static inline column_reader column_reader_for(const sl_footprint *footprint, sightline_rect blocks)
{
    int32_t offset = sl_footprint_left(footprint) - blocks.x0 * SL_BLOCK_WIDTH;
    int32_t first_row = blocks.y0 * SL_BLOCK_ROWS - sl_footprint_top(footprint);
    return (column_reader){_mm256_set1_epi32(offset), _mm256_set1_epi32(SL_BLOCK_WIDTH - offset),
                           row_indices(first_row), footprint->words, first_row};
}

/* A masked load fetches the cache lines of its masked words too. So a footprint that is not in the
 * cache is read `within` its own rows, which are then permuted into place. */
SL_INLINE void read_block_row(column_reader *from, int32_t step, int32_t side, int32_t strips,
                              bool within, __m256i blocks[SL_SHORT_MOVE_STRIPS + 1])
{
    __m256i inside = rows_inside(from->rows, _mm256_set1_epi32(side));
    int32_t first = from->first_row + step * SL_BLOCK_ROWS;
    first = within ? sl_max_i32(sl_min_i32(first, side - SL_BLOCK_ROWS), 0) : first;
    __m256i loaded = within ? _mm256_sub_epi32(row_indices(0), _mm256_set1_epi32(side)) : inside;
    __m256i order = _mm256_sub_epi32(from->rows, _mm256_set1_epi32(first));
    from->rows = _mm256_add_epi32(from->rows, _mm256_set1_epi32(SL_BLOCK_ROWS));
    blocks[0] = _mm256_setzero_si256();
    SL_UNROLL(4)
    for (int32_t strip = 0; strip < strips; strip++) {
        __m256i rows = load_rows(from->words, first + strip * side, loaded);
        if (within) {
            rows = _mm256_permutevar8x32_epi32(rows, order) & _mm256_srai_epi32(inside, 31);
        }
        blocks[strip] = _mm256_or_si256(blocks[strip], _mm256_sllv_epi32(rows, from->left));
        blocks[strip + 1] = _mm256_srlv_epi32(rows, from->right);
    }
}

enum { MOVE_COLUMNS = SL_SHORT_MOVE_STRIPS + 1, MOVE_ROWS = 16 };

/* Holds the carries out of the lowest plane group, by row and column of the move's blocks. A branch
 * on a carry is hard to predict, so the main loop only records them. */
typedef struct pending_carries {
    __m256i carry[MOVE_ROWS][MOVE_COLUMNS], subtract[MOVE_ROWS][MOVE_COLUMNS];
} pending_carries;

static sightline_status carry_rows(const sl_short_move *move, const pending_carries *pending,
                                   uint32_t rows, sl_memory *memory)
{
    const sightline_rect blocks = move->blocks;
    for (; rows != 0; rows &= rows - 1) {
        uint32_t step = sl_lowest_bit(rows);
        uint32_t row = (uint32_t)blocks.y0 % 8 + step;
        for (uint32_t i = 0; i <= (uint32_t)(blocks.x1 - blocks.x0); i++) {
            uint32_t column = (uint32_t)blocks.x0 % 2 + i;
            SL_TRY(carry_to_higher_planes(move->tiles[row / 8][column / 2],
                                          row % 8 * 2 + column % 2, pending->carry[step][i],
                                          pending->subtract[step][i], memory));
        }
    }
    return SIGHTLINE_OK;
}

/* This is inlined for constant `strips` and `columns`, so a row of blocks stays in registers. */
SL_INLINE sightline_status count_move_of_shape(const sl_short_move *move, int32_t strips,
                                               uint32_t columns, sl_memory *memory)
{
    const sightline_rect blocks = move->blocks;
    const int32_t side = move->after->side;
    column_reader from = column_reader_for(move->before, blocks);
    column_reader to = column_reader_for(move->after, blocks);
    /* These point at the first block of each column, in the upper and in the lower tiles. */
    block_planes *first_blocks[2][MOVE_COLUMNS];
    SL_UNROLL(4)
    for (uint32_t i = 0; i < columns; i++) {
        uint32_t column = (uint32_t)blocks.x0 % 2 + i;
        first_blocks[0][i] = &move->tiles[0][column / 2]->lowest.planes[column % 2];
        first_blocks[1][i] = &move->tiles[1][column / 2]->lowest.planes[column % 2];
    }
    const bool is_cold = move->before->disc == 0;
    pending_carries pending;
    uint32_t rows_with_carry = 0;
    for (int32_t step = 0; step <= blocks.y1 - blocks.y0; step++) {
        size_t row = (uint32_t)blocks.y0 % 8 + (uint32_t)step;
        __m256i before[MOVE_COLUMNS];
        __m256i after[MOVE_COLUMNS];
        read_block_row(&from, step, side, strips, is_cold, before);
        read_block_row(&to, step, side, strips, false, after);
        __m256i any = _mm256_setzero_si256();
        SL_UNROLL(4)
        for (uint32_t i = 0; i < columns; i++) {
            __m256i carry = ripple_block(first_blocks[row / 8][i][row % 8 * 2],
                                         _mm256_xor_si256(before[i], after[i]), before[i]);
            pending.carry[step][i] = carry;
            pending.subtract[step][i] = before[i];
            any = _mm256_or_si256(any, carry);
        }
        rows_with_carry |= (uint32_t)!_mm256_testz_si256(any, any) << step;
    }
    return rows_with_carry != 0 ? carry_rows(move, &pending, rows_with_carry, memory)
                                : SIGHTLINE_OK;
}

static sightline_status count_short_move(const sl_short_move *move, sl_memory *memory)
{
    uint32_t strips = sl_footprint_strips(move->after->side);
    SL_ASSERT(strips >= 1 && strips <= SL_SHORT_MOVE_STRIPS &&
              move->before->side == move->after->side);
    SL_ASSERT(move->blocks.y1 - move->blocks.y0 < MOVE_ROWS);
    bool extra_column = (uint32_t)(move->blocks.x1 - move->blocks.x0) == strips;
    if (strips == 1) {
        return extra_column ? count_move_of_shape(move, 1, 2, memory)
                            : count_move_of_shape(move, 1, 1, memory);
    }
    if (strips == 2) {
        return extra_column ? count_move_of_shape(move, 2, 3, memory)
                            : count_move_of_shape(move, 2, 2, memory);
    }
    return extra_column ? count_move_of_shape(move, 3, 4, memory)
                        : count_move_of_shape(move, 3, 3, memory);
}

/* Draws in whole aligned blocks, so that the processor can forward each store to the next load. The
 * number of blocks depends only on the side, which keeps the loop predictable. */
SL_INLINE void draw_strips(sl_strip_bitmap bitmap, const sl_footprint *footprint, uint32_t strips)
{
    const int32_t side = footprint->side;
    const uint32_t *words = footprint->words;
    uint32_t x = (uint32_t)(sl_footprint_left(footprint) - bitmap.left);
    uint32_t y = (uint32_t)(sl_footprint_top(footprint) - bitmap.top);
    __m256i left = _mm256_set1_epi32((int32_t)(x % SL_BLOCK_WIDTH));
    __m256i right = _mm256_sub_epi32(_mm256_set1_epi32(SL_BLOCK_WIDTH), left);
    size_t stride = bitmap.stride / SL_BLOCK_ROWS;
    __m256i *first = (__m256i *)bitmap.words + x / SL_BLOCK_WIDTH * stride + y / SL_BLOCK_ROWS;
    const __m256i *end = first + (uint32_t)(side + 2 * SL_BLOCK_ROWS - 2) / SL_BLOCK_ROWS;
    int32_t row = -(int32_t)(y % SL_BLOCK_ROWS);
    __m256i rows = row_indices(row);
    do {
        __m256i inside = rows_inside(rows, _mm256_set1_epi32(side));
        __m256i shifted_out = _mm256_setzero_si256();
        __m256i *block = first;
        SL_UNROLL(2)
        for (uint32_t strip = 0; strip < strips; strip++, block += stride) {
            __m256i cells = load_rows(words, row + (int32_t)strip * side, inside);
            *block |= shifted_out | _mm256_sllv_epi32(cells, left);
            shifted_out = _mm256_srlv_epi32(cells, right);
        }
        *block |= shifted_out;
        row += SL_BLOCK_ROWS;
        rows = _mm256_add_epi32(rows, _mm256_set1_epi32(SL_BLOCK_ROWS));
    } while (++first < end);
}

static void draw(const sl_strip_bitmap *target, const sl_footprint *footprints, size_t count)
{
    const sl_strip_bitmap bitmap = *target;
    for (const sl_footprint *footprint = footprints; footprint < footprints + count; footprint++) {
        uint32_t strips = sl_footprint_strips(footprint->side);
        if (strips == 1) {
            draw_strips(bitmap, footprint, 1);
        } else if (strips == 2) {
            draw_strips(bitmap, footprint, 2);
        } else {
            draw_strips(bitmap, footprint, strips);
        }
    }
}

static inline __m256i any_plane(const sl_plane_group *group, uint32_t block)
{
    const __m256i *planes = (const __m256i *)group->planes[block];
    return _mm256_or_si256(_mm256_or_si256(planes[0], planes[1]),
                           _mm256_or_si256(planes[2], planes[3]));
}

/* Transposes eight rows of four bytes into four patches of eight bytes. */
static inline void rows_to_patches(__m256i rows, uint64_t *patches)
{
    const __m256i by_patch = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const __m256i halves = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_si256((__m256i *)patches,
                        _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(rows, by_patch), halves));
}

static void resolve_counters(const sl_tile *tile, uint32_t blocks,
                             uint64_t patches[SL_TILE_PATCHES])
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        __m256i rows = any_plane(&tile->lowest, block);
        for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
            rows = _mm256_or_si256(rows, any_plane(tile->higher[i], block));
        }
        rows_to_patches(rows, &patches[(size_t)block * SL_BLOCK_PATCHES]);
    }
}

static void resolve_redrawn(sl_redrawn_cells *cells, uint64_t patches[SL_TILE_PATCHES])
{
    __m256i *blocks = (__m256i *)cells->by_owner;
    SL_UNROLL(16)
    for (size_t block = 0; block < SL_TILE_BLOCKS; block++) {
        rows_to_patches(blocks[block], &patches[block * SL_BLOCK_PATCHES]);
        blocks[block] = _mm256_setzero_si256();
    }
}

/* Returns a bit for each of four coalitions that covers none of the cells. */
static inline uint32_t members_without(const uint64_t *covered, __m256i cells)
{
    __m256i common = _mm256_and_si256(_mm256_loadu_si256((const __m256i *)covered), cells);
    __m256i none = _mm256_cmpeq_epi64(common, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(none));
}

static inline uint32_t members_with(const uint64_t covered[SL_GROUP_MEMBERS], uint64_t cells)
{
    __m256i wanted = _mm256_set1_epi64x((long long)cells);
    return (members_without(covered, wanted) | members_without(covered + 4, wanted) << 4) ^ 0xFFU;
}

static void covering_members(const sl_coverage_probe *probes, size_t count, uint8_t *members)
{
    for (size_t i = 0; i < count; i++) {
        members[i] = (uint8_t)members_with(probes[i].covered, probes[i].cells);
    }
}

sl_fog_kernels sl_fog_kernels_avx2(void)
{
    return (sl_fog_kernels){.diff = diff,
                            .count = count,
                            .count_short_move = count_short_move,
                            .draw = draw,
                            .resolve_redrawn = resolve_redrawn,
                            .resolve_counters = resolve_counters,
                            .covering_members = covering_members};
}
