/* Evaluates the marked actors in batches. Ordinary actors take the fast path of the rules, and all
 * others are evaluated one by one. */
#include "fog/teams/actor_visibility.h"

#include <string.h>

enum { ACTORS_PER_JOB = 1600, REMOVAL_PAGES_PER_JOB = 32 };

/* With this many team groups, the coverage of one cell lies in so many pages of memory that it pays
 * to sort the marked actors by tile. On a large map, several tiles have the same sort key. */
enum { MIN_GROUPS_FOR_SORT = 8, SORT_KEYS = 1024 };

void sl_visibility_destroy(sl_actor_visibility *visibility)
{
    sl_memory *memory = visibility->actors->memory;
    sl_release(memory, visibility->seen.now);
    sl_release(memory, visibility->seen.next);
    sl_release(memory, visibility->contact.now);
    sl_release(memory, visibility->contact.next);
    sl_release(memory, visibility->marked);
    sl_release(memory, visibility->death_witnesses);
    sl_release(memory, visibility->changed);
    sl_release(memory, visibility->slots_by_tile);
    sl_holds_destroy(&visibility->holds, memory);
}

static sightline_status reserve_column(sl_actor_visibility *visibility, sl_team_set_column *column)
{
    const sl_actors *actors = visibility->actors;
    size_t size = visibility->words * sizeof(uint64_t);
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, size, &column->next));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, size, &column->now);
}

sightline_status sl_visibility_reserve(sl_actor_visibility *visibility, bool contacts, bool holds)
{
    const sl_actors *actors = visibility->actors;
    SL_TRY(reserve_column(visibility, &visibility->seen));
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity,
                         visibility->words * sizeof(uint64_t), &visibility->death_witnesses));
    if (contacts || visibility->contact.next) {
        SL_TRY(reserve_column(visibility, &visibility->contact));
    }
    if (holds || visibility->holds.holding) {
        SL_TRY(sl_holds_reserve(&visibility->holds, actors));
    }
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &visibility->marked));
    if (sl_divide_up(visibility->rules->team_count, SL_COVERAGE_TEAMS) >= MIN_GROUPS_FOR_SORT) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                             &visibility->slots_by_tile));
    }
    size_t index_capacity = sl_allocation_size(actors->by_spawn_index) / sizeof(uint32_t);
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_words_for(index_capacity),
                         sizeof(uint64_t), &visibility->changed);
}

void sl_visibility_mark_all(sl_actor_visibility *visibility)
{
    uint32_t slots = visibility->actors->slots;
    if (slots > 0) {
        memset(visibility->marked, 0xFF, slots / 64 * sizeof(uint64_t));
        visibility->marked[(slots - 1) / 64] = UINT64_MAX >> (63 - (slots - 1) % 64);
    }
}

static bool is_removed(const sl_actors *actors, uint32_t slot)
{
    return !sl_is_actor(&actors->next[slot]) && sl_is_actor(&actors->now[slot]);
}

static sightline_status note_deaths_job(void *context, sl_job job)
{
    const sl_actor_visibility *visibility = context;
    const sl_actors *actors = visibility->actors;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t page = actors->dirty_pages[i];
        sl_scan scan = sl_scan_page(actors->dirty, page);
        for (uint32_t slot = 0; actors->pages[page].has_removals && sl_scan_next(&scan, &slot);) {
            if (is_removed(actors, slot)) {
                sl_teams_store(visibility->death_witnesses, visibility->words, slot,
                               sl_rules_evaluate(visibility->rules, &actors->next[slot]).in_sight);
            }
        }
    }
    return SIGHTLINE_OK;
}

void sl_visibility_note_deaths(sl_actor_visibility *visibility, sl_dispatcher *dispatcher)
{
    const sl_actors *actors = visibility->actors;
    uint32_t pages_with_removals = 0;
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        pages_with_removals += actors->pages[actors->dirty_pages[i]].has_removals;
    }
    uint32_t pages = pages_with_removals > 0 ? actors->dirty_page_count : 0;
    (void)sl_parallel_for(
        dispatcher, pages,
        sl_grain_for(dispatcher, pages, pages_with_removals, REMOVAL_PAGES_PER_JOB),
        note_deaths_job, visibility);
}

typedef struct evaluate_ctx {
    sl_actor_visibility *visibility;
    const sl_actors *actors;
    const sl_sense_grid *sight;
    sl_frame_ids frames;
    bool fast, in_tile_order;
} evaluate_ctx;

/* Stores the slot's set in `next`, and returns whether it differs from `now`. */
static bool record_set(const sl_actor_visibility *visibility, const sl_team_set_column *column,
                       uint32_t slot, sl_teams teams)
{
    sl_teams_store(column->next, visibility->words, slot, teams);
    return !sl_teams_equal(teams, sl_teams_load(column->now, visibility->words, slot));
}

