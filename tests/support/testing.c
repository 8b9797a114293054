#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static void *or_abort(void *memory)
{
    if (memory == NULL) {
        perror("test");
        abort();
    }
    return memory;
}

void *zeroed(size_t count, size_t size)
{
    return or_abort(calloc(count > 0 ? count : 1, size));
}

void *room_for_one_more(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? or_abort(realloc(array, (count > 0 ? 2 * count : 1) * size)) : array;
}

uint64_t number_from_environment(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (text == NULL || *text == '\0') {
        return fallback;
    }
    char *end = NULL;
    uint64_t number = strtoull(text, &end, 10);
    if (*end != '\0') {
        fail_msg("%s is \"%s\", which is no whole number", name, text);
    }
    return number;
}
