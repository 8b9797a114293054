/* Tests run --record, run --replay, diff, and explain on a server's recordings and saves. */
#include "cli/shell.h"

#include <sightline/sightline.h>
#include <stdlib.h>
#include <string.h>

#define SCENARIO "$PROJECT/tests/cli/saves/game.scenario"
#define TRACE_FLAGS "--grid 40x24 --neutral gaia --sight 6 --snapshots --response 2"
#define TRACE "--trace $PROJECT/tests/cli/saves/game.csv " TRACE_FLAGS

/* Each run writes its outputs into a folder, and the two folders must be equal. */
static void assert_replay_gives_the_same_outputs(const char *game)
{
    const char *outputs = "--events events --reasons --stats stats --png png --save save";
    output_of("rm -rf played replayed; mkdir played replayed; cd played && "
              "sightline run %s --threads 1 --record ../game.rec %s",
              game, outputs);
    for (int threads = 1; threads <= 8; threads += 7) {
        outcome replay = shell("cd replayed && sightline run --replay ../game.rec --threads %d %s "
                               "--record ../again.rec --html ../page.html && diff -r . ../played",
                               threads, outputs);
        assert_string_equal(replay.out, "");
        assert_string_equal(replay.err, "");
        assert_int_equal(replay.status, 0);
        output_of("test $(wc -l <replayed/events) -gt 50 && cmp game.rec again.rec");
    }
}

static void a_replay_gives_the_outputs_of_the_recorded_game(void **state)
{
    (void)state;
    assert_replay_gives_the_same_outputs(SCENARIO);
    assert_replay_gives_the_same_outputs("$PROJECT/docs/scenarios/ruins.scenario");
    assert_replay_gives_the_same_outputs(TRACE);
    assert_contains(output_of("cat replayed/events"), "\n6,green,actor_visible,tower,");
}

static void a_resumed_game_replays_with_the_names_of_its_save(void **state)
{
    (void)state;
    output_of("head -12 $PROJECT/tests/cli/saves/game.csv >first.csv && "
              "sed 2,12d $PROJECT/tests/cli/saves/game.csv >rest.csv && "
              "sightline run --trace first.csv " TRACE_FLAGS " --save half.save");
    assert_replay_gives_the_same_outputs("--trace ../rest.csv --load ../half.save");
}

static void the_matrix_of_a_replay_needs_none_in_the_recording(void **state)
{
    (void)state;
    write_text("small", "grid 20 5\nspawn 1 team=0 x=1 y=1 sight=5\nspawn 2 team=1 x=4 y=1\n"
                        "spawn 3 team=1 x=19 y=1\nstep 2\n");
    output_of("sightline run small --matrix >expected && sightline run small --record small.rec");
    assert_contains(output_of("sightline run --replay - --matrix <small.rec | tee found"), "oo --");
    output_of("cmp expected found");
}

static void a_cut_recording_plays_its_whole_frames_with_a_warning(void **state)
{
    (void)state;
    output_of("sightline run " TRACE " --record game.rec --events whole.csv");
    output_of("head -c $(($(wc -c <game.rec) * 3 / 4)) game.rec >cut.rec");
    outcome cut = shell("sightline run --replay cut.rec --events cut.csv --save cut.save");
    assert_int_equal(cut.status, 0);
    assert_contains(cut.err, "cut.rec is cut off, and its last whole frame is ");
    assert_contains(cut.err, "lacks the ids that run --load needs");
    output_of("test $(wc -l <cut.csv) -gt 50 && ! cmp -s whole.csv cut.csv && "
              "head -n $(wc -l <cut.csv) whole.csv | cmp - cut.csv");
    assert_contains(output_of("sightline diff game.rec cut.rec"), "are the same");
}

