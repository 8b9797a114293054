/* Tests worlds whose allocations fail. In the random games, the game driver checks the status, that
 * the last frame is intact, and that a retry succeeds. */
#include "support/game.h"
#include "world/helpers.h"
#include "world/sample_game.h"

static const game_shape every_rule = {
    .width = 70, .height = 11, .teams = 3, .actors = 12, .radius = 4, .rules = GAME_RULES_ALL};

/* Plays the same game again and again, and fails one later allocation each time, until a game ends
 * before it reaches that allocation. */
static void fail_each_allocation_in_turn(uint64_t seed, uint32_t threads)
{
    uint64_t failed_steps = 0;
    for (uint64_t granted = 0;; granted++) {
        counting_allocator counter = {0};
        counting_allocator_refuse(&counter, granted, 1);
        game_plan plan = {.seed = seed, .shape = every_rule, .frames = 7, .pairs = true};
        plan.failing = &counter;
        plan.failing_threads = threads;
        failed_steps += game_play(&plan).failed_steps;
        assert_all_released(&counter);
        if (counter.refusals == 0) {
            break;
        }
    }
    assert_true(failed_steps > 0);
}

static void any_one_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation_in_turn(rng_for_test(1).state, 1);
}

static void any_one_allocation_may_fail_with_workers(void **state)
{
    (void)state;
    fail_each_allocation_in_turn(rng_for_test(2).state, 3);
}

static void allocations_may_fail_all_through_a_game(void **state)
{
    (void)state;
    static const uint32_t thread_counts[] = {1, 2, 3, 8, 64};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        uint32_t threads = thread_counts[i];
        counting_allocator counter = {0};
        game_plan plan = {.seed = UINT64_C(100) * threads, .shape = every_rule, .frames = 20};
        plan.shape.height = 70;
        plan.shape.actors = 30;
        plan.shape.radius = 7;
        plan.pairs = true;
        plan.failing = &counter;
        plan.failing_threads = threads;
        plan.failing_gap = 5;
        assert_true(game_play_series(plan, 6) > 0);
        assert_true(counter.refusals > 0);
        assert_all_released(&counter);
    }
}

static void a_step_fails_for_as_long_as_there_is_no_memory(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_world_options options = sample_game_options(2);
    options.allocator = counting_allocator_use(&counter);
    sample_game game;
    sample_game_start(&game, options, 1);
    sample_game_move(&game);
    counting_allocator_refuse(&counter, 0, UINT32_MAX);
    for (int i = 0; i < 3; i++) {
        assert_status(sightline_world_step(game.world), SIGHTLINE_ERROR_MEMORY);
        assert_int_equal(sightline_world_frame(game.world), 0);
        assert_no_deltas(game.world, 0);
    }
    counting_allocator_refuse(&counter, 0, 0);
    step(game.world);
    assert_int_equal(sample_game_end(&game), sample_game_hash(1, 1));
    assert_all_released(&counter);
}

static void the_budget_is_never_exceeded_and_raising_it_lets_the_step_succeed(void **state)
{
    (void)state;
    sample_game game;
    sample_game_start(&game, sample_game_options(2), 1);
    sample_game_move(&game);
    uint64_t first = memory_of(game.world).total;
    uint64_t budget = first;
    for (;; budget += 4096) {
        assert_ok(sightline_world_set_budget(game.world, budget));
        sightline_status status = sightline_world_step(game.world);
        assert_true(memory_of(game.world).total <= budget);
        if (status == SIGHTLINE_OK) {
            break;
        }
        assert_status(status, SIGHTLINE_ERROR_BUDGET);
        assert_no_deltas(game.world, 0);
    }
    assert_true(budget > first);
    assert_ok(sightline_world_set_budget(game.world, UINT64_MAX));
    assert_int_equal(sample_game_end(&game), sample_game_hash(1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_allocation_may_fail),
        cmocka_unit_test(any_one_allocation_may_fail_with_workers),
        cmocka_unit_test(allocations_may_fail_all_through_a_game),
        cmocka_unit_test(a_step_fails_for_as_long_as_there_is_no_memory),
        cmocka_unit_test(the_budget_is_never_exceeded_and_raising_it_lets_the_step_succeed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
