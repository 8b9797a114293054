/* Tests scenes in which a careless rule would give a wrong answer, or give a secret away. */
#include "cli/shell.h"

/* Plays the scenario, and checks the events of a team about actors. Each expected line has the form
 * "FRAME EVENT ACTOR REASON", and a ghost has its cell in place of the reason. */
static void assert_events(int team, const char *scenario, const char *expected)
{
    write_text("s", scenario);
    assert_string_equal(
        output_of("sightline run s --reasons --events e >/dev/null && awk -F, '$2 == \"%d\" && "
                  "$4 != \"\" {print $1, $3, $4, $8 $6 ($6 == \"\" ? \"\" : \",\") $7}' e",
                  team),
        expected);
}

/* Team 0 has one viewer, which reports no event of its own after frame 1. */
#define VIEWER "spawn 1 team=0 x=5 y=5 sight=8 "
#define FIELD "grid 64 64\nteams 3\n" VIEWER "\n"
#define VIEWER_SPAWNED "1 actor_visible 1 spawned\n"
#define TARGET_SEEN VIEWER_SPAWNED "1 actor_visible 2 entered\n"

static void a_death_is_reported_unless_the_actor_got_away_first(void **state)
{
    (void)state;
#define TOWER FIELD "spawn 2 team=1 x=10 y=5 sight=8 ghost=1"
    assert_events(0, TOWER "\nstep\nremove 1\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 1 removed\n2 actor_hidden 2 removed\n");
    assert_events(0,
                  TOWER " \nmove 2 40 40\nreveal team=0 actor=2 frames=5\nstep\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 removed\n");
    assert_events(0, TOWER " hide-delay=2\nstep\nmove 2 14 5\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 removed\n");
    assert_events(0, TOWER "\nstep\nmove 2 14 5\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n");
    /* The first aircraft dies behind a wall as its viewer leaves, and only air sight finds it. */
    assert_events(0,
                  TOWER "\nwall 7 7 7 9\nstep\nset 2 kinds=air x=9 y=10\nremove 2\nmove 1 50 50\n"
                        "step\n",
                  TARGET_SEEN "2 actor_hidden 2 removed\n");
}

static void a_team_keeps_no_ghost_of_its_own_actors(void **state)
{
    (void)state;
#define OUTPOSTS                                                                             \
    "grid 60 20\nteams 3\nshare 0 2 on\nspawn 1 team=0 x=30 y=10 size=3x3 sight=4 ghost=1\n" \
    "spawn 3 team=0 x=50 y=10 size=3x3 sight=4 ghost=1\nstep\nremove 1\nstep\nset 3 "        \
    "team=1\nstep\n"
#define OUTPOSTS_LOST \
    VIEWER_SPAWNED "1 actor_visible 3 spawned\n2 actor_hidden 1 removed\n3 actor_hidden 3 left\n"
    assert_events(0, OUTPOSTS, OUTPOSTS_LOST);
    assert_events(2, OUTPOSTS, OUTPOSTS_LOST "3 ghost_added 3 50,10\n");
}

static void ghosts_go_by_the_senses_that_find_the_actor(void **state)
{
    (void)state;
#define SUBMARINE                                                           \
    "grid 64 32\nsense sonar effect=see coarseness=0\n" VIEWER "sonar=12\n" \
    "spawn 2 team=1 x=15 y=5 kinds=underwater ghost=1\nstep\n"
    assert_events(0, SUBMARINE "move 2 50 5\nstep\n", TARGET_SEEN "2 actor_hidden 2 left\n");
    assert_events(0,
                  SUBMARINE "set 1 sonar=0\nstep\nmove 2 50 5\nmove 1 15 5\nstep\nset 1 sonar=2\n"
                            "step\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n2 ghost_added 2 15,5\n"
                              "4 ghost_dropped 2 15,5\n");
    assert_events(0,
                  FIELD "wall 7 0 7 20\nspawn 2 team=1 x=10 y=5 kinds=air ghost=1\nstep\n"
                        "move 2 50 5\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n");
}

