#include "query/viewer_lines.h"

#include "fov/explain.h"
#include "spatial/search.h"

sl_line_query sl_line_query_for(const sl_scene *scene, uint32_t team, uint32_t target)
{
    sl_actor_state actor = sl_actor_at(&scene->columns, target);
    SL_ASSERT(sl_is_actor_on_map(&actor));
    return (sl_line_query){scene, scene->rules->sharing->by_team[team].takes_from, target,
                           sl_body_rect(&actor, &scene->actors->grid)};
}

/* Returns the set of senses with which the slot is one of the query's viewers. */
static uint32_t senses_of(const sl_line_query *query, uint32_t slot)
{
    const sl_actor_columns *columns = &query->scene->columns;
    uint32_t team = columns->hot[slot].team;
    if (slot == query->target || !sl_slot_has_footprint(columns, slot) ||
        team == SIGHTLINE_TEAM_NONE || !sl_teams_has(&query->teams, team)) {
        return 0;
    }
    uint32_t sense = sl_slot_sense(columns, slot);
    return 1U << sense | (sense == SIGHTLINE_SENSE_SIGHT ? query->scene->rules->with_sight : 0);
}

static int32_t squared_distance(sightline_cell a, sightline_cell b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static sightline_cell nearest_cell(sightline_rect cells, sightline_cell from)
{
    return (sightline_cell){sl_min_i32(sl_max_i32(from.x, cells.x0), cells.x1),
                            sl_min_i32(sl_max_i32(from.y, cells.y0), cells.y1)};
}

static sightline_cell cell_of(const sl_scene *scene, uint32_t slot)
{
    return (sightline_cell){scene->columns.cell[slot].x, scene->columns.cell[slot].y};
}

/* Returns the cell of the body nearest to `from` that the viewer senses, or else the nearest. */
static sightline_cell choose_end(const sl_fov_params *fov, const sl_viewer *viewer,
                                 sightline_cell from, sightline_rect body)
{
    sightline_cell end = nearest_cell(body, from);
    int32_t shortest = INT32_MAX;
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            int32_t distance = squared_distance(from, (sightline_cell){x, y});
            if (distance < shortest &&
                sl_fov_sees_cell(fov, viewer, x >> fov->coarseness, y >> fov->coarseness)) {
                end = (sightline_cell){x, y};
                shortest = distance;
            }
        }
    }
    return end;
}

typedef struct blocker_search {
    const sl_scene *scene;
    sightline_cell cell;
    uint32_t own_body; /* The viewer sees past the actor in this slot. */
    uint32_t found;
} blocker_search;

/* The blocker with the highest top has the lowest rank, and among equals the first spawned. */
static uint64_t blocker_rank(const sl_scene *scene, uint32_t slot)
{
    uint64_t top = scene->columns.cold[slot].block_top;
    return (top == 0 ? 0 : UINT16_MAX + 1 - top) << 32 | scene->actors->spawn_index[slot];
}

static void test_blockers(void *context, sl_entry_list *list)
{
    blocker_search *search = context;
    const sl_scene *scene = search->scene;
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t slot = list->slots[i];
        sl_actor_state actor = sl_actor_at(&scene->columns, slot);
        sightline_cell near =
            nearest_cell(sl_body_rect(&actor, &scene->actors->grid), search->cell);
        if (slot != search->own_body && sl_is_blocking(&actor) &&
            squared_distance(near, search->cell) == 0 &&
            (search->found == SL_NO_SLOT ||
             blocker_rank(scene, slot) < blocker_rank(scene, search->found))) {
            search->found = slot;
        }
    }
}

static sightline_actor find_blocker(const sl_scene *scene, sightline_cell cell, uint32_t own_body)
{
    blocker_search search = {scene, cell, own_body, SL_NO_SLOT};
    sl_entry_filter filter =
        sl_entry_filter_around((sightline_rect){cell.x, cell.y, cell.x, cell.y}, 0);
    filter.teams = scene->rules->sharing->all_teams;
    filter.excluded = SL_ENTRY_SOURCE;
    sl_search_entries(scene->index, &filter, 0, test_blockers, &search);
    SL_ASSERT(search.found != SL_NO_SLOT);
    return sl_actor_handle(scene->actors, &scene->columns, search.found);
}

