#include "cli/read/command_parser.h"

#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "platform/intrinsics.h"

#include <stdio.h>
#include <string.h>

typedef struct sentence {
    const line_tokens *line;
    const known_names *names;
    input_command *parsed;
    cli_error *error;
} sentence;

static bool whole_at(const sentence *s, size_t index, const char *what, int64_t low, int64_t high,
                     uint32_t *value)
{
    int64_t number = 0;
    bool ok = parse_integer(s->line->values[index], low, high, &number, s->error);
    *value = (uint32_t)number;
    return ok || error_add_context(s->error, "%s", what);
}

static bool team_at(const sentence *s, size_t index, uint32_t *team)
{
    return whole_at(s, index, "team", 0, SIGHTLINE_MAX_TEAMS - 1, team);
}

static bool parse_id(const char *text, uint64_t *id, cli_error *error)
{
    int64_t number = 0;
    bool ok = parse_integer(text, 0, INT64_MAX, &number, error);
    *id = (uint64_t)number;
    return ok || error_add_context(error, "id");
}

static bool take_id(const sentence *s)
{
    return parse_id(s->line->values[0], &s->parsed->id.number, s->error);
}

static bool take_key(const sentence *s, const char *name, const char *text)
{
    int key = actor_key_find(s->names, name);
    if (key < 0) {
        return error_bad_input(s->error, "unknown key '%.60s' for %s", name, s->line->command);
    }
    if (s->parsed->actor.given & OPTION_BIT(key)) {
        return error_bad_input(s->error, "the key '%s' is given twice", name);
    }
    return actor_values_set(&s->parsed->actor, key, text, s->names, s->error) ||
           error_add_context(s->error, "%s", name);
}

static bool take_actor(const sentence *s)
{
    s->parsed->actor = (actor_values){.options = sightline_actor_defaults()};
    if (!take_id(s)) {
        return false;
    }
    for (size_t i = 0; i < s->line->pair_count; i++) {
        if (!take_key(s, s->line->pairs[i].key, s->line->pairs[i].value)) {
            return false;
        }
    }
    return true;
}

static bool take_move(const sentence *s)
{
    return take_actor(s) && take_key(s, "x", s->line->values[1]) &&
           take_key(s, "y", s->line->values[2]);
}

static bool take_id_range(const sentence *s, uint64_t *first, uint64_t *last)
{
    const char *text = s->line->values[0];
    const char *dots = strstr(text, "..");
    if (dots == NULL) {
        return parse_id(text, first, s->error) && parse_id(text, last, s->error);
    }
    char start[64];
    (void)snprintf(start, sizeof start, "%.*s", (int)(dots - text), text);
    if (!parse_id(start, first, s->error) || !parse_id(dots + 2, last, s->error)) {
        return false;
    }
    return (*first <= *last && *last - *first < SIGHTLINE_MAX_ACTORS) ||
           error_bad_input(s->error, "a range ascends, and holds at most %d ids",
                           SIGHTLINE_MAX_ACTORS);
}

static bool take_walk(const sentence *s)
{
    static const option_spec keys[] = {
        {"frames", NULL, NULL, option_parse_integer, OPTION_MEMBER(walk_command, frames), 1,
         MAX_STEPS_PER_LINE},
        {"dx", NULL, NULL, option_parse_real, OPTION_MEMBER(walk_command, displacement.x), 0, 0},
        {"dy", NULL, NULL, option_parse_real, OPTION_MEMBER(walk_command, displacement.y), 0, 0},
        {0}};
    walk_command *walk = &s->parsed->walk;
    uint64_t given = 0;
    *walk = (walk_command){0};
    return take_id_range(s, &s->parsed->id.number, &walk->last_id) &&
           tokens_parse_pairs(s->line, keys, walk, &given, s->error) &&
           tokens_require_keys(s->line, keys, given, OPTION_BIT(0), s->error);
}

/* Any two opposite corners name the rectangle. */
static bool take_rect(const sentence *s)
{
    static const char *const names[] = {"X0", "Y0", "X1", "Y1"};
    uint32_t at[4];
    for (size_t i = 0; i < 4; i++) {
        if (!whole_at(s, i, names[i], 0, SIGHTLINE_MAX_SIDE - 1, &at[i])) {
            return false;
        }
    }
    size_t left = at[0] <= at[2] ? 0 : 2;
    size_t top = at[1] <= at[3] ? 1 : 3;
    s->parsed->edit = (edit_command){
        {(int32_t)at[left], (int32_t)at[top], (int32_t)at[2 - left], (int32_t)at[4 - top]}, 0};
    return true;
}

