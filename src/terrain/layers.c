/* Allocates, copies and releases layers. */
#include "terrain/layers.h"

#include <string.h>

/* Allocates a copy of `shared`, or a block of zeros if it is NULL, and stores its address at
 * `pointer`. Pages of zeros are not written, so the empty parts of a large map take no physical
 * memory. */
static sightline_status copy_layer(sl_memory *memory, const void *shared, size_t size,
                                   void *pointer)
{
    enum { PAGE_BYTES = 4096 };
    char *copy = NULL;
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, size, 1, &copy));
    for (size_t at = 0; shared && at < size; at += PAGE_BYTES) {
        const char *page = (const char *)shared + at;
        size_t length = size - at < PAGE_BYTES ? size - at : PAGE_BYTES;
        if (page[0] != 0 || memcmp(page, page + 1, length - 1) != 0) {
            memcpy(copy + at, page, length);
        }
    }
    memcpy(pointer, &copy, sizeof copy);
    return SIGHTLINE_OK;
}

sightline_status sl_layers_make_bits_writable(sl_layers *layers, const sl_layers *base,
                                              sl_bit_layer layer, sl_memory *memory)
{
    const uint32_t *shared = base ? base->bits[layer] : NULL;
    if (layers->bits[layer] != shared) {
        return SIGHTLINE_OK;
    }
    return copy_layer(memory, shared, sl_bit_layer_bytes(layers), &layers->bits[layer]);
}

sightline_status sl_layers_make_values_writable(sl_layers *layers, const sl_layers *base,
                                                sl_value_layer layer, sl_memory *memory)
{
    const uint16_t *shared = base ? base->values[layer] : NULL;
    if (layers->values[layer] != shared) {
        return SIGHTLINE_OK;
    }
    return copy_layer(memory, shared, sl_value_layer_bytes(layers), &layers->values[layer]);
}

void sl_layers_release(sl_layers *layers, const sl_layers *base, sl_memory *memory)
{
    for (size_t layer = 0; layer < SL_BITS_COUNT; layer++) {
        if (base == NULL || layers->bits[layer] != base->bits[layer]) {
            sl_release(memory, layers->bits[layer]);
        }
    }
    for (size_t layer = 0; layer < SL_VALUES_COUNT; layer++) {
        if (base == NULL || layers->values[layer] != base->values[layer]) {
            sl_release(memory, layers->values[layer]);
        }
    }
}
