/* Tests each command of the scenario format, on scenes that are small enough to check by eye. */
#include "cli/shell.h"

#include <stdlib.h>
#include <string.h>

/* Most scenes are a corridor, with a viewer of team 0 at its west end and actor 2 as the target. */
#define CORRIDOR "grid 40 1\n"
#define VIEWER "spawn 1 team=0 x=0 y=0 "

/* Plays the scenario with the given flags, and returns its events. */
static const char *events_of(const char *scenario, const char *flags)
{
    write_text("s", scenario);
    return output_of("sightline run s --events - %s", flags);
}

/* Plays the scenario, and checks team 0's events about actor 2. Each expected line has the form
 * "FRAME EVENT X,Y,REASON". */
static void assert_target_events(const char *scenario, const char *expected)
{
    events_of(scenario,
              "--reasons >e && sed -n 's/^\\([0-9]*\\),0,\\([a-z_]*\\),2,,/\\1 \\2 /p' e");
    char *actual = read_text(".out");
    assert_string_equal(actual, expected);
    free(actual);
}

#define SEEN_IN(frame) #frame " actor_visible ,,entered\n"
#define LOST_IN(frame) #frame " actor_hidden ,,left\n"

static void events_are_the_net_changes_of_each_frame(void **state)
{
    (void)state;
    assert_string_equal(events_of(CORRIDOR "pairs\nspawn 9 team=0 x=0 y=0 sight=1\n"
                                           "spawn 7 team=1 x=1 y=0\nstep 2\nmove 9 3.5 0\nstep\n",
                                  ""),
                        EVENTS_HEADER "1,0,cell_visible,,,0,0\n1,0,cell_visible,,,1,0\n"
                                      "1,0,actor_visible,9,,,\n1,0,actor_visible,7,,,\n"
                                      "1,1,actor_visible,7,,,\n1,,pair_visible,7,9,,\n"
                                      "3,0,cell_hidden,,,0,0\n3,0,cell_hidden,,,1,0\n"
                                      "3,0,actor_hidden,7,,,\n3,,pair_hidden,7,9,,\n"
                                      "3,0,cell_visible,,,2,0\n3,0,cell_visible,,,3,0\n"
                                      "3,0,cell_visible,,,4,0\n");
}

static void a_reused_id_is_hidden_before_it_is_visible(void **state)
{
    (void)state;
    assert_string_equal(
        events_of(CORRIDOR "pairs\n" VIEWER "sight=5\nspawn 2 team=1 x=1 y=0\nstep\n"
                           "remove 2\nspawn 2 team=1 x=2 y=0\nstep\n",
                  "--reasons | grep ^2"),
        "2,0,actor_hidden,2,,,,removed\n2,1,actor_hidden,2,,,,removed\n2,,pair_hidden,1,2,,,\n"
        "2,0,actor_visible,2,,,,spawned\n2,1,actor_visible,2,,,,spawned\n2,,pair_visible,1,2,,,\n");
}

static void walls_heights_brush_and_blockers_stop_sight(void **state)
{
    (void)state;
#define NEAR_PAIR VIEWER "sight=9\nspawn 2 team=1 x=5 y=0\nstep\n"
    assert_target_events(CORRIDOR "wall 3 0 2 0\nteams 3\n" NEAR_PAIR "clear 2 0 3 0\nstep\n",
                         SEEN_IN(2));
    assert_target_events(CORRIDOR "wall 2 0 2 0 top=3\n" NEAR_PAIR "set 1 eye=4\nstep\n",
                         SEEN_IN(2));
    assert_target_events(CORRIDOR "tolerance 4\n" NEAR_PAIR
                                  "height 2 0 2 0 4\nstep\nheight 2 0 2 0 5\nstep\n",
                         SEEN_IN(1) LOST_IN(3));
    assert_target_events(CORRIDOR "brush 5 0 5 0 1\n" NEAR_PAIR "brush 0 0 0 0 1\nstep\n",
                         SEEN_IN(2));
    assert_target_events(CORRIDOR "wall 2 0 2 0\n" NEAR_PAIR "set 1 flying=1\nstep\n", SEEN_IN(2));
    assert_target_events(CORRIDOR "wall 2 0 2 0\n" NEAR_PAIR "set 2 kinds=air\nstep\n", SEEN_IN(2));
    assert_target_events(CORRIDOR NEAR_PAIR "spawn 3 team=none x=2 y=0 blocks=1\nstep\n",
                         SEEN_IN(1) LOST_IN(2));
}

