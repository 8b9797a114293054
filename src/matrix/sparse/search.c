/* Finding the spots near a cell. */
#include "matrix/sparse/spots.h"

#include <string.h>

/* The most that is sifted before looking again for a run of friends to leap over. */
enum { STRIDE = 64 };

/* A footprint of one strip, with empty rows above and below, so that any band of eight rows that
 * a search of the short-sighted tiers comes to is one vector of it. */
enum { LENS_MARGIN = 24, LENS_ROWS = 2 * LENS_MARGIN + 8, LENS_BAND_SHIFT = 3 };

typedef struct search {
    const sl_spots *spots;
    sl_found *found;
    sl_sieve sieve;
    uint32_t lens[LENS_ROWS]; /* the viewer's row is at LENS_MARGIN */
} search;

static sightline_status grow(sl_found *found)
{
    uint32_t room = sl_max_u32(2 * found->room, 4 * STRIDE);
    size_t each = (size_t)room + SL_KERNEL_SLACK;
    uint32_t *items = NULL;
    SL_TRY(sl_purse_take_words(found->purse, 2 * each, &items));
    sl_catch *caught = &found->caught;
    if (caught->pairs > 0) {
        memcpy(items, caught->spots, caught->spot_count * sizeof(uint32_t));
        memcpy(items + each, caught->entries, caught->entry_count * sizeof(uint32_t));
    }
    caught->spots = items;
    caught->entries = items + each;
    found->room = room;
    return SIGHTLINE_OK;
}

static sightline_status search_run(const search *hunt, uint32_t begin, uint32_t end)
{
    const sl_spots *spots = hunt->spots;
    sl_found *found = hunt->found;
    while (begin < end) {
        if (spots->enemies && sl_who_team(spots->columns.who[begin]) == hunt->sieve.friends) {
            begin = spots->friends_end[begin];
            continue;
        }
        if (found->caught.pairs + STRIDE > found->room) {
            SL_TRY(grow(found));
        }
        uint32_t stop = sl_min_u32(begin + STRIDE, end);
        spots->kernels.sift(&spots->columns, &hunt->sieve, begin, stop, &found->caught);
        begin = stop;
    }
    return SIGHTLINE_OK;
}

static sightline_status search_tier(search *hunt, const sl_tier *tier, int32_t window)
{
    const sl_spots *spots = hunt->spots;
    int32_t x = sl_cell_x(hunt->sieve.cell);
    int32_t y = sl_cell_y(hunt->sieve.cell);
    const sl_band *bands = &spots->bands[tier->first_band];
    int32_t last = sl_min_i32(y + window, spots->height - 1) >> tier->band_shift;
    for (int32_t index = sl_max_i32(y - window, 0) >> tier->band_shift; index <= last; index++) {
        const sl_band *band = &bands[index];
        int32_t from = sl_max_i32(x - window, band->left) - band->left;
        int32_t to = sl_min_i32(x + window, band->right) - band->left;
        if (from > to) {
            continue;
        }
        if (hunt->sieve.peerage != SL_NO_PEERS) {
            hunt->sieve.rows = &hunt->lens[LENS_MARGIN + (index << LENS_BAND_SHIFT) - y];
        }
        const uint32_t *bins = &spots->bins[band->first_bin];
        SL_TRY(search_run(hunt, bins[from >> band->shift], bins[(to >> band->shift) + 1]));
    }
    return SIGHTLINE_OK;
}

static bool fit_lens(search *hunt, const sl_probe *probe)
{
    const sl_footprint *footprint = probe->footprint;
    if (footprint == NULL || sl_footprint_strips(footprint->side) != 1) {
        return false;
    }
    memcpy(&hunt->lens[LENS_MARGIN - footprint->side / 2], footprint->words,
           footprint->side * sizeof(uint32_t));
    hunt->sieve.left = footprint->x - footprint->side / 2;
    return true;
}

sightline_status sl_spots_find(const sl_spots *spots, const sl_probe *probe, sl_found *found)
{
    search hunt = {spots,
                   found,
                   {.cell = probe->cell,
                    .first_seat = probe->first_seat,
                    .end_seat = probe->end_seat,
                    .friends = probe->friends},
                   {0}};
    hunt.sieve.rows = hunt.lens;
    bool has_lens = fit_lens(&hunt, probe);
    int32_t radius = probe->reach >= 0 ? sl_reach_radius(probe->reach) : -1;
    found->caught.spot_count = found->caught.entry_count = found->caught.pairs = 0;
    for (const sl_tier *tier = spots->tiers; tier < spots->tiers + SL_TIERS; tier++) {
        if (!tier->used || (radius < 0 && tier->radius < 0)) {
            continue;
        }
        int32_t window = sl_max_i32(radius >= 0 ? radius + tier->bulge : 0,
                                    tier->radius >= 0 ? tier->radius + probe->bulge : 0);
        bool exact = tier->bulge == 0 && probe->bulge == 0;
        hunt.sieve.reach = exact ? probe->reach : 2 * window * window;
        hunt.sieve.peerage =
            has_lens && exact && tier->band_shift == LENS_BAND_SHIFT ? probe->peerage : SL_NO_PEERS;
        SL_TRY(search_tier(&hunt, tier, window));
    }
    return SIGHTLINE_OK;
}
