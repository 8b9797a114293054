/* The AVX2 kernel that searches the entries of a bucket. Each element of a vector is one entry, and
 * the two halves of an element are its x and y. */
#include "spatial/entries.h"

#include <immintrin.h>

static inline __m256i load(const void *array, uint32_t index)
{
    return _mm256_loadu_si256((const __m256i *)((const uint32_t *)array + index));
}

static inline __m256i broadcast_cell(sl_cell16 cell)
{
    return _mm256_set1_epi32((int32_t)((uint32_t)(uint16_t)cell.y << 16 | (uint16_t)cell.x));
}

/* The slack includes half of each entry's size, and one cell for an entry that has stepped. */
SL_INLINE __m256i squared_distances(__m256i cells, __m256i traits, __m256i centre, __m256i slack)
{
    const __m256i sizes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(2, -1, 3, -1, 6, -1, 7, -1, 10, -1, 11, -1, 14, -1, 15, -1));
    /* Shifting SL_ENTRY_STEPPED to the sign bit gives -1 in both halves. */
    __m256i stepped = _mm256_srai_epi32(_mm256_slli_epi32(traits, 31 - 12), 31);
    _Static_assert(SL_ENTRY_STEPPED == 1 << 12, "the shift above");
    slack = _mm256_add_epi16(_mm256_sub_epi16(slack, stepped),
                             _mm256_srli_epi16(_mm256_shuffle_epi8(traits, sizes), 1));
    __m256i gaps = _mm256_subs_epu16(_mm256_abs_epi16(_mm256_sub_epi16(cells, centre)), slack);
    return _mm256_madd_epi16(gaps, gaps);
}

/* Sets the sign bit of each entry whose team is in the set and that has no excluded flag. */
SL_INLINE __m256i accepted(__m256i traits, __m256i teams, __m256i excluded)
{
    __m256i word = _mm256_permutevar8x32_epi32(teams, _mm256_srli_epi32(traits, 5));
    __m256i member = _mm256_sllv_epi32(word, _mm256_andnot_si256(traits, _mm256_set1_epi32(31)));
    return _mm256_and_si256(
        member, _mm256_cmpeq_epi32(_mm256_and_si256(traits, excluded), _mm256_setzero_si256()));
}

/* For each mask of four bits, this has the indices of its set bits, one in each byte. */
static const uint32_t SET_BITS[16] = {0x0,    0x0,      0x1,      0x0100,    0x2,    0x0200,
                                      0x0201, 0x020100, 0x3,      0x0300,    0x0301, 0x030100,
                                      0x0302, 0x030200, 0x030201, 0x03020100};

/* Returns the permutation that moves the elements in a mask to the front. */
SL_INLINE __m256i order_for(uint32_t mask)
{
    uint64_t upper = SET_BITS[mask / 16] + 0x04040404U;
    uint64_t indices = SET_BITS[mask % 16] | upper << 8 * _mm_popcnt_u32(mask % 16);
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)indices));
}

SL_INLINE void store_in_order(void *array, uint32_t index, __m256i values, __m256i order)
{
    _mm256_storeu_si256((__m256i *)((uint32_t *)array + index),
                        _mm256_permutevar8x32_epi32(values, order));
}

/* This loop is inlined for a constant `both_ways`, which may be false only if the filter has
 * neither `mutual` nor `ordered`, and for a constant `has_required`. */
SL_INLINE uint32_t scan(const sl_entries entries, uint32_t first, const sl_entry_filter *filter,
                        sl_entry_list *list, bool both_ways, bool has_required)
{
    const __m256i teams = load(filter->teams.words, 0);
    const __m256i excluded = _mm256_set1_epi32((int32_t)filter->excluded);
    const __m256i required = _mm256_set1_epi32((int32_t)filter->required);
    const __m256i centre = broadcast_cell(filter->cell);
    const __m256i slack = broadcast_cell(filter->slack);
    const __m256i own_reach = _mm256_set1_epi32(filter->reach);
    const __m256i one_way = _mm256_set1_epi32(filter->mutual - 1);
    const __m256i ordered = _mm256_set1_epi32((int32_t)filter->ordered);
    const __m256i own_slot = _mm256_set1_epi32((int32_t)filter->slot);
    uint32_t count = list->count;
    for (; first < entries.count && sl_entry_list_has_room(count); first += SL_ENTRY_VECTOR) {
        __m256i cells = load(entries.cells, first);
        __m256i traits = load(entries.traits, first);
        __m256i reaches = load(entries.reaches, first);
        __m256i slots = load(entries.slots, first);
        __m256i distances = squared_distances(cells, traits, centre, slack);
        __m256i passed = accepted(traits, teams, excluded);
        if (has_required) {
            __m256i lacking =
                _mm256_cmpeq_epi32(_mm256_and_si256(traits, required), _mm256_setzero_si256());
            passed = _mm256_andnot_si256(lacking, passed);
        }
        __m256i reach = own_reach;
        if (both_ways) {
            reach = _mm256_max_epi32(reach, _mm256_or_si256(reaches, one_way));
            __m256i unordered =
                _mm256_cmpeq_epi32(_mm256_and_si256(traits, ordered), _mm256_setzero_si256());
            __m256i later = _mm256_cmpgt_epi32(slots, own_slot);
            passed = _mm256_and_si256(passed, _mm256_or_si256(unordered, later));
        }
        passed = _mm256_andnot_si256(_mm256_cmpgt_epi32(distances, reach), passed);
        uint32_t mask = _bzhi_u32((uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(passed)),
                                  sl_min_u32(entries.count - first, SL_ENTRY_VECTOR));
        __m256i order = order_for(mask);
        store_in_order(list->cells, count, cells, order);
        store_in_order(list->traits, count, traits, order);
        store_in_order(list->reaches, count, reaches, order);
        store_in_order(list->slots, count, slots, order);
        count += (uint32_t)_mm_popcnt_u32(mask);
    }
    list->count = count;
    return first;
}

uint32_t sl_match_avx2(const sl_entries *entries, uint32_t first, const sl_entry_filter *filter,
                       sl_entry_list *list)
{
    if (filter->required != 0) {
        return scan(*entries, first, filter, list, true, true);
    }
    return filter->mutual || filter->ordered ? scan(*entries, first, filter, list, true, false)
                                             : scan(*entries, first, filter, list, false, false);
}