static sightline_viewer_line trace_line(const sl_line_query *query, uint32_t slot, uint32_t sense)
{
    const sl_scene *scene = query->scene;
    const sl_fov_params *fov = &scene->fov[sense];
    sl_viewer viewer = sl_viewer_of(&scene->columns, slot, &scene->actors->grid, fov->coarseness);
    sightline_viewer_line result = {.team = scene->columns.hot[slot].team,
                                    .sense = sense,
                                    .reach = scene->columns.hot[slot].reach,
                                    .from = cell_of(scene, slot)};
    uint32_t actor = slot;
    if (!sl_slot_is_actor(&scene->columns, slot)) {
        result.source.bits = sl_actor_handle(scene->actors, &scene->columns, slot).bits;
        actor = scene->columns.identity[slot].parent;
    }
    if (actor != SL_NO_SLOT) {
        result.actor = sl_actor_handle(scene->actors, &scene->columns, actor);
    }

    result.to = choose_end(fov, &viewer, result.from, query->body);
    sightline_cell end = {result.to.x >> fov->coarseness, result.to.y >> fov->coarseness};
    result.line = sl_fov_explain(fov, &viewer, end.x, end.y);
    sightline_cell stop = result.line.cell;
    result.line.cell = squared_distance(stop, end) == 0
                           ? result.to
                           : (sightline_cell){stop.x << fov->coarseness, stop.y << fov->coarseness};
    if (result.line.obstacle == SIGHTLINE_OBSTACLE_ACTOR) {
        result.blocker = find_blocker(scene, stop, actor);
    }
    return result;
}

size_t sl_list_viewer_lines(const sl_line_query *query, uint32_t sense,
                            sightline_viewer_line *lines, size_t capacity)
{
    const sl_actors *actors = query->scene->actors;
    size_t count = 0;
    /* The first range of numbers holds the spawn indices of actors, and the second the slots. */
    for (uint32_t i = 0; i < actors->spawn_index_count + actors->slots; i++) {
        bool wants_actor = i < actors->spawn_index_count;
        uint32_t slot = wants_actor ? actors->by_spawn_index[i] : i - actors->spawn_index_count;
        if (slot != SL_NO_SLOT && sl_slot_is_actor(&query->scene->columns, slot) == wants_actor &&
            (senses_of(query, slot) >> sense & 1) != 0 && count++ < capacity) {
            lines[count - 1] = trace_line(query, slot, sense);
        }
    }
    return count;
}

/* A line of a lower group is nearer than any of a higher group, whatever their lengths. */
typedef enum line_group { SENSES_TARGET, IN_RANGE, OUT_OF_RANGE } line_group;

enum { DISTANCE_BITS = 30, ORDER_BITS = 28, SENSE_BITS = 3 };

typedef struct nearest_search {
    const sl_line_query *query;
    uint32_t senses;
    line_group best_group; /* No line that is still to be tested is of a lower group. */
    uint64_t rank;         /* This is the rank of `line`, or UINT64_MAX. */
    sightline_viewer_line line;
} nearest_search;

/* Returns the lowest rank that a line of this group and squared length can have. */
static uint64_t least_rank(line_group group, int32_t distance)
{
    return ((uint64_t)group << DISTANCE_BITS | (uint32_t)distance) << (ORDER_BITS + SENSE_BITS);
}

/* The nearest line has the lowest rank. */
static uint64_t line_rank(const sl_scene *scene, line_group group, int32_t distance, uint32_t slot,
                          uint32_t sense)
{
    uint32_t order = sl_slot_is_actor(&scene->columns, slot)
                         ? scene->actors->spawn_index[slot]
                         : scene->actors->spawn_index_count + slot;
    return least_rank(group, distance) | (uint64_t)order << SENSE_BITS | sense;
}

static void consider_slot(nearest_search *search, uint32_t slot, uint32_t senses)
{
    const sl_scene *scene = search->query->scene;
    sightline_cell from = cell_of(scene, slot);
    int32_t gap = squared_distance(from, nearest_cell(search->query->body, from));
    for (senses &= senses_of(search->query, slot); senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        if (line_rank(scene, search->best_group, gap, slot, sense) >= search->rank) {
            continue;
        }
        sightline_viewer_line line = trace_line(search->query, slot, sense);
        line_group group = line.line.obstacle == SIGHTLINE_OBSTACLE_NONE    ? SENSES_TARGET
                           : line.line.obstacle == SIGHTLINE_OBSTACLE_RANGE ? OUT_OF_RANGE
                                                                            : IN_RANGE;
        uint64_t rank = line_rank(scene, group, squared_distance(from, line.to), slot, sense);
        if (rank < search->rank) {
            search->rank = rank;
            search->line = line;
        }
    }
}

/* Considers the listed viewers. One that has no sight, or is farther than the nearest so far, is
 * skipped before its columns are read. */
