/* This test runs the example server and its clients as processes that talk over loopback. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

/* The server also stops by itself, after 30 s, and a client after 10 s of silence. */
#define SERVER_ARGUMENTS "--port", "0", "--threads", "2", "--rate", "200", "--frames", "6000"

enum { LOG_SIZE = 1 << 21, POLL_US = 5000, MAX_POLLS = 4000, CLIENT_FRAMES = 100 };

typedef struct process {
    pid_t id;
    FILE *output;
    char *log;
} process;

/* Starts an example program, which is built in the same folder as the command. */
static process launch(char *const arguments[])
{
    const char *command = getenv("SIGHTLINE");
    command = command ? command : "build/sightline";
    char *path = NULL;
    int folder = (int)(strlen(command) - strlen("sightline"));
    assert_true(asprintf(&path, "%.*s%s", folder, command, arguments[0]) > 0);
    process child = {.output = tmpfile(), .log = zeroed(LOG_SIZE, 1)};
    assert_non_null(child.output);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(child.output), STDOUT_FILENO);
    assert_int_equal(posix_spawn(&child.id, path, &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    free(path);
    return child;
}

static const char *log_of(const process *child)
{
    assert_in_range(pread(fileno(child->output), child->log, LOG_SIZE - 1, 0), 0, LOG_SIZE - 2);
    return child->log;
}

static const char *await_text(const process *child, const char *text)
{
    for (int polls = 0; strstr(log_of(child), text) == NULL; polls++) {
        assert_true(polls < MAX_POLLS);
        usleep(POLL_US);
    }
    return strstr(child->log, text) + strlen(text);
}

static void await_success(const process *child)
{
    int status = -1;
    assert_int_equal(waitpid(child->id, &status, 0), child->id);
    assert_int_equal(status, 0);
    log_of(child);
}

static void release(process *child)
{
    fclose(child->output);
    free(child->log);
}

static size_t count_of(const char *log, const char *text)
{
    size_t count = 0;
    for (; (log = strstr(log, text)) != NULL; log++) {
        count++;
    }
    return count;
}

/* Checks that the server printed each of the client's frame lines, in order. Returns the
 * client's first frame. */
static unsigned long assert_frames_are_the_servers(const char *client, const char *server)
{
    unsigned long first = 0;
    assert_int_equal(count_of(client, "\nframe "), CLIENT_FRAMES);
    for (const char *line = client; (line = strstr(line, "\nframe ")) != NULL; line++) {
        first = first ? first : strtoul(line + strlen("\nframe "), NULL, 10);
        server = memmem(server, strlen(server), line, strcspn(line + 1, "\n") + 2);
        assert_non_null(server);
        server++;
    }
    return first;
}

static void clients_agree_with_the_server_after_late_joins_reconnects_and_lost_packets(void **state)
{
    (void)state;
    process server = launch((char *[]){"enet-server", SERVER_ARGUMENTS, NULL});
    char port[8];
    snprintf(port, sizeof port, "%lu",
             strtoul(await_text(&server, "listening on 127.0.0.1 port "), NULL, 10));
#define CLIENT(...) \
    launch((char *[]){"enet-client", "--port", port, "--frames", "100", __VA_ARGS__})
    process clients[5] = {CLIENT("--team", "0", NULL), CLIENT("--team", "1", NULL),
                          CLIENT("--team", "0", "--reconnect", "30", NULL),
                          CLIENT("--team", "1", "--lose", "20", NULL)};
    await_text(&server, "\nframe 60 ");
    clients[4] = CLIENT("--team", "1", NULL);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        await_success(&clients[i]);
    }
    assert_int_equal(kill(server.id, SIGTERM), 0);
    await_success(&server);

    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        unsigned long first = assert_frames_are_the_servers(clients[i].log, server.log);
        assert_true(first >= (i == 4 ? 60 : 1));
        assert_int_equal(count_of(clients[i].log, "connecting"), i == 2 ? 2 : 1);
        assert_int_equal(count_of(clients[i].log, "asking for a snapshot"), i == 3);
        release(&clients[i]);
    }
    release(&server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            clients_agree_with_the_server_after_late_joins_reconnects_and_lost_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
