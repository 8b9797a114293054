#include "fog/teams/explored_edits.h"

#include "base/key_sort.h"

/* The arrays of a step with more edited tiles than this are not kept for the next. */
enum { MAX_KEPT_TILES = 64 };

/* This is the net effect of a step's commands on one tile of one team. No cell is in both masks. */
typedef struct edited_tile {
    uint32_t team, tile_index;
    uint64_t explored[SL_TILE_PATCHES], unexplored[SL_TILE_PATCHES];
} edited_tile;

/* A planner reduces one team's commands. */
typedef struct team_planner {
    sl_explored_edits *edits;
    sl_cell_visibility *cells;
    uint32_t team;
    /* Each tile index has its place in the list plus one, or that of an earlier team's tile, or 0.
     */
    uint32_t *places;
} team_planner;

static void release_plan(sl_explored_edits *edits, sl_memory *memory)
{
    sl_release(memory, edits->tiles.items);
    sl_release(memory, edits->order);
    *edits = (sl_explored_edits){.output = edits->output};
}

void sl_explored_edits_destroy(sl_explored_edits *edits, sl_memory *memory)
{
    release_plan(edits, memory);
    sl_output_buffer_destroy(&edits->output, memory);
}

void sl_explored_edits_roll_back(sl_explored_edits *edits, sl_memory *memory)
{
    release_plan(edits, memory);
    sl_output_buffer_cancel(&edits->output, memory);
}

uint64_t sl_explored_edits_bytes(uint64_t tiles)
{
    /* The list and the deltas grow with slack, and a list that grows exists twice for a moment. */
    uint64_t grown =
        3 * sizeof(edited_tile) + 2 * sizeof(sightline_explored_delta) * SL_TILE_PATCHES;
    return tiles * (sizeof(sl_fog_tile) + SL_MAX_BLOCK_OVERHEAD + grown);
}

static sightline_status find_tile(const team_planner *planner, uint32_t tile_index,
                                  edited_tile **found)
{
    sl_list *tiles = &planner->edits->tiles;
    uint32_t *place = &planner->places[tile_index];
    if (*place == 0 || ((edited_tile *)tiles->items)[*place - 1].team != planner->team) {
        sl_fog_tile *fog_tile = NULL;
        SL_TRY(sl_cells_ensure_tile(planner->cells, planner->team, tile_index, &fog_tile));
        SL_TRY(sl_list_append(tiles, planner->cells->memory,
                              &(edited_tile){.team = planner->team, .tile_index = tile_index}, 1,
                              sizeof(edited_tile)));
        *place = (uint32_t)tiles->count;
    }
    *found = (edited_tile *)tiles->items + *place - 1;
    return SIGHTLINE_OK;
}

static void edit_patch(edited_tile *tile, uint32_t patch, uint64_t cells, bool on)
{
    tile->explored[patch] = on ? tile->explored[patch] | cells : tile->explored[patch] & ~cells;
    tile->unexplored[patch] =
        on ? tile->unexplored[patch] & ~cells : tile->unexplored[patch] | cells;
}

