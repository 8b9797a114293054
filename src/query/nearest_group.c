/* Gathers candidates a list at a time, and offers each asker the few that may be its nearest. */
#include "query/nearest_group.h"

#include "query/candidates.h"
#include "query/nearest.h"

/* The group searches no farther than LONGEST_RANGE cells. That keeps the coordinates in range.
 * Where an asker's range is longer, the group searches PROBE_RANGE cells for it. */
enum { LONGEST_RANGE = 40, PROBE_RANGE = 16 };

_Static_assert((SL_BUCKET_SIDE + 2 + LONGEST_RANGE + SIGHTLINE_MAX_ACTOR_SIDE / 2 + 4 +
                SL_BUCKET_SIDE) *
                       SL_UNITS_PER_CELL <
                   SL_MAX_UNITS,
               "coordinates are in range");

/* With a cell size outside these limits, converting to fixed point could overflow. */
static const double LEAST_CELL_SIZE = 1e-100, GREATEST_CELL_SIZE = 1e100;

typedef struct group_search {
    sl_candidates candidates;
    /* These are the candidates' entries in the spatial index. */
    sl_cell16 cells[SL_MAX_CANDIDATES];
    uint32_t traits[SL_MAX_CANDIDATES], slots[SL_MAX_CANDIDATES];
    /* Each asker is at this point, and has no target farther than this many units. */
    sl_cell16 points[SL_MAX_GROUP];
    int32_t limits[SL_MAX_GROUP];

    const sl_target_query *targets;
    sl_candidate_kernels kernels;
    sl_target_search *searches;
    size_t count;
    uint32_t team;
    uint64_t teams; /* This is the filter's set of teams, folded. */
    sl_entry_filter filter;
    sightline_point origin; /* Coordinates count from this point in the world. */
    double scale;           /* A world unit has this many units. */
} group_search;

static inline sl_cell16 to_units(const group_search *group, sightline_point point)
{
    return (sl_cell16){(int16_t)((point.x - group->origin.x) * group->scale),
                       (int16_t)((point.y - group->origin.y) * group->scale)};
}

/* Returns the squared distance, as it may be measured, up to which the asker can still use a
 * target. */
static inline int32_t squared_limit(const group_search *group, size_t asker)
{
    double bound = group->searches[asker].bound * group->scale;
    int32_t limit = (bound < group->limits[asker] ? (int32_t)bound : group->limits[asker]) + 1 +
                    SL_DISTANCE_ERROR;
    return limit * limit;
}

/* Offers the asker the candidates whose squared distance is above `above` and at most `limit`. */
SL_INLINE void offer_between(group_search *group, size_t asker, int32_t above, int32_t limit)
{
    const sl_candidates *candidates = &group->candidates;
    sl_target_search *search = &group->searches[asker];
    for (uint32_t first = 0; first < candidates->count; first += 64) {
        for (uint64_t rest = group->kernels.within(candidates, first, limit); rest != 0;
             rest &= rest - 1) {
            uint32_t i = first + sl_lowest_bit(rest);
            if (candidates->distances[i] > above && candidates->distances[i] <= limit &&
                sl_eyes_allow(group->targets, group->team, search->slot, group->cells[i],
                              group->traits[i], group->slots[i])) {
                sl_target_search_offer(group->targets, search, group->slots[i]);
                limit = above < 0 ? limit : squared_limit(group, asker);
            }
        }
    }
}

/* The nearest candidates usually settle a search. If they do not, the asker gets the others too. */
static void rank_for_asker(group_search *group, size_t asker)
{
    int32_t least = group->kernels.measure(&group->candidates, group->points[asker]);
    if (least > squared_limit(group, asker)) {
        return;
    }
    int32_t nearest = (int32_t)sqrtf((float)least) + 2 * SL_DISTANCE_ERROR + 3;
    offer_between(group, asker, -1, nearest * nearest);
    int32_t limit = squared_limit(group, asker);
    if (limit > nearest * nearest) {
        offer_between(group, asker, nearest * nearest, limit);
    }
}

static void rank_candidates(group_search *group)
{
    const sl_query *query = &group->targets->query;
    sl_candidates *candidates = &group->candidates;
    for (uint32_t i = 0; i < candidates->count; i++) {
        sightline_point first;
        sightline_point last;
        sl_target_corners(query, group->slots[i], &first, &last);
        candidates->centres[i] = to_units(group, first);
        candidates->half_sizes[i] = (sl_cell16){0, 0};
        if (query->filter.to_edge) {
            candidates->centres[i] =
                to_units(group, (sightline_point){(first.x + last.x) / 2, (first.y + last.y) / 2});
            candidates->half_sizes[i] =
                (sl_cell16){(int16_t)((last.x - first.x) / 2 * group->scale),
                            (int16_t)((last.y - first.y) / 2 * group->scale)};
        }
    }
    for (uint32_t i = candidates->count; i % SL_CANDIDATE_VECTOR != 0; i++) {
        candidates->centres[i] = candidates->centres[0];
        candidates->half_sizes[i] = candidates->half_sizes[0];
    }
    for (size_t asker = 0; asker < group->count; asker++) {
        rank_for_asker(group, asker);
    }
    candidates->count = 0;
}

