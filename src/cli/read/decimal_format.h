/* Decimal commas, and marks between thousands, in the numbers of a trace. */
#ifndef CLI_READ_DECIMAL_FORMAT_H
#define CLI_READ_DECIMAL_FORMAT_H

#include "cli/common/error.h"

typedef struct decimal_format {
    char mark;        /* '.' or ',', or 0 until a number has shown which */
    bool set_by_flag; /* by the user, so the other mark groups thousands */
    char delimiter;
    bool
        ambiguous; /* a point between semicolons, and so far always where thousands would have it */
} decimal_format;

/* Rewrites a number in place with a decimal point and no groups, and leaves other text as it is.
 * Refuses a number that can be read in two ways. */
bool decimal_format_normalize(decimal_format *self, char *text, bool whole, cli_error *error);

#endif
