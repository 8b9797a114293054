#include "fog/teams/cell_visibility.h"

#include "base/atomic_bitset.h"
#include "base/hash.h"

#include <string.h>

enum { PATCHES_PER_JOB = 1000, PATCH_ROWS = 8, MOST_COLUMNS = SIGHTLINE_MAX_SIDE >> SL_TILE_SHIFT };

enum { CHARTS_AHEAD = 2, DELTAS_AHEAD = 4 * SL_CACHE_LINE };

static const sl_sense_grid *field_of(const sl_cell_visibility *cells)
{
    return &cells->rules->counters->senses[SIGHTLINE_SENSE_SIGHT];
}

static uint32_t *count_of(const sl_cell_visibility *cells, uint32_t team, uint32_t row)
{
    return &cells->counts[row * cells->rules->counters->teams + team];
}

sightline_status sl_cells_create(sl_cell_visibility *cells, const sl_rules *rules)
{
    uint32_t teams = rules->counters->teams;
    cells->rules = rules;
    cells->memory = rules->counters->memory;
    cells->rows = field_of(cells)->rows;
    SL_TRY(
        sl_allocate(cells->memory, SL_MEMORY_GRIDS, teams, sizeof(sl_team_fog), &cells->by_team));
    return sl_allocate(cells->memory, SL_MEMORY_GRIDS, (size_t)teams * cells->rows,
                       sizeof(uint32_t), &cells->counts);
}

void sl_cells_destroy(sl_cell_visibility *cells)
{
    for (uint32_t team = 0; cells->by_team && team < cells->rules->counters->teams; team++) {
        sl_fog_tile_slot *leaves = cells->by_team[team].tiles;
        for (uint32_t tile_index = 0; leaves && tile_index < field_of(cells)->tile_count;
             tile_index++) {
            sl_release(cells->memory, leaves[tile_index].tile);
        }
        sl_release(cells->memory, leaves);
    }
    sl_release(cells->memory, cells->by_team);
    sl_release(cells->memory, cells->counts);
    sl_release(cells->memory, cells->bands);
    sl_output_buffer_destroy(&cells->output, cells->memory);
}

sightline_status sl_cells_need_tile(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                                    sl_fog_tile **tile)
{
    void *leaves = NULL;
    void *found = NULL;
    SL_TRY(sl_lazy_get(cells->memory, SL_MEMORY_GRIDS,
                       field_of(cells)->tile_count * sizeof(sl_fog_tile_slot),
                       &cells->by_team[team].tiles, &leaves));
    SL_TRY(sl_lazy_get(cells->memory, SL_MEMORY_GRIDS, sizeof(sl_fog_tile),
                       &((sl_fog_tile_slot *)leaves)[tile_index].tile, &found));
    *tile = found;
    return SIGHTLINE_OK;
}

static sightline_cell sector_corner(const sl_cell_visibility *cells, uint32_t tile_index)
{
    uint32_t columns = field_of(cells)->columns;
    return (sightline_cell){(int32_t)(tile_index % columns << SL_TILE_SHIFT),
                            (int32_t)(tile_index / columns << SL_TILE_SHIFT)};
}

static sightline_cell patch_corner(sightline_cell tile_index, uint32_t patch)
{
    return (sightline_cell){tile_index.x + (int32_t)(patch % 8 * 8),
                            tile_index.y + (int32_t)(patch / 8 * 8)};
}

uint64_t sl_cells_in_grid(const sl_cell_visibility *cells, uint32_t tile_index, uint32_t patch)
{
    sightline_cell corner = patch_corner(sector_corner(cells, tile_index), patch);
    sightline_rect grid = {0, 0, cells->rules->grid.width - 1, cells->rules->grid.height - 1};
    return corner.x <= grid.x1 && corner.y <= grid.y1 ? sl_patch_within(corner.x, corner.y, grid)
                                                      : 0;
}

uint64_t sl_cells_lit(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                      uint32_t patch)
{
    if (sl_teams_has(&cells->rules->spectators, team)) {
        return sl_cells_in_grid(cells, tile_index, patch);
    }
    uint64_t lit = 0;
    sl_teams givers = cells->rules->sharing[team].takes;
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        lit |= sl_covered_cells(cells->rules->counters, field_of(cells), giver, tile_index, patch);
    }
    return lit;
}

