/* Tests traces as people save them. Each is read whole, or is refused with the cause and the flag
 * that settles it. */
#include "cli/shell.h"

#include <stdlib.h>
#include <string.h>

#define RUN "sightline run --trace t.csv --grid 40x40 "
#define SAVES "\"$PROJECT\"/tests/cli/saves/"

/* Plays the trace, and returns its events of actors as words such as "1,red,+a". The last part is
 * the id, after + for an actor that became visible, or - for one that became hidden. */
static const char *actors_of(const char *csv, const char *flags)
{
    write_text("t.csv", csv);
    return output_of(RUN "--events e %s && sed -n 's/actor_visible,\\(.*\\),,,/+\\1/p; "
                         "s/actor_hidden,\\(.*\\),,,/-\\1/p' e | paste -s -d ' '",
                     flags);
}

/* Checks that the trace is refused with a message that has the cause and names the flag. */
static void assert_refused(const char *csv, const char *cause, const char *flag)
{
    write_text("t.csv", csv);
    outcome result = shell(RUN "--events refused");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, cause);
    assert_contains(result.err, flag);
    output_of("test ! -e refused && " RUN "%s", flag);
}

static void a_stray_quote_loses_no_row(void **state)
{
    (void)state;
    assert_string_equal(actors_of("frame,id,team,x,y,note\n0,a,0,1,1,\"Big\" Bertha\n0,b,1,2,2,ok\n"
                                  "0,c,1,2,3,5\" gun\n0,d,1,3,3,\"fine\"\n0,e,1,3,4,ok\n",
                                  ""),
                        "0,0,+a 0,1,+b 0,1,+c 0,1,+d 0,1,+e\n");
    assert_string_equal(
        actors_of("id,team,x,y,note\n\"Big, old\" B,0,1,1,\"n\"\n5\" gun,0,1,1,\n", ""),
        "0,0,+\"\"\"Big, old\"\" B\" 0,0,+\"5\"\" gun\"\n");
    const char *unclosed = "id,team,x,y,note\na,0,1,1,\"Big\nb,0,2,2,ok\nc,0,3,3,\"fine\"\n";
    assert_refused(unclosed, "t.csv:2: a quote opens a cell, but the next one, in line 4",
                   "--literal-quotes");
    assert_string_equal(actors_of(unclosed, "--literal-quotes"), "0,0,+a 0,0,+b 0,0,+c\n");
}

static void a_row_that_ends_within_its_position_is_refused(void **state)
{
    (void)state;
    assert_refused("frame,id,team,x,y,sight\n0,a,0,5,5,5\n0,b,1,25,25,5\n1,b,1,7\n2,a,0,5,5,5\n",
                   "t.csv:4: the row has 4 cells, but the header has 6", "--allow-short-rows");
    assert_string_equal(actors_of("frame,id,team,x,y,sight\n0,a,0,5,5\n1\n", "--snapshots"),
                        "0,0,+a 1,0,-a\n");
}

static void a_row_of_data_may_start_with_a_hash(void **state)
{
    (void)state;
    const char *colours = "team,id,x,y\n#ff0000,a,5,5\n# a note, in short\n# padded,,,\n"
                          "#0000ff,b,7,5\nred,c,8,8\n";
    assert_string_equal(actors_of(colours, ""), "0,#ff0000,+a 0,#0000ff,+b 0,red,+c\n");
    assert_string_equal(actors_of(colours, "--hash-comments"), "0,red,+c\n");
    assert_string_equal(
        actors_of("name,frame,id,team,x,y\n\"#1 scout\",1,a,0,1,1\ntank,1,b,1,2,2\n", ""),
        "1,0,+a 1,1,+b\n");
    assert_string_equal(actors_of("frame,id,team,x,y\n#1,a,0,1,1\n1,b,1,2,2\n", ""), "1,1,+b\n");
    assert_refused("team,id,x,y\n# one, two, three, four\n", "t.csv:2: x:", "--hash-comments");
    assert_refused("team,id,x,y\n#ff0000,a,5\n", "t.csv:2: the row has 3", "--hash-comments");
}

