/* The header of a trace: where it is, its delimiter, and which column means what. */
#ifndef CLI_READ_COLUMNS_H
#define CLI_READ_COLUMNS_H

#include "cli/read/keys.h"
#include "cli/read/rows.h"

/* What a column can mean: an actor_key, or one of these. */
enum { COLUMN_FRAME = KEY_COUNT, COLUMN_ID, COLUMN_EVENT, COLUMN_COUNT };

/* The headers that --column gave, by meaning. An empty one takes no column. */
typedef struct column_names {
    const char *of[COLUMN_COUNT];
} column_names;

field_parser field_column; /* column_names: adds MEANING=HEADER */

typedef struct columns {
    int at[COLUMN_COUNT]; /* -1 if there is none */
    size_t count;         /* in the header, of any meaning */
    char x_header[MAX_NAME_BYTES + 1];
} columns;

const char *column_name(const vocabulary *names, int meaning);

/* Reads up to and with the header. After a failure `table->line` is the line to blame. */
bool columns_find(columns *self, rows *table, const column_names *renamed, const vocabulary *names,
                  problem *why);

#endif
