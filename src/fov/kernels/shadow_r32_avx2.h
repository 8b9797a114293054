/* Symmetric shadowcasting by table lookup, for radii from 16 to 32, in AVX2.
 *
 * A quadrant (quadrant.h) is three or four bands, and a band is one vector of 8 rows of 32 cells.
 * As in shadow_r16.h, each nibble selects the joint shadow of its four cells. There are too many
 * nibbles to look them all up, so a nibble is skipped unless it has a caster (shadow_r32.h) in at
 * least one of the four quadrants. */
#ifndef SL_FOV_KERNELS_SHADOW_R32_AVX2_H
#define SL_FOV_KERNELS_SHADOW_R32_AVX2_H

#include "fov/kernels/shadow_r32.h"
#include "platform/simd_avx2.h"
#include "terrain/map.h"

/* When this many nibbles of the first band have casters, so much of the later bands is hidden that
 * sl_cull_casters saves more than it costs. */
enum { SL_DENSE_BAND_NIBBLES = 20 };

typedef struct sl_band_quadrant {
    sl_vec_u32 in_range[SL_BANDS]; /* These cells are within the reach and inside the grid. */
    sl_vec_u32 opaque[SL_BANDS];
    sl_vec_u32 casters[SL_BANDS];
    sl_vec_u32 shadow[SL_BANDS];
    sl_vec_u32 seen[SL_BANDS];
} sl_band_quadrant;

/* Fills `in_range` and `opaque` of `count` bands in each quadrant. Returns whether there is a
 * blocker. */
SL_INLINE bool sl_fold_bands(sl_plane plane, const sl_window *window, size_t count,
                             sl_band_quadrant *quadrants)
{
    uint32_t east = sl_column_mask(0, 0, window->east);
    uint32_t west = sl_column_mask(0, 0, window->west);
    sl_vec_u32 found = {0};
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        int32_t top = (int32_t)b * SL_VEC_LENGTH;
        sl_vec_i32 y = sl_vec_iota(top);
        sl_vec_u32 disc = ~sl_vec_bits_from(sl_disc_half_widths(window->reach, y) + 1);
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            int32_t dx = q & SL_WESTWARD ? -31 : 0;
            sl_vec_u32 cells =
                q & SL_NORTHWARD ? sl_vec_reverse(sl_plane_rows(plane, dx, 1 - SL_VEC_LENGTH - top))
                                 : sl_plane_rows(plane, dx, top);
            sl_vec_u32 rows = (sl_vec_u32)(y <= (q & SL_NORTHWARD ? window->north : window->south));
            sl_vec_u32 in_range = disc & rows & (q & SL_WESTWARD ? west : east);
            quadrants[q].in_range[b] = in_range;
            quadrants[q].opaque[b] =
                (q & SL_WESTWARD ? sl_vec_reverse_bits(cells) : cells) & in_range;
            found |= quadrants[q].opaque[b];
        }
    }
    return sl_vec_any(found);
}

SL_INLINE uint64_t sl_nonzero_bytes(sl_vec_u32 words)
{
    return ~(uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8((__m256i)words, _mm256_setzero_si256()));
}

/* Adds the shadows that one band casts on the bands from `first` up to `end`. Returns how many
 * nibbles it looked up. */
