/* Tests that --profile writes a Chrome trace. */
#include "cli/shell.h"

#include <jansson.h>
#include <string.h>

/* Returns how many complete events of the file "p" have that name and category. */
static size_t count_events(const char *name, const char *category)
{
    json_t *trace = json_load_file("p", 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    assert_true(json_is_array(events));
    size_t count = 0;
    for (size_t i = 1; i < json_array_size(events); i++) {
        const char *texts[3];
        double start = -1;
        double duration = -1;
        int thread = 0;
        assert_int_equal(json_unpack(json_array_get(events, i), "{s:s s:s s:s s:F s:F s:i}", "name",
                                     &texts[0], "cat", &texts[1], "ph", &texts[2], "ts", &start,
                                     "dur", &duration, "tid", &thread),
                         0);
        assert_true(strcmp(texts[2], "X") == 0 && start >= 0 && duration >= 0 && thread > 0);
        count += strcmp(texts[0], name) == 0 && strcmp(texts[1], category) == 0;
    }
    json_decref(trace);
    return count;
}

static void a_run_has_the_phases_of_each_step(void **state)
{
    (void)state;
    write_text("s", "grid 20 20\nspawn 1 team=0 x=5 y=5 sight=4\nstep 7\n");
    output_of("sightline run s --profile p");
    assert_int_equal(count_events("look", "phase"), 7);
    assert_int_equal(count_events("compute footprints", "job"), 1);
    assert_fails("sightline run s --profile s", 2, "--profile");
}

static void a_benchmark_profiles_one_run(void **state)
{
    (void)state;
    output_of("sightline bench --grid 256x256 --units 4000 --frames 5 --threads 2 --profile p");
    assert_true(count_events("merge", "phase") >= 5);
    assert_true(count_events("compute footprints", "job") >
                count_events("compute footprints", "loop"));
    assert_fails("sightline bench --grid 64x64 --units 9 --threads 1,2 --profile p", 2, "one run");
    write_text("m", "type octile\nheight 1\nwidth 1\nmap\n.\n");
    assert_fails("sightline bench --map m --units 1 --profile m", 2, "would overwrite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_has_the_phases_of_each_step),
                                       cmocka_unit_test(a_benchmark_profiles_one_run)};
    return RUN_IN_SCRATCH(tests);
}
