/* Allocation within a budget. Each world, map and pool owns one sl_memory, which wraps the user's
 * allocator and counts the bytes in use by purpose. Every function is safe from any thread.
 *
 * `pointer` is always the address of an object pointer of any type, and is written only on success.
 * A failure is SIGHTLINE_ERROR_BUDGET, or SIGHTLINE_ERROR_MEMORY if the allocator refused.
 * Counts have 64 bits on every processor, so that no count or size wraps around on a 32-bit one.
 * Once a block is allocated, its count and its size do fit a size_t. */
#ifndef SL_BASE_MEMORY_H
#define SL_BASE_MEMORY_H

#include "base/status.h"
#include "platform/assert.h"
#include "platform/compiler.h"

/* A tag says under which heading sightline_world_memory reports a block. */
typedef enum sl_memory_tag {
    SL_MEMORY_ACTORS,
    SL_MEMORY_GRIDS,
    SL_MEMORY_TERRAIN,
    SL_MEMORY_PAIRS,
    SL_MEMORY_FRAME,
    SL_MEMORY_TAG_COUNT
} sl_memory_tag;

/* A block takes at most this many bytes of the budget beyond its size. */
enum { SL_MAX_BLOCK_OVERHEAD = 2 * SL_CACHE_LINE };

typedef struct sl_memory {
    sightline_allocator allocator;
    uint64_t budget;
    uint64_t reserve; /* This atomic is the part of the budget that is set aside. */
    /* These counters are atomic. `allocations` counts every block ever made. */
    uint64_t total, bytes_by_tag[SL_MEMORY_TAG_COUNT], allocations;
} sl_memory;

/* Returns SIGHTLINE_ERROR_ARGUMENT if only one of the allocator's two functions is set. */
sightline_status sl_memory_init(sl_memory *memory, sightline_allocator allocator, uint64_t budget);

/* Allocates a block of `count` zeroed items, aligned to a cache line. */
sightline_status sl_allocate(sl_memory *memory, sl_memory_tag tag, uint64_t count, size_t item_size,
                             void *pointer);

/* Frees a block, which may be NULL. `memory` may itself lie in the block. */
void sl_release(sl_memory *memory, void *block);

/* These two make the block at `*pointer`, which may be NULL, hold at least `count` items. The block
 * keeps its contents, the rest is zero, and on failure nothing changes. sl_grow_exact takes no more
 * than it is asked for. sl_grow adds slack, so that a fluctuating size stops allocating. */
sightline_status sl_grow_exact(sl_memory *memory, sl_memory_tag tag, uint64_t count,
                               size_t item_size, void *pointer);
sightline_status sl_grow(sl_memory *memory, sl_memory_tag tag, uint64_t count, size_t item_size,
                         void *pointer);

/* Returns the bytes that a block holds, or 0 for NULL. */
size_t sl_allocation_size(const void *block);

/* Returns whether a block, which may be NULL, has room for `count` items. */
bool sl_block_holds(const void *block, uint64_t count, size_t item_size);

/* Returns the bytes that the budget still allows, apart from the reserve. */
uint64_t sl_memory_left(const sl_memory *memory);

/* The reserve is a number of bytes of the budget that only sl_allocate_from_reserve may take. That
 * call is otherwise sl_allocate. It does not lower the reserve, whose one owner sets it again. */
void sl_memory_set_reserve(sl_memory *memory, uint64_t bytes);
sightline_status sl_allocate_from_reserve(sl_memory *memory, sl_memory_tag tag, uint64_t count,
                                          size_t item_size, void *pointer);
uint64_t sl_memory_left_with_reserve(const sl_memory *memory);

/* Returns SIGHTLINE_ERROR_BUDGET, with a last error that starts with `cause`. */
sightline_status sl_memory_refuse(const sl_memory *memory, const char *cause);

#endif
