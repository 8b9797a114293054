/* The subcommands. argv[0] is the subcommand's name. One that fails fills in `why`, and main
 * prints it and exits with its status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/common/problem.h"

void command_run(int argc, char **argv, problem *why);
void command_demo(int argc, char **argv, problem *why);
void command_explain(int argc, char **argv, problem *why);
void command_bench(int argc, char **argv, problem *why);
void command_tune(int argc, char **argv, problem *why);
void command_stress(int argc, char **argv, problem *why);

#endif
