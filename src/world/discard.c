/* The public call that drops the waiting commands. Some of them are still in the queue, and a
 * failed step may have applied others to the actors' `next` states. */
#include "actors/sources.h"
#include "world/world.h"

/* A discarded spawn has its slot already. So it becomes the spawn of something that is not alive,
 * whose slot the next step frees as it does after a removal. */
static void requeue_spawns_as_removed(sightline_world *world)
{
    const sl_pending_spawn *spawns = world->pending_spawns.items;
    for (size_t i = 0; i < world->pending_spawns.count; i++) {
        uint32_t slot = spawns[i].slot;
        sl_actor_state removed = {.x = -1,
                                  .y = -1,
                                  .reach = SIGHTLINE_REACH_NONE,
                                  .parent = spawns[i].parent,
                                  .flags = spawns[i].source ? SL_SOURCE : 0};
        uint32_t generation = world->handles.entries[slot] >> SL_SLOT_KIND_BITS;
        /* The chunks of the discarded spawns are spare now, so there is room. */
        sl_lane_push_state(&world->queue.lanes[0], SL_COMMAND_SPAWN,
                           sl_handle(world->handles.tag, generation, slot), &removed, 0);
        sl_handles_set_kind(&world->handles, slot, SL_SLOT_REMOVED);
    }
}

/* Gives a slot its state and its handle of the last frame. A dirty slot stays dirty, so that the
 * next step corrects the bitsets that describe `next`. */
static void restore_slot(sightline_world *world, uint32_t slot)
{
    sl_actors *actors = &world->actors;
    sl_actor_state state = sl_actor_at(&actors->now, slot);
    bool is_source = (state.flags & SL_SOURCE) != 0;
    if (state.flags & SL_ALIVE) {
        sl_handles_set_kind(&world->handles, slot, is_source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    }
    if (!sl_bitset_has(actors->dirty, slot)) {
        return;
    }
    if ((state.flags & SL_ALIVE) == 0) {
        state = sl_actor_at(&actors->next, slot);
        state.flags &= (uint16_t)~SL_ALIVE;
        sl_state_derive_flags(&state, &actors->kinds_found);
        sl_handles_set_kind(&world->handles, slot, SL_SLOT_REMOVED);
    } else if (is_source) {
        sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
        page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, state.last_frame);
        actors->earliest_expiry = sl_earlier_expiry(actors->earliest_expiry, state.last_frame);
    }
    sl_actor_store(&actors->next, slot, &state);
}

sightline_status sightline_world_discard(sightline_world *world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    sl_queue_discard(&world->queue);
    requeue_spawns_as_removed(world);
    for (uint32_t slot = 0; slot < world->actors.slots; slot++) {
        restore_slot(world, slot);
    }
    world->queued.edits.count = world->taken.edits.count = 0;
    world->queued.team_commands.count = world->taken.team_commands.count = 0;
    world->claim =
        (sl_claim){.contacts = world->claim.contacts, .attachments = world->claim.attachments};
    world->claimed_layers = sl_terrain_own_layers(world->terrain);
    sl_world_trim(world);
    return SIGHTLINE_OK;
}
