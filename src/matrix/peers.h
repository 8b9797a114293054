/* Two viewers on open floor that have the same blockers see each other or do not, range apart. One
 * footprint or ray then answers for both. Lines above the ground are not like that. */
#ifndef SL_MATRIX_PEERS_H
#define SL_MATRIX_PEERS_H

#include "matrix/watch.h"
#include "sight/cone.h"
#include "sight/terrain_state.h"

#define SL_PEERLESS 0U

/* Equal for peers, and below 2^31. */
static inline uint32_t sl_peerage(const sl_optics *optics, const sl_stance *stance)
{
    const sl_layers *layers = &optics->terrain->layers;
    uint32_t eye = layers->bits[SL_BITS_LOW] ? stance->eye : 0;
    if (optics->model == SIGHTLINE_MODEL_TERRAIN || stance->cone != SL_FULL_CIRCLE ||
        (stance->flags & SL_FLYING) || eye >= INT16_MAX ||
        sl_bit_at(layers, SL_BITS_WALL, stance->x, stance->y) ||
        sl_bit_at(layers, SL_BITS_BLOCKED, stance->x, stance->y) ||
        sl_bit_at(layers, SL_BITS_BRUSH, stance->x, stance->y)) {
        return SL_PEERLESS;
    }
    return (eye + 1) << 16 | sl_value_at(layers, SL_VALUES_HEIGHT, stance->x, stance->y);
}

#endif
