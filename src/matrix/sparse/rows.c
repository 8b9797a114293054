/* Making or weighing the wanted rows. Many are taken in order of place, where neighbours share
 * what they read. A few are taken by seat, which spares looking through all the spots. */
#include "matrix/marks.h"
#include "matrix/rounds.h"
#include "matrix/sparse/desk.h"

#include <string.h>

enum {
    NS_PER_ROW = 150,
    NS_PER_PAIR = 6,
    NS_PER_CALLED_PAIR = 100,
    MOST_JOBS = 4096,
    FEW_ROWS = 64, /* less than one spot in this many */
    ROWS_AT_ONCE = 256,
    CROWD_SAMPLE = 1024,  /* one spot in this many */
    CROWD_PAIR_BYTES = 32 /* a delta */
};

typedef struct drafting {
    const sl_walk *walk;
    uint32_t jobs;
    bool by_seat, weighing;
} drafting;

/* The wanted rows that a job has yet to list. */
typedef struct course {
    sl_scan seats;
    const sl_band *band;
    sl_span numbers; /* of spots */
} course;

/* A pair that stays in range keeps its record, and any other starts from zero. */
static void carry_records(const sl_shelves *owned, uint32_t slot, const sl_fresh_row *row)
{
    size_t size = owned->record_size;
    const uint32_t *old = sl_shelf_entries(owned, slot);
    uint32_t old_count = owned->shelves[slot].count;
    char *records = memset(row->records, 0, row->count * size);
    for (uint32_t i = 0, j = 0; i < row->count && j < old_count;) {
        uint32_t seat = sl_entry_seat(row->entries[i]);
        uint32_t old_seat = sl_entry_seat(old[j]);
        if (seat == old_seat) {
            memcpy(records + i * size, sl_shelf_record(owned, slot, j), size);
        }
        i += seat <= old_seat;
        j += old_seat <= seat;
    }
}

static sightline_status ask_callbacks(sl_desk *desk, const sl_pair_spot *own, sl_batch *batch,
                                      sl_fresh_row *row)
{
    const sl_matrix *matrix = desk->matrix;
    size_t size = matrix->options.record_size;
    uint32_t slot = sl_who_slot(own->who);
    SL_TRY(sl_desk_answer(desk, own, false, SL_NO_CELL));
    matrix->sparse.drafts[own->seat].pairs = desk->found.caught.pairs;
    row->count = desk->found.caught.entry_count;
    void *records = NULL;
    SL_TRY(sl_purse_take(&desk->purse, row->count * size, &records));
    row->records = records;
    SL_TRY(sl_purse_take_words(&desk->purse, row->count + SL_KERNEL_SLACK, &row->entries));
    sl_sort_entries(&matrix->sparse.spots.kernels, desk->found.caught.entries, row->count,
                    row->entries);
    if (size > 0) {
        carry_records(&matrix->sparse.owned, slot, row);
    }
    for (uint32_t i = 0; i < row->count; i++) {
        sl_batch_add(batch, sl_slot_at(&matrix->roster, sl_entry_seat(row->entries[i])), slot,
                     &row->entries[i], size > 0 ? row->records + i * size : NULL);
    }
    return SIGHTLINE_OK;
}

/* Without records, a pair that the game's line of sight blocked is not stored. */
static void drop_unseen(sl_fresh_row *row)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        row->entries[kept] = row->entries[i];
        kept += (row->entries[i] & SL_ENTRY_ANSWER) != 0;
    }
    row->count = kept;
}

static sightline_status draft_by_callbacks(sl_desk *desk, const sl_pair_spot *listed,
                                           uint32_t count, uint32_t worker)
{
    sl_fresh_row rows[ROWS_AT_ONCE];
    sl_batch batch;
    sl_batch_start(&batch, &desk->matrix->options, desk->scene, worker);
    for (uint32_t i = 0; i < count; i++) {
        sl_desk_prefetch_heads(desk, &listed[sl_min_u32(i + 1, count - 1)], false);
        sl_desk_prefetch_lists(desk, &listed[i], false);
        SL_TRY(ask_callbacks(desk, &listed[i], &batch, &rows[i]));
    }
    sl_batch_flush(&batch);
    for (uint32_t i = 0; i < count; i++) {
        if (desk->matrix->options.record_size == 0) {
            drop_unseen(&rows[i]);
        }
        SL_TRY(sl_desk_draft(desk, &listed[i], rows[i]));
    }
    return SIGHTLINE_OK;
}

