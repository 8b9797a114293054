#include "cli/playback/actor_commands.h"

#include "cli/common/array.h"
#include "cli/playback/validate.h"
#include "platform/intrinsics.h"

#include <math.h>

static void note_placing(game_state *game, sightline_point given, sightline_point at)
{
    placings *all = &game->placings;
    if (all->count++ == 0) {
        all->least = all->most = given;
    }
    all->least = (sightline_point){fmin(all->least.x, given.x), fmin(all->least.y, given.y)};
    all->most = (sightline_point){fmax(all->most.x, given.x), fmax(all->most.y, given.y)};
    double x = at.x / game->settings.world.cell_size;
    double y = at.y / game->settings.world.cell_size;
    all->off_map +=
        x < -1 || y < -1 || x >= game->terrain.width + 1 || y >= game->terrain.height + 1;
}

/* Mirrors cells, not just the axis: a unit on the line between two cells, as in a game of whole
 * coordinates, would otherwise land a row too far. */
static double flip(const game_state *game, double y)
{
    double size = game->settings.world.cell_size;
    double cells = y / size;
    double row = game->terrain.height - 1 - floor(cells);
    double within = 1 - (cells - floor(cells));
    return (row + fmax(1e-6, fmin(within, 1 - 1e-6))) * size;
}

/* Makes the values' position a whole one in the world's own coordinates. */
static void place(game_state *game, const member *actor, actor_values *values)
{
    sightline_point given = values->options.position;
    sightline_point *at = &values->options.position;
    if (game->trace != NULL) {
        const trace_options *options = &game->trace->options;
        at->x -= options->origin.x;
        at->y -= options->origin.y;
        if (options->flip_y) {
            at->y = flip(game, at->y);
            values->options.facing = (360 - values->options.facing) % 360;
        }
    }
    if (!(values->given & GIVEN(KEY_X))) {
        at->x = actor->position.x;
    }
    if (!(values->given & GIVEN(KEY_Y))) {
        at->y = actor->position.y;
    }
    if ((values->given & KEYS_OF_POSITION) == KEYS_OF_POSITION) {
        note_placing(game, given, *at);
    }
}

static bool check_values(game_state *game, const actor_values *values, problem *why)
{
    const sightline_actor_options *options = &values->options;
    game->any_sight |= options->sight > 0;
    game->any_ghost |= options->ghost;
    return check_team(game, options->team, why) &&
           check_radius(game, "sight", options->sight, why) &&
           check_radius(game, "inner-sight", options->inner_sight, why);
}

/* A radius such as detect= is a source that follows the actor, made anew when it changes. */
static bool set_range(game_state *game, member *actor, uint32_t sense, double radius, problem *why)
{
    if (radius == (actor->extra != NULL ? actor->extra->ranges[sense] : 0)) {
        return true;
    }
    if (!check_radius(game, game->names->senses[sense], radius, why)) {
        return false;
    }
    if (actor->extra == NULL) {
        actor->extra = calloc(1, sizeof *actor->extra);
    }
    if (actor->extra == NULL) {
        return problem_memory(why);
    }

    sightline_source *source = &actor->extra->sources[sense];
    if (actor->extra->ranges[sense] > 0 &&
        !succeeded(sightline_source_remove(game->world, *source), "remove a source", why)) {
        return false;
    }
    actor->extra->ranges[sense] = radius;
    sightline_source_options options = sightline_source_defaults();
    options.sense = sense;
    options.follow = actor->actor;
    options.radius = radius;
    return radius == 0 ||
           succeeded(sightline_source_add(game->world, &options, source), "add a source", why);
}

static bool set_ranges(game_state *game, member *actor, const actor_values *values, problem *why)
{
    for (uint64_t rest = values->given >> KEY_RANGE; rest != 0; rest &= rest - 1) {
        uint32_t sense = sl_lowest_bit(rest);
        if (!set_range(game, actor, sense, values->ranges[sense], why)) {
            return false;
        }
    }
    return true;
}

static void stop_walk(game_state *game, member *actor)
{
    if (actor->walk == 0) {
        return;
    }
    walk *last = &game->walks[--game->walk_count];
    game->walks[actor->walk - 1] = *last;
    game->actors.members[last->member].walk = actor->walk;
    actor->walk = 0;
}

static bool check_complete(const game_state *game, const order *spawn, problem *why)
{
    uint64_t missing = (GIVEN(KEY_TEAM) | KEYS_OF_POSITION) & ~spawn->actor.given;
    if (missing == 0) {
        return true;
    }
    const char *key = actor_key_name(game->names, (int)sl_lowest_bit(missing));
    if (game->trace == NULL) {
        return problem_input(why, "spawn needs %s=", key);
    }
    return problem_input(why, "this row spawns unit %s, so it needs a value for %s",
                         label_format(spawn->id).text, key);
}

static member *add_actor(game_state *game, order *spawn, problem *why)
{
    actor_values *values = &spawn->actor;
    if (!check_complete(game, spawn, why) || !check_values(game, values, why) ||
        !check_room_for_actor(game, why)) {
        return NULL;
    }
    member *actor = roster_add(&game->actors, spawn->id);
    if (actor == NULL) {
        problem_memory(why);
        return NULL;
    }
    place(game, actor, values);
    actor->position = values->options.position;
    values->options.id = actor->id;
    sightline_status status = sightline_actor_spawn(game->world, &values->options, &actor->actor);
    return succeeded(status, "spawn", why) && set_ranges(game, actor, values, why) ? actor : NULL;
}

