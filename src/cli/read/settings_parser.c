/* Most settings of a scenario are parsed through settings_table, as the flags are. The lines
 * `pairs`, `kind` and `sense` have their own syntax. */
#include "cli/read/settings_parser.h"

#include "cli/read/text_decoder.h"
#include "platform/assert.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void settings_parser_init(settings_parser *parser, const char *file)
{
    *parser = (settings_parser){.settings = settings_defaults(), .file = file};
    known_names_init(&parser->names);
}

void settings_parser_free(settings_parser *parser)
{
    free(parser->paths[SETTING_MAP]);
    free(parser->paths[SETTING_HEIGHTMAP]);
}

/* Returns the SETTING_ index of a command word, or -1. The settings up to SETTING_TEAMS have the
 * same names in a scenario as on the command line. */
static int find_table_setting(const char *command)
{
    int index = option_find(settings_table, command);
    return index <= SETTING_TEAMS ? index : -1;
}

bool is_setting(const char *command)
{
    return find_table_setting(command) >= 0 || names_match(command, "pairs") ||
           names_match(command, "sense") || names_match(command, "kind");
}

bool is_terrain_setting(const char *command)
{
    int index = find_table_setting(command);
    return index >= 0 && (OPTION_BIT(index) & TERRAIN_SETTINGS) != 0;
}

/* Sets the map or the heightmap. The path may use backslashes, and is relative to the scenario's
 * folder. */
static bool parse_path(settings_parser *parser, int index, char *path, cli_error *error)
{
    SL_ASSERT(index == SETTING_MAP || index == SETTING_HEIGHTMAP);
    SL_ASSERT(parser->paths[index] == NULL);
    if (*path == '\0') {
        return error_bad_input(error, "expected: %s FILE", settings_table[index].name);
    }
    for (char *c = strchr(path, '\\'); c != NULL; c = strchr(c, '\\')) {
        *c = '/';
    }
    const char *slash = strrchr(parser->file, '/');
    int folder_length = path[0] == '/' || slash == NULL ? 0 : (int)(slash + 1 - parser->file);
    char *joined = NULL;
    if (asprintf(&joined, "%.*s%s", folder_length, parser->file, path) < 0) {
        return error_out_of_memory(error);
    }
    parser->paths[index] = joined;
    return option_set(&settings_table[index], joined, &parser->settings, error);
}

/* Returns the character with which a flag joins the two numbers of this setting, if the line gives
 * them as two values. Otherwise returns 0. */
static char joiner_of(int index, const line_tokens *tokens)
{
    const char *joiners = index == SETTING_GRID ? "xX" : index == SETTING_ORIGIN ? "," : "";
    bool is_joined = tokens->value_count == 1 && strpbrk(tokens->values[0], joiners) != NULL;
    return is_joined ? '\0' : joiners[0];
}

/* Parses a setting that has one value. The grid and the origin may also be written as two. */
static bool parse_table_setting(settings_parser *parser, int index, const line_tokens *tokens,
                                cli_error *error)
{
    const option_spec *setting = &settings_table[index];
    char joiner = joiner_of(index, tokens);
    char usage[80];
    (void)snprintf(usage, sizeof usage, "%s %s", setting->name,
                   joiner == 0             ? setting->value_syntax
                   : index == SETTING_GRID ? "W H"
                                           : "X Y");
    if (!tokens_check_form(tokens, joiner != 0 ? 2 : 1, usage, error)) {
        return false;
    }
    char *joined = NULL;
    if (joiner != 0 &&
        asprintf(&joined, "%s%c%s", tokens->values[0], joiner, tokens->values[1]) < 0) {
        return error_out_of_memory(error);
    }
    bool ok =
        option_set(setting, joined != NULL ? joined : tokens->values[0], &parser->settings, error);
    free(joined);
    return ok || error_add_context(error, "%s", setting->name);
}

/* Parses the keys of a `pairs` line. They are the settings from SETTING_RESPONSE on, under shorter
 * names. `*given` receives a mask of SETTING_ indices. */
