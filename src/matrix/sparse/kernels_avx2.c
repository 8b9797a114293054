#include "matrix/sparse/kernels.h"

#include "matrix/judge.h"
#include "matrix/sparse/entry.h"

#include <immintrin.h>

static __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

static __m256i spread(uint32_t value)
{
    return _mm256_set1_epi32((int32_t)value);
}

static uint32_t lanes_of(__m256i mask)
{
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

static __m256i lane_numbers(void)
{
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

/* The numbers of the lanes whose bits are set, moved together, in the low three bits of each. */
static __m256i set_lanes(uint32_t lanes)
{
    /* An octal digit is a lane's number, and the last digit comes first. */
    static const uint32_t digits[256] = {
        0,       0,        01,       010,      02,       020,      021,     0210,     03,
        030,     031,      0310,     032,      0320,     0321,     03210,   04,       040,
        041,     0410,     042,      0420,     0421,     04210,    043,     0430,     0431,
        04310,   0432,     04320,    04321,    043210,   05,       050,     051,      0510,
        052,     0520,     0521,     05210,    053,      0530,     0531,    05310,    0532,
        05320,   05321,    053210,   054,      0540,     0541,     05410,   0542,     05420,
        05421,   054210,   0543,     05430,    05431,    054310,   05432,   054320,   054321,
        0543210, 06,       060,      061,      0610,     062,      0620,    0621,     06210,
        063,     0630,     0631,     06310,    0632,     06320,    06321,   063210,   064,
        0640,    0641,     06410,    0642,     06420,    06421,    064210,  0643,     06430,
        06431,   064310,   06432,    064320,   064321,   0643210,  065,     0650,     0651,
        06510,   0652,     06520,    06521,    065210,   0653,     06530,   06531,    065310,
        06532,   065320,   065321,   0653210,  0654,     06540,    06541,   065410,   06542,
        065420,  065421,   0654210,  06543,    065430,   065431,   0654310, 065432,   0654320,
        0654321, 06543210, 07,       070,      071,      0710,     072,     0720,     0721,
        07210,   073,      0730,     0731,     07310,    0732,     07320,   07321,    073210,
        074,     0740,     0741,     07410,    0742,     07420,    07421,   074210,   0743,
        07430,   07431,    074310,   07432,    074320,   074321,   0743210, 075,      0750,
        0751,    07510,    0752,     07520,    07521,    075210,   0753,    07530,    07531,
        075310,  07532,    075320,   075321,   0753210,  0754,     07540,   07541,    075410,
        07542,   075420,   075421,   0754210,  07543,    075430,   075431,  0754310,  075432,
        0754320, 0754321,  07543210, 076,      0760,     0761,     07610,   0762,     07620,
        07621,   076210,   0763,     07630,    07631,    076310,   07632,   076320,   076321,
        0763210, 0764,     07640,    07641,    076410,   07642,    076420,  076421,   0764210,
        07643,   076430,   076431,   0764310,  076432,   0764320,  0764321, 07643210, 0765,
        07650,   07651,    076510,   07652,    076520,   076521,   0765210, 07653,    076530,
        076531,  0765310,  076532,   0765320,  0765321,  07653210, 07654,   076540,   076541,
        0765410, 076542,   0765420,  0765421,  07654210, 076543,   0765430, 0765431,  07654310,
        0765432, 07654320, 07654321, 076543210};
    return _mm256_srlv_epi32(spread(digits[lanes]), _mm256_setr_epi32(0, 3, 6, 9, 12, 15, 18, 21));
}

static inline uint32_t append(uint32_t *to, __m256i values, uint32_t lanes)
{
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(values, set_lanes(lanes)));
    return (uint32_t)_mm_popcnt_u32(lanes);
}

static inline __m256i are_friends(const sl_spot_columns *all, const sl_sieve *by, size_t i)
{
    return _mm256_cmpeq_epi32(_mm256_srli_epi32(load(all->who + i), 24), spread(by->friends));
}

/* What a sieve makes of eight spots, seats apart. */
typedef struct sifted {
    uint32_t near, peers, seen; /* lanes */
    __m256i short_sighted;
} sifted;

static inline sifted sift_vector(const sl_spot_columns *all, const sl_sieve *by,
                                 const __m256i *rows, bool wide, size_t i)
{
    __m256i cells = load(all->cells + i);
    __m256i offset = _mm256_sub_epi16(cells, spread(by->cell));
    __m256i squared = _mm256_madd_epi16(offset, offset);
    __m256i unreached = _mm256_cmpgt_epi32(squared, _mm256_set1_epi32(by->reach));
    __m256i short_sighted = _mm256_cmpgt_epi32(squared, load(all->reaches + i));
    __m256i out = _mm256_and_si256(unreached, short_sighted);
    if (by->friends != SL_ANY_TEAM) {
        out = _mm256_or_si256(out, are_friends(all, by, i));
    }
    __m256i alike = _mm256_cmpeq_epi32(load(all->peerages + i), spread(by->peerage));
    __m256i y = _mm256_srli_epi32(cells, 16);
    __m256i row = _mm256_permutevar8x32_epi32(rows[0], y);
    /* 31 - (x - left), which brings the cell's bit to the top. It is negative in the second strip.
     */
    __m256i rise = _mm256_sub_epi32(_mm256_set1_epi32(by->left + 31), cells);
    if (wide) {
        __m256i second = _mm256_srai_epi32(_mm256_slli_epi32(rise, 26), 31);
        row = _mm256_blendv_epi8(row, _mm256_permutevar8x32_epi32(rows[1], y), second);
    }
    rise = _mm256_and_si256(rise, spread(31));
    return (sifted){~lanes_of(out), lanes_of(_mm256_andnot_si256(unreached, alike)),
                    lanes_of(_mm256_sllv_epi32(row, rise)), short_sighted};
}

/* Inlined, so that the usual values of `juniors` and `wide` have loops of their own. */
SL_INLINE void sift_runs(const sl_spot_columns *spots, const sl_sieve *sieve, const sl_run *runs,
                         uint32_t run_count, bool juniors, bool wide, sl_catch *caught)
{
    const sl_spot_columns all = *spots;
    const sl_sieve by = *sieve;
    uint32_t *entries = caught->entries + caught->entry_count;
    uint32_t *younger = caught->juniors + caught->junior_count;
    uint32_t pairs = 0;
    for (const sl_run *run = runs; run < runs + run_count; run++) {
        __m256i rows[2] = {load(run->rows), load(run->rows + (wide ? SL_LENS_ROWS : 0))};
        for (size_t i = run->begin, end = run->end; i < end; i += 8) {
            sifted found = sift_vector(&all, &by, rows, wide, i);
            uint32_t near = _bzhi_u32(found.near, end - i < 8 ? (uint32_t)(end - i) : 8);
            __m256i seats = load(all.seats + i);
            uint32_t kept =
                near &
                lanes_of(_mm256_andnot_si256(_mm256_cmpgt_epi32(spread(by.first_seat), seats),
                                             _mm256_cmpgt_epi32(spread(by.end_seat), seats)));
            pairs += (uint32_t)_mm_popcnt_u32(kept);
            /* A true comparison is -1: adding it takes SL_ELDER_SEES away, and twice the other. */
            __m256i both =
                _mm256_or_si256(_mm256_slli_epi32(seats, SL_ENTRY_SHIFT), spread(SL_BOTH_SEE));
            __m256i as_owner = _mm256_add_epi32(both, found.short_sighted);
            entries += append(entries, as_owner, kept & found.peers & found.seen);
            if (juniors) {
                uint32_t above = near & lanes_of(_mm256_cmpgt_epi32(seats, spread(by.end_seat)));
                younger += append(younger, _mm256_add_epi32(as_owner, found.short_sighted),
                                  above & found.peers & found.seen);
                kept |= above;
            }
            if (kept & ~found.peers) {
                __m256i indices = _mm256_add_epi32(spread((uint32_t)i), lane_numbers());
                caught->spot_count +=
                    append(caught->spots + caught->spot_count, indices, kept & ~found.peers);
            }
        }
    }
    caught->entry_count = (uint32_t)(entries - caught->entries);
    caught->junior_count = (uint32_t)(younger - caught->juniors);
    caught->pairs += pairs;
}

static inline __m256i is_far(__m256i cells, uint32_t from, __m256i reaches)
{
    __m256i offset = _mm256_sub_epi16(cells, spread(from));
    return _mm256_cmpgt_epi32(_mm256_madd_epi16(offset, offset), reaches);
}

static void find_crossers(const sl_spot_columns *spots, const sl_sieve *sieve, const sl_run *runs,
                          uint32_t run_count, sl_catch *caught)
{
    const sl_spot_columns all = *spots;
    const sl_sieve by = *sieve;
    uint32_t *crossers = caught->crossers + caught->crosser_count;
    for (const sl_run *run = runs; run < runs + run_count; run++) {
        for (uint32_t i = run->begin, end = run->end; i < end; i += 8) {
            __m256i cells = load(all.cells + i);
            __m256i reaches = _mm256_max_epi32(load(all.reaches + i), _mm256_set1_epi32(by.reach));
            __m256i crosses =
                _mm256_and_si256(_mm256_xor_si256(is_far(cells, by.cell, reaches),
                                                  is_far(cells, by.stepped, reaches)),
                                 _mm256_cmpgt_epi32(load(all.seats + i), spread(by.end_seat)));
            if (by.friends != SL_ANY_TEAM) {
                crosses = _mm256_andnot_si256(are_friends(&all, &by, i), crosses);
            }
            crossers += append(crossers, _mm256_add_epi32(spread(i), lane_numbers()),
                               _bzhi_u32(lanes_of(crosses), end - i < 8 ? end - i : 8));
        }
    }
    caught->crosser_count = (uint32_t)(crossers - caught->crossers);
}

static void sift(const sl_spot_columns *spots, const sl_sieve *sieve, const sl_run *runs,
                 uint32_t run_count, sl_catch *caught)
{
    if (sieve->wide) {
        sift_runs(spots, sieve, runs, run_count, sieve->juniors, true, caught);
    } else if (sieve->juniors) {
        sift_runs(spots, sieve, runs, run_count, true, false, caught);
    } else {
        sift_runs(spots, sieve, runs, run_count, false, false, caught);
    }
    if (sieve->stepped != SL_NO_CELL) {
        find_crossers(spots, sieve, runs, run_count, caught);
    }
}

/* Eight entries of a row. */
typedef struct block {
    __m256i entries; /* those past the row's end are like no entry */
    uint32_t lanes;  /* of the others */
    uint32_t last;   /* its last seat, or more than any if no block follows */
} block;

static inline block block_at(sl_entries row, uint32_t first)
{
    uint32_t left = row.count - first;
    __m256i inside = _mm256_cmpgt_epi32(spread(left), lane_numbers());
    __m256i entries = _mm256_maskload_epi32((const int *)row.items + first, inside);
    uint32_t last = sl_entry_seat(row.items[first + (left < 8 ? left - 1 : 7)]);
    return (block){_mm256_or_si256(entries, _mm256_andnot_si256(inside, spread(INT32_MAX))),
                   lanes_of(inside), last | (0U - (left <= 8))};
}

/* For each entry, the least exclusive or with one of the others in the same half. */
static inline __m256i gaps_in_halves(__m256i entries, __m256i others)
{
    __m256i a = _mm256_xor_si256(entries, others);
    __m256i b = _mm256_xor_si256(entries, _mm256_shuffle_epi32(others, 0x39));
    __m256i c = _mm256_xor_si256(entries, _mm256_shuffle_epi32(others, 0x4E));
    __m256i d = _mm256_xor_si256(entries, _mm256_shuffle_epi32(others, 0x93));
    return _mm256_min_epu32(_mm256_min_epu32(a, b), _mm256_min_epu32(c, d));
}

/* An entry's gap is 0 once it has met itself, and within SL_ENTRY_ANSWER once it has met its seat.
 */
static inline __m256i narrow(__m256i gaps, __m256i entries, __m256i others)
{
    __m256i swapped = _mm256_permute2x128_si256(others, others, 1);
    return _mm256_min_epu32(
        gaps, _mm256_min_epu32(gaps_in_halves(entries, others), gaps_in_halves(entries, swapped)));
}

static inline uint32_t append_changes(uint32_t *to, __m256i entries, __m256i gaps, uint32_t lanes)
{
    __m256i zero = _mm256_setzero_si256();
    __m256i answers = spread(SL_ENTRY_ANSWER);
    __m256i met = _mm256_cmpeq_epi32(_mm256_andnot_si256(answers, gaps), zero);
    lanes &= ~lanes_of(_mm256_cmpeq_epi32(gaps, zero));
    if (lanes & lanes_of(met)) {
        __m256i lesser =
            _mm256_min_epu32(_mm256_and_si256(entries, answers),
                             _mm256_and_si256(_mm256_xor_si256(entries, gaps), answers));
        __m256i quiet = _mm256_and_si256(met, _mm256_cmpgt_epi32(lesser, zero));
        entries = _mm256_or_si256(entries, _mm256_and_si256(quiet, spread(SL_ENTRY_QUIET)));
    }
    return append(to, entries, lanes);
}

/* A merge of blocks: the one that ends first has met all that could match it, and is done. */
static sl_difference subtract(sl_entries fresh, sl_entries old, uint32_t *added, uint32_t *dropped)
{
    sl_difference counts = {0, 0};
    __m256i now_gaps = spread(UINT32_MAX);
    __m256i was_gaps = now_gaps;
    for (uint32_t i = 0, j = 0; i < fresh.count;) {
        block now = block_at(fresh, i);
        block was = block_at(old, j);
        uint32_t now_done = 0U - (now.last <= was.last);
        uint32_t was_done = 0U - (was.last <= now.last);
        now_gaps = narrow(now_gaps, now.entries, was.entries);
        was_gaps = narrow(was_gaps, was.entries, now.entries);
        counts.added +=
            append_changes(added + counts.added, now.entries, now_gaps, now.lanes & now_done);
        counts.dropped +=
            append_changes(dropped + counts.dropped, was.entries, was_gaps, was.lanes & was_done);
        now_gaps = _mm256_or_si256(now_gaps, spread(now_done));
        was_gaps = _mm256_or_si256(was_gaps, spread(was_done));
        i += 8 & now_done;
        j += 8 & was_done;
    }
    return counts;
}

/* The stages of a sorting network within one vector. Each orders every value with its partner, and
 * goes on to the nearer ones. */
static inline __m256i order_pairs(__m256i values)
{
    __m256i partners = _mm256_shuffle_epi32(values, 0xB1);
    return _mm256_blend_epi32(_mm256_min_epu32(values, partners),
                              _mm256_max_epu32(values, partners), 0xAA);
}

static inline __m256i order_in_fours(__m256i values, __m256i partners)
{
    return order_pairs(_mm256_blend_epi32(_mm256_min_epu32(values, partners),
                                          _mm256_max_epu32(values, partners), 0xCC));
}

static inline __m256i order_in_eights(__m256i values, __m256i partners)
{
    values = _mm256_blend_epi32(_mm256_min_epu32(values, partners),
                                _mm256_max_epu32(values, partners), 0xF0);
    return order_in_fours(values, _mm256_shuffle_epi32(values, 0x4E));
}

static inline __m256i reversed(__m256i values)
{
    return _mm256_permutevar8x32_epi32(values, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

static inline __m256i sort_vector(__m256i values)
{
    values = order_pairs(values);
    values = order_in_fours(values, _mm256_shuffle_epi32(values, 0x1B));
    return order_in_eights(values, reversed(values));
}

/* Merges each two sorted runs of `run` vectors, by Batcher's bitonic network. Vectors from `count`
 * on would be greater than all, so they are left out. */
SL_INLINE void merge_runs(__m256i *vectors, uint32_t count, uint32_t run)
{
    SL_UNROLL(8)
    for (uint32_t high = run; high < count; high++) {
        if (high & run) {
            uint32_t low = high ^ (2 * run - 1);
            __m256i turned = reversed(vectors[high]);
            vectors[high] = reversed(_mm256_max_epu32(vectors[low], turned));
            vectors[low] = _mm256_min_epu32(vectors[low], turned);
        }
    }
    SL_UNROLL(2)
    for (uint32_t gap = run / 2; gap > 0; gap /= 2) {
        SL_UNROLL(8)
        for (uint32_t high = gap; high < count; high++) {
            if (high & gap) {
                __m256i low = vectors[high - gap];
                vectors[high - gap] = _mm256_min_epu32(low, vectors[high]);
                vectors[high] = _mm256_max_epu32(low, vectors[high]);
            }
        }
    }
    SL_UNROLL(8)
    for (uint32_t i = 0; i < count; i++) {
        vectors[i] =
            order_in_eights(vectors[i], _mm256_permute2x128_si256(vectors[i], vectors[i], 1));
    }
}

/* Sorts the first 8 * `size` values, or as many as there are. It is inlined for each size, so that
 * it takes no branch and stays in registers. */
SL_INLINE void sort_block(const uint32_t *values, uint32_t count, uint32_t size, __m256i *vectors)
{
    SL_UNROLL(8)
    for (uint32_t i = 0; i < size; i++) {
        __m256i inside =
            _mm256_cmpgt_epi32(spread(count), _mm256_add_epi32(lane_numbers(), spread(8 * i)));
        __m256i own = load(values + sl_min_u32(8 * i, count));
        vectors[i] = sort_vector(_mm256_blendv_epi8(spread(UINT32_MAX), own, inside));
    }
    SL_UNROLL(3)
    for (uint32_t run = 1; run < size; run *= 2) {
        merge_runs(vectors, size, run);
    }
}

static void sort(const uint32_t *values, uint32_t count, uint32_t *sorted)
{
    __m256i vectors[SL_KERNEL_SORT_LIMIT / 8];
    for (uint32_t first = 0; first < count; first += 64) {
        uint32_t left = count - first;
        if (left <= 16) {
            sort_block(values + first, left, 2, vectors + first / 8);
        } else if (left <= 32) {
            sort_block(values + first, left, 4, vectors + first / 8);
        } else if (left <= 48) {
            sort_block(values + first, left, 6, vectors + first / 8);
        } else {
            sort_block(values + first, left, 8, vectors + first / 8);
        }
    }
    uint32_t size = (count + 7) / 8;
    for (uint32_t run = 8; run < size; run *= 2) {
        merge_runs(vectors, size, run);
    }
    for (uint32_t i = 0; i < size; i++) {
        _mm256_storeu_si256((__m256i *)sorted + i, vectors[i]);
    }
}

static uint32_t matches(const uint32_t *values, uint32_t first, uint32_t last, __m256i wanted)
{
    return lanes_of(_mm256_cmpeq_epi32(load(values + (first < last ? first : last)), wanted));
}

/* Four vectors at a time, so that most lists take no branch that could be mispredicted. */
static uint32_t find(const uint32_t *values, uint32_t count, uint32_t value)
{
    __m256i wanted = spread(value);
    uint32_t last = (count - 1) / 8 * 8;
    for (uint32_t i = 0; i < count; i += 32) {
        uint32_t lanes = matches(values, i, last, wanted) |
                         matches(values, i + 8, last, wanted) << 8 |
                         matches(values, i + 16, last, wanted) << 16 |
                         matches(values, i + 24, last, wanted) << 24;
        if (lanes != 0) {
            return i + _tzcnt_u32(lanes);
        }
    }
    return count;
}

void sl_pair_kernels_use_avx2(sl_pair_kernels *kernels)
{
    kernels->sift = sift;
    kernels->subtract = subtract;
    kernels->sort = sort;
    kernels->find = find;
}
