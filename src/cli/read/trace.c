#include "cli/read/trace.h"

#include "cli/common/numbers.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const option_spec flags[] = {
    {"trace", "FILE", "a CSV file of units in place of a scenario; - is standard input",
     option_parse_text, OPTION_MEMBER(trace_options, path), 0, 0},
    {"column", "MEANING=HEADER", "a column of another name, such as id=tag; may be repeated",
     option_parse_column, OPTION_MEMBER(trace_options, columns), 0, 0},
    {"neutral", "TEAM", "the team that stands for no team", option_parse_text,
     OPTION_MEMBER(trace_options, neutral), 0, 0},
    {"sight", "UNITS", "of units whose first row gives none (default 0)", option_parse_distance,
     OPTION_MEMBER(trace_options, defaults.sight), 0, 0},
    {"eye", "N", "of units whose first row gives none (default 1)", option_parse_integer,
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

trace_options trace_defaults(void)
{
    return (trace_options){.defaults = sightline_actor_defaults()};
}

flag_group trace_flags(trace_options *self)
{
    return (flag_group){"Traces", flags, self, &self->given, 0};
}

bool trace_start(trace_reader *self, FILE *stream, const char *name, const trace_options *options,
                 cli_error *error)
{
    memset(self, 0, sizeof *self);
    self->name = name;
    self->options = *options;
    known_names_init(&self->names);
    csv_reader_init(&self->csv, stream);
    if (!trace_header_find(&self->header, &self->csv, &options->columns, &self->names, error)) {
        return error_add_location(error, name, self->csv.line);
    }

    for (int key = KEY_TEAM + 1; key < KEY_COUNT; key++) {
        if (self->header.column_of[key] >= 0) {
            self->keys[self->key_count++] = key;
        }
    }
    cli_error no_number;
    if (options->neutral == NULL ||
        !parse_integer(options->neutral, 0, INT64_MAX, &self->neutral_number, &no_number)) {
        self->neutral_number = -1;
    }
    static const char marks[] = {[DECIMAL_AUTO] = 0, [DECIMAL_POINT] = '.', [DECIMAL_COMMA] = ','};
    self->decimals = (decimal_format){marks[options->decimal], options->decimal != DECIMAL_AUTO,
                                      self->csv.delimiter, false};
    return true;
}

bool trace_resume(trace_reader *self, FILE *stream, const char *name, const trace_options *options,
                  const trace_resume_state *earlier, cli_error *error)
{
    trace_options joined = *options;
    options_copy(flags, TRACE_GAME_FLAGS, &earlier->options, &joined);
    if (!trace_start(self, stream, name, &joined, error)) {
        return false;
    }
    if (!self->decimals.set_by_flag && self->decimals.delimiter == earlier->decimals.delimiter) {
        self->decimals = earlier->decimals;
    }
    self->after_past = earlier->has_frame;
    self->frame = earlier->frame;
    self->team_count = earlier->team_count;
    memcpy(self->team_names, earlier->team_names, sizeof self->team_names);
    return true;
}

void trace_free(trace_reader *self)
{
    csv_reader_free(&self->csv);
}

/* NULL if the cell is empty or not there. */
static char *cell(const trace_reader *self, int meaning)
{
    int at = self->header.column_of[meaning];
    if (at < 0 || (size_t)at >= self->csv.count || self->csv.cells[at][0] == '\0') {
        return NULL;
    }
    return self->csv.cells[at];
}

static bool blame(const trace_reader *self, int meaning, cli_error *error)
{
    return error_add_context(error, "%s", column_name(&self->names, meaning));
}

static bool within_name_limit(const char *name, cli_error *error)
{
    return strlen(name) <= MAX_NAME_BYTES ||
           error_bad_input(error, "the name is past the limit of %d bytes", MAX_NAME_BYTES);
}

/* Integers that no id can be, such as hashes of 64 bits, are kept as names. */
static bool take_id(trace_reader *self, char *text, label *id, cli_error *error)
{
    int64_t number = 0;
    if (!decimal_format_normalize(&self->decimals, text, true, error)) {
        return false;
    }
    bool plain = parse_digits(text, &number);
    if (plain || looks_like_number(text)) {
        cli_error no_id;
        bool may_be_name = !plain && looks_like_integer(text);
        if (plain || parse_integer(text, 0, INT64_MAX, &number, may_be_name ? &no_id : error)) {
            *id = (label){(uint64_t)number, NULL};
            return true;
        }
        if (!may_be_name) {
            return false;
        }
    }
    *id = (label){0, text};
    return within_name_limit(text, error);
}

static bool take_team_name(trace_reader *self, const char *name, uint32_t *team, cli_error *error)
{
    for (*team = 0; *team < self->team_count; ++*team) {
        if (strcasecmp(self->team_names[*team], name) == 0) {
            return true;
        }
    }
    if (self->team_count == SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "'%.60s' is past the limit of %d teams", name,
                               SIGHTLINE_MAX_TEAMS);
    }
    if (!within_name_limit(name, error)) {
        return false;
    }
    memcpy(self->team_names[self->team_count++], name, strlen(name) + 1);
    return true;
}

