/* A job takes some buckets. Each changed entry in them searches for its neighbours, and the
 * entry flags decide which of two changed actors reports their pair:
 *
 *   a stepped entry    compares both frames, with the unchanged entries and with the stepped
 *                      ones of higher slots.
 *   a departed entry   finds the pairs that were visible, with all entries but the arrived ones.
 *   an arrived entry   finds the pairs that are visible, with all entries but the departed ones.
 *
 * In a pass of their own, the watchers search for what they gain and lose. A watcher that has not
 * changed looks only at the entries that have. With `who=watchers` no other pass runs, and the
 * watchers find the pairs too. Of two watchers, the one with the lower slot then reports their
 * pair. An actor whose flag is set or cleared departs and arrives, so it needs no case of its own.
 *
 * The searching entries of one team in one bucket have nearly the same neighbours. So they search
 * as a group, and then each filters what the group has found. */
#include "matrix/pair_changes.h"

#include "matrix/pair_finder.h"
#include "matrix/pair_rules.h"
#include "platform/atomic.h"

enum { ACTORS_PER_JOB = 30, WATCHERS_PER_JOB = 20, MAX_GROUP = SL_ENTRIES_PER_MASK };

/* A change of allies also needs a pass over all pairs of the last frame, and one over all of the
 * next. */
typedef enum pass_kind { CHANGED_PAIRS, ALL_LAST_PAIRS, ALL_NEXT_PAIRS } pass_kind;

typedef struct pass {
    const sl_pair_search *search;
    pass_kind kind;
    bool by_watchers;       /* The watchers search, changed or not, and nobody else does. */
    sl_pair_totals *totals; /* Jobs add to these atomically. */
} pass;

