#include "view/sorted_set.h"

#include "base/memory.h"

#include <string.h>

/* Above every key. */
#define PAST_THE_END UINT64_MAX

static void release(sl_shelf *shelf, const sightline_allocator *allocator)
{
    if (shelf->items) {
        allocator->release(allocator->context, shelf->items, shelf->room);
    }
    *shelf = (sl_shelf){0};
}

sightline_status sl_shelf_prepare(sl_shelf *shelf, const sightline_allocator *allocator,
                                  size_t count, size_t item_size)
{
    if (count > shelf->room / item_size) {
        if (count > SIZE_MAX / 4 / item_size) {
            return SIGHTLINE_ERROR_MEMORY;
        }
        release(shelf, allocator);
        size_t room = (count + count / 2 + 8) * item_size;
        shelf->items = allocator->allocate(allocator->context, room);
        if (shelf->items == NULL) {
            return SIGHTLINE_ERROR_MEMORY;
        }
        shelf->room = room;
    }
    shelf->count = count;
    return SIGHTLINE_OK;
}

void sl_ledger_destroy(sl_ledger *ledger, const sightline_allocator *allocator)
{
    release(&ledger->known, allocator);
    release(&ledger->gained, allocator);
    release(&ledger->lost, allocator);
}

static void *item_at(const sl_shelf *shelf, const sl_ledger_kind *kind, size_t index)
{
    return (char *)shelf->items + index * kind->item_size;
}

static uint64_t key_at(const sl_shelf *shelf, const sl_ledger_kind *kind, size_t index)
{
    return index < shelf->count ? kind->key(item_at(shelf, kind, index)) : PAST_THE_END;
}

static sightline_status make_room(sl_shelf *shelf, const sl_ledger_kind *kind, size_t count,
                                  const sightline_allocator *allocator)
{
    SL_TRY(sl_shelf_prepare(shelf, allocator, count, kind->item_size));
    shelf->count = 0;
    return SIGHTLINE_OK;
}

static void append(sl_shelf *to, const sl_ledger_kind *kind, const sl_shelf *from, size_t index)
{
    memcpy(item_at(to, kind, to->count++), item_at(from, kind, index), kind->item_size);
}

/* Appends the items of `from` that lie from `first` on and have keys below `key`, and returns the
 * index after them. Few items change, so these runs are long. */
static size_t append_below(sl_shelf *to, const sl_ledger_kind *kind, const sl_shelf *from,
                           size_t first, uint64_t key)
{
    size_t end = first;
    for (size_t high = from->count; end < high;) {
        size_t middle = end + (high - end) / 2;
        if (key_at(from, kind, middle) < key) {
            end = middle + 1;
        } else {
            high = middle;
        }
    }
    if (end > first) {
        memcpy(item_at(to, kind, to->count), item_at(from, kind, first),
               (end - first) * kind->item_size);
        to->count += end - first;
    }
    return end;
}

sightline_status sl_ledger_merge(sl_ledger *ledger, const sl_shelf *before,
                                 const sl_ledger_kind *kind, const sightline_allocator *allocator)
{
    SL_TRY(make_room(&ledger->known, kind, before->count + ledger->gained.count, allocator));
    size_t old = 0;
    for (size_t gained = 0, lost = 0; gained < ledger->gained.count || lost < ledger->lost.count;) {
        uint64_t gained_key = key_at(&ledger->gained, kind, gained);
        uint64_t lost_key = key_at(&ledger->lost, kind, lost);
        if (gained_key < lost_key) {
            old = append_below(&ledger->known, kind, before, old, gained_key);
            append(&ledger->known, kind, &ledger->gained, gained++);
            continue;
        }
        old = append_below(&ledger->known, kind, before, old, lost_key);
        if (key_at(before, kind, old) != lost_key) {
            return SIGHTLINE_ERROR_DAMAGED;
        }
        if (kind->detailed) {
            memcpy(item_at(&ledger->lost, kind, lost), item_at(before, kind, old), kind->item_size);
        }
        old++;
        lost++;
    }
    append_below(&ledger->known, kind, before, old, PAST_THE_END);
    return SIGHTLINE_OK;
}

sightline_status sl_ledger_compare(sl_ledger *ledger, const sl_shelf *before,
                                   const sl_ledger_kind *kind, const sightline_allocator *allocator)
{
    const sl_shelf *after = &ledger->known;
    SL_TRY(make_room(&ledger->gained, kind, after->count, allocator));
    SL_TRY(make_room(&ledger->lost, kind, before->count, allocator));
    for (size_t old = 0, now = 0; old < before->count || now < after->count;) {
        uint64_t old_key = key_at(before, kind, old);
        uint64_t new_key = key_at(after, kind, now);
        if (new_key < old_key) {
            append(&ledger->gained, kind, after, now++);
        } else if (old_key < new_key) {
            append(&ledger->lost, kind, before, old++);
        } else {
            old++;
            now++;
        }
    }
    return SIGHTLINE_OK;
}