static bool parse_pair_keys(const line_tokens *tokens, world_settings *settings, uint64_t *given,
                            cli_error *error)
{
    static const char *const names[] = {"response", "budget", "range", "who", "rules"};
    enum { COUNT = sizeof names / sizeof *names };
    option_spec keys[COUNT + 1] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = settings_table[SETTING_RESPONSE + i];
        keys[i].name = names[i];
    }
    if (!tokens_check_form(
            tokens, 0, "pairs [response=K] [range=sight|all] [who=all|enemies|watchers]", error) ||
        !tokens_parse_pairs(tokens, keys, settings, given, error)) {
        return false;
    }
    *given <<= SETTING_RESPONSE;
    return (*given & PACE_SETTINGS) != PACE_SETTINGS ||
           error_bad_input(error, "give either response= or budget=");
}

static bool parse_pairs_setting(settings_parser *parser, const line_tokens *tokens,
                                cli_error *error)
{
    world_settings pairs = settings_defaults();
    if (!parse_pair_keys(tokens, &pairs, &pairs.given, error)) {
        return false;
    }
    /* A `pairs` line without keys turns the matrix on with the default response. */
    if (pairs.given == 0) {
        pairs.given = OPTION_BIT(SETTING_RESPONSE);
    }
    settings_override(&parser->settings, &pairs);
    return true;
}

bool parse_pace(const line_tokens *tokens, input_command *command, cli_error *error)
{
    world_settings pace = settings_defaults();
    if (!parse_pair_keys(tokens, &pace, &pace.given, error)) {
        return false;
    }
    if (pace.given == 0 || (pace.given & ~PACE_SETTINGS) != 0) {
        return error_bad_input(error, "once play has begun, pairs takes only response= or budget=");
    }
    command->kind = INPUT_PACE;
    command->pace.response = pace.pairs.response;
    command->pace.budget = pace.pairs.budget;
    return true;
}

/* Checks a new name of a sense or a kind, and stores it in the first unused entry. */
static bool add_name(char names[][MAX_NAME_BYTES + 1], int count, const char *name,
                     cli_error *error)
{
    if (!check_name(name, error)) {
        return false;
    }
    if (!isalpha((unsigned char)name[0]) || strpbrk(name, "+,") != NULL ||
        names_match(name, "all") || names_match(name, "none")) {
        return error_bad_input(error,
                               "'%s' cannot be a name: start with a letter, leave out '+' and "
                               "',', and avoid 'all' and 'none'",
                               name);
    }
    for (int i = 0; i < count; i++) {
        if (names[i][0] == '\0') {
            memcpy(names[i], name, strlen(name) + 1);
            return true;
        }
    }
    return error_bad_input(error, "no room for '%s': the limit is %d, the built-in ones included",
                           name, count);
}

static bool parse_kind(settings_parser *parser, const line_tokens *tokens, cli_error *error)
{
    if (!tokens_check_form(tokens, 1, "kind NAME", error)) {
        return false;
    }
    return known_names_find_kind(&parser->names, tokens->values[0]) >= 0 ||
           add_name(parser->names.kinds, KIND_COUNT, tokens->values[0], error);
}

/* Adds a sense that sees every kind with the world's model, until its keys say otherwise. */
static bool add_sense(settings_parser *parser, const char *name, cli_error *error)
{
    int key = actor_key_find(&parser->names, name);
    if (key >= 0 && key < KEY_BLOCK_TOP) {
        return error_bad_input(error, "'%s' is a key of spawn, so it cannot name a sense", name);
    }
    if (!add_name(parser->names.senses, SIGHTLINE_MAX_SENSES, name, error)) {
        return false;
    }
    parser->settings.world.senses[known_names_find_sense(&parser->names, name)] =
        (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                          .model = SIGHTLINE_MODEL_OF_WORLD,
                          .finds = SIGHTLINE_KIND_ALL};
    return true;
}

/* The keys of a `sense` line are parsed into this struct, since kinds and senses need their names.
 */
