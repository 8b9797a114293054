/* One step of the sparse store: which rows it touches, and the phases in order. */
#include "matrix/store.h"

#include <string.h>

/* The size of a row that has not been counted, for cutting jobs. */
enum { GUESSED_PAIRS = 32 };

/* Relisting this many pairs costs about as much as one notice. */
enum { PAIRS_PER_NOTICE = 10 };

typedef struct load {
    uint64_t rows, pairs;
} load;

void sl_sparse_destroy(sl_sparse *sparse, sl_memory *memory)
{
    sl_shelves_destroy(&sparse->owned, memory);
    sl_shelves_destroy(&sparse->listed, memory);
    sl_spots_destroy(&sparse->spots, memory);
    sl_release(memory, sparse->wanted);
    sl_release(memory, sparse->touched);
    sl_release(memory, sparse->drafts);
    sl_release(memory, sparse->weights);
    sl_release(memory, sparse->struck);
}

void sl_sparse_abandon(sl_sparse *sparse)
{
    sl_shelves_break_promises(&sparse->owned);
    sl_shelves_break_promises(&sparse->listed);
    if (sparse->drafts) {
        memset(sparse->drafts, 0, sl_block_size(sparse->drafts));
    }
}

static sightline_status reserve(sl_matrix *matrix)
{
    sl_sparse *sparse = &matrix->sparse;
    sl_memory *memory = matrix->memory;
    size_t seats = matrix->roster.count;
    size_t words = sl_words_for(seats) + 1;
    SL_TRY(sl_shelves_cover(&sparse->owned, memory, matrix->roster.slots));
    SL_TRY(sl_shelves_cover(&sparse->listed, memory, matrix->roster.slots));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, words, sizeof(uint64_t), &sparse->wanted));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, words, sizeof(uint64_t), &sparse->touched));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, seats, sizeof(sl_draft), &sparse->drafts));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, seats, sizeof(uint32_t), &sparse->weights));
    return sl_reserve(memory, SL_ACCOUNT_PAIRS, matrix->roster.slots, sizeof(uint32_t),
                      &sparse->struck);
}

static size_t bitset_bytes(const sl_matrix *matrix)
{
    return sl_words_for(matrix->roster.count) * sizeof(uint64_t);
}

static bool is_stale(const sl_matrix *matrix, uint32_t seat)
{
    return !sl_seat_is_gone(&matrix->roster, seat) &&
           sl_is_stirred(matrix, seat, sl_row_checked(&matrix->schedule, seat));
}

static void want(sl_matrix *matrix, uint32_t seat, load *total)
{
    const sl_row *row = &matrix->schedule.rows[seat];
    sl_bitset_add(matrix->sparse.wanted, seat);
    total->rows++;
    total->pairs += seat >= matrix->roster.settled && row->pairs == 0 ? GUESSED_PAIRS : row->pairs;
}

/* Wants the rows of the slice in which anything may have changed. */
static load want_slice(sl_matrix *matrix)
{
    const sl_schedule *schedule = &matrix->schedule;
    load total = {0, 0};
    memset(matrix->sparse.wanted, 0, bitset_bytes(matrix));
    if (matrix->slice.whole) {
        uint32_t end = matrix->any_stirred > schedule->swept ? matrix->roster.count : 0;
        for (uint32_t seat = 0; seat < end; seat++) {
            if (is_stale(matrix, seat)) {
                want(matrix, seat, &total);
            }
        }
        return total;
    }
    for (uint32_t place = schedule->head; place < matrix->slice.end; place++) {
        if (is_stale(matrix, schedule->queue[place])) {
            want(matrix, schedule->queue[place], &total);
        }
    }
    return total;
}

/* The schedule must know the new rows' sizes, or its first lap would be uneven. */
static sightline_status weigh_newcomers(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    const sl_roster *roster = &matrix->roster;
    load total = {0, 0};
    memset(matrix->sparse.wanted, 0, bitset_bytes(matrix));
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        matrix->sparse.weights[seat] = 0;
        want(matrix, seat, &total);
    }
    SL_TRY(sl_sparse_weigh(walk, total.rows, total.pairs));
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        matrix->schedule.rows[seat].pairs = matrix->sparse.weights[seat];
    }
    return SIGHTLINE_OK;
}

