/* A job takes some buckets. Each changed entry in them searches for its neighbours, and the
 * entry flags decide which of two changed actors reports their pair:
 *
 *   a stepped entry    compares both frames, with the unchanged entries and with the stepped
 *                      ones of higher slots.
 *   a departed entry   finds the pairs that were visible, with all entries but the arrived ones.
 *   an arrived entry   finds the pairs that are visible, with all entries but the departed ones.
 *
 * The changed entries of one team in one bucket have nearly the same neighbours. So they search as
 * a group, and then each filters what the group has found. */
#include "matrix/pair_changes.h"

#include "matrix/pair_finder.h"
#include "matrix/pair_rules.h"
#include "platform/atomic.h"

enum { ACTORS_PER_JOB = 30, MAX_GROUP = SL_ENTRIES_PER_MASK };

/* A change of allies also needs a pass over all pairs of the last frame, and one over all of the
 * next. */
typedef enum pass_kind { CHANGED_PAIRS, ALL_LAST_PAIRS, ALL_NEXT_PAIRS } pass_kind;

typedef struct pass {
    const sl_pair_search *search;
    pass_kind kind;
    sl_pair_totals *totals; /* Jobs add to these atomically. */
} pass;

/* This is the state of one job. */
typedef struct group_search {
    pass_kind kind;
    sl_entry members[MAX_GROUP];
    uint32_t count;
    sl_teams teams; /* The members have pairs with these teams. */
    sl_pair_finder finder;
} group_search;

bool sl_pairs_need_no_store(const sightline_pair_options *options, bool has_callbacks,
                            const sl_scene *scene)
{
    bool cheap = options->range == SIGHTLINE_PAIR_RANGE_SIGHT && !has_callbacks;
    uint32_t senses = sl_pair_extra_senses(options, scene, SIGHTLINE_KIND_ALL);
    for (; senses != 0; senses &= senses - 1) {
        cheap &= scene->fov[sl_lowest_bit(senses)].model == SIGHTLINE_MODEL_RANGE;
    }
    return cheap;
}

/* Returns the teams whose pairs with an actor of that team belong to the pass. */
static sl_teams teams_for(const sl_pair_search *search, pass_kind kind, uint32_t team)
{
    sl_teams next = sl_pair_kept_teams(search->options, search->next, team);
    if (search->last == NULL || !search->next->sharing_changed) {
        return next;
    }
    sl_teams last = sl_pair_kept_teams(search->options, search->last, team);
    return kind == CHANGED_PAIRS    ? sl_teams_and(last, next)
           : kind == ALL_LAST_PAIRS ? sl_teams_minus(last, next)
                                    : sl_teams_minus(next, last);
}

/* These two return whether a member looks only for hidden pairs, or only for shown ones. */
static bool finds_hidden(const group_search *group, sl_entry entry)
{
    return group->kind == ALL_LAST_PAIRS || (entry.traits & SL_ENTRY_DEPARTED) != 0;
}

static bool finds_shown(const group_search *group, sl_entry entry)
{
    return group->kind == ALL_NEXT_PAIRS || (entry.traits & SL_ENTRY_ARRIVED) != 0;
}

/* Returns the filter for the neighbours whose pairs with a member it must report. */
SL_INLINE sl_entry_filter filter_for(const group_search *group, sl_entry entry)
{
    const sl_pair_finder *finder = &group->finder;
    /* Two more cells of size add one cell of slack, which covers a stepped member's last cell. */
    int32_t step = entry.traits & SL_ENTRY_STEPPED ? 2 : 0;
    sl_entry_filter filter = sl_scene_filter_near(
        finder->search.next, entry.cell, entry.reach,
        step + (finder->game_rules ? sl_entry_width(entry.traits) : 0),
        step + (finder->game_rules ? sl_entry_height(entry.traits) : 0), group->teams);
    filter.excluded = (finds_shown(group, entry) ? 0 : SL_ENTRY_ARRIVED) |
                      (finds_hidden(group, entry) ? 0 : SL_ENTRY_DEPARTED);
    filter.ordered = group->kind == CHANGED_PAIRS ? entry.traits & SL_ENTRY_CHANGED : SL_ENTRY_ANY;
    filter.slot = entry.slot;
    return filter;
}

