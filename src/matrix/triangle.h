/* A triangle has two bits, and optionally a record, for each pair of some actors. Row r has a
 * column for each of the r rows before it. The bits past a row's end are zero, and so are the rows
 * that are not in use. A triangle owns its arrays. */
#ifndef SL_MATRIX_TRIANGLE_H
#define SL_MATRIX_TRIANGLE_H

#include "base/bitset.h"
#include "base/memory.h"
#include "jobs/parallel_for.h"

/* A word has 32 pairs: the low bits of their answers in its low half, and the rest above. */
enum { SL_WORD_PAIRS = 32 };

/* A zeroed triangle with `memory` and `record_size` set is empty. */
typedef struct sl_triangle {
    sl_memory *memory;
    size_t record_size;
    uint64_t *words;
    char *records;
    uint32_t capacity; /* There is room for this many rows. */
} sl_triangle;

static inline uint32_t sl_triangle_row_words(uint32_t columns)
{
    return (columns + SL_WORD_PAIRS - 1) / SL_WORD_PAIRS;
}

/* These two return the words and the pairs of all rows before this one. */
static inline size_t sl_triangle_words_before(uint32_t row)
{
    size_t last = row > 0 ? row - 1 : 0;
    size_t full = last / SL_WORD_PAIRS;
    return (full + 1) * (full * SL_WORD_PAIRS / 2 + last % SL_WORD_PAIRS);
}

static inline size_t sl_triangle_pairs_before(uint32_t row)
{
    return row > 0 ? (size_t)row * (row - 1) / 2 : 0;
}

static inline uint64_t *sl_triangle_row(const sl_triangle *triangle, uint32_t row)
{
    return triangle->words + sl_triangle_words_before(row);
}

static inline char *sl_triangle_record(const sl_triangle *triangle, uint32_t row, uint32_t column)
{
    SL_ASSERT(triangle->record_size > 0);
    return triangle->records + (sl_triangle_pairs_before(row) + column) * triangle->record_size;
}

/* These two read and write the answer in one column of a row's words. */
static inline uint32_t sl_triangle_get(const uint64_t *words, uint32_t column)
{
    uint64_t bits = words[column / SL_WORD_PAIRS] >> (column % SL_WORD_PAIRS);
    return (uint32_t)(bits & 1) | (uint32_t)(bits >> (SL_WORD_PAIRS - 1) & 2);
}

static inline void sl_triangle_put(uint64_t *words, uint32_t column, uint32_t answer)
{
    uint64_t change = answer ^ sl_triangle_get(words, column);
    words[column / SL_WORD_PAIRS] ^= ((change & 1) | (change & 2) << (SL_WORD_PAIRS - 1))
                                     << (column % SL_WORD_PAIRS);
}

/* Returns a bit for each pair of a word whose answer is not 0. */
static inline uint32_t sl_triangle_visible(uint64_t word)
{
    return (uint32_t)(word | word >> SL_WORD_PAIRS);
}

void sl_triangle_destroy(sl_triangle *triangle);

/* Makes room for `rows` rows, which must include all that are in use. It frees most of the room
 * that they do not need, if the budget allows a copy. */
sightline_status sl_triangle_reserve(sl_triangle *triangle, uint32_t rows);

/* Deletes the rows and columns in the bitset `removed`, and closes the gaps. For each of the `rows`
 * rows, and for one more, `new_index` has the number of remaining rows before it. */
void sl_triangle_delete(sl_triangle *triangle, sl_dispatcher *dispatcher, uint32_t rows,
                        const uint64_t *removed, const uint32_t *new_index);

#endif
