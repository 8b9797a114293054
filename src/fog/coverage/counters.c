#include "fog/coverage/counters.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { TILES_PER_JOB = 200 };

static void destroy_layer(sl_memory *memory, sl_tile_slot *layer, uint32_t sectors)
{
    for (uint32_t tile_index = 0; layer && tile_index < sectors; tile_index++) {
        for (size_t i = 0; layer[tile_index].tile && i < SL_PLANE_GROUPS - 1; i++) {
            sl_release(memory, layer[tile_index].tile->higher[i]);
        }
        sl_release(memory, layer[tile_index].tile);
    }
    sl_release(memory, layer);
}

void sl_counters_destroy(sl_counters *counters)
{
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_sense_grid *field = &counters->senses[sense];
        for (uint32_t team = 0; field->by_team && team < counters->teams; team++) {
            destroy_layer(counters->memory, field->by_team[team], field->tile_count);
        }
        for (size_t i = 0; field->coverage && i < (size_t)field->tile_count * counters->groups;
             i++) {
            sl_release(counters->memory, field->coverage[i]);
        }
        sl_release(counters->memory, field->by_team);
        sl_release(counters->memory, field->coverage);
        sl_release(counters->memory, field->touched);
    }
}

sightline_status sl_counters_open(sl_counters *counters, uint32_t sense, const sl_grid *grid,
                                  uint32_t coarseness)
{
    sl_sense_grid *field = &counters->senses[sense];
    if (field->by_team) {
        return SIGHTLINE_OK;
    }
    sl_memory *memory = counters->memory;
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    field->columns = ((uint32_t)(grid->width - 1) >> shift) + 1;
    field->rows = ((uint32_t)(grid->height - 1) >> shift) + 1;
    field->tile_count = field->columns * field->rows;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, (size_t)field->tile_count * counters->groups,
                         sizeof(sl_coverage *), &field->coverage));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, sl_words_for(field->tile_count), sizeof(uint64_t),
                         &field->touched));
    return sl_allocate(memory, SL_MEMORY_GRIDS, counters->teams, sizeof(sl_tile_slot *),
                       &field->by_team);
}

sightline_status sl_counters_need_coverage(const sl_counters *counters, const sl_sense_grid *field,
                                           uint32_t team, uint32_t tile_index, sl_coverage **lit)
{
    sl_coverage **place =
        &field->coverage[(size_t)tile_index * counters->groups + team / SL_COVERAGE_TEAMS];
    if (*place == NULL) {
        SL_TRY(sl_allocate(counters->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_coverage), place));
    }
    *lit = *place;
    return SIGHTLINE_OK;
}

uint64_t sl_counters_most_tiles(const sl_counters *counters)
{
    uint64_t sectors = 0;
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sectors += counters->senses[sense].by_team ? counters->senses[sense].tile_count : 0;
    }
    return sectors * counters->teams;
}

static void wipe_tile(sl_tile_slot *lot, bool drawn)
{
    sl_tile *tile = lot->tile;
    memset(&tile->lowest, 0, sizeof tile->lowest);
    for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
        memset(tile->higher[i], 0, sizeof(sl_plane_group));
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
        const sl_sense_grid *field = &counters->senses[sense];
        sl_range span = sl_split_range(field->tile_count, work->jobs, job.index);
        for (uint32_t team = 0; field->by_team && team < counters->teams; team++) {
            for (uint32_t tile_index = span.begin; field->by_team[team] && tile_index < span.end;
                 tile_index++) {
                if (field->by_team[team][tile_index].tile) {
                    wipe_tile(&field->by_team[team][tile_index], counters->redraw_mode);
                }
            }
        }
    }
    return SIGHTLINE_OK;
}

void sl_counters_wipe(sl_counters *counters, sl_dispatcher *dispatcher, bool drawn)
{
    counters->redraw_mode = drawn;
    wiping work = {counters,
                   sl_workers_for(dispatcher, sl_counters_most_tiles(counters), TILES_PER_JOB)};
    sl_parallel_for(dispatcher, work.jobs, 1, wipe_job, &work);
}

void sl_field_touch_all(const sl_sense_grid *field)
{
    for (uint32_t tile_index = 0; field->by_team && tile_index < field->tile_count; tile_index++) {
        sl_bitset_add(field->touched, tile_index);
    }
}

void sl_counters_touch(const sl_counters *counters, const sl_block_delta *change)
{
    const sl_sense_grid *field = &counters->senses[sl_unpack_sense(change->team_sense)];
    uint32_t tile_index = sl_change_sector(field, change);
    sl_tile_slot *lot = &field->by_team[sl_unpack_team(change->team_sense)][tile_index];
    uint32_t block = 1U << sl_change_block(change);
    /* Relaxed: other jobs only add bits, and the end of the round orders them. */
    if ((ck_pr_load_32(&lot->touched) & block) == 0) {
        ck_pr_or_32(&lot->touched, block);
        sl_atomic_bitset_add(field->touched, tile_index);
    }
}

uint32_t sl_tile_counter(const sl_tile *tile, int32_t x, int32_t y)
{
    uint32_t block = sl_cell_patch(x, y) / SL_BLOCK_PATCHES;
    uint32_t count = 0;
    for (uint32_t plane = 0; plane < SL_PLANE_GROUPS * SL_GROUP_PLANES; plane++) {
        uint32_t index = plane / SL_GROUP_PLANES;
        const sl_plane_group *digit = index == 0 ? &tile->lowest : tile->higher[index - 1];
        if (digit == NULL) {
            break;
        }
        count |= (digit->planes[block][plane % SL_GROUP_PLANES][y & 7] >> (x & 31) & 1) << plane;
    }
    return count;
}
