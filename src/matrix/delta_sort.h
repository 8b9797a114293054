/* Sorts the keys that a step has collected, and expands them into the four lists of deltas. */
#ifndef SL_MATRIX_DELTA_SORT_H
#define SL_MATRIX_DELTA_SORT_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

#include <sightline/pairs.h>

/* The output has the lists in this order. The first two hold sightline_pair_delta, and the others
 * sightline_sight_delta, which is as large. */
typedef enum sl_delta_list {
    SL_HIDDEN,
    SL_SHOWN,
    SL_LOST,
    SL_GAINED,
    SL_DELTA_LISTS
} sl_delta_list;

/* Returns the key of a delta between two spawn indices. A list is ordered by `major`, which is the
 * later actor of a pair or the watcher, and then by `minor`. */
static inline uint64_t sl_delta_key(sl_delta_list list, uint32_t major, uint32_t minor)
{
    return (uint64_t)list << 62 | (uint64_t)major << 32 | minor;
}

/* Returns a visible pair's term in the hash, which is a sum. */
static inline uint64_t sl_pair_hash(uint64_t earlier_id, uint64_t later_id)
{
    return sl_mix(later_id, earlier_id);
}

enum { SL_CHUNK_KEYS = 1000 };

typedef struct sl_key_chunk {
    struct sl_key_chunk *next;
    uint32_t count;
    uint64_t keys[SL_CHUNK_KEYS];
} sl_key_chunk;

/* These are the keys of one step, in any order. */
typedef struct sl_delta_keys {
    sl_key_chunk *const *chunks;
    uint32_t chunk_count;
    uint64_t count;
    bool has_sight; /* Some keys belong to SL_LOST or SL_GAINED. */
} sl_delta_keys;

/* Returns how many offsets sl_sort_deltas needs as scratch memory for that many keys. */
size_t sl_delta_sort_offsets(uint64_t count, const sl_dispatcher *dispatcher);

/* Writes a delta to `output` for each key, of which there must be some. Returns the change to the
 * sum of sl_pair_hash over the visible pairs. */
uint64_t sl_sort_deltas(sl_delta_keys keys, const sl_scene *scene, sl_dispatcher *dispatcher,
                        size_t *offsets, sightline_pair_delta *output);

#endif
