#include "cli/playback/attachment.h"

#include "cli/common/array.h"
#include "cli/run/bytes.h"

#include <string.h>

static const char MARK[] = "sightline run";

enum { FORMAT = 1 };

typedef enum member_form { VACANT, GONE, NUMBERED, NAMED } member_form;

typedef char name_text[MAX_NAME_BYTES + 1];

static void put_point(FILE *out, sightline_point point)
{
    bytes_put_real(out, point.x);
    bytes_put_real(out, point.y);
}

static sightline_point get_point(bytes *in)
{
    double x = bytes_real(in);
    return (sightline_point){x, bytes_real(in)};
}

static void put_names(FILE *out, const name_text *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bytes_put_text(out, names[i]);
    }
}

static void get_names(bytes *in, name_text *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = bytes_text(in, MAX_NAME_BYTES);
        memcpy(names[i], name, strlen(name) + 1);
    }
}

static void put_trace(FILE *out, const game_state *game)
{
    const trace *file = game->trace;
    bytes_put_number(out, (uint64_t)game->frame);
    bytes_put_number(out, game->teams);
    bytes_put_number(out, file->team_count);
    put_names(out, file->team_names, file->team_count);
    bytes_put_text(out, file->options.neutral != NULL ? file->options.neutral : "");
    bytes_put_real(out, file->options.defaults.sight);
    bytes_put_number(out, file->options.defaults.eye);
    bytes_put_number(out, file->options.snapshots);
    put_point(out, file->options.origin);
    bytes_put_number(out, file->options.flip_y);
    bytes_put_number(out, (uint8_t)file->numbers.delimiter);
    bytes_put_number(out, (uint8_t)file->numbers.mark);
    bytes_put_number(out, file->numbers.stated);
}

static void get_trace(bytes *in, game_state *game)
{
    trace_past *file = &game->past->trace;
    file->has_frame = game->frame > 0;
    file->frame = game->frame = (int64_t)bytes_number(in, UINT64_MAX);
    game->teams = (uint32_t)bytes_number(in, game->teams);
    file->team_count = (uint32_t)bytes_number(in, game->teams);
    get_names(in, file->team_names, file->team_count);

    file->options = trace_defaults();
    const char *neutral = bytes_text(in, SIZE_MAX);
    file->options.neutral = *neutral != '\0' ? neutral : NULL;
    file->options.defaults.sight = bytes_real(in);
    file->options.defaults.eye = (uint32_t)bytes_number(in, UINT16_MAX);
    file->options.snapshots = bytes_number(in, 1);
    file->options.origin = get_point(in);
    file->options.flip_y = bytes_number(in, 1);
    file->numbers.delimiter = (char)bytes_number(in, INT8_MAX);
    char mark = file->numbers.mark = (char)bytes_number(in, INT8_MAX);
    file->numbers.stated = bytes_number(in, mark != 0);
    bytes_expect(in,
                 file->options.defaults.sight >= 0 && (mark == 0 || mark == '.' || mark == ','));
}

static void put_scenario(FILE *out, const game_state *game)
{
    put_names(out, game->names->senses, SIGHTLINE_MAX_SENSES);
    put_names(out, game->names->kinds, KIND_COUNT);
    for (uint32_t team = 0; team < game->teams; team++) {
        bytes_put_number(out, game->sees_all[team]);
        for (uint32_t word = 0; 64 * word < game->teams; word++) {
            bytes_put_number(out, game->shares_with[team].words[word]);
        }
    }
}

static void get_scenario(bytes *in, game_state *game)
{
    get_names(in, game->past->names.senses, SIGHTLINE_MAX_SENSES);
    get_names(in, game->past->names.kinds, KIND_COUNT);
    for (uint32_t team = 0; team < game->teams; team++) {
        game->sees_all[team] = bytes_number(in, 1);
        for (uint32_t word = 0; 64 * word < game->teams; word++) {
            uint32_t rest = game->teams - 64 * word;
            game->shares_with[team].words[word] =
                bytes_number(in, rest < 64 ? (UINT64_C(1) << rest) - 1 : UINT64_MAX);
        }
    }
}

