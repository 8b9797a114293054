#include "view/sorted_set.h"

#include "base/memory.h"

#include <string.h>

/* This value is greater than every key. */
#define PAST_THE_END UINT64_MAX

void sl_array_release(sl_array *array, const sightline_allocator *allocator)
{
    if (array->items) {
        allocator->release(allocator->context, array->items, array->capacity_bytes);
    }
    *array = (sl_array){0};
}

sightline_status sl_array_reset(sl_array *array, const sightline_allocator *allocator, size_t count,
                                size_t item_size)
{
    if (count > array->capacity_bytes / item_size) {
        if (count > SIZE_MAX / 4 / item_size) {
            return SL_FAIL(SIGHTLINE_ERROR_MEMORY, "there is no memory for the view's lists");
        }
        sl_array_release(array, allocator);
        size_t capacity_bytes = (count + count / 2 + 8) * item_size;
        array->items = allocator->allocate(allocator->context, capacity_bytes);
        if (array->items == NULL) {
            return SL_FAIL(SIGHTLINE_ERROR_MEMORY, "there is no memory for the view's lists");
        }
        array->capacity_bytes = capacity_bytes;
    }
    array->count = count;
    return SIGHTLINE_OK;
}

void sl_sorted_set_destroy(sl_sorted_set *set, const sightline_allocator *allocator)
{
    sl_array_release(&set->known, allocator);
    sl_array_release(&set->gained, allocator);
    sl_array_release(&set->lost, allocator);
}

static void *item_at(const sl_array *array, const sl_item_type *type, size_t index)
{
    return (char *)array->items + index * type->item_size;
}

static uint64_t key_at(const sl_array *array, const sl_item_type *type, size_t index)
{
    return index < array->count ? type->key(item_at(array, type, index)) : PAST_THE_END;
}

static sightline_status clear_and_reserve(sl_array *array, const sl_item_type *type, size_t count,
                                          const sightline_allocator *allocator)
{
    SL_TRY(sl_array_reset(array, allocator, count, type->item_size));
    array->count = 0;
    return SIGHTLINE_OK;
}

static void append(sl_array *to, const sl_item_type *type, const sl_array *from, size_t index)
{
    SL_ASSERT(index < from->count && (to->count + 1) * type->item_size <= to->capacity_bytes);
    memcpy(item_at(to, type, to->count++), item_at(from, type, index), type->item_size);
}

/* Returns the first index from `low` on whose item has at least that key, or the count. */
static size_t lower_bound(const sl_array *array, const sl_item_type *type, size_t low, uint64_t key)
{
    for (size_t high = array->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (key_at(array, type, middle) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool sl_array_has_key(const sl_array *array, const sl_item_type *type, uint64_t key)
{
    return key_at(array, type, lower_bound(array, type, 0, key)) == key;
}

/* Appends the items of `from` that start at index `first` and have keys below `key`, and returns
 * the index after them. Few items change in a packet, so a binary search and one copy pay off. */
static size_t append_below(sl_array *to, const sl_item_type *type, const sl_array *from,
                           size_t first, uint64_t key)
{
    size_t end = lower_bound(from, type, first, key);
    if (end > first) {
        SL_ASSERT((to->count + end - first) * type->item_size <= to->capacity_bytes);
        memcpy(item_at(to, type, to->count), item_at(from, type, first),
               (end - first) * type->item_size);
        to->count += end - first;
    }
    return end;
}

sightline_status sl_sorted_set_apply(sl_sorted_set *set, const sl_array *before,
                                     const sl_item_type *type, const sightline_allocator *allocator)
{
    SL_ASSERT(before != &set->known);
    SL_TRY(clear_and_reserve(&set->known, type, before->count + set->gained.count, allocator));
    size_t old = 0;
    for (size_t gained = 0, lost = 0; gained < set->gained.count || lost < set->lost.count;) {
        uint64_t gained_key = key_at(&set->gained, type, gained);
        uint64_t lost_key = key_at(&set->lost, type, lost);
        if (gained_key < lost_key) {
            old = append_below(&set->known, type, before, old, gained_key);
            append(&set->known, type, &set->gained, gained++);
            continue;
        }
        old = append_below(&set->known, type, before, old, lost_key);
        if (key_at(before, type, old) != lost_key) {
            return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the packet contradicts what the view holds");
        }
        if (type->complete_lost) {
            type->complete_lost(item_at(&set->lost, type, lost), item_at(before, type, old));
        }
        old++;
        lost++;
    }
    append_below(&set->known, type, before, old, PAST_THE_END);
    return SIGHTLINE_OK;
}

sightline_status sl_sorted_set_diff(sl_sorted_set *set, const sl_array *before,
                                    const sl_item_type *type, const sightline_allocator *allocator)
{
    const sl_array *after = &set->known;
    SL_TRY(clear_and_reserve(&set->gained, type, after->count, allocator));
    SL_TRY(clear_and_reserve(&set->lost, type, before->count, allocator));
    for (size_t old = 0, now = 0; old < before->count || now < after->count;) {
        uint64_t old_key = key_at(before, type, old);
        uint64_t new_key = key_at(after, type, now);
        if (new_key < old_key) {
            append(&set->gained, type, after, now++);
        } else if (old_key < new_key || (type->same && !type->same(item_at(before, type, old),
                                                                   item_at(after, type, now)))) {
            append(&set->lost, type, before, old++);
        } else {
            old++;
            now++;
        }
    }
    return SIGHTLINE_OK;
}
