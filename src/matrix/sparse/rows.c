/* Making or weighing the wanted rows. Many are taken in order of place, where neighbours share
 * what they read. A few are taken by seat, which spares looking through all the spots. */
#include "matrix/marks.h"
#include "matrix/sparse/desk.h"
#include "matrix/work_split.h"

#include <string.h>

enum {
    NS_PER_ROW = 80,
    NS_PER_PAIR = 6,
    NS_PER_CALLED_PAIR = 100,
    MOST_JOBS = 4096,
    FEW_ROWS = 64, /* less than one spot in this many */
    ROWS_AT_ONCE = 256,
    CROWD_SAMPLE = 1024,  /* one spot in this many */
    CROWD_PAIR_BYTES = 32 /* a delta */
};

/* A zone is the bands of all tiers that start within 64 rows of cells. */
enum { ZONE_SHIFT = 6, MOST_ZONES = SIGHTLINE_MAX_SIDE >> ZONE_SHIFT };

typedef struct drafting {
    const sl_walk *walk;
    uint32_t jobs;
    bool weighing;
    uint32_t before[MOST_ZONES + 1]; /* the spots in earlier zones */
} drafting;

/* The rows that a job has listed and not yet taken. */
typedef struct tray {
    const drafting *round;
    uint32_t worker;
    sl_desk desk;
    uint32_t count;
    sl_pair_spot spots[ROWS_AT_ONCE];
} tray;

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

/* Without records, a pair that the game's line of sight blocked is not stored. */
static void drop_unseen(sl_draft *draft)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < draft->count; i++) {
        draft->entries[kept] = draft->entries[i];
        kept += (draft->entries[i] & SL_ENTRY_ANSWER) != 0;
    }
    draft->count = kept;
}

static sightline_status draft_row(sl_desk *desk, const sl_pair_spot *own, sl_batch *batch)
{
    const sl_matrix *matrix = desk->matrix;
    SL_TRY(sl_desk_answer(desk, own, matrix->sparse.relisting, SL_NO_CELL));
    SL_TRY(sl_desk_draft(desk, own->seat, matrix->sparse.relisting));
    if (sl_has_callbacks(&matrix->options)) {
        ask_callbacks(matrix, sl_who_slot(own->who), &matrix->sparse.drafts[own->seat], batch);
    }
    return SIGHTLINE_OK;
}

static sightline_status draft_listed(sl_desk *desk, const sl_pair_spot *listed, uint32_t count,
                                     uint32_t worker)
{
    sl_batch batch;
    sl_batch_start(&batch, &desk->matrix->options, desk->scene, worker);
    for (uint32_t i = 0; i < count + 2 * SL_DESK_LOOK_AHEAD; i++) {
        if (i < count) {
            sl_desk_prefetch_heads(desk, &listed[i]);
        }
        if (i - SL_DESK_LOOK_AHEAD < count) {
            sl_desk_prefetch_words(desk, &listed[i - SL_DESK_LOOK_AHEAD]);
        }
        if (i >= 2 * SL_DESK_LOOK_AHEAD) {
            SL_TRY(draft_row(desk, &listed[i - 2 * SL_DESK_LOOK_AHEAD], &batch));
        }
    }
    sl_batch_flush(&batch);
    const sightline_pair_options *options = &desk->matrix->options;
    for (uint32_t i = 0; i < count && options->line_of_sight && options->record_size == 0; i++) {
        drop_unseen(&desk->matrix->sparse.drafts[listed[i].seat]);
    }
    return SIGHTLINE_OK;
}

static sightline_status weigh_listed(sl_desk *desk, const sl_pair_spot *listed, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        SL_TRY(sl_desk_count(desk, &listed[i]));
        desk->matrix->sparse.weights[listed[i].seat] = desk->found.caught.pairs;
    }
    return SIGHTLINE_OK;
}

static void open_tray(tray *own, const drafting *round, uint32_t worker)
{
    own->round = round;
    own->worker = worker;
    own->count = 0;
    sl_desk_open(&own->desk, round->walk);
}

static sightline_status empty_tray(tray *own)
{
    uint32_t count = own->count;
    own->count = 0;
    return own->round->weighing ? weigh_listed(&own->desk, own->spots, count)
                                : draft_listed(&own->desk, own->spots, count, own->worker);
}

static sightline_status take_by_seat(void *context, uint32_t job, uint32_t worker)
{
    tray own;
    open_tray(&own, context, worker);
    const sl_matrix *matrix = own.desk.matrix;
    const sl_fov_params *fov = own.desk.scene->fov;
    sl_scan scan = sl_scan_marks(matrix->sparse.wanted, matrix->roster.count, own.round->jobs, job);
    for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
        uint32_t slot = sl_slot_at(&matrix->roster, seat);
        const sl_stance *stance = &matrix->watch.stances[slot];
        if (sl_has_spot(&matrix->sparse.spots, stance)) {
            own.spots[own.count] = sl_spot_from(&matrix->sparse.spots, fov, stance, seat, slot);
            sl_spot_ground(&own.spots[own.count++], &fov->terrain->layers);
            SL_TRY(own.count == ROWS_AT_ONCE ? empty_tray(&own) : SIGHTLINE_OK);
        }
    }
    return empty_tray(&own);
}

