/* The public calls of explain.h. Each checks its arguments and calls src/query. */
#include "query/explain.h"
#include "query/viewer_lines.h"
#include "world/world.h"

sightline_status sightline_team_explain(const sightline_world *world, uint32_t team,
                                        sightline_actor actor, sightline_explanation *explanation)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_team(world, team));
    SL_REQUIRE_POINTER(explanation);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    sl_scene scene = sl_world_scene(world);
    *explanation = sl_explain(&scene, &world->fog.visibility.holds, team, slot);
    return SIGHTLINE_OK;
}

sightline_status sightline_team_lines(const sightline_world *world, uint32_t team,
                                      sightline_actor actor, uint32_t sense,
                                      sightline_viewer_line *lines, size_t capacity, size_t *count)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_check_range("sense", sense, 0, SIGHTLINE_MAX_SENSES - 1));
    SL_REQUIRE_ARRAY(lines, capacity);
    SL_REQUIRE_POINTER(count);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *count = 0;
    if (world->actors.now.cell[slot].x >= 0) {
        sl_scene scene = sl_world_scene(world);
        sl_line_query query = sl_line_query_for(&scene, team, slot);
        *count = sl_list_viewer_lines(&query, sense, lines, capacity);
    }
    return SIGHTLINE_OK;
}
