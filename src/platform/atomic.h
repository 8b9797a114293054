/* Atomics and fences. This is the only file that includes Concurrency Kit.
 *
 * Code calls the ck_pr_* operations directly. All of them are relaxed, and a struct member that is
 * accessed through them says "atomic" in its comment. To pass plain data between threads, put one
 * of the fences below on each side of the atomic.
 *
 * ThreadSanitizer sees neither ck's assembly nor its fences, so each fence also tells the sanitizer
 * of its edge: from a release to the later acquires of the same `channel`, which is any address. */
#ifndef SL_PLATFORM_ATOMIC_H
#define SL_PLATFORM_ATOMIC_H

#include <ck_pr.h>

/* ck_md.h is generated for one processor. That of x86 turns most fences into nothing, which is
 * right only where the processor keeps its stores in order, or there is only one thread. */
#if !defined(CK_MD_RMO) && !defined(__x86_64__) && !defined(__i386__) && !defined(__s390x__) && \
    !defined(__sparc__) && !defined(__wasi__)
#error "This ck_md.h is for another processor, and omits fences: use the target's ck headers."
#endif

#if !defined(CK_F_PR_LOAD_64) || !defined(CK_F_PR_CAS_64_VALUE)
#error "Sightline needs 64-bit atomics, which Concurrency Kit lacks for this processor."
#endif

/* Any uint64_t member may be an atomic, and 32-bit ARM faults on one that is not aligned. */
_Static_assert(_Alignof(uint64_t) == 8, "64-bit atomics need natural alignment");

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

/* The release fence goes before the atomic write that publishes the data. */
static inline void sl_fence_release(void *channel)
{
    (void)channel;
#ifdef SL_THREAD_SANITIZER
    __tsan_release(channel);
#endif
    ck_pr_fence_release();
}

/* The acquire fence goes after the atomic read that saw that write. `channel` may be NULL. */
static inline void sl_fence_acquire(void *channel)
{
    (void)channel;
    ck_pr_fence_acquire();
#ifdef SL_THREAD_SANITIZER
    if (channel) {
        __tsan_acquire(channel);
    }
#endif
}

/* This fence keeps an atomic read-modify-write before the loads that follow it. */
static inline void sl_fence_atomic_load(void)
{
#if defined(__arm__)
    /* On 32-bit ARM, ck's own fence is `dmb st`, which lets a later load pass. */
    ck_pr_fence_memory();
#else
    ck_pr_fence_atomic_load();
#endif
}

#endif
