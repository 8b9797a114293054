/* Memory and environment helpers for all tests. */
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

static void *abort_if_null(void *memory)
{
    if (memory == NULL) {
        perror("test");
        abort();
    }
    return memory;
}

static const char NO_ERROR[] = "the test has forgotten the last error";

void forget_last_error(void)
{
    sl_set_error(NO_ERROR);
}

sightline_status check_last_error(const char *call, sightline_status status)
{
    if (status != SIGHTLINE_OK && strstr(call, "sightline_") == call &&
        strstr(sightline_last_error(), NO_ERROR) != NULL) {
        fail_msg("%s failed, but set no last error", call);
    }
    return status;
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

void block_nothing(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)checks;
    (void)count;
    (void)worker;
}
