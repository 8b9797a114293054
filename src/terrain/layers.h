/* The cells of one grid, stored as one array for each property. Such an array is a layer, and a
 * layer that is NULL is zero everywhere. Cell (0, 0) is the north-west corner; x grows east and y
 * south.
 *
 * A bit layer is cut into vertical strips 32 cells wide. A strip has one word for each row, from
 * north to south, and bit 0 of a word is its westmost cell. One vector load therefore reads several
 * rows. A value layer has 16 bits for each cell, row by row.
 *
 * A map or a coarse grid owns all its layers. A world's terrain shares those of a base grid, its
 * map's, until it makes them writable. */
#ifndef SL_TERRAIN_LAYERS_H
#define SL_TERRAIN_LAYERS_H

#include "base/memory.h"

#include <sightline/common.h>

typedef enum sl_bit_layer {
    SL_BITS_WALL,          /* The cell is a wall, with or without a top. */
    SL_BITS_LOW_WALL,      /* The cell is a wall that has a top. */
    SL_BITS_BRUSH,         /* The cell's region of brush is not 0. */
    SL_BITS_BLOCKED,       /* At least one actor blocks the cell. */
    SL_BITS_BLOCKED_TWICE, /* At least two actors block the cell. */
    SL_BITS_COUNT
} sl_bit_layer;

typedef enum sl_value_layer {
    SL_VALUES_HEIGHT,
    SL_VALUES_WALL_TOP, /* This is a low wall's top above its ground, and 0 in any other cell. */
    SL_VALUES_BRUSH,    /* This is the number of the cell's region of brush. */
    SL_VALUES_COUNT
} sl_value_layer;

/* In a set of layers, each bit layer has the bit of its number, and the value layers follow. */
typedef uint32_t sl_layer_set;

/* The layers are padded, because kernels read whole words and vectors. A kernel may read any bit
 * within SL_BITS_MARGIN cells of the grid, and any value within SL_VALUES_MARGIN cells west or east
 * of a row. What it reads outside the grid is unspecified. */
enum { SL_BITS_MARGIN = 64, SL_VALUES_MARGIN = 64 };

typedef struct sl_layers {
    int32_t width, height;
    uint32_t *bits[SL_BITS_COUNT];
    uint16_t *values[SL_VALUES_COUNT];
} sl_layers;

static inline bool sl_grid_has_cell(const sl_layers *layers, int32_t x, int32_t y)
{
    return x >= 0 && x < layers->width && y >= 0 && y < layers->height;
}

static inline bool sl_grid_has_rect(const sl_layers *layers, sightline_rect rect)
{
    return sl_grid_has_cell(layers, rect.x0, rect.y0) && sl_grid_has_cell(layers, rect.x1, rect.y1);
}

/* Returns the number of words from one strip to the next. The 16 extra words keep the strips out of
 * each other's cache sets when the grid's height is a power of two. */
static inline size_t sl_strip_stride(const sl_layers *layers)
{
    return (size_t)layers->height + 16;
}

/* Returns the index of the word that holds a cell in any bit layer. */
static inline size_t sl_bit_word_index(const sl_layers *layers, int32_t x, int32_t y)
{
    SL_ASSERT(x >= -SL_BITS_MARGIN && y >= -SL_BITS_MARGIN);
    return (uint32_t)(x + SL_BITS_MARGIN) / 32 * sl_strip_stride(layers) +
           (uint32_t)(y + SL_BITS_MARGIN);
}

/* Returns the index of a cell in any value layer. */
static inline size_t sl_value_index(const sl_layers *layers, int32_t x, int32_t y)
{
    return (uint32_t)(y * layers->width + x + SL_VALUES_MARGIN);
}

static inline size_t sl_bit_layer_bytes(const sl_layers *layers)
{
    return sizeof(uint32_t) * sl_bit_word_index(layers, layers->width + SL_BITS_MARGIN,
                                                layers->height + SL_BITS_MARGIN);
}

static inline size_t sl_value_layer_bytes(const sl_layers *layers)
{
    return sizeof(uint16_t) * sl_value_index(layers, SL_VALUES_MARGIN, layers->height);
}

static inline uint32_t sl_column_bit(int32_t x)
{
    return 1U << ((uint32_t)x % 32);
}

static inline bool sl_bit_at(const sl_layers *layers, sl_bit_layer layer, int32_t x, int32_t y)
{
    const uint32_t *words = layers->bits[layer];
    return words && (words[sl_bit_word_index(layers, x, y)] & sl_column_bit(x)) != 0;
}

static inline uint16_t sl_value_at(const sl_layers *layers, sl_value_layer layer, int32_t x,
                                   int32_t y)
{
    const uint16_t *values = layers->values[layer];
    return values ? values[sl_value_index(layers, x, y)] : 0;
}

/* Sets or clears one bit. An unchanged word is not written, so that a page of zeros stays
 * unmapped. */
static inline void sl_set_bit_at(sl_layers *layers, sl_bit_layer layer, int32_t x, int32_t y,
                                 bool on)
{
    SL_ASSERT(layers->bits[layer] != NULL && sl_grid_has_cell(layers, x, y));
    uint32_t *word = &layers->bits[layer][sl_bit_word_index(layers, x, y)];
    if (((*word & sl_column_bit(x)) != 0) != on) {
        *word ^= sl_column_bit(x);
    }
}

/* Returns the bits for the columns from `first` to `last`, inclusive, of a word whose bit 0 is
 * column `left`. The columns may lie outside the word. */
static inline uint32_t sl_column_mask(int32_t left, int32_t first, int32_t last)
{
    int32_t from = first - left;
    int32_t end = last - left + 1;
    from = from < 0 ? 0 : from > 32 ? 32 : from;
    end = end < 0 ? 0 : end > 32 ? 32 : end;
    return (uint32_t)((UINT64_MAX << from) & ~(UINT64_MAX << end));
}

/* These two give `layers` its own copy of a layer, unless it already has one. `base` is the grid
 * whose layers it shares. If there is none, `base` is NULL and the new layer is zero. */
sightline_status sl_layers_make_bits_writable(sl_layers *layers, const sl_layers *base,
                                              sl_bit_layer layer, sl_memory *memory);
sightline_status sl_layers_make_values_writable(sl_layers *layers, const sl_layers *base,
                                                sl_value_layer layer, sl_memory *memory);

/* Releases the layers that are not shared with `base`, which may be NULL. */
void sl_layers_release(sl_layers *layers, const sl_layers *base, sl_memory *memory);

#endif
