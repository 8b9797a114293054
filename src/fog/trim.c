/* Frees the fog's memory that holds nothing: empty tiles, the workers' scratch memory, and what a
 * failed step reserved. */
#include "fog/fog.h"

static bool covers_any(const sl_coverage *coverage, uint32_t member)
{
    uint64_t cells = 0;
    for (size_t patch = 0; coverage && patch < SL_TILE_PATCHES; patch++) {
        cells |= coverage->patches[patch][member];
    }
    return cells != 0;
}

/* Between steps, a tile that covers no cell has only counters of zero. */
static void trim_coalition(const sl_counters *counters, sl_sense_grid *grid, uint32_t coalition)
{
    sl_tile_slot *slots = grid->by_coalition[coalition];
    bool any_kept = false;
    for (uint32_t i = 0; slots && i < grid->tile_count; i++) {
        if (slots[i].tile &&
            !covers_any(sl_tile_coverage(counters, grid, i)[coalition / SL_GROUP_MEMBERS],
                        coalition % SL_GROUP_MEMBERS)) {
            sl_tile_release(&slots[i], counters->memory);
        }
        any_kept |= slots[i].tile != NULL;
    }
    if (!any_kept) {
        sl_release(counters->memory, slots);
        grid->by_coalition[coalition] = NULL;
    }
}

static void trim_sense(const sl_counters *counters, sl_sense_grid *grid)
{
    for (uint32_t coalition = 0; coalition < counters->coalition_count; coalition++) {
        trim_coalition(counters, grid, coalition);
    }
    for (size_t i = 0; i < (size_t)grid->tile_count * counters->group_count; i++) {
        uint32_t member = 0;
        while (member < SL_GROUP_MEMBERS && !covers_any(grid->coverage[i], member)) {
            member++;
        }
        if (member == SL_GROUP_MEMBERS) {
            sl_release(counters->memory, grid->coverage[i]);
            grid->coverage[i] = NULL;
        }
    }
}

static bool is_unseen(const sl_fog_tile *tile)
{
    uint64_t cells = 0;
    for (size_t patch = 0; patch < SL_TILE_PATCHES; patch++) {
        cells |= tile->patches[patch].visible | tile->patches[patch].explored;
    }
    return cells == 0;
}

/* A team that follows another reads the leader's tiles, and needs none of its own. */
static void trim_team(sl_cell_visibility *cells, uint32_t team)
{
    sl_team_fog *own = &cells->by_team[team];
    bool any_kept = false;
    for (uint32_t i = 0; own->tiles && i < cells->sight->tile_count; i++) {
        if (own->tiles[i].tile && (own->leader != team || is_unseen(own->tiles[i].tile))) {
            sl_release(cells->memory, own->tiles[i].tile);
            own->tiles[i].tile = NULL;
        }
        any_kept |= own->tiles[i].tile != NULL;
    }
    if (!any_kept) {
        sl_release(cells->memory, own->tiles);
        own->tiles = NULL;
    }
}

void sl_fog_trim(sl_fog *fog, bool keep_sight_tiles)
{
    sl_counters *counters = &fog->counters;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (counters->senses[sense].by_coalition &&
            (sense != SIGHTLINE_SENSE_SIGHT || !keep_sight_tiles)) {
            trim_sense(counters, &counters->senses[sense]);
        }
    }
    for (uint32_t team = 0; team < fog->cells.team_count; team++) {
        if (!keep_sight_tiles) {
            trim_team(&fog->cells, team);
        }
        sl_output_buffer_cancel(&fog->ghosts.by_team[team].ghosts, counters->memory);
        sl_output_buffer_cancel(&fog->ghosts.by_team[team].dropped, counters->memory);
    }
    sl_output_buffer_cancel(&fog->cells.output, counters->memory);
    sl_output_buffer_cancel(&fog->actor_deltas.output, counters->memory);
    sl_holds_trim(&fog->visibility.holds);
    sl_stamper_trim(&fog->stamper);
}
