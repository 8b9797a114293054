/* The defaults and valid ranges of the options of actors and sources. */
#include "world/actor_options.h"

#include "base/options.h"

#include <math.h>

static sightline_actor_options default_actor(void)
{
    return (sightline_actor_options){.struct_size = sizeof(sightline_actor_options),
                                     .reach = SIGHTLINE_REACH_NONE,
                                     .inner_reach = SIGHTLINE_REACH_NONE,
                                     .eye = 1,
                                     .cone = SL_FULL_CIRCLE,
                                     .width = 1,
                                     .height = 1,
                                     .kinds = SIGHTLINE_KIND_GROUND};
}

static sightline_source_options default_source(void)
{
    return (sightline_source_options){.struct_size = sizeof(sightline_source_options),
                                      .reach = SIGHTLINE_REACH_NONE,
                                      .inner_reach = SIGHTLINE_REACH_NONE,
                                      .team = SIGHTLINE_TEAM_OF_ACTOR,
                                      .eye = 1,
                                      .cone = SL_FULL_CIRCLE};
}

void sightline_actor_options_init(sightline_actor_options *options, size_t struct_size)
{
    sightline_actor_options defaults = default_actor();
    sl_options_init(options, struct_size, &defaults, sizeof defaults);
}

void sightline_source_options_init(sightline_source_options *options, size_t struct_size)
{
    sightline_source_options defaults = default_source();
    sl_options_init(options, struct_size, &defaults, sizeof defaults);
}

/* Actors and sources have different names for their two radii. */
typedef struct radius_names {
    const char *outer, *inner;
} radius_names;

static sightline_status read_reaches(const sl_grid *grid, const sightline_actor_options *options,
                                     uint32_t fields, radius_names names, sl_actor_state *state)
{
    if (fields & SIGHTLINE_SET_SIGHT) {
        state->reach = options->reach;
        SL_TRY(options->in_cells
                   ? sl_check_limit("reach", options->reach, SIGHTLINE_REACH_NONE, SL_MAX_REACH)
                   : sl_grid_reach(grid, names.outer, options->sight, &state->reach));
    }
    if (fields & SIGHTLINE_SET_INNER_SIGHT) {
        state->inner_reach = options->inner_reach;
        SL_TRY(options->in_cells
                   ? sl_check_limit("inner_reach", options->inner_reach, SIGHTLINE_REACH_NONE,
                                    SL_MAX_REACH)
                   : sl_grid_reach(grid, names.inner, options->inner_sight, &state->inner_reach));
    }
    return SIGHTLINE_OK;
}

static sightline_status read_position(const sl_grid *grid, const sightline_actor_options *options,
                                      sl_actor_state *state)
{
    if (options->in_cells) {
        sl_state_set_location(state, sl_cell_centre(grid, options->cell),
                              sl_cell_at(grid, options->cell.x, options->cell.y));
        return SIGHTLINE_OK;
    }
    SL_REQUIRE(sl_point_is_finite(options->position), "position is not finite");
    sl_state_move_to(state, grid, options->position);
    return SIGHTLINE_OK;
}

/* Refuses options whose place or sight is given only in the units that `in_cells` ignores. They
 * would make a blind actor, or one at (0, 0). */
static sightline_status check_units(const sightline_actor_options *options, uint32_t fields,
                                    radius_names names)
{
    bool sets_place = (fields & SIGHTLINE_SET_POSITION) != 0;
    bool sets_sight = (fields & SIGHTLINE_SET_SIGHT) != 0;
    bool has_position = options->position.x != 0 || options->position.y != 0;
    bool has_cell = options->cell.x != 0 || options->cell.y != 0;
    if (options->has_both_units) {
        return SIGHTLINE_OK;
    }
    if (options->in_cells) {
        SL_REQUIRE(has_cell || options->reach != SIGHTLINE_REACH_NONE ||
                       !((sets_place && has_position) || (sets_sight && options->sight != 0)),
                   "position or %s is set, but in_cells says to read cell and reach", names.outer);
    } else {
        SL_REQUIRE(has_position || options->sight != 0 ||
                       !((sets_place && has_cell) || (sets_sight && options->reach > 0)),
                   "cell or reach is set, but in_cells is not, so position and %s would be read",
                   names.outer);
    }
    return SIGHTLINE_OK;
}

