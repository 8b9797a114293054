/* Tests `sightline run --trace`: the forms of CSV that it accepts, its errors and warnings, and the
 * meaning of rows and flags. */
#include "cli/playback/playback.h"
#include "cli/shell.h"

#include <stdlib.h>
#include <string.h>

#define HEADER "frame,id,team,x,y,sight\n"

/* Plays the trace with the given flags, and returns its events. */
static const char *events_of(const char *csv, const char *flags)
{
    write_text("t.csv", csv);
    return output_of("sightline run --trace t.csv --grid 40x2 --events - %s", flags);
}

static const char *non_cell_events_of(const char *csv, const char *flags)
{
    write_text("t.csv", csv);
    return output_of("sightline run --trace t.csv --grid 40x2 --events e %s && "
                     "grep -v -e cell_ -e ^frame e",
                     flags);
}

static void a_trace_gives_the_events_of_the_same_scenario(void **state)
{
    (void)state;
    write_text("s", "grid 40 2\nspawn 7 team=0 x=1.5 y=0 sight=3 detect=2\n"
                    "spawn 9 team=1 x=4 y=1 sight=3 stealth=1\nstep\nset 7 x=3\nstep\n"
                    "remove 9\nstep\n");
    char *expected = strdup(output_of("sightline run s --events -"));
    assert_string_equal(events_of("Y,X,Tick,note,Unit,Owner,detect,stealth,event\n"
                                  "0,1.5,1,a,7,0,2,,born\n1,4,1,b,9,1,,true,born\n"
                                  ",3,2,,7,,,,moved\n,,3,,9,,,,Died\n,,,,55,,,,remove\n",
                                  "--sight 3"),
                        expected);
    free(expected);
}

static void a_trace_reads_the_same_in_each_csv_dialect(void **state)
{
    (void)state;
    /* Each entry is the same trace in another dialect, and the flags that it needs. */
    static const char *const forms[][2] = {
        {"frame;id;team;x;y;sight\n10;3;0;1,5;0;2,5\n10;4;1;3;1;1\n12;3;0;9,75;0;2,5\n", ""},
        {"frame\tid\tteam\tx\ty\tsight\n10\t3\t0\t1,5\t0\t2,5\n10\t4\t1\t3\t1\t1\n"
         "12\t3\t\t9,750\t\t\n",
         ""},
        {"\xEF\xBB\xBF"
         "frame,id,team,x,y,sight\r\n10,3,0,1.5,0,2.5\r\n10,4,1,3,1,1\r\n"
         "12,3,0,9.75,0,2.5",
         ""},
        {"Match 5, \"final\rsep=,\r\r FRAME , Id ,team,x,y,sight,,\r10, 3 ,0,1.5,0,2.5,,\r,,,,,\r"
         "  \r10,4,1,3,1,1\r# pause\r12,3,NONE,9.75,\r12,3,0,NA,null\r",
         ""},
        {"\"frame\",\"id\",\"team\",\"x\",\"y\",\"sight\",\"say\"\n"
         "\"10\",\"3\",\"0\",\"1,5\",\"0\",\"2,5\",\"two\n\nlines, \"\"so\"\"\"\n"
         "10,4,1,3,1,1,5\" gun\n12,3,0,\"9,75\",0,,\n",
         ""},
        {"# frame,id,team,x,y,sight\n1.0e+01,3.0,0.0,1.5e0,0,2.5\n10.0,4.000,1.0,3,1,1\n"
         "# frame,id,team,x,y,sight\n" HEADER "12,+3,-0,9.75,0,2.5\n",
         ""},
        {"frame;id;team;x;y;sight\n10;3;0;1.001,5;0;2,5\n10;4;1;1.003;1;1\n12;3;0;1.009,75;0;\n",
         "--origin 1000,0 --decimal comma"},
        {"t|tag|id|side|x|y|sight|size\n10|3|1|0|1.5|0|2.5|big\n10|4|2|1|3|1|1|\n12|3|3||9.75|||\n",
         "--column frame=t --column id=TAG --column team=side --column size="},
    };
    char *expected =
        strdup(events_of(HEADER "10,3,0,1.5,0,2.5\n10,4,1,3,1,1\n12,3,0,9.75,0,2.5\n", ""));
    assert_contains(expected, "10,0,actor_visible,4,,,\n");
    assert_contains(expected, "12,0,actor_hidden,4,,,\n");
    assert_string_equal(output_of("cat t.csv | sightline run --trace - --grid 40x2 --events -"),
                        expected);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(events_of(forms[i][0], forms[i][1]), expected);
    }
    free(expected);
}

