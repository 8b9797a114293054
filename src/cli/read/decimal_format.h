/* Converts the numbers of a trace from a local format, such as "1.234,5", to the form that strtod
 * reads. The decimal mark comes from --decimal, or is inferred from the numbers read so far. The
 * caller owns the decimal_format, and uses one for the whole file. */
#ifndef CLI_READ_DECIMAL_FORMAT_H
#define CLI_READ_DECIMAL_FORMAT_H

#include "cli/common/error.h"

typedef struct decimal_format {
    char mark;        /* The decimal mark is '.' or ',', or 0 while it is unknown. */
    bool set_by_flag; /* The user gave the mark, so the other character separates thousands. */
    char delimiter;   /* The file's delimiter is a hint, since ';' suggests a decimal comma. */
    /* The mark was guessed to be '.' in a file delimited by ';', and every point so far could also
     * separate thousands, as in "1.234". */
    bool ambiguous;
} decimal_format;

/* Rewrites a number in place with a decimal point and without thousands separators. Text that is
 * not a number stays as it is. The function refuses a number that has two possible readings, or
 * that contradicts the known mark. `expect_integer` says that the column holds integers. */
bool decimal_format_normalize(decimal_format *format, char *text, bool expect_integer,
                              cli_error *error);

#endif
