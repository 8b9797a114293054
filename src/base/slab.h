/* A slab allocator for small blocks that come and go, such as footprints. It cuts them from large
 * pages, and keeps a free list for each size class, so spawns and removals that balance allocate
 * nothing. Pages go back only when the slab is destroyed. A mutex makes the slab safe from any
 * thread, and a job that needs many blocks avoids that mutex with an sl_slab_cache. */
#ifndef SL_BASE_SLAB_H
#define SL_BASE_SLAB_H

#include "base/memory.h"
#include "platform/thread.h"

/* A block of more than SL_SLAB_LARGEST bytes comes straight from sl_allocate. */
enum { SL_SLAB_LARGEST = 16384, SL_SLAB_CLASSES = 65 };

typedef struct sl_slab {
    sl_memory *memory;
    pthread_mutex_t lock;
    void *pages;  /* Each page starts with a pointer to the page before it. */
    char *unused; /* The newest page has `unused_size` bytes here that were never handed out. */
    size_t unused_size, next_page_size;
    size_t free_size; /* This is the total size of the blocks in the free lists. */
    void *free_lists[SL_SLAB_CLASSES];
} sl_slab;

void sl_slab_init(sl_slab *slab, sl_memory *memory);

/* Frees the pages. Blocks above SL_SLAB_LARGEST must have been freed before. */
void sl_slab_destroy(sl_slab *slab);

/* Returns the bytes that a block of `size` really holds. */
size_t sl_slab_round(size_t size);

/* Returns the bytes that the slab holds and has not handed out. No job may be using the slab. */
static inline size_t sl_slab_spare_bytes(const sl_slab *slab)
{
    return slab->free_size + slab->unused_size;
}

/* Adds one large page if blocks of `size` bytes in all would otherwise need several. No job may be
 * using the slab. */
sightline_status sl_slab_reserve(sl_slab *slab, size_t size);

/* Allocates a block that is aligned to 16 bytes and not zeroed. `pointer` is as for sl_allocate. */
sightline_status sl_slab_allocate(sl_slab *slab, size_t size, void *pointer);
void sl_slab_free(sl_slab *slab, void *block, size_t size);

/* One job's private free list of blocks of one size, which is at most SL_SLAB_LARGEST. The job sets
 * `slab` and `size`, leaves the rest zero, and flushes the cache before it ends. */
typedef struct sl_slab_cache {
    sl_slab *slab;
    size_t size;
    void *first, *last;
    size_t count;
} sl_slab_cache;

sightline_status sl_slab_cache_allocate(sl_slab_cache *cache, void *pointer);
void sl_slab_cache_free(sl_slab_cache *cache, void *block);

/* Gives all the cache's blocks back to the slab. */
void sl_slab_cache_flush(sl_slab_cache *cache);

#endif
