/* A world keeps its buffers between steps, so that a steady game allocates nothing. This file
 * decides when the world frees the ones that hold nothing, and frees them. */
#include "world/world.h"

/* A fall in sl_redraw_cost by this much is that of about 10,000 actors of sight 12. */
enum { MIN_TRIMMED_COST = 1 << 22 };

static void release_if_empty(sl_list *list, sl_memory *memory)
{
    if (list->count == 0) {
        sl_release(memory, list->items);
        list->items = NULL;
    }
}

static void trim_commands(sightline_world *world)
{
    sl_queue_trim(&world->queue, world->actors.slots);
    sl_list *lists[] = {&world->pending_spawns,       &world->queued.edits,
                        &world->queued.team_commands, &world->taken.edits,
                        &world->taken.team_commands,  &world->applied_edits};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        release_if_empty(lists[i], &world->memory);
    }
}

void sl_world_trim(sightline_world *world)
{
    trim_commands(world);
    for (uint32_t i = 1; i < world->queue.lane_count; i++) {
        sl_lane_release_spare(&world->queue.lanes[i], &world->memory, 0);
    }
    sl_terrain_trim(world->terrain);
    sl_slab_release_empty(&world->footprints.slab);
    sl_slab_release_empty(&world->index.slab);
    sl_fog_trim(&world->fog, world->options.reserve_grids);
    world->peak_redraw_cost = world->footprints.redraw_cost;
    world->wants_trim = false;
}

void sl_world_trim_after_step(sightline_world *world, sightline_status status)
{
    uint64_t cost = world->footprints.redraw_cost;
    bool mass_removal = world->peak_redraw_cost > 2 * cost + MIN_TRIMMED_COST;
    world->peak_redraw_cost = cost > world->peak_redraw_cost ? cost : world->peak_redraw_cost;
    world->passed_budget = status == SIGHTLINE_ERROR_BUDGET;
    if (world->passed_budget || world->wants_trim || mass_removal) {
        sl_world_trim(world);
    } else if (world->step.mass_spawn) {
        trim_commands(world);
    }
    /* The host may read the deltas until the next step, so that step replaces their arrays. */
    if (mass_removal || world->step.mass_spawn) {
        world->fog.cells.output.oversized = true;
        world->fog.actor_deltas.output.oversized = true;
    }
}
