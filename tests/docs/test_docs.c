/* These tests run the programs that the documentation shows, and compare the flags that it names
 * with the command's help. They run from the top of the source tree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

/* Runs a shell script that must succeed, and returns its output until the next call. The examples
 * are built in the command's folder, so that folder comes first in the script's PATH. */
static const char *output_of(const char *script)
{
    static char output[1 << 16];
    char *command = NULL;
    assert_true(asprintf(&command, "PATH=$(dirname \"${SIGHTLINE:-build/sightline}\"):$PATH; %s",
                         script) > 0);
    FILE *stream = popen(command, "r"); /* NOLINT(cert-env33-c): The scripts need a shell. */
    free(command);
    assert_non_null(stream);
    size_t size = fread(output, 1, sizeof output - 1, stream);
    output[size] = '\0';
    assert_int_equal(pclose(stream), 0);
    return output;
}

/* Asserts that the script prints `expected`, and that the tutorial shows the same as one block. */
static void assert_tutorial_output(const char *script, const char *expected)
{
    assert_string_equal(output_of(script), expected);
    char block[1024];
    snprintf(block, sizeof block, "```text\n%s```\n", expected);
    assert_non_null(strstr(output_of("cat docs/tutorial.md"), block));
}

/* Asserts that the page's blocks of C are exactly these files of docs/examples, in this order. */
static void assert_page_quotes(const char *page, const char *files)
{
    char script[512];
    snprintf(script, sizeof script, "sed -n '/^```c$/,/^```$/{/^```/!p}' %s", page);
    char *quoted = strdup(output_of(script));
    assert_non_null(quoted);
    snprintf(script, sizeof script, "cd docs/examples && cat %s", files);
    assert_string_equal(quoted, output_of(script));
    free(quoted);
}

static void quoted_code_equals_the_example_files(void **state)
{
    (void)state;
    assert_page_quotes("README.md", "minimal/minimal.c");
    assert_page_quotes("docs/tutorial.md", "tutorial/common.h tutorial/game.h tutorial/deltas.c "
                                           "tutorial/server.c tutorial/client.c");
}

/* The guard stands at x = 20, and the scout's sight is 8. */
static void the_readme_program_shows_and_hides_the_guard(void **state)
{
    (void)state;
    assert_string_equal(output_of("minimal"), "x = 0: show actor 1\n"
                                              "x = 12: show actor 2\n"
                                              "x = 29: hide actor 2\n");
}

/* The guard is in range from frame 3 to frame 7, but the wall hides it before frame 6. */
static void the_tutorial_prints_the_deltas_that_it_shows(void **state)
{
    (void)state;
    assert_tutorial_output("tutorial-deltas", "frame 1: 100 shown\n"
                                              "frame 6: 101 shown\n"
                                              "frame 8: 101 hidden\n");
}

static void the_tutorial_client_learns_of_the_guard_only_while_it_is_seen(void **state)
{
    (void)state;
    assert_tutorial_output("bash -o pipefail -c 'tutorial-server | tutorial-client'",
                           "frame 1: draw 1 at x=3.5\n"
                           "frame 2: draw 1 at x=7\n"
                           "frame 3: draw 1 at x=10.5\n"
                           "frame 4: draw 1 at x=14\n"
                           "frame 5: draw 1 at x=17.5\n"
                           "frame 6: draw 1 at x=21 draw 2 at x=16\n"
                           "frame 7: draw 1 at x=24.5 draw 2 at x=16\n"
                           "frame 8: hide 2 draw 1 at x=28\n");
}

static void turrets_skip_aircraft_and_enemies_behind_walls(void **state)
{
    (void)state;
    assert_string_equal(output_of("targets"), "turret 0 fires at 11\n"
                                              "turret 1 fires at 12\n");
}

/* The help is the list of flags, so a page must not name a flag that it lacks. The script removes
 * the man page's escapes, and prints each such flag. */
static void every_flag_in_the_manuals_is_in_the_help(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("set -e; flags() { sed 's/\\\\f[BIR]//g; s/\\\\//g' | "
                  "grep -oE -e '--[a-z][a-z-]*' | sort -u; }; "
                  "known=$(for command in '' run demo explain bench tune stress; do "
                  "sightline $command --help; done | flags); "
                  "named=$(cat src/cli/sightline.1 docs/command.md docs/pictures.md docs/traces.md "
                  "docs/scenarios.md | flags); test -n \"$named\"; "
                  "for flag in $named; do echo \"$known\" | grep -qxe $flag || echo $flag; done"),
        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoted_code_equals_the_example_files),
        cmocka_unit_test(the_readme_program_shows_and_hides_the_guard),
        cmocka_unit_test(the_tutorial_prints_the_deltas_that_it_shows),
        cmocka_unit_test(the_tutorial_client_learns_of_the_guard_only_while_it_is_seen),
        cmocka_unit_test(turrets_skip_aircraft_and_enemies_behind_walls),
        cmocka_unit_test(every_flag_in_the_manuals_is_in_the_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
