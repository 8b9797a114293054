/* Most pairs are decided by the index's entries and two footprints. A pair with a special actor
 * goes through pair_rules.c, which is also the reference version of that fast path. */
#include "matrix/pair_finder.h"

#include "matrix/pair_rules.h"

void sl_pair_finder_init(sl_pair_finder *finder, const sl_pair_search *search, uint32_t worker)
{
    finder->search = *search;
    finder->kernels = sl_neighbour_kernels_for(search->next->simd);
    finder->test_cells = sl_cell_test_kernel_for(search->next->simd);
    finder->game_rules = search->options->rules == SIGHTLINE_PAIR_RULES_GAME;
    finder->totals = (sl_pair_totals){0};
    sl_pair_queue_init(&finder->queue, search->deltas, search->next->actors, worker);
}

/* Queues a changed pair of the searching actor. A search without deltas only sums the pair. */
static void report(sl_pair_finder *finder, uint32_t other, bool shown)
{
    const sl_scene *scene = finder->search.next;
    uint32_t own = finder->own_next.slot;
    if (finder->search.deltas) {
        sl_pair_queue_add_changed(&finder->queue, (sl_changed_pair){own, other, shown});
        sl_pair_queue_advance(&finder->queue);
        return;
    }
    bool own_first = scene->actors->spawn_index[own] < scene->actors->spawn_index[other];
    finder->totals.visible++;
    finder->totals.hash += sl_pair_hash(scene->columns.identity[own_first ? own : other].id,
                                        scene->columns.identity[own_first ? other : own].id);
}

/* A pair's state in one frame has these bits. */
enum { IN_RANGE = 1, VISIBLE = 2 };

static uint32_t state_of(const sl_pair_finder *finder, const sl_scene *scene, sl_entry own,
                         sl_entry other)
{
    const sightline_pair_options *options = finder->search.options;
    sightline_rect own_body =
        sl_entry_body(own.cell, finder->game_rules ? own.traits : SL_ENTRY_ONE_CELL);
    sightline_rect other_body =
        sl_entry_body(other.cell, finder->game_rules ? other.traits : SL_ENTRY_ONE_CELL);
    bool reaches = sl_squared_gap(other_body, own.cell.x, own.cell.y, 1, 0) <= own.reach;
    bool is_reached = sl_squared_gap(own_body, other.cell.x, other.cell.y, 1, 0) <= other.reach;
    bool own_special = finder->game_rules && (own.traits & SL_ENTRY_SPECIAL) != 0;
    bool other_special = finder->game_rules && (other.traits & SL_ENTRY_SPECIAL) != 0;
    if ((own_special || other_special) && scene->rules->coarse_slack > 0) {
        return (sl_pair_in_range(options, scene, own.slot, other.slot) != 0) * IN_RANGE |
               (sl_pair_answer(options, scene, own.slot, other.slot) != 0) * VISIBLE;
    }
    bool visible =
        (reaches && !other_special &&
         sl_footprint_has_any(sl_scene_footprint(scene, own.slot), other_body)) ||
        (is_reached && !own_special &&
         sl_footprint_has_any(sl_scene_footprint(scene, other.slot), own_body)) ||
        (reaches && other_special && sl_pair_sees(options, scene, own.slot, other.slot)) ||
        (is_reached && own_special && sl_pair_sees(options, scene, other.slot, own.slot));
    return (reaches | is_reached) * IN_RANGE | visible * VISIBLE;
}

static inline sl_entry entry_at(const sl_entry_list *list, uint32_t i)
{
    return (sl_entry){list->cells[i], list->traits[i], list->reaches[i], list->slots[i]};
}

/* Returns an entry as it was in the last frame. It must not have SL_ENTRY_ARRIVED. */
static inline sl_entry in_last_frame(const sl_pair_finder *finder, sl_entry entry)
{
    if (entry.traits & SL_ENTRY_STEPPED) {
        entry.cell = finder->search.last->columns.cell[entry.slot];
    }
    return entry;
}

static uint32_t last_state(const sl_pair_finder *finder, sl_entry other)
{
    return state_of(finder, finder->search.last, finder->own_last, in_last_frame(finder, other));
}

