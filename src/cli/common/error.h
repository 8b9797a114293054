/* Error reporting for the sightline command. A function that can fail takes a cli_error, which its
 * caller owns. On failure it writes a message there and returns false, and its callers may put
 * context such as a file name before the message. Only main prints the error and exits. */
#ifndef CLI_COMMON_ERROR_H
#define CLI_COMMON_ERROR_H

#include "platform/compiler.h"

#include <sightline/common.h>

enum {
    EXIT_FAILED = 1,   /* The input was valid, but the system or a self-check failed. */
    EXIT_BAD_INPUT = 2 /* A flag or an input file is wrong. */
};

/* An exit status of 0 means that there is no error, so a cli_error starts as all zero. */
typedef struct cli_error {
    int exit_status;
    char text[2048];
} cli_error;

/* These functions set the error. They always return false, so that a caller can write `return
 * error_bad_input(...)` or `return is_valid || error_bad_input(...)`. The first sets
 * EXIT_BAD_INPUT, and the other two set EXIT_FAILED. */
bool error_bad_input(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_failure(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_out_of_memory(cli_error *error);

/* These functions put "CONTEXT: " or "FILE:LINE: " before the message of an error that is already
 * set, and return false. A line number of 0 is left out. */
bool error_add_context(cli_error *error, const char *format, ...) SL_PRINTF_LIKE(2);
bool error_add_location(cli_error *error, const char *file, uint64_t line);

/* Returns true for SIGHTLINE_OK. Any other status sets the error "cannot ACTION: ...". */
bool check_status(sightline_status status, const char *action, cli_error *error);

/* These functions print one line to standard error, with control characters replaced. */
void error_print(const cli_error *error);
void print_warning(const char *format, ...) SL_PRINTF_LIKE(1);

#endif