SL_PREFETCHER prefetch_footprints(const sl_pair_search *search, uint32_t slot)
{
    sl_footprint_prefetch(&search->next->footprints[slot]);
    if (search->last) {
        sl_footprint_prefetch(sl_scene_footprint(search->last, slot));
    }
}

/* Finds each member's pairs among the entries that the group's search has found. */
static void find_among(void *context, sl_entry_list *found)
{
    group_search *group = context;
    sl_pair_finder *finder = &group->finder;
    const sl_entries entries = {found->cells, found->traits, found->reaches, found->slots,
                                found->count};
    for (uint32_t i = 0; i < group->count && finder->queue.status == SIGHTLINE_OK; i++) {
        sl_entry member = group->members[i];
        if (i == 0) {
            prefetch_footprints(&finder->search, member.slot);
        }
        if (i + 1 < group->count) {
            prefetch_footprints(&finder->search, group->members[i + 1].slot);
        }
        sl_entry_filter filter = filter_for(group, member);
        sl_entry_list near;
        near.count = 0;
        uint32_t tested = finder->search.next->index->match(&entries, 0, &filter, &near);
        SL_ASSERT(tested >= entries.count);
        if (finds_hidden(group, member)) {
            sl_find_hidden_pairs(finder, member, &near);
        } else if (finds_shown(group, member)) {
            sl_find_shown_pairs(finder, member, &near);
        } else {
            sl_find_changed_pairs(finder, member, &near);
        }
    }
}

static void search_group(group_search *group)
{
    const sl_pair_search *search = &group->finder.search;
    group->teams = teams_for(search, group->kind, sl_entry_team(group->members[0].traits));
    if (!sl_teams_any(group->teams)) {
        return;
    }
    sightline_rect cells = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    int32_t reach = SIGHTLINE_REACH_NONE;
    for (uint32_t i = 0; i < group->count; i++) {
        uint32_t slot = group->members[i].slot;
        SL_PREFETCH(&search->next->footprints[slot]);
        if (search->last) {
            SL_PREFETCH(sl_scene_footprint(search->last, slot));
            SL_PREFETCH(&search->last->columns.cell[slot]);
        }
        sl_entry_filter own = filter_for(group, group->members[i]);
        cells = (sightline_rect){sl_min_i32(cells.x0, own.cell.x - own.slack.x),
                                 sl_min_i32(cells.y0, own.cell.y - own.slack.y),
                                 sl_max_i32(cells.x1, own.cell.x + own.slack.x),
                                 sl_max_i32(cells.y1, own.cell.y + own.slack.y)};
        reach = sl_max_i32(reach, own.reach);
    }
    sl_entry_filter filter = sl_entry_filter_around(cells, reach);
    filter.teams = group->teams;
    filter.mutual = true;
    filter.excluded = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER |
                      (search->options->who == SIGHTLINE_PAIR_WHO_ENEMIES ? SL_ENTRY_NO_TEAM : 0);
    sl_search_entries(search->next->index, &filter, search->next->widest, find_among, group);
}

