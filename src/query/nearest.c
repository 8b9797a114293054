/* Searches the spatial index outward from the asker: its rows, the tiles of a row, and the buckets
 * of a tile. Each target that is found narrows the search, and a long search skips the parts of the
 * map in which the team knows of no enemy. */
#include "query/nearest.h"

#include "query/enemy_cache.h"

#include <stdlib.h>

typedef struct outward_search {
    const sl_target_query *targets;
    sl_target_search *search;
    uint32_t team;
    uint64_t teams; /* This is the filter's set of teams, folded. */
    sl_target_test test;
    sl_entry_filter filter;
    sightline_rect cells; /* These are the filter's cell and its slack. */
} outward_search;

/* Returns the `i`th of the numbers below `count`, in order of their distance from `centre`. */
static inline int32_t outward(int32_t centre, int32_t count, int32_t i)
{
    int32_t both_ways = sl_min_i32(centre, count - 1 - centre);
    if (i <= 2 * both_ways) {
        return i % 2 == 0 ? centre + i / 2 : centre - (i + 1) / 2;
    }
    return centre == both_ways ? i : count - 1 - i;
}

/* Returns whether all tiles are out of reach that lie this many tiles or more from the asker's. */
static bool is_beyond_reach(const outward_search *near, int32_t tiles)
{
    int32_t gap = (abs(tiles) - 1) * SL_TILE_SIDE - near->filter.slack.x -
                  near->targets->query.scene.index->extent;
    return gap > 0 && gap * gap > near->filter.reach;
}

/* Returns whether the search is long enough to use the summaries of enemies. Computing one for a
 * tile or a row costs more than searching a few buckets. */
static bool reaches_far(const outward_search *near)
{
    return near->filter.reach > SL_TILE_SIDE * SL_TILE_SIDE / 4;
}

static inline bool may_have_target(const outward_search *near, const sl_spatial_summary *summary,
                                   int32_t x, int32_t y, int32_t side)
{
    return (summary->teams & near->teams) != 0 &&
           sl_squared_gap(near->cells, x, y, side, summary->extent) <= near->filter.reach;
}

static void offer_entries(void *context, sl_entry_list *list)
{
    outward_search *near = context;
    sl_target_search *search = near->search;
    for (uint32_t i = 0; i < list->count; i++) {
        if (sl_may_target(&near->test, list->slots[i]) &&
            sl_eyes_allow(near->targets, near->team, search->slot, list->cells[i], list->traits[i],
                          list->slots[i])) {
            sl_target_search_offer(near->targets, search, list->slots[i]);
        }
    }
    near->filter.reach =
        sl_min_i32(near->filter.reach,
                   sl_reach_of_distance(&near->targets->query.scene.actors->grid, search->bound));
}

static void search_tile(outward_search *near, const sl_spatial_tile *tile, int32_t left,
                        int32_t top)
{
    int32_t own_column = sl_min_i32(sl_max_i32((near->filter.cell.x - left) >> SL_BUCKET_SHIFT, 0),
                                    SL_BUCKETS_ACROSS - 1);
    int32_t own_row = sl_min_i32(sl_max_i32((near->filter.cell.y - top) >> SL_BUCKET_SHIFT, 0),
                                 SL_BUCKETS_ACROSS - 1);
    uint32_t wanted = reaches_far(near)
                          ? sl_buckets_that_may_have_target(&near->targets->query, near->team, tile)
                          : UINT32_MAX;
    for (int32_t i = 0; i < SL_TILE_BUCKETS && wanted != 0; i++) {
        int32_t row = outward(own_row, SL_BUCKETS_ACROSS, i / SL_BUCKETS_ACROSS);
        int32_t column = outward(own_column, SL_BUCKETS_ACROSS, i % SL_BUCKETS_ACROSS);
        const sl_bucket *bucket = &tile->contents->buckets[sl_bucket_in_tile(column, row)];
        if ((wanted >> sl_bucket_in_tile(column, row) & 1) != 0 &&
            may_have_target(near, &bucket->summary, left + column * SL_BUCKET_SIDE,
                            top + row * SL_BUCKET_SIDE, SL_BUCKET_SIDE)) {
            sl_search_bucket(near->targets->query.scene.index, bucket, &near->filter, offer_entries,
                             near);
        }
    }
}

