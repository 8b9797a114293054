/* One line of a scenario, split into its command, its values and its key=value pairs. */
#ifndef CLI_READ_WORDS_H
#define CLI_READ_WORDS_H

#include "cli/common/field.h"

enum { MAX_WORDS = 32 };

/* Everything points into the line. */
typedef struct words {
    const char *command; /* NULL on a line without one */
    const char *values[MAX_WORDS];
    size_t value_count;
    struct {
        const char *key, *value;
    } pairs[MAX_WORDS];
    size_t pair_count;
} words;

/* Takes the command off the line, and returns the rest without its comment. */
char *words_start(words *self, char *line);

/* Splits that rest. */
bool words_split(words *self, char *rest, problem *why);

/* Instead of splitting it: the rest as one path, in quotes or not. */
char *words_path(char *rest);

/* Refuses another number of values, and pairs unless `form` has some. `form` is as in the manual.
 */
bool words_expect(const words *self, size_t values, const char *form, problem *why);

/* Sets a field for each pair. Refuses an unknown or repeated key. */
bool words_fill(const words *self, const field *table, void *target, uint64_t *given, problem *why);

/* Refuses a line without each key of `needed`. */
bool words_need(const words *self, const field *table, uint64_t given, uint64_t needed,
                problem *why);

#endif
