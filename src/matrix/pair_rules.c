#include "matrix/pair_rules.h"

/* This says how much of the rules a test applies. */
typedef enum test_depth { IN_RANGE, UNOBSTRUCTED, SEEN } test_depth;

uint32_t sl_pair_extra_senses(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t kinds)
{
    uint32_t found = 0;
    uint32_t senses = options->rules == SIGHTLINE_PAIR_RULES_GAME ? scene->rules->with_sight : 0;
    for (; senses != 0; senses &= senses - 1) {
        const sightline_sense *sense = &scene->rules->senses[sl_lowest_bit(senses)];
        if (sense->effect == SIGHTLINE_EFFECT_SEE && (sense->finds & kinds) != 0) {
            found |= senses & -senses;
        }
    }
    return found;
}

bool sl_pair_depends_on_team(const sightline_pair_options *options, const sl_actor_state *target)
{
    return options->rules == SIGHTLINE_PAIR_RULES_GAME &&
           (target->flags & (SL_STEALTH | SL_SIGHT_MISSES)) != 0;
}

static bool reaches(int32_t x, int32_t y, int32_t reach, sightline_rect cells)
{
    int32_t dx = sl_max_i32(sl_max_i32(cells.x0 - x, x - cells.x1), 0);
    int32_t dy = sl_max_i32(sl_max_i32(cells.y0 - y, y - cells.y1), 0);
    return dx * dx + dy * dy <= reach;
}

/* Tests whether the viewer's footprint of one sense has any of these cells of the finest grid. Only
 * sight's footprint is stored, and only within the viewer's own reach. The rest takes rays. */
SL_INLINE bool sense_holds(const sightline_pair_options *options, const sl_scene *scene,
                           uint32_t slot, uint32_t sense, sightline_rect cells, test_depth depth)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    uint32_t shift = sense == SIGHTLINE_SENSE_SIGHT ? 0 : scene->fov[sense].coarseness;
    cells = sl_rect_coarsened(cells, shift);
    bool unlimited = options->range == SIGHTLINE_PAIR_RANGE_ALL;
    int32_t reach = unlimited ? INT32_MAX : sl_coarse_reach(actor.reach, shift);
    bool in_range = reaches(actor.x >> shift, actor.y >> shift, reach, cells);
    if (!in_range || depth != SEEN) {
        return in_range;
    }
    if (sense == SIGHTLINE_SENSE_SIGHT) {
        bool in_footprint = sl_footprint_has_any(sl_scene_footprint(scene, slot), cells);
        if (in_footprint || !unlimited) {
            return in_footprint;
        }
    }
    sl_viewer viewer = sl_scene_viewer(scene, slot, shift);
    viewer.reach = reach;
    return sl_viewer_sees_any(&scene->fov[sense], &viewer, cells);
}

SL_INLINE bool test_direction(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t viewer_slot, uint32_t target_slot, test_depth depth)
{
    sl_actor_state viewer = sl_scene_actor(scene, viewer_slot);
    sl_actor_state target = sl_scene_actor(scene, target_slot);
    if (!sl_pair_takes_part(&viewer) || !sl_pair_takes_part(&target) || viewer.reach < 0) {
        return false;
    }
    sightline_rect cells = {target.x, target.y, target.x, target.y};
    if (options->rules == SIGHTLINE_PAIR_RULES_GAME && sl_is_large(&target)) {
        cells = sl_body_rect(&target, &scene->actors->grid);
    }
    /* What the team does not see needs a sense that finds it, and must have no stealth. */
    bool hidden_from_team = depth != IN_RANGE && sl_pair_depends_on_team(options, &target) &&
                            !sl_scene_team_sees(scene, viewer.team, target_slot);
    if (hidden_from_team && (target.flags & SL_STEALTH) != 0) {
        return false;
    }
    if (!hidden_from_team &&
        sense_holds(options, scene, viewer_slot, SIGHTLINE_SENSE_SIGHT, cells, depth)) {
        return true;
    }
    uint32_t senses = sl_pair_extra_senses(options, scene, target.kinds);
    for (; senses != 0; senses &= senses - 1) {
        if (sense_holds(options, scene, viewer_slot, sl_lowest_bit(senses), cells, depth)) {
            return true;
        }
    }
    return false;
}

