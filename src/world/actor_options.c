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

static sightline_status read_reach(const sl_grid *grid, bool in_cells, double radius,
                                   int32_t given_reach, int32_t *reach)
{
    if (!in_cells) {
        return sl_grid_reach(grid, radius, reach);
    }
    *reach = given_reach;
    return given_reach > SL_MAX_REACH ? SIGHTLINE_ERROR_LIMIT
                                      : sl_require(given_reach >= SIGHTLINE_REACH_NONE);
}

static sightline_status read_position(const sl_grid *grid, const sightline_actor_options *options,
                                      sl_actor_state *state)
{
    if (options->in_cells) {
        sl_state_move_to_cell(state, grid, options->cell);
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_require(sl_point_is_finite(options->position)));
    sl_state_move_to(state, grid, options->position);
    return SIGHTLINE_OK;
}

/* Returns the SIGHTLINE_SET_ flags of the fields that are out of range. */
static uint32_t invalid_fields(const sightline_world *world, const sightline_actor_options *options)
{
    bool valid_team = options->team < world->options.teams || options->team == SIGHTLINE_TEAM_NONE;
    return (valid_team ? 0 : SIGHTLINE_SET_TEAM) |
           (options->eye > UINT16_MAX ? SIGHTLINE_SET_EYE : 0) |
           (options->facing >= SL_FULL_CIRCLE ? SIGHTLINE_SET_FACING : 0) |
           (options->cone - 1 >= SL_FULL_CIRCLE ? SIGHTLINE_SET_CONE : 0) |
           (options->width == 0 || options->height == 0 ? SIGHTLINE_SET_SIZE : 0) |
           (options->hide_delay > UINT16_MAX ? SIGHTLINE_SET_HIDE_DELAY : 0);
}

static uint16_t flags_of(const sightline_actor_options *options)
{
    return (uint16_t)(SL_ALIVE | (options->flying ? SL_FLYING : 0) |
                      (options->stealth ? SL_STEALTH : 0) | (options->blocks ? SL_BLOCKS : 0) |
                      (options->ghost ? SL_GHOST : 0) |
                      (options->always_visible ? SL_ALWAYS_VISIBLE : 0) |
                      (options->passenger ? SL_PASSENGER : 0));
}

static sightline_status convert_fields(const sightline_world *world,
                                       const sightline_actor_options *options, uint32_t fields,
                                       sl_actor_state *state)
{
    const sl_grid *grid = &world->actors.grid;
    SL_TRY(sl_require((invalid_fields(world, options) & fields) == 0));
    if ((fields & SIGHTLINE_SET_SIZE) &&
        sl_max_u32(options->width, options->height) > SIGHTLINE_MAX_ACTOR_SIDE) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    *state = (sl_actor_state){
        .id = options->id,
        .x = -1,
        .y = -1,
        .kinds = options->kinds,
        .parent = SL_NO_SLOT,
        .team = (uint16_t)options->team,
        .flags = flags_of(options),
        .eye = (uint16_t)options->eye,
        .facing = (uint16_t)options->facing,
        .cone = (uint16_t)options->cone,
        .hide_delay = fields & SIGHTLINE_SET_HIDE_DELAY ? (uint16_t)options->hide_delay : 0,
        .width = (uint8_t)options->width,
        .height = (uint8_t)options->height};
    if (fields & SIGHTLINE_SET_POSITION) {
        SL_TRY(read_position(grid, options, state));
    }
    if (fields & SIGHTLINE_SET_SIGHT) {
        SL_TRY(read_reach(grid, options->in_cells, options->sight, options->reach, &state->reach));
    }
    if (fields & SIGHTLINE_SET_INNER_SIGHT) {
        SL_TRY(read_reach(grid, options->in_cells, options->inner_sight, options->inner_reach,
                          &state->inner_reach));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_actor_state_from_options(const sightline_world *world,
                                             const sightline_actor_options *options,
                                             uint32_t fields, sl_actor_state *state)
{
    SL_TRY(sl_options_check(options, sizeof *options));
    return convert_fields(world, options, fields, state);
}

sightline_status sl_source_state_from_options(const sightline_world *world,
                                              const sightline_source_options *source,
                                              sl_actor_state *state)
{
    SL_TRY(sl_options_check(source, sizeof *source));
    bool attached = source->follow.bits != 0;
    bool inherits_team = attached && source->team == SIGHTLINE_TEAM_OF_ACTOR;
    SL_TRY(sl_require(source->sense < SIGHTLINE_MAX_SENSES));
    if (attached && !sl_handles_is_valid(&world->handles, source->follow.bits, SL_SLOT_ACTOR)) {
        return SIGHTLINE_ERROR_HANDLE;
    }
    sightline_actor_options as_actor = default_actor();
    as_actor.team = inherits_team ? SIGHTLINE_TEAM_NONE : source->team;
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
    SL_TRY(convert_fields(world, &as_actor,
                          SL_ALL_FIELDS & ~(attached ? SIGHTLINE_SET_POSITION : 0), state));
    state->flags |= inherits_team ? SL_SOURCE | SL_TEAM_OF_PARENT : SL_SOURCE;
    state->sense = (uint8_t)source->sense;
    state->last_frame = source->frames;
    state->parent = attached ? sl_handle_slot(source->follow.bits) : SL_NO_SLOT;
    return SIGHTLINE_OK;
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
                                     .flying = (state->flags & SL_FLYING) != 0,
                                     .stealth = (state->flags & SL_STEALTH) != 0,
                                     .blocks = (state->flags & SL_BLOCKS) != 0,
                                     .ghost = (state->flags & SL_GHOST) != 0,
                                     .always_visible = (state->flags & SL_ALWAYS_VISIBLE) != 0,
                                     .passenger = (state->flags & SL_PASSENGER) != 0};
}
