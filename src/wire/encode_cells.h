/* Writes lists of patches: the part of a packet that tells of cells. */
#ifndef SL_WIRE_ENCODE_CELLS_H
#define SL_WIRE_ENCODE_CELLS_H

#include "wire/writer.h"
#include "world/world.h"

typedef enum sl_fog_layer {
    SL_FOG_VISIBLE,
    SL_FOG_REMEMBERED /* explored, and not visible */
} sl_fog_layer;

static inline size_t sl_patches_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * (SL_PLACE_BYTES + 1 + 8);
}

/* The cells that were shown or hidden, on a grid that is `width` cells wide. */
uint8_t *sl_write_changed_patches(uint8_t *out, const sightline_deltas *deltas, uint32_t width);

size_t sl_count_layer(const sightline_world *world, uint32_t team, sl_fog_layer layer);
uint8_t *sl_write_layer(uint8_t *out, const sightline_world *world, uint32_t team,
                        sl_fog_layer layer);

#endif
