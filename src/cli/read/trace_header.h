/* The header of a trace: where it is, its delimiter, and which column means what. */
#ifndef CLI_READ_TRACE_HEADER_H
#define CLI_READ_TRACE_HEADER_H

#include "cli/read/actor_keys.h"
#include "cli/read/csv_reader.h"

/* What a column can mean: an actor_key, or one of these. */
enum { COLUMN_FRAME = KEY_COUNT, COLUMN_ID, COLUMN_EVENT, COLUMN_COUNT };

/* The headers that --column gave, by meaning. An empty one takes no column. */
typedef struct column_names {
    const char *of[COLUMN_COUNT];
} column_names;

option_parser option_parse_column; /* column_names: adds MEANING=HEADER */

typedef struct trace_header {
    int column_of[COLUMN_COUNT]; /* -1 if there is none */
    size_t count;                /* in the header, of any meaning */
    char x_header[MAX_NAME_BYTES + 1];
} trace_header;

const char *column_name(const known_names *names, int meaning);

/* Reads up to and with the header. After a failure `table->line` is the line to blame. */
bool trace_header_find(trace_header *self, csv_reader *table, const column_names *renamed,
                       const known_names *names, cli_error *error);

#endif
