/* Sorting the spots: first into bands, a chunk of slots to a job, and then each band by x. */
#include "matrix/peers.h"
#include "matrix/rounds.h"
#include "matrix/store.h"

#include <string.h>

enum { MOST_CHUNKS = 32, NS_PER_PASS = 3, NO_BAND = UINT16_MAX };

typedef struct spot {
    uint32_t cell;
    int32_t reach;
    uint32_t seat, who, peerage;
} spot;

typedef struct chunk {
    uint32_t *places; /* by band: first a count, then where the chunk's next spot goes */
    int32_t reaches[SL_TIERS], bulges[SL_TIERS];
} chunk;

typedef struct sorting {
    sl_matrix *matrix;
    sl_spots *spots;
    const sl_optics *optics;
    uint32_t slots, chunk_count, band_jobs;
    chunk chunks[MOST_CHUNKS];
    uint16_t *band_of; /* by slot */
    spot *banded;
} sorting;

void sl_spots_destroy(sl_spots *spots, sl_memory *memory)
{
    sl_release(memory, spots->columns.cells);
    sl_release(memory, spots->columns.reaches);
    sl_release(memory, spots->columns.seats);
    sl_release(memory, spots->columns.who);
    sl_release(memory, spots->columns.peerages);
    sl_release(memory, spots->friends_end);
    sl_release(memory, spots->bands);
    sl_release(memory, spots->bins);
}

/* The blind, then radii below 16, 64 and 256, and the rest. Large bodies count as far-sighted. */
static uint32_t tier_of(int32_t reach, int32_t bulge)
{
    uint32_t tier =
        (uint32_t)((reach >= 0) + (reach >= 16 * 16) + (reach >= 64 * 64) + (reach >= 256 * 256));
    return bulge > 3 ? sl_max_u32(tier, 2) : tier;
}

static sightline_status lay_out(sl_spots *spots, sl_memory *memory, const sl_scene *scene)
{
    static const uint32_t band_shifts[SL_TIERS] = {3, 3, 4, 6, 8};
    spots->height = scene->actors->grid.height;
    spots->band_count = 0;
    for (uint32_t tier = 0; tier < SL_TIERS; tier++) {
        spots->tiers[tier] = (sl_tier){spots->band_count, band_shifts[tier], -1, -1, 0, false};
        spots->band_count += ((uint32_t)(spots->height - 1) >> band_shifts[tier]) + 1;
    }
    size_t room = (size_t)scene->actors->slots + SL_KERNEL_SLACK;
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, room, sizeof(uint32_t), &spots->columns.cells));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, room, sizeof(int32_t), &spots->columns.reaches));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, room, sizeof(uint32_t), &spots->columns.seats));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, room, sizeof(uint32_t), &spots->columns.who));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, room, sizeof(uint32_t), &spots->columns.peerages));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, spots->enemies ? room : 0, sizeof(uint32_t),
                      &spots->friends_end));
    SL_TRY(sl_resize(memory, SL_ACCOUNT_PAIRS, spots->band_count, sizeof(sl_band), &spots->bands));
    return sl_reserve(memory, SL_ACCOUNT_PAIRS, room + 2 * (size_t)spots->band_count,
                      sizeof(uint32_t), &spots->bins);
}

static sightline_status count_chunk(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sorting *sort = context;
    const sl_spots *spots = sort->spots;
    const sl_stance *stances = sort->matrix->watch.stances;
    sl_purse purse = {.arena = &sort->matrix->arena};
    chunk own = {.reaches = {-1, -1, -1, -1, -1}};
    SL_TRY(sl_purse_take_words(&purse, spots->band_count, &own.places));
    memset(own.places, 0, spots->band_count * sizeof(uint32_t));
    uint32_t end = sl_job_start(sort->slots, sort->chunk_count, job + 1);
    for (uint32_t slot = sl_job_start(sort->slots, sort->chunk_count, job); slot < end; slot++) {
        const sl_stance *stance = &stances[slot];
        if (!sl_has_spot(spots, stance)) {
            sort->band_of[slot] = NO_BAND;
            continue;
        }
        int32_t bulge = sl_bulge_of(spots, stance);
        uint32_t tier = tier_of(stance->reach, bulge);
        if (stance->reach > own.reaches[tier] || bulge > own.bulges[tier]) {
            own.reaches[tier] = sl_max_i32(own.reaches[tier], stance->reach);
            own.bulges[tier] = sl_max_i32(own.bulges[tier], bulge);
        }
        uint32_t band =
            spots->tiers[tier].first_band + ((uint32_t)stance->y >> spots->tiers[tier].band_shift);
        sort->band_of[slot] = (uint16_t)band;
        own.places[band]++;
    }
    sort->chunks[job] = own;
    return SIGHTLINE_OK;
}

static void place_bands(sorting *sort)
{
    sl_spots *spots = sort->spots;
    uint32_t next = 0;
    for (uint32_t band = 0; band < spots->band_count; band++) {
        uint32_t begin = next;
        for (uint32_t i = 0; i < sort->chunk_count; i++) {
            uint32_t count = sort->chunks[i].places[band];
            sort->chunks[i].places[band] = next;
            next += count;
        }
        spots->bands[band] = (sl_band){begin, next, begin + 2 * band, INT16_MAX, -1, 0};
    }
    spots->count = next;
}

