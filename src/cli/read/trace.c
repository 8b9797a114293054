#include "cli/read/trace.h"

#include "cli/common/numbers.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const field flags[] = {
    {"trace", "FILE", "a CSV file of units in place of a scenario; - is standard input", field_text,
     MEMBER(trace_options, path), 0, 0},
    {"column", "MEANING=HEADER", "a column of another name, such as id=tag; may be repeated",
     field_column, MEMBER(trace_options, columns), 0, 0},
    {"neutral", "TEAM", "the team that stands for no team", field_text,
     MEMBER(trace_options, neutral), 0, 0},
    {"sight", "UNITS", "of units whose first row gives none (default 0)", field_distance,
     MEMBER(trace_options, defaults.sight), 0, 0},
    {"eye", "N", "of units whose first row gives none (default 1)", field_whole,
     MEMBER(trace_options, defaults.eye), 0, UINT16_MAX},
    {"snapshots", NULL, "each frame lists every living unit", field_switch,
     MEMBER(trace_options, snapshots), 0, 0},
    {"origin", "X,Y", "the least x and y of the map, in world units (default 0,0)", field_point,
     MEMBER(trace_options, origin), 0, 0},
    {"flip-y", NULL, "y grows from the map's last row toward its first", field_switch,
     MEMBER(trace_options, flip_y), 0, 0},
    {"decimal", "auto|point|comma", "the decimal mark of the trace (default auto)", field_word,
     MEMBER(trace_options, decimal), 0, 0},
    {0}};

trace_options trace_defaults(void)
{
    return (trace_options){.defaults = sightline_actor_defaults()};
}

flag_group trace_flags(trace_options *self)
{
    return (flag_group){"Traces", flags, self, &self->given, 0};
}

bool trace_start(trace *self, FILE *stream, const char *name, const trace_options *options,
                 problem *why)
{
    memset(self, 0, sizeof *self);
    self->name = name;
    self->options = *options;
    vocabulary_start(&self->names);
    rows_start(&self->table, stream);
    if (!columns_find(&self->header, &self->table, &options->columns, &self->names, why)) {
        return problem_at(why, name, self->table.line);
    }

    for (int key = KEY_TEAM + 1; key < KEY_COUNT; key++) {
        if (self->header.at[key] >= 0) {
            self->keys[self->key_count++] = key;
        }
    }
    problem no_number;
    if (options->neutral == NULL ||
        !parse_whole(options->neutral, 0, INT64_MAX, &self->neutral_number, &no_number)) {
        self->neutral_number = -1;
    }
    static const char marks[] = {[DECIMAL_AUTO] = 0, [DECIMAL_POINT] = '.', [DECIMAL_COMMA] = ','};
    self->numbers = (decimals){marks[options->decimal], options->decimal != DECIMAL_AUTO,
                               self->table.delimiter, false};
    return true;
}

bool trace_resume(trace *self, FILE *stream, const char *name, const trace_options *options,
                  const trace_past *earlier, problem *why)
{
    trace_options joined = *options;
    fields_copy(flags, TRACE_FLAGS_OF_GAME, &earlier->options, &joined);
    if (!trace_start(self, stream, name, &joined, why)) {
        return false;
    }
    if (!self->numbers.stated && self->numbers.delimiter == earlier->numbers.delimiter) {
        self->numbers = earlier->numbers;
    }
    self->after_past = earlier->has_frame;
    self->frame = earlier->frame;
    self->team_count = earlier->team_count;
    memcpy(self->team_names, earlier->team_names, sizeof self->team_names);
    return true;
}

void trace_free(trace *self)
{
    rows_free(&self->table);
}

/* NULL if the cell is empty or not there. */
static char *cell(const trace *self, int meaning)
{
    int at = self->header.at[meaning];
    if (at < 0 || (size_t)at >= self->table.count || self->table.cells[at][0] == '\0') {
        return NULL;
    }
    return self->table.cells[at];
}

static bool blame(const trace *self, int meaning, problem *why)
{
    return problem_within(why, "%s", column_name(&self->names, meaning));
}

static bool within_name_limit(const char *name, problem *why)
{
    return strlen(name) <= MAX_NAME_BYTES ||
           problem_input(why, "the name is past the limit of %d bytes", MAX_NAME_BYTES);
}

/* Integers that no id can be, such as hashes of 64 bits, are kept as names. */
static bool take_id(trace *self, char *text, label *id, problem *why)
{
    int64_t number = 0;
    if (!decimals_normalize(&self->numbers, text, true, why)) {
        return false;
    }
    bool plain = parse_digits(text, &number);
    if (plain || looks_like_number(text)) {
        problem no_id;
        bool may_be_name = !plain && looks_like_integer(text);
        if (plain || parse_whole(text, 0, INT64_MAX, &number, may_be_name ? &no_id : why)) {
            *id = (label){(uint64_t)number, NULL};
            return true;
        }
        if (!may_be_name) {
            return false;
        }
    }
    *id = (label){0, text};
    return within_name_limit(text, why);
}

static bool take_team_name(trace *self, const char *name, uint32_t *team, problem *why)
{
    for (*team = 0; *team < self->team_count; ++*team) {
        if (strcasecmp(self->team_names[*team], name) == 0) {
            return true;
        }
    }
    if (self->team_count == SIGHTLINE_MAX_TEAMS) {
        return problem_input(why, "'%.60s' is past the limit of %d teams", name,
                             SIGHTLINE_MAX_TEAMS);
    }
    if (!within_name_limit(name, why)) {
        return false;
    }
    memcpy(self->team_names[self->team_count++], name, strlen(name) + 1);
    return true;
}