static void the_keys_of_an_actor_decide_who_sees_it(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR NEAR_PAIR "set 2 x=11\nstep\nset 2 size=4x1\nstep\n",
                         SEEN_IN(1) LOST_IN(2) SEEN_IN(3));
    assert_target_events(CORRIDOR NEAR_PAIR
                         "set 1 cone=90 facing=-180\nstep\nset 1 inner-sight=5\nstep\n",
                         SEEN_IN(1) LOST_IN(2) SEEN_IN(3));
    assert_target_events(CORRIDOR NEAR_PAIR "set 2 passenger=1\nstep\n", SEEN_IN(1) LOST_IN(2));
    assert_target_events(
        CORRIDOR NEAR_PAIR
        "set 1 sight=1\nset 2 hide-delay=2\nstep 5\nset 2 always-visible=1\nstep\n",
        SEEN_IN(1) LOST_IN(4) SEEN_IN(7));
    assert_target_events(CORRIDOR NEAR_PAIR
                         "set 2 ghost=1\nstep\nmove 1 30 0\nstep\nremove 2\nstep\n"
                         "move 1 0 0\nstep\n",
                         SEEN_IN(1) LOST_IN(3) "3 ghost_added 5,0,\n5 ghost_dropped 5,0,\n");
}

static void a_detector_follows_its_actor_and_changes_with_its_range(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR NEAR_PAIR
                         "set 2 stealth=1\nset 1 detect=4\nstep\nmove 1 1 0\nstep\n"
                         "set 1 detect=3\nstep\nset 1 detect=8\nstep\nset 1 detect=0\nstep\n",
                         SEEN_IN(1) LOST_IN(2) SEEN_IN(3) LOST_IN(4) SEEN_IN(5) LOST_IN(6));
}

#define FAR_PAIR VIEWER "sight=2\nspawn 2 team=1 x=20 y=0\nstep\n"
#define CONTACT_FROM_2_TO_3 "2 contact_gained ,,entered\n3 contact_lost ,,left\n"

static void radar_and_sonar_give_contacts(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR FAR_PAIR "set 1 radar=30\nstep\nset 2 jammer=8\nstep\n",
                         CONTACT_FROM_2_TO_3);
    assert_target_events(CORRIDOR FAR_PAIR "set 1 sonar=30\nset 2 kinds=underwater\nstep\n"
                                           "set 2 kinds=ground+air\nstep\n",
                         CONTACT_FROM_2_TO_3);
}

static void a_scenario_defines_its_own_senses_and_kinds(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR
                         "kind burrowed\nsense tremor effect=contact finds=burrowed\n" FAR_PAIR
                         "set 1 tremor=30\nset 2 kinds=burrowed\nstep\nset 2 kinds=ground\nstep\n",
                         CONTACT_FROM_2_TO_3);
    assert_target_events(CORRIDOR "sense sight finds=air\n" NEAR_PAIR "set 2 kinds=air\nstep\n",
                         SEEN_IN(2));
}