static void a_hide_delay_does_not_follow_a_teleport_or_a_cloak(void **state)
{
    (void)state;
#define DELAYED FIELD "spawn 2 team=1 x=12 y=5 hide-delay=3 ghost=1\nstep\n"
#define HIDDEN_AT_ONCE TARGET_SEEN "2 actor_hidden 2 left\n"
    assert_events(0, DELAYED "move 2 60 60\nstep 7\n", HIDDEN_AT_ONCE);
    assert_events(0, DELAYED "move 2 17 5\nstep 7\n", HIDDEN_AT_ONCE);
    assert_events(0, DELAYED "set 2 stealth=1\nstep 7\n", HIDDEN_AT_ONCE);
    assert_events(0, DELAYED "move 2 12 -9\nstep 7\n", HIDDEN_AT_ONCE);
    assert_events(0, DELAYED "move 2 16 5\nstep 7\n",
                  TARGET_SEEN "5 actor_hidden 2 left\n5 ghost_added 2 16,5\n");
    assert_events(0, DELAYED "move 2 16 5\nstep\nmove 2 60 60\nstep 7\n",
                  TARGET_SEEN "3 actor_hidden 2 left\n3 ghost_added 2 16,5\n");
    assert_events(0, DELAYED "reveal team=0 actor=2 frames=2\nset 2 stealth=1\nstep 7\n",
                  TARGET_SEEN "4 actor_hidden 2 left\n");
}

static void a_reveal_reaches_the_teams_that_get_the_teams_sight(void **state)
{
    (void)state;
#define REVEALED FIELD "spawn 2 team=1 x=50 y=50\nreveal team=2 actor=2 frames=2\n"
    assert_events(0, REVEALED "share 2 0 on\nstep\nshare 2 0 off\nstep 3\n",
                  TARGET_SEEN "3 actor_hidden 2 left\n");
    assert_events(0, REVEALED "step\nshare 2 0 on\nstep 3\n", VIEWER_SPAWNED);
}

static void allies_are_not_counted_as_enemies(void **state)
{
    (void)state;
    write_text("s", FIELD "spawn 2 team=1 x=50 y=50\nspawn 3 team=2 x=6 y=5\n"
                          "share 1 0 on\nstep\nally 0 1 2 on\nstep\nally 2 0 off\nstep\n");
    assert_string_equal(output_of("sightline run s --stats - | awk -F, '$2 == 0 {print $5}'"),
                        "2\n0\n1\n");
    output_of("echo grid 9 9 >s; echo teams 256 >>s; echo ally $(seq 0 255) on >>s; "
              "echo step >>s; sightline run s");
    assert_fails("printf 'grid 9 9\\nally 0 2 on\\n' | sightline run -", 2, "team 2");
    assert_fails("printf 'grid 9 9\\nally 0 on\\n' | sightline run -", 2, "a value is missing");
}

static void a_jammer_hides_every_cell_in_its_radius(void **state)
{
    (void)state;
    static const int radii[] = {3, 8, 12};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        FILE *file = create_file("s");
        fprintf(file,
                "grid 64 64\nspawn 0 team=0 x=0 y=0 radar=90 sonar=90\n"
                "spawn 1 team=1 x=30 y=31 jammer=%d\n",
                radii[i]);
        int outside = 0;
        for (int cell = 0; cell < 31 * 31; cell++) {
            int dx = cell % 31 - 15;
            int dy = cell / 31 - 15;
            outside += dx * dx + dy * dy > radii[i] * radii[i];
            fprintf(file, "spawn %d team=1 x=%d y=%d\n", cell + 2, 30 + dx, 31 + dy);
        }
        fprintf(file, "step\n");
        assert_int_equal(fclose(file), 0);
        output_of("test $(sightline run s --events - | grep -c ,0,contact_gained) = %d", outside);
    }
}

static void a_detector_reaches_a_cloaked_aircraft_behind_a_wall(void **state)
{
    (void)state;
    assert_events(0,
                  FIELD
                  "set 1 detect=8\nwall 7 0 7 20\nspawn 2 team=1 x=10 y=5 kinds=air stealth=1\n"
                  "step\n",
                  TARGET_SEEN);
}

static void a_low_fence_hides_the_plain_but_not_the_peak(void **state)
{
    (void)state;
    assert_events(0,
                  "grid 40 9\nmodel terrain\nheight 30 0 34 8 500\nwall 6 0 6 8 top=3\n"
                  "spawn 1 team=0 x=2 y=4 sight=35\nspawn 2 team=1 x=30 y=4\n"
                  "spawn 3 team=1 x=12 y=4\nstep\n",
                  TARGET_SEEN);
}

