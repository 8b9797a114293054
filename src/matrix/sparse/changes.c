/* From drafts to changes, sorted for their elders, and room for all that they will write. */
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <string.h>

enum { NS_PER_ROW = 30, NS_PER_PAIR = 2, LOOK_AHEAD = 8 };

static sightline_status list_touched(const sl_matrix *matrix, uint32_t index, sl_purse *purse,
                                     sl_part *part)
{
    const sl_sparse *sparse = &matrix->sparse;
    uint32_t first = index << sparse->part_shift;
    uint32_t seats = sl_min_u32(1U << sparse->part_shift, matrix->roster.count - first);
    const uint64_t *touched = &sparse->touched[first / 64];
    void *taken = NULL;
    SL_TRY(sl_purse_take(purse, sl_count_marks(touched, seats) * sizeof(sl_revision), &taken));
    part->revisions = taken;
    sl_scan scan = sl_scan_all(touched, seats);
    for (uint32_t i = 0; sl_scan_next(&scan, &i);) {
        part->revisions[part->revision_count++] =
            (sl_revision){first + i, sl_slot_at(&matrix->roster, first + i), 0, 0};
        SL_PREFETCH(&sparse->drafts[first + i]);
    }
    return SIGHTLINE_OK;
}

/* Makes room for the most changes that the rows can have. A wanted row that was not made is empty.
 */
static sightline_status open_part(sl_matrix *matrix, sl_purse *purse, sl_part *part)
{
    const sl_sparse *sparse = &matrix->sparse;
    size_t added = SL_CHANGE_SLACK;
    size_t dropped = SL_CHANGE_SLACK;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            const sl_revision *next = &part->revisions[i + LOOK_AHEAD];
            const sl_draft *draft = &sparse->drafts[next->seat];
            SL_PREFETCH(draft->made ? draft : draft->amendments);
            SL_PREFETCH(&sparse->owned.shelves[next->slot]);
            SL_PREFETCH(&matrix->schedule.rows[next->seat].pairs);
        }
        sl_revision *row = &part->revisions[i];
        sl_draft *draft = &sparse->drafts[row->seat];
        if (sl_bitset_has(sparse->wanted, row->seat)) {
            draft->made = true;
            added += draft->count;
            dropped += sparse->owned.shelves[row->slot].count;
            continue;
        }
        for (const sl_amendment *one = draft->amendments; one; one = one->next) {
            row->added += one->added;
            row->dropped += !one->added;
        }
        added += 2 * (size_t)row->added; /* half of it for sorting */
        dropped += 2 * (size_t)row->dropped;
    }
    SL_TRY(sl_purse_take_words(purse, added, &part->added));
    return sl_purse_take_words(purse, dropped, &part->dropped);
}

static void sort_changes(const sl_pair_kernels *kernels, uint32_t *changes, uint32_t count,
                         uint32_t *sorted)
{
    if (count > 1) {
        sl_sort_entries(kernels, changes, count, sorted);
    } else if (count == 1) {
        *sorted = *changes;
    }
}

static void sort_amendments(const sl_sparse *sparse, const sl_revision *row, uint32_t *added,
                            uint32_t *dropped)
{
    uint32_t *unsorted[2] = {dropped + row->dropped, added + row->added};
    for (const sl_amendment *one = sparse->drafts[row->seat].amendments; one; one = one->next) {
        *unsorted[one->added]++ = one->change;
    }
    sort_changes(&sparse->spots.kernels, added + row->added, row->added, added);
    sort_changes(&sparse->spots.kernels, dropped + row->dropped, row->dropped, dropped);
}

static void replace_row(sl_matrix *matrix, sl_revision *row, uint32_t *added, uint32_t *dropped)
{
    sl_sparse *sparse = &matrix->sparse;
    sl_draft *draft = &sparse->drafts[row->seat];
    sl_entries fresh = {draft->entries, draft->count};
    sl_entries old = {sl_shelf_entries(&sparse->owned, row->slot),
                      sparse->owned.shelves[row->slot].count};
    sl_difference changes = sl_subtract_entries(&sparse->spots.kernels, fresh, old, added, dropped);
    row->added = changes.added;
    row->dropped = changes.dropped;
    draft->row_replaced = sl_shelf_replace(&sparse->owned, row->slot, fresh);
    if (sl_is_relisted(matrix, row->seat)) {
        draft->list_replaced =
            sl_shelf_replace(&sparse->listed, row->slot, sl_draft_juniors(draft));
    }
}

