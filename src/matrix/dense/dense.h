/* The store for SIGHTLINE_PAIR_RANGE_ALL: a triangle of two bits a pair, and one of records. Row r
 * belongs to seat r and has a column for each lower seat. Bits past a row's end are zero. */
#ifndef SL_MATRIX_DENSE_DENSE_H
#define SL_MATRIX_DENSE_DENSE_H

#include "matrix/news.h"

enum { SL_WORD_PAIRS = 32 };

/* A row that this step may change. */
typedef struct sl_piece {
    uint32_t seat;
    uint32_t from, to; /* the columns to refresh; equal if it only loses removed actors */
    uint64_t since;    /* the frame of their oldest answer */
    bool whole;        /* any of its words may change, not only the busy ones */
    uint32_t count;    /* of those words */
    uint64_t *words;   /* their new values; NULL if nothing is refreshed */
    char *records;     /* the new ones, from `from` */
} sl_piece;

/* The pieces of one job. */
typedef struct sl_bundle {
    uint32_t first, end;
    sl_news_count count, before;
} sl_bundle;

typedef struct sl_dense {
    uint64_t *words;
    char *records;
    uint32_t rows; /* that there is room for */

    /* The first frame in which an older answer may be wrong: by seat, for its row and its column,
     * and for all. */
    uint64_t *stirred;
    uint64_t all_stirred;

    /* Of the step. */
    uint64_t *recent; /* by seat: stirred since the oldest answer of the slice */
    uint32_t *busy;   /* ascending: the words of a row with a recent or a removed actor's column */
    uint32_t recent_count, busy_count;
    uint64_t *taken;  /* by seat: the rows of the slice */
    sl_piece *pieces; /* by ascending seat */
    sl_bundle *bundles;
    uint32_t bundle_count;
    uint64_t nanoseconds; /* an estimate for one pass over the pieces' words */
} sl_dense;

static inline uint32_t sl_dense_row_words(uint32_t seat)
{
    return (seat + SL_WORD_PAIRS - 1) / SL_WORD_PAIRS;
}

/* The words of all rows before this one. */
static inline size_t sl_dense_word_offset(uint32_t seat)
{
    size_t last = seat > 0 ? seat - 1 : 0;
    size_t full = last / SL_WORD_PAIRS;
    return (full + 1) * (full * SL_WORD_PAIRS / 2 + last % SL_WORD_PAIRS);
}

/* The pairs of all rows before this one. */
static inline size_t sl_dense_pair_offset(uint32_t seat)
{
    return seat > 0 ? (size_t)seat * (seat - 1) / 2 : 0;
}

static inline uint64_t *sl_dense_row(const sl_dense *dense, uint32_t seat)
{
    return dense->words + sl_dense_word_offset(seat);
}

static inline char *sl_dense_record(const sl_dense *dense, size_t size, uint32_t owner,
                                    uint32_t elder)
{
    return dense->records + (sl_dense_pair_offset(owner) + elder) * size;
}

/* A word holds 32 pairs: in its low half whether the elder sees, in its high half the owner. */
static inline uint32_t sl_dense_answer(const uint64_t *row, uint32_t column)
{
    uint64_t bits = row[column / SL_WORD_PAIRS] >> (column % SL_WORD_PAIRS);
    return (uint32_t)(bits & 1) | (uint32_t)(bits >> (SL_WORD_PAIRS - 1) & 2);
}

static inline void sl_dense_put(uint64_t *row, uint32_t column, uint32_t answer)
{
    uint64_t change = answer ^ sl_dense_answer(row, column);
    row[column / SL_WORD_PAIRS] ^= ((change & 1) | (change & 2) << (SL_WORD_PAIRS - 1))
                                   << (column % SL_WORD_PAIRS);
}

static inline uint32_t sl_dense_visible(uint64_t word)
{
    return (uint32_t)(word | word >> SL_WORD_PAIRS);
}

/* The bits of a set of seats that go with word `word` of a row. */
static inline uint32_t sl_dense_columns(const uint64_t *seats, uint32_t word)
{
    return (uint32_t)(seats[word / 2] >> (word % 2 * SL_WORD_PAIRS));
}

struct sl_walk;

void sl_dense_destroy(sl_dense *dense, sl_memory *memory);
sightline_status sl_dense_reserve(sl_dense *dense, sl_memory *memory, uint32_t rows,
                                  size_t record_size);

sightline_status sl_dense_walk(struct sl_walk *walk, bool advance);
void sl_dense_publish(struct sl_walk *walk);

/* Takes out the rows and columns of vacant seats. */
void sl_dense_close(struct sl_walk *walk);

#endif
