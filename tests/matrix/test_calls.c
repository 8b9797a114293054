/* Tests of turning the matrix on, and of when its callbacks may run. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

typedef struct callback_log {
    sightline_world *world;
    size_t pairs;
    sightline_status query, step;
} callback_log;

static void log_callback(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)worker;
    callback_log *calls = context;
    bool visible = false;
    calls->pairs += count;
    calls->query = sightline_pair_visible(calls->world, checks->a.actor, checks->b.actor, &visible);
    calls->step = sightline_world_step(calls->world);
}

static void callbacks_end_before_begin_returns_unless_they_may_overlap(void **state)
{
    (void)state;
    for (size_t overlap = 0; overlap < 2; overlap++) {
        callback_log calls = {0};
        sightline_pair_options options = sightline_pair_defaults();
        options.line_of_sight = log_callback;
        options.context = &calls;
        options.overlap = overlap;
        calls.world = open_field(16, 1, &options);
        place_actor(calls.world, 0, 1, 1, 5);
        place_actor(calls.world, 1, 3, 1, 5);
        for (size_t frame = 0; frame < 3; frame++) {
            assert_ok(sightline_world_begin(calls.world));
            assert_int_equal(calls.pairs, frame + 1 - overlap);
            assert_ok(sightline_world_end(calls.world));
        }
        assert_status(calls.query, SIGHTLINE_ERROR_BUSY);
        assert_status(calls.step, SIGHTLINE_ERROR_BUSY);
        sightline_world_destroy(calls.world);
    }
}

static void a_matrix_turned_on_late_takes_every_actor_as_new(void **state)
{
    (void)state;
    sightline_world *world = open_field(16, 1, NULL);
    sightline_actor a = place_actor(world, 0, 1, 1, 5);
    sightline_actor b = place_actor(world, 1, 4, 5, 0);
    assert_ok(sightline_world_step(world));
    sightline_pair_options options = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &options));
    assert_false(pair_of(world, a, b).checked);
    assert_true(pair_of(world, a, a).a_sees_b);
    assert_ok(sightline_world_step(world));
    sightline_pair pair = pair_of(world, a, b);
    assert_true(pair.checked && pair.a_sees_b && !pair.b_sees_a && pair.distance == 5);
    assert_int_equal(deltas_of(world).shown_count, 1);
    sightline_world_destroy(world);
}

static void options_are_checked_and_read_back(void **state)
{
    (void)state;
    sightline_world *world = open_field(16, 1, NULL);
    sightline_pair_options options = sightline_pair_defaults();
    assert_status(sightline_pairs_set_pace(world, 2, 0), SIGHTLINE_ERROR_STATE);
    options.record_size = SIGHTLINE_MAX_PAIR_RECORD + 1;
    assert_status(sightline_pairs_enable(world, &options), SIGHTLINE_ERROR_ARGUMENT);
    options.refresh_records = log_callback;
    assert_status(sightline_pairs_enable(world, &options), SIGHTLINE_ERROR_LIMIT);
    options.record_size = 4;
    assert_ok(sightline_pairs_enable(world, &options));
    assert_status(sightline_pairs_enable(world, &options), SIGHTLINE_ERROR_STATE);
    assert_status(sightline_pairs_set_pace(world, 0, 0), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_pairs_set_callbacks(world, NULL, NULL, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_ok(sightline_pairs_set_pace(world, 7, 0));
    options = sightline_pair_defaults();
    assert_ok(sightline_pairs_get_options(world, &options));
    assert_true(options.response == 7 && options.record_size == 4);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_end_before_begin_returns_unless_they_may_overlap),
        cmocka_unit_test(a_matrix_turned_on_late_takes_every_actor_as_new),
        cmocka_unit_test(options_are_checked_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
