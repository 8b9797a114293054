#include "cli/playback/actor_commands.h"

#include "cli/playback/plausibility.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <stdlib.h>

/* Mirrors a y coordinate for --flip-y. The result stays inside the mirrored cell. With a simple
 * subtraction, a position on the border of two cells, as in a game with integer coordinates, would
 * land one row too far. */
static double flip_y(const game_state *game, sightline_point position)
{
    const sightline_world_options *world = &game->settings.world;
    double cells = game_point_in_cells(game, position).y;
    double row = game->terrain.height - 1 - floor(cells);
    double fraction = 1 - (cells - floor(cells));
    return (world->origin.y - game->position_shift.y) +
           (row + fmax(1e-6, fmin(fraction, 1 - 1e-6))) * world->cell_size;
}

/* Converts the position in `values` to the world's coordinates. A coordinate that the command
 * leaves out keeps the actor's current value. */
static void resolve_position(game_state *game, const id_entry *actor, actor_values *values)
{
    SL_ASSERT(actor != NULL || (values->given & POSITION_KEYS) == POSITION_KEYS);
    sightline_point in_file = values->options.position;
    sightline_point *position = &values->options.position;
    if (game->trace != NULL) {
        const trace_options *options = &game->trace->options;
        position->x -= game->position_shift.x;
        position->y -= game->position_shift.y;
        if (options->flip_y) {
            position->y = flip_y(game, *position);
            values->options.facing = (360 - values->options.facing) % 360;
        }
    }
    if (actor != NULL && !(values->given & OPTION_BIT(KEY_X))) {
        position->x = actor->position.x;
    }
    if (actor != NULL && !(values->given & OPTION_BIT(KEY_Y))) {
        position->y = actor->position.y;
    }
    if ((values->given & POSITION_KEYS) == POSITION_KEYS) {
        note_position(game, actor, in_file, values);
    }
}

/* Checks the team and the radii, and notes whether the game uses sight or ghosts. */
static bool check_values(game_state *game, const actor_values *values, cli_error *error)
{
    const sightline_actor_options *options = &values->options;
    game->any_sight |= options->sight > 0;
    game->any_ghost |= options->ghost;
    return game_check_team(game, options->team, error) &&
           game_check_radius(game, "sight", options->sight, error) &&
           game_check_radius(game, "inner-sight", options->inner_sight, error);
}

/* A key such as detect= attaches a source to the actor. When the radius changes, the source is
 * removed and added again. */
static bool set_attached_source(game_state *game, id_entry *actor, uint32_t sense, double radius,
                                cli_error *error)
{
    if (radius == (actor->attached != NULL ? actor->attached->radii[sense] : 0)) {
        return true;
    }
    if (!game_check_radius(game, game->names->senses[sense], radius, error)) {
        return false;
    }
    if (actor->attached == NULL) {
        actor->attached = calloc(1, sizeof *actor->attached);
    }
    if (actor->attached == NULL) {
        return error_out_of_memory(error);
    }

    sightline_source *source = &actor->attached->handles[sense];
    if (actor->attached->radii[sense] > 0 &&
        !check_status(sightline_source_remove(game->world, *source), "remove a source", error)) {
        return false;
    }
    actor->attached->radii[sense] = radius;
    sightline_source_options options = sightline_source_defaults();
    options.sense = sense;
    options.follow = actor->actor;
    options.radius = radius;
    return radius == 0 ||
           check_status(sightline_source_add(game->world, &options, source), "add a source", error);
}

static bool set_attached_sources(game_state *game, id_entry *actor, const actor_values *values,
                                 cli_error *error)
{
    for (uint64_t rest = values->given >> KEY_FIRST_SENSE; rest != 0; rest &= rest - 1) {
        uint32_t sense = sl_lowest_bit(rest);
        if (!set_attached_source(game, actor, sense, values->ranges[sense], error)) {
            return false;
        }
    }
    return true;
}

/* Ends the actor's walk, if it has one. The last walk of the array takes its place. */
static void stop_walk(game_state *game, id_entry *actor)
{
    if (actor->scripted_move_number == 0) {
        return;
    }
    SL_ASSERT(game->walks[actor->scripted_move_number - 1].actor == actor);
    walk *last = &game->walks[--game->walk_count];
    game->walks[actor->scripted_move_number - 1] = *last;
    last->actor->scripted_move_number = actor->scripted_move_number;
    actor->scripted_move_number = 0;
}

