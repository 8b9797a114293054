/* A step computes the next frame:
 *
 *   start     takes the queued commands, on the host's thread.
 *   apply     applies them to the actors and the terrain.
 *   look      computes the footprints that changed, and counts them.
 *   merge     works out what each team sees.
 *   walk      updates the matrix, if the world has one.
 *   publish   makes the new frame the last frame, on the host's thread.
 *
 * Everything that can fail happens before publishing, and changes nothing that the host may be
 * reading. So the phases from apply to walk can overlap the host's own work, and a failed step can
 * be rolled back. */
#include "jobs/zone.h"
#include "matrix/pair_rules.h"
#include "platform/clock.h"
#include "world/world.h"

enum { DELTAS_PER_JOB = 400 };

sl_scene sl_world_scene(const sightline_world *world)
{
    return (sl_scene){.actors = &world->actors,
                      .columns = world->actors.now,
                      .index = &world->index,
                      .rules = &world->fog.last,
                      .footprints = world->footprints.by_slot,
                      .simd = world->options.simd,
                      .fov = world->footprints.fov,
                      .seen = world->fog.visibility.seen.now,
                      .contact = world->fog.visibility.contact.now,
                      .teams = world->options.teams,
                      .team_words = world->fog.visibility.words,
                      .widest = world->footprints.widest,
                      .frame = world->frame};
}

/* Returns the scene of the frame that the running step is computing. */
static sl_scene next_scene(const sightline_world *world)
{
    sl_scene scene = sl_world_scene(world);
    scene.columns = world->actors.next;
    scene.rules = &world->fog.next;
    scene.seen = world->fog.visibility.seen.next;
    scene.contact = world->fog.visibility.contact.next;
    scene.frame = world->step.frames.frame;
    scene.host_env = &world->step.host_env;
    scene.edit_count = world->applied_edits.count;
    scene.rules_changed = world->step.rules_changed;
    scene.sharing_changed = sl_fog_sharing_changed(&world->fog);
    scene.watchers_changed = world->step.changes.watchers_changed;
    return scene;
}

static sightline_status look(sightline_world *world)
{
    return sl_stamper_run(&world->fog.stamper, &world->dispatcher, world->options.job_size);
}

static sightline_status merge(sightline_world *world)
{
    sl_merge_inputs inputs = {.commands = world->taken.team_commands.items,
                              .command_count = world->taken.team_commands.count,
                              .frames = world->step.frames,
                              .marked_count = world->step.changes.visibility_dirty_count,
                              .terrain_changed = world->applied_edits.count > 0,
                              .rules_changed = world->step.rules_changed};
    return sl_fog_merge(&world->fog, &world->dispatcher, &inputs);
}

/* Flags in the index the actors whose pairs may change although they did not: those that an edit of
 * the terrain reached, and stealthy or submerged ones that other teams now see. */
static void flag_indirect_changes(sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    const sl_actor_visibility *visibility = &world->fog.visibility;
    sl_scan scan = sl_scan_all(world->dirty_footprints.slots,
                               world->applied_edits.count > 0 ? actors->slots : 0);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sl_spatial_flag_change(&world->index, slot);
    }
    scan = sl_scan_all(visibility->changed,
                       visibility->changed_count > 0 ? actors->spawn_index_count : 0);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        sl_actor_state actor = sl_actor_at(&actors->next, actors->by_spawn_index[index]);
        if (sl_pair_depends_on_team(sl_matrix_options(world->matrix), &actor)) {
            sl_spatial_flag_change(&world->index, actors->by_spawn_index[index]);
        }
    }
    sl_spatial_list_touched_tiles(&world->index);
}

static sightline_status walk(sightline_world *world)
{
    sl_scene last = sl_world_scene(world);
    sl_scene next = next_scene(world);
    if (!sl_matrix_is_stored(world->matrix)) {
        last.replaced = world->dirty_footprints.slots;
        last.previous = world->footprints.previous;
        flag_indirect_changes(world);
    }
    return sl_matrix_walk(world->matrix, &world->dispatcher, &last, &next,
                          world->dirty_footprints.cost.count, next.frame != world->frame);
}

static sl_zone begin_phase_zone(const sightline_world *world, sightline_phase phase)
{
    static const char *const names[SIGHTLINE_PHASE_COUNT] = {"apply", "look", "merge", "walk",
                                                             "publish"};
    return sl_zone_begin(sl_pool_profiler(world->dispatcher.pool), names[phase],
                         SIGHTLINE_ZONE_PHASE, 0);
}

