/* Turns each row of a trace into a command, and inserts a step wherever the frame number
 * changes. */
#include "cli/read/trace.h"

#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "cli/read/text_decoder.h"
#include "platform/assert.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

bool trace_start(trace_reader *reader, FILE *stream, const char *name, const trace_options *options,
                 cli_error *error)
{
    SL_ASSERT(options->decimal <= DECIMAL_COMMA);
    memset(reader, 0, sizeof *reader);
    reader->name = name;
    reader->options = *options;
    known_names_init(&reader->names);
    trace_teams_init(&reader->teams, options->neutral);
    reader->y_span = reader->z_span = (column_span){DBL_MAX, -DBL_MAX};
    csv_reader_init(&reader->csv, stream, options->literal_quotes);
    if (!trace_header_find(&reader->header, &reader->csv, &options->columns, &reader->names,
                           error)) {
        return error_add_location(error, name, reader->csv.line);
    }

    for (int key = KEY_TEAM + 1; key < KEY_COUNT; key++) {
        if (reader->header.column_of[key] >= 0) {
            reader->keys[reader->key_count++] = key;
        }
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
    options_copy(trace_flags(&merged).table, TRACE_GAME_FLAGS, &saved->options, &merged);
    if (!trace_start(reader, stream, name, &merged, error)) {
        return false;
    }
    if (!reader->decimals.set_by_flag && reader->decimals.delimiter == saved->decimals.delimiter) {
        reader->decimals = saved->decimals;
    }
    reader->just_resumed = saved->has_frame;
    reader->frame = saved->frame;
    reader->teams.count = saved->team_count;
    memcpy(reader->teams.names, saved->team_names, sizeof reader->teams.names);
    return true;
}

void trace_free(trace_reader *reader)
{
    csv_reader_free(&reader->csv);
    trace_teams_free(&reader->teams);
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
    return check_name(text, error);
}

/* Returns whether the text is what R, a database or a spreadsheet writes for a missing value. The
 * test of the first letter avoids most string comparisons. */
static bool is_null_marker(const char *text)
{
    static const char *const markers[] = {"NA", "NULL", "N/A", "#N/A", "\\N"};
    bool may_be_marker = *text == 'N' || *text == 'n' || *text == '#' || *text == '\\';
    for (size_t i = 0; may_be_marker && i < COUNT_OF(markers); i++) {
        if (strcasecmp(text, markers[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns whether a team's cell stands for a missing value. NumPy writes NaN for one, which in any
 * other column is a fault. A marker that --neutral or a save has made a team stays that team. */
static bool is_null_team(const trace_reader *reader, const char *text)
{
    uint32_t team = 0;
    return !reader->options.literal_na && (is_null_marker(text) || strcasecmp(text, "NaN") == 0) &&
           !trace_teams_find(&reader->teams, text, &team);
}

/* A game's own column may have the name of an optional key by chance, so the message says how to
 * ignore it. */
static bool refuse_key_column(const trace_reader *reader, int key, cli_error *error)
{
    if (key != KEY_X && key != KEY_Y) {
        size_t length = strlen(error->text);
        snprintf(error->text + length, sizeof error->text - length,
                 "; if the column means something else, ignore it with --column %s=",
                 column_name(&reader->names, key));
    }
    return add_column_to_error(reader, key, error);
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
        bool expect_integer = key == KEY_EYE || key == KEY_HIDE_DELAY || key == KEY_BLOCK_TOP;
        if (!decimal_format_normalize(&reader->decimals, text, expect_integer, error) ||
            !actor_values_set(values, key, text, &reader->names, error)) {
            return refuse_key_column(reader, key, error);
        }
    }
    char *team = cell_text(reader, KEY_TEAM);
    reader->team_is_null = team != NULL && is_null_team(reader, team);
    if (team == NULL || reader->team_is_null) {
        return true;
    }
    values->given |= OPTION_BIT(KEY_TEAM);
    return (decimal_format_normalize(&reader->decimals, team, true, error) &&
            trace_teams_parse(&reader->teams, team, &values->options.team, error)) ||
           add_column_to_error(reader, KEY_TEAM, error);
}

static void widen_span(column_span *span, double value)
{
    *span = (column_span){fmin(span->min, value), fmax(span->max, value)};
}

/* Notes the row's y and z, if it has both. The column z is not played, so a fault in it is no
 * error, and its numbers do not settle the decimal mark. */
static void note_axes(trace_reader *reader, const actor_values *values)
{
    int column = reader->header.z_column;
    if (column < 0 || (size_t)column >= reader->csv.cell_count ||
        !(values->given & OPTION_BIT(KEY_Y))) {
        return;
    }
    char *text = reader->csv.cells[column];
    decimal_format decimals = reader->decimals;
    cli_error ignored;
    double z = 0;
    if (decimal_format_normalize(&decimals, text, false, &ignored) &&
        parse_real(text, &z, &ignored)) {
        widen_span(&reader->y_span, values->options.position.y);
        widen_span(&reader->z_span, z);
    }
}

static bool parse_event(trace_reader *reader, bool *dies, cli_error *error)
{
    const char *event = cell_text(reader, COLUMN_EVENT);
    *dies = event != NULL && event_removes(event, &reader->options.remove_events);
    if (event == NULL || *dies || is_null_marker(event)) {
        return true;
    }
    update_words_add(&reader->updates, event);
    return check_utf8(event, error) || add_column_to_error(reader, COLUMN_EVENT, error);
}

/* Turns the current row into a command. It returns READ_END for a row that has a frame but no unit,
 * since such a row only declares a frame without updates. */
static read_result parse_unit_row(trace_reader *reader, input_command *command, cli_error *error)
{
    bool dies = false;
    if (!parse_event(reader, &dies, error) || !parse_actor_values(reader, &command->actor, error)) {
        return READ_FAILED;
    }
    command->kind = dies ? INPUT_DIE : INPUT_UPDATE;
    command->line = reader->csv.line;
    note_axes(reader, &command->actor);
    char *id = cell_text(reader, COLUMN_ID);
    bool has_no_id = id == NULL || (reader->team_is_null && is_null_marker(id));
    if (has_no_id && command->actor.given == 0 && !dies) {
        return READ_END;
    }
    if (id == NULL ? error_bad_input(error, "the cell is empty")
                   : parse_id(reader, id, &command->id, error)) {
        return READ_OK;
    }
    add_column_to_error(reader, COLUMN_ID, error);
    return READ_FAILED;
}

/* A row may add empty cells, and may omit its last cells if they are optional. One that ends before
 * its frame, id, team or position was probably cut, unless it has only a frame. */
static bool check_cell_count(const trace_reader *reader, cli_error *error)
{
    const csv_reader *csv = &reader->csv;
    const trace_header *header = &reader->header;
    size_t used = csv_reader_used_cells(csv);
    if (used > header->column_count) {
        return error_bad_input(error,
                               "the row has %zu cells, but the header has %zu; a cell that "
                               "holds the delimiter, as a decimal comma does, needs quotes",
                               csv->cell_count, header->column_count);
    }
    if (csv->cell_count < header->column_count && csv->lines.unterminated) {
        return error_bad_input(error, "the file is cut short: its last row has %zu of %zu cells",
                               csv->cell_count, header->column_count);
    }
    bool only_frame = used == 1 && header->column_of[COLUMN_FRAME] == 0;
    return csv->cell_count >= header->required_count || only_frame ||
           reader->options.allow_short_rows ||
           error_bad_input(error,
                           "the row has %zu cells, but the header has %zu; if it only leaves out "
                           "empty cells at its end, give --allow-short-rows",
                           csv->cell_count, header->named_count);
}

/* Returns whether the first column holds numbers or kinds, none of which starts with '#'. */
static bool first_column_is_typed(const trace_reader *reader)
{
    for (size_t i = 0; i < reader->key_count; i++) {
        if (reader->header.column_of[reader->keys[i]] == 0) {
            return true;
        }
    }
    return reader->header.column_of[COLUMN_FRAME] == 0;
}

/* A row that starts with '#' is data if that can be a value of the first column, such as the team
 * #ff0000, and the row looks like data: it starts with an id, is as wide as the header, or has a
 * number for x. A spreadsheet pads a comment to that width, so one used cell is never data. */
static bool is_comment(const trace_reader *reader)
{
    const csv_reader *csv = &reader->csv;
    const trace_header *header = &reader->header;
    if (csv->cells[0][0] != '#') {
        return false;
    }
    size_t used = csv_reader_used_cells(csv);
    if (reader->options.hash_comments || used == 1 || first_column_is_typed(reader)) {
        return true;
    }
    bool as_wide = csv->cell_count >= header->named_count && used <= header->column_count;
    const char *x = cell_text(reader, KEY_X);
    return header->column_of[COLUMN_ID] != 0 && !as_wide && !(x != NULL && looks_like_number(x));
}

/* Reads the next row that holds data. It skips comments, and the repeated headers of concatenated
 * files. */
static read_result read_data_row(trace_reader *reader, cli_error *error)
{
    read_result result;
    while ((result = csv_reader_next(&reader->csv, error)) == READ_OK) {
        const char *x = cell_text(reader, KEY_X);
        const char *x_header = reader->header.x_header;
        bool is_header = x != NULL && *x == *x_header && strcmp(x, x_header) == 0;
        if (!is_header && !is_comment(reader)) {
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
    reader->team_is_null = false;
    read_result result = read_command(reader, command, error);
    if (result == READ_FAILED) {
        trace_add_advice(reader, error);
        error_add_location(error, reader->name, reader->csv.line);
    }
    return result;
}

void trace_add_advice(const trace_reader *reader, cli_error *error)
{
    const char *advice = "";
    if (reader->csv.cell_count > 0 && reader->csv.cells[0][0] == '#') {
        advice = "; if the row is a comment, give --hash-comments";
    } else if (reader->team_is_null) {
        advice = "; its team reads as a missing value, and --literal-na makes it a name";
    }
    size_t length = strlen(error->text);
    (void)snprintf(error->text + length, sizeof error->text - length, "%s", advice);
}

bool trace_check_settled(const trace_reader *reader, cli_error *error)
{
    enum { Y_UP_RATIO = 4 };
    if (reader->decimals.ambiguous) {
        return error_bad_input(error, "numbers such as 1.234 may be fractions or thousands, and no "
                                      "other number tells which; give --decimal point or --decimal "
                                      "comma");
    }
    column_span y = reader->y_span;
    column_span z = reader->z_span;
    return z.max <= z.min || z.max - z.min <= Y_UP_RATIO * (y.max - y.min) ||
           error_bad_input(
               error,
               "y spans only %g to %g, and z spans %g to %g, so y may be the height, as "
               "in Unity. Give --column y=z if it is, or else --column y=y",
               y.min, y.max, z.min, z.max);
}
