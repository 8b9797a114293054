/* Many small blocks that come and go, cut from few large ones. A freed block waits for the next
 * of its size, so births and deaths that balance allocate nothing. Safe from any thread. */
#ifndef SL_BASE_SLAB_H
#define SL_BASE_SLAB_H

#include "base/memory.h"

#include <pthread.h>

/* Above this many bytes, a block is the allocator's own, and goes back to it. */
enum { SL_SLAB_LARGEST = 16384, SL_SLAB_CLASSES = 65 };

typedef struct sl_slab {
    sl_memory *memory;
    pthread_mutex_t lock;
    void *sheets; /* each starts with a pointer to the one before */
    char *fresh;
    size_t fresh_size, sheet_size;
    size_t idle_size; /* of all freed blocks */
    void *idle[SL_SLAB_CLASSES];
} sl_slab;

void sl_slab_init(sl_slab *slab, sl_memory *memory);

/* Blocks above SL_SLAB_LARGEST must have been given back. */
void sl_slab_destroy(sl_slab *slab);

/* The bytes that a block of `size` really holds. */
size_t sl_slab_round(size_t size);

/* Between rounds: makes ready, in one piece, for blocks of that many bytes in all. */
sightline_status sl_slab_expect(sl_slab *slab, size_t size);

/* Not zeroed, and aligned to 16 bytes. `pointer` is as for sl_allocate. */
sightline_status sl_slab_take(sl_slab *slab, size_t size, void *pointer);
void sl_slab_give(sl_slab *slab, void *block, size_t size);

/* One job's own supply of blocks of one size up to SL_SLAB_LARGEST, which spares it the lock. It
 * starts with those two members, and the rest zero. */
typedef struct sl_stock {
    sl_slab *slab;
    size_t size;
    void *first, *last;
    size_t count;
} sl_stock;

sightline_status sl_stock_take(sl_stock *stock, void *pointer);
void sl_stock_give(sl_stock *stock, void *block);

/* Gives all that it holds back to the slab. */
void sl_stock_close(sl_stock *stock);

#endif
