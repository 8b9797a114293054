/* The two halves of passing plain data to another thread through a ck_pr word.
 *
 * ck_pr is relaxed, so each half is a fence, and tells the sanitizer of its edge. Claiming a job
 * makes no edge, so that the jobs of a round stay unordered and a race between them is reported. */
#ifndef SL_JOBS_HANDOVER_H
#define SL_JOBS_HANDOVER_H

#include <ck_pr.h>

#include "base/sanitizer.h"
#include "jobs/shake.h"

/* Goes before the atomic write that passes the data on. */
static inline void sl_hand_over(void *channel)
{
    sl_shake();
    sl_sanitizer_release(channel);
    ck_pr_fence_release();
}

/* Goes after the atomic read that saw that write. */
static inline void sl_take_over(void *channel)
{
    ck_pr_fence_acquire();
    sl_sanitizer_acquire(channel);
    sl_shake();
}

#endif
