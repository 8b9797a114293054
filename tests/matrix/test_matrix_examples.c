/* Tests the examples that use the matrix, which are built beside the command. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

static void run_example(const char *name, FILE *output)
{
    const char *command = getenv("SIGHTLINE");
    command = command ? command : "build/sightline";
    char *arguments[2] = {NULL, NULL};
    int folder = (int)(strlen(command) - strlen("sightline"));
    assert_true(asprintf(&arguments[0], "%.*s%s", folder, command, name) > 0);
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

static void assert_example_prints(const char *name, const char *expected)
{
    FILE *output = tmpfile();
    assert_non_null(output);
    run_example(name, output);
    char text[512] = {0};
    assert_true(pread(fileno(output), text, sizeof text - 1, 0) > 0);
    fclose(output);
    assert_string_equal(text, expected);
}

/* The units stand on y = 32. One truck is at 22 + frame with radius 2.5, and the other at
 * 60 - frame with radius 3.5. */
static void each_truck_hides_the_units_while_it_crosses_their_line(void **state)
{
    (void)state;
    assert_example_prints("occluders", "frame 1: 1 and 2 see each other\n"
                                       "frame 8: 1 and 2 lose each other\n"
                                       "frame 13: 1 and 2 see each other\n"
                                       "frame 25: 1 and 2 lose each other\n"
                                       "frame 32: 1 and 2 see each other\n");
}

/* Anna is at x = 10 + tick and Boris at 100 - tick, and both see 30 cells. The merchant is at 5
 * and the wolf at 60. Boris logs out in tick 45. */
static void each_player_of_the_zone_learns_of_the_actors_in_its_sight(void **state)
{
    (void)state;
    assert_example_prints("zone", "tick 1: Anna sees the merchant\n"
                                  "tick 10: Boris sees the wolf\n"
                                  "tick 20: Anna sees the wolf\n"
                                  "tick 26: Anna loses the merchant\n"
                                  "tick 30: Anna sees Boris\n"
                                  "tick 30: Boris sees Anna\n"
                                  "tick 45: Anna loses Boris\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_truck_hides_the_units_while_it_crosses_their_line),
        cmocka_unit_test(each_player_of_the_zone_learns_of_the_actors_in_its_sight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
