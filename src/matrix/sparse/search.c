/* Finding the spots near a cell. */
#include "matrix/sparse/spots.h"

#include <string.h>

/* The most that is sifted before looking again for a run of friends to leap over. */
enum { STRIDE = 64 };

static sightline_status grow(sl_found *found)
{
    uint32_t room = sl_max_u32(2 * found->room, 4 * STRIDE);
    uint32_t *items = NULL;
    SL_TRY(sl_purse_take_words(found->purse, (size_t)room + SL_KERNEL_SLACK, &items));
    if (found->count > 0) {
        memcpy(items, found->items, found->count * sizeof(uint32_t));
    }
    found->items = items;
    found->room = room;
    return SIGHTLINE_OK;
}

static sightline_status search_run(const sl_spots *spots, const sl_sieve *sieve, uint32_t begin,
                                   uint32_t end, sl_found *found)
{
    while (begin < end) {
        if (spots->enemies && sl_who_team(spots->columns.who[begin]) == sieve->friends) {
            begin = spots->friends_end[begin];
            continue;
        }
        if (found->count + STRIDE > found->room) {
            SL_TRY(grow(found));
        }
        uint32_t stop = sl_min_u32(begin + STRIDE, end);
        found->count +=
            spots->kernels.sift(&spots->columns, sieve, begin, stop, found->items + found->count);
        begin = stop;
    }
    return SIGHTLINE_OK;
}

static sightline_status search_tier(const sl_spots *spots, const sl_tier *tier,
                                    const sl_sieve *sieve, int32_t window, sl_found *found)
{
    int32_t x = (int32_t)(sieve->cell & 0xFFFF);
    int32_t y = (int32_t)(sieve->cell >> 16);
    const sl_band *bands = &spots->bands[tier->first_band];
    int32_t last = sl_min_i32(y + window, spots->height - 1) >> tier->band_shift;
    for (int32_t index = sl_max_i32(y - window, 0) >> tier->band_shift; index <= last; index++) {
        const sl_band *band = &bands[index];
        int32_t from = sl_max_i32(x - window, band->left) - band->left;
        int32_t to = sl_min_i32(x + window, band->right) - band->left;
        if (from <= to) {
            const uint32_t *bins = &spots->bins[band->first_bin];
            SL_TRY(search_run(spots, sieve, bins[from >> band->shift],
                              bins[(to >> band->shift) + 1], found));
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_spots_find(const sl_spots *spots, const sl_probe *probe, sl_found *found)
{
    int32_t radius = probe->sieve.reach >= 0 ? sl_reach_radius(probe->sieve.reach) : -1;
    found->count = 0;
    for (const sl_tier *tier = spots->tiers; tier < spots->tiers + SL_TIERS; tier++) {
        if (!tier->used || (radius < 0 && tier->radius < 0)) {
            continue;
        }
        int32_t window = sl_max_i32(radius >= 0 ? radius + tier->bulge : 0,
                                    tier->radius >= 0 ? tier->radius + probe->bulge : 0);
        sl_sieve sieve = probe->sieve;
        if (tier->bulge > 0 || probe->bulge > 0) {
            sieve.reach = 2 * window * window;
        }
        SL_TRY(search_tier(spots, tier, &sieve, window, found));
    }
    return SIGHTLINE_OK;
}