static sightline_status plan_rect(const team_planner *planner, sightline_rect rect, uint64_t cells,
                                  bool on)
{
    for (int32_t y = rect.y0 & ~7; y <= rect.y1; y += 8) {
        for (int32_t x = rect.x0 & ~7; x <= rect.x1; x += 8) {
            edited_tile *tile = NULL;
            SL_TRY(find_tile(planner, sl_cell_tile_index(planner->cells->sight, x, y), &tile));
            edit_patch(tile, (uint32_t)sl_cell_patch(x, y), cells & sl_patch_within(x, y, rect),
                       on);
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status plan_gift(const team_planner *planner, uint32_t giver)
{
    const sl_cell_visibility *cells = planner->cells;
    if (cells->by_team[giver].all_explored) {
        sightline_rect grid = {0, 0, cells->map.width - 1, cells->map.height - 1};
        return plan_rect(planner, grid, UINT64_MAX, true);
    }
    for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
        const sl_fog_tile *given = sl_cells_find_tile(cells, giver, tile_index);
        if (given == NULL) {
            continue;
        }
        edited_tile *tile = NULL;
        SL_TRY(find_tile(planner, tile_index, &tile));
        for (uint32_t patch = 0; patch < SL_TILE_PATCHES; patch++) {
            edit_patch(tile, patch, given->patches[patch].explored, true);
        }
    }
    return SIGHTLINE_OK;
}

/* Returns the index after the team's last reset, which undoes all the commands before it. */
static size_t first_that_counts(sl_team_commands commands, uint32_t team)
{
    size_t first = commands.count;
    for (; first > 0; first--) {
        const sl_team_command *command = &commands.items[first - 1];
        if (command->team == team && (command->kind == SL_TEAM_COMMAND_EXPLORE_ALL ||
                                      command->kind == SL_TEAM_COMMAND_FORGET)) {
            break;
        }
    }
    return first;
}

static sightline_status plan_team(const team_planner *planner, sl_team_commands commands)
{
    sl_cell_visibility *cells = planner->cells;
    const sl_team_fog *fog = &cells->by_team[planner->team];
    SL_ASSERT(fog->leader == planner->team);
    /* While every cell is explored, only a command that unexplores some changes anything. */
    bool all_explored = fog->explored_reset == SL_EXPLORED_KEEP
                            ? fog->all_explored
                            : fog->explored_reset == SL_EXPLORED_ALL;
    for (size_t i = first_that_counts(commands, planner->team); i < commands.count; i++) {
        const sl_team_command *command = &commands.items[i];
        bool explores = command->team == planner->team && command->kind == SL_TEAM_COMMAND_EXPLORE;
        if (explores && !command->on && all_explored) {
            sl_teams_add(&planner->edits->teams_to_fill, planner->team);
            all_explored = false;
        }
        if (explores && !all_explored) {
            SL_TRY(plan_rect(planner, command->rect, command->cells, command->on));
        } else if (command->team == planner->team && command->kind == SL_TEAM_COMMAND_GIVE_MAP &&
                   !all_explored) {
            SL_TRY(plan_gift(planner, command->giver));
        }
    }
    bool fills = sl_teams_has(&planner->edits->teams_to_fill, planner->team);
    for (uint32_t tile_index = 0; fills && tile_index < cells->sight->tile_count; tile_index++) {
        sl_fog_tile *tile = NULL;
        SL_TRY(sl_cells_ensure_tile(cells, planner->team, tile_index, &tile));
    }
    return SIGHTLINE_OK;
}

static sightline_status plan_teams(sl_explored_edits *edits, sl_cell_visibility *cells,
                                   sl_team_commands commands)
{
    uint32_t *places = NULL;
    SL_TRY(sl_allocate(cells->memory, SL_MEMORY_FRAME, cells->sight->tile_count, sizeof *places,
                       &places));
    sightline_status status = SIGHTLINE_OK;
    sl_teams teams = cells->teams_to_edit;
    for (uint32_t team = 0; status == SIGHTLINE_OK && sl_teams_pop(&teams, &team);) {
        status = plan_team(&(team_planner){edits, cells, team, places}, commands);
    }
    sl_release(cells->memory, places);
    return status;
}

sightline_status sl_explored_edits_plan(sl_explored_edits *edits, sl_cell_visibility *cells,
                                        sl_team_commands commands)
{
    if (!sl_teams_any(cells->teams_to_edit)) {
        return SIGHTLINE_OK;
    }
    SL_TRY(plan_teams(edits, cells, commands));
    size_t count = edits->tiles.count;
    SL_TRY(sl_grow(cells->memory, SL_MEMORY_FRAME, 2 * count, sizeof(uint64_t), &edits->order));
    const edited_tile *tiles = edits->tiles.items;
    size_t patches = 0;
    for (size_t i = 0; i < count; i++) {
        edits->order[i] =
            sl_sort_word(tiles[i].team * cells->sight->tile_count + tiles[i].tile_index, i);
        for (uint32_t patch = 0; patch < SL_TILE_PATCHES; patch++) {
            patches += (tiles[i].explored[patch] | tiles[i].unexplored[patch]) != 0;
        }
    }
    sl_sort_words(edits->order, count, NULL, NULL);
    return sl_output_buffer_reserve(&edits->output, cells->memory, patches,
                                    sizeof(sightline_explored_delta));
}

/* Replaces the team's `all_explored` by the same state in its tiles. */
static void fill_tiles(sl_cell_visibility *cells, uint32_t team)
{
    cells->hash -= sl_cells_hash_team(cells, team);
    cells->by_team[team].all_explored = false;
    for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
        sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
        for (uint32_t patch = 0; patch < SL_TILE_PATCHES; patch++) {
            tile->patches[patch].explored = sl_cells_in_grid(cells, tile_index, patch);
        }
    }
    cells->hash += sl_cells_hash_team(cells, team);
}

/* Applies one row of a tile's patches, and returns the address after the deltas that it wrote. */
static sightline_explored_delta *publish_row(sl_cell_visibility *cells, const edited_tile *edit,
                                             uint32_t row, sightline_explored_delta *out)
{
    sl_fog_tile *tile = sl_cells_find_tile(cells, edit->team, edit->tile_index);
    for (uint32_t patch = 8 * row; patch < 8 * row + 8; patch++) {
        sl_fog_patch before = tile->patches[patch];
        sl_fog_patch after = {before.visible, (before.explored & ~edit->unexplored[patch]) |
                                                  edit->explored[patch] | before.visible};
        if (after.explored != before.explored) {
            sightline_cell corner =
                sl_patch_corner(sl_cells_tile_corner(cells, edit->tile_index), patch);
            *out++ =
                (sightline_explored_delta){corner.x, corner.y, after.explored & ~before.explored,
                                           before.explored & ~after.explored};
            cells->hash += sl_hash_patch(edit->team, corner, after) -
                           sl_hash_patch(edit->team, corner, before);
            tile->patches[patch] = after;
        }
    }
    return out;
}

void sl_explored_edits_publish(sl_explored_edits *edits, sl_cell_visibility *cells,
                               sightline_deltas *deltas, sl_teams *teams_with_deltas)
{
    if (!sl_teams_any(cells->teams_to_edit)) {
        sl_output_buffer_skip(&edits->output, cells->memory);
        return;
    }
    for (uint32_t team = 0; sl_teams_pop(&edits->teams_to_fill, &team);) {
        fill_tiles(cells, team);
    }
    sightline_explored_delta *out = sl_output_buffer_commit(&edits->output, cells->memory, 0);
    const edited_tile *tiles = edits->tiles.items;
    const uint64_t *order = edits->order;
    /* The deltas go by rows of patches over the whole grid. So the tiles from `begin` up to `end`,
     * of one team in one row of tiles, are visited once for each of their 8 rows of patches. */
    for (size_t begin = 0, end = 0; begin < edits->tiles.count; begin = end) {
        uint32_t columns = cells->sight->columns;
        while (end < edits->tiles.count &&
               sl_word_key(order[end]) / columns == sl_word_key(order[begin]) / columns) {
            end++;
        }
        const sightline_explored_delta *first = out;
        for (size_t i = 0; i < 8 * (end - begin); i++) {
            const edited_tile *tile = &tiles[sl_word_index(order[begin + i % (end - begin)])];
            out = publish_row(cells, tile, (uint32_t)(i / (end - begin)), out);
        }
        sightline_deltas *own = &deltas[tiles[sl_word_index(order[begin])].team];
        own->explored = own->explored_count > 0 || out == first ? own->explored : first;
        own->explored_count += (size_t)(out - first);
    }
    *teams_with_deltas = sl_teams_or(*teams_with_deltas, cells->teams_to_edit);
    cells->teams_to_edit = (sl_teams){{0}};
    cells->may_merge = true;
    edits->output.oversized = edits->tiles.count > MAX_KEPT_TILES;
    edits->tiles.count = 0;
    if (edits->output.oversized) {
        release_plan(edits, cells->memory);
    }
}
