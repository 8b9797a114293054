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

/* The numbers of the lanes whose bits are set, moved together. */
static __m256i set_lanes(uint32_t lanes)
{
    static const uint32_t halves[16] = {0x0,   0x0,     0x1,     0x100,    0x2,   0x200,
                                        0x201, 0x20100, 0x3,     0x300,    0x301, 0x30100,
                                        0x302, 0x30200, 0x30201, 0x3020100};
    uint64_t upper = halves[lanes >> 4] + 0x04040404U;
    uint64_t bytes = halves[lanes & 15] | upper << (8 * _mm_popcnt_u32(lanes & 15));
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)bytes));
}

static uint32_t append(uint32_t *to, __m256i values, uint32_t lanes)
{
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(values, set_lanes(lanes)));
    return (uint32_t)_mm_popcnt_u32(lanes);
}

static void sift(const sl_spot_columns *spots, const sl_sieve *sieve, uint32_t begin, uint32_t end,
                 sl_catch *caught)
{
    const sl_spot_columns all = *spots;
    __m256i cell = spread(sieve->cell);
    __m256i reach = _mm256_set1_epi32(sieve->reach);
    __m256i first_seat = spread(sieve->first_seat);
    __m256i end_seat = spread(sieve->end_seat);
    __m256i friends = spread(sieve->friends);
    __m256i peerage = spread(sieve->peerage);
    __m256i left = _mm256_set1_epi32(sieve->left);
    __m256i rows = load(sieve->rows);
    uint32_t *entries = caught->entries + caught->entry_count;
    uint32_t pairs = 0;
    for (size_t i = begin; i < end; i += 8) {
        __m256i cells = load(all.cells + i);
        __m256i seats = load(all.seats + i);
        __m256i offset = _mm256_sub_epi16(cells, cell);
        __m256i squared = _mm256_madd_epi16(offset, offset);
        __m256i unreached = _mm256_cmpgt_epi32(squared, reach);
        __m256i short_sighted = _mm256_cmpgt_epi32(squared, load(all.reaches + i));
        __m256i friendly = _mm256_cmpeq_epi32(_mm256_srli_epi32(load(all.who + i), 24), friends);
        __m256i out =
            _mm256_or_si256(_mm256_and_si256(unreached, short_sighted),
                            _mm256_or_si256(friendly, _mm256_cmpgt_epi32(first_seat, seats)));
        uint32_t kept = lanes_of(_mm256_andnot_si256(out, _mm256_cmpgt_epi32(end_seat, seats)));
        kept = _bzhi_u32(kept, end - i < 8 ? (uint32_t)(end - i) : 8);
        uint32_t peers =
            kept & lanes_of(_mm256_andnot_si256(
                       unreached, _mm256_cmpeq_epi32(load(all.peerages + i), peerage)));
        __m256i row = _mm256_permutevar8x32_epi32(rows, _mm256_srli_epi32(cells, 16));
        __m256i column = _mm256_and_si256(_mm256_sub_epi32(cells, left), spread(31));
        uint32_t seen = lanes_of(_mm256_slli_epi32(_mm256_srlv_epi32(row, column), 31));
        /* A true comparison is -1, which takes SL_ELDER_SEES away. */
        __m256i answers = _mm256_add_epi32(spread(SL_BOTH_SEE), short_sighted);
        entries +=
            append(entries, _mm256_or_si256(_mm256_slli_epi32(seats, SL_ENTRY_SHIFT), answers),
                   peers & seen);
        pairs += (uint32_t)_mm_popcnt_u32(kept);
        if (kept != peers) {
            __m256i indices =
                _mm256_add_epi32(spread((uint32_t)i), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            caught->spot_count +=
                append(caught->spots + caught->spot_count, indices, kept & ~peers);
        }
    }
    caught->entry_count = (uint32_t)(entries - caught->entries);
    caught->pairs += pairs;
}

/* A value's place is the number of smaller ones. For short lists that beats any branching. */
static void sort(const uint32_t *values, uint32_t count, uint32_t *sorted)
{
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t left = count - first < 32 ? count - first : 32;
        __m256i a = load(values + first);
        __m256i b = load(values + first + (left > 8 ? 8 : 0));
        __m256i c = load(values + first + (left > 16 ? 16 : 0));
        __m256i d = load(values + first + (left > 24 ? 24 : 0));
        __m256i below_a = _mm256_setzero_si256();
        __m256i below_b = below_a;
        __m256i below_c = below_a;
        __m256i below_d = below_a;
        for (uint32_t i = 0; i < count; i++) {
            __m256i other = spread(values[i]);
            below_a = _mm256_sub_epi32(below_a, _mm256_cmpgt_epi32(a, other));
            below_b = _mm256_sub_epi32(below_b, _mm256_cmpgt_epi32(b, other));
            below_c = _mm256_sub_epi32(below_c, _mm256_cmpgt_epi32(c, other));
            below_d = _mm256_sub_epi32(below_d, _mm256_cmpgt_epi32(d, other));
        }
        uint32_t places[32];
        _mm256_storeu_si256((__m256i *)places, below_a);
        _mm256_storeu_si256((__m256i *)(places + 8), below_b);
        _mm256_storeu_si256((__m256i *)(places + 16), below_c);
        _mm256_storeu_si256((__m256i *)(places + 24), below_d);
        for (uint32_t i = 0; i < left; i++) {
            sorted[places[i]] = values[first + i];
        }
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
    kernels->sort = sort;
    kernels->find = find;
}
