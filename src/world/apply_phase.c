/* The apply phase, which applies the taken commands to the actors, the spatial index and the
 * terrain. This file also rolls those changes back, or publishes the actors. */
#include "actors/sources.h"
#include "world/world.h"

#include <string.h>

/* Visiting a dirty page costs about as much as applying COMMANDS_PER_PAGE commands. */
enum { COMMANDS_PER_JOB = 1000, COMMANDS_PER_PAGE = 15, PUBLISHED_PER_JOB = 2500 };

/* The deaths are noted here, because the later loops change the spatial index. */
static sightline_status apply_job(void *context, sl_job job)
{
    sightline_world *world = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t page = world->actors.dirty_pages[i];
        sl_queue_apply_page(&world->queue, &world->actors, page, world->step.frames.last);
        sl_visibility_note_deaths(&world->fog.visibility, &world->fog.last, page);
    }
    return SIGHTLINE_OK;
}

static sightline_status follow_job(void *context, sl_job job)
{
    sl_actors *actors = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_sources_follow_page(actors, actors->dirty_pages[i]);
    }
    return SIGHTLINE_OK;
}

static sightline_status summarize_job(void *context, sl_job job)
{
    sightline_world *world = context;
    sl_actors *actors = &world->actors;
    sl_worker_summary *summary = &world->worker_summaries[job.worker];
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t page = actors->dirty_pages[i];
        sl_sources_expire_page(actors, page, world->step.frames.frame);
        world->page_history[page].revision = world->revision + 1;
        sl_page_changes *changes = &world->page_history[page].changes;
        sl_summarize_page(actors, page, world->fog.visibility.marked, &summary->changes, changes);
        sl_dirty_mark_page(&world->dirty_footprints, &world->footprints, page, changes,
                           &summary->cost);
        sl_spatial_apply_page(&world->index, page, changes);
    }
    return SIGHTLINE_OK;
}

static void apply_to_actors(sightline_world *world)
{
    sl_actors *actors = &world->actors;
    sl_dispatcher *dispatcher = &world->dispatcher;
    sl_sources_mark_expiring(actors, world->step.frames.frame);
    sl_actors_list_dirty_pages(actors);
    if (actors->dirty_page_count == 0) {
        return;
    }
    uint64_t work = world->queue.taken_commands + actors->dirty_count +
                    (uint64_t)actors->dirty_page_count * COMMANDS_PER_PAGE;
    uint32_t grain = sl_grain_for(dispatcher, actors->dirty_page_count, work, COMMANDS_PER_JOB);
    uint32_t workers = sl_min_u32(dispatcher->threads, sl_pages_for(actors->slots));
    SL_ASSERT(workers <= sl_allocation_size(world->worker_summaries) / sizeof(sl_worker_summary));
    memset(world->worker_summaries, 0, workers * sizeof *world->worker_summaries);
    SL_ASSERT(actors->dirty_page_count <= sl_pages_for(actors->slots));
    (void)sl_parallel_for(dispatcher, "apply commands", actors->dirty_page_count, grain, apply_job,
                          world);
    if (actors->attached_count > 0) {
        (void)sl_parallel_for(dispatcher, "move followers", actors->dirty_page_count, grain,
                              follow_job, actors);
        sl_actors_list_dirty_pages(actors);
    }
    (void)sl_parallel_for(dispatcher, "summarize changes", actors->dirty_page_count, grain,
                          summarize_job, world);
    for (uint32_t i = 0; i < workers; i++) {
        sl_change_summary_add(&world->step.changes, &world->worker_summaries[i].changes);
        sl_dirty_cost_add(&world->dirty_footprints.cost, &world->worker_summaries[i].cost);
    }
    actors->dirty_count = world->step.changes.dirty_slots;
    actors->earliest_expiry =
        sl_earlier_expiry(actors->earliest_expiry, world->step.changes.earliest_expiry);
}

static sightline_status apply_edit(sightline_world *world, const sl_edit *edit)
{
    bool changed = false;
    SL_TRY(sl_terrain_edit(world->terrain, edit, &changed));
    return sl_list_append(&world->applied_edits, &world->memory, edit, changed ? 1 : 0,
                          sizeof *edit);
}

static sightline_status edit_blocked_cells(sightline_world *world, const sl_actor_state *actor,
                                           sl_edit_kind kind)
{
    if (!sl_is_blocking(actor)) {
        return SIGHTLINE_OK;
    }
    sl_edit edit = {sl_body_rect(actor, &world->actors.grid), kind, actor->block_top};
    return apply_edit(world, &edit);
}

