#include "platform/clock.h"

#include "platform/assert.h"

#include <time.h>

uint64_t sl_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void sl_sleep_ns(uint32_t nanoseconds)
{
    SL_ASSERT(nanoseconds < 1000000000);
#if defined(_WIN32)
    /* MinGW rounds down to whole milliseconds, and would not sleep at all for less than one. */
    nanoseconds = nanoseconds > 1000000 ? nanoseconds : 1000000;
#endif
    nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
}