static sightline_status draft_row(sl_desk *desk, const sl_pair_spot *own, bool juniors)
{
    const sl_catch *caught = &desk->found.caught;
    SL_TRY(sl_desk_answer(desk, own, juniors, SL_NO_CELL));
    desk->matrix->sparse.drafts[own->seat].pairs = caught->pairs;
    SL_TRY(sl_desk_draft(desk, own, sl_desk_sort(desk)));
    return juniors ? sl_desk_relist(desk, own, (sl_entries){caught->juniors, caught->junior_count})
                   : SIGHTLINE_OK;
}

static sightline_status draft_by_rules(sl_desk *desk, const sl_pair_spot *listed, uint32_t count)
{
    bool juniors = desk->matrix->sparse.relisting;
    for (uint32_t i = 0; i < count + 2 * SL_DESK_LOOK_AHEAD; i++) {
        if (i < count) {
            sl_desk_prefetch_heads(desk, &listed[i], juniors);
        }
        if (i - SL_DESK_LOOK_AHEAD < count) {
            sl_desk_prefetch_lists(desk, &listed[i - SL_DESK_LOOK_AHEAD], juniors);
        }
        if (i >= 2 * SL_DESK_LOOK_AHEAD) {
            SL_TRY(draft_row(desk, &listed[i - 2 * SL_DESK_LOOK_AHEAD], juniors));
        }
    }
    return SIGHTLINE_OK;
}

/* Both list the next wanted spots, at most ROWS_AT_ONCE of them, and none only at the end. */
static uint32_t list_by_seat(const sl_desk *desk, course *left, sl_pair_spot *listed)
{
    const sl_matrix *matrix = desk->matrix;
    uint32_t count = 0;
    for (uint32_t seat = 0; count < ROWS_AT_ONCE && sl_scan_next(&left->seats, &seat);) {
        uint32_t slot = sl_slot_at(&matrix->roster, seat);
        const sl_stance *stance = &matrix->watch.stances[slot];
        if (sl_has_spot(&matrix->sparse.spots, stance)) {
            listed[count++] = sl_spot_from(desk->scene->optics, stance, seat, slot);
        }
    }
    return count;
}

static uint32_t list_by_place(const sl_desk *desk, course *left, sl_pair_spot *listed)
{
    const sl_spot_columns *columns = &desk->matrix->sparse.spots.columns;
    const uint64_t *wanted = desk->matrix->sparse.wanted;
    uint32_t indices[ROWS_AT_ONCE] = {0};
    uint32_t count = 0;
    while (left->numbers.begin < left->numbers.end && count < ROWS_AT_ONCE) {
        const sl_band *band = left->band;
        uint32_t offset = band->begin - band->before;
        uint32_t end = offset + sl_min_u32(left->numbers.end, band->before + band->count);
        uint32_t index = offset + left->numbers.begin;
        for (; index < end && count < ROWS_AT_ONCE; index++) {
            indices[count] = index;
            count += sl_bitset_has(wanted, columns->seats[index]);
        }
        left->numbers.begin = index - offset;
        left->band += index == end;
    }
    for (uint32_t i = 0; i < count; i++) {
        listed[i] = sl_spot_at(columns, indices[i]);
    }
    return count;
}

static sightline_status weigh_listed(sl_desk *desk, const sl_pair_spot *listed, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        SL_TRY(sl_desk_count(desk, &listed[i]));
        desk->matrix->sparse.weights[listed[i].seat] = desk->found.caught.pairs;
    }
    return SIGHTLINE_OK;
}

