/* A subcommand's command line, and its --help. */
#ifndef CLI_COMMON_FLAGS_H
#define CLI_COMMON_FLAGS_H

#include "cli/common/option_table.h"

typedef struct flag_group {
    const char *title; /* a heading in the help; NULL goes on under the last one */
    const option_spec *fields;
    void *target;
    uint64_t *given;  /* may be NULL */
    uint64_t omitted; /* fields of the table that this subcommand does not take */
} flag_group;

typedef struct command_line {
    const char *usage; /* the help above the flags */
    const flag_group *groups;
    size_t group_count;
    const char **operand; /* for the one argument that is no flag; NULL if there is none */
} command_line;

/* argv[0] is the subcommand. Takes "--name value" and "--name=value". Returns whether to go on:
 * after --help, which it prints, it returns false and leaves `error` without a problem. */
bool flags_parse(const command_line *line, int argc, char **argv, cli_error *error);

#endif