static void put_belongings(FILE *out, const belongings *extra)
{
    for (uint32_t sense = 0; extra != NULL && sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (extra->ranges[sense] > 0) {
            bytes_put_number(out, sense + 1);
            bytes_put_real(out, extra->ranges[sense]);
            bytes_put_number(out, extra->sources[sense].bits);
        }
    }
    bytes_put_number(out, 0);
}

/* This and the like return false if memory runs out. */
static bool get_belongings(bytes *in, member *owner)
{
    for (uint64_t sense; (sense = bytes_number(in, SIGHTLINE_MAX_SENSES)) != 0;) {
        if (owner->extra == NULL) {
            owner->extra = calloc(1, sizeof *owner->extra);
        }
        if (owner->extra == NULL) {
            return false;
        }
        owner->extra->ranges[sense - 1] = bytes_real(in);
        owner->extra->sources[sense - 1].bits = bytes_number(in, UINT64_MAX);
        bytes_expect(in, owner->extra->ranges[sense - 1] > 0);
    }
    return true;
}

static void put_member(FILE *out, const member *each)
{
    if (each->name != NULL) {
        bytes_put_number(out, each->alive ? NAMED : GONE);
        bytes_put_text(out, each->name);
    } else if (each->alive) {
        bytes_put_number(out, NUMBERED);
        bytes_put_number(out, each->id);
    } else {
        bytes_put_number(out, VACANT);
    }
    if (each->alive) {
        bytes_put_number(out, each->actor.bits);
        put_point(out, each->position);
        put_belongings(out, each->extra);
    }
}

static bool get_member(bytes *in, roster *all, bool of_trace)
{
    member_form form = (member_form)bytes_number(in, NAMED);
    label id = {0};
    if (form == NAMED || form == GONE) {
        id.name = bytes_text(in, MAX_NAME_BYTES);
        bytes_expect(in, of_trace && *id.name != '\0');
    } else if (form == NUMBERED) {
        id.number = bytes_number(in, INT64_MAX);
    }
    if (form == VACANT || form == GONE) {
        return roster_append_gone(all, id.name);
    }
    if (!bytes_expect(in, id_map_find(all, id) == NULL)) {
        return true;
    }
    member *added = roster_add(all, id);
    if (added == NULL) {
        return false;
    }
    added->actor.bits = bytes_number(in, UINT64_MAX);
    added->position = get_point(in);
    return get_belongings(in, added);
}

/* A named member's place is its id in the world, so the places are kept, and the order in which
 * the vacant ones will be filled. */
static void put_roster(FILE *out, const roster *all)
{
    bytes_put_number(out, all->count);
    for (size_t i = 0; i < all->count; i++) {
        put_member(out, &all->members[i]);
    }
    for (uint32_t at = all->vacant; at != 0; at = all->members[at - 1].next) {
        bytes_put_number(out, at);
    }
    bytes_put_number(out, 0);
}

static bool get_roster(bytes *in, roster *all, bool of_trace)
{
    for (uint64_t count = bytes_number(in, INT32_MAX); count > 0 && !in->damaged; count--) {
        if (!get_member(in, all, of_trace)) {
            return false;
        }
    }
    uint32_t *link = &all->vacant;
    for (uint32_t at; (at = (uint32_t)bytes_number(in, all->count)) != 0;) {
        member *each = &all->members[at - 1];
        bool linked = each->next != 0 || link == &each->next;
        if (bytes_expect(in, !each->alive && each->name == NULL && !linked)) {
            *link = at;
            link = &each->next;
        }
    }
    return true;
}