typedef struct sense_values {
    sightline_sense sense;
    kind_set finds;
    sense_set jams;
} sense_values;

static bool parse_sense(settings_parser *parser, const line_tokens *tokens, cli_error *error)
{
    static const option_spec keys[] = {
        {"finds", NULL, NULL, option_parse_kinds, OPTION_MEMBER(sense_values, finds), 0, 0},
        {"target-height", NULL, NULL, option_parse_integer,
         OPTION_MEMBER(sense_values, sense.target_height), 0, UINT16_MAX},
        {"jams", NULL, NULL, option_parse_senses, OPTION_MEMBER(sense_values, jams), 0, 0},
        {"effect", "see|detect|contact|jam", NULL, option_parse_choice,
         OPTION_MEMBER(sense_values, sense.effect), 0, 0},
        {"model", "open|levels|terrain|range|world", NULL, option_parse_choice,
         OPTION_MEMBER(sense_values, sense.model), 0, 0},
        {"coarseness", NULL, NULL, option_parse_integer,
         OPTION_MEMBER(sense_values, sense.coarseness), 0, SIGHTLINE_MAX_COARSENESS},
        {"with-sight", NULL, NULL, option_parse_bool, OPTION_MEMBER(sense_values, sense.with_sight),
         0, 0},
        {0}};
    enum { SENSE_KEY_FINDS, SENSE_KEY_TARGET_HEIGHT, SENSE_KEY_JAMS };
    if (!tokens_check_form(tokens, 1, "sense NAME [KEY=VALUE ...]", error)) {
        return false;
    }
    const char *name = tokens->values[0];
    if (known_names_find_sense(&parser->names, name) < 0 && !add_sense(parser, name, error)) {
        return false;
    }
    int index = known_names_find_sense(&parser->names, name);
    sightline_sense *sense = &parser->settings.world.senses[index];
    sense_values values = {*sense, {&parser->names, sense->finds}, {&parser->names, sense->jams}};
    uint64_t given = 0;
    if (!tokens_parse_pairs(tokens, keys, &values, &given, error)) {
        return false;
    }
    if (index == SIGHTLINE_SENSE_SIGHT && (given & ~OPTION_BIT(SENSE_KEY_FINDS)) != 0) {
        return error_bad_input(error, "of the sense 'sight', only finds= can be changed");
    }
    *sense = values.sense;
    sense->finds = values.finds.bits;
    sense->jams = values.jams.bits;
    sense->has_target_height |= (given & OPTION_BIT(SENSE_KEY_TARGET_HEIGHT)) != 0;
    return (given & OPTION_BIT(SENSE_KEY_JAMS)) == 0 || sense->effect == SIGHTLINE_EFFECT_JAM ||
           error_bad_input(error, "jams= is only for a sense with effect=jam");
}

bool settings_parser_parse_line(settings_parser *parser, line_tokens *tokens, char *arguments,
                                uint64_t line_number, cli_error *error)
{
    SL_ASSERT(is_setting(tokens->command) && line_number > 0);
    int index = find_table_setting(tokens->command);
    if (index >= 0 && index <= SETTING_HEIGHTMAP) {
        if (parser->lines[index] != 0) {
            return error_bad_input(error, "%s was already given in line %llu", tokens->command,
                                   (unsigned long long)parser->lines[index]);
        }
        parser->lines[index] = line_number;
    }
    if (index >= 0) {
        parser->settings.given |= OPTION_BIT(index);
    }
    if (index == SETTING_MAP || index == SETTING_HEIGHTMAP) {
        return parse_path(parser, index, unquote_path(arguments), error);
    }
    if (!tokenize_arguments(tokens, arguments, error)) {
        return false;
    }
    if (index >= 0) {
        return parse_table_setting(parser, index, tokens, error);
    }
    if (names_match(tokens->command, "pairs")) {
        return parse_pairs_setting(parser, tokens, error);
    }
    return names_match(tokens->command, "kind") ? parse_kind(parser, tokens, error)
                                                : parse_sense(parser, tokens, error);
}