/* Splits the bucket's entries that take part in the pass into groups, and searches for each. */
static void search_bucket(group_search *group, const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    uint32_t wanted = group->kind == CHANGED_PAIRS ? SL_ENTRY_CHANGED : SL_ENTRY_ANY;
    uint32_t skipped = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER |
                       (group->kind == ALL_LAST_PAIRS ? SL_ENTRY_ARRIVED : 0U) |
                       (group->kind == ALL_NEXT_PAIRS ? SL_ENTRY_DEPARTED : 0U);
    /* The members of a group are equal in these traits. */
    uint32_t common =
        group->finder.search.options->who == SIGHTLINE_PAIR_WHO_ALL ? 0 : 0xFF | SL_ENTRY_NO_TEAM;
    for (uint32_t first = 0; first < entries.count; first += MAX_GROUP) {
        const uint32_t *traits = &entries.traits[first];
        uint64_t ungrouped = 0;
        for (uint32_t i = sl_min_u32(entries.count - first, MAX_GROUP); i-- > 0;) {
            ungrouped =
                2 * ungrouped + (((traits[i] & wanted) != 0) & ((traits[i] & skipped) == 0));
        }
        while (ungrouped != 0) {
            uint32_t key = traits[sl_lowest_bit(ungrouped)] & common;
            group->count = 0;
            for (uint64_t rest = ungrouped; rest != 0; rest &= rest - 1) {
                uint32_t joins = (traits[sl_lowest_bit(rest)] & common) == key;
                group->members[group->count] = sl_entry_at(&entries, first + sl_lowest_bit(rest));
                group->count += joins;
                ungrouped ^= (uint64_t)joins << sl_lowest_bit(rest);
            }
            search_group(group);
        }
    }
}

/* The jobs' indices are those of buckets: of the touched tiles, or else of all tiles. */
static sightline_status find_job(void *context, sl_job job)
{
    const pass *current = context;
    const sl_spatial_index *index = current->search->next->index;
    bool changes = current->kind == CHANGED_PAIRS;
    group_search group;
    group.kind = current->kind;
    sl_pair_finder *finder = &group.finder;
    sl_pair_finder_init(finder, current->search, job.worker);
    for (uint32_t i = job.range.begin; i < job.range.end && finder->queue.status == SIGHTLINE_OK;
         i++) {
        const sl_spatial_tile *tile =
            &index->tiles[changes ? index->tile_list[i / SL_TILE_BUCKETS] : i / SL_TILE_BUCKETS];
        uint32_t bucket = i % SL_TILE_BUCKETS;
        if (tile->contents && (!changes || (tile->touched >> bucket & 1) != 0) &&
            tile->contents->buckets[bucket].count > 0) {
            search_bucket(&group, &tile->contents->buckets[bucket]);
        }
    }
    /* These sums are relaxed, because the join of the parallel-for orders them. */
    ck_pr_add_64(&current->totals->in_range, finder->totals.in_range);
    ck_pr_add_64(&current->totals->visible, finder->totals.visible);
    ck_pr_add_64(&current->totals->hash, finder->totals.hash);
    return sl_pair_queue_finish(&finder->queue);
}

static sightline_status run_pass(pass current, sl_dispatcher *dispatcher)
{
    const sl_spatial_index *index = current.search->next->index;
    bool changes = current.kind == CHANGED_PAIRS;
    uint32_t buckets =
        (changes ? index->tile_list_count : sl_spatial_tile_count(index)) * SL_TILE_BUCKETS;
    uint64_t actors = changes ? current.search->expected : index->actors->slots;
    return sl_parallel_for(dispatcher, "find changed pairs", buckets,
                           sl_grain_for(dispatcher, buckets, actors, ACTORS_PER_JOB), find_job,
                           &current);
}

sightline_status sl_pair_changes_find(const sl_pair_search *search, sl_dispatcher *dispatcher,
                                      sl_pair_totals *totals)
{
    *totals = (sl_pair_totals){0};
    if (search->last) {
        SL_TRY(run_pass((pass){search, CHANGED_PAIRS, totals}, dispatcher));
        if (!search->next->sharing_changed || search->options->who == SIGHTLINE_PAIR_WHO_ALL) {
            return SIGHTLINE_OK;
        }
        SL_TRY(run_pass((pass){search, ALL_LAST_PAIRS, totals}, dispatcher));
    }
    return run_pass((pass){search, ALL_NEXT_PAIRS, totals}, dispatcher);
}
