/* SL_ASSERT states a contract between two parts of the code: room, range, phase or ownership. A
 * failed assertion is a bug in Sightline. A user's mistake or damaged input must give a status.
 *
 * Every build but the release build defines SL_ASSERTIONS. Without it the condition is compiled but
 * not evaluated, so a condition must have no side effect. */
#ifndef SL_PLATFORM_ASSERT_H
#define SL_PLATFORM_ASSERT_H

#ifdef SL_ASSERTIONS

#include <stdio.h>
#include <stdlib.h>

_Noreturn static inline void sl_assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}

#define SL_ASSERT(condition) \
    ((condition) ? (void)0 : sl_assertion_failed(#condition, __FILE__, __LINE__))

#else

#define SL_ASSERT(condition) ((void)sizeof(!(condition)))

#endif

#endif
