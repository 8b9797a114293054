/* Stores the cells that each team sees and has explored, and builds the cell deltas. A team sees
 * what the teams that share with it cover with sight.
 *
 * Teams that see the same, and have explored the same, use the tiles and the deltas of one of them,
 * their leader (leaders.c). So an alliance costs little more than one team.
 *
 * The host may read the cells while a step runs. So the merge phase only records which patches will
 * change and makes room for their deltas, and the publish phase then changes them
 * (publish_cells.c).
 *
 * The fog owns one sl_cell_visibility, which owns the tiles and the array of deltas. */
#ifndef SL_FOG_TEAMS_CELL_VISIBILITY_H
#define SL_FOG_TEAMS_CELL_VISIBILITY_H

#include "base/hash.h"
#include "base/output_buffer.h"
#include "fog/coverage/resolve.h"
#include "fog/teams/rules.h"

#include <sightline/teams.h>

enum { SL_MAX_TILE_COLUMNS = SIGHTLINE_MAX_SIDE >> SL_TILE_SHIFT };

/* Holds 8 x 8 cells, as bits in row-major order. */
typedef struct sl_fog_patch {
    uint64_t visible, explored;
} sl_fog_patch;

/* Holds one team's fog for 64 x 64 cells. */
typedef struct sl_fog_tile {
    sl_fog_patch patches[SL_TILE_PATCHES];
} sl_fog_tile;

/* A team's tile slots form one array, so that a search for changed tiles reads no tile. */
typedef struct sl_fog_tile_slot {
    sl_fog_tile *tile;
    uint64_t changed; /* The step in progress will change these patches. */
} sl_fog_tile_slot;

/* Says what a team command does to the explored cells when the step is published. The value of
 * SL_EXPLORED_ALL enters the world's hash, so it must not change. */
typedef enum sl_explored_reset {
    SL_EXPLORED_KEEP,
    SL_EXPLORED_FORGET,
    SL_EXPLORED_ALL
} sl_explored_reset;

typedef struct sl_team_fog {
    /* This array is indexed by tile index. It and its tiles are allocated through base/lazy.h,
     * because the host may read them while a step adds to them. */
    sl_fog_tile_slot *tiles;
    uint32_t leader;    /* Unless this is the team itself, its `tiles` are out of date. */
    sl_teams followers; /* These teams have this one as their leader. A leader follows itself. */
    bool all_explored;  /* While this is set, every `explored` mask is zero and is ignored. */

    /* The members below describe the step in progress. */
    sl_explored_reset explored_reset;
    size_t first_delta, delta_count;
} sl_team_fog;

/* Stands for one team's deltas in one row of tiles, which is the unit of work in publishing. */
typedef struct sl_delta_row {
    uint16_t team, row;
    size_t first_delta;
    uint64_t hash_change;
} sl_delta_row;

typedef struct sl_cell_visibility {
    sl_memory *memory;
    const sl_rules *rules; /* These are the rules of the frame that a step computes. */
    const sl_counters *counters;
    const sl_sense_grid *sight; /* The fog's tiles have the indices of this grid. */
    sl_grid map;
    uint32_t team_count;
    sl_team_fog *by_team;
    sl_teams leaders;
    bool may_merge;          /* Some leaders may have become equal since they were chosen. */
    uint64_t hash;           /* This is the sum of sl_cells_hash_team over all teams. */
    sl_output_buffer output; /* This holds the deltas of all teams, one team after the other. */

    /* The members below describe the step in progress. */
    sl_teams changed_teams;  /* These leaders have deltas. */
    sl_teams teams_to_reset; /* These teams have an `explored_reset` to carry out. */
    sl_teams teams_to_edit;  /* Commands change some of the explored cells of these teams. */
    uint32_t *row_counts; /* These count the changed patches, by row of tiles and then by team. */
    sl_delta_row *delta_rows;
    uint32_t delta_row_count;
    size_t delta_count;
} sl_cell_visibility;

/* `cells` must be zero, and can be destroyed whatever the result. The counters must have their grid
 * for sight already. */
sightline_status sl_cells_create(sl_cell_visibility *cells, const sl_rules *rules,
                                 const sl_counters *counters);
