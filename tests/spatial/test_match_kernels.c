/* Compares the AVX2 kernel that searches a bucket's entries with the scalar one. */
#include <stdlib.h>

#include "spatial/entries.h"
#include "support/random.h"
#include "support/testing.h"

enum { MOST_ENTRIES = SL_LIST_ENTRIES, SLOTS = 2 * SIGHTLINE_MAX_ACTORS };

/* A trial's cells lie in one square, and its reaches and slacks are in proportion to the side. */
typedef struct square {
    int32_t corner, side;
} square;

static sl_cell16 random_cell(rng *random, square area)
{
    int16_t x = (int16_t)(area.corner + rng_between(random, 0, area.side - 1));
    return (sl_cell16){x, (int16_t)(area.corner + rng_between(random, 0, area.side - 1))};
}

static int32_t random_reach(rng *random, square area)
{
    return rng_percent(random, 10) ? SIGHTLINE_REACH_NONE
                                   : rng_between(random, 0, area.side * area.side / 2);
}

static uint32_t random_flags(rng *random, uint32_t percent)
{
    uint32_t flags = 0;
    for (uint32_t flag = SL_ENTRY_NO_TEAM; flag <= SL_ENTRY_WATCHER; flag *= 2) {
        flags |= rng_percent(random, percent) ? flag : 0;
    }
    return flags;
}

static uint32_t random_traits(rng *random)
{
    uint32_t longest = rng_percent(random, 20) ? SIGHTLINE_MAX_ACTOR_SIDE : 2;
    uint32_t traits = random_flags(random, 25);
    traits |= traits & SL_ENTRY_NO_TEAM ? 0 : rng_below(random, SIGHTLINE_MAX_TEAMS);
    traits |= (1 + rng_below(random, longest)) << 16;
    return traits | (1 + rng_below(random, longest)) << 24;
}

/* The arrays end with a whole vector, whose entries past the count must not match. */
static sl_entries random_entries(rng *random, square area)
{
    uint32_t count = 1 + rng_below(random, MOST_ENTRIES);
    uint32_t room = sl_divide_up(count, SL_ENTRY_VECTOR) * SL_ENTRY_VECTOR;
    sl_entries entries = {.cells = zeroed(room, sizeof(sl_cell16)),
                          .traits = zeroed(room, sizeof(uint32_t)),
                          .reaches = zeroed(room, sizeof(int32_t)),
                          .slots = zeroed(room, sizeof(uint32_t)),
                          .count = count};
    for (uint32_t i = 0; i < room; i++) {
        entries.cells[i] = random_cell(random, area);
        entries.traits[i] = random_traits(random);
        entries.reaches[i] = random_reach(random, area);
        entries.slots[i] = rng_below(random, SLOTS);
    }
    return entries;
}

static sl_entry_filter random_filter(rng *random, square area, const sl_entries *entries)
{
    static const uint32_t orders[] = {0, 0, SL_ENTRY_ANY, SL_ENTRY_CHANGED, SL_ENTRY_WATCHER};
    sl_entry_filter filter = {.cell = random_cell(random, area)};
    for (uint32_t team = 0; team < SIGHTLINE_MAX_TEAMS; team++) {
        sl_teams_set(&filter.teams, team, rng_percent(random, 70));
    }
    filter.excluded = random_flags(random, 15);
    filter.required = rng_percent(random, 30) ? random_flags(random, 30) : 0;
    filter.ordered = orders[rng_below(random, COUNT_OF(orders))];
    filter.slot = entries->slots[rng_below(random, entries->count)];
    filter.slack = random_cell(random, (square){0, 1 + area.side / 4});
    filter.reach = random_reach(random, area);
    filter.mutual = rng_percent(random, 50);
    return filter;
}

static void the_avx2_kernel_matches_the_same_entries_as_the_scalar_one(void **state)
{
    (void)state;
    if (!sightline_simd_available(SIGHTLINE_SIMD_AVX2)) {
        skip();
    }
    static const int32_t sides[] = {4, 16, 100, SIGHTLINE_MAX_SIDE};
    sl_match_kernel *scalar = sl_match_kernel_for(SIGHTLINE_SIMD_SCALAR);
    sl_match_kernel *avx2 = sl_match_kernel_for(SIGHTLINE_SIMD_AVX2);
    rng random = rng_for_test(100);
    uint64_t matches = 0;
    for (uint32_t trial = 0; trial < 10000; trial++) {
        square area = {.side = sides[trial % COUNT_OF(sides)]};
        area.corner = rng_between(&random, 0, SIGHTLINE_MAX_SIDE - area.side);
        sl_entries entries = random_entries(&random, area);
        sl_entry_filter filter = random_filter(&random, area, &entries);
        uint32_t first = rng_below(&random, entries.count) / SL_ENTRY_VECTOR * SL_ENTRY_VECTOR;
        uint32_t held = rng_below(&random, SL_LIST_ENTRIES + 1);
        sl_entry_list expected = {.count = held};
        sl_entry_list found = {.count = held};
        assert_int_equal(avx2(&entries, first, &filter, &found),
                         scalar(&entries, first, &filter, &expected));
        assert_int_equal(found.count, expected.count);
        size_t bytes = expected.count * sizeof(uint32_t);
        assert_memory_equal(found.cells, expected.cells, bytes);
        assert_memory_equal(found.traits, expected.traits, bytes);
        assert_memory_equal(found.reaches, expected.reaches, bytes);
        assert_memory_equal(found.slots, expected.slots, bytes);
        matches += expected.count - held;
        free(entries.cells);
        free(entries.traits);
        free(entries.reaches);
        free(entries.slots);
    }
    assert_true(matches > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_avx2_kernel_matches_the_same_entries_as_the_scalar_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
