#include "cli/read/tokenizer.h"

#include "cli/read/line_reader.h"
#include "platform/intrinsics.h"

#include <string.h>

static const char blanks[] = " \t";

/* Also turns the no-break spaces of text from web pages into plain ones. */
static void cut_comment(char *line)
{
    bool quoted = false;
    for (char *c = line; *c != '\0'; c++) {
        if (*c == '"') {
            quoted = !quoted;
        } else if (!quoted && c[0] == '\xC2' && c[1] == '\xA0') {
            c[0] = c[1] = ' ';
        } else if (!quoted && *c == '#') {
            *c = '\0';
            return;
        }
    }
}

char *tokenize_command(line_tokens *self, char *line)
{
    cut_comment(line);
    line = trim(line);
    self->command = *line != '\0' ? line : NULL;
    self->value_count = self->pair_count = 0;
    char *rest = line + strcspn(line, blanks);
    if (*rest != '\0') {
        *rest++ = '\0';
    }
    return trim(rest);
}

/* Ends the word at `*rest` and moves on to the next. Returns whether '=' stood between them. */
static bool end_word(char **rest)
{
    char *end = *rest + strcspn(*rest, " \t=");
    char *next = end + strspn(end, blanks);
    bool equals = *next == '=';
    if (equals) {
        next += 1 + strspn(next + 1, blanks);
    }
    *end = '\0';
    *rest = next;
    return equals;
}

bool tokenize_arguments(line_tokens *self, char *rest, cli_error *error)
{
    while (*rest != '\0') {
        if (self->value_count + self->pair_count == MAX_WORDS) {
            return error_bad_input(error, "more than %d values on one line", MAX_WORDS);
        }
        const char *word = rest;
        if (!end_word(&rest)) {
            self->values[self->value_count++] = word;
            continue;
        }
        const char *value = rest;
        if (end_word(&rest) || *value == '\0') {
            return error_bad_input(error, "'%.60s=' has no value", word);
        }
        self->pairs[self->pair_count].key = word;
        self->pairs[self->pair_count++].value = value;
    }
    return true;
}

char *unquote_path(char *rest)
{
    size_t length = strlen(rest);
    if (length < 2 || rest[0] != '"' || rest[length - 1] != '"') {
        return rest;
    }
    rest[length - 1] = '\0';
    return rest + 1;
}

bool tokens_check_form(const line_tokens *self, size_t values, const char *form, cli_error *error)
{
    if (self->pair_count > 0 && strchr(form, '=') == NULL) {
        return error_bad_input(error, "unknown key '%.60s'; expected: %s", self->pairs[0].key,
                               form);
    }
    if (self->value_count > values) {
        return error_bad_input(error, "unexpected '%.60s'; expected: %s", self->values[values],
                               form);
    }
    return self->value_count == values ||
           error_bad_input(error, "a value is missing; expected: %s", form);
}

bool tokens_parse_pairs(const line_tokens *self, const option_spec *table, void *target,
                        uint64_t *given, cli_error *error)
{
    *given = 0;
    for (size_t i = 0; i < self->pair_count; i++) {
        const char *key = self->pairs[i].key;
        int index = option_find(table, key);
        if (index < 0) {
            return error_bad_input(error, "unknown key '%.60s' for %s", key, self->command);
        }
        if (*given & OPTION_BIT(index)) {
            return error_bad_input(error, "the key '%s' is given twice", key);
        }
        *given |= OPTION_BIT(index);
        if (!option_set(&table[index], self->pairs[i].value, target, error)) {
            return error_add_context(error, "%s", key);
        }
    }
    return true;
}

bool tokens_require_keys(const line_tokens *self, const option_spec *table, uint64_t given,
                         uint64_t needed, cli_error *error)
{
    uint64_t missing = needed & ~given;
    return missing == 0 || error_bad_input(error, "%s needs %s=", self->command,
                                           table[sl_lowest_bit(missing)].name);
}
