#include "cli/read/settings_parser.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void settings_parser_init(settings_parser *self, const char *file)
{
    *self = (settings_parser){.settings = settings_defaults(), .file = file};
    known_names_init(&self->names);
}

void settings_parser_free(settings_parser *self)
{
    free(self->paths[SETTING_MAP]);
    free(self->paths[SETTING_HEIGHTMAP]);
}

/* The settings up to SETTING_TEAMS are commands by the names of their flags. */
static int plain_setting(const char *command)
{
    int index = option_find(settings_table, command);
    return index <= SETTING_TEAMS ? index : -1;
}

bool is_setting(const char *command)
{
    return plain_setting(command) >= 0 || names_match(command, "pairs") ||
           names_match(command, "sense") || names_match(command, "kind");
}

bool is_terrain_setting(const char *command)
{
    int index = plain_setting(command);
    return index >= 0 && (OPTION_BIT(index) & TERRAIN_SETTINGS) != 0;
}

static bool take_path(settings_parser *self, int index, char *path, cli_error *error)
{
    if (*path == '\0') {
        return error_bad_input(error, "expected: %s FILE", settings_table[index].name);
    }
    for (char *c = strchr(path, '\\'); c != NULL; c = strchr(c, '\\')) {
        *c = '/';
    }
    const char *slash = strrchr(self->file, '/');
    int folder = path[0] == '/' || slash == NULL ? 0 : (int)(slash + 1 - self->file);
    char *joined = NULL;
    if (asprintf(&joined, "%.*s%s", folder, self->file, path) < 0) {
        return error_out_of_memory(error);
    }
    self->paths[index] = joined;
    return option_set(&settings_table[index], joined, &self->settings, error);
}

static bool take_value(settings_parser *self, int index, const line_tokens *line, cli_error *error)
{
    const option_spec *setting = &settings_table[index];
    char text[80];
    bool two_sides =
        index == SETTING_GRID && (line->value_count != 1 || strpbrk(line->values[0], "xX") == NULL);
    (void)snprintf(text, sizeof text, "%s %s", setting->name, two_sides ? "W H" : setting->value);
    if (!tokens_check_form(line, two_sides ? 2 : 1, text, error)) {
        return false;
    }
    if (two_sides) {
        (void)snprintf(text, sizeof text, "%.38sx%.38s", line->values[0], line->values[1]);
    }
    return option_set(setting, two_sides ? text : line->values[0], &self->settings, error) ||
           error_add_context(error, "%s", setting->name);
}

/* The keys of `pairs` are the settings from SETTING_RESPONSE on, by shorter names. */
static bool fill_pairs(const line_tokens *line, world_settings *into, uint64_t *given,
                       cli_error *error)
{
    static const char *const names[] = {"response", "budget", "range", "who", "rules"};
    enum { COUNT = sizeof names / sizeof *names };
    option_spec keys[COUNT + 1] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = settings_table[SETTING_RESPONSE + i];
        keys[i].name = names[i];
    }
    if (!tokens_check_form(line, 0, "pairs [response=K] [range=sight|all] [who=all|enemies]",
                           error) ||
        !tokens_parse_pairs(line, keys, into, given, error)) {
        return false;
    }
    *given <<= SETTING_RESPONSE;
    return (*given & PACE_SETTINGS) != PACE_SETTINGS ||
           error_bad_input(error, "give either response= or budget=");
}

static bool take_pairs(settings_parser *self, const line_tokens *line, cli_error *error)
{
    world_settings pairs = settings_defaults();
    if (!fill_pairs(line, &pairs, &pairs.given, error)) {
        return false;
    }
    if (pairs.given == 0) {
        pairs.given = OPTION_BIT(SETTING_RESPONSE);
    }
    settings_override(&self->settings, &pairs);
    return true;
}

bool parse_pace(const line_tokens *line, input_command *parsed, cli_error *error)
{
    world_settings pace = settings_defaults();
    if (!fill_pairs(line, &pace, &pace.given, error)) {
        return false;
    }
    if (pace.given == 0 || (pace.given & ~PACE_SETTINGS) != 0) {
        return error_bad_input(error, "once play has begun, pairs takes only response= or budget=");
    }
    parsed->kind = INPUT_PACE;
    parsed->pace.response = pace.pairs.response;
    parsed->pace.budget = pace.pairs.budget;
    return true;
}