static void a_header_cell_may_hold_a_line_ending(void **state)
{
    (void)state;
    assert_string_equal(actors_of("frame,id,team,\"hit\npoints\",x,y\n1,a,0,9,1,1\n", ""),
                        "1,0,+a\n");
    assert_string_equal(
        actors_of("Match;\"final\r\nid;team;x;y;\"hit\r\n\r\npoints\"\r\na;0;1;1;9\r\n", ""),
        "0,0,+a\n");
    write_text("t.csv", "title\nframe,tag,team,\"hit\npoints\",x,y\n");
    assert_fails(RUN, 2, "t.csv:2: the header has no column 'id'");
}

static void each_word_for_death_removes_its_unit(void **state)
{
    (void)state;
    static const char *const words[] = {"died",      "DEAD",   "death",  "Killed",
                                        "destroyed", "remove", "removed"};
    char csv[128];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        snprintf(csv, sizeof csv, "frame,id,team,x,y,event\n0,a,0,5,5,born\n1,a,0,5,5,%s\n",
                 words[i]);
        assert_string_equal(actors_of(csv, ""), "0,0,+a 1,0,-a\n");
    }
    const char *other = "frame,id,team,x,y,event\n0,a,0,5,5,born\n0,b,0,5,5,Born\n"
                        "1,a,,,,ZERSTÖRT\n2,b,,,,sunk\n";
    assert_string_equal(actors_of(other, "--remove-event zerstört --remove-event sunk"),
                        "0,0,+a 0,0,+b 1,0,-a 2,0,-b\n");
    assert_contains(output_of(RUN "--remove-event sunk"),
                    "only updated a unit (see --remove-event): born, ZERSTÖRT\n");
}

static void a_missing_team_leaves_the_team_as_it_was(void **state)
{
    (void)state;
    assert_string_equal(actors_of("frame,id,team,x,y\n0,a,red,5,5\n0,b,blue,25,25\n1,b,NA,26,25\n"
                                  "1,a,NULL,5,5\n2,a,nan,5,5\n2,b,#N/A,5,5\n3,NA,NA,NA,NA\n",
                                  ""),
                        "0,red,+a 0,blue,+b\n");
    const char *regions = "id,team,x,y\na,EU,1,1\nb,NA,2,2\n";
    assert_refused(regions, "t.csv:3: this row spawns unit b", "--literal-na");
    assert_string_equal(actors_of(regions, "--literal-na"), "0,EU,+a 0,NA,+b\n");
    assert_string_equal(actors_of(regions, "--neutral NA"), "0,EU,+a\n");
}

static void a_name_is_the_same_in_each_case_and_unicode_form(void **state)
{
    (void)state;
    assert_string_equal(
        actors_of("id,team,x,y\na,Österreich,1,1\nb,österreich,9,9\n"
                  "c,O\xCC\x88sterreich,9,9\nd,Синие,5,5\ne,синие,5,5\nf,ÉLAN,1,1\n",
                  "--neutral élan"),
        "0,Österreich,+a 0,Österreich,+b 0,Österreich,+c 0,Синие,+d 0,Синие,+e\n");
    assert_string_equal(actors_of("frame,id,team,x,y,event\n0,é,0,1,1,\n1,e\xCC\x81,,,,died\n", ""),
                        "0,0,+é 1,0,-é\n");
    assert_string_equal(actors_of("id,team,x,y\na,red,1,1\nb,ｒｅｄ,9,9\n", ""),
                        "0,red,+a 0,red,+b\n");
    write_text("s", "grid 4 4\nkind bär\nspawn 1 team=0 x=1 y=1 kinds=BÄR\nstep\n");
    output_of("sightline run s");
}

