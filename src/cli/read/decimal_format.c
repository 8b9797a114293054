#include "cli/read/decimal_format.h"

#include <string.h>

static const char digits[] = "0123456789";

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

/* How many groups of three, each after `mark`, follow the first one to three digits. The text must
 * end there or go on with the other mark; otherwise there are none. */
static size_t count_groups(const char *text, char mark)
{
    text += *text == '-' || *text == '+';
    size_t lead = strspn(text, digits);
    if (lead < 1 || lead > 3 || *text == '0') {
        return 0;
    }
    size_t groups = 0;
    for (text += lead; *text == mark && strspn(text + 1, digits) == 3; text += 4) {
        groups++;
    }
    return *text == '\0' || *text == other_mark(mark) ? groups : 0;
}

static void rewrite(char *text, char mark)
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

/* Whether "1.234" or "1,234" is a fraction, going by the habits of such files. */
static bool is_surely_fraction(const decimal_format *self, char mark, bool whole)
{
    if (self->mark != 0) {
        return self->mark == mark && !(whole && self->ambiguous);
    }
    if (mark == ',') {
        return self->delimiter == ';';
    }
    return !whole || self->delimiter == ',';
}

/* A number whose first mark is at `first`, and which is not just digits around the known one. */
static bool settle(decimal_format *self, char *text, const char *first, bool whole,
                   cli_error *error)
{
    char mark = *first;
    size_t groups = count_groups(text, mark);
    bool more_marks = strpbrk(first + 1, ".,") != NULL;
    if (more_marks && groups == 0) {
        return true;
    }
    if (more_marks || (groups > 0 && self->set_by_flag && mark != self->mark)) {
        mark = other_mark(mark);
    } else if (groups > 0 && !is_surely_fraction(self, mark, whole)) {
        return error_bad_input(error,
                               "'%s' may be a fraction or thousands; give --decimal point or "
                               "--decimal comma",
                               text);
    }
    if (self->mark != 0 && self->mark != mark) {
        return error_bad_input(error, "'%.60s' has a decimal %s, but %s the other mark", text,
                               mark == '.' ? "point" : "comma",
                               self->set_by_flag ? "--decimal gives" : "earlier numbers have");
    }
    self->ambiguous = (self->mark == 0 || self->ambiguous) && groups > 0 && !more_marks &&
                      mark == '.' && self->delimiter == ';';
    self->mark = mark;
    rewrite(text, mark);
    return true;
}

static char *past_digits(char *text)
{
    while (*text >= '0' && *text <= '9') {
        text++;
    }
    return text;
}

bool decimal_format_normalize(decimal_format *self, char *text, bool whole, cli_error *error)
{
    char *first = past_digits(text + (*text == '-' || *text == '+'));
    if (*first != '.' && *first != ',') {
        return true;
    }
    if (*first == self->mark && !self->ambiguous && *past_digits(first + 1) == '\0') {
        if (*first == ',') {
            *first = '.';
        }
        return true;
    }
    return first[strspn(first, "0123456789.,eE+-")] != '\0' ||
           settle(self, text, first, whole, error);
}
