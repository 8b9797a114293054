/* Lists actors by what they see, by area, by cell, and by what a team knows. */
#include "query/list.h"

#include "query/result_heap.h"

typedef struct list_context {
    const sl_query *query;
    sl_result_heap heap;
    uint32_t team;          /* The results are limited to what this team may know. */
    sightline_point origin; /* Distances are measured from here. */
    /* Only a query of pairs uses these two. */
    uint32_t asker;
    sl_direction direction;
    /* Only a query of an area uses these two. */
    sightline_rect cells;
    double radius; /* A negative radius sets no limit. */
} list_context;

static void add_if_accepted(list_context *list, uint32_t slot)
{
    if (sl_query_accepts(list->query, list->team, list->origin, slot)) {
        sl_result_heap_add(&list->heap, slot);
    }
}

static void add_stored_pair(void *context, uint32_t slot)
{
    list_context *list = context;
    if (sl_pair_is_kept(list->query->pair_options, &list->query->scene, list->asker, slot)) {
        add_if_accepted(list, slot);
    }
}

/* Tests the entries whose pair with the asker no store holds. A pair that the matrix's `who` leaves
 * out follows the default rules, and any other follows the matrix's. */
static inline void add_exact_pairs(void *context, sl_entry_list *entries)
{
    list_context *list = context;
    const sl_query *query = list->query;
    const sl_scene *scene = &query->scene;
    for (uint32_t i = 0; i < entries->count; i++) {
        uint32_t slot = entries->slots[i];
        bool kept = sl_pair_is_kept(query->pair_options, scene, list->asker, slot);
        const sightline_pair_options *options = kept ? query->pair_options : &sl_exact_pair_options;
        if (slot != list->asker && !(kept && query->stored) &&
            (list->direction == SL_SEES ? sl_sees_entry(options, scene, list->asker,
                                                        entries->cells[i], entries->traits[i], slot)
                                        : sl_pair_sees(options, scene, slot, list->asker))) {
            add_if_accepted(list, slot);
        }
    }
}

size_t sl_query_list_pairs(const sl_query *query, uint32_t slot, sl_direction direction,
                           sightline_actor *results, size_t capacity)
{
    const sl_scene *scene = &query->scene;
    sl_actor_state asker = sl_scene_actor(scene, slot);
    list_context list = {.query = query,
                         .heap = {scene->actors, results, capacity, 0},
                         .team = asker.team,
                         .origin = asker.position,
                         .asker = slot,
                         .direction = direction};
    if (query->stored) {
        sl_matrix_visit(query->stored, slot, direction, add_stored_pair, &list);
    }
    bool all_stored = query->stored && sl_query_keeps_all(query, slot);
    if (!all_stored && sl_pair_takes_part(&asker)) {
        bool sees = direction == SL_SEES;
        sl_entry_filter filter = sl_scene_filter_near(
            scene, scene->columns.cell[slot], sees ? asker.reach : SIGHTLINE_REACH_NONE,
            sees ? 0 : asker.width, sees ? 0 : asker.height, sl_query_teams(query, asker.team));
        filter.mutual = !sees;
        /* The index counts actors without a team as team 0, so the search must include that. */
        filter.teams.words[0] |= !query->filter.enemies_only;
        sl_search_entries(scene->index, &filter, scene->widest, add_exact_pairs, &list);
    }
    return sl_result_heap_finish(&list.heap);
}

static bool add_if_inside(void *context, const sl_bucket *bucket)
{
    list_context *list = context;
    const sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t i = 0; i < entries.count; i++) {
        sl_cell16 cell = entries.cells[i];
        if (cell.x >= list->cells.x0 && cell.x <= list->cells.x1 && cell.y >= list->cells.y0 &&
            cell.y <= list->cells.y1 && (entries.traits[i] & SL_ENTRY_SOURCE) == 0 &&
            (list->radius < 0 ||
             sl_distance(list->origin, list->query->scene.columns.position[entries.slots[i]]) <=
                 list->radius)) {
            add_if_accepted(list, entries.slots[i]);
        }
    }
    return true;
}

