/* Marks the footprints of changed viewers as dirty, and sorts the dirty footprints by bin. */
#include "footprints/dirty.h"

#include "footprints/viewer.h"

#include <string.h>

enum { MIN_BINS = 512, MAX_BINS = 32768, SLOTS_PER_BIN = 3, MAX_REGION_SHIFT = 4 };

enum { FOOTPRINTS_PER_JOB = 2000 };

sl_bins sl_bins_for(const sl_grid *grid, uint32_t coalition_count, uint32_t slot_count)
{
    uint32_t max_bins = sl_min_u32(sl_max_u32(slot_count / SLOTS_PER_BIN, MIN_BINS), MAX_BINS);
    sl_bins bins = {0};
    /* The regions widen until every coalition can have its own bins, or until they reach their
     * limit. */
    for (;; bins.region_shift++) {
        bins.columns = ((uint32_t)(grid->width - 1) >> (SL_TILE_SHIFT + bins.region_shift)) + 1;
        bins.regions = bins.columns * (((uint32_t)(grid->height - 1) >> SL_TILE_SHIFT) + 1);
        if (bins.regions * coalition_count <= max_bins || bins.region_shift == MAX_REGION_SHIFT) {
            break;
        }
    }
    /* Coalitions with the same low bits form a class, and there are as many classes as fit. */
    uint32_t coalition_classes = 1;
    while (coalition_classes < coalition_count &&
           2 * coalition_classes * bins.regions <= max_bins) {
        coalition_classes *= 2;
    }
    bins.coalition_mask = coalition_classes - 1;
    bins.count = coalition_classes * bins.regions;
    SL_ASSERT(bins.count <= UINT16_MAX + 1);
    return bins;
}

void sl_dirty_destroy(sl_dirty_footprints *dirty, sl_memory *memory)
{
    sl_release(memory, dirty->slots);
    sl_release(memory, dirty->dirty_and_clean);
    sl_release(memory, dirty->bin_of_slot);
    sl_release(memory, dirty->edited_squares);
    sl_release(memory, dirty->sorted);
    sl_release(memory, dirty->bin_starts);
    sl_release(memory, dirty->histograms);
}

sightline_status sl_dirty_reserve(sl_dirty_footprints *dirty, const sl_actors *actors)
{
    sl_memory *memory = actors->memory;
    uint32_t capacity = actors->capacity;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, sl_slot_words(capacity), sizeof(uint64_t),
                         &dirty->slots));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, sl_slot_words(capacity), sizeof(uint64_t),
                         &dirty->dirty_and_clean));
    SL_TRY(
        sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity, sizeof(uint16_t), &dirty->bin_of_slot));
    return sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity, sizeof(uint32_t), &dirty->sorted);
}

void sl_dirty_clear(sl_dirty_footprints *dirty, const sl_actors *actors)
{
    if (dirty->cost.count > 0) {
        memset(dirty->slots, 0, sl_words_for(actors->slots) * sizeof(uint64_t));
    }
    dirty->cost = (sl_dirty_cost){0};
}

void sl_dirty_cost_add(sl_dirty_cost *total, const sl_dirty_cost *part)
{
    total->count += part->count;
    total->erased += part->erased;
    total->reach += part->reach;
    total->resized += part->resized;
    total->redraw_cost_delta += part->redraw_cost_delta;
    total->reach_lost = sl_max_i32(total->reach_lost, part->reach_lost);
    sl_sense_usage_add(&total->usage_change, &part->usage_change);
}

static inline void mark(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t slot,
                        const sl_actor_state *state, sl_dirty_cost *cost)
{
    uint32_t coarseness = store->fov[state->sense].coarseness;
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    SL_ASSERT(state->x >= 0 && state->reach >= 0 && !sl_bitset_has(dirty->slots, slot));
    sl_bitset_add(dirty->slots, slot);
    dirty->bin_of_slot[slot] = sl_bin_of(&dirty->bins, sl_footprints_coalition(store, state->team),
                                         (uint32_t)state->x >> shift, (uint32_t)state->y >> shift);
    cost->count++;
    cost->reach += (uint32_t)sl_coarse_reach(state->reach, coarseness);
}