/* sl_cells_lit for several patches, which it writes to their places in `lit`. */
static void gather(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                   uint64_t patches, uint64_t lit[SL_TILE_PATCHES])
{
    if (sl_teams_has(&cells->rules->spectators, team)) {
        for (; patches != 0; patches &= patches - 1) {
            lit[sl_lowest_bit(patches)] =
                sl_cells_in_grid(cells, tile_index, sl_lowest_bit(patches));
        }
        return;
    }
    memset(lit, 0, SL_TILE_PATCHES * sizeof *lit);
    sl_coverage *const *groups =
        &field_of(cells)->coverage[(size_t)tile_index * cells->rules->counters->groups];
    sl_teams givers = cells->rules->sharing[team].takes;
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        const sl_coverage *group = groups[giver / SL_COVERAGE_TEAMS];
        for (uint64_t rest = group ? patches : 0; rest != 0; rest &= rest - 1) {
            lit[sl_lowest_bit(rest)] |=
                group->patches[sl_lowest_bit(rest)][giver % SL_COVERAGE_TEAMS];
        }
    }
}

bool sl_cells_any_visible(const sl_cell_visibility *cells, uint32_t team, sightline_rect rect)
{
    for (int32_t y = rect.y0 & ~7; y <= rect.y1; y += 8) {
        for (int32_t x = rect.x0 & ~7; x <= rect.x1; x += 8) {
            const sl_fog_tile *tile =
                sl_cells_find_tile(cells, team, sl_cell_tile_index(field_of(cells), x, y));
            if (tile &&
                (tile->patches[sl_cell_patch(x, y)].visible & sl_patch_within(x, y, rect))) {
                return true;
            }
        }
    }
    return false;
}

uint64_t sl_cells_differing(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                            uint64_t patches)
{
    uint64_t lit[SL_TILE_PATCHES];
    gather(cells, team, tile_index, patches, lit);
    const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
    uint64_t changed = 0;
    for (; patches != 0; patches &= patches - 1) {
        uint32_t patch = sl_lowest_bit(patches);
        changed |= (uint64_t)(lit[patch] != (tile ? tile->patches[patch].visible : 0)) << patch;
    }
    return changed;
}

sightline_status sl_cells_note(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                               uint64_t patches)
{
    if (patches != 0) {
        sl_fog_tile *tile = NULL;
        SL_TRY(sl_cells_need_tile(cells, team, tile_index, &tile));
        sl_fog_tile_slot *leaves = sl_lazy_load(&cells->by_team[team].tiles);
        leaves[tile_index].changed = patches;
        /* A relaxed sum: the end of the round orders it. */
        ck_pr_add_32(count_of(cells, team, tile_index / field_of(cells)->columns),
                     sl_count_bits(patches));
        sl_atomic_bitset_add(cells->changed.words, team);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_cells_plan(sl_cell_visibility *cells)
{
    size_t bands = 0;
    cells->total = 0;
    sl_teams teams = cells->changed;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        cells->by_team[team].first_delta = cells->total;
        cells->by_team[team].delta_count = 0;
        for (uint32_t row = 0; row < cells->rows; row++) {
            cells->total += *count_of(cells, team, row);
            bands += *count_of(cells, team, row) > 0;
        }
    }
    SL_TRY(sl_grow(cells->memory, SL_MEMORY_FRAME, bands, sizeof(sl_delta_row), &cells->bands));
    /* Row by row, since the teams of one row read the same lit cells. */
    for (uint32_t row = 0; bands > 0 && row < cells->rows; row++) {
        teams = cells->changed;
        for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
            sl_team_fog *atlas = &cells->by_team[team];
            uint32_t *count = count_of(cells, team, row);
            if (*count > 0) {
                cells->bands[cells->band_count++] = (sl_delta_row){
                    (uint16_t)team, (uint16_t)row, atlas->first_delta + atlas->delta_count, 0};
                atlas->delta_count += *count;
                *count = 0;
            }
        }
    }
    return sl_output_buffer_reserve(&cells->output, cells->memory, cells->total,
                                    sizeof(sightline_cell_delta));
}

