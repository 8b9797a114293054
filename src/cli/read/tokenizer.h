/* One line of a scenario, split into its command, its values and its key=value pairs. */
#ifndef CLI_READ_TOKENIZER_H
#define CLI_READ_TOKENIZER_H

#include "cli/common/option_table.h"

enum { MAX_WORDS = 32 };

/* Everything points into the line. */
typedef struct line_tokens {
    const char *command; /* NULL on a line without one */
    const char *values[MAX_WORDS];
    size_t value_count;
    struct {
        const char *key, *value;
    } pairs[MAX_WORDS];
    size_t pair_count;
} line_tokens;

/* Takes the command off the line, and returns the rest without its comment. */
char *tokenize_command(line_tokens *self, char *line);

/* Splits that rest. */
bool tokenize_arguments(line_tokens *self, char *rest, cli_error *error);

/* Instead of splitting it: the rest as one path, in quotes or not. */
char *unquote_path(char *rest);

/* Refuses another number of values, and pairs unless `form` has some. `form` is as in the manual.
 */
bool tokens_check_form(const line_tokens *self, size_t values, const char *form, cli_error *error);

/* Sets a field for each pair. Refuses an unknown or repeated key. */
bool tokens_parse_pairs(const line_tokens *self, const option_spec *table, void *target,
                        uint64_t *given, cli_error *error);

/* Refuses a line without each key of `needed`. */
bool tokens_require_keys(const line_tokens *self, const option_spec *table, uint64_t given,
                         uint64_t needed, cli_error *error);

#endif
