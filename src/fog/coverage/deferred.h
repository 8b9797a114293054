/* Holds the block deltas for tiles that their worker does not own, and counts them in a later loop.
 * That loop splits the deltas into shards by a hash of their block, and gives each shard to one
 * job, so each block again has one writer. The stamper owns one list for each worker. */
#ifndef SL_FOG_COVERAGE_DEFERRED_H
#define SL_FOG_COVERAGE_DEFERRED_H

#include "fog/coverage/kernels.h"

/* A worker whose list reaches the limit takes no more footprints until the lists are flushed, and
 * the others carry on. That bounds the lists' memory. */
enum { SL_DEFERRED_LIMIT = 4096, SL_DEFERRED_SHARDS = 64 };

typedef struct sl_deferred_deltas {
    alignas(SL_CACHE_LINE) sl_block_delta *deltas;
    /* After a sort, shard s is sorted[shard_starts[s]] up to, but not including,
     * sorted[shard_starts[s + 1]]. */
    const sl_block_delta **sorted;
    uint32_t count, capacity;
    uint32_t shard_starts[SL_DEFERRED_SHARDS + 1];
} sl_deferred_deltas;

void sl_deferred_destroy(sl_deferred_deltas *list, sl_memory *memory);

/* Makes room for `count` more deltas. */
sightline_status sl_deferred_reserve(sl_deferred_deltas *list, sl_memory *memory, size_t count);

static inline void sl_deferred_push(sl_deferred_deltas *list, const sl_block_delta *delta)
{
    SL_ASSERT(list->count < list->capacity && delta->tile != NULL);
    list->deltas[list->count++] = *delta;
}

/* Sorts the list by shard. Its worker calls this after its last push. */
void sl_deferred_sort(sl_deferred_deltas *list);

/* Counts the deltas of all the sorted lists, in parallel, and empties the lists. */
sightline_status sl_deferred_flush(sl_deferred_deltas *lists, uint32_t list_count,
                                   const sl_counters *counters, const sl_fog_kernels *kernels,
                                   sl_dispatcher *dispatcher);

#endif
