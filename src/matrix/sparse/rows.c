/* Making rows from the spots: which elders are in range, and what the answers are. */
#include "matrix/peers.h"
#include "matrix/rounds.h"
#include "matrix/store.h"

#include <string.h>

enum {
    NS_PER_ROW = 80,
    NS_PER_PAIR = 6,
    NS_PER_CALLED_PAIR = 100,
    MOST_JOBS = 4096,
    ROWS_AT_ONCE = 512,
    LOOK_AHEAD = 3,
    CROWD_SAMPLE = 1024,  /* one spot in this many */
    CROWD_PAIR_BYTES = 32 /* a delta */
};

typedef struct drafting {
    const sl_walk *walk;
    uint32_t jobs;
} drafting;

/* What one job works with. */
typedef struct desk {
    sl_matrix *matrix;
    const sl_scene *scene;
    sl_purse purse;
    sl_found found;
} desk;

static void open_desk(desk *at, const sl_walk *walk)
{
    *at = (desk){walk->matrix, walk->scene, {.arena = &walk->matrix->arena}, {.purse = &at->purse}};
}

/* Catches the elders in range of this spot. With its `footprint`, peers may be answered too, and
 * when relisting its juniors are caught as well. */
static sightline_status find_elders(desk *at, uint32_t spot, const sl_footprint *footprint)
{
    const sl_spots *spots = &at->matrix->sparse.spots;
    const sl_spot_columns *columns = &spots->columns;
    uint32_t who = columns->who[spot];
    sl_probe probe = {
        .cell = columns->cells[spot],
        .reach = columns->reaches[spot],
        .bulge = sl_bulge_of(spots, &at->matrix->watch.stances[sl_who_slot(who)]),
        .end_seat = columns->seats[spot],
        .juniors = footprint && at->matrix->sparse.relisting,
        .friends = spots->enemies ? sl_who_team(who) : SL_ANY_TEAM,
        .footprint = columns->peerages[spot] != SL_PEERLESS ? footprint : NULL,
        .peerage = columns->peerages[spot],
    };
    SL_TRY(sl_spots_find(spots, &probe, &at->found));
    if (spots->bodies) {
        sl_catch *caught = &at->found.caught;
        caught->pairs = 0;
        for (uint32_t i = 0; i < caught->spot_count; i++) {
            uint32_t elder = caught->spots[i];
            caught->spots[caught->pairs] = elder;
            caught->pairs +=
                sl_judge_range(&at->matrix->options, at->scene, sl_who_slot(columns->who[elder]),
                               sl_who_slot(who)) != 0;
        }
        caught->spot_count = caught->pairs;
    }
    return SIGHTLINE_OK;
}

static uint32_t has_cell(const sl_footprint *footprint, uint32_t cell)
{
    return sl_footprint_has(footprint, sl_cell_x(cell), sl_cell_y(cell));
}

/* Answers the spots that were caught, by the two footprints. */
static void read_footprints(desk *at, uint32_t spot)
{
    const sl_spot_columns columns = at->matrix->sparse.spots.columns;
    const sl_footprint *footprints = at->scene->footprints;
    sl_catch *caught = &at->found.caught;
    const sl_footprint own = footprints[sl_who_slot(columns.who[spot])];
    uint32_t peerage = columns.peerages[spot] != SL_PEERLESS ? columns.peerages[spot] : SL_NO_PEERS;
    uint32_t own_cell = columns.cells[spot];
    int32_t own_reach = columns.reaches[spot];
    uint32_t own_seat = columns.seats[spot];
    uint32_t count = caught->entry_count;
    uint32_t juniors = caught->junior_count;
    for (uint32_t i = 0, end = caught->spot_count; i < end; i++) {
        uint32_t other = caught->spots[i];
        uint32_t seat = columns.seats[other];
        int32_t dx = sl_cell_x(columns.cells[other]) - sl_cell_x(own_cell);
        int32_t dy = sl_cell_y(columns.cells[other]) - sl_cell_y(own_cell);
        uint32_t sees = has_cell(&own, columns.cells[other]);
        uint32_t is_seen = columns.peerages[other] == peerage && dx * dx + dy * dy <= own_reach
                               ? sees & (dx * dx + dy * dy <= columns.reaches[other])
                               : has_cell(&footprints[sl_who_slot(columns.who[other])], own_cell);
        caught->entries[count] = sl_entry(seat, is_seen * SL_ELDER_SEES | sees * SL_OWNER_SEES);
        count += (sees | is_seen) & (seat < own_seat);
        caught->juniors[juniors] = sl_entry(seat, sees * SL_ELDER_SEES | is_seen * SL_OWNER_SEES);
        juniors += (sees | is_seen) & (seat > own_seat);
    }
    caught->entry_count = count;
    caught->junior_count = juniors;
}

