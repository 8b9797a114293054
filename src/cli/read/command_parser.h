/* Parses the lines of a scenario that are actions, such as spawn, move and step. settings_parser.h
 * parses the other lines. The parser keeps no state. */
#ifndef CLI_READ_COMMAND_PARSER_H
#define CLI_READ_COMMAND_PARSER_H

#include "cli/read/input_command.h"
#include "cli/read/tokenizer.h"

/* Turns a tokenized line into a command, and leaves `command->line` to the caller. It checks all
 * that can be checked without a world, so an unknown id is found only when the command is
 * applied. */
bool parse_command(const line_tokens *tokens, const known_names *names, input_command *command,
                   cli_error *error);

#endif
