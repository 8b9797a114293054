/* Finds the actors near an actor, through the spatial grids. */
#include "matrix/scene.h"

/* Returns how far along an axis any actor sees, in cells. A coarse sense that goes with sight may
 * reach up to one of its own cells farther than sight does. */
static int32_t farthest_range(const sl_scene *scene)
{
    uint32_t coarseness = 0;
    for (uint32_t senses = scene->rules->with_sight; senses != 0; senses &= senses - 1) {
        coarseness = sl_max_u32(coarseness, scene->fov[sl_lowest_bit(senses)].coarseness);
    }
    return scene->widest + (1 << coarseness) - 1;
}

/* The grid of all actors also has the large ones, which are left to the grid of their own. */
static void visit_buckets(const sl_scene *scene, const sl_spatial_grid *grid, sightline_rect cells,
                          sl_slot_visitor *visit, void *context)
{
    uint32_t shift = grid->large ? SL_LARGE_BUCKET_SHIFT : SL_BUCKET_SHIFT;
    for (int32_t row = cells.y0 >> shift; row <= cells.y1 >> shift; row++) {
        for (int32_t column = cells.x0 >> shift; column <= cells.x1 >> shift; column++) {
            uint32_t slot = sl_spatial_first(grid, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(grid, slot)) {
                sl_actor_state actor = sl_scene_actor(scene, slot);
                if (sl_is_large(&actor) == grid->large && actor.x >= cells.x0 &&
                    actor.x <= cells.x1 && actor.y >= cells.y0 && actor.y <= cells.y1) {
                    visit(context, slot);
                }
            }
        }
    }
}

void sl_scene_visit_near(const sl_scene *scene, uint32_t slot, sl_slot_visitor *visit,
                         void *context)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    SL_ASSERT(sl_is_actor_on_map(&actor));
    const sl_grid *grid = &scene->actors->grid;
    int32_t range = farthest_range(scene);
    int32_t radius = range + sl_max_i32(actor.width, actor.height) / 2;
    visit_buckets(scene, scene->spatial_grid, sl_grid_window(grid, actor.x, actor.y, radius), visit,
                  context);
    if (scene->large_spatial_grid->heads) {
        radius = range + SIGHTLINE_MAX_ACTOR_SIDE / 2;
        visit_buckets(scene, scene->large_spatial_grid,
                      sl_grid_window(grid, actor.x, actor.y, radius), visit, context);
    }
}
