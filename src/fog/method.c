#include "fog/method.h"

/* About what it costs to read one drawn tile, as an sl_weight. */
enum { TILE_WEIGHT = 320 };

/* In steps. */
enum { LEAST_SPELL = 3, MOST_PATIENCE = 30 };

/* Of the weight of all footprints. */
enum { FIRST_PERCENT_DRAWN = 45, LEAST_PERCENT_DRAWN = 33 };

/* Drawing a footprint costs about a third of counting its change, but all must be drawn, every tile
 * read, and all counted once more when the steps grow calm. So it never starts in a lone busy step,
 * such as a mass spawn, it ends at a lower share than it starts at, and after a spell too short to
 * repay that count it waits longer. */
sl_method sl_method_choose(sl_tempo *tempo, const sl_site *site)
{
    const sl_dirty_cost *load = &site->stale->cost;
    bool drawn = site->counters->redraw_mode;
    uint64_t percent = drawn ? LEAST_PERCENT_DRAWN : FIRST_PERCENT_DRAWN;
    uint64_t weight = sl_weight(load->count, load->reach);
    if (weight >= TILE_WEIGHT * sl_counters_most_tiles(site->counters) &&
        100 * weight >= percent * (site->store->weight + load->weight_gained)) {
        tempo->busy_steps += tempo->busy_steps < UINT32_MAX;
        return drawn || tempo->busy_steps > 1 + tempo->patience ? SL_DRAW_ALL : SL_COUNT_CHANGES;
    }
    if (drawn) {
        bool repaid = tempo->busy_steps > tempo->patience + LEAST_SPELL;
        tempo->patience = repaid ? 0 : sl_min_u32(2 * tempo->patience + LEAST_SPELL, MOST_PATIENCE);
    }
    tempo->busy_steps = 0;
    return drawn ? SL_COUNT_ALL : SL_COUNT_CHANGES;
}
