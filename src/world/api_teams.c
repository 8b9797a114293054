/* The public calls that read what a team sees. */
#include "world/world.h"

#include <string.h>

sightline_status sightline_team_deltas(const sightline_world *world, uint32_t team,
                                       sightline_deltas *deltas)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_REQUIRE_POINTER(deltas);
    *deltas = world->fog.deltas[team];
    return SIGHTLINE_OK;
}

sightline_status sightline_team_sharing(const sightline_world *world, uint32_t team,
                                        sightline_team_set *shares_with, bool *spectator)
{
    SL_TRY(sl_world_require_team(world, team));
    const sl_sharing *sharing = world->fog.last.sharing;
    if (shares_with) {
        *shares_with = sharing->by_team[team].gives_to;
        sl_teams_set(shares_with, team, false);
    }
    if (spectator) {
        *spectator = sl_teams_has(&sharing->spectators, team);
    }
    return SIGHTLINE_OK;
}

static const sl_fog_tile *fog_tile_at(const sightline_world *world, uint32_t team, int32_t x,
                                      int32_t y)
{
    return sl_cells_find_tile(&world->fog.cells, team,
                              sl_cell_tile_index(&world->fog.counters.senses[0], x, y));
}

sightline_status sightline_team_fog(const sightline_world *world, uint32_t team,
                                    sightline_cell cell, sightline_fog *fog)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_world_require_cell(world, cell));
    SL_REQUIRE_POINTER(fog);
    const sl_fog_tile *tile = fog_tile_at(world, team, cell.x, cell.y);
    sl_fog_patch patch = tile ? tile->patches[sl_cell_patch(cell.x, cell.y)] : (sl_fog_patch){0, 0};
    uint64_t bit = sl_bit(sl_cell_bit(cell.x, cell.y));
    bool explored = (patch.explored & bit) != 0 || world->fog.cells.by_team[team].all_explored;
    *fog = patch.visible & bit ? SIGHTLINE_FOG_VISIBLE
           : explored          ? SIGHTLINE_FOG_EXPLORED
                               : SIGHTLINE_FOG_UNSEEN;
    return SIGHTLINE_OK;
}

/* Writes one bit for each cell, row by row. Each row starts at a whole byte. */
static sightline_status copy_bitmap(const sightline_world *world, uint32_t team, bool explored,
                                    uint8_t *bits, size_t size)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_REQUIRE_POINTER(bits);
    const sl_grid *grid = &world->actors.grid;
    size_t stride = ((size_t)grid->width + 7) / 8;
    if (size < stride * (size_t)grid->height) {
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "size is %zu, and the bitmap needs %zu", size,
                       stride * (size_t)grid->height);
    }
    bool all = explored && world->fog.cells.by_team[team].all_explored;
    sightline_rect whole = {0, 0, grid->width - 1, grid->height - 1};
    memset(bits, 0, stride * (size_t)grid->height);
    for (int32_t y = 0; y < grid->height; y += 8) {
        for (int32_t x = 0; x < grid->width; x += 8) {
            const sl_fog_tile *tile = fog_tile_at(world, team, x, y);
            sl_fog_patch patch = tile ? tile->patches[sl_cell_patch(x, y)] : (sl_fog_patch){0, 0};
            uint64_t cells = all        ? sl_patch_within(x, y, whole)
                             : explored ? patch.explored
                                        : patch.visible;
            for (size_t row = (size_t)y; cells != 0; row++, cells >>= 8) {
                bits[row * stride + (size_t)x / 8] = (uint8_t)cells;
            }
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_team_visible_cells(const sightline_world *world, uint32_t team,
                                              uint8_t *bits, size_t size)
{
    return copy_bitmap(world, team, false, bits, size);
}

sightline_status sightline_team_explored_cells(const sightline_world *world, uint32_t team,
                                               uint8_t *bits, size_t size)
{
    return copy_bitmap(world, team, true, bits, size);
}

sightline_status sightline_actor_known_to(const sightline_world *world, sightline_actor actor,
                                          sightline_team_set *visible, sightline_team_set *contact)
{
    uint32_t slot = 0;
    SL_REQUIRE_POINTER(world);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    const sl_actor_visibility *visibility = &world->fog.visibility;
    if (visible) {
        *visible = sl_team_set_at(visibility, visibility->seen.now, slot);
    }
    if (contact) {
        *contact = sl_team_set_at(visibility, visibility->contact.now, slot);
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_team_sees_actor(const sightline_world *world, uint32_t team,
                                           sightline_actor actor, bool *visible)
{
    sl_teams teams;
    SL_TRY(sl_world_require_team(world, team));
    SL_REQUIRE_POINTER(visible);
    SL_TRY(sightline_actor_known_to(world, actor, &teams, NULL));
    *visible = sl_teams_has(&teams, team);
    return SIGHTLINE_OK;
}

sightline_status sightline_team_ghosts(const sightline_world *world, uint32_t team,
                                       const sightline_ghost **ghosts, size_t *count)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_REQUIRE_POINTER(ghosts);
    SL_REQUIRE_POINTER(count);
    *ghosts = world->fog.ghosts.by_team[team].ghosts.items;
    *count = world->fog.ghosts.by_team[team].count;
    return SIGHTLINE_OK;
}

sightline_status sightline_sense_covers(const sightline_world *world, uint32_t sense, uint32_t team,
                                        sightline_cell cell, bool *covered)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_world_require_cell(world, cell));
    SL_TRY(sl_check_range("sense", sense, 0, SIGHTLINE_MAX_SENSES - 1));
    SL_REQUIRE_POINTER(covered);
    sl_teams teams = sl_rules_covering(&world->fog.last, sense,
                                       (sightline_rect){cell.x, cell.y, cell.x, cell.y});
    *covered = sl_teams_has(&teams, team);
    return SIGHTLINE_OK;
}
