#include "fog/verdicts.h"

#include <string.h>

enum { VERDICT_NS = 12, JOBS_FOR_EACH_WORKER = 8 };

void sl_verdicts_destroy(sl_verdicts *verdicts)
{
    sl_memory *memory = verdicts->actors->memory;
    sl_release(memory, verdicts->seen.now);
    sl_release(memory, verdicts->seen.next);
    sl_release(memory, verdicts->contact.now);
    sl_release(memory, verdicts->contact.next);
    sl_release(memory, verdicts->suspects);
    sl_release(memory, verdicts->changed);
    sl_holds_destroy(&verdicts->holds, memory);
}

static sightline_status reserve_column(sl_verdicts *verdicts, sl_verdict_column *column)
{
    const sl_actors *actors = verdicts->actors;
    size_t size = verdicts->words * sizeof(uint64_t);
    SL_TRY(sl_resize(actors->memory, SL_ACCOUNT_ACTORS, actors->capacity, size, &column->next));
    return sl_resize(actors->memory, SL_ACCOUNT_ACTORS, actors->capacity, size, &column->now);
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
    SL_TRY(sl_resize(actors->memory, SL_ACCOUNT_ACTORS, sl_slot_words(actors->capacity),
                     sizeof(uint64_t), &verdicts->suspects));
    size_t ranks = sl_block_size(actors->order) / sizeof(uint32_t);
    return sl_resize(actors->memory, SL_ACCOUNT_ACTORS, sl_words_for(ranks), sizeof(uint64_t),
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
    uint32_t jobs;
    bool plain;
} court;

static bool record(const sl_verdicts *verdicts, const sl_verdict_column *column, uint32_t slot,
                   sl_teams teams)
{
    sl_teams_store(column->next, verdicts->words, slot, teams);
    return !sl_teams_equal(teams, sl_teams_load(column->now, verdicts->words, slot));
}

static sightline_status judge(const court *work, uint32_t slot, bool *changed)
{
    sl_verdicts *verdicts = work->verdicts;
    const sl_state *actor = &verdicts->actors->next[slot];
    sl_knowledge known = {{{0}}, {{0}}};
    if (sl_is_actor(actor)) {
        known = sl_rules_know(verdicts->rules, actor);
    }
    sl_teams visible = known.in_sight;
    if (verdicts->holds.slots) {
        SL_TRY(sl_holds_renew(&verdicts->holds, slot, actor, work->moment,
                              sl_verdict_of(verdicts, verdicts->seen.now, slot), &visible));
        *changed = verdicts->holds.slots[slot].now != verdicts->holds.slots[slot].next;
    }
    *changed |= record(verdicts, &verdicts->seen, slot, visible);
    if (verdicts->contact.now) {
        *changed |=
            record(verdicts, &verdicts->contact, slot, sl_teams_less(known.sensed, visible));
    }
    return SIGHTLINE_OK;
}

/* Judges the plain ones among a word of suspects, adds those that changed to `*changed`, and
 * returns the rest. */
static uint64_t judge_plain(sl_verdicts *verdicts, uint32_t first, uint64_t suspects,
                            uint64_t *changed)
{
    const sl_rules *rules = verdicts->rules;
    const sl_state *actors = &verdicts->actors->next[first];
    const sl_counters *counters = rules->counters;
    uint64_t others = 0;
    sl_spot spots[64];
    uint32_t count = 0;
    for (uint64_t rest = suspects; rest != 0; rest &= rest - 1) {
        uint32_t i = sl_lowest_bit(rest);
        if (sl_rules_actor_is_plain(rules, &actors[i])) {
            spots[count++] = sl_spot_of(counters, &actors[i]);
        } else {
            others |= sl_bit(i);
        }
    }
    uint64_t differing = 0;
    uint64_t rest = suspects & ~others;
    for (uint32_t n = 0; n < count; n++, rest &= rest - 1) {
        uint32_t i = sl_lowest_bit(rest);
        uint64_t seen = sl_rules_know_plainly(rules, &spots[n]);
        verdicts->seen.next[first + i] = seen;
        differing |= (uint64_t)(seen != verdicts->seen.now[first + i]) << i;
    }
    *changed = differing;
    return others;
}

/* Ranks mostly run with slots, so one atomic usually marks a whole word of them. */
static void mark_changed(sl_verdicts *verdicts, uint32_t first, uint64_t changed)
{
    while (changed != 0) {
        uint32_t word = verdicts->actors->rank[first + sl_lowest_bit(changed)] / 64;
        uint64_t bits = 0;
        for (; changed != 0; changed &= changed - 1) {
            uint32_t rank = verdicts->actors->rank[first + sl_lowest_bit(changed)];
            if (rank / 64 != word) {
                break;
            }
            bits |= sl_bit(rank);
        }
        ck_pr_or_64(&verdicts->changed[word], bits); /* relaxed: the end of the round orders it */
    }
}

static sightline_status judge_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const court *work = context;
    sl_verdicts *verdicts = work->verdicts;
    sl_span words = sl_share(sl_words_for(verdicts->actors->slots), work->jobs, job);
    uint32_t count = 0;
    for (uint32_t word = words.begin; word < words.end; word++) {
        uint64_t suspects = verdicts->suspects[word];
        if (suspects == 0) {
            continue;
        }
        verdicts->suspects[word] = 0;
        uint64_t changed = 0;
        if (work->plain) {
            suspects = judge_plain(verdicts, word * 64, suspects, &changed);
        }
        for (; suspects != 0; suspects &= suspects - 1) {
            bool differs = false;
            SL_TRY(judge(work, word * 64 + sl_lowest_bit(suspects), &differs));
            changed |= (uint64_t)differs << sl_lowest_bit(suspects);
        }
        mark_changed(verdicts, word * 64, changed);
        count += sl_count_bits(changed);
    }
    ck_pr_add_32(&verdicts->changed_count, count); /* relaxed, as above */
    return SIGHTLINE_OK;
}

sightline_status sl_verdicts_judge(sl_verdicts *verdicts, sl_crew *crew, sl_moment moment,
                                   uint64_t expected)
{
    uint32_t width = sl_crew_width(crew, expected * VERDICT_NS);
    bool plain = sl_rules_are_plain(verdicts->rules) && verdicts->holds.slots == NULL;
    court work = {verdicts, moment, width > 1 ? width * JOBS_FOR_EACH_WORKER : 1, plain};
    return sl_crew_run(crew, width, work.jobs, judge_job, &work);
}

static void restore_column(const sl_verdict_column *column)
{
    if (column->now) {
        memcpy(column->next, column->now, sl_block_size(column->now));
    }
}

static void clear(uint64_t *bits)
{
    if (bits) {
        memset(bits, 0, sl_block_size(bits));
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
