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

static sightline_status read_reach(const sl_grid *grid, bool in_cells, double radius, int32_t given,
                                   int32_t *reach)
{
    if (!in_cells) {
        return sl_grid_reach(grid, radius, reach);
    }
    *reach = given;
    return given > SL_MAX_REACH ? SIGHTLINE_ERROR_LIMIT : sl_require(given >= SIGHTLINE_REACH_NONE);
}

static sightline_status read_place(const sl_grid *grid, const sightline_actor_options *options,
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

/* The fields that are out of range. */
static uint32_t faulty_fields(const sightline_world *world, const sightline_actor_options *options)
{
    bool team = options->team < world->options.teams || options->team == SIGHTLINE_TEAM_NONE;
    return (team ? 0 : SIGHTLINE_SET_TEAM) | (options->eye > UINT16_MAX ? SIGHTLINE_SET_EYE : 0) |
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

static sightline_status describe(const sightline_world *world,
                                 const sightline_actor_options *options, uint32_t fields,
                                 sl_actor_state *state)
{
    const sl_grid *grid = &world->actors.grid;
    SL_TRY(sl_require((faulty_fields(world, options) & fields) == 0));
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
        SL_TRY(read_place(grid, options, state));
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
                                             const sightline_actor_options *array, size_t index,
                                             uint32_t fields, sl_actor_state *state)
{
    SL_TRY(sl_options_check(&array[index], sizeof *array));
    return describe(world, &array[index], fields, state);
}

sightline_status sl_source_state_from_options(const sightline_world *world,
                                              const sightline_source_options *source,
                                              sl_actor_state *state)
{
    SL_TRY(sl_options_check(source, sizeof *source));
    bool follows = source->follow.bits != 0;
    bool borrows_team = follows && source->team == SIGHTLINE_TEAM_OF_ACTOR;
    SL_TRY(sl_require(source->sense < SIGHTLINE_MAX_SENSES));
    if (follows && !sl_handles_is_valid(&world->handles, source->follow.bits, SL_SLOT_ACTOR)) {
        return SIGHTLINE_ERROR_HANDLE;
    }
    sightline_actor_options like = default_actor();
    like.team = borrows_team ? SIGHTLINE_TEAM_NONE : source->team;
    like.position = source->position;
    like.sight = source->radius;
    like.inner_sight = source->inner_radius;
    like.cell = source->cell;
    like.reach = source->reach;
    like.inner_reach = source->inner_reach;
    like.eye = source->eye;
    like.facing = source->facing;
    like.cone = source->cone;
    like.in_cells = source->in_cells;
    like.flying = source->flying;
    SL_TRY(describe(world, &like, SL_ALL_FIELDS & ~(follows ? SIGHTLINE_SET_POSITION : 0), state));
    state->flags |= borrows_team ? SL_SOURCE | SL_TEAM_OF_PARENT : SL_SOURCE;
    state->sense = (uint8_t)source->sense;
    state->last_frame = source->frames;
    state->parent = follows ? sl_handle_slot(source->follow.bits) : SL_NO_SLOT;
    return SIGHTLINE_OK;
}

static double radius_of(int32_t reach, const sl_grid *grid)
{
    /* A radius of 0 would mean no sight at all. */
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
