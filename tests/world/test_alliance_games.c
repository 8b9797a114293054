/* Compares games of shifting alliances with the reference. Allies share their counters, and also
 * their tiles and deltas while they have explored the same cells. Other random games seldom give a
 * whole alliance the same command, so they seldom make teams begin or stop sharing those. */
#include <stdlib.h>

#include "support/game.h"
#include "support/testing.h"

static void append(game_command_list *commands, game_command command)
{
    command.actor = GAME_NO_ACTOR;
    assert_true(game_commands_append(commands, &command));
}

/* A bloc is a run of teams, from `first` up to but not including `end`. */
typedef struct bloc {
    uint32_t first, end;
} bloc;

static void command_each(game_command_list *commands, bloc teams, game_command_type type, bool on)
{
    for (uint32_t team = teams.first; team < teams.end; team++) {
        append(commands, (game_command){type, .team = {.index = team, .on = on}});
    }
}

static void share_both_ways(game_command_list *commands, uint32_t a, uint32_t b, bool on)
{
    append(commands, (game_command){GAME_ALLY, .ally = {{a, b, b}, on}});
}

/* Allies the bloc's teams with each other, and with no other team. */
static void form_alliance(game_command_list *commands, bloc allies, uint32_t teams)
{
    for (uint32_t ally = allies.first; ally < allies.end; ally++) {
        for (uint32_t other = 0; other < teams; other++) {
            share_both_ways(commands, ally, other, other >= allies.first && other < allies.end);
        }
    }
}

static void add_team_commands(game_command_list *commands, uint32_t teams, rng *random)
{
    bloc allies = {.first = rng_below(random, teams) / 3 * 3};
    allies.end = allies.first + 3 < teams ? allies.first + 3 : teams;
    uint32_t member = allies.first + rng_below(random, allies.end - allies.first);
    bloc one = {member, member + 1};
    if (rng_percent(random, 45)) {
        form_alliance(commands, allies, teams);
    } else if (rng_percent(random, 30)) {
        form_alliance(commands, one, teams);
    } else if (rng_percent(random, 25)) {
        uint32_t receiver = rng_below(random, teams);
        bool on = rng_percent(random, 50);
        append(commands, (game_command){GAME_SHARE, .team = {member, receiver, on}});
    }
    if (rng_percent(random, 55)) {
        static const game_command_type types[] = {GAME_FORGET, GAME_FORGET, GAME_FORGET,
                                                  GAME_EXPLORE_ALL, GAME_REVEAL_ALL};
        game_command_type type = types[rng_below(random, COUNT_OF(types))];
        bool on = rng_percent(random, 40);
        command_each(commands, rng_percent(random, 70) ? allies : one, type, on);
    }
}

static game_plan alliance_plan(uint64_t seed, uint32_t teams, game_rules rules)
{
    game_shape shape = {
        .width = 90, .height = 30, .teams = teams, .actors = 24, .radius = 6, .rules = rules};
    return (game_plan){
        .seed = seed, .shape = shape, .frames = 40, .add_commands = add_team_commands};
}

static void alliances_form_break_up_forget_and_explore(void **state)
{
    (void)state;
    game_play_series(alliance_plan(100, 6, GAME_RULES_BASIC), 4);
    game_play_series(alliance_plan(200, 6, GAME_RULES_ALL), 2);
    game_play_series(alliance_plan(300, 20, GAME_RULES_BASIC), 1);
}

static sightline_world *save_and_load(void *context, sightline_world *world,
                                      const sightline_world_options *options)
{
    ++*(uint32_t *)context;
    size_t size = 0;
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_BUFFER);
    uint8_t *bytes = zeroed(size, 1);
    assert_ok(sightline_world_save(world, NULL, 0, bytes, size, &size));
    sightline_world_destroy(world);
    assert_ok(sightline_world_load(bytes, size, options, &world));
    free(bytes);
    return world;
}

static void alliances_go_on_after_loads(void **state)
{
    (void)state;
    uint32_t loads = 0;
    game_plan plan = alliance_plan(400, 6, GAME_RULES_BASIC);
    plan.replace = save_and_load;
    plan.context = &loads;
    game_play_series(plan, 4);
    assert_true(loads > 20);
}

static void a_change_of_alliances_survives_a_failed_step(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    game_plan plan = alliance_plan(500, 6, GAME_RULES_BASIC);
    plan.failing = &counter;
    plan.failing_threads = 1;
    plan.failing_gap = 3;
    game_play_series(plan, 12);
    assert_true(counter.refusals > 0);
    assert_all_released(&counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alliances_form_break_up_forget_and_explore),
        cmocka_unit_test(alliances_go_on_after_loads),
        cmocka_unit_test(a_change_of_alliances_survives_a_failed_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
