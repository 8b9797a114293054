#include "fog/teams/actor_deltas.h"

#include "base/hash.h"

#include <string.h>

enum { ACTORS_PER_JOB = 800, JOBS_FOR_EACH_WORKER = 2 };

void sl_reports_destroy(sl_actor_deltas *reports)
{
    sl_output_buffer_destroy(&reports->output, reports->visibility->actors->memory);
    sl_release(reports->visibility->actors->memory, reports->tallies);
}

static uint32_t rank_words(const sl_actor_deltas *reports)
{
    return (uint32_t)sl_words_for(reports->visibility->actors->spawn_index_count);
}

/* The slots of the next few actors with anything to publish, in order of spawning. */
static uint32_t next_changed(const sl_actors *actors, sl_scan *scan, uint32_t slots[SL_ACTOR_BATCH])
{
    uint32_t count = sl_scan_fill(scan, slots, SL_ACTOR_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = actors->by_spawn_index[slots[i]];
    }
    return count;
}

/* Of the lists of a word's teams: that for coming, or the one after it if the team had the actor.
 */
static size_t list_of(uint32_t bit, uint64_t before)
{
    return (size_t)bit * SL_LIST_KINDS + (before >> bit & 1);
}

/* `tallies` starts at the first team's list for coming. */
static void tally_column(size_t *tallies, sl_team_set_column column, size_t words,
                         const uint32_t *slots, uint32_t count)
{
    for (size_t word = 0; word < words; word++) {
        size_t *lists = &tallies[word * 64 * SL_LIST_KINDS];
        for (uint32_t i = 0; i < count; i++) {
            uint64_t before = column.now[slots[i] * words + word];
            uint64_t teams = before ^ column.next[slots[i] * words + word];
            for (; teams != 0; teams &= teams - 1) {
                lists[list_of(sl_lowest_bit(teams), before)]++;
            }
        }
    }
}

static void tally_haunting(size_t *tallies, const sl_actor_visibility *visibility, uint32_t slot)
{
    sl_teams hidden = sl_teams_minus(sl_team_set_at(visibility, visibility->seen.now, slot),
                                     sl_team_set_at(visibility, visibility->seen.next, slot));
    if (sl_teams_any(hidden) && (visibility->actors->now[slot].flags & SL_GHOST) != 0) {
        for (uint32_t team = 0; sl_teams_pop(&hidden, &team);) {
            tallies[team * SL_LIST_KINDS + SL_LIST_HAUNTING]++;
        }
    }
}

