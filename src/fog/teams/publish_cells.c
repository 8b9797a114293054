/* Publishes the teams' cells (cell_visibility.h). It changes the patches that the merge phase has
 * recorded, writes their deltas, resets the explored cells, and keeps the hash up to date. */
#include "fog/teams/cell_visibility.h"

enum { PATCHES_PER_JOB = 400, PATCH_ROWS = 8 };

enum { PREFETCH_TILES = 2, PREFETCH_DELTA_BYTES = 4 * SL_CACHE_LINE };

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
        sl_cells_gather_expected(cells, team, tile_index, slot.changed, gathered);
    }
    sightline_cell origin = sl_cells_tile_corner(cells, tile_index);
    uint64_t explored_mask = cells->by_team[team].all_explored ? 0 : UINT64_MAX;
    uint64_t hash = 0;
    for (uint64_t changed = slot.changed; changed != 0; changed &= changed - 1) {
        size_t patch = sl_lowest_bit(changed);
        sightline_cell corner = sl_patch_corner(origin, (uint32_t)patch);
        sl_fog_patch before = slot.tile->patches[patch];
        sl_fog_patch after = {visible[patch * stride],
                              (before.explored | visible[patch * stride]) & explored_mask};
        sightline_cell_delta *delta = cursors[patch / 8]++;
        SL_PREFETCH_FOR_WRITE((char *)delta + PREFETCH_DELTA_BYTES);
        *delta = (sightline_cell_delta){corner.x, corner.y, after.visible & ~before.visible,
                                        before.visible & ~after.visible,
                                        after.explored & ~before.explored};
        hash += sl_hash_patch(team, corner, after) - sl_hash_patch(team, corner, before);
        for (uint32_t i = 1; SL_UNLIKELY(i < team_count); i++) {
            hash += sl_hash_patch(followers->teams[i], corner, after) -
                    sl_hash_patch(followers->teams[i], corner, before);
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
    uint32_t changed_tiles[SL_MAX_TILE_COLUMNS];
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
        dispatcher, "publish cells", cells->delta_row_count,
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
            sightline_cell corner = sl_patch_corner(sl_cells_tile_corner(cells, tile_index), patch);
            hash += sl_hash_patch(team, corner, tile->patches[patch]) -
                    sl_hash_patch(team, corner, (sl_fog_patch){0, 0});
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
