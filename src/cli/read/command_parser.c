/* The table command_forms, near the end, lists each action of a scenario with the function that
 * parses its arguments. */
#include "cli/read/command_parser.h"

#include "base/integers.h"
#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <stdio.h>
#include <string.h>

/* Each parse function reads `tokens`, and fills in `command` or sets `error`. */
typedef struct parse_context {
    const line_tokens *tokens;
    const known_names *names;
    input_command *command;
    cli_error *error;
} parse_context;

/* Parses the positional value at `index`. An error message calls it `value_name`. */
static bool parse_integer_at(const parse_context *context, size_t index, const char *value_name,
                             int64_t min, int64_t max, uint32_t *value)
{
    SL_ASSERT(index < context->tokens->value_count);
    SL_ASSERT(min >= 0 && max <= UINT32_MAX);
    int64_t number = 0;
    bool ok = parse_integer(context->tokens->values[index], min, max, &number, context->error);
    *value = (uint32_t)number;
    return ok || error_add_context(context->error, "%s", value_name);
}

static bool parse_team_at(const parse_context *context, size_t index, uint32_t *team)
{
    return parse_integer_at(context, index, "team", 0, SIGHTLINE_MAX_TEAMS - 1, team);
}

static bool parse_id(const char *text, uint64_t *id, cli_error *error)
{
    int64_t number = 0;
    bool ok = parse_integer(text, 0, INT64_MAX, &number, error);
    *id = (uint64_t)number;
    return ok || error_add_context(error, "id");
}

static bool parse_command_id(const parse_context *context)
{
    return parse_id(context->tokens->values[0], &context->command->id.number, context->error);
}

static bool parse_actor_key(const parse_context *context, const char *name, const char *text)
{
    int key = actor_key_find(context->names, name);
    if (key < 0) {
        return error_bad_input(context->error, "unknown key '%.60s' for %s", name,
                               context->tokens->command);
    }
    if (context->command->actor.given & OPTION_BIT(key)) {
        return error_bad_input(context->error, "the key '%s' is given twice", name);
    }
    return actor_values_set(&context->command->actor, key, text, context->names, context->error) ||
           error_add_context(context->error, "%s", name);
}

static bool parse_actor(const parse_context *context)
{
    context->command->actor = (actor_values){.options = sightline_actor_defaults()};
    if (!parse_command_id(context)) {
        return false;
    }
    for (size_t i = 0; i < context->tokens->pair_count; i++) {
        if (!parse_actor_key(context, context->tokens->pairs[i].key,
                             context->tokens->pairs[i].value)) {
            return false;
        }
    }
    return true;
}

static bool parse_move(const parse_context *context)
{
    return parse_actor(context) && parse_actor_key(context, "x", context->tokens->values[1]) &&
           parse_actor_key(context, "y", context->tokens->values[2]);
}

/* Parses "ID" or "FIRST..LAST". */
static bool parse_id_range(const parse_context *context, uint64_t *first, uint64_t *last)
{
    const char *text = context->tokens->values[0];
    const char *dots = strstr(text, "..");
    if (dots == NULL) {
        return parse_id(text, first, context->error) && parse_id(text, last, context->error);
    }
    char first_text[64];
    (void)snprintf(first_text, sizeof first_text, "%.*s", (int)(dots - text), text);
    if (!parse_id(first_text, first, context->error) || !parse_id(dots + 2, last, context->error)) {
        return false;
    }
    return (*first <= *last && *last - *first < SIGHTLINE_MAX_ACTORS) ||
           error_bad_input(context->error, "a range ascends, and holds at most %d ids",
                           SIGHTLINE_MAX_ACTORS);
}

