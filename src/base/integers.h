/* Small integer arithmetic, and ranges of indices. */
#ifndef SL_BASE_INTEGERS_H
#define SL_BASE_INTEGERS_H

#include "platform/assert.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline int32_t sl_min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t sl_max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t sl_min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline size_t sl_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline uint32_t sl_max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Divides and rounds up. */
static inline uint32_t sl_divide_up(uint32_t value, uint32_t divisor)
{
    SL_ASSERT(divisor > 0);
    return value / divisor + (value % divisor != 0);
}

/* A range holds the indices from `begin` up to, but not including, `end`. */
typedef struct sl_range {
    uint32_t begin, end;
} sl_range;

/* Splits the indices below `count` into `parts` nearly equal ranges, and returns one of them. */
static inline sl_range sl_split_range(size_t count, uint32_t parts, uint32_t part)
{
    SL_ASSERT(part < parts);
    return (sl_range){(uint32_t)((uint64_t)count * part / parts),
                      (uint32_t)((uint64_t)count * (part + 1) / parts)};
}

/* A reach is a squared radius, in cells. Returns the largest whole radius within it. */
static inline int32_t sl_reach_radius(int32_t reach)
{
    SL_ASSERT(reach >= 0);
    return (int32_t)sqrt((double)reach);
}

#endif
