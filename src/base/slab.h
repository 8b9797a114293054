/* A slab allocator for small blocks that are often allocated and freed. Each size class cuts its
 * blocks from pages of its own, so spawns and removals that balance allocate nothing, and a page
 * whose blocks are all free can go back to the system.
 *
 * One thread uses a slab at a time. To create one, zero it and set `memory` and `tag`. */
#ifndef SL_BASE_SLAB_H
#define SL_BASE_SLAB_H

#include "base/memory.h"

/* A block of more than SL_SLAB_LARGEST bytes comes straight from sl_allocate. Any other may be read
 * up to SL_SLAB_PADDING bytes past its end. */
enum { SL_SLAB_LARGEST = 16384, SL_SLAB_PADDING = 16, SL_SLAB_CLASSES = 65 };

typedef struct sl_slab_page sl_slab_page;

typedef struct sl_size_class {
    sl_slab_page *pages;   /* This list starts with the newest page, which is the largest. */
    sl_slab_page *current; /* This page is tried first for an allocation, or is NULL. */
    /* Finding a block's page is a search. So freed blocks first wait in this list, for an
     * allocation to take them, and their pages count them as used. */
    void *recent;
    size_t bytes; /* The pages hold this many bytes of blocks. */
} sl_size_class;

typedef struct sl_slab {
    sl_memory *memory;
    sl_memory_tag tag;
    size_t used_bytes;   /* This is the size of the blocks in use. */
    size_t recent_bytes; /* This much of `used_bytes` is in the `recent` lists. */
    size_t empty_bytes;  /* This is the size of the pages that have no block in use. */
    sl_size_class classes[SL_SLAB_CLASSES];
} sl_slab;

/* Returns the bytes that a block of `size` really holds. */
size_t sl_slab_round(size_t size);

/* Allocates a block that is aligned to 16 bytes and not zeroed. `pointer` is as for sl_allocate. */
sightline_status sl_slab_allocate(sl_slab *slab, size_t size, void *pointer);
/* Frees a block, which must have been allocated with that size. */
void sl_slab_free(sl_slab *slab, void *block, size_t size);

/* Frees the empty pages. This destroys a slab that has no block in use. */
void sl_slab_release_empty(sl_slab *slab);

/* Does the same if the empty pages are a large part of the slab. Keeping a few stops a game in
 * which blocks come and go from allocating in every frame. */
void sl_slab_trim(sl_slab *slab);

#endif