static bool check_required_keys(const game_state *game, const input_command *spawn,
                                cli_error *error)
{
    uint64_t missing = (OPTION_BIT(KEY_TEAM) | POSITION_KEYS) & ~spawn->actor.given;
    if (missing == 0) {
        return true;
    }
    const char *key = actor_key_name(game->names, (int)sl_lowest_bit(missing));
    if (game->trace == NULL) {
        return error_bad_input(error, "spawn needs %s=", key);
    }
    return error_bad_input(error, "this row spawns unit %s, so it needs a value for %s",
                           label_format(spawn->id).text, key);
}

static bool check_room_for_actor(const game_state *game, cli_error *error)
{
    bool dense = settings_want_pairs(&game->settings) &&
                 game->settings.pairs.range == SIGHTLINE_PAIR_RANGE_ALL;
    size_t limit = dense ? SIGHTLINE_MAX_DENSE_ACTORS : SIGHTLINE_MAX_ACTORS;
    return game->actors.alive_count < limit ||
           error_bad_input(error, "past the limit of %zu actors%s", limit,
                           dense ? " with range=all" : "");
}

static id_entry *add_actor(game_state *game, input_command *spawn, cli_error *error)
{
    actor_values *values = &spawn->actor;
    if (!check_required_keys(game, spawn, error) || !check_values(game, values, error) ||
        !check_room_for_actor(game, error)) {
        return NULL;
    }
    id_entry *actor = id_map_add(&game->actors, spawn->id);
    if (actor == NULL) {
        error_out_of_memory(error);
        return NULL;
    }
    resolve_position(game, NULL, values);
    actor->position = values->options.position;
    values->options.id = actor->world_id;
    sightline_status status = sightline_actor_spawn(game->world, &values->options, &actor->actor);
    bool ok = check_status(status, "spawn", error) &&
              set_attached_sources(game, actor, values, error) &&
              (actor_list_add(&game->spawned, actor->actor) || error_out_of_memory(error));
    return ok ? actor : NULL;
}

static bool change_actor(game_state *game, id_entry *actor, actor_values *values, cli_error *error)
{
    if (!check_values(game, values, error)) {
        return false;
    }
    resolve_position(game, actor, values);
    actor->position = values->options.position;
    if (values->given & POSITION_KEYS) {
        stop_walk(game, actor);
    }
    uint32_t fields = actor_values_field_mask(values);
    if (fields & SIGHTLINE_SET_TEAM && !actor_list_add(&game->given_team, actor->actor)) {
        return error_out_of_memory(error);
    }
    return (fields == 0 ||
            check_status(sightline_actor_set(game->world, actor->actor, &values->options, fields),
                         "change the actor", error)) &&
           set_attached_sources(game, actor, values, error);
}

static bool remove_actor(game_state *game, id_entry *actor, cli_error *error)
{
    stop_walk(game, actor);
    /* An actor that has a row in this frame leaves the count of listed actors. */
    game->listed_count -= actor->listed_step > game->steps;
    id_map_remove(&game->actors, actor);
    return check_status(sightline_actor_remove(game->world, actor->actor), "remove the actor",
                        error);
}

bool apply_spawn(game_state *game, input_command *spawn, cli_error *error)
{
    if (id_map_find(&game->actors, spawn->id) != NULL) {
        return error_bad_input(error, "id %s is already alive", label_format(spawn->id).text);
    }
    return add_actor(game, spawn, error) != NULL;
}

bool apply_set(game_state *game, input_command *set, cli_error *error)
{
    id_entry *actor = game_find_actor(game, set->id, error);
    return actor != NULL && change_actor(game, actor, &set->actor, error);
}

bool apply_remove(game_state *game, const input_command *remove, cli_error *error)
{
    id_entry *actor = game_find_actor(game, remove->id, error);
    return actor != NULL && remove_actor(game, actor, error);
}

/* Applies a row to a living unit. It refuses the row if an earlier one of this frame put the unit
 * in another team and in another place, since the two are then likely to be different units. A unit
 * that is captured changes only its team. */
static bool change_unit(game_state *game, id_entry *unit, input_command *row, cli_error *error)
{
    const sightline_actor_options *values = &row->actor.options;
    sightline_point before = unit->position;
    bool other_team = (row->actor.given & OPTION_BIT(KEY_TEAM)) &&
                      unit->listed_step > game->steps && unit->team_is_listed &&
                      values->team != unit->listed_team;
    if (!change_actor(game, unit, &row->actor, error)) {
        return false;
    }
    bool moved = before.x != unit->position.x || before.y != unit->position.y;
    return !other_team || !moved || game->trace->options.allow_shared_ids ||
           error_bad_input(error,
                           "two rows of this frame put unit %s in different places and in the "
                           "teams %s and %s. If each team counts its own ids, make them unique; if "
                           "it is one unit, give --allow-shared-ids",
                           label_format(row->id).text,
                           label_format(game_team_label(game, unit->listed_team)).text,
                           label_format(game_team_label(game, values->team)).text);
}

