#include "sight/look.h"

#include "platform/cpu_features.h"
#include "sight/kernels/kernels.h"
#include "sight/map.h"
#include "sight/scratch.h"

static bool casts_shadows(const sl_optics *optics)
{
    const sl_layers *layers = optics->terrain->coarse[optics->coarseness];
    bool walls = layers->bits[SL_BITS_WALL] || layers->bits[SL_BITS_BLOCKED];
    return optics->model == SIGHTLINE_MODEL_LEVELS
               ? walls || layers->values[SL_VALUES_HEIGHT]
               : walls && optics->model == SIGHTLINE_MODEL_TERRAIN;
}

static sightline_status prepare_tours(const sl_optics *optics, int32_t radius)
{
    sl_terrain *terrain = optics->terrain;
    const sl_layers *layers = terrain->coarse[optics->coarseness];
    int32_t extent = sl_max_i32(layers->width, layers->height);
    int32_t needed = sl_min_i32(sl_folded_extent(radius, extent), SL_TOUR_RADIUS);
    if (layers->values[SL_VALUES_HEIGHT] && needed > terrain->toured) {
        SL_TRY(sl_map_tours(terrain->map, needed));
        terrain->toured = needed;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_look_prepare(const sl_optics *optics, int32_t radius)
{
    if (optics->model == SIGHTLINE_MODEL_RANGE) {
        return SIGHTLINE_OK;
    }
    sl_terrain *terrain = optics->terrain;
    SL_TRY(sl_terrain_coarsen(terrain, optics->coarseness));
    if (optics->model == SIGHTLINE_MODEL_TERRAIN && optics->simd == SIGHTLINE_SIMD_AVX2) {
        SL_TRY(prepare_tours(optics, radius));
    }
    if (!casts_shadows(optics)) {
        return SIGHTLINE_OK;
    }
    if (terrain->shadows.near == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_NEAR, &terrain->shadows));
    }
    bool far = radius >= SL_NEAR_SIDE;
    bool hilly = optics->model == SIGHTLINE_MODEL_TERRAIN &&
                 terrain->coarse[optics->coarseness]->values[SL_VALUES_HEIGHT];
    if ((far || hilly) && terrain->shadows.far == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_FAR, &terrain->shadows));
    }
    if (far && optics->simd == SIGHTLINE_SIMD_AVX2 && optics->model == SIGHTLINE_MODEL_LEVELS &&
        terrain->shadows.bands == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_BANDS, &terrain->shadows));
    }
    return SIGHTLINE_OK;
}

bool sl_look_is_unobstructed(const sl_optics *optics)
{
    if (optics->model == SIGHTLINE_MODEL_RANGE) {
        return true;
    }
    const sl_layers *layers = optics->terrain->coarse[optics->coarseness];
    return !casts_shadows(optics) && !layers->values[SL_VALUES_HEIGHT] &&
           !layers->bits[SL_BITS_BRUSH];
}

size_t sl_look_scratch_size(const sl_optics *optics, int32_t radius)
{
    if (optics->model == SIGHTLINE_MODEL_RANGE) {
        return SL_CACHE_LINE;
    }
    size_t size = sl_scratch_common_size(radius);
    if (optics->model == SIGHTLINE_MODEL_TERRAIN) {
        const sl_layers *layers = &optics->terrain->layers;
        /* A window that goes less far than the grid is long may be folded the farthest. */
        int32_t longest = sl_max_i32(layers->width, layers->height);
        int32_t extent = sl_max_i32(sl_folded_extent(radius, longest),
                                    sl_folded_extent(radius, sl_min_i32(longest, SL_TOUR_RADIUS)));
        size += sl_ground_layout_for(extent).size;
    }
    return size;
}

void sl_look(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (optics->simd == SIGHTLINE_SIMD_AVX2) {
        sl_look_avx2(optics, viewer, scratch, words);
        return;
    }
#elif defined(SL_HAS_NEON_KERNELS)
    if (optics->simd == SIGHTLINE_SIMD_NEON) {
        sl_look_neon(optics, viewer, scratch, words);
        return;
    }
#endif
    sl_look_portable(optics, viewer, scratch, words);
}
