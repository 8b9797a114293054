/* One owner's allocator, with its budget and its accounts. Safe from any thread. */
#ifndef SL_BASE_MEMORY_H
#define SL_BASE_MEMORY_H

#include <sightline/common.h>

enum { SL_CACHE_LINE = 64 };

typedef enum sl_account {
    SL_ACCOUNT_ACTORS,
    SL_ACCOUNT_GRIDS,
    SL_ACCOUNT_TERRAIN,
    SL_ACCOUNT_PAIRS,
    SL_ACCOUNT_FRAME,
    SL_ACCOUNT_COUNT
} sl_account;

typedef struct sl_memory {
    sightline_allocator allocator;
    uint64_t budget;
    uint64_t total, accounts[SL_ACCOUNT_COUNT], allocations; /* ck_pr */
} sl_memory;

/* SIGHTLINE_ERROR_ARGUMENT if only one of the allocator's two functions is set. */
sightline_status sl_memory_init(sl_memory *memory, sightline_allocator allocator, uint64_t budget);

/* `count` zeroed items, aligned to a cache line. `pointer` is the address of any object pointer,
 * which is written only on success. */
sightline_status sl_allocate(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                             void *pointer);

/* NULL is allowed. `memory` may itself lie in the block. */
void sl_release(sl_memory *memory, void *block);

/* Makes the block at `*pointer`, which may be NULL, hold at least `count` items. It keeps its
 * contents, the rest is zero, and on failure nothing changes. sl_resize takes no more than it is
 * asked for; sl_reserve leaves slack, so that a size that wavers stops allocating. */
sightline_status sl_resize(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                           void *pointer);
sightline_status sl_reserve(sl_memory *memory, sl_account account, size_t count, size_t item_size,
                            void *pointer);

/* The bytes that a block holds; 0 for NULL. */
size_t sl_block_size(const void *block);

/* The bytes that the budget still allows. */
uint64_t sl_memory_left(const sl_memory *memory);

/* For kernels, and the few functions of a hot loop that a compiler would rather call. */
#define SL_INLINE static inline __attribute__((always_inline))

/* For a function that only prefetches: gcc takes a call of it to have no effect, and drops it. */
#define SL_PREFETCHER SL_INLINE void

/* Returns from the calling function unless the call gives SIGHTLINE_OK. */
#define SL_TRY(call)                             \
    do {                                         \
        sightline_status sl_try_status = (call); \
        if (sl_try_status != SIGHTLINE_OK) {     \
            return sl_try_status;                \
        }                                        \
    } while (0)

#endif