static uint32_t next_state(const sl_pair_finder *finder, sl_entry other)
{
    return state_of(finder, finder->search.next, finder->own_next, other);
}

/* Of some neighbours, these are visible in the last frame, and these in the next. */
typedef struct visible_pairs {
    uint64_t before, after;
} visible_pairs;

/* Fills in the neighbours' cells of the last frame, and their masks `large` and `special`. */
SL_INLINE void classify_neighbours(const sl_pair_finder *finder, sl_neighbours *near)
{
    const sl_entry_list *list = near->list;
    finder->kernels.classify(near);
    if (!finder->game_rules) {
        near->large = near->special = 0;
    }
    for (uint64_t rest = finder->search.last ? near->stepped : 0; rest != 0; rest &= rest - 1) {
        near->last_cells[sl_lowest_bit(rest)] =
            finder->search.last->columns.cell[list->slots[near->first + sl_lowest_bit(rest)]];
    }
}

/* Classifies the neighbours, and finds those whose own cell is in the searching actor's footprint,
 * in each frame. It leaves the special neighbours out. */
SL_INLINE visible_pairs test_own_footprints(const sl_pair_finder *finder, sl_neighbours *near)
{
    const sl_entry_list *list = near->list;
    classify_neighbours(finder, near);
    uint64_t wanted = ~near->special & sl_low_bits(near->count);
    const sl_footprint *saw = sl_scene_footprint(finder->search.last, finder->own_next.slot);
    const sl_footprint *sees = &finder->search.next->footprints[finder->own_next.slot];
    return (visible_pairs){finder->test_cells(saw, near->last_cells, wanted),
                           finder->test_cells(sees, &list->cells[near->first], wanted)};
}

/* Queues the pairs with the `wanted` neighbours, whose own footprints must decide them. */
static void queue_pairs(sl_pair_finder *finder, const sl_neighbours *near, uint64_t wanted,
                        visible_pairs visible)
{
    const sl_scene *last = finder->search.last;
    const sl_footprint *footprints[2] = {last->footprints, last->previous};
    const uint64_t *replaced = last->replaced;
    const uint32_t *slots = &near->list->slots[near->first];
    const sl_entry own_last = finder->own_last;
    const sl_cell16 cell = finder->own_next.cell;
    for (; wanted != 0; wanted &= wanted - 1) {
        uint32_t i = sl_lowest_bit(wanted);
        const sl_footprint *before = &footprints[sl_bitset_has(replaced, slots[i])][slots[i]];
        const sl_footprint *after = &footprints[0][slots[i]];
        SL_PREFETCH(after);
        SL_PREFETCH(&before->side);
        *sl_pair_queue_add(&finder->queue) =
            (sl_waiting_pair){{{.test = {before, own_last.cell}}, {.test = {after, cell}}},
                              own_last.slot,
                              slots[i],
                              {visible.before >> i & 1, visible.after >> i & 1}};
    }
}

/* Completes `visible` for some neighbours by the general rules. */
static void test_by_rules(sl_pair_finder *finder, const sl_neighbours *near, uint64_t wanted,
                          visible_pairs *visible)
{
    for (; wanted != 0; wanted &= wanted - 1) {
        uint32_t i = sl_lowest_bit(wanted);
        sl_entry other = entry_at(near->list, near->first + i);
        uint32_t before = visible->before >> i & 1 ? IN_RANGE | VISIBLE : last_state(finder, other);
        uint32_t after = visible->after >> i & 1 ? IN_RANGE | VISIBLE : next_state(finder, other);
        finder->totals.in_range += (uint64_t)(after & IN_RANGE) - (before & IN_RANGE);
        visible->before |= (uint64_t)(before / VISIBLE) << i;
        visible->after |= (uint64_t)(after / VISIBLE) << i;
    }
}

/* Most neighbours are in the searching actor's footprint in both frames. Those pairs have not
 * changed, whatever the neighbour sees. */