static bool parse_walk(const parse_context *context)
{
    static const option_spec keys[] = {
        {"frames", NULL, NULL, option_parse_integer, OPTION_MEMBER(walk_command, frames), 1,
         MAX_STEPS_PER_LINE},
        {"dx", NULL, NULL, option_parse_real, OPTION_MEMBER(walk_command, displacement.x), 0, 0},
        {"dy", NULL, NULL, option_parse_real, OPTION_MEMBER(walk_command, displacement.y), 0, 0},
        {0}};
    enum { WALK_KEY_FRAMES };
    walk_command *walk = &context->command->walk;
    uint64_t given = 0;
    *walk = (walk_command){0};
    return parse_id_range(context, &context->command->id.number, &walk->last_id) &&
           tokens_parse_pairs(context->tokens, keys, walk, &given, context->error) &&
           tokens_require_keys(context->tokens, keys, given, OPTION_BIT(WALK_KEY_FRAMES),
                               context->error);
}

/* Parses four values, from index `first` on, as any two opposite corners of a rectangle. */
static bool parse_rect_at(const parse_context *context, size_t first, sightline_rect *rect)
{
    static const char *const names[] = {"X0", "Y0", "X1", "Y1"};
    uint32_t corners[4];
    for (size_t i = 0; i < 4; i++) {
        if (!parse_integer_at(context, first + i, names[i], 0, SIGHTLINE_MAX_SIDE - 1,
                              &corners[i])) {
            return false;
        }
    }
    *rect = (sightline_rect){
        (int32_t)sl_min_u32(corners[0], corners[2]), (int32_t)sl_min_u32(corners[1], corners[3]),
        (int32_t)sl_max_u32(corners[0], corners[2]), (int32_t)sl_max_u32(corners[1], corners[3])};
    return true;
}

static bool parse_rect(const parse_context *context)
{
    context->command->edit.value = 0;
    return parse_rect_at(context, 0, &context->command->edit.rect);
}

static bool parse_wall(const parse_context *context)
{
    static const option_spec keys[] = {{"top", NULL, NULL, option_parse_integer,
                                        OPTION_MEMBER(edit_command, value), 0, UINT16_MAX},
                                       {0}};
    uint64_t given = 0;
    return parse_rect(context) && tokens_parse_pairs(context->tokens, keys, &context->command->edit,
                                                     &given, context->error);
}

static bool parse_rect_and_value(const parse_context *context)
{
    return parse_rect(context) && parse_integer_at(context, 4, context->tokens->command, 0,
                                                   UINT16_MAX, &context->command->edit.value);
}

#define SOURCE_MEMBER(member) OPTION_MEMBER(source_command, options.member)

/* These constants are the indices of source_keys. */
enum {
    SOURCE_KEY_TEAM,
    SOURCE_KEY_X,
    SOURCE_KEY_Y,
    SOURCE_KEY_RADIUS,
    SOURCE_KEY_FRAMES,
    SOURCE_KEY_PARENT,
    SOURCE_KEY_EYE,
    SOURCE_KEY_FACING,
    SOURCE_KEY_FLYING,
    SOURCE_KEY_CONE,
    SOURCE_KEY_INNER_RADIUS,
    SOURCE_KEY_COUNT
};

static const option_spec source_keys[] = {
    {"team", NULL, NULL, option_parse_integer, SOURCE_MEMBER(team), 0, SIGHTLINE_MAX_TEAMS - 1},
    {"x", NULL, NULL, option_parse_real, SOURCE_MEMBER(position.x), 0, 0},
    {"y", NULL, NULL, option_parse_real, SOURCE_MEMBER(position.y), 0, 0},
    {"radius", NULL, NULL, option_parse_distance, SOURCE_MEMBER(radius), 0, 0},
    {"frames", NULL, NULL, option_parse_integer, SOURCE_MEMBER(frames), 1, INT32_MAX},
    {"follow", NULL, NULL, option_parse_integer, OPTION_MEMBER(source_command, parent_id), 0,
     INT64_MAX},
    {"eye", NULL, NULL, option_parse_integer, SOURCE_MEMBER(eye), 0, UINT16_MAX},
    {"facing", NULL, NULL, option_parse_facing, SOURCE_MEMBER(facing), 0, 0},
    {"flying", NULL, NULL, option_parse_bool, SOURCE_MEMBER(flying), 0, 0},
    {"cone", NULL, NULL, option_parse_integer, SOURCE_MEMBER(cone), 1, 360},
    {"inner-radius", NULL, NULL, option_parse_distance, SOURCE_MEMBER(inner_radius), 0, 0},
    {0}};

