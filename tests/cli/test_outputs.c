/* Tests that a run leaves its files whole in an unusual process, and that names stay text in every
 * output. */
#include "cli/shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GAME "grid 6 2\nspawn 1 team=0 x=0 y=0 sight=4\nstep\n"

static void a_run_that_cannot_print_its_summary_leaves_the_old_save(void **state)
{
    (void)state;
    write_text("s", GAME);
    write_text("more", "move 1 5 1\nstep\n");
    output_of("sightline run s --save m.save && cp m.save old.save");
    assert_fails("sightline run more --load m.save --save m.save >/dev/full", 1, "No space left");
    output_of("cmp m.save old.save");
    assert_fails("sightline run more --load m.save --save m.save >&-", 1, "standard output");
    output_of("cmp m.save old.save");
}

/* The path of the save becomes a folder while the run waits for the end of its input. */
static void a_file_that_cannot_be_renamed_puts_the_others_back(void **state)
{
    (void)state;
    write_text("s", GAME);
    assert_fails("mkdir out && echo good >out/e && { cat s; for i in $(seq 3000); do "
                 "test $(ls -A out | wc -l) = 4 && break; sleep 0.01; done; mkdir out/g; } | "
                 "sightline run - --events out/e --stats out/new --save out/g",
                 1, "cannot write out/g");
    assert_string_equal(output_of("ls -A out; cat out/e"), "e\ng\ngood\n");
}

static void a_warning_does_not_reach_the_save_when_standard_error_is_closed(void **state)
{
    (void)state;
    write_text("t.csv", "frame,id,team,x,y\n1,1,0,1,1\n");
    assert_fails("sightline run --trace - --grid 4x4 --save open.save <t.csv", 0, "warning");
    output_of("sightline run --trace - --grid 4x4 --save closed.save <t.csv 2>&- && "
              "cmp open.save closed.save");
}

static void no_part_of_a_name_can_start_a_formula(void **state)
{
    (void)state;
    write_text("t.csv", "frame,id,team,x,y\n1,\"a;=1+1;b\",0,1,1\n1,=a,0,1,1\n1,'=a,0,1,1\n"
                        "1,\"c\n=2+2\nd\",0,1,1\n1,\"e\t=3+3\tf\",0,1,1\n1,\"g; \"\"@h\",0,1,1\n"
                        "1,-5,x;+y,1,1\n");
    assert_string_equal(output_of("sightline run --trace t.csv --grid 4x4 --events -"),
                        EVENTS_HEADER "1,0,actor_visible,\"a;'=1+1;b\",,,\n"
                                      "1,0,actor_visible,'=a,,,\n"
                                      "1,0,actor_visible,''=a,,,\n"
                                      "1,0,actor_visible,\"c\n'=2+2\nd\",,,\n"
                                      "1,0,actor_visible,\"e\t'=3+3\tf\",,,\n"
                                      "1,0,actor_visible,\"g;' \"\"@h\",,,\n"
                                      "1,\"x;'+y\",actor_visible,-5,,,\n");
    assert_contains(output_of("sightline run --trace t.csv --grid 4x4 --stats -"), "\"x;'+y\"");
}

/* Runs a line with a new terminal as its standard output and error, and returns what that shows. */
static const char *shown_on_terminal(const char *line)
{
    static char shown[4096];
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0) {
        skip();
    }
    assert_true(grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    shell("{ %s; } >%s 2>&1", line, ptsname(terminal));
    size_t size = 0;
    for (ssize_t count; (count = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;) {
        size += (size_t)count;
    }
    shown[size] = '\0';
    close(terminal);
    return shown;
}

static void control_characters_do_not_reach_a_terminal(void **state)
{
    (void)state;
    /* The names hold ESC, and CSI both in UTF-8 and as one byte. */
    write_text("f\033[2J\233.csv",
               "frame,id,team,x,y,sight\n1,u\033[1m\302\233é,t\302\233,1,1,1\n");
#define RUN "sightline run --trace f*.csv --grid 4x4 "
    static const char *const cases[][2] = {
        {RUN, "f?[2J?.csv: 1 frame"},
        {RUN "--events -", "1,t?,actor_visible,u?[1m?é,,,"},
        {RUN "--events /dev/stderr", "1,t?,actor_visible,u?[1m?é,,,"},
        {RUN "--stats -", "1,t?,"},
        {RUN "--matrix", "u?[1m?é"},
        {RUN "--save -", "standard output is a terminal"},
        {RUN "--column x=q", "f?[2J?.csv:1: "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *shown = shown_on_terminal(cases[i][0]);
        assert_contains(shown, cases[i][1]);
        assert_null(strpbrk(shown, "\033\233"));
    }
    assert_contains(output_of(RUN "--events -"), "u\033[1m\302\233é");
}

static void the_matrix_is_refused_at_the_first_frame_with_too_many_actors(void **state)
{
    (void)state;
    assert_fails("{ seq 257 | sed 's/.*/spawn & team=0 x=0 y=0/'; echo step 9; echo unread; } | "
                 "sightline run - --grid 1x1 --matrix",
                 2, "--matrix prints at most 256 actors, and frame 1 has 257");
}

static void bench_runs_while_sigchld_is_ignored(void **state)
{
    (void)state;
    assert_contains(output_of("env --ignore-signal=CHLD \"$COMMAND\" bench --grid 16x16 --units 4 "
                              "--frames 2 --threads 1 --json"),
                    "state_hash");
}

/* The shell fills 300 MB, and then becomes the command. */
static void stress_reports_its_own_peak_memory(void **state)
{
    (void)state;
    const char *peak = output_of("( large=$(head -c 300000000 /dev/zero | tr '\\0' x); "
                                 "exec \"$COMMAND\" stress --seed 1 --games 1 --threads 1 ) | "
                                 "awk 'NR == 2 { print $6 }'");
    assert_in_range(strtol(peak, NULL, 10), 1, 250);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_cannot_print_its_summary_leaves_the_old_save),
        cmocka_unit_test(a_file_that_cannot_be_renamed_puts_the_others_back),
        cmocka_unit_test(a_warning_does_not_reach_the_save_when_standard_error_is_closed),
        cmocka_unit_test(no_part_of_a_name_can_start_a_formula),
        cmocka_unit_test(control_characters_do_not_reach_a_terminal),
        cmocka_unit_test(the_matrix_is_refused_at_the_first_frame_with_too_many_actors),
        cmocka_unit_test(bench_runs_while_sigchld_is_ignored),
        cmocka_unit_test(stress_reports_its_own_peak_memory),
    };
    return RUN_IN_SCRATCH(tests);
}
