/* Checks the syntax and the range of numbers. The C library converts them. */
#include "cli/common/numbers.h"

#include "platform/assert.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Spreadsheets round numbers of twelve digits and more when they write them with an exponent. */
#define LARGEST_WITH_EXPONENT 1e11

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static const char *skip_digits(const char *text)
{
    while (*text >= '0' && *text <= '9') {
        text++;
    }
    return text;
}

bool looks_like_integer(const char *text)
{
    const char *digits = skip_sign(text);
    return *digits != '\0' && *skip_digits(digits) == '\0';
}

bool looks_like_number(const char *text)
{
    const char *start = skip_sign(text);
    const char *end = skip_digits(start);
    bool has_point = *end == '.';
    if (has_point) {
        end = skip_digits(end + 1);
    }
    if (end - start == (has_point ? 1 : 0)) {
        return false;
    }
    if (*end == 'e' || *end == 'E') {
        return looks_like_integer(end + 1);
    }
    return *end == '\0';
}

bool parse_real(const char *text, double *value, cli_error *error)
{
    char *end = NULL;
    *value = strtod(text, &end);
    if (*end == '\0' && !isfinite(*value)) {
        return error_bad_input(error, "'%.60s' is not a finite number", text);
    }
    /* strtod also accepts hexadecimal numbers and leading spaces, which are refused here. */
    if (!looks_like_number(text)) {
        return error_bad_input(error, "'%.60s' is not a number", text);
    }
    return true;
}

/* Returns whether the text after the digits of an integer is nothing, or a fraction such as
 * ".00". */
static bool is_empty_or_zero_fraction(const char *text)
{
    if (*text == '.') {
        do {
            text++;
        } while (*text == '0');
    }
    return *text == '\0';
}

/* Parses an integer in a form that strtoll cannot read, such as "1.5e3". */
static bool parse_integer_as_real(const char *text, int64_t *value, cli_error *error)
{
    double real = 0;
    if (!parse_real(text, &real, error)) {
        return false;
    }
    if (real != floor(real)) {
        return error_bad_input(error, "'%.60s' is not a whole number", text);
    }
    if (fabs(real) >= LARGEST_WITH_EXPONENT) {
        return error_bad_input(error, "'%.60s' may have been rounded; write all of its digits",
                               text);
    }
    *value = (int64_t)real;
    return true;
}

bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, cli_error *error)
{
    SL_ASSERT(min <= max);
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    bool fits = true;
    if (end != text && is_empty_or_zero_fraction(end)) {
        fits = errno == 0;
    } else if (!parse_integer_as_real(text, value, error)) {
        return false;
    }
    if (!fits || *value < min || *value > max) {
        return error_bad_input(error, "%.60s is out of range (%" PRId64 " to %" PRId64 ")", text,
                               min, max);
    }
    return true;
}
