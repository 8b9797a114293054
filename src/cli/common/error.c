/* Formats and prints the command's errors and warnings. */
#include "cli/common/error.h"

#include "cli/common/unicode.h"
#include "platform/assert.h"

#include <stdarg.h>
#include <stdio.h>

bool error_bad_input(cli_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->exit_status = EXIT_BAD_INPUT;
    return false;
}

bool error_failure(cli_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->exit_status = EXIT_FAILED;
    return false;
}

bool error_out_of_memory(cli_error *error)
{
    return error_failure(error, "out of memory");
}

bool error_add_context(cli_error *error, const char *format, ...)
{
    SL_ASSERT(error->exit_status != 0);
    char context[sizeof error->text / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    cli_error cause = *error;
    error_bad_input(error, "%s: %s", context, cause.text);
    error->exit_status = cause.exit_status;
    return false;
}

bool error_add_location(cli_error *error, const char *file, uint64_t line)
{
    if (line == 0) {
        return error_add_context(error, "%s", file);
    }
    return error_add_context(error, "%s:%llu", file, (unsigned long long)line);
}

bool check_status(sightline_status status, const char *action, cli_error *error)
{
    if (status == SIGHTLINE_OK) {
        return true;
    }
    const char *advice = status == SIGHTLINE_ERROR_BUDGET ? " (see --memory-budget)" : "";
    error_bad_input(error, "cannot %s: %s%s", action, sightline_last_error(), advice);
    if (status == SIGHTLINE_ERROR_MEMORY || status == SIGHTLINE_ERROR_THREAD) {
        error->exit_status = EXIT_FAILED;
    }
    return false;
}

static void print_message(const char *prefix, cli_error message)
{
    replace_control_characters(message.text);
    (void)fprintf(stderr, "sightline: %s%s\n", prefix, message.text);
}

void error_print(const cli_error *error)
{
    SL_ASSERT(error->exit_status != 0);
    print_message("", *error);
}

void print_warning(const char *format, ...)
{
    cli_error message = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    print_message("warning: ", message);
}
