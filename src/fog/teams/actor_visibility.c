/* Evaluates the marked actors, a page at a time: first by the rules, and then by their holds. */
#include "fog/teams/actor_visibility.h"

#include "fog/teams/mark_actors.h"

#include <string.h>

enum { ACTORS_PER_JOB = 200 };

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
    sl_holds_destroy(&visibility->holds);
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
    if (holds || visibility->holds.pages) {
        SL_TRY(sl_holds_reserve(&visibility->holds, actors));
    }
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &visibility->marked));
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
    return !sl_slot_is_actor(&actors->next, slot) && sl_slot_is_actor(&actors->now, slot);
}

/* Returns the teams that would have a removed actor in sight, where it ended. */
static sl_teams would_see(const sl_actors *actors, const sl_rules *rules, uint32_t slot)
{
    return sl_rules_evaluate(rules, &actors->next.hot[slot], actors->next.cell[slot]).in_sight;
}

void sl_visibility_note_deaths(const sl_actor_visibility *visibility, const sl_rules *last,
                               uint32_t page)
{
    const sl_actors *actors = visibility->actors;
    sl_scan scan = sl_scan_page(actors->edited, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if (is_removed(actors, slot)) {
            sl_teams_store(visibility->death_witnesses, visibility->words, slot,
                           would_see(actors, last, slot));
        }
    }
}

typedef struct evaluate_ctx {
    sl_actor_visibility *visibility;
    sl_evaluation evaluation;
} evaluate_ctx;

/* Completes the sets that the rules gave for one slot: it applies the holds, if `holds` is not
 * NULL, and finds the witnesses of a death. */
static sightline_status complete(const evaluate_ctx *ctx, sl_hold_cursor *holds, uint32_t slot)
{
    const sl_actor_visibility *visibility = ctx->visibility;
    bool removed = is_removed(visibility->actors, slot);
    sl_teams visible = removed ? would_see(visibility->actors, ctx->evaluation.rules, slot)
                               : sl_team_set_at(visibility, visibility->seen.next, slot);
    sl_teams hidden = {{0}};
    if (holds) {
        SL_TRY(sl_holds_update(holds, slot, sl_team_set_at(visibility, visibility->seen.now, slot),
                               &visible, &hidden));
    }
    if (removed) {
        sl_teams earlier = sl_team_set_at(visibility, visibility->death_witnesses, slot);
        sl_teams_store(visibility->death_witnesses, visibility->words, slot,
                       sl_teams_minus(sl_teams_or(earlier, visible), hidden));
    } else if (holds && sl_slot_is_actor(&visibility->actors->next, slot)) {
        sl_teams_store(visibility->seen.next, visibility->words, slot, visible);
        if (visibility->contact.next) {
            sl_teams sensed = sl_team_set_at(visibility, visibility->contact.next, slot);
            sl_teams_store(visibility->contact.next, visibility->words, slot,
                           sl_teams_minus(sensed, sl_teams_or(visible, hidden)));
        }
    }
    return SIGHTLINE_OK;
}

/* Keeps in `slots` those whose sets differ from the last frame's, and returns their number. */
SL_INLINE uint32_t keep_changed(const sl_actor_visibility *visibility, size_t words,
                                uint32_t *slots, uint32_t count)
{
    const sl_team_set_column seen = visibility->seen;
    const sl_team_set_column contact = visibility->contact.now ? visibility->contact : seen;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t differing = 0;
        for (size_t at = slots[i] * words, word = 0; word < words; word++, at++) {
            differing |= (seen.now[at] ^ seen.next[at]) | (contact.now[at] ^ contact.next[at]);
        }
        slots[kept] = slots[i];
        kept += differing != 0;
    }
    return kept;
}

