/* The cells of one grid, a layer for each property. A layer that is NULL is zero everywhere. */
#ifndef SL_TERRAIN_LAYERS_H
#define SL_TERRAIN_LAYERS_H

#include "base/memory.h"

/* One bit a cell, in upright strips 32 cells wide, as in a footprint. */
typedef enum sl_bit_layer {
    SL_BITS_WALL,    /* low ones too */
    SL_BITS_LOW_WALL,     /* walls that have a top */
    SL_BITS_BRUSH,   /* the region is not 0 */
    SL_BITS_BLOCKED, /* by an actor */
    SL_BITS_CROWDED, /* by two or more */
    SL_BITS_COUNT
} sl_bit_layer;

/* Sixteen bits a cell, row by row. */
typedef enum sl_value_layer {
    SL_VALUES_HEIGHT,
    SL_VALUES_TOP, /* 0 where there is no wall */
    SL_VALUES_BRUSH,
    SL_VALUES_COUNT
} sl_value_layer;

/* Kernels read whole words and vectors. Any bit within SL_BITS_MARGIN cells of the grid, and any
 * value within SL_VALUES_MARGIN cells left or right of a row, may be read; what it holds means
 * nothing. */
enum { SL_BITS_MARGIN = 64, SL_VALUES_MARGIN = 64 };

typedef struct sl_layers {
    int32_t width, height;
    uint32_t *bits[SL_BITS_COUNT];
    uint16_t *values[SL_VALUES_COUNT];
} sl_layers;

/* The words from one strip to the next. The extra ones keep the strips of a grid whose height is
 * a power of two out of each other's cache sets. */
static inline size_t sl_strip_stride(const sl_layers *layers)
{
    return (size_t)layers->height + 16;
}

static inline size_t sl_word_index(const sl_layers *layers, int32_t x, int32_t y)
{
    return (uint32_t)(x + SL_BITS_MARGIN) / 32 * sl_strip_stride(layers) +
           (uint32_t)(y + SL_BITS_MARGIN);
}

static inline size_t sl_value_index(const sl_layers *layers, int32_t x, int32_t y)
{
    return (uint32_t)(y * layers->width + x + SL_VALUES_MARGIN);
}

static inline uint32_t sl_column_bit(int32_t x)
{
    return 1U << ((uint32_t)x % 32);
}

static inline bool sl_bit_at(const sl_layers *layers, sl_bit_layer layer, int32_t x, int32_t y)
{
    const uint32_t *words = layers->bits[layer];
    return words && (words[sl_word_index(layers, x, y)] & sl_column_bit(x)) != 0;
}

static inline uint16_t sl_value_at(const sl_layers *layers, sl_value_layer layer, int32_t x,
                                   int32_t y)
{
    const uint16_t *values = layers->values[layer];
    return values ? values[sl_value_index(layers, x, y)] : 0;
}

/* The layer must exist. */
static inline void sl_put_bit(sl_layers *layers, sl_bit_layer layer, int32_t x, int32_t y, bool on)
{
    uint32_t *word = &layers->bits[layer][sl_word_index(layers, x, y)];
    if (((*word & sl_column_bit(x)) != 0) != on) {
        *word ^= sl_column_bit(x);
    }
}

/* The bits of a word whose bit 0 is column `left` that lie in columns `first` to `last`. */
static inline uint32_t sl_columns(int32_t left, int32_t first, int32_t last)
{
    int32_t from = first - left;
    int32_t end = last - left + 1;
    from = from < 0 ? 0 : from > 32 ? 32 : from;
    end = end < 0 ? 0 : end > 32 ? 32 : end;
    return (uint32_t)((UINT64_MAX << from) & ~(UINT64_MAX << end));
}

/* Make the layer writable: unless `layers` has one of its own, it gets a copy of that of `base`.
 * `base` is the grid whose layers it shares, or NULL if there is none. */
sightline_status sl_layers_own_bits(sl_layers *layers, const sl_layers *base, sl_bit_layer layer,
                                    sl_memory *memory);
sightline_status sl_layers_own_values(sl_layers *layers, const sl_layers *base,
                                      sl_value_layer layer, sl_memory *memory);

/* Releases the layers that are not those of `base`. */
void sl_layers_release(sl_layers *layers, const sl_layers *base, sl_memory *memory);

#endif