static void a_hidden_blocker_casts_no_shadow(void **state)
{
    (void)state;
    static const char *const hidden_blockers[] = {
        "spawn 3 team=1 x=17 y=30 size=3x3 blocks=1",
        "spawn 3 team=1 x=10 y=30 blocks=1 stealth=1",
        "spawn 3 team=1 x=10 y=30 blocks=1 kinds=underwater",
        "spawn 3 team=1 x=23 y=30 blocks=1",
    };
    for (size_t i = 0; i < COUNT_OF(hidden_blockers); i++) {
        FILE *file = create_file("s");
        fprintf(file,
                "grid 64 64\nmodel terrain\nheight 0 0 63 63 100\nheight 14 0 20 63 0\n"
                "brush 22 29 24 31 1\nspawn 1 team=0 x=5 y=30 sight=30 eye=2\n"
                "spawn 2 team=1 x=28 y=30\nstep\n%s\nstep\n"
                "spawn 4 team=1 x=10 y=30 blocks=1\nstep\n",
                hidden_blockers[i]);
        assert_int_equal(fclose(file), 0);
        assert_string_equal(
            output_of("sightline run s --events - | awk -F, '$2 == 0 {print $1}' | uniq"),
            "1\n3\n");
    }
}

static void a_narrow_cone_sees_along_its_axis(void **state)
{
    (void)state;
    assert_events(0,
                  "grid 32 16\nspawn 1 team=0 x=5.5 y=5.5 sight=10 cone=20 facing=14\n"
                  "spawn 2 team=1 x=7.93 y=6.10\nspawn 3 team=1 x=6.5 y=6.5\nstep\n",
                  TARGET_SEEN);
}

static void an_override_comes_before_every_other_rule(void **state)
{
    (void)state;
#define NEAR FIELD "share 0 2 on\nspawn 2 team=1 x=10 y=5 hide-delay=9 ghost=1\nset 1 radar=60\n"
    assert_events(0, NEAR "step\noverride team=0 actor=2 hide\nstep 2\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n");
    assert_events(2, NEAR "override team=0 actor=2 hide\nstep\n", TARGET_SEEN);
    assert_events(0, NEAR "step\noverride team=0 actor=2 hide\nremove 2\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n");
    assert_events(0, NEAR "step\noverride team=0 actor=2 hide\nmove 1 50 50\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n2 ghost_added 2 10,5\n");
#define FAR FIELD "spawn 2 team=1 x=40 y=5 passenger=1\noverride team=0 actor=2 show\nstep\n"
    assert_events(0, FAR "remove 2\nstep\n", TARGET_SEEN "2 actor_hidden 2 removed\n");
    assert_events(0, FAR "override team=0 actor=2 auto\nstep\n",
                  TARGET_SEEN "2 actor_hidden 2 left\n");
    assert_events(0, FIELD "step\noverride team=0 actor=1 hide\nstep\n",
                  VIEWER_SPAWNED "2 actor_hidden 1 left\n");
}

static void exploring_reports_the_net_change_of_cells_that_are_not_shown(void **state)
{
    (void)state;
    write_text("s", "grid 8 1\nspawn 1 team=0 x=0 y=0 sight=1\nexplore 0 1 0 4 0 on\n"
                    "explore 0 4 0 4 0 off\nstep\nexplore 0 0 0 2 0 off\ngive-map 0 1\nstep\n");
    assert_string_equal(output_of("sightline run s --events - | grep cell_"),
                        "1,0,cell_visible,,,0,0\n1,0,cell_visible,,,1,0\n"
                        "1,0,cell_explored,,,2,0\n1,0,cell_explored,,,3,0\n"
                        "2,0,cell_forgotten,,,2,0\n"
                        "2,1,cell_explored,,,0,0\n2,1,cell_explored,,,1,0\n"
                        "2,1,cell_explored,,,2,0\n2,1,cell_explored,,,3,0\n");
}

