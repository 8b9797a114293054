/* Marks the footprints that terrain edits could change. It may mark too many, which costs only
 * time. If the edits are near little of the map, the search goes through the spatial index around
 * them. Otherwise it tests every slot, in parallel. */
#include "footprints/dirty.h"
#include "platform/atomic.h"
#include "spatial/search.h"

/* With several edits, a bitmap of the edited squares of 8 x 8 cells first rules out most
 * footprints. With very many, the bitmap alone decides, so the cost is never edits times
 * footprints. */
enum { MIN_EDITS_FOR_BITMAP = 6, MIN_EDITS_FOR_BITMAP_ONLY = 64, SQUARE_SHIFT = 3 };

/* The local search is used if it visits at most this fraction of the map. */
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
} search_ctx;

/* Returns the bits of one word of a bitmap row that lie in the columns `first` to `last`. */
static uint64_t bits_between(int32_t word, int32_t first, int32_t last)
{
    return UINT64_MAX << sl_max_i32(first - word * 64, 0) &
           UINT64_MAX >> sl_max_i32(word * 64 + 63 - last, 0);
}

static sightline_rect squares_of(sightline_rect cells)
{
    return (sightline_rect){cells.x0 >> SQUARE_SHIFT, cells.y0 >> SQUARE_SHIFT,
                            cells.x1 >> SQUARE_SHIFT, cells.y1 >> SQUARE_SHIFT};
}

/* Sets the bits of the edited squares, or clears them again. */
static void write_bitmap(const search_ctx *ctx, bool edited)
{
    for (size_t i = 0; i < ctx->edit_count; i++) {
        sightline_rect squares = squares_of(ctx->edits[i].rect);
        for (int32_t row = squares.y0; row <= squares.y1; row++) {
            uint64_t *words = &ctx->dirty->edited_squares[(size_t)row * ctx->words_per_row];
            for (int32_t word = squares.x0 / 64; word <= squares.x1 / 64; word++) {
                words[word] = edited ? words[word] | bits_between(word, squares.x0, squares.x1) : 0;
            }
        }
    }
}

static bool window_meets_bitmap(const search_ctx *ctx, const sl_footprint *footprint,
                                uint32_t coarseness)
{
    const sl_grid *grid = &ctx->store->actors->grid;
    int32_t radius = footprint->side / 2;
    sightline_rect squares = squares_of(
        (sightline_rect){sl_max_i32(footprint->x - radius, 0) << coarseness,
                         sl_max_i32(footprint->y - radius, 0) << coarseness,
                         sl_min_i32((footprint->x + radius + 1) << coarseness, grid->width) - 1,
                         sl_min_i32((footprint->y + radius + 1) << coarseness, grid->height) - 1});
    uint64_t found = 0;
    for (int32_t word = squares.x0 / 64; word <= squares.x1 / 64; word++) {
        uint64_t column = 0;
        for (int32_t row = squares.y0; row <= squares.y1; row++) {
            column |= ctx->dirty->edited_squares[(size_t)row * ctx->words_per_row + (size_t)word];
        }
        found |= column & bits_between(word, squares.x0, squares.x1);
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
    const sl_fov_params *fov = &ctx->store->fov[sl_sense_of_id(footprint->counters_id)];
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

static inline void mark_if_affected(const search_ctx *ctx, uint32_t slot, sl_dirty_cost *cost)
{
    const sl_footprints *store = ctx->store;
    if (is_affected(ctx, &store->by_slot[slot]) && !sl_bitset_has(ctx->dirty->slots, slot) &&
        (store->actors->next.hot[slot].flags & SL_FLYING) == 0) {
        sl_dirty_mark(ctx->dirty, store, slot, cost);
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

/* Returns whether searching the buckets near the edits is cheaper than testing every slot. */
static bool prefers_local_search(const search_ctx *ctx, int32_t widest)
{
    const sl_actors *actors = ctx->store->actors;
    uint64_t max_cells =
        (uint64_t)actors->grid.width * (uint64_t)actors->grid.height / LOCAL_SEARCH_DIVISOR;
    uint64_t cells = 0;
    for (size_t i = 0; i < ctx->edit_count && cells <= max_cells; i++) {
        sightline_rect near =
            sl_grid_around(&actors->grid, ctx->edits[i].rect, widest + SL_BUCKET_SIDE / 2);
        cells += (uint64_t)(near.x1 - near.x0 + 1) * (uint64_t)(near.y1 - near.y0 + 1);
    }
    return cells <= max_cells && cells >> 2 * SL_BUCKET_SHIFT < actors->slots;
}

static bool search_bucket(void *context, const sl_bucket *bucket)
{
    const search_ctx *ctx = context;
    sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t i = 0; i < entries.count; i++) {
        mark_if_affected(ctx, entries.slots[i], &ctx->dirty->cost);
    }
    return true;
}

static void search_locally(search_ctx *ctx, const sl_spatial_index *index, int32_t widest)
{
    const sl_actors *actors = ctx->store->actors;
    for (size_t i = 0; i < ctx->edit_count; i++) {
        sl_search search = {.cells = sl_grid_around(&actors->grid, ctx->edits[i].rect, MARGIN),
                            .widest = widest,
                            .teams = UINT64_MAX};
        sl_search_buckets(index, &search, search_bucket, ctx);
    }
    /* The index holds no sources of the other senses, so every source is tested. */
    sl_scan scan = sl_scan_all(actors->sources, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        mark_if_affected(ctx, slot, &ctx->dirty->cost);
    }
}

sightline_status sl_dirty_mark_edited(sl_dirty_footprints *dirty, const sl_footprints *store,
                                      const sl_spatial_index *index, sl_dispatcher *dispatcher,
                                      const sl_edit *edits, size_t edit_count)
{
    const sl_actors *actors = store->actors;
    if (edit_count == 0 || actors->slots == 0) {
        return SIGHTLINE_OK;
    }
    sightline_rect whole_map =
        squares_of((sightline_rect){0, 0, actors->grid.width, actors->grid.height});
    search_ctx ctx = {dirty, store, edits, edit_count, (uint32_t)whole_map.x1 / 64 + 1};
    if (edit_count >= MIN_EDITS_FOR_BITMAP) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_GRIDS,
                             ((size_t)whole_map.y1 + 1) * ctx.words_per_row, sizeof(uint64_t),
                             &dirty->edited_squares));
        write_bitmap(&ctx, true);
    }
    int32_t widest = store->widest;
    if (prefers_local_search(&ctx, widest)) {
        search_locally(&ctx, index, widest);
    } else {
        uint32_t words = (uint32_t)sl_words_for(actors->slots);
        (void)sl_parallel_for(dispatcher, "find viewers of edits", words,
                              sl_grain_for(dispatcher, words, actors->slots, SLOTS_PER_JOB),
                              search_job, &ctx);
    }
    if (edit_count >= MIN_EDITS_FOR_BITMAP) {
        write_bitmap(&ctx, false);
    }
    return SIGHTLINE_OK;
}