void sl_cells_destroy(sl_cell_visibility *cells);

/* Returns the team's tile, or NULL if it has never seen a cell there. Any thread may call it. */
static inline sl_fog_tile *sl_cells_find_tile(const sl_cell_visibility *cells, uint32_t team,
                                              uint32_t tile_index)
{
    SL_ASSERT(team < cells->team_count && tile_index < cells->sight->tile_count);
    sl_fog_tile_slot *slots = sl_lazy_load(&cells->by_team[cells->by_team[team].leader].tiles);
    return slots ? sl_lazy_load(&slots[tile_index].tile) : NULL;
}

/* Finds a tile of the team's own, and allocates it if it is new. Any job may call it. */
sightline_status sl_cells_ensure_tile(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                                      sl_fog_tile **tile);

/* Chooses the leaders for a step, whose sharing and resets are known. It changes nothing that the
 * teams see, but nobody may be reading the cells. */
sightline_status sl_cells_choose_leaders(sl_cell_visibility *cells);

/* Makes every team its own leader, so that a load can write its tiles. */
sightline_status sl_cells_separate(sl_cell_visibility *cells);

/* These two return the top left cell of a tile, and of one of its patches. */
static inline sightline_cell sl_cells_tile_corner(const sl_cell_visibility *cells,
                                                  uint32_t tile_index)
{
    uint32_t columns = cells->sight->columns;
    return (sightline_cell){(int32_t)(tile_index % columns << SL_TILE_SHIFT),
                            (int32_t)(tile_index / columns << SL_TILE_SHIFT)};
}

static inline sightline_cell sl_patch_corner(sightline_cell tile_origin, uint32_t patch)
{
    return (sightline_cell){tile_origin.x + (int32_t)(patch % 8 * 8),
                            tile_origin.y + (int32_t)(patch / 8 * 8)};
}

/* Returns the cells of a patch that lie on the map. */
uint64_t sl_cells_in_grid(const sl_cell_visibility *cells, uint32_t tile_index, uint32_t patch);

/* Returns the cells of a patch that the team should see, given the present coverage. This is the
 * reference for the self-check. */
uint64_t sl_cells_expected(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                           uint32_t patch);

/* This is the fast path of sl_cells_expected for several patches. It writes each patch of the mask
 * to its place in `visible`. */
void sl_cells_gather_expected(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                              uint64_t patches, uint64_t visible[SL_TILE_PATCHES]);

/* Returns whether the team sees any of these cells, as last published. */
bool sl_cells_any_visible(const sl_cell_visibility *cells, uint32_t team, sightline_rect rect);

/* Records, for every leader, the patches of one tile that it will see differently. `changes` must
 * be those of the sense of sight. If the sharing has changed, all patches are compared. A step
 * calls this at most once for each tile, from any job. */
sightline_status sl_cells_record(sl_cell_visibility *cells, const sl_coverage_changes *changes,
                                 bool sharing_changed);

/* Lays out the deltas for all that was recorded, and makes room for them. */
sightline_status sl_cells_plan(sl_cell_visibility *cells);

/* Changes the cells, carries out the resets, and fills in each team's entry of `deltas`. It adds
 * the teams that have any to `teams_with_deltas`. */
void sl_cells_publish(sl_cell_visibility *cells, sl_dispatcher *dispatcher,
                      sightline_deltas *deltas, sl_teams *teams_with_deltas);

/* Discards what a failed step has recorded. */
void sl_cells_roll_back(sl_cell_visibility *cells);

/* A team's hash is the sum of this over its patches, minus the sum if they were all zero. So a tile
 * that was never allocated adds nothing. */
static inline uint64_t sl_hash_patch(uint32_t team, sightline_cell corner, sl_fog_patch patch)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)corner.y << 16 | (uint64_t)corner.x;
    return sl_mix(patch.visible + place * UINT64_C(0x9FB21C651E98DF25), patch.explored);
}

/* Computes the team's part of `hash` from scratch. */
uint64_t sl_cells_hash_team(const sl_cell_visibility *cells, uint32_t team);

#endif
