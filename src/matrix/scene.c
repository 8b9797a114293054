/* Finds the actors near an actor, through the spatial index. */
#include "matrix/scene.h"

typedef struct slot_visit {
    sl_slot_visitor *visit;
    void *context;
} slot_visit;

static inline void visit_slots(void *context, const sl_entries *entries, uint32_t first,
                               uint64_t matches)
{
    const slot_visit *call = context;
    for (; matches != 0; matches &= matches - 1) {
        call->visit(call->context, entries->slots[first + sl_lowest_bit(matches)]);
    }
}

void sl_scene_visit_near(const sl_scene *scene, uint32_t slot, sl_teams teams,
                         sl_slot_visitor *visit, void *context)
{
    const sl_hot_fields *hot = &scene->columns.hot[slot];
    SL_ASSERT(scene->columns.cell[slot].x >= 0);
    sl_entry_filter filter = sl_scene_filter_near(scene, scene->columns.cell[slot], hot->reach,
                                                  hot->width, hot->height, teams);
    sl_search_entries(scene->index, &filter, scene->widest, visit_slots,
                      &(slot_visit){visit, context});
}
