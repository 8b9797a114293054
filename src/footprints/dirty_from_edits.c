/* Marks the footprints that terrain edits could change. It may mark too many, which costs only
 * time. If the edits are near little of the map, the search goes through the spatial grid around
 * them. Otherwise it tests every slot, in parallel. */
#include "footprints/dirty.h"
#include "platform/atomic.h"
#include "spatial/spatial_grid.h"

#include <string.h>

/* With several edits, a bitmap of the edited buckets of the spatial grid first rules out most
 * footprints. With very many, the bitmap alone decides, so the cost is never edits times
 * footprints. */
enum { MIN_EDITS_FOR_BITMAP = 6, MIN_EDITS_FOR_BITMAP_ONLY = 64 };

/* The local search is used if it visits at most this fraction of the buckets. */
enum { LOCAL_SEARCH_DIVISOR = 8 };

enum { SLOTS_PER_JOB = 6400 };

/* The terrain model interpolates between cells that lie just outside the disc. */
enum { MARGIN = 2 };

typedef struct search_ctx {
    sl_dirty_footprints *dirty;
    const sl_footprints *store;
    const sl_edit *edits;
    size_t edit_count;
    uint32_t words_per_row; /* One row of the bitmap has this many words. */
    uint32_t column_mask;   /* Only these columns of the store are tested. */
} search_ctx;

/* Returns the bits of one word of a bitmap row that lie in the columns `first` to `last`. */
static uint64_t bits_between(int32_t word, int32_t first, int32_t last)
{
    return UINT64_MAX << sl_max_i32(first - word * 64, 0) &
           UINT64_MAX >> sl_max_i32(word * 64 + 63 - last, 0);
}

static sightline_rect buckets_of(sightline_rect cells)
{
    return (sightline_rect){cells.x0 >> SL_BUCKET_SHIFT, cells.y0 >> SL_BUCKET_SHIFT,
                            cells.x1 >> SL_BUCKET_SHIFT, cells.y1 >> SL_BUCKET_SHIFT};
}

/* Sets the bits of the edited buckets, or clears them again. */
static void write_bitmap(const search_ctx *ctx, bool edited)
{
    for (size_t i = 0; i < ctx->edit_count; i++) {
        sightline_rect buckets = buckets_of(ctx->edits[i].rect);
        for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
            uint64_t *words = &ctx->dirty->edited_buckets[(size_t)row * ctx->words_per_row];
            for (int32_t word = buckets.x0 / 64; word <= buckets.x1 / 64; word++) {
                words[word] = edited ? words[word] | bits_between(word, buckets.x0, buckets.x1) : 0;
            }
        }
    }
}

static bool window_meets_bitmap(const search_ctx *ctx, const sl_footprint *footprint,
                                uint32_t coarseness)
{
    const sl_grid *grid = &ctx->store->actors->grid;
    int32_t radius = footprint->side / 2;
    sightline_rect buckets = buckets_of(
        (sightline_rect){sl_max_i32(footprint->x - radius, 0) << coarseness,
                         sl_max_i32(footprint->y - radius, 0) << coarseness,
                         sl_min_i32((footprint->x + radius + 1) << coarseness, grid->width) - 1,
                         sl_min_i32((footprint->y + radius + 1) << coarseness, grid->height) - 1});
    uint64_t found = 0;
    for (int32_t word = buckets.x0 / 64; word <= buckets.x1 / 64; word++) {
        uint64_t column = 0;
        for (int32_t row = buckets.y0; row <= buckets.y1; row++) {
            column |= ctx->dirty->edited_buckets[(size_t)row * ctx->words_per_row + (size_t)word];
        }
        found |= column & bits_between(word, buckets.x0, buckets.x1);
    }
    return found != 0;
}

static int32_t distance_to_range(int32_t at, int32_t first, int32_t last)
{
    return sl_max_i32(sl_max_i32(first - at, at - last), 0);
}

static bool disc_meets_rect(const sl_footprint *footprint, sightline_rect rect, uint32_t coarseness)
{
    int32_t radius = footprint->side / 2;
    int32_t dx = distance_to_range(footprint->x, rect.x0 >> coarseness, rect.x1 >> coarseness);
    int32_t dy = distance_to_range(footprint->y, rect.y0 >> coarseness, rect.y1 >> coarseness);
    return sl_max_i32(dx, dy) <= radius &&
           dx * dx + dy * dy < (radius + MARGIN) * (radius + MARGIN);
}

static bool is_affected(const search_ctx *ctx, const sl_footprint *footprint)
{
    const sl_fov_params *fov = &ctx->store->fov[sl_unpack_sense(footprint->team_sense)];
    if (footprint->side == 0 || fov->model == SIGHTLINE_MODEL_RANGE ||
        (ctx->edit_count >= MIN_EDITS_FOR_BITMAP &&
         !window_meets_bitmap(ctx, footprint, fov->coarseness))) {
        return false;
    }
    bool affected = ctx->edit_count >= MIN_EDITS_FOR_BITMAP_ONLY;
    for (size_t i = 0; i < ctx->edit_count && !affected; i++) {
        affected = disc_meets_rect(footprint, ctx->edits[i].rect, fov->coarseness);
    }
    return affected;
}

static uint32_t columns_that_terrain_affects(const sl_footprints *store)
{
    uint32_t columns = store->in_use.columns;
    for (uint32_t sense = 1; sense < SIGHTLINE_MAX_SENSES; sense++) {
        columns &= ~((uint32_t)(store->fov[sense].model == SIGHTLINE_MODEL_RANGE) << sense);
    }
    return columns;
}

