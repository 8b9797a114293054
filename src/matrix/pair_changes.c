/* A job takes some buckets. Each changed entry in them searches for its neighbours, and the
 * entry flags decide which of two changed actors reports their pair:
 *
 *   a stepped entry    compares both frames, with the unchanged entries and the later stepped ones.
 *   a departed entry   finds the pairs that were visible, with all entries but the arrived ones.
 *   an arrived entry   finds the pairs that are visible, with all entries but the departed ones.
 *
 * Most pairs are decided by the index's entries and two footprints. A pair with a special actor
 * goes through pair_rules.c, which is also the plain twin of that fast path. */
#include "matrix/pair_changes.h"

#include "matrix/pair_rules.h"
#include "platform/atomic.h"

enum { ACTORS_PER_JOB = 30 };

/* A change of allies also needs a pass over all pairs of the last frame, and one over all of the
 * next. */
typedef enum pass_kind { CHANGED_PAIRS, ALL_LAST_PAIRS, ALL_NEXT_PAIRS } pass_kind;

typedef struct pass {
    const sl_pair_search *search;
    pass_kind kind;
    sl_pair_totals *totals; /* Jobs add to these atomically. */
} pass;

/* This describes one of a pair's actors in one frame. */
typedef struct side {
    sl_cell16 cell;
    uint32_t traits;
    int32_t reach;
    uint32_t slot;
} side;

/* This is the state of one job, and of the entry whose pairs it is finding. */
typedef struct pair_finder {
    sl_pair_search search;
    pass_kind kind;
    uint32_t worker;
    uint32_t special; /* This is SL_ENTRY_SPECIAL, or 0 if the options' rules ignore it. */
    bool bodies;      /* Any cell of a large actor counts, and not only its own. */
    side was, is;     /* These are the entry's actor in the last frame and in the next. */
    sl_footprint saw, sees;
    sl_pair_totals totals;
    sightline_status status;
} pair_finder;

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

static void report(pair_finder *finder, uint32_t other, bool shown)
{
    const sl_scene *scene = finder->search.next;
    uint32_t own_index = scene->actors->spawn_index[finder->is.slot];
    uint32_t other_index = scene->actors->spawn_index[other];
    uint32_t earlier = sl_min_u32(own_index, other_index);
    uint32_t later = sl_max_u32(own_index, other_index);
    if (finder->search.deltas == NULL) {
        const uint32_t *slots = scene->actors->by_spawn_index;
        finder->totals.visible++;
        finder->totals.hash += sl_pair_hash(scene->columns.cold[slots[earlier]].id,
                                            scene->columns.cold[slots[later]].id);
    } else if (finder->status == SIGHTLINE_OK) {
        finder->status =
            sl_pair_deltas_add(finder->search.deltas, finder->worker, later, earlier, shown);
    }
}

/* A pair's state in one frame has these bits. */
enum { IN_RANGE = 1, VISIBLE = 2 };

static uint32_t state_by_rules(const pair_finder *finder, const sl_scene *scene, uint32_t other)
{
    const sightline_pair_options *options = finder->search.options;
    if (sl_pair_in_range(options, scene, finder->is.slot, other) == 0) {
        return 0;
    }
    return sl_pair_answer(options, scene, finder->is.slot, other) != 0 ? IN_RANGE | VISIBLE
                                                                       : IN_RANGE;
}

SL_INLINE int32_t squared_gap(sl_cell16 cell, sightline_rect cells)
{
    int32_t dx = sl_max_i32(sl_max_i32(cells.x0 - cell.x, cell.x - cells.x1), 0);
    int32_t dy = sl_max_i32(sl_max_i32(cells.y0 - cell.y, cell.y - cells.y1), 0);
    return dx * dx + dy * dy;
}

/* Returns the state of a pair without a special actor. `own_view` is the footprint of `own`. */
SL_INLINE uint32_t state_by_footprints(const pair_finder *finder, const sl_scene *scene, side own,
                                       const sl_footprint *own_view, side other)
{
    if (finder->bodies && (sl_entry_is_large(own.traits) | sl_entry_is_large(other.traits))) {
        sightline_rect own_body = sl_entry_body(own.cell, own.traits);
        sightline_rect other_body = sl_entry_body(other.cell, other.traits);
        bool reaches = squared_gap(own.cell, other_body) <= own.reach;
        bool is_reached = squared_gap(other.cell, own_body) <= other.reach;
        bool visible =
            (reaches && sl_footprint_has_any(own_view, other_body)) ||
            (is_reached && sl_footprint_has_any(sl_scene_footprint(scene, other.slot), own_body));
        return (reaches | is_reached) * IN_RANGE | visible * VISIBLE;
    }
    int32_t dx = own.cell.x - other.cell.x;
    int32_t dy = own.cell.y - other.cell.y;
    if (sl_footprint_has(own_view, other.cell.x, other.cell.y)) {
        return IN_RANGE | VISIBLE;
    }
    if (dx * dx + dy * dy > other.reach) {
        return (dx * dx + dy * dy <= own.reach) * IN_RANGE;
    }
    return IN_RANGE |
           sl_footprint_has(sl_scene_footprint(scene, other.slot), own.cell.x, own.cell.y) *
               VISIBLE;
}

