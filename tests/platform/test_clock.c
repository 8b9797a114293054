/* The pool's back-off and the tests' timeouts both rely on short sleeps that do take time. */
#include "platform/clock.h"
#include "support/testing.h"

static void a_sleep_of_under_a_millisecond_takes_time(void **state)
{
    (void)state;
    enum { SLEEPS = 40, SLEEP_NS = 500000 };
    uint64_t start = sl_now_ns();
    for (int i = 0; i < SLEEPS; i++) {
        sl_sleep_ns(SLEEP_NS);
    }
    /* Windows may end a sleep up to one tick of its timer early, so half of the time will do. */
    assert_true(sl_now_ns() - start >= (uint64_t)SLEEPS * SLEEP_NS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sleep_of_under_a_millisecond_takes_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
