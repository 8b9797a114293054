/* The counting allocator. Each block has a header that records its size. */
#include "support/allocator.h"

#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

/* The counters use relaxed order. A stronger order would synchronize the library's threads, and
 * could hide a data race from ThreadSanitizer. */
static uint64_t add(atomic_uint_fast64_t *count, uint64_t amount)
{
    return atomic_fetch_add_explicit(count, amount, memory_order_relaxed);
}

static uint64_t load(atomic_uint_fast64_t *count)
{
    return atomic_load_explicit(count, memory_order_relaxed);
}

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate(void *context, size_t size)
{
    counting_allocator *counter = context;
    uint64_t call = add(&counter->calls, 1);
    if (call >= load(&counter->refuse_from) && call < load(&counter->refuse_until)) {
        add(&counter->refusals, 1);
        return NULL;
    }
    block_header *header = malloc(sizeof *header + size);
    if (header == NULL) {
        return NULL;
    }
    header->size = size;
    add(&counter->live_bytes, size);
    return memset(header + 1, 0xA5, size);
}

static void release(void *context, void *memory, size_t size)
{
    counting_allocator *counter = context;
    block_header *header = (block_header *)memory - 1;
    add(&counter->wrong_sizes, header->size != size);
    atomic_fetch_sub_explicit(&counter->live_bytes, header->size, memory_order_relaxed);
    free(header);
}

sightline_allocator counting_allocator_use(counting_allocator *counter)
{
    return (sightline_allocator){allocate, release, counter};
}

void counting_allocator_refuse(counting_allocator *counter, uint64_t granted, uint32_t refused)
{
    counter->refuse_from = counter->calls + granted;
    counter->refuse_until = counter->refuse_from + refused;
}

void assert_all_released(counting_allocator *counter)
{
    assert_int_equal(counter->live_bytes, 0);
    assert_int_equal(counter->wrong_sizes, 0);
}
