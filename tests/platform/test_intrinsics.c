/* These tests hold the forms of an operation for different processors equal. */
#include "platform/intrinsics.h"
#include "support/random.h"
#include "support/testing.h"

static void the_largest_wide_product_has_every_carry(void **state)
{
    (void)state;
    uint64_t high = 0;
    assert_int_equal(sl_multiply_wide_by_halves(UINT64_MAX, UINT64_MAX, &high), 1);
    assert_int_equal(high, UINT64_MAX - 1);
}

/* The reference adds one shifted copy of `a` for each bit of `b`. */
static uint64_t multiply_by_bits(uint64_t a, uint64_t b, uint64_t *high)
{
    uint64_t low = 0;
    *high = 0;
    for (uint32_t bit = 0; bit < 64; bit++) {
        if (b >> bit & 1) {
            low += a << bit;
            *high += (a >> 1 >> (63 - bit)) + (low < a << bit);
        }
    }
    return low;
}

static void both_wide_products_equal_the_reference(void **state)
{
    (void)state;
    rng random = {1};
    for (int i = 0; i < 10000; i++) {
        uint64_t a = rng_next(&random);
        uint64_t b = rng_next(&random) >> i % 64;
        uint64_t expected_high = 0;
        uint64_t expected_low = multiply_by_bits(a, b, &expected_high);
        uint64_t high = 0;
        assert_int_equal(sl_multiply_wide_by_halves(a, b, &high), expected_low);
        assert_int_equal(high, expected_high);
        assert_int_equal(sl_multiply_wide(a, b, &high), expected_low);
        assert_int_equal(high, expected_high);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_wide_product_has_every_carry),
        cmocka_unit_test(both_wide_products_equal_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
