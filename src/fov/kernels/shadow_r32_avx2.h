/* Shadows and faces past SL_NEAR_REACH and within SL_FAR_REACH, where a quadrant is three or four
 * bands: vectors of 8 rows of 32 bits. The shadows are looked up four cells at a time, for all
 * quadrants at once, and only where one of them has a blocker that matters. */
#ifndef SL_FOV_KERNELS_SHADOW_R32_AVX2_H
#define SL_FOV_KERNELS_SHADOW_R32_AVX2_H

#include "platform/simd_avx2.h"
#include "fov/kernels/shadow_r32.h"

/* With this many nibbles in the first band, enough of the others is hidden to look for it. */
enum { SL_CROWDED_BAND = 20 };

typedef struct sl_bands {
    sl_words range[SL_BANDS]; /* and on the grid */
    sl_words opaque[SL_BANDS];
    sl_words casters[SL_BANDS];
    sl_words shadow[SL_BANDS];
    sl_words seen[SL_BANDS];
} sl_bands;

/* Fills in `range` and `opaque`, and returns whether there is a blocker. */
SL_INLINE bool sl_fold_bands(sl_plane plane, const sl_window *window, size_t count,
                             sl_bands *quadrants)
{
    uint32_t east = sl_columns(0, 0, window->east);
    uint32_t west = sl_columns(0, 0, window->west);
    sl_words found = {0};
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        int32_t top = (int32_t)b * SL_LANES;
        sl_ints y = sl_lanes_counting(top);
        sl_words disc = ~sl_lanes_bits_from(sl_disc_half_widths(window->reach, y) + 1);
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            int32_t dx = q & SL_WESTWARD ? -31 : 0;
            sl_words cells = q & SL_NORTHWARD
                                 ? sl_lanes_flip(sl_plane_rows(plane, dx, 1 - SL_LANES - top))
                                 : sl_plane_rows(plane, dx, top);
            sl_words rows = (sl_words)(y <= (q & SL_NORTHWARD ? window->north : window->south));
            sl_words range = disc & rows & (q & SL_WESTWARD ? west : east);
            quadrants[q].range[b] = range;
            quadrants[q].opaque[b] = (q & SL_WESTWARD ? sl_lanes_mirror(cells) : cells) & range;
            found |= quadrants[q].opaque[b];
        }
    }
    return sl_lanes_any(found);
}

SL_INLINE uint64_t sl_bytes_set(sl_words words)
{
    return ~(uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8((__m256i)words, _mm256_setzero_si256()));
}

/* Adds the shadows that one band casts on the bands from `first` up to `end`. Returns how many
 * nibbles that took. */
SL_INLINE uint32_t sl_cast_band(const sl_band_shadows *tables, size_t band, size_t first,
                                size_t end, sl_bands *quadrants)
{
    /* For each nibble, 16 times the set of its cells. */
    sl_words sets[SL_QUADRANTS][2];
    sl_words shadows[SL_QUADRANTS][SL_BANDS];
    sl_words any = {0};
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_words casters = quadrants[q].casters[band];
        sets[q][0] = casters << 4 & 0xF0F0F0F0;
        sets[q][1] = casters & 0xF0F0F0F0;
        any |= casters;
        SL_UNROLL(4)
        for (size_t b = first; b < end; b++) {
            shadows[q][b] = quadrants[q].shadow[b];
        }
    }
    uint64_t nibbles = sl_bytes_set(any & 0x0F0F0F0F) | sl_bytes_set(any & 0xF0F0F0F0) << 32;
    uint32_t count = (uint32_t)_mm_popcnt_u64(nibbles);
    for (; nibbles != 0; nibbles &= nibbles - 1) {
        size_t nibble = _tzcnt_u64(nibbles);
        const uint32_t *of_nibble = tables->of_nibble[band][nibble][0];
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            size_t set = ((const uint8_t *)sets[q])[nibble];
            const sl_words *shadow = (const sl_words *)(of_nibble + set * (SL_FAR_SIDE / 16));
            SL_UNROLL(4)
            for (size_t b = first; b < end; b++) {
                shadows[q][b] |= shadow[b];
            }
        }
    }
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        SL_UNROLL(4)
        for (size_t b = first; b < end; b++) {
            quadrants[q].shadow[b] = shadows[q][b];
        }
    }
    return count;
}

/* A blocker hides nothing nearer than itself. So a band's casters matter only as far out as the
 * last column in which that band or a later one still has a clear cell. */
SL_INLINE void sl_drop_casters(size_t band, sl_bands *quadrants)
{
    __m256i clear[SL_QUADRANTS] = {0};
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        SL_UNROLL(4)
        for (size_t b = band; b < SL_BANDS; b++) {
            clear[q] |= (__m256i)(quadrants[q].range[b] & ~quadrants[q].shadow[b]);
        }
    }
    /* Lane q of each half becomes the union of the rows of quadrant q. */
    __m256i south =
        _mm256_unpacklo_epi32(clear[0], clear[1]) | _mm256_unpackhi_epi32(clear[0], clear[1]);
    __m256i north =
        _mm256_unpacklo_epi32(clear[2], clear[3]) | _mm256_unpackhi_epi32(clear[2], clear[3]);
    __m256i all = _mm256_unpacklo_epi64(south, north) | _mm256_unpackhi_epi64(south, north);
    sl_words columns = (sl_words)(all | _mm256_permute2x128_si256(all, all, 1));
    SL_UNROLL(5)
    for (int shift = 1; shift < 32; shift *= 2) {
        columns |= columns >> shift;
    }
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        quadrants[q].casters[band] &= columns[q];
    }
}

