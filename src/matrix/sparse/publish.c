/* Writing a step's changes: the rows and deltas by the owner's part, the rest by the elder's. */
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <string.h>

enum { LOOK_AHEAD = 12 };

static void shelve(sl_shelves *shelves, uint32_t slot, sl_entries list)
{
    shelves->shelves[slot].count = list.count;
    if (list.count > 0) {
        memcpy(sl_shelf_entries(shelves, slot), list.items, list.count * sizeof(uint32_t));
    }
}

/* Writes what did not fit before, or has records. */
static void shelve_draft(sl_matrix *matrix, const sl_revision *row)
{
    sl_sparse *sparse = &matrix->sparse;
    const sl_draft *draft = &sparse->drafts[row->seat];
    if (!draft->row_replaced) {
        shelve(&sparse->owned, row->slot, (sl_entries){draft->entries, draft->count});
    }
    if (sparse->owned.record_size > 0 && draft->count > 0) {
        memcpy(sl_shelf_record(&sparse->owned, row->slot, 0), sl_draft_records(draft),
               draft->count * sparse->owned.record_size);
    }
    if (sl_is_relisted(matrix, row->seat)) {
        if (!draft->list_replaced) {
            shelve(&sparse->listed, row->slot, sl_draft_juniors(draft));
        }
        sparse->listed.shelves[row->slot].promised = 0;
    }
}

static void publish_rows(sl_matrix *matrix, const sl_part *part)
{
    sl_sparse *sparse = &matrix->sparse;
    const sl_revision *rows = part->revisions;
    sl_entries added = {part->added, 0};
    sl_entries dropped = {part->dropped, 0};
    for (uint32_t i = 0; i < part->revision_count; i++) {
        SL_PREFETCH(&sparse->drafts[rows[i].seat]);
        SL_PREFETCH(&sparse->owned.shelves[rows[i].slot]);
    }
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            const sl_revision *next = &rows[i + LOOK_AHEAD];
            SL_PREFETCH(&matrix->schedule.rows[next->seat].pairs);
            if (!sparse->drafts[next->seat].made && next->added + next->dropped > 0) {
                sl_prefetch_shelf(&sparse->owned, next->slot);
            }
        }
        sl_revision row = rows[i];
        sl_draft *draft = &sparse->drafts[row.seat];
        added = (sl_entries){added.items + added.count, row.added};
        dropped = (sl_entries){dropped.items + dropped.count, row.dropped};
        if (draft->made) {
            shelve_draft(matrix, &row);
        } else {
            sl_shelf_amend(&sparse->owned, row.slot, dropped, added);
        }
        sparse->owned.shelves[row.slot].promised = 0;
        matrix->schedule.rows[row.seat].pairs = draft->pairs;
        *draft = (sl_draft){0};
    }
}

static void publish_deltas(sl_matrix *matrix, const sl_part *part)
{
    const sl_seat *seats = matrix->roster.seats;
    const uint32_t *added = part->added;
    const uint32_t *dropped = part->dropped;
    sl_pen pen = sl_news_pen(&matrix->news, part->before);
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            SL_PREFETCH(&seats[part->revisions[i + LOOK_AHEAD].seat]);
        }
        sl_revision row = part->revisions[i];
        const sl_seat owner = seats[row.seat];
        for (const uint32_t *end = dropped + row.dropped; dropped < end; dropped++) {
            SL_PREFETCH(&seats[sl_entry_seat(dropped[SL_CHANGE_SLACK])]);
            if (sl_change_is_delta(*dropped)) {
                sl_pen_hide(&pen, &seats[sl_entry_seat(*dropped)], &owner);
            }
        }
        for (const uint32_t *end = added + row.added; added < end; added++) {
            SL_PREFETCH(&seats[sl_entry_seat(added[SL_CHANGE_SLACK])]);
            if (sl_change_is_delta(*added)) {
                sl_pen_show(&pen, &seats[sl_entry_seat(*added)], &owner);
            }
        }
    }
    sl_news_return(&matrix->news, &pen);
}

/* A short list loses the entry at once. A long one collects what it must lose after its end, where
 * those entries arrive in ascending order. Returns whether it was long. */
static bool strike(sl_sparse *sparse, sl_notice notice)
{
    uint32_t slot = notice.elder;
    sl_shelf *shelf = &sparse->listed.shelves[slot];
    uint32_t *entries = sl_shelf_entries(&sparse->listed, slot);
    if (shelf->count > SL_SHORT_LIST) {
        entries[shelf->count + sparse->struck[slot]++] = notice.entry;
        shelf->promised--;
        return true;
    }
    uint32_t index = sparse->spots.kernels.find(entries, shelf->count, notice.entry);
    entries[index] = entries[--shelf->count];
    return false;
}

