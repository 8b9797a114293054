#include "fog/settle.h"

#include <string.h>

enum { TILE_NS = 250, JOBS_FOR_EACH_WORKER = 16 };

/* What changed in one sector. */
typedef struct stir {
    uint32_t sense, sector;
    bool by_cell; /* else `cells` means nothing */
    uint64_t patches;
    uint64_t cells[SL_TILE_PATCHES];
} stir;

/* Moves what other jobs have drawn in a tile to the owner's part. */
static void gather_drawing(sl_tile *tile)
{
    for (uint32_t blocks = tile->touched; blocks != 0; blocks &= blocks - 1) {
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
static uint64_t replace_all(sl_lit *lit, uint32_t member, const uint64_t *fresh)
{
    uint64_t patches = 0;
#pragma GCC unroll 16
    for (size_t patch = SL_TILE_PATCHES; patch-- > 0;) {
        patches = 2 * patches + (lit->patches[patch][member] != fresh[patch]);
        lit->patches[patch][member] = fresh[patch];
    }
    return patches;
}

static uint64_t replace_blocks(sl_lit *lit, uint32_t member, const uint64_t *fresh, uint32_t blocks,
                               uint64_t *stirred)
{
    uint64_t patches = 0;
    for (; blocks != 0; blocks &= blocks - 1) {
        size_t first = (size_t)sl_lowest_bit(blocks) * SL_BLOCK_PATCHES;
        uint64_t differing = 0;
#pragma GCC unroll 4
        for (size_t i = SL_BLOCK_PATCHES; i-- > 0;) {
            uint64_t difference = lit->patches[first + i][member] ^ fresh[first + i];
            lit->patches[first + i][member] = fresh[first + i];
            stirred[first + i] |= difference;
            differing = 2 * differing + (difference != 0);
        }
        patches |= differing << first;
    }
    return patches;
}

/* Relights one team's tile, and sets `*changed` to the patches that differ. */
static sightline_status relight(const sl_counters *counters, const sl_fog_kernels *kernels,
                                uint32_t team, sl_tile *tile, stir *found, uint64_t *changed)
{
    sl_lit *lit = NULL;
    SL_TRY(
        sl_counters_need_lit(counters, &counters->fields[found->sense], team, found->sector, &lit));
    uint64_t fresh[SL_TILE_PATCHES];
    uint32_t blocks = counters->drawn ? SL_ALL_BLOCKS : tile->touched;
    if (counters->drawn) {
        gather_drawing(tile);
        kernels->develop(&tile->drawing, fresh);
    } else {
        kernels->light(tile, fresh);
    }
    *changed = blocks == SL_ALL_BLOCKS && !found->by_cell
                   ? replace_all(lit, team % SL_GROUP_TEAMS, fresh)
                   : replace_blocks(lit, team % SL_GROUP_TEAMS, fresh, blocks, found->cells);
    tile->touched = 0;
    found->patches |= *changed;
    return SIGHTLINE_OK;
}

/* The cells of the finest grid under a rectangle of a sense's cells, widened by a margin. */
static sightline_rect refined(const sl_grid *grid, sightline_rect rect, uint32_t coarseness,
                              int32_t margin)
{
    return (sightline_rect){sl_max_i32((rect.x0 << coarseness) - margin, 0),
                            sl_max_i32((rect.y0 << coarseness) - margin, 0),
                            sl_min_i32(((rect.x1 + 1) << coarseness) + margin, grid->width) - 1,
                            sl_min_i32(((rect.y1 + 1) << coarseness) + margin, grid->height) - 1};
}

static void suspect_in_patch(const sl_settling *settling, const sightline_sense *sense, int32_t x,
                             int32_t y, uint64_t cells)
{
    uint32_t coarseness = sense->coarseness;
    sightline_rect lists = sl_rect_coarsened(
        refined(&settling->actors->grid, (sightline_rect){x, y, x + 7, y + 7}, coarseness, 0),
        SL_PATCH_SHIFT);
    for (int32_t row = lists.y0; row <= lists.y1; row++) {
        for (int32_t column = lists.x0; column <= lists.x1; column++) {
            sightline_rect under = {column * 8, row * 8, column * 8 + 7, row * 8 + 7};
            if (coarseness > 0 &&
                (cells & sl_patch_within(x, y, sl_rect_coarsened(under, coarseness))) == 0) {
                continue;
            }
            uint32_t slot = sl_places_first(settling->places, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_places_next(settling->places, slot)) {
                const sl_brief *actor = &settling->actors->briefs[slot];
                if (((actor->kinds & sense->finds) != 0) &
                    ((cells &
                      sl_bit(sl_cell_bit(actor->x >> coarseness, actor->y >> coarseness))) != 0)) {
                    sl_shared_mark(settling->suspects, slot);
                }
            }
        }
    }
}

static bool stirs_body(const stir *found, sightline_rect sector, sightline_rect body)
{
    int32_t right = sl_min_i32(body.x1, sector.x1);
    int32_t bottom = sl_min_i32(body.y1, sector.y1);
    for (int32_t y = sl_max_i32(body.y0, sector.y0) & ~7; y <= bottom; y += 8) {
        for (int32_t x = sl_max_i32(body.x0, sector.x0) & ~7; x <= right; x += 8) {
            if (found->cells[sl_cell_patch(x, y)] & sl_patch_within(x, y, body)) {
                return true;
            }
        }
    }
    return false;
}

static void suspect_large(const sl_settling *settling, const stir *found, sightline_rect sector)
{
    const sl_grid *grid = &settling->actors->grid;
    uint32_t coarseness = settling->rules->senses[found->sense].coarseness;
    sightline_rect lists = sl_rect_coarsened(
        refined(grid, sector, coarseness, SIGHTLINE_MAX_ACTOR_SIDE / 2), SL_LARGE_SHIFT);
    for (int32_t row = lists.y0; row <= lists.y1; row++) {
        for (int32_t column = lists.x0; column <= lists.x1; column++) {
            uint32_t slot =
                sl_places_first(settling->large_places, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_places_next(settling->large_places, slot)) {
                sightline_rect body = sl_body(&settling->actors->next[slot], grid);
                if (stirs_body(found, sector, sl_rect_coarsened(body, coarseness))) {
                    sl_shared_mark(settling->suspects, slot);
                }
            }
        }
    }
}

static void suspect(const sl_settling *settling, const stir *found)
{
    uint32_t columns = settling->counters->fields[found->sense].columns;
    int32_t x = (int32_t)(found->sector % columns << SL_TILE_SHIFT);
    int32_t y = (int32_t)(found->sector / columns << SL_TILE_SHIFT);
    for (uint64_t patches = found->patches; patches != 0; patches &= patches - 1) {
        uint32_t patch = sl_lowest_bit(patches);
        suspect_in_patch(settling, &settling->rules->senses[found->sense],
                         x + (int32_t)(patch % 8 * 8), y + (int32_t)(patch / 8 * 8),
                         found->cells[patch]);
    }
    if (settling->large_places->heads) {
        suspect_large(settling, found, (sightline_rect){x, y, x + 63, y + 63});
    }
}

/* The patches that may have changed for each team in `teams`. */
typedef struct doubts {
    sl_teams teams;
    uint64_t patches[SIGHTLINE_MAX_TEAMS];
} doubts;

static void add_doubts(doubts *all, sl_teams teams, uint64_t patches)
{
    for (uint32_t team = 0; sl_teams_take(&teams, &team);) {
        all->patches[team] =
            sl_teams_has(&all->teams, team) ? all->patches[team] | patches : patches;
        sl_teams_add(&all->teams, team);
    }
}

static sightline_status note_cells(const sl_settling *settling, uint32_t sector, doubts *all)
{
    add_doubts(all, settling->retied, UINT64_MAX);
    for (uint32_t team = 0; sl_teams_take(&all->teams, &team);) {
        uint64_t patches = all->patches[team];
        if (!sl_rules_sees_alone(settling->rules, team) || sl_teams_has(&settling->retied, team)) {
            patches = sl_cells_differing(settling->cells, team, sector, patches);
        }
        SL_TRY(sl_cells_note(settling->cells, team, sector, patches));
    }
    return SIGHTLINE_OK;
}

SL_PREFETCHER prefetch_touched(const sl_counters *counters, const sl_field *field, uint32_t team,
                               uint32_t sector)
{
    const sl_tile *tile = sl_field_tile(field, team, sector);
    if (counters->drawn) {
        sl_drawing_prefetch(&tile->drawing);
        __builtin_prefetch(&tile->touched, 1);
        return;
    }
    const sl_digit *second = tile->higher[0] ? tile->higher[0] : &tile->lowest;
    for (uint32_t blocks = tile->touched; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        __builtin_prefetch(tile->lowest.planes[block][0]);
        __builtin_prefetch(tile->lowest.planes[block][2]);
        __builtin_prefetch(second->planes[block][0]);
        __builtin_prefetch(second->planes[block][2]);
    }
}

static sightline_status settle_sector(const sl_settling *settling, stir *found)
{
    const sl_counters *counters = settling->counters;
    const sl_field *field = &counters->fields[found->sense];
    uint8_t touched[SIGHTLINE_MAX_TEAMS];
    uint32_t count = 0;
    for (uint32_t team = 0; team < counters->teams; team++) {
        const sl_tile *tile = sl_field_tile(field, team, found->sector);
        touched[count] = (uint8_t)team;
        count += tile != NULL && (settling->redrawn || tile->touched != 0);
    }
    doubts all;
    all.teams = (sl_teams){{0}};
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count) {
            prefetch_touched(counters, field, touched[i + 1], found->sector);
        }
        uint64_t changed = 0;
        SL_TRY(relight(counters, &settling->rules->kernels, touched[i],
                       sl_field_tile(field, touched[i], found->sector), found, &changed));
        if (changed != 0) {
            add_doubts(&all, settling->rules->ties[touched[i]].gives, changed);
        }
    }
    if (settling->suspects && found->patches != 0) {
        suspect(settling, found);
    }
    return found->sense == SIGHTLINE_SENSE_SIGHT ? note_cells(settling, found->sector, &all)
                                                 : SIGHTLINE_OK;
}