/* A source has either a team and a position, or a parent actor that it follows. The options in
 * `position_keys` are refused together with a parent. */
static bool check_position_or_parent(const parse_context *context, const option_spec *keys,
                                     uint64_t given, uint64_t position_keys)
{
    context->command->source.has_parent = (given & OPTION_BIT(SOURCE_KEY_PARENT)) != 0;
    if (!context->command->source.has_parent) {
        return tokens_require_keys(context->tokens, keys, given,
                                   OPTION_BIT(SOURCE_KEY_TEAM) | OPTION_BIT(SOURCE_KEY_X) |
                                       OPTION_BIT(SOURCE_KEY_Y),
                                   context->error);
    }
    uint64_t conflicting = given & position_keys;
    return conflicting == 0 ||
           error_bad_input(context->error,
                           "%s= does not go with %s=", keys[sl_lowest_bit(conflicting)].name,
                           keys[SOURCE_KEY_PARENT].name);
}

/* `reveal` accepts the keys of a source up to the parent, and calls that key "actor". */
static bool parse_reveal(const parse_context *context)
{
    option_spec keys[SOURCE_KEY_PARENT + 2] = {0};
    memcpy(keys, source_keys, (SOURCE_KEY_PARENT + 1) * sizeof *keys);
    keys[SOURCE_KEY_PARENT].name = "actor";
    source_command *source = &context->command->source;
    *source = (source_command){.options = sightline_source_defaults()};
    source->options.flying = true;
    uint64_t given = 0;
    if (!tokens_parse_pairs(context->tokens, keys, source, &given, context->error) ||
        !check_position_or_parent(context, keys, given,
                                  OPTION_BIT(SOURCE_KEY_X) | OPTION_BIT(SOURCE_KEY_Y) |
                                      OPTION_BIT(SOURCE_KEY_RADIUS))) {
        return false;
    }
    if (source->has_parent) {
        context->command->kind = INPUT_REVEAL_ACTOR;
    }
    uint64_t required = OPTION_BIT(SOURCE_KEY_TEAM) | OPTION_BIT(SOURCE_KEY_FRAMES) |
                        (source->has_parent ? 0 : OPTION_BIT(SOURCE_KEY_RADIUS));
    return tokens_require_keys(context->tokens, keys, given, required, context->error);
}

static bool parse_source(const parse_context *context)
{
    const option_spec *keys = source_keys;
    int sense = known_names_find_sense(context->names, context->tokens->values[1]);
    if (sense < 0) {
        return error_bad_input(context->error, "unknown sense '%.60s'", context->tokens->values[1]);
    }
    source_command *source = &context->command->source;
    *source = (source_command){.options = sightline_source_defaults()};
    source->options.sense = (uint32_t)sense;
    uint64_t given = 0;
    uint64_t position_keys = OPTION_BIT(SOURCE_KEY_X) | OPTION_BIT(SOURCE_KEY_Y) |
                             OPTION_BIT(SOURCE_KEY_FACING) | OPTION_BIT(SOURCE_KEY_FLYING);
    if (!parse_command_id(context) ||
        !tokens_parse_pairs(context->tokens, keys, source, &given, context->error)) {
        return false;
    }
    source->options.own_eye = (given & OPTION_BIT(SOURCE_KEY_EYE)) != 0;
    return check_position_or_parent(context, keys, given, position_keys) &&
           tokens_require_keys(context->tokens, keys, given, OPTION_BIT(SOURCE_KEY_RADIUS),
                               context->error);
}

