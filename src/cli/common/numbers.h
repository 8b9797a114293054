/* Parses decimal numbers with strtod and strtoll, and gives error messages that quote the text. A
 * call succeeds only if the number is the whole text. */
#ifndef CLI_COMMON_NUMBERS_H
#define CLI_COMMON_NUMBERS_H

#include "cli/common/error.h"

/* Parses a finite decimal number, which may have a sign, a decimal point and an exponent. */
bool parse_real(const char *text, double *value, cli_error *error);

/* Parses an integer from `min` to `max`, exact to 64 bits. It also accepts forms such as "3.0" and
 * "3e2", which spreadsheets write for integers. */
bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, cli_error *error);

/* Returns whether the text has the syntax of a decimal number, however large it is. */
bool looks_like_number(const char *text);

/* Returns whether the text consists of digits after an optional sign. */
bool looks_like_integer(const char *text);

#endif