static void sweep(sl_sparse *sparse, uint32_t slot)
{
    uint32_t struck = sparse->struck[slot];
    if (struck == 0) {
        return;
    }
    sl_shelf *shelf = &sparse->listed.shelves[slot];
    uint32_t *entries = sl_shelf_entries(&sparse->listed, slot);
    const uint32_t *lost = entries + shelf->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < shelf->count && struck < shelf->count; i++) {
        uint32_t place = sl_entries_find(lost, struck, sl_entry_seat(entries[i]));
        entries[kept] = entries[i];
        kept += place == struck || lost[place] != entries[i];
    }
    shelf->count = kept;
    sparse->struck[slot] = 0;
}

static void deliver_notices(sl_sparse *sparse, const sl_part *part)
{
    const sl_notice *inbox = part->inbox;
    bool any_long = false;
    for (size_t i = 0; i < part->inbox_count; i++) {
        SL_PREFETCH(&sparse->listed.shelves[inbox[i].elder]);
    }
    for (size_t i = 0; i < part->inbox_dropped; i++) {
        if (i + LOOK_AHEAD < part->inbox_dropped) {
            uint32_t next = inbox[i + LOOK_AHEAD].elder;
            sl_prefetch_words(sl_shelf_entries(&sparse->listed, next),
                              sparse->listed.shelves[next].count);
        }
        any_long |= strike(sparse, inbox[i]);
    }
    for (size_t i = 0; any_long && i < part->inbox_dropped; i++) {
        sweep(sparse, inbox[i].elder);
    }
    for (size_t i = part->inbox_dropped; i < part->inbox_count; i++) {
        if (i + LOOK_AHEAD < part->inbox_count) {
            uint32_t next = inbox[i + LOOK_AHEAD].elder;
            SL_PREFETCH(sl_shelf_entries(&sparse->listed, next) +
                        sparse->listed.shelves[next].count);
        }
        sl_shelf_push(&sparse->listed, inbox[i].elder, inbox[i].entry);
    }
}

/* The longest jobs come first: the rows of the young, and the lists of the old. */
static sightline_status publish_part(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    if (job % 2 == 0) {
        const sl_part *part = &matrix->sparse.parts[matrix->sparse.part_count - 1 - job / 2];
        publish_deltas(matrix, part);
        publish_rows(matrix, part);
    } else {
        deliver_notices(&matrix->sparse, &matrix->sparse.parts[job / 2]);
    }
    return SIGHTLINE_OK;
}

void sl_sparse_publish(sl_walk *walk)
{
    sl_sparse *sparse = &walk->matrix->sparse;
    if (sparse->part_count == 0) {
        return;
    }
    (void)sl_run_parts(walk->dispatcher, sparse->nanoseconds, 2 * sparse->part_count, publish_part,
                       walk->matrix);
    for (size_t word = 0; word < sl_words_for(walk->matrix->roster.count); word++) {
        sparse->stale[word] &= walk->matrix->slice.whole ? 0 : ~sparse->wanted[word];
        sparse->touched[word] = 0;
    }
    sparse->part_count = 0;
}

static sightline_status renumber_rack(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_shelves_renumber(&matrix->sparse.owned, job, matrix->roster.renumbered);
    sl_shelves_renumber(&matrix->sparse.listed, job, matrix->roster.renumbered);
    return SIGHTLINE_OK;
}

static sightline_status renumber_band(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_spots_renumber(&matrix->sparse.spots, job, matrix->roster.renumbered);
    return SIGHTLINE_OK;
}

void sl_sparse_close(sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    const sl_roster *roster = &matrix->roster;
    (void)sl_run_parts(walk->dispatcher, 2 * matrix->schedule.tally.work, sparse->owned.rack_count,
                       renumber_rack, matrix);
    (void)sl_run_parts(walk->dispatcher, 2 * (uint64_t)sparse->spots.count,
                       sparse->spots.band_count, renumber_band, matrix);
    /* A seat only moves down, so no mark is met twice. */
    sl_scan scan = sl_scan_all(sparse->stale, roster->count);
    for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
        sl_bitset_remove(sparse->stale, seat);
        if (seat < roster->count && !sl_seat_is_gone(roster, seat)) {
            sl_bitset_add(sparse->stale, roster->renumbered[seat]);
        }
    }
}