/* Runs one phase and records its time. */
static sightline_status run_phase(sightline_world *world, sightline_phase phase,
                                  sightline_status (*run)(sightline_world *))
{
    SL_ASSERT(sl_world_activity(world) != SL_IDLE && world->step.status == SIGHTLINE_OK);
    sl_zone zone = begin_phase_zone(world, phase);
    sightline_status status = run(world);
    sl_zone_end(&zone);
    uint64_t now = sl_now_ns();
    world->step.stats.phase_ns[phase] += now - world->step.phase_start_ns;
    world->step.phase_start_ns = now;
    return status;
}

static sightline_status run_fallible_phases(sightline_world *world)
{
    SL_TRY(run_phase(world, SIGHTLINE_PHASE_APPLY, sl_world_apply));
    SL_TRY(run_phase(world, SIGHTLINE_PHASE_LOOK, look));
    SL_TRY(run_phase(world, SIGHTLINE_PHASE_MERGE, merge));
    return world->matrix ? run_phase(world, SIGHTLINE_PHASE_WALK, walk) : SIGHTLINE_OK;
}

/* Runs the phases that sightline_world_begin has not run, and leaves the result in the step's
 * status. */
static void run_remaining_phases(void *context)
{
    sightline_world *world = context;
    if (!world->step.matrix_done_in_begin) {
        world->step.phase_start_ns = sl_now_ns();
        world->step.status = run_fallible_phases(world);
        if (world->step_hook && world->step.status == SIGHTLINE_OK) {
            world->step_hook->before_publish(world->step_hook, world);
        }
    }
}

static void publish(sightline_world *world)
{
    sightline_stats *stats = &world->step.stats;
    if (world->matrix) {
        uint64_t start = sl_now_ns();
        sl_zone zone = begin_phase_zone(world, SIGHTLINE_PHASE_WALK);
        sl_scene scene = next_scene(world);
        sl_matrix_publish(world->matrix, &world->dispatcher, &scene, scene.frame != world->frame);
        stats->pairs_checked = sl_matrix_pairs_checked(world->matrix);
        sl_zone_end(&zone);
        stats->phase_ns[SIGHTLINE_PHASE_WALK] += sl_now_ns() - start;
    }
    uint64_t start = sl_now_ns();
    sl_zone zone = begin_phase_zone(world, SIGHTLINE_PHASE_PUBLISH);
    sl_fog_publish(&world->fog, &world->dispatcher, world->step.frames);
    sl_world_publish_actors(world);
    sl_terrain_commit(world->terrain);
    world->taken.edits.count = 0;
    world->taken.team_commands.count = 0;
    world->frame = world->step.frames.frame;
    world->revision++;
    sl_world_rehash(world);
    sl_zone_end(&zone);
    stats->phase_ns[SIGHTLINE_PHASE_PUBLISH] = sl_now_ns() - start;
}

static void publish_stats(sightline_world *world)
{
    sightline_stats *stats = &world->stats;
    *stats = world->step.stats;
    stats->actors = world->actors.actor_count;
    stats->actors_off_map = world->actors.off_map_count;
    stats->sources = world->actors.source_count;
    stats->footprints_computed =
        world->dirty_footprints.cost.count - world->dirty_footprints.cost.erased;
    stats->threads_used = world->dispatcher.threads_used;
    stats->longest_jobs_ns = world->dispatcher.longest_jobs_ns;
    for (size_t phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        stats->serial_ns += stats->phase_ns[phase];
    }
    stats->serial_ns -= world->dispatcher.loops_ns;
}

static void roll_back(sightline_world *world)
{
    if (world->matrix) {
        sl_matrix_roll_back(world->matrix);
    }
    sl_world_roll_back_apply(world);
}

