/* The public calls that read one actor, or list actors without a filter. */
#include "base/options.h"
#include "query/list.h"
#include "world/actor_options.h"

sightline_status sightline_actor_get(const sightline_world *world, sightline_actor actor,
                                     sightline_actor_options *options)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slot = 0;
    SL_REQUIRE_POINTER(world);
    SL_TRY(sl_options_check(options, sizeof *options, "actor"));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    sl_actor_state state = sl_actor_at(&world->actors.now, slot);
    *options = sl_actor_options_from_state(&state, &world->actors.grid);
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_footprint(const sightline_world *world, sightline_actor actor,
                                           sightline_rect *window, uint8_t *cells, size_t capacity)
{
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_REQUIRE_POINTER(window);
    SL_REQUIRE_ARRAY(cells, capacity);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    const sl_footprint *footprint = &world->footprints.by_slot[slot];
    if (footprint->side == 0) {
        *window = (sightline_rect){0, 0, -1, -1};
        return SIGHTLINE_OK;
    }
    sightline_rect rect =
        sl_grid_window(&world->actors.grid, footprint->x, footprint->y, footprint->side / 2);
    *window = rect;
    size_t needed = (size_t)(rect.x1 - rect.x0 + 1) * (size_t)(rect.y1 - rect.y0 + 1);
    if (cells == NULL || capacity < needed) {
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "capacity is %zu, and the window needs %zu",
                       capacity, needed);
    }
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            *cells++ = sl_footprint_has(footprint, x, y);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_world_actors(const sightline_world *world, sightline_actor *actors,
                                        size_t capacity, size_t *count)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    *count = sl_query_list_known(&world->actors, NULL, 0, 0, actors, capacity);
    return SIGHTLINE_OK;
}

static sightline_status list_known(const sightline_world *world, uint32_t team, bool contacts,
                                   sightline_actor *actors, size_t capacity, size_t *count)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    const uint64_t *team_sets =
        contacts ? world->fog.visibility.contact.now : world->fog.visibility.seen.now;
    *count = team_sets ? sl_query_list_known(&world->actors, team_sets, world->fog.visibility.words,
                                             team, actors, capacity)
                       : 0;
    return SIGHTLINE_OK;
}

sightline_status sightline_team_actors(const sightline_world *world, uint32_t team,
                                       sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_known(world, team, false, actors, capacity, count);
}

sightline_status sightline_team_contacts(const sightline_world *world, uint32_t team,
                                         sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_known(world, team, true, actors, capacity, count);
}

static sightline_status list_at_cell(const sightline_world *world, sightline_cell cell,
                                     sl_cell_relation relation, sightline_actor *actors,
                                     size_t capacity, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_cell(world, cell));
    SL_TRY(sl_require_output_list(actors, capacity, count));
    sl_scene scene = sl_world_scene(world);
    *count = sl_query_list_cell(&scene, cell, relation, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_cell_actors(const sightline_world *world, sightline_cell cell,
                                       sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_at_cell(world, cell, SL_STANDS_IN_CELL, actors, capacity, count);
}

sightline_status sightline_cell_viewers(const sightline_world *world, sightline_cell cell,
                                        sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_at_cell(world, cell, SL_SEES_CELL, actors, capacity, count);
}

sightline_status sightline_source_get(const sightline_world *world, sightline_source source,
                                      sightline_source_options *options)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slot = 0;
    SL_REQUIRE_POINTER(world);
    SL_TRY(sl_options_check(options, sizeof *options, "source"));
    SL_TRY(sl_world_find_slot(world, source.bits, SL_SLOT_SOURCE, &slot));
    *options = sl_source_options_of(world, &world->actors.now, slot);
    return SIGHTLINE_OK;
}
