/* The vector kernels against their portable twins. */
#include "matrix/sparse/entry.h"
#include "matrix/sparse/kernels.h"
#include "support/random.h"
#include "support/testing.h"

enum { SPOTS = 300, ROOM = SPOTS + SL_KERNEL_SLACK };

static sl_pair_kernels fast_kernels(void)
{
    if (!sightline_simd_available(SIGHTLINE_SIMD_AVX2)) {
        skip();
    }
    return sl_pair_kernels_for(SIGHTLINE_SIMD_AVX2);
}

static uint32_t any_cell(rng *random, int32_t corner)
{
    int32_t x = corner + rng_between(random, 0, 24);
    return sl_pack_cell(x, corner + rng_between(random, 0, 24));
}

static void sieves_keep_the_same_spots(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    sl_pair_kernels twins[2] = {sl_pair_kernels_for(SIGHTLINE_SIMD_SCALAR), fast_kernels()};
    uint32_t cells[ROOM];
    int32_t reaches[ROOM];
    uint32_t others[3][ROOM];
    sl_spot_columns spots = {cells, reaches, others[0], others[1], others[2]};
    for (int round = 0; round < 300; round++) {
        int32_t corner = round % 2 * (SIGHTLINE_MAX_SIDE - 25);
        for (uint32_t i = 0; i < ROOM; i++) {
            cells[i] = any_cell(&random, corner);
            reaches[i] = rng_between(&random, -1, 200);
            spots.seats[i] = rng_below(&random, 1000);
            spots.peerages[i] = rng_below(&random, 2);
            spots.who[i] = rng_below(&random, 4) * 85 << 24 | i;
        }
        uint32_t rows[8];
        for (size_t i = 0; i < 8; i++) {
            rows[i] = (uint32_t)rng_next(&random);
        }
        sl_sieve sieve = {.end_seat = 900, .peerage = 1, .rows = rows};
        sieve.cell = any_cell(&random, corner);
        sieve.reach = rng_between(&random, -1, 225);
        sieve.first_seat = rng_below(&random, 500);
        sieve.friends = round % 3 ? 255 : SL_ANY_TEAM;
        sieve.left = sl_cell_x(sieve.cell) - 15;
        uint32_t begin = rng_below(&random, SPOTS);
        uint32_t results[4][ROOM];
        sl_catch caught[2] = {{results[0], results[1], 0, 0, 0}, {results[2], results[3], 0, 0, 0}};
        for (size_t i = 0; i < 2; i++) {
            twins[i].sift(&spots, &sieve, begin, SPOTS, &caught[i]);
        }
        assert_int_equal(caught[0].pairs, caught[1].pairs);
        assert_int_equal(caught[0].spot_count, caught[1].spot_count);
        assert_int_equal(caught[0].entry_count, caught[1].entry_count);
        assert_memory_equal(results[0], results[2], caught[0].spot_count * sizeof(uint32_t));
        assert_memory_equal(results[1], results[3], caught[0].entry_count * sizeof(uint32_t));
    }
}

static void entries_of_any_number_are_sorted_and_found(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    sl_pair_kernels twins[2] = {sl_pair_kernels_for(SIGHTLINE_SIMD_SCALAR), fast_kernels()};
    for (uint32_t round = 2; round < 2 * SPOTS; round++) {
        const sl_pair_kernels *kernels = &twins[round % 2];
        uint32_t count = round / 2;
        uint32_t ascending[ROOM];
        uint32_t shuffled[ROOM] = {0};
        for (uint32_t i = 0; i < count; i++) {
            ascending[i] = sl_entry(i * 50000 + rng_below(&random, 50000), i % 4);
            uint32_t other = rng_below(&random, i + 1);
            shuffled[i] = shuffled[other];
            shuffled[other] = ascending[i];
        }
        uint32_t place = rng_below(&random, count);
        assert_int_equal(kernels->find(shuffled, count, shuffled[place]), place);
        uint32_t sorted[ROOM];
        sl_sort_entries(kernels, shuffled, count, sorted);
        assert_memory_equal(sorted, ascending, count * sizeof(uint32_t));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sieves_keep_the_same_spots),
        cmocka_unit_test(entries_of_any_number_are_sorted_and_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
