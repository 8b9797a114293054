/* The commands of a scenario that are not settings. */
#ifndef CLI_READ_GRAMMAR_H
#define CLI_READ_GRAMMAR_H

#include "cli/read/order.h"
#include "cli/read/words.h"

/* Checks all that can be checked without the world. */
bool grammar_parse(const words *line, const vocabulary *names, order *parsed, problem *why);

#endif
