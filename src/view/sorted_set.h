/* A sorted set holds one type of item that a view knows, such as its ghosts, and the items that
 * the last packet added and removed. A key may repeat, as the cells of contacts do. A set starts
 * zeroed and owns its arrays, and every call on it must be given the same allocator. */
#ifndef SL_VIEW_SORTED_SET_H
#define SL_VIEW_SORTED_SET_H

#include <sightline/common.h>

typedef struct sl_array {
    void *items;
    size_t count;
    size_t capacity_bytes;
} sl_array;

/* All three arrays are in ascending order of key. */
typedef struct sl_sorted_set {
    sl_array known, gained, lost;
} sl_sorted_set;

typedef struct sl_item_type {
    size_t item_size;
    uint64_t (*key)(const void *item);
    /* This tells whether two items with one key are the same. It is NULL if they always are. */
    bool (*same)(const void *a, const void *b);
    /* A packet gives only the key of a lost item, and its reason. This fills in the rest from the
     * item that was known. It is NULL if there is no more. */
    void (*complete_lost)(void *lost, const void *known);
} sl_item_type;

/* Sets the array's count, and grows it if necessary. The contents are then unspecified. */
sightline_status sl_array_reset(sl_array *array, const sightline_allocator *allocator, size_t count,
                                size_t item_size);

void sl_array_release(sl_array *array, const sightline_allocator *allocator);
void sl_sorted_set_destroy(sl_sorted_set *set, const sightline_allocator *allocator);

/* Returns whether the array has an item with the key. */
bool sl_array_has_key(const sl_array *array, const sl_item_type *type, uint64_t key);

/* Sets `known` to `before` without `lost` and with `gained`. Returns SIGHTLINE_ERROR_DAMAGED if
 * a lost item is not in `before`. */
sightline_status sl_sorted_set_apply(sl_sorted_set *set, const sl_array *before,
                                     const sl_item_type *type,
                                     const sightline_allocator *allocator);

/* Sets `gained` and `lost` to the differences between `before` and `known`. An item that has
 * changed is in both. */
sightline_status sl_sorted_set_diff(sl_sorted_set *set, const sl_array *before,
                                    const sl_item_type *type, const sightline_allocator *allocator);

#endif