static void bad_recordings_and_flags_are_refused(void **state)
{
    (void)state;
    output_of("sightline run " SCENARIO " --record game.rec --save game.save");
    assert_fails("sightline run --replay game.save", 2, "game.save: damaged, or not a recording");
    assert_fails("head -c 40 game.rec | sightline run --replay -", 2, "is cut off within it");
    assert_fails("sightline run --replay missing.rec", 2, "missing.rec");
    assert_fails("sightline run --replay game.rec --model open", 2, "--model does not apply");
    assert_fails("sightline run --replay game.rec --sight 3", 2, "does not apply to a recording");
    assert_fails("sightline run --replay game.rec --load game.save", 2, "takes no scenario");
    assert_fails("sightline run --replay game.rec --events game.rec", 2, "would overwrite");
    assert_fails("sightline run " SCENARIO " --record /dev/full", 1, "/dev/full");
    assert_fails("sightline diff game.rec", 2, "name two recordings");
    assert_fails("sightline diff game.rec game.rec game.rec", 2, "unexpected argument");
    assert_fails("sightline diff game.rec game.save", 2, "game.save: damaged");
    output_of("cp game.rec new.rec && printf '\\002' | dd of=new.rec bs=1 seek=8 conv=notrunc");
    assert_fails("sightline run --replay new.rec", 2, "needs a newer sightline");
    output_of("printf XX | dd of=game.rec bs=1 seek=$(($(wc -c <game.rec) - 300)) conv=notrunc");
    assert_fails("sightline run --replay game.rec --events never.csv", 2, "corrupt");
    output_of("test ! -e never.csv");
}

/* Records two games that differ only in the lines after frame 3, and compares them. */
static outcome diff_after_frame_3(const char *a, const char *b)
{
    const char *lines[] = {a, b};
    for (int i = 0; i < 2; i++) {
        FILE *file = create_file("peer");
        (void)fprintf(file,
                      "grid 30 9\nspawn 1 team=0 x=2 y=2 sight=6\nspawn 2 team=1 x=5 y=2\n"
                      "walk 1 dx=1 dy=0 frames=9\nstep 3\n%s\n",
                      lines[i]);
        assert_int_equal(fclose(file), 0);
        output_of("sightline run peer --record %c", 'a' + i);
    }
    return shell("sightline diff a b");
}

static void diff_names_the_first_frame_command_and_actor(void **state)
{
    (void)state;
    outcome found = diff_after_frame_3("move 2 6.5 2\nstep 4", "move 2 20 2\nstep 2");
    assert_int_equal(found.status, 1);
    assert_string_equal(found.err, "");
    assert_ptr_equal(strstr(found.out, "frame 4 is the first that differs\n"), found.out);
    assert_contains(found.out, "command that differs:\n  a: move 2: x=6.5 y=2\n"
                               "  b: move 2: x=20 y=2\n");
    assert_contains(found.out, "actor that differs:\n  a: actor 2: cell=6,2 team=1 seen-by=0+1\n"
                               "  b: actor 2: cell=20,2 team=1 seen-by=1\n");

    found = diff_after_frame_3("step\nstep", "step\nexplore 1 0 0 3 3 on\nstep");
    assert_contains(found.out, "frame 5 ");
    assert_contains(found.out, "  a: (none)\n  b: explore 1: 0 0 3 3 on\n");
    assert_contains(found.out, "  b: explored cells of team 1: 16,");

    /* The hide delay changes no hash until the actor leaves. */
    found = diff_after_frame_3("set 2 hide-delay=4\nstep\nmove 2 8 5\nstep\nmove 2 11 8\nstep 3",
                               "step\nmove 2 8 5\nstep\nmove 2 11 8\nstep 3");
    assert_contains(found.out, "both have the same commands");
    assert_contains(found.out, "hide-delay=4");
}

static void diff_names_commands_that_differ_only_in_order(void **state)
{
    (void)state;
    outcome found = diff_after_frame_3("wall 4 0 4 8\nclear 4 0 4 8\nstep",
                                       "clear 4 0 4 8\nwall 4 0 4 8\nstep");
    assert_contains(found.out,
                    "order differs from here:\n  a: wall: 4 0 4 8\n  b: clear: 4 0 4 8\n");
    found = diff_after_frame_3("explore-all 1\nforget 1\nstep", "forget 1\nexplore-all 1\nstep");
    assert_contains(found.out, "order differs from here:\n  a: explore-all: 1\n  b: forget: 1\n");
}

static void diff_allows_refreshes_at_other_moments(void **state)
{
    (void)state;
    assert_int_equal(diff_after_frame_3("remove 2\nrefresh\nstep", "remove 2\nstep 5").status, 0);
    assert_int_equal(
        diff_after_frame_3("remove 2\nrefresh\nremove 1\nrefresh", "remove 2\nremove 1\nrefresh")
            .status,
        0);
    outcome found = diff_after_frame_3("remove 2\nrefresh", "remove 1\nrefresh");
    assert_int_equal(found.status, 1);
    assert_contains(found.out, "frame 3 ");
    assert_contains(found.out, "  a: remove 2\n");
}

