#include "matrix/sparse/kernels.h"

#include "matrix/judge.h"
#include "matrix/sparse/entry.h"
#include "platform/cpu_features.h"

static void sift_spot(const sl_spot_columns *all, const sl_sieve *by, const uint32_t *rows,
                      uint32_t i, sl_catch *caught)
{
    int32_t x = sl_cell_x(all->cells[i]);
    int32_t y = sl_cell_y(all->cells[i]);
    int32_t dx = x - sl_cell_x(by->cell);
    int32_t dy = y - sl_cell_y(by->cell);
    uint32_t seat = all->seats[i];
    uint32_t reached = dx * dx + dy * dy <= by->reach;
    uint32_t reaches = dx * dx + dy * dy <= all->reaches[i];
    uint32_t seated = seat - by->first_seat < by->end_seat - by->first_seat;
    uint32_t junior = by->juniors & (seat > by->end_seat);
    uint32_t hostile = sl_who_team(all->who[i]) != by->friends;
    uint32_t kept = (reached | reaches) & (seated | junior) & hostile;
    uint32_t peer = kept & reached & (all->peerages[i] == by->peerage);
    uint32_t column = (uint32_t)(x - by->left);
    uint32_t strip = by->wide ? column / 32 % 2 : 0;
    uint32_t seen = peer & rows[strip * SL_LENS_ROWS + (uint32_t)y % 8] >> (column % 32);
    caught->spots[caught->spot_count] = i;
    caught->spot_count += kept & ~peer;
    caught->entries[caught->entry_count] = sl_entry(seat, SL_OWNER_SEES | reaches * SL_ELDER_SEES);
    caught->entry_count += seen & seated;
    caught->juniors[caught->junior_count] = sl_entry(seat, SL_ELDER_SEES | reaches * SL_OWNER_SEES);
    caught->junior_count += seen & junior;
    caught->pairs += kept & seated;
    if (by->stepped != SL_NO_CELL) {
        int32_t before = sl_squared_distance(all->cells[i], by->stepped);
        uint32_t was_near = (before <= by->reach) | (before <= all->reaches[i]);
        caught->crossers[caught->crosser_count] = i;
        caught->crosser_count += (was_near ^ (reached | reaches)) & junior & hostile;
    }
}

static void sift(const sl_spot_columns *spots, const sl_sieve *sieve, const sl_run *runs,
                 uint32_t run_count, sl_catch *caught)
{
    const sl_sieve by = *sieve;
    const sl_spot_columns all = *spots;
    sl_catch own = *caught;
    for (const sl_run *run = runs; run < runs + run_count; run++) {
        for (uint32_t i = run->begin, end = run->end; i < end; i++) {
            sift_spot(&all, &by, run->rows, i, &own);
        }
    }
    *caught = own;
}

static sl_difference subtract(sl_entries fresh, sl_entries old, uint32_t *added, uint32_t *dropped)
{
    size_t i = 0;
    size_t j = 0;
    uint32_t adds = 0;
    uint32_t drops = 0;
    while (i < fresh.count && j < old.count) {
        uint32_t now = fresh.items[i];
        uint32_t was = old.items[j];
        if (SL_UNLIKELY((now ^ was) - 1 < SL_ENTRY_ANSWER)) {
            uint32_t quiet =
                (now & SL_ENTRY_ANSWER) && (was & SL_ENTRY_ANSWER) ? SL_ENTRY_QUIET : 0;
            added[adds++] = now | quiet;
            dropped[drops++] = was | quiet;
            i++;
            j++;
            continue;
        }
        added[adds] = now;
        dropped[drops] = was;
        adds += now < was;
        drops += was < now;
        i += now <= was;
        j += was <= now;
    }
    for (; i < fresh.count; i++) {
        added[adds++] = fresh.items[i];
    }
    for (; j < old.count; j++) {
        dropped[drops++] = old.items[j];
    }
    return (sl_difference){adds, drops};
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
    sl_pair_kernels kernels = {sift, subtract, sort, find};
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        sl_pair_kernels_use_avx2(&kernels);
    }
#else
    (void)simd;
#endif
    return kernels;
}

sl_difference sl_subtract_entries(const sl_pair_kernels *kernels, sl_entries fresh, sl_entries old,
                                  uint32_t *added, uint32_t *dropped)
{
    return (fresh.count > 0 && old.count > 0 ? kernels->subtract : subtract)(fresh, old, added,
                                                                             dropped);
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
