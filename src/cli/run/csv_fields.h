/* The cells of CSV output. Each call writes at `to`, adds no zero byte, and returns the new end. */
#ifndef CLI_RUN_CSV_FIELDS_H
#define CLI_RUN_CSV_FIELDS_H

#include "cli/read/input_command.h"

/* The most that one call writes: a name of nothing but quotes, quoted and marked as text. */
enum { MAX_CELL_BYTES = 2 * MAX_NAME_BYTES + 3 };

char *put_unsigned(char *to, uint64_t number);
char *put_signed(char *to, int64_t number);

/* A name that a spreadsheet would take for a formula gets an apostrophe before it. */
char *put_label(char *to, label id);

#endif
