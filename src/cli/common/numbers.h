/* Numbers as people and programs write them. Each call takes the whole text or fails. */
#ifndef CLI_COMMON_NUMBERS_H
#define CLI_COMMON_NUMBERS_H

#include "cli/common/error.h"

/* A finite decimal number, with a point and an exponent if it likes. */
bool parse_real(const char *text, double *value, cli_error *error);

/* A whole number from `low` to `high`, exact to 64 bits. "3.0" and "3e2" are whole. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, cli_error *error);

/* The commonest whole numbers, quickly: 1 to 18 digits and nothing else. */
bool parse_digits(const char *text, int64_t *value);

/* Whether the text has the form of a decimal number, of whatever size. */
bool looks_like_number(const char *text);

/* Whether it is digits alone, with a sign if it likes. */
bool looks_like_integer(const char *text);

#endif