static void diff_counts_the_commands_of_earlier_refreshes(void **state)
{
    (void)state;
    outcome found = diff_after_frame_3("remove 2\nrefresh\nstep", "remove 2\nset 1 sight=2\nstep");
    assert_contains(found.out, "command that differs:\n  a: (none)\n  b: set 1: sight=2\n");
    found = diff_after_frame_3("override team=0 actor=2 show\nrefresh\nstep", "step");
    assert_contains(found.out, "command that differs:\n  a: override 2: team=0 show\n");

    /* Both peers reach frame 4 with the same hash, so the refresh is no part of frame 5. */
    found = diff_after_frame_3("remove 2\nrefresh\nstep 2", "remove 2\nstep\nset 1 sight=2\nstep");
    assert_contains(found.out, "command that differs:\n  a: (none)\n  b: set 1: sight=2\n");
}

static void diff_compares_only_the_frames_that_both_hold(void **state)
{
    (void)state;
    output_of("printf 'grid 9 9\\nspawn 1 team=0 x=1 y=1 sight=3\\n' >head; echo step 4 >four; "
              "cat head four | sightline run - --record early --save 4.save && "
              "sightline run four --load 4.save --save 8.save && "
              "sightline run four --load 8.save --record late && "
              "cat head four four four | sightline run - --record whole");
    assert_contains(output_of("sightline diff late --threads 2 whole"), "from 8 to 12, in all 5 ");
    assert_fails("sightline diff early late", 2, "share no frame");
}

static bool write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

/* A server whose ids repeat and use all 64 bits records frames 1 to 3, and saves frame 3. Team 1
 * shares with team 2, and team 3 is a spectator. */
static void play_server(sightline_pair_callback *line_of_sight)
{
    sightline_world_options options = sightline_world_defaults(30, 9);
    options.teams = 4;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    static const uint64_t ids[] = {UINT64_MAX, 5, 5};
    sightline_actor actors[COUNT_OF(ids)];
    for (uint32_t i = 0; i < COUNT_OF(ids); i++) {
        sightline_actor_options actor = sightline_actor_defaults();
        actor.id = ids[i];
        actor.team = i > 0;
        actor.position.x = 3 * i;
        actor.sight = 4;
        assert_ok(sightline_actor_spawn(world, &actor, &actors[i]));
    }
    assert_ok(sightline_teams_ally(world, (uint32_t[]){1, 2}, 2, true));
    assert_ok(sightline_world_step(world));
    FILE *file = create_file("server.rec");
    sightline_recording_options recording = sightline_recording_defaults(write_to_file, file);
    assert_ok(sightline_recording_start(world, &recording));
    assert_ok(sightline_team_reveal_all(world, 3, true));
    assert_ok(sightline_world_step(world));
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.line_of_sight = line_of_sight;
    assert_ok(sightline_pairs_enable(world, &pairs));
    assert_ok(sightline_actor_remove(world, actors[2]));
    assert_ok(sightline_terrain_wall(world, (sightline_rect){9, 0, 9, 8}, 0));
    assert_ok(sightline_world_step(world));
    assert_ok(sightline_recording_stop(world, "result", 6));
    assert_int_equal(fclose(file), 0);

    uint8_t save[4096];
    size_t size = 0;
    assert_ok(sightline_world_save(world, "mine", 4, save, sizeof save, &size));
    file = create_file("server.save");
    assert_true(write_to_file(file, save, size));
    assert_int_equal(fclose(file), 0);
    sightline_world_destroy(world);
}

static void a_servers_recording_has_its_own_ids(void **state)
{
    (void)state;
    play_server(NULL);
    const char *events = output_of("sightline run --replay server.rec --events - --stats stats "
                                   "--html server.html --png server.png | grep -v cell_");
    assert_contains(events, "\n2,3,actor_visible,18446744073709551615,,,\n");
    assert_contains(events, "\n3,2,actor_hidden,5,,,\n");
    assert_contains(events, "\n3,,pair_visible,5,18446744073709551615,,\n");
    assert_string_equal(output_of("grep '^3,' stats | cut -d, -f5 | xargs"), "1 1 1 2\n");

    play_server(block_nothing);
    outcome fog = shell("sightline run --replay server.rec --events -");
    assert_contains(fog.out, "\n3,2,actor_hidden,5,,,\n");
    assert_null(strstr(fog.out, "pair_"));
    assert_contains(fog.err, "the pairs are left out");
    assert_fails("sightline run --replay server.rec --matrix", 2, "they are left out");
}

