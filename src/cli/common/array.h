/* Helpers for fixed arrays, and for heap arrays that grow. The caller owns and frees each array. */
#ifndef CLI_COMMON_ARRAY_H
#define CLI_COMMON_ARRAY_H

#include "platform/assert.h"

#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Makes room for at least `needed` items, and returns the array, which may have moved. `items` may
 * be NULL at first. If memory runs out, the function returns NULL and the old array stays valid. */
static inline void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    SL_ASSERT(item_size > 0);
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    size_t new_capacity = needed > 2 * *capacity ? needed + 16 : 2 * *capacity + 16;
    void *grown =
        new_capacity <= SIZE_MAX / item_size ? realloc(items, new_capacity * item_size) : NULL;
    if (grown != NULL) {
        *capacity = new_capacity;
    }
    return grown;
}

#endif
