/* Compares the test of a rectangle or a list against a footprint with the tests of its single
 * cells. */
#include <stdlib.h>

#include "footprints/cell_test.h"
#include "support/random.h"
#include "support/testing.h"

/* The footprint has so few cells that one wrong row or column changes an answer. */
static sl_footprint sparse_footprint(rng *random, uint32_t side)
{
    sl_footprint footprint = {.words = zeroed(sl_footprint_words(side), sizeof(uint32_t)),
                              .side = (uint16_t)side};
    footprint.x = (int16_t)rng_below(random, SIGHTLINE_MAX_SIDE);
    footprint.y = (int16_t)rng_below(random, 100);
    for (uint32_t left = side > 0 ? 1 + rng_below(random, 12) : 0; left > 0; left--) {
        uint32_t column = rng_below(random, side);
        footprint.words[column / 32 * side + rng_below(random, side)] |= 1U << column % 32;
    }
    return footprint;
}

static bool has_any_cell(const sl_footprint *footprint, sightline_rect cells)
{
    bool found = false;
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            found |= sl_footprint_has(footprint, x, y);
        }
    }
    return found;
}

static void a_footprint_has_a_rectangle_if_it_has_one_of_its_cells(void **state)
{
    (void)state;
    static const uint32_t sides[] = {0, 1, 3, 25, 31, 33, 63, 65, 97, 129};
    rng random = rng_for_test(100);
    uint32_t hits = 0;
    for (uint32_t trial = 0; trial < 300; trial++) {
        sl_footprint footprint = sparse_footprint(&random, sides[trial % COUNT_OF(sides)]);
        for (uint32_t i = 0; i < 200; i++) {
            int32_t longest = i % 2 == 0 ? 8 : 2 * SIGHTLINE_MAX_ACTOR_SIDE;
            int32_t width = rng_between(&random, 1, longest);
            int32_t height = rng_between(&random, 1, longest);
            int32_t margin = footprint.side / 2 + 3;
            int32_t x = footprint.x + rng_between(&random, -margin - width, margin);
            int32_t y = footprint.y + rng_between(&random, -margin - height, margin);
            sightline_rect cells = {x, y, x + width - 1, y + height - 1};
            bool expected = has_any_cell(&footprint, cells);
            assert_int_equal(sl_footprint_has_any(&footprint, cells), expected);
            hits += expected;
        }
        free(footprint.words);
    }
    assert_true(hits > 5000);
}

static void the_kernels_find_the_wanted_cells_that_a_footprint_has(void **state)
{
    (void)state;
    static const uint32_t sides[] = {0, 1, 3, 25, 33, 65, 129, 2 * SIGHTLINE_MAX_RADIUS + 1};
    rng random = rng_for_test(101);
    uint32_t hits = 0;
    for (uint32_t trial = 0; trial < 200; trial++) {
        sl_footprint footprint = sparse_footprint(&random, sides[trial % COUNT_OF(sides)]);
        for (size_t i = 0; i < sl_footprint_words(footprint.side); i++) {
            footprint.words[i] = (uint32_t)rng_next(&random);
        }
        int32_t margin = trial % 5 == 0 ? SIGHTLINE_MAX_SIDE : footprint.side / 2 + 3;
        sl_cell16 cells[64];
        uint64_t wanted = rng_next(&random) >> rng_below(&random, 64);
        uint64_t expected = 0;
        for (uint32_t i = 0; i < COUNT_OF(cells); i++) {
            cells[i].x = (int16_t)(footprint.x + rng_between(&random, -margin, margin));
            cells[i].y = (int16_t)(footprint.y + rng_between(&random, -margin, margin));
            expected |= (uint64_t)sl_footprint_has(&footprint, cells[i].x, cells[i].y) << i;
        }
        for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
            if (sightline_simd_available(simd)) {
                assert_int_equal(sl_cell_test_kernel_for(simd)(&footprint, cells, wanted),
                                 expected & wanted);
            }
        }
        hits += sl_count_bits(expected & wanted);
        free(footprint.words);
    }
    assert_true(hits > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_footprint_has_a_rectangle_if_it_has_one_of_its_cells),
        cmocka_unit_test(the_kernels_find_the_wanted_cells_that_a_footprint_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
