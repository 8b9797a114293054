/* These tests compare `sightline run --stats`, which follows the deltas, with counting every actor
 * and cell afresh in every frame. */
#include "cli/shell.h"

#include "cli/playback/playback.h"
#include "cli/playback/team_counts.h"
#include "cli/stress/script.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GAMES = 16, TURNS = 40 };

static void write_plain_counts(const char *scenario, const char *path)
{
    playback_options options = playback_defaults();
    options.scenario = scenario;
    game_state game;
    cli_error error = {0};
    assert_true(playback_open(&game, &options, &error));
    uint8_t *bits = zeroed(bitmap_bytes(&game), 1);
    FILE *out = create_file(path);
    while (playback_next(&game, &error) == READ_OK) {
        for (uint32_t team = 0; !game.refreshed && team < game.teams; team++) {
            team_actor_counts actors;
            assert_true(count_actors(&game, team, &actors, &error));
            fprintf(out, "%" PRId64 ",%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", game.frame, team,
                    count_visible(&game, team, bits), count_explored(&game, team, bits),
                    actors.enemies_seen);
        }
    }
    assert_int_equal(error.exit_status, 0);
    assert_int_equal(fclose(out), 0);
    free(bits);
    playback_close(&game);
}

static void random_games_give_the_plain_counts_whole_and_resumed(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= GAMES; seed++) {
        FILE *scenario = create_file("game");
        assert_true(stress_write_scenario(seed, 0, TURNS, scenario, &(cli_error){0}));
        assert_int_equal(fclose(scenario), 0);
        write_plain_counts("game", "plain");
        output_of("cat game >>games; sightline run game --stats - | tail -n +2 | cmp - plain >&2");
        output_of("n=$(grep -n -e ^step -e ^refresh game | sed -n %up | cut -d: -f1); "
                  "head -n $n game | sightline run - --stats a --save save && "
                  "tail -n +$((n + 1)) game | sightline run - --stats b --load save && "
                  "tail -qn +2 a b | cmp - plain >&2",
                  2 * seed);
    }
    output_of("for command in 'set .*team=' remove share forget explore-all refresh; do "
              "grep -q \"^$command\" games || { echo no $command >&2; exit 1; }; done");
}

static void an_actor_that_changes_team_in_plain_view_is_counted_anew(void **state)
{
    (void)state;
    write_text("s",
               "grid 9 9\nteams 3\nspawn 1 team=0 x=1 y=1 sight=5\nspawn 2 team=1 x=2 y=1\nstep\n"
               "set 2 team=0\nstep\nset 2 team=none\nstep\nset 2 team=2\nstep\n"
               "set 2 team=0\nremove 2\nstep\n");
    assert_string_equal(output_of("sightline run s --stats - | awk -F, '$2 == 0 {printf $5}'"),
                        "10010");
}

static void a_team_that_a_trace_names_late_counts_what_it_already_saw(void **state)
{
    (void)state;
    write_text("t.csv", "frame,id,team,x,y,always-visible\n1,1,red,1,1,1\n2,2,blue,30,1,0\n");
    assert_string_equal(output_of("sightline run --trace t.csv --grid 40x2 --sight 3 --stats - | "
                                  "tail -n +2 | cut -d, -f1,2,5"),
                        "1,red,0\n2,red,0\n2,blue,1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_give_the_plain_counts_whole_and_resumed),
        cmocka_unit_test(an_actor_that_changes_team_in_plain_view_is_counted_anew),
        cmocka_unit_test(a_team_that_a_trace_names_late_counts_what_it_already_saw),
    };
    return RUN_IN_SCRATCH(tests);
}