/* The hash is the sum of this over all patches, less what it would be if they were all dark. */
static uint64_t hash_patch(uint32_t team, sightline_cell corner, sl_fog_patch patch)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)corner.y << 16 | (uint64_t)corner.x;
    return sl_mix(patch.visible + place * UINT64_C(0x9FB21C651E98DF25), patch.explored);
}

static const sl_coverage *lit_of(const sl_cell_visibility *cells, uint32_t team,
                                 uint32_t tile_index)
{
    return field_of(cells)
        ->coverage[(size_t)tile_index * cells->rules->counters->groups + team / SL_COVERAGE_TEAMS];
}

static uint64_t publish_chart(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                              sl_fog_tile_slot leaf, sightline_cell_delta *cursors[PATCH_ROWS])
{
    /* A team on its own sees just what it has lit, which is read where it lies. */
    uint64_t gathered[SL_TILE_PATCHES];
    const uint64_t *lit = gathered;
    size_t stride = 1;
    const sl_coverage *own = lit_of(cells, team, tile_index);
    if (own && sl_rules_sees_alone(cells->rules, team)) {
        lit = (const uint64_t *)own + team % SL_COVERAGE_TEAMS;
        stride = SL_COVERAGE_TEAMS;
    } else {
        gather(cells, team, tile_index, leaf.changed, gathered);
    }
    sightline_cell origin = sector_corner(cells, tile_index);
    uint64_t tracked = cells->by_team[team].all_explored ? 0 : UINT64_MAX;
    uint64_t hash = 0;
    for (uint64_t changed = leaf.changed; changed != 0; changed &= changed - 1) {
        size_t patch = sl_lowest_bit(changed);
        sightline_cell corner = patch_corner(origin, (uint32_t)patch);
        sl_fog_patch before = leaf.tile->patches[patch];
        sl_fog_patch after = {lit[patch * stride],
                              (before.explored | lit[patch * stride]) & tracked};
        sightline_cell_delta *delta = cursors[patch / 8]++;
        SL_PREFETCH_FOR_WRITE((char *)delta + DELTAS_AHEAD);
        *delta = (sightline_cell_delta){corner.x, corner.y, after.visible & ~before.visible,
                                        before.visible & ~after.visible};
        hash += hash_patch(team, corner, after) - hash_patch(team, corner, before);
        leaf.tile->patches[patch] = after;
    }
    return hash;
}

/* Where many patches change, so do the other teams', and the lit cells are in the cache already. */
SL_PREFETCHER prefetch_changed(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index)
{
    enum { IN_LINE = SL_CACHE_LINE / sizeof(sl_fog_patch) };
    sl_fog_tile_slot leaf = cells->by_team[team].tiles[tile_index];
    uint64_t lines = leaf.changed | leaf.changed >> 1;
    for (lines = (lines | lines >> 2) & UINT64_MAX / ((1U << IN_LINE) - 1); lines != 0;
         lines &= lines - 1) {
        SL_PREFETCH_FOR_WRITE(&leaf.tile->patches[sl_lowest_bit(lines)]);
    }
    const sl_coverage *lit = lit_of(cells, team, tile_index);
    bool sparse = lit && sl_count_bits(leaf.changed) < SL_TILE_PATCHES / 4;
    for (lines = sparse ? leaf.changed : 0; lines != 0; lines &= lines - 1) {
        SL_PREFETCH(lit->patches[sl_lowest_bit(lines)]);
    }
}

static void publish_band(sl_cell_visibility *cells, sl_delta_row *band)
{
    sl_fog_tile_slot *leaves = cells->by_team[band->team].tiles;
    uint32_t first = band->row * field_of(cells)->columns;
    uint32_t end = first + field_of(cells)->columns;

    /* Deltas go row of patches by row, so each of the eight rows gets a cursor. */
    uint32_t counts[PATCH_ROWS] = {0};
    uint32_t sectors[MOST_COLUMNS];
    uint32_t count = 0;
    for (uint32_t tile_index = first; tile_index < end; tile_index++) {
        if (leaves[tile_index].changed == 0) {
            continue;
        }
        if (count < CHARTS_AHEAD) {
            prefetch_changed(cells, band->team, tile_index);
        }
        sectors[count++] = tile_index;
        uint64_t rows = sl_count_bits_by_byte(leaves[tile_index].changed);
        SL_UNROLL(8)
        for (uint32_t row = 0; row < PATCH_ROWS; row++) {
            counts[row] += (uint8_t)(rows >> 8 * row);
        }
    }
    sightline_cell_delta *cursors[PATCH_ROWS] = {(sightline_cell_delta *)cells->output.items +
                                                 band->first};
    for (uint32_t row = 1; row < PATCH_ROWS; row++) {
        cursors[row] = cursors[row - 1] + counts[row - 1];
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + CHARTS_AHEAD < count) {
            prefetch_changed(cells, band->team, sectors[i + CHARTS_AHEAD]);
        }
        hash += publish_chart(cells, band->team, sectors[i], leaves[sectors[i]], cursors);
        leaves[sectors[i]].changed = 0;
    }
    band->hash = hash;
}

