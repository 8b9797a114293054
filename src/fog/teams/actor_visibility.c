#include "fog/teams/actor_visibility.h"

#include <string.h>

enum { ACTORS_PER_JOB = 1600 };

/* From this many groups of teams on, an actor's lit cells lie in so many pages of memory that it
 * pays to take the marked tile_index by tile_index. Sectors share a bucket on a large map. */
enum { MANY_GROUPS = 8, BUCKETS = 1024 };

void sl_visibility_destroy(sl_actor_visibility *visibility)
{
    sl_memory *memory = visibility->actors->memory;
    sl_release(memory, visibility->seen.now);
    sl_release(memory, visibility->seen.next);
    sl_release(memory, visibility->contact.now);
    sl_release(memory, visibility->contact.next);
    sl_release(memory, visibility->marked);
    sl_release(memory, visibility->changed);
    sl_release(memory, visibility->by_sector);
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
    if (contacts || visibility->contact.next) {
        SL_TRY(reserve_column(visibility, &visibility->contact));
    }
    if (holds || visibility->holds.holding) {
        SL_TRY(sl_holds_reserve(&visibility->holds, actors));
    }
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &visibility->marked));
    if (visibility->rules->counters->groups >= MANY_GROUPS) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                             &visibility->by_sector));
    }
    size_t ranks = sl_allocation_size(actors->by_spawn_index) / sizeof(uint32_t);
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_words_for(ranks), sizeof(uint64_t),
                         &visibility->changed);
}

void sl_visibility_mark_all(sl_actor_visibility *visibility)
{
    uint32_t slots = visibility->actors->slots;
    if (slots > 0) {
        memset(visibility->marked, 0xFF, slots / 64 * sizeof(uint64_t));
        visibility->marked[(slots - 1) / 64] = UINT64_MAX >> (63 - (slots - 1) % 64);
    }
}

typedef struct court {
    sl_actor_visibility *visibility;
    sl_frame_ids moment;
    bool plain, by_sector;
} court;

static bool record(const sl_actor_visibility *visibility, const sl_team_set_column *column,
                   uint32_t slot, sl_teams teams)
{
    sl_teams_store(column->next, visibility->words, slot, teams);
    return !sl_teams_equal(teams, sl_teams_load(column->now, visibility->words, slot));
}

static sightline_status judge(const court *work, sl_slab_cache *stock, uint32_t slot, bool *changed)
{
    sl_actor_visibility *visibility = work->visibility;
    const sl_actor_state *actor = &visibility->actors->next[slot];
    sl_knowledge known = {{{0}}, {{0}}};
    if (sl_is_actor(actor)) {
        known = sl_rules_know(visibility->rules, actor);
    }
    sl_teams visible = known.in_sight;
    if (visibility->holds.slots) {
        SL_TRY(sl_holds_renew(&visibility->holds, stock, slot, actor, work->moment,
                              sl_team_set_at(visibility, visibility->seen.now, slot), &visible));
        *changed = visibility->holds.slots[slot].now != visibility->holds.slots[slot].next;
    }
    *changed |= record(visibility, &visibility->seen, slot, visible);
    if (visibility->contact.now) {
        *changed |=
            record(visibility, &visibility->contact, slot, sl_teams_minus(known.sensed, visible));
    }
    return SIGHTLINE_OK;
}

/* Some marked, and what has become of them. */
typedef struct docket {
    uint32_t slots[SL_ACTOR_BATCH], changed[SL_ACTOR_BATCH + 1];
    uint32_t count, changed_count;
    uint32_t changed_in_all; /* the job's dockets */
    sl_slab_cache stock;
} docket;

/* Puts the teams that have these actors in sight in `next`, and lists the actors for which they are
 * not those of `now`, or that have one of `holds`, unless that is NULL. Returns how many. */
SL_INLINE uint32_t record_plain(sl_team_set_column seen, size_t words, const uint32_t *slots,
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

/* Judges the plain ones, and leaves in `slots` the others, and those that a hold may concern. */
static void judge_plain(sl_actor_visibility *visibility, docket *cases)
{
    const sl_actor_hot *briefs = visibility->actors->hot;
    const uint32_t finds = visibility->rules->senses[SIGHTLINE_SENSE_SIGHT].finds;
    uint32_t plain[SL_ACTOR_BATCH];
    size_t count = 0;
    uint32_t others = 0;
    for (size_t i = 0, end = cases->count; i < end; i++) {
        uint32_t slot = cases->slots[i];
        if (SL_LIKELY(sl_rules_actor_is_plain(&briefs[slot], finds))) {
            plain[count++] = slot;
        } else {
            cases->slots[others++] = slot;
        }
    }
    cases->count = others;
    if (count == 0) {
        return;
    }
    uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH];
    sl_rules_know_plainly(visibility->rules, briefs, plain, count, teams);
    const sl_team_set_column seen = visibility->seen;
    if (visibility->holds.slots) {
        cases->count += record_plain(seen, visibility->words, plain, count, teams,
                                     visibility->holds.slots, &cases->slots[others]);
    } else if (visibility->words == 1) {
        cases->changed_count = record_plain(seen, 1, plain, count, teams, NULL, cases->changed);
    } else {
        cases->changed_count =
            record_plain(seen, visibility->words, plain, count, teams, NULL, cases->changed);
    }
}

