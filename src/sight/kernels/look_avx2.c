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
    bool plain_walls = layers->bits[SL_BITS_WALL] && !layers->bits[SL_BITS_LOW] &&
                       !layers->bits[SL_BITS_BLOCKED] && !layers->bits[SL_BITS_BRUSH] &&
                       !layers->values[SL_VALUES_HEIGHT];
    bool inland = viewer->x >= SL_NEAR_SIDE && viewer->x + SL_NEAR_SIDE <= layers->width &&
                  viewer->y >= SL_NEAR_SIDE && viewer->y + SL_NEAR_SIDE <= layers->height;
    return viewer->reach <= SL_NEAR_REACH && optics->model == SIGHTLINE_MODEL_LEVELS &&
           optics->coarseness == 0 && optics->terrain->shadows.near && !viewer->flying &&
           viewer->cone >= SL_FULL_CIRCLE && plain_walls && inland;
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