static void a_given_map_has_the_later_ghost_and_none_of_the_own_team(void **state)
{
    (void)state;
#define SIGHTINGS                                                                           \
    "grid 64 64\nteams 3\nspawn 2 team=1 x=30 y=5 ghost=1\n"                                \
    "reveal team=0 actor=2 frames=1\nstep 2\nmove 2 40 5\nreveal team=2 actor=2 frames=1\n" \
    "step 2\n"
#define FIRST_SIGHTING "1 actor_visible 2 entered\n2 actor_hidden 2 left\n2 ghost_added 2 30,5\n"
    assert_events(0,
                  SIGHTINGS "give-map 2 0\nstep\ndrop-ghosts 0 0 0 39 63\nstep\n"
                            "drop-ghosts 0 40 5 40 5\nstep\n",
                  FIRST_SIGHTING "5 ghost_dropped 2 30,5\n5 ghost_added 2 40,5\n"
                                 "7 ghost_dropped 2 40,5\n");
    assert_events(2, SIGHTINGS "give-map 0 2\nstep\n",
                  "3 actor_visible 2 entered\n4 actor_hidden 2 left\n4 ghost_added 2 40,5\n");
    assert_events(1, SIGHTINGS "remove 2\ngive-map 0 1\nstep\n",
                  "1 actor_visible 2 spawned\n5 actor_hidden 2 removed\n");
}

static void a_source_changes_its_place_team_and_eye(void **state)
{
    (void)state;
    assert_events(0,
                  "grid 40 9\nwall 20 0 20 8 top=4\nspawn 2 team=1 x=25 y=4\n"
                  "source 1 sight team=0 x=30 y=4 radius=9\nstep\nset-source 1 x=17\nstep\n"
                  "set-source 1 eye=5\nstep\nset-source 1 team=1\nstep\n",
                  "1 actor_visible 2 entered\n2 actor_hidden 2 left\n"
                  "3 actor_visible 2 entered\n4 actor_hidden 2 left\n");
}

static void watchers_report_their_own_sight(void **state)
{
    (void)state;
    write_text("s", "grid 40 9\npairs who=watchers\nspawn 5 team=none x=5 y=4 sight=6 watcher=1\n"
                    "spawn 2 team=none x=9 y=4 sight=30\nspawn 3 team=none x=20 y=4\nstep\n"
                    "move 5 17 4\nstep\nset 5 watcher=0\nstep\n");
    assert_string_equal(output_of("sightline run s --events - | grep sight_"),
                        "1,,sight_gained,5,2,,\n2,,sight_lost,5,2,,\n2,,sight_gained,5,3,,\n"
                        "3,,sight_lost,5,3,,\n");
}

static void a_traces_own_column_with_the_name_of_a_key_can_be_ignored(void **state)
{
    (void)state;
    write_text("t", "frame,id,team,x,y,watcher\n1,1,0,1,1,bob\n");
    assert_fails("sightline run --trace t --grid 8x8 --sight 2", 2, "--column watcher=");
    assert_contains(output_of("sightline run --trace t --grid 8x8 --sight 2 --column watcher= "
                              "--events -"),
                    "1,0,actor_visible,1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_is_reported_unless_the_actor_got_away_first),
        cmocka_unit_test(a_team_keeps_no_ghost_of_its_own_actors),
        cmocka_unit_test(ghosts_go_by_the_senses_that_find_the_actor),
        cmocka_unit_test(a_hide_delay_does_not_follow_a_teleport_or_a_cloak),
        cmocka_unit_test(a_reveal_reaches_the_teams_that_get_the_teams_sight),
        cmocka_unit_test(allies_are_not_counted_as_enemies),
        cmocka_unit_test(a_jammer_hides_every_cell_in_its_radius),
        cmocka_unit_test(a_detector_reaches_a_cloaked_aircraft_behind_a_wall),
        cmocka_unit_test(a_low_fence_hides_the_plain_but_not_the_peak),
        cmocka_unit_test(a_hidden_blocker_casts_no_shadow),
        cmocka_unit_test(a_narrow_cone_sees_along_its_axis),
        cmocka_unit_test(an_override_comes_before_every_other_rule),
        cmocka_unit_test(exploring_reports_the_net_change_of_cells_that_are_not_shown),
        cmocka_unit_test(a_given_map_has_the_later_ghost_and_none_of_the_own_team),
        cmocka_unit_test(a_source_changes_its_place_team_and_eye),
        cmocka_unit_test(watchers_report_their_own_sight),
        cmocka_unit_test(a_traces_own_column_with_the_name_of_a_key_can_be_ignored),
    };
    return RUN_IN_SCRATCH(tests);
}
