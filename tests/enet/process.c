#include "enet/process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

enum { LOG_SIZE = 1 << 20, POLL_MS = 1, MAX_POLLS = TIMEOUT_MS / POLL_MS };

static const char *log_of(const process *child)
{
    assert_in_range(pread(fileno(child->output), child->log, LOG_SIZE - 1, 0), 0, LOG_SIZE - 2);
    return child->log;
}

void start_process(process *child, char *const arguments[])
{
    const char *command = getenv("SIGHTLINE");
    command = command ? command : "build/sightline";
    char *path = NULL;
    int folder = (int)(strlen(command) - strlen("sightline"));
    assert_true(asprintf(&path, "%.*s%s", folder, command, arguments[0]) > 0);
    int console[2];
    assert_int_equal(pipe2(console, O_CLOEXEC), 0);
    *child = (process){.console = console[1], .output = tmpfile(), .log = zeroed(LOG_SIZE, 1)};
    assert_non_null(child->output);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, console[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(child->output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(child->output), STDERR_FILENO);
    assert_int_equal(posix_spawn(&child->id, path, &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(console[0]);
    free(path);
}

void destroy_process(process *child)
{
    if (child->id > 0) {
        kill(child->id, SIGKILL);
        waitpid(child->id, NULL, 0);
        size_t length = strlen(log_of(child));
        fprintf(stderr, "A process was left running after:\n%s\n",
                child->log + (length > 400 ? length - 400 : 0));
    }
    close(child->console);
    fclose(child->output);
    free(child->log);
}

const char *await_text(process *child, const char *text)
{
    for (int polls = 0; polls < MAX_POLLS; polls++) {
        const char *found = strstr(log_of(child) + child->cursor, text);
        if (found && strchr(found, '\n')) {
            child->cursor = (size_t)(strchr(found, '\n') - child->log);
            return found + strlen(text);
        }
        usleep(POLL_MS * 1000);
    }
    fail_msg("a process never printed '%s'", text);
    return "";
}

void await_exit(process *child, int expected)
{
    int status = -1;
    for (int polls = 0; waitpid(child->id, &status, WNOHANG) == 0; polls++) {
        assert_true(polls < MAX_POLLS);
        usleep(POLL_MS * 1000);
    }
    child->id = 0;
    log_of(child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) {
        fail_msg("a process ended with status %d after:\n%s", status, child->log + child->cursor);
    }
}

void pause_process(const process *child)
{
    assert_int_equal(kill(child->id, SIGSTOP), 0);
    assert_int_equal(waitpid(child->id, NULL, WUNTRACED), child->id);
}

void tell(const process *child, const char *command)
{
    assert_true(dprintf(child->console, "%s\n", command) > 0);
}