static bool take_team(trace_reader *self, char *text, uint32_t *team, cli_error *error)
{
    *team = SIGHTLINE_TEAM_NONE;
    if (!decimal_format_normalize(&self->decimals, text, true, error)) {
        return false;
    }
    if (!looks_like_number(text)) {
        const char *neutral = self->options.neutral;
        return strcasecmp(text, "none") == 0 || (neutral != NULL && !strcasecmp(text, neutral)) ||
               take_team_name(self, text, team, error);
    }
    int64_t number = 0;
    if (!parse_integer(text, INT64_MIN, INT64_MAX, &number, error)) {
        return false;
    }
    if (number < 0 || number == self->neutral_number) {
        return true;
    }
    if (number >= SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "%" PRId64 " is past the limit of %d teams, numbered from 0",
                               number, SIGHTLINE_MAX_TEAMS);
    }
    if (self->team_names[number][0] != '\0') {
        char name[24]; /* a name took its number first, so it lives on as a name itself */
        (void)snprintf(name, sizeof name, "%" PRId64, number);
        return take_team_name(self, name, team, error);
    }
    *team = (uint32_t)number;
    if (*team >= self->team_count) {
        self->team_count = *team + 1;
    }
    return true;
}

/* What R and databases write for an empty cell. */
static bool stands_for_empty(const char *text)
{
    return (*text == 'N' || *text == 'n') &&
           (strcasecmp(text, "NA") == 0 || strcasecmp(text, "NULL") == 0);
}

static bool take_values(trace_reader *self, actor_values *values, cli_error *error)
{
    values->given = 0;
    values->options = self->options.defaults;
    for (size_t i = 0; i < self->key_count; i++) {
        int key = self->keys[i];
        char *text = cell(self, key);
        if (text == NULL || stands_for_empty(text)) {
            continue;
        }
        bool whole = key == KEY_EYE || key == KEY_HIDE_DELAY;
        if (!decimal_format_normalize(&self->decimals, text, whole, error) ||
            !actor_values_set(values, key, text, &self->names, error)) {
            return blame(self, key, error);
        }
    }
    char *team = cell(self, KEY_TEAM);
    if (team == NULL) {
        return true;
    }
    values->given |= OPTION_BIT(KEY_TEAM);
    return take_team(self, team, &values->options.team, error) || blame(self, KEY_TEAM, error);
}

/* READ_END for a row without a unit, which only makes its frame appear. */
static read_result take_unit(trace_reader *self, input_command *next, cli_error *error)
{
    const char *event = cell(self, COLUMN_EVENT);
    bool dies = event != NULL && (!strcasecmp(event, "died") || !strcasecmp(event, "remove"));
    next->kind = dies ? INPUT_DIE : INPUT_UPDATE;
    next->line = self->csv.line;
    if (!take_values(self, &next->actor, error)) {
        return READ_FAILED;
    }
    char *id = cell(self, COLUMN_ID);
    if (id == NULL && next->actor.given == 0 && !dies) {
        return READ_END;
    }
    if (id == NULL ? error_bad_input(error, "the cell is empty")
                   : take_id(self, id, &next->id, error)) {
        return READ_OK;
    }
    blame(self, COLUMN_ID, error);
    return READ_FAILED;
}

