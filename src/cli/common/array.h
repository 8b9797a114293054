/* Arrays that grow. */
#ifndef CLI_COMMON_ARRAY_H
#define CLI_COMMON_ARRAY_H

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Returns `items` with room for `needed` of them, or NULL, which leaves `items` as it was. */
static inline void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    size_t wanted = needed > 2 * *capacity ? needed + 16 : 2 * *capacity + 16;
    void *grown = reallocarray(items, wanted, item_size);
    if (grown != NULL) {
        *capacity = wanted;
    }
    return grown;
}

#endif
