#include "base/memory.h"

#include "platform/atomic.h"
#include "platform/intrinsics.h"
#include "platform/pages.h"

#include <stdlib.h>
#include <string.h>

/* This header lies just below each block. `start` is the address that the allocator returned. */
typedef struct header {
    void *start;
    size_t size;
    sl_memory_tag tag;
} header;

enum { OVERHEAD = sizeof(header) + SL_CACHE_LINE };
_Static_assert((int)OVERHEAD <= SL_MAX_BLOCK_OVERHEAD, "the header fits in a cache line");

static const header *header_of(const void *block)
{
    return (const header *)block - 1;
}

sightline_status sl_memory_init(sl_memory *memory, sightline_allocator allocator, uint64_t budget)
{
    SL_TRY(sl_check_allocator(allocator));
    *memory = (sl_memory){.allocator = allocator, .budget = budget};
    return SIGHTLINE_OK;
}

/* Adds to the bytes in use, unless that would pass the limit. The counters order nothing, so every
 * atomic in this file is relaxed. */
static bool charge(sl_memory *memory, uint64_t bytes, uint64_t limit)
{
    uint64_t total = ck_pr_load_64(&memory->total);
    do {
        if (bytes > limit || total > limit - bytes) {
            return false;
        }
    } while (!ck_pr_cas_64_value(&memory->total, total, total + bytes, &total));
    return true;
}

/* Large actor arrays are read all over in every frame, so with small pages most reads would miss
 * the TLB. Grids and terrain are left out, because the parts that are never touched must cost
 * nothing. */
static bool wants_huge_pages(sl_memory_tag tag, size_t size)
{
    return size >= SL_HUGE_PAGE_SIZE && tag != SL_MEMORY_GRIDS && tag != SL_MEMORY_TERRAIN;
}

static void *allocate_zeroed(const sightline_allocator *allocator, sl_memory_tag tag, size_t size)
{
    if (allocator->allocate) {
        void *start = allocator->allocate(allocator->context, size);
        return start ? memset(start, 0, size) : NULL;
    }
    /* calloc leaves the pages of a large block untouched until they are used. */
    return wants_huge_pages(tag, size) ? sl_map_huge_pages(size) : calloc(1, size);
}

