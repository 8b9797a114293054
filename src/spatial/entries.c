/* The scalar kernel that searches the entries of a bucket, and the choice of a kernel. */
#include "spatial/entries.h"

#include "platform/cpu_features.h"

#include <stdlib.h>

static inline int32_t squared_distance(const sl_entries *entries, uint32_t i,
                                       const sl_entry_filter *filter)
{
    uint32_t traits = entries->traits[i];
    int32_t step = (traits & SL_ENTRY_STEPPED) != 0;
    int32_t dx = abs(entries->cells[i].x - filter->cell.x) - filter->slack.x - step;
    int32_t dy = abs(entries->cells[i].y - filter->cell.y) - filter->slack.y - step;
    dx = sl_max_i32(dx - sl_entry_width(traits) / 2, 0);
    dy = sl_max_i32(dy - sl_entry_height(traits) / 2, 0);
    return dx * dx + dy * dy;
}

static inline bool matches(const sl_entries *entries, uint32_t i, const sl_entry_filter *filter)
{
    uint32_t traits = entries->traits[i];
    int32_t reach = filter->mutual ? sl_max_i32(filter->reach, entries->reaches[i]) : filter->reach;
    bool in_order = ((traits & filter->ordered) == 0) | (entries->slots[i] > filter->slot);
    bool of_team = sl_teams_has(&filter->teams, traits & 0xFF);
    bool in_reach = squared_distance(entries, i, filter) <= reach;
    bool has_required = (filter->required == 0) | ((traits & filter->required) != 0);
    return of_team & in_order & in_reach & has_required & ((traits & filter->excluded) == 0);
}

static uint32_t match(const sl_entries *entries, uint32_t first, const sl_entry_filter *filter,
                      sl_entry_list *restrict list)
{
    for (; first < entries->count && sl_entry_list_has_room(list->count);
         first += SL_ENTRY_VECTOR) {
        for (uint32_t i = first; i < sl_min_u32(entries->count, first + SL_ENTRY_VECTOR); i++) {
            list->cells[list->count] = entries->cells[i];
            list->traits[list->count] = entries->traits[i];
            list->reaches[list->count] = entries->reaches[i];
            list->slots[list->count] = entries->slots[i];
            list->count += matches(entries, i, filter);
        }
    }
    return first;
}

sl_match_kernel *sl_match_kernel_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return sl_match_avx2;
    }
#endif
    (void)simd;
    return match;
}
