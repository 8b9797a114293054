/* Searches for the header by trying each delimiter on each of the first lines. The first attempt
 * that yields all required columns wins. If none does, the error comes from the attempt that
 * recognised the most columns. */
#include "cli/read/trace_header.h"

#include "cli/common/array.h"
#include "platform/assert.h"

#include <string.h>

/* These headers are recognised besides the names of the actor keys. */
static const struct {
    const char *name;
    int meaning;
} column_aliases[] = {{"frame", COLUMN_FRAME}, {"tick", COLUMN_FRAME}, {"id", COLUMN_ID},
                      {"unit", COLUMN_ID},     {"actor", COLUMN_ID},   {"event", COLUMN_EVENT},
                      {"owner", KEY_TEAM},     {"player", KEY_TEAM}};

static const int required_columns[] = {COLUMN_ID, KEY_TEAM, KEY_X, KEY_Y};

/* Returns the meaning that a header has without --column, or -1. */
static int default_meaning(const known_names *names, const char *header)
{
    for (size_t i = 0; i < COUNT_OF(column_aliases); i++) {
        if (names_match(column_aliases[i].name, header)) {
            return column_aliases[i].meaning;
        }
    }
    return actor_key_find(names, header);
}

const char *column_name(const known_names *names, int meaning)
{
    SL_ASSERT(meaning >= 0 && meaning < COLUMN_COUNT);
    static const char *const non_key_names[] = {"frame", "id", "event"};
    return meaning < KEY_COUNT ? actor_key_name(names, meaning)
                               : non_key_names[meaning - KEY_COUNT];
}

bool option_parse_column(const option_spec *option, const char *text, void *member,
                         cli_error *error)
{
    (void)option;
    const char *equals = strchr(text, '=');
    if (equals == NULL) {
        return error_bad_input(error, "expected MEANING=HEADER, such as id=tag");
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    known_names names;
    known_names_init(&names);
    int meaning = default_meaning(&names, name);
    if (meaning < 0) {
        return error_bad_input(error, "'%s' is not frame, id, event or a key of spawn", name);
    }
    ((column_names *)member)->header_of[meaning] = equals + 1;
    return true;
}

/* Returns the text of one header cell. Some programs, such as NumPy, put '#' before the header. */
static const char *header_text(const csv_reader *csv, size_t index)
{
    const char *header = csv->cells[index];
    return index == 0 && header[0] == '#' ? header + strspn(header, "# ") : header;
}

/* Returns the meaning of a header, or -1. A name from --column replaces the default names. */
static int meaning_of(const char *header, const column_names *renamed, const known_names *names)
{
    if (*header == '\0') {
        return -1;
    }
    for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
        if (renamed->header_of[meaning] != NULL &&
            names_match(renamed->header_of[meaning], header)) {
            return meaning;
        }
    }
    int meaning = default_meaning(names, header);
    return meaning >= 0 && renamed->header_of[meaning] == NULL ? meaning : -1;
}

/* A candidate is the result of reading one line as the header, with one delimiter. */
typedef struct header_candidate {
    trace_header found;
    size_t known_columns;
    uint64_t line;
    cli_error error; /* No error is set if the line is a valid header. */
} header_candidate;

static void check_required_columns(header_candidate *candidate, const column_names *renamed,
                                   const known_names *names)
{
    for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
        const char *header = renamed->header_of[meaning];
        if (header != NULL && *header != '\0' && candidate->found.column_of[meaning] < 0) {
            error_bad_input(&candidate->error,
                            "the header has no column '%.60s', which --column names", header);
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(required_columns); i++) {
        const char *name = column_name(names, required_columns[i]);
        if (candidate->found.column_of[required_columns[i]] < 0) {
            error_bad_input(&candidate->error,
                            "the header has no column '%s'; if it has another name, give "
                            "--column %s=NAME",
                            name, name);
            return;
        }
    }
}

static void try_as_header(header_candidate *candidate, const csv_reader *csv,
                          const column_names *renamed, const known_names *names)
{
    *candidate = (header_candidate){.found.column_count = csv->cell_count, .line = csv->line};
    memset(candidate->found.column_of, -1, sizeof candidate->found.column_of);
    for (size_t i = 0; i < csv->cell_count; i++) {
        int meaning = meaning_of(header_text(csv, i), renamed, names);
        if (meaning < 0) {
            continue;
        }
        int *column = &candidate->found.column_of[meaning];
        if (*column < 0) {
            *column = (int)i;
            candidate->known_columns++;
            continue;
        }
        const char *name = column_name(names, meaning);
        error_bad_input(&candidate->error,
                        "the columns '%s' and '%s' could both be the %s; give --column %s=NAME, or "
                        "rename one",
                        header_text(csv, (size_t)*column), header_text(csv, i), name, name);
    }
    check_required_columns(candidate, renamed, names);
}

bool trace_header_find(trace_header *header, csv_reader *csv, const column_names *renamed,
                       const known_names *names, cli_error *error)
{
    /* A line with only one known word is more likely a title than a faulty header, so a candidate
     * needs two before its error is reported. */
    header_candidate best = {.known_columns = 1, .line = 1};
    error_bad_input(&best.error,
                    "no header: expected columns such as frame,id,team,x,y after at most %d lines, "
                    "parted by commas, semicolons or tabs",
                    MAX_TITLE_LINES);
    read_result result = READ_END;
    while (csv->lines.number <= MAX_TITLE_LINES &&
           (result = line_reader_next(&csv->lines, error)) == READ_OK) {
        for (const char *delimiter = ",;\t|"; *delimiter != '\0'; delimiter++) {
            if (!csv_reader_split_line(csv, *delimiter, error)) {
                return false;
            }
            header_candidate candidate;
            try_as_header(&candidate, csv, renamed, names);
            if (candidate.error.exit_status == 0) {
                *header = candidate.found;
                (void)snprintf(header->x_header, sizeof header->x_header, "%s",
                               csv->cells[header->column_of[KEY_X]]);
                return true;
            }
            if (candidate.known_columns > best.known_columns) {
                best = candidate;
            }
        }
    }
    csv->line = result == READ_FAILED ? csv->lines.number : best.line;
    if (result != READ_FAILED) {
        *error = best.error;
    }
    return false;
}