typedef struct settle_round {
    const sl_settling *settling;
    const uint32_t *sectors; /* each above its sense */
    uint32_t count, jobs;
    uint64_t stirred;
} settle_round;

static sightline_status settle_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    settle_round *work = context;
    sl_span span = sl_share(work->count, work->jobs, job);
    for (uint32_t i = span.begin; i < span.end; i++) {
        stir found = {.sense = work->sectors[i] % SIGHTLINE_MAX_SENSES,
                      .sector = work->sectors[i] / SIGHTLINE_MAX_SENSES,
                      .by_cell = work->settling->suspects != NULL};
        SL_TRY(settle_sector(work->settling, &found));
        if (found.patches != 0) {
            sl_shared_mark(&work->stirred, 0);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_settle(const sl_settling *settling, sl_crew *crew, uint32_t **sectors,
                           bool *stirred)
{
    sl_counters *counters = settling->counters;
    if (sl_teams_any(settling->retied)) {
        sl_field_touch_all(&counters->fields[SIGHTLINE_SENSE_SIGHT]);
    }
    settle_round work = {.settling = settling};
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_field *field = &counters->fields[sense];
        if (field->layers == NULL) {
            continue;
        }
        SL_TRY(sl_reserve(counters->memory, SL_ACCOUNT_FRAME,
                          (size_t)field->sectors + (sense == 0 ? 0 : work.count), sizeof(uint32_t),
                          sectors));
        sl_scan scan = sl_scan_all(field->touched, field->sectors);
        for (uint32_t sector = 0; sl_scan_next(&scan, &sector);) {
            (*sectors)[work.count++] = sector * SIGHTLINE_MAX_SENSES + sense;
        }
        memset(field->touched, 0, sl_words_for(field->sectors) * sizeof(uint64_t));
    }
    uint32_t width =
        sl_crew_width(crew, (uint64_t)work.count * sl_min_u32(counters->teams, 8) * TILE_NS);
    work.sectors = *sectors;
    work.jobs = sl_min_u32(work.count, width > 1 ? width * JOBS_FOR_EACH_WORKER : 1);
    SL_TRY(sl_crew_run(crew, width, work.jobs, settle_job, &work));
    *stirred = work.stirred != 0;
    return SIGHTLINE_OK;
}

void sl_settle_quietly(sl_counters *counters, const sl_fog_kernels *kernels)
{
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_field *field = &counters->fields[sense];
        for (uint32_t sector = 0; field->layers && sector < field->sectors; sector++) {
            stir found = {.sense = sense, .sector = sector};
            for (uint32_t team = 0; team < counters->teams; team++) {
                sl_tile *tile = sl_field_tile(field, team, sector);
                uint64_t changed = 0;
                /* Without a place for lit cells, the tile is new in the failed step, and empty. */
                if (tile && field->lit[(size_t)sector * counters->groups + team / SL_GROUP_TEAMS]) {
                    (void)relight(counters, kernels, team, tile, &found, &changed);
                } else if (tile) {
                    tile->touched = 0;
                }
            }
            sl_bitset_drop(field->touched, sector);
        }
    }
}
