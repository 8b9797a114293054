/* The apply phase, which applies the taken commands to the actors, the spatial grids and the
 * terrain. This file also rolls those changes back, or publishes the actors. */
#include "actors/sources.h"
#include "platform/clock.h"
#include "world/world.h"

#include <string.h>

/* Visiting a dirty page costs about as much as applying COMMANDS_PER_PAGE commands. */
enum { COMMANDS_PER_JOB = 1000, COMMANDS_PER_PAGE = 15, PUBLISHED_PER_JOB = 2500 };

static void summarize_page(sightline_world *world, uint32_t page, sl_worker_summary *summary)
{
    sl_actors *actors = &world->actors;
    sl_sources_expire_page(actors, page, world->step.frames.frame);
    sl_page_changes changes;
    sl_summarize_page(actors, page, world->fog.visibility.marked, world->bucket_moves,
                      &summary->changes, &changes);
    sl_dirty_mark_page(&world->dirty_footprints, &world->footprints, page, &changes,
                       &summary->cost);
}

/* Without attached sources no page depends on another, so each page is summarized at once, while it
 * is still in the cache. */
static sightline_status apply_job(void *context, sl_job job)
{
    sightline_world *world = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t page = world->actors.dirty_pages[i];
        sl_queue_apply_page(&world->queue, &world->actors, page, world->step.frames.last);
        if (world->actors.attached_count == 0) {
            summarize_page(world, page, &world->worker_summaries[job.worker]);
        }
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
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        summarize_page(world, world->actors.dirty_pages[i], &world->worker_summaries[job.worker]);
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
    (void)sl_parallel_for(dispatcher, actors->dirty_page_count, grain, apply_job, world);
    if (actors->attached_count > 0) {
        (void)sl_parallel_for(dispatcher, actors->dirty_page_count, grain, follow_job, actors);
        sl_actors_list_dirty_pages(actors);
        (void)sl_parallel_for(dispatcher, actors->dirty_page_count, grain, summarize_job, world);
    }
    for (uint32_t i = 0; i < workers; i++) {
        sl_change_summary_add(&world->step.changes, &world->worker_summaries[i].changes);
        sl_dirty_cost_add(&world->dirty_footprints.cost, &world->worker_summaries[i].cost);
    }
    actors->dirty_count = world->step.changes.dirty_slots;
    actors->has_ghosts |= world->step.changes.has_ghosts;
    actors->earliest_expiry =
        sl_earlier_expiry(actors->earliest_expiry, world->step.changes.earliest_expiry);
}

static void apply_bucket_moves(sightline_world *world, sl_dispatcher *dispatcher, bool roll_back)
{
    size_t total = world->step.changes.bucket_moves;
    sl_spatial_apply_moves(&world->spatial_grid, dispatcher, &world->actors, world->bucket_moves,
                           total, roll_back);
    sl_spatial_apply_moves(&world->large_spatial_grid, dispatcher, &world->actors,
                           world->bucket_moves, total, roll_back);
}

static void run_grid_update(void *context)
{
    sightline_world *world = context;
    apply_bucket_moves(world, &world->grid_update.dispatcher, false);
}

/* The update gains little from more threads, so it runs during the look phase on a quarter of them.
 */
static void start_grid_update(sightline_world *world)
{
    SL_ASSERT(!world->grid_update.running);
    sl_dispatcher *dispatcher = &world->dispatcher;
    world->grid_update =
        (sl_grid_update){.task = {.run = run_grid_update, .context = world},
                         .dispatcher = {.pool = dispatcher->pool,
                                        .threads = sl_max_u32(dispatcher->threads / 4, 1),
                                        .time_jobs = dispatcher->time_jobs,
                                        .threads_used = 1},
                         .running = true};
    uint64_t start = sl_now_ns();
    sl_task_start(dispatcher->pool, &world->grid_update.task);
    dispatcher->loops_ns += sl_now_ns() - start;
}

void sl_world_wait_for_grid_update(sightline_world *world)
{
    sl_grid_update *update = &world->grid_update;
    if (!update->running) {
        return;
    }
    sl_dispatcher *dispatcher = &world->dispatcher;
    uint64_t start = sl_now_ns();
    sl_task_wait(dispatcher->pool, &update->task);
    update->running = false;
    dispatcher->loops_ns += sl_now_ns() - start;
    dispatcher->longest_jobs_ns += update->dispatcher.longest_jobs_ns;
    dispatcher->threads_used =
        sl_max_u32(dispatcher->threads_used, update->dispatcher.threads_used + 1);
}