static void sum_up_tiers(const sorting *sort)
{
    sl_spots *spots = sort->spots;
    for (uint32_t index = 0; index < SL_TIERS; index++) {
        sl_tier *tier = &spots->tiers[index];
        for (uint32_t i = 0; i < sort->chunk_count; i++) {
            tier->reach = sl_max_i32(tier->reach, sort->chunks[i].reaches[index]);
            tier->bulge = sl_max_i32(tier->bulge, sort->chunks[i].bulges[index]);
        }
        uint32_t last = (index + 1 < SL_TIERS ? tier[1].first_band : spots->band_count) - 1;
        tier->used = spots->bands[last].end > spots->bands[tier->first_band].begin;
        tier->radius = tier->reach >= 0 ? sl_reach_radius(tier->reach) : -1;
    }
}

static sightline_status deal_chunk(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *sort = context;
    const sl_stance *stances = sort->matrix->watch.stances;
    const uint32_t *seats = sort->matrix->roster.by_slot;
    uint32_t *places = sort->chunks[job].places;
    uint32_t end = sl_job_start(sort->slots, sort->chunk_count, job + 1);
    for (uint32_t slot = sl_job_start(sort->slots, sort->chunk_count, job); slot < end; slot++) {
        const sl_stance *stance = &stances[slot];
        if (sort->band_of[slot] != NO_BAND) {
            sort->banded[places[sort->band_of[slot]]++] = (spot){
                sl_pack_cell(stance->x, stance->y), stance->reach, seats[slot] - 1,
                (uint32_t)(uint8_t)stance->team << 24 | slot, sl_peerage(sort->optics, stance)};
        }
    }
    return SIGHTLINE_OK;
}

/* A band has no more bins than spots, however wide the map is. */
static void choose_bins(sl_band *band, const spot *banded)
{
    int32_t left = INT16_MAX;
    int32_t right = 0;
    for (uint32_t i = band->begin; i < band->end; i++) {
        left = sl_min_i32(left, sl_cell_x(banded[i].cell));
        right = sl_max_i32(right, sl_cell_x(banded[i].cell));
    }
    band->left = (int16_t)left;
    band->right = (int16_t)right;
    while ((uint32_t)(right - left) >> band->shift >= band->end - band->begin) {
        band->shift++;
    }
}

static void sort_band(const sl_spots *spots, sl_band band, const spot *banded)
{
    const sl_spot_columns columns = spots->columns;
    uint32_t *bins = &spots->bins[band.first_bin];
    uint32_t left = (uint32_t)band.left;
    uint32_t bin_count = (((uint32_t)band.right - left) >> band.shift) + 1;
    memset(bins, 0, (bin_count + 1) * sizeof(uint32_t));
    for (uint32_t i = band.begin; i < band.end; i++) {
        bins[((banded[i].cell & 0xFFFF) - left) >> band.shift]++;
    }
    for (uint32_t bin = 0, end = band.begin; bin <= bin_count; bin++) {
        end += bins[bin];
        bins[bin] = end;
    }
    for (uint32_t i = band.end; i-- > band.begin;) {
        spot one = banded[i];
        uint32_t place = --bins[((one.cell & 0xFFFF) - left) >> band.shift];
        columns.cells[place] = one.cell;
        columns.reaches[place] = one.reach;
        columns.seats[place] = one.seat;
        columns.who[place] = one.who;
        columns.peerages[place] = one.peerage;
    }
}

static void link_friends(const sl_spots *spots, sl_band band)
{
    const uint32_t *who = spots->columns.who;
    uint32_t end = band.end;
    for (uint32_t i = band.end; i-- > band.begin;) {
        end = sl_who_team(who[i]) == sl_who_team(who[end - 1]) ? end : i + 1;
        spots->friends_end[i] = end;
    }
}

/* Bands are dealt round, so that one battle is shared out. */
static sightline_status sort_bands(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *sort = context;
    sl_spots *spots = sort->spots;
    for (uint32_t index = job; index < spots->band_count; index += sort->band_jobs) {
        sl_band *band = &spots->bands[index];
        if (band->begin == band->end) {
            continue;
        }
        choose_bins(band, sort->banded);
        sort_band(spots, *band, sort->banded);
        if (spots->enemies) {
            link_friends(spots, *band);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_spots_update(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_spots *spots = &matrix->sparse.spots;
    if (spots->current) {
        return SIGHTLINE_OK;
    }
    SL_TRY(lay_out(spots, matrix->memory, walk->scene));
    uint32_t slots = matrix->roster.slots;
    uint64_t pass = (uint64_t)slots * NS_PER_PASS;
    sorting sort = {.matrix = matrix,
                    .spots = spots,
                    .optics = walk->scene->optics,
                    .slots = slots,
                    .chunk_count = sl_jobs_for(pass, MOST_CHUNKS),
                    .band_jobs = sl_jobs_for(2 * pass, spots->band_count)};
    sl_purse purse = {.arena = &matrix->arena};
    void *taken = NULL;
    SL_TRY(sl_purse_take(&purse, slots * (sizeof(spot) + sizeof(uint16_t)), &taken));
    sort.banded = taken;
    sort.band_of = (uint16_t *)(sort.banded + slots);

    SL_TRY(sl_share_out(walk->crew, pass, sort.chunk_count, count_chunk, &sort));
    place_bands(&sort);
    sum_up_tiers(&sort);
    SL_TRY(sl_share_out(walk->crew, pass, sort.chunk_count, deal_chunk, &sort));
    SL_TRY(sl_share_out(walk->crew, 2 * pass, sort.band_jobs, sort_bands, &sort));
    spots->current = true;
    return SIGHTLINE_OK;
}
