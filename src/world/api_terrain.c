/* The public calls that edit and read a world's terrain, and that trace single lines of sight. */
#include "footprints/viewer.h"
#include "world/world.h"

/* Checks that the budget has room for an edit, because the first edit of a layer copies the whole
 * layer. A queued edit cannot be cancelled, so one that did not fit would make every step fail. The
 * outputs are the new values for `edited_layers` and `queued_layer_bytes`. */
static sightline_status check_layer_budget(sightline_world *world, sl_edit_kind kind,
                                           uint32_t value, uint32_t *layers, uint64_t *bytes)
{
    enum { WALLS = 1, TOPS = 2, HEIGHTS = 4, BRUSH = 8 };
    uint32_t needed = kind == SL_EDIT_HEIGHT  ? HEIGHTS
                      : kind == SL_EDIT_BRUSH ? BRUSH
                      : value > 0             ? WALLS | TOPS
                                              : WALLS;
    uint32_t new_layers = needed & ~world->edited_layers;
    uint64_t cells = (uint64_t)world->options.width * world->options.height;
    *layers = world->edited_layers | needed;
    /* Every layer but the walls has 16 bits for each cell, and every layer but the heights has a
     * bitmap. */
    *bytes = world->queued_layer_bytes +
             sl_count_bits(new_layers & ~(uint32_t)WALLS) * cells * sizeof(uint16_t) +
             sl_count_bits(new_layers & ~(uint32_t)HEIGHTS) * cells / 8;
    return new_layers != 0 && *bytes > sl_memory_left(&world->memory)
               ? sl_memory_refuse(&world->memory, "this world's own copy of the edited layer")
               : SIGHTLINE_OK;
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
    uint32_t layers = 0;
    uint64_t bytes = 0;
    SL_TRY(check_layer_budget(world, kind, value, &layers, &bytes));
    sl_edit edit = {rect, kind, (uint16_t)value};
    SL_TRY(sl_list_append(&world->queued.edits, &world->memory, &edit, 1, sizeof edit));
    world->edited_layers = layers;
    world->queued_layer_bytes = bytes;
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
