/* Compares random games with the reference implementation in every frame. support/game.h explains
 * how to run longer ones. */
#include "support/game.h"
#include "support/testing.h"

static void basic_games_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 75, .height = 70, .teams = 3, .actors = 30, .radius = 13};
    game_play_series((game_plan){.seed = 1000, .shape = shape, .frames = 16}, 8);
}

static void basic_games_with_the_matrix_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 41, .height = 37, .teams = 3, .actors = 24, .radius = 9};
    game_play_series((game_plan){.seed = 2000, .shape = shape, .frames = 20, .pairs = true}, 6);
}

static void games_of_every_rule_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {
        .width = 45, .height = 38, .teams = 5, .actors = 24, .radius = 8, .rules = GAME_RULES_ALL};
    game_play_series((game_plan){.seed = 3000, .shape = shape, .frames = 30}, 10);
    game_play_series((game_plan){.seed = 4000, .shape = shape, .frames = 20, .pairs = true}, 8);
}

static void games_with_some_rules_left_out_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 45,
                        .height = 38,
                        .teams = 4,
                        .actors = 24,
                        .radius = 8,
                        .rules = GAME_RULES_SOME,
                        .churn_percent = 40,
                        .edits = 2};
    game_play_series((game_plan){.seed = 4500, .shape = shape, .frames = 12, .pairs = true}, 6);
}

static void games_across_many_tiles_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 200,
                        .height = 140,
                        .teams = 2,
                        .actors = 40,
                        .radius = 20,
                        .rules = GAME_RULES_ALL};
    game_play_series((game_plan){.seed = 5000, .shape = shape, .frames = 10}, 2);
}

static void radii_past_a_hundred_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 230, .height = 45, .teams = 2, .actors = 4, .radius = 110};
    game_play_series((game_plan){.seed = 6000, .shape = shape, .frames = 4}, 2);
    shape = (game_shape){
        .width = 90, .height = 135, .teams = 2, .actors = 4, .radius = 66, .rules = GAME_RULES_ALL};
    game_play_series((game_plan){.seed = 7000, .shape = shape, .frames = 4}, 2);
}

static void grids_one_cell_wide_match_the_reference(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 150}, {150, 1}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        game_shape shape = {.width = sizes[i][0],
                            .height = sizes[i][1],
                            .teams = 2,
                            .actors = 10,
                            .radius = 12,
                            .rules = GAME_RULES_ALL};
        game_play_series(
            (game_plan){.seed = 8000 + 100 * i, .shape = shape, .frames = 12, .pairs = true}, 2);
    }
}

static void games_of_one_team_and_of_hundreds_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {
        .width = 19, .height = 13, .teams = 1, .actors = 30, .radius = 4, .rules = GAME_RULES_ALL};
    game_play_series((game_plan){.seed = 9000, .shape = shape, .frames = 12}, 1);
    shape.teams = SIGHTLINE_MAX_TEAMS;
    game_play(&(game_plan){.seed = rng_for_test(9100).state, .shape = shape, .frames = 10});
    game_play_series((game_plan){.seed = 9200, .shape = shape, .frames = 6}, 1);
}

/* Plays a game whose frames are first counted from empty, then redrawn, then counted from empty
 * again, and then counted incrementally. */
static void play_large(uint64_t seed, game_shape shape, bool pairs)
{
    shape.mostly_moving = true;
    game_plan plan = {.seed = rng_for_test(seed).state, .shape = shape, .pairs = pairs};
    plan.frames = (uint32_t)number_from_environment("SIGHTLINE_FRAMES", 4);
    assert_true(game_play(&plan).threads_used > 1);
}

static void thousands_of_movers_match_the_reference(void **state)
{
    (void)state;
    game_shape shape = {.width = 300, .height = 201, .teams = 3, .actors = 4000, .radius = 5};
    play_large(10000, shape, false);
    shape.actors = 1500;
    shape.rules = GAME_RULES_ALL;
    play_large(10001, shape, false);
}

static void a_battle_in_one_corner_matches_the_reference(void **state)
{
    (void)state;
    game_shape shape = {
        .width = 130, .height = 130, .teams = 2, .actors = 3000, .radius = 6, .crowd_side = 24};
    play_large(11000, shape, false);
    shape.actors = 200;
    play_large(11001, shape, true);
}

static void a_crowd_in_one_cell_matches_the_reference(void **state)
{
    (void)state;
    game_shape shape = {
        .width = 20, .height = 20, .teams = 2, .actors = 3000, .radius = 4, .crowd_side = 1};
    play_large(12000, shape, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(basic_games_match_the_reference),
        cmocka_unit_test(basic_games_with_the_matrix_match_the_reference),
        cmocka_unit_test(games_of_every_rule_match_the_reference),
        cmocka_unit_test(games_with_some_rules_left_out_match_the_reference),
        cmocka_unit_test(games_across_many_tiles_match_the_reference),
        cmocka_unit_test(radii_past_a_hundred_match_the_reference),
        cmocka_unit_test(grids_one_cell_wide_match_the_reference),
        cmocka_unit_test(games_of_one_team_and_of_hundreds_match_the_reference),
        cmocka_unit_test(thousands_of_movers_match_the_reference),
        cmocka_unit_test(a_battle_in_one_corner_matches_the_reference),
        cmocka_unit_test(a_crowd_in_one_cell_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
