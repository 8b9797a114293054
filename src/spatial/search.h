/* Walks over the buckets of the spatial index that lie near a place. */
#ifndef SL_SPATIAL_SEARCH_H
#define SL_SPATIAL_SEARCH_H

#include "spatial/spatial_index.h"

/* A search asks for the actors of some teams that may have a cell within `radius` of `cells`. If
 * `widest` is not 0, it also asks for those that may see one of `cells`. No actor may see farther
 * than `widest`. */
typedef struct sl_search {
    sightline_rect cells;
    int32_t radius, widest;
    uint64_t teams; /* sl_teams_folded gives this set. */
} sl_search;

/* Returns the squared distance between `cells` and a square whose top left cell is (x, y), if that
 * square grows by `margin` on each side. */
static inline int32_t sl_squared_gap(sightline_rect cells, int32_t x, int32_t y, int32_t side,
                                     int32_t margin)
{
    int32_t dx = sl_max_i32(sl_max_i32(x - cells.x1, cells.x0 - (x + side - 1)) - margin, 0);
    int32_t dy = sl_max_i32(sl_max_i32(y - cells.y1, cells.y0 - (y + side - 1)) - margin, 0);
    return dx * dx + dy * dy;
}

/* Returns false if the square with this summary and top left cell (x, y) holds nothing that the
 * search asks for. A radius is rounded down, so the cells in range are nearer than it plus one. */
SL_INLINE bool sl_search_may_find(const sl_search *search, const sl_spatial_summary *summary,
                                  int32_t x, int32_t y, int32_t side)
{
    int32_t limit = sl_max_i32(search->radius, sl_min_i32(summary->radius, search->widest)) + 1;
    return ((summary->teams & search->teams) != 0) &
           (sl_squared_gap(search->cells, x, y, side, summary->extent) < limit * limit);
}

/* A visitor returns false to end the search. */
typedef bool sl_bucket_visitor(void *context, const sl_bucket *bucket);

/* Visits the buckets of one tile that lie in `buckets`, and may hold what the search asks for. */
SL_INLINE bool sl_search_tile(const sl_spatial_tile *tile, const sl_search *search,
                              sightline_rect buckets, sl_bucket_visitor *visit, void *context)
{
    for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
        for (int32_t column = buckets.x0; column <= buckets.x1; column++) {
            const sl_bucket *bucket = &tile->contents->buckets[sl_bucket_in_tile(column, row)];
            if (sl_search_may_find(search, &bucket->summary, column * SL_BUCKET_SIDE,
                                   row * SL_BUCKET_SIDE, SL_BUCKET_SIDE) &&
                !visit(context, bucket)) {
                return false;
            }
        }
    }
    return true;
}

/* Visits the buckets that may hold what the search asks for, none of which is empty. The function
 * is inlined, so that the visitor can be. The visitor may narrow the search. */
SL_INLINE void sl_search_buckets(const sl_spatial_index *index, const sl_search *search,
                                 sl_bucket_visitor *visit, void *context)
{
    sightline_rect cells =
        sl_grid_around(&index->actors->grid, search->cells,
                       sl_max_i32(search->radius, search->widest) + index->extent);
    sightline_rect all = {cells.x0 >> SL_BUCKET_SHIFT, cells.y0 >> SL_BUCKET_SHIFT,
                          cells.x1 >> SL_BUCKET_SHIFT, cells.y1 >> SL_BUCKET_SHIFT};
    sightline_rect part;
    for (part.y0 = all.y0; part.y0 <= all.y1; part.y0 = part.y1 + 1) {
        part.y1 = sl_min_i32(part.y0 | (SL_BUCKETS_ACROSS - 1), all.y1);
        for (part.x0 = all.x0; part.x0 <= all.x1; part.x0 = part.x1 + 1) {
            part.x1 = sl_min_i32(part.x0 | (SL_BUCKETS_ACROSS - 1), all.x1);
            const sl_spatial_tile *tile = sl_spatial_tile_of(index, part.x0, part.y0);
            if (sl_search_may_find(search, &tile->summary, part.x0 * SL_BUCKET_SIDE & -SL_TILE_SIDE,
                                   part.y0 * SL_BUCKET_SIDE & -SL_TILE_SIDE, SL_TILE_SIDE) &&
                !sl_search_tile(tile, search, part, visit, context)) {
                return;
            }
        }
    }
}

