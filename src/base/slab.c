#include "base/slab.h"

#include <string.h>

enum {
    ALIGNMENT = 16,
    LINEAR_CLASS_LIMIT = 512,
    FIRST_PAGE_SIZE = 4096,
    LARGEST_PAGE_SIZE = 1 << 20,
    REFILL_COUNT = 32
};

/* Returns the size class of a block, and stores the size of that class. The classes go up in steps
 * of 16 bytes to 512, and then in four steps to each doubling. */
static size_t size_class_of(size_t size, size_t *rounded)
{
    SL_ASSERT(size <= SL_SLAB_LARGEST);
    size_t class = 0;
    size_t step = ALIGNMENT;
    if (size > LINEAR_CLASS_LIMIT) {
        class = LINEAR_CLASS_LIMIT / ALIGNMENT - 4;
        for (step = LINEAR_CLASS_LIMIT / 4; size > step * 8; step *= 2) {
            class += 4;
        }
    }
    size_t steps = (size + step - 1) / step;
    *rounded = steps * step;
    return class + steps;
}

size_t sl_slab_round(size_t size)
{
    if (size <= SL_SLAB_LARGEST) {
        size_class_of(size, &size);
    }
    return size;
}

void sl_slab_init(sl_slab *slab, sl_memory *memory)
{
    *slab = (sl_slab){
        .memory = memory, .lock = PTHREAD_MUTEX_INITIALIZER, .next_page_size = FIRST_PAGE_SIZE};
}

void sl_slab_destroy(sl_slab *slab)
{
    while (slab->pages) {
        void *page = slab->pages;
        slab->pages = *(void **)page;
        sl_release(slab->memory, page);
    }
    pthread_mutex_destroy(&slab->lock);
}

static sightline_status add_page(sl_slab *slab, size_t min_size)
{
    size_t size = slab->next_page_size > min_size ? slab->next_page_size : min_size;
    char *page = NULL;
    SL_TRY(sl_allocate(slab->memory, SL_MEMORY_ACTORS, 1, ALIGNMENT + size, &page));
    memcpy(page, &slab->pages, sizeof slab->pages);
    slab->pages = page;
    slab->unused = page + ALIGNMENT;
    slab->unused_size = size;
    if (slab->next_page_size < LARGEST_PAGE_SIZE) {
        slab->next_page_size += slab->next_page_size / 4;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_slab_reserve(sl_slab *slab, size_t size)
{
    return size > slab->free_size + slab->unused_size + LARGEST_PAGE_SIZE
               ? add_page(slab, size - slab->free_size)
               : SIGHTLINE_OK;
}

static sightline_status allocate_locked(sl_slab *slab, size_t size, void *pointer)
{
    size_t class = size_class_of(size, &size);
    void *block = slab->free_lists[class];
    if (block) {
        slab->free_lists[class] = *(void **)block;
        slab->free_size -= size;
    } else {
        if (slab->unused_size < size) {
            SL_TRY(add_page(slab, size));
        }
        block = slab->unused;
        slab->unused += size;
        slab->unused_size -= size;
    }
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

sightline_status sl_slab_allocate(sl_slab *slab, size_t size, void *pointer)
{
    if (size > SL_SLAB_LARGEST) {
        return sl_allocate(slab->memory, SL_MEMORY_ACTORS, 1, size, pointer);
    }
    pthread_mutex_lock(&slab->lock);
    sightline_status status = allocate_locked(slab, size, pointer);
    pthread_mutex_unlock(&slab->lock);
    return status;
}

void sl_slab_free(sl_slab *slab, void *block, size_t size)
{
    if (size > SL_SLAB_LARGEST) {
        sl_release(slab->memory, block);
        return;
    }
    sl_slab_cache_flush(&(sl_slab_cache){slab, size, block, block, 1});
}

void sl_slab_cache_free(sl_slab_cache *cache, void *block)
{
    SL_ASSERT(block != NULL);
    *(void **)block = cache->first;
    cache->first = block;
    cache->last = cache->count++ == 0 ? block : cache->last;
}

/* Moves a few blocks into an empty cache. Only the first may need a new page. The caller holds the
 * lock. */
static sightline_status refill_cache(sl_slab_cache *cache)
{
    sl_slab *slab = cache->slab;
    size_t size = 0;
    size_t class = size_class_of(cache->size, &size);
    do {
        void *block = NULL;
        SL_TRY(allocate_locked(slab, size, &block));
        sl_slab_cache_free(cache, block);
    } while (cache->count < REFILL_COUNT && (slab->free_lists[class] || slab->unused_size >= size));
    return SIGHTLINE_OK;
}

sightline_status sl_slab_cache_allocate(sl_slab_cache *cache, void *pointer)
{
    if (cache->count == 0) {
        pthread_mutex_lock(&cache->slab->lock);
        sightline_status status = refill_cache(cache);
        pthread_mutex_unlock(&cache->slab->lock);
        SL_TRY(status);
    }
    memcpy(pointer, &cache->first, sizeof cache->first);
    cache->first = *(void **)cache->first;
    cache->count--;
    return SIGHTLINE_OK;
}

void sl_slab_cache_flush(sl_slab_cache *cache)
{
    if (cache->count == 0) {
        return;
    }
    sl_slab *slab = cache->slab;
    size_t size = 0;
    size_t class = size_class_of(cache->size, &size);
    pthread_mutex_lock(&slab->lock);
    *(void **)cache->last = slab->free_lists[class];
    slab->free_lists[class] = cache->first;
    slab->free_size += cache->count * size;
    pthread_mutex_unlock(&slab->lock);
    cache->count = 0;
}
