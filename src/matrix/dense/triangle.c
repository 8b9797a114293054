/* Growing and shrinking the triangle. */
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <string.h>

void sl_dense_destroy(sl_dense *dense, sl_memory *memory)
{
    sl_release(memory, dense->words);
    sl_release(memory, dense->records);
    sl_release(memory, dense->stirred);
    sl_release(memory, dense->recent);
    sl_release(memory, dense->busy);
    sl_release(memory, dense->taken);
    sl_release(memory, dense->pieces);
    sl_release(memory, dense->bundles);
}

static sightline_status resize(sl_dense *dense, sl_memory *memory, uint32_t rows,
                               size_t record_size)
{
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_dense_pair_offset(rows) + 1, record_size,
                         &dense->records));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_dense_word_offset(rows) + 1, sizeof(uint64_t),
                         &dense->words));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_words_for(rows), sizeof(uint64_t),
                         &dense->taken));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(uint64_t), &dense->stirred));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_words_for(rows), sizeof(uint64_t),
                         &dense->recent));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_dense_row_words(rows), sizeof(uint32_t),
                         &dense->busy));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(sl_piece), &dense->pieces));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(sl_bundle), &dense->bundles));
    dense->rows = rows;
    return SIGHTLINE_OK;
}

sightline_status sl_dense_reserve(sl_dense *dense, sl_memory *memory, uint32_t rows,
                                  size_t record_size)
{
    if (rows <= dense->rows) {
        return SIGHTLINE_OK;
    }
    /* Slack in rows is squared in bytes, so it is small. */
    sightline_status status = resize(dense, memory, rows + rows / 32 + 16, record_size);
    return status == SIGHTLINE_ERROR_BUDGET ? resize(dense, memory, rows, record_size) : status;
}

/* Moves the bits above each bit of `gaps` down over it. */
static uint32_t squeeze_bits(uint32_t bits, uint32_t gaps)
{
    while (gaps != 0) {
        uint32_t below = (gaps & -gaps) - 1;
        bits = (bits & below) | (bits >> 1 & ~below);
        gaps = (gaps & (gaps - 1)) >> 1;
    }
    return bits;
}

static uint64_t both_halves(uint64_t low, uint64_t high)
{
    return (uint32_t)low | high << SL_WORD_PAIRS;
}

static void squeeze_words(uint64_t *row, uint32_t seat, const uint64_t *vacant, uint32_t first_gap)
{
    uint32_t words = sl_dense_row_words(seat);
    uint32_t written = first_gap / SL_WORD_PAIRS;
    uint64_t low = 0;
    uint64_t high = 0;
    uint32_t held = 0;
    for (uint32_t word = written; word < words; word++) {
        uint32_t gaps = sl_dense_columns(vacant, word);
        low |= (uint64_t)squeeze_bits((uint32_t)row[word], gaps) << held;
        high |= (uint64_t)squeeze_bits((uint32_t)(row[word] >> SL_WORD_PAIRS), gaps) << held;
        held += SL_WORD_PAIRS - (gaps ? sl_count_bits(gaps) : 0);
        if (held >= SL_WORD_PAIRS) {
            row[written++] = both_halves(low, high);
            low >>= SL_WORD_PAIRS;
            high >>= SL_WORD_PAIRS;
            held -= SL_WORD_PAIRS;
        }
    }
    if (written < words) {
        row[written] = both_halves(low, high);
    }
}

static void squeeze_records(char *row, size_t size, uint32_t seat, const sl_roster *roster,
                            uint32_t gap)
{
    while (gap < seat) {
        uint32_t next = sl_next_set(roster->vacant, gap + 1, seat);
        memmove(row + roster->renumbered[gap] * size, row + (gap + 1) * size,
                (next - gap - 1) * size);
        gap = next;
    }
}

typedef struct closing {
    sl_matrix *matrix;
    uint32_t first_gap, jobs;
} closing;

/* Rows are dealt round, because the later ones are longer. */
static sightline_status squeeze_rows(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const closing *close = context;
    const sl_roster *roster = &close->matrix->roster;
    const sl_dense *dense = &close->matrix->dense;
    size_t size = close->matrix->options.record_size;
    for (uint32_t seat = close->first_gap + job; seat < roster->count; seat += close->jobs) {
        if (sl_seat_is_gone(roster, seat)) {
            continue;
        }
        squeeze_words(sl_dense_row(dense, seat), seat, roster->vacant, close->first_gap);
        if (size > 0) {
            squeeze_records(sl_dense_record(dense, size, seat, 0), size, seat, roster,
                            close->first_gap);
        }
    }
    return SIGHTLINE_OK;
}

static void move_rows_up(const sl_dense *dense, const sl_roster *roster, size_t size,
                         uint32_t first_gap)
{
    for (uint32_t seat = first_gap; seat < roster->count; seat++) {
        if (sl_seat_is_gone(roster, seat)) {
            continue;
        }
        uint32_t to = roster->renumbered[seat];
        dense->stirred[to] = dense->stirred[seat];
        memmove(sl_dense_row(dense, to), sl_dense_row(dense, seat),
                sl_dense_row_words(to) * sizeof(uint64_t));
        if (size > 0) {
            memmove(sl_dense_record(dense, size, to, 0), sl_dense_record(dense, size, seat, 0),
                    to * size);
        }
    }
    uint32_t kept = roster->renumbered[roster->count];
    memset(sl_dense_row(dense, kept), 0,
           (sl_dense_word_offset(roster->count) - sl_dense_word_offset(kept)) * sizeof(uint64_t));
    if (size > 0) {
        memset(sl_dense_record(dense, size, kept, 0), 0,
               (sl_dense_pair_offset(roster->count) - sl_dense_pair_offset(kept)) * size);
    }
}

void sl_dense_close(sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    const sl_roster *roster = &matrix->roster;
    size_t size = matrix->options.record_size;
    uint32_t first_gap = sl_next_set(roster->vacant, 0, roster->count);
    uint64_t pairs = sl_dense_pair_offset(roster->count - first_gap);
    uint64_t nanoseconds = pairs * (size + 1) / 16;
    closing close = {matrix, first_gap, sl_parts_for(nanoseconds, 256)};
    (void)sl_run_parts(walk->dispatcher, nanoseconds, close.jobs, squeeze_rows, &close);
    move_rows_up(&matrix->dense, roster, size, first_gap);
}
