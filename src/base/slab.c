/* The size classes and pages of the slab allocator. */
#include "base/slab.h"

#include <stdalign.h>
#include <string.h>

enum {
    ALIGNMENT = 16,
    LINEAR_CLASS_LIMIT = 512,
    MIN_PAGE_BYTES = 2048,
    MIN_TRIMMED_BYTES = 1 << 16
};

typedef struct free_block {
    void *next;
    size_t size;
} free_block;

/* The blocks follow this header. */
struct sl_slab_page {
    alignas(SL_CACHE_LINE) sl_slab_page *next;
    void *free_list;
    size_t size;    /* The page has this many bytes for blocks. */
    size_t touched; /* The bytes from here on have never been handed out. */
    size_t used;    /* This many blocks are in use. */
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

static bool has_room(const sl_slab_page *page)
{
    return page->free_list != NULL || page->touched < page->size;
}

/* A new page adds a sixteenth to its class, so a class has few pages and wastes little. If the
 * budget is short, the empty pages go first, and then the page is as small as it can be. */
static sightline_status add_page(sl_slab *slab, sl_size_class *class, size_t block_size)
{
    sl_slab_page *page = NULL;
    size_t size = ((class->bytes / 16 + MIN_PAGE_BYTES) / block_size + 1) * block_size;
    if (sizeof *page + size > sl_memory_left(slab->memory) / 2) {
        sl_slab_release_empty(slab);
        size = (MIN_PAGE_BYTES / block_size + 1) * block_size;
    }
    SL_TRY(sl_allocate(slab->memory, slab->tag, 1, sizeof *page + size + SL_SLAB_PADDING, &page));
    *page = (sl_slab_page){.next = class->pages, .size = size};
    class->pages = class->current = page;
    class->bytes += size;
    slab->empty_bytes += size;
    return SIGHTLINE_OK;
}

sightline_status sl_slab_allocate(sl_slab *slab, size_t size, void *pointer)
{
    if (size > SL_SLAB_LARGEST) {
        return sl_allocate(slab->memory, slab->tag, 1, size, pointer);
    }
    sl_size_class *class = &slab->classes[size_class_of(size, &size)];
    if (class->recent) {
        memcpy(pointer, &class->recent, sizeof class->recent);
        class->recent = ((free_block *)class->recent)->next;
        slab->recent_bytes -= size;
        return SIGHTLINE_OK;
    }
    if (class->current == NULL || !has_room(class->current)) {
        class->current = class->pages;
        while (class->current && !has_room(class->current)) {
            class->current = class->current->next;
        }
        if (class->current == NULL) {
            SL_TRY(add_page(slab, class, size));
        }
    }
    sl_slab_page *page = class->current;
    void *block = page->free_list;
    if (block) {
        page->free_list = ((free_block *)block)->next;
    } else {
        block = (char *)(page + 1) + page->touched;
        page->touched += size;
    }
    slab->empty_bytes -= page->used++ == 0 ? page->size : 0;
    slab->used_bytes += size;
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

void sl_slab_free(sl_slab *slab, void *block, size_t size)
{
    if (size > SL_SLAB_LARGEST) {
        sl_release(slab->memory, block);
        return;
    }
    sl_size_class *class = &slab->classes[size_class_of(size, &size)];
    *(free_block *)block = (free_block){class->recent, size};
    class->recent = block;
    slab->recent_bytes += size;
}

static void return_to_page(sl_slab *slab, sl_size_class *class, free_block *block)
{
    sl_slab_page *page = class->current ? class->current : class->pages;
    if ((uintptr_t)block - (uintptr_t)(page + 1) >= page->size) {
        for (page = class->pages; (uintptr_t)block - (uintptr_t)(page + 1) >= page->size;) {
            page = page->next;
        }
    }
    block->next = page->free_list;
    page->free_list = block;
    class->current = page;
    slab->empty_bytes += --page->used == 0 ? page->size : 0;
    slab->used_bytes -= block->size;
}

static void return_recent_blocks(sl_slab *slab)
{
    for (size_t i = 0; i < SL_SLAB_CLASSES && slab->recent_bytes > 0; i++) {
        for (sl_size_class *class = &slab->classes[i]; class->recent;) {
            free_block *block = class->recent;
            class->recent = block->next;
            slab->recent_bytes -= block->size;
            return_to_page(slab, class, block);
        }
    }
}

void sl_slab_release_empty(sl_slab *slab)
{
    return_recent_blocks(slab);
    for (size_t i = 0; i < SL_SLAB_CLASSES && slab->empty_bytes > 0; i++) {
        sl_size_class *class = &slab->classes[i];
        class->current = NULL;
        for (sl_slab_page **link = &class->pages; *link;) {
            sl_slab_page *page = *link;
            if (page->used > 0) {
                link = &page->next;
                continue;
            }
            *link = page->next;
            class->bytes -= page->size;
            slab->empty_bytes -= page->size;
            sl_release(slab->memory, page);
        }
    }
}

void sl_slab_trim(sl_slab *slab)
{
    if (slab->recent_bytes > slab->used_bytes / 64) {
        return_recent_blocks(slab);
    }
    if (slab->empty_bytes > MIN_TRIMMED_BYTES + slab->used_bytes / 8) {
        sl_slab_release_empty(slab);
    }
}
