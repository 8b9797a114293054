/* Finding the spots near a cell. */
#include "matrix/sparse/spots.h"

#include <string.h>

/* The most that is sifted before looking again for a run of friends to leap over. */
enum { STRIDE = 64, RUNS_AT_ONCE = 8 };

/* The bands that a lens serves. */
enum { LENS_BAND_SHIFT = 3 };

typedef struct search {
    const sl_spots *spots;
    sl_found *found;
    const sl_sieve *sieve;
    sl_run runs[RUNS_AT_ONCE]; /* yet to be sifted */
    uint32_t run_count;
} search;

sightline_status sl_found_reserve(sl_found *found, uint32_t needed)
{
    if (needed <= found->room) {
        return SIGHTLINE_OK;
    }
    uint32_t room = sl_max_u32(2 * found->room, needed + needed / 4);
    size_t each = (size_t)room + SL_KERNEL_SLACK;
    uint32_t *items = NULL;
    SL_TRY(sl_purse_take_words(found->purse, 4 * each, &items));
    sl_catch *caught = &found->caught;
    if (found->room > 0) {
        memcpy(items, caught->spots, caught->spot_count * sizeof(uint32_t));
        memcpy(items + each, caught->entries, caught->entry_count * sizeof(uint32_t));
        memcpy(items + 2 * each, caught->juniors, caught->junior_count * sizeof(uint32_t));
        memcpy(items + 3 * each, caught->crossers, caught->crosser_count * sizeof(uint32_t));
    }
    caught->spots = items;
    caught->entries = items + each;
    caught->juniors = items + 2 * each;
    caught->crossers = items + 3 * each;
    found->room = room;
    return SIGHTLINE_OK;
}

static inline sightline_status sift_runs(search *hunt)
{
    if (hunt->run_count == 0) {
        return SIGHTLINE_OK;
    }
    sl_catch *caught = &hunt->found->caught;
    uint32_t needed = caught->spot_count + caught->entry_count + caught->junior_count +
                      caught->crosser_count + hunt->run_count * STRIDE;
    if (needed > hunt->found->room) {
        SL_TRY(sl_found_reserve(hunt->found, needed));
    }
    hunt->spots->kernels.sift(&hunt->spots->columns, hunt->sieve, hunt->runs, hunt->run_count,
                              caught);
    hunt->run_count = 0;
    return SIGHTLINE_OK;
}

static sightline_status search_run(search *hunt, sl_run run)
{
    const sl_spots *spots = hunt->spots;
    while (run.begin < run.end) {
        if (spots->enemies && sl_who_team(spots->columns.who[run.begin]) == hunt->sieve->friends) {
            run.begin = spots->friends_end[run.begin];
            continue;
        }
        uint32_t stop = sl_min_u32(run.begin + STRIDE, run.end);
        hunt->runs[hunt->run_count++] = (sl_run){run.begin, stop, run.rows};
        if (hunt->run_count == RUNS_AT_ONCE) {
            SL_TRY(sift_runs(hunt));
        }
        run.begin = stop;
    }
    return SIGHTLINE_OK;
}

static sightline_status search_tier(search *hunt, const sl_tier *tier, int32_t window)
{
    const sl_spots *spots = hunt->spots;
    int32_t x = sl_cell_x(hunt->sieve->cell);
    int32_t y = sl_cell_y(hunt->sieve->cell);
    const sl_band *bands = &spots->bands[tier->first_band];
    int32_t last = sl_min_i32(y + window, spots->height - 1) >> tier->band_shift;
    for (int32_t index = sl_max_i32(y - window, 0) >> tier->band_shift; index <= last; index++) {
        const sl_band *band = &bands[index];
        int32_t from = sl_max_i32(x - window, band->left) - band->left;
        int32_t to = sl_min_i32(x + window, band->right) - band->left;
        if (from > to) {
            continue;
        }
        const uint32_t *bins = &spots->bins[band->begin];
        sl_run run = {bins[from >> band->shift], bins[(to >> band->shift) + 1], hunt->found->lens};
        if (hunt->sieve->peerage != SL_NO_PEERS) {
            run.rows += sl_min_i32(sl_max_i32(SL_LENS_MARGIN + (index << LENS_BAND_SHIFT) - y, 0),
                                   SL_LENS_ROWS - 8);
        }
        SL_TRY(search_run(hunt, run));
    }
    return sift_runs(hunt);
}

static bool fit_lens(sl_found *found, sl_probe *probe)
{
    const sl_footprint *footprint = probe->footprint;
    uint32_t side = footprint ? footprint->side : 0;
    if (side == 0 || sl_footprint_strips(side) > 2) {
        return false;
    }
    if (side < found->lens_side) {
        memset(found->lens, 0, sizeof found->lens);
    }
    found->lens_side = side;
    for (size_t strip = 0; strip < sl_footprint_strips(side); strip++) {
        memcpy(&found->lens[strip * SL_LENS_ROWS + SL_LENS_MARGIN - side / 2],
               &footprint->words[strip * side], side * sizeof(uint32_t));
    }
    probe->sieve.left = footprint->x - footprint->side / 2;
    probe->sieve.wide = side > 32;
    return true;
}

sightline_status sl_spots_find(const sl_spots *spots, sl_probe *probe, sl_found *found)
{
    sl_sieve *sieve = &probe->sieve;
    search hunt; /* a whole initialiser would clear the runs too, for every row */
    hunt.spots = spots;
    hunt.found = found;
    hunt.sieve = sieve;
    hunt.run_count = 0;
    uint32_t peerage = fit_lens(found, probe) ? sieve->peerage : SL_NO_PEERS;
    int32_t reach = sieve->reach;
    int32_t radius = reach >= 0 ? sl_reach_radius(reach) : -1;
    int32_t step = sieve->stepped != SL_NO_CELL
                       ? sl_reach_radius(sl_squared_distance(sieve->cell, sieve->stepped))
                       : 0;
    sl_catch_empty(&found->caught);
    for (const sl_tier *tier = spots->tiers; tier < spots->tiers + SL_TIERS; tier++) {
        if (!tier->used || (radius < 0 && tier->radius < 0)) {
            continue;
        }
        int32_t window = sl_max_i32(radius >= 0 ? radius + tier->bulge : 0,
                                    tier->radius >= 0 ? tier->radius + probe->bulge : 0);
        bool exact = tier->bulge == 0 && probe->bulge == 0;
        sieve->reach = exact ? reach : 2 * window * window;
        sieve->peerage = exact && tier->band_shift == LENS_BAND_SHIFT ? peerage : SL_NO_PEERS;
        SL_TRY(search_tier(&hunt, tier, window + step));
    }
    return SIGHTLINE_OK;
}