SL_INLINE uint32_t sl_cast_band(const sl_r32_nibbles *tables, size_t band, size_t first, size_t end,
                                sl_band_quadrant *quadrants)
{
    SL_ASSERT(band <= first && end <= SL_BANDS);
    /* Each byte is 16 times the set of one nibble's casters. */
    sl_vec_u32 sets[SL_QUADRANTS][2];
    sl_vec_u32 shadows[SL_QUADRANTS][SL_BANDS];
    sl_vec_u32 any = {0};
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_vec_u32 casters = quadrants[q].casters[band];
        sets[q][0] = casters << 4 & 0xF0F0F0F0;
        sets[q][1] = casters & 0xF0F0F0F0;
        any |= casters;
        SL_UNROLL(4)
        for (size_t b = first; b < end; b++) {
            shadows[q][b] = quadrants[q].shadow[b];
        }
    }
    uint64_t nibbles = sl_nonzero_bytes(any & 0x0F0F0F0F) | sl_nonzero_bytes(any & 0xF0F0F0F0)
                                                                << 32;
    uint32_t count = (uint32_t)_mm_popcnt_u64(nibbles);
    for (; nibbles != 0; nibbles &= nibbles - 1) {
        size_t nibble = _tzcnt_u64(nibbles);
        const uint32_t *of_nibble = tables->of_nibble[band][nibble][0];
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            size_t set = ((const uint8_t *)sets[q])[nibble];
            const sl_vec_u32 *shadow = (const sl_vec_u32 *)(of_nibble + set * (SL_R32_SIDE / 16));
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

/* A blocker hides nothing in the columns before its own. So this drops a band's casters beyond the
 * last column in which that band, or a later one, still has a clear cell. */
SL_INLINE void sl_cull_casters(size_t band, sl_band_quadrant *quadrants)
{
    __m256i clear[SL_QUADRANTS] = {0};
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        SL_UNROLL(4)
        for (size_t b = band; b < SL_BANDS; b++) {
            clear[q] |= (__m256i)(quadrants[q].in_range[b] & ~quadrants[q].shadow[b]);
        }
    }
    /* Element q of each half becomes the union of the rows of quadrant q. */
    __m256i south =
        _mm256_unpacklo_epi32(clear[0], clear[1]) | _mm256_unpackhi_epi32(clear[0], clear[1]);
    __m256i north =
        _mm256_unpacklo_epi32(clear[2], clear[3]) | _mm256_unpackhi_epi32(clear[2], clear[3]);
    __m256i all = _mm256_unpacklo_epi64(south, north) | _mm256_unpackhi_epi64(south, north);
    sl_vec_u32 columns = (sl_vec_u32)(all | _mm256_permute2x128_si256(all, all, 1));
    SL_UNROLL(5)
    for (int shift = 1; shift < 32; shift *= 2) {
        columns |= columns >> shift;
    }
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        quadrants[q].casters[band] &= columns[q];
    }
}

SL_INLINE void sl_cast_all_bands(sl_fov_tables tables, size_t count, sl_band_quadrant *quadrants)
{
    for (sl_band_quadrant *quadrant = quadrants; quadrant != quadrants + SL_QUADRANTS; quadrant++) {
        sl_vec_u32 corners[SL_BANDS];
        sl_vec_u32 shadow[SL_BANDS] = {{0}};
        sl_r32_find_casters(tables.r32_masks, quadrant->opaque, count, quadrant->casters, corners);
        sl_r32_add_masks(tables.r32_masks->of_corner, corners, count, shadow);
        SL_UNROLL(4)
        for (size_t b = 0; b < count; b++) {
            quadrant->shadow[b] = shadow[b];
        }
    }
    /* The first band casts on four bands in two passes, because their shadows do not all fit in
     * registers. */
    uint32_t nibbles =
        sl_cast_band(tables.r32_nibbles, 0, 0, count < SL_BANDS ? count : 2, quadrants);
    if (count == SL_BANDS) {
        sl_cast_band(tables.r32_nibbles, 0, 2, count, quadrants);
    }
    SL_UNROLL(4)
    for (size_t band = 1; band < count; band++) {
        if (count == SL_BANDS && nibbles >= SL_DENSE_BAND_NIBBLES) {
            sl_cull_casters(band, quadrants);
        }
        sl_cast_band(tables.r32_nibbles, band, band, count, quadrants);
    }
}

/* Fills `seen` with the clear cells and the lit wall faces. */
SL_INLINE void sl_light_band_faces(size_t count, sl_band_quadrant *quadrant)
{
    sl_vec_u32 previous_light = {0};
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        sl_vec_u32 clear = quadrant->in_range[b] & ~quadrant->shadow[b];
        sl_vec_u32 seen_floor = clear & ~quadrant->opaque[b];
        sl_vec_u32 light = seen_floor | seen_floor << 1;
        quadrant->seen[b] =
            clear | (quadrant->opaque[b] & (light | sl_vec_shift_in(previous_light, light)));
        previous_light = light;
    }
}

/* Returns one band's rows in strip 0 or 1 of the footprint. `pair` is an eastward quadrant and the
 * westward one after it. */
SL_INLINE sl_vec_u32 sl_band_in_strip(const sl_band_quadrant *pair, size_t band, size_t strip,
                                      int32_t radius)
{
    sl_vec_u32 east = pair[0].seen[band];
    if (strip == 1) {
        return east >> (32 - radius);
    }
    sl_vec_u32 west = sl_vec_reverse_bits(pair[SL_WESTWARD].seen[band] >> 1);
    return west >> (32 - radius) | east << 1 << (radius - 1);
}