static void sources_and_reveals_last_until_they_expire_or_are_removed(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR FAR_PAIR "reveal team=0 x=21 y=0 radius=1 frames=2\nstep 4\n",
                         SEEN_IN(2) LOST_IN(4));
    assert_target_events(CORRIDOR FAR_PAIR "reveal team=0 actor=2 frames=3\nstep 5\n",
                         SEEN_IN(2) LOST_IN(5));
    assert_target_events(CORRIDOR FAR_PAIR
                         "source 1 sight team=0 follow=2 radius=1\nstep\nmove 2 30 0\n"
                         "step\nremove-source 1\nstep\n",
                         SEEN_IN(2) LOST_IN(4));
    assert_target_events(CORRIDOR FAR_PAIR
                         "source 1 sight team=0 x=20 y=0 radius=1\nstep\n"
                         "source 1 sight team=0 x=9 y=0 radius=1 frames=1\nstep 3\n"
                         "remove-source 1\nstep\n",
                         SEEN_IN(2) LOST_IN(3));
}

static void teams_share_vision_and_reveal_explore_or_forget_the_map(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR FAR_PAIR
                         "share 0 1 on\nstep\nshare 1 0 on\nstep\nshare 1 0 off\nstep\n",
                         SEEN_IN(3) LOST_IN(4));
    assert_target_events(CORRIDOR FAR_PAIR "reveal-all 0 on\nstep\nreveal-all 0 off\nstep\n",
                         SEEN_IN(2) LOST_IN(3));
    write_text("s", CORRIDOR FAR_PAIR "move 1 19 0\nstep\nexplore-all 0\nstep\nforget 0\nstep\n");
    assert_string_equal(
        output_of("sightline run s --events e --stats - | grep -v ^.,1 && grep explored e"),
        "frame,team,cells_visible,cells_explored,enemies_seen\n"
        "1,0,3,3,0\n2,0,5,8,1\n3,0,5,40,1\n4,0,5,5,1\n"
        "3,0,explored_all,,,,\n4,0,explored_forgotten,,,,\n");
}

static void a_refresh_keeps_the_frame_and_its_timers(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR FAR_PAIR
                         "reveal team=0 x=20 y=0 radius=1 frames=1\nrefresh\nrefresh\n"
                         "step 2\n",
                         SEEN_IN(1) LOST_IN(3));
}

static void a_walk_moves_each_frame_until_a_move_cancels_it(void **state)
{
    (void)state;
    assert_target_events(CORRIDOR FAR_PAIR "walk 2 dx=-20 frames=10\nstep 30\n", SEEN_IN(10));
    assert_target_events(CORRIDOR FAR_PAIR "walk 2 dx=-20 frames=10\nstep 5\nmove 2 9 0\nstep 30\n",
                         "");
    assert_target_events(CORRIDOR FAR_PAIR "walk 0..999 dx=9 frames=3\nstep\nremove 1\nstep 9\n"
                                           "spawn 1 team=0 x=30 y=0 sight=1\nstep\n",
                         SEEN_IN(12));
}

static void flags_override_the_file(void **state)
{
    (void)state;
    const char *walled = "grid 8 1\nmodel levels\nwall 2 0 2 0\n" NEAR_PAIR;
    assert_null(strstr(events_of(walled, ""), "1,0,actor_visible,2"));
    assert_contains(events_of(walled, "--model open"), "1,0,actor_visible,2");
    assert_contains(events_of(walled, "--model=open --grid 12x1"), "1,0,cell_visible,,,9,0");
    assert_contains(events_of(walled, "--cell-size 4"), "1,0,actor_visible,2");
    assert_contains(events_of(CORRIDOR FAR_PAIR, "--pair-range all"), "1,,pair_visible,1,2");
    assert_contains(events_of(CORRIDOR "pairs budget=1 range=all\n" FAR_PAIR
                                       "pairs response=500\nwall 9 0 9 0\nstep\n",
                              "--response 1"),
                    "2,,pair_hidden,1,2");
}

static void the_pace_of_the_matrix_changes_between_steps(void **state)
{
    (void)state;
    output_of("{ echo grid 40 1; echo pairs budget=1 range=all; for i in $(seq 20); do "
              "echo spawn $i team=0 x=$i y=0 sight=1; done; echo step; echo pairs response=1; "
              "echo step; } >s; sightline run s --events e");
    assert_string_equal(output_of("grep -c ,pair_visible e"), "190\n");
    assert_in_range(strtol(shell("grep -c ^1,,pair_visible e").out, NULL, 10), 0, 20);
}

