/* Finds the header row of a trace, and with it the file's delimiter and the meaning of each column.
 * The caller owns the structs, and none of them owns memory. */
#ifndef CLI_READ_TRACE_HEADER_H
#define CLI_READ_TRACE_HEADER_H

#include "cli/read/actor_keys.h"
#include "cli/read/csv_reader.h"

/* The meaning of a column is an actor_key or one of these constants. */
enum { COLUMN_FRAME = KEY_COUNT, COLUMN_ID, COLUMN_EVENT, COLUMN_COUNT };

/* This struct holds the header text that --column gave for each meaning. NULL keeps the default
 * names, and an empty text means that no column has that meaning. */
typedef struct column_names {
    const char *header_of[COLUMN_COUNT];
} column_names;

/* Parses "MEANING=HEADER" into a column_names, which then points into the text. */
option_parser option_parse_column;

typedef struct trace_header {
    int column_of[COLUMN_COUNT]; /* Each meaning has a column index, or -1. */
    size_t column_count;         /* This count includes the columns that have no meaning. */
    size_t named_count;          /* The columns from this one on have no header text. */
    size_t required_count;       /* The frame, id, team, x and y are all before this column. */
    /* This is a column `z` that has no meaning. It is -1 if there is none, or if --column has said
     * which column is y. */
    int z_column;
    /* The header text of the x column identifies a header row that is repeated later in the
     * file. */
    char x_header[MAX_NAME_BYTES + 1];
} trace_header;

/* Returns the name that messages use for a meaning. */
const char *column_name(const known_names *names, int meaning);

/* Skips any title lines, reads the header, and sets the delimiter of `csv`. After a failure,
 * `csv->line` is the line that the error is about. */
bool trace_header_find(trace_header *header, csv_reader *csv, const column_names *renamed,
                       const known_names *names, cli_error *error);

#endif
