/* Memory that lasts one step, for jobs that cannot know their needs in advance. What does not fit
 * is allocated piece by piece, and the next step starts with room for all of it. */
#ifndef SL_MATRIX_ARENA_H
#define SL_MATRIX_ARENA_H

#include "base/memory.h"

typedef struct sl_arena {
    sl_memory *memory;
    char *block;
    /* Every job writes these, so they have a line to themselves. */
    _Alignas(SL_CACHE_LINE) uint64_t used; /* ck_pr; may pass the block's size */
    void *spills;                          /* ck_pr; a chain */
} sl_arena;

enum { SL_PURSE_SLACK = 32 };

/* One job's share of an arena. Start it as {arena}. */
typedef struct sl_purse {
    sl_arena *arena;
    char *next;
    size_t left;
} sl_purse;

/* Ends all that was taken. */
sightline_status sl_arena_restart(sl_arena *arena);

/* Gives everything back to the allocator. The arena stays usable. */
void sl_arena_empty(sl_arena *arena);

/* Whole cache lines. Any number of jobs may take at once. */
sightline_status sl_arena_take(sl_arena *arena, size_t size, void **taken);

sightline_status sl_purse_refill(sl_purse *purse, size_t size, void **taken);

/* Bytes of no particular value, aligned for any type. Until the next are taken, SL_PURSE_SLACK
 * bytes after them may be written too. Any number of purses may take at once. */
static inline sightline_status sl_purse_take(sl_purse *purse, size_t size, void **taken)
{
    size = (size + 15) & ~(size_t)15;
    if (size >= purse->left) {
        return sl_purse_refill(purse, size, taken);
    }
    *taken = purse->next;
    purse->next += size;
    purse->left -= size;
    return SIGHTLINE_OK;
}

static inline sightline_status sl_purse_take_words(sl_purse *purse, size_t count, uint32_t **words)
{
    void *taken = NULL;
    sightline_status status = sl_purse_take(purse, count * sizeof(uint32_t), &taken);
    *words = taken;
    return status;
}

#endif