static bool take_wall(const sentence *s)
{
    static const option_spec keys[] = {{"top", NULL, NULL, option_parse_integer,
                                        OPTION_MEMBER(edit_command, value), 0, UINT16_MAX},
                                       {0}};
    uint64_t given = 0;
    return take_rect(s) && tokens_parse_pairs(s->line, keys, &s->parsed->edit, &given, s->error);
}

static bool take_rect_and_value(const sentence *s)
{
    return take_rect(s) && whole_at(s, 4, s->line->command, 0, UINT16_MAX, &s->parsed->edit.value);
}

#define SOURCE(member) OPTION_MEMBER(source_command, options.member)

/* `reveal` takes the keys up to the leader. */
enum { AT_TEAM, AT_X, AT_Y, AT_RADIUS, AT_FRAMES, AT_LEADER, AT_EYE, AT_FACING, AT_FLYING };

static const option_spec source_keys[] = {
    {"team", NULL, NULL, option_parse_integer, SOURCE(team), 0, SIGHTLINE_MAX_TEAMS - 1},
    {"x", NULL, NULL, option_parse_real, SOURCE(position.x), 0, 0},
    {"y", NULL, NULL, option_parse_real, SOURCE(position.y), 0, 0},
    {"radius", NULL, NULL, option_parse_distance, SOURCE(radius), 0, 0},
    {"frames", NULL, NULL, option_parse_integer, SOURCE(frames), 1, INT32_MAX},
    {"follow", NULL, NULL, option_parse_integer, OPTION_MEMBER(source_command, parent_id), 0,
     INT64_MAX},
    {"eye", NULL, NULL, option_parse_integer, SOURCE(eye), 0, UINT16_MAX},
    {"facing", NULL, NULL, option_parse_facing, SOURCE(facing), 0, 0},
    {"flying", NULL, NULL, option_parse_bool, SOURCE(flying), 0, 0},
    {"cone", NULL, NULL, option_parse_integer, SOURCE(cone), 1, 360},
    {"inner-radius", NULL, NULL, option_parse_distance, SOURCE(inner_radius), 0, 0},
    {0}};

/* A source has either a place or an actor. */
static bool take_place(const sentence *s, const option_spec *keys, uint64_t given,
                       uint64_t of_place)
{
    s->parsed->source.has_parent = (given & OPTION_BIT(AT_LEADER)) != 0;
    if (!s->parsed->source.has_parent) {
        return tokens_require_keys(s->line, keys, given,
                                   OPTION_BIT(AT_TEAM) | OPTION_BIT(AT_X) | OPTION_BIT(AT_Y),
                                   s->error);
    }
    uint64_t extra = given & of_place;
    return extra == 0 ||
           error_bad_input(s->error, "%s= does not go with %s=", keys[sl_lowest_bit(extra)].name,
                           keys[AT_LEADER].name);
}

static bool take_reveal(const sentence *s)
{
    option_spec keys[AT_LEADER + 2] = {0};
    memcpy(keys, source_keys, (AT_LEADER + 1) * sizeof *keys);
    keys[AT_LEADER].name = "actor";
    source_command *source = &s->parsed->source;
    *source = (source_command){.options = sightline_source_defaults()};
    source->options.flying = true;
    uint64_t given = 0;
    if (!tokens_parse_pairs(s->line, keys, source, &given, s->error) ||
        !take_place(s, keys, given, OPTION_BIT(AT_X) | OPTION_BIT(AT_Y) | OPTION_BIT(AT_RADIUS))) {
        return false;
    }
    if (source->has_parent) {
        s->parsed->kind = INPUT_REVEAL_ACTOR;
    }
    uint64_t needed = OPTION_BIT(AT_TEAM) | OPTION_BIT(AT_FRAMES) |
                      (source->has_parent ? 0 : OPTION_BIT(AT_RADIUS));
    return tokens_require_keys(s->line, keys, given, needed, s->error);
}