static void search_row(outward_search *near, int32_t row)
{
    const sl_spatial_index *index = near->targets->query.scene.index;
    int32_t own_column = near->filter.cell.x >> SL_TILE_SHIFT;
    for (int32_t i = 0; i < (int32_t)index->columns; i++) {
        int32_t column = outward(own_column, (int32_t)index->columns, i);
        if (is_beyond_reach(near, column - own_column)) {
            return;
        }
        const sl_spatial_tile *tile = &index->tiles[row * (int32_t)index->columns + column];
        if (may_have_target(near, &tile->summary, column * SL_TILE_SIDE, row * SL_TILE_SIDE,
                            SL_TILE_SIDE)) {
            search_tile(near, tile, column * SL_TILE_SIDE, row * SL_TILE_SIDE);
        }
    }
}

static void search_map(outward_search *near)
{
    const sl_query *query = &near->targets->query;
    const sl_spatial_index *index = query->scene.index;
    int32_t own_row = near->filter.cell.y >> SL_TILE_SHIFT;
    for (int32_t i = 0; i < (int32_t)index->rows; i++) {
        int32_t row = outward(own_row, (int32_t)index->rows, i);
        if (is_beyond_reach(near, row - own_row)) {
            return;
        }
        if (i == 0 || !reaches_far(near) ||
            sl_row_may_have_target(query, near->team, (uint32_t)row)) {
            search_row(near, row);
        }
    }
}

/* Offers an actor that the asker sees by the matrix's store. It skips the team's contacts, because
 * search_map offers those. */
static void offer_stored_pair(void *context, uint32_t slot)
{
    const outward_search *near = context;
    const sl_query *query = &near->targets->query;
    sl_actor_state actor = sl_scene_actor(&query->scene, slot);
    if ((actor.flags & SL_PASSENGER) == 0 && actor.team != SIGHTLINE_TEAM_NONE &&
        sl_teams_has(&near->filter.teams, actor.team) && sl_may_target(&near->test, slot) &&
        !sl_is_contact(query, near->team, slot) &&
        sl_pair_is_kept(query->pair_options, &query->scene, near->search->slot, slot)) {
        sl_target_search_offer(near->targets, near->search, slot);
    }
}

void sl_find_nearest(const sl_target_query *targets, sl_target_search *search)
{
    const sl_query *query = &targets->query;
    const sl_scene *scene = &query->scene;
    const sl_hot_fields *asker = &scene->columns.hot[search->slot];
    sl_cell16 cell = scene->columns.cell[search->slot];
    cell = cell.x >= 0 ? cell : sl_query_nearest_cell(query, search->origin);
    int16_t slack = (int16_t)(1 + scene->rules->coarse_slack);
    outward_search near = {
        .targets = targets,
        .search = search,
        .team = asker->team,
        .filter = {.teams = sl_query_teams(query, asker->team),
                   .excluded = SL_ENTRY_NO_TEAM | SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER,
                   .cell = cell,
                   .slack = {slack, slack},
                   .reach = sl_reach_of_distance(&scene->actors->grid, search->bound)},
        .cells = {cell.x - slack, cell.y - slack, cell.x + slack, cell.y + slack}};
    near.teams = sl_teams_folded(near.filter.teams);
    if (near.teams == 0) {
        return;
    }
    near.test = sl_target_test_for(query, near.team);
    if (targets->own_eyes && query->stored) {
        sl_matrix_visit(query->stored, search->slot, SL_SEES, offer_stored_pair, &near);
    }
    if (targets->own_eyes && !query->filter.contacts) {
        bool all_stored = query->stored && sl_query_keeps_all(query, search->slot);
        near.filter.reach =
            all_stored ? SIGHTLINE_REACH_NONE : sl_min_i32(near.filter.reach, asker->reach);
    }
    if (near.filter.reach >= 0) {
        search_map(&near);
    }
    sl_target_search_finish(targets, near.team, search);
}
