/* Tests that `explain` names the true cause, for each rule of sight. */
#include "cli/shell.h"

/* Team 0 has actor 1, and looks for actor 7, eight cells to its east. */
#define BASE_SCENARIO \
    "grid 40 20\nteams 3\nspawn 1 team=0 x=2 y=5 sight=10\nspawn 7 team=1 x=10 y=5\n"

static const char *explain(const char *commands, const char *flags)
{
    FILE *file = create_file("s");
    fprintf(file, BASE_SCENARIO "%s\nstep\n", commands);
    fclose(file);
    return output_of("sightline explain s --team 0 --actor 7 %s", flags);
}

static void assert_hidden(const char *commands, const char *cause)
{
    const char *text = explain(commands, "");
    assert_contains(text, "team 0 does not see actor 7.");
    assert_contains(text, cause);
}

static void assert_seen(const char *commands, const char *cause)
{
    const char *text = explain(commands, "");
    assert_contains(text, "team 0 sees actor 7.");
    assert_contains(text, cause);
}

static void it_lists_who_is_in_range_and_what_stops_each(void **state)
{
    (void)state;
    assert_string_equal(explain("wall 6 5 6 5\nspawn 2 team=0 x=10 y=9 sight=9 cone=90\n"
                                "spawn 3 team=0 x=30 y=5 sight=6\nspawn 4 team=0 x=9 y=5\n"
                                "spawn 5 team=2 x=11 y=5 sight=6 radar=30",
                                ""),
                        "Frame 1: team 0 does not see actor 7.\n"
                        "Actor 7 is of team 1, at (10, 5), height 0.\n"
                        "No sight that the team has reaches it.\n\n"
                        "In range: 2\n"
                        "  actor 2 at (10, 9), 4.0 cells away: outside its cone of 90 degrees, "
                        "facing 0\n"
                        "  actor 1 at (2, 5), 8.0 cells away: a wall at (6, 5)\n"
                        "Out of range: 1. The nearest is actor 3 at (30, 5), 20.0 cells away, with "
                        "sight 6.0.\n"
                        "Without sight, carried or off the map: 1.\n");
}

static void each_obstacle_is_named_with_its_cell(void **state)
{
    (void)state;
    assert_hidden("height 10 5 10 5 9", "(10, 5) is too high: 9, seen from 0 with tolerance 0");
    assert_hidden("height 4 5 6 5 9", "(4, 5) is too high");
    assert_hidden("wall 5 5 5 5 top=3", "(5, 5), whose top at height 3 is not below the eye at 1");
    assert_hidden("brush 9 4 11 6 2", "(10, 5) is in brush 2");
    assert_hidden("spawn 8 team=2 x=6 y=6 size=1x3 blocks=1",
                  "actor 8 of team 2 blocks the line at (6, 5)");
    assert_contains(explain("height 7 5 7 5 30", "--model terrain"),
                    "the ground at (7, 5), height 30, is above the line from 1 to 0");
}

static void each_rule_that_hides_is_named(void **state)
{
    (void)state;
    assert_hidden("set 7 stealth=1", "It has stealth, and no detector reaches it");
    assert_hidden("set 7 stealth=1\nset 1 detect=5",
                  "detect: does not reach it; actor 1 at (2, 5), 8.0 cells away, has radius 5.0");
    assert_hidden("set 7 stealth=1 x=13 size=3x1\nspawn 2 team=0 x=16 y=5 detect=2",
                  "no cell of it is both seen and detected");
    assert_contains(
        output_of("printf 'grid 20 9\\nsense detect model=world\\nwall 13 0 13 8\\n"
                  "spawn 2 team=0 x=16 y=5 detect=9\\nspawn 7 team=1 x=10 y=5 stealth=1\\n"
                  "step\\n' | sightline explain - --team 0 --actor 7"),
        "has radius 9.0: a wall at (13, 5).");
    assert_hidden("set 7 passenger=1", "It is a passenger");
    assert_hidden("move 7 -50 5", "off the map at x=-50 y=5");
    assert_hidden("set 7 kinds=underwater", "Sight does not find actors of its kinds");
    assert_hidden("set 1 sight=2 radar=20", "It is a contact");
    assert_hidden("set 1 sight=2 radar=20\nset 7 jammer=8",
                  "its team's jammer hides it from radar");
    assert_hidden("set 7 ghost=1\nstep 2\nset 1 sight=2",
                  "last saw it in frame 2.\nThe team keeps a ghost of it at (10, 5)");
    assert_hidden("step 3\nremove 7", "removed: its last frame was 3.\nThe team watched that");
    assert_hidden("step\nmove 7 30 5\nremove 7", "It got out of sight first");
    assert_hidden("set 7 hide-delay=3\nstep 2\nmove 7 30 5",
                  "hide delay does not hold it, because it moved more than 4 cells in frame 3");
    assert_hidden("set 7 hide-delay=3\nstep\nset 7 stealth=1", "because it gained stealth");
    assert_hidden("spawn 9 team=2 x=6 y=5 blocks=1 stealth=1\nspawn 8 team=2 x=6 y=5 blocks=1",
                  "actor 8 of team 2 blocks the line");
}

