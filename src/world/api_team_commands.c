/* The public commands that change what a whole team sees or remembers. */
#include "world/world.h"

static sightline_status queue_team_command(sightline_world *world, sl_team_command command)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_world_require_team(world, command.team));
    bool has_no_effect = command.kind == SL_TEAM_COMMAND_SHARE && command.giver == command.team;
    return sl_list_append(&world->queued.team_commands, &world->memory, &command,
                          has_no_effect ? 0 : 1, sizeof command);
}

sightline_status sightline_team_share(sightline_world *world, uint32_t from, uint32_t to, bool on)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_check_range("from", from, 0, world->options.teams - 1));
    SL_TRY(sl_check_range("to", to, 0, world->options.teams - 1));
    return queue_team_command(
        world,
        (sl_team_command){.kind = SL_TEAM_COMMAND_SHARE, .team = to, .giver = from, .on = on});
}

sightline_status sightline_teams_ally(sightline_world *world, const uint32_t *teams, size_t count,
                                      bool on)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_REQUIRE_ARRAY(teams, count);
    sl_teams allies = {{0}};
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        SL_TRY_IN(sl_world_require_team(world, teams[i]), "teams[%zu]", i);
        distinct += !sl_teams_has(&allies, teams[i]);
        sl_teams_add(&allies, teams[i]);
    }
    /* With room for all the shares, either all are queued or none. */
    sl_list *commands = &world->queued.team_commands;
    SL_TRY(sl_grow(&world->memory, SL_MEMORY_ACTORS, commands->count + distinct * distinct,
                   sizeof(sl_team_command), &commands->items));
    sl_teams givers = allies;
    for (uint32_t from = 0; sl_teams_pop(&givers, &from);) {
        sl_teams takers = allies;
        for (uint32_t to = 0; sl_teams_pop(&takers, &to);) {
            SL_TRY(sightline_team_share(world, from, to, on));
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_team_reveal_all(sightline_world *world, uint32_t team, bool on)
{
    return queue_team_command(
        world, (sl_team_command){.kind = SL_TEAM_COMMAND_REVEAL_ALL, .team = team, .on = on});
}

sightline_status sightline_team_explore_all(sightline_world *world, uint32_t team)
{
    return queue_team_command(world,
                              (sl_team_command){.kind = SL_TEAM_COMMAND_EXPLORE_ALL, .team = team});
}

sightline_status sightline_team_forget(sightline_world *world, uint32_t team)
{
    return queue_team_command(world,
                              (sl_team_command){.kind = SL_TEAM_COMMAND_FORGET, .team = team});
}

static sightline_status require_team_and_rect(const sightline_world *world, uint32_t team,
                                              sightline_rect rect)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_require_rect(rect));
    SL_TRY(sl_world_require_cell(world, (sightline_cell){rect.x0, rect.y0}));
    return sl_world_require_cell(world, (sightline_cell){rect.x1, rect.y1});
}

/* Makes room for `count` commands that edit the team's explored cells in that many tiles, and adds
 * them to the world's claim. */
static sightline_status reserve_explored_edits(sightline_world *world, uint32_t team, size_t count,
                                               uint64_t tiles)
{
    sl_claim claim = world->claim;
    sl_teams_add(&claim.exploring_teams, team);
    uint64_t most = 0;
    for (size_t word = 0; word < SL_TEAM_WORDS; word++) {
        most += (uint64_t)sl_count_bits(claim.exploring_teams.words[word]) *
                world->fog.cells.sight->tile_count;
    }
    tiles = tiles < most - claim.explored_tiles ? tiles : most - claim.explored_tiles;
    claim.explored_tiles += tiles;
    claim.bytes += sl_explored_edits_bytes(tiles);
    SL_TRY(sl_claim_check(&claim, world, 0, "the explored cells"));
    sl_list *commands = &world->queued.team_commands;
    SL_TRY(sl_grow(&world->memory, SL_MEMORY_ACTORS, commands->count + count,
                   sizeof(sl_team_command), &commands->items));
    world->claim = claim;
    return SIGHTLINE_OK;
}