static bool parse_set_source(const parse_context *context)
{
    static const uint32_t field_of_key[SOURCE_KEY_COUNT] = {
        [SOURCE_KEY_TEAM] = SIGHTLINE_SET_TEAM,
        [SOURCE_KEY_X] = SIGHTLINE_SET_POSITION,
        [SOURCE_KEY_Y] = SIGHTLINE_SET_POSITION,
        [SOURCE_KEY_RADIUS] = SIGHTLINE_SET_SIGHT,
        [SOURCE_KEY_EYE] = SIGHTLINE_SET_EYE,
        [SOURCE_KEY_FACING] = SIGHTLINE_SET_FACING,
        [SOURCE_KEY_CONE] = SIGHTLINE_SET_CONE,
        [SOURCE_KEY_INNER_RADIUS] = SIGHTLINE_SET_INNER_SIGHT};
    source_command *source = &context->command->source;
    *source = (source_command){.options = sightline_source_defaults()};
    uint64_t given = 0;
    if (!parse_command_id(context) ||
        !tokens_parse_pairs(context->tokens, source_keys, source, &given, context->error)) {
        return false;
    }
    source->has_x = (given & OPTION_BIT(SOURCE_KEY_X)) != 0;
    source->has_y = (given & OPTION_BIT(SOURCE_KEY_Y)) != 0;
    for (; given != 0; given &= given - 1) {
        uint32_t key = sl_lowest_bit(given);
        if (field_of_key[key] == 0) {
            return error_bad_input(context->error,
                                   "set-source cannot change %s=; give the source again",
                                   source_keys[key].name);
        }
        source->fields |= field_of_key[key];
    }
    return true;
}

static bool parse_override(const parse_context *context)
{
    static const option_spec keys[] = {{"team", NULL, NULL, option_parse_integer,
                                        OPTION_MEMBER(override_command, team), 0,
                                        SIGHTLINE_MAX_TEAMS - 1},
                                       {"actor", NULL, NULL, option_parse_integer,
                                        OPTION_MEMBER(override_command, actor_id), 0, INT64_MAX},
                                       {0}};
    static const option_spec value = {"override",
                                      "auto|show|hide",
                                      NULL,
                                      option_parse_choice,
                                      OPTION_MEMBER(override_command, value),
                                      0,
                                      0};
    override_command *command = &context->command->override;
    uint64_t given = 0;
    return tokens_parse_pairs(context->tokens, keys, command, &given, context->error) &&
           tokens_require_keys(context->tokens, keys, given, OPTION_BIT(0) | OPTION_BIT(1),
                               context->error) &&
           option_set(&value, context->tokens->values[0], command, context->error);
}

static bool parse_team(const parse_context *context)
{
    context->command->teams.other = 0;
    context->command->teams.rect = (sightline_rect){0};
    return parse_team_at(context, 0, &context->command->teams.team);
}

static bool parse_team_and_switch(const parse_context *context)
{
    SL_ASSERT(context->tokens->value_count >= 2);
    const char *last = context->tokens->values[context->tokens->value_count - 1];
    return parse_team(context) &&
           option_parse_bool(NULL, last, &context->command->teams.on, context->error);
}

static bool parse_share(const parse_context *context)
{
    return parse_team_and_switch(context) &&
           parse_team_at(context, 1, &context->command->teams.other);
}

static bool parse_two_teams(const parse_context *context)
{
    return parse_team(context) && parse_team_at(context, 1, &context->command->teams.other);
}

static bool parse_team_and_rect(const parse_context *context)
{
    return parse_team(context) && parse_rect_at(context, 1, &context->command->teams.rect);
}

static bool parse_explore(const parse_context *context)
{
    return parse_team_and_switch(context) &&
           parse_rect_at(context, 1, &context->command->teams.rect);
}

static bool parse_ally(const parse_context *context)
{
    size_t team_count = context->tokens->value_count - 1;
    if (!option_parse_bool(NULL, context->tokens->values[team_count],
                           &context->command->alliance.on, context->error)) {
        return false;
    }
    sightline_team_set *teams = &context->command->alliance.teams;
    *teams = (sightline_team_set){{0}};
    for (size_t i = 0; i < team_count; i++) {
        uint32_t team = 0;
        if (!parse_team_at(context, i, &team)) {
            return false;
        }
        teams->words[team / 64] |= UINT64_C(1) << team % 64;
    }
    return true;
}

static bool parse_step(const parse_context *context)
{
    context->command->step.count = 1;
    context->command->step.frame = 0;
    return context->tokens->value_count == 0 ||
           parse_integer_at(context, 0, "step", 1, MAX_STEPS_PER_LINE,
                            &context->command->step.count);
}

