/* Gathers a group's candidates, which are the nearby enemies that its team knows of, and ranks them
 * for all its members at once. With k = 1, the nearest candidate is usually the result. Any other
 * member runs an sl_target_search over the candidates within its range. */
#include "query/nearest_group.h"

#include "footprints/cell_test.h"
#include "query/nearest.h"

/* The group searches no farther than LONGEST_RANGE cells, which keeps the coordinates below
 * SL_MAX_COORDINATE. For a member with a longer range, it searches only SHORTENED_RANGE cells, and
 * the member searches again alone if that finds too few targets. */
enum { LONGEST_RANGE = 40, SHORTENED_RANGE = 16 };

_Static_assert(3 * SL_BUCKET_SIDE + LONGEST_RANGE + SIGHTLINE_MAX_ACTOR_SIDE / 2 + 6 <
                   SL_MAX_COORDINATE,
               "coordinates are in range");

_Static_assert((int)SL_LIST_ENTRIES <= SL_MAX_CANDIDATES, "every entry can be a candidate");

/* With a cell size outside these limits, exact distances overflow or lose their precision. */
static const double LEAST_CELL_SIZE = 1e-100, GREATEST_CELL_SIZE = 1e100;

typedef struct group_search {
    sl_candidates candidates;
    sl_ranking ranking;
    sl_entry_list entries; /* These are the candidates' entries in the spatial index. */
    /* With own eyes, one bit of a footprint cannot decide the candidates in this bitset. */
    uint64_t special[SL_MAX_CANDIDATES / 64];
    /* Each member has a squared distance in cells beyond which it has no target, its range in world
     * units, and the kinds that it wants. */
    float limits[SL_MAX_GROUP];
    double ranges[SL_MAX_GROUP];
    uint32_t kinds[SL_MAX_GROUP];
    /* These masks hold the members whose whole range the group does not search, those that have a
     * search in `searches`, and those that take_nearest has given their result. */
    uint64_t cut_short, searching, finished;
    sl_target_search searches[SL_MAX_GROUP];

    const sl_target_batch *batch;
    const sl_target_query *targets;
    const sl_group_member *const *members;
    sl_candidate_kernels kernels;
    sl_cell_test_kernel *test_cells;
    uint32_t team;
    bool has_places;        /* place_members has run. */
    sightline_point origin; /* Coordinates count from this point in the world. */
    double scale;           /* A world unit is this many cells. */
} group_search;

static sl_target_search start_search(const sl_target_batch *batch, size_t index)
{
    return sl_target_search_for(batch->targets, sl_batch_asker(&batch->batch, index),
                                &batch->results[index * batch->targets->k]);
}

/* Writes a null handle after the results, if they are fewer than k. */
static void mark_end(const sl_target_query *targets, const sl_target_search *search)
{
    if (search->count < targets->k) {
        search->heap[search->count].actor.bits = 0;
    }
}

void sl_find_nearest_alone(const sl_target_batch *batch, size_t index)
{
    sl_target_search search = start_search(batch, index);
    sl_find_nearest(batch->targets, &search);
    mark_end(batch->targets, &search);
}

/* Returns the kernels' limit for a range in cells. 1e6 exceeds any squared distance there. */
static inline float squared_limit(double cells)
{
    return sl_with_rounding_error(cells < 2 * SL_MAX_COORDINATE ? (float)(cells * cells) : 1e6F);
}

static inline bool eyes_allow(const group_search *group, uint32_t member, uint32_t candidate)
{
    return sl_eyes_allow(group->targets, group->team, group->members[member]->slot,
                         group->entries.cells[candidate], group->entries.traits[candidate],
                         group->entries.slots[candidate]);
}

