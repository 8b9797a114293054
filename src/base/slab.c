#include "base/slab.h"

#include <string.h>

enum { STEP = 16, FINE_LIMIT = 512, FIRST_SHEET = 4096, LARGEST_SHEET = 1 << 20, STOCKED = 32 };

/* Steps of 16 bytes up to 512, and then four steps to each doubling. */
static size_t class_of(size_t size, size_t *rounded)
{
    size_t class = 0;
    size_t step = STEP;
    if (size > FINE_LIMIT) {
        class = FINE_LIMIT / STEP - 4;
        for (step = FINE_LIMIT / 4; size > step * 8; step *= 2) {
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
        class_of(size, &size);
    }
    return size;
}

void sl_slab_init(sl_slab *slab, sl_memory *memory)
{
    *slab =
        (sl_slab){.memory = memory, .lock = PTHREAD_MUTEX_INITIALIZER, .sheet_size = FIRST_SHEET};
}

void sl_slab_destroy(sl_slab *slab)
{
    while (slab->sheets) {
        void *sheet = slab->sheets;
        slab->sheets = *(void **)sheet;
        sl_release(slab->memory, sheet);
    }
    pthread_mutex_destroy(&slab->lock);
}

static sightline_status add_sheet(sl_slab *slab, size_t least)
{
    size_t size = slab->sheet_size > least ? slab->sheet_size : least;
    char *sheet = NULL;
    SL_TRY(sl_allocate(slab->memory, SL_ACCOUNT_ACTORS, 1, STEP + size, &sheet));
    memcpy(sheet, &slab->sheets, sizeof slab->sheets);
    slab->sheets = sheet;
    slab->fresh = sheet + STEP;
    slab->fresh_size = size;
    if (slab->sheet_size < LARGEST_SHEET) {
        slab->sheet_size += slab->sheet_size / 4;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_slab_expect(sl_slab *slab, size_t size)
{
    return size > slab->idle_size + slab->fresh_size + LARGEST_SHEET
               ? add_sheet(slab, size - slab->idle_size)
               : SIGHTLINE_OK;
}

static sightline_status take_locked(sl_slab *slab, size_t size, void *pointer)
{
    size_t class = class_of(size, &size);
    void *block = slab->idle[class];
    if (block) {
        slab->idle[class] = *(void **)block;
        slab->idle_size -= size;
    } else {
        if (slab->fresh_size < size) {
            SL_TRY(add_sheet(slab, size));
        }
        block = slab->fresh;
        slab->fresh += size;
        slab->fresh_size -= size;
    }
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

sightline_status sl_slab_take(sl_slab *slab, size_t size, void *pointer)
{
    if (size > SL_SLAB_LARGEST) {
        return sl_allocate(slab->memory, SL_ACCOUNT_ACTORS, 1, size, pointer);
    }
    pthread_mutex_lock(&slab->lock);
    sightline_status status = take_locked(slab, size, pointer);
    pthread_mutex_unlock(&slab->lock);
    return status;
}

void sl_slab_give(sl_slab *slab, void *block, size_t size)
{
    if (size > SL_SLAB_LARGEST) {
        sl_release(slab->memory, block);
        return;
    }
    sl_stock_close(&(sl_stock){slab, size, block, block, 1});
}

void sl_stock_give(sl_stock *stock, void *block)
{
    *(void **)block = stock->first;
    stock->first = block;
    stock->last = stock->count++ == 0 ? block : stock->last;
}

/* It adds a sheet only for the first block. */
static sightline_status restock(sl_stock *stock)
{
    sl_slab *slab = stock->slab;
    size_t size = 0;
    size_t class = class_of(stock->size, &size);
    do {
        void *block = NULL;
        SL_TRY(take_locked(slab, size, &block));
        sl_stock_give(stock, block);
    } while (stock->count < STOCKED && (slab->idle[class] || slab->fresh_size >= size));
    return SIGHTLINE_OK;
}

sightline_status sl_stock_take(sl_stock *stock, void *pointer)
{
    if (stock->count == 0) {
        pthread_mutex_lock(&stock->slab->lock);
        sightline_status status = restock(stock);
        pthread_mutex_unlock(&stock->slab->lock);
        SL_TRY(status);
    }
    memcpy(pointer, &stock->first, sizeof stock->first);
    stock->first = *(void **)stock->first;
    stock->count--;
    return SIGHTLINE_OK;
}

void sl_stock_close(sl_stock *stock)
{
    if (stock->count == 0) {
        return;
    }
    sl_slab *slab = stock->slab;
    size_t size = 0;
    size_t class = class_of(stock->size, &size);
    pthread_mutex_lock(&slab->lock);
    *(void **)stock->last = slab->idle[class];
    slab->idle[class] = stock->first;
    slab->idle_size += stock->count * size;
    pthread_mutex_unlock(&slab->lock);
    stock->count = 0;
}
