/* The entry point of the 16-bit viewshed (viewshed_i16_avx2.h), and its faster form for long lines.
 *
 * As in viewshed.h, each sector of directions gets a straight upper and lower bound on the horizon.
 * Here there is one pair of bounds for each whole number of groups of columns. A target is compared
 * with those bounds and with the last group before it. Only if that does not decide it is its whole
 * line traced. */
#ifndef SL_FOV_KERNELS_VIEWSHED_SECTORS_AVX2_H
#define SL_FOV_KERNELS_VIEWSHED_SECTORS_AVX2_H

#include "fov/kernels/viewshed_i16_avx2.h"

/* From this many columns on, the bounds cost less than the tracing that they save. */
enum { SL_SECTORS_MIN_EXTENT = 50 };

/* A bound has this much more error than a segment. Its change across the sector and the target's
 * fraction of that change each add half a unit. A vertex that rounds onto an edge adds under 2. */
enum { SL_SECTOR_ERROR = 3 };

/* Each bound is its slope at the sector's first edge, and its change up to the other edge. A bound
 * is less than 2,000 from a real slope, so neither value overflows. */
typedef struct sl_i16_bounds {
    __m256i upper, upper_change, lower, lower_change;
} sl_i16_bounds;

/* Stores the greatest and the least change of a column's slope across one sector, whether on its
 * current segment or on the next. */
SL_INLINE void sl_i16_bound_change(const sl_i16_viewshed *viewshed, const sl_ray_target *entry,
                                   sl_i16_column *column)
{
    __m256i next_gradient =
        sl_i16_gradient(viewshed, sl_i16_heights_at(viewshed->heights, entry->next_height_offset));
    __m256i width = _mm256_set1_epi16(-SL_SECTOR_WIDTH);
    column->max_change =
        _mm256_mulhrs_epi16(_mm256_min_epi16(column->gradient, next_gradient), width);
    column->min_change =
        _mm256_mulhrs_epi16(_mm256_max_epi16(column->gradient, next_gradient), width);
}

/* Fills bounds[1] to bounds[group_count] for the sector that starts at `direction`. Entry g covers
 * the first g groups of columns. */
SL_INLINE void sl_i16_bound_sector(const sl_i16_column *column, size_t group_count,
                                   __m256i direction, sl_i16_bounds *bounds)
{
    SL_ASSERT(group_count < SL_RAY_TABLE_RADIUS / SL_COLUMN_GROUP);
    __m256i error = _mm256_set1_epi16(SL_SECTOR_ERROR);
    sl_i16x16 first = (sl_i16x16){0} + INT16_MIN;
    sl_i16x16 last = first;
    sl_i16x16 lower = first;
    sl_i16x16 min_change = {0};
    for (size_t group = 1; group <= group_count; group++) {
        SL_UNROLL(4)
        for (size_t i = 0; i < SL_COLUMN_GROUP; i++, column++) {
            __m256i slope = sl_i16_segment_slope(column, direction);
            first = sl_i16_max(first, slope);
            last = sl_i16_max(last, _mm256_add_epi16(slope, column->max_change));
            /* Any one column gives a lower bound on the horizon. The loop keeps the one that ends
             * highest. */
            __m256i end = _mm256_add_epi16(slope, column->min_change);
            min_change = (sl_i16x16)_mm256_blendv_epi8((__m256i)min_change, column->min_change,
                                                       _mm256_cmpgt_epi16(end, (__m256i)lower));
            lower = sl_i16_max(lower, end);
        }
        bounds[group] = (sl_i16_bounds){
            .upper = _mm256_add_epi16((__m256i)first, error),
            .upper_change = _mm256_sub_epi16((__m256i)last, (__m256i)first),
            .lower = _mm256_sub_epi16(_mm256_sub_epi16((__m256i)lower, (__m256i)min_change), error),
            .lower_change = (__m256i)min_change,
        };
    }
}

/* Returns the sl_i16_signs of a target, as far as the bounds and the last group decide it. */
SL_INLINE uint32_t sl_i16_test_by_bounds(const sl_i16_bounds *bounds, __m256i sector_fraction,
                                         __m256i last_group, __m256i target, __m256i error)
{
    __m256i upper =
        _mm256_add_epi16(bounds->upper, _mm256_mulhrs_epi16(bounds->upper_change, sector_fraction));
    __m256i lower =
        _mm256_add_epi16(bounds->lower, _mm256_mulhrs_epi16(bounds->lower_change, sector_fraction));
    __m256i clearance = _mm256_subs_epi16(target, _mm256_max_epi16(upper, last_group));
    __m256i depth = _mm256_subs_epi16(_mm256_max_epi16(lower, last_group), target);
    return sl_i16_signs(clearance, _mm256_subs_epi16(_mm256_max_epi16(clearance, depth), error));
}