SL_PREFETCHER prefetch_row(const sl_matrix *matrix, const sl_revision *row)
{
    const sl_sparse *sparse = &matrix->sparse;
    const sl_draft *draft = &sparse->drafts[row->seat];
    if (draft->made) {
        sl_prefetch_words(draft->entries, draft->count + draft->juniors);
        sl_prefetch_shelf(&sparse->owned, row->slot);
    }
    if (sl_is_relisted(matrix, row->seat)) {
        sl_prefetch_shelf(&sparse->listed, row->slot);
    }
}

/* A removed actor's pairs have left the tally already. */
static void tally_row(const sl_matrix *matrix, uint32_t seat, sl_tally *gained)
{
    sl_draft *draft = &matrix->sparse.drafts[seat];
    uint32_t pairs = matrix->schedule.rows[seat].pairs;
    if (!draft->made || sl_bitset_has(matrix->roster.leaving, seat)) {
        draft->pairs += pairs;
    }
    gained->pairs += (uint64_t)draft->pairs - pairs;
    gained->work += (uint64_t)sl_row_work(&matrix->schedule, draft->pairs) -
                    sl_row_work(&matrix->schedule, pairs);
}

static void compare_rows(sl_matrix *matrix, sl_part *part)
{
    sl_sparse *sparse = &matrix->sparse;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            prefetch_row(matrix, &part->revisions[i + LOOK_AHEAD]);
        }
        sl_revision *row = &part->revisions[i];
        uint32_t *added = part->added + part->added_count;
        uint32_t *dropped = part->dropped + part->dropped_count;
        if (sparse->drafts[row->seat].made) {
            replace_row(matrix, row, added, dropped);
        } else {
            sort_amendments(sparse, row, added, dropped);
            sl_shelf_promise(&sparse->owned, row->slot,
                             sl_max_u32(row->added, row->dropped) - row->dropped);
        }
        part->added_count += row->added;
        part->dropped_count += row->dropped;
        tally_row(matrix, row->seat, &part->gained);
    }
    part->compared = true;
}

/* Counts the changes for each elder's part, in every second counter. */
static void count_changes(const uint32_t *changes, size_t count, uint32_t shift, size_t *counters)
{
    for (size_t i = 0; i < count; i++) {
        counters[2 * (sl_entry_seat(changes[i]) >> shift)]++;
    }
}

static uint64_t count_deltas(const uint32_t *changes, size_t count)
{
    uint64_t deltas = 0;
    for (size_t i = 0; i < count; i++) {
        deltas += sl_change_is_delta(changes[i]);
    }
    return deltas;
}

static const uint32_t *deal(const uint32_t *changes, uint32_t count, uint32_t owner, uint32_t shift,
                            size_t *places, sl_notice *notices)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t elder = sl_entry_seat(changes[i]);
        notices[places[2 * (elder >> shift)]++] =
            (sl_notice){elder, sl_entry(owner, changes[i] & SL_ENTRY_ANSWER)};
    }
    return changes + count;
}

static sightline_status write_notices(const sl_sparse *sparse, sl_purse *purse, sl_part *part)
{
    uint32_t shift = sparse->part_shift;
    count_changes(part->dropped, part->dropped_count, shift, part->starts + 1);
    count_changes(part->added, part->added_count, shift, part->starts + 2);
    size_t places[2 * SL_MOST_PARTS];
    for (uint32_t i = 0; i < 2 * sparse->part_count; i++) {
        places[i] = part->starts[i];
        part->starts[i + 1] += part->starts[i];
    }
    void *taken = NULL;
    SL_TRY(sl_purse_take(purse, (part->added_count + part->dropped_count) * sizeof(sl_notice),
                         &taken));
    part->notices = taken;
    const uint32_t *dropped = part->dropped;
    const uint32_t *added = part->added;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        sl_revision row = part->revisions[i];
        dropped = deal(dropped, row.dropped, row.seat, shift, places, part->notices);
        added = deal(added, row.added, row.seat, shift, places + 1, part->notices);
    }
    return SIGHTLINE_OK;
}

static sightline_status compare_part(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_purse purse = {.arena = &matrix->arena};
    job = matrix->sparse.part_count - 1 - job; /* the young have the longest rows */
    sl_part *part = &matrix->sparse.parts[job];
    *part = (sl_part){0};
    SL_TRY(list_touched(matrix, job, &purse, part));
    SL_TRY(open_part(matrix, &purse, part));
    compare_rows(matrix, part);
    memset(part->added + part->added_count, 0, SL_CHANGE_SLACK * sizeof(uint32_t));
    memset(part->dropped + part->dropped_count, 0, SL_CHANGE_SLACK * sizeof(uint32_t));
    part->count.hidden = count_deltas(part->dropped, part->dropped_count);
    part->count.shown = count_deltas(part->added, part->added_count);
    return matrix->sparse.relisting ? SIGHTLINE_OK : write_notices(&matrix->sparse, &purse, part);
}

