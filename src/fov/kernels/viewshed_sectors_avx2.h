/* The pass of hills_avx2.h where lines are long, and the choice between the two.
 *
 * As in ground.h, each sector of directions gets a straight line above the horizon and one below
 * it, here for each whole number of turns. A target meets only the last turn itself, and its whole
 * line is walked only if it falls between the two. */
#ifndef SL_FOV_KERNELS_VIEWSHED_SECTORS_AVX2_H
#define SL_FOV_KERNELS_VIEWSHED_SECTORS_AVX2_H

#include "fov/kernels/viewshed_i16_avx2.h"

/* From this many columns on, the lines cost less than the walks that they save. */
enum { SL_SECTORS_EXTENT = 50 };

/* How much more a line can be off than a segment: by half a unit each for its change over a sector
 * and for the target's share of that, and by under 2 for a bend that rounds onto an edge. */
enum { SL_SECTOR_ERROR = 3 };

/* Each line is its steepness at the first edge, and its change up to the other. A line leaves the
 * ground by under 2,000, so neither overflows. */
typedef struct sl_hill_bounds {
    __m256i upper, upper_change, lower, lower_change;
} sl_hill_bounds;

/* Notes how far a column may rise and fall over one sector, on this segment or the next. */
SL_INLINE void sl_foresee(const sl_hills *hills, const sl_stop *stop, sl_hill_column *column)
{
    __m256i next = sl_hill_tilt(hills, sl_hill_pair(hills->heights, stop->next));
    __m256i width = _mm256_set1_epi16(-SL_SECTOR_WIDTH);
    column->rise = _mm256_mulhrs_epi16(_mm256_min_epi16(column->tilt, next), width);
    column->fall = _mm256_mulhrs_epi16(_mm256_max_epi16(column->tilt, next), width);
}

/* Fills in `bounds` from 1 up to `turns`, for the sector that starts in this direction. */
SL_INLINE void sl_bound_sector(const sl_hill_column *column, size_t turns, __m256i direction,
                               sl_hill_bounds *bounds)
{
    __m256i error = _mm256_set1_epi16(SL_SECTOR_ERROR);
    sl_shorts first = (sl_shorts){0} + INT16_MIN;
    sl_shorts last = first;
    sl_shorts lower = first;
    sl_shorts fall = {0};
    for (size_t turn = 1; turn <= turns; turn++) {
        SL_UNROLL(4)
        for (size_t i = 0; i < SL_COLUMN_TURN; i++, column++) {
            __m256i steepness = sl_hill_at(column, direction);
            first = sl_greater(first, steepness);
            last = sl_greater(last, _mm256_add_epi16(steepness, column->rise));
            /* Any column's line is below the horizon. This is the one that ends highest. */
            __m256i end = _mm256_add_epi16(steepness, column->fall);
            fall = (sl_shorts)_mm256_blendv_epi8((__m256i)fall, column->fall,
                                                 _mm256_cmpgt_epi16(end, (__m256i)lower));
            lower = sl_greater(lower, end);
        }
        bounds[turn] = (sl_hill_bounds){
            .upper = _mm256_add_epi16((__m256i)first, error),
            .upper_change = _mm256_sub_epi16((__m256i)last, (__m256i)first),
            .lower = _mm256_sub_epi16(_mm256_sub_epi16((__m256i)lower, (__m256i)fall), error),
            .lower_change = (__m256i)fall,
        };
    }
}

/* The signs of sl_hill_signs, as far as the lines and the last turn tell. */
SL_INLINE uint32_t sl_judge_by_bounds(const sl_hill_bounds *bounds, __m256i share,
                                      __m256i last_turn, __m256i target, __m256i error)
{
    __m256i upper =
        _mm256_add_epi16(bounds->upper, _mm256_mulhrs_epi16(bounds->upper_change, share));
    __m256i lower =
        _mm256_add_epi16(bounds->lower, _mm256_mulhrs_epi16(bounds->lower_change, share));
    __m256i clearance = _mm256_subs_epi16(target, _mm256_max_epi16(upper, last_turn));
    __m256i depth = _mm256_subs_epi16(_mm256_max_epi16(lower, last_turn), target);
    return sl_hill_signs(clearance, _mm256_subs_epi16(_mm256_max_epi16(clearance, depth), error));
}

SL_NOINLINE static bool sl_pass_sectors(sl_hills *hills, const sl_stop *stop, const sl_stop *end,
                                        size_t extent)
{
    const sl_hills fixed = *hills;
    const sl_shorts none = (sl_shorts){0} + INT16_MIN;
    sl_hill_bounds bounds[SL_TOUR_RADIUS / SL_COLUMN_TURN];
    bounds[0] = (sl_hill_bounds){.upper = (__m256i)none, .lower = (__m256i)none};
    for (int32_t sector = -1; stop != end; stop++) {
        if (stop->sector != sector) {
            sector = stop->sector;
            sl_bound_sector(fixed.columns + 1, (extent - 1) / SL_COLUMN_TURN,
                            _mm256_set1_epi16((int16_t)(-sector * SL_SECTOR_WIDTH)), bounds);
        }
        __m256i direction = sl_spread(&stop->direction);
        sl_hill_column *column = sl_hill_column_at(&fixed, stop->column);
        __m256i last_turn = sl_hill_turn(column, direction);
        __m256i target = sl_pass_hill(&fixed, stop, column, direction);
        sl_foresee(&fixed, stop, column);
        uint32_t signs = sl_judge_by_bounds(&bounds[stop->turns], sl_spread(&stop->share),
                                            last_turn, target, fixed.error);
        if (!sl_in_doubt(signs)) {
            sl_record_hill(fixed.sunk, *stop, signs);
            continue;
        }
        __m256i earlier = sl_walk_hills(none, fixed.columns + 1, column, direction);
        if (!sl_judge_hill(hills, fixed.sunk, stop, earlier, _mm256_max_epi16(earlier, last_turn),
                           target)) {
            return false;
        }
    }
    return true;
}

static inline bool sl_survey_hills(const sl_relief *relief, sl_tour tour)
{
    if (relief->eye_level > UINT16_MAX) {
        return false;
    }
    sl_hill_column *columns = (sl_hill_column *)relief->room + SL_COLUMN_TURN;
    __m256i *heights = (__m256i *)(columns + relief->extent + 1);
    sl_hill_sizes sizes = sl_gather_hills(relief, tour, heights);
    if (!sl_all_below(sizes.height, SL_HILLS_HEIGHT) ||
        !sl_all_below(sizes.range, SL_HILLS_RANGE / 2)) {
        return false;
    }
    __m256i half_scale = sl_half_scale(sizes.range);
    sl_hills hills = {
        .half_scale = half_scale,
        .target_height = _mm256_set1_epi16((int16_t)relief->target_height),
        .error = sl_hill_error(&sizes, half_scale, relief->target_height > 0),
        .columns = columns,
        .heights = heights,
        .sunk = relief->sunk.cells,
        .patience = relief->extent * relief->extent * (relief->extent + 32) / 32 + 32,
    };
    if (!sl_pass_axes(&hills, tour, (size_t)relief->extent)) {
        return false;
    }
    const sl_stop *others = tour.stops + relief->extent;
    if (relief->extent < SL_SECTORS_EXTENT) {
        return sl_pass_hills(&hills, others, tour.stops + tour.count);
    }
    for (const sl_stop *stop = tour.stops; stop != others; stop++) {
        sl_foresee(&hills, stop, sl_hill_column_at(&hills, stop->column));
    }
    return sl_pass_sectors(&hills, others, tour.stops + tour.count, (size_t)relief->extent);
}

#endif