static void each_rule_that_shows_is_named(void **state)
{
    (void)state;
    assert_seen("", "actor 1 at (2, 5), 8.0 cells away: sees (10, 5)");
    assert_seen("set 7 team=0", "its own actors");
    assert_seen("set 7 x=30\nshare 1 0 on", "Its team shares");
    assert_seen("set 1 team=2\nshare 2 0 on", "actor 1 of team 2 at (2, 5), 8.0 cells away: sees");
    assert_seen("set 7 size=1x9\nwall 9 3 9 7", "sees (10, 1)");
    assert_seen("set 7 stealth=1\nset 1 detect=9", "detect: reaches it");
    assert_seen("set 7 kinds=air\nwall 6 0 6 19", "The sense air-sight finds it");
    assert_seen(
        "set 7 kinds=air\nwall 6 0 6 19\nset 1 sight=0\nsource 1 sight team=0 x=2 y=5 radius=9",
        "The sense air-sight finds it");
    assert_seen("set 7 x=30 always-visible=1", "always visible");
    assert_seen("set 7 x=30\nreveal-all 0 on", "The whole map is revealed");
    assert_seen("set 7 x=30\nreveal team=0 x=30 y=5 radius=2 frames=1", "footprint of a reveal");
    assert_seen("set 7 x=30\nreveal team=0 actor=7 frames=1",
                "revealed to the team, or to one that shares with it");
    assert_seen("set 7 hide-delay=3\nstep 2\nset 7 x=14\nstep 2",
                "hide delay keeps it visible: it was last in sight in frame 2");
    assert_seen("set 7 hide-delay=3\nstep 2\nset 7 x=14\nstep 3\nreveal team=0 actor=7 frames=1",
                "revealed to the team, or to one that shares with it");
}

static void a_trace_is_queried_by_its_own_names_and_frame_numbers(void **state)
{
    (void)state;
    write_text("t", "tick,unit,owner,x,y\n100,scout,red,1,1\n100,tank\033,blue,3,1\n"
                    "950,tank\033,blue,9,1\n");
    const char *line = "sightline explain --trace t --grid 12x3 --sight 4 --team red --actor %s";
    assert_contains(output_of(line, "'tank\033' --frame 900"),
                    "Frame 100: team red sees actor tank?.");
    assert_contains(output_of(line, "'tank\033'"), "Frame 950: team red does not see");
    assert_contains(output_of("sightline explain --trace t --grid 12x3 --team RED --actor scout"),
                    "team red sees");
    write_text("t", "frame,id,team,x,y,z\n0,a,0,1,0.5,1\n1,a,0,2,0.5,15\n2,a,0,2,0.5,30\n");
    assert_fails("sightline explain --trace t --grid 40x40 --team 0 --actor a --frame 0", 2,
                 "--column y=z");
}

static void a_wrong_team_actor_or_frame_is_reported(void **state)
{
    (void)state;
    write_text("s", BASE_SCENARIO "step\n");
    assert_fails("sightline explain s --team 0", 2, "give --team TEAM and --actor ID");
    assert_fails("sightline explain s --team 3 --actor 7", 2, "the teams are 0, 1, 2");
    assert_fails("sightline explain s --team 0 --actor 8", 2, "no actor '8' has been in s");
    assert_fails("sightline explain s --team 0 --actor 7 --frame 2", 2, "the last of s is 1");
}

static void overrides_tops_and_selective_jammers_are_named(void **state)
{
    (void)state;
    assert_hidden("override team=0 actor=7 hide", "has.\nBut an override hides it from the team.");
    assert_seen("set 7 x=30\noverride team=0 actor=7 show",
                "reaches it.\nBut an override shows it to the team.");
    assert_seen("override team=0 actor=7 show", "Also, an override shows it");
    assert_hidden("spawn 8 team=2 x=6 y=5 blocks=1 block-top=3",
                  "blocks the line at (6, 5), whose top at height 3 is not below the eye at 1");
    assert_hidden("set 1 sight=0\nwall 6 5 6 5 top=3\nsource 1 sight follow=1 radius=9 eye=2",
                  "a source on actor 1 at (2, 5), 8.0 cells away: a wall at (6, 5), whose top at "
                  "height 3 is not below the eye at 2");
    write_text("s", "grid 40 20\norigin -100 -100\nkind tall\n"
                    "sense far effect=see model=world finds=tall with-sight=1 target-height=4\n"
                    "sense seismic effect=contact model=range finds=ground\n"
                    "sense jammer jams=radar\nwall 6 0 6 19 top=4\n"
                    "spawn 1 team=0 x=-98 y=-95 sight=10 radar=20\n"
                    "spawn 7 team=1 x=-90 y=-95 kinds=ground+tall jammer=8\nstep\n"
                    "set 1 seismic=20\nwall 6 0 6 19 top=3\nset 7 kinds=ground\nstep\n"
                    "set 7 kinds=tall\nstep\n");
    const char *line = "sightline explain s --team 0 --actor 7 --frame %d";
    assert_contains(output_of(line, 1), "its team's jammer hides it from radar");
    assert_contains(output_of(line, 1),
                    "Sense far: does not reach it; actor 1 at (2, 5), 8.0 cells "
                    "away, has radius 10.0: a wall at (6, 5)");
    assert_contains(output_of(line, 2), "It is a contact");
    assert_contains(output_of(line, 3), "The sense far finds it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lists_who_is_in_range_and_what_stops_each),
        cmocka_unit_test(each_obstacle_is_named_with_its_cell),
        cmocka_unit_test(each_rule_that_hides_is_named),
        cmocka_unit_test(each_rule_that_shows_is_named),
        cmocka_unit_test(a_trace_is_queried_by_its_own_names_and_frame_numbers),
        cmocka_unit_test(a_wrong_team_actor_or_frame_is_reported),
        cmocka_unit_test(overrides_tops_and_selective_jammers_are_named),
    };
    return RUN_IN_SCRATCH(tests);
}
