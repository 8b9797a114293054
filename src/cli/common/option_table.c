#include "cli/common/option_table.h"

#include "cli/common/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool option_parse_text(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    *(const char **)member = text;
    return *text != '\0' || error_bad_input(error, "the value is empty");
}

bool option_parse_bool(const option_spec *self, const char *text, void *member, cli_error *error)
{
    static const char *const words[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
    (void)self;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)member = i % 2 == 1;
            return true;
        }
    }
    int64_t number = 0;
    if (!parse_integer(text, 0, 1, &number, error)) {
        return error_bad_input(error, "'%.60s' is neither on (1) nor off (0)", text);
    }
    *(bool *)member = number == 1;
    return true;
}

bool option_parse_integer(const option_spec *self, const char *text, void *member, cli_error *error)
{
    int64_t number = 0;
    if (!parse_integer(text, self->low, self->high, &number, error)) {
        return false;
    }
    if (self->size == sizeof(uint32_t)) {
        *(uint32_t *)member = (uint32_t)number;
    } else {
        *(uint64_t *)member = (uint64_t)number;
    }
    return true;
}

bool option_parse_real(const option_spec *self, const char *text, void *member, cli_error *error)
{
    double *number = member;
    if (!parse_real(text, number, error)) {
        return false;
    }
    if (self->low != self->high && (*number < (double)self->low || *number > (double)self->high)) {
        return error_bad_input(error, "%.60s is out of range (%" PRId64 " to %" PRId64 ")", text,
                               self->low, self->high);
    }
    return true;
}

bool option_parse_distance(const option_spec *self, const char *text, void *member,
                           cli_error *error)
{
    return option_parse_real(self, text, member, error) &&
           (*(double *)member >= 0 ||
            error_bad_input(error, "%.60s is out of range (0 or more)", text));
}

bool option_parse_positive(const option_spec *self, const char *text, void *member,
                           cli_error *error)
{
    return option_parse_real(self, text, member, error) &&
           (*(double *)member > 0 ||
            error_bad_input(error, "%.60s is out of range (above 0)", text));
}

bool option_parse_choice(const option_spec *self, const char *text, void *member, cli_error *error)
{
    const char *word = self->value;
    for (uint32_t index = 0; *word != '\0'; index++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(text, word, length) == 0) {
            memcpy(member, &index, sizeof index);
            return true;
        }
        word += length + (word[length] == '|');
    }
    return error_bad_input(error, "'%.60s' is not one of %s", text, self->value);
}

bool option_parse_extent(const option_spec *self, const char *text, void *member, cli_error *error)
{
    char first[32] = "";
    size_t length = strcspn(text, "xX");
    if (text[length] == '\0' || length >= sizeof first) {
        return error_bad_input(error, "'%.60s' is not a width and a height, such as 4x3", text);
    }
    memcpy(first, text, length);

    int64_t width = 0;
    int64_t height = 0;
    if (!parse_integer(first, self->low, self->high, &width, error) ||
        !parse_integer(text + length + 1, self->low, self->high, &height, error)) {
        return false;
    }
    *(extent *)member = (extent){(uint32_t)width, (uint32_t)height};
    return true;
}

static int fold(char c)
{
    return c == '_' || c == ' ' ? '-' : tolower((unsigned char)c);
}

bool names_match(const char *a, const char *b)
{
    for (; *a != '\0' && fold(*a) == fold(*b); a++) {
        b++;
    }
    return *a == *b;
}

bool option_parse_point(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    sightline_point *point = member;
    const char *comma = strchr(text, ',');
    if (comma == NULL) {
        return error_bad_input(error, "expected X,Y, such as -512,-512");
    }
    char x[64];
    (void)snprintf(x, sizeof x, "%.*s", (int)(comma - text), text);
    return parse_real(x, &point->x, error) && parse_real(comma + 1, &point->y, error);
}

int option_find(const option_spec *table, const char *name)
{
    for (int i = 0; table[i].name != NULL; i++) {
        if (names_match(table[i].name, name)) {
            return i;
        }
    }
    return -1;
}

bool option_set(const option_spec *self, const char *text, void *target, cli_error *error)
{
    return self->parse(self, text, (char *)target + self->offset, error);
}

/* The shorter of two forms that reads back as the same number. */
static option_text format_real(double real)
{
    option_text value;
    (void)snprintf(value.text, sizeof value.text, "%.15g", real + 0.0);
    if (strtod(value.text, NULL) != real) {
        (void)snprintf(value.text, sizeof value.text, "%.17g", real);
    }
    return value;
}

option_text option_format(const option_spec *self, const void *target)
{
    const void *member = (const char *)target + self->offset;
    option_text value;
    char *to = value.text;
    size_t room = sizeof value.text;
    if (self->parse == option_parse_text) {
        const char *text = *(const char *const *)member;
        (void)snprintf(to, room, "%s", text != NULL ? text : "none");
    } else if (self->parse == option_parse_bool) {
        (void)snprintf(to, room, "%s", *(const bool *)member ? "on" : "off");
    } else if (self->parse == option_parse_integer) {
        int64_t whole =
            self->size == sizeof whole ? *(const int64_t *)member : *(const uint32_t *)member;
        (void)snprintf(to, room, "%lld", (long long)whole);
    } else if (self->parse == option_parse_choice) {
        const char *word = self->value;
        for (uint32_t i = *(const uint32_t *)member; i > 0 && strchr(word, '|') != NULL; i--) {
            word = strchr(word, '|') + 1;
        }
        (void)snprintf(to, room, "%.*s", (int)strcspn(word, "|"), word);
    } else if (self->parse == option_parse_extent) {
        const extent *size = member;
        (void)snprintf(to, room, "%ux%u", size->width, size->height);
    } else if (self->parse == option_parse_point) {
        const sightline_point *point = member;
        (void)snprintf(to, room, "%.32s,%.32s", format_real(point->x).text,
                       format_real(point->y).text);
    } else {
        value = format_real(*(const double *)member);
    }
    return value;
}

void options_copy(const option_spec *table, uint64_t given, const void *from, void *to)
{
    for (int i = 0; table[i].name != NULL; i++) {
        size_t offset = table[i].offset;
        if (given & OPTION_BIT(i)) {
            memcpy((char *)to + offset, (const char *)from + offset, table[i].size);
        }
    }
}