/* Puts the notices for one part's seats in its inbox, from the parts that own pairs with them. An
 * actor that is relisted needs none. */
static size_t collect(const sl_matrix *matrix, uint32_t elders, bool added, sl_notice *inbox)
{
    size_t count = 0;
    for (uint32_t owners = elders; owners < matrix->sparse.part_count; owners++) {
        const sl_part *part = &matrix->sparse.parts[owners];
        const size_t *starts = &part->starts[2 * elders + added];
        for (size_t i = starts[0], end = starts[1]; i < end; i++) {
            inbox[count] = part->notices[i];
            count += !sl_is_relisted(matrix, part->notices[i].elder);
        }
    }
    return count;
}

static void promise_room(sl_matrix *matrix, const sl_part *part)
{
    sl_shelves *listed = &matrix->sparse.listed;
    sl_notice *inbox = part->inbox;
    for (size_t i = 0; i < part->inbox_count; i++) {
        inbox[i].elder = sl_slot_at(&matrix->roster, inbox[i].elder);
    }
    for (size_t i = 0; i < part->inbox_count; i++) {
        /* A long list needs room for what it drops too: see publish.c. */
        if (i >= part->inbox_dropped || listed->shelves[inbox[i].elder].count > SL_SHORT_LIST) {
            sl_shelf_promise(listed, inbox[i].elder, 1);
        }
    }
}

static sightline_status fill_inbox(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_part *parts = matrix->sparse.parts;
    sl_part *own = &parts[job];
    size_t most = 0;
    for (uint32_t owners = job; owners < matrix->sparse.part_count; owners++) {
        most += parts[owners].starts[2 * job + 2] - parts[owners].starts[2 * job];
    }
    sl_purse purse = {.arena = &matrix->arena};
    void *taken = NULL;
    SL_TRY(sl_purse_take(&purse, most * sizeof(sl_notice), &taken));
    own->inbox = taken;
    own->inbox_dropped = collect(matrix, job, false, own->inbox);
    own->inbox_count =
        own->inbox_dropped + collect(matrix, job, true, own->inbox + own->inbox_dropped);
    promise_room(matrix, own);
    return SIGHTLINE_OK;
}

static sightline_status make_room(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_sparse *sparse = &matrix->sparse;
    uint32_t racks = sparse->owned.rack_count;
    uint32_t end = sl_part_start(racks, sparse->part_count, job + 1);
    for (uint32_t rack = sl_part_start(racks, sparse->part_count, job); rack < end; rack++) {
        SL_TRY(sl_shelves_make_room(&sparse->owned, matrix->memory, rack));
        SL_TRY(sl_shelves_make_room(&sparse->listed, matrix->memory, rack));
    }
    return SIGHTLINE_OK;
}

/* Returns their number. */
static uint32_t choose_parts(sl_sparse *sparse, uint32_t seats)
{
    uint32_t most = sl_parts_for(sparse->nanoseconds, SL_MOST_PARTS);
    sparse->part_shift = 6;
    while ((seats - 1) >> sparse->part_shift >= most) {
        sparse->part_shift++;
    }
    return ((seats - 1) >> sparse->part_shift) + 1;
}

sightline_status sl_sparse_compare(sl_walk *walk, sl_row_load load)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    sparse->nanoseconds = load.rows * NS_PER_ROW + load.pairs * NS_PER_PAIR;
    uint32_t count = choose_parts(sparse, matrix->roster.count);
    void *taken = NULL;
    SL_TRY(sl_arena_take(&matrix->arena, count * sizeof(sl_part), &taken));
    sparse->parts = taken;
    for (; sparse->part_count < count; sparse->part_count++) {
        sparse->parts[sparse->part_count].compared = false;
    }
    SL_TRY(sl_run_parts(walk->dispatcher, sparse->nanoseconds, sparse->part_count, compare_part,
                        matrix));

    uint64_t changes = 0;
    for (sl_part *part = sparse->parts; part < sparse->parts + sparse->part_count; part++) {
        part->before = sl_news_add(&matrix->news, part->count);
        matrix->slice.tally.pairs += part->gained.pairs;
        matrix->slice.tally.work += part->gained.work;
        changes += part->added_count + part->dropped_count;
    }
    /* The deltas are the largest need. If they fail, no list has yet grown for nothing. */
    SL_TRY(sl_news_reserve(&matrix->news, matrix->memory));
    if (!sparse->relisting) {
        SL_TRY(sl_run_parts(walk->dispatcher, changes * 2, sparse->part_count, fill_inbox, matrix));
    }
    SL_TRY(sl_run_parts(walk->dispatcher, changes, sparse->part_count, make_room, matrix));
    sparse->nanoseconds = load.rows * NS_PER_ROW + changes * 10;
    return SIGHTLINE_OK;
}