/* Applies the host's edits, and then moves the cells that blocking actors occupy. */
static sightline_status apply_to_terrain(sightline_world *world)
{
    const sl_edit *edits = world->taken.edits.items;
    for (size_t i = 0; i < world->taken.edits.count; i++) {
        SL_TRY(apply_edit(world, &edits[i]));
    }
    const sl_actors *actors = &world->actors;
    for (uint32_t i = 0; world->step.changes.blockers_changed && i < actors->dirty_page_count;
         i++) {
        uint32_t page = actors->dirty_pages[i];
        sl_scan scan = sl_scan_page(actors->dirty, page);
        for (uint32_t slot = 0;
             actors->pages[page].blockers_changed && sl_scan_next(&scan, &slot);) {
            if (((actors->now.hot[slot].flags | actors->next.hot[slot].flags) & SL_OPAQUE) == 0) {
                continue;
            }
            sl_actor_state now = sl_actor_at(&actors->now, slot);
            sl_actor_state next = sl_actor_at(&actors->next, slot);
            if (sl_blocking_differs(&now, &next)) {
                SL_TRY(edit_blocked_cells(world, &now, SL_EDIT_UNBLOCK));
                SL_TRY(edit_blocked_cells(world, &next, SL_EDIT_BLOCK));
            }
        }
    }
    return SIGHTLINE_OK;
}

/* In a save of format 1, every actor with SL_BLOCKS is opaque. */
static void correct_opacity(sl_actors *actors)
{
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        sl_actor_state state = sl_actor_at(&actors->next, slot);
        if (sl_is_actor(&state) && (state.flags & SL_BLOCKS) != 0) {
            sl_state_derive_flags(&state, &actors->kinds_found);
            sl_actors_edit(actors, slot, &state);
        }
    }
}

sightline_status sl_world_apply(sightline_world *world)
{
    SL_ASSERT(world->applied_edits.count == 0);
    sl_footprints *store = &world->footprints;
    sl_dirty_footprints *dirty = &world->dirty_footprints;
    world->step.usage_before = store->usage;
    if (world->step.rules_changed) {
        correct_opacity(&world->actors);
    }
    apply_to_actors(world);
    if (dirty->cost.resized > 0) {
        sl_footprints_add_usage(store, &dirty->cost.usage_change);
    }
    if (world->step.rules_changed) {
        sl_world_set_format_1_rules(world, false);
        sl_dirty_mark_teams(dirty, store, NULL);
    } else if (sl_teams_any(world->fog.renumbered)) {
        sl_dirty_mark_teams(dirty, store, &world->fog.renumbered);
    }
    if (world->actors.dirty_count > 0) {
        SL_TRY(sl_spatial_update(&world->index, &world->dispatcher,
                                 world->step.changes.visibility_dirty_count + dirty->cost.resized));
    }
    SL_TRY(apply_to_terrain(world));
    return sl_dirty_mark_edited(dirty, store, &world->index, &world->dispatcher,
                                world->applied_edits.items, world->applied_edits.count);
}

void sl_world_roll_back_apply(sightline_world *world)
{
    SL_ASSERT(world->step.status != SIGHTLINE_OK);
    if (world->step.rules_changed) {
        sl_world_set_format_1_rules(world, true);
    }
    sl_terrain_roll_back(world->terrain);
    sl_sources_roll_back_expiry(&world->actors);
    sl_fog_roll_back(&world->fog, &world->dispatcher);
    world->footprints.usage = world->step.usage_before;
    sl_footprints_settle(&world->footprints, 0);
    sl_spatial_roll_back(&world->index);
}

static sightline_status publish_job(void *context, sl_job job)
{
    sl_actors *actors = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_actors_publish_page(actors, actors->dirty_pages[i]);
    }
    return SIGHTLINE_OK;
}

static void free_removed_slots(sightline_world *world, uint32_t page)
{
    sl_actors *actors = &world->actors;
    sl_scan scan = sl_scan_page(actors->edited, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if (!sl_bitset_has(actors->living, slot)) {
            sl_actors_unlink(actors, slot);
            sl_handles_free(&world->handles, slot);
        }
    }
}

void sl_world_publish_actors(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_STEPPING && world->step.status == SIGHTLINE_OK);
    sl_actors *actors = &world->actors;
    uint32_t pages = actors->dirty_page_count;
    (void)sl_parallel_for(
        &world->dispatcher, "publish actors", pages,
        sl_grain_for(&world->dispatcher, pages, actors->dirty_count, PUBLISHED_PER_JOB),
        publish_job, actors);
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        if (actors->pages[actors->dirty_pages[i]].has_removals) {
            free_removed_slots(world, actors->dirty_pages[i]);
        }
    }
    actors->hash += world->step.changes.hash_delta;
    actors->actor_count += (uint32_t)world->step.changes.actors_gained;
    actors->off_map_count += (uint32_t)world->step.changes.off_map_gained;
    actors->source_count += (uint32_t)world->step.changes.sources_gained;
    actors->ray_target_count += (uint32_t)world->step.changes.ray_targets_gained;
    sl_actors_clear_dirty(actors);
    const sl_dirty_cost *cost = &world->dirty_footprints.cost;
    if (cost->resized > 0) {
        world->footprints.redraw_cost += cost->redraw_cost_delta;
        sl_footprints_settle(&world->footprints, cost->reach_lost);
    }
    sl_spatial_publish(&world->index, &world->dispatcher);
}
