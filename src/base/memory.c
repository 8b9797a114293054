#include "base/memory.h"

#include <ck_pr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Sits just below each block. */
typedef struct header {
    void *start;
    size_t size;
    sl_account account;
} header;

enum { OVERHEAD = sizeof(header) + SL_CACHE_LINE };

static const header *header_of(const void *block)
{
    return (const header *)block - 1;
}

sightline_status sl_memory_init(sl_memory *memory, sightline_allocator allocator, uint64_t budget)
{
    if ((allocator.allocate == NULL) != (allocator.release == NULL)) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    *memory = (sl_memory){.allocator = allocator, .budget = budget};
    return SIGHTLINE_OK;
}

/* The accounts order nothing, so every atomic here is relaxed. */
static bool charge(sl_memory *memory, uint64_t bytes)
{
    uint64_t total = ck_pr_load_64(&memory->total);
    do {
        if (bytes > memory->budget || total > memory->budget - bytes) {
            return false;
        }
    } while (!ck_pr_cas_64_value(&memory->total, total, total + bytes, &total));
    return true;
}

/* Large columns are read all over in every frame, so most reads of small pages would miss the TLB.
 * Grids and terrain are left out: what is never touched of them must cost nothing. */
static void advise_huge_pages(char *start, size_t size, sl_account account)
{
    const size_t huge = (size_t)2 << 20;
    size_t skipped = -(uintptr_t)start % huge;
    if (account != SL_ACCOUNT_GRIDS && account != SL_ACCOUNT_TERRAIN && size >= skipped + huge) {
        (void)madvise(start + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
    }
}

sightline_status sl_allocate(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                             void *pointer)
{
    size_t size = 0;
    size_t gross = 0;
    if (__builtin_mul_overflow(count, item_size, &size) ||
        __builtin_add_overflow(size, OVERHEAD, &gross) || !charge(memory, gross)) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    const sightline_allocator *allocator = &memory->allocator;
    /* calloc leaves the pages of a large block untouched until they are used. */
    char *start =
        allocator->allocate ? allocator->allocate(allocator->context, gross) : calloc(1, gross);
    if (start == NULL) {
        ck_pr_sub_64(&memory->total, gross);
        return SIGHTLINE_ERROR_MEMORY;
    }
    if (allocator->allocate) {
        memset(start, 0, gross);
    } else {
        advise_huge_pages(start, gross, account);
    }
    ck_pr_add_64(&memory->accounts[account], gross);
    ck_pr_inc_64(&memory->allocations);

    void *block = start + OVERHEAD - (uintptr_t)(start + OVERHEAD) % SL_CACHE_LINE;
    ((header *)block)[-1] = (header){start, size, account};
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

void sl_release(sl_memory *memory, void *block)
{
    if (block == NULL) {
        return;
    }
    header head = *header_of(block);
    size_t gross = head.size + OVERHEAD;
    sightline_allocator allocator = memory->allocator;
    ck_pr_sub_64(&memory->total, gross);
    ck_pr_sub_64(&memory->accounts[head.account], gross);
    if (allocator.release) {
        allocator.release(allocator.context, head.start, gross);
    } else {
        free(head.start);
    }
}

size_t sl_block_size(const void *block)
{
    return block ? header_of(block)->size : 0;
}

static sightline_status grow(sl_memory *memory, sl_account account, size_t count, size_t slack,
                             size_t item_size, void *pointer)
{
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    size_t size = 0;
    if (!__builtin_mul_overflow(count, item_size, &size) && size <= sl_block_size(old)) {
        return SIGHTLINE_OK;
    }
    void *block = NULL;
    sightline_status status = sl_allocate(memory, account, count + slack, item_size, &block);
    if (status == SIGHTLINE_ERROR_BUDGET && slack > 0) {
        status = sl_allocate(memory, account, count, item_size, &block);
    }
    SL_TRY(status);
    if (old) {
        memcpy(block, old, sl_block_size(old));
    }
    sl_release(memory, old);
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

sightline_status sl_resize(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                           void *pointer)
{
    return grow(memory, account, count, 0, item_size, pointer);
}

sightline_status sl_reserve(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                            void *pointer)
{
    size_t slack = count < SIZE_MAX / 2 ? count / 2 + 8 : 0;
    return grow(memory, account, count, slack, item_size, pointer);
}

uint64_t sl_memory_left(const sl_memory *memory)
{
    uint64_t total = ck_pr_load_64(&memory->total);
    return total < memory->budget ? memory->budget - total : 0;
}
