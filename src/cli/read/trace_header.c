/* Searches for the header by trying each delimiter on each of the first lines. The first attempt
 * that yields all required columns wins. If none does, the error comes from the attempt that
 * recognised the most columns. */
#include "cli/read/trace_header.h"

#include "cli/common/array.h"
#include "cli/read/text_decoder.h"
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

static bool is_required(int meaning)
{
    for (size_t i = 0; i < COUNT_OF(required_columns); i++) {
        if (required_columns[i] == meaning) {
            return true;
        }
    }
    return false;
}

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

static void check_required_columns(header_candidate *candidate, const csv_reader *csv,
                                   const column_names *renamed, const known_names *names)
{
    for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
        const char *header = renamed->header_of[meaning];
        if (header != NULL && *header != '\0' && candidate->found.column_of[meaning] < 0) {
            error_bad_input(&candidate->error,
                            "the header has no column '%.60s', which --column names", header);
            /* A header in another encoding is the likelier cause. */
            for (size_t i = 0; i < csv->cell_count; i++) {
                (void)check_utf8(csv->cells[i], &candidate->error);
            }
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
    *candidate = (header_candidate){.found = {.column_count = csv->cell_count,
                                              .named_count = csv_reader_used_cells(csv),
                                              .z_column = -1}};
    memset(candidate->found.column_of, -1, sizeof candidate->found.column_of);
    for (size_t i = 0; i < csv->cell_count; i++) {
        int meaning = meaning_of(header_text(csv, i), renamed, names);
        if (meaning < 0) {
            if (renamed->header_of[KEY_Y] == NULL && names_match(header_text(csv, i), "z")) {
                candidate->found.z_column = (int)i;
            }
            continue;
        }
        int *column = &candidate->found.column_of[meaning];
        if (*column < 0) {
            *column = (int)i;
            if (meaning == COLUMN_FRAME || is_required(meaning)) {
                candidate->found.required_count = i + 1;
            }
            candidate->known_columns++;
            continue;
        }
        const char *name = column_name(names, meaning);
        error_bad_input(&candidate->error,
                        "the columns '%s' and '%s' could both be the %s; give --column %s=NAME, or "
                        "rename one",
                        header_text(csv, (size_t)*column), header_text(csv, i), name, name);
    }
    check_required_columns(candidate, csv, renamed, names);
}

static const char delimiters[] = {',', ';', '\t', '|'};

typedef struct header_search {
    csv_reader *csv;
    const column_names *renamed;
    const known_names *names;
    header_candidate best;
    /* A quoted header cell may hold a line ending. So for each delimiter, the lines since a quote
     * that is still open are kept here, and are tried again with the next line. */
    struct {
        char *text;
        uint64_t line;
    } open_rows[COUNT_OF(delimiters)];
} header_search;

static bool search_succeeded(const header_search *search)
{
    return search->best.error.exit_status == 0;
}

/* Tries a text that starts in that line as the header, and keeps the better candidate. */
static csv_row_state try_text(header_search *search, const char *text, uint64_t line,
                              char delimiter, cli_error *error)
{
    csv_row_state state = csv_reader_split(search->csv, text, delimiter, error);
    if (state == CSV_ROW_FAILED || state == CSV_ROW_STRAY_QUOTE) {
        return state;
    }
    header_candidate candidate;
    try_as_header(&candidate, search->csv, search->renamed, search->names);
    candidate.line = line;
    if (state == CSV_ROW_OPEN) {
        error_bad_input(&candidate.error, "a quote is never closed" LITERAL_QUOTES_ADVICE);
    }
    /* A row that is now complete replaces what was found while it was open. */
    bool completes_best = line == search->best.line && state == CSV_ROW_COMPLETE &&
                          candidate.known_columns == search->best.known_columns &&
                          strchr(text, '\n') != NULL;
    if (candidate.error.exit_status == 0 || completes_best ||
        candidate.known_columns > search->best.known_columns) {
        search->best = candidate;
    }
    return state;
}

/* Tries the current line with one delimiter: as the end of an open row, and then alone, since a
 * title may have a quote that is never closed. */
static bool try_line(header_search *search, size_t index, cli_error *error)
{
    const line_reader *lines = &search->csv->lines;
    char **open = &search->open_rows[index].text;
    uint64_t *open_line = &search->open_rows[index].line;
    csv_row_state state = CSV_ROW_COMPLETE;
    if (*open != NULL) {
        char *joined = NULL;
        int length = asprintf(&joined, "%s\n%s", *open, lines->text);
        if (length < 0) {
            return error_out_of_memory(error);
        }
        if (length <= MAX_LINE_BYTES) {
            state = try_text(search, joined, *open_line, delimiters[index], error);
        }
        free(*open);
        *open = joined;
        if (state != CSV_ROW_OPEN) {
            free(joined);
            *open = NULL;
        }
    }
    if (state != CSV_ROW_FAILED && !search_succeeded(search)) {
        state = try_text(search, lines->text, lines->number, delimiters[index], error);
    }
    if (state == CSV_ROW_OPEN && *open == NULL) {
        *open = strdup(lines->text);
        *open_line = lines->number;
        return *open != NULL || error_out_of_memory(error);
    }
    return state != CSV_ROW_FAILED;
}

/* Returns false only if the file cannot be read. */
static bool search_lines(header_search *search, cli_error *error)
{
    line_reader *lines = &search->csv->lines;
    read_result result = READ_END;
    while (lines->number <= MAX_TITLE_LINES &&
           (result = line_reader_next(lines, error)) == READ_OK) {
        for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
            if (!try_line(search, i, error)) {
                return false;
            }
            if (search_succeeded(search)) {
                return true;
            }
        }
    }
    return result != READ_FAILED;
}

bool trace_header_find(trace_header *header, csv_reader *csv, const column_names *renamed,
                       const known_names *names, cli_error *error)
{
    /* A line with only one known word is more likely a title than a faulty header, so a candidate
     * needs two before its error is reported. */
    header_search search = {
        .csv = csv, .renamed = renamed, .names = names, .best = {.known_columns = 1, .line = 1}};
    error_bad_input(&search.best.error,
                    "no header: expected columns such as frame,id,team,x,y after at most %d lines, "
                    "parted by commas, semicolons or tabs",
                    MAX_TITLE_LINES);
    bool readable = search_lines(&search, error);
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        free(search.open_rows[i].text);
    }
    csv->line = readable ? search.best.line : csv->lines.number;
    if (!readable) {
        return false;
    }
    if (!search_succeeded(&search)) {
        *error = search.best.error;
        return false;
    }
    *header = search.best.found;
    (void)snprintf(header->x_header, sizeof header->x_header, "%s",
                   csv->cells[header->column_of[KEY_X]]);
    return true;
}