static inline void mark_if_affected(const search_ctx *ctx, uint32_t slot, sl_dirty_cost *cost)
{
    const sl_footprints *store = ctx->store;
    for (uint32_t columns = ctx->column_mask; columns != 0; columns &= columns - 1) {
        if (is_affected(ctx, &store->columns[sl_lowest_bit(columns)][slot]) &&
            !sl_bitset_has(ctx->dirty->slots, slot) &&
            (store->actors->next[slot].flags & SL_FLYING) == 0) {
            sl_dirty_mark(ctx->dirty, store, slot, cost);
        }
    }
}

static sightline_status search_job(void *context, sl_job job)
{
    const search_ctx *ctx = context;
    uint32_t slots = ctx->store->actors->slots;
    sl_range words = job.range;
    sl_dirty_cost cost = {0};
    for (uint32_t slot = words.begin * 64; slot < sl_min_u32(words.end * 64, slots); slot++) {
        mark_if_affected(ctx, slot, &cost);
    }
    /* These sums are relaxed, because the join of the parallel-for orders them. */
    ck_pr_add_32(&ctx->dirty->cost.count, cost.count);
    ck_pr_add_64(&ctx->dirty->cost.reach, cost.reach);
    return SIGHTLINE_OK;
}

/* Returns the buckets from which an actor could see the edit. */
static sightline_rect buckets_near(const search_ctx *ctx, const sl_edit *edit)
{
    const sl_footprints *store = ctx->store;
    int32_t reach = 0;
    for (uint32_t columns = ctx->column_mask; columns != 0; columns &= columns - 1) {
        uint32_t sense = sl_lowest_bit(columns);
        reach = sl_max_i32(reach, (sl_footprints_max_radius(store, sense) + 1)
                                      << store->fov[sense].coarseness);
    }
    return buckets_of(
        (sightline_rect){sl_max_i32(edit->rect.x0 - reach, 0), sl_max_i32(edit->rect.y0 - reach, 0),
                         sl_min_i32(edit->rect.x1 + reach, store->actors->grid.width - 1),
                         sl_min_i32(edit->rect.y1 + reach, store->actors->grid.height - 1)});
}

/* Returns whether searching the buckets near the edits is cheaper than testing every slot. */
static bool prefers_local_search(const search_ctx *ctx, const sl_spatial_grid *spatial_grid)
{
    uint64_t max_buckets =
        (uint64_t)spatial_grid->columns * spatial_grid->rows / LOCAL_SEARCH_DIVISOR;
    uint64_t buckets = 0;
    for (size_t i = 0; i < ctx->edit_count && buckets <= max_buckets; i++) {
        sightline_rect near = buckets_near(ctx, &ctx->edits[i]);
        buckets += (uint64_t)(near.x1 - near.x0 + 1) * (uint64_t)(near.y1 - near.y0 + 1);
    }
    return buckets <= max_buckets && buckets < ctx->store->actors->slots;
}

static void search_locally(const search_ctx *ctx, const sl_spatial_grid *spatial_grid)
{
    for (size_t i = 0; i < ctx->edit_count; i++) {
        sightline_rect near = buckets_near(ctx, &ctx->edits[i]);
        for (uint32_t row = (uint32_t)near.y0; row <= (uint32_t)near.y1; row++) {
            for (uint32_t column = (uint32_t)near.x0; column <= (uint32_t)near.x1; column++) {
                uint32_t slot = sl_spatial_first(spatial_grid, column, row);
                for (; slot != SL_NO_SLOT; slot = sl_spatial_next(spatial_grid, slot)) {
                    mark_if_affected(ctx, slot, &ctx->dirty->cost);
                }
            }
        }
    }
    /* The spatial grid holds no sources, so every source is tested. */
    sl_scan scan = sl_scan_all(ctx->store->actors->sources, ctx->store->actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        mark_if_affected(ctx, slot, &ctx->dirty->cost);
    }
}

sightline_status sl_dirty_mark_edited(sl_dirty_footprints *dirty, const sl_footprints *store,
                                      const sl_spatial_grid *spatial_grid,
                                      sl_dispatcher *dispatcher, const sl_edit *edits,
                                      size_t edit_count)
{
    const sl_actors *actors = store->actors;
    if (edit_count == 0 || actors->slots == 0) {
        return SIGHTLINE_OK;
    }
    sightline_rect whole_map =
        buckets_of((sightline_rect){0, 0, actors->grid.width, actors->grid.height});
    search_ctx ctx = {dirty,
                      store,
                      edits,
                      edit_count,
                      (uint32_t)whole_map.x1 / 64 + 1,
                      columns_that_terrain_affects(store)};
    if (edit_count >= MIN_EDITS_FOR_BITMAP) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_GRIDS,
                             ((size_t)whole_map.y1 + 1) * ctx.words_per_row, sizeof(uint64_t),
                             &dirty->edited_buckets));
        write_bitmap(&ctx, true);
    }
    if (prefers_local_search(&ctx, spatial_grid)) {
        search_locally(&ctx, spatial_grid);
    } else {
        uint32_t words = (uint32_t)sl_words_for(actors->slots);
        (void)sl_parallel_for(dispatcher, words,
                              sl_grain_for(dispatcher, words, actors->slots, SLOTS_PER_JOB),
                              search_job, &ctx);
    }
    if (edit_count >= MIN_EDITS_FOR_BITMAP) {
        write_bitmap(&ctx, false);
    }
    return SIGHTLINE_OK;
}