static void a_name_that_is_not_utf8_needs_its_encoding(void **state)
{
    (void)state;
    /* The two teams differ only in a second byte, which in ASCII is a capital or a small letter. */
    const char *shift_jis = "id,team,x,y\na,\x83\x41,1,1\nb,\x83\x61,2,2\n";
    assert_refused(shift_jis, "t.csv:2: team: '?A' is not UTF-8", "--encoding windows-1252");
    assert_string_equal(actors_of(shift_jis, "--encoding cp932"), "0,ア,+a 0,ヂ,+b\n");
    /* The id has the bytes of a no-break space in UTF-8. */
    assert_string_equal(actors_of("id,team,x,y\n\xC2\xA0,\xBA\xEC,1,1\n", "--encoding gbk"),
                        "0,红,+聽\n");
    assert_string_equal(actors_of("Sp\xE4t\nid,team,x,y,note\na,0,1,1,\xE9\n", ""), "0,0,+a\n");

    write_text("t.csv", "id,team,x,y\na,0,1,1\nb,0,1,1,\x81\n");
    assert_fails(RUN "--encoding windows-1252", 2, "t.csv:3: the line is not in the encoding");
    write_text("t.csv", "id,team,x,y\na,0,1,1,\x83");
    assert_fails(RUN "--encoding cp932", 2, "t.csv:2: the line is not in the encoding");
    assert_fails(RUN "--encoding runes", 2, "--encoding: 'runes' is unknown");
    write_text("s", "grid 4 4 # caf\xE9\nkind b\xE4r\n");
    assert_fails("sightline run s", 2, "s:2: 'b?r' is not UTF-8");
    output_of("sightline run s --encoding latin1");
}

static void a_file_in_utf16_is_read_with_its_encoding(void **state)
{
    (void)state;
    output_of("{ echo id,team,x,y; seq 3000 | sed 's/.*/é𝄞&,0,1,1/'; } >t.csv && " RUN
              "--events expected && iconv -f utf-8 -t utf-16 t.csv >u && mv u t.csv");
    assert_fails(RUN, 2, "--encoding utf-16");
    output_of(RUN "--encoding utf-16 --events - | cmp - expected");
}

/* The save has the teams Öl, öl and "r\xE9d", with the units a, b and "\xE9". */
static void a_save_may_hold_names_that_fold_to_one_or_are_not_utf8(void **state)
{
    (void)state;
#define LOAD "--load " SAVES "format-1-names.save "
    assert_string_equal(actors_of("frame,id,team,x,y\n2,c,öl,1,1\n2,d,Öl,1,1\n", LOAD),
                        "2,Öl,+d 2,öl,+c\n");
    assert_string_equal(actors_of("frame,id,team,x,y,event\n2,f,r\xE9"
                                  "d,1,1,\n2,\xE9,,,,died\n",
                                  LOAD "--encoding latin1"),
                        "2,réd,-é 2,réd,+f\n");
}

static void one_id_in_two_teams_and_places_is_refused(void **state)
{
    (void)state;
    assert_refused("frame,id,team,x,y\n0,a,0,5,5\n0,a,1,25,25\n0,b,1,7,5\n",
                   "t.csv:3: two rows of this frame put unit a in different places",
                   "--allow-shared-ids");
    assert_string_equal(
        actors_of("frame,id,team,x,y\n0,a,0,5,5\n0,a,1,5,5\n0,a,1,6,6\n1,a,,7,7\n1,a,0,8,8\n", ""),
        "0,1,+a 1,1,-a 1,0,+a\n");
}

static void a_decimal_mark_that_no_number_settles_is_refused(void **state)
{
    (void)state;
    assert_refused("frame;id;team;x;y\n0;a;0;1.234;1.500\n0;b;1;3.900;1.500\n",
                   "t.csv: numbers such as 1.234 may be fractions or thousands", "--decimal point");
    assert_string_equal(actors_of("frame;id;team;x;y\n0;a;0;1.234;1.500\n1;a;0;0.125;1\n", ""),
                        "0,0,+a\n");
}

