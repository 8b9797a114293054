/* Tests what all runs of the command have in common: flags, help, the summary, and the handling of
 * output files. */
#include "cli/shell.h"

#include <sightline/common.h>

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL_SCENARIO \
    "grid 6 2\nwall 3 0 3 1\nspawn 1 team=0 x=0 y=0 sight=4\nspawn 2 team=1 x=2 y=1\nstep\n"

static int fresh_folder(void **state)
{
    (void)state;
    output_of("rm -rf out && mkdir out && echo good >out/e.csv");
    write_text("s", SMALL_SCENARIO);
    return 0;
}

static void assert_folder_untouched(void)
{
    assert_string_equal(output_of("ls -A out; cat out/e.csv"), "e.csv\ngood\n");
}

static void help_and_version_go_to_standard_output(void **state)
{
    (void)state;
    assert_string_equal(output_of("sightline --version"), "sightline " SIGHTLINE_VERSION "\n");
    assert_contains(output_of("sightline --help"), "  run ");
    assert_contains(output_of("sightline run --help"), "  --cell-size UNITS");
    assert_null(strstr(output_of("sightline demo -h"), "--grid"));
}

static void wrong_usage_gives_a_specific_message(void **state)
{
    (void)state;
    assert_fails("sightline", 2, "Usage:");
    assert_fails("sightline walk", 2, "unknown command 'walk'");
    assert_fails("sightline run", 2, "name a scenario file");
    assert_fails("sightline run s s", 2, "unexpected argument 's'");
    assert_fails("sightline run nowhere", 2, "cannot read nowhere: No such file");
    assert_fails("sightline run s --thread 2", 2, "unknown flag --thread;");
    assert_fails("sightline run s --events --threads 2", 2, "--events needs a value");
    assert_fails("sightline run s --simd mmx", 2, "--simd: 'mmx' is not one of auto|scalar");
    assert_fails("sightline run s --trace t", 2, "either a scenario or --trace");
    assert_fails("sightline run s --flip-y", 2, "--flip-y is for traces");
    assert_fails("sightline run s --reasons", 2, "--reasons adds a column to --events");
    assert_fails("sightline run s --events - --matrix", 2, "both write to standard output");
    assert_fails("printf '\\033[2J' | sightline run -", 2, "unknown command '?[2J'");
}

static void the_summary_shows_the_fog_and_the_totals(void **state)
{
    (void)state;
    outcome result = shell("sightline run s");
    assert_string_equal(result.err, "");
    assert_contains(result.out, "s: 1 frame on 6 x 2 cells");
    assert_contains(result.out, "|o:::::##    |\n|::::X:##    |\n");
    assert_contains(result.out, "frame time: median ");
    assert_string_equal(output_of("sightline run s | grep '^[01] ' | tr -s ' '"),
                        "0 1 8 8 1 8 2\n1 1 0 0 0 0 1\n");
}

static void a_file_is_replaced_whole_and_keeps_its_mode(void **state)
{
    (void)state;
    assert_string_equal(output_of("chmod 640 out/e.csv && umask 022 && "
                                  "sightline run s --events out/e.csv --stats out/new && "
                                  "ls -A out && stat -c %%a out/* && head -n 1 out/e.csv"),
                        "e.csv\nnew\n640\n644\n" EVENTS_HEADER);
}

static void bad_input_leaves_the_old_file(void **state)
{
    (void)state;
    write_text("s", SMALL_SCENARIO "remove 3\n");
    assert_fails("sightline run s --events out/e.csv --stats out/new", 2, "s:6: unknown id 3");
    assert_folder_untouched();
}

static void a_write_that_fails_leaves_the_old_file(void **state)
{
    (void)state;
    /* In a coverage build the size limit would also truncate the profile files, so this run writes
     * them to a separate folder. */
    assert_fails("export GCOV_PREFIX=$PWD/counts; ulimit -f 8; sightline demo --events out/e.csv",
                 1, "cannot write out/e.csv: File too large");
    assert_fails("sightline run s --events out/e.csv --stats /dev/full", 1,
                 "cannot write /dev/full: No space left");
    assert_fails("sightline run s >/dev/full", 1, "cannot write standard output: No space left");
    assert_fails("sightline run s --events out/none/e.csv", 1, "No such file or directory");
    assert_fails("sightline run s --events out", 1, "Is a directory");
    assert_folder_untouched();
}