/* The same by any rules. With records it drops nothing. */
static void judge_elders(desk *at, uint32_t spot)
{
    const sightline_pair_options *options = &at->matrix->options;
    const sl_spot_columns *columns = &at->matrix->sparse.spots.columns;
    sl_catch *caught = &at->found.caught;
    uint32_t owner = sl_who_slot(columns->who[spot]);
    for (uint32_t i = 0; i < caught->spot_count; i++) {
        uint32_t elder = sl_who_slot(columns->who[caught->spots[i]]);
        uint32_t in_range = sl_judge_range(options, at->scene, elder, owner);
        uint32_t answer = sl_judge_sight(options, at->scene, elder, owner, in_range);
        caught->entries[caught->entry_count] = sl_entry(columns->seats[caught->spots[i]], answer);
        caught->entry_count += answer != 0 || options->record_size > 0;
    }
}

/* A pair that stays in range keeps its record, and any other starts from zero. */
static void carry_records(const sl_shelves *owned, uint32_t slot, const sl_draft *draft)
{
    size_t size = owned->record_size;
    const uint32_t *old = sl_shelf_entries(owned, slot);
    uint32_t old_count = owned->shelves[slot].count;
    char *records = memset(sl_draft_records(draft), 0, draft->count * size);
    for (uint32_t i = 0, j = 0; i < draft->count && j < old_count;) {
        uint32_t seat = sl_entry_seat(draft->entries[i]);
        uint32_t old_seat = sl_entry_seat(old[j]);
        if (seat == old_seat) {
            memcpy(records + i * size, sl_shelf_record(owned, slot, j), size);
        }
        i += seat <= old_seat;
        j += old_seat <= seat;
    }
}

static void ask_callbacks(const sl_matrix *matrix, uint32_t slot, const sl_draft *draft,
                          sl_batch *batch)
{
    size_t size = matrix->options.record_size;
    if (size > 0) {
        carry_records(&matrix->sparse.owned, slot, draft);
    }
    for (uint32_t i = 0; i < draft->count; i++) {
        sl_batch_add(batch, sl_slot_at(&matrix->roster, sl_entry_seat(draft->entries[i])), slot,
                     &draft->entries[i], size > 0 ? sl_draft_records(draft) + i * size : NULL);
    }
}

static sightline_status draft_row(desk *at, uint32_t spot, sl_batch *batch)
{
    const sl_matrix *matrix = at->matrix;
    const sl_spots *spots = &matrix->sparse.spots;
    bool calls = sl_has_callbacks(&matrix->options);
    sl_draft *draft = &matrix->sparse.drafts[spots->columns.seats[spot]];
    if (calls || spots->bodies) {
        SL_TRY(find_elders(at, spot, NULL));
        judge_elders(at, spot);
    } else {
        SL_TRY(
            find_elders(at, spot, &at->scene->footprints[sl_who_slot(spots->columns.who[spot])]));
        read_footprints(at, spot);
    }
    const sl_catch *caught = &at->found.caught;
    SL_TRY(sl_draft_start(draft, &at->purse, caught->entry_count, caught->junior_count,
                          matrix->options.record_size));
    draft->pairs = caught->pairs;
    sl_sort_entries(&spots->kernels, caught->entries, draft->count, draft->entries);
    if (draft->juniors > 0) {
        memcpy(draft->entries + draft->count, caught->juniors, draft->juniors * sizeof(uint32_t));
    }
    if (calls) {
        ask_callbacks(matrix, sl_who_slot(spots->columns.who[spot]), draft, batch);
    }
    return SIGHTLINE_OK;
}

/* Lists the next wanted spots from `*next` on, at most ROWS_AT_ONCE of them. */
static uint32_t list_wanted(const sl_sparse *sparse, uint32_t *next, uint32_t end, uint32_t *listed)
{
    const uint32_t *seats = sparse->spots.columns.seats;
    const uint64_t *wanted = sparse->wanted;
    uint32_t count = 0;
    uint32_t spot = *next;
    for (; spot < end && count < ROWS_AT_ONCE; spot++) {
        listed[count] = spot;
        count += sl_bitset_has(wanted, seats[spot]);
    }
    *next = spot;
    return count;
}