static sightline_status take_run(tray *own, sl_range run)
{
    const sl_spot_columns *columns = &own->desk.matrix->sparse.spots.columns;
    const uint64_t *wanted = own->desk.matrix->sparse.wanted;
    for (uint32_t first = run.begin; first < run.end; first += 64) {
        uint64_t bits = 0;
        for (uint32_t i = sl_min_u32(first + 64, run.end); i-- > first;) {
            bits = 2 * bits + sl_bitset_has(wanted, columns->seats[i]);
        }
        for (; bits != 0; bits &= bits - 1) {
            own->spots[own->count++] = sl_spot_at(columns, first + sl_lowest_bit(bits));
        }
        SL_TRY(own->count + 64 > ROWS_AT_ONCE ? empty_tray(own) : SIGHTLINE_OK);
    }
    return SIGHTLINE_OK;
}

static sl_range bands_in_zone(const sl_spots *spots, const sl_tier *tier, uint32_t zone)
{
    uint32_t last = (1U << tier->band_shift) - 1;
    uint32_t bottom = sl_min_u32((zone + 1) << ZONE_SHIFT, (uint32_t)spots->height);
    return (sl_range){tier->first_band + (((zone << ZONE_SHIFT) + last) >> tier->band_shift),
                      tier->first_band + ((bottom + last) >> tier->band_shift)};
}

/* The same share of each band is much the same columns of cells. Such a block is nearly square, so
 * its actors have most of their neighbours in common. */
static sightline_status take_block(tray *own, uint32_t zone, sl_range share, uint32_t whole)
{
    const sl_spots *spots = &own->desk.matrix->sparse.spots;
    for (const sl_tier *tier = spots->tiers; tier < spots->tiers + SL_TIERS; tier++) {
        sl_range bands = bands_in_zone(spots, tier, zone);
        for (uint32_t i = bands.begin; i < bands.end && tier->used; i++) {
            const sl_band *band = &spots->bands[i];
            SL_TRY(take_run(
                own, (sl_range){band->begin + sl_part_start(band->count, whole, share.begin),
                                band->begin + sl_part_start(band->count, whole, share.end)}));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status take_by_place(void *context, uint32_t job, uint32_t worker)
{
    tray own;
    open_tray(&own, context, worker);
    const uint32_t *before = own.round->before;
    sl_range share = sl_split_range(own.desk.matrix->sparse.spots.count, own.round->jobs, job);
    for (uint32_t zone = 0; before[zone] < share.end; zone++) {
        uint32_t begin = sl_max_u32(share.begin, before[zone]);
        uint32_t end = sl_min_u32(share.end, before[zone + 1]);
        if (begin < end) {
            SL_TRY(take_block(&own, zone, (sl_range){begin - before[zone], end - before[zone]},
                              before[zone + 1] - before[zone]));
        }
    }
    return empty_tray(&own);
}

static void count_zones(const sl_spots *spots, uint32_t *before)
{
    before[0] = 0;
    for (uint32_t zone = 0; before[zone] < spots->count; zone++) {
        before[zone + 1] = before[zone];
        for (const sl_tier *tier = spots->tiers; tier < spots->tiers + SL_TIERS; tier++) {
            sl_range bands = bands_in_zone(spots, tier, zone);
            for (uint32_t band = bands.begin; band < bands.end; band++) {
                before[zone + 1] += spots->bands[band].count;
            }
        }
    }
}

static sightline_status run_over_rows(const sl_walk *walk, uint64_t rows, uint64_t nanoseconds,
                                      bool weighing)
{
    if (rows == 0) {
        return SIGHTLINE_OK;
    }
    const sl_spots *spots = &walk->matrix->sparse.spots;
    bool by_seat = rows * FEW_ROWS < spots->count;
    nanoseconds += rows * NS_PER_ROW + (by_seat ? 0 : spots->count);
    drafting round = {
        walk, sl_parts_for(nanoseconds / 2, sl_min_u32(spots->count, MOST_JOBS)), weighing, {0}};
    if (!by_seat) {
        count_zones(spots, round.before);
    }
    return sl_run_parts(walk->dispatcher, nanoseconds, round.jobs,
                        by_seat ? take_by_seat : take_by_place, &round);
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
    uint32_t next = stride / 2;
    for (const sl_band *band = spots->bands; band < spots->bands + spots->band_count; band++) {
        for (; next < band->count; next += stride) {
            sl_pair_spot spot = sl_spot_at(&spots->columns, band->begin + next);
            SL_TRY(sl_desk_count(desk, &spot));
            *pairs += desk->found.caught.pairs;
            if (*pairs > limit) {
                return SIGHTLINE_OK;
            }
        }
        next -= band->count;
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
    return pairs > limit ? sl_memory_refuse(matrix->memory, "the pairs in range") : SIGHTLINE_OK;
}
