#include "support/testing.h"

static void each_status_has_a_text_of_its_own(void **state)
{
    (void)state;
    for (int status = SIGHTLINE_OK; status <= SIGHTLINE_ERROR_DIVERGED; status++) {
        const char *text = sightline_status_text((sightline_status)status);
        assert_string_not_equal(text, sightline_status_text((sightline_status)1000));
        for (int other = SIGHTLINE_OK; other < status; other++) {
            assert_string_not_equal(text, sightline_status_text((sightline_status)other));
        }
    }
}

static void the_library_is_of_the_headers_version(void **state)
{
    (void)state;
    assert_string_equal(sightline_version(), SIGHTLINE_VERSION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_status_has_a_text_of_its_own),
        cmocka_unit_test(the_library_is_of_the_headers_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
