#include "matrix/sparse/kernels.h"

#include "matrix/judge.h"
#include "matrix/sparse/entry.h"

static void sift(const sl_spot_columns *spots, const sl_sieve *sieve, uint32_t begin, uint32_t end,
                 sl_catch *caught)
{
    const sl_sieve by = *sieve;
    const sl_spot_columns all = *spots;
    sl_catch own = *caught;
    for (uint32_t i = begin; i < end; i++) {
        int32_t x = sl_cell_x(all.cells[i]);
        int32_t y = sl_cell_y(all.cells[i]);
        int32_t dx = x - sl_cell_x(by.cell);
        int32_t dy = y - sl_cell_y(by.cell);
        uint32_t reached = dx * dx + dy * dy <= by.reach;
        uint32_t reaches = dx * dx + dy * dy <= all.reaches[i];
        uint32_t seated = all.seats[i] - by.first_seat < by.end_seat - by.first_seat;
        uint32_t kept = (reached | reaches) & seated & (sl_who_team(all.who[i]) != by.friends);
        uint32_t peer = kept & reached & (all.peerages[i] == by.peerage);
        own.spots[own.spot_count] = i;
        own.spot_count += kept & ~peer;
        own.entries[own.entry_count] =
            sl_entry(all.seats[i], SL_OWNER_SEES | reaches * SL_ELDER_SEES);
        own.entry_count += peer & by.rows[y % 8] >> ((uint32_t)(x - by.left) % 32);
        own.pairs += kept;
    }
    *caught = own;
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
    sl_pair_kernels kernels = {sift, sort, find};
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