static void an_error_in_a_trace_names_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {HEADER "5,1,0,0,0,1\n\n4,1,0,0,0,1\n", "t.csv:4: the frames go backwards, from 5 to 4"},
        {"title\nframe,tag,team,x,y\n", "t.csv:2: the header has no column 'id'"},
        {"frame,id,owner,player,x,y\n", "t.csv:1: the columns 'owner' and 'player' could both"},
        {"1,1,0,0,0\n", "t.csv:1: no header"},
        {"", "t.csv:1: no header"},
        {"time,id,team,x,y\n1,1,0,0,0\n2,1,0,1,0\n", "t.csv:3: unit 1 has a second row"},
        {HEADER "1,1,0,1,5,0,2\n", "t.csv:2: the row has 7 cells, but the header has 6"},
        {HEADER "1,1,0,1,0,2\n2,1,0,1", "t.csv:3: the file is cut short"},
        {HEADER "1,\"1,0,1,0,2\n2,1,0,1,0,2\n", "t.csv:2: a quote is never closed"},
        {HEADER "1,1,0,\"1,234\",0,2\n", "t.csv:2: x: '1,234' may be a fraction or thousands"},
        {"frame;id;team;x;y\n1.000;1;0;0;0\n", "t.csv:2: frame: '1.000' may be a fraction"},
        {"frame;id;team;x;y\n1;1;0;0,5;0.5\n", "t.csv:2: y: '0.5' has a decimal point, but"},
        {HEADER "1,4.29497E+12,0,1,0,2\n", "t.csv:2: id: '4.29497E+12' may have been rounded"},
        {HEADER "1.5,1,0,1,0,2\n", "t.csv:2: frame: '1.5' is not a whole number"},
        {HEADER "1,1,0,inf,0,2\n", "t.csv:2: x: 'inf' is not a finite number"},
        {HEADER "1,1,,1,0,2\n", "t.csv:2: this row spawns unit 1, so it needs a value for team"},
        {HEADER "1,,0,1,0,2\n", "t.csv:2: id: the cell is empty"},
        {HEADER ",1,0,1,0,2\n", "t.csv:2: the first row has no frame"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("t.csv", cases[i][0]);
        assert_fails("sightline run --trace t.csv --grid 9x9", 2, cases[i][1]);
    }
    assert_fails("printf '\\377\\376f\\0r\\0' | sightline run --trace - --grid 9x9", 2,
                 "standard input:1: a zero byte: the file is binary, compressed or UTF-16");
}

static void names_in_events_are_quoted_and_cannot_be_formulas(void **state)
{
    (void)state;
    assert_string_equal(
        non_cell_events_of(HEADER
                           "-1,=1+1,\"Red, team\",0,0,2\n-1,18446744073709551615,@blue,1,0,0\n"
                           "-1,5,0,9,0,0\n",
                           "--response 1"),
        "-1,\"Red, team\",actor_visible,'=1+1,,,\n"
        "-1,\"Red, team\",actor_visible,18446744073709551615,,,\n"
        "-1,'@blue,actor_visible,18446744073709551615,,,\n"
        "-1,0,actor_visible,5,,,\n"
        "-1,,pair_visible,18446744073709551615,'=1+1,,\n");
    assert_contains(output_of("sightline run --trace t.csv --grid 40x2 --stats -"),
                    "\n-1,'@blue,0,0,0\n");
}

static void a_ghost_keeps_its_name_after_its_unit_has_died(void **state)
{
    (void)state;
    assert_contains(non_cell_events_of("frame,id,team,x,y,sight,ghost,event\n1,scout,a,0,0,2\n"
                                       "1,keep,b,1,0,0,1\n2,scout,,20\n3,keep,,,,,,died\n4,scout\n"
                                       "5,newcomer,b,39,0\n6,scout,,0\n",
                                       "--allow-short-rows"),
                    "6,a,ghost_dropped,keep,,1,0\n");
}

static void neutral_units_belong_to_no_team(void **state)
{
    (void)state;
    const char *csv = HEADER "1,1,2,0,0,1\n1,2,-1,9,0,5\n1,3,none,9,0,5\n1,4,999.0,1,0,5\n";
    assert_string_equal(non_cell_events_of(csv, "--neutral 999"),
                        "1,2,actor_visible,1,,,\n1,2,actor_visible,4,,,\n");
    assert_string_equal(
        non_cell_events_of(HEADER "1,1,a,0,0,1\n1,2,Gaia,9,0,5\n2,1,A,0,0,1\n", "--neutral gaia"),
        "1,a,actor_visible,1,,,\n");
}

