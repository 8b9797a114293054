/* Turns the commands of a random game into calls of the library. */
#include "cli/random_game/runner.h"

#include "cli/common/array.h"
#include "platform/assert.h"
#include "platform/thread.h"

static sightline_actor actor_handle(const game_runner *runner, const game_command *command)
{
    SL_ASSERT(command->actor < runner->actor_count);
    return runner->actors[command->actor];
}

/* Spawns `count` actors, of which the first has the spawn index `first`. */
static sightline_status spawn_actors(game_runner *runner, uint32_t first,
                                     const sightline_actor_options *options, size_t count)
{
    SL_ASSERT(first == runner->actor_count);
    SL_ASSERT(count == 1 || runner->mode != GAME_SUBMIT_SINGLY);
    sightline_actor *actors =
        array_reserve(runner->actors, &runner->actor_capacity, first + count, sizeof *actors);
    if (actors == NULL) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    runner->actors = actors;
    sightline_status status =
        runner->mode == GAME_SUBMIT_SINGLY
            ? sightline_actor_spawn(runner->world, options, actors + first)
            : sightline_actors_spawn(runner->world, options, count, actors + first);
    runner->actor_count += status == SIGHTLINE_OK ? count : 0;
    return status;
}

/* Moves `count` actors in the lane and the units of the command `first`. */
static sightline_status move_actors(const game_runner *runner, const game_command *first,
                                    const sightline_actor *actors, const sightline_point *positions,
                                    const sightline_cell *cells, size_t count)
{
    sightline_world *world = runner->world;
    uint32_t lane = first->move.lane;
    if (lane != GAME_NO_LANE) {
        return first->move.in_cells
                   ? sightline_lane_move_to_cells(world, lane, actors, cells, count)
                   : sightline_lane_move(world, lane, actors, positions, count);
    }
    if (first->move.in_cells) {
        return sightline_actors_move_to_cells(world, actors, cells, count);
    }
    return runner->mode == GAME_SUBMIT_SINGLY
               ? sightline_actor_move(world, actors[0], positions[0])
               : sightline_actors_move(world, actors, positions, count);
}

static sightline_status add_source(game_runner *runner, const game_command *command)
{
    size_t index = command->add_source.index;
    SL_ASSERT(index == runner->source_count);
    sightline_source *sources =
        array_reserve(runner->sources, &runner->source_capacity, index + 1, sizeof *sources);
    if (sources == NULL) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    runner->sources = sources;
    sources[index] = (sightline_source){0};
    sightline_source_options options = command->add_source.options;
    if (command->actor != GAME_NO_ACTOR) {
        options.follow = actor_handle(runner, command);
    }
    sightline_status status = sightline_source_add(
        runner->world, &options, command->add_source.discards_handle ? NULL : &sources[index]);
    runner->source_count += status == SIGHTLINE_OK;
    return status;
}

static sightline_status remove_source(const game_runner *runner, const game_command *command)
{
    SL_ASSERT(command->remove_source.index < runner->source_count);
    sightline_status status =
        sightline_source_remove(runner->world, runner->sources[command->remove_source.index]);
    bool was_gone = status == SIGHTLINE_ERROR_HANDLE && command->remove_source.may_be_gone;
    return was_gone ? SIGHTLINE_OK : status;
}

static sightline_status explore(const game_runner *runner, const game_command *command)
{
    size_t size = 0;
    uint8_t *bits = game_area_bitmap(command, &size);
    sightline_status status = sightline_team_explore(
        runner->world, command->area.team, command->area.rect, bits, size, command->area.on);
    free(bits);
    return status;
}

