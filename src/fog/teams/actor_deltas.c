/* Counts and writes the lists of actor deltas, and decides the reason that each delta gives. */
#include "fog/teams/actor_deltas.h"

#include "base/hash.h"

#include <string.h>

enum { ACTORS_PER_JOB = 250, JOBS_PER_WORKER = 2 };

typedef struct count_ctx {
    const sl_actor_deltas *lists;
    const sl_actor_visibility *visibility;
} count_ctx;

typedef struct write_ctx {
    sl_actor_deltas *lists;
    sl_actor_visibility *visibility;
    const sl_cell_visibility *cells;
    const sl_rules *rules;
} write_ctx;

void sl_actor_deltas_destroy(sl_actor_deltas *lists)
{
    sl_output_buffer_destroy(&lists->output, lists->memory);
    sl_release(lists->memory, lists->cursors);
}

static uint32_t spawn_index_words(const sl_actors *actors)
{
    return (uint32_t)sl_words_for(actors->spawn_index_count);
}

/* Fills `slots` with the next changed actors in the order of spawning, and returns how many. */
static uint32_t next_changed(const sl_actors *actors, sl_scan *scan, uint32_t slots[SL_ACTOR_BATCH])
{
    uint32_t count = sl_scan_fill(scan, slots, SL_ACTOR_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = actors->by_spawn_index[slots[i]];
    }
    return count;
}

/* Returns the list for a change in the team at `bit` of a word, as an offset from the list of gains
 * of the word's first team. If the team's bit was set `before`, the change is a loss. */
static size_t list_of(uint32_t bit, uint64_t before)
{
    return (size_t)bit * SL_LIST_KINDS + (before >> bit & 1);
}

/* Counts these actors' changes in one column. `counts` starts at team 0's list of gains. */
static void count_column(size_t *counts, sl_team_set_column column, size_t words,
                         const uint32_t *slots, uint32_t count)
{
    for (size_t word = 0; word < words; word++) {
        size_t *word_counts = &counts[word * 64 * SL_LIST_KINDS];
        for (uint32_t i = 0; i < count; i++) {
            uint64_t before = column.now[slots[i] * words + word];
            uint64_t teams = before ^ column.next[slots[i] * words + word];
            for (; teams != 0; teams &= teams - 1) {
                word_counts[list_of(sl_lowest_bit(teams), before)]++;
            }
        }
    }
}

static void count_ghost_candidates(size_t *counts, const sl_actor_visibility *visibility,
                                   uint32_t slot)
{
    if (visibility->actors->now.hot[slot].flags & SL_GHOST) {
        sl_teams hidden = sl_teams_minus(sl_team_set_at(visibility, visibility->seen.now, slot),
                                         sl_team_set_at(visibility, visibility->seen.next, slot));
        for (uint32_t team = 0; sl_teams_pop(&hidden, &team);) {
            counts[team * SL_LIST_KINDS + SL_LIST_GHOST_CANDIDATES]++;
        }
    }
}