/* Returns those of a mask of candidates, from `first` on, that the member's eyes allow. */
static uint64_t allowed_by_eyes(const group_search *group, uint32_t member, uint32_t first,
                                uint64_t candidates)
{
    const sl_scene *scene = &group->targets->query.scene;
    if (!group->targets->own_eyes || candidates == 0) {
        return candidates;
    }
    uint64_t special = candidates & group->special[first / 64];
    uint64_t allowed = group->test_cells(&scene->footprints[group->members[member]->slot],
                                         &group->entries.cells[first], candidates & ~special);
    for (; special != 0; special &= special - 1) {
        allowed |=
            eyes_allow(group, member, first + sl_lowest_bit(special)) ? special & -special : 0;
    }
    return allowed;
}

/* Offers the member every candidate that may be among its nearest. */
static void offer_candidates(group_search *group, uint32_t member)
{
    sl_target_search *search = &group->searches[member];
    if ((group->searching & sl_bit(member)) == 0) {
        group->searching |= sl_bit(member);
        *search = (sl_target_search){
            .heap = &group->batch->results[group->members[member]->index * group->targets->k],
            .origin = group->members[member]->position,
            .bound = group->ranges[member],
            .slot = group->members[member]->slot,
            .kinds = group->kinds[member]};
    }
    float x = group->ranking.x[member];
    float y = group->ranking.y[member];
    for (uint32_t first = 0; first < group->candidates.count; first += 64) {
        uint64_t rest = allowed_by_eyes(
            group, member, first,
            group->kernels.within(&group->candidates, first, x, y, group->limits[member]));
        while (rest != 0) {
            /* Taking the nearest first rules most of the others out. */
            uint64_t nearest = UINT64_MAX;
            for (uint64_t bits = rest; bits != 0; bits &= bits - 1) {
                uint64_t key =
                    (uint64_t)group->candidates.distance_bits[first + sl_lowest_bit(bits)] << 6 |
                    sl_lowest_bit(bits);
                nearest = key < nearest ? key : nearest;
            }
            rest &= ~sl_bit((size_t)nearest);
            sl_target_search_offer(group->targets, search,
                                   group->entries.slots[first + nearest % 64]);
            float limit = squared_limit(search->bound * group->scale);
            if (limit < group->limits[member]) {
                group->limits[member] = limit;
                rest &= group->kernels.within(&group->candidates, first, x, y, limit);
            }
        }
    }
}

/* Writes the nearest candidate as the member's only result, and returns true, if it is a valid
 * target and nearer than the second by more than the rounding error. The caller has checked that
 * the member's eyes allow it. */
static inline bool take_nearest(group_search *group, uint32_t member)
{
    const sl_query *query = &group->targets->query;
    uint32_t candidate = group->ranking.nearest[member];
    uint32_t slot = group->entries.slots[candidate];
    if (group->ranking.second[member] <= sl_with_rounding_error(group->ranking.least[member]) ||
        !sl_has_kinds(query, group->kinds[member], slot)) {
        return false;
    }
    double distance = sl_target_distance(query, group->members[member]->position, slot);
    if (distance > group->ranges[member] || ((group->cut_short & sl_bit(member)) != 0 &&
                                             distance * group->scale >= SHORTENED_RANGE - 1)) {
        return false;
    }
    group->batch->results[group->members[member]->index] =
        sl_target_of(query, group->team, slot, distance);
    return true;
}

static inline sightline_asker asker_of(const group_search *group, uint32_t member)
{
    const sightline_asker *askers = group->batch->batch.askers;
    return askers ? askers[group->members[member]->index] : (sightline_asker){{0}, INFINITY, 0};
}

static inline int32_t reach_of_range(const group_search *group, double range)
{
    double cells = range * group->scale;
    return cells < (double)LONGEST_RANGE ? (int32_t)(cells * cells) + 1 : INT32_MAX;
}

/* Returns how many cells the positions of a member and a target can be farther apart than the two
 * cells by which the member sees the target. A position just outside the map counts for the cell at
 * its edge. */