/* A visitor of entries gets a list that is not empty, and may change it. */
typedef void sl_list_visitor(void *context, sl_entry_list *list);

typedef struct sl_filtered_search {
    sl_match_kernel *match;
    const sl_entry_filter *filter;
    sl_entry_list *list;
    sl_list_visitor *visit;
    void *context;
} sl_filtered_search;

/* Visits the search's list, if it has entries, and empties it. */
SL_INLINE void sl_flush_matches(const sl_filtered_search *search)
{
    if (search->list->count > 0) {
        search->visit(search->context, search->list);
        search->list->count = 0;
    }
}

/* Adds a bucket's matches to the search's list, and flushes that whenever it is full. */
SL_INLINE bool sl_collect_matches(void *context, const sl_bucket *bucket)
{
    const sl_filtered_search *search = context;
    if (search->filter->required == SL_ENTRY_WATCHER && !bucket->summary.has_watchers) {
        return true;
    }
    const sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t first = 0;
         (first = search->match(&entries, first, search->filter, search->list)) < entries.count;) {
        sl_flush_matches(search);
    }
    return true;
}

/* Visits the entries of one bucket that match a filter. The visitor may narrow the filter. */
SL_INLINE void sl_search_bucket(const sl_spatial_index *index, const sl_bucket *bucket,
                                const sl_entry_filter *filter, sl_list_visitor *visit,
                                void *context)
{
    sl_entry_list list;
    list.count = 0;
    sl_filtered_search search = {index->match, filter, &list, visit, context};
    sl_collect_matches(&search, bucket);
    sl_flush_matches(&search);
}

/* Collects the entries that match a filter in `list`, and visits that each time it is full. The
 * caller must handle the entries that remain in it. No sight may exceed `widest` cells. */
SL_INLINE void sl_collect_entries(const sl_spatial_index *index, const sl_entry_filter *filter,
                                  int32_t widest, sl_entry_list *list, sl_list_visitor *visit,
                                  void *context)
{
    /* An entry that has stepped matches from one cell farther away. */
    int32_t dx = filter->slack.x + index->tracks_changes;
    int32_t dy = filter->slack.y + index->tracks_changes;
    sl_search search = {
        {filter->cell.x - dx, filter->cell.y - dy, filter->cell.x + dx, filter->cell.y + dy},
        sl_reach_radius(sl_max_i32(filter->reach, 0)),
        filter->mutual ? widest : 0,
        sl_teams_folded(filter->teams)};
    list->count = 0;
    sl_search_buckets(index, &search, sl_collect_matches,
                      &(sl_filtered_search){index->match, filter, list, visit, context});
}

/* Visits all entries that match a filter. `widest` is as for sl_collect_entries. */
SL_INLINE void sl_search_entries(const sl_spatial_index *index, const sl_entry_filter *filter,
                                 int32_t widest, sl_list_visitor *visit, void *context)
{
    sl_entry_list list;
    sl_collect_entries(index, filter, widest, &list, visit, context);
    if (list.count > 0) {
        visit(context, &list);
    }
}

/* Returns whether the running step has changed an entry in a tile within `margin` of a cell. */
static inline bool sl_spatial_changed_near(const sl_spatial_index *index, sl_cell16 cell,
                                           int32_t margin)
{
    sightline_rect cells = sl_grid_window(&index->actors->grid, cell.x, cell.y, margin);
    for (int32_t row = cells.y0 >> SL_TILE_SHIFT; row <= cells.y1 >> SL_TILE_SHIFT; row++) {
        for (int32_t column = cells.x0 >> SL_TILE_SHIFT; column <= cells.x1 >> SL_TILE_SHIFT;
             column++) {
            if (sl_bitset_has(index->touched_tiles,
                              (size_t)row * index->columns + (size_t)column)) {
                return true;
            }
        }
    }
    return false;
}

#endif
