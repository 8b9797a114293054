/* Tests how `sightline bench` divides a frame's time into serial work, jobs and longest jobs. */
#include <string.h>

#include "cli/bench/timeline.h"
#include "support/testing.h"

#define TIMELINE(...)                               \
    timeline_of((timeline_interval[]){__VA_ARGS__}, \
                sizeof((timeline_interval[]){__VA_ARGS__}) / sizeof(timeline_interval))

static timeline timeline_of(const timeline_interval *intervals, size_t count)
{
    timeline made = {
        .intervals = zeroed(count, sizeof *intervals), .count = count, .capacity = count};
    memcpy(made.intervals, intervals, count * sizeof *intervals);
    return made;
}

static void assert_totals_and_destroy(timeline frame, uint64_t serial, uint64_t jobs,
                                      uint64_t longest)
{
    timeline_totals totals = timeline_sum(&frame);
    assert_int_equal(totals.serial_ns, serial);
    assert_int_equal(totals.jobs_ns, jobs);
    assert_int_equal(totals.longest_jobs_ns, longest);
    timeline_destroy(&frame);
}

static void each_round_adds_its_longest_job(void **state)
{
    (void)state;
    assert_totals_and_destroy(TIMELINE({1, 0}, {10, 2}, {30, 2}, {2, 0}, {50, 2}, {20, 2}, {4, 0}),
                              7, 110, 80);
}

static void a_round_of_one_job_is_serial(void **state)
{
    (void)state;
    assert_totals_and_destroy(TIMELINE({1, 0}, {100, 1}, {2, 0}), 103, 0, 0);
}

static void batches_count_as_the_longest_or_as_an_even_share(void **state)
{
    (void)state;
    assert_totals_and_destroy(TIMELINE({10, 2}, {70, 2}, {10, 2}, {10, 2}), 0, 100, 70);
    assert_totals_and_destroy(TIMELINE({20, 2}, {30, 2}, {30, 2}, {20, 2}), 0, 100, 50);
}

static void an_interruption_in_each_repetition_does_not_count(void **state)
{
    (void)state;
    timeline recordings[] = {TIMELINE({5, 0}, {900, 2}, {20, 2}),
                             TIMELINE({6, 0}, {10, 2}, {900, 2})};
    timeline fastest = {0};
    for (size_t i = 0; i < COUNT_OF(recordings); i++) {
        timeline_keep_fastest(&fastest, &recordings[i]);
        timeline_destroy(&recordings[i]);
    }
    assert_totals_and_destroy(fastest, 5, 30, 20);
}

static void frames_that_were_cut_differently_are_not_mixed(void **state)
{
    (void)state;
    timeline fastest = TIMELINE({1, 0}, {1, 1}, {1, 0});
    timeline recording = TIMELINE({5, 0}, {10, 2}, {20, 2});
    timeline_keep_fastest(&fastest, &recording);
    timeline_destroy(&recording);
    assert_totals_and_destroy(fastest, 5, 30, 20);
}

static void a_mark_labels_the_interval_that_follows_it(void **state)
{
    (void)state;
    static const uint32_t expected[] = {0, 2, 2, 0};
    timeline recording = {0};
    for (int repetition = 0; repetition < 2; repetition++) {
        timeline_start(&recording);
        for (size_t i = 1; i < COUNT_OF(expected); i++) {
            timeline_mark(&recording, expected[i]);
        }
        assert_true(timeline_stop(&recording));
        assert_int_equal(recording.count, COUNT_OF(expected));
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            assert_int_equal(recording.intervals[i].jobs_in_round, expected[i]);
        }
    }
    timeline_destroy(&recording);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_round_adds_its_longest_job),
        cmocka_unit_test(a_round_of_one_job_is_serial),
        cmocka_unit_test(batches_count_as_the_longest_or_as_an_even_share),
        cmocka_unit_test(an_interruption_in_each_repetition_does_not_count),
        cmocka_unit_test(frames_that_were_cut_differently_are_not_mixed),
        cmocka_unit_test(a_mark_labels_the_interval_that_follows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