SL_INLINE side side_of(const sl_entries *entries, uint32_t i)
{
    return (side){entries->cells[i], entries->traits[i], entries->reaches[i], entries->slots[i]};
}

/* Returns an entry that has not arrived as it was in the last frame. */
SL_INLINE side in_last_frame(const pair_finder *finder, side entry)
{
    if (entry.traits & SL_ENTRY_STEPPED) {
        entry.cell = finder->search.last->columns.cell[entry.slot];
    }
    return entry;
}

SL_INLINE uint32_t last_state(const pair_finder *finder, side other)
{
    return (finder->was.traits | other.traits) & finder->special
               ? state_by_rules(finder, finder->search.last, other.slot)
               : state_by_footprints(finder, finder->search.last, finder->was, &finder->saw,
                                     in_last_frame(finder, other));
}

SL_INLINE uint32_t next_state(const pair_finder *finder, side other)
{
    return (finder->is.traits | other.traits) & finder->special
               ? state_by_rules(finder, finder->search.next, other.slot)
               : state_by_footprints(finder, finder->search.next, finder->is, &finder->sees, other);
}

static inline void compare_frames(void *context, const sl_entries *entries, uint32_t first,
                                  uint64_t matches)
{
    pair_finder *finder = context;
    for (; matches != 0; matches &= matches - 1) {
        side other = side_of(entries, first + sl_lowest_bit(matches));
        uint32_t before = last_state(finder, other);
        uint32_t after = next_state(finder, other);
        finder->totals.in_range += (uint64_t)(after & IN_RANGE) - (before & IN_RANGE);
        if ((before ^ after) & VISIBLE) {
            report(finder, other.slot, (after & VISIBLE) != 0);
        }
    }
}

/* Where an entry has departed, its actor may have arrived elsewhere and still have the pair. */
static inline void hide_pairs(void *context, const sl_entries *entries, uint32_t first,
                              uint64_t matches)
{
    pair_finder *finder = context;
    for (; matches != 0; matches &= matches - 1) {
        side other = side_of(entries, first + sl_lowest_bit(matches));
        uint32_t state = last_state(finder, other);
        finder->totals.in_range -= state & IN_RANGE;
        if ((state & VISIBLE) != 0 && sl_pair_answer(finder->search.options, finder->search.next,
                                                     finder->is.slot, other.slot) == 0) {
            report(finder, other.slot, false);
        }
    }
}

static inline void show_pairs(void *context, const sl_entries *entries, uint32_t first,
                              uint64_t matches)
{
    pair_finder *finder = context;
    for (; matches != 0; matches &= matches - 1) {
        side other = side_of(entries, first + sl_lowest_bit(matches));
        uint32_t state = next_state(finder, other);
        finder->totals.in_range += state & IN_RANGE;
        if ((state & VISIBLE) != 0 && (finder->search.last == NULL ||
                                       sl_pair_answer(finder->search.options, finder->search.last,
                                                      finder->is.slot, other.slot) == 0)) {
            report(finder, other.slot, true);
        }
    }
}

/* Returns the teams whose pairs with an actor of that team belong to the finder's pass. */
static sl_teams teams_for(const pair_finder *finder, uint32_t team)
{
    const sl_pair_search *search = &finder->search;
    sl_teams next = sl_pair_kept_teams(search->options, search->next, team);
    if (search->last == NULL || !search->next->sharing_changed) {
        return next;
    }
    sl_teams last = sl_pair_kept_teams(search->options, search->last, team);
    return finder->kind == CHANGED_PAIRS    ? sl_teams_and(last, next)
           : finder->kind == ALL_LAST_PAIRS ? sl_teams_minus(last, next)
                                            : sl_teams_minus(next, last);
}

