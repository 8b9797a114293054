/* Tests the example of a game's own line of sight, which is built beside the command. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

static void run_example(FILE *output)
{
    const char *command = getenv("SIGHTLINE");
    command = command ? command : "build/sightline";
    char *arguments[2] = {NULL, NULL};
    int folder = (int)(strlen(command) - strlen("sightline"));
    assert_true(asprintf(&arguments[0], "%.*soccluders", folder, command) > 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t id = 0;
    assert_int_equal(posix_spawn(&id, arguments[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments[0]);
    int status = -1;
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_int_equal(status, 0);
}

/* The units stand on y = 32. One truck is at 22 + frame with radius 2.5, and the other at
 * 60 - frame with radius 3.5. */
static void each_truck_hides_the_units_while_it_crosses_their_line(void **state)
{
    (void)state;
    FILE *output = tmpfile();
    assert_non_null(output);
    run_example(output);
    char text[512] = {0};
    assert_true(pread(fileno(output), text, sizeof text - 1, 0) > 0);
    fclose(output);
    assert_string_equal(text, "frame 1: 1 and 2 see each other\n"
                              "frame 8: 1 and 2 lose each other\n"
                              "frame 13: 1 and 2 see each other\n"
                              "frame 25: 1 and 2 lose each other\n"
                              "frame 32: 1 and 2 see each other\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_truck_hides_the_units_while_it_crosses_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
