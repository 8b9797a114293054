/* From drafts to changes, sorted for their elders, and room for all that they will write. */
#include "matrix/rounds.h"
#include "matrix/store.h"

#include <string.h>

enum { NS_PER_ROW = 30, NS_PER_PAIR = 2, LOOK_AHEAD = 8 };

/* The draft of a row that was not refreshed: what it had, less the removed actors. One that was
 * wanted but has no spot, like that of a removed actor, is empty. */
static sightline_status prune(const sl_matrix *matrix, uint32_t seat, sl_purse *purse,
                              sl_draft *draft)
{
    const sl_shelves *owned = &matrix->sparse.owned;
    uint32_t slot = sl_slot_at(&matrix->roster, seat);
    bool wanted = sl_bitset_has(matrix->sparse.wanted, seat);
    const uint32_t *old = sl_shelf_entries(owned, slot);
    uint32_t count =
        wanted || sl_seat_is_gone(&matrix->roster, seat) ? 0 : owned->shelves[slot].count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept += !sl_seat_is_gone(&matrix->roster, sl_entry_seat(old[i]));
    }
    SL_TRY(sl_draft_start(draft, purse, kept, 0, owned->record_size));
    draft->pairs = wanted ? 0 : matrix->schedule.rows[seat].pairs;
    kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (sl_seat_is_gone(&matrix->roster, sl_entry_seat(old[i]))) {
            continue;
        }
        if (owned->record_size > 0) {
            memcpy(sl_draft_records(draft) + kept * owned->record_size,
                   sl_shelf_record(owned, slot, i), owned->record_size);
        }
        draft->entries[kept++] = old[i];
    }
    return SIGHTLINE_OK;
}

/* Without records, a pair that the game's line of sight blocked is not stored. */
static void drop_unseen(sl_draft *draft)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < draft->count; i++) {
        draft->entries[kept] = draft->entries[i];
        kept += (draft->entries[i] & SL_ENTRY_ANSWER) != 0;
    }
    draft->count = kept;
}

/* Lists the part's touched rows, each with a draft, and makes room for their changes. */
static sightline_status open_part(sl_matrix *matrix, uint32_t index, sl_purse *purse, sl_part *part)
{
    const sl_sparse *sparse = &matrix->sparse;
    uint32_t first = index << sparse->part_shift;
    uint32_t end = sl_min_u32(first + (1U << sparse->part_shift), matrix->roster.count);
    size_t rows = 0;
    for (size_t word = first / 64; word < sl_words_for(end); word++) {
        rows += sparse->touched[word] ? sl_count_bits(sparse->touched[word]) : 0;
    }
    void *taken = NULL;
    SL_TRY(sl_purse_take(purse, rows * sizeof(sl_revision), &taken));
    part->revisions = taken;
    size_t old_total = 0;
    size_t new_total = 0;
    for (uint32_t seat = sl_next_set(sparse->touched, first, end); seat < end;
         seat = sl_next_set(sparse->touched, seat + 1, end)) {
        sl_draft *draft = &sparse->drafts[seat];
        if (draft->entries == NULL) {
            SL_TRY(prune(matrix, seat, purse, draft));
        } else if (matrix->options.line_of_sight && matrix->options.record_size == 0) {
            drop_unseen(draft);
        }
        old_total += sparse->owned.shelves[sl_slot_at(&matrix->roster, seat)].count;
        new_total += draft->count;
        part->revisions[part->revision_count++].seat = seat;
    }
    SL_TRY(sl_purse_take_words(purse, new_total + SL_CHANGE_SLACK, &part->added));
    return sl_purse_take_words(purse, old_total + SL_CHANGE_SLACK, &part->dropped);
}

/* Appends the changes of one row to the part's. */
static sl_difference subtract(const sl_sparse *sparse, sl_entries fresh, sl_entries old,
                              sl_part *part)
{
    uint32_t *added = part->added + part->added_count;
    uint32_t *dropped = part->dropped + part->dropped_count;
    sl_difference difference = {fresh.count, old.count};
    if (fresh.count > 0 && old.count > 0) {
        difference = sparse->spots.kernels.subtract(fresh, old, added, dropped);
    } else if (fresh.count > 0) {
        memcpy(added, fresh.items, fresh.count * sizeof(uint32_t));
    } else if (old.items) {
        memcpy(dropped, old.items, old.count * sizeof(uint32_t));
    }
    part->added_count += difference.added;
    part->dropped_count += difference.dropped;
    return difference;
}

