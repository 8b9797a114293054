/* Chooses each team's leader, whose fog tiles it uses (cell_visibility.h). That is the first team
 * whose cells equal its own now, and will change as its own do. It may be the team itself. */
#include "fog/teams/cell_visibility.h"

#include <string.h>

static const sl_fog_tile EMPTY_TILE;

static bool will_change_alike(const sl_cell_visibility *cells, uint32_t a, uint32_t b)
{
    const sl_sharing *sharing = cells->rules->sharing;
    bool spectator = sl_teams_has(&sharing->spectators, a);
    return spectator == sl_teams_has(&sharing->spectators, b) &&
           (spectator ||
            sl_teams_equal(sharing->by_team[a].takes_from, sharing->by_team[b].takes_from)) &&
           cells->by_team[a].explored_reset == cells->by_team[b].explored_reset &&
           !sl_teams_has(&cells->teams_to_edit, a) && !sl_teams_has(&cells->teams_to_edit, b);
}

static const sl_fog_tile *tile_or_empty(const sl_cell_visibility *cells, uint32_t team,
                                        uint32_t tile_index)
{
    const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
    return tile ? tile : &EMPTY_TILE;
}

static bool have_equal_cells(const sl_cell_visibility *cells, uint32_t a, uint32_t b)
{
    bool equal = cells->by_team[a].all_explored == cells->by_team[b].all_explored;
    for (uint32_t i = 0; equal && i < cells->sight->tile_count; i++) {
        const sl_fog_tile *first = tile_or_empty(cells, a, i);
        const sl_fog_tile *second = tile_or_empty(cells, b, i);
        equal = first == second || memcmp(first, second, sizeof *first) == 0;
    }
    return equal;
}

/* Brings a follower's own tiles up to date with its leader's. */
static sightline_status copy_from_leader(sl_cell_visibility *cells, uint32_t team)
{
    for (uint32_t i = 0; i < cells->sight->tile_count; i++) {
        const sl_fog_tile *from = tile_or_empty(cells, team, i);
        sl_fog_tile *own = cells->by_team[team].tiles ? cells->by_team[team].tiles[i].tile : NULL;
        if (own || from != &EMPTY_TILE) {
            SL_TRY(sl_cells_ensure_tile(cells, team, i, &own));
            *own = *from;
        }
    }
    return SIGHTLINE_OK;
}

/* Gives each new leader its own tiles, and then sets every team's leader. If this fails, no team's
 * leader has changed. */
static sightline_status set_leaders(sl_cell_visibility *cells, const uint8_t *leaders)
{
    for (uint32_t team = 0; team < cells->team_count; team++) {
        if (leaders[team] == team && cells->by_team[team].leader != team) {
            SL_TRY(copy_from_leader(cells, team));
        }
    }
    for (uint32_t team = 0; team < cells->team_count; team++) {
        cells->by_team[team].leader = leaders[team];
        cells->by_team[team].followers = (sl_teams){{0}};
        sl_teams_add(&cells->by_team[leaders[team]].followers, team);
        sl_teams_set(&cells->leaders, team, leaders[team] == team);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_cells_choose_leaders(sl_cell_visibility *cells)
{
    uint8_t leaders[SIGHTLINE_MAX_TEAMS] = {0};
    for (uint32_t team = 0; team < cells->team_count; team++) {
        uint32_t leader = 0;
        while (leader < team &&
               !(leaders[leader] == leader && will_change_alike(cells, leader, team) &&
                 have_equal_cells(cells, leader, team))) {
            leader++;
        }
        leaders[team] = (uint8_t)leader;
    }
    SL_TRY(set_leaders(cells, leaders));
    cells->may_merge = false;
    return SIGHTLINE_OK;
}

sightline_status sl_cells_separate(sl_cell_visibility *cells)
{
    uint8_t leaders[SIGHTLINE_MAX_TEAMS] = {0};
    for (uint32_t team = 0; team < cells->team_count; team++) {
        leaders[team] = (uint8_t)team;
    }
    cells->may_merge = true;
    return set_leaders(cells, leaders);
}
