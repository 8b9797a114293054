#include "matrix/sparse/kernels.h"

#include "matrix/judge.h"
#include "matrix/sparse/entry.h"

static uint32_t sift(const sl_spot_columns *spots, const sl_sieve *sieve, uint32_t begin,
                     uint32_t end, uint32_t *kept)
{
    const sl_sieve by = *sieve;
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        int32_t dx = (int32_t)(spots->cells[i] & 0xFFFF) - (int32_t)(by.cell & 0xFFFF);
        int32_t dy = (int32_t)(spots->cells[i] >> 16) - (int32_t)(by.cell >> 16);
        uint32_t near = dx * dx + dy * dy <= sl_max_i32(by.reach, spots->reaches[i]);
        uint32_t seated = spots->seats[i] - by.first_seat < by.end_seat - by.first_seat;
        uint32_t stranger = sl_who_team(spots->who[i]) != by.friends;
        kept[count] = i;
        count += near & seated & stranger;
    }
    return count;
}

static bool has_cell(const sl_footprint *footprint, uint32_t cell)
{
    return sl_footprint_has(footprint, (int32_t)(cell & 0xFFFF), (int32_t)(cell >> 16));
}

static uint32_t answer(const sl_spot_columns *spots, const sl_footprint *footprints, uint32_t owner,
                       uint32_t *items, uint32_t count)
{
    const sl_footprint own = footprints[sl_who_slot(spots->who[owner])];
    uint32_t own_cell = spots->cells[owner];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t elder = items[i];
        uint32_t bits = (uint32_t)has_cell(&footprints[sl_who_slot(spots->who[elder])], own_cell) *
                            SL_ELDER_SEES +
                        (uint32_t)has_cell(&own, spots->cells[elder]) * SL_OWNER_SEES;
        items[kept] = sl_entry(spots->seats[elder], bits);
        kept += bits != 0;
    }
    return kept;
}

static void sort(const uint32_t *values, uint32_t count, uint32_t *sorted)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i;
        for (; place > 0 && sorted[place - 1] > values[i]; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = values[i];
    }
}

static uint32_t find(const uint32_t *values, uint32_t count, uint32_t value)
{
    uint32_t index = 0;
    while (index < count && values[index] != value) {
        index++;
    }
    return index;
}

sl_pair_kernels sl_pair_kernels_for(sightline_simd simd)
{
    sl_pair_kernels kernels = {sift, answer, sort, find};
#if defined(__x86_64__)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        sl_pair_kernels_use_avx2(&kernels);
    }
#else
    (void)simd;
#endif
    return kernels;
}

/* Three digits hold any seat: at most the living, the vacant and the new, 2^22 of each. */
enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const uint32_t *from, uint32_t count, uint32_t shift, uint32_t *to)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[(from[i] >> shift) % DIGITS + 1]++;
    }
    for (uint32_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
    }
}

void sl_sort_entries(const sl_pair_kernels *kernels, uint32_t *entries, uint32_t count,
                     uint32_t *sorted)
{
    if (count <= SL_KERNEL_SORT_LIMIT) {
        kernels->sort(entries, count, sorted);
        return;
    }
    sort_by_digit(entries, count, SL_ENTRY_SHIFT, sorted);
    sort_by_digit(sorted, count, SL_ENTRY_SHIFT + DIGIT_BITS, entries);
    sort_by_digit(entries, count, SL_ENTRY_SHIFT + 2 * DIGIT_BITS, sorted);
}
