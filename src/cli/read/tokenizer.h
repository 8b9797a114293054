/* Splits one line of a scenario into tokens: a command word, positional values and KEY=VALUE pairs.
 * The line is split in place, and the tokens point into it, so the caller must keep the line while
 * it uses them. */
#ifndef CLI_READ_TOKENIZER_H
#define CLI_READ_TOKENIZER_H

#include "cli/common/option_table.h"

/* A line may have this many values and pairs together, which lets `ally` name every team. */
enum { MAX_ARGUMENTS = SIGHTLINE_MAX_TEAMS + 1 };

typedef struct line_tokens {
    const char *command; /* The command is NULL on a line that is blank or only a comment. */
    const char *values[MAX_ARGUMENTS];
    size_t value_count;
    struct {
        const char *key, *value;
    } pairs[MAX_ARGUMENTS];
    size_t pair_count;
} line_tokens;

/* Removes the line's comment, stores its command word, and returns the text of its arguments. The
 * caller passes that text to either tokenize_arguments or unquote_path. */
char *tokenize_command(line_tokens *tokens, char *line);

/* Splits the arguments into values and pairs. */
bool tokenize_arguments(line_tokens *tokens, char *arguments, cli_error *error);

/* Returns the arguments as one path, which may contain spaces. Quotes around it are removed. */
char *unquote_path(char *arguments);

/* Checks that the line has exactly `value_count` values, and no pairs unless `usage` contains '='.
 * `usage` is the syntax that the error message shows, such as "move ID X Y". */
bool tokens_check_form(const line_tokens *tokens, size_t value_count, const char *usage,
                       cli_error *error);

/* Parses each pair into the struct at `target`, and sets `*given` to the mask of their options. It
 * refuses an unknown or repeated key. */
bool tokens_parse_pairs(const line_tokens *tokens, const option_spec *table, void *target,
                        uint64_t *given, cli_error *error);

/* Checks that each option in the mask `required` was given. */
bool tokens_require_keys(const line_tokens *tokens, const option_spec *table, uint64_t given,
                         uint64_t required, cli_error *error);

#endif
