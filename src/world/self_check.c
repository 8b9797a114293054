/* sightline_world_check recomputes a world's derived data the slow way, and compares the result
 * with the stored data. */
#include "world/world.h"

static const char *check_actors(const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    uint64_t hash = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        sl_actor_state state = sl_actor_at(&actors->now, slot);
        hash += sl_state_hash(&state);
    }
    return hash == actors->hash ? sl_spatial_check(&world->index)
                                : "the running hash is not that of the actors";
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
