/* This function runs a benchmark in a child process, so that its peak memory can be measured
 * apart from that of other benchmarks. */
#ifndef CLI_BENCH_SUBPROCESS_H
#define CLI_BENCH_SUBPROCESS_H

typedef struct subprocess_result {
    /* The status is 128 plus the signal if a signal ended the child. It is -1, and errno is set,
     * if the child did not start. */
    int exit_status;
    double peak_mb;
} subprocess_result;

/* Forks, calls `work` in the child, and waits for it. The caller must have only one thread. The
 * child starts with a copy of the caller's memory, which counts toward its peak. */
subprocess_result subprocess_run(int (*work)(void *context), void *context);

#endif