static void mark_listed(game_state *game, id_entry *unit, const actor_values *values)
{
    /* Only a unit's first row in a frame is counted. */
    if (unit->listed_step <= game->steps) {
        game->listed_count++;
        unit->listed_step = game->steps + 1;
        unit->team_is_listed = false;
    }
    if (values->given & OPTION_BIT(KEY_TEAM)) {
        unit->team_is_listed = true;
        unit->listed_team = values->options.team;
    }
}

bool apply_trace_row(game_state *game, input_command *row, cli_error *error)
{
    SL_ASSERT(game->trace != NULL);
    SL_ASSERT(row->kind == INPUT_UPDATE || row->kind == INPUT_DIE);
    id_entry *actor = id_map_find_in_any_form(&game->actors, row->id);
    if (actor != NULL && game->trace->header.column_of[COLUMN_FRAME] < 0) {
        return error_bad_input(error,
                               "unit %s has a second row, but the header has no column 'frame'; "
                               "if it has another name, give --column frame=NAME",
                               label_format(row->id).text);
    }
    if (row->kind == INPUT_DIE) {
        return actor == NULL
                   ? game_check_team(game, row->actor.options.team, error)
                   : change_unit(game, actor, row, error) && remove_actor(game, actor, error);
    }
    if (actor == NULL) {
        actor = add_actor(game, row, error);
    } else if (!change_unit(game, actor, row, error)) {
        return false;
    }
    if (actor == NULL) {
        return false;
    }
    mark_listed(game, actor, &row->actor);
    return true;
}

void note_unplayed_row(game_state *game, input_command *row)
{
    if ((row->actor.given & POSITION_KEYS) == POSITION_KEYS) {
        resolve_position(game, id_map_find_in_any_form(&game->actors, row->id), &row->actor);
    }
}

bool remove_unlisted_actors(game_state *game, cli_error *error)
{
    SL_ASSERT(game->listed_count <= game->actors.alive_count);
    id_map *actors = &game->actors;
    bool snapshots = game->trace != NULL && game->trace->options.snapshots;
    for (size_t i = 0; snapshots && i < actors->count && actors->alive_count > game->listed_count;
         i++) {
        id_entry *actor = actors->entries[i];
        if (actor->alive && actor->listed_step <= game->steps &&
            !remove_actor(game, actor, error)) {
            return false;
        }
    }
    game->listed_count = 0;
    return true;
}

static bool start_walk(game_state *game, id_entry *actor, const walk_command *move,
                       cli_error *error)
{
    if (!isfinite(actor->position.x + move->displacement.x * move->frames) ||
        !isfinite(actor->position.y + move->displacement.y * move->frames)) {
        return error_bad_input(error, "the walk is too long for its positions to be finite");
    }
    stop_walk(game, actor);
    walk added = {actor, 0, move->frames, actor->position, move->displacement};
    return game_add_walk(game, added) || error_out_of_memory(error);
}

/* The command names a range of ids. The loop runs over that range or over the id map, whichever is
 * shorter. */
bool apply_walk(game_state *game, const input_command *start, cli_error *error)
{
    uint64_t first = start->id.number;
    uint64_t id_count = start->walk.last_id - first + 1;
    bool by_id = id_count < game->actors.count;
    bool found = false;
    for (uint64_t i = 0; i < (by_id ? id_count : game->actors.count); i++) {
        id_entry *actor =
            by_id ? id_map_find(&game->actors, (label){first + i, NULL}) : game->actors.entries[i];
        if (actor == NULL || !actor->alive || actor->world_id - first >= id_count) {
            continue;
        }
        found = true;
        if (!start_walk(game, actor, &start->walk, error)) {
            return false;
        }
    }
    /* If no actor in the range is alive, this look-up fails and supplies the message. */
    return found || game_find_actor(game, start->id, error) != NULL;
}

bool advance_walks(game_state *game, cli_error *error)
{
    /* The loop runs backwards, because stop_walk moves the last walk into the gap. */
    for (size_t i = game->walk_count; i-- > 0;) {
        walk *move = &game->walks[i];
        id_entry *actor = move->actor;
        move->frames_done++;
        /* The division comes last, so that no compiler can fuse a multiply and an add. A fused
         * operation would round differently from one machine to another. */
        actor->position.x = move->start.x + move->displacement.x * move->frames_done / move->frames;
        actor->position.y = move->start.y + move->displacement.y * move->frames_done / move->frames;
        if (!check_status(sightline_actor_move(game->world, actor->actor, actor->position),
                          "move the actor", error)) {
            return false;
        }
        if (move->frames_done == move->frames) {
            stop_walk(game, actor);
        }
    }
    return true;
}
