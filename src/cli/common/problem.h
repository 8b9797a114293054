/* What went wrong, as a message and an exit status. Nothing below main prints an error or exits. */
#ifndef CLI_COMMON_PROBLEM_H
#define CLI_COMMON_PROBLEM_H

#include "platform/compiler.h"

#include <sightline/common.h>

enum {
    EXIT_FAILED = 1,   /* the input was good, but the machine or a check failed */
    EXIT_BAD_INPUT = 2 /* a flag or a file is wrong */
};

/* All zero is no problem. */
typedef struct problem {
    int exit_status;
    char text[2048];
} problem;

/* These all return false, so that a caller can end with `return problem_input(...)`. */
bool problem_input(problem *why, const char *format, ...) SL_PRINTF_LIKE(2);
bool problem_failure(problem *why, const char *format, ...) SL_PRINTF_LIKE(2);
bool problem_memory(problem *why);

/* Puts "CONTEXT: " or "FILE:LINE: " before the message. Line 0 is left out. */
bool problem_within(problem *why, const char *format, ...) SL_PRINTF_LIKE(2);
bool problem_at(problem *why, const char *file, uint64_t line);

/* True for SIGHTLINE_OK. Any other status becomes "cannot ACTION: ...". */
bool succeeded(sightline_status status, const char *action, problem *why);

/* Turns control characters into '?', so that text from a file cannot drive a terminal. */
void disarm_controls(char *text);

/* To standard error, with control characters from users' files made harmless. */
void problem_print(const problem *why);
void print_warning(const char *format, ...) SL_PRINTF_LIKE(1);

#endif
