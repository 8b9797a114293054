/* Infers the decimal mark of a trace, and removes thousands separators. Here a "mark" is a point or
 * a comma. */
#include "cli/read/decimal_format.h"

#include "platform/assert.h"

#include <string.h>

static const char digits[] = "0123456789";

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

/* Counts the groups of three digits that follow the leading digits, if `mark` separates thousands:
 * "1,234,567.8" has two for a comma. It returns 0 if the text cannot be read in that way. */
static size_t count_thousands_groups(const char *text, char mark)
{
    text += *text == '-' || *text == '+';
    size_t leading_digits = strspn(text, digits);
    if (leading_digits < 1 || leading_digits > 3 || *text == '0') {
        return 0;
    }
    size_t groups = 0;
    for (text += leading_digits; *text == mark && strspn(text + 1, digits) == 3; text += 4) {
        groups++;
    }
    return *text == '\0' || *text == other_mark(mark) ? groups : 0;
}

/* Turns the decimal mark into a point, and deletes each thousands separator. */
static void rewrite_with_point(char *text, char mark)
{
    char *to = text;
    for (; *text != '\0'; text++) {
        if (*text == mark) {
            *to++ = '.';
        } else if (*text != other_mark(mark)) {
            *to++ = *text;
        }
    }
    *to = '\0';
}

/* Decides whether a number such as "1.234" or "1,234" can be taken as a fraction. While the decimal
 * mark is unknown, the delimiter and the type of the column decide. */
static bool reads_as_fraction(const decimal_format *format, char mark, bool expect_integer)
{
    if (format->mark != 0) {
        return format->mark == mark && !(expect_integer && format->ambiguous);
    }
    if (mark == ',') {
        return format->delimiter == ';';
    }
    return !expect_integer || format->delimiter == ',';
}

/* Works out which decimal mark the number uses, checks it against the file's, and rewrites the
 * number. */
static bool infer_mark_and_rewrite(decimal_format *format, char *text, const char *first_mark,
                                   bool expect_integer, cli_error *error)
{
    char mark = *first_mark;
    size_t groups = count_thousands_groups(text, mark);
    bool has_more_marks = strpbrk(first_mark + 1, ".,") != NULL;
    if (has_more_marks && groups == 0) {
        return true; /* The text is not a number, which the caller finds when it parses it. */
    }
    /* If the first mark separates thousands, the decimal mark is the other character. */
    if (has_more_marks || (groups > 0 && format->set_by_flag && mark != format->mark)) {
        mark = other_mark(mark);
    } else if (groups > 0 && !reads_as_fraction(format, mark, expect_integer)) {
        return error_bad_input(error,
                               "'%s' may be a fraction or thousands; give --decimal point or "
                               "--decimal comma",
                               text);
    }
    if (format->mark != 0 && format->mark != mark) {
        return error_bad_input(
            error, "'%.60s' has a decimal %s, but %s the other mark%s", text,
            mark == '.' ? "point" : "comma",
            format->set_by_flag ? "--decimal gives" : "earlier numbers have",
            format->ambiguous ? "; if those group thousands, give --decimal comma" : "");
    }
    format->ambiguous = (format->mark == 0 || format->ambiguous) && groups > 0 && !has_more_marks &&
                        mark == '.' && format->delimiter == ';';
    format->mark = mark;
    rewrite_with_point(text, mark);
    return true;
}

static char *skip_digits(char *text)
{
    while (*text >= '0' && *text <= '9') {
        text++;
    }
    return text;
}

bool decimal_format_normalize(decimal_format *format, char *text, bool expect_integer,
                              cli_error *error)
{
    SL_ASSERT(format->mark == 0 || format->mark == '.' || format->mark == ',');
    char *first_mark = skip_digits(text + (*text == '-' || *text == '+'));
    if (*first_mark != '.' && *first_mark != ',') {
        return true;
    }
    /* Most numbers are digits around the known mark, and need no inference. */
    if (*first_mark == format->mark && !format->ambiguous && *skip_digits(first_mark + 1) == '\0') {
        if (*first_mark == ',') {
            *first_mark = '.';
        }
        return true;
    }
    return first_mark[strspn(first_mark, "0123456789.,eE+-")] != '\0' ||
           infer_mark_and_rewrite(format, text, first_mark, expect_integer, error);
}