static bool change_actor(game_state *game, member *actor, actor_values *values, problem *why)
{
    if (!check_values(game, values, why)) {
        return false;
    }
    place(game, actor, values);
    actor->position = values->options.position;
    if (values->given & KEYS_OF_POSITION) {
        stop_walk(game, actor);
    }
    uint32_t fields = actor_values_fields(values);
    return (fields == 0 ||
            succeeded(sightline_actor_set(game->world, actor->actor, &values->options, fields),
                      "change the actor", why)) &&
           set_ranges(game, actor, values, why);
}

static bool remove_actor(game_state *game, member *actor, problem *why)
{
    stop_walk(game, actor);
    game->listed -= actor->listed > game->steps;
    roster_remove(&game->actors, actor);
    return succeeded(sightline_actor_remove(game->world, actor->actor), "remove the actor", why);
}

bool cast_spawn(game_state *game, order *spawn, problem *why)
{
    if (id_map_find(&game->actors, spawn->id) != NULL) {
        return problem_input(why, "id %s is already alive", label_format(spawn->id).text);
    }
    return add_actor(game, spawn, why) != NULL;
}

bool cast_set(game_state *game, order *set, problem *why)
{
    member *actor = find_actor(game, set->id, why);
    return actor != NULL && change_actor(game, actor, &set->actor, why);
}

bool cast_remove(game_state *game, const order *remove, problem *why)
{
    member *actor = find_actor(game, remove->id, why);
    return actor != NULL && remove_actor(game, actor, why);
}

bool cast_take_row(game_state *game, order *row, problem *why)
{
    member *actor = id_map_find(&game->actors, row->id);
    if (actor != NULL && game->trace->header.at[COLUMN_FRAME] < 0) {
        return problem_input(why,
                             "unit %s has a second row, but the header has no column 'frame'; "
                             "if it has another name, give --column frame=NAME",
                             label_format(row->id).text);
    }
    if (row->kind == ORDER_DIE) {
        return actor == NULL
                   ? check_team(game, row->actor.options.team, why)
                   : change_actor(game, actor, &row->actor, why) && remove_actor(game, actor, why);
    }
    if (actor == NULL) {
        actor = add_actor(game, row, why);
    } else if (!change_actor(game, actor, &row->actor, why)) {
        return false;
    }
    if (actor == NULL) {
        return false;
    }
    game->listed += actor->listed <= game->steps;
    actor->listed = game->steps + 1;
    return true;
}

bool cast_remove_unlisted(game_state *game, problem *why)
{
    roster *all = &game->actors;
    bool snapshots = game->trace != NULL && game->trace->options.snapshots;
    for (size_t i = 0; snapshots && i < all->count && all->alive > game->listed; i++) {
        member *actor = &all->members[i];
        if (actor->alive && actor->listed <= game->steps && !remove_actor(game, actor, why)) {
            return false;
        }
    }
    game->listed = 0;
    return true;
}

static bool start_walk(game_state *game, member *actor, const walk_order *route, problem *why)
{
    if (!isfinite(actor->position.x + route->by.x * route->frames) ||
        !isfinite(actor->position.y + route->by.y * route->frames)) {
        return problem_input(why, "the walk is too long for its positions to be finite");
    }
    stop_walk(game, actor);
    walk *walks =
        array_reserve(game->walks, &game->walk_capacity, game->walk_count + 1, sizeof *walks);
    if (walks == NULL) {
        return problem_memory(why);
    }
    game->walks = walks;
    walks[game->walk_count++] = (walk){(uint32_t)(actor - game->actors.members), 0, route->frames,
                                       actor->position, route->by};
    actor->walk = (uint32_t)game->walk_count;
    return true;
}

/* Goes by the ids of the range or by the roster, whichever is shorter. */
bool cast_walk(game_state *game, const order *start, problem *why)
{
    uint64_t first = start->id.number;
    uint64_t ids = start->walk.last_id - first + 1;
    bool by_id = ids < game->actors.count;
    bool any = false;
    for (uint64_t i = 0; i < (by_id ? ids : game->actors.count); i++) {
        member *actor =
            by_id ? id_map_find(&game->actors, (label){first + i, NULL}) : &game->actors.members[i];
        if (actor == NULL || !actor->alive || actor->id - first >= ids) {
            continue;
        }
        any = true;
        if (!start_walk(game, actor, &start->walk, why)) {
            return false;
        }
    }
    return any || find_actor(game, start->id, why) != NULL;
}

bool cast_advance_walks(game_state *game, problem *why)
{
    for (size_t i = game->walk_count; i-- > 0;) {
        walk *route = &game->walks[i];
        member *actor = &game->actors.members[route->member];
        route->done++;
        /* Dividing last leaves no multiply-add for a compiler to fuse on one machine only. */
        actor->position.x = route->from.x + route->by.x * route->done / route->frames;
        actor->position.y = route->from.y + route->by.y * route->done / route->frames;
        if (!succeeded(sightline_actor_move(game->world, actor->actor, actor->position),
                       "move the actor", why)) {
            return false;
        }
        if (route->done == route->frames) {
            stop_walk(game, actor);
        }
    }
    return true;
}