static void consider_entries(void *context, sl_entry_list *list)
{
    nearest_search *search = context;
    for (uint32_t i = 0; i < list->count; i++) {
        int32_t gap = sl_squared_gap(search->query->body, list->cells[i].x, list->cells[i].y, 1, 0);
        if (list->reaches[i] != SIGHTLINE_REACH_NONE &&
            least_rank(search->best_group, gap) < search->rank) {
            consider_slot(search, list->slots[i], search->senses);
        }
    }
}

/* Matches the viewers of sight that are within `radius` of the target, or have it in range. */
static sl_entry_filter viewer_filter(const sl_line_query *query, int32_t radius)
{
    const sl_scene *scene = query->scene;
    sl_entry_filter filter = sl_entry_filter_around(
        sl_grid_around(&scene->actors->grid, query->body, scene->rules->coarse_slack),
        radius * radius);
    filter.teams = query->teams;
    filter.excluded = SL_ENTRY_NO_TEAM | SL_ENTRY_PASSENGER;
    filter.mutual = true;
    return filter;
}

static void search_in_range(nearest_search *search)
{
    const sl_scene *scene = search->query->scene;
    sl_entry_filter filter = viewer_filter(search->query, 0);
    sl_search_entries(scene->index, &filter, scene->widest, consider_entries, search);
}

typedef struct bucket_search {
    sl_search area; /* Its radius shrinks to the distance of `nearest`. */
    const sl_bucket *nearest;
} bucket_search;

static bool keep_nearer_bucket(void *context, const sl_bucket *bucket)
{
    bucket_search *search = context;
    sl_cell16 cell = sl_bucket_entries(bucket).cells[0];
    int32_t radius = sl_reach_radius(sl_squared_gap(search->area.cells, cell.x, cell.y, 1, 0));
    if (radius < search->area.radius) {
        search->area.radius = radius;
        search->nearest = bucket;
    }
    return true;
}

/* The area and the filter of this search shrink to the length of the nearest line so far. */
typedef struct distant_search {
    nearest_search *nearest;
    sl_search area;
    sl_entry_filter filter;
} distant_search;

static bool search_distant_bucket(void *context, const sl_bucket *bucket)
{
    distant_search *search = context;
    nearest_search *nearest = search->nearest;
    sl_search_bucket(nearest->query->scene->index, bucket, &search->filter, consider_entries,
                     nearest);
    if (nearest->rank != UINT64_MAX) {
        search->filter.reach = squared_distance(nearest->line.from, nearest->line.to);
        search->area.radius = sl_reach_radius(search->filter.reach);
    }
    return true;
}

/* Finds the nearest viewer, once it is known that none has the target in range. The search starts
 * with about the nearest bucket of the teams, because it would otherwise test most of an army. */
static void search_out_of_range(nearest_search *nearest)
{
    const sl_line_query *query = nearest->query;
    const sl_spatial_index *index = query->scene->index;
    int32_t farthest = index->actors->grid.width + index->actors->grid.height;
    sl_search whole_map = {query->body, farthest, 0, sl_teams_folded(query->teams)};
    bucket_search buckets = {whole_map, NULL};
    sl_search_buckets(index, &buckets.area, keep_nearer_bucket, &buckets);
    if (buckets.nearest == NULL) {
        return;
    }
    nearest->best_group = OUT_OF_RANGE;
    distant_search search = {nearest, whole_map, viewer_filter(query, farthest)};
    search_distant_bucket(&search, buckets.nearest);
    sl_search_buckets(index, &search.area, search_distant_bucket, &search);
}

bool sl_find_nearest_viewer(const sl_line_query *query, uint32_t senses, bool covered,
                            sightline_viewer_line *nearest)
{
    const sl_scene *scene = query->scene;
    nearest_search search = {.query = query,
                             .senses = senses,
                             .best_group = covered ? SENSES_TARGET : IN_RANGE,
                             .rank = UINT64_MAX};
    /* The spatial index holds no source of another sense than sight. */
    uint32_t unindexed = senses & scene->rules->footprints->senses & ~(1U << SIGHTLINE_SENSE_SIGHT);
    for (uint32_t slot = 0; unindexed != 0 && slot < scene->actors->slots; slot++) {
        if (sl_slot_sense(&scene->columns, slot) != SIGHTLINE_SENSE_SIGHT) {
            consider_slot(&search, slot, unindexed);
        }
    }
    search_in_range(&search);
    if (search.rank == UINT64_MAX || search.line.line.obstacle == SIGHTLINE_OBSTACLE_RANGE) {
        search_out_of_range(&search);
    }
    *nearest = search.line;
    return search.rank != UINT64_MAX;
}
