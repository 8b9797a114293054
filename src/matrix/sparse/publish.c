/* Writing a step's changes: the rows and deltas by the owner's part, the rest by the elder's. */
#include "matrix/rounds.h"
#include "matrix/store.h"

#include <string.h>

enum { LOOK_AHEAD = 12 };

static void shelve(sl_shelves *owned, uint32_t slot, const sl_draft *draft)
{
    owned->shelves[slot].count = draft->count;
    owned->shelves[slot].promised = 0;
    if (draft->count == 0) {
        return;
    }
    memcpy(sl_shelf_entries(owned, slot), draft->entries, draft->count * sizeof(uint32_t));
    if (owned->record_size > 0) {
        memcpy(sl_shelf_record(owned, slot, 0), sl_draft_records(draft),
               draft->count * owned->record_size);
    }
}

static void relist(sl_shelves *listed, uint32_t slot, const sl_draft *draft)
{
    listed->shelves[slot].count = draft->juniors;
    listed->shelves[slot].promised = 0;
    if (draft->juniors > 0) {
        memcpy(sl_shelf_entries(listed, slot), draft->entries + draft->count,
               draft->juniors * sizeof(uint32_t));
    }
}

SL_PREFETCHER prefetch_row(const sl_matrix *matrix, uint32_t seat)
{
    const sl_sparse *sparse = &matrix->sparse;
    const sl_draft *draft = &sparse->drafts[seat];
    uint32_t slot = sl_slot_at(&matrix->roster, seat);
    sl_prefetch_words(draft->entries, draft->count + draft->juniors);
    sl_prefetch_words(sl_shelf_entries(&sparse->owned, slot), draft->count);
    if (sparse->relisting) {
        sl_prefetch_words(sl_shelf_entries(&sparse->listed, slot), draft->juniors);
    }
}

static void publish_rows(sl_matrix *matrix, const sl_part *part)
{
    sl_sparse *sparse = &matrix->sparse;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        if (i + LOOK_AHEAD < part->revision_count) {
            prefetch_row(matrix, part->revisions[i + LOOK_AHEAD].seat);
        }
        sl_revision row = part->revisions[i];
        sl_draft *draft = &sparse->drafts[row.seat];
        if (row.added + row.dropped + sparse->owned.record_size > 0) {
            shelve(&sparse->owned, sl_slot_at(&matrix->roster, row.seat), draft);
        }
        if (sparse->relisting) {
            relist(&sparse->listed, sl_slot_at(&matrix->roster, row.seat), draft);
        }
        matrix->schedule.rows[row.seat].pairs = draft->pairs;
        draft->entries = NULL;
    }
}

static void publish_deltas(sl_matrix *matrix, const sl_part *part)
{
    const sl_seat *seats = matrix->roster.seats;
    const uint32_t *added = part->added;
    const uint32_t *dropped = part->dropped;
    sl_pen pen = sl_news_pen(&matrix->news, part->before);
    for (uint32_t i = 0; i < part->revision_count; i++) {
        sl_revision row = part->revisions[i];
        const sl_seat owner = seats[row.seat];
        for (const uint32_t *end = dropped + row.dropped; dropped < end; dropped++) {
            __builtin_prefetch(&seats[sl_entry_seat(dropped[SL_CHANGE_SLACK])]);
            if (sl_change_is_delta(*dropped)) {
                sl_pen_hide(&pen, &seats[sl_entry_seat(*dropped)], &owner);
            }
        }
        for (const uint32_t *end = added + row.added; added < end; added++) {
            __builtin_prefetch(&seats[sl_entry_seat(added[SL_CHANGE_SLACK])]);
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
            __builtin_prefetch(sl_shelf_entries(&sparse->listed, next) +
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
    const sl_sparse *sparse = &walk->matrix->sparse;
    (void)sl_share_out(walk->crew, sparse->nanoseconds, 2 * sparse->part_count, publish_part,
                       walk->matrix);
}

static sightline_status renumber_rack(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    sl_shelves_renumber(&matrix->sparse.owned, job, matrix->roster.renumbered);
    sl_shelves_renumber(&matrix->sparse.listed, job, matrix->roster.renumbered);
    return SIGHTLINE_OK;
}

void sl_sparse_close(sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    (void)sl_share_out(walk->crew, 2 * matrix->schedule.tally.work, matrix->sparse.owned.rack_count,
                       renumber_rack, matrix);
    matrix->sparse.spots.current = false;
}