static sightline_status apply_command(game_runner *runner, const game_command *command)
{
    sightline_world *world = runner->world;
    bool needs_handle = command->actor != GAME_NO_ACTOR && command->type != GAME_SPAWN;
    sightline_actor actor = needs_handle ? actor_handle(runner, command) : (sightline_actor){0};
    switch (command->type) {
    case GAME_SPAWN: return spawn_actors(runner, command->actor, &command->set.options, 1);
    case GAME_MOVE:
        return move_actors(runner, command, &actor, &command->move.position, &command->move.cell,
                           1);
    case GAME_SET:
        return sightline_actor_set(world, actor, &command->set.options, command->set.fields);
    case GAME_REMOVE: return sightline_actor_remove(world, actor);
    case GAME_REVEAL_ACTOR:
        return sightline_actor_reveal(world, actor, command->reveal.team, command->reveal.frames);
    case GAME_ADD_SOURCE: return add_source(runner, command);
    case GAME_SET_SOURCE:
        return sightline_source_set(world, runner->sources[command->set_source.index],
                                    &command->set_source.options, command->set_source.fields);
    case GAME_OVERRIDE:
        return sightline_actor_override(world, actor, command->override.team,
                                        command->override.value);
    case GAME_GIVE_MAP:
        return sightline_team_give_map(world, command->team.index, command->team.receiver);
    case GAME_EXPLORE: return explore(runner, command);
    case GAME_DROP_GHOSTS:
        return sightline_team_drop_ghosts(world, command->area.team, command->area.rect);
    case GAME_REMOVE_SOURCE: return remove_source(runner, command);
    case GAME_WALL: return sightline_terrain_wall(world, command->edit.rect, command->edit.value);
    case GAME_CLEAR: return sightline_terrain_clear(world, command->edit.rect);
    case GAME_HEIGHT:
        return sightline_terrain_height(world, command->edit.rect, command->edit.value);
    case GAME_BRUSH: return sightline_terrain_brush(world, command->edit.rect, command->edit.value);
    case GAME_SHARE:
        return sightline_team_share(world, command->team.index, command->team.receiver,
                                    command->team.on);
    case GAME_ALLY:
        return sightline_teams_ally(world, command->ally.teams, GAME_ALLIANCE_TEAMS,
                                    command->ally.on);
    case GAME_REVEAL_ALL:
        return sightline_team_reveal_all(world, command->team.index, command->team.on);
    case GAME_EXPLORE_ALL: return sightline_team_explore_all(world, command->team.index);
    case GAME_FORGET: return sightline_team_forget(world, command->team.index);
    case GAME_SET_PACE:
        return sightline_pairs_set_pace(world, command->pace.response, command->pace.budget);
    }
    return SIGHTLINE_ERROR_ARGUMENT;
}

/* Returns whether `next` can be part of a batch call that starts with `first`. */
static bool fits_batch(const game_command *first, const game_command *next)
{
    if (next->type != first->type) {
        return false;
    }
    if (first->type == GAME_MOVE) {
        return next->move.lane == first->move.lane && next->move.in_cells == first->move.in_cells;
    }
    if (first->type == GAME_SET) {
        return next->set.fields == first->set.fields;
    }
    return first->type == GAME_SPAWN || first->type == GAME_REMOVE;
}

/* Returns how many of the first commands fit one batch call, or 0 if the library has none. */
static size_t batch_length(const game_command *commands, size_t count)
{
    size_t length = 0;
    while (length < count && fits_batch(commands, &commands[length])) {
        length++;
    }
    return length;
}

static sightline_status apply_move_batch(const game_runner *runner, const game_command *commands,
                                         size_t count)
{
    sightline_actor *actors = calloc(count, sizeof *actors);
    sightline_point *positions = calloc(count, sizeof *positions);
    sightline_cell *cells = calloc(count, sizeof *cells);
    sightline_status status = SIGHTLINE_ERROR_MEMORY;
    if (actors != NULL && positions != NULL && cells != NULL) {
        for (size_t i = 0; i < count; i++) {
            actors[i] = actor_handle(runner, &commands[i]);
            positions[i] = commands[i].move.position;
            cells[i] = commands[i].move.cell;
        }
        status = move_actors(runner, commands, actors, positions, cells, count);
    }
    free(actors);
    free(positions);
    free(cells);
    return status;
}

