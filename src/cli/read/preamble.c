#include "cli/read/preamble.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void preamble_start(preamble *self, const char *file)
{
    *self = (preamble){.settings = settings_defaults(), .file = file};
    vocabulary_start(&self->names);
}

void preamble_free(preamble *self)
{
    free(self->paths[SETTING_MAP]);
    free(self->paths[SETTING_HEIGHTMAP]);
}

/* The settings up to SETTING_TEAMS are commands by the names of their flags. */
static int plain_setting(const char *command)
{
    int index = field_find(setting_fields, command);
    return index <= SETTING_TEAMS ? index : -1;
}

bool is_setting(const char *command)
{
    return plain_setting(command) >= 0 || same_name(command, "pairs") ||
           same_name(command, "sense") || same_name(command, "kind");
}

bool is_terrain_setting(const char *command)
{
    int index = plain_setting(command);
    return index >= 0 && (GIVEN(index) & SETTINGS_OF_TERRAIN) != 0;
}

static bool take_path(preamble *self, int index, char *path, problem *why)
{
    if (*path == '\0') {
        return problem_input(why, "expected: %s FILE", setting_fields[index].name);
    }
    for (char *c = strchr(path, '\\'); c != NULL; c = strchr(c, '\\')) {
        *c = '/';
    }
    const char *slash = strrchr(self->file, '/');
    int folder = path[0] == '/' || slash == NULL ? 0 : (int)(slash + 1 - self->file);
    char *joined = NULL;
    if (asprintf(&joined, "%.*s%s", folder, self->file, path) < 0) {
        return problem_memory(why);
    }
    self->paths[index] = joined;
    return field_set(&setting_fields[index], joined, &self->settings, why);
}

static bool take_value(preamble *self, int index, const words *line, problem *why)
{
    const field *setting = &setting_fields[index];
    char text[80];
    bool two_sides =
        index == SETTING_GRID && (line->value_count != 1 || strpbrk(line->values[0], "xX") == NULL);
    (void)snprintf(text, sizeof text, "%s %s", setting->name, two_sides ? "W H" : setting->value);
    if (!words_expect(line, two_sides ? 2 : 1, text, why)) {
        return false;
    }
    if (two_sides) {
        (void)snprintf(text, sizeof text, "%.38sx%.38s", line->values[0], line->values[1]);
    }
    return field_set(setting, two_sides ? text : line->values[0], &self->settings, why) ||
           problem_within(why, "%s", setting->name);
}

/* The keys of `pairs` are the settings from SETTING_RESPONSE on, by shorter names. */
static bool fill_pairs(const words *line, settings *into, uint64_t *given, problem *why)
{
    static const char *const names[] = {"response", "budget", "range", "who", "rules"};
    enum { COUNT = sizeof names / sizeof *names };
    field keys[COUNT + 1] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = setting_fields[SETTING_RESPONSE + i];
        keys[i].name = names[i];
    }
    if (!words_expect(line, 0, "pairs [response=K] [range=sight|all] [who=all|enemies]", why) ||
        !words_fill(line, keys, into, given, why)) {
        return false;
    }
    *given <<= SETTING_RESPONSE;
    return (*given & SETTINGS_OF_PACE) != SETTINGS_OF_PACE ||
           problem_input(why, "give either response= or budget=");
}

static bool take_pairs(preamble *self, const words *line, problem *why)
{
    settings pairs = settings_defaults();
    if (!fill_pairs(line, &pairs, &pairs.given, why)) {
        return false;
    }
    if (pairs.given == 0) {
        pairs.given = GIVEN(SETTING_RESPONSE);
    }
    settings_override(&self->settings, &pairs);
    return true;
}

bool parse_pace(const words *line, order *parsed, problem *why)
{
    settings pace = settings_defaults();
    if (!fill_pairs(line, &pace, &pace.given, why)) {
        return false;
    }
    if (pace.given == 0 || (pace.given & ~SETTINGS_OF_PACE) != 0) {
        return problem_input(why, "once play has begun, pairs takes only response= or budget=");
    }
    parsed->kind = ORDER_PACE;
    parsed->pace.response = pace.pairs.response;
    parsed->pace.budget = pace.pairs.budget;
    return true;
}

