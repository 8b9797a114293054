#include "cli/bench/subprocess.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

subprocess_result subprocess_run(int (*work)(void *context), void *context)
{
    /* If the parent of the command left SIGCHLD ignored, the child could not be waited for. */
    (void)signal(SIGCHLD, SIG_DFL);
    (void)fflush(NULL); /* Otherwise both processes would write the buffered output. */
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* The child must die if the command is killed. */
        exit(work(context));
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        return (subprocess_result){-1, 0};
    }
    return (subprocess_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                               (double)usage.ru_maxrss * 1024 / 1e6};
}
