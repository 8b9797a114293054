/* Reads a scenario in two phases: the settings when it starts, and then one command for each
 * call. */
#include "cli/read/scenario.h"

#include "cli/common/array.h"
#include "cli/read/command_parser.h"
#include "platform/assert.h"

/* A buffered edit keeps only these members, since a whole input_command is large. */
struct early_edit {
    input_command_kind kind;
    uint64_t line;
    edit_command edit;
};

/* Reads up to the next line that has a command word, and takes that word from it. */
static read_result read_nonblank_line(scenario_reader *reader, line_tokens *tokens,
                                      char **arguments, cli_error *error)
{
    read_result result;
    while ((result = line_reader_next(&reader->lines, error)) == READ_OK) {
        *arguments = tokenize_command(tokens, reader->lines.text);
        if (tokens->command != NULL) {
            break;
        }
    }
    return result;
}

static bool parse_action(scenario_reader *reader, line_tokens *tokens, char *arguments,
                         input_command *command, cli_error *error)
{
    command->line = reader->lines.number;
    return tokenize_arguments(tokens, arguments, error) &&
           parse_command(tokens, &reader->parser.names, command, error);
}

static bool is_terrain_edit(input_command_kind kind)
{
    return kind == INPUT_WALL || kind == INPUT_CLEAR || kind == INPUT_HEIGHT || kind == INPUT_BRUSH;
}

static bool buffer_edit(scenario_reader *reader, const input_command *edit, cli_error *error)
{
    SL_ASSERT(is_terrain_edit(edit->kind));
    if (reader->edit_count == MAX_EARLY_EDITS) {
        return error_bad_input(error,
                               "past the limit of %d edits among the settings; use a map file",
                               MAX_EARLY_EDITS);
    }
    early_edit *edits =
        array_reserve(reader->edits, &reader->edit_capacity, reader->edit_count + 1, sizeof *edits);
    if (edits == NULL) {
        return error_out_of_memory(error);
    }
    reader->edits = edits;
    edits[reader->edit_count++] = (early_edit){edit->kind, edit->line, edit->edit};
    return true;
}

static bool parse_line_among_settings(scenario_reader *reader, line_tokens *tokens, char *arguments,
                                      cli_error *error)
{
    SL_ASSERT(!reader->first_action_pending);
    if (is_terrain_setting(tokens->command) && reader->edit_count > 0) {
        return error_bad_input(error, "%s must come before the edit of terrain in line %llu",
                               tokens->command, (unsigned long long)reader->edits[0].line);
    }
    if (is_setting(tokens->command)) {
        return settings_parser_parse_line(&reader->parser, tokens, arguments, reader->lines.number,
                                          error);
    }
    if (!parse_action(reader, tokens, arguments, &reader->first_action, error)) {
        return false;
    }
    if (((reader->parser.settings.given | reader->flags_given) & TERRAIN_SETTINGS) == 0) {
        return error_bad_input(error, "%s needs a grid, a map or a heightmap before it",
                               tokens->command);
    }
    if (is_terrain_edit(reader->first_action.kind)) {
        return buffer_edit(reader, &reader->first_action, error);
    }
    reader->first_action_pending = true;
    return true;
}

bool scenario_start(scenario_reader *reader, FILE *stream, const char *name,
                    const world_settings *flags, cli_error *error)
{
    settings_parser defaults;
    settings_parser_init(&defaults, name);
    return scenario_resume(reader, stream, name, flags, &defaults.settings, &defaults.names, error);
}

bool scenario_resume(scenario_reader *reader, FILE *stream, const char *name,
                     const world_settings *flags, const world_settings *saved,
                     const known_names *names, cli_error *error)
{
    *reader = (scenario_reader){.parser = {.settings = *saved, .names = *names, .file = name},
                                .flags_given = flags->given};
    line_reader_init(&reader->lines, stream);

    while (!reader->first_action_pending) {
        line_tokens tokens;
        char *arguments = NULL;
        read_result result = read_nonblank_line(reader, &tokens, &arguments, error);
        if (result == READ_END) {
            break;
        }
        if (result == READ_FAILED ||
            !parse_line_among_settings(reader, &tokens, arguments, error)) {
            return error_add_location(error, name, reader->lines.number);
        }
    }
    settings_override(&reader->parser.settings, flags);
    return true;
}

static bool parse_line_after_settings(scenario_reader *reader, line_tokens *tokens, char *arguments,
                                      input_command *command, cli_error *error)
{
    if (names_match(tokens->command, "pairs") && settings_want_pairs(&reader->parser.settings)) {
        command->line = reader->lines.number;
        return tokenize_arguments(tokens, arguments, error) && parse_pace(tokens, command, error);
    }
    if (is_setting(tokens->command)) {
        return error_bad_input(error,
                               "%s is a setting, and must come before play begins in line %llu",
                               tokens->command, (unsigned long long)reader->first_action.line);
    }
    return parse_action(reader, tokens, arguments, command, error);
}

static read_result read_command(scenario_reader *reader, input_command *command, cli_error *error)
{
    line_tokens tokens;
    char *arguments = NULL;
    read_result result = read_nonblank_line(reader, &tokens, &arguments, error);
    if (result == READ_OK &&
        !parse_line_after_settings(reader, &tokens, arguments, command, error)) {
        result = READ_FAILED;
    }
    if (result == READ_FAILED) {
        error_add_location(error, reader->parser.file, reader->lines.number);
    }
    return result;
}

read_result scenario_next(scenario_reader *reader, input_command *command, cli_error *error)
{
    if (reader->edits_returned < reader->edit_count) {
        const early_edit *edit = &reader->edits[reader->edits_returned++];
        *command = (input_command){.kind = edit->kind, .line = edit->line, .edit = edit->edit};
        return READ_OK;
    }
    if (reader->first_action_pending) {
        reader->first_action_pending = false;
        *command = reader->first_action;
        return READ_OK;
    }
    /* --response and --pair-budget, which set the matrix's refresh rate, also override each later
     * `pairs` line. */
    read_result result;
    do {
        result = read_command(reader, command, error);
    } while (result == READ_OK && command->kind == INPUT_PACE &&
             (reader->flags_given & PACE_SETTINGS));
    return result;
}

void scenario_free(scenario_reader *reader)
{
    settings_parser_free(&reader->parser);
    free(reader->edits);
}