void sl_find_changed_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list)
{
    finder->own_next = entry;
    finder->own_last = in_last_frame(finder, entry);
    sl_neighbours near;
    near.list = list;
    for (near.first = 0; near.first < list->count; near.first += SL_ENTRIES_PER_MASK) {
        near.count = sl_min_u32(list->count - near.first, SL_ENTRIES_PER_MASK);
        visible_pairs visible = test_own_footprints(finder, &near);
        uint64_t undecided = ~(visible.before & visible.after) & sl_low_bits(near.count);
        uint64_t ordinary = finder->game_rules && !sl_entry_is_ordinary(finder->own_next.traits)
                                ? 0
                                : undecided & ~(near.large | near.special);
        finder->kernels.measure(&near, finder->own_last.cell, finder->own_next.cell,
                                finder->own_next.reach);
        finder->totals.in_range += (uint64_t)sl_count_bits(near.are_in_range & ordinary) -
                                   sl_count_bits(near.were_in_range & ordinary);
        uint64_t queued = ordinary & near.reaching;
        queue_pairs(finder, &near, queued, visible);
        test_by_rules(finder, &near, undecided & ~ordinary, &visible);
        for (uint64_t rest = (visible.before ^ visible.after) & ~queued; rest != 0;
             rest &= rest - 1) {
            uint32_t i = sl_lowest_bit(rest);
            sl_pair_queue_add_changed(
                &finder->queue,
                (sl_changed_pair){entry.slot, list->slots[near.first + i], visible.after >> i & 1});
        }
        sl_pair_queue_advance(&finder->queue);
    }
}

/* Returns whether an actor takes part in both frames, and `who` keeps the same of its pairs with
 * the neighbours that have neither departed nor arrived. */
static bool keeps_same_pairs(const sl_pair_search *search, uint32_t slot)
{
    if (search->last == NULL) {
        return false;
    }
    sl_actor_state last = sl_scene_actor(search->last, slot);
    sl_actor_state next = sl_scene_actor(search->next, slot);
    bool same_enemies = last.team == next.team && !search->next->sharing_changed;
    return sl_pair_takes_part(&last) && sl_pair_takes_part(&next) &&
           ((last.flags ^ next.flags) & SL_WATCHER) == 0 &&
           (same_enemies || search->options->who != SIGHTLINE_PAIR_WHO_ENEMIES);
}

/* Returns some of the neighbours that the searching actor sees in both frames. An actor that moves
 * a few cells departs and arrives, but still sees most of its neighbours, so this spares them the
 * general rules. */
static uint64_t still_seen(const sl_pair_finder *finder, sl_neighbours *near)
{
    if (!keeps_same_pairs(&finder->search, finder->own_next.slot)) {
        return 0;
    }
    uint64_t staying = 0;
    for (uint32_t i = near->count; i-- > 0;) {
        uint32_t traits = near->list->traits[near->first + i];
        staying = 2 * staying + ((traits & (SL_ENTRY_ARRIVED | SL_ENTRY_DEPARTED)) == 0);
    }
    if (staying == 0) {
        return 0;
    }
    visible_pairs visible = test_own_footprints(finder, near);
    return visible.before & visible.after & staying;
}

/* Returns the neighbours from `first` on that still_seen leaves undecided, and sets `*decided` to
 * the number of the others. */
static uint64_t undecided_from(const sl_pair_finder *finder, const sl_entry_list *list,
                               uint32_t first, uint32_t *decided)
{
    sl_neighbours near;
    near.list = list;
    near.first = first;
    near.count = sl_min_u32(list->count - first, SL_ENTRIES_PER_MASK);
    uint64_t seen = still_seen(finder, &near);
    *decided = sl_count_bits(seen);
    return ~seen & sl_low_bits(near.count);
}

/* Where an entry has departed, its actor may have arrived elsewhere and still have the pair. */
void sl_find_hidden_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list)
{
    const sl_pair_search *search = &finder->search;
    finder->own_next = entry;
    finder->own_last = in_last_frame(finder, entry);
    for (uint32_t first = 0, decided = 0; first < list->count; first += SL_ENTRIES_PER_MASK) {
        uint64_t rest = undecided_from(finder, list, first, &decided);
        finder->totals.in_range -= decided;
        for (; rest != 0; rest &= rest - 1) {
            sl_entry other = entry_at(list, first + sl_lowest_bit(rest));
            uint32_t state = last_state(finder, other);
            finder->totals.in_range -= state & IN_RANGE;
            if ((state & VISIBLE) != 0 &&
                sl_pair_answer(search->options, search->next, entry.slot, other.slot) == 0) {
                report(finder, other.slot, false);
            }
        }
    }
}

