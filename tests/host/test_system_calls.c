/* This test plays in a child process that a seccomp filter kills at any system call but those that
 * docs/embedding.md lists. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/hosts.h"
#include "host/tour.h"
#include "support/testing.h"

enum { NO_SECCOMP = 77 };

static const uint32_t ALLOWED[] = {
    /* These serve memory. */
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_getrandom,
    /* These start and end threads. */
    SYS_clone, SYS_clone3, SYS_exit, SYS_rseq, SYS_set_robust_list, SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    /* These serve waiting and timing. */
    SYS_futex, SYS_clock_nanosleep, SYS_clock_gettime,
    /* These count processors and name threads. */
    SYS_sched_getaffinity, SYS_getcpu, SYS_openat, SYS_fstat, SYS_newfstatat, SYS_read, SYS_write,
    SYS_close,
#ifdef SL_SCHEDULE_FUZZ
    SYS_sched_yield,
#endif
    /* The child itself needs this one. */
    SYS_exit_group};

static bool install_filter(void)
{
    struct sock_filter code[COUNT_OF(ALLOWED) + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    size_t count = COUNT_OF(ALLOWED);
    for (size_t i = 0; i < count; i++) {
        code[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ALLOWED[i],
                                                   (uint8_t)(count - i), 0);
    }
    code[count + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
    code[count + 2] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    struct sock_fprog program = {COUNT_OF(code), code};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/* Returns the child's wait status. The test is skipped where no filter can be set, as in qemu. */
static int status_under_filter(int (*run)(void))
{
    if (HOST_IS_SANITIZED) {
        skip();
    }
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        _exit(install_filter() ? run() : NO_SECCOMP);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SECCOMP) {
        skip();
    }
    return status;
}

static int play_tours(void)
{
    bool failed = false;
    for (uint32_t i = 0; i < 2 * TOUR_VARIANTS; i++) {
        failed |=
            tour_play((tour_plan){.variant = i / 2, .threads = i % 2 ? 8 : 2}).failed_line != 0;
    }
    return failed;
}

static void the_library_makes_only_the_listed_system_calls(void **state)
{
    (void)state;
    tour_prepare();
    assert_int_equal(status_under_filter(play_tours), 0);
}

static int set_affinity(void)
{
    return (int)syscall(SYS_sched_setaffinity, 0, 0, NULL);
}

static void the_filter_kills_at_another_call(void **state)
{
    (void)state;
    int status = status_under_filter(set_affinity);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGSYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_makes_only_the_listed_system_calls),
        cmocka_unit_test(the_filter_kills_at_another_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