static inline bool gather_bucket(void *context, const sl_bucket *bucket)
{
    group_search *group = context;
    const sl_query *query = &group->targets->query;
    if (!sl_may_have_target(query, &bucket->summary, group->team, group->teams)) {
        return true;
    }
    const sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t first = 0; first < entries.count; first += SL_ENTRIES_PER_MASK) {
        uint64_t matches = query->scene.index->match(&entries, first, &group->filter);
        if (group->candidates.count + sl_count_bits(matches) > SL_MAX_CANDIDATES) {
            rank_candidates(group);
        }
        uint32_t count = group->candidates.count;
        for (; matches != 0; matches &= matches - 1) {
            uint32_t i = first + sl_lowest_bit(matches);
            uint32_t slot = entries.slots[i];
            SL_PREFETCH(&query->scene.columns.position[slot]);
            group->cells[count] = entries.cells[i];
            group->traits[count] = entries.traits[i];
            group->slots[count] = slot;
            count += sl_may_target(query, group->team, slot);
        }
        group->candidates.count = count;
    }
    return true;
}

/* Sets the asker's point and limit, and returns the reach within which its candidates lie. If the
 * group only probes for the asker, this adds it to the mask `probing`. */
static int32_t place_asker(group_search *group, size_t asker, uint64_t *probing)
{
    const sl_scene *scene = &group->targets->query.scene;
    const sl_target_search *search = &group->searches[asker];
    group->points[asker] = to_units(group, search->origin);
    double cells = search->bound * group->scale / SL_UNITS_PER_CELL;
    int32_t reach = cells < LONGEST_RANGE ? (int32_t)(cells * cells) + 1 : INT32_MAX;
    group->limits[asker] = SL_MAX_UNITS;
    if (group->targets->own_eyes && !group->targets->query.filter.contacts) {
        SL_PREFETCH(scene->footprints[search->slot].words);
        reach = sl_min_i32(reach, scene->columns.hot[search->slot].reach);
    }
    if (reach > LONGEST_RANGE * LONGEST_RANGE) {
        *probing |= sl_bit(asker);
        group->limits[asker] = PROBE_RANGE * SL_UNITS_PER_CELL;
        return PROBE_RANGE * PROBE_RANGE + 1;
    }
    /* Along each axis, the positions of the asker and a target are at most this much farther apart
     * than the cells by which it is in reach. */
    int32_t margin = 2 + scene->rules->coarse_slack + scene->index->extent;
    group->limits[asker] = sl_min_i32(
        (sl_radius_of_reach(reach) + 1 + margin * 3 / 2) * SL_UNITS_PER_CELL, 2 * SL_MAX_UNITS);
    return reach;
}

/* Returns a mask of the askers whose search is not over. */
static uint64_t search_together(group_search *group)
{
    const sl_scene *scene = &group->targets->query.scene;
    double cell_size = scene->actors->grid.cell_size;
    sl_cell16 corner = scene->columns.cell[group->searches[0].slot];
    group->origin = (sightline_point){corner.x * cell_size, corner.y * cell_size};
    group->scale = SL_UNITS_PER_CELL / cell_size;
    sightline_rect cells = {corner.x, corner.y, corner.x, corner.y};
    int32_t reach = SIGHTLINE_REACH_NONE;
    uint64_t probing = 0;
    for (size_t asker = 0; asker < group->count; asker++) {
        sl_cell16 cell = scene->columns.cell[group->searches[asker].slot];
        cells = (sightline_rect){sl_min_i32(cells.x0, cell.x), sl_min_i32(cells.y0, cell.y),
                                 sl_max_i32(cells.x1, cell.x), sl_max_i32(cells.y1, cell.y)};
        reach = sl_max_i32(reach, place_asker(group, asker, &probing));
    }
    cells = sl_grid_around(&scene->actors->grid, cells, 1 + scene->rules->coarse_slack);
    group->filter = sl_entry_filter_around(cells, reach);
    group->filter.teams = sl_query_teams(&group->targets->query, group->team);
    group->filter.excluded = SL_ENTRY_NO_TEAM | SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER;
    group->teams = sl_teams_folded(group->filter.teams);
    sl_search_buckets(scene->index, &(sl_search){cells, sl_radius_of_reach(reach), 0, group->teams},
                      gather_bucket, group);
    if (group->candidates.count > 0) {
        rank_candidates(group);
    }
    for (uint64_t rest = probing; rest != 0; rest &= rest - 1) {
        if (group->searches[sl_lowest_bit(rest)].bound < (PROBE_RANGE - 1) * cell_size) {
            probing &= ~sl_bit(sl_lowest_bit(rest));
        }
    }
    return probing;
}

void sl_find_nearest_for_group(const sl_target_query *targets, sl_target_search *searches,
                               size_t count)
{
    SL_ASSERT(count > 0 && count <= SL_MAX_GROUP);
    const sl_query *query = &targets->query;
    double cell_size = query->scene.actors->grid.cell_size;
    group_search group;
    group.candidates.count = 0;
    group.targets = targets;
    group.kernels = sl_candidate_kernels_for(query->simd);
    group.searches = searches;
    group.count = count;
    group.team = query->scene.columns.hot[searches[0].slot].team;
    bool together = cell_size > LEAST_CELL_SIZE && cell_size < GREATEST_CELL_SIZE &&
                    query->scene.rules->coarse_slack < SL_BUCKET_SIDE &&
                    !(targets->own_eyes && query->stored);
    uint64_t unfinished = together ? search_together(&group) : UINT64_MAX;
    for (size_t asker = 0; asker < count; asker++) {
        if (unfinished & sl_bit(asker)) {
            /* The bound stays, since it still holds. */
            searches[asker].count = 0;
            sl_find_nearest(targets, &searches[asker]);
        } else if (searches[asker].count > 0) {
            sl_target_search_finish(targets, group.team, &searches[asker]);
        }
    }
}
