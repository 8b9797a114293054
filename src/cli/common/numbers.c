#include "cli/common/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Spreadsheets round numbers of twelve digits and more when they write them with an exponent. */
#define LARGEST_WITH_EXPONENT 1e11

enum {
    EXACT_DIGITS = 15, /* that always fit a double */
    SAFE_DIGITS = 18   /* that always fit int64_t */
};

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

/* Adds the digits at `text` to `*number`, which wraps if they are many. Returns where they end. */
static const char *take_digits(const char *text, uint64_t *number)
{
    uint64_t sum = *number;
    for (; *text >= '0' && *text <= '9'; text++) {
        sum = 10 * sum + (uint64_t)(*text - '0');
    }
    *number = sum;
    return text;
}

/* What strtod gives for a number of up to 15 digits, several times as fast: the digits and the
 * power of ten are both exact as doubles, so their quotient is rounded just once. */
static bool parse_short_real(const char *text, double *value)
{
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t digits = 0;
    const char *start = skip_sign(text);
    const char *point = take_digits(start, &digits);
    const char *fraction = point + (*point == '.');
    const char *end = take_digits(fraction, &digits);
    ptrdiff_t count = (point - start) + (end - fraction);
    if (*end != '\0' || count == 0 || count > EXACT_DIGITS) {
        return false;
    }
    double size = (double)digits / powers[end - fraction];
    *value = *text == '-' ? -size : size;
    return true;
}

bool parse_digits(const char *text, int64_t *value)
{
    uint64_t digits = 0;
    const char *end = take_digits(text, &digits);
    *value = (int64_t)(digits & INT64_MAX);
    return *end == '\0' && end > text && end - text <= SAFE_DIGITS;
}

bool parse_real(const char *text, double *value, cli_error *error)
{
    if (parse_short_real(text, value)) {
        return true;
    }
    char *end = NULL;
    *value = strtod(text, &end);
    if (*end == '\0' && !isfinite(*value)) {
        return error_bad_input(error, "'%.60s' is not a finite number", text);
    }
    if (!looks_like_number(text)) {
        return error_bad_input(error, "'%.60s' is not a number", text);
    }
    return true;
}

static bool is_zero_fraction(const char *text)
{
    if (*text == '.') {
        do {
            text++;
        } while (*text == '0');
    }
    return *text == '\0';
}

static bool parse_whole_with_exponent(const char *text, int64_t *value, cli_error *error)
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

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, cli_error *error)
{
    if (parse_digits(text, value) && *value >= low && *value <= high) {
        return true;
    }
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    bool fits = true;
    if (end != text && is_zero_fraction(end)) {
        fits = errno == 0;
    } else if (!parse_whole_with_exponent(text, value, error)) {
        return false;
    }
    if (!fits || *value < low || *value > high) {
        return error_bad_input(error, "%.60s is out of range (%" PRId64 " to %" PRId64 ")", text,
                               low, high);
    }
    return true;
}
