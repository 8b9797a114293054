/* Parses a subcommand's command line from option tables, and prints its --help from the same
 * tables. The caller owns everything that the structs here point to. */
#ifndef CLI_COMMON_FLAGS_H
#define CLI_COMMON_FLAGS_H

#include "cli/common/option_table.h"

enum { MAX_FLAG_GROUPS = 16 };

/* A flag group offers the options of one table as flags. */
typedef struct flag_group {
    const char *title; /* The help shows this heading. NULL continues the previous group. */
    const option_spec *table;
    void *target;     /* The values are stored in this struct. */
    uint64_t *given;  /* Each flag that appears sets its OPTION_BIT here, unless this is NULL. */
    uint64_t omitted; /* The subcommand does not accept the options in this mask. */
} flag_group;

typedef struct command_line {
    const char *usage; /* The help prints this text above the flags. */
    const flag_group *groups;
    size_t group_count;
    /* The one positional argument is stored here. NULL means that the subcommand takes none. */
    const char **operand;
} command_line;

/* Parses "--name value" and "--name=value". argv[0] is the name of the subcommand. The function may
 * change the text of the arguments, and text values point into them. It is not thread-safe.
 *
 * Returns whether the subcommand should run. For --help it prints the help and returns false
 * without setting `error`. */
bool flags_parse(const command_line *line, int argc, char **argv, cli_error *error);

/* Does the same for up to `count` positional arguments. `line->operand` is then an array. */
bool flags_parse_operands(const command_line *line, size_t count, int argc, char **argv,
                          cli_error *error);

#endif