static void put_walks(FILE *out, const game_state *game)
{
    for (size_t i = 0; i < game->walk_count; i++) {
        const walk *route = &game->walks[i];
        bytes_put_number(out, route->member + 1);
        bytes_put_number(out, route->frames);
        bytes_put_number(out, route->done);
        put_point(out, route->from);
        put_point(out, route->by);
    }
    bytes_put_number(out, 0);
}

static bool get_walks(bytes *in, game_state *game)
{
    for (uint32_t at; (at = (uint32_t)bytes_number(in, game->actors.count)) != 0;) {
        walk route = {.member = at - 1, .frames = (uint32_t)bytes_number(in, MAX_STEPS_A_LINE)};
        route.done = (uint32_t)bytes_number(in, MAX_STEPS_A_LINE);
        route.from = get_point(in);
        route.by = get_point(in);
        member *actor = &game->actors.members[route.member];
        bytes_expect(in, actor->alive && actor->walk == 0 && route.done < route.frames);

        walk *walks =
            array_reserve(game->walks, &game->walk_capacity, game->walk_count + 1, sizeof *walks);
        if (walks == NULL) {
            return false;
        }
        game->walks = walks;
        walks[game->walk_count++] = route;
        actor->walk = (uint32_t)game->walk_count;
    }
    return true;
}

void attachment_write(const game_state *game, FILE *out)
{
    bytes_put_text(out, MARK);
    bytes_put_number(out, FORMAT);
    bytes_put_number(out, game->trace != NULL);
    if (game->trace != NULL) {
        put_trace(out, game);
    } else {
        put_scenario(out, game);
    }
    put_roster(out, &game->actors);
    put_roster(out, &game->sources);
    put_walks(out, game);
}

/* The ids of the living differ, so if each has its actor and the counts agree, none is left out. */
static bool has_the_worlds_actors(const game_state *game)
{
    for (size_t i = 0; i < game->actors.count; i++) {
        const member *each = &game->actors.members[i];
        sightline_actor_options options = sightline_actor_defaults();
        if (each->alive &&
            (sightline_actor_get(game->world, each->actor, &options) != SIGHTLINE_OK ||
             options.id != each->id)) {
            return false;
        }
    }
    size_t count = 0;
    (void)sightline_world_actors(game->world, NULL, 0, &count);
    return count == game->actors.alive;
}

static bool hold_names_of_ghosts(game_state *game, uint32_t team)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    for (size_t i = 0; i < count; i++) {
        uint64_t place = ghosts[i].id & ~NAMED_ID;
        if (place != ghosts[i].id &&
            (place >= game->actors.count || game->actors.members[place].name == NULL)) {
            return false;
        }
        roster_hold(&game->actors, ghosts[i].id);
    }
    return true;
}

bool attachment_read(game_state *game, const void *attachment, size_t size, problem *why)
{
    if (size < sizeof MARK || memcmp(attachment, MARK, sizeof MARK) != 0) {
        return problem_input(why, "another program saved this world, so it has no ids to go on by");
    }
    bytes in = {(const uint8_t *)attachment + sizeof MARK, size - sizeof MARK, false};
    uint64_t format = bytes_number(&in, UINT64_MAX);
    if (format > FORMAT) {
        return problem_input(why, "the save is of a newer format: it needs a newer sightline");
    }
    uint32_t teams = game->teams = game->past->settings.world.teams;
    game->frame = (int64_t)sightline_world_frame(game->world);
    bool of_trace = game->past->of_trace = bytes_number(&in, 1);
    if (of_trace) {
        get_trace(&in, game);
    } else {
        get_scenario(&in, game);
    }
    if (!get_roster(&in, &game->actors, of_trace) || !get_roster(&in, &game->sources, false) ||
        !get_walks(&in, game)) {
        return problem_memory(why);
    }
    bool sound = bytes_expect(&in, format > 0 && in.left == 0) && has_the_worlds_actors(game);
    for (uint32_t team = 0; sound && team < teams; team++) {
        sound = hold_names_of_ghosts(game, team);
    }
    return sound || problem_input(why, "the save is damaged: its ids do not fit its world");
}
