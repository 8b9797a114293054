/* A game's callbacks run on the workers, so those need a stack that a raycast can use. */
#include "platform/thread.h"
#include "support/testing.h"

enum { USED_BYTES = 768 * 1024, PAGE_BYTES = 4096 };

/* The writes go down the stack page by page, so that they cannot skip its guard page. */
static void *use_stack(void *context)
{
    volatile char bytes[USED_BYTES];
    size_t *pages = context;
    for (size_t end = USED_BYTES; end > 0; end -= PAGE_BYTES) {
        bytes[end - 1] = 1;
        *pages += (size_t)bytes[end - 1];
    }
    return NULL;
}

static void a_thread_can_use_most_of_a_mebibyte_of_stack(void **state)
{
    (void)state;
    sl_thread thread;
    size_t pages = 0;
    assert_true(sl_thread_start(&thread, "deep", use_stack, &pages));
    sl_thread_join(thread);
    assert_int_equal(pages, USED_BYTES / PAGE_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_can_use_most_of_a_mebibyte_of_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
