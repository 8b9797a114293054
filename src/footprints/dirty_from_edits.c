/* Finds the footprints that an edit of the terrain can reach. */
#include "footprints/dirty.h"
#include "platform/atomic.h"
#include "spatial/spatial_grid.h"

#include <string.h>

/* From MANY edits on, a bitmap of the edited patches rules out most footprints first. From
 * TOO_MANY on it alone decides, so the cost is never edits times footprints. */
enum { MANY = 6, TOO_MANY = 64, LOCAL_SHARE = 8 };

enum { SLOTS_PER_JOB = 6400 };

/* The terrain model interpolates between cells that lie just outside the disc. */
enum { MARGIN = 2 };

typedef struct search {
    sl_dirty_footprints *stale;
    const sl_footprints *store;
    const sl_edit *edits;
    size_t count;
    uint32_t row_words, columns;
} search;

/* The bits of one word of a row that lie between two columns. */
static uint64_t bits_between(int32_t word, int32_t first, int32_t last)
{
    return UINT64_MAX << sl_max_i32(first - word * 64, 0) &
           UINT64_MAX >> sl_max_i32(word * 64 + 63 - last, 0);
}

static sightline_rect patches_of(sightline_rect cells)
{
    return (sightline_rect){cells.x0 >> SL_BUCKET_SHIFT, cells.y0 >> SL_BUCKET_SHIFT,
                            cells.x1 >> SL_BUCKET_SHIFT, cells.y1 >> SL_BUCKET_SHIFT};
}

static void paint(const search *work, bool edited)
{
    for (size_t i = 0; i < work->count; i++) {
        sightline_rect patches = patches_of(work->edits[i].rect);
        for (int32_t row = patches.y0; row <= patches.y1; row++) {
            uint64_t *words = &work->stale->edited[(size_t)row * work->row_words];
            for (int32_t word = patches.x0 / 64; word <= patches.x1 / 64; word++) {
                words[word] = edited ? words[word] | bits_between(word, patches.x0, patches.x1) : 0;
            }
        }
    }
}

static bool window_is_painted(const search *work, const sl_footprint *footprint,
                              uint32_t coarseness)
{
    const sl_grid *grid = &work->store->actors->grid;
    int32_t radius = footprint->side / 2;
    sightline_rect patches = patches_of(
        (sightline_rect){sl_max_i32(footprint->x - radius, 0) << coarseness,
                         sl_max_i32(footprint->y - radius, 0) << coarseness,
                         sl_min_i32((footprint->x + radius + 1) << coarseness, grid->width) - 1,
                         sl_min_i32((footprint->y + radius + 1) << coarseness, grid->height) - 1});
    uint64_t found = 0;
    for (int32_t word = patches.x0 / 64; word <= patches.x1 / 64; word++) {
        uint64_t column = 0;
        for (int32_t row = patches.y0; row <= patches.y1; row++) {
            column |= work->stale->edited[(size_t)row * work->row_words + (size_t)word];
        }
        found |= column & bits_between(word, patches.x0, patches.x1);
    }
    return found != 0;
}

static int32_t gap(int32_t at, int32_t first, int32_t last)
{
    return sl_max_i32(sl_max_i32(first - at, at - last), 0);
}

static bool disc_meets(const sl_footprint *footprint, sightline_rect rect, uint32_t coarseness)
{
    int32_t radius = footprint->side / 2;
    int32_t dx = gap(footprint->x, rect.x0 >> coarseness, rect.x1 >> coarseness);
    int32_t dy = gap(footprint->y, rect.y0 >> coarseness, rect.y1 >> coarseness);
    return sl_max_i32(dx, dy) <= radius &&
           dx * dx + dy * dy < (radius + MARGIN) * (radius + MARGIN);
}

static bool is_reached(const search *work, const sl_footprint *footprint)
{
    const sl_fov_params *fov = &work->store->fov[sl_unpack_sense(footprint->team_sense)];
    if (footprint->side == 0 || fov->model == SIGHTLINE_MODEL_RANGE ||
        (work->count >= MANY && !window_is_painted(work, footprint, fov->coarseness))) {
        return false;
    }
    bool reached = work->count >= TOO_MANY;
    for (size_t i = 0; i < work->count && !reached; i++) {
        reached = disc_meets(footprint, work->edits[i].rect, fov->coarseness);
    }
    return reached;
}

/* The columns that terrain can change. */
static uint32_t obstructed_columns(const sl_footprints *store)
{
    uint32_t columns = store->in_use.columns;
    for (uint32_t sense = 1; sense < SIGHTLINE_MAX_SENSES; sense++) {
        columns &= ~((uint32_t)(store->fov[sense].model == SIGHTLINE_MODEL_RANGE) << sense);
    }
    return columns;
}