/* Ranks mostly run with slots, so one atomic usually marks a whole word of them. */
static void mark_changed(sl_actor_visibility *visibility, const docket *cases)
{
    const uint32_t *ranks = visibility->actors->spawn_index;
    for (uint32_t i = 0; i < cases->changed_count;) {
        uint32_t word = ranks[cases->changed[i]] / 64;
        uint64_t bits = 0;
        for (; i < cases->changed_count && ranks[cases->changed[i]] / 64 == word; i++) {
            bits |= sl_bit(ranks[cases->changed[i]]);
        }
        ck_pr_or_64(&visibility->changed[word], bits); /* relaxed: the end of the round orders it */
    }
}

static sightline_status judge_docket(const court *work, docket *cases)
{
    cases->changed_count = 0;
    if (work->plain) {
        judge_plain(work->visibility, cases);
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        SL_PREFETCH(&work->visibility->actors->next[cases->slots[i]]);
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        bool differs = false;
        SL_TRY(judge(work, &cases->stock, cases->slots[i], &differs));
        cases->changed[cases->changed_count] = cases->slots[i];
        cases->changed_count += differs;
    }
    mark_changed(work->visibility, cases);
    cases->changed_in_all += cases->changed_count;
    return SIGHTLINE_OK;
}

static sightline_status judge_by_slot(const court *work, sl_range words, docket *cases)
{
    sl_scan scan = sl_scan_words(work->visibility->marked, words);
    while ((cases->count = sl_scan_fill(&scan, cases->slots, SL_ACTOR_BATCH)) > 0) {
        SL_TRY(judge_docket(work, cases));
    }
    return SIGHTLINE_OK;
}

static uint32_t bucket_of(const sl_actor_visibility *visibility, uint32_t slot)
{
    const sl_actor_hot *actor = &visibility->actors->hot[slot];
    return sl_cell_tile_index(visibility->rules->counters->senses, actor->x, actor->y) % BUCKETS;
}

static sightline_status judge_by_sector(const court *work, sl_range words, docket *cases)
{
    const sl_actor_visibility *visibility = work->visibility;
    uint32_t *sorted = &visibility->by_sector[(size_t)words.begin * 64];
    uint32_t cursors[BUCKETS + 1] = {0};
    sl_scan scan = sl_scan_words(visibility->marked, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        cursors[bucket_of(visibility, slot) + 1]++;
    }
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        cursors[bucket + 1] += cursors[bucket];
    }
    scan = sl_scan_words(visibility->marked, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sorted[cursors[bucket_of(visibility, slot)]++] = slot;
    }
    for (uint32_t at = 0; at < cursors[BUCKETS]; at += SL_ACTOR_BATCH) {
        cases->count = sl_min_u32(cursors[BUCKETS] - at, SL_ACTOR_BATCH);
        memcpy(cases->slots, &sorted[at], cases->count * sizeof *sorted);
        SL_TRY(judge_docket(work, cases));
    }
    return SIGHTLINE_OK;
}

static sightline_status judge_job(void *context, sl_job job)
{
    const court *work = context;
    sl_actor_visibility *visibility = work->visibility;
    sl_range words = job.range;
    sl_holds_mark_due(&visibility->holds, words, work->moment.frame, visibility->marked);
    docket cases;
    cases.changed_in_all = 0;
    cases.stock = sl_holds_stock(&visibility->holds);
    sightline_status status =
        (work->by_sector ? judge_by_sector : judge_by_slot)(work, words, &cases);
    sl_slab_cache_flush(&cases.stock);
    for (uint32_t word = words.begin; word < words.end; word++) {
        visibility->marked[word] = 0;
    }
    ck_pr_add_32(&visibility->changed_count, cases.changed_in_all); /* relaxed, as above */
    return status;
}

sightline_status sl_visibility_evaluate(sl_actor_visibility *visibility, sl_dispatcher *dispatcher,
                                        sl_frame_ids moment, uint64_t expected)
{
    uint32_t words = (uint32_t)sl_words_for(visibility->actors->slots);
    uint64_t cost = expected * visibility->rules->counters->groups;
    bool by_sector = visibility->by_sector && expected >= BUCKETS;
    /* Sorted jobs each read the lit cells of the whole map, so there are as few as can be. */
    uint32_t grain = by_sector
                         ? sl_divide_up(words, sl_workers_for(dispatcher, cost, ACTORS_PER_JOB))
                         : sl_grain_for(dispatcher, words, cost, ACTORS_PER_JOB);
    court work = {visibility, moment, sl_rules_are_plain(visibility->rules), by_sector};
    return sl_parallel_for(dispatcher, words, grain, judge_job, &work);
}

static void restore_column(const sl_team_set_column *column)
{
    if (column->now) {
        memcpy(column->next, column->now, sl_allocation_size(column->now));
    }
}

static void clear(uint64_t *bits)
{
    if (bits) {
        memset(bits, 0, sl_allocation_size(bits));
    }
}

void sl_visibility_roll_back(sl_actor_visibility *visibility)
{
    restore_column(&visibility->seen);
    restore_column(&visibility->contact);
    sl_holds_abandon(&visibility->holds);
    clear(visibility->marked);
    clear(visibility->changed);
    visibility->changed_count = 0;
}
