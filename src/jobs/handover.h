/* The two halves of passing plain data to another thread through a ck_pr word.
 *
 * ck_pr is relaxed, so each half is a fence. ThreadSanitizer sees neither ck's assembly nor its
 * fences, so each half also tells it of the one edge that it makes: from a release to the later
 * acquires of the same `channel`, which is any address. Claiming a job makes no edge, so that the
 * jobs of a round stay unordered and a race between them is reported. */
#ifndef SL_JOBS_HANDOVER_H
#define SL_JOBS_HANDOVER_H

#include <ck_pr.h>

#include "jobs/shake.h"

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

/* Goes before the atomic write that passes the data on. */
static inline void sl_hand_over(void *channel)
{
    (void)channel;
    sl_shake();
#ifdef SL_THREAD_SANITIZER
    __tsan_release(channel);
#endif
    ck_pr_fence_release();
}

/* Goes after the atomic read that saw that write. */
static inline void sl_take_over(void *channel)
{
    (void)channel;
    ck_pr_fence_acquire();
#ifdef SL_THREAD_SANITIZER
    __tsan_acquire(channel);
#endif
    sl_shake();
}

#endif
