/* Formats the fields of CSV output. Each function writes at `out`, adds no zero byte, and returns
 * the address after the field. The caller provides MAX_CSV_FIELD_BYTES of room. */
#ifndef CLI_RUN_CSV_FIELDS_H
#define CLI_RUN_CSV_FIELDS_H

#include "cli/playback/label.h"

/* Each byte of a name may be doubled as a quote or get an apostrophe, and two quotes go around the
 * field. */
enum { MAX_CSV_FIELD_BYTES = 3 * MAX_NAME_BYTES + 2 };

char *csv_put_unsigned(char *out, uint64_t number);
char *csv_put_signed(char *out, int64_t number);

/* Quotes the name if needed, and puts an apostrophe wherever a spreadsheet could see the start of a
 * formula. Different names give different fields, except that a terminal gets '?' in place of each
 * control character. */
char *csv_put_label(char *out, label id, bool for_terminal);

#endif
