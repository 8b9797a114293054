/* Works out the teams' visible cells from the coverage of sight, and publishes them with deltas. */
#include "fog/teams/cell_visibility.h"

#include "base/atomic_bitset.h"
#include "base/hash.h"

#include <string.h>

enum {
    PATCHES_PER_JOB = 400,
    PATCH_ROWS = 8,
    MAX_TILE_COLUMNS = SIGHTLINE_MAX_SIDE >> SL_TILE_SHIFT
};

enum { PREFETCH_TILES = 2, PREFETCH_DELTA_BYTES = 4 * SL_CACHE_LINE };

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
    SL_ASSERT(cells->sight->by_coalition != NULL && cells->sight->columns <= MAX_TILE_COLUMNS);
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

static sightline_cell tile_corner(const sl_cell_visibility *cells, uint32_t tile_index)
{
    uint32_t columns = cells->sight->columns;
    return (sightline_cell){(int32_t)(tile_index % columns << SL_TILE_SHIFT),
                            (int32_t)(tile_index / columns << SL_TILE_SHIFT)};
}

static sightline_cell patch_corner(sightline_cell tile_origin, uint32_t patch)
{
    return (sightline_cell){tile_origin.x + (int32_t)(patch % 8 * 8),
                            tile_origin.y + (int32_t)(patch / 8 * 8)};
}

uint64_t sl_cells_in_grid(const sl_cell_visibility *cells, uint32_t tile_index, uint32_t patch)
{
    sightline_cell corner = patch_corner(tile_corner(cells, tile_index), patch);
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

/* This is the fast path of sl_cells_expected for several patches. It writes each patch of the mask
 * to its place in `visible`. */
static void gather_expected(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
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
    gather_expected(cells, team, tile_index, patches, visible);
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

/* A team's hash is the sum of this over its patches, minus the sum if they were all zero. So a tile
 * that was never allocated adds nothing. */
static uint64_t hash_patch(uint32_t team, sightline_cell corner, sl_fog_patch patch)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)corner.y << 16 | (uint64_t)corner.x;
    return sl_mix(patch.visible + place * UINT64_C(0x9FB21C651E98DF25), patch.explored);
}

static const sl_coverage *coverage_of(const sl_cell_visibility *cells, uint32_t team,
                                      uint32_t tile_index)
{
    uint32_t coalition = cells->rules->sharing->coalition_of[team];
    return sl_tile_coverage(cells->counters, cells->sight,
                            tile_index)[coalition / SL_GROUP_MEMBERS];
}

/* Lists a leader and the other teams that follow it. */
typedef struct team_list {
    uint8_t teams[SIGHTLINE_MAX_TEAMS];
    uint32_t count;
} team_list;

/* Updates the changed patches of one tile, writes their deltas at the cursor of their row, and
 * returns the change in the hash. */
static uint64_t publish_tile(const sl_cell_visibility *cells, const team_list *followers,
                             uint32_t tile_index, sl_fog_tile_slot slot,
                             sightline_cell_delta *cursors[PATCH_ROWS])
{
    const sl_sharing *sharing = cells->rules->sharing;
    const uint32_t team = followers->teams[0];
    const uint32_t team_count = followers->count;
    /* Most teams see exactly the coverage of their coalition, which is read in place. */
    uint64_t gathered[SL_TILE_PATCHES];
    const uint64_t *visible = gathered;
    size_t stride = 1;
    const sl_coverage *own = coverage_of(cells, team, tile_index);
    if (own && sharing->by_team[team].sees_alone) {
        visible = (const uint64_t *)own + sharing->coalition_of[team] % SL_GROUP_MEMBERS;
        stride = SL_GROUP_MEMBERS;
    } else {
        gather_expected(cells, team, tile_index, slot.changed, gathered);
    }
    sightline_cell origin = tile_corner(cells, tile_index);
    uint64_t explored_mask = cells->by_team[team].all_explored ? 0 : UINT64_MAX;
    uint64_t hash = 0;
    for (uint64_t changed = slot.changed; changed != 0; changed &= changed - 1) {
        size_t patch = sl_lowest_bit(changed);
        sightline_cell corner = patch_corner(origin, (uint32_t)patch);
        sl_fog_patch before = slot.tile->patches[patch];
        sl_fog_patch after = {visible[patch * stride],
                              (before.explored | visible[patch * stride]) & explored_mask};
        sightline_cell_delta *delta = cursors[patch / 8]++;
        SL_PREFETCH_FOR_WRITE((char *)delta + PREFETCH_DELTA_BYTES);
        *delta = (sightline_cell_delta){corner.x, corner.y, after.visible & ~before.visible,
                                        before.visible & ~after.visible};
        hash += hash_patch(team, corner, after) - hash_patch(team, corner, before);
        for (uint32_t i = 1; SL_UNLIKELY(i < team_count); i++) {
            hash += hash_patch(followers->teams[i], corner, after) -
                    hash_patch(followers->teams[i], corner, before);
        }
        slot.tile->patches[patch] = after;
    }
    return hash;
}

