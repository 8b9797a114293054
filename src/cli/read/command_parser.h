/* The commands of a scenario that are not settings. */
#ifndef CLI_READ_COMMAND_PARSER_H
#define CLI_READ_COMMAND_PARSER_H

#include "cli/read/input_command.h"
#include "cli/read/tokenizer.h"

/* Checks all that can be checked without the world. */
bool parse_command(const line_tokens *line, const known_names *names, input_command *parsed,
                   cli_error *error);

#endif