static double margin_of_sight(const group_search *group)
{
    enum { FAR_FROM_EDGE = SL_BUCKET_SIDE + LONGEST_RANGE };
    const sl_scene *scene = &group->targets->query.scene;
    sl_cell16 cell = group->members[0]->cell;
    bool near_edge = sl_min_i32(cell.x, scene->actors->grid.width - 1 - cell.x) < FAR_FROM_EDGE ||
                     sl_min_i32(cell.y, scene->actors->grid.height - 1 - cell.y) < FAR_FROM_EDGE;
    int32_t slack = scene->rules->coarse_slack + scene->index->extent;
    int32_t along_each_axis = slack + (near_edge || slack > 0 ? 3 : 1);
    return 1.42 * along_each_axis; /* The factor is just above the square root of 2. */
}

/* Sets the members' places and limits. A group that has no enemy near it never needs them. */
static void place_members(group_search *group)
{
    const sl_query *query = &group->targets->query;
    const bool by_sight = group->targets->own_eyes && !query->filter.contacts;
    const double margin = by_sight ? margin_of_sight(group) : 0;
    const double scale = group->scale;
    const sl_cell16 first = group->members[0]->cell;
    const sightline_point origin = sl_grid_point(&query->scene.actors->grid, first.x, first.y);
    const uint32_t count = group->ranking.count;
    for (uint32_t member = 0; member < count; member++) {
        const sl_group_member *own = group->members[member];
        group->ranking.x[member] = (float)((own->position.x - origin.x) * scale);
        group->ranking.y[member] = (float)((own->position.y - origin.y) * scale);
        sightline_asker asker = asker_of(group, member);
        group->ranges[member] = sl_asker_range(query, asker);
        group->kinds[member] = asker.kinds;
        double cells = group->ranges[member] * scale;
        if (by_sight) {
            const sl_footprint *footprint = &query->scene.footprints[own->slot];
            SL_PREFETCH((const void *)((uintptr_t)footprint->words +
                                       footprint->side / 2 * sizeof(uint32_t)));
            double sight = sqrtf((float)sl_max_i32(own->reach, 0)) + margin;
            cells = sight < cells ? sight : cells;
        }
        group->limits[member] =
            squared_limit(group->cut_short & sl_bit(member) ? (double)SHORTENED_RANGE : cells);
    }
    memset(&group->ranking.x[count], 0, SL_CANDIDATE_VECTOR * sizeof(float));
    memset(&group->ranking.y[count], 0, SL_CANDIDATE_VECTOR * sizeof(float));
    group->origin = origin;
    group->has_places = true;
}

/* Keeps the entries that the team knows enough of to target, which are the candidates. */
static void drop_unknown_candidates(group_search *group)
{
    const sl_query *query = &group->targets->query;
    const sl_target_test test = sl_target_test_for(query, group->team);
    const sightline_point *positions = query->scene.columns.position;
    sl_entry_list *entries = &group->entries;
    bool is_known[SL_MAX_CANDIDATES];
    bool all_known = true;
    for (uint32_t i = 0; i < entries->count; i++) {
        SL_PREFETCH(&positions[entries->slots[i]]);
        is_known[i] = sl_may_target(&test, entries->slots[i]);
        all_known &= is_known[i];
    }
    uint32_t kept = all_known ? entries->count : 0;
    for (uint32_t i = kept, count = entries->count; i < count; i++) {
        entries->slots[kept] = entries->slots[i];
        entries->cells[kept] = entries->cells[i];
        entries->traits[kept] = entries->traits[i];
        kept += is_known[i];
    }
    group->candidates.count = kept;
}

static void find_special_candidates(group_search *group)
{
    const bool contacts = group->targets->query.filter.contacts;
    for (uint32_t first = 0; first < group->candidates.count; first += 64) {
        uint64_t special = 0;
        for (uint32_t i = sl_min_u32(group->candidates.count, first + 64); i-- > first;) {
            special = 2 * special + !sl_entry_is_ordinary(group->entries.traits[i]);
        }
        group->special[first / 64] = contacts ? UINT64_MAX : special;
    }
}

/* Returns those of a mask of members whose own eyes allow their nearest candidate. The first loop
 * has no branch to mispredict, so its cache misses overlap. */
