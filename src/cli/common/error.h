/* What went wrong, as a message and an exit status. Nothing below main prints an error or exits. */
#ifndef CLI_COMMON_ERROR_H
#define CLI_COMMON_ERROR_H

#include "platform/compiler.h"

#include <sightline/common.h>

enum {
    EXIT_FAILED = 1,   /* the input was good, but the machine or a check failed */
    EXIT_BAD_INPUT = 2 /* a flag or a file is wrong */
};

/* All zero is no problem. */
typedef struct cli_error {
    int exit_status;
    char text[2048];
} cli_error;

/* These all return false, so that a caller can end with `return error_bad_input(...)`. */
bool error_bad_input(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_failure(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_out_of_memory(cli_error *error);

/* Puts "CONTEXT: " or "FILE:LINE: " before the message. Line 0 is left out. */
bool error_add_context(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_add_location(cli_error *error, const char *file, uint64_t line);

/* True for SIGHTLINE_OK. Any other status becomes "cannot ACTION: ...". */
bool check_status(sightline_status status, const char *action, cli_error *error);

/* Turns control characters into '?', so that text from a file cannot drive a terminal. */
void replace_control_characters(char *text);

/* To standard error, with control characters from users' files made harmless. */
void error_print(const cli_error *error);
void print_warning(const char *format, ...) SL_PRINTF_LIKE(1);

#endif
