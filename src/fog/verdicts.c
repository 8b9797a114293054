#include "fog/verdicts.h"

#include <string.h>

enum { ACTORS_PER_JOB = 1600 };

/* From this many groups of teams on, an actor's lit cells lie in so many pages of memory that it
 * pays to take the suspects sector by sector. Sectors share a bucket on a large map. */
enum { MANY_GROUPS = 8, BUCKETS = 1024 };

void sl_verdicts_destroy(sl_verdicts *verdicts)
{
    sl_memory *memory = verdicts->actors->memory;
    sl_release(memory, verdicts->seen.now);
    sl_release(memory, verdicts->seen.next);
    sl_release(memory, verdicts->contact.now);
    sl_release(memory, verdicts->contact.next);
    sl_release(memory, verdicts->suspects);
    sl_release(memory, verdicts->changed);
    sl_release(memory, verdicts->by_sector);
    sl_holds_destroy(&verdicts->holds, memory);
}

static sightline_status reserve_column(sl_verdicts *verdicts, sl_verdict_column *column)
{
    const sl_actors *actors = verdicts->actors;
    size_t size = verdicts->words * sizeof(uint64_t);
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, size, &column->next));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, size, &column->now);
}

sightline_status sl_verdicts_reserve(sl_verdicts *verdicts, bool contacts, bool holds)
{
    const sl_actors *actors = verdicts->actors;
    SL_TRY(reserve_column(verdicts, &verdicts->seen));
    if (contacts || verdicts->contact.next) {
        SL_TRY(reserve_column(verdicts, &verdicts->contact));
    }
    if (holds || verdicts->holds.holding) {
        SL_TRY(sl_holds_reserve(&verdicts->holds, actors));
    }
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &verdicts->suspects));
    if (verdicts->rules->counters->groups >= MANY_GROUPS) {
        SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                             &verdicts->by_sector));
    }
    size_t ranks = sl_allocation_size(actors->by_spawn_index) / sizeof(uint32_t);
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_words_for(ranks), sizeof(uint64_t),
                         &verdicts->changed);
}

void sl_verdicts_suspect_all(sl_verdicts *verdicts)
{
    uint32_t slots = verdicts->actors->slots;
    if (slots > 0) {
        memset(verdicts->suspects, 0xFF, slots / 64 * sizeof(uint64_t));
        verdicts->suspects[(slots - 1) / 64] = UINT64_MAX >> (63 - (slots - 1) % 64);
    }
}

typedef struct court {
    sl_verdicts *verdicts;
    sl_moment moment;
    bool plain, by_sector;
} court;

static bool record(const sl_verdicts *verdicts, const sl_verdict_column *column, uint32_t slot,
                   sl_teams teams)
{
    sl_teams_store(column->next, verdicts->words, slot, teams);
    return !sl_teams_equal(teams, sl_teams_load(column->now, verdicts->words, slot));
}

static sightline_status judge(const court *work, sl_slab_cache *stock, uint32_t slot, bool *changed)
{
    sl_verdicts *verdicts = work->verdicts;
    const sl_actor_state *actor = &verdicts->actors->next[slot];
    sl_knowledge known = {{{0}}, {{0}}};
    if (sl_is_actor(actor)) {
        known = sl_rules_know(verdicts->rules, actor);
    }
    sl_teams visible = known.in_sight;
    if (verdicts->holds.slots) {
        SL_TRY(sl_holds_renew(&verdicts->holds, stock, slot, actor, work->moment,
                              sl_verdict_of(verdicts, verdicts->seen.now, slot), &visible));
        *changed = verdicts->holds.slots[slot].now != verdicts->holds.slots[slot].next;
    }
    *changed |= record(verdicts, &verdicts->seen, slot, visible);
    if (verdicts->contact.now) {
        *changed |=
            record(verdicts, &verdicts->contact, slot, sl_teams_minus(known.sensed, visible));
    }
    return SIGHTLINE_OK;
}

/* Some suspects, and what has become of them. */
typedef struct docket {
    uint32_t slots[SL_DOCKET], changed[SL_DOCKET + 1];
    uint32_t count, changed_count;
    uint32_t changed_in_all; /* the job's dockets */
    sl_slab_cache stock;
} docket;

/* Puts the teams that have these actors in sight in `next`, and lists the actors for which they are
 * not those of `now`, or that have one of `holds`, unless that is NULL. Returns how many. */