static inline void try_slot(const search *work, uint32_t slot, sl_dirty_cost *load)
{
    const sl_footprints *store = work->store;
    for (uint32_t columns = work->columns; columns != 0; columns &= columns - 1) {
        if (is_reached(work, &store->columns[sl_lowest_bit(columns)][slot]) &&
            !sl_bitset_has(work->stale->slots, slot) &&
            (store->actors->next[slot].flags & SL_FLYING) == 0) {
            sl_dirty_mark(work->stale, store, slot, load);
        }
    }
}

static sightline_status search_job(void *context, sl_job job)
{
    const search *work = context;
    uint32_t slots = work->store->actors->slots;
    sl_range words = job.range;
    sl_dirty_cost load = {0};
    for (uint32_t slot = words.begin * 64; slot < sl_min_u32(words.end * 64, slots); slot++) {
        try_slot(work, slot, &load);
    }
    /* Relaxed sums: the end of the round orders them. */
    ck_pr_add_32(&work->stale->cost.count, load.count);
    ck_pr_add_64(&work->stale->cost.reach, load.reach);
    return SIGHTLINE_OK;
}

/* The patches in which an actor may stand that can see the edit. */
static sightline_rect patches_near(const search *work, const sl_edit *edit)
{
    const sl_footprints *store = work->store;
    int32_t reach = 0;
    for (uint32_t columns = work->columns; columns != 0; columns &= columns - 1) {
        uint32_t sense = sl_lowest_bit(columns);
        reach = sl_max_i32(reach, (sl_footprints_max_radius(store, sense) + 1)
                                      << store->fov[sense].coarseness);
    }
    return patches_of(
        (sightline_rect){sl_max_i32(edit->rect.x0 - reach, 0), sl_max_i32(edit->rect.y0 - reach, 0),
                         sl_min_i32(edit->rect.x1 + reach, store->actors->grid.width - 1),
                         sl_min_i32(edit->rect.y1 + reach, store->actors->grid.height - 1)});
}

/* Whether so little of the map is near an edit that following its lists beats reading every slot.
 */
static bool is_local(const search *work, const sl_spatial_grid *places)
{
    uint64_t most = (uint64_t)places->columns * places->rows / LOCAL_SHARE;
    uint64_t patches = 0;
    for (size_t i = 0; i < work->count && patches <= most; i++) {
        sightline_rect near = patches_near(work, &work->edits[i]);
        patches += (uint64_t)(near.x1 - near.x0 + 1) * (uint64_t)(near.y1 - near.y0 + 1);
    }
    return patches <= most && patches < work->store->actors->slots;
}

static void search_locally(const search *work, const sl_spatial_grid *places)
{
    for (size_t i = 0; i < work->count; i++) {
        sightline_rect near = patches_near(work, &work->edits[i]);
        for (uint32_t row = (uint32_t)near.y0; row <= (uint32_t)near.y1; row++) {
            for (uint32_t column = (uint32_t)near.x0; column <= (uint32_t)near.x1; column++) {
                uint32_t slot = sl_spatial_first(places, column, row);
                for (; slot != SL_NO_SLOT; slot = sl_spatial_next(places, slot)) {
                    try_slot(work, slot, &work->stale->cost);
                }
            }
        }
    }
    /* Sources are in no list. */
    sl_scan scan = sl_scan_all(work->store->actors->sources, work->store->actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        try_slot(work, slot, &work->stale->cost);
    }
}

sightline_status sl_dirty_mark_edited(sl_dirty_footprints *stale, const sl_footprints *store,
                                      const sl_spatial_grid *places, sl_dispatcher *dispatcher,
                                      const sl_edit *edits, size_t count)
{
    const sl_actors *actors = store->actors;
    if (count == 0 || actors->slots == 0) {
        return SIGHTLINE_OK;
    }
    sightline_rect all =
        patches_of((sightline_rect){0, 0, actors->grid.width, actors->grid.height});
    search work = {
        stale, store, edits, count, (uint32_t)all.x1 / 64 + 1, obstructed_columns(store)};
    if (count >= MANY) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_GRIDS, ((size_t)all.y1 + 1) * work.row_words,
                             sizeof(uint64_t), &stale->edited));
        paint(&work, true);
    }
    if (is_local(&work, places)) {
        search_locally(&work, places);
    } else {
        uint32_t words = (uint32_t)sl_words_for(actors->slots);
        sl_parallel_for(dispatcher, words,
                        sl_grain_for(dispatcher, words, actors->slots, SLOTS_PER_JOB), search_job,
                        &work);
    }
    if (count >= MANY) {
        paint(&work, false);
    }
    return SIGHTLINE_OK;
}
