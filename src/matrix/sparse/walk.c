/* One step of the sparse store: which rows it touches, and the phases in order. */
#include "matrix/marks.h"
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <string.h>

/* The size of a row that has not been counted, for cutting jobs. */
enum { GUESSED_PAIRS = 32 };

/* Relisting this many pairs costs about as much as one notice. */
enum { PAIRS_PER_NOTICE = 10 };

enum { NS_PER_MARK = 3, MOST_JOBS = 256 };

/* A round that marks rows. */
typedef struct marking {
    sl_matrix *matrix;
    uint32_t jobs;
} marking;

void sl_sparse_destroy(sl_sparse *sparse, sl_memory *memory)
{
    sl_shelves_destroy(&sparse->owned, memory);
    sl_shelves_destroy(&sparse->listed, memory);
    sl_spots_destroy(&sparse->spots, memory);
    sl_release(memory, sparse->stale);
    sl_release(memory, sparse->wanted);
    sl_release(memory, sparse->touched);
    sl_release(memory, sparse->drafts);
    sl_release(memory, sparse->weights);
    sl_release(memory, sparse->struck);
}

static sightline_status reserve(sl_matrix *matrix)
{
    sl_sparse *sparse = &matrix->sparse;
    sl_memory *memory = matrix->memory;
    size_t seats = matrix->roster.count;
    size_t words = sl_words_for(seats) + 1;
    SL_TRY(sl_shelves_cover(&sparse->owned, memory, matrix->roster.slots));
    SL_TRY(sl_shelves_cover(&sparse->listed, memory, matrix->roster.slots));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &sparse->stale));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &sparse->wanted));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &sparse->touched));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, seats, sizeof(sl_draft), &sparse->drafts));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, seats, sizeof(uint32_t), &sparse->weights));
    return sl_grow(memory, SL_MEMORY_PAIRS, matrix->roster.slots, sizeof(uint32_t),
                   &sparse->struck);
}

sl_row_load sl_sparse_load(const sl_walk *walk, uint64_t rows)
{
    const sl_roster *roster = &walk->matrix->roster;
    uint64_t pairs = walk->matrix->schedule.tally.pairs +
                     (uint64_t)(roster->count - roster->settled) * GUESSED_PAIRS;
    return (sl_row_load){rows, rows * (pairs / (roster->count - roster->vacancies + 1) + 1)};
}

static sightline_status run_marking(const sl_walk *walk, uint64_t marks, sl_part_function *job)
{
    marking round = {walk->matrix, marks ? sl_parts_for(marks * NS_PER_MARK, MOST_JOBS) : 0};
    return sl_run_parts(walk->dispatcher, marks * NS_PER_MARK, round.jobs, job, &round);
}

/* Seats that follow each other in the queue are mostly neighbours, and are marked together. */
static sightline_status mark_slice(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const marking *round = context;
    const sl_matrix *matrix = round->matrix;
    const uint32_t *queue = matrix->schedule.queue + matrix->schedule.head;
    sl_range places = sl_split_range(matrix->slice.end - matrix->schedule.head, round->jobs, job);
    for (uint32_t place = places.begin; place < places.end;) {
        uint32_t word = queue[place] / 64;
        uint64_t bits = 0;
        for (; place < places.end && queue[place] / 64 == word; place++) {
            bits |= sl_bit(queue[place]);
        }
        sl_atomic_set_bits(&matrix->sparse.wanted[word], bits & matrix->sparse.stale[word]);
    }
    return SIGHTLINE_OK;
}

static void want_none(sl_matrix *matrix)
{
    memset(matrix->sparse.wanted, 0, sl_words_for(matrix->roster.count) * sizeof(uint64_t));
}

/* Wants the stale rows of the slice that have no draft yet. */
static sightline_status want_slice(const sl_walk *walk, sl_row_load *load)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    const sl_schedule *schedule = &matrix->schedule;
    const sl_roster *roster = &matrix->roster;
    bool whole = matrix->slice.whole;
    *load = (sl_row_load){0, 0};
    want_none(matrix);
    uint64_t oldest = whole || schedule->head == matrix->slice.end
                          ? schedule->swept
                          : sl_row_checked(schedule, schedule->queue[schedule->head]);
    if (matrix->any_stirred <= oldest) {
        return SIGHTLINE_OK;
    }
    SL_TRY(run_marking(walk, whole ? 0 : matrix->slice.end - schedule->head, mark_slice));
    for (size_t word = 0; word < sl_words_for(roster->count); word++) {
        uint64_t drafted = sparse->amending ? matrix->watch.changed[word] : 0;
        sparse->wanted[word] = (whole ? sparse->stale : sparse->wanted)[word] & ~drafted &
                               ~(roster->vacant[word] | roster->leaving[word]) &
                               sl_seats_in_word(word, roster->count);
    }
    *load = sl_sparse_load(walk, sl_count_marks(sparse->wanted, roster->count));
    return SIGHTLINE_OK;
}

/* The schedule must know the new rows' sizes, or its first lap would be uneven. */
static sightline_status weigh_newcomers(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    const sl_roster *roster = &matrix->roster;
    want_none(matrix);
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        matrix->sparse.weights[seat] = 0;
        sl_bitset_add(matrix->sparse.wanted, seat);
    }
    SL_TRY(sl_sparse_weigh(walk, sl_sparse_load(walk, roster->count - roster->settled)));
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        matrix->schedule.rows[seat].pairs = matrix->sparse.weights[seat];
    }
    return SIGHTLINE_OK;
}