SL_INLINE uint32_t record_plain(sl_verdict_column seen, size_t words, const uint32_t *slots,
                                size_t count, uint64_t teams[SL_TEAM_WORDS][SL_DOCKET],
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
static void judge_plain(sl_verdicts *verdicts, docket *cases)
{
    const sl_actor_hot *briefs = verdicts->actors->hot;
    const uint32_t finds = verdicts->rules->senses[SIGHTLINE_SENSE_SIGHT].finds;
    uint32_t plain[SL_DOCKET];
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
    uint64_t teams[SL_TEAM_WORDS][SL_DOCKET];
    sl_rules_know_plainly(verdicts->rules, briefs, plain, count, teams);
    const sl_verdict_column seen = verdicts->seen;
    if (verdicts->holds.slots) {
        cases->count += record_plain(seen, verdicts->words, plain, count, teams,
                                     verdicts->holds.slots, &cases->slots[others]);
    } else if (verdicts->words == 1) {
        cases->changed_count = record_plain(seen, 1, plain, count, teams, NULL, cases->changed);
    } else {
        cases->changed_count =
            record_plain(seen, verdicts->words, plain, count, teams, NULL, cases->changed);
    }
}

/* Ranks mostly run with slots, so one atomic usually marks a whole word of them. */
static void mark_changed(sl_verdicts *verdicts, const docket *cases)
{
    const uint32_t *ranks = verdicts->actors->spawn_index;
    for (uint32_t i = 0; i < cases->changed_count;) {
        uint32_t word = ranks[cases->changed[i]] / 64;
        uint64_t bits = 0;
        for (; i < cases->changed_count && ranks[cases->changed[i]] / 64 == word; i++) {
            bits |= sl_bit(ranks[cases->changed[i]]);
        }
        ck_pr_or_64(&verdicts->changed[word], bits); /* relaxed: the end of the round orders it */
    }
}

static sightline_status judge_docket(const court *work, docket *cases)
{
    cases->changed_count = 0;
    if (work->plain) {
        judge_plain(work->verdicts, cases);
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        SL_PREFETCH(&work->verdicts->actors->next[cases->slots[i]]);
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        bool differs = false;
        SL_TRY(judge(work, &cases->stock, cases->slots[i], &differs));
        cases->changed[cases->changed_count] = cases->slots[i];
        cases->changed_count += differs;
    }
    mark_changed(work->verdicts, cases);
    cases->changed_in_all += cases->changed_count;
    return SIGHTLINE_OK;
}

static sightline_status judge_by_slot(const court *work, sl_range words, docket *cases)
{
    sl_scan scan = sl_scan_words(work->verdicts->suspects, words);
    while ((cases->count = sl_scan_fill(&scan, cases->slots, SL_DOCKET)) > 0) {
        SL_TRY(judge_docket(work, cases));
    }
    return SIGHTLINE_OK;
}

static uint32_t bucket_of(const sl_verdicts *verdicts, uint32_t slot)
{
    const sl_actor_hot *actor = &verdicts->actors->hot[slot];
    return sl_cell_sector(verdicts->rules->counters->fields, actor->x, actor->y) % BUCKETS;
}

static sightline_status judge_by_sector(const court *work, sl_range words, docket *cases)
{
    const sl_verdicts *verdicts = work->verdicts;
    uint32_t *sorted = &verdicts->by_sector[(size_t)words.begin * 64];
    uint32_t cursors[BUCKETS + 1] = {0};
    sl_scan scan = sl_scan_words(verdicts->suspects, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        cursors[bucket_of(verdicts, slot) + 1]++;
    }
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        cursors[bucket + 1] += cursors[bucket];
    }
    scan = sl_scan_words(verdicts->suspects, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sorted[cursors[bucket_of(verdicts, slot)]++] = slot;
    }
    for (uint32_t at = 0; at < cursors[BUCKETS]; at += SL_DOCKET) {
        cases->count = sl_min_u32(cursors[BUCKETS] - at, SL_DOCKET);
        memcpy(cases->slots, &sorted[at], cases->count * sizeof *sorted);
        SL_TRY(judge_docket(work, cases));
    }
    return SIGHTLINE_OK;
}

static sightline_status judge_job(void *context, sl_job job)
{
    const court *work = context;
    sl_verdicts *verdicts = work->verdicts;
    sl_range words = job.range;
    sl_holds_mark_due(&verdicts->holds, words, work->moment.frame, verdicts->suspects);
    docket cases;
    cases.changed_in_all = 0;
    cases.stock = sl_holds_stock(&verdicts->holds);
    sightline_status status =
        (work->by_sector ? judge_by_sector : judge_by_slot)(work, words, &cases);
    sl_slab_cache_flush(&cases.stock);
    for (uint32_t word = words.begin; word < words.end; word++) {
        verdicts->suspects[word] = 0;
    }
    ck_pr_add_32(&verdicts->changed_count, cases.changed_in_all); /* relaxed, as above */
    return status;
}

sightline_status sl_verdicts_judge(sl_verdicts *verdicts, sl_dispatcher *dispatcher,
                                   sl_moment moment, uint64_t expected)
{
    uint32_t words = (uint32_t)sl_words_for(verdicts->actors->slots);
    uint64_t cost = expected * verdicts->rules->counters->groups;
    bool by_sector = verdicts->by_sector && expected >= BUCKETS;
    /* Sorted jobs each read the lit cells of the whole map, so there are as few as can be. */
    uint32_t grain = by_sector
                         ? sl_divide_up(words, sl_workers_for(dispatcher, cost, ACTORS_PER_JOB))
                         : sl_grain_for(dispatcher, words, cost, ACTORS_PER_JOB);
    court work = {verdicts, moment, sl_rules_are_plain(verdicts->rules), by_sector};
    return sl_parallel_for(dispatcher, words, grain, judge_job, &work);
}

static void restore_column(const sl_verdict_column *column)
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

void sl_verdicts_abandon(sl_verdicts *verdicts)
{
    restore_column(&verdicts->seen);
    restore_column(&verdicts->contact);
    sl_holds_abandon(&verdicts->holds);
    clear(verdicts->suspects);
    clear(verdicts->changed);
    verdicts->changed_count = 0;
}
