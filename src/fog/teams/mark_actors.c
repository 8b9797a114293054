/* Walks the spatial grids' lists under the changed patches, and marks the actors there. */
#include "fog/teams/mark_actors.h"

#include "base/atomic_bitset.h"

/* Converts a rectangle of a sense's cells to the finest cells, adds a margin, and clips it. */
static sightline_rect to_finest_cells(const sl_grid *grid, sightline_rect rect, uint32_t coarseness,
                                      int32_t margin)
{
    return (sightline_rect){sl_max_i32((rect.x0 << coarseness) - margin, 0),
                            sl_max_i32((rect.y0 << coarseness) - margin, 0),
                            sl_min_i32(((rect.x1 + 1) << coarseness) + margin, grid->width) - 1,
                            sl_min_i32(((rect.y1 + 1) << coarseness) + margin, grid->height) - 1};
}

/* Holds a position in each of several buckets' lists, with the changed cells of the patch over that
 * bucket. All the lists advance together, so that their cache misses overlap. */
typedef struct list_cursors {
    uint32_t slots[SL_TILE_PATCHES];
    uint64_t cells[SL_TILE_PATCHES];
    size_t count;
} list_cursors;

static void walk_lists(const sl_mark_ctx *ctx, const sightline_sense *sense, list_cursors *cursors)
{
    const uint32_t coarseness = sense->coarseness;
    while (cursors->count > 0) {
        size_t remaining = 0;
        for (size_t i = 0; i < cursors->count; i++) {
            SL_PREFETCH(&ctx->actors->hot[cursors->slots[i]]);
            SL_PREFETCH(&ctx->spatial_grid->links[cursors->slots[i]]);
        }
        for (size_t i = 0; i < cursors->count; i++) {
            uint32_t slot = cursors->slots[i];
            const sl_actor_hot *actor = &ctx->actors->hot[slot];
            uint64_t cell = sl_bit(sl_cell_bit(actor->x >> coarseness, actor->y >> coarseness));
            if ((cursors->cells[i] & cell) != 0 && (actor->kinds & sense->finds) != 0) {
                sl_atomic_bitset_add(ctx->marked, slot);
            }
            cursors->cells[remaining] = cursors->cells[i];
            cursors->slots[remaining] = sl_spatial_next(ctx->spatial_grid, slot);
            remaining += cursors->slots[remaining] != SL_NO_SLOT;
        }
        cursors->count = remaining;
    }
}

static void add_lists_under_patch(const sl_mark_ctx *ctx, const sightline_sense *sense, int32_t x,
                                  int32_t y, uint64_t cells, list_cursors *cursors)
{
    uint32_t coarseness = sense->coarseness;
    sightline_rect buckets = sl_rect_coarsened(
        to_finest_cells(&ctx->actors->grid, (sightline_rect){x, y, x + 7, y + 7}, coarseness, 0),
        SL_BUCKET_SHIFT);
    for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
        for (int32_t column = buckets.x0; column <= buckets.x1; column++) {
            sightline_rect bucket_cells = {column * 8, row * 8, column * 8 + 7, row * 8 + 7};
            if (coarseness > 0 &&
                (cells & sl_patch_within(x, y, sl_rect_coarsened(bucket_cells, coarseness))) == 0) {
                continue;
            }
            SL_ASSERT(cursors->count < SL_TILE_PATCHES);
            cursors->slots[cursors->count] =
                sl_spatial_first(ctx->spatial_grid, (uint32_t)column, (uint32_t)row);
            cursors->cells[cursors->count] = cells;
            cursors->count += cursors->slots[cursors->count] != SL_NO_SLOT;
            if (cursors->count == SL_TILE_PATCHES) {
                walk_lists(ctx, sense, cursors);
            }
        }
    }
}

static bool body_meets_changes(const sl_coverage_changes *changes, sightline_rect tile_rect,
                               sightline_rect body)
{
    int32_t right = sl_min_i32(body.x1, tile_rect.x1);
    int32_t bottom = sl_min_i32(body.y1, tile_rect.y1);
    for (int32_t y = sl_max_i32(body.y0, tile_rect.y0) & ~7; y <= bottom; y += 8) {
        for (int32_t x = sl_max_i32(body.x0, tile_rect.x0) & ~7; x <= right; x += 8) {
            if (changes->cells[sl_cell_patch(x, y)] & sl_patch_within(x, y, body)) {
                return true;
            }
        }
    }
    return false;
}

static void mark_large_actors(const sl_mark_ctx *ctx, uint32_t coarseness,
                              const sl_coverage_changes *changes, sightline_rect tile_rect)
{
    const sl_grid *grid = &ctx->actors->grid;
    sightline_rect buckets = sl_rect_coarsened(
        to_finest_cells(grid, tile_rect, coarseness, SIGHTLINE_MAX_ACTOR_SIDE / 2),
        SL_LARGE_BUCKET_SHIFT);
    for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
        for (int32_t column = buckets.x0; column <= buckets.x1; column++) {
            uint32_t slot =
                sl_spatial_first(ctx->large_spatial_grid, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(ctx->large_spatial_grid, slot)) {
                sightline_rect body = sl_body_rect(&ctx->actors->next[slot], grid);
                if (body_meets_changes(changes, tile_rect, sl_rect_coarsened(body, coarseness))) {
                    sl_atomic_bitset_add(ctx->marked, slot);
                }
            }
        }
    }
}

void sl_mark_actors(const sl_mark_ctx *ctx, const sl_sense_grid *grid, const sightline_sense *sense,
                    const sl_coverage_changes *changes)
{
    int32_t x = (int32_t)(changes->tile_index % grid->columns << SL_TILE_SHIFT);
    int32_t y = (int32_t)(changes->tile_index / grid->columns << SL_TILE_SHIFT);
    list_cursors cursors;
    cursors.count = 0;
    for (uint64_t patches = changes->patches; patches != 0; patches &= patches - 1) {
        uint32_t patch = sl_lowest_bit(patches);
        add_lists_under_patch(ctx, sense, x + (int32_t)(patch % 8 * 8),
                              y + (int32_t)(patch / 8 * 8), changes->cells[patch], &cursors);
    }
    walk_lists(ctx, sense, &cursors);
    if (ctx->large_spatial_grid->heads) {
        mark_large_actors(ctx, sense->coarseness, changes, (sightline_rect){x, y, x + 63, y + 63});
    }
}