static uint64_t seeing_their_nearest(const group_search *group, uint64_t members)
{
    const sl_footprint *footprints = group->targets->query.scene.footprints;
    uint64_t seeing = 0;
    uint64_t special = 0;
    for (uint64_t rest = members; rest != 0; rest &= rest - 1) {
        uint32_t member = sl_lowest_bit(rest);
        uint32_t nearest = group->ranking.nearest[member];
        sl_cell16 cell = group->entries.cells[nearest];
        seeing |=
            (uint64_t)sl_footprint_has(&footprints[group->members[member]->slot], cell.x, cell.y)
            << member;
        special |= (uint64_t)sl_bitset_has(group->special, nearest) << member;
    }
    for (seeing &= ~special; special != 0; special &= special - 1) {
        uint32_t member = sl_lowest_bit(special);
        seeing |= (uint64_t)eyes_allow(group, member, group->ranking.nearest[member]) << member;
    }
    for (uint64_t rest = members & ~seeing; rest != 0; rest &= rest - 1) {
        sl_footprint_prefetch(&footprints[group->members[sl_lowest_bit(rest)]->slot]);
    }
    return seeing;
}

/* Fills in the candidates' coordinates and sizes, and pads them to a whole vector. */
static void place_candidates(group_search *group)
{
    const sl_query *query = &group->targets->query;
    const sightline_point origin = group->origin;
    const double scale = group->scale;
    const sightline_point *positions = query->scene.columns.position;
    sl_candidates *candidates = &group->candidates;
    const uint32_t count = candidates->count;
    for (uint32_t i = 0; i < count; i++) {
        candidates->x[i] = (float)((positions[group->entries.slots[i]].x - origin.x) * scale);
        candidates->y[i] = (float)((positions[group->entries.slots[i]].y - origin.y) * scale);
    }
    for (uint32_t i = 0; candidates->have_sizes && i < count; i++) {
        sightline_point first;
        sightline_point last;
        sl_target_corners(query, group->entries.slots[i], &first, &last);
        candidates->x[i] = (float)(((first.x + last.x) / 2 - origin.x) * scale);
        candidates->y[i] = (float)(((first.y + last.y) / 2 - origin.y) * scale);
        candidates->half_width[i] = (float)((last.x - first.x) / 2 * scale);
        candidates->half_height[i] = (float)((last.y - first.y) / 2 * scale);
    }
    for (uint32_t i = count; i % SL_CANDIDATE_VECTOR != 0; i++) {
        candidates->x[i] = candidates->y[i] = 0;
        candidates->half_width[i] = candidates->half_height[i] = 0;
    }
}

/* Ranks the group's entries, and gives the members their targets among them. `complete` is false if
 * the list of entries is full, so that more may follow. */
static void rank_candidates(group_search *group, bool complete)
{
    if (!group->has_places) {
        place_members(group);
    }
    drop_unknown_candidates(group);
    if (group->candidates.count == 0) {
        return;
    }
    place_candidates(group);
    group->kernels.rank(&group->candidates, &group->ranking);
    const sl_identity *identities = group->targets->query.scene.columns.identity;
    uint64_t in_range = 0;
    for (uint32_t member = group->ranking.count; member-- > 0;) {
        SL_PREFETCH(&identities[group->entries.slots[group->ranking.nearest[member]]]);
        in_range = 2 * in_range + (group->ranking.least[member] <= group->limits[member]);
    }
    uint64_t may_take = complete && group->targets->k == 1 ? in_range & ~group->searching : 0;
    if (group->targets->own_eyes && in_range != 0) {
        find_special_candidates(group);
        may_take = seeing_their_nearest(group, may_take);
    }
    for (; may_take != 0; may_take &= may_take - 1) {
        group->finished |= take_nearest(group, sl_lowest_bit(may_take)) ? may_take & -may_take : 0;
    }
    for (uint64_t rest = in_range & ~group->finished; rest != 0; rest &= rest - 1) {
        offer_candidates(group, sl_lowest_bit(rest));
    }
}

static void rank_full_list(void *context, sl_entry_list *list)
{
    (void)list;
    rank_candidates(context, false);
}

