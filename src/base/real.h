/* Tests of doubles that read only their bits. Unlike isfinite and `<`, they raise no exception on
 * a NaN or a denormal, so a call may use them in the host's floating-point environment. */
#ifndef SL_BASE_REAL_H
#define SL_BASE_REAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SL_INFINITY_BITS UINT64_C(0x7FF0000000000000)

static inline uint64_t sl_real_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The shifts in these two drop the sign. */
static inline bool sl_is_finite(double value)
{
    return sl_real_bits(value) << 1 < SL_INFINITY_BITS << 1;
}

static inline bool sl_is_nan(double value)
{
    return sl_real_bits(value) << 1 > SL_INFINITY_BITS << 1;
}

/* Returns an integer that compares as the value does, which must not be NaN. */
static inline int64_t sl_real_sort_key(double value)
{
    int64_t magnitude = (int64_t)(sl_real_bits(value) & INT64_MAX);
    return sl_real_bits(value) >> 63 ? -magnitude : magnitude;
}

#endif