/* Spawn indices mostly rise with slots, so one atomic usually sets many bits of a word. */
static void mark_changed(sl_actor_visibility *visibility, const uint32_t *slots, uint32_t count)
{
    const uint32_t *spawn_indices = visibility->actors->spawn_index;
    for (uint32_t i = 0; i < count;) {
        uint32_t word = spawn_indices[slots[i]] / 64;
        uint64_t bits = 0;
        for (; i < count && spawn_indices[slots[i]] / 64 == word; i++) {
            bits |= sl_bit(spawn_indices[slots[i]]);
        }
        /* This is relaxed, because the join of the parallel-for orders it. */
        ck_pr_or_64(&visibility->changed[word], bits);
    }
}

/* Evaluates one page, and adds the actors that changed to `*changed_count`. */
static sightline_status evaluate_page(const evaluate_ctx *ctx, sl_hold_cursor *holds, uint32_t page,
                                      uint32_t *changed_count)
{
    sl_actor_visibility *visibility = ctx->visibility;
    const sl_actors *actors = visibility->actors;
    uint32_t slots[SL_PAGE_SLOTS];
    sl_scan scan = sl_scan_page(visibility->marked, page);
    uint32_t count = sl_scan_fill(&scan, slots, SL_PAGE_SLOTS);
    if (count == 0) {
        return SIGHTLINE_OK;
    }
    memset(&visibility->marked[(size_t)page * SL_PAGE_WORDS], 0, SL_PAGE_WORDS * sizeof(uint64_t));
    sl_rules_evaluate_slots(ctx->evaluation.rules, slots, count, visibility->seen.next,
                            visibility->contact.next);
    bool has_removals =
        sl_bitset_has(actors->dirty_page_bits, page) && actors->pages[page].has_removals;
    for (uint32_t i = 0; (holds || has_removals) && i < count; i++) {
        if (holds || !sl_bitset_has(actors->living, slots[i])) {
            SL_TRY(complete(ctx, holds, slots[i]));
        }
    }
    count = visibility->words == 1 ? keep_changed(visibility, 1, slots, count)
                                   : keep_changed(visibility, visibility->words, slots, count);
    mark_changed(visibility, slots, count);
    *changed_count += count;
    return SIGHTLINE_OK;
}

static sightline_status evaluate_job(void *context, sl_job job)
{
    const evaluate_ctx *ctx = context;
    sl_actor_visibility *visibility = ctx->visibility;
    sl_ray_marks ray_marks = ctx->evaluation.ray_marks;
    sl_hold_cursor cursor;
    cursor.holds = &visibility->holds;
    cursor.actors = visibility->actors;
    cursor.frames = ctx->evaluation.frames;
    sl_hold_cursor *holds = visibility->holds.pages ? &cursor : NULL;
    uint32_t changed_count = 0;
    for (uint32_t page = job.range.begin; page < job.range.end; page++) {
        if (ray_marks != SL_MARK_NO_RAY_TARGETS) {
            sl_mark_ray_targets(ctx->evaluation.rules, page, ray_marks == SL_MARK_ALL_RAY_TARGETS,
                                visibility->marked);
        }
        if (holds) {
            sl_holds_open_page(holds, page, visibility->marked);
        }
        SL_TRY(evaluate_page(ctx, holds, page, &changed_count));
        SL_TRY(holds ? sl_holds_close_page(holds) : SIGHTLINE_OK);
    }
    /* This sum is relaxed, because the join of the parallel-for orders it. */
    ck_pr_add_32(&visibility->changed_count, changed_count);
    return SIGHTLINE_OK;
}

sightline_status sl_visibility_evaluate(sl_actor_visibility *visibility, sl_dispatcher *dispatcher,
                                        const sl_evaluation *evaluation)
{
    SL_ASSERT(visibility->changed_count == 0);
    uint32_t pages = sl_pages_for(visibility->actors->slots);
    uint64_t work = evaluation->expected * sl_count_bits(evaluation->rules->sharing->groups);
    return sl_parallel_for(dispatcher, "evaluate actors", pages,
                           sl_grain_for(dispatcher, pages, work, ACTORS_PER_JOB), evaluate_job,
                           &(evaluate_ctx){visibility, *evaluation});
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
    sl_holds_finish(&visibility->holds, false);
    clear_bitset(visibility->marked);
    clear_bitset(visibility->changed);
    visibility->changed_count = 0;
}
