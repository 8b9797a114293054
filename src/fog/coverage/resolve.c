#include "fog/coverage/resolve.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { TILES_PER_JOB = 80 };

/* Moves what other jobs have drawn in a tile to the owner's part. */
static void gather_drawing(sl_tile *tile, uint32_t blocks)
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint32_t rows[SL_BLOCK_ROWS];
        memcpy(rows, tile->drawing.shared[block], sizeof rows);
        memset(tile->drawing.shared[block], 0, sizeof rows);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            tile->drawing.own[block][row] |= rows[row];
        }
    }
}

/* Both put a team's fresh patches in the place of the lit ones, and return those that differ. */
static uint64_t replace_all(sl_coverage *lit, uint32_t member, const uint64_t *fresh)
{
    uint64_t patches = 0;
    SL_UNROLL(16)
    for (size_t patch = SL_TILE_PATCHES; patch-- > 0;) {
        patches = 2 * patches + (lit->patches[patch][member] != fresh[patch]);
        lit->patches[patch][member] = fresh[patch];
    }
    return patches;
}

static uint64_t replace_blocks(sl_coverage *lit, uint32_t member, const uint64_t *fresh,
                               uint32_t blocks, uint64_t *stirred)
{
    uint64_t patches = 0;
    for (; blocks != 0; blocks &= blocks - 1) {
        size_t first = (size_t)sl_lowest_bit(blocks) * SL_BLOCK_PATCHES;
        uint64_t differing = 0;
        SL_UNROLL(4)
        for (size_t i = SL_BLOCK_PATCHES; i-- > 0;) {
            uint64_t difference = lit->patches[first + i][member] ^ fresh[first + i];
            lit->patches[first + i][member] = fresh[first + i];
            if (stirred) {
                stirred[first + i] |= difference;
            }
            differing = 2 * differing + (difference != 0);
        }
        patches |= differing << first;
    }
    return patches;
}

/* Relights one team's tile, and returns the patches that differ. `stirred`, if not NULL, gains
 * their cells that do. */
static uint64_t relight(const sl_fog_kernels *kernels, bool drawn, sl_tile_slot *lot,
                        sl_coverage *lit, uint32_t member, uint64_t *stirred)
{
    uint64_t fresh[SL_TILE_PATCHES];
    uint32_t blocks = drawn ? SL_ALL_BLOCKS : lot->touched;
    if (drawn) {
        gather_drawing(lot->tile, lot->touched);
        kernels->develop(&lot->tile->drawing, fresh);
    } else {
        kernels->light(lot->tile, blocks, fresh);
    }
    lot->touched = 0;
    return blocks == SL_ALL_BLOCKS && stirred == NULL
               ? replace_all(lit, member, fresh)
               : replace_blocks(lit, member, fresh, blocks, stirred);
}

/* The patches that may have changed for each team in `teams`. */
typedef struct doubts {
    sl_teams teams;
    uint64_t patches[SIGHTLINE_MAX_TEAMS];
} doubts;

static void add_doubts(doubts *all, sl_teams teams, uint64_t patches)
{
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        all->patches[team] =
            sl_teams_has(&all->teams, team) ? all->patches[team] | patches : patches;
        sl_teams_add(&all->teams, team);
    }
}

static sightline_status note_cells(const sl_settling *settling, uint32_t tile_index, doubts *all)
{
    add_doubts(all, settling->retied, UINT64_MAX);
    for (uint32_t team = 0; sl_teams_pop(&all->teams, &team);) {
        uint64_t patches = all->patches[team];
        if (!sl_rules_sees_alone(settling->rules, team) || sl_teams_has(&settling->retied, team)) {
            patches = sl_cells_differing(settling->cells, team, tile_index, patches);
        }
        SL_TRY(sl_cells_note(settling->cells, team, tile_index, patches));
    }
    return SIGHTLINE_OK;
}

/* The teams whose tile in one tile_index must be relit. */
typedef struct visit {
    const sl_sense_grid *field;
    uint32_t sense, tile_index, count;
    uint8_t teams[SIGHTLINE_MAX_TEAMS];
} visit;

static void plan_visit(const sl_settling *settling, uint32_t listed, visit *made)
{
    uint32_t tile_index = listed / SIGHTLINE_MAX_SENSES;
    made->sense = listed % SIGHTLINE_MAX_SENSES;
    made->tile_index = tile_index;
    made->field = &settling->counters->senses[made->sense];
    sl_tile_slot *const *layers = made->field->by_team;
    uint32_t count = 0;
    for (uint32_t team = 0, teams = settling->counters->teams; team < teams; team++) {
        const sl_tile_slot *lot = layers[team] ? &layers[team][tile_index] : NULL;
        if (lot && (settling->redrawn ? lot->tile != NULL : lot->touched != 0)) {
            made->teams[count++] = (uint8_t)team;
            SL_PREFETCH(settling->redrawn ? (void *)lot->tile : (void *)lot->tile->higher);
        }
    }
    made->count = count;
}

