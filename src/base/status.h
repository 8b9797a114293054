/* Helpers for functions that return a sightline_status. Whatever makes a status other than
 * SIGHTLINE_OK does so through SL_FAIL, which also sets the text of sightline_last_error. */
#ifndef SL_BASE_STATUS_H
#define SL_BASE_STATUS_H

#include "platform/compiler.h"

#include <sightline/common.h>

#include <inttypes.h>

/* SL_TRY returns the call's status from the calling function, unless it is SIGHTLINE_OK. */
#define SL_TRY(call)                             \
    do {                                         \
        sightline_status sl_try_status = (call); \
        if (sl_try_status != SIGHTLINE_OK) {     \
            return sl_try_status;                \
        }                                        \
    } while (0)

/* These two replace this thread's last error, or put a text and a colon before it. A format without
 * conversions costs next to nothing, so it suits a refusal that callers meet in a loop. */
SL_COLD void sl_set_error(const char *format, ...) SL_PRINTF_LIKE(1);
SL_COLD void sl_prefix_error(const char *format, ...) SL_PRINTF_LIKE(1);

/* SL_FAIL sets the last error from a printf format, and has the value `status`. */
#define SL_FAIL(status, ...) (sl_set_error(__VA_ARGS__), (sightline_status)(status))

/* SL_TRY_IN is SL_TRY that also says where the call failed, such as in which entry of a batch. */
#define SL_TRY_IN(call, ...)                     \
    do {                                         \
        sightline_status sl_try_status = (call); \
        if (sl_try_status != SIGHTLINE_OK) {     \
            sl_prefix_error(__VA_ARGS__);        \
            return sl_try_status;                \
        }                                        \
    } while (0)

/* These three return SIGHTLINE_ERROR_ARGUMENT from the calling function if a check of the user's
 * arguments fails. The last two name the argument, so it must be named as in the public header. */
#define SL_REQUIRE(condition, ...)                                 \
    do {                                                           \
        if (!(condition)) {                                        \
            return SL_FAIL(SIGHTLINE_ERROR_ARGUMENT, __VA_ARGS__); \
        }                                                          \
    } while (0)
#define SL_REQUIRE_POINTER(pointer) SL_REQUIRE((pointer) != NULL, #pointer " is NULL")
#define SL_REQUIRE_ARRAY(array, count) \
    SL_REQUIRE((array) != NULL || (count) == 0, #array " is NULL, but " #count " is not 0")

/* Returns SIGHTLINE_ERROR_ARGUMENT unless the value is from `min` to `max`. */
static inline sightline_status sl_check_range(const char *name, int64_t value, int64_t min,
                                              int64_t max)
{
    SL_REQUIRE(value >= min && value <= max,
               "%s is %" PRId64 ", but must be %" PRId64 " to %" PRId64, name, value, min, max);
    return SIGHTLINE_OK;
}

/* Does the same for a `max` that is a limit of the library. A value above it gives
 * SIGHTLINE_ERROR_LIMIT. */
static inline sightline_status sl_check_limit(const char *name, int64_t value, int64_t min,
                                              int64_t max)
{
    sightline_status status = sl_check_range(name, value, min, max);
    return value > max ? SIGHTLINE_ERROR_LIMIT : status;
}

static inline sightline_status sl_check_allocator(sightline_allocator allocator)
{
    SL_REQUIRE((allocator.allocate == NULL) == (allocator.release == NULL),
               "the allocator needs both `allocate` and `release`, or neither");
    return SIGHTLINE_OK;
}

#endif