static sightline_status team_hook_job(void *context, sl_job job)
{
    sl_team_hook **team_hooks = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        if (team_hooks[i]) {
            SL_TRY(team_hooks[i]->before_step(team_hooks[i]));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status run_team_hooks(sightline_world *world)
{
    uint64_t unread_deltas = 0;
    for (uint32_t team = 0; world->team_hooks && team < world->options.teams; team++) {
        const sightline_deltas *deltas = &world->fog.deltas[team];
        if (world->team_hooks[team] && world->team_hooks[team]->revision != world->revision) {
            unread_deltas += 1 + deltas->shown_count + deltas->hidden_count;
        }
    }
    uint32_t teams = unread_deltas > 0 ? world->options.teams : 0;
    return sl_parallel_for(&world->dispatcher, "log deltas for packets", teams,
                           sl_grain_for(&world->dispatcher, teams, unread_deltas, DELTAS_PER_JOB),
                           team_hook_job, (void *)world->team_hooks);
}

static sightline_status start_step(sightline_world *world, bool advance, uint32_t max_threads,
                                   sl_float_env host_env)
{
    SL_TRY(sl_world_require_idle(world));
    if (advance && world->matrix) {
        SL_TRY(sl_matrix_require_callbacks(world->matrix));
    }
    /* The step before this one closed the margin again if these removals were queued during it. */
    if (world->matrix && world->handles.actors < world->actors.actor_count) {
        sl_matrix_expect_removals(world->matrix);
    }
    uint64_t start = sl_now_ns();
    sl_dispatcher *dispatcher = &world->dispatcher;
    dispatcher->threads = sl_min_u32(sightline_pool_threads(dispatcher->pool), max_threads);
    dispatcher->threads_used = 1;
    dispatcher->loops_ns = 0;
    dispatcher->longest_jobs_ns = 0;
    SL_TRY(run_team_hooks(world));
    world->step = (sl_step){.frames = {world->frame, world->frame + advance},
                            .host_env = host_env,
                            .rules_changed = sl_world_has_format_1_rules(world)};
    SL_TRY(sl_world_take_commands(world));
    world->step.stats.phase_ns[SIGHTLINE_PHASE_APPLY] = sl_now_ns() - start;
    ck_pr_store_32(&world->activity, SL_STEPPING);
    return SIGHTLINE_OK;
}

sightline_status sl_world_explain_step(const sightline_world *world, sightline_status status)
{
    if (status == SIGHTLINE_ERROR_BUDGET) {
        return sl_memory_refuse(&world->memory, "the step");
    }
    if (status == SIGHTLINE_ERROR_STATE) {
        return sl_matrix_require_callbacks(world->matrix);
    }
    return status == SIGHTLINE_OK
               ? status
               : SL_FAIL(status, "the step failed: %s", sightline_status_text(status));
}

/* Publishes the step or rolls it back, and returns its status. */
static sightline_status finish_step(sightline_world *world)
{
    SL_ASSERT(sl_world_activity(world) == SL_STEPPING);
    if (world->step.status == SIGHTLINE_OK) {
        publish(world);
        publish_stats(world);
        if (world->step_hook && !world->being_destroyed) {
            world->step_hook->after_publish(world->step_hook, world);
        }
    } else {
        roll_back(world);
    }
    sl_dirty_clear(&world->dirty_footprints, &world->actors);
    sl_world_recycle_commands(world);
    world->applied_edits.count = 0;
    sl_world_trim_after_step(world, world->step.status);
    ck_pr_store_32(&world->activity, SL_IDLE);
    return sl_world_explain_step(world, world->step.status);
}

sightline_status sl_world_step(sightline_world *world, bool advance, uint32_t max_threads)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(start_step(world, advance, max_threads, host_env));
    run_remaining_phases(world);
    return finish_step(world);
}

sightline_status sl_world_rebuild(sightline_world *world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(start_step(world, false, SIGHTLINE_MAX_THREADS, host_env));
    world->step.rules_changed = false;
    run_remaining_phases(world);
    return finish_step(world);
}

sightline_status sightline_world_step(sightline_world *world)
{
    return sl_world_step(world, true, SIGHTLINE_MAX_THREADS);
}

sightline_status sightline_world_refresh(sightline_world *world)
{
    return sl_world_step(world, false, SIGHTLINE_MAX_THREADS);
}

sightline_status sightline_world_begin(sightline_world *world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(start_step(world, true, SIGHTLINE_MAX_THREADS, host_env));
    if (world->matrix && sl_matrix_forbids_overlap(world->matrix)) {
        run_remaining_phases(world);
        world->step.matrix_done_in_begin = true;
    }
    world->step_task = (sl_task){.run = run_remaining_phases, .context = world};
    ck_pr_store_32(&world->activity, SL_BEGUN);
    sl_task_start(world->dispatcher.pool, &world->step_task);
    return SIGHTLINE_OK;
}

sightline_status sightline_world_end(sightline_world *world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_not_stepping(world));
    if (sl_world_activity(world) != SL_BEGUN) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE, "no step has been begun");
    }
    ck_pr_store_32(&world->activity, SL_STEPPING);
    sl_task_wait(world->dispatcher.pool, &world->step_task);
    return finish_step(world);
}