/* Returns the cells of the patch at (x, y) that a bitmap of the rectangle has. */
static uint64_t patch_of_bitmap(sightline_rect rect, const uint8_t *bits, int32_t x, int32_t y)
{
    size_t stride = (size_t)(rect.x1 - rect.x0) / 8 + 1;
    uint64_t cells = 0;
    for (uint64_t rest = sl_patch_within(x, y, rect); rest != 0; rest &= rest - 1) {
        int32_t bit = (int32_t)sl_lowest_bit(rest);
        size_t column = (size_t)(x + bit % 8 - rect.x0);
        size_t row = (size_t)(y + bit / 8 - rect.y0);
        cells |= (uint64_t)(bits[row * stride + column / 8] >> column % 8 & 1) << bit;
    }
    return cells;
}

static uint64_t squares_in(sightline_rect rect, uint32_t shift)
{
    return (uint64_t)((rect.x1 >> shift) - (rect.x0 >> shift) + 1) *
           (uint64_t)((rect.y1 >> shift) - (rect.y0 >> shift) + 1);
}

sightline_status sightline_team_explore(sightline_world *world, uint32_t team, sightline_rect rect,
                                        const uint8_t *bits, size_t size, bool on)
{
    SL_TRY(require_team_and_rect(world, team, rect));
    SL_REQUIRE_ARRAY(bits, size);
    size_t needed = ((size_t)(rect.x1 - rect.x0) / 8 + 1) * (size_t)(rect.y1 - rect.y0 + 1);
    if (bits && size < needed) {
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "size is %zu, and the bitmap needs %zu", size,
                       needed);
    }
    bool fills_map = !on && world->fog.cells.by_team[team].all_explored;
    SL_TRY(reserve_explored_edits(world, team, bits ? (size_t)squares_in(rect, 3) : 1,
                                  fills_map ? world->fog.cells.sight->tile_count
                                            : squares_in(rect, SL_TILE_SHIFT)));
    sl_team_command command = {
        .kind = SL_TEAM_COMMAND_EXPLORE, .team = team, .on = on, .rect = rect, .cells = UINT64_MAX};
    if (bits == NULL) {
        return queue_team_command(world, command);
    }
    /* A bitmap becomes one command for each patch that it has cells in. */
    for (int32_t y = rect.y0 & ~7; y <= rect.y1; y += 8) {
        for (int32_t x = rect.x0 & ~7; x <= rect.x1; x += 8) {
            command.rect = (sightline_rect){x, y, x + 7, y + 7};
            command.cells = patch_of_bitmap(rect, bits, x, y);
            SL_TRY(command.cells != 0 ? queue_team_command(world, command) : SIGHTLINE_OK);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_team_drop_ghosts(sightline_world *world, uint32_t team,
                                            sightline_rect rect)
{
    SL_TRY(require_team_and_rect(world, team, rect));
    return queue_team_command(
        world, (sl_team_command){.kind = SL_TEAM_COMMAND_DROP_GHOSTS, .team = team, .rect = rect});
}

sightline_status sightline_team_give_map(sightline_world *world, uint32_t from, uint32_t to)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_check_range("from", from, 0, world->options.teams - 1));
    SL_TRY(sl_check_range("to", to, 0, world->options.teams - 1));
    const sl_cell_visibility *cells = &world->fog.cells;
    uint64_t tiles = 0;
    for (uint32_t i = 0; i < cells->sight->tile_count; i++) {
        tiles += cells->by_team[from].all_explored || sl_cells_find_tile(cells, from, i);
    }
    SL_TRY(reserve_explored_edits(world, to, 1, tiles));
    return queue_team_command(
        world, (sl_team_command){.kind = SL_TEAM_COMMAND_GIVE_MAP, .team = to, .giver = from});
}