static sightline_status update_spatial_grids(sightline_world *world)
{
    const sl_change_summary *changes = &world->step.changes;
    if (changes->bucket_moves == 0) {
        return SIGHTLINE_OK;
    }
    if (changes->has_large || world->large_spatial_grid.heads) {
        SL_TRY(sl_spatial_reserve(&world->large_spatial_grid, &world->actors));
    }
    world->step.grids_updated = true;
    /* Before the look phase ends, only the search for the viewers of an edit reads the spatial
     * grid. */
    bool needed_now = world->taken.edits.count > 0 || changes->blockers_changed;
    if (needed_now || sl_workers_for(&world->dispatcher, changes->bucket_moves,
                                     SL_BUCKET_MOVES_PER_JOB / 2) == 1) {
        apply_bucket_moves(world, &world->dispatcher, false);
    } else {
        start_grid_update(world);
    }
    return SIGHTLINE_OK;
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
    return sl_is_blocking(actor)
               ? apply_edit(world, &(sl_edit){sl_body_rect(actor, &world->actors.grid), kind, 0})
               : SIGHTLINE_OK;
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
            if (sl_blocking_differs(&actors->now[slot], &actors->next[slot])) {
                SL_TRY(edit_blocked_cells(world, &actors->now[slot], SL_EDIT_UNBLOCK));
                SL_TRY(edit_blocked_cells(world, &actors->next[slot], SL_EDIT_BLOCK));
            }
        }
    }
    return SIGHTLINE_OK;
}

/* A sense with `with_sight` gets its footprints only once there is an actor of a kind that it
 * finds. */
static sightline_status enable_needed_senses(sightline_world *world)
{
    sl_senses_in_use *in_use = &world->footprints.in_use;
    sl_senses_in_use_add(in_use, &world->dirty_footprints.cost.in_use);
    uint32_t columns = in_use->columns;
    uint32_t kinds = world->step.changes.kinds | world->loaded_ghost_kinds;
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &world->options.senses[i];
        if (sense->with_sight && (sense->finds & kinds) != 0) {
            in_use->columns |= 1U << i;
            in_use->senses |= 1U << i;
        }
    }
    if (in_use->columns != columns) {
        SL_TRY(sl_footprints_reserve(&world->footprints));
        sl_dirty_mark_all(&world->dirty_footprints, &world->footprints);
    }
    return SIGHTLINE_OK;
}

/* In a save of format 1, every actor with SL_BLOCKS is opaque. */
static void correct_opacity(sl_actors *actors)
{
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (sl_is_actor(&actors->next[slot]) && (actors->next[slot].flags & SL_BLOCKS) != 0) {
            sl_state_update_opacity(&actors->next[slot], actors->sight_finds);
            actors->hot[slot].flags = 0;
            sl_actors_mark_dirty(actors, slot);
        }
    }
}

sightline_status sl_world_apply(sightline_world *world)
{
    SL_ASSERT(world->applied_edits.count == 0);
    world->step.in_use_before = world->footprints.in_use;
    if (world->step.rules_changed) {
        correct_opacity(&world->actors);
    }
    apply_to_actors(world);
    sl_visibility_note_deaths(&world->fog.visibility, &world->dispatcher);
    if (world->step.rules_changed) {
        sl_world_set_format_1_rules(world, false);
        sl_dirty_mark_all(&world->dirty_footprints, &world->footprints);
    }
    SL_TRY(update_spatial_grids(world));
    SL_TRY(apply_to_terrain(world));
    SL_TRY(enable_needed_senses(world));
    return sl_dirty_mark_edited(&world->dirty_footprints, &world->footprints, &world->spatial_grid,
                                &world->dispatcher, world->applied_edits.items,
                                world->applied_edits.count);
}

void sl_world_roll_back_apply(sightline_world *world)
{
    SL_ASSERT(world->step.status != SIGHTLINE_OK);
    sl_footprints *store = &world->footprints;
    uint32_t new_columns = store->in_use.columns & ~world->step.in_use_before.columns;
    for (uint32_t slot = 0; new_columns != 0 && slot < world->actors.slots; slot++) {
        sl_footprints_clear_slot(store, slot, new_columns);
    }
    store->in_use = world->step.in_use_before;
    if (world->step.rules_changed) {
        sl_world_set_format_1_rules(world, true);
    }
    sl_terrain_roll_back(world->terrain);
    sl_world_wait_for_grid_update(world);
    if (world->step.grids_updated) {
        apply_bucket_moves(world, &world->dispatcher, true);
    }
    sl_sources_roll_back_expiry(&world->actors);
    sl_actors_invalidate_hot(&world->actors);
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
    sl_scan scan = sl_scan_page(actors->dirty, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if ((actors->next[slot].flags & SL_ALIVE) == 0) {
            sl_footprints_clear_slot(&world->footprints, slot, world->footprints.in_use.columns);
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
        &world->dispatcher, pages,
        sl_grain_for(&world->dispatcher, pages, actors->dirty_count, PUBLISHED_PER_JOB),
        publish_job, actors);
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        if (actors->pages[actors->dirty_pages[i]].has_removals) {
            free_removed_slots(world, actors->dirty_pages[i]);
        }
    }
    actors->hash += world->step.changes.hash_delta;
    actors->actor_count += (uint32_t)world->step.changes.actors_gained;
    actors->source_count += (uint32_t)world->step.changes.sources_gained;
    sl_actors_clear_dirty(actors);
    world->footprints.redraw_cost += world->dirty_footprints.cost.redraw_cost_delta;
    sl_footprints_shrink_max_reach(&world->footprints, world->dirty_footprints.cost.reach_lost);
}
