/* The public calls that edit and read a world's terrain, and that trace single lines of sight. */
#include "footprints/viewer.h"
#include "fov/explain.h"
#include "world/world.h"

/* Estimates the bytes that the next step needs for an edit, and adds the layers that it copies to
 * `*own`. A running step may be writing the world's layers, so the map's stand in for them. */
static uint64_t bytes_for_edit(const sightline_world *world, const sl_edit *edit, sl_layer_set *own)
{
    const sl_terrain *terrain = world->terrain;
    bool has_coarse_grids = false;
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        has_coarse_grids |= world->options.senses[i].coarseness > 0;
    }
    /* A step keeps the edit in three lists, which are copied as they grow. */
    return 6 * sizeof *edit + sl_terrain_edit_bytes(sl_world_activity(world) == SL_IDLE
                                                        ? terrain->layers
                                                        : terrain->map->layers,
                                                    edit, has_coarse_grids, own);
}

static sightline_status queue_edit(sightline_world *world, sightline_rect rect, sl_edit_kind kind,
                                   uint32_t value)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_world_require_cell(world, (sightline_cell){rect.x0, rect.y0}));
    SL_TRY(sl_world_require_cell(world, (sightline_cell){rect.x1, rect.y1}));
    SL_TRY(sl_require_rect(rect));
    const char *name = kind == SL_EDIT_WALL ? "top" : kind == SL_EDIT_HEIGHT ? "height" : "region";
    SL_TRY(sl_check_range(name, value, 0, UINT16_MAX));
    sl_edit edit = {rect, kind, (uint16_t)value};
    sl_layer_set layers = world->claimed_layers;
    sl_claim claim = world->claim;
    claim.bytes += bytes_for_edit(world, &edit, &layers);
    SL_TRY(sl_claim_check(&claim, world, 0,
                          layers == world->claimed_layers
                              ? "the edit"
                              : "this world's own copy of the edited layer"));
    SL_TRY(sl_list_append(&world->queued.edits, &world->memory, &edit, 1, sizeof edit));
    world->claim = claim;
    world->claimed_layers = layers;
    return SIGHTLINE_OK;
}

sightline_status sightline_terrain_wall(sightline_world *world, sightline_rect rect, uint32_t top)
{
    return queue_edit(world, rect, SL_EDIT_WALL, top);
}

sightline_status sightline_terrain_clear(sightline_world *world, sightline_rect rect)
{
    return queue_edit(world, rect, SL_EDIT_CLEAR, 0);
}

sightline_status sightline_terrain_height(sightline_world *world, sightline_rect rect,
                                          uint32_t height)
{
    return queue_edit(world, rect, SL_EDIT_HEIGHT, height);
}

sightline_status sightline_terrain_brush(sightline_world *world, sightline_rect rect,
                                         uint32_t region)
{
    return queue_edit(world, rect, SL_EDIT_BRUSH, region);
}

sightline_status sightline_terrain_get(const sightline_world *world, sightline_cell cell,
                                       sightline_ground *ground)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_cell(world, cell));
    SL_REQUIRE_POINTER(ground);
    *ground = sl_terrain_ground(world->terrain, cell.x, cell.y);
    return SIGHTLINE_OK;
}

sightline_status sightline_line_between(const sightline_world *world, sightline_point from,
                                        uint32_t eye, sightline_point to, sightline_line *line)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    SL_REQUIRE_POINTER(line);
    SL_REQUIRE(sl_point_is_finite(from), "from is not finite");
    SL_REQUIRE(sl_point_is_finite(to), "to is not finite");
    SL_TRY(sl_check_range("eye", eye, 0, UINT16_MAX));
    sightline_cell origin = sl_grid_cell(&world->actors.grid, from);
    sightline_cell target = sl_grid_cell(&world->actors.grid, to);
    sl_viewer viewer = {.x = origin.x,
                        .y = origin.y,
                        .reach = INT32_MAX,
                        .inner_reach = SIGHTLINE_REACH_NONE,
                        .eye = (uint16_t)eye,
                        .cone = SL_FULL_CIRCLE};
    *line = origin.x < 0 || target.x < 0
                ? (sightline_line){.obstacle = SIGHTLINE_OBSTACLE_OFF_MAP, .cell = target}
                : sl_fov_explain(&world->footprints.fov[0], &viewer, target.x, target.y);
    return SIGHTLINE_OK;
}

sightline_status sightline_line_from_actor(const sightline_world *world, sightline_actor actor,
                                           sightline_cell to, sightline_line *line)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_REQUIRE_POINTER(line);
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    if (world->actors.now.cell[slot].x < 0 ||
        !sl_grid_has_cell(&world->terrain->layers, to.x, to.y)) {
        *line = (sightline_line){.obstacle = SIGHTLINE_OBSTACLE_OFF_MAP, .cell = to};
    } else if (!sl_slot_has_footprint(&world->actors.now, slot)) {
        *line = (sightline_line){.obstacle = SIGHTLINE_OBSTACLE_NO_SIGHT, .cell = to};
    } else {
        sl_viewer viewer = sl_viewer_of(&world->actors.now, slot, &world->actors.grid, 0);
        *line = sl_fov_explain(&world->footprints.fov[0], &viewer, to.x, to.y);
    }
    return SIGHTLINE_OK;
}