/* Neighbours in place are far apart in memory, so a footprint is fetched in two early steps. */
static sightline_status draft_listed(desk *at, const uint32_t *listed, uint32_t count,
                                     sl_batch *batch)
{
    const sl_sparse *sparse = &at->matrix->sparse;
    const sl_spot_columns *columns = &sparse->spots.columns;
    const sl_footprint *footprints = at->scene->footprints;
    for (uint32_t i = 0; i < count + 2 * LOOK_AHEAD; i++) {
        if (i < count) {
            __builtin_prefetch(&footprints[sl_who_slot(columns->who[listed[i]])]);
            __builtin_prefetch(&sparse->drafts[columns->seats[listed[i]]]);
        }
        if (i - LOOK_AHEAD < count) {
            const sl_footprint *next =
                &footprints[sl_who_slot(columns->who[listed[i - LOOK_AHEAD]])];
            sl_prefetch_words(next->words, next->side);
        }
        if (i >= 2 * LOOK_AHEAD) {
            SL_TRY(draft_row(at, listed[i - 2 * LOOK_AHEAD], batch));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status draft_rows(void *context, uint32_t job, uint32_t worker)
{
    const drafting *round = context;
    const sl_sparse *sparse = &round->walk->matrix->sparse;
    desk at;
    open_desk(&at, round->walk);
    sl_batch batch;
    sl_batch_start(&batch, &at.matrix->options, at.scene, worker);
    uint32_t end = sl_job_start(sparse->spots.count, round->jobs, job + 1);
    for (uint32_t next = sl_job_start(sparse->spots.count, round->jobs, job); next < end;) {
        uint32_t listed[ROWS_AT_ONCE] = {0};
        uint32_t count = list_wanted(sparse, &next, end, listed);
        SL_TRY(draft_listed(&at, listed, count, &batch));
    }
    sl_batch_flush(&batch);
    return SIGHTLINE_OK;
}

static sightline_status weigh_rows(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const drafting *round = context;
    const sl_sparse *sparse = &round->walk->matrix->sparse;
    desk at;
    open_desk(&at, round->walk);
    uint32_t end = sl_job_start(sparse->spots.count, round->jobs, job + 1);
    for (uint32_t spot = sl_job_start(sparse->spots.count, round->jobs, job); spot < end; spot++) {
        uint32_t seat = sparse->spots.columns.seats[spot];
        if (sl_bitset_has(sparse->wanted, seat)) {
            SL_TRY(find_elders(&at, spot, NULL));
            sparse->weights[seat] = at.found.caught.pairs;
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status run_over_spots(const sl_walk *walk, uint64_t nanoseconds, sl_crew_job *job)
{
    SL_TRY(sl_spots_update(walk));
    uint32_t spots = walk->matrix->sparse.spots.count;
    nanoseconds += spots;
    drafting round = {walk, sl_jobs_for(nanoseconds / 2, sl_min_u32(spots, MOST_JOBS))};
    return sl_share_out(walk->crew, nanoseconds, round.jobs, job, &round);
}

sightline_status sl_sparse_weigh(const sl_walk *walk, uint64_t rows, uint64_t pairs)
{
    return rows ? run_over_spots(walk, rows * NS_PER_ROW + pairs, weigh_rows) : SIGHTLINE_OK;
}

sightline_status sl_sparse_draft(const sl_walk *walk, uint64_t rows, uint64_t pairs)
{
    uint64_t each = sl_has_callbacks(&walk->matrix->options) ? NS_PER_CALLED_PAIR : NS_PER_PAIR;
    return rows ? run_over_spots(walk, rows * NS_PER_ROW + pairs * each, draft_rows) : SIGHTLINE_OK;
}

/* Counts the pairs of every `stride`th spot, and stops once they pass `limit`. */
static sightline_status count_pairs(desk *at, uint32_t stride, uint64_t limit, uint64_t *pairs)
{
    uint32_t count = at->matrix->sparse.spots.count;
    *pairs = 0;
    for (uint32_t spot = stride / 2; spot < count && *pairs <= limit; spot += stride) {
        SL_TRY(find_elders(at, spot, NULL));
        *pairs += at->found.caught.pairs;
    }
    return SIGHTLINE_OK;
}

/* A slow walk would meet a crowd only frames later, and any walk would first fill the budget. A
 * sample raises the alarm, and a full count decides. */
sightline_status sl_sparse_check_crowd(const sl_walk *walk)
{
    const sl_matrix *matrix = walk->matrix;
    uint64_t limit = matrix->memory->budget / (CROWD_PAIR_BYTES + matrix->options.record_size);
    uint64_t actors = matrix->roster.count - matrix->roster.vacancies - matrix->roster.leavers;
    if (actors < 2 || actors * (actors - 1) / 2 <= limit) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_spots_update(walk));
    desk at;
    open_desk(&at, walk);
    uint32_t stride = sl_min_u32(matrix->sparse.spots.count / 64 + 1, CROWD_SAMPLE);
    uint64_t pairs = 0;
    SL_TRY(count_pairs(&at, stride, limit / stride, &pairs));
    if (pairs > limit / stride) {
        SL_TRY(count_pairs(&at, 1, limit, &pairs));
    }
    return pairs > limit ? SIGHTLINE_ERROR_BUDGET : SIGHTLINE_OK;
}
