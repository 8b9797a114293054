/* Decimal commas, and marks between thousands, in the numbers of a trace. */
#ifndef CLI_READ_DECIMALS_H
#define CLI_READ_DECIMALS_H

#include "cli/common/problem.h"

typedef struct decimals {
    char mark;   /* '.' or ',', or 0 until a number has shown which */
    bool stated; /* by the user, so the other mark groups thousands */
    char delimiter;
    bool doubtful; /* a point between semicolons, and so far always where thousands would have it */
} decimals;

/* Rewrites a number in place with a decimal point and no groups, and leaves other text as it is.
 * Refuses a number that can be read in two ways. */
bool decimals_normalize(decimals *self, char *text, bool whole, problem *why);

#endif