/* Prefetches the changed patches of a tile, and their coverage if they are few. Where many change,
 * other teams have usually brought the coverage into the cache already. */
SL_PREFETCHER prefetch_changed(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index)
{
    enum { PATCHES_PER_LINE = SL_CACHE_LINE / sizeof(sl_fog_patch) };
    sl_fog_tile_slot slot = cells->by_team[team].tiles[tile_index];
    /* `lines` gets one bit for each cache line that holds a changed patch. */
    uint64_t lines = slot.changed | slot.changed >> 1;
    for (lines = (lines | lines >> 2) & UINT64_MAX / ((1U << PATCHES_PER_LINE) - 1); lines != 0;
         lines &= lines - 1) {
        SL_PREFETCH_FOR_WRITE(&slot.tile->patches[sl_lowest_bit(lines)]);
    }
    const sl_coverage *coverage = coverage_of(cells, team, tile_index);
    bool sparse = coverage && sl_count_bits(slot.changed) < SL_TILE_PATCHES / 4;
    for (lines = sparse ? slot.changed : 0; lines != 0; lines &= lines - 1) {
        SL_PREFETCH(coverage->patches[sl_lowest_bit(lines)]);
    }
}

static void publish_delta_row(sl_cell_visibility *cells, sl_delta_row *delta_row)
{
    sl_fog_tile_slot *slots = cells->by_team[delta_row->team].tiles;
    uint32_t first = delta_row->row * cells->sight->columns;
    uint32_t end = first + cells->sight->columns;

    /* The deltas are in row-major order across the whole map, so each of the eight rows of patches
     * gets its own cursor. */
    uint32_t row_counts[PATCH_ROWS] = {0};
    uint32_t changed_tiles[MAX_TILE_COLUMNS];
    uint32_t count = 0;
    for (uint32_t tile_index = first; tile_index < end; tile_index++) {
        if (slots[tile_index].changed == 0) {
            continue;
        }
        if (count < PREFETCH_TILES) {
            prefetch_changed(cells, delta_row->team, tile_index);
        }
        changed_tiles[count++] = tile_index;
        uint64_t rows = sl_count_bits_by_byte(slots[tile_index].changed);
        SL_UNROLL(8)
        for (uint32_t row = 0; row < PATCH_ROWS; row++) {
            row_counts[row] += (uint8_t)(rows >> 8 * row);
        }
    }
    sightline_cell_delta *cursors[PATCH_ROWS] = {(sightline_cell_delta *)cells->output.items +
                                                 delta_row->first_delta};
    for (uint32_t row = 1; row < PATCH_ROWS; row++) {
        cursors[row] = cursors[row - 1] + row_counts[row - 1];
    }
    team_list followers;
    followers.count = 0;
    sl_teams teams = cells->by_team[delta_row->team].followers;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        followers.teams[followers.count++] = (uint8_t)team;
    }
    SL_ASSERT(followers.count > 0 && followers.teams[0] == delta_row->team);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_TILES < count) {
            prefetch_changed(cells, delta_row->team, changed_tiles[i + PREFETCH_TILES]);
        }
        hash += publish_tile(cells, &followers, changed_tiles[i], slots[changed_tiles[i]], cursors);
        slots[changed_tiles[i]].changed = 0;
    }
    delta_row->hash_change = hash;
}