static sightline_status count_job(void *context, sl_job job)
{
    const count_ctx *ctx = context;
    const sl_actor_deltas *lists = ctx->lists;
    const sl_actor_visibility *visibility = ctx->visibility;
    size_t *counts = &lists->cursors[job.index * lists->row_stride];
    memset(counts, 0, lists->row_stride * sizeof *counts);
    sl_scan scan = sl_scan_words(visibility->changed, job.range);
    uint32_t slots[SL_ACTOR_BATCH];
    for (uint32_t count = 0; (count = next_changed(visibility->actors, &scan, slots)) > 0;) {
        count_column(counts + SL_LIST_SHOWN, visibility->seen, visibility->words, slots, count);
        if (visibility->contact.now) {
            count_column(counts + SL_LIST_CONTACTS_GAINED, visibility->contact, visibility->words,
                         slots, count);
        }
        for (uint32_t i = 0; i < count; i++) {
            count_ghost_candidates(counts, visibility, slots[i]);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_actor_deltas_plan(sl_actor_deltas *lists, sl_dispatcher *dispatcher,
                                      const sl_actor_visibility *visibility)
{
    SL_ASSERT(lists->job_count == 0);
    sl_memory *memory = lists->memory;
    if (visibility->changed_count == 0) {
        return SIGHTLINE_OK;
    }
    const size_t entries_per_line = SL_CACHE_LINE / sizeof(size_t);
    size_t list_count = (size_t)lists->team_count * SL_LIST_KINDS;
    /* Each job has its own count for every list, so there are only a few jobs for each worker. */
    uint32_t workers = sl_workers_for(dispatcher, visibility->changed_count, ACTORS_PER_JOB);
    lists->grain = sl_divide_up(spawn_index_words(visibility->actors),
                                workers > 1 ? workers * JOBS_PER_WORKER : 1);
    lists->job_count = sl_divide_up(spawn_index_words(visibility->actors), lists->grain);
    lists->row_stride = (list_count / entries_per_line + 1) * entries_per_line;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, (lists->job_count + 1) * lists->row_stride,
                         sizeof(size_t), &lists->cursors));
    count_ctx ctx = {lists, visibility};
    (void)sl_parallel_for(dispatcher, "count actor deltas", spawn_index_words(visibility->actors),
                          lists->grain, count_job, &ctx);

    /* A prefix sum turns each count into the position at which that job starts in that list. */
    size_t total = 0;
    for (size_t list = 0; list < list_count; list++) {
        size_t at = total;
        for (uint32_t job = 0; job < lists->job_count; job++) {
            size_t *count = &lists->cursors[job * lists->row_stride + list];
            size_t start = at;
            at += *count;
            *count = start;
        }
        lists->cursors[lists->job_count * lists->row_stride + list] = at - total;
        total = list % SL_LIST_KINDS == SL_LIST_GHOST_CANDIDATES ? total : at;
    }
    return sl_output_buffer_reserve(&lists->output, memory, total, sizeof(sightline_actor_delta));
}

/* Returns the teams that may learn that an actor is new: those that would have seen it in that
 * place in the last frame. To any other team, it could as well have walked into view. */
static sl_teams witnesses_of_spawn(const sl_rules *rules, const sl_cell_visibility *cells,
                                   uint32_t slot, sl_teams seeing)
{
    const sl_hot_fields *actor = &rules->frame->hot[slot];
    sl_cell16 cell = rules->frame->cell[slot];
    sl_teams witnesses = sl_rules_always_seen_by(rules, actor);
    if (cell.x < 0 || (actor->flags & (SL_PASSENGER | SL_STEALTH | SL_SIGHT_MISSES)) != 0) {
        return witnesses;
    }
    for (uint32_t team = 0; sl_teams_pop(&seeing, &team);) {
        if (sl_cells_any_visible(
                cells, team,
                sl_body_at(&rules->grid, cell.x, cell.y, actor->width, actor->height))) {
            sl_teams_add(&witnesses, team);
        }
    }
    return witnesses;
}

/* Returns the teams that get the reason SPAWNED or REMOVED, in place of ENTERED or LEFT. */
static sl_teams witnesses_of(const write_ctx *ctx, uint32_t slot)
{
    const sl_actor_visibility *visibility = ctx->visibility;
    if ((visibility->actors->next.hot[slot].flags & SL_ALIVE) == 0) {
        return sl_team_set_at(visibility, visibility->death_witnesses, slot);
    }
    if ((visibility->actors->now.hot[slot].flags & SL_ALIVE) == 0) {
        return witnesses_of_spawn(ctx->rules, ctx->cells, slot,
                                  sl_team_set_at(visibility, visibility->seen.next, slot));
    }
    return (sl_teams){{0}};
}

typedef struct changed_actor {
    sightline_actor actor;
    uint64_t id;
    sl_teams witnesses;
} changed_actor;

static uint64_t hash_word(uint64_t id, sl_list_kind kind, uint32_t word, uint64_t teams)
{
    return teams == 0
               ? 0
               : sl_mix(id + UINT64_C(0x9FB21C651E98DF25) * (word * SL_LIST_KINDS + kind + 1),
                        teams);
}

/* Writes the deltas for one actor's set in one column, copies the set from `next` to `now`, and
 * returns the change in the hash. */
SL_INLINE uint64_t publish_column(sightline_actor_delta *output, size_t *cursors,
                                  const changed_actor *changed, sl_team_set_column column,
                                  uint32_t words, sl_list_kind gain_list)
{
    static const sightline_reason reasons[2][2] = {
        {SIGHTLINE_REASON_ENTERED, SIGHTLINE_REASON_LEFT},
        {SIGHTLINE_REASON_SPAWNED, SIGHTLINE_REASON_REMOVED}};
    size_t first = (size_t)sl_handle_slot(changed->actor.bits) * words;
    uint64_t hash = 0;
    for (uint32_t word = 0; word < words; word++) {
        uint64_t before = column.now[first + word];
        uint64_t after = column.next[first + word];
        uint64_t witnesses = gain_list == SL_LIST_SHOWN ? changed->witnesses.words[word] : 0;
        size_t *word_cursors = &cursors[(size_t)word * 64 * SL_LIST_KINDS + gain_list];
        column.now[first + word] = after;
        hash += hash_word(changed->id, gain_list, word, after) -
                hash_word(changed->id, gain_list, word, before);
        for (uint64_t teams = before ^ after; teams != 0; teams &= teams - 1) {
            uint32_t bit = sl_lowest_bit(teams);
            sightline_actor_delta *entry = &output[word_cursors[list_of(bit, before)]++];
            SL_PREFETCH_FOR_WRITE((char *)entry + 2 * SL_CACHE_LINE);
            *entry = (sightline_actor_delta){changed->actor, changed->id,
                                             reasons[witnesses >> bit & 1][before >> bit & 1]};
        }
    }
    return hash;
}

uint64_t sl_actor_visibility_hash(const sl_actor_visibility *visibility, uint32_t slot)
{
    uint64_t id = visibility->actors->now.identity[slot].id;
    sl_teams seen = sl_team_set_at(visibility, visibility->seen.now, slot);
    sl_teams contact = sl_team_set_at(visibility, visibility->contact.now, slot);
    uint64_t hash = 0;
    for (uint32_t word = 0; word < SL_TEAM_WORDS; word++) {
        hash += hash_word(id, SL_LIST_SHOWN, word, seen.words[word]) +
                hash_word(id, SL_LIST_CONTACTS_GAINED, word, contact.words[word]);
    }
    return hash;
}

/* Publishes a batch of actors, and returns the change in the hash. */
static uint64_t publish_actors(const write_ctx *ctx, size_t *cursors, const uint32_t *slots,
                               uint32_t count)
{
    enum { PREFETCH_DISTANCE = 8 };
    const sl_actor_visibility *visibility = ctx->visibility;
    const sl_actors *actors = visibility->actors;
    sightline_actor_delta *output = ctx->lists->output.items;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < PREFETCH_DISTANCE && i < count; i++) {
        SL_PREFETCH(&actors->next.identity[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slots[i];
        SL_PREFETCH(&actors->next.identity[slots[sl_min_u32(i + PREFETCH_DISTANCE, count - 1)]]);
        changed_actor changed = {
            sl_actor_handle(actors, &actors->next, slot), actors->next.identity[slot].id, {{0}}};
        if (sl_bitset_has(actors->edited, slot)) {
            changed.witnesses = witnesses_of(ctx, slot);
        }
        hash += publish_column(output, cursors, &changed, visibility->seen, visibility->words,
                               SL_LIST_SHOWN);
        if (visibility->contact.now) {
            hash += publish_column(output, cursors, &changed, visibility->contact,
                                   visibility->words, SL_LIST_CONTACTS_GAINED);
        }
    }
    return hash;
}

static sightline_status write_job(void *context, sl_job job)
{
    const write_ctx *ctx = context;
    sl_actor_deltas *lists = ctx->lists;
    sl_actor_visibility *visibility = ctx->visibility;
    uint64_t hash = 0;
    sl_range words = job.range;
    sl_scan scan = sl_scan_words(visibility->changed, words);
    uint32_t slots[SL_ACTOR_BATCH];
    for (uint32_t count = 0; (count = next_changed(visibility->actors, &scan, slots)) > 0;) {
        hash += publish_actors(ctx, &lists->cursors[job.index * lists->row_stride], slots, count);
    }
    memset(&visibility->changed[words.begin], 0, (words.end - words.begin) * sizeof(uint64_t));
    /* This sum is relaxed, because the join of the parallel-for orders it. */
    ck_pr_add_64(&lists->hash, hash);
    return SIGHTLINE_OK;
}

/* Returns where a list starts, or NULL if it is empty. Job 0 must not have run yet. */
static const sightline_actor_delta *list_at(const sl_actor_deltas *lists, uint32_t team,
                                            sl_list_kind kind, size_t *count)
{
    *count = sl_actor_deltas_length(lists, team, kind);
    const sightline_actor_delta *output = lists->output.items;
    return *count > 0 ? &output[lists->cursors[(size_t)team * SL_LIST_KINDS + kind]] : NULL;
}

void sl_actor_deltas_publish(sl_actor_deltas *lists, sl_dispatcher *dispatcher,
                             sl_actor_visibility *visibility, const sl_cell_visibility *cells,
                             sightline_deltas *deltas, sl_teams *teams_with_deltas)
{
    if (lists->job_count == 0) {
        sl_output_buffer_skip(&lists->output, lists->memory);
        return;
    }
    SL_ASSERT(lists->job_count ==
              sl_divide_up(spawn_index_words(visibility->actors), lists->grain));
    sl_output_buffer_commit(&lists->output, lists->memory, 0);
    for (uint32_t team = 0; team < lists->team_count; team++) {
        sightline_deltas *own = &deltas[team];
        own->shown = list_at(lists, team, SL_LIST_SHOWN, &own->shown_count);
        own->hidden = list_at(lists, team, SL_LIST_HIDDEN, &own->hidden_count);
        own->contacts_gained =
            list_at(lists, team, SL_LIST_CONTACTS_GAINED, &own->contacts_gained_count);
        own->contacts_lost = list_at(lists, team, SL_LIST_CONTACTS_LOST, &own->contacts_lost_count);
        if (own->shown || own->hidden || own->contacts_gained || own->contacts_lost) {
            sl_teams_add(teams_with_deltas, team);
        }
    }
    write_ctx ctx = {lists, visibility, cells, cells->rules};
    (void)sl_parallel_for(dispatcher, "write actor deltas", spawn_index_words(visibility->actors),
                          lists->grain, write_job, &ctx);
    lists->job_count = 0;
    visibility->changed_count = 0;
}