void sl_find_shown_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list)
{
    const sl_pair_search *search = &finder->search;
    finder->own_next = entry;
    for (uint32_t first = 0, decided = 0; first < list->count; first += SL_ENTRIES_PER_MASK) {
        uint64_t rest = undecided_from(finder, list, first, &decided);
        finder->totals.in_range += decided;
        for (; rest != 0; rest &= rest - 1) {
            sl_entry other = entry_at(list, first + sl_lowest_bit(rest));
            uint32_t state = next_state(finder, other);
            finder->totals.in_range += state & IN_RANGE;
            if ((state & VISIBLE) != 0 &&
                (search->last == NULL ||
                 sl_pair_answer(search->options, search->last, entry.slot, other.slot) == 0)) {
                report(finder, other.slot, true);
            }
        }
    }
}

/* Returns the neighbours that a viewer sees in a scene, in which they have these cells. */
static uint64_t seen_by(const sl_pair_finder *finder, const sl_scene *scene, uint32_t viewer,
                        const sl_neighbours *near, const sl_cell16 *cells)
{
    const sl_footprint *footprint = sl_scene_footprint(scene, viewer);
    uint64_t seen = finder->test_cells(footprint, cells, ~near->special & sl_low_bits(near->count));
    for (uint64_t rest = (near->large | near->special) & ~seen; rest != 0; rest &= rest - 1) {
        uint32_t i = sl_lowest_bit(rest);
        sl_entry other = entry_at(near->list, near->first + i);
        bool sees = near->special >> i & 1
                        ? other.slot != viewer &&
                              sl_pair_sees(finder->search.options, scene, viewer, other.slot)
                        : sl_footprint_has_any(footprint, sl_entry_body(cells[i], other.traits));
        seen |= (uint64_t)sees << i;
    }
    return seen;
}

/* A search without deltas only counts the sighting. */
static void report_sight(sl_pair_finder *finder, uint32_t watcher, uint32_t target, bool gained)
{
    sl_pair_queue *queue = &finder->queue;
    if (queue->deltas == NULL) {
        finder->totals.sightings++;
    } else if (queue->status == SIGHTLINE_OK) {
        queue->status =
            sl_pair_deltas_add_sight(queue->deltas, queue->worker, queue->spawn_indices[watcher],
                                     queue->spawn_indices[target], gained);
    }
}

void sl_find_sight_changes(sl_pair_finder *finder, sl_change_kind change, sl_entry watcher,
                           const sl_entry_list *list)
{
    const sl_pair_search *search = &finder->search;
    /* The entries say nothing of this frame, so the general rules must decide there. */
    const sl_scene *other_frame = change == SL_ENDED     ? search->next
                                  : change == SL_STARTED ? search->last
                                                         : NULL;
    finder->own_next = watcher;
    sl_neighbours near;
    near.list = list;
    for (near.first = 0; near.first < list->count; near.first += SL_ENTRIES_PER_MASK) {
        near.count = sl_min_u32(list->count - near.first, SL_ENTRIES_PER_MASK);
        uint64_t unchanged = other_frame ? still_seen(finder, &near) : 0;
        classify_neighbours(finder, &near);
        uint64_t before = change == SL_STARTED
                              ? 0
                              : seen_by(finder, search->last, watcher.slot, &near, near.last_cells);
        uint64_t after = change == SL_ENDED ? 0
                                            : seen_by(finder, search->next, watcher.slot, &near,
                                                      &list->cells[near.first]);
        for (uint64_t rest = (before ^ after) & ~unchanged; rest != 0; rest &= rest - 1) {
            uint32_t i = sl_lowest_bit(rest);
            uint32_t target = list->slots[near.first + i];
            if (target != watcher.slot &&
                (other_frame == NULL ||
                 !sl_pair_is_sighting(search->options, other_frame, watcher.slot, target))) {
                report_sight(finder, watcher.slot, target, after >> i & 1);
            }
        }
    }
}