SL_PREFETCHER prefetch_tile(const sl_counters *counters, const visit *to, uint32_t index)
{
    uint32_t team = to->teams[index];
    const sl_tile_slot *lot = &to->field->by_team[team][to->tile_index];
    const sl_coverage *lit =
        to->field->coverage[(size_t)to->tile_index * counters->groups + team / SL_COVERAGE_TEAMS];
    uint32_t blocks = counters->redraw_mode ? SL_ALL_BLOCKS : lot->touched;
    bool lit_is_near = index > 0 && blocks == SL_ALL_BLOCKS &&
                       to->teams[index - 1] / SL_COVERAGE_TEAMS == team / SL_COVERAGE_TEAMS;
    for (uint32_t rest = lit && !lit_is_near ? blocks : 0; rest != 0; rest &= rest - 1) {
        SL_UNROLL(4)
        for (uint32_t i = 0; i < SL_BLOCK_PATCHES; i++) {
            SL_PREFETCH_FOR_WRITE(lit->patches[sl_lowest_bit(rest) * SL_BLOCK_PATCHES + i]);
        }
    }
    if (counters->redraw_mode) {
        sl_drawing_prefetch(&lot->tile->drawing);
        return;
    }
    const sl_plane_group *second = lot->tile->higher[0] ? lot->tile->higher[0] : &lot->tile->lowest;
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        SL_PREFETCH(lot->tile->lowest.planes[block][0]);
        SL_PREFETCH(lot->tile->lowest.planes[block][2]);
        SL_PREFETCH(second->planes[block][0]);
        SL_PREFETCH(second->planes[block][2]);
    }
}

/* Fetches each tile while it works on the one before, and so the first of the `next` visit too. */
static sightline_status settle_sector(const sl_settling *settling, const visit *here,
                                      const visit *next, bool *stirred)
{
    const sl_counters *counters = settling->counters;
    sl_stir stir = {here->sense, here->tile_index, 0, {0}};
    doubts all;
    all.teams = (sl_teams){{0}};
    for (uint32_t i = 0; i < here->count; i++) {
        if (i + 1 < here->count) {
            prefetch_tile(counters, here, i + 1);
        } else if (next->count > 0) {
            prefetch_tile(counters, next, 0);
        }
        uint32_t team = here->teams[i];
        sl_coverage *lit = NULL;
        SL_TRY(sl_counters_need_coverage(counters, here->field, team, here->tile_index, &lit));
        uint64_t changed =
            relight(&settling->rules->kernels, counters->redraw_mode,
                    &here->field->by_team[team][here->tile_index], lit, team % SL_COVERAGE_TEAMS,
                    settling->hunt.marked ? stir.cells : NULL);
        if (changed != 0) {
            stir.patches |= changed;
            add_doubts(&all, settling->rules->sharing[team].gives_to, changed);
        }
    }
    *stirred |= stir.patches != 0;
    if (settling->hunt.marked && stir.patches != 0) {
        sl_suspect(&settling->hunt, here->field, &settling->rules->senses[here->sense], &stir);
    }
    return here->sense == SIGHTLINE_SENSE_SIGHT ? note_cells(settling, here->tile_index, &all)
                                                : SIGHTLINE_OK;
}

typedef struct settle_round {
    const sl_settling *settling;
    const uint32_t *sectors; /* each above its sense */
    uint32_t count;
    uint64_t stirred;
} settle_round;

static sightline_status settle_job(void *context, sl_job job)
{
    settle_round *work = context;
    sl_range span = job.range;
    visit visits[2];
    bool stirred = false;
    plan_visit(work->settling, work->sectors[span.begin], &visits[span.begin % 2]);
    for (uint32_t i = span.begin; i < span.end; i++) {
        visit *next = &visits[(i + 1) % 2];
        next->count = 0;
        if (i + 1 < span.end) {
            plan_visit(work->settling, work->sectors[i + 1], next);
        }
        SL_TRY(settle_sector(work->settling, &visits[i % 2], next, &stirred));
    }
    if (stirred) {
        sl_atomic_bitset_add(&work->stirred, 0);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_settle(const sl_settling *settling, sl_dispatcher *dispatcher,
                           uint32_t **sectors, bool *stirred)
{
    sl_counters *counters = settling->counters;
    if (sl_teams_any(settling->retied)) {
        sl_field_touch_all(&counters->senses[SIGHTLINE_SENSE_SIGHT]);
    }
    settle_round work = {.settling = settling};
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_sense_grid *field = &counters->senses[sense];
        if (field->by_team == NULL) {
            continue;
        }
        SL_TRY(sl_grow(counters->memory, SL_MEMORY_FRAME,
                       (size_t)field->tile_count + (sense == 0 ? 0 : work.count), sizeof(uint32_t),
                       sectors));
        sl_scan scan = sl_scan_all(field->touched, field->tile_count);
        for (uint32_t tile_index = 0; sl_scan_next(&scan, &tile_index);) {
            (*sectors)[work.count++] = tile_index * SIGHTLINE_MAX_SENSES + sense;
        }
        memset(field->touched, 0, sl_words_for(field->tile_count) * sizeof(uint64_t));
    }
    work.sectors = *sectors;
    uint64_t tiles = (uint64_t)work.count * sl_min_u32(counters->teams, 8);
    SL_TRY(sl_parallel_for(dispatcher, work.count,
                           sl_grain_for(dispatcher, work.count, tiles, TILES_PER_JOB), settle_job,
                           &work));
    *stirred = work.stirred != 0;
    return SIGHTLINE_OK;
}

void sl_settle_quietly(sl_counters *counters, const sl_fog_kernels *kernels)
{
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_sense_grid *field = &counters->senses[sense];
        for (uint32_t tile_index = 0; field->by_team && tile_index < field->tile_count;
             tile_index++) {
            for (uint32_t team = 0; team < counters->teams; team++) {
                sl_coverage *lit = field->coverage[(size_t)tile_index * counters->groups +
                                                   team / SL_COVERAGE_TEAMS];
                /* Without a place for lit cells, the tile is new in the failed step, and empty. */
                if (lit && sl_find_tile(field, team, tile_index)) {
                    relight(kernels, true, &field->by_team[team][tile_index], lit,
                            team % SL_COVERAGE_TEAMS, NULL);
                }
            }
            sl_bitset_remove(field->touched, tile_index);
        }
    }
}
