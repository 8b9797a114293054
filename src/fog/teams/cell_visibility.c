/* Owns the teams' fog tiles, and records which of their patches the coverage of sight will change.
 * publish_cells.c then changes them. */
#include "fog/teams/cell_visibility.h"

#include "base/atomic_bitset.h"

#include <string.h>

static uint32_t *row_count_of(const sl_cell_visibility *cells, uint32_t team, uint32_t row)
{
    return &cells->row_counts[row * cells->team_count + team];
}

sightline_status sl_cells_create(sl_cell_visibility *cells, const sl_rules *rules,
                                 const sl_counters *counters)
{
    cells->memory = counters->memory;
    cells->rules = rules;
    cells->counters = counters;
    cells->sight = &counters->senses[SIGHTLINE_SENSE_SIGHT];
    cells->map = rules->grid;
    cells->team_count = rules->sharing->team_count;
    SL_ASSERT(cells->sight->by_coalition != NULL && cells->sight->columns <= SL_MAX_TILE_COLUMNS);
    SL_TRY(sl_allocate(cells->memory, SL_MEMORY_GRIDS, cells->team_count, sizeof(sl_team_fog),
                       &cells->by_team));
    cells->leaders = rules->sharing->all_teams;
    for (uint32_t team = 0; team < cells->team_count; team++) {
        cells->by_team[team].leader = team;
        sl_teams_add(&cells->by_team[team].followers, team);
    }
    return sl_allocate(cells->memory, SL_MEMORY_GRIDS,
                       (size_t)cells->team_count * cells->sight->rows, sizeof(uint32_t),
                       &cells->row_counts);
}

void sl_cells_destroy(sl_cell_visibility *cells)
{
    for (uint32_t team = 0; cells->by_team && team < cells->team_count; team++) {
        sl_fog_tile_slot *slots = cells->by_team[team].tiles;
        for (uint32_t tile_index = 0; slots && tile_index < cells->sight->tile_count;
             tile_index++) {
            sl_release(cells->memory, slots[tile_index].tile);
        }
        sl_release(cells->memory, slots);
    }
    sl_release(cells->memory, cells->by_team);
    sl_release(cells->memory, cells->row_counts);
    sl_release(cells->memory, cells->delta_rows);
    sl_output_buffer_destroy(&cells->output, cells->memory);
}

sightline_status sl_cells_ensure_tile(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                                      sl_fog_tile **tile)
{
    SL_ASSERT(team < cells->team_count && tile_index < cells->sight->tile_count);
    void *slots = NULL;
    void *found = NULL;
    SL_TRY(sl_lazy_get(cells->memory, SL_MEMORY_GRIDS,
                       cells->sight->tile_count * sizeof(sl_fog_tile_slot),
                       &cells->by_team[team].tiles, &slots));
    SL_TRY(sl_lazy_get(cells->memory, SL_MEMORY_GRIDS, sizeof(sl_fog_tile),
                       &((sl_fog_tile_slot *)slots)[tile_index].tile, &found));
    *tile = found;
    return SIGHTLINE_OK;
}

uint64_t sl_cells_in_grid(const sl_cell_visibility *cells, uint32_t tile_index, uint32_t patch)
{
    sightline_cell corner = sl_patch_corner(sl_cells_tile_corner(cells, tile_index), patch);
    sightline_rect grid = {0, 0, cells->map.width - 1, cells->map.height - 1};
    return corner.x <= grid.x1 && corner.y <= grid.y1 ? sl_patch_within(corner.x, corner.y, grid)
                                                      : 0;
}

uint64_t sl_cells_expected(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                           uint32_t patch)
{
    if (sl_teams_has(&cells->rules->sharing->spectators, team)) {
        return sl_cells_in_grid(cells, tile_index, patch);
    }
    uint64_t visible = 0;
    const sl_sharing *sharing = cells->rules->sharing;
    sl_teams givers = sharing->by_team[team].takes_from;
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        visible |= sl_covered_cells(cells->counters, cells->sight, sharing->coalition_of[giver],
                                    tile_index, patch);
    }
    return visible;
}

void sl_cells_gather_expected(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                              uint64_t patches, uint64_t visible[SL_TILE_PATCHES])
{
    if (sl_teams_has(&cells->rules->sharing->spectators, team)) {
        for (; patches != 0; patches &= patches - 1) {
            visible[sl_lowest_bit(patches)] =
                sl_cells_in_grid(cells, tile_index, sl_lowest_bit(patches));
        }
        return;
    }
    memset(visible, 0, SL_TILE_PATCHES * sizeof *visible);
    sl_coverage *const *groups = sl_tile_coverage(cells->counters, cells->sight, tile_index);
    sl_teams givers = cells->rules->sharing->by_team[team].coalitions;
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        const sl_coverage *group = groups[giver / SL_GROUP_MEMBERS];
        for (uint64_t rest = group ? patches : 0; rest != 0; rest &= rest - 1) {
            visible[sl_lowest_bit(rest)] |=
                group->patches[sl_lowest_bit(rest)][giver % SL_GROUP_MEMBERS];
        }
    }
}

bool sl_cells_any_visible(const sl_cell_visibility *cells, uint32_t team, sightline_rect rect)
{
    for (int32_t y = rect.y0 & ~7; y <= rect.y1; y += 8) {
        for (int32_t x = rect.x0 & ~7; x <= rect.x1; x += 8) {
            const sl_fog_tile *tile =
                sl_cells_find_tile(cells, team, sl_cell_tile_index(cells->sight, x, y));
            if (tile &&
                (tile->patches[sl_cell_patch(x, y)].visible & sl_patch_within(x, y, rect))) {
                return true;
            }
        }
    }
    return false;
}