SL_INLINE uint32_t test_pair(const sightline_pair_options *options, const sl_scene *scene,
                             uint32_t a, uint32_t b, test_depth depth)
{
    SL_ASSERT(a != b);
    if (!sl_pair_is_kept(options, scene, a, b)) {
        return 0;
    }
    return (test_direction(options, scene, a, b, depth) ? SL_A_SEES_B : 0U) |
           (test_direction(options, scene, b, a, depth) ? SL_B_SEES_A : 0U);
}

uint32_t sl_pair_in_range(const sightline_pair_options *options, const sl_scene *scene, uint32_t a,
                          uint32_t b)
{
    return test_pair(options, scene, a, b, IN_RANGE);
}

uint32_t sl_pair_unobstructed(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t a, uint32_t b)
{
    return test_pair(options, scene, a, b, UNOBSTRUCTED);
}

uint32_t sl_pair_answer(const sightline_pair_options *options, const sl_scene *scene, uint32_t a,
                        uint32_t b)
{
    return test_pair(options, scene, a, b, SEEN);
}

bool sl_pair_sees(const sightline_pair_options *options, const sl_scene *scene, uint32_t viewer,
                  uint32_t target)
{
    SL_ASSERT(viewer != target);
    return test_direction(options, scene, viewer, target, SEEN);
}

typedef struct slot_visit {
    sl_slot_visitor *visit;
    void *context;
} slot_visit;

static void visit_slots(void *context, sl_entry_list *list)
{
    const slot_visit *call = context;
    for (uint32_t i = 0; i < list->count; i++) {
        call->visit(call->context, list->slots[i]);
    }
}

void sl_pair_visit_candidates(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t slot, sl_slot_visitor *visit, void *context)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    if (!sl_pair_takes_part(&actor)) {
        return;
    }
    sl_entry_filter filter =
        sl_scene_filter_near(scene, scene->columns.cell[slot], actor.reach, actor.width,
                             actor.height, sl_pair_kept_teams(options, scene, actor.team));
    if (options->who == SIGHTLINE_PAIR_WHO_WATCHERS && (actor.flags & SL_WATCHER) == 0) {
        filter.required = SL_ENTRY_WATCHER;
    }
    sl_search_entries(scene->index, &filter, scene->widest, visit_slots,
                      &(slot_visit){visit, context});
}

/* Two viewers on open floor have the same blockers if their ground is equally high and, where there
 * are low walls, their eyes are too. A line above the ground is not symmetric, because it runs from
 * an eye to a target's height. */
uint32_t sl_pair_symmetry_class(const sightline_pair_options *options, const sl_scene *scene,
                                uint32_t slot)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    if (!sl_pair_takes_part(&actor) || actor.reach < 0 || actor.cone != SL_FULL_CIRCLE ||
        (actor.flags & SL_FLYING) != 0 || scene->fov->model == SIGHTLINE_MODEL_TERRAIN) {
        return SL_ASYMMETRIC;
    }
    if ((options->rules == SIGHTLINE_PAIR_RULES_GAME && sl_is_large(&actor)) ||
        sl_pair_depends_on_team(options, &actor) ||
        sl_pair_extra_senses(options, scene, actor.kinds) != 0) {
        return SL_ASYMMETRIC;
    }
    const sl_layers *layers = &scene->fov->terrain->layers;
    bool has_tops =
        layers->bits[SL_BITS_LOW_WALL] || sl_blockers_have_tops(&scene->fov->terrain->blockers);
    uint32_t eye = has_tops ? actor.eye : 0;
    if (eye == UINT16_MAX || sl_bit_at(layers, SL_BITS_WALL, actor.x, actor.y) ||
        sl_bit_at(layers, SL_BITS_BLOCKED, actor.x, actor.y) ||
        sl_bit_at(layers, SL_BITS_BRUSH, actor.x, actor.y)) {
        return SL_ASYMMETRIC;
    }
    return (eye + 1) << 16 | sl_value_at(layers, SL_VALUES_HEIGHT, actor.x, actor.y);
}
