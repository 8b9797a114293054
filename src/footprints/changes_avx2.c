/* sl_diff_plain, a block at a time. A shift by 32 or more, or by a negative count, gives 0 here. */
#include "footprints/changes.h"

#include "footprints/rows_avx2.h"

static inline sl_block_delta *emit(sl_block_delta *change, __m256i before, __m256i after,
                                   int32_t column, int32_t row, uint16_t team_sense)
{
    __m256i cells = _mm256_xor_si256(before, after);
    _mm256_storeu_si256((__m256i *)change->cells, cells);
    _mm256_storeu_si256((__m256i *)change->down, before);
    change->column = (uint16_t)column;
    change->row = (uint16_t)row;
    change->team_sense = team_sense;
    return change + !_mm256_testz_si256(cells, cells);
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
    int32_t first = row * SL_BLOCK_ROWS - from->top;
    return sl_rows_load(&from->words[(size_t)strip * from->stride], first,
                        sl_rows_inside(sl_rows_from(first), from->side));
}

static inline __m256i read_block(reader *from, int32_t step, int32_t row)
{
    __m256i low = from->low;
    from->low = read_strip(from, step + 1, row);
    return _mm256_or_si256(_mm256_srlv_epi32(low, from->low_shift),
                           _mm256_sllv_epi32(from->low, from->high_shift));
}

size_t sl_diff_avx2(const sl_footprint *before, const sl_footprint *after, sl_block_delta *changes)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    reader old = reader_of(before, blocks.x0);
    reader new = reader_of(after, blocks.x0);
    uint16_t team_sense = after->team_sense;
    sl_block_delta *change = changes;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        old.low = read_strip(&old, 0, row);
        new.low = read_strip(&new, 0, row);
        for (int32_t step = 0; step <= blocks.x1 - blocks.x0; step++) {
            change = emit(change, read_block(&old, step, row), read_block(&new, step, row),
                          blocks.x0 + step, row, team_sense);
        }
    }
    return (size_t)(change - changes);
}