/* Writes one strip from north to south. What a store writes past its last row is overwritten by the
 * next store, or falls in the padding. */
SL_INLINE void sl_unfold_bands(const sl_band_quadrant *quadrants, size_t count, size_t strip,
                               int32_t radius, uint32_t *words)
{
    SL_UNROLL(4)
    for (size_t b = count; b-- > 0;) {
        int32_t last = radius - (int32_t)b * SL_VEC_LENGTH;
        int32_t first = b + 1 < count ? last - 7 : sl_max_i32(last - 7, 0);
        sl_vec_u32 rows = sl_band_in_strip(quadrants + SL_NORTHWARD, b, strip, radius);
        sl_vec_store(words + first, sl_vec_reverse_from(rows, b + 1 < count ? 7 : last - first));
    }
    SL_UNROLL(4)
    for (size_t b = 0; b < count; b++) {
        sl_vec_store(words + radius + b * SL_VEC_LENGTH,
                     sl_band_in_strip(quadrants, b, strip, radius));
    }
}

/* At radius 32, each axis has one cell past the bands. It is seen if it is inside the grid, and the
 * cell before it is seen and is no blocker. */
SL_INLINE void sl_write_axis_ends(const sl_band_quadrant *quadrants, const sl_window *window,
                                  uint32_t *words)
{
    enum { RADIUS = SL_R32_SIDE, SIDE = 2 * RADIUS + 1 };
    const sl_band_quadrant *south_east = quadrants;
    const sl_band_quadrant *north_west = quadrants + SL_NORTHWARD + SL_WESTWARD;
    uint32_t *second_strip = words + SIDE;
    uint32_t *third_strip = second_strip + SIDE;
    for (size_t row = 0; row < SIDE; row += SL_VEC_LENGTH) {
        sl_vec_store(third_strip + row, (sl_vec_u32){0});
    }
    words[0] = 0;
    words[SIDE - 1] = 0;
    words[RADIUS] |=
        (north_west->seen[0] & ~north_west->opaque[0])[0] >> 31 & (window->west == RADIUS);
    third_strip[RADIUS] =
        (south_east->seen[0] & ~south_east->opaque[0])[0] >> 31 & (window->east == RADIUS);
    second_strip[0] = (north_west->seen[3] & ~north_west->opaque[3])[7] & (window->north == RADIUS);
    second_strip[SIDE - 1] =
        (south_east->seen[3] & ~south_east->opaque[3])[7] & (window->south == RADIUS);
}

SL_INLINE void sl_shadowcast_bands(sl_fov_tables tables, sl_plane plane, const sl_window *window,
                                   size_t count, uint32_t *words)
{
    sl_band_quadrant quadrants[SL_QUADRANTS];
    if (sl_fold_bands(plane, window, count, quadrants)) {
        sl_cast_all_bands(tables, count, quadrants);
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_light_band_faces(count, &quadrants[q]);
        }
    } else {
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            memcpy(quadrants[q].seen, quadrants[q].in_range, count * sizeof(sl_vec_u32));
        }
    }
    int32_t radius = window->radius;
    sl_unfold_bands(quadrants, count, 0, radius, words);
    sl_unfold_bands(quadrants, count, 1, radius, words + window->side);
    if (count == SL_BANDS && radius == SL_R32_SIDE) {
        sl_write_axis_ends(quadrants, window, words);
    }
}

/* Writes the footprint, clipped to the disc and the grid. `plane` holds the blockers. */
SL_NOINLINE static void sl_shadowcast_r32_avx2(const sl_fov_tables *tables, sl_plane plane,
                                               const sl_window *window, uint32_t *words)
{
    SL_ASSERT(window->reach > SL_R16_REACH && window->reach <= SL_R32_REACH);
    SL_ASSERT(tables->r32_masks != NULL && tables->r32_nibbles != NULL);
    if (window->radius < (SL_BANDS - 1) * SL_VEC_LENGTH) {
        sl_shadowcast_bands(*tables, plane, window, SL_BANDS - 1, words);
    } else {
        sl_shadowcast_bands(*tables, plane, window, SL_BANDS, words);
    }
}

#endif
