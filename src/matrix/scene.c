/* Finds the actors near an actor, through the spatial index. */
#include "matrix/scene.h"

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