static void the_matrix_is_printed_by_team_and_id(void **state)
{
    (void)state;
    write_text("s", CORRIDOR "spawn 300 team=1 x=9 y=0\nspawn 7 team=1 x=1 y=0\n"
                             "spawn 8 team=0 x=0 y=0 sight=2\nstep\n");
    assert_string_equal(output_of("sightline run s --matrix"), "team       0   1   1\n"
                                                               "      id   8   7 300\n"
                                                               "   0   8  oo  oo  --\n"
                                                               "   1   7  oo  oo  --\n"
                                                               "   1 300  --  --  oo\n");
}

static void a_scenario_reads_the_same_with_any_case_spacing_and_line_endings(void **state)
{
    (void)state;
    output_of("mkdir -p 'my maps' && printf 'type octile\\nheight 1\\nwidth 7\\nmap\\n...@...\\n' "
              ">'my maps/a #1.map'");
    char *expected = strdup(events_of("grid 7 1\nwall 3 0 3 0\n" NEAR_PAIR, ""));
    write_text("my maps/s", "\xEF\xBB\xBF# title\r\n\r\n  Map \"a #1.map\" # walls\r\nGRID 7x1\r"
                            "SPAWN\t1.0 Team = 0  x=+0\xC2\xA0y=0e0 sight=9.00 \n"
                            "spawn 2 y=.0 x=5 team=1 flying=no hide_delay=0#note\nStep 1");
    assert_string_equal(output_of("sightline run 'my maps/s' --events -"), expected);
    free(expected);
}

static void an_error_in_a_command_names_its_file_and_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"jump 1", "unknown command 'jump'"},
        {"set 1 colour=red", "unknown key 'colour'"},
        {"set 1 x=1 x=2", "the key 'x' is given twice"},
        {"set 1 x= y=2", "'x=' has no value"},
        {"move 5 1 1", "unknown id 5"},
        {"walk 5..9 frames=1", "unknown id 5"},
        {"remove-source 1", "unknown id 1"},
        {"spawn 1 team=0 x=0 y=0", "id 1 is already alive"},
        {"spawn 5 team=0 x=0", "spawn needs y="},
        {"spawn -1 team=0 x=0 y=0", "id: -1 is out of range"},
        {"set 1 team=2", "team 2 is out of range"},
        {"share 0 2 on", "team 2 is out of range"},
        {"share 0 1 maybe", "'maybe' is neither on"},
        {"set 1 eye=1.5", "eye: '1.5' is not a whole number"},
        {"set 1 sight=-1", "sight: -1 is out of range"},
        {"set 1 kinds=ghoul", "kinds: unknown kind 'ghoul'"},
        {"move 1 nan 0", "x: 'nan' is not a finite number"},
        {"move 1 0 1e999", "y: '1e999' is not a finite number"},
        {"move 1 1,5 0", "x: '1,5' is not a number"},
        {"move 1 0x10 0", "x: '0x10' is not a number"},
        {"move 1 0", "a value is missing; expected: move ID X Y"},
        {"remove 1 2", "unexpected '2'"},
        {"wall 0 0 40 0", "cell (40, 0) is out of range"},
        {"reveal team=0 x=1 y=1 radius=2", "reveal needs frames="},
        {"source 1 sight follow=1 x=2 radius=1", "x= does not go with follow="},
        {"source 1 smell follow=1 radius=1", "unknown sense 'smell'"},
        {"step 0", "step: 0 is out of range"},
        {"model open", "model is a setting, and must come before play begins in line 2"},
        {"pairs response=2", "pairs is a setting"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, CORRIDOR VIEWER "\nstep\n%s\nstep\n", cases[i][0]);
        write_text("bad", text);
        snprintf(text, sizeof text, "sightline: bad:4: %s", cases[i][1]);
        assert_fails("sightline run bad", 2, text);
    }
}

