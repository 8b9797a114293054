/* Queues spawns, and hands the queued commands to a step. The columns grow here, as a step starts,
 * because no other thread is reading them then. */
#include "actors/sources.h"
#include "world/world.h"

enum { MIN_MASS_SPAWN = 4096 };

sightline_status sl_world_reserve(sightline_world *world, uint32_t slots)
{
    SL_ASSERT(sl_world_activity(world) == SL_IDLE);
    sl_actors *actors = &world->actors;
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(actors, slots));
    SL_TRY(sl_grow_exact(&world->memory, SL_MEMORY_ACTORS, sl_pages_for(actors->capacity),
                         sizeof(sl_page_history), &world->page_history));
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

sightline_status sl_world_reserve_spawns(sightline_world *world, size_t count,
                                         const sl_claim *claim)
{
    SL_TRY(sl_claim_check(claim, world, count, "the new actors or sources"));
    size_t slots = sl_handles_slots_after(&world->handles, count);
    SL_TRY(sl_handles_reserve(&world->handles, count));
    SL_TRY(sl_grow(&world->memory, SL_MEMORY_ACTORS, world->pending_spawns.count + count,
                   sizeof(sl_pending_spawn), &world->pending_spawns.items));
    SL_TRY(sl_lane_reserve(&world->queue.lanes[0], &world->memory, slots, count,
                           SL_STATE_COMMAND_BYTES));
    world->claim = *claim;
    return SIGHTLINE_OK;
}

uint64_t sl_world_spawn(sightline_world *world, const sl_actor_state *state)
{
    bool source = (state->flags & SL_SOURCE) != 0;
    uint64_t handle = sl_handles_allocate(&world->handles, source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    sl_pending_spawn *spawns = world->pending_spawns.items;
    SL_ASSERT(world->pending_spawns.count < sl_allocation_size(spawns) / sizeof *spawns);
    spawns[world->pending_spawns.count++] =
        (sl_pending_spawn){sl_handle_slot(handle), state->parent, source};
    sl_bitset_set(world->handles.followers, sl_handle_slot(handle), state->parent != SL_NO_SLOT);
    sl_lane_push_state(&world->queue.lanes[0], SL_COMMAND_SPAWN, handle, state, 0);
    return handle;
}

static sightline_status grow_columns(sightline_world *world)
{
    const sl_claim *claim = &world->claim;
    uint32_t slots = world->handles.slots;
    /* The columns get slack only if the budget has plenty of room for it. */
    uint32_t with_slack = slots + slots / 4 + 16;
    if (slots > world->actors.capacity &&
        2 * sl_claim_columns(claim, world, with_slack) + sl_claim_total(claim) <
            sl_memory_left(&world->memory)) {
        slots = with_slack;
    }
    world->columns_need_growth = true;
    SL_TRY(sl_actors_reserve(&world->actors, slots));
    SL_TRY(
        sl_actors_reserve_spawns(&world->actors, world->pending_spawns.count, claim->attachments));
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

static sightline_status take_commands(sightline_world *world)
{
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
    world->claimed_by_step = sl_claim_total(&world->claim);
    world->claim = (sl_claim){0};
    world->claimed_layers |= sl_terrain_own_layers(world->terrain);
    take_spawns(world);
    sl_queue_take(&world->queue, &world->actors);
    return SIGHTLINE_OK;
}

sightline_status sl_world_take_commands(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_IDLE);
    /* Each thread needs scratch memory, so a step near the budget runs on one. */
    if (world->passed_budget ||
        sl_claim_total(&world->claim) > sl_memory_left(&world->memory) / 2) {
        world->dispatcher.threads = 1;
    }
    sightline_status status = take_commands(world);
    if (status != SIGHTLINE_OK) {
        sl_world_trim_after_step(world, status);
    }
    return status;
}

void sl_world_recycle_commands(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_STEPPING);
    sl_queue_recycle(&world->queue);
    world->claimed_by_step = 0;
}
