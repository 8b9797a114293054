/* A growable array of items of one size. A zeroed list is empty, and its owner frees `items` with
 * sl_release. Its memory is counted under SL_MEMORY_ACTORS. */
#ifndef SL_BASE_LIST_H
#define SL_BASE_LIST_H

#include "base/memory.h"

#include <string.h>

typedef struct sl_list {
    void *items;
    size_t count;
} sl_list;

static inline sightline_status sl_list_append(sl_list *list, sl_memory *memory, const void *items,
                                              size_t count, size_t item_size)
{
    if (count > 0) {
        SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, list->count + count, item_size, &list->items));
        memcpy((char *)list->items + list->count * item_size, items, count * item_size);
        list->count += count;
    }
    return SIGHTLINE_OK;
}

/* Moves all of `from` to the end of `list`. */
static inline sightline_status sl_list_drain(sl_list *list, sl_list *from, sl_memory *memory,
                                             size_t item_size)
{
    SL_TRY(sl_list_append(list, memory, from->items, from->count, item_size));
    from->count = 0;
    return SIGHTLINE_OK;
}

#endif