static bool take_source(const sentence *s)
{
    const option_spec *keys = source_keys;
    int sense = known_names_find_sense(s->names, s->line->values[1]);
    if (sense < 0) {
        return error_bad_input(s->error, "unknown sense '%.60s'", s->line->values[1]);
    }
    source_command *source = &s->parsed->source;
    *source = (source_command){.options = sightline_source_defaults()};
    source->options.sense = (uint32_t)sense;
    uint64_t given = 0;
    uint64_t of_place = OPTION_BIT(AT_X) | OPTION_BIT(AT_Y) | OPTION_BIT(AT_EYE) |
                        OPTION_BIT(AT_FACING) | OPTION_BIT(AT_FLYING);
    return take_id(s) && tokens_parse_pairs(s->line, keys, source, &given, s->error) &&
           take_place(s, keys, given, of_place) &&
           tokens_require_keys(s->line, keys, given, OPTION_BIT(AT_RADIUS), s->error);
}

static bool take_team(const sentence *s)
{
    s->parsed->teams.other = 0;
    return team_at(s, 0, &s->parsed->teams.team);
}

static bool take_team_switch(const sentence *s)
{
    const char *last = s->line->values[s->line->value_count - 1];
    return take_team(s) && option_parse_bool(NULL, last, &s->parsed->teams.on, s->error);
}

static bool take_share(const sentence *s)
{
    return take_team_switch(s) && team_at(s, 1, &s->parsed->teams.other);
}

static bool take_step(const sentence *s)
{
    s->parsed->step.count = 1;
    s->parsed->step.frame = 0;
    return s->line->value_count == 0 ||
           whole_at(s, 0, "step", 1, MAX_STEPS_PER_LINE, &s->parsed->step.count);
}

static const struct {
    const char *command;
    input_command_kind kind;
    size_t values;
    const char *form;
    bool (*take)(const sentence *s);
} rules[] = {
    {"move", INPUT_SET, 3, "move ID X Y", take_move},
    {"step", INPUT_STEP, 1, "step [COUNT]", take_step},
    {"spawn", INPUT_SPAWN, 1, "spawn ID team=T x=X y=Y [KEY=VALUE ...]", take_actor},
    {"set", INPUT_SET, 1, "set ID KEY=VALUE ...", take_actor},
    {"remove", INPUT_REMOVE, 1, "remove ID", take_id},
    {"walk", INPUT_WALK, 1, "walk ID[..ID] dx=X dy=Y frames=N", take_walk},
    {"wall", INPUT_WALL, 4, "wall X0 Y0 X1 Y1 [top=N]", take_wall},
    {"clear", INPUT_CLEAR, 4, "clear X0 Y0 X1 Y1", take_rect},
    {"height", INPUT_HEIGHT, 5, "height X0 Y0 X1 Y1 HEIGHT", take_rect_and_value},
    {"brush", INPUT_BRUSH, 5, "brush X0 Y0 X1 Y1 REGION", take_rect_and_value},
    {"source", INPUT_SOURCE, 2, "source ID SENSE radius=R [KEY=VALUE ...]", take_source},
    {"remove-source", INPUT_REMOVE_SOURCE, 1, "remove-source ID", take_id},
    {"reveal", INPUT_REVEAL, 0, "reveal team=T x=X y=Y radius=R frames=N", take_reveal},
    {"share", INPUT_SHARE, 3, "share FROM TO on|off", take_share},
    {"reveal-all", INPUT_REVEAL_ALL, 2, "reveal-all TEAM on|off", take_team_switch},
    {"explore-all", INPUT_EXPLORE_ALL, 1, "explore-all TEAM", take_team},
    {"forget", INPUT_FORGET, 1, "forget TEAM", take_team},
    {"refresh", INPUT_REFRESH, 0, "refresh", NULL},
};

bool parse_command(const line_tokens *line, const known_names *names, input_command *parsed,
                   cli_error *error)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!names_match(rules[i].command, line->command)) {
            continue;
        }
        bool bare_step = rules[i].kind == INPUT_STEP && line->value_count == 0;
        parsed->kind = rules[i].kind;
        parsed->id = (label){0};
        return tokens_check_form(line, bare_step ? 0 : rules[i].values, rules[i].form, error) &&
               (rules[i].take == NULL || rules[i].take(&(sentence){line, names, parsed, error}));
    }
    return error_bad_input(error, "unknown command '%.60s'", line->command);
}