/* This is the state of one job. */
typedef struct group_search {
    pass_kind kind;
    bool by_watchers;
    sl_entry members[MAX_GROUP];
    uint32_t count;
    sl_teams teams;     /* The members have pairs with these teams. */
    sl_entry_list near; /* These are the neighbours of one member. */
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

static sl_change_kind change_sought(const group_search *group, sl_entry entry)
{
    if (group->kind == ALL_LAST_PAIRS || (entry.traits & SL_ENTRY_DEPARTED) != 0) {
        return SL_ENDED;
    }
    bool is_new = group->kind == ALL_NEXT_PAIRS || (entry.traits & SL_ENTRY_ARRIVED) != 0;
    return is_new ? SL_STARTED : SL_EITHER_CHANGE;
}

/* Returns the flags of which a neighbour needs one to matter to a member, or 0 if all matter. */
static uint32_t required_by(const group_search *group, sl_entry entry)
{
    return group->kind == CHANGED_PAIRS && (entry.traits & SL_ENTRY_CHANGED) == 0 ? SL_ENTRY_CHANGED
                                                                                  : 0;
}

/* Returns whether the pass finds pairs, for which the neighbours' sight counts too. */
static bool finds_pairs(const group_search *group)
{
    return !group->by_watchers || group->finder.search.options->who == SIGHTLINE_PAIR_WHO_WATCHERS;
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
    sl_change_kind change = change_sought(group, entry);
    filter.excluded = (change == SL_STARTED ? 0 : SL_ENTRY_ARRIVED) |
                      (change == SL_ENDED ? 0 : SL_ENTRY_DEPARTED);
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

/* Fills the group's list `near` with those of the found entries that match a filter. */
static inline void select_near(group_search *group, sl_entry_list *found,
                               const sl_entry_filter *filter)
{
    const sl_entries entries = {found->cells, found->traits, found->reaches, found->slots,
                                found->count};
    group->near.count = 0;
    uint32_t tested = group->finder.search.next->index->match(&entries, 0, filter, &group->near);
    SL_ASSERT(tested >= entries.count);
}

/* Finds one kind of change to the pairs of a member with the entries that match the filter. */
static inline void find_pairs(group_search *group, sl_change_kind change, sl_entry member,
                              sl_entry_list *found, const sl_entry_filter *filter)
{
    select_near(group, found, filter);
    switch (change) {
    case SL_ENDED: sl_find_hidden_pairs(&group->finder, member, &group->near); break;
    case SL_STARTED: sl_find_shown_pairs(&group->finder, member, &group->near); break;
    case SL_EITHER_CHANGE: sl_find_changed_pairs(&group->finder, member, &group->near); break;
    }
}

/* Finds one kind of change to a watcher's sight, and to its pairs if the pass finds those. */
static void find_for_watcher(group_search *group, sl_change_kind change, sl_entry watcher,
                             sl_entry_list *found, sl_entry_filter filter)
{
    if (finds_pairs(group)) {
        filter.ordered = SL_ENTRY_WATCHER;
        find_pairs(group, change, watcher, found, &filter);
    }
    filter.ordered = 0;
    filter.mutual = false;
    select_near(group, found, &filter);
    sl_find_sight_changes(&group->finder, change, watcher, &group->near);
}

/* A watcher whose entry is in both frames also meets the neighbours whose entries are in only one,
 * because those do not search. `flags` is the OR of the traits in `found`. */
static void find_for_staying_watcher(group_search *group, sl_entry watcher, sl_entry_list *found,
                                     uint32_t flags)
{
    sl_entry_filter filter = filter_for(group, watcher);
    filter.required = required_by(group, watcher);
    find_for_watcher(group, SL_EITHER_CHANGE, watcher, found, filter);
    filter.excluded = 0;
    if (flags & SL_ENTRY_DEPARTED) {
        filter.required = SL_ENTRY_DEPARTED;
        find_for_watcher(group, SL_ENDED, watcher, found, filter);
    }
    if (flags & SL_ENTRY_ARRIVED) {
        filter.required = SL_ENTRY_ARRIVED;
        find_for_watcher(group, SL_STARTED, watcher, found, filter);
    }
}

/* Finds each member's changes among the entries that the group's search has found. */
static void find_among(void *context, sl_entry_list *found)
{
    group_search *group = context;
    sl_pair_finder *finder = &group->finder;
    uint32_t flags = 0;
    for (uint32_t i = 0; group->by_watchers && i < found->count; i++) {
        flags |= found->traits[i];
    }
    for (uint32_t i = 0; i < group->count && finder->queue.status == SIGHTLINE_OK; i++) {
        sl_entry member = group->members[i];
        if (i == 0) {
            prefetch_footprints(&finder->search, member.slot);
        }
        if (i + 1 < group->count) {
            prefetch_footprints(&finder->search, group->members[i + 1].slot);
        }
        sl_change_kind change = change_sought(group, member);
        if (!group->by_watchers) {
            sl_entry_filter filter = filter_for(group, member);
            find_pairs(group, change, member, found, &filter);
        } else if (change == SL_EITHER_CHANGE) {
            find_for_staying_watcher(group, member, found, flags);
        } else {
            find_for_watcher(group, change, member, found, filter_for(group, member));
        }
    }
}

/* Returns whether a changed entry may be in range of any entry in the bucket of this cell. */
static bool may_have_changes_near(const sl_scene *scene, sl_cell16 cell)
{
    /* The margin allows for two bodies, and for a step of each actor. */
    int32_t margin = 2 * (scene->index->extent + 1) + scene->rules->coarse_slack;
    return sl_spatial_changed_near(scene->index, cell, SL_BUCKET_SIDE + scene->widest + margin);
}

static void search_group(group_search *group)
{
    const sl_pair_search *search = &group->finder.search;
    group->teams = teams_for(search, group->kind, sl_entry_team(group->members[0].traits));
    uint32_t required = required_by(group, group->members[0]);
    if (!sl_teams_any(group->teams) ||
        (required != 0 && !may_have_changes_near(search->next, group->members[0].cell))) {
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
    filter.mutual = finds_pairs(group);
    filter.required = required;
    filter.excluded = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER |
                      (search->options->who == SIGHTLINE_PAIR_WHO_ENEMIES ? SL_ENTRY_NO_TEAM : 0);
    sl_search_entries(search->next->index, &filter, search->next->widest, find_among, group);
}

/* Splits the bucket's entries that take part in the pass into groups, and searches for each. */
static void search_bucket(group_search *group, const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    uint32_t wanted = group->by_watchers             ? SL_ENTRY_WATCHER
                      : group->kind == CHANGED_PAIRS ? SL_ENTRY_CHANGED
                                                     : SL_ENTRY_ANY;
    uint32_t skipped = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER |
                       (group->kind == ALL_LAST_PAIRS ? SL_ENTRY_ARRIVED : 0U) |
                       (group->kind == ALL_NEXT_PAIRS ? SL_ENTRY_DEPARTED : 0U);
    /* The members of a group are equal in these traits. */
    bool by_team = group->finder.search.options->who == SIGHTLINE_PAIR_WHO_ENEMIES;
    uint32_t common =
        (by_team ? 0xFF | SL_ENTRY_NO_TEAM : 0U) | (group->by_watchers ? SL_ENTRY_CHANGED : 0U);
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

static bool visits_only_touched(const pass *current)
{
    return current->kind == CHANGED_PAIRS && !current->by_watchers;
}

/* Searches from some of one tile's buckets. */
static void search_tile(const pass *current, group_search *group, const sl_spatial_tile *tile,
                        sl_range buckets)
{
    if (tile->contents == NULL || (current->by_watchers && !tile->summary.has_watchers)) {
        return;
    }
    for (uint32_t i = buckets.begin; i < buckets.end; i++) {
        const sl_bucket *bucket = &tile->contents->buckets[i];
        bool takes_part = visits_only_touched(current) ? (tile->touched >> i & 1) != 0
                          : current->by_watchers       ? bucket->summary.has_watchers
                                                       : true;
        if (takes_part && bucket->count > 0 && group->finder.queue.status == SIGHTLINE_OK) {
            search_bucket(group, bucket);
        }
    }
}

/* The jobs' indices are those of buckets: of the touched tiles, or else of all tiles. */
static sightline_status find_job(void *context, sl_job job)
{
    const pass *current = context;
    const sl_spatial_index *index = current->search->next->index;
    group_search group;
    group.kind = current->kind;
    group.by_watchers = current->by_watchers;
    sl_pair_finder *finder = &group.finder;
    sl_pair_finder_init(finder, current->search, job.worker);
    for (uint32_t i = job.range.begin / SL_TILE_BUCKETS; i * SL_TILE_BUCKETS < job.range.end; i++) {
        uint32_t first = i * SL_TILE_BUCKETS;
        sl_range buckets = {sl_max_u32(job.range.begin, first) - first,
                            sl_min_u32(job.range.end - first, SL_TILE_BUCKETS)};
        search_tile(current, &group,
                    &index->tiles[visits_only_touched(current) ? index->tile_list[i] : i], buckets);
    }
    /* These sums are relaxed, because the join of the parallel-for orders them. */
    ck_pr_add_64(&current->totals->in_range, finder->totals.in_range);
    ck_pr_add_64(&current->totals->visible, finder->totals.visible);
    ck_pr_add_64(&current->totals->sightings, finder->totals.sightings);
    ck_pr_add_64(&current->totals->hash, finder->totals.hash);
    return sl_pair_queue_finish(&finder->queue);
}

static sightline_status run_pass(pass current, sl_dispatcher *dispatcher)
{
    const sl_pair_search *search = current.search;
    const sl_spatial_index *index = search->next->index;
    bool changes = current.kind == CHANGED_PAIRS;
    if (changes && index->tile_list_count == 0) {
        return SIGHTLINE_OK;
    }
    uint32_t buckets =
        (visits_only_touched(&current) ? index->tile_list_count : sl_spatial_tile_count(index)) *
        SL_TILE_BUCKETS;
    uint64_t actors = changes ? search->expected : index->actors->slots;
    uint32_t grain = current.by_watchers
                         ? sl_grain_for(dispatcher, buckets, search->watchers, WATCHERS_PER_JOB)
                         : sl_grain_for(dispatcher, buckets, actors, ACTORS_PER_JOB);
    const char *name = current.by_watchers ? "find changes of sight" : "find changed pairs";
    return sl_parallel_for(dispatcher, name, buckets, grain, find_job, &current);
}

static sightline_status run_passes(const sl_pair_search *search, bool by_watchers,
                                   sl_dispatcher *dispatcher, sl_pair_totals *totals)
{
    if (search->last) {
        SL_TRY(run_pass((pass){search, CHANGED_PAIRS, by_watchers, totals}, dispatcher));
        if (!search->next->sharing_changed || search->options->who != SIGHTLINE_PAIR_WHO_ENEMIES) {
            return SIGHTLINE_OK;
        }
        SL_TRY(run_pass((pass){search, ALL_LAST_PAIRS, by_watchers, totals}, dispatcher));
    }
    return run_pass((pass){search, ALL_NEXT_PAIRS, by_watchers, totals}, dispatcher);
}

sightline_status sl_pair_changes_find(const sl_pair_search *search, sl_dispatcher *dispatcher,
                                      sl_pair_totals *totals)
{
    *totals = (sl_pair_totals){0};
    if (search->options->who != SIGHTLINE_PAIR_WHO_WATCHERS) {
        SL_TRY(run_passes(search, false, dispatcher, totals));
    }
    return search->watchers > 0 ? run_passes(search, true, dispatcher, totals) : SIGHTLINE_OK;
}