/* Gives the same result as sl_i16_trace_directions. */
SL_NOINLINE static bool sl_i16_trace_sectors(sl_i16_viewshed *viewshed, const sl_ray_target *entry,
                                             const sl_ray_target *end, size_t extent)
{
    const sl_i16_viewshed local = *viewshed;
    const sl_i16x16 min_slope = (sl_i16x16){0} + INT16_MIN;
    sl_i16_bounds bounds[SL_RAY_TABLE_RADIUS / SL_COLUMN_GROUP];
    bounds[0] = (sl_i16_bounds){.upper = (__m256i)min_slope, .lower = (__m256i)min_slope};
    for (int32_t sector = -1; entry != end; entry++) {
        if (entry->sector != sector) {
            sector = entry->sector;
            sl_i16_bound_sector(local.columns + 1, (extent - 1) / SL_COLUMN_GROUP,
                                _mm256_set1_epi16((int16_t)(-sector * SL_SECTOR_WIDTH)), bounds);
        }
        __m256i direction = sl_i16_broadcast(&entry->direction);
        sl_i16_column *column = sl_i16_column_at(&local, entry->column_offset);
        __m256i last_group = sl_i16_group_horizon(column, direction);
        __m256i target = sl_i16_next_segment(&local, entry, column, direction);
        sl_i16_bound_change(&local, entry, column);
        uint32_t signs = sl_i16_test_by_bounds(&bounds[entry->groups_before],
                                               sl_i16_broadcast(&entry->sector_fraction),
                                               last_group, target, local.error);
        if (!sl_i16_is_undecided(signs)) {
            sl_i16_record(local.occluded, *entry, signs);
            continue;
        }
        __m256i earlier_horizon =
            sl_i16_extend_horizon(min_slope, local.columns + 1, column, direction);
        if (!sl_i16_test_target(viewshed, local.occluded, entry, earlier_horizon,
                                _mm256_max_epi16(earlier_horizon, last_group), target)) {
            return false;
        }
    }
    return true;
}

/* Fills `folded->occluded`. Returns false if the heights do not fit 16 bits, or if too many targets
 * need exact tests; the caller must then use sl_viewshed_f32. */
static inline bool sl_viewshed_i16(const sl_folded_heights *folded, const sl_ray_table *table)
{
    SL_ASSERT(folded->extent > 0 && folded->extent <= SL_RAY_TABLE_RADIUS);
    if (folded->eye_level > UINT16_MAX) {
        return false;
    }
    sl_i16_column *columns = (sl_i16_column *)folded->workspace + SL_COLUMN_GROUP;
    __m256i *heights = (__m256i *)(columns + folded->extent + 1);
    sl_i16_magnitudes magnitudes = sl_i16_gather(folded, table, heights);
    if (!sl_all_below(magnitudes.height, SL_I16_MAX_HEIGHT) ||
        !sl_all_below(magnitudes.range, SL_I16_MAX_SLOPE / 2)) {
        return false;
    }
    __m256i half_scale = sl_half_scale(magnitudes.range);
    sl_i16_viewshed viewshed = {
        .half_scale = half_scale,
        .target_height = _mm256_set1_epi16((int16_t)folded->target_height),
        .error = sl_i16_error(&magnitudes, half_scale, folded->target_height > 0),
        .columns = columns,
        .heights = heights,
        .occluded = folded->occluded.cells,
        .exact_tests_left = folded->extent * folded->extent * (folded->extent + 32) / 32 + 32,
    };
    if (!sl_i16_trace_first_direction(&viewshed, table, (size_t)folded->extent)) {
        return false;
    }
    const sl_ray_target *off_axis = table->targets + folded->extent;
    if (folded->extent < SL_SECTORS_MIN_EXTENT) {
        return sl_i16_trace_directions(&viewshed, off_axis, table->targets + table->target_count);
    }
    for (const sl_ray_target *entry = table->targets; entry != off_axis; entry++) {
        sl_i16_bound_change(&viewshed, entry, sl_i16_column_at(&viewshed, entry->column_offset));
    }
    return sl_i16_trace_sectors(&viewshed, off_axis, table->targets + table->target_count,
                                (size_t)folded->extent);
}

#endif