static sightline_status evaluate_actor(const evaluate_ctx *ctx, sl_slab_cache *cache, uint32_t slot,
                                       bool *changed)
{
    sl_actor_visibility *visibility = ctx->visibility;
    const sl_actor_state *actor = &ctx->actors->next[slot];
    bool removed = is_removed(ctx->actors, slot);
    sl_knowledge known = {{{0}}, {{0}}};
    if (sl_is_actor(actor) || removed) {
        known = sl_rules_evaluate(visibility->rules, actor);
    }
    sl_teams visible = known.in_sight;
    if (visibility->holds.slots) {
        SL_TRY(sl_holds_update(&visibility->holds, cache, slot, ctx->actors, ctx->frames,
                               sl_team_set_at(visibility, visibility->seen.now, slot), &visible));
        *changed = visibility->holds.slots[slot].now != visibility->holds.slots[slot].next;
    }
    if (removed) {
        sl_teams earlier = sl_team_set_at(visibility, visibility->death_witnesses, slot);
        sl_teams_store(visibility->death_witnesses, visibility->words, slot,
                       sl_teams_or(earlier, visible));
    }
    if (!sl_is_actor(actor)) {
        visible = known.sensed = (sl_teams){{0}};
    }
    *changed |= record_set(visibility, &visibility->seen, slot, visible);
    if (visibility->contact.now) {
        *changed |= record_set(visibility, &visibility->contact, slot,
                               sl_teams_minus(known.sensed, visible));
    }
    return SIGHTLINE_OK;
}

/* Holds some marked actors, and those of them that turn out to have changed. */
typedef struct actor_batch {
    uint32_t slots[SL_ACTOR_BATCH], changed[SL_ACTOR_BATCH + 1];
    uint32_t count, changed_count;
    uint32_t job_changed_count; /* This is the sum over all the job's batches. */
    sl_slab_cache cache;
} actor_batch;

/* Stores a batch's sets in `next`. It lists the actors whose set differs from `now`, and also those
 * with a hold if `holds` is not NULL, and returns their number. */
SL_INLINE uint32_t record_batch(sl_team_set_column seen, size_t words, const uint32_t *slots,
                                size_t count, uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH],
                                const sl_hold_pair *holds, uint32_t *listed)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slot = slots[i];
        uint64_t differing = holds && holds[slot].next;
        for (size_t word = 0; word < words; word++) {
            differing |= seen.now[slot * words + word] ^ teams[word][i];
            seen.next[slot * words + word] = teams[word][i];
        }
        listed[found] = (uint32_t)slot;
        found += differing != 0;
    }
    return (uint32_t)found;
}

/* Evaluates the actors that can take the fast path. It leaves in `slots` the others, and those that
 * a hold may affect. */
static void evaluate_fast(sl_actor_visibility *visibility, actor_batch *batch)
{
    const sl_actor_hot *hot = visibility->actors->hot;
    const uint32_t finds = visibility->rules->senses[SIGHTLINE_SENSE_SIGHT].finds;
    uint32_t fast[SL_ACTOR_BATCH];
    size_t count = 0;
    uint32_t others = 0;
    for (size_t i = 0, end = batch->count; i < end; i++) {
        uint32_t slot = batch->slots[i];
        if (SL_LIKELY(sl_rules_can_batch(&hot[slot], finds))) {
            fast[count++] = slot;
        } else {
            batch->slots[others++] = slot;
        }
    }
    batch->count = others;
    if (count == 0) {
        return;
    }
    uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH];
    sl_rules_evaluate_batch(visibility->rules, hot, fast, count, teams);
    const sl_team_set_column seen = visibility->seen;
    if (visibility->holds.slots) {
        batch->count += record_batch(seen, visibility->words, fast, count, teams,
                                     visibility->holds.slots, &batch->slots[others]);
    } else if (visibility->words == 1) {
        batch->changed_count = record_batch(seen, 1, fast, count, teams, NULL, batch->changed);
    } else {
        batch->changed_count =
            record_batch(seen, visibility->words, fast, count, teams, NULL, batch->changed);
    }
}

/* Spawn indices mostly rise with slots, so one atomic usually sets many bits of a word. */
static void mark_changed(sl_actor_visibility *visibility, const actor_batch *batch)
{
    const uint32_t *spawn_indices = visibility->actors->spawn_index;
    for (uint32_t i = 0; i < batch->changed_count;) {
        uint32_t word = spawn_indices[batch->changed[i]] / 64;
        uint64_t bits = 0;
        for (; i < batch->changed_count && spawn_indices[batch->changed[i]] / 64 == word; i++) {
            bits |= sl_bit(spawn_indices[batch->changed[i]]);
        }
        /* This is relaxed, because the join of the parallel-for orders it. */
        ck_pr_or_64(&visibility->changed[word], bits);
    }
}

static sightline_status evaluate_batch(const evaluate_ctx *ctx, actor_batch *batch)
{
    batch->changed_count = 0;
    if (ctx->fast) {
        evaluate_fast(ctx->visibility, batch);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        SL_PREFETCH(&ctx->actors->next[batch->slots[i]]);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        bool differs = false;
        SL_TRY(evaluate_actor(ctx, &batch->cache, batch->slots[i], &differs));
        batch->changed[batch->changed_count] = batch->slots[i];
        batch->changed_count += differs;
    }
    mark_changed(ctx->visibility, batch);
    batch->job_changed_count += batch->changed_count;
    return SIGHTLINE_OK;
}

