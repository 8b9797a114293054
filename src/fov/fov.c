#include "fov/fov.h"

#include "platform/cpu_features.h"
#include "fov/kernels/compute.h"
#include "terrain/map.h"
#include "fov/scratch.h"

static bool casts_shadows(const sl_fov_params *fov)
{
    const sl_layers *layers = fov->terrain->coarse[fov->coarseness];
    bool walls = layers->bits[SL_BITS_WALL] || layers->bits[SL_BITS_BLOCKED];
    return fov->model == SIGHTLINE_MODEL_LEVELS
               ? walls || layers->values[SL_VALUES_HEIGHT]
               : walls && fov->model == SIGHTLINE_MODEL_TERRAIN;
}

static sightline_status prepare_tours(const sl_fov_params *fov, int32_t radius)
{
    sl_terrain *terrain = fov->terrain;
    const sl_layers *layers = terrain->coarse[fov->coarseness];
    int32_t extent = sl_max_i32(layers->width, layers->height);
    int32_t needed = sl_min_i32(sl_folded_extent(radius, extent), SL_TOUR_RADIUS);
    if (layers->values[SL_VALUES_HEIGHT] && needed > terrain->toured) {
        SL_TRY(sl_map_tours(terrain->map, needed));
        terrain->toured = needed;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_fov_prepare(const sl_fov_params *fov, int32_t radius)
{
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return SIGHTLINE_OK;
    }
    sl_terrain *terrain = fov->terrain;
    SL_TRY(sl_terrain_coarsen(terrain, fov->coarseness));
    if (fov->model == SIGHTLINE_MODEL_TERRAIN && fov->simd == SIGHTLINE_SIMD_AVX2) {
        SL_TRY(prepare_tours(fov, radius));
    }
    if (!casts_shadows(fov)) {
        return SIGHTLINE_OK;
    }
    if (terrain->shadows.near == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_NEAR, &terrain->shadows));
    }
    bool far = radius >= SL_NEAR_SIDE;
    bool hilly = fov->model == SIGHTLINE_MODEL_TERRAIN &&
                 terrain->coarse[fov->coarseness]->values[SL_VALUES_HEIGHT];
    if ((far || hilly) && terrain->shadows.far == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_FAR, &terrain->shadows));
    }
    if (far && fov->simd == SIGHTLINE_SIMD_AVX2 && fov->model == SIGHTLINE_MODEL_LEVELS &&
        terrain->shadows.bands == NULL) {
        SL_TRY(sl_map_shadows(terrain->map, SL_TABLE_BANDS, &terrain->shadows));
    }
    return SIGHTLINE_OK;
}

bool sl_fov_is_unobstructed(const sl_fov_params *fov)
{
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return true;
    }
    const sl_layers *layers = fov->terrain->coarse[fov->coarseness];
    return !casts_shadows(fov) && !layers->values[SL_VALUES_HEIGHT] &&
           !layers->bits[SL_BITS_BRUSH];
}

size_t sl_fov_scratch_bytes(const sl_fov_params *fov, int32_t radius)
{
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return SL_CACHE_LINE;
    }
    size_t size = sl_scratch_common_size(radius);
    if (fov->model == SIGHTLINE_MODEL_TERRAIN) {
        const sl_layers *layers = &fov->terrain->layers;
        /* A window that goes less far than the grid is long may be folded the farthest. */
        int32_t longest = sl_max_i32(layers->width, layers->height);
        int32_t extent = sl_max_i32(sl_folded_extent(radius, longest),
                                    sl_folded_extent(radius, sl_min_i32(longest, SL_TOUR_RADIUS)));
        size += sl_ground_layout_for(extent).size;
    }
    return size;
}

void sl_fov_compute(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (fov->simd == SIGHTLINE_SIMD_AVX2) {
        sl_look_avx2(fov, viewer, scratch, words);
        return;
    }
#elif defined(SL_HAS_NEON_KERNELS)
    if (fov->simd == SIGHTLINE_SIMD_NEON) {
        sl_look_neon(fov, viewer, scratch, words);
        return;
    }
#endif
    sl_look_portable(fov, viewer, scratch, words);
}
