#include "cli/common/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_input(problem *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    why->exit_status = EXIT_BAD_INPUT;
    return false;
}

bool problem_failure(problem *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    why->exit_status = EXIT_FAILED;
    return false;
}

bool problem_memory(problem *why)
{
    return problem_failure(why, "out of memory");
}

bool problem_within(problem *why, const char *format, ...)
{
    char context[sizeof why->text / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    problem cause = *why;
    problem_input(why, "%s: %s", context, cause.text);
    why->exit_status = cause.exit_status;
    return false;
}

bool problem_at(problem *why, const char *file, uint64_t line)
{
    if (line == 0) {
        return problem_within(why, "%s", file);
    }
    return problem_within(why, "%s:%llu", file, (unsigned long long)line);
}

bool succeeded(sightline_status status, const char *action, problem *why)
{
    if (status == SIGHTLINE_OK) {
        return true;
    }
    const char *advice = status == SIGHTLINE_ERROR_BUDGET ? " (see --memory-budget)" : "";
    problem_input(why, "cannot %s: %s%s", action, sightline_status_text(status), advice);
    if (status == SIGHTLINE_ERROR_MEMORY || status == SIGHTLINE_ERROR_THREAD) {
        why->exit_status = EXIT_FAILED;
    }
    return false;
}

void disarm_controls(char *text)
{
    for (char *c = text; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        }
    }
}

static void print_message(const char *kind, problem message)
{
    disarm_controls(message.text);
    (void)fprintf(stderr, "sightline: %s%s\n", kind, message.text);
}

void problem_print(const problem *why)
{
    print_message("", *why);
}

void print_warning(const char *format, ...)
{
    problem message = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    print_message("warning: ", message);
}
