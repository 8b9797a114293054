/* Memory and environment helpers for all tests. */
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static void *abort_if_null(void *memory)
{
    if (memory == NULL) {
        perror("test");
        abort();
    }
    return memory;
}

void *zeroed(size_t count, size_t size)
{
    return abort_if_null(calloc(count > 0 ? count : 1, size));
}

void *room_for_one_more(void *array, size_t count, size_t size)
{
    /* The capacity is always a power of two. */
    bool full = (count & (count - 1)) == 0;
    return full ? abort_if_null(realloc(array, (count > 0 ? 2 * count : 1) * size)) : array;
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
