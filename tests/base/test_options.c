#include "base/options.h"
#include "support/testing.h"

/* One struct as three releases would declare it. The library under test is the middle one. */
typedef struct older {
    uint32_t struct_size, first;
} older;

typedef struct present {
    uint32_t struct_size, first, second;
} present;

typedef struct newer {
    uint32_t struct_size, first, second, third;
} newer;

static sightline_status read_into(present *options, const void *given)
{
    *options = (present){sizeof *options, 10, 20};
    return sl_options_read(options, sizeof *options, sizeof(older), given);
}

static void an_older_struct_gets_the_defaults_of_newer_fields(void **state)
{
    (void)state;
    present options;
    assert_int_equal(read_into(&options, &(older){sizeof(older), 1}), SIGHTLINE_OK);
    assert_int_equal(options.first, 1);
    assert_int_equal(options.second, 20);
}

static void a_newer_struct_is_read_unless_it_uses_an_unknown_field(void **state)
{
    (void)state;
    present options;
    assert_int_equal(read_into(&options, &(newer){sizeof(newer), 1, 2, 0}), SIGHTLINE_OK);
    assert_int_equal(options.second, 2);
    assert_int_equal(read_into(&options, &(newer){sizeof(newer), 1, 2, 3}),
                     SIGHTLINE_ERROR_VERSION);
}

static void a_struct_that_was_never_initialised_is_refused(void **state)
{
    (void)state;
    present options;
    assert_int_equal(read_into(&options, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_int_equal(read_into(&options, &(present){0, 1, 2}), SIGHTLINE_ERROR_ARGUMENT);
    assert_int_equal(read_into(&options, &(present){0xCDCDCDCD, 1, 2}), SIGHTLINE_ERROR_ARGUMENT);
}

static void writing_fills_exactly_the_size_that_the_caller_has(void **state)
{
    (void)state;
    const present options = {sizeof options, 10, 20};
    newer given = {7, 7, 7, 7};
    sl_options_write(&given, sizeof(older), &options, sizeof options);
    assert_memory_equal(&given, (&(newer){sizeof(older), 10, 7, 7}), sizeof given);
    sl_options_write(&given, sizeof given, &options, sizeof options);
    assert_memory_equal(&given, (&(newer){sizeof given, 10, 20, 0}), sizeof given);
    sl_options_write(&given, 2, &options, sizeof options);
    assert_int_equal(given.struct_size, sizeof given);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_struct_gets_the_defaults_of_newer_fields),
        cmocka_unit_test(a_newer_struct_is_read_unless_it_uses_an_unknown_field),
        cmocka_unit_test(a_struct_that_was_never_initialised_is_refused),
        cmocka_unit_test(writing_fills_exactly_the_size_that_the_caller_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
