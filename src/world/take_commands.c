/* Where commands pass from the host to a step, and the room that they need. */
#include "actors/sources.h"
#include "world/world.h"

/* About what the columns take for each slot, beside the sets of teams. */
enum { SLOT_BYTES = 224, LEAST_MASS_SPAWN = 4096 };

/* The bytes that growing the columns to that many slots needs. Each is copied in turn, and the
 * widest is a state. */
static uint64_t growth_to(const sightline_world *world, size_t slots)
{
    uint64_t each = SLOT_BYTES + 2 * sizeof(uint64_t) * world->fog.visibility.words;
    uint32_t capacity = world->actors.capacity;
    return slots > capacity ? (slots - capacity) * each + capacity * sizeof(sl_actor_state) : 0;
}

sightline_status sl_world_reserve(sightline_world *world, uint32_t slots)
{
    sl_actors *actors = &world->actors;
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(actors, slots));
    SL_TRY(sl_spatial_reserve(&world->spatial_grid, actors));
    SL_TRY(sl_grow_exact(&world->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(sl_bucket_move),
                         &world->crossings));
    SL_TRY(sl_footprints_reserve(&world->footprints));
    SL_TRY(sl_dirty_reserve(&world->dirty_footprints, actors));
    world->dirty_footprints.bins =
        sl_bins_for(&actors->grid, world->options.teams, actors->capacity);
    SL_TRY(
        sl_visibility_reserve(&world->fog.visibility, world->wants_contacts, world->wants_holds));
    world->columns_need_growth = false;
    return SIGHTLINE_OK;
}

void sl_world_request_columns_for(sightline_world *world, const sl_actor_state *state)
{
    if (state->hide_delay > 0) {
        sl_world_request_columns(world, &world->wants_holds);
    }
    if (world->options.senses[state->sense].effect == SIGHTLINE_EFFECT_CONTACT) {
        sl_world_request_columns(world, &world->wants_contacts);
    }
}

bool sl_world_has_commands(const sightline_world *world)
{
    size_t waiting = world->actors.dirty_count + world->queued.edits.count +
                     world->queued.orders.count + world->taken.edits.count +
                     world->taken.orders.count;
    for (uint32_t i = 0; i < world->queue.lane_count; i++) {
        waiting += world->queue.lanes[i].filling.page_count;
    }
    return waiting > 0;
}

sightline_status sl_world_reserve_spawns(sightline_world *world, size_t count)
{
    /* Once queued, even an actor that is removed again needs its slot, so refuse it now. */
    size_t slots = sl_handles_slots_after(&world->handles, count);
    if (growth_to(world, slots) > sl_memory_left(&world->memory)) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    SL_TRY(sl_handles_reserve(&world->handles, count));
    SL_TRY(sl_grow(&world->memory, SL_MEMORY_ACTORS, world->arrivals.count + count,
                   sizeof(sl_pending_spawn), &world->arrivals.items));
    return sl_lane_reserve(&world->queue.lanes[0], &world->memory, slots, count,
                           SL_STATE_COMMAND_BYTES);
}

uint64_t sl_world_spawn(sightline_world *world, const sl_actor_state *state)
{
    bool source = (state->flags & SL_SOURCE) != 0;
    uint64_t handle = sl_handles_allocate(&world->handles, source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    sl_pending_spawn *arrivals = world->arrivals.items;
    arrivals[world->arrivals.count++] =
        (sl_pending_spawn){sl_handle_slot(handle), state->parent, source};
    sl_lane_push_state(&world->queue.lanes[0], SL_COMMAND_SPAWN, handle, state, 0);
    return handle;
}

static sightline_status make_room(sightline_world *world)
{
    const sl_pending_spawn *arrivals = world->arrivals.items;
    bool followers = false;
    for (size_t i = 0; i < world->arrivals.count; i++) {
        followers |= arrivals[i].parent != SL_NO_SLOT;
    }
    uint32_t slots = world->handles.slots;
    uint32_t roomy = slots + slots / 4 + 16;
    if (slots > world->actors.capacity &&
        2 * growth_to(world, roomy) < sl_memory_left(&world->memory)) {
        slots = roomy;
    }
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(&world->actors, slots));
    SL_TRY(sl_actors_reserve_spawns(&world->actors, world->arrivals.count, followers));
    return sl_world_reserve(world, slots);
}

static void admit_arrivals(sightline_world *world)
{
    const sl_pending_spawn *arrivals = world->arrivals.items;
    world->actors.slots = world->handles.slots;
    for (size_t i = 0; i < world->arrivals.count; i++) {
        if (!arrivals[i].source) {
            sl_actors_assign_spawn_index(&world->actors, arrivals[i].slot);
        } else if (arrivals[i].parent != SL_NO_SLOT) {
            sl_sources_attach(&world->actors, arrivals[i].slot, arrivals[i].parent);
        }
    }
    world->step.spawned_many = world->arrivals.count > LEAST_MASS_SPAWN + world->actors.slots / 4;
    world->arrivals.count = 0;
}

sightline_status sl_world_take_commands(sightline_world *world)
{
    if (world->arrivals.count > 0 || world->columns_need_growth) {
        SL_TRY(make_room(world));
    }
    sl_memory *memory = &world->memory;
    SL_TRY(sl_list_drain(&world->taken.edits, &world->queued.edits, memory, sizeof(sl_edit)));
    SL_TRY(sl_list_drain(&world->taken.orders, &world->queued.orders, memory,
                         sizeof(sl_team_command)));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME,
                         sl_min_u32(world->dispatcher.threads, sl_pages_for(world->handles.slots)),
                         sizeof(sl_worker_summary), &world->findings));
    world->queued_layer_bytes = 0;
    admit_arrivals(world);
    sl_queue_take(&world->queue, &world->actors);
    return SIGHTLINE_OK;
}

void sl_world_recycle_commands(sightline_world *world)
{
    sl_queue_recycle(&world->queue);
    if (world->step.spawned_many) {
        sl_queue_trim(&world->queue, world->actors.slots);
        world->fog.cells.output.oversized = true;
        world->fog.actor_deltas.output.oversized = true;
        if (world->arrivals.count == 0) {
            sl_release(&world->memory, world->arrivals.items);
            world->arrivals.items = NULL;
        }
    }
}