/* Returns those patches of the mask that the team should see differently than it does. */
static uint64_t patches_that_differ(const sl_cell_visibility *cells, uint32_t team,
                                    uint32_t tile_index, uint64_t patches)
{
    uint64_t visible[SL_TILE_PATCHES];
    sl_cells_gather_expected(cells, team, tile_index, patches, visible);
    const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
    uint64_t changed = 0;
    for (; patches != 0; patches &= patches - 1) {
        uint32_t patch = sl_lowest_bit(patches);
        changed |= (uint64_t)(visible[patch] != (tile ? tile->patches[patch].visible : 0)) << patch;
    }
    return changed;
}

static sightline_status record_for_team(sl_cell_visibility *cells, uint32_t team,
                                        uint32_t tile_index, uint64_t patches)
{
    if (patches != 0) {
        sl_fog_tile *tile = NULL;
        SL_TRY(sl_cells_ensure_tile(cells, team, tile_index, &tile));
        sl_fog_tile_slot *slots = sl_lazy_load(&cells->by_team[team].tiles);
        SL_ASSERT(slots[tile_index].changed == 0);
        slots[tile_index].changed = patches;
        /* This sum is relaxed, because the join of the parallel-for orders it. */
        ck_pr_add_32(row_count_of(cells, team, tile_index / cells->sight->columns),
                     sl_count_bits(patches));
        sl_atomic_bitset_add(cells->changed_teams.words, team);
    }
    return SIGHTLINE_OK;
}

/* Holds the patches of one tile that each team may see differently. Only the entries of the teams
 * in the set are initialised. */
typedef struct candidate_patches {
    sl_teams teams;
    uint64_t patches[SIGHTLINE_MAX_TEAMS];
} candidate_patches;

static void add_candidates(candidate_patches *candidates, sl_teams teams, uint64_t patches)
{
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        candidates->patches[team] =
            sl_teams_has(&candidates->teams, team) ? candidates->patches[team] | patches : patches;
        sl_teams_add(&candidates->teams, team);
    }
}

sightline_status sl_cells_record(sl_cell_visibility *cells, const sl_coverage_changes *changes,
                                 bool sharing_changed)
{
    SL_ASSERT(changes->sense == SIGHTLINE_SENSE_SIGHT);
    const sl_sharing *sharing = cells->rules->sharing;
    candidate_patches candidates;
    candidates.teams = (sl_teams){{0}};
    for (uint32_t i = 0; i < changes->coalition_count; i++) {
        add_candidates(
            &candidates,
            sl_teams_and(sharing->by_coalition[changes->coalitions[i]].gives_to, cells->leaders),
            changes->coalition_patches[i]);
    }
    if (sharing_changed) {
        add_candidates(&candidates, cells->leaders, UINT64_MAX);
    }
    for (uint32_t team = 0; sl_teams_pop(&candidates.teams, &team);) {
        uint64_t patches = candidates.patches[team];
        /* Another coalition may cover the same cells, so a change in coverage need not change the
         * view. */
        if (!sharing->by_team[team].sees_alone || sharing_changed) {
            patches = patches_that_differ(cells, team, changes->tile_index, patches);
        }
        SL_TRY(record_for_team(cells, team, changes->tile_index, patches));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_cells_plan(sl_cell_visibility *cells)
{
    SL_ASSERT(cells->delta_row_count == 0);
    size_t rows_needed = 0;
    cells->delta_count = 0;
    sl_teams teams = cells->changed_teams;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        cells->by_team[team].first_delta = cells->delta_count;
        cells->by_team[team].delta_count = 0;
        for (uint32_t row = 0; row < cells->sight->rows; row++) {
            cells->delta_count += *row_count_of(cells, team, row);
            rows_needed += *row_count_of(cells, team, row) > 0;
        }
    }
    SL_TRY(sl_grow(cells->memory, SL_MEMORY_FRAME, rows_needed, sizeof(sl_delta_row),
                   &cells->delta_rows));
    /* The work is ordered by row and then by team, because the teams of one row read the same
     * coverage. */
    for (uint32_t row = 0; rows_needed > 0 && row < cells->sight->rows; row++) {
        teams = cells->changed_teams;
        for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
            sl_team_fog *team_fog = &cells->by_team[team];
            uint32_t *count = row_count_of(cells, team, row);
            if (*count > 0) {
                cells->delta_rows[cells->delta_row_count++] =
                    (sl_delta_row){(uint16_t)team, (uint16_t)row,
                                   team_fog->first_delta + team_fog->delta_count, 0};
                team_fog->delta_count += *count;
                *count = 0;
            }
        }
    }
    return sl_output_buffer_reserve(&cells->output, cells->memory, cells->delta_count,
                                    sizeof(sightline_cell_delta));
}

void sl_cells_roll_back(sl_cell_visibility *cells)
{
    for (uint32_t team = 0; sl_teams_pop(&cells->changed_teams, &team);) {
        for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
            cells->by_team[team].tiles[tile_index].changed = 0;
        }
        for (uint32_t row = 0; row < cells->sight->rows; row++) {
            *row_count_of(cells, team, row) = 0;
        }
    }
    for (uint32_t team = 0; sl_teams_pop(&cells->teams_to_reset, &team);) {
        cells->by_team[team].explored_reset = SL_EXPLORED_KEEP;
    }
    cells->teams_to_edit = (sl_teams){{0}};
    /* The leaders were chosen for the failed step's commands, which may yet be taken back. */
    cells->may_merge = true;
    cells->delta_row_count = 0;
}