/* Gives the name the first free place in the list. */
static bool add_name(char names[][MAX_NAME_BYTES + 1], int count, const char *name,
                     cli_error *error)
{
    size_t length = strlen(name);
    if (length > MAX_NAME_BYTES) {
        return error_bad_input(error, "a name is past the limit of %d bytes", MAX_NAME_BYTES);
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
            memcpy(names[i], name, length + 1);
            return true;
        }
    }
    return error_bad_input(error, "no room for '%s': the limit is %d, the built-in ones included",
                           name, count);
}

static bool take_kind(settings_parser *self, const line_tokens *line, cli_error *error)
{
    if (!tokens_check_form(line, 1, "kind NAME", error)) {
        return false;
    }
    return known_names_find_kind(&self->names, line->values[0]) >= 0 ||
           add_name(self->names.kinds, KIND_COUNT, line->values[0], error);
}

/* A new sense starts as plain sight that finds everything. */
static bool add_sense(settings_parser *self, const char *name, cli_error *error)
{
    if (actor_key_find(&self->names, name) >= 0) {
        return error_bad_input(error, "'%s' is a key of spawn, so it cannot name a sense", name);
    }
    if (!add_name(self->names.senses, SIGHTLINE_MAX_SENSES, name, error)) {
        return false;
    }
    self->settings.world.senses[known_names_find_sense(&self->names, name)] =
        (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                          .model = SIGHTLINE_MODEL_OF_WORLD,
                          .finds = SIGHTLINE_KIND_ALL};
    return true;
}

typedef struct sense_values {
    sightline_sense sense;
    kind_set finds;
} sense_values;

static bool take_sense(settings_parser *self, const line_tokens *line, cli_error *error)
{
    static const option_spec keys[] = {
        {"finds", NULL, NULL, option_parse_kinds, OPTION_MEMBER(sense_values, finds), 0, 0},
        {"effect", "see|detect|contact|jam", NULL, option_parse_choice,
         OPTION_MEMBER(sense_values, sense.effect), 0, 0},
        {"model", "open|levels|terrain|range|world", NULL, option_parse_choice,
         OPTION_MEMBER(sense_values, sense.model), 0, 0},
        {"coarseness", NULL, NULL, option_parse_integer,
         OPTION_MEMBER(sense_values, sense.coarseness), 0, SIGHTLINE_MAX_COARSENESS},
        {"with-sight", NULL, NULL, option_parse_bool, OPTION_MEMBER(sense_values, sense.with_sight),
         0, 0},
        {0}};
    if (!tokens_check_form(line, 1, "sense NAME [KEY=VALUE ...]", error)) {
        return false;
    }
    const char *name = line->values[0];
    if (known_names_find_sense(&self->names, name) < 0 && !add_sense(self, name, error)) {
        return false;
    }
    int index = known_names_find_sense(&self->names, name);
    sightline_sense *sense = &self->settings.world.senses[index];
    sense_values values = {*sense, {&self->names, sense->finds}};
    uint64_t given = 0;
    if (!tokens_parse_pairs(line, keys, &values, &given, error)) {
        return false;
    }
    if (index == SIGHTLINE_SENSE_SIGHT && (given & ~OPTION_BIT(0)) != 0) {
        return error_bad_input(error, "of the sense 'sight', only finds= can be changed");
    }
    *sense = values.sense;
    sense->finds = values.finds.bits;
    return true;
}

bool settings_parser_parse_line(settings_parser *self, line_tokens *line, char *rest,
                                uint64_t number, cli_error *error)
{
    int index = plain_setting(line->command);
    if (index >= 0 && index <= SETTING_HEIGHTMAP) {
        if (self->lines[index] != 0) {
            return error_bad_input(error, "%s was already given in line %llu", line->command,
                                   (unsigned long long)self->lines[index]);
        }
        self->lines[index] = number;
    }
    if (index >= 0) {
        self->settings.given |= OPTION_BIT(index);
    }
    if (index == SETTING_MAP || index == SETTING_HEIGHTMAP) {
        return take_path(self, index, unquote_path(rest), error);
    }
    if (!tokenize_arguments(line, rest, error)) {
        return false;
    }
    if (index >= 0) {
        return take_value(self, index, line, error);
    }
    if (names_match(line->command, "pairs")) {
        return take_pairs(self, line, error);
    }
    return names_match(line->command, "kind") ? take_kind(self, line, error)
                                              : take_sense(self, line, error);
}