/* Returns the reach within which the candidates of all members lie, and finds `cut_short`. */
static int32_t reach_of_group(group_search *group)
{
    const sl_query *query = &group->targets->query;
    const bool by_sight = group->targets->own_eyes && !query->filter.contacts;
    const bool have_ranges = group->batch->batch.askers != NULL;
    int32_t by_range = reach_of_range(group, sl_asker_range(query, asker_of(group, 0)));
    int32_t longest = SIGHTLINE_REACH_NONE;
    uint64_t cut_short = 0;
    for (uint32_t member = 0; member < group->ranking.count; member++) {
        if (have_ranges) {
            by_range = reach_of_range(group, sl_asker_range(query, asker_of(group, member)));
        }
        int32_t reach = by_sight ? sl_min_i32(by_range, group->members[member]->reach) : by_range;
        if (reach > LONGEST_RANGE * LONGEST_RANGE) {
            cut_short |= sl_bit(member);
            reach = SHORTENED_RANGE * SHORTENED_RANGE + 1;
        }
        longest = sl_max_i32(longest, reach);
    }
    group->cut_short = cut_short;
    return longest;
}

static void search_together(group_search *group)
{
    const sl_scene *scene = &group->targets->query.scene;
    group->scale = 1 / scene->actors->grid.cell_size;
    sightline_rect cells = {INT32_MAX, INT32_MAX, 0, 0};
    for (uint32_t member = 0; member < group->ranking.count; member++) {
        sl_cell16 cell = group->members[member]->cell;
        cells = (sightline_rect){sl_min_i32(cells.x0, cell.x), sl_min_i32(cells.y0, cell.y),
                                 sl_max_i32(cells.x1, cell.x), sl_max_i32(cells.y1, cell.y)};
    }
    cells = sl_grid_around(&scene->actors->grid, cells, 1 + scene->rules->coarse_slack);
    sl_entry_filter filter = sl_entry_filter_around(cells, reach_of_group(group));
    filter.teams = sl_query_teams(&group->targets->query, group->team);
    filter.excluded = SL_ENTRY_NO_TEAM | SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER;
    sl_collect_entries(scene->index, &filter, 0, &group->entries, rank_full_list, group);
    if (group->entries.count > 0) {
        rank_candidates(group, true);
    }
}

void sl_find_nearest_for_group(const sl_target_batch *batch, uint32_t team,
                               const sl_group_member *const *members, uint32_t count)
{
    SL_ASSERT(count > 0 && count <= SL_MAX_GROUP);
    const sl_query *query = &batch->targets->query;
    double cell_size = query->scene.actors->grid.cell_size;
    group_search group;
    group.candidates.have_sizes = query->filter.to_edge;
    group.ranking.count = count;
    group.cut_short = group.searching = group.finished = 0;
    group.batch = batch;
    group.targets = batch->targets;
    group.members = members;
    group.kernels = sl_candidate_kernels_for(query->scene.simd);
    group.test_cells = sl_cell_test_kernel_for(query->scene.simd);
    group.team = team;
    group.has_places = false;
    if (cell_size > LEAST_CELL_SIZE && cell_size < GREATEST_CELL_SIZE &&
        query->scene.rules->coarse_slack < SL_BUCKET_SIDE &&
        !(batch->targets->own_eyes && query->stored)) {
        search_together(&group);
    } else {
        group.cut_short = sl_low_bits(count);
    }
    for (uint64_t rest = (group.cut_short | group.searching) & ~group.finished; rest != 0;
         rest &= rest - 1) {
        uint32_t member = sl_lowest_bit(rest);
        const sl_target_search *search = &group.searches[member];
        if ((group.searching & sl_bit(member)) != 0 &&
            ((group.cut_short & sl_bit(member)) == 0 ||
             search->bound < (SHORTENED_RANGE - 1) * cell_size)) {
            sl_target_search_finish(batch->targets, group.team, search);
            mark_end(batch->targets, search);
        } else {
            sl_find_nearest_alone(batch, members[member]->index);
        }
    }
}