static sightline_status take_rows(void *context, uint32_t job, uint32_t worker)
{
    const drafting *round = context;
    const sl_matrix *matrix = round->walk->matrix;
    const sl_spots *spots = &matrix->sparse.spots;
    sl_desk desk;
    sl_desk_open(&desk, round->walk);
    course left = {.seats =
                       sl_scan_marks(matrix->sparse.wanted, matrix->roster.count, round->jobs, job),
                   .numbers = sl_share(spots->count, round->jobs, job)};
    left.band = sl_spots_band_of(spots, left.numbers.begin);
    sl_pair_spot listed[ROWS_AT_ONCE];
    for (uint32_t count = 1; count > 0;) {
        count = (round->by_seat ? list_by_seat : list_by_place)(&desk, &left, listed);
        if (round->weighing) {
            SL_TRY(weigh_listed(&desk, listed, count));
        } else if (sl_has_callbacks(&matrix->options)) {
            SL_TRY(draft_by_callbacks(&desk, listed, count, worker));
        } else {
            SL_TRY(draft_by_rules(&desk, listed, count));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status run_over_rows(const sl_walk *walk, uint64_t rows, uint64_t nanoseconds,
                                      bool weighing)
{
    uint32_t spots = walk->matrix->sparse.spots.count;
    drafting round = {walk, 0, rows * FEW_ROWS < spots, weighing};
    nanoseconds += rows * NS_PER_ROW + (round.by_seat ? 0 : spots);
    round.jobs = rows ? sl_jobs_for(nanoseconds / 2, sl_min_u32(spots, MOST_JOBS)) : 0;
    return sl_share_out(walk->crew, nanoseconds, round.jobs, take_rows, &round);
}

sightline_status sl_sparse_weigh(const sl_walk *walk, sl_row_load load)
{
    return run_over_rows(walk, load.rows, load.pairs, true);
}

sightline_status sl_sparse_draft(const sl_walk *walk, sl_row_load load)
{
    uint64_t each = sl_has_callbacks(&walk->matrix->options) ? NS_PER_CALLED_PAIR : NS_PER_PAIR;
    return run_over_rows(walk, load.rows, load.pairs * each, false);
}

/* Counts the pairs of every `stride`th spot, and stops once they pass `limit`. */
static sightline_status count_pairs(sl_desk *desk, uint32_t stride, uint64_t limit, uint64_t *pairs)
{
    const sl_spots *spots = &desk->matrix->sparse.spots;
    *pairs = 0;
    for (uint32_t number = stride / 2; number < spots->count && *pairs <= limit; number += stride) {
        const sl_band *band = sl_spots_band_of(spots, number);
        sl_pair_spot spot = sl_spot_at(&spots->columns, band->begin + number - band->before);
        SL_TRY(sl_desk_count(desk, &spot));
        *pairs += desk->found.caught.pairs;
    }
    return SIGHTLINE_OK;
}

/* A slow walk would meet a crowd only frames later, and any walk would first fill the budget. A
 * sample raises the alarm, and a full count decides. It waits until enough actors have changed to
 * bring a good share of the limit into range. */
sightline_status sl_sparse_check_crowd(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    uint64_t limit = matrix->memory->budget / (CROWD_PAIR_BYTES + matrix->options.record_size);
    uint64_t actors = sl_roster_living(&matrix->roster);
    sparse->unsampled += matrix->watch.many ? actors : matrix->watch.changed_count;
    if (actors < 2 || actors * (actors - 1) / 2 <= limit ||
        sparse->unsampled <= limit / 2 / actors) {
        return SIGHTLINE_OK;
    }
    sparse->unsampled = 0;
    sl_desk desk;
    sl_desk_open(&desk, walk);
    uint32_t stride = sl_min_u32(sparse->spots.count / 64 + 1, CROWD_SAMPLE);
    uint64_t pairs = 0;
    SL_TRY(count_pairs(&desk, stride, limit / stride, &pairs));
    if (pairs > limit / stride) {
        SL_TRY(count_pairs(&desk, 1, limit, &pairs));
    }
    return pairs > limit ? SIGHTLINE_ERROR_BUDGET : SIGHTLINE_OK;
}