static void find_pairs_of(pair_finder *finder, side entry)
{
    const sl_scene *next = finder->search.next;
    sl_teams teams = teams_for(finder, sl_entry_team(entry.traits));
    if (!sl_teams_any(teams)) {
        return;
    }
    bool changes = finder->kind == CHANGED_PAIRS;
    bool hides = finder->kind == ALL_LAST_PAIRS || (entry.traits & SL_ENTRY_DEPARTED) != 0;
    bool shows = finder->kind == ALL_NEXT_PAIRS || (entry.traits & SL_ENTRY_ARRIVED) != 0;
    finder->is = entry;
    finder->sees = next->footprints[entry.slot];
    if (!shows) {
        finder->was = in_last_frame(finder, entry);
        finder->saw = *sl_scene_footprint(finder->search.last, entry.slot);
    }
    /* Two more cells of size make up for a step of one cell. */
    int32_t step = entry.traits & SL_ENTRY_STEPPED ? 2 : 0;
    sl_entry_filter filter = sl_scene_filter_near(
        next, entry.cell, entry.reach, step + (finder->bodies ? sl_entry_width(entry.traits) : 0),
        step + (finder->bodies ? sl_entry_height(entry.traits) : 0), teams);
    filter.excluded =
        SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER | (shows ? 0 : SL_ENTRY_ARRIVED) |
        (hides ? 0 : SL_ENTRY_DEPARTED) |
        (finder->search.options->who == SIGHTLINE_PAIR_WHO_ENEMIES ? SL_ENTRY_NO_TEAM : 0);
    filter.ordered = changes ? entry.traits & SL_ENTRY_CHANGED : SL_ENTRY_ANY;
    filter.slot = entry.slot;
    if (hides) {
        sl_search_entries(next->index, &filter, next->widest, hide_pairs, finder);
    } else if (shows) {
        sl_search_entries(next->index, &filter, next->widest, show_pairs, finder);
    } else {
        sl_search_entries(next->index, &filter, next->widest, compare_frames, finder);
    }
}

static void find_in_bucket(pair_finder *finder, const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    uint32_t wanted = finder->kind == CHANGED_PAIRS ? SL_ENTRY_CHANGED : SL_ENTRY_ANY;
    uint32_t skipped = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER |
                       (finder->kind == ALL_LAST_PAIRS ? SL_ENTRY_ARRIVED : 0U) |
                       (finder->kind == ALL_NEXT_PAIRS ? SL_ENTRY_DEPARTED : 0U);
    for (uint32_t i = 0; i < entries.count && finder->status == SIGHTLINE_OK; i++) {
        if ((entries.traits[i] & wanted) != 0 && (entries.traits[i] & skipped) == 0) {
            find_pairs_of(finder, side_of(&entries, i));
        }
    }
}

/* The jobs' indices are those of buckets: of the touched tiles, or else of all tiles. */
static sightline_status find_job(void *context, sl_job job)
{
    const pass *whole = context;
    const sl_spatial_index *index = whole->search->next->index;
    bool game = whole->search->options->rules == SIGHTLINE_PAIR_RULES_GAME;
    bool changes = whole->kind == CHANGED_PAIRS;
    pair_finder finder = {.search = *whole->search,
                          .kind = whole->kind,
                          .worker = job.worker,
                          .special = game ? SL_ENTRY_SPECIAL : 0,
                          .bodies = game};
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        const sl_spatial_tile *tile =
            &index->tiles[changes ? index->tile_list[i / SL_TILE_BUCKETS] : i / SL_TILE_BUCKETS];
        uint32_t bucket = i % SL_TILE_BUCKETS;
        if (tile->buckets && (!changes || (tile->touched >> bucket & 1) != 0) &&
            tile->buckets[bucket].count > 0) {
            find_in_bucket(&finder, &tile->buckets[bucket]);
        }
    }
    /* These sums are relaxed, because the join of the parallel-for orders them. */
    ck_pr_add_64(&whole->totals->in_range, finder.totals.in_range);
    ck_pr_add_64(&whole->totals->visible, finder.totals.visible);
    ck_pr_add_64(&whole->totals->hash, finder.totals.hash);
    return finder.status;
}

static sightline_status run_pass(pass whole, sl_dispatcher *dispatcher)
{
    const sl_spatial_index *index = whole.search->next->index;
    bool changes = whole.kind == CHANGED_PAIRS;
    uint32_t buckets =
        (changes ? index->tile_list_count : index->columns * index->rows) * SL_TILE_BUCKETS;
    uint64_t actors = changes ? whole.search->expected : index->actors->slots;
    return sl_parallel_for(dispatcher, buckets,
                           sl_grain_for(dispatcher, buckets, actors, ACTORS_PER_JOB), find_job,
                           &whole);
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