static bool take_team(trace *self, char *text, uint32_t *team, problem *why)
{
    *team = SIGHTLINE_TEAM_NONE;
    if (!decimals_normalize(&self->numbers, text, true, why)) {
        return false;
    }
    if (!looks_like_number(text)) {
        const char *neutral = self->options.neutral;
        return strcasecmp(text, "none") == 0 || (neutral != NULL && !strcasecmp(text, neutral)) ||
               take_team_name(self, text, team, why);
    }
    int64_t number = 0;
    if (!parse_whole(text, INT64_MIN, INT64_MAX, &number, why)) {
        return false;
    }
    if (number < 0 || number == self->neutral_number) {
        return true;
    }
    if (number >= SIGHTLINE_MAX_TEAMS) {
        return problem_input(why, "%" PRId64 " is past the limit of %d teams, numbered from 0",
                             number, SIGHTLINE_MAX_TEAMS);
    }
    if (self->team_names[number][0] != '\0') {
        char name[24]; /* a name took its number first, so it lives on as a name itself */
        (void)snprintf(name, sizeof name, "%" PRId64, number);
        return take_team_name(self, name, team, why);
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

static bool take_values(trace *self, actor_values *values, problem *why)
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
        if (!decimals_normalize(&self->numbers, text, whole, why) ||
            !actor_values_set(values, key, text, &self->names, why)) {
            return blame(self, key, why);
        }
    }
    char *team = cell(self, KEY_TEAM);
    if (team == NULL) {
        return true;
    }
    values->given |= GIVEN(KEY_TEAM);
    return take_team(self, team, &values->options.team, why) || blame(self, KEY_TEAM, why);
}

/* READ_END for a row without a unit, which only makes its frame appear. */
static read_result take_unit(trace *self, order *next, problem *why)
{
    const char *event = cell(self, COLUMN_EVENT);
    bool dies = event != NULL && (!strcasecmp(event, "died") || !strcasecmp(event, "remove"));
    next->kind = dies ? ORDER_DIE : ORDER_UPDATE;
    next->line = self->table.line;
    if (!take_values(self, &next->actor, why)) {
        return READ_FAILED;
    }
    char *id = cell(self, COLUMN_ID);
    if (id == NULL && next->actor.given == 0 && !dies) {
        return READ_END;
    }
    if (id == NULL ? problem_input(why, "the cell is empty") : take_id(self, id, &next->id, why)) {
        return READ_OK;
    }
    blame(self, COLUMN_ID, why);
    return READ_FAILED;
}

static bool check_width(const trace *self, problem *why)
{
    const rows *table = &self->table;
    size_t width = self->header.count;
    for (size_t i = width; i < table->count; i++) {
        if (table->cells[i][0] != '\0') {
            return problem_input(why,
                                 "the row has %zu cells, but the header has %zu; a cell that "
                                 "holds the delimiter, as a decimal comma does, needs quotes",
                                 table->count, width);
        }
    }
    if (table->count < width && table->input.unterminated) {
        return problem_input(why, "the file is cut short: its last row has %zu of %zu cells",
                             table->count, width);
    }
    return true;
}

/* Skips comments, and the headers of files that were joined end to end. */
static read_result next_row(trace *self, problem *why)
{
    read_result result;
    while ((result = rows_next(&self->table, why)) == READ_OK) {
        const char *x = cell(self, KEY_X);
        bool comment = self->table.cells[0][0] == '#' &&
                       (self->header.at[COLUMN_ID] != 0 || self->table.count == 1);
        if (!comment && (x == NULL || *x != self->header.x_header[0] ||
                         strcmp(x, self->header.x_header) != 0)) {
            return check_width(self, why) ? READ_OK : READ_FAILED;
        }
    }
    return result;
}

static bool take_frame(trace *self, int64_t *frame, problem *why)
{
    char *text = cell(self, COLUMN_FRAME);
    if (text == NULL) {
        return self->in_frame || self->header.at[COLUMN_FRAME] < 0 ||
               problem_input(why, "the first row has no frame");
    }
    if (!decimals_normalize(&self->numbers, text, true, why) ||
        !parse_whole(text, INT64_MIN, INT64_MAX, frame, why)) {
        return blame(self, COLUMN_FRAME, why);
    }
    if (self->in_frame && *frame < self->frame) {
        return problem_input(
            why, "the frames go backwards, from %" PRId64 " to %" PRId64 "; sort the rows by frame",
            self->frame, *frame);
    }
    return true;
}

static read_result end_frame(trace *self, order *next)
{
    next->kind = ORDER_STEP;
    next->line = self->table.line - (self->row_waits ? 1 : 0);
    next->step.count = 1;
    next->step.frame = self->frame;
    self->in_frame = false;
    return READ_OK;
}

static read_result read_order(trace *self, order *next, problem *why)
{
    read_result result = READ_END;
    while (result == READ_END) {
        if (!self->row_waits && (result = next_row(self, why)) != READ_OK) {
            return result == READ_END && self->in_frame ? end_frame(self, next) : result;
        }
        int64_t frame = self->frame;
        if (!take_frame(self, &frame, why)) {
            return READ_FAILED;
        }
        if (self->after_past && frame <= self->frame) {
            problem_input(
                why, "the save has played frame %" PRId64 ", so the rows must start at a later one",
                self->frame);
            return READ_FAILED;
        }
        self->after_past = false;
        self->row_waits = self->in_frame && frame != self->frame;
        if (self->row_waits) {
            self->next_frame = frame;
            return end_frame(self, next);
        }
        self->frame = frame;
        self->in_frame = true;
        result = take_unit(self, next, why);
    }
    return result;
}

read_result trace_next(trace *self, order *next, problem *why)
{
    read_result result = read_order(self, next, why);
    if (result == READ_FAILED) {
        problem_at(why, self->name, self->table.line);
    }
    return result;
}