SL_INLINE void sl_shade_bands(sl_shadows tables, size_t count, sl_bands *quadrants)
{
    for (sl_bands *quadrant = quadrants; quadrant != quadrants + SL_QUADRANTS; quadrant++) {
        sl_words corners[SL_BANDS];
        sl_words shadow[SL_BANDS] = {{0}};
        sl_find_casters(tables.far, quadrant->opaque, count, quadrant->casters, corners);
        sl_add_masks(tables.far->of_corner, corners, count, shadow);
        SL_UNROLL(4)
        for (size_t b = 0; b < count; b++) {
            quadrant->shadow[b] = shadow[b];
        }
    }
    /* Four bands go in two parts, for want of registers. */
    uint32_t nibbles = sl_cast_band(tables.bands, 0, 0, count < SL_BANDS ? count : 2, quadrants);
    if (count == SL_BANDS) {
        sl_cast_band(tables.bands, 0, 2, count, quadrants);
    }
    SL_UNROLL(4)
    for (size_t band = 1; band < count; band++) {
        if (count == SL_BANDS && nibbles >= SL_CROWDED_BAND) {
            sl_drop_casters(band, quadrants);
        }
        sl_cast_band(tables.bands, band, band, count, quadrants);
    }
}

SL_INLINE void sl_light_bands(size_t count, sl_bands *quadrant)
{
    sl_words before = {0};
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        sl_words clear = quadrant->range[b] & ~quadrant->shadow[b];
        sl_words ground = clear & ~quadrant->opaque[b];
        sl_words light = ground | ground << 1;
        quadrant->seen[b] =
            clear | (quadrant->opaque[b] & (light | sl_lanes_shift_in(before, light)));
        before = light;
    }
}

/* One band's part of the footprint's first or second strip. `pair` is eastward, then westward. */
SL_INLINE sl_words sl_band_in_strip(const sl_bands *pair, size_t band, size_t strip, int32_t radius)
{
    sl_words east = pair[0].seen[band];
    if (strip == 1) {
        return east >> (32 - radius);
    }
    sl_words west = sl_lanes_mirror(pair[SL_WESTWARD].seen[band] >> 1);
    return west >> (32 - radius) | east << 1 << (radius - 1);
}

/* From the top down: each store's surplus is overwritten by the next, or falls in the slack. */
SL_INLINE void sl_unfold_bands(const sl_bands *quadrants, size_t count, size_t strip,
                               int32_t radius, uint32_t *words)
{
    SL_UNROLL(4)
    for (size_t b = count; b-- > 0;) {
        int32_t last = radius - (int32_t)b * SL_LANES;
        int32_t first = b + 1 < count ? last - 7 : sl_max_i32(last - 7, 0);
        sl_words rows = sl_band_in_strip(quadrants + SL_NORTHWARD, b, strip, radius);
        sl_lanes_store(words + first, sl_lanes_back_from(rows, b + 1 < count ? 7 : last - first));
    }
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        sl_lanes_store(words + radius + b * SL_LANES,
                       sl_band_in_strip(quadrants, b, strip, radius));
    }
}

/* The disc of SL_FAR_REACH ends in one cell of each axis just past the bands. */
SL_INLINE void sl_write_tips(const sl_bands *quadrants, const sl_window *window, uint32_t *words)
{
    enum { RADIUS = SL_FAR_SIDE, SIDE = 2 * RADIUS + 1 };
    const sl_bands *ahead = quadrants;
    const sl_bands *behind = quadrants + SL_NORTHWARD + SL_WESTWARD;
    uint32_t *second = words + SIDE;
    uint32_t *third = second + SIDE;
    for (size_t row = 0; row < SIDE; row += SL_LANES) {
        sl_lanes_store(third + row, (sl_words){0});
    }
    words[0] = 0;
    words[SIDE - 1] = 0;
    words[RADIUS] |= (behind->seen[0] & ~behind->opaque[0])[0] >> 31 & (window->west == RADIUS);
    third[RADIUS] = (ahead->seen[0] & ~ahead->opaque[0])[0] >> 31 & (window->east == RADIUS);
    second[0] = (behind->seen[3] & ~behind->opaque[3])[7] & (window->north == RADIUS);
    second[SIDE - 1] = (ahead->seen[3] & ~ahead->opaque[3])[7] & (window->south == RADIUS);
}

SL_INLINE void sl_look_in_bands(sl_shadows tables, sl_plane plane, const sl_window *window,
                                size_t count, uint32_t *words)
{
    sl_bands quadrants[SL_QUADRANTS];
    if (sl_fold_bands(plane, window, count, quadrants)) {
        sl_shade_bands(tables, count, quadrants);
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_light_bands(count, &quadrants[q]);
        }
    } else {
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            memcpy(quadrants[q].seen, quadrants[q].range, count * sizeof(sl_words));
        }
    }
    int32_t radius = window->radius;
    sl_unfold_bands(quadrants, count, 0, radius, words);
    sl_unfold_bands(quadrants, count, 1, radius, words + window->side);
    if (count == SL_BANDS && radius == SL_FAR_SIDE) {
        sl_write_tips(quadrants, window, words);
    }
}

SL_NOINLINE static void sl_look_far(const sl_shadows *tables, sl_plane plane,
                                    const sl_window *window, uint32_t *words)
{
    if (window->radius < (SL_BANDS - 1) * SL_LANES) {
        sl_look_in_bands(*tables, plane, window, SL_BANDS - 1, words);
    } else {
        sl_look_in_bands(*tables, plane, window, SL_BANDS, words);
    }
}

#endif
