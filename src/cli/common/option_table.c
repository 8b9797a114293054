/* The parsers for the common types of option, and the functions that search and apply a table. */
#include "cli/common/option_table.h"

#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "platform/assert.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool option_parse_text(const option_spec *option, const char *text, void *member, cli_error *error)
{
    (void)option;
    *(const char **)member = text;
    return *text != '\0' || error_bad_input(error, "the value is empty");
}

bool option_parse_bool(const option_spec *option, const char *text, void *member, cli_error *error)
{
    /* The spellings at odd indices mean true. */
    static const char *const spellings[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
    (void)option;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(text, spellings[i]) == 0) {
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

bool option_parse_integer(const option_spec *option, const char *text, void *member,
                          cli_error *error)
{
    SL_ASSERT(option->size == sizeof(uint32_t) || option->size == sizeof(uint64_t));
    int64_t number = 0;
    if (!parse_integer(text, option->min, option->max, &number, error)) {
        return false;
    }
    if (option->size == sizeof(uint32_t)) {
        *(uint32_t *)member = (uint32_t)number;
    } else {
        *(uint64_t *)member = (uint64_t)number;
    }
    return true;
}

bool option_parse_real(const option_spec *option, const char *text, void *member, cli_error *error)
{
    SL_ASSERT(option->size >= sizeof(double));
    double *number = member;
    if (!parse_real(text, number, error)) {
        return false;
    }
    if (option->min != option->max &&
        (*number < (double)option->min || *number > (double)option->max)) {
        return error_bad_input(error, "%.60s is out of range (%" PRId64 " to %" PRId64 ")", text,
                               option->min, option->max);
    }
    return true;
}

bool option_parse_distance(const option_spec *option, const char *text, void *member,
                           cli_error *error)
{
    return option_parse_real(option, text, member, error) &&
           (*(double *)member >= 0 ||
            error_bad_input(error, "%.60s is out of range (0 or more)", text));
}

bool option_parse_positive(const option_spec *option, const char *text, void *member,
                           cli_error *error)
{
    return option_parse_real(option, text, member, error) &&
           (*(double *)member > 0 ||
            error_bad_input(error, "%.60s is out of range (above 0)", text));
}

bool option_parse_choice(const option_spec *option, const char *text, void *member,
                         cli_error *error)
{
    SL_ASSERT(option->size == sizeof(uint32_t) && option->value_syntax != NULL);
    const char *choice = option->value_syntax;
    for (uint32_t index = 0; *choice != '\0'; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            memcpy(member, &index, sizeof index);
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return error_bad_input(error, "'%.60s' is not one of %s", text, option->value_syntax);
}

bool option_parse_extent(const option_spec *option, const char *text, void *member,
                         cli_error *error)
{
    SL_ASSERT(option->size == sizeof(extent));
    char width_text[32] = "";
    size_t length = strcspn(text, "xX");
    if (text[length] == '\0' || length >= sizeof width_text) {
        return error_bad_input(error, "'%.60s' is not a width and a height, such as 4x3", text);
    }
    memcpy(width_text, text, length);

    int64_t width = 0;
    int64_t height = 0;
    if (!parse_integer(width_text, option->min, option->max, &width, error) ||
        !parse_integer(text + length + 1, option->min, option->max, &height, error)) {
        return false;
    }
    *(extent *)member = (extent){(uint32_t)width, (uint32_t)height};
    return true;
}

bool option_parse_point(const option_spec *option, const char *text, void *member, cli_error *error)
{
    (void)option;
    sightline_point *point = member;
    const char *comma = strchr(text, ',');
    if (comma == NULL) {
        return error_bad_input(error, "expected X,Y, such as -512,-512");
    }
    char x_text[64];
    (void)snprintf(x_text, sizeof x_text, "%.*s", (int)(comma - text), text);
    return parse_real(x_text, &point->x, error) && parse_real(comma + 1, &point->y, error);
}

char fold_name_char(char c)
{
    return (char)(c == '_' || c == ' ' ? '-' : tolower((unsigned char)c));
}

bool names_match(const char *a, const char *b)
{
    for (; *a != '\0' && fold_name_char(*a) == fold_name_char(*b); a++) {
        b++;
    }
    return *a == *b;
}

int option_find(const option_spec *table, const char *name)
{
    for (int i = 0; table[i].name != NULL; i++) {
        SL_ASSERT(i < MAX_TABLE_OPTIONS);
        if (names_match(table[i].name, name)) {
            return i;
        }
    }
    return -1;
}

bool option_set(const option_spec *option, const char *text, void *target, cli_error *error)
{
    return option->parse(option, text, (char *)target + option->offset, error);
}

/* Formats a number with 15 digits, or with 17 if fewer do not parse back to the same value. Adding
 * 0.0 turns -0 into 0. */
static option_text format_real(double real)
{
    option_text value;
    (void)snprintf(value.text, sizeof value.text, "%.15g", real + 0.0);
    if (strtod(value.text, NULL) != real) {
        (void)snprintf(value.text, sizeof value.text, "%.17g", real);
    }
    return value;
}

option_text option_format(const option_spec *option, const void *target)
{
    const void *member = (const char *)target + option->offset;
    option_text value;
    char *to = value.text;
    size_t room = sizeof value.text;
    if (option->parse == option_parse_text) {
        const char *text = *(const char *const *)member;
        (void)snprintf(to, room, "%s", text != NULL ? text : "none");
    } else if (option->parse == option_parse_bool) {
        (void)snprintf(to, room, "%s", *(const bool *)member ? "on" : "off");
    } else if (option->parse == option_parse_integer) {
        int64_t integer =
            option->size == sizeof integer ? *(const int64_t *)member : *(const uint32_t *)member;
        (void)snprintf(to, room, "%lld", (long long)integer);
    } else if (option->parse == option_parse_choice) {
        const char *choice = option->value_syntax;
        for (uint32_t i = *(const uint32_t *)member; i > 0 && strchr(choice, '|') != NULL; i--) {
            choice = strchr(choice, '|') + 1;
        }
        (void)snprintf(to, room, "%.*s", (int)strcspn(choice, "|"), choice);
    } else if (option->parse == option_parse_extent) {
        const extent *size = member;
        (void)snprintf(to, room, "%ux%u", size->width, size->height);
    } else if (option->parse == option_parse_point) {
        const sightline_point *point = member;
        (void)snprintf(to, room, "%.32s,%.32s", format_real(point->x).text,
                       format_real(point->y).text);
    } else {
        SL_ASSERT(option->size == sizeof(double));
        value = format_real(*(const double *)member);
    }
    return value;
}

void options_copy(const option_spec *table, uint64_t mask, const void *from, void *to)
{
    for (int i = 0; table[i].name != NULL; i++) {
        size_t offset = table[i].offset;
        if (mask & OPTION_BIT(i)) {
            memcpy((char *)to + offset, (const char *)from + offset, table[i].size);
        }
    }
}
