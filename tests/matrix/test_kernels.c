/* Tests that the matrix's vector kernels give the same results as the scalar ones. */
#include "matrix/sparse/entry.h"
#include "matrix/sparse/kernels.h"
#include "support/random.h"
#include "support/testing.h"

enum { SPOTS = 300, ROOM = SPOTS + SL_KERNEL_SLACK, LONGEST = SL_KERNEL_SORT_LIMIT + 50 };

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

static void query_filters_keep_the_same_proxies(void **state)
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
        uint32_t rows[SL_LENS_ROWS + 9];
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            rows[i] = (uint32_t)rng_next(&random);
        }
        sl_sieve sieve = {.end_seat = 700, .juniors = round % 5 < 2, .peerage = 1};
        sieve.cell = any_cell(&random, corner);
        sieve.reach = rng_between(&random, -1, 225);
        sieve.first_seat = rng_below(&random, 500);
        sieve.friends = round % 3 ? 255 : SL_ANY_TEAM;
        sieve.stepped = round % 5 == 0 ? any_cell(&random, corner) : SL_NO_CELL;
        sieve.wide = round % 7 < 3;
        sieve.left = sl_cell_x(sieve.cell) - (sieve.wide ? 31 : 15);
        uint32_t begin = rng_below(&random, SPOTS);
        sl_run runs[2] = {{begin / 3, begin / 2, rows}, {begin, SPOTS, rows + 1}};
        uint32_t results[2][4][ROOM];
        sl_catch caught[2];
        for (size_t i = 0; i < 2; i++) {
            caught[i] = (sl_catch){.spots = results[i][0],
                                   .entries = results[i][1],
                                   .juniors = results[i][2],
                                   .crossers = results[i][3]};
            twins[i].sift(&spots, &sieve, runs, 2, &caught[i]);
        }
        assert_int_equal(caught[0].pairs, caught[1].pairs);
        assert_int_equal(caught[0].spot_count, caught[1].spot_count);
        assert_int_equal(caught[0].entry_count, caught[1].entry_count);
        assert_int_equal(caught[0].junior_count, caught[1].junior_count);
        assert_int_equal(caught[0].crosser_count, caught[1].crosser_count);
        uint32_t counts[4] = {caught[0].spot_count, caught[0].entry_count, caught[0].junior_count,
                              caught[0].crosser_count};
        for (size_t i = 0; i < 4; i++) {
            assert_memory_equal(results[0][i], results[1][i], counts[i] * sizeof(uint32_t));
        }
    }
}

/* Makes a row that has at least one entry, each below `row_count`. */
static sl_entries any_row(rng *random, uint32_t row_count, uint32_t *items)
{
    uint32_t share = rng_below(random, 9);
    uint32_t count = 0;
    for (uint32_t seat = 0; seat < row_count; seat++) {
        items[count] = sl_entry(seat, rng_below(random, 2) ? 3 : rng_below(random, 4));
        count += rng_below(random, 8) < share;
    }
    return (sl_entries){items, count > 0 ? count : 1};
}

static void rows_have_the_same_differences(void **state)
{
    (void)state;
    rng random = rng_for_test(3);
    sl_pair_kernels twins[2] = {sl_pair_kernels_for(SIGHTLINE_SIMD_SCALAR), fast_kernels()};
    for (uint32_t round = 0; round < 3000; round++) {
        uint32_t rows[2][SPOTS];
        sl_entries fresh = any_row(&random, 1 + round % 100, rows[0]);
        sl_entries old = any_row(&random, 1 + round % 100, rows[1]);
        uint32_t added[2][ROOM];
        uint32_t dropped[2][ROOM];
        sl_difference plain = twins[0].subtract(fresh, old, added[0], dropped[0]);
        sl_difference fast = twins[1].subtract(fresh, old, added[1], dropped[1]);
        assert_int_equal(plain.added, fast.added);
        assert_int_equal(plain.dropped, fast.dropped);
        assert_memory_equal(added[0], added[1], plain.added * sizeof(uint32_t));
        assert_memory_equal(dropped[0], dropped[1], plain.dropped * sizeof(uint32_t));
    }
}

static void entries_of_any_number_are_sorted_and_found(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    sl_pair_kernels twins[2] = {sl_pair_kernels_for(SIGHTLINE_SIMD_SCALAR), fast_kernels()};
    for (uint32_t round = 2; round < 2 * LONGEST; round += round < 300 || round % 2 == 0 ? 1 : 13) {
        const sl_pair_kernels *kernels = &twins[round % 2];
        uint32_t count = round / 2;
        uint32_t ascending[LONGEST];
        uint32_t shuffled[LONGEST + SL_KERNEL_SLACK] = {0};
        for (uint32_t i = 0; i < count; i++) {
            ascending[i] = sl_entry(i * 15000 + rng_below(&random, 15000), i % 4);
            uint32_t other = rng_below(&random, i + 1);
            shuffled[i] = shuffled[other];
            shuffled[other] = ascending[i];
        }
        uint32_t place = rng_below(&random, count);
        assert_int_equal(kernels->find(shuffled, count, shuffled[place]), place);
        uint32_t sorted[LONGEST + SL_KERNEL_SLACK];
        sl_sort_entries(kernels, shuffled, count, sorted);
        assert_memory_equal(sorted, ascending, count * sizeof(uint32_t));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(query_filters_keep_the_same_proxies),
        cmocka_unit_test(rows_have_the_same_differences),
        cmocka_unit_test(entries_of_any_number_are_sorted_and_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
