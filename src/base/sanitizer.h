/* Tells ThreadSanitizer of the edges that ck's fences make, which it cannot see: from a release to
 * the later acquires of the same `channel`, which is any address. */
#ifndef SL_BASE_SANITIZER_H
#define SL_BASE_SANITIZER_H

#if defined(__SANITIZE_THREAD__)
#define SL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define SL_THREAD_SANITIZER
#endif
#endif

#ifdef SL_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

static inline void sl_sanitizer_release(void *channel)
{
    (void)channel;
#ifdef SL_THREAD_SANITIZER
    __tsan_release(channel);
#endif
}

/* NULL is no channel. */
static inline void sl_sanitizer_acquire(void *channel)
{
    (void)channel;
#ifdef SL_THREAD_SANITIZER
    if (channel) {
        __tsan_acquire(channel);
    }
#endif
}

#endif