static void compare_rows(sl_matrix *matrix, sl_part *part)
{
    sl_sparse *sparse = &matrix->sparse;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            uint32_t next = part->revisions[i + LOOK_AHEAD].seat;
            uint32_t its_slot = sl_slot_at(&matrix->roster, next);
            sl_prefetch_words(sparse->drafts[next].entries, sparse->drafts[next].count);
            sl_prefetch_words(sl_shelf_entries(&sparse->owned, its_slot),
                              sparse->owned.shelves[its_slot].count);
        }
        uint32_t seat = part->revisions[i].seat;
        uint32_t slot = sl_slot_at(&matrix->roster, seat);
        const sl_draft *draft = &sparse->drafts[seat];
        uint32_t old_count = sparse->owned.shelves[slot].count;
        sl_difference changes =
            subtract(sparse, (sl_entries){draft->entries, draft->count},
                     (sl_entries){sl_shelf_entries(&sparse->owned, slot), old_count}, part);
        part->revisions[i] = (sl_revision){seat, changes.added, changes.dropped};
        sl_shelf_promise(&sparse->owned, slot, sl_max_u32(draft->count, old_count) - old_count);
        if (sparse->relisting) {
            uint32_t listed = sparse->listed.shelves[slot].count;
            sl_shelf_promise(&sparse->listed, slot, sl_max_u32(draft->juniors, listed) - listed);
        }

        uint32_t pairs = matrix->schedule.rows[seat].pairs;
        part->gained.pairs += (uint64_t)draft->pairs - pairs;
        part->gained.work += (uint64_t)sl_row_work(&matrix->schedule, draft->pairs) -
                             sl_row_work(&matrix->schedule, pairs);
    }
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
    SL_TRY(open_part(matrix, job, &purse, part));
    compare_rows(matrix, part);
    memset(part->added + part->added_count, 0, SL_CHANGE_SLACK * sizeof(uint32_t));
    memset(part->dropped + part->dropped_count, 0, SL_CHANGE_SLACK * sizeof(uint32_t));
    part->count.hidden = count_deltas(part->dropped, part->dropped_count);
    part->count.shown = count_deltas(part->added, part->added_count);
    return matrix->sparse.relisting ? SIGHTLINE_OK : write_notices(&matrix->sparse, &purse, part);
}

/* Puts the notices for one part's seats in its inbox, from the parts that own pairs with them. */
static size_t collect(sl_matrix *matrix, uint32_t elders, bool added, sl_notice *inbox)
{
    sl_shelves *listed = &matrix->sparse.listed;
    size_t count = 0;
    for (uint32_t owners = elders; owners < matrix->sparse.part_count; owners++) {
        const sl_part *part = &matrix->sparse.parts[owners];
        const size_t *starts = &part->starts[2 * elders + added];
        for (size_t i = starts[0], end = starts[1]; i < end; i++) {
            uint32_t slot = sl_slot_at(&matrix->roster, part->notices[i].elder);
            inbox[count++] = (sl_notice){slot, part->notices[i].entry};
            /* A long list needs room for what it drops too: see publish.c. */
            if (added || listed->shelves[slot].count > SL_SHORT_LIST) {
                sl_shelf_promise(listed, slot, 1);
            }
        }
    }
    return count;
}

static sightline_status fill_inbox(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_part *parts = matrix->sparse.parts;
    sl_part *own = &parts[job];
    for (uint32_t owners = job; owners < matrix->sparse.part_count; owners++) {
        own->inbox_count += parts[owners].starts[2 * job + 2] - parts[owners].starts[2 * job];
    }
    sl_purse purse = {.arena = &matrix->arena};
    void *taken = NULL;
    SL_TRY(sl_purse_take(&purse, own->inbox_count * sizeof(sl_notice), &taken));
    own->inbox = taken;
    own->inbox_dropped = collect(matrix, job, false, own->inbox);
    collect(matrix, job, true, own->inbox + own->inbox_dropped);
    return SIGHTLINE_OK;
}

static sightline_status make_room(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_sparse *sparse = &matrix->sparse;
    uint32_t racks = sparse->owned.rack_count;
    uint32_t end = sl_job_start(racks, sparse->part_count, job + 1);
    for (uint32_t rack = sl_job_start(racks, sparse->part_count, job); rack < end; rack++) {
        SL_TRY(sl_shelves_make_room(&sparse->owned, matrix->memory, rack));
        SL_TRY(sl_shelves_make_room(&sparse->listed, matrix->memory, rack));
    }
    return SIGHTLINE_OK;
}

static void choose_parts(sl_sparse *sparse, uint32_t seats)
{
    uint32_t most = sl_jobs_for(sparse->nanoseconds, SL_MOST_PARTS);
    sparse->part_shift = 6;
    while ((seats - 1) >> sparse->part_shift >= most) {
        sparse->part_shift++;
    }
    sparse->part_count = ((seats - 1) >> sparse->part_shift) + 1;
}

sightline_status sl_sparse_compare(sl_walk *walk, uint64_t rows, uint64_t pairs)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    sparse->nanoseconds = rows * NS_PER_ROW + pairs * NS_PER_PAIR;
    choose_parts(sparse, matrix->roster.count);
    sl_purse purse = {.arena = &matrix->arena};
    void *taken = NULL;
    SL_TRY(sl_purse_take(&purse, sparse->part_count * sizeof(sl_part), &taken));
    sparse->parts = taken;
    SL_TRY(sl_share_out(walk->crew, sparse->nanoseconds, sparse->part_count, compare_part, matrix));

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
        SL_TRY(sl_share_out(walk->crew, changes * 2, sparse->part_count, fill_inbox, matrix));
    }
    SL_TRY(sl_share_out(walk->crew, changes, sparse->part_count, make_room, matrix));
    sparse->nanoseconds = rows * NS_PER_ROW + changes * 10;
    return SIGHTLINE_OK;
}
