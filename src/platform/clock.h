/* The monotonic clock. The library uses it only for waits and statistics, so no result depends on
 * it. */
#ifndef SL_PLATFORM_CLOCK_H
#define SL_PLATFORM_CLOCK_H

#include <stdint.h>

uint64_t sl_now_ns(void);

/* Sleeps for less than a second. A signal may end the sleep early. */
void sl_sleep_ns(uint32_t nanoseconds);

#endif
