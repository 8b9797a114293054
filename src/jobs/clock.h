/* Monotonic time. It steers waiting and fills in statistics, and never decides a result. */
#ifndef SL_JOBS_CLOCK_H
#define SL_JOBS_CLOCK_H

#include <stdint.h>

uint64_t sl_now_ns(void);

/* Less than a second. */
void sl_sleep_ns(uint32_t nanoseconds);

#endif
