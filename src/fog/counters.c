#include "fog/counters.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { TILES_PER_JOB = 200 };

static void destroy_layer(sl_memory *memory, sl_lot *layer, uint32_t sectors)
{
    for (uint32_t sector = 0; layer && sector < sectors; sector++) {
        for (size_t i = 0; layer[sector].tile && i < SL_DIGITS - 1; i++) {
            sl_release(memory, layer[sector].tile->higher[i]);
        }
        sl_release(memory, layer[sector].tile);
    }
    sl_release(memory, layer);
}

void sl_counters_destroy(sl_counters *counters)
{
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_field *field = &counters->fields[sense];
        for (uint32_t team = 0; field->layers && team < counters->teams; team++) {
            destroy_layer(counters->memory, field->layers[team], field->sectors);
        }
        for (size_t i = 0; field->lit && i < (size_t)field->sectors * counters->groups; i++) {
            sl_release(counters->memory, field->lit[i]);
        }
        sl_release(counters->memory, field->layers);
        sl_release(counters->memory, field->lit);
        sl_release(counters->memory, field->touched);
    }
}

sightline_status sl_counters_open(sl_counters *counters, uint32_t sense, const sl_grid *grid,
                                  uint32_t coarseness)
{
    sl_field *field = &counters->fields[sense];
    if (field->layers) {
        return SIGHTLINE_OK;
    }
    sl_memory *memory = counters->memory;
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    field->columns = ((uint32_t)(grid->width - 1) >> shift) + 1;
    field->rows = ((uint32_t)(grid->height - 1) >> shift) + 1;
    field->sectors = field->columns * field->rows;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, (size_t)field->sectors * counters->groups,
                         sizeof(sl_lit *), &field->lit));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, sl_words_for(field->sectors), sizeof(uint64_t),
                         &field->touched));
    return sl_allocate(memory, SL_MEMORY_GRIDS, counters->teams, sizeof(sl_lot *), &field->layers);
}

sightline_status sl_counters_need_lit(const sl_counters *counters, const sl_field *field,
                                      uint32_t team, uint32_t sector, sl_lit **lit)
{
    sl_lit **place = &field->lit[(size_t)sector * counters->groups + team / SL_GROUP_TEAMS];
    if (*place == NULL) {
        SL_TRY(sl_allocate(counters->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_lit), place));
    }
    *lit = *place;
    return SIGHTLINE_OK;
}

uint64_t sl_counters_most_tiles(const sl_counters *counters)
{
    uint64_t sectors = 0;
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sectors += counters->fields[sense].layers ? counters->fields[sense].sectors : 0;
    }
    return sectors * counters->teams;
}

static void wipe_tile(sl_lot *lot, bool drawn)
{
    sl_tile *tile = lot->tile;
    memset(&tile->lowest, 0, sizeof tile->lowest);
    for (size_t i = 0; i < SL_DIGITS - 1 && tile->higher[i]; i++) {
        memset(tile->higher[i], 0, sizeof(sl_digit));
    }
    lot->touched = drawn ? 0 : SL_ALL_BLOCKS;
}

typedef struct wiping {
    const sl_counters *counters;
    uint32_t jobs;
} wiping;

static sightline_status wipe_job(void *context, sl_job job)
{
    const wiping *work = context;
    const sl_counters *counters = work->counters;
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_field *field = &counters->fields[sense];
        sl_range span = sl_split_range(field->sectors, work->jobs, job.index);
        for (uint32_t team = 0; field->layers && team < counters->teams; team++) {
            for (uint32_t sector = span.begin; field->layers[team] && sector < span.end; sector++) {
                if (field->layers[team][sector].tile) {
                    wipe_tile(&field->layers[team][sector], counters->drawn);
                }
            }
        }
    }
    return SIGHTLINE_OK;
}

void sl_counters_wipe(sl_counters *counters, sl_dispatcher *dispatcher, bool drawn)
{
    counters->drawn = drawn;
    wiping work = {counters,
                   sl_workers_for(dispatcher, sl_counters_most_tiles(counters), TILES_PER_JOB)};
    sl_parallel_for(dispatcher, work.jobs, 1, wipe_job, &work);
}

void sl_field_touch_all(const sl_field *field)
{
    for (uint32_t sector = 0; field->layers && sector < field->sectors; sector++) {
        sl_bitset_add(field->touched, sector);
    }
}

void sl_counters_touch(const sl_counters *counters, const sl_change *change)
{
    const sl_field *field = &counters->fields[sl_layer_sense(change->layer)];
    uint32_t sector = sl_change_sector(field, change);
    sl_lot *lot = &field->layers[sl_layer_team(change->layer)][sector];
    uint32_t block = 1U << sl_change_block(change);
    /* Relaxed: other jobs only add bits, and the end of the round orders them. */
    if ((ck_pr_load_32(&lot->touched) & block) == 0) {
        ck_pr_or_32(&lot->touched, block);
        sl_atomic_bitset_add(field->touched, sector);
    }
}

uint32_t sl_tile_count(const sl_tile *tile, int32_t x, int32_t y)
{
    uint32_t block = sl_cell_patch(x, y) / SL_BLOCK_PATCHES;
    uint32_t count = 0;
    for (uint32_t plane = 0; plane < SL_DIGITS * SL_DIGIT_PLANES; plane++) {
        uint32_t index = plane / SL_DIGIT_PLANES;
        const sl_digit *digit = index == 0 ? &tile->lowest : tile->higher[index - 1];
        if (digit == NULL) {
            break;
        }
        count |= (digit->planes[block][plane % SL_DIGIT_PLANES][y & 7] >> (x & 31) & 1) << plane;
    }
    return count;
}
