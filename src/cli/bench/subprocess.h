/* Runs a function in a process of its own, so that its peak memory is its own too. */
#ifndef CLI_BENCH_SUBPROCESS_H
#define CLI_BENCH_SUBPROCESS_H

typedef struct apart_result {
    int exit_status; /* 128 + the signal if one ended it; -1, with errno, if it never started */
    double peak_mb;
} apart_result;

/* The child begins with all that the caller holds, and the caller must have just one thread. */
apart_result apart_run(int (*work)(void *context), void *context);

/* This process's peak resident memory so far, in units of 10^6 bytes. */
double apart_peak_mb(void);

#endif