static void a_servers_recording_is_recorded_again_as_it_was(void **state)
{
    (void)state;
    const char *record_again =
        "sightline run --replay server.rec --record again.rec && cmp server.rec again.rec";
    play_server(NULL);
    assert_int_equal(shell("%s", record_again).status, 0);
    play_server(block_nothing);
    assert_int_equal(shell("%s", record_again).status, 0);
}

static void explain_takes_a_servers_recording_and_save(void **state)
{
    (void)state;
    play_server(block_nothing);
    const char *largest = "--team 2 --actor 18446744073709551615";
    assert_contains(output_of("sightline explain --load server.save %s", largest),
                    "Frame 3: team 2 sees actor 18446744073709551615.\n");
    assert_contains(output_of("sightline explain --load server.save --team 3 --actor 5"),
                    "The whole map is revealed to the team.");
    assert_contains(output_of("sightline explain --replay server.rec --frame 1 %s", largest),
                    "actor 5 of team 1 at (3, 0), 3.0 cells away: sees (0, 0)");
    assert_fails("sightline explain --replay server.rec --team 0 --actor 5 --frame 2", 2,
                 "2 actors have the id 5 in frame 2");
    assert_contains(output_of("sightline explain --replay server.rec --team 0 --actor 5"),
                    "Frame 3: team 0 sees actor 5.\n");
    assert_fails("sightline explain --load server.save --team 0 --actor 6", 2, "no actor '6'");
    assert_fails("sightline explain --load server.save --team 0 --actor 5 --frame 2", 2,
                 "there is no frame 2");
}

static void explain_says_the_same_of_a_game_and_its_recording(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"$PROJECT/docs/scenarios/ruins.scenario", "--team 0 --actor 205 --frame 120"},
        {TRACE, "--team blue --actor scout --frame 6"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        output_of("sightline run %s --record game.rec --save game.save && sightline explain %s %s "
                  ">expected",
                  cases[i][0], cases[i][0], cases[i][1]);
        output_of("sightline explain --replay game.rec %s | cmp - expected", cases[i][1]);
    }
    assert_contains(output_of("sightline explain --load game.save --team blue --actor ant"),
                    "Frame 9: team blue ");
}

static void explain_finds_the_ghost_of_an_actor_that_a_save_lacks(void **state)
{
    (void)state;
    write_text("ruin", "grid 30 5\nspawn 1 team=0 x=2 y=2 sight=4\nspawn 2 team=1 x=4 y=2 ghost=1\n"
                       "step\nmove 1 25 2\nstep\nremove 2\nstep\n");
    assert_string_equal(
        output_of("sightline run ruin --save ruin.save >/dev/null && "
                  "sightline explain --load ruin.save --team 0 --actor 2"),
        "Frame 3: team 0 does not see actor 2.\nIt was removed in an earlier frame.\n"
        "The team keeps a ghost of it at (4, 2).\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_gives_the_outputs_of_the_recorded_game),
        cmocka_unit_test(a_resumed_game_replays_with_the_names_of_its_save),
        cmocka_unit_test(the_matrix_of_a_replay_needs_none_in_the_recording),
        cmocka_unit_test(a_cut_recording_plays_its_whole_frames_with_a_warning),
        cmocka_unit_test(bad_recordings_and_flags_are_refused),
        cmocka_unit_test(diff_names_the_first_frame_command_and_actor),
        cmocka_unit_test(diff_names_commands_that_differ_only_in_order),
        cmocka_unit_test(diff_allows_refreshes_at_other_moments),
        cmocka_unit_test(diff_counts_the_commands_of_earlier_refreshes),
        cmocka_unit_test(diff_compares_only_the_frames_that_both_hold),
        cmocka_unit_test(a_servers_recording_has_its_own_ids),
        cmocka_unit_test(a_servers_recording_is_recorded_again_as_it_was),
        cmocka_unit_test(explain_takes_a_servers_recording_and_save),
        cmocka_unit_test(explain_says_the_same_of_a_game_and_its_recording),
        cmocka_unit_test(explain_finds_the_ghost_of_an_actor_that_a_save_lacks),
    };
    return RUN_IN_SCRATCH(tests);
}
