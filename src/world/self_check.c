/* sightline_world_check recomputes a world's derived data the slow way, and compares the result
 * with the stored data. */
#include "world/world.h"

/* Checks the spatial grid and the actors' hash. Returns a description of the first fault, or NULL.
 */
static const char *check_actors(const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    const sl_spatial_grid *grid = &world->spatial_grid;
    uint64_t hash = 0;
    size_t unlisted = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        hash += sl_state_hash(&actors->now[slot]);
        unlisted += sl_is_actor_on_map(&actors->now[slot]);
    }
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            uint32_t slot = sl_spatial_first(grid, column, row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(grid, slot), unlisted--) {
                const sl_actor_state *actor = &actors->now[slot];
                if (unlisted == 0 || !sl_is_actor_on_map(actor) ||
                    (uint32_t)actor->x >> SL_BUCKET_SHIFT != column ||
                    (uint32_t)actor->y >> SL_BUCKET_SHIFT != row) {
                    return "an actor is listed where it does not stand";
                }
            }
        }
    }
    if (unlisted > 0) {
        return "an actor is not listed where it stands";
    }
    return hash == actors->hash ? NULL : "the running hash is not that of the actors";
}

sightline_status sightline_world_check(sightline_world *world, const char **fault)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    const char *found = check_actors(world);
    if (found == NULL) {
        SL_TRY(sl_fog_check(&world->fog, world->frame, &found));
    }
    if (found == NULL && world->matrix) {
        sl_scene scene = sl_world_scene(world);
        found = sl_matrix_check(world->matrix, &scene);
    }
    if (fault) {
        *fault = found;
    }
    return found ? SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "%s", found) : SIGHTLINE_OK;
}