static sightline_status evaluate_in_slot_order(const evaluate_ctx *ctx, sl_range words,
                                               actor_batch *batch)
{
    sl_scan scan = sl_scan_words(ctx->visibility->marked, words);
    while ((batch->count = sl_scan_fill(&scan, batch->slots, SL_ACTOR_BATCH)) > 0) {
        SL_TRY(evaluate_batch(ctx, batch));
    }
    return SIGHTLINE_OK;
}

static uint32_t sort_key_of(const sl_sense_grid *sight, const sl_actor_hot *actor)
{
    return sl_cell_tile_index(sight, actor->x, actor->y) % SORT_KEYS;
}

static sightline_status evaluate_in_tile_order(const evaluate_ctx *ctx, sl_range words,
                                               actor_batch *batch)
{
    const sl_actor_visibility *visibility = ctx->visibility;
    uint32_t *sorted = &visibility->slots_by_tile[(size_t)words.begin * 64];
    uint32_t cursors[SORT_KEYS + 1] = {0};
    sl_scan scan = sl_scan_words(visibility->marked, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        cursors[sort_key_of(ctx->sight, &ctx->actors->hot[slot]) + 1]++;
    }
    for (size_t key = 0; key < SORT_KEYS; key++) {
        cursors[key + 1] += cursors[key];
    }
    scan = sl_scan_words(visibility->marked, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sorted[cursors[sort_key_of(ctx->sight, &ctx->actors->hot[slot])]++] = slot;
    }
    for (uint32_t at = 0; at < cursors[SORT_KEYS]; at += SL_ACTOR_BATCH) {
        batch->count = sl_min_u32(cursors[SORT_KEYS] - at, SL_ACTOR_BATCH);
        memcpy(batch->slots, &sorted[at], batch->count * sizeof *sorted);
        SL_TRY(evaluate_batch(ctx, batch));
    }
    return SIGHTLINE_OK;
}

static sightline_status evaluate_job(void *context, sl_job job)
{
    const evaluate_ctx *ctx = context;
    sl_actor_visibility *visibility = ctx->visibility;
    sl_range words = job.range;
    sl_holds_mark_expiring(&visibility->holds, words, ctx->frames.frame, visibility->marked);
    actor_batch batch;
    batch.job_changed_count = 0;
    batch.cache = sl_holds_cache(&visibility->holds);
    sightline_status status =
        (ctx->in_tile_order ? evaluate_in_tile_order : evaluate_in_slot_order)(ctx, words, &batch);
    sl_slab_cache_flush(&batch.cache);
    for (uint32_t word = words.begin; word < words.end; word++) {
        visibility->marked[word] = 0;
    }
    /* This sum is relaxed, because the join of the parallel-for orders it. */
    ck_pr_add_32(&visibility->changed_count, batch.job_changed_count);
    return status;
}

sightline_status sl_visibility_evaluate(sl_actor_visibility *visibility, sl_dispatcher *dispatcher,
                                        sl_frame_ids frames, uint64_t expected)
{
    SL_ASSERT(visibility->changed_count == 0);
    const sl_rules *rules = visibility->rules;
    uint32_t words = (uint32_t)sl_words_for(visibility->actors->slots);
    uint64_t cost = expected * rules->counters->team_groups;
    bool in_tile_order = visibility->slots_by_tile && expected >= SORT_KEYS;
    /* A job that sorts reads the coverage of the whole map, so each worker gets only one. */
    uint32_t grain = in_tile_order
                         ? sl_divide_up(words, sl_workers_for(dispatcher, cost, ACTORS_PER_JOB))
                         : sl_grain_for(dispatcher, words, cost, ACTORS_PER_JOB);
    evaluate_ctx ctx = {.visibility = visibility,
                        .actors = visibility->actors,
                        .sight = &rules->counters->senses[SIGHTLINE_SENSE_SIGHT],
                        .frames = frames,
                        .fast = sl_rules_allow_batches(rules),
                        .in_tile_order = in_tile_order};
    return sl_parallel_for(dispatcher, words, grain, evaluate_job, &ctx);
}

static void restore_column(const sl_team_set_column *column)
{
    if (column->now) {
        memcpy(column->next, column->now, sl_allocation_size(column->now));
    }
}

static void clear_bitset(uint64_t *bits)
{
    if (bits) {
        memset(bits, 0, sl_allocation_size(bits));
    }
}

void sl_visibility_roll_back(sl_actor_visibility *visibility)
{
    restore_column(&visibility->seen);
    restore_column(&visibility->contact);
    sl_holds_roll_back(&visibility->holds);
    clear_bitset(visibility->marked);
    clear_bitset(visibility->changed);
    visibility->changed_count = 0;
}