void sl_dirty_mark(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t slot,
                   sl_dirty_cost *cost)
{
    sl_actor_state state = sl_actor_at(&store->actors->next, slot);
    mark(dirty, store, slot, &state, cost);
}

/* Returns whether two states, which both have a footprint, could see different cells or give them
 * to different teams. */
static bool view_differs(const sl_actor_state *a, const sl_actor_state *b, uint32_t coarseness)
{
    return ((a->x ^ b->x) | (a->y ^ b->y)) >> coarseness != 0 || a->reach != b->reach ||
           a->team != b->team || a->eye != b->eye || ((a->flags ^ b->flags) & SL_FLYING) != 0 ||
           a->cone != b->cone ||
           (a->cone < SL_FULL_CIRCLE &&
            (a->facing != b->facing || a->inner_reach != b->inner_reach));
}

/* A viewer sees past its own body, or its parent's, so a change of that body changes its view. */
static bool body_differs(const sl_actors *actors, uint32_t slot, uint32_t parent)
{
    sl_actor_state now = sl_actor_at(&actors->now, parent == SL_NO_SLOT ? slot : parent);
    sl_actor_state next = sl_actor_at(&actors->next, parent == SL_NO_SLOT ? slot : parent);
    return sl_blocking_differs(&now, &next);
}

/* Accounts for a footprint that appears, if `sign` is 1, or disappears, if it is -1. */
static void count_footprint(sl_dirty_cost *cost, const sl_footprints *store,
                            const sl_actor_state *state, int32_t sign)
{
    int32_t reach = sl_coarse_reach(state->reach, store->fov[state->sense].coarseness);
    cost->redraw_cost_delta += (uint64_t)sign * sl_redraw_cost(1, (uint32_t)reach);
    cost->usage_change.footprints[state->sense] += (uint32_t)sign;
    int32_t *longest = sign > 0 ? &cost->usage_change.reach[state->sense] : &cost->reach_lost;
    if (sign > 0 || state->sense == SIGHTLINE_SENSE_SIGHT) {
        *longest = sl_max_i32(*longest, state->reach);
    }
}

/* Marks a slot that may have changed in any way, if its footprint may differ. */
static void mark_general(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t slot,
                         sl_dirty_cost *cost)
{
    sl_actor_state now = sl_actor_at(&store->actors->now, slot);
    sl_actor_state next = sl_actor_at(&store->actors->next, slot);
    bool had_footprint = sl_has_footprint(&now);
    bool has_footprint = sl_has_footprint(&next);
    if (had_footprint && has_footprint && now.reach == next.reach) {
        if (view_differs(&now, &next, store->fov[next.sense].coarseness) ||
            body_differs(store->actors, slot, next.parent)) {
            mark(dirty, store, slot, &next, cost);
        }
        return;
    }
    if (had_footprint) {
        count_footprint(cost, store, &now, -1);
    }
    if (has_footprint) {
        count_footprint(cost, store, &next, 1);
    }
    if (had_footprint || has_footprint) {
        mark(dirty, store, slot, has_footprint ? &next : &now, cost);
        sl_bitset_add(store->resized, slot);
        cost->resized++;
        cost->erased += !has_footprint;
    }
}

/* Marks the actors of one word of slots that only moved to another cell. */
static void mark_moved(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t word,
                       uint64_t moved, sl_dirty_cost *cost)
{
    const sl_bins bins = dirty->bins;
    const sl_actor_columns next = store->actors->next;
    uint64_t reach = 0;
    for (uint64_t rest = moved; rest != 0; rest &= rest - 1) {
        uint32_t slot = word * 64 + sl_lowest_bit(rest);
        dirty->bin_of_slot[slot] =
            sl_bin_of(&bins, sl_footprints_coalition(store, next.hot[slot].team),
                      (uint32_t)next.cell[slot].x >> SL_TILE_SHIFT,
                      (uint32_t)next.cell[slot].y >> SL_TILE_SHIFT);
        if (next.hot[slot].reach < 0) {
            moved &= ~sl_bit(slot); /* The actor is blind. */
        } else {
            reach += (uint32_t)next.hot[slot].reach;
        }
    }
    dirty->slots[word] |= moved;
    cost->count += sl_count_bits(moved);
    cost->reach += reach;
}