/* Gives the name the first free place in the list. */
static bool add_name(char names[][MAX_NAME_BYTES + 1], int count, const char *name, problem *why)
{
    size_t length = strlen(name);
    if (length > MAX_NAME_BYTES) {
        return problem_input(why, "a name is past the limit of %d bytes", MAX_NAME_BYTES);
    }
    if (!isalpha((unsigned char)name[0]) || strpbrk(name, "+,") != NULL || same_name(name, "all") ||
        same_name(name, "none")) {
        return problem_input(why,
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
    return problem_input(why, "no room for '%s': the limit is %d, the built-in ones included", name,
                         count);
}

static bool take_kind(preamble *self, const words *line, problem *why)
{
    if (!words_expect(line, 1, "kind NAME", why)) {
        return false;
    }
    return vocabulary_kind(&self->names, line->values[0]) >= 0 ||
           add_name(self->names.kinds, KIND_COUNT, line->values[0], why);
}

/* A new sense starts as plain sight that finds everything. */
static bool add_sense(preamble *self, const char *name, problem *why)
{
    if (actor_key_find(&self->names, name) >= 0) {
        return problem_input(why, "'%s' is a key of spawn, so it cannot name a sense", name);
    }
    if (!add_name(self->names.senses, SIGHTLINE_MAX_SENSES, name, why)) {
        return false;
    }
    self->settings.world.senses[vocabulary_sense(&self->names, name)] =
        (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                          .model = SIGHTLINE_MODEL_OF_WORLD,
                          .finds = SIGHTLINE_KIND_ALL};
    return true;
}

typedef struct sense_values {
    sightline_sense sense;
    kind_set finds;
} sense_values;

static bool take_sense(preamble *self, const words *line, problem *why)
{
    static const field keys[] = {
        {"finds", NULL, NULL, field_kinds, MEMBER(sense_values, finds), 0, 0},
        {"effect", "see|detect|contact|jam", NULL, field_word, MEMBER(sense_values, sense.effect),
         0, 0},
        {"model", "open|levels|terrain|range|world", NULL, field_word,
         MEMBER(sense_values, sense.model), 0, 0},
        {"coarseness", NULL, NULL, field_whole, MEMBER(sense_values, sense.coarseness), 0,
         SIGHTLINE_MAX_COARSENESS},
        {"with-sight", NULL, NULL, field_switch, MEMBER(sense_values, sense.with_sight), 0, 0},
        {0}};
    if (!words_expect(line, 1, "sense NAME [KEY=VALUE ...]", why)) {
        return false;
    }
    const char *name = line->values[0];
    if (vocabulary_sense(&self->names, name) < 0 && !add_sense(self, name, why)) {
        return false;
    }
    int index = vocabulary_sense(&self->names, name);
    sightline_sense *sense = &self->settings.world.senses[index];
    sense_values values = {*sense, {&self->names, sense->finds}};
    uint64_t given = 0;
    if (!words_fill(line, keys, &values, &given, why)) {
        return false;
    }
    if (index == SIGHTLINE_SENSE_SIGHT && (given & ~GIVEN(0)) != 0) {
        return problem_input(why, "of the sense 'sight', only finds= can be changed");
    }
    *sense = values.sense;
    sense->finds = values.finds.bits;
    return true;
}

bool preamble_take(preamble *self, words *line, char *rest, uint64_t number, problem *why)
{
    int index = plain_setting(line->command);
    if (index >= 0 && index <= SETTING_HEIGHTMAP) {
        if (self->lines[index] != 0) {
            return problem_input(why, "%s was already given in line %llu", line->command,
                                 (unsigned long long)self->lines[index]);
        }
        self->lines[index] = number;
    }
    if (index >= 0) {
        self->settings.given |= GIVEN(index);
    }
    if (index == SETTING_MAP || index == SETTING_HEIGHTMAP) {
        return take_path(self, index, words_path(rest), why);
    }
    if (!words_split(line, rest, why)) {
        return false;
    }
    if (index >= 0) {
        return take_value(self, index, line, why);
    }
    if (same_name(line->command, "pairs")) {
        return take_pairs(self, line, why);
    }
    return same_name(line->command, "kind") ? take_kind(self, line, why)
                                            : take_sense(self, line, why);
}
