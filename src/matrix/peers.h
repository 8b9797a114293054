/* Two viewers on open floor that have the same blockers see each other or do not, range apart. One
 * footprint or ray then answers for both. Lines above the ground are not like that. */
#ifndef SL_MATRIX_PEERS_H
#define SL_MATRIX_PEERS_H

#include "fov/cone.h"
#include "matrix/watch.h"
#include "terrain/terrain.h"

#define SL_PEERLESS 0U

/* The half of a peerage that does not depend on where the actor stands. */
static inline uint32_t sl_own_peerage(const sl_fov_params *fov, const sl_stance *stance)
{
    uint32_t eye = fov->terrain->layers.bits[SL_BITS_LOW_WALL] ? stance->eye : 0;
    if (fov->model == SIGHTLINE_MODEL_TERRAIN || stance->cone != SL_FULL_CIRCLE ||
        (stance->flags & SL_FLYING) || eye >= INT16_MAX) {
        return SL_PEERLESS;
    }
    return (eye + 1) << 16;
}

static inline uint32_t sl_peerage_at(const sl_layers *layers, uint32_t own, int32_t x, int32_t y)
{
    if (own == SL_PEERLESS || sl_bit_at(layers, SL_BITS_WALL, x, y) ||
        sl_bit_at(layers, SL_BITS_BLOCKED, x, y) || sl_bit_at(layers, SL_BITS_BRUSH, x, y)) {
        return SL_PEERLESS;
    }
    return own | sl_value_at(layers, SL_VALUES_HEIGHT, x, y);
}

/* Equal for peers, and below 2^31. */
static inline uint32_t sl_peerage(const sl_fov_params *fov, const sl_stance *stance)
{
    return sl_peerage_at(&fov->terrain->layers, sl_own_peerage(fov, stance), stance->x, stance->y);
}

#endif