static bool check_width(const trace_reader *self, cli_error *error)
{
    const csv_reader *table = &self->csv;
    size_t width = self->header.count;
    for (size_t i = width; i < table->count; i++) {
        if (table->cells[i][0] != '\0') {
            return error_bad_input(error,
                                   "the row has %zu cells, but the header has %zu; a cell that "
                                   "holds the delimiter, as a decimal comma does, needs quotes",
                                   table->count, width);
        }
    }
    if (table->count < width && table->lines.unterminated) {
        return error_bad_input(error, "the file is cut short: its last row has %zu of %zu cells",
                               table->count, width);
    }
    return true;
}

/* Skips comments, and the headers of files that were joined end to end. */
static read_result next_row(trace_reader *self, cli_error *error)
{
    read_result result;
    while ((result = csv_reader_next(&self->csv, error)) == READ_OK) {
        const char *x = cell(self, KEY_X);
        bool comment = self->csv.cells[0][0] == '#' &&
                       (self->header.column_of[COLUMN_ID] != 0 || self->csv.count == 1);
        if (!comment && (x == NULL || *x != self->header.x_header[0] ||
                         strcmp(x, self->header.x_header) != 0)) {
            return check_width(self, error) ? READ_OK : READ_FAILED;
        }
    }
    return result;
}

static bool take_frame(trace_reader *self, int64_t *frame, cli_error *error)
{
    char *text = cell(self, COLUMN_FRAME);
    if (text == NULL) {
        return self->in_frame || self->header.column_of[COLUMN_FRAME] < 0 ||
               error_bad_input(error, "the first row has no frame");
    }
    if (!decimal_format_normalize(&self->decimals, text, true, error) ||
        !parse_integer(text, INT64_MIN, INT64_MAX, frame, error)) {
        return blame(self, COLUMN_FRAME, error);
    }
    if (self->in_frame && *frame < self->frame) {
        return error_bad_input(error,
                               "the frames go backwards, from %" PRId64 " to %" PRId64
                               "; sort the rows by frame",
                               self->frame, *frame);
    }
    return true;
}

static read_result end_frame(trace_reader *self, input_command *next)
{
    next->kind = INPUT_STEP;
    next->line = self->csv.line - (self->row_pending ? 1 : 0);
    next->step.count = 1;
    next->step.frame = self->frame;
    self->in_frame = false;
    return READ_OK;
}

static read_result read_order(trace_reader *self, input_command *next, cli_error *error)
{
    read_result result = READ_END;
    while (result == READ_END) {
        if (!self->row_pending && (result = next_row(self, error)) != READ_OK) {
            return result == READ_END && self->in_frame ? end_frame(self, next) : result;
        }
        int64_t frame = self->frame;
        if (!take_frame(self, &frame, error)) {
            return READ_FAILED;
        }
        if (self->after_past && frame <= self->frame) {
            error_bad_input(error,
                            "the save has played frame %" PRId64
                            ", so the rows must start at a later one",
                            self->frame);
            return READ_FAILED;
        }
        self->after_past = false;
        self->row_pending = self->in_frame && frame != self->frame;
        if (self->row_pending) {
            self->next_frame = frame;
            return end_frame(self, next);
        }
        self->frame = frame;
        self->in_frame = true;
        result = take_unit(self, next, error);
    }
    return result;
}

read_result trace_next(trace_reader *self, input_command *next, cli_error *error)
{
    read_result result = read_order(self, next, error);
    if (result == READ_FAILED) {
        error_add_location(error, self->name, self->csv.line);
    }
    return result;
}
