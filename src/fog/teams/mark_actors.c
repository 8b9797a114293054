/* Searches the buckets under the changed patches of a tile, and marks the actors there. */
#include "fog/teams/mark_actors.h"

#include "base/atomic_bitset.h"
#include "spatial/search.h"

/* The changed cells are dilated by at most this many cells. In a bucket with larger bodies, every
 * entry is tested. */
enum { MAX_DILATION = 2 };

/* The buckets of a tile are prefetched this many at a time. */
enum { BUCKET_BATCH = 36 };

typedef struct changed_tile {
    const sl_coverage_changes *changes;
    uint32_t coarseness;
    sightline_cell origin; /* This is the tile's first cell, in the sense's grid. */
    uint64_t *marked;
    /* `near_changes` is the changed cells, dilated by `extent`. If a body of up to that extent has
     * a changed cell, its own cell is among them, after clamping to the tile. */
    int32_t extent;
    uint64_t near_changes[SL_TILE_PATCHES];
} changed_tile;

/* Dilates a tile's cells by one: it adds the eight neighbours of each. */
static void dilate(uint64_t patches[SL_TILE_PATCHES])
{
    const uint64_t west = UINT64_C(0x0101010101010101);
    const uint64_t east = west << 7;
    /* This has a blank row of patches above the tile, and one below it. */
    uint64_t wide[SL_TILE_PATCHES + 16] = {0};
    for (size_t i = 0; i < SL_TILE_PATCHES; i++) {
        wide[8 + i] = patches[i] | (patches[i] & ~east) << 1 | (patches[i] & ~west) >> 1 |
                      (i % 8 > 0 ? (patches[i - 1] & east) >> 7 : 0) |
                      (i % 8 < 7 ? (patches[i + 1] & west) << 7 : 0);
    }
    for (size_t i = 0; i < SL_TILE_PATCHES; i++) {
        patches[i] =
            wide[8 + i] | wide[8 + i] << 8 | wide[8 + i] >> 8 | wide[i] >> 56 | wide[16 + i] << 56;
    }
}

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
    /* If no body is large, the traits are not read, which saves a cache miss. */
    uint32_t traits = tile->extent > 0 ? entries->traits[i] : SL_ENTRY_ONE_CELL;
    sightline_rect body = within_tile(tile, sl_entry_body(entries->cells[i], traits));
    if (meets_changed_patch(tile, body) && meets_changed_cell(tile, body)) {
        sl_atomic_bitset_add(tile->marked, entries->slots[i]);
    }
}

/* Returns a mask of the entries from `first` on whose cell is near a change. If the bucket is not
 * `inside` the tile, their cells are clamped to it. The loop has no branch to mispredict. */
SL_INLINE uint64_t find_candidates(const changed_tile *tile, const sl_entries *entries,
                                   uint32_t first, bool inside)
{
    uint64_t candidates = 0;
    for (uint32_t i = sl_min_u32(entries->count, first + SL_ENTRIES_PER_MASK); i-- > first;) {
        int32_t x = entries->cells[i].x;
        int32_t y = entries->cells[i].y;
        if (!inside) {
            x = sl_min_i32(sl_max_i32((x >> tile->coarseness) - tile->origin.x, 0),
                           SL_TILE_SIDE - 1);
            y = sl_min_i32(sl_max_i32((y >> tile->coarseness) - tile->origin.y, 0),
                           SL_TILE_SIDE - 1);
        }
        candidates =
            2 * candidates + (tile->near_changes[sl_cell_patch(x, y)] >> sl_cell_bit(x, y) & 1);
    }
    return candidates;
}

typedef struct bucket_batch {
    const sl_bucket *buckets[BUCKET_BATCH];
    uint64_t inside; /* These buckets lie in the tile, and the sense has the finest cells. */
    uint32_t count;
} bucket_batch;

static void mark_in_buckets(const changed_tile *tile, bucket_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        const sl_bucket *bucket = batch->buckets[i];
        for (uint32_t first = 0; first < sl_min_u32(bucket->count, SL_ENTRIES_PER_MASK);
             first += 16) {
            SL_PREFETCH(bucket->arrays + first);
        }
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        for (uint32_t first = 0; first < batch->buckets[i]->count; first += SL_ENTRIES_PER_MASK) {
            const sl_entries entries = sl_bucket_entries(batch->buckets[i]);
            uint64_t candidates = sl_low_bits(sl_min_u32(entries.count - first, 64));
            if (batch->buckets[i]->summary.extent <= tile->extent) {
                candidates = batch->inside >> i & 1 ? find_candidates(tile, &entries, first, true)
                                                    : find_candidates(tile, &entries, first, false);
            }
            for (; candidates != 0; candidates &= candidates - 1) {
                mark_if_body_changed(tile, &entries, first + sl_lowest_bit(candidates));
            }
        }
    }
    batch->count = 0;
    batch->inside = 0;
}

void sl_mark_actors(const sl_rules *rules, const sl_coverage_changes *changes, uint64_t *marked)
{
    const sl_spatial_index *index = rules->index;
    uint32_t columns = rules->counters->senses[changes->sense].columns;
    changed_tile tile;
    tile.changes = changes;
    tile.coarseness = rules->senses[changes->sense].coarseness;
    tile.origin = (sightline_cell){(int32_t)(changes->tile_index % columns << SL_TILE_SHIFT),
                                   (int32_t)(changes->tile_index / columns << SL_TILE_SHIFT)};
    tile.marked = marked;
    memcpy(tile.near_changes, changes->cells, sizeof tile.near_changes);
    for (tile.extent = 0; tile.extent < sl_min_i32(index->extent, MAX_DILATION << tile.coarseness);
         tile.extent += 1 << tile.coarseness) {
        dilate(tile.near_changes);
    }
    int32_t side = SL_TILE_SIDE << tile.coarseness;
    int32_t left = tile.origin.x << tile.coarseness;
    int32_t top = tile.origin.y << tile.coarseness;
    sightline_rect buckets = sl_rect_coarsened(
        sl_grid_around(&rules->grid, (sightline_rect){left, top, left + side - 1, top + side - 1},
                       index->extent),
        SL_BUCKET_SHIFT);
    bucket_batch batch;
    batch.count = 0;
    batch.inside = 0;
    for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
        for (int32_t column = buckets.x0; column <= buckets.x1; column++) {
            const sl_spatial_tile *spatial_tile = sl_spatial_tile_of(index, column, row);
            int32_t extent = spatial_tile->summary.extent;
            sightline_rect cells = {column * SL_BUCKET_SIDE - extent, row * SL_BUCKET_SIDE - extent,
                                    (column + 1) * SL_BUCKET_SIDE - 1 + extent,
                                    (row + 1) * SL_BUCKET_SIDE - 1 + extent};
            if (!spatial_tile->contents || !meets_changed_patch(&tile, within_tile(&tile, cells))) {
                continue;
            }
            batch.inside |= (uint64_t)(tile.coarseness == 0 &&
                                       spatial_tile == &index->tiles[changes->tile_index])
                            << batch.count;
            batch.buckets[batch.count] =
                &spatial_tile->contents->buckets[sl_bucket_in_tile(column, row)];
            SL_PREFETCH(batch.buckets[batch.count]);
            if (++batch.count == BUCKET_BATCH) {
                mark_in_buckets(&tile, &batch);
            }
        }
    }
    mark_in_buckets(&tile, &batch);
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
