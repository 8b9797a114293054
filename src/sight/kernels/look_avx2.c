#include "sight/kernels/lanes_avx2.h"

#include "sight/kernels/bands_avx2.h"
#include "sight/kernels/hills_avx2.h"
#include "sight/kernels/kernels.h"
#include "sight/kernels/near_avx2.h"
#include "sight/kernels/pipeline.h"

__attribute__((noinline)) static void
look_by_all_rules(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    sl_write_footprint(optics, viewer, (sl_shortcuts){sl_look_near, sl_look_far, sl_survey_hills},
                       scratch, words);
}

/* Whether the near kernel on the layer of walls is all that the pipeline would do. */
static bool meets_only_near_walls(const sl_optics *optics, const sl_viewer *viewer)
{
    const sl_layers *layers = &optics->terrain->layers;
    uintptr_t others =
        (uintptr_t)layers->bits[SL_BITS_LOW] | (uintptr_t)layers->bits[SL_BITS_BLOCKED] |
        (uintptr_t)layers->bits[SL_BITS_BRUSH] | (uintptr_t)layers->values[SL_VALUES_HEIGHT];
    const sl_near_shadows *tables = optics->terrain->shadows.near;
    if (viewer->reach > SL_NEAR_REACH || others || !tables || !layers->bits[SL_BITS_WALL]) {
        return false;
    }
    int32_t radius = tables->radii[viewer->reach];
    bool inland = viewer->x >= radius && viewer->x + radius < layers->width &&
                  viewer->y >= radius && viewer->y + radius < layers->height;
    return optics->model == SIGHTLINE_MODEL_LEVELS && optics->coarseness == 0 && !viewer->flying &&
           viewer->cone >= SL_FULL_CIRCLE && inland;
}

void sl_look_avx2(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    if (!meets_only_near_walls(optics, viewer)) {
        look_by_all_rules(optics, viewer, scratch, words);
        return;
    }
    const sl_terrain *terrain = optics->terrain;
    sl_look_near(terrain->shadows.near, sl_plane_of(&terrain->layers, SL_BITS_WALL, viewer),
                 viewer->reach, words);
}
