/* Searches the buckets under the changed patches of a tile, and marks the actors there. */
#include "fog/teams/mark_actors.h"

#include "base/atomic_bitset.h"
#include "spatial/search.h"

typedef struct changed_tile {
    const sl_coverage_changes *changes;
    uint32_t coarseness;
    sightline_cell origin; /* This is the tile's first cell, in the sense's grid. */
    uint64_t *marked;
} changed_tile;

/* Converts a rectangle of the finest cells to the tile's own cells, and clips it to the tile. */
static inline sightline_rect within_tile(const changed_tile *tile, sightline_rect cells)
{
    cells = sl_rect_coarsened(cells, tile->coarseness);
    return (sightline_rect){sl_max_i32(cells.x0 - tile->origin.x, 0),
                            sl_max_i32(cells.y0 - tile->origin.y, 0),
                            sl_min_i32(cells.x1 - tile->origin.x, SL_TILE_SIDE - 1),
                            sl_min_i32(cells.y1 - tile->origin.y, SL_TILE_SIDE - 1)};
}

/* A tile's patches are laid out as a patch's cells are, so one mask serves for both. */
static inline bool meets_changed_patch(const changed_tile *tile, sightline_rect cells)
{
    return cells.x0 <= cells.x1 && cells.y0 <= cells.y1 &&
           (tile->changes->patches & sl_patch_within(0, 0, sl_rect_coarsened(cells, 3))) != 0;
}

static bool meets_changed_cell(const changed_tile *tile, sightline_rect cells)
{
    uint64_t found = 0;
    for (int32_t y = cells.y0 & ~7; y <= cells.y1; y += 8) {
        for (int32_t x = cells.x0 & ~7; x <= cells.x1; x += 8) {
            found |= tile->changes->cells[sl_cell_patch(x, y)] & sl_patch_within(x, y, cells);
        }
    }
    return found != 0;
}

static void mark_if_body_changed(const changed_tile *tile, const sl_entries *entries, uint32_t i)
{
    sightline_rect body = within_tile(tile, sl_entry_body(entries->cells[i], entries->traits[i]));
    if (meets_changed_patch(tile, body) && meets_changed_cell(tile, body)) {
        sl_atomic_bitset_add(tile->marked, entries->slots[i]);
    }
}

static void mark_in_bucket(const changed_tile *tile, const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    const uint64_t *cells = tile->changes->cells;
    for (uint32_t first = 0; first < entries.count; first += SL_ENTRIES_PER_MASK) {
        /* This loop has no branch to mispredict. It also lets through the actors of a neighbouring
         * tile whose cell has the same place in that tile. */
        uint64_t candidates = 0;
        for (uint32_t i = sl_min_u32(entries.count, first + SL_ENTRIES_PER_MASK); i-- > first;) {
            int32_t x = entries.cells[i].x >> tile->coarseness;
            int32_t y = entries.cells[i].y >> tile->coarseness;
            candidates = 2 * candidates + ((cells[sl_cell_patch(x, y)] >> sl_cell_bit(x, y) & 1) |
                                           sl_entry_is_large(entries.traits[i]));
        }
        for (; candidates != 0; candidates &= candidates - 1) {
            mark_if_body_changed(tile, &entries, first + sl_lowest_bit(candidates));
        }
    }
}

void sl_mark_actors(const sl_rules *rules, const sl_coverage_changes *changes, uint64_t *marked)
{
    const sl_spatial_index *index = rules->index;
    uint32_t columns = rules->counters->senses[changes->sense].columns;
    const changed_tile tile = {changes,
                               rules->senses[changes->sense].coarseness,
                               {(int32_t)(changes->tile_index % columns << SL_TILE_SHIFT),
                                (int32_t)(changes->tile_index / columns << SL_TILE_SHIFT)},
                               marked};
    int32_t side = SL_TILE_SIDE << tile.coarseness;
    int32_t left = tile.origin.x << tile.coarseness;
    int32_t top = tile.origin.y << tile.coarseness;
    sightline_rect buckets = sl_rect_coarsened(
        sl_grid_around(&rules->grid, (sightline_rect){left, top, left + side - 1, top + side - 1},
                       index->extent),
        SL_BUCKET_SHIFT);
    for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
        for (int32_t column = buckets.x0; column <= buckets.x1; column++) {
            const sl_spatial_tile *spatial_tile = sl_spatial_tile_of(index, column, row);
            int32_t extent = spatial_tile->summary.extent;
            sightline_rect cells = {column * SL_BUCKET_SIDE - extent, row * SL_BUCKET_SIDE - extent,
                                    (column + 1) * SL_BUCKET_SIDE - 1 + extent,
                                    (row + 1) * SL_BUCKET_SIDE - 1 + extent};
            if (spatial_tile->buckets && meets_changed_patch(&tile, within_tile(&tile, cells)) &&
                spatial_tile->buckets[sl_bucket_in_tile(column, row)].count > 0) {
                mark_in_bucket(&tile, &spatial_tile->buckets[sl_bucket_in_tile(column, row)]);
            }
        }
    }
}

void sl_mark_ray_targets(const sl_rules *rules, uint32_t page, bool all, uint64_t *marked)
{
    const sl_spatial_index *index = rules->index;
    int32_t margin = rules->footprints->widest + rules->coarse_slack + index->extent;
    sl_scan scan = sl_scan_page(index->actors->ray_targets, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sl_cell16 cell = rules->frame->cell[slot];
        if (all || (cell.x >= 0 && sl_spatial_changed_near(index, cell, margin))) {
            sl_bitset_add(marked, slot);
        }
    }
}