static void a_trace_whose_y_is_the_height_is_refused(void **state)
{
    (void)state;
    assert_refused("frame,id,team,x,y,z\n0,a,0,1,0.5,1\n0,b,1,2,0.5,15\n", "--column y=z",
                   "--column y=y");
    assert_contains(output_of(RUN "--column y=z --sight 0.5 --events -"),
                    "0,1,cell_visible,,,2,15");
    assert_string_equal(actors_of("id,team,x,y,z\na,0,1,1,0\nb,0,2,2,4\nc,0,2,2,high\n", ""),
                        "0,0,+a 0,0,+b 0,0,+c\n");
}

static void a_trace_that_is_mostly_off_the_map_is_refused(void **state)
{
    (void)state;
    assert_refused("frame,id,team,x,y\n1,1,0,500,300\n1,2,1,900,20\n1,3,1,1,1\n",
                   "t.csv: 66% of the positions are off the map: they span x 1 to 900",
                   "--allow-misplaced");
    output_of(RUN "--cell-size 100");
    assert_fails("echo spawn 1 team=0 x=99 y=0 | sightline run - --grid 4x4", 0,
                 "warning: 100% of the positions are off the map");
}

static void a_trace_that_is_mostly_inside_walls_is_refused(void **state)
{
    (void)state;
    write_text("m.map", "height 1\nwidth 3\nmap\n@@.\n");
    const char *line = "sightline run --trace t.csv --map m.map";
    write_text("t.csv", "id,team,x,y\na,0,0,0\nb,0,1,0\nc,0,2,0\n");
    assert_fails(line, 2, "66% of the positions are inside walls");
    assert_fails(line, 2, "give heights as --heightmap");
    output_of("%s --allow-misplaced", line);
    write_text("t.csv", "frame,id,team,x,y,flying\n0,a,0,0,0,1\n1,a,,1,0,\n2,a,,0,0,\n");
    output_of("%s", line);
}

static void a_trace_is_checked_whole_when_only_its_start_is_played(void **state)
{
    (void)state;
    const char *line = "sightline tune --trace t.csv --grid 9x9 --frames 1 --rounds 1 --threads 1";
    write_text("t.csv", "frame;id;team;x;y\n0;a;0;1.234;1\n1;a;0;1.235;1\n2;a;0;1.236;1\n");
    assert_fails(line, 2, "--decimal");
    write_text("t.csv", "frame;id;team;x;y\n0;a;0;1.234;99\n1;a;0;1;99\n2;a;0;1;1\n3;a;0;1.5;1\n");
    output_of("%s", line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stray_quote_loses_no_row),
        cmocka_unit_test(a_row_that_ends_within_its_position_is_refused),
        cmocka_unit_test(a_row_of_data_may_start_with_a_hash),
        cmocka_unit_test(a_header_cell_may_hold_a_line_ending),
        cmocka_unit_test(each_word_for_death_removes_its_unit),
        cmocka_unit_test(a_missing_team_leaves_the_team_as_it_was),
        cmocka_unit_test(a_name_is_the_same_in_each_case_and_unicode_form),
        cmocka_unit_test(a_name_that_is_not_utf8_needs_its_encoding),
        cmocka_unit_test(a_file_in_utf16_is_read_with_its_encoding),
        cmocka_unit_test(a_save_may_hold_names_that_fold_to_one_or_are_not_utf8),
        cmocka_unit_test(one_id_in_two_teams_and_places_is_refused),
        cmocka_unit_test(a_decimal_mark_that_no_number_settles_is_refused),
        cmocka_unit_test(a_trace_whose_y_is_the_height_is_refused),
        cmocka_unit_test(a_trace_that_is_mostly_off_the_map_is_refused),
        cmocka_unit_test(a_trace_that_is_mostly_inside_walls_is_refused),
        cmocka_unit_test(a_trace_is_checked_whole_when_only_its_start_is_played),
    };
    return RUN_IN_SCRATCH(tests);
}
