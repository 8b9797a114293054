/* Turns each row of a trace into a command, and inserts a step wherever the frame number
 * changes. */
#include "cli/read/trace.h"

#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "platform/assert.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const option_spec flag_table[] = {
    {"trace", "FILE", "a CSV file of units in place of a scenario; - is standard input",
     option_parse_text, OPTION_MEMBER(trace_options, path), 0, 0},
    {"column", "MEANING=HEADER", "a column of another name, such as id=tag; may be repeated",
     option_parse_column, OPTION_MEMBER(trace_options, columns), 0, 0},
    {"neutral", "TEAM", "the team that stands for no team", option_parse_text,
     OPTION_MEMBER(trace_options, neutral), 0, 0},
    {"sight", "UNITS", "the radius where a unit's first row has none (default 0)",
     option_parse_distance, OPTION_MEMBER(trace_options, defaults.sight), 0, 0},
    {"eye", "N", "the eye where a unit's first row has none (default 1)", option_parse_integer,
     OPTION_MEMBER(trace_options, defaults.eye), 0, UINT16_MAX},
    {"snapshots", NULL, "each frame lists every living unit", option_parse_bool,
     OPTION_MEMBER(trace_options, snapshots), 0, 0},
    {"origin", "X,Y", "the least x and y of the map, in world units (default 0,0)",
     option_parse_point, OPTION_MEMBER(trace_options, origin), 0, 0},
    {"flip-y", NULL, "y grows from the map's last row toward its first", option_parse_bool,
     OPTION_MEMBER(trace_options, flip_y), 0, 0},
    {"decimal", "auto|point|comma", "the decimal mark of the trace (default auto)",
     option_parse_choice, OPTION_MEMBER(trace_options, decimal), 0, 0},
    {0}};

_Static_assert(COUNT_OF(flag_table) == TRACE_FLAG_COUNT + 1, "each flag has an index");

trace_options trace_defaults(void)
{
    return (trace_options){.defaults = sightline_actor_defaults()};
}

flag_group trace_flags(trace_options *options)
{
    return (flag_group){"Traces", flag_table, options, &options->given, 0};
}

bool trace_start(trace_reader *reader, FILE *stream, const char *name, const trace_options *options,
                 cli_error *error)
{
    SL_ASSERT(options->decimal <= DECIMAL_COMMA);
    memset(reader, 0, sizeof *reader);
    reader->name = name;
    reader->options = *options;
    known_names_init(&reader->names);
    csv_reader_init(&reader->csv, stream);
    if (!trace_header_find(&reader->header, &reader->csv, &options->columns, &reader->names,
                           error)) {
        return error_add_location(error, name, reader->csv.line);
    }

    for (int key = KEY_TEAM + 1; key < KEY_COUNT; key++) {
        if (reader->header.column_of[key] >= 0) {
            reader->keys[reader->key_count++] = key;
        }
    }
    cli_error ignored;
    if (options->neutral == NULL ||
        !parse_integer(options->neutral, 0, INT64_MAX, &reader->neutral_number, &ignored)) {
        reader->neutral_number = -1;
    }
    static const char marks[] = {[DECIMAL_AUTO] = 0, [DECIMAL_POINT] = '.', [DECIMAL_COMMA] = ','};
    reader->decimals = (decimal_format){marks[options->decimal], options->decimal != DECIMAL_AUTO,
                                        reader->csv.delimiter, false};
    return true;
}

bool trace_resume(trace_reader *reader, FILE *stream, const char *name,
                  const trace_options *options, const trace_resume_state *saved, cli_error *error)
{
    SL_ASSERT(saved->team_count <= SIGHTLINE_MAX_TEAMS);
    trace_options merged = *options;
    options_copy(flag_table, TRACE_GAME_FLAGS, &saved->options, &merged);
    if (!trace_start(reader, stream, name, &merged, error)) {
        return false;
    }
    if (!reader->decimals.set_by_flag && reader->decimals.delimiter == saved->decimals.delimiter) {
        reader->decimals = saved->decimals;
    }
    reader->just_resumed = saved->has_frame;
    reader->frame = saved->frame;
    reader->team_count = saved->team_count;
    memcpy(reader->team_names, saved->team_names, sizeof reader->team_names);
    return true;
}

void trace_free(trace_reader *reader)
{
    csv_reader_free(&reader->csv);
}

/* Returns the current row's cell with that meaning, or NULL if the cell is empty or absent. */
static char *cell_text(const trace_reader *reader, int meaning)
{
    SL_ASSERT(meaning >= 0 && meaning < COLUMN_COUNT);
    int column = reader->header.column_of[meaning];
    if (column < 0 || (size_t)column >= reader->csv.cell_count ||
        reader->csv.cells[column][0] == '\0') {
        return NULL;
    }
    return reader->csv.cells[column];
}

static bool add_column_to_error(const trace_reader *reader, int meaning, cli_error *error)
{
    return error_add_context(error, "%s", column_name(&reader->names, meaning));
}

