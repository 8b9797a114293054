#include "cli/read/scenario.h"

#include "cli/common/array.h"
#include "cli/read/command_parser.h"

struct early_edit {
    input_command_kind kind;
    uint64_t line;
    edit_command edit;
};

static read_result next_command(scenario_reader *self, line_tokens *line, char **rest,
                                cli_error *error)
{
    read_result result;
    while ((result = line_reader_next(&self->lines, error)) == READ_OK) {
        *rest = tokenize_command(line, self->lines.text);
        if (line->command != NULL) {
            break;
        }
    }
    return result;
}

static bool parse_order(scenario_reader *self, line_tokens *line, char *rest, input_command *parsed,
                        cli_error *error)
{
    parsed->line = self->lines.number;
    return tokenize_arguments(line, rest, error) &&
           parse_command(line, &self->parser.names, parsed, error);
}

static bool is_edit(input_command_kind kind)
{
    return kind == INPUT_WALL || kind == INPUT_CLEAR || kind == INPUT_HEIGHT || kind == INPUT_BRUSH;
}

static bool keep_edit(scenario_reader *self, const input_command *edit, cli_error *error)
{
    if (self->edit_count == MAX_EARLY_EDITS) {
        return error_bad_input(error,
                               "past the limit of %d edits among the settings; use a map file",
                               MAX_EARLY_EDITS);
    }
    early_edit *edits =
        array_reserve(self->edits, &self->edit_capacity, self->edit_count + 1, sizeof *edits);
    if (edits == NULL) {
        return error_out_of_memory(error);
    }
    self->edits = edits;
    edits[self->edit_count++] = (early_edit){edit->kind, edit->line, edit->edit};
    return true;
}

static bool take_early_line(scenario_reader *self, line_tokens *line, char *rest, cli_error *error)
{
    if (is_terrain_setting(line->command) && self->edit_count > 0) {
        return error_bad_input(error, "%s must come before the edit of terrain in line %llu",
                               line->command, (unsigned long long)self->edits[0].line);
    }
    if (is_setting(line->command)) {
        return settings_parser_parse_line(&self->parser, line, rest, self->lines.number, error);
    }
    if (!parse_order(self, line, rest, &self->first, error)) {
        return false;
    }
    if (((self->parser.settings.given | self->flags_given) & TERRAIN_SETTINGS) == 0) {
        return error_bad_input(error, "%s needs a grid, a map or a heightmap before it",
                               line->command);
    }
    if (is_edit(self->first.kind)) {
        return keep_edit(self, &self->first, error);
    }
    self->has_first = true;
    return true;
}

bool scenario_start(scenario_reader *self, FILE *stream, const char *name,
                    const world_settings *flags, cli_error *error)
{
    settings_parser blank;
    settings_parser_init(&blank, name);
    return scenario_resume(self, stream, name, flags, &blank.settings, &blank.names, error);
}

bool scenario_resume(scenario_reader *self, FILE *stream, const char *name,
                     const world_settings *flags, const world_settings *earlier,
                     const known_names *names, cli_error *error)
{
    *self = (scenario_reader){.parser = {.settings = *earlier, .names = *names, .file = name},
                              .flags_given = flags->given};
    line_reader_init(&self->lines, stream);

    while (!self->has_first) {
        line_tokens line;
        char *rest = NULL;
        read_result result = next_command(self, &line, &rest, error);
        if (result == READ_END) {
            break;
        }
        if (result == READ_FAILED || !take_early_line(self, &line, rest, error)) {
            return error_add_location(error, name, self->lines.number);
        }
    }
    settings_override(&self->parser.settings, flags);
    return true;
}

static bool take_late_line(scenario_reader *self, line_tokens *line, char *rest,
                           input_command *next, cli_error *error)
{
    if (names_match(line->command, "pairs") && settings_want_pairs(&self->parser.settings)) {
        next->line = self->lines.number;
        return tokenize_arguments(line, rest, error) && parse_pace(line, next, error);
    }
    if (is_setting(line->command)) {
        return error_bad_input(error,
                               "%s is a setting, and must come before play begins in line %llu",
                               line->command, (unsigned long long)self->first.line);
    }
    return parse_order(self, line, rest, next, error);
}

static read_result read_order(scenario_reader *self, input_command *next, cli_error *error)
{
    line_tokens line;
    char *rest = NULL;
    read_result result = next_command(self, &line, &rest, error);
    if (result == READ_OK && !take_late_line(self, &line, rest, next, error)) {
        result = READ_FAILED;
    }
    if (result == READ_FAILED) {
        error_add_location(error, self->parser.file, self->lines.number);
    }
    return result;
}

read_result scenario_next(scenario_reader *self, input_command *next, cli_error *error)
{
    if (self->edits_taken < self->edit_count) {
        const early_edit *edit = &self->edits[self->edits_taken++];
        *next = (input_command){.kind = edit->kind, .line = edit->line, .edit = edit->edit};
        return READ_OK;
    }
    if (self->has_first) {
        self->has_first = false;
        *next = self->first;
        return READ_OK;
    }
    /* A flag overrides the file's pace all the way through. */
    read_result result;
    do {
        result = read_order(self, next, error);
    } while (result == READ_OK && next->kind == INPUT_PACE && (self->flags_given & PACE_SETTINGS));
    return result;
}

void scenario_free(scenario_reader *self)
{
    settings_parser_free(&self->parser);
    free(self->edits);
}