/* The slice was chosen by the sizes that its rows had a lap ago. */
static sightline_status keep_to_budget(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    const sl_schedule *schedule = &matrix->schedule;
    load total = want_slice(matrix);
    for (uint32_t place = schedule->head; place < matrix->slice.end; place++) {
        uint32_t seat = schedule->queue[place];
        matrix->sparse.weights[seat] = is_stale(matrix, seat) ? 0 : schedule->rows[seat].pairs;
    }
    SL_TRY(sl_sparse_weigh(walk, total.rows, total.pairs));
    sl_schedule_trim(schedule, &matrix->roster, matrix->sparse.weights, &matrix->slice);
    return SIGHTLINE_OK;
}

/* Touches the rows of removed actors, and every row that lists one. */
static void touch_bereaved(sl_matrix *matrix, load *total)
{
    const sl_roster *roster = &matrix->roster;
    sl_sparse *sparse = &matrix->sparse;
    memcpy(sparse->touched, sparse->wanted, bitset_bytes(matrix));
    for (uint32_t seat = sl_next_leaver(roster, 0); seat < roster->count;
         seat = sl_next_leaver(roster, seat + 1)) {
        uint32_t slot = sl_slot_at(roster, seat);
        const uint32_t *owners = sl_shelf_entries(&sparse->listed, slot);
        uint32_t count = sparse->listed.shelves[slot].count;
        sl_bitset_add(sparse->touched, seat);
        for (uint32_t i = 0; i < count; i++) {
            sl_bitset_add(sparse->touched, sl_entry_seat(owners[i]));
        }
        total->rows += count + 1;
        total->pairs += count + sparse->owned.shelves[slot].count;
    }
}

static sightline_status choose_slice(const sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    if (matrix->roster.count > matrix->roster.settled &&
        !(advance && sl_schedule_is_exact(&matrix->schedule))) {
        SL_TRY(weigh_newcomers(walk));
    }
    matrix->slice =
        sl_schedule_plan(&matrix->schedule, &matrix->roster, walk->scene->frame, advance);
    return advance && matrix->schedule.budget > 0 ? keep_to_budget(walk) : SIGHTLINE_OK;
}

/* The last step's deltas are the guess at this one's. Judging a pair from both sides is cheap only
 * where footprints answer it. */
static bool should_relist(const sl_matrix *matrix, uint64_t rows)
{
    const sl_roster *roster = &matrix->roster;
    uint64_t deltas = matrix->news.count.shown + matrix->news.count.hidden;
    return rows == roster->count - roster->vacancies - roster->leavers &&
           !sl_has_callbacks(&matrix->options) && matrix->options.record_size == 0 &&
           !matrix->sparse.spots.bodies &&
           deltas * PAIRS_PER_NOTICE >= matrix->schedule.tally.pairs;
}

sightline_status sl_sparse_walk(sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    matrix->sparse.part_count = 0;
    matrix->sparse.spots.kernels = sl_pair_kernels_for(walk->scene->optics->simd);
    SL_TRY(reserve(matrix));
    if (matrix->watch.many || matrix->watch.changed_count > 0) {
        matrix->sparse.spots.current = false;
        SL_TRY(sl_sparse_check_crowd(walk));
    } else if (walk->scene->edit_count > 0) {
        matrix->sparse.spots.current = false; /* their peerages go by the ground */
    }
    SL_TRY(sl_sparse_stir(walk));
    SL_TRY(choose_slice(walk, advance));
    load total = want_slice(matrix);
    if (total.rows + matrix->roster.leavers == 0) {
        return sl_news_reserve(&matrix->news, matrix->memory);
    }
    matrix->sparse.relisting = should_relist(matrix, total.rows);
    SL_TRY(sl_sparse_draft(walk, total.rows, total.pairs));
    touch_bereaved(matrix, &total);
    return sl_sparse_compare(walk, total.rows, total.pairs);
}
