/* Splits the lines of a scenario into tokens, and checks the tokens against the form of a
 * command. */
#include "cli/read/tokenizer.h"

#include "cli/read/line_reader.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <string.h>

static const char blanks[] = " \t";

/* Ends the line at the first '#' outside quotes. It also replaces each UTF-8 no-break space outside
 * quotes, as text copied from a web page may contain them. */
static void strip_comment(char *line)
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

char *tokenize_command(line_tokens *tokens, char *line)
{
    strip_comment(line);
    line = trim(line);
    tokens->command = *line != '\0' ? line : NULL;
    tokens->value_count = tokens->pair_count = 0;
    char *arguments = line + strcspn(line, blanks);
    if (*arguments != '\0') {
        *arguments++ = '\0';
    }
    return trim(arguments);
}

/* Terminates the word at `*cursor`, and moves the cursor to the next word. It returns whether '='
 * stands between the two. */
static bool terminate_word(char **cursor)
{
    char *end = *cursor + strcspn(*cursor, " \t=");
    char *next = end + strspn(end, blanks);
    bool has_equals = *next == '=';
    if (has_equals) {
        next += 1 + strspn(next + 1, blanks);
    }
    *end = '\0';
    *cursor = next;
    return has_equals;
}

bool tokenize_arguments(line_tokens *tokens, char *arguments, cli_error *error)
{
    SL_ASSERT(tokens->command != NULL && tokens->value_count + tokens->pair_count == 0);
    while (*arguments != '\0') {
        if (tokens->value_count + tokens->pair_count == MAX_ARGUMENTS) {
            return error_bad_input(error, "more than %d values on one line", MAX_ARGUMENTS);
        }
        const char *word = arguments;
        if (!terminate_word(&arguments)) {
            tokens->values[tokens->value_count++] = word;
            continue;
        }
        const char *value = arguments;
        if (terminate_word(&arguments) || *value == '\0') {
            return error_bad_input(error, "'%.60s=' has no value", word);
        }
        tokens->pairs[tokens->pair_count].key = word;
        tokens->pairs[tokens->pair_count++].value = value;
    }
    return true;
}

char *unquote_path(char *arguments)
{
    size_t length = strlen(arguments);
    if (length < 2 || arguments[0] != '"' || arguments[length - 1] != '"') {
        return arguments;
    }
    arguments[length - 1] = '\0';
    return arguments + 1;
}

bool tokens_check_form(const line_tokens *tokens, size_t value_count, const char *usage,
                       cli_error *error)
{
    if (tokens->pair_count > 0 && strchr(usage, '=') == NULL) {
        return error_bad_input(error, "unknown key '%.60s'; expected: %s", tokens->pairs[0].key,
                               usage);
    }
    if (tokens->value_count > value_count) {
        return error_bad_input(error, "unexpected '%.60s'; expected: %s",
                               tokens->values[value_count], usage);
    }
    return tokens->value_count == value_count ||
           error_bad_input(error, "a value is missing; expected: %s", usage);
}

bool tokens_parse_pairs(const line_tokens *tokens, const option_spec *table, void *target,
                        uint64_t *given, cli_error *error)
{
    *given = 0;
    for (size_t i = 0; i < tokens->pair_count; i++) {
        const char *key = tokens->pairs[i].key;
        int index = option_find(table, key);
        if (index < 0) {
            return error_bad_input(error, "unknown key '%.60s' for %s", key, tokens->command);
        }
        if (*given & OPTION_BIT(index)) {
            return error_bad_input(error, "the key '%s' is given twice", key);
        }
        *given |= OPTION_BIT(index);
        if (!option_set(&table[index], tokens->pairs[i].value, target, error)) {
            return error_add_context(error, "%s", key);
        }
    }
    return true;
}

bool tokens_require_keys(const line_tokens *tokens, const option_spec *table, uint64_t given,
                         uint64_t required, cli_error *error)
{
    uint64_t missing = required & ~given;
    return missing == 0 || error_bad_input(error, "%s needs %s=", tokens->command,
                                           table[sl_lowest_bit(missing)].name);
}