static const struct {
    const char *name;
    input_command_kind kind;
    uint32_t min_values, max_values;
    const char *usage;
    bool (*parse)(const parse_context *context);
} command_forms[] = {
    {"move", INPUT_SET, 3, 3, "move ID X Y", parse_move},
    {"step", INPUT_STEP, 0, 1, "step [COUNT]", parse_step},
    {"spawn", INPUT_SPAWN, 1, 1, "spawn ID team=T x=X y=Y [KEY=VALUE ...]", parse_actor},
    {"set", INPUT_SET, 1, 1, "set ID KEY=VALUE ...", parse_actor},
    {"remove", INPUT_REMOVE, 1, 1, "remove ID", parse_command_id},
    {"walk", INPUT_WALK, 1, 1, "walk ID[..ID] dx=X dy=Y frames=N", parse_walk},
    {"wall", INPUT_WALL, 4, 4, "wall X0 Y0 X1 Y1 [top=N]", parse_wall},
    {"clear", INPUT_CLEAR, 4, 4, "clear X0 Y0 X1 Y1", parse_rect},
    {"height", INPUT_HEIGHT, 5, 5, "height X0 Y0 X1 Y1 HEIGHT", parse_rect_and_value},
    {"brush", INPUT_BRUSH, 5, 5, "brush X0 Y0 X1 Y1 REGION", parse_rect_and_value},
    {"source", INPUT_SOURCE, 2, 2, "source ID SENSE radius=R [KEY=VALUE ...]", parse_source},
    {"set-source", INPUT_SET_SOURCE, 1, 1, "set-source ID KEY=VALUE ...", parse_set_source},
    {"remove-source", INPUT_REMOVE_SOURCE, 1, 1, "remove-source ID", parse_command_id},
    {"reveal", INPUT_REVEAL, 0, 0, "reveal team=T x=X y=Y radius=R frames=N", parse_reveal},
    {"share", INPUT_SHARE, 3, 3, "share FROM TO on|off", parse_share},
    {"ally", INPUT_ALLY, 3, MAX_ARGUMENTS, "ally TEAM TEAM ... on|off", parse_ally},
    {"reveal-all", INPUT_REVEAL_ALL, 2, 2, "reveal-all TEAM on|off", parse_team_and_switch},
    {"explore-all", INPUT_EXPLORE_ALL, 1, 1, "explore-all TEAM", parse_team},
    {"forget", INPUT_FORGET, 1, 1, "forget TEAM", parse_team},
    {"explore", INPUT_EXPLORE, 6, 6, "explore TEAM X0 Y0 X1 Y1 on|off", parse_explore},
    {"drop-ghosts", INPUT_DROP_GHOSTS, 5, 5, "drop-ghosts TEAM X0 Y0 X1 Y1", parse_team_and_rect},
    {"give-map", INPUT_GIVE_MAP, 2, 2, "give-map FROM TO", parse_two_teams},
    {"override", INPUT_OVERRIDE, 1, 1, "override team=T actor=ID show|hide|auto", parse_override},
    {"refresh", INPUT_REFRESH, 0, 0, "refresh", NULL},
};

bool parse_command(const line_tokens *tokens, const known_names *names, input_command *command,
                   cli_error *error)
{
    SL_ASSERT(tokens->command != NULL);
    for (size_t i = 0; i < COUNT_OF(command_forms); i++) {
        if (!names_match(command_forms[i].name, tokens->command)) {
            continue;
        }
        uint32_t expected =
            sl_min_u32(sl_max_u32((uint32_t)tokens->value_count, command_forms[i].min_values),
                       command_forms[i].max_values);
        command->kind = command_forms[i].kind;
        command->id = (label){0};
        return tokens_check_form(tokens, expected, command_forms[i].usage, error) &&
               (command_forms[i].parse == NULL ||
                command_forms[i].parse(&(parse_context){tokens, names, command, error}));
    }
    return error_bad_input(error, "unknown command '%.60s'", tokens->command);
}