void sl_dirty_mark_page(sl_dirty_footprints *dirty, const sl_footprints *store, uint32_t page,
                        const sl_page_changes *changes, sl_dirty_cost *cost)
{
    for (uint32_t i = 0, word = page * SL_PAGE_WORDS; i < SL_PAGE_WORDS; i++, word++) {
        if (changes->moved[i] != 0) {
            mark_moved(dirty, store, word, changes->moved[i], cost);
        }
        for (uint64_t rest = changes->general[i]; rest != 0; rest &= rest - 1) {
            mark_general(dirty, store, word * 64 + sl_lowest_bit(rest), cost);
        }
    }
}

void sl_dirty_mark_teams(sl_dirty_footprints *dirty, const sl_footprints *store,
                         const sl_teams *teams)
{
    const sl_actor_columns *next = &store->actors->next;
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        uint32_t team = next->hot[slot].team;
        if (!sl_bitset_has(dirty->slots, slot) && sl_slot_has_footprint(next, slot) &&
            (teams == NULL || (team != SIGHTLINE_TEAM_NONE && sl_teams_has(teams, team)))) {
            sl_dirty_mark(dirty, store, slot, &dirty->cost);
        }
    }
}

/* The sort is a parallel counting sort. Each job takes a range of slots and counts them by bin. A
 * prefix sum turns the counts into write cursors, and each job then writes out its slots. */
typedef struct sort_ctx {
    sl_dirty_footprints *dirty;
    const sl_footprints *store;
    const uint64_t *slots_to_sort; /* This is the bitset `slots` or `dirty_and_clean`. */
    size_t stride; /* The jobs' histograms are this far apart, in separate cache lines. */
    uint32_t job_count;
} sort_ctx;

/* Fills these words of `dirty_and_clean`, and finds the bins of the clean footprints. */
static void add_clean_slots(const sort_ctx *ctx, sl_range words)
{
    sl_dirty_footprints *dirty = ctx->dirty;
    uint32_t slots = ctx->store->actors->slots;
    for (uint32_t word = words.begin; word < words.end; word++) {
        uint64_t selected = dirty->slots[word];
        uint64_t rest = ~selected & UINT64_MAX >> (64 - sl_min_u32(slots - word * 64, 64));
        for (; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            const sl_footprint *stored = &ctx->store->by_slot[slot];
            selected |= (uint64_t)sl_footprint_is_counted(stored) << slot % 64;
            dirty->bin_of_slot[slot] = sl_bin_of(
                &dirty->bins, sl_coalition_of_id(stored->counters_id),
                (uint32_t)stored->x >> SL_TILE_SHIFT, (uint32_t)stored->y >> SL_TILE_SHIFT);
        }
        dirty->dirty_and_clean[word] = selected;
    }
}

static sightline_status histogram_job(void *context, sl_job job)
{
    const sort_ctx *ctx = context;
    const sl_dirty_footprints *dirty = ctx->dirty;
    uint32_t *histogram = &dirty->histograms[job.index * ctx->stride];
    memset(histogram, 0, dirty->bins.count * sizeof *histogram);
    sl_range words = job.range;
    if (ctx->slots_to_sort == dirty->dirty_and_clean) {
        add_clean_slots(ctx, words);
    }
    sl_scan scan = sl_scan_words(ctx->slots_to_sort, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        histogram[dirty->bin_of_slot[slot]]++;
    }
    return SIGHTLINE_OK;
}

static sightline_status scatter_job(void *context, sl_job job)
{
    const sort_ctx *ctx = context;
    const sl_dirty_footprints *dirty = ctx->dirty;
    uint32_t *cursors = &dirty->histograms[job.index * ctx->stride];
    sl_scan scan = sl_scan_words(ctx->slots_to_sort, job.range);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        dirty->sorted[cursors[dirty->bin_of_slot[slot]]++] = slot;
    }
    return SIGHTLINE_OK;
}