static sightline_status start_weights(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const marking *round = context;
    const sl_sparse *sparse = &round->matrix->sparse;
    const sl_schedule *schedule = &round->matrix->schedule;
    sl_range places = sl_split_range(round->matrix->slice.end - schedule->head, round->jobs, job);
    for (uint32_t place = places.begin; place < places.end; place++) {
        uint32_t seat = schedule->queue[schedule->head + place];
        sparse->weights[seat] =
            sl_bitset_has(sparse->wanted, seat) ? 0 : schedule->rows[seat].pairs;
    }
    return SIGHTLINE_OK;
}

/* The slice was chosen by the sizes that its rows had a lap ago. */
static sightline_status keep_to_budget(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_row_load load;
    SL_TRY(want_slice(walk, &load));
    if (load.rows == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(run_marking(walk, matrix->slice.end - matrix->schedule.head, start_weights));
    SL_TRY(sl_sparse_weigh(walk, load));
    sl_schedule_trim(&matrix->schedule, walk->dispatcher, &matrix->roster, matrix->sparse.weights,
                     &matrix->slice);
    return SIGHTLINE_OK;
}

static sightline_status tell_bereaved(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const marking *round = context;
    const sl_roster *roster = &round->matrix->roster;
    const sl_sparse *sparse = &round->matrix->sparse;
    sl_purse purse = {.arena = &round->matrix->arena};
    sl_scan scan = sl_scan_marks(roster->leaving, roster->count, round->jobs, job);
    for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
        uint32_t slot = sl_slot_at(roster, seat);
        const uint32_t *owners = sl_shelf_entries(&sparse->listed, slot);
        for (uint32_t i = 0; i < sparse->listed.shelves[slot].count; i++) {
            if (!sl_bitset_has(sparse->wanted, sl_entry_seat(owners[i]))) {
                SL_TRY(sl_sparse_amend(sparse, &purse, seat, owners[i], false));
            }
        }
    }
    return SIGHTLINE_OK;
}

/* From here on, the wanted rows are all that are replaced: by a draft, or else by nothing. */
static sightline_status touch_rows(const sl_walk *walk, sl_row_load *load)
{
    const sl_roster *roster = &walk->matrix->roster;
    const sl_sparse *sparse = &walk->matrix->sparse;
    for (size_t word = 0; word < sl_words_for(roster->count); word++) {
        uint64_t drafted = sparse->amending ? walk->matrix->watch.changed[word] : 0;
        sparse->wanted[word] |= drafted | roster->leaving[word];
        sparse->touched[word] |= sparse->wanted[word];
    }
    SL_TRY(run_marking(walk, sl_sparse_load(walk, roster->leavers).pairs, tell_bereaved));
    *load = sl_sparse_load(walk, sl_count_marks(sparse->touched, roster->count));
    return SIGHTLINE_OK;
}

static sightline_status choose_slice(const sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    if (matrix->roster.count > matrix->roster.settled &&
        !(advance && sl_schedule_is_exact(&matrix->schedule))) {
        SL_TRY(weigh_newcomers(walk));
    }
    matrix->slice = sl_schedule_plan(&matrix->schedule, walk->dispatcher, &matrix->roster,
                                     walk->scene->frame, advance);
    return advance && matrix->schedule.budget > 0 ? keep_to_budget(walk) : SIGHTLINE_OK;
}

/* The last step's deltas are the guess at this one's. Judging a pair from both sides is cheap only
 * where footprints answer it. */
static bool should_relist(const sl_matrix *matrix, uint64_t rows)
{
    const sl_roster *roster = &matrix->roster;
    uint64_t deltas = matrix->news.count.shown + matrix->news.count.hidden;
    return rows == sl_roster_living(roster) && !sl_has_callbacks(&matrix->options) &&
           matrix->options.record_size == 0 && !matrix->sparse.spots.bodies &&
           deltas * PAIRS_PER_NOTICE >= matrix->schedule.tally.pairs;
}

/* Brings the spots up to date, and finds the rows that may be wrong. */
static sightline_status take_in_changes(const sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    for (uint32_t seat = matrix->roster.settled; seat < matrix->roster.count; seat++) {
        sl_bitset_add(matrix->sparse.stale, seat);
    }
    SL_TRY(sl_sparse_mark_viewers(walk));
    SL_TRY(sl_spots_update(walk));
    SL_TRY(sl_sparse_check_crowd(walk));
    return sl_sparse_stir(walk, advance);
}

sightline_status sl_sparse_walk(sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    sparse->amending = sparse->relisting = false;
    sparse->spots.kernels = sl_pair_kernels_for(walk->scene->fov->simd);
    SL_TRY(reserve(matrix));
    SL_TRY(take_in_changes(walk, advance));
    SL_TRY(choose_slice(walk, advance));
    sl_row_load load;
    SL_TRY(want_slice(walk, &load));
    if (load.rows + matrix->roster.leavers == 0 && !sparse->amending) {
        return sl_news_reserve(&matrix->news, matrix->memory);
    }
    sparse->relisting = should_relist(matrix, load.rows);
    SL_TRY(sl_sparse_draft(walk, load));
    SL_TRY(touch_rows(walk, &load));
    return sl_sparse_compare(walk, load);
}