static sightline_status allocate(sl_memory *memory, uint64_t limit, sl_memory_tag tag,
                                 uint64_t count, size_t item_size, void *pointer)
{
    SL_ASSERT(tag < SL_MEMORY_TAG_COUNT);
    uint64_t size = 0;
    uint64_t total_size = 0;
    if (sl_multiply_overflows(count, item_size, &size) ||
        sl_add_overflows(size, OVERHEAD, &total_size) || !charge(memory, total_size, limit)) {
        return sl_memory_refuse(memory, "an allocation");
    }
    /* A budget may allow more than a 32-bit process can address. */
    char *start = total_size <= PTRDIFF_MAX
                      ? allocate_zeroed(&memory->allocator, tag, (size_t)total_size)
                      : NULL;
    if (start == NULL) {
        ck_pr_sub_64(&memory->total, total_size);
        return SL_FAIL(SIGHTLINE_ERROR_MEMORY, "the allocator refused %" PRIu64 " bytes",
                       total_size);
    }
    ck_pr_add_64(&memory->bytes_by_tag[tag], total_size);
    ck_pr_inc_64(&memory->allocations);

    void *block = start + OVERHEAD - (uintptr_t)(start + OVERHEAD) % SL_CACHE_LINE;
    ((header *)block)[-1] = (header){start, (size_t)size, tag};
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

static uint64_t subtract_or_zero(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

sightline_status sl_allocate(sl_memory *memory, sl_memory_tag tag, uint64_t count, size_t item_size,
                             void *pointer)
{
    uint64_t limit = subtract_or_zero(memory->budget, ck_pr_load_64(&memory->reserve));
    return allocate(memory, limit, tag, count, item_size, pointer);
}

sightline_status sl_allocate_from_reserve(sl_memory *memory, sl_memory_tag tag, uint64_t count,
                                          size_t item_size, void *pointer)
{
    return allocate(memory, memory->budget, tag, count, item_size, pointer);
}

void sl_memory_set_reserve(sl_memory *memory, uint64_t bytes)
{
    ck_pr_store_64(&memory->reserve, bytes);
}

void sl_release(sl_memory *memory, void *block)
{
    if (block == NULL) {
        return;
    }
    header head = *header_of(block);
    size_t total_size = head.size + OVERHEAD;
    SL_ASSERT(total_size <= ck_pr_load_64(&memory->bytes_by_tag[head.tag]));
    /* The allocator is copied, because `memory` may lie in the block. */
    sightline_allocator allocator = memory->allocator;
    ck_pr_sub_64(&memory->total, total_size);
    ck_pr_sub_64(&memory->bytes_by_tag[head.tag], total_size);
    if (allocator.release) {
        allocator.release(allocator.context, head.start, total_size);
    } else if (wants_huge_pages(head.tag, total_size)) {
        sl_unmap_pages(head.start, total_size);
    } else {
        free(head.start);
    }
}

size_t sl_allocation_size(const void *block)
{
    return block ? header_of(block)->size : 0;
}

bool sl_block_holds(const void *block, uint64_t count, size_t item_size)
{
    uint64_t size = 0;
    return !sl_multiply_overflows(count, item_size, &size) && size <= sl_allocation_size(block);
}

static sightline_status grow(sl_memory *memory, sl_memory_tag tag, uint64_t count, uint64_t slack,
                             size_t item_size, void *pointer)
{
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    if (sl_block_holds(old, count, item_size)) {
        return SIGHTLINE_OK;
    }
    void *block = NULL;
    sightline_status status = sl_allocate(memory, tag, count + slack, item_size, &block);
    if (status == SIGHTLINE_ERROR_BUDGET && slack > 0) {
        status = sl_allocate(memory, tag, count, item_size, &block);
    }
    SL_TRY(status);
    if (old) {
        memcpy(block, old, sl_allocation_size(old));
    }
    sl_release(memory, old);
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

sightline_status sl_grow_exact(sl_memory *memory, sl_memory_tag tag, uint64_t count,
                               size_t item_size, void *pointer)
{
    return grow(memory, tag, count, 0, item_size, pointer);
}

sightline_status sl_grow(sl_memory *memory, sl_memory_tag tag, uint64_t count, size_t item_size,
                         void *pointer)
{
    uint64_t slack = count < UINT64_MAX / 2 ? count / 2 + 8 : 0;
    return grow(memory, tag, count, slack, item_size, pointer);
}

sightline_status sl_memory_refuse(const sl_memory *memory, const char *cause)
{
    uint64_t reserve = ck_pr_load_64(&memory->reserve);
    if (reserve > 0) {
        return SL_FAIL(SIGHTLINE_ERROR_BUDGET,
                       "%s would pass the memory budget of %" PRIu64 " bytes, of which %" PRIu64
                       " are in use and %" PRIu64 " are reserved for removing actors",
                       cause, memory->budget, ck_pr_load_64(&memory->total), reserve);
    }
    return SL_FAIL(SIGHTLINE_ERROR_BUDGET,
                   "%s would pass the memory budget of %" PRIu64 " bytes, of which %" PRIu64
                   " are in use",
                   cause, memory->budget, ck_pr_load_64(&memory->total));
}

uint64_t sl_memory_left(const sl_memory *memory)
{
    return subtract_or_zero(sl_memory_left_with_reserve(memory), ck_pr_load_64(&memory->reserve));
}

uint64_t sl_memory_left_with_reserve(const sl_memory *memory)
{
    return subtract_or_zero(memory->budget, ck_pr_load_64(&memory->total));
}