static void histograms_to_cursors(const sort_ctx *ctx)
{
    sl_dirty_footprints *dirty = ctx->dirty;
    uint32_t at = 0;
    for (uint32_t bin = 0; bin < dirty->bins.count; bin++) {
        dirty->bin_starts[bin] = at;
        for (uint32_t job = 0; job < ctx->job_count; job++) {
            uint32_t *entry = &dirty->histograms[job * ctx->stride + bin];
            uint32_t count = *entry;
            *entry = at;
            at += count;
        }
    }
    dirty->bin_starts[dirty->bins.count] = at;
    dirty->sorted_count = at;
    SL_ASSERT(at >= dirty->cost.count);
}

static sightline_status sort(sl_dirty_footprints *dirty, const sl_footprints *store,
                             sl_dispatcher *dispatcher, const uint64_t *slots_to_sort,
                             uint64_t count)
{
    const sl_actors *actors = store->actors;
    const size_t counts_per_line = SL_CACHE_LINE / sizeof(uint32_t);
    uint32_t words = (uint32_t)sl_words_for(actors->slots);
    /* Each job has a histogram of all the bins, so there is only one job for each worker. */
    uint32_t grain =
        sl_max_u32(1, sl_divide_up(words, sl_workers_for(dispatcher, count, FOOTPRINTS_PER_JOB)));
    sort_ctx ctx = {dirty, store, slots_to_sort,
                    (dirty->bins.count / counts_per_line + 1) * counts_per_line,
                    sl_divide_up(words, grain)};
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_FRAME, dirty->bins.count + 1, sizeof(uint32_t),
                         &dirty->bin_starts));
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_FRAME, ctx.job_count * ctx.stride,
                         sizeof(uint32_t), &dirty->histograms));
    (void)sl_parallel_for(dispatcher, "count dirty footprints", words, grain, histogram_job, &ctx);
    histograms_to_cursors(&ctx);
    return sl_parallel_for(dispatcher, "sort dirty footprints", words, grain, scatter_job, &ctx);
}

sightline_status sl_dirty_sort(sl_dirty_footprints *dirty, const sl_footprints *store,
                               sl_dispatcher *dispatcher)
{
    return sort(dirty, store, dispatcher, dirty->slots, dirty->cost.count);
}

sightline_status sl_dirty_sort_with_clean(sl_dirty_footprints *dirty, const sl_footprints *store,
                                          sl_dispatcher *dispatcher)
{
    return sort(dirty, store, dispatcher, dirty->dirty_and_clean, store->actors->slots);
}

void sl_dirty_list_by_slot(sl_dirty_footprints *dirty, const sl_actors *actors)
{
    uint32_t count = 0;
    sl_scan scan = sl_scan_all(dirty->slots, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        dirty->sorted[count++] = slot;
    }
    SL_ASSERT(count == dirty->cost.count);
    dirty->sorted_count = count;
}

static sightline_status swap_job(void *context, sl_job job)
{
    const sort_ctx *ctx = context;
    sl_scan scan = sl_scan_words(ctx->dirty->slots, job.range);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sl_footprint spare = ctx->store->previous[slot];
        ctx->store->previous[slot] = ctx->store->by_slot[slot];
        ctx->store->by_slot[slot] = spare;
    }
    return SIGHTLINE_OK;
}

void sl_dirty_keep_previous(sl_dirty_footprints *dirty, sl_footprints *store,
                            sl_dispatcher *dispatcher)
{
    uint32_t words = (uint32_t)sl_words_for(store->actors->slots);
    (void)sl_parallel_for(dispatcher, "keep old footprints", words,
                          sl_grain_for(dispatcher, words, dirty->cost.count, FOOTPRINTS_PER_JOB),
                          swap_job, &(sort_ctx){.dirty = dirty, .store = store});
}