static bool check_name_length(const char *name, cli_error *error)
{
    return strlen(name) <= MAX_NAME_BYTES ||
           error_bad_input(error, "the name is past the limit of %d bytes", MAX_NAME_BYTES);
}

/* Parses an id as a number if it can be one, and otherwise as a name. An integer outside the range
 * of ids, such as a 64-bit hash, also becomes a name. */
static bool parse_id(trace_reader *reader, char *text, label *id, cli_error *error)
{
    int64_t number = 0;
    if (!decimal_format_normalize(&reader->decimals, text, true, error)) {
        return false;
    }
    if (looks_like_number(text)) {
        cli_error ignored;
        bool may_be_name = looks_like_integer(text);
        if (parse_integer(text, 0, INT64_MAX, &number, may_be_name ? &ignored : error)) {
            *id = (label){(uint64_t)number, NULL};
            return true;
        }
        if (!may_be_name) {
            return false;
        }
    }
    *id = (label){0, text};
    return check_name_length(text, error);
}

/* Finds the team with that name, or gives the name the next team number. */
static bool find_or_add_team(trace_reader *reader, const char *name, uint32_t *team,
                             cli_error *error)
{
    for (*team = 0; *team < reader->team_count; ++*team) {
        if (strcasecmp(reader->team_names[*team], name) == 0) {
            return true;
        }
    }
    if (reader->team_count == SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "'%.60s' is past the limit of %d teams", name,
                               SIGHTLINE_MAX_TEAMS);
    }
    if (!check_name_length(name, error)) {
        return false;
    }
    memcpy(reader->team_names[reader->team_count++], name, strlen(name) + 1);
    return true;
}

/* Parses a team from a number or a name. A negative number, "none" and the value of --neutral all
 * give SIGHTLINE_TEAM_NONE. */
static bool parse_team(trace_reader *reader, char *text, uint32_t *team, cli_error *error)
{
    *team = SIGHTLINE_TEAM_NONE;
    if (!decimal_format_normalize(&reader->decimals, text, true, error)) {
        return false;
    }
    if (!looks_like_number(text)) {
        const char *neutral = reader->options.neutral;
        return strcasecmp(text, "none") == 0 || (neutral != NULL && !strcasecmp(text, neutral)) ||
               find_or_add_team(reader, text, team, error);
    }
    int64_t number = 0;
    if (!parse_integer(text, INT64_MIN, INT64_MAX, &number, error)) {
        return false;
    }
    if (number < 0 || number == reader->neutral_number) {
        return true;
    }
    if (number >= SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "%" PRId64 " is past the limit of %d teams, numbered from 0",
                               number, SIGHTLINE_MAX_TEAMS);
    }
    if (reader->team_names[number][0] != '\0') {
        /* A named team already has this number, so the number is treated as a name. */
        char name[24];
        (void)snprintf(name, sizeof name, "%" PRId64, number);
        return find_or_add_team(reader, name, team, error);
    }
    *team = (uint32_t)number;
    if (*team >= reader->team_count) {
        reader->team_count = *team + 1;
    }
    return true;
}

/* For an empty cell, the R language writes NA and databases write NULL. The test of the first
 * letter avoids most string comparisons. */
static bool is_null_marker(const char *text)
{
    return (*text == 'N' || *text == 'n') &&
           (strcasecmp(text, "NA") == 0 || strcasecmp(text, "NULL") == 0);
}

static bool parse_actor_values(trace_reader *reader, actor_values *values, cli_error *error)
{
    values->given = 0;
    values->options = reader->options.defaults;
    for (size_t i = 0; i < reader->key_count; i++) {
        int key = reader->keys[i];
        char *text = cell_text(reader, key);
        if (text == NULL || is_null_marker(text)) {
            continue;
        }
        bool expect_integer = key == KEY_EYE || key == KEY_HIDE_DELAY;
        if (!decimal_format_normalize(&reader->decimals, text, expect_integer, error) ||
            !actor_values_set(values, key, text, &reader->names, error)) {
            return add_column_to_error(reader, key, error);
        }
    }
    char *team = cell_text(reader, KEY_TEAM);
    if (team == NULL) {
        return true;
    }
    values->given |= OPTION_BIT(KEY_TEAM);
    return parse_team(reader, team, &values->options.team, error) ||
           add_column_to_error(reader, KEY_TEAM, error);
}

/* Turns the current row into a command. It returns READ_END for a row that has a frame but no unit,
 * since such a row only declares a frame without updates. */
