#include "matrix/arena.h"

#include "platform/atomic.h"

enum { PURSE_BYTES = 4096, SMALLEST_ARENA = 8 * PURSE_BYTES };

static void release_spills(sl_arena *arena)
{
    while (arena->spills) {
        void **spill = arena->spills;
        arena->spills = *spill;
        sl_release(arena->memory, spill);
    }
}

void sl_arena_empty(sl_arena *arena)
{
    release_spills(arena);
    sl_release(arena->memory, arena->block);
    arena->block = NULL;
    arena->used = 0;
}

sightline_status sl_arena_restart(sl_arena *arena)
{
    size_t needed = arena->used;
    arena->used = 0;
    if (arena->spills == NULL) {
        return SIGHTLINE_OK;
    }
    sl_arena_empty(arena);
    return sl_grow(arena->memory, SL_MEMORY_PAIRS, needed + SMALLEST_ARENA, 1, &arena->block);
}

/* Both atomics only keep jobs apart. The end of the round orders them before any other reader. */
sightline_status sl_arena_take(sl_arena *arena, size_t size, void **taken)
{
    size = (size + SL_CACHE_LINE - 1) / SL_CACHE_LINE * SL_CACHE_LINE;
    uint64_t offset = ck_pr_faa_64(&arena->used, size);
    if (offset + size <= sl_allocation_size(arena->block)) {
        *taken = arena->block + offset;
        return SIGHTLINE_OK;
    }
    void **spill = NULL;
    SL_TRY(sl_allocate(arena->memory, SL_MEMORY_PAIRS, SL_CACHE_LINE + size, 1, &spill));
    *spill = ck_pr_fas_ptr(&arena->spills, spill);
    *taken = (char *)spill + SL_CACHE_LINE;
    return SIGHTLINE_OK;
}

sightline_status sl_purse_refill(sl_purse *purse, size_t size, void **taken)
{
    bool large = size > PURSE_BYTES / 4;
    void *start = NULL;
    SL_TRY(sl_arena_take(purse->arena, large ? size + SL_PURSE_SLACK : PURSE_BYTES, &start));
    if (!large) {
        purse->next = (char *)start + size;
        purse->left = PURSE_BYTES - SL_PURSE_SLACK - size;
    }
    *taken = start;
    return SIGHTLINE_OK;
}