static void a_team_that_appears_late_sees_the_always_visible_actors(void **state)
{
    (void)state;
    const char *csv = "frame,id,team,x,y,always_visible\n1,1,0,0,0,1\n2,2,1,9,0\n";
    assert_string_equal(non_cell_events_of(csv, ""),
                        "1,0,actor_visible,1,,,\n2,1,actor_visible,1,,,\n2,1,actor_visible,2,,,\n");
    assert_string_equal(non_cell_events_of(csv, "--teams 2"),
                        "1,0,actor_visible,1,,,\n1,1,actor_visible,1,,,\n2,1,actor_visible,2,,,\n");
    assert_fails("sightline run --trace t.csv --grid 40x2 --teams 1", 2,
                 "t.csv:3: team 1 is out of range");
}

static void a_snapshot_removes_the_units_that_it_omits(void **state)
{
    (void)state;
    assert_string_equal(
        non_cell_events_of(
            HEADER "1,1,0,0,0,0\n1,2,0,0,0,0\n5,2,0,1,0,0\n5,2,0,2,0,0\n6,1,0,0,0,0\n7,,,,,\n",
            "--snapshots"),
        "1,0,actor_visible,1,,,\n1,0,actor_visible,2,,,\n5,0,actor_hidden,1,,,\n"
        "6,0,actor_hidden,2,,,\n6,0,actor_visible,1,,,\n7,0,actor_hidden,1,,,\n");
}

static void origin_and_flip_put_units_in_their_cells(void **state)
{
    (void)state;
    assert_string_equal(events_of(HEADER "1,1,0,-20,-10,1\n2,1,0,-5,0,\n3,1,0,,-0.5,\n",
                                  "--cell-size 10 --origin -20,-10 --flip-y | grep cell_visible"),
                        "1,0,cell_visible,,,0,1\n2,0,cell_visible,,,1,0\n3,0,cell_visible,,,1,1\n");
}

static void a_trace_without_sight_gets_a_warning(void **state)
{
    (void)state;
    write_text("t.csv", "frame,id,team,x,y\n1,1,0,5,3\n");
    assert_fails("sightline run --trace t.csv --grid 10x10", 0, "no unit has any sight");
    assert_string_equal(shell("sightline run --trace t.csv --grid 10x10 --sight 2").err, "");
}

static void memory_does_not_grow_while_units_spawn_and_die(void **state)
{
    (void)state;
    enum { FRAMES = 600, UNITS = 20 };
    FILE *csv = create_file("churn.csv");
    fputs(HEADER, csv);
    for (int row = 0; row < FRAMES * UNITS; row++) {
        fprintf(csv, "%d,%s%d,%d,%d,5,3\n", row / UNITS, row % 3 == 0 ? "" : "unit-", row, row % 2,
                row % UNITS);
    }
    fclose(csv);

    playback_options options = playback_defaults();
    options.trace.path = "churn.csv";
    options.trace.snapshots = true;
    options.settings.grid = (extent){UNITS, UNITS};
    options.settings.world.threads = 1;
    game_state game;
    cli_error error = {0};
    assert_true(playback_open(&game, &options, &error));
    sightline_memory early = {0};
    sightline_memory late = {0};
    while (playback_next(&game, &error) == READ_OK) {
        assert_ok(sightline_world_memory(game.world, game.steps <= 20 ? &early : &late));
    }
    assert_int_equal(game.steps, FRAMES);
    assert_int_equal(game.actors.count, 2 * UNITS);
    assert_int_equal(late.total, early.total);
    playback_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_gives_the_events_of_the_same_scenario),
        cmocka_unit_test(a_trace_reads_the_same_in_each_csv_dialect),
        cmocka_unit_test(an_error_in_a_trace_names_its_line),
        cmocka_unit_test(names_in_events_are_quoted_and_cannot_be_formulas),
        cmocka_unit_test(a_ghost_keeps_its_name_after_its_unit_has_died),
        cmocka_unit_test(neutral_units_belong_to_no_team),
        cmocka_unit_test(a_team_that_appears_late_sees_the_always_visible_actors),
        cmocka_unit_test(a_snapshot_removes_the_units_that_it_omits),
        cmocka_unit_test(origin_and_flip_put_units_in_their_cells),
        cmocka_unit_test(a_trace_without_sight_gets_a_warning),
        cmocka_unit_test(memory_does_not_grow_while_units_spawn_and_die),
    };
    return RUN_IN_SCRATCH(tests);
}
