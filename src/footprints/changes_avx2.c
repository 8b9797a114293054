/* sl_diff_plain, a block at a time. A shift by 32 or more, or by a negative count, gives 0 here. */
#include "footprints/changes.h"

#include <immintrin.h>

/* The eight rows of a strip from `row` on, with 0 for those that the window does not have. */
static inline __m256i load_rows(const uint32_t *strip, int32_t row, __m256i side)
{
    __m256i rows =
        _mm256_add_epi32(_mm256_set1_epi32(row), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256i inside = _mm256_andnot_si256(rows, _mm256_sub_epi32(rows, side)); /* in the sign bit */
    uintptr_t address = (uintptr_t)strip + (uintptr_t)(intptr_t)row * sizeof *strip;
    return _mm256_maskload_epi32((const int *)address,
                                 inside); /* NOLINT(performance-no-int-to-ptr) */
}

static inline sl_change *emit(sl_change *change, __m256i before, __m256i after, int32_t column,
                              int32_t row, uint16_t layer)
{
    __m256i cells = _mm256_xor_si256(before, after);
    _mm256_storeu_si256((__m256i *)change->cells, cells);
    _mm256_storeu_si256((__m256i *)change->down, before);
    change->column = (uint16_t)column;
    change->row = (uint16_t)row;
    change->layer = layer;
    return change + !_mm256_testz_si256(cells, cells);
}

/* Both windows are one strip, and lie within two columns of blocks from `first`. */
static size_t diff_narrow(const sl_footprint *before, const sl_footprint *after,
                          sightline_rect blocks, int32_t first, sl_change *changes)
{
    int32_t old_offset = sl_footprint_left(before) - first * SL_BLOCK_WIDTH;
    int32_t new_offset = sl_footprint_left(after) - first * SL_BLOCK_WIDTH;
    const __m256i width = _mm256_set1_epi32(SL_BLOCK_WIDTH);
    __m256i old_left = _mm256_set1_epi32(old_offset);
    __m256i new_left = _mm256_set1_epi32(new_offset);
    __m256i old_right = _mm256_sub_epi32(width, old_left);
    __m256i new_right = _mm256_sub_epi32(width, new_left);
    __m256i old_side = _mm256_set1_epi32(before->side);
    __m256i new_side = _mm256_set1_epi32(after->side);
    const uint32_t *old_words = before->words;
    const uint32_t *new_words = after->words;
    int32_t old_top = sl_footprint_top(before);
    int32_t new_top = sl_footprint_top(after);
    uint16_t layer = after->layer;

    sl_change *change = changes;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        __m256i old = load_rows(old_words, row * SL_BLOCK_ROWS - old_top, old_side);
        __m256i new = load_rows(new_words, row * SL_BLOCK_ROWS - new_top, new_side);
        change = emit(change, _mm256_sllv_epi32(old, old_left), _mm256_sllv_epi32(new, new_left),
                      first, row, layer);
        change = emit(change, _mm256_srlv_epi32(old, old_right), _mm256_srlv_epi32(new, new_right),
                      first + 1, row, layer);
    }
    return (size_t)(change - changes);
}

/* Reads one footprint along a row of blocks. */
typedef struct reader {
    __m256i side, low_shift, high_shift;
    __m256i low; /* the strip that the next block starts in */
    const uint32_t *words;
    uint32_t strips, stride;
    int32_t first_strip, top;
} reader;

static inline reader reader_of(const sl_footprint *footprint, int32_t first_column)
{
    int32_t offset = first_column * SL_BLOCK_WIDTH - sl_footprint_left(footprint);
    int32_t shift = offset & (SL_BLOCK_WIDTH - 1);
    return (reader){.side = _mm256_set1_epi32(footprint->side),
                    .low_shift = _mm256_set1_epi32(shift),
                    .high_shift = _mm256_set1_epi32(SL_BLOCK_WIDTH - shift),
                    .words = footprint->words,
                    .strips = sl_footprint_strips(footprint->side),
                    .stride = footprint->side,
                    .first_strip = offset >> SL_BLOCK_X_SHIFT,
                    .top = sl_footprint_top(footprint)};
}

static inline __m256i read_strip(const reader *from, int32_t step, int32_t row)
{
    uint32_t strip = (uint32_t)(from->first_strip + step);
    if (strip >= from->strips) {
        return _mm256_setzero_si256();
    }
    return load_rows(&from->words[(size_t)strip * from->stride], row * SL_BLOCK_ROWS - from->top,
                     from->side);
}

static inline __m256i read_block(reader *from, int32_t step, int32_t row)
{
    __m256i low = from->low;
    from->low = read_strip(from, step + 1, row);
    return _mm256_or_si256(_mm256_srlv_epi32(low, from->low_shift),
                           _mm256_sllv_epi32(from->low, from->high_shift));
}

static size_t diff_wide(const sl_footprint *before, const sl_footprint *after,
                        sightline_rect blocks, sl_change *changes)
{
    reader old = reader_of(before, blocks.x0);
    reader new = reader_of(after, blocks.x0);
    uint16_t layer = after->layer;
    sl_change *change = changes;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        old.low = read_strip(&old, 0, row);
        new.low = read_strip(&new, 0, row);
        for (int32_t step = 0; step <= blocks.x1 - blocks.x0; step++) {
            change = emit(change, read_block(&old, step, row), read_block(&new, step, row),
                          blocks.x0 + step, row, layer);
        }
    }
    return (size_t)(change - changes);
}

size_t sl_diff_avx2(const sl_footprint *before, const sl_footprint *after, sl_change *changes)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    int32_t old_left = sl_footprint_left(before);
    int32_t new_left = sl_footprint_left(after);
    int32_t first = sl_min_i32(old_left, new_left) >> SL_BLOCK_X_SHIFT;
    if (before->side <= SL_BLOCK_WIDTH && after->side <= SL_BLOCK_WIDTH &&
        sl_max_i32(old_left, new_left) <= (first + 1) * SL_BLOCK_WIDTH) {
        return diff_narrow(before, after, blocks, first, changes);
    }
    return diff_wide(before, after, blocks, changes);
}