static sightline_status apply_batch(game_runner *runner, const game_command *commands, size_t count)
{
    game_command_type type = commands->type;
    if (type == GAME_MOVE) {
        return apply_move_batch(runner, commands, count);
    }
    sightline_actor *actors = calloc(count, sizeof *actors);
    sightline_actor_options *options = calloc(count, sizeof *options);
    sightline_status status = SIGHTLINE_ERROR_MEMORY;
    if (actors != NULL && options != NULL) {
        for (size_t i = 0; i < count; i++) {
            if (type != GAME_SPAWN) {
                actors[i] = actor_handle(runner, &commands[i]);
            }
            if (type != GAME_REMOVE) {
                options[i] = commands[i].set.options;
            }
        }
        if (type == GAME_SPAWN) {
            status = spawn_actors(runner, commands->actor, options, count);
        } else if (type == GAME_SET) {
            status =
                sightline_actors_set(runner->world, actors, options, count, commands->set.fields);
        } else {
            status = sightline_actors_remove(runner->world, actors, count);
        }
    }
    free(actors);
    free(options);
    return status;
}

/* A thread that submits those of `moves` that belong to its lane. It only reads the runner. */
typedef struct lane_thread {
    const game_runner *runner;
    const game_command *moves;
    size_t count;
    uint32_t lane;
    sightline_status status;
    sl_thread thread;
} lane_thread;

static void *fill_lane(void *argument)
{
    lane_thread *self = argument;
    for (size_t i = 0; i < self->count && self->status == SIGHTLINE_OK;) {
        size_t length = batch_length(&self->moves[i], self->count - i);
        SL_ASSERT(length > 0 && game_command_uses_lane(&self->moves[i]));
        if (length > 0 && self->moves[i].move.lane == self->lane) {
            self->status = apply_move_batch(self->runner, &self->moves[i], length);
        }
        i += length;
    }
    return NULL;
}

/* If one lane fails, the caller repeats all of the moves. That does no harm, because the last move
 * of an actor in a lane is the one that counts. */
static sightline_status fill_lanes_in_parallel(const game_runner *runner, const game_command *moves,
                                               size_t count)
{
    lane_thread lanes[GAME_LANES];
    uint32_t started = 0;
    for (; started < GAME_LANES; started++) {
        lanes[started] = (lane_thread){runner, moves, count, started, .status = SIGHTLINE_OK};
        if (!sl_thread_start(&lanes[started].thread, "lane", fill_lane, &lanes[started])) {
            break;
        }
    }
    sightline_status status = started < GAME_LANES ? SIGHTLINE_ERROR_THREAD : SIGHTLINE_OK;
    for (uint32_t i = 0; i < started; i++) {
        sl_thread_join(lanes[i].thread);
        status = status == SIGHTLINE_OK ? lanes[i].status : status;
    }
    return status;
}

/* Applies as many of the first commands as the mode submits together, and sets `*length` to that
 * number. */
static sightline_status apply_group(game_runner *runner, const game_command *commands, size_t count,
                                    size_t *length)
{
    if (runner->mode == GAME_SUBMIT_THREADS && game_command_uses_lane(commands)) {
        *length = 1;
        while (*length < count && game_command_uses_lane(&commands[*length])) {
            ++*length;
        }
        return fill_lanes_in_parallel(runner, commands, *length);
    }
    *length = runner->mode == GAME_SUBMIT_SINGLY ? 0 : batch_length(commands, count);
    if (*length > 0) {
        return apply_batch(runner, commands, *length);
    }
    *length = 1;
    return apply_command(runner, commands);
}

sightline_status game_runner_apply(game_runner *runner, const game_command_list *list, size_t *next)
{
    SL_ASSERT(*next <= list->count && runner->mode < GAME_SUBMIT_MODES);
    while (*next < list->count) {
        size_t length = 0;
        sightline_status status =
            apply_group(runner, &list->items[*next], list->count - *next, &length);
        if (status != SIGHTLINE_OK) {
            return status;
        }
        *next += length;
    }
    return SIGHTLINE_OK;
}

void game_runner_free(game_runner *runner)
{
    free(runner->actors);
    free(runner->sources);
}
