/* These tests change the affinity of their own thread, and see what the library makes of it. */
#if defined(_WIN32)
#include <windows.h>
#else
#include <sched.h>
#endif

#include <sightline/pool.h>

#include "platform/intrinsics.h"
#include "platform/processors.h"
#include "support/testing.h"

#if defined(_WIN32)

static void the_default_follows_the_affinity(void **state)
{
    (void)state;
    uint32_t count = sl_affinity_processors();
    DWORD_PTR one = (DWORD_PTR)1 << sl_current_processor() % 64;
    DWORD_PTR before = SetThreadAffinityMask(GetCurrentThread(), one);
    assert_int_equal(count, sl_count_bits(before));
    assert_int_equal(sightline_default_threads(), 1);
    assert_int_equal(SetThreadAffinityMask(GetCurrentThread(), before), one);
}

#else

static void the_default_follows_the_affinity(void **state)
{
    (void)state;
    cpu_set_t before;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    assert_int_equal(sl_affinity_processors(), CPU_COUNT(&before));
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(sightline_default_threads(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_default_follows_the_affinity)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