static sightline_status tally_job(void *context, sl_job job)
{
    const sl_actor_deltas *reports = context;
    const sl_actor_visibility *visibility = reports->visibility;
    size_t *tallies = &reports->tallies[job.index * reports->stride];
    memset(tallies, 0, reports->stride * sizeof *tallies);
    sl_scan scan = sl_scan_words(visibility->changed, job.range);
    uint32_t slots[SL_ACTOR_BATCH];
    for (uint32_t count = 0; (count = next_changed(visibility->actors, &scan, slots)) > 0;) {
        tally_column(tallies + SL_LIST_SHOWN, visibility->seen, visibility->words, slots, count);
        if (visibility->contact.now) {
            tally_column(tallies + SL_LIST_GAINED, visibility->contact, visibility->words, slots,
                         count);
        }
        for (uint32_t i = 0; visibility->actors->has_ghosts && i < count; i++) {
            tally_haunting(tallies, visibility, slots[i]);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_reports_plan(sl_actor_deltas *reports, sl_dispatcher *dispatcher)
{
    const sl_actor_visibility *visibility = reports->visibility;
    sl_memory *memory = visibility->actors->memory;
    reports->jobs = 0;
    if (visibility->changed_count == 0) {
        return SIGHTLINE_OK;
    }
    const size_t line = SL_CACHE_LINE / sizeof(size_t);
    size_t lists = (size_t)visibility->rules->counters->teams * SL_LIST_KINDS;
    /* Each job has its own tallies for every list, so the jobs are few. */
    uint32_t workers = sl_workers_for(dispatcher, visibility->changed_count, ACTORS_PER_JOB);
    reports->grain =
        sl_divide_up(rank_words(reports), workers > 1 ? workers * JOBS_FOR_EACH_WORKER : 1);
    reports->jobs = sl_divide_up(rank_words(reports), reports->grain);
    reports->stride = (lists / line + 1) * line;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, (reports->jobs + 1) * reports->stride,
                         sizeof(size_t), &reports->tallies));
    sl_parallel_for(dispatcher, rank_words(reports), reports->grain, tally_job, reports);

    /* Each tally becomes the index at which that job starts in that list. */
    size_t total = 0;
    for (size_t list = 0; list < lists; list++) {
        size_t at = total;
        for (uint32_t job = 0; job < reports->jobs; job++) {
            size_t *count = &reports->tallies[job * reports->stride + list];
            size_t start = at;
            at += *count;
            *count = start;
        }
        reports->tallies[reports->jobs * reports->stride + list] = at - total;
        total = list % SL_LIST_KINDS == SL_LIST_HAUNTING ? total : at;
    }
    return sl_output_buffer_reserve(&reports->output, memory, total, sizeof(sightline_actor_delta));
}

/* A team may learn that an actor is new only if it would have seen it there a frame ago. */
static sl_teams witnesses_of_birth(const sl_actor_deltas *reports, const sl_actor_state *actor,
                                   sl_teams seeing)
{
    const sl_rules *rules = reports->visibility->rules;
    sl_teams witnesses = sl_rules_insiders(rules, actor);
    if (actor->x < 0 || (actor->flags & (SL_PASSENGER | SL_STEALTH)) != 0 ||
        (actor->kinds & rules->senses[SIGHTLINE_SENSE_SIGHT].finds) == 0) {
        return witnesses;
    }
    for (uint32_t team = 0; sl_teams_pop(&seeing, &team);) {
        if (sl_cells_any_visible(reports->cells, team, sl_body_rect(actor, &rules->grid))) {
            sl_teams_add(&witnesses, team);
        }
    }
    return witnesses;
}

/* The teams that are told of a birth or a removal, rather than of a coming or going. */
static sl_teams witnesses_of(const sl_actor_deltas *reports, uint32_t slot)
{
    const sl_actor_visibility *visibility = reports->visibility;
    const sl_actor_state *actor = &visibility->actors->next[slot];
    if ((actor->flags & SL_ALIVE) == 0) {
        return sl_rules_know(visibility->rules, actor).in_sight;
    }
    if ((visibility->actors->now[slot].flags & SL_ALIVE) == 0) {
        return witnesses_of_birth(reports, actor,
                                  sl_team_set_at(visibility, visibility->seen.next, slot));
    }
    return (sl_teams){{0}};
}

/* An actor with anything to publish. */
typedef struct subject {
    sightline_actor actor;
    uint64_t id;
    sl_teams witnesses;
} subject;

static uint64_t hash_word(uint64_t id, sl_list_kind kind, uint32_t word, uint64_t teams)
{
    return teams == 0
               ? 0
               : sl_mix(id + UINT64_C(0x9FB21C651E98DF25) * (word * SL_LIST_KINDS + kind + 1),
                        teams);
}

/* Publishes one actor's set in one column, and returns what that adds to the hash. */
SL_INLINE uint64_t publish_column(sightline_actor_delta *all, size_t *cursors, const subject *of,
                                  sl_team_set_column column, uint32_t words, sl_list_kind coming)
{
    static const sightline_reason reasons[2][2] = {
        {SIGHTLINE_REASON_ENTERED, SIGHTLINE_REASON_LEFT},
        {SIGHTLINE_REASON_SPAWNED, SIGHTLINE_REASON_REMOVED}};
    size_t first = (size_t)sl_handle_slot(of->actor.bits) * words;
    uint64_t hash = 0;
    for (uint32_t word = 0; word < words; word++) {
        uint64_t before = column.now[first + word];
        uint64_t after = column.next[first + word];
        uint64_t witnesses = coming == SL_LIST_SHOWN ? of->witnesses.words[word] : 0;
        size_t *lists = &cursors[(size_t)word * 64 * SL_LIST_KINDS + coming];
        column.now[first + word] = after;
        hash += hash_word(of->id, coming, word, after) - hash_word(of->id, coming, word, before);
        for (uint64_t teams = before ^ after; teams != 0; teams &= teams - 1) {
            uint32_t bit = sl_lowest_bit(teams);
            sightline_actor_delta *entry = &all[lists[list_of(bit, before)]++];
            SL_PREFETCH_FOR_WRITE((char *)entry + 2 * SL_CACHE_LINE);
            *entry = (sightline_actor_delta){of->actor, of->id,
                                             reasons[witnesses >> bit & 1][before >> bit & 1]};
        }
    }
    return hash;
}

uint64_t sl_reports_hash_actor(const sl_actor_visibility *visibility, uint32_t slot)
{
    uint64_t id = visibility->actors->now[slot].id;
    sl_teams seen = sl_team_set_at(visibility, visibility->seen.now, slot);
    sl_teams contact = sl_team_set_at(visibility, visibility->contact.now, slot);
    uint64_t hash = 0;
    for (uint32_t word = 0; word < SL_TEAM_WORDS; word++) {
        hash += hash_word(id, SL_LIST_SHOWN, word, seen.words[word]) +
                hash_word(id, SL_LIST_GAINED, word, contact.words[word]);
    }
    return hash;
}

/* Returns what these actors add to the hash. */
static uint64_t publish_actors(const sl_actor_deltas *reports, size_t *cursors,
                               const uint32_t *slots, uint32_t count)
{
    enum { AHEAD = 8 };
    sl_actor_visibility *visibility = reports->visibility;
    const sl_actors *actors = visibility->actors;
    sightline_actor_delta *all = reports->output.items;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < AHEAD && i < count; i++) {
        SL_PREFETCH(&actors->next[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slots[i];
        SL_PREFETCH(&actors->next[slots[sl_min_u32(i + AHEAD, count - 1)]]);
        subject of = {sl_actor_handle(actors, actors->next, slot), actors->next[slot].id, {{0}}};
        if (sl_actors_may_be_spawned_or_removed(actors, slot)) {
            of.witnesses = witnesses_of(reports, slot);
        }
        hash +=
            publish_column(all, cursors, &of, visibility->seen, visibility->words, SL_LIST_SHOWN);
        if (visibility->contact.now) {
            hash += publish_column(all, cursors, &of, visibility->contact, visibility->words,
                                   SL_LIST_GAINED);
        }
    }
    return hash;
}

static sightline_status write_job(void *context, sl_job job)
{
    sl_actor_deltas *reports = context;
    sl_actor_visibility *visibility = reports->visibility;
    uint64_t hash = 0;
    sl_range span = job.range;
    sl_scan scan = sl_scan_words(visibility->changed, span);
    sl_slab_cache stock = sl_holds_stock(&visibility->holds);
    int32_t holds_gained = 0;
    uint32_t slots[SL_ACTOR_BATCH];
    for (uint32_t count = 0; (count = next_changed(visibility->actors, &scan, slots)) > 0;) {
        hash +=
            publish_actors(reports, &reports->tallies[job.index * reports->stride], slots, count);
        for (uint32_t i = 0; visibility->holds.slots && i < count; i++) {
            holds_gained += sl_holds_publish(&visibility->holds, &stock, slots[i]);
        }
    }
    sl_slab_cache_flush(&stock);
    memset(&visibility->changed[span.begin], 0, (span.end - span.begin) * sizeof(uint64_t));
    /* Relaxed sums: the end of the round orders them. */
    ck_pr_add_64(&reports->hash, hash);
    ck_pr_add_32(&visibility->holds.count, (uint32_t)holds_gained);
    return SIGHTLINE_OK;
}

static const sightline_actor_delta *list_at(const sl_actor_deltas *reports, uint32_t team,
                                            sl_list_kind kind, size_t *count)
{
    *count = sl_reports_total(reports, team, kind);
    const sightline_actor_delta *all = reports->output.items;
    return *count > 0 ? &all[reports->tallies[(size_t)team * SL_LIST_KINDS + kind]] : NULL;
}

void sl_reports_publish(sl_actor_deltas *reports, sl_dispatcher *dispatcher,
                        sightline_deltas *deltas, sl_teams *reported)
{
    if (reports->jobs == 0) {
        return;
    }
    sl_actor_visibility *visibility = reports->visibility;
    sl_output_buffer_commit(&reports->output, visibility->actors->memory, 0);
    for (uint32_t team = 0; team < visibility->rules->counters->teams; team++) {
        sightline_deltas *own = &deltas[team];
        own->shown = list_at(reports, team, SL_LIST_SHOWN, &own->shown_count);
        own->hidden = list_at(reports, team, SL_LIST_HIDDEN, &own->hidden_count);
        own->contacts_gained = list_at(reports, team, SL_LIST_GAINED, &own->contacts_gained_count);
        own->contacts_lost = list_at(reports, team, SL_LIST_LOST, &own->contacts_lost_count);
        if (own->shown || own->hidden || own->contacts_gained || own->contacts_lost) {
            sl_teams_add(reported, team);
        }
    }
    sl_parallel_for(dispatcher, rank_words(reports), reports->grain, write_job, reports);
    visibility->changed_count = 0;
}