static void a_closed_pipe_is_an_error(void **state)
{
    (void)state;
    assert_fails("{ sightline demo --events - --stats out/e.csv; echo status $? >&2; } | true", 0,
                 "cannot write standard output: Broken pipe\nstatus 1\n");
    assert_folder_untouched();
}

static void an_interrupt_leaves_the_old_file_and_no_other(void **state)
{
    (void)state;
    write_text("s", SMALL_SCENARIO "step 1000000000\n");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        execl("/bin/sh", "sh", "-c", "exec \"$COMMAND\" run s --events out/e.csv 2>said",
              (char *)NULL);
        _exit(127);
    }
    /* The interrupt must come after the command has created its temporary file. */
    int wait_status =
        shell("for i in $(seq 3000); do ls -A out | grep -q sightline && exit; sleep 0.01; "
              "done; false")
            .status;
    int status = 0;
    kill(child, SIGINT);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(wait_status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_contains(output_of("cat said"), "interrupted");
    assert_folder_untouched();
}

static void links_pipes_and_redirections_are_written_through(void **state)
{
    (void)state;
    assert_string_equal(output_of("ln -s e.csv out/link && ln -s ../out/later out/dangling && "
                                  "sightline run s --events out/link --stats out/dangling && "
                                  "test -L out/link -a -L out/dangling && "
                                  "head -qn 1 out/e.csv out/later | cut -d, -f3"),
                        "event\ncells_visible\n");
    output_of("mkfifo out/pipe && { sightline run s --events out/pipe & cmp out/pipe out/e.csv; } "
              "&& wait $! && test -p out/pipe");
    assert_string_equal(
        output_of("echo first >log && sightline run s --events /dev/stdout >>log && "
                  "head -n 2 log"),
        "first\n" EVENTS_HEADER);
}

static void an_output_that_names_an_input_is_refused(void **state)
{
    (void)state;
    write_text("m.map", "height 2\nwidth 6\nmap\n......\n......\n");
    write_text("mapped", "map m.map\nstep\n");
    assert_fails("sightline run s --events ./s", 2, "--events ./s would overwrite an input");
    assert_fails("sightline run - --events s <s", 2, "would overwrite an input");
    assert_fails("ln -s ../m.map out/m; sightline run mapped --stats out/m", 2,
                 "overwrite an input");
    assert_fails("sightline run s --events new --stats out/../new", 2, "--events and --stats both");
    assert_string_equal(output_of("cat s; test ! -e new"), SMALL_SCENARIO);
}

static void a_long_run_shows_progress_on_a_terminal_only(void **state)
{
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0) {
        skip();
    }
    assert_true(grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    outcome result = shell("slow() { cat s; for i in $(seq 3000); do "
                           "test $(ls -A out | wc -l) = 3 && break; sleep 0.01; done; "
                           "sleep 0.7; echo step; }; "
                           "slow | sightline run - --events out/a & "
                           "slow | sightline run - --events out/b 2>%s; wait",
                           ptsname(terminal));
    assert_string_equal(result.err, "");
    char shown[256] = "";
    assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    assert_contains(shown, "\rframe 2, 2 actors");
    close(terminal);
}

#define IN_FRESH_FOLDER(test) cmocka_unit_test_setup(test, fresh_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        IN_FRESH_FOLDER(wrong_usage_gives_a_specific_message),
        IN_FRESH_FOLDER(the_summary_shows_the_fog_and_the_totals),
        IN_FRESH_FOLDER(a_file_is_replaced_whole_and_keeps_its_mode),
        IN_FRESH_FOLDER(bad_input_leaves_the_old_file),
        IN_FRESH_FOLDER(a_write_that_fails_leaves_the_old_file),
        IN_FRESH_FOLDER(a_closed_pipe_is_an_error),
        IN_FRESH_FOLDER(an_interrupt_leaves_the_old_file_and_no_other),
        IN_FRESH_FOLDER(links_pipes_and_redirections_are_written_through),
        IN_FRESH_FOLDER(an_output_that_names_an_input_is_refused),
        IN_FRESH_FOLDER(a_long_run_shows_progress_on_a_terminal_only),
    };
    return RUN_IN_SCRATCH(tests);
}
