/* Helpers for functions that return a sightline_status. */
#ifndef SL_BASE_STATUS_H
#define SL_BASE_STATUS_H

#include <sightline/common.h>

/* SL_TRY returns the call's status from the calling function, unless it is SIGHTLINE_OK. */
#define SL_TRY(call)                             \
    do {                                         \
        sightline_status sl_try_status = (call); \
        if (sl_try_status != SIGHTLINE_OK) {     \
            return sl_try_status;                \
        }                                        \
    } while (0)

/* Turns a check of the user's arguments into a status. */
static inline sightline_status sl_require(bool condition)
{
    return condition ? SIGHTLINE_OK : SIGHTLINE_ERROR_ARGUMENT;
}

#endif
