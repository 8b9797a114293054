/* Queues spawns, and hands the queued commands to a step. The columns grow here, as a step starts,
 * because no other thread is reading them then. */
#include "actors/sources.h"
#include "world/world.h"

/* SLOT_BYTES is roughly what all columns take for one slot, not counting the sets of teams. */
enum { SLOT_BYTES = 224, MIN_MASS_SPAWN = 4096 };

/* Estimates the extra bytes needed to grow the columns to `slots` slots. The columns are copied one
 * at a time, so the peak includes one old copy of the widest. */
static uint64_t bytes_to_grow(const sightline_world *world, size_t slots)
{
    uint64_t per_slot = SLOT_BYTES + 3 * sizeof(uint64_t) * world->fog.visibility.words;
    uint32_t capacity = world->actors.capacity;
    return slots > capacity ? (slots - capacity) * per_slot + capacity * sizeof(sl_cold_fields) : 0;
}

sightline_status sl_world_reserve(sightline_world *world, uint32_t slots)
{
    SL_ASSERT(sl_world_activity(world) == SL_IDLE);
    sl_actors *actors = &world->actors;
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(actors, slots));
    SL_TRY(sl_spatial_reserve(&world->index));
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
    SL_ASSERT(state->sense < SIGHTLINE_MAX_SENSES);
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
                     world->queued.team_commands.count + world->taken.edits.count +
                     world->taken.team_commands.count;
    for (uint32_t i = 0; i < world->queue.lane_count; i++) {
        waiting += world->queue.lanes[i].filling.page_count;
    }
    return waiting > 0;
}

sightline_status sl_world_reserve_spawns(sightline_world *world, size_t count)
{
    /* A queued spawn needs its slot even if it is removed again. So a spawn that would make every
     * step exceed the budget is refused here. */
    size_t slots = sl_handles_slots_after(&world->handles, count);
    if (bytes_to_grow(world, slots) > sl_memory_left(&world->memory)) {
        return sl_memory_refuse(&world->memory, "the new actors or sources");
    }
    SL_TRY(sl_handles_reserve(&world->handles, count));
    SL_TRY(sl_grow(&world->memory, SL_MEMORY_ACTORS, world->pending_spawns.count + count,
                   sizeof(sl_pending_spawn), &world->pending_spawns.items));
    return sl_lane_reserve(&world->queue.lanes[0], &world->memory, slots, count,
                           SL_STATE_COMMAND_BYTES);
}

uint64_t sl_world_spawn(sightline_world *world, const sl_actor_state *state)
{
    bool source = (state->flags & SL_SOURCE) != 0;
    uint64_t handle = sl_handles_allocate(&world->handles, source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    sl_pending_spawn *spawns = world->pending_spawns.items;
    SL_ASSERT(world->pending_spawns.count < sl_allocation_size(spawns) / sizeof *spawns);
    spawns[world->pending_spawns.count++] =
        (sl_pending_spawn){sl_handle_slot(handle), state->parent, source};
    sl_lane_push_state(&world->queue.lanes[0], SL_COMMAND_SPAWN, handle, state, 0);
    return handle;
}

static sightline_status grow_columns(sightline_world *world)
{
    const sl_pending_spawn *spawns = world->pending_spawns.items;
    bool any_attached = false;
    for (size_t i = 0; i < world->pending_spawns.count; i++) {
        any_attached |= spawns[i].parent != SL_NO_SLOT;
    }
    uint32_t slots = world->handles.slots;
    /* The columns get slack only if the budget has plenty of room for it. */
    uint32_t with_slack = slots + slots / 4 + 16;
    if (slots > world->actors.capacity &&
        2 * bytes_to_grow(world, with_slack) < sl_memory_left(&world->memory)) {
        slots = with_slack;
    }
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(&world->actors, slots));
    SL_TRY(sl_actors_reserve_spawns(&world->actors, world->pending_spawns.count, any_attached));
    return sl_world_reserve(world, slots);
}

static void take_spawns(sightline_world *world)
{
    SL_ASSERT(world->handles.slots <= world->actors.capacity);
    const sl_pending_spawn *spawns = world->pending_spawns.items;
    world->actors.slots = world->handles.slots;
    for (size_t i = 0; i < world->pending_spawns.count; i++) {
        if (!spawns[i].source) {
            sl_actors_assign_spawn_index(&world->actors, spawns[i].slot);
        } else if (spawns[i].parent != SL_NO_SLOT) {
            sl_sources_attach(&world->actors, spawns[i].slot, spawns[i].parent);
        }
    }
    world->step.mass_spawn = world->pending_spawns.count > MIN_MASS_SPAWN + world->actors.slots / 4;
    world->pending_spawns.count = 0;
}

sightline_status sl_world_take_commands(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_IDLE);
    if (world->pending_spawns.count > 0 || world->columns_need_growth) {
        SL_TRY(grow_columns(world));
    }
    sl_memory *memory = &world->memory;
    SL_TRY(sl_list_drain(&world->taken.edits, &world->queued.edits, memory, sizeof(sl_edit)));
    SL_TRY(sl_list_drain(&world->taken.team_commands, &world->queued.team_commands, memory,
                         sizeof(sl_team_command)));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME,
                         sl_min_u32(world->dispatcher.threads, sl_pages_for(world->handles.slots)),
                         sizeof(sl_worker_summary), &world->worker_summaries));
    SL_TRY(sl_fog_start(&world->fog, world->taken.team_commands.items,
                        world->taken.team_commands.count));
    world->queued_layer_bytes = 0;
    take_spawns(world);
    sl_queue_take(&world->queue, &world->actors);
    return SIGHTLINE_OK;
}

void sl_world_recycle_commands(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_STEPPING);
    sl_queue_recycle(&world->queue);
    if (world->step.mass_spawn) {
        sl_queue_trim(&world->queue, world->actors.slots);
        world->fog.cells.output.oversized = true;
        world->fog.actor_deltas.output.oversized = true;
        if (world->pending_spawns.count == 0) {
            sl_release(&world->memory, world->pending_spawns.items);
            world->pending_spawns.items = NULL;
        }
    }
}
