#include "matrix/triangle.h"

#include "base/bit_scan.h"

#include <string.h>

/* A job of a deletion handles BYTES_PER_JOB. Fewer rows than MIN_SHRINK are not worth freeing. */
enum { BYTES_PER_JOB = 1 << 16, MIN_SHRINK = 64 };

void sl_triangle_destroy(sl_triangle *triangle)
{
    sl_release(triangle->memory, triangle->words);
    sl_release(triangle->memory, triangle->records);
}

static sightline_status resize(sl_triangle *triangle, uint32_t capacity)
{
    sl_triangle resized = {triangle->memory, triangle->record_size, NULL, NULL, capacity};
    SL_TRY(sl_allocate(resized.memory, SL_MEMORY_PAIRS, sl_triangle_words_before(capacity),
                       sizeof(uint64_t), &resized.words));
    sightline_status status =
        sl_allocate(resized.memory, SL_MEMORY_PAIRS, sl_triangle_pairs_before(capacity),
                    resized.record_size, &resized.records);
    if (status != SIGHTLINE_OK) {
        sl_triangle_destroy(&resized);
        return status;
    }
    uint32_t rows = sl_min_u32(capacity, triangle->capacity);
    if (rows > 0) {
        memcpy(resized.words, triangle->words, sl_triangle_words_before(rows) * sizeof(uint64_t));
        memcpy(resized.records, triangle->records,
               sl_triangle_pairs_before(rows) * resized.record_size);
    }
    sl_triangle_destroy(triangle);
    *triangle = resized;
    return SIGHTLINE_OK;
}

sightline_status sl_triangle_reserve(sl_triangle *triangle, uint32_t rows)
{
    bool grows = rows > triangle->capacity;
    if (!grows && triangle->capacity < rows + rows / 2 + MIN_SHRINK) {
        return SIGHTLINE_OK;
    }
    /* Slack in rows is squared in bytes, so it is small. */
    sightline_status status = resize(triangle, rows + rows / 32 + 16);
    if (status == SIGHTLINE_ERROR_BUDGET) {
        return grows ? resize(triangle, rows) : SIGHTLINE_OK;
    }
    return status;
}

/* Moves the bits above each bit of `gaps` down over it. */
static uint32_t delete_bits(uint32_t bits, uint32_t gaps)
{
    while (gaps != 0) {
        uint32_t below = (gaps & -gaps) - 1;
        bits = (bits & below) | (bits >> 1 & ~below);
        gaps = (gaps & (gaps - 1)) >> 1;
    }
    return bits;
}

typedef struct deletion {
    const sl_triangle *triangle;
    const uint64_t *removed;
    const uint32_t *new_index;
    uint32_t first_gap;
} deletion;

static void delete_answers(const deletion *gaps, uint32_t row)
{
    uint64_t *words = sl_triangle_row(gaps->triangle, row);
    uint32_t word_count = sl_triangle_row_words(row);
    uint32_t written = gaps->first_gap / SL_WORD_PAIRS;
    /* The two halves have `pending` bits each that are not written yet. */
    uint64_t low = 0;
    uint64_t high = 0;
    uint32_t pending = 0;
    for (uint32_t word = written; word < word_count; word++) {
        uint32_t removed = (uint32_t)(gaps->removed[word / 2] >> (word % 2 * SL_WORD_PAIRS));
        low |= (uint64_t)delete_bits((uint32_t)words[word], removed) << pending;
        high |= (uint64_t)delete_bits((uint32_t)(words[word] >> SL_WORD_PAIRS), removed) << pending;
        pending += SL_WORD_PAIRS - (removed ? sl_count_bits(removed) : 0);
        if (pending >= SL_WORD_PAIRS) {
            words[written++] = (uint32_t)low | high << SL_WORD_PAIRS;
            low >>= SL_WORD_PAIRS;
            high >>= SL_WORD_PAIRS;
            pending -= SL_WORD_PAIRS;
        }
    }
    if (written < word_count) {
        words[written] = (uint32_t)low | high << SL_WORD_PAIRS;
    }
}

static void delete_records(const deletion *gaps, uint32_t row)
{
    size_t size = gaps->triangle->record_size;
    char *records = sl_triangle_record(gaps->triangle, row, 0);
    sl_scan scan = sl_scan_all(gaps->removed, row);
    uint32_t gap = 0;
    for (bool more = sl_scan_next(&scan, &gap); more && gap < row;) {
        uint32_t begin = gap + 1;
        more = sl_scan_next(&scan, &gap);
        uint32_t end = more ? sl_min_u32(gap, row) : row;
        memmove(records + gaps->new_index[begin] * size, records + begin * size,
                (end - begin) * size);
    }
}

static sightline_status delete_columns_job(void *context, sl_job job)
{
    const deletion *gaps = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t row = gaps->first_gap + i;
        if (!sl_bitset_has(gaps->removed, row)) {
            delete_answers(gaps, row);
            if (gaps->triangle->record_size > 0) {
                delete_records(gaps, row);
            }
        }
    }
    return SIGHTLINE_OK;
}

void sl_triangle_delete(sl_triangle *triangle, sl_dispatcher *dispatcher, uint32_t rows,
                        const uint64_t *removed, const uint32_t *new_index)
{
    SL_ASSERT(rows <= triangle->capacity && new_index[rows] < rows);
    deletion gaps = {triangle, removed, new_index, 0};
    while (!sl_bitset_has(removed, gaps.first_gap)) {
        gaps.first_gap++;
    }
    size_t size = triangle->record_size;
    uint32_t count = rows - gaps.first_gap;
    uint64_t bytes = sl_triangle_pairs_before(count) * (4 * size + 1) / 4;
    (void)sl_parallel_for(dispatcher, "delete columns", count,
                          sl_grain_for(dispatcher, count, bytes, BYTES_PER_JOB), delete_columns_job,
                          &gaps);
    for (uint32_t row = gaps.first_gap; row < rows; row++) {
        if (!sl_bitset_has(removed, row)) {
            uint32_t to = new_index[row];
            memmove(sl_triangle_row(triangle, to), sl_triangle_row(triangle, row),
                    sl_triangle_row_words(to) * sizeof(uint64_t));
            memmove(triangle->records + sl_triangle_pairs_before(to) * size,
                    triangle->records + sl_triangle_pairs_before(row) * size, to * size);
        }
    }
    uint32_t kept = new_index[rows];
    memset(sl_triangle_row(triangle, kept), 0,
           (sl_triangle_words_before(rows) - sl_triangle_words_before(kept)) * sizeof(uint64_t));
    memset(triangle->records + sl_triangle_pairs_before(kept) * size, 0,
           (sl_triangle_pairs_before(rows) - sl_triangle_pairs_before(kept)) * size);
}