static void an_error_in_the_settings_names_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"wall 0 0 1 1\ngrid 4 4\n", "bad:1: wall needs a grid"},
        {"grid 4 4\nwall 0 0 9 9\nteams 3\nstep\n", "bad:2: cell (9, 9) is out of range"},
        {"grid 4 4\nwall 0 0 1 1\nmap x\n", "bad:3: map must come before the edit"},
        {"grid 4 4\ngrid 5 5\n", "bad:2: grid was already given in line 1"},
        {"\nmap missing.map\nstep\n", "bad:2: cannot read missing.map: No such file"},
        {"map one.map\ngrid 4 4\nstep\n", "bad:1: one.map:3: unequal sizes"},
        {"cell-size 0\n", "bad:1: cell-size: 0 is out of range"},
        {"pairs response=2 budget=9\n", "bad:1: give either response= or budget="},
        {"grid 4 4\npairs\nstep\npairs who=all\n", "bad:4: once play has begun"},
        {"sense sight model=open\n", "bad:1: of the sense 'sight', only finds="},
        {"sense eye\n", "bad:1: 'eye' is a key of spawn"},
        {"", "bad: the world has no size"},
    };
    write_text("one.map", "height 1\nwidth 1\nmap\n.\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad", cases[i][0]);
        assert_fails("sightline run bad", 2, cases[i][1]);
    }
}

static void lines_after_the_last_step_get_a_warning(void **state)
{
    (void)state;
    write_text("s", CORRIDOR FAR_PAIR "move 1 5 0\n");
    assert_fails("sightline run s", 0, "warning: s:5: no step follows");
}

static void the_shipped_scenes_give_the_same_events_with_any_threads_and_simd(void **state)
{
    (void)state;
    static const char *const scenes[] = {"run \"$PROJECT\"/docs/scenarios/slab.scenario",
                                         "run \"$PROJECT\"/docs/scenarios/highground.scenario",
                                         "demo"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        outcome result =
            shell("sightline %s --threads 1 --simd scalar --events one && sightline %s "
                  "--threads 5 --job-size 1 --events - | cmp - one && "
                  "grep -c ',0,actor_hidden' one",
                  scenes[i], scenes[i]);
        assert_string_equal(result.err, "");
        assert_int_equal(result.status, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_the_net_changes_of_each_frame),
        cmocka_unit_test(a_reused_id_is_hidden_before_it_is_visible),
        cmocka_unit_test(walls_heights_brush_and_blockers_stop_sight),
        cmocka_unit_test(the_keys_of_an_actor_decide_who_sees_it),
        cmocka_unit_test(a_detector_follows_its_actor_and_changes_with_its_range),
        cmocka_unit_test(radar_and_sonar_give_contacts),
        cmocka_unit_test(a_scenario_defines_its_own_senses_and_kinds),
        cmocka_unit_test(sources_and_reveals_last_until_they_expire_or_are_removed),
        cmocka_unit_test(teams_share_vision_and_reveal_explore_or_forget_the_map),
        cmocka_unit_test(a_refresh_keeps_the_frame_and_its_timers),
        cmocka_unit_test(a_walk_moves_each_frame_until_a_move_cancels_it),
        cmocka_unit_test(flags_override_the_file),
        cmocka_unit_test(the_pace_of_the_matrix_changes_between_steps),
        cmocka_unit_test(the_matrix_is_printed_by_team_and_id),
        cmocka_unit_test(a_scenario_reads_the_same_with_any_case_spacing_and_line_endings),
        cmocka_unit_test(an_error_in_a_command_names_its_file_and_line),
        cmocka_unit_test(an_error_in_the_settings_names_its_line),
        cmocka_unit_test(lines_after_the_last_step_get_a_warning),
        cmocka_unit_test(the_shipped_scenes_give_the_same_events_with_any_threads_and_simd),
    };
    return RUN_IN_SCRATCH(tests);
}