static sightline_status publish_job(void *context, sl_job job)
{
    sl_cell_visibility *cells = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        publish_delta_row(cells, &cells->delta_rows[i]);
    }
    return SIGHTLINE_OK;
}

static void publish_changes(sl_cell_visibility *cells, sl_dispatcher *dispatcher,
                            sightline_deltas *deltas, sl_teams *teams_with_deltas)
{
    const sightline_cell_delta *output = sl_output_buffer_commit(&cells->output, cells->memory, 0);
    SL_ASSERT(cells->delta_count * sizeof *output <= sl_allocation_size(output));
    (void)sl_parallel_for(
        dispatcher, cells->delta_row_count,
        sl_grain_for(dispatcher, cells->delta_row_count, cells->delta_count, PATCHES_PER_JOB),
        publish_job, cells);
    for (uint32_t i = 0; i < cells->delta_row_count; i++) {
        cells->hash += cells->delta_rows[i].hash_change;
    }
    cells->delta_row_count = 0;
    for (uint32_t leader = 0; sl_teams_pop(&cells->changed_teams, &leader);) {
        sl_teams teams = cells->by_team[leader].followers;
        *teams_with_deltas = sl_teams_or(*teams_with_deltas, teams);
        for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
            deltas[team].cells = &output[cells->by_team[leader].first_delta];
            deltas[team].cell_count = cells->by_team[leader].delta_count;
        }
    }
}

uint64_t sl_cells_hash_team(const sl_cell_visibility *cells, uint32_t team)
{
    uint64_t hash = cells->by_team[team].all_explored ? sl_mix(team, SL_EXPLORED_ALL) : 0;
    for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
        const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
        for (uint32_t patch = 0; tile && patch < SL_TILE_PATCHES; patch++) {
            sightline_cell corner = patch_corner(tile_corner(cells, tile_index), patch);
            hash += hash_patch(team, corner, tile->patches[patch]) -
                    hash_patch(team, corner, (sl_fog_patch){0, 0});
        }
    }
    return hash;
}

static uint64_t hash_teams(const sl_cell_visibility *cells, sl_teams teams)
{
    uint64_t hash = 0;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        hash += sl_cells_hash_team(cells, team);
    }
    return hash;
}

/* A team has the same reset as its leader, so it does not matter which of them resets the tiles. */
static void reset_explored(sl_cell_visibility *cells, uint32_t team, sightline_deltas *team_deltas)
{
    sl_team_fog *team_fog = &cells->by_team[team];
    SL_ASSERT(team_fog->explored_reset != SL_EXPLORED_KEEP);
    team_fog->all_explored = team_fog->explored_reset == SL_EXPLORED_ALL;
    team_fog->explored_reset = SL_EXPLORED_KEEP;
    for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
        sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
        for (uint32_t i = 0; tile && i < SL_TILE_PATCHES; i++) {
            tile->patches[i].explored = team_fog->all_explored ? 0 : tile->patches[i].visible;
        }
    }
    team_deltas->explored_all = team_fog->all_explored;
    team_deltas->explored_forgotten = !team_fog->all_explored;
}

void sl_cells_publish(sl_cell_visibility *cells, sl_dispatcher *dispatcher,
                      sightline_deltas *deltas, sl_teams *teams_with_deltas)
{
    if (cells->delta_row_count > 0) {
        publish_changes(cells, dispatcher, deltas, teams_with_deltas);
    } else {
        sl_output_buffer_skip(&cells->output, cells->memory);
    }
    sl_teams reset = cells->teams_to_reset;
    if (sl_teams_any(reset)) {
        *teams_with_deltas = sl_teams_or(*teams_with_deltas, reset);
        cells->hash -= hash_teams(cells, reset);
        for (uint32_t team = 0; sl_teams_pop(&cells->teams_to_reset, &team);) {
            reset_explored(cells, team, &deltas[team]);
        }
        cells->hash += hash_teams(cells, reset);
        cells->may_merge = true;
    }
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
    /* The leaders were chosen for the failed step's commands, which may yet be taken back. */
    cells->may_merge = true;
    cells->delta_row_count = 0;
}
