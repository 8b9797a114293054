#include "harness/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *format, ...)
{
    fflush(stdout);
    fputs("sightline-bench: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void must_succeed(sightline_status status, const char *action)
{
    if (status != SIGHTLINE_OK) {
        fatal("%s: %s", action, sightline_last_error());
    }
}

void *must_allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size);
    if (!items) {
        fatal("out of memory");
    }
    return items;
}

void *must_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    items = array_reserve(items, capacity, needed, size);
    if (!items) {
        fatal("out of memory");
    }
    return items;
}