static sightline_status publish_job(void *context, sl_job job)
{
    sl_cell_visibility *cells = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        publish_band(cells, &cells->bands[i]);
    }
    return SIGHTLINE_OK;
}

void sl_cells_publish(sl_cell_visibility *cells, sl_dispatcher *dispatcher,
                      sightline_deltas *deltas)
{
    if (cells->band_count == 0) {
        return;
    }
    const sightline_cell_delta *all = sl_output_buffer_commit(&cells->output, cells->memory, 0);
    sl_parallel_for(dispatcher, cells->band_count,
                    sl_grain_for(dispatcher, cells->band_count, cells->total, PATCHES_PER_JOB),
                    publish_job, cells);
    for (uint32_t i = 0; i < cells->band_count; i++) {
        cells->hash += cells->bands[i].hash;
    }
    cells->band_count = 0;
    for (uint32_t team = 0; sl_teams_pop(&cells->changed, &team);) {
        deltas[team].cells = &all[cells->by_team[team].first_delta];
        deltas[team].cell_count = cells->by_team[team].delta_count;
    }
}

uint64_t sl_cells_hash_team(const sl_cell_visibility *cells, uint32_t team)
{
    const sl_team_fog *atlas = &cells->by_team[team];
    uint64_t hash = atlas->all_explored ? sl_mix(team, SL_EXPLORING_ALL) : 0;
    for (uint32_t tile_index = 0; atlas->tiles && tile_index < field_of(cells)->tile_count;
         tile_index++) {
        for (uint32_t patch = 0; atlas->tiles[tile_index].tile && patch < SL_TILE_PATCHES;
             patch++) {
            sightline_cell corner = patch_corner(sector_corner(cells, tile_index), patch);
            hash += hash_patch(team, corner, atlas->tiles[tile_index].tile->patches[patch]) -
                    hash_patch(team, corner, (sl_fog_patch){0, 0});
        }
    }
    return hash;
}

void sl_cells_explore(sl_cell_visibility *cells, uint32_t team, sightline_deltas *deltas)
{
    sl_team_fog *atlas = &cells->by_team[team];
    cells->hash -= sl_cells_hash_team(cells, team);
    atlas->all_explored = atlas->exploring == SL_EXPLORING_ALL;
    atlas->exploring = SL_EXPLORING_AS_SEEN;
    /* While everything is explored the flag says so alone, and the bits are zero. */
    for (uint32_t tile_index = 0; atlas->tiles && tile_index < field_of(cells)->tile_count;
         tile_index++) {
        for (uint32_t i = 0; atlas->tiles[tile_index].tile && i < SL_TILE_PATCHES; i++) {
            sl_fog_patch *patch = &atlas->tiles[tile_index].tile->patches[i];
            patch->explored = atlas->all_explored ? 0 : patch->visible;
        }
    }
    cells->hash += sl_cells_hash_team(cells, team);
    deltas->explored_all = atlas->all_explored;
    deltas->explored_forgotten = !atlas->all_explored;
}

void sl_cells_abandon(sl_cell_visibility *cells)
{
    for (uint32_t team = 0; sl_teams_pop(&cells->changed, &team);) {
        for (uint32_t tile_index = 0; tile_index < field_of(cells)->tile_count; tile_index++) {
            cells->by_team[team].tiles[tile_index].changed = 0;
        }
        for (uint32_t row = 0; row < cells->rows; row++) {
            *count_of(cells, team, row) = 0;
        }
    }
    cells->band_count = 0;
}