static sightline_status check_ranges(const sightline_world *world,
                                     const sightline_actor_options *options, uint32_t fields)
{
    if ((fields & SIGHTLINE_SET_TEAM) && options->team != SIGHTLINE_TEAM_NONE) {
        SL_TRY(sl_world_require_team(world, options->team));
    }
    if (fields & SIGHTLINE_SET_EYE) {
        SL_TRY(sl_check_range("eye", options->eye, 0, UINT16_MAX));
    }
    if (fields & SIGHTLINE_SET_FACING) {
        SL_TRY(sl_check_range("facing", options->facing, 0, SL_FULL_CIRCLE - 1));
    }
    if (fields & SIGHTLINE_SET_CONE) {
        SL_TRY(sl_check_range("cone", options->cone, 1, SL_FULL_CIRCLE));
    }
    if (fields & SIGHTLINE_SET_HIDE_DELAY) {
        SL_TRY(sl_check_range("hide_delay", options->hide_delay, 0, UINT16_MAX));
    }
    if (fields & SIGHTLINE_SET_BLOCK_TOP) {
        SL_TRY(sl_check_range("block_top", options->block_top, 0, UINT16_MAX));
    }
    if (fields & SIGHTLINE_SET_SIZE) {
        SL_TRY(sl_check_limit("width", options->width, 1, SIGHTLINE_MAX_ACTOR_SIDE));
        SL_TRY(sl_check_limit("height", options->height, 1, SIGHTLINE_MAX_ACTOR_SIDE));
    }
    return SIGHTLINE_OK;
}

static uint16_t flags_of(const sightline_actor_options *options)
{
    return (uint16_t)(SL_ALIVE | (options->flying ? SL_FLYING : 0) |
                      (options->stealth ? SL_STEALTH : 0) | (options->blocks ? SL_BLOCKS : 0) |
                      (options->ghost ? SL_GHOST : 0) |
                      (options->always_visible ? SL_ALWAYS_VISIBLE : 0) |
                      (options->passenger ? SL_PASSENGER : 0) |
                      (options->watcher ? SL_WATCHER : 0));
}

static sightline_status convert_fields(const sightline_world *world,
                                       const sightline_actor_options *options, uint32_t fields,
                                       radius_names names, sl_actor_state *state)
{
    const sl_grid *grid = &world->actors.grid;
    SL_TRY(check_ranges(world, options, fields));
    *state = (sl_actor_state){
        .id = options->id,
        .x = -1,
        .y = -1,
        .kinds = options->kinds,
        .type = options->type,
        .parent = SL_NO_SLOT,
        .team = (uint16_t)options->team,
        .flags = flags_of(options),
        .eye = (uint16_t)options->eye,
        .facing = (uint16_t)options->facing,
        .cone = (uint16_t)options->cone,
        .hide_delay = fields & SIGHTLINE_SET_HIDE_DELAY ? (uint16_t)options->hide_delay : 0,
        .block_top = (uint16_t)options->block_top,
        .width = (uint8_t)options->width,
        .height = (uint8_t)options->height};
    if (fields & SIGHTLINE_SET_POSITION) {
        SL_TRY(read_position(grid, options, state));
    }
    return read_reaches(grid, options, fields, names, state);
}

sightline_status sl_actor_state_from_options(const sightline_world *world,
                                             const sightline_actor_options *options,
                                             uint32_t fields, sl_actor_state *state)
{
    const radius_names names = {"sight", "inner_sight"};
    SL_TRY(sl_options_check(options, sizeof *options, "actor"));
    SL_TRY(check_units(options, fields, names));
    return convert_fields(world, options, fields, names, state);
}

/* A source's options are checked and converted as those of an actor that sees as it senses. */
static sightline_status convert_source_fields(const sightline_world *world,
                                              const sightline_source_options *source, uint32_t team,
                                              uint32_t fields, sl_actor_state *state)
{
    sightline_actor_options as_actor = default_actor();
    as_actor.team = team;
    as_actor.position = source->position;
    as_actor.sight = source->radius;
    as_actor.inner_sight = source->inner_radius;
    as_actor.cell = source->cell;
    as_actor.reach = source->reach;
    as_actor.inner_reach = source->inner_reach;
    as_actor.eye = source->eye;
    as_actor.facing = source->facing;
    as_actor.cone = source->cone;
    as_actor.in_cells = source->in_cells;
    as_actor.flying = source->flying;
    const radius_names names = {"radius", "inner_radius"};
    SL_TRY(check_units(&as_actor, fields, names));
    return convert_fields(world, &as_actor, fields, names, state);
}

sightline_status sl_source_state_from_options(const sightline_world *world,
                                              const sightline_source_options *source,
                                              sl_actor_state *state)
{
    SL_TRY(sl_options_check(source, sizeof *source, "source"));
    bool attached = source->follow.bits != 0;
    bool inherits_team = attached && source->team == SIGHTLINE_TEAM_OF_ACTOR;
    SL_TRY(sl_check_range("sense", source->sense, 0, SIGHTLINE_MAX_SENSES - 1));
    SL_REQUIRE(attached || source->team != SIGHTLINE_TEAM_OF_ACTOR,
               "team is SIGHTLINE_TEAM_OF_ACTOR, but follow is null: a source that stands still "
               "must name its team");
    if (attached) {
        SL_TRY_IN(sl_handles_require(&world->handles, source->follow.bits, SL_SLOT_ACTOR),
                  "follow");
    }
    SL_TRY(convert_source_fields(world, source, inherits_team ? SIGHTLINE_TEAM_NONE : source->team,
                                 SL_ALL_FIELDS & ~(attached ? SIGHTLINE_SET_POSITION : 0), state));
    state->flags |= inherits_team ? SL_SOURCE | SL_TEAM_OF_PARENT : SL_SOURCE;
    state->sense = (uint8_t)source->sense;
    state->own_eye = attached && source->own_eye;
    state->last_frame = source->frames;
    state->parent = attached ? sl_handle_slot(source->follow.bits) : SL_NO_SLOT;
    return SIGHTLINE_OK;
}

