/* An array that grows at its end. */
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
        SL_TRY(sl_reserve(memory, SL_ACCOUNT_ACTORS, list->count + count, item_size, &list->items));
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