static read_result parse_unit_row(trace_reader *reader, input_command *command, cli_error *error)
{
    const char *event = cell_text(reader, COLUMN_EVENT);
    bool dies = event != NULL && (!strcasecmp(event, "died") || !strcasecmp(event, "remove"));
    command->kind = dies ? INPUT_DIE : INPUT_UPDATE;
    command->line = reader->csv.line;
    if (!parse_actor_values(reader, &command->actor, error)) {
        return READ_FAILED;
    }
    char *id = cell_text(reader, COLUMN_ID);
    if (id == NULL && command->actor.given == 0 && !dies) {
        return READ_END;
    }
    if (id == NULL ? error_bad_input(error, "the cell is empty")
                   : parse_id(reader, id, &command->id, error)) {
        return READ_OK;
    }
    add_column_to_error(reader, COLUMN_ID, error);
    return READ_FAILED;
}

/* A row may omit its last cells or add empty ones. A short last row without a line ending is
 * refused, because the file was probably truncated. */
static bool check_cell_count(const trace_reader *reader, cli_error *error)
{
    const csv_reader *csv = &reader->csv;
    size_t column_count = reader->header.column_count;
    for (size_t i = column_count; i < csv->cell_count; i++) {
        if (csv->cells[i][0] != '\0') {
            return error_bad_input(error,
                                   "the row has %zu cells, but the header has %zu; a cell that "
                                   "holds the delimiter, as a decimal comma does, needs quotes",
                                   csv->cell_count, column_count);
        }
    }
    if (csv->cell_count < column_count && csv->lines.unterminated) {
        return error_bad_input(error, "the file is cut short: its last row has %zu of %zu cells",
                               csv->cell_count, column_count);
    }
    return true;
}

/* Reads the next row that holds data. It skips comments, and the repeated headers of concatenated
 * files. */
static read_result read_data_row(trace_reader *reader, cli_error *error)
{
    read_result result;
    while ((result = csv_reader_next(&reader->csv, error)) == READ_OK) {
        const char *x = cell_text(reader, KEY_X);
        /* An id in the first column may start with '#', so such a row is a comment only if it has
         * one cell. */
        bool is_comment = reader->csv.cells[0][0] == '#' &&
                          (reader->header.column_of[COLUMN_ID] != 0 || reader->csv.cell_count == 1);
        const char *x_header = reader->header.x_header;
        bool is_header = x != NULL && *x == *x_header && strcmp(x, x_header) == 0;
        if (!is_comment && !is_header) {
            return check_cell_count(reader, error) ? READ_OK : READ_FAILED;
        }
    }
    return result;
}

/* Parses the row's frame number. `*frame` is left unchanged if the row has none. */
static bool parse_frame(trace_reader *reader, int64_t *frame, cli_error *error)
{
    char *text = cell_text(reader, COLUMN_FRAME);
    if (text == NULL) {
        return reader->in_frame || reader->header.column_of[COLUMN_FRAME] < 0 ||
               error_bad_input(error, "the first row has no frame");
    }
    if (!decimal_format_normalize(&reader->decimals, text, true, error) ||
        !parse_integer(text, INT64_MIN, INT64_MAX, frame, error)) {
        return add_column_to_error(reader, COLUMN_FRAME, error);
    }
    if (reader->in_frame && *frame < reader->frame) {
        return error_bad_input(error,
                               "the frames go backwards, from %" PRId64 " to %" PRId64
                               "; sort the rows by frame",
                               reader->frame, *frame);
    }
    return true;
}

/* Produces the step that ends the current frame. */
static read_result end_frame(trace_reader *reader, input_command *command)
{
    SL_ASSERT(reader->in_frame);
    command->kind = INPUT_STEP;
    command->line = reader->csv.line - (reader->row_pending ? 1 : 0);
    command->step.count = 1;
    command->step.frame = reader->frame;
    reader->in_frame = false;
    return READ_OK;
}

/* The end of a frame is seen only at the first row of the next one. That row then stays pending
 * while the step is returned, and the next call parses it again. */
static read_result read_command(trace_reader *reader, input_command *command, cli_error *error)
{
    read_result result = READ_END;
    while (result == READ_END) {
        if (!reader->row_pending && (result = read_data_row(reader, error)) != READ_OK) {
            return result == READ_END && reader->in_frame ? end_frame(reader, command) : result;
        }
        int64_t frame = reader->frame;
        if (!parse_frame(reader, &frame, error)) {
            return READ_FAILED;
        }
        if (reader->just_resumed && frame <= reader->frame) {
            error_bad_input(error,
                            "the save has played frame %" PRId64
                            ", so the rows must start at a later one",
                            reader->frame);
            return READ_FAILED;
        }
        reader->just_resumed = false;
        reader->row_pending = reader->in_frame && frame != reader->frame;
        if (reader->row_pending) {
            reader->next_frame = frame;
            return end_frame(reader, command);
        }
        reader->frame = frame;
        reader->in_frame = true;
        result = parse_unit_row(reader, command, error);
    }
    return result;
}

read_result trace_next(trace_reader *reader, input_command *command, cli_error *error)
{
    read_result result = read_command(reader, command, error);
    if (result == READ_FAILED) {
        error_add_location(error, reader->name, reader->csv.line);
    }
    return result;
}
