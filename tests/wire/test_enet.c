/* The example server and its clients, as processes that talk over loopback. */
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

enum { LOG_ROOM = 1 << 21, POLL_US = 5000, MOST_POLLS = 4000, CLIENT_FRAMES = 100 };

typedef struct process {
    pid_t id;
    FILE *output;
    char *log;
} process;

/* The examples are built beside the command. */
static process launch(char *const arguments[])
{
    const char *command = getenv("SIGHTLINE");
    command = command ? command : "build/sightline";
    char *path = NULL;
    int folder = (int)(strlen(command) - strlen("sightline"));
    assert_true(asprintf(&path, "%.*s%s", folder, command, arguments[0]) > 0);
    process made = {.output = tmpfile(), .log = zeroed(LOG_ROOM, 1)};
    assert_non_null(made.output);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(made.output), STDOUT_FILENO);
    assert_int_equal(posix_spawn(&made.id, path, &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    free(path);
    return made;
}

static const char *log_of(const process *it)
{
    assert_in_range(pread(fileno(it->output), it->log, LOG_ROOM - 1, 0), 0, LOG_ROOM - 2);
    return it->log;
}

static const char *await_text(const process *it, const char *text)
{
    for (int polls = 0; strstr(log_of(it), text) == NULL; polls++) {
        assert_true(polls < MOST_POLLS);
        usleep(POLL_US);
    }
    return strstr(it->log, text) + strlen(text);
}

static void await_success(const process *it)
{
    int status = -1;
    assert_int_equal(waitpid(it->id, &status, 0), it->id);
    assert_int_equal(status, 0);
    log_of(it);
}

static void release(process *it)
{
    fclose(it->output);
    free(it->log);
}

static size_t count_of(const char *log, const char *text)
{
    size_t count = 0;
    for (; (log = strstr(log, text)) != NULL; log++) {
        count++;
    }
    return count;
}

/* Returns the client's first frame. */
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

static void clients_that_stay_come_late_reconnect_or_lose_a_packet_see_as_the_server(void **state)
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
        cmocka_unit_test(clients_that_stay_come_late_reconnect_or_lose_a_packet_see_as_the_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