static size_t list_area(list_context *list)
{
    const sl_scene *scene = &list->query->scene;
    sightline_rect cells = sl_grid_around(&scene->actors->grid, list->cells, 0);
    if (cells.x0 <= cells.x1 && cells.y0 <= cells.y1) {
        sl_search_buckets(scene->index, &(sl_search){.cells = cells, .teams = UINT64_MAX},
                          add_if_inside, list);
    }
    return sl_result_heap_finish(&list->heap);
}

size_t sl_query_list_rect(const sl_query *query, uint32_t team, sightline_rect cells,
                          sightline_actor *results, size_t capacity)
{
    return list_area(&(list_context){.query = query,
                                     .heap = {query->scene.actors, results, capacity, 0},
                                     .team = team,
                                     .cells = cells,
                                     .radius = -1});
}

size_t sl_query_list_disc(const sl_query *query, uint32_t team, sightline_point centre,
                          double radius, sightline_actor *results, size_t capacity)
{
    SL_ASSERT(radius >= 0);
    sl_cell16 low =
        sl_query_nearest_cell(query, (sightline_point){centre.x - radius, centre.y - radius});
    sl_cell16 high =
        sl_query_nearest_cell(query, (sightline_point){centre.x + radius, centre.y + radius});
    /* The margin of one cell covers the rounding of the two corners. */
    return list_area(&(list_context){.query = query,
                                     .heap = {query->scene.actors, results, capacity, 0},
                                     .team = team,
                                     .origin = centre,
                                     .cells = {low.x - 1, low.y - 1, high.x + 1, high.y + 1},
                                     .radius = radius});
}

typedef struct cell_context {
    const sl_scene *scene;
    sl_result_heap heap;
    sightline_cell cell;
    sl_cell_relation relation;
} cell_context;

static inline void add_if_related(void *context, sl_entry_list *entries)
{
    cell_context *list = context;
    for (uint32_t i = 0; i < entries->count; i++) {
        if (list->relation == SL_SEES_CELL
                ? sl_footprint_has(&list->scene->footprints[entries->slots[i]], list->cell.x,
                                   list->cell.y)
                : entries->cells[i].x == list->cell.x && entries->cells[i].y == list->cell.y) {
            sl_result_heap_add(&list->heap, entries->slots[i]);
        }
    }
}

size_t sl_query_list_cell(const sl_scene *scene, sightline_cell cell, sl_cell_relation relation,
                          sightline_actor *results, size_t capacity)
{
    cell_context list = {scene, {scene->actors, results, capacity, 0}, cell, relation};
    sl_entry_filter filter = {.teams = scene->rules->sharing->all_teams,
                              .excluded = SL_ENTRY_SOURCE,
                              .cell = {(int16_t)cell.x, (int16_t)cell.y},
                              .mutual = relation == SL_SEES_CELL};
    sl_search_entries(scene->index, &filter, scene->widest, add_if_related, &list);
    return sl_result_heap_finish(&list.heap);
}

size_t sl_query_list_known(const sl_actors *actors, const uint64_t *team_sets, uint32_t team_words,
                           uint32_t team, sightline_actor *results, size_t capacity)
{
    SL_ASSERT(team_sets == NULL || team / 64 < team_words);
    size_t count = 0;
    for (uint32_t index = 0; index < actors->spawn_index_count; index++) {
        uint32_t slot = actors->by_spawn_index[index];
        if (slot != SL_NO_SLOT &&
            (team_sets ? sl_bitset_has(&team_sets[(size_t)slot * team_words], team)
                       : sl_slot_is_actor(&actors->now, slot))) {
            if (count < capacity) {
                results[count] = sl_actor_handle(actors, &actors->now, slot);
            }
            count++;
        }
    }
    return count;
}
