/* The entry points of the subcommands. argv[0] is the name of the subcommand. A subcommand that
 * fails sets `error`, and main prints the message, if it has one, and exits with its status. */
#ifndef CLI_SUBCOMMANDS_H
#define CLI_SUBCOMMANDS_H

#include "cli/common/error.h"

void subcommand_run(int argc, char **argv, cli_error *error);
void subcommand_demo(int argc, char **argv, cli_error *error);
void subcommand_explain(int argc, char **argv, cli_error *error);
void subcommand_diff(int argc, char **argv, cli_error *error);
void subcommand_bench(int argc, char **argv, cli_error *error);
void subcommand_tune(int argc, char **argv, cli_error *error);
void subcommand_stress(int argc, char **argv, cli_error *error);

#endif
