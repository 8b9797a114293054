/* The public commands for actors and sources. Each one checks all its arguments and makes room
 * before it queues anything, so a command that fails has no effect. */
#include "actors/bulk_moves.h"
#include "world/actor_options.h"

static sightline_status require_batch(const sightline_world *world, const sightline_actor *actors,
                                      size_t count)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_REQUIRE_ARRAY(actors, count);
    return SIGHTLINE_OK;
}

/* A command for one actor refuses a removed one, which a batch would skip. */
static sightline_status require_actor(const sightline_world *world, sightline_actor actor)
{
    SL_TRY(sl_world_require_not_stepping(world));
    return sl_handles_require(&world->handles, actor.bits, SL_SLOT_ACTOR);
}

static sightline_status reserve_commands(sightline_world *world, sl_lane *lane, size_t count,
                                         size_t size)
{
    return sl_lane_reserve(lane, &world->memory, world->handles.slots, count, size);
}

sightline_status sightline_actors_spawn(sightline_world *world,
                                        const sightline_actor_options *options, size_t count,
                                        sightline_actor *actors)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(require_batch(world, actors, count));
    SL_REQUIRE_ARRAY(options, count);
    uint32_t limit = world->matrix ? sl_matrix_actor_limit(world->matrix) : SIGHTLINE_MAX_ACTORS;
    if (count > limit || world->handles.actors + count > limit) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT,
                       "the world has %u actors, and %zu more would pass its limit of %u",
                       world->handles.actors, count, limit);
    }
    sl_actor_state state;
    sl_claim claim = world->claim;
    for (size_t i = 0; i < count; i++) {
        SL_TRY_IN(sl_actor_state_from_options(world, &options[i], SL_ALL_FIELDS, &state),
                  "options[%zu]", i);
        sl_world_request_columns_for(world, &state);
        sl_claim_add_spawn(&claim, world, &state);
    }
    SL_TRY(sl_world_reserve_spawns(world, count, &claim));
    for (size_t i = 0; i < count; i++) {
        (void)sl_actor_state_from_options(world, &options[i], SL_ALL_FIELDS, &state);
        actors[i].bits = sl_world_spawn(world, &state);
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_actors_set(sightline_world *world, const sightline_actor *actors,
                                      const sightline_actor_options *options, size_t count,
                                      uint32_t fields)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(require_batch(world, actors, count));
    SL_REQUIRE_ARRAY(options, count);
    SL_REQUIRE(fields <= SL_ALL_FIELDS,
               "fields is %#x, which has bits that are no SIGHTLINE_SET_ flag", fields);
    sl_actor_state state;
    for (size_t i = 0; i < count; i++) {
        if (!sl_handles_is_skipped(&world->handles, actors[i])) {
            SL_TRY_IN(sl_handles_require(&world->handles, actors[i].bits, SL_SLOT_ACTOR),
                      "actors[%zu]", i);
            SL_TRY_IN(sl_actor_state_from_options(world, &options[i], fields, &state),
                      "options[%zu]", i);
            sl_world_request_columns_for(world, &state);
        }
    }
    SL_TRY(reserve_commands(world, world->queue.lanes, count, SL_STATE_COMMAND_BYTES));
    for (size_t i = 0; i < count; i++) {
        if (!sl_handles_is_skipped(&world->handles, actors[i])) {
            (void)sl_actor_state_from_options(world, &options[i], fields, &state);
            sl_lane_push_state(world->queue.lanes, SL_COMMAND_SET, actors[i].bits, &state, fields);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_actors_remove(sightline_world *world, const sightline_actor *actors,
                                         size_t count)
{
    SL_TRY(require_batch(world, actors, count));
    if (world->matrix && count > 0) {
        sl_matrix_expect_removals(world->matrix);
    }
    SL_TRY(reserve_commands(world, world->queue.lanes, count, sizeof(sl_command)));
    for (size_t i = 0; i < count; i++) {
        if (sl_handles_require(&world->handles, actors[i].bits, SL_SLOT_ACTOR) != SIGHTLINE_OK) {
            /* An actor may be listed twice, so each is marked at once and rolled back here. */
            sl_prefix_error("actors[%zu]", i);
            while (i-- > 0) {
                sl_handles_set_kind(&world->handles, sl_handle_slot(actors[i].bits), SL_SLOT_ACTOR);
            }
            return SIGHTLINE_ERROR_HANDLE;
        }
        sl_handles_set_kind(&world->handles, sl_handle_slot(actors[i].bits), SL_SLOT_REMOVED);
    }
    for (size_t i = 0; i < count; i++) {
        sl_lane_push(world->queue.lanes, SL_COMMAND_REMOVE, actors[i].bits);
    }
    return SIGHTLINE_OK;
}

/* Lane 0 takes the ordinary commands, and the host's lane n has the index n + 1. */
static sightline_status queue_moves(sightline_world *world, uint32_t lane_index,
                                    sl_move_batch moves)
{
    SL_TRY(require_batch(world, moves.actors, moves.count));
    SL_REQUIRE(moves.positions || moves.cells || moves.count == 0,
               "the positions or cells are NULL, but count is not 0");
    SL_ASSERT(lane_index < world->queue.lane_count);
    sightline_pool *pool = world->dispatcher.pool;
    if (lane_index == 0 &&
        sl_queue_reserve_bulk(&world->queue, moves.count, &world->handles, pool)) {
        return sl_queue_push_bulk(&world->queue, &moves, &world->handles, pool);
    }
    SL_TRY(sl_move_batch_check(&moves, &world->handles));
    sl_lane *lane = &world->queue.lanes[lane_index];
    SL_TRY(reserve_commands(world, lane, moves.count, sizeof(sl_command)));
    if (moves.positions) {
        sl_lane_push_moves(lane, moves.actors, moves.positions, moves.count);
        return SIGHTLINE_OK;
    }
    for (size_t i = 0; i < moves.count; i++) {
        sl_lane_push(lane, SL_COMMAND_MOVE_TO_CELL, moves.actors[i].bits)->cell = moves.cells[i];
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_actors_move(sightline_world *world, const sightline_actor *actors,
                                       const sightline_point *positions, size_t count)
{
    return queue_moves(world, 0, (sl_move_batch){actors, positions, NULL, count});
}

sightline_status sightline_actors_move_to_cells(sightline_world *world,
                                                const sightline_actor *actors,
                                                const sightline_cell *cells, size_t count)
{
    return queue_moves(world, 0, (sl_move_batch){actors, NULL, cells, count});
}

static sightline_status require_lane(const sightline_world *world, uint32_t lane)
{
    SL_REQUIRE_POINTER(world);
    SL_REQUIRE(lane < world->options.lanes, "lane is %u, but the world was created with %u lanes",
               lane, world->options.lanes);
    return SIGHTLINE_OK;
}

sightline_status sightline_lane_move(sightline_world *world, uint32_t lane,
                                     const sightline_actor *actors,
                                     const sightline_point *positions, size_t count)
{
    SL_TRY(require_lane(world, lane));
    return queue_moves(world, lane + 1, (sl_move_batch){actors, positions, NULL, count});
}

sightline_status sightline_lane_move_to_cells(sightline_world *world, uint32_t lane,
                                              const sightline_actor *actors,
                                              const sightline_cell *cells, size_t count)
{
    SL_TRY(require_lane(world, lane));
    return queue_moves(world, lane + 1, (sl_move_batch){actors, NULL, cells, count});
}

sightline_status sightline_actor_spawn(sightline_world *world,
                                       const sightline_actor_options *options,
                                       sightline_actor *actor)
{
    return sightline_actors_spawn(world, options, 1, actor);
}

sightline_status sightline_actor_move(sightline_world *world, sightline_actor actor,
                                      sightline_point position)
{
    SL_TRY(require_actor(world, actor));
    return sightline_actors_move(world, &actor, &position, 1);
}

sightline_status sightline_actor_set(sightline_world *world, sightline_actor actor,
                                     const sightline_actor_options *options, uint32_t fields)
{
    SL_TRY(require_actor(world, actor));
    return sightline_actors_set(world, &actor, options, 1, fields);
}

sightline_status sightline_actor_remove(sightline_world *world, sightline_actor actor)
{
    return sightline_actors_remove(world, &actor, 1);
}

sightline_status sightline_actor_reveal(sightline_world *world, sightline_actor actor,
                                        uint32_t team, uint32_t frames)
{
    SL_TRY(require_actor(world, actor));
    SL_TRY(sl_world_require_team(world, team));
    if (frames == 0) {
        return SIGHTLINE_OK;
    }
    sl_world_request_columns(world, &world->wants_holds);
    sl_team_command command = {
        .kind = SL_TEAM_COMMAND_REVEAL_ACTOR, .team = team, .actor = actor, .frames = frames};
    return sl_list_append(&world->queued.team_commands, &world->memory, &command, 1,
                          sizeof command);
}

sightline_status sightline_actor_override(sightline_world *world, sightline_actor actor,
                                          uint32_t team, sightline_override value)
{
    SL_TRY(require_actor(world, actor));
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(sl_check_range("value", value, 0, SIGHTLINE_OVERRIDE_HIDE));
    sl_world_request_columns(world, &world->wants_holds);
    sl_team_command command = {
        .kind = SL_TEAM_COMMAND_OVERRIDE, .team = team, .actor = actor, .override = value};
    return sl_list_append(&world->queued.team_commands, &world->memory, &command, 1,
                          sizeof command);
}

sightline_status sightline_source_add(sightline_world *world,
                                      const sightline_source_options *options,
                                      sightline_source *source)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_actor_state state;
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_source_state_from_options(world, options, &state));
    if (world->handles.sources == SIGHTLINE_MAX_SOURCES) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "the world has its limit of %d sources",
                       SIGHTLINE_MAX_SOURCES);
    }
    sl_claim claim = world->claim;
    sl_claim_add_spawn(&claim, world, &state);
    SL_TRY(sl_world_reserve_spawns(world, 1, &claim));
    sl_world_request_columns_for(world, &state);
    uint64_t handle = sl_world_spawn(world, &state);
    if (source) {
        source->bits = handle;
    }
    return SIGHTLINE_OK;
}

sightline_status sightline_source_set(sightline_world *world, sightline_source source,
                                      const sightline_source_options *options, uint32_t fields)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    sl_actor_state state;
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_handles_require(&world->handles, source.bits, SL_SLOT_SOURCE));
    bool follows = sl_bitset_has(world->handles.followers, sl_handle_slot(source.bits));
    SL_TRY(sl_source_changes_from_options(world, options, fields, follows, &state));
    SL_TRY(reserve_commands(world, world->queue.lanes, 1, SL_STATE_COMMAND_BYTES));
    sl_lane_push_state(world->queue.lanes, SL_COMMAND_SET, source.bits, &state, fields);
    return SIGHTLINE_OK;
}

sightline_status sightline_source_remove(sightline_world *world, sightline_source source)
{
    SL_TRY(sl_world_require_not_stepping(world));
    SL_TRY(sl_handles_require(&world->handles, source.bits, SL_SLOT_SOURCE));
    SL_TRY(reserve_commands(world, world->queue.lanes, 1, sizeof(sl_command)));
    sl_handles_set_kind(&world->handles, sl_handle_slot(source.bits), SL_SLOT_REMOVED);
    sl_lane_push(world->queue.lanes, SL_COMMAND_REMOVE, source.bits);
    return SIGHTLINE_OK;
}
