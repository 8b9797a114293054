/* Formats the fields of CSV output. Each function writes at `out`, adds no zero byte, and returns
 * the address after the field. The caller provides MAX_CSV_FIELD_BYTES of room. */
#ifndef CLI_RUN_CSV_FIELDS_H
#define CLI_RUN_CSV_FIELDS_H

#include "cli/read/input_command.h"

/* The longest field is a name made of quotes: each is doubled, and the field gets two quotes and an
 * apostrophe more. */
enum { MAX_CSV_FIELD_BYTES = 2 * MAX_NAME_BYTES + 3 };

char *csv_put_unsigned(char *out, uint64_t number);
char *csv_put_signed(char *out, int64_t number);

/* Quotes the name if needed. A name that a spreadsheet would run as a formula gets an apostrophe
 * before it. */
char *csv_put_label(char *out, label id);

#endif