sightline_status sl_source_changes_from_options(const sightline_world *world,
                                                const sightline_source_options *source,
                                                uint32_t fields, bool follows,
                                                sl_actor_state *state)
{
    const uint32_t of_place = SIGHTLINE_SET_POSITION | SIGHTLINE_SET_FACING;
    const uint32_t of_any = SIGHTLINE_SET_TEAM | SIGHTLINE_SET_SIGHT | SIGHTLINE_SET_INNER_SIGHT |
                            SIGHTLINE_SET_EYE | SIGHTLINE_SET_CONE;
    SL_TRY(sl_options_check(source, sizeof *source, "source"));
    SL_REQUIRE((fields & ~(of_any | of_place)) == 0,
               "fields is %#x, which names an option that a source cannot change", fields);
    SL_REQUIRE(!follows || (fields & of_place) == 0,
               "the source follows an actor, so it has that actor's position and facing");
    SL_REQUIRE((fields & SIGHTLINE_SET_TEAM) == 0 || source->team != SIGHTLINE_TEAM_OF_ACTOR,
               "team is SIGHTLINE_TEAM_OF_ACTOR, but a change must name a team");
    return convert_source_fields(world, source, source->team, fields, state);
}

static double radius_of(int32_t reach, const sl_grid *grid)
{
    /* A reach of 0 sees one cell, but a radius of 0 sees nothing, so it becomes half a cell. */
    return reach < 0 ? 0 : (reach == 0 ? 0.5 : sqrt(reach)) * grid->cell_size;
}

sightline_actor_options sl_actor_options_from_state(const sl_actor_state *state,
                                                    const sl_grid *grid)
{
    return (sightline_actor_options){.struct_size = sizeof(sightline_actor_options),
                                     .team = state->team,
                                     .id = state->id,
                                     .type = state->type,
                                     .position = state->position,
                                     .sight = radius_of(state->reach, grid),
                                     .inner_sight = radius_of(state->inner_reach, grid),
                                     .cell = {state->x, state->y},
                                     .reach = state->reach,
                                     .inner_reach = state->inner_reach,
                                     .eye = state->eye,
                                     .facing = state->facing,
                                     .cone = state->cone,
                                     .width = state->width,
                                     .height = state->height,
                                     .kinds = state->kinds,
                                     .hide_delay = state->hide_delay,
                                     .block_top = state->block_top,
                                     .flying = (state->flags & SL_FLYING) != 0,
                                     .stealth = (state->flags & SL_STEALTH) != 0,
                                     .blocks = (state->flags & SL_BLOCKS) != 0,
                                     .ghost = (state->flags & SL_GHOST) != 0,
                                     .always_visible = (state->flags & SL_ALWAYS_VISIBLE) != 0,
                                     .passenger = (state->flags & SL_PASSENGER) != 0,
                                     .watcher = (state->flags & SL_WATCHER) != 0,
                                     .has_both_units = true};
}

sightline_source_options sl_source_options_of(const sightline_world *world,
                                              const sl_actor_columns *frame, uint32_t slot)
{
    const sl_actors *actors = &world->actors;
    sl_actor_state state = sl_actor_at(frame, slot);
    bool follows = state.parent != SL_NO_SLOT;
    sightline_cell cell = {state.x, state.y};
    return (sightline_source_options){
        .struct_size = sizeof(sightline_source_options),
        .sense = state.sense,
        .follow = follows ? sl_actor_handle(actors, frame, state.parent) : (sightline_actor){0},
        .position = follows ? sl_cell_centre(&actors->grid, cell) : state.position,
        .radius = radius_of(state.reach, &actors->grid),
        .inner_radius = radius_of(state.inner_reach, &actors->grid),
        .cell = cell,
        .reach = state.reach,
        .inner_reach = state.inner_reach,
        .team = state.flags & SL_TEAM_OF_PARENT ? SIGHTLINE_TEAM_OF_ACTOR : state.team,
        .frames = state.last_frame != 0 ? (uint32_t)(state.last_frame - world->frame) : 0,
        .eye = state.eye,
        .facing = state.facing,
        .cone = state.cone,
        .flying = (state.flags & SL_FLYING) != 0,
        .own_eye = state.own_eye};
}
