#include "cli/read/trace_header.h"

#include "cli/common/array.h"

#include <string.h>

static const struct {
    const char *name;
    int meaning;
} other_names[] = {{"frame", COLUMN_FRAME}, {"tick", COLUMN_FRAME}, {"id", COLUMN_ID},
                   {"unit", COLUMN_ID},     {"actor", COLUMN_ID},   {"event", COLUMN_EVENT},
                   {"owner", KEY_TEAM},     {"player", KEY_TEAM}};

static const int required[] = {COLUMN_ID, KEY_TEAM, KEY_X, KEY_Y};

static int usual_meaning(const known_names *names, const char *header)
{
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        if (names_match(other_names[i].name, header)) {
            return other_names[i].meaning;
        }
    }
    return actor_key_find(names, header);
}

const char *column_name(const known_names *names, int meaning)
{
    static const char *const own[] = {"frame", "id", "event"};
    return meaning < KEY_COUNT ? actor_key_name(names, meaning) : own[meaning - KEY_COUNT];
}

bool option_parse_column(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    const char *equals = strchr(text, '=');
    if (equals == NULL) {
        return error_bad_input(error, "expected MEANING=HEADER, such as id=tag");
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    known_names names;
    known_names_init(&names);
    int meaning = usual_meaning(&names, name);
    if (meaning < 0) {
        return error_bad_input(error, "'%s' is not frame, id, event or a key of spawn", name);
    }
    ((column_names *)member)->of[meaning] = equals + 1;
    return true;
}

/* Programs that take '#' for a comment put one before the header. */
static const char *header_at(const csv_reader *table, size_t index)
{
    const char *header = table->cells[index];
    return index == 0 && header[0] == '#' ? header + strspn(header, "# ") : header;
}

static int meaning_of(const char *header, const column_names *renamed, const known_names *names)
{
    if (*header == '\0') {
        return -1;
    }
    for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
        if (renamed->of[meaning] != NULL && names_match(renamed->of[meaning], header)) {
            return meaning;
        }
    }
    int meaning = usual_meaning(names, header);
    return meaning >= 0 && renamed->of[meaning] == NULL ? meaning : -1;
}

/* One way to read one line as the header. */
typedef struct reading {
    trace_header found;
    size_t meanings;
    uint64_t line;
    cli_error fault; /* none if it is a header */
} reading;

static void find_fault(reading *self, const column_names *renamed, const known_names *names)
{
    for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
        const char *header = renamed->of[meaning];
        if (header != NULL && *header != '\0' && self->found.column_of[meaning] < 0) {
            error_bad_input(&self->fault, "the header has no column '%.60s', which --column names",
                            header);
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        const char *name = column_name(names, required[i]);
        if (self->found.column_of[required[i]] < 0) {
            error_bad_input(&self->fault,
                            "the header has no column '%s'; if it has another name, give "
                            "--column %s=NAME",
                            name, name);
            return;
        }
    }
}

static void read_as_header(reading *self, const csv_reader *table, const column_names *renamed,
                           const known_names *names)
{
    *self = (reading){.found.count = table->count, .line = table->line};
    memset(self->found.column_of, -1, sizeof self->found.column_of);
    for (size_t i = 0; i < table->count; i++) {
        int meaning = meaning_of(header_at(table, i), renamed, names);
        if (meaning < 0) {
            continue;
        }
        int *at = &self->found.column_of[meaning];
        if (*at < 0) {
            *at = (int)i;
            self->meanings++;
            continue;
        }
        const char *name = column_name(names, meaning);
        error_bad_input(&self->fault,
                        "the columns '%s' and '%s' could both be the %s; give --column %s=NAME, or "
                        "rename one",
                        header_at(table, (size_t)*at), header_at(table, i), name, name);
    }
    find_fault(self, renamed, names);
}

bool trace_header_find(trace_header *self, csv_reader *table, const column_names *renamed,
                       const known_names *names, cli_error *error)
{
    /* A line with one known word in it is more likely a title than a header with a fault. */
    reading best = {.meanings = 1, .line = 1};
    error_bad_input(&best.fault,
                    "no header: expected columns such as frame,id,team,x,y after at most %d lines, "
                    "parted by commas, semicolons or tabs",
                    MAX_TITLE_LINES);
    read_result result = READ_END;
    while (table->lines.number <= MAX_TITLE_LINES &&
           (result = line_reader_next(&table->lines, error)) == READ_OK) {
        for (const char *delimiter = ",;\t|"; *delimiter != '\0'; delimiter++) {
            if (!csv_reader_split_line(table, *delimiter, error)) {
                return false;
            }
            reading next;
            read_as_header(&next, table, renamed, names);
            if (next.fault.exit_status == 0) {
                *self = next.found;
                (void)snprintf(self->x_header, sizeof self->x_header, "%s",
                               table->cells[self->column_of[KEY_X]]);
                return true;
            }
            if (next.meanings > best.meanings) {
                best = next;
            }
        }
    }
    table->line = result == READ_FAILED ? table->lines.number : best.line;
    if (result != READ_FAILED) {
        *error = best.fault;
    }
    return false;
}
