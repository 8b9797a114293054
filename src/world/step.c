/* A step. Its stages do all that can fail, and change nothing that the host may be reading. Then
 * it is either published, which cannot fail, or abandoned, which restores the last frame. */
#include "platform/clock.h"
#include "world/world.h"

enum { DELTAS_PER_JOB = 400 };

sl_scene sl_world_scene(const sightline_world *world)
{
    return (sl_scene){.actors = &world->actors,
                      .states = world->actors.now,
                      .places = &world->spatial_grid,
                      .footprints = world->footprints.columns[0],
                      .fov = &world->footprints.fov[SIGHTLINE_SENSE_SIGHT],
                      .seen = world->fog.visibility.seen.now,
                      .teams = world->options.teams,
                      .team_words = world->fog.visibility.words,
                      .widest = sl_footprints_max_radius(&world->footprints, SIGHTLINE_SENSE_SIGHT),
                      .frame = world->frame};
}

static sl_scene next_scene(const sightline_world *world)
{
    sl_scene scene = sl_world_scene(world);
    scene.states = world->actors.next;
    scene.seen = world->fog.visibility.seen.next;
    scene.frame = world->step.moment.frame;
    scene.edits = world->applied.items;
    scene.edit_count = world->applied.count;
    return scene;
}

static sightline_status look(sightline_world *world)
{
    sightline_status status =
        sl_stamper_run(&world->fog.stamper, &world->dispatcher, world->options.job_size);
    sl_world_wait_for_grid_update(world);
    return status;
}

static sightline_status merge(sightline_world *world)
{
    const sl_change_summary *survey = &world->step.survey;
    sl_merge_inputs merging = {.spatial_grid = &world->spatial_grid,
                               .large_spatial_grid = &world->large_spatial_grid,
                               .commands = world->taken.orders.items,
                               .command_count = world->taken.orders.count,
                               .frames = world->step.moment,
                               .marked_count = survey->altered};
    return sl_fog_merge(&world->fog, &world->dispatcher, &merging);
}

static sightline_status walk(sightline_world *world)
{
    sl_scene scene = next_scene(world);
    return sl_matrix_walk(world->matrix, &world->dispatcher, &scene, scene.frame != world->frame);
}

static sightline_status run_phase(sightline_world *world, sightline_phase phase)
{
    switch (phase) {
    case SIGHTLINE_PHASE_APPLY: return sl_world_apply(world);
    case SIGHTLINE_PHASE_LOOK: return look(world);
    case SIGHTLINE_PHASE_MERGE: return merge(world);
    default: return walk(world);
    }
}

/* The walk goes as early as it can, so that more of the step overlaps a host that it held up. */
static sightline_phase phase_of_stage(const sightline_world *world, uint32_t stage)
{
    if (stage >= SIGHTLINE_PHASE_MERGE && world->matrix && !sl_matrix_needs_fog(world->matrix)) {
        return stage == SIGHTLINE_PHASE_MERGE ? SIGHTLINE_PHASE_WALK : SIGHTLINE_PHASE_MERGE;
    }
    return (sightline_phase)stage;
}

/* Runs the stages that are left, but none after the phase `last`. */
static void run_stages(sightline_world *world, sightline_phase last)
{
    sl_step *step = &world->step;
    uint32_t stages = world->matrix ? SIGHTLINE_PHASE_WALK + 1 : SIGHTLINE_PHASE_WALK;
    uint64_t start = sl_now_ns();
    while (step->status == SIGHTLINE_OK && step->next_stage < stages) {
        sightline_phase phase = phase_of_stage(world, step->next_stage++);
        step->status = run_phase(world, phase);
        uint64_t end = sl_now_ns();
        step->stats.phase_ns[phase] += end - start;
        start = end;
        if (phase == last) {
            break;
        }
    }
}

static void run_all_stages(void *world)
{
    run_stages(world, SIGHTLINE_PHASE_PUBLISH);
}

static void publish(sightline_world *world)
{
    sightline_stats *stats = &world->step.stats;
    if (world->matrix) {
        uint64_t start = sl_now_ns();
        sl_scene scene = next_scene(world);
        sl_matrix_publish(world->matrix, &world->dispatcher, &scene);
        stats->pairs_checked = sl_matrix_pairs_checked(world->matrix);
        stats->phase_ns[SIGHTLINE_PHASE_WALK] += sl_now_ns() - start;
    }
    uint64_t start = sl_now_ns();
    sl_fog_publish(&world->fog, &world->dispatcher, world->step.moment);
    sl_world_publish_actors(world);
    sl_terrain_commit(world->terrain);
    world->taken.edits.count = 0;
    world->taken.orders.count = 0;
    world->frame = world->step.moment.frame;
    world->revision++;
    sl_world_rehash(world);
    stats->phase_ns[SIGHTLINE_PHASE_PUBLISH] = sl_now_ns() - start;
}

static void publish_stats(sightline_world *world)
{
    sightline_stats *stats = &world->stats;
    *stats = world->step.stats;
    stats->actors = world->actors.actor_count;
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

static void abandon(sightline_world *world)
{
    if (world->matrix) {
        sl_matrix_roll_back(world->matrix);
    }
    sl_world_roll_back_apply(world);
    sl_fog_roll_back(&world->fog, &world->dispatcher, world->taken.orders.items);
}

static sightline_status keep_up_job(void *context, sl_job job)
{
    sl_team_hook **team_hooks = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        if (team_hooks[i]) {
            SL_TRY(team_hooks[i]->keep_up(team_hooks[i]));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status keep_annexes_up(sightline_world *world)
{
    uint64_t unread = 0;
    for (uint32_t team = 0; world->team_hooks && team < world->options.teams; team++) {
        const sightline_deltas *deltas = &world->fog.deltas[team];
        if (world->team_hooks[team] && world->team_hooks[team]->revision != world->revision) {
            unread += 1 + deltas->shown_count + deltas->hidden_count;
        }
    }
    uint32_t teams = unread > 0 ? world->options.teams : 0;
    return sl_parallel_for(&world->dispatcher, teams,
                           sl_grain_for(&world->dispatcher, teams, unread, DELTAS_PER_JOB),
                           keep_up_job, (void *)world->team_hooks);
}

static sightline_status start(sightline_world *world, bool advance, uint32_t most_threads)
{
    SL_TRY(sl_world_require_idle(world));
    uint64_t began = sl_now_ns();
    sl_dispatcher *dispatcher = &world->dispatcher;
    dispatcher->threads = sl_min_u32(sightline_pool_threads(dispatcher->pool), most_threads);
    dispatcher->threads_used = 1;
    dispatcher->loops_ns = 0;
    dispatcher->longest_jobs_ns = 0;
    SL_TRY(keep_annexes_up(world));
    world->step = (sl_step){.moment = {world->frame, world->frame + advance}};
    SL_TRY(sl_world_take_commands(world));
    world->step.stats.phase_ns[SIGHTLINE_PHASE_APPLY] = sl_now_ns() - began;
    ck_pr_store_32(&world->activity, SL_STEPPING);
    return SIGHTLINE_OK;
}

static sightline_status finish(sightline_world *world)
{
    if (world->step.status == SIGHTLINE_OK) {
        publish(world);
        publish_stats(world);
    } else {
        abandon(world);
    }
    sl_dirty_clear(&world->dirty_footprints, &world->actors);
    sl_world_recycle_commands(world);
    world->applied.count = 0;
    ck_pr_store_32(&world->activity, SL_IDLE);
    return world->step.status;
}

static sightline_status step_whole(sightline_world *world, bool advance, uint32_t most_threads)
{
    SL_TRY(start(world, advance, most_threads));
    run_all_stages(world);
    return finish(world);
}

sightline_status sightline_world_step(sightline_world *world)
{
    return step_whole(world, true, SIGHTLINE_MAX_THREADS);
}

sightline_status sightline_world_refresh(sightline_world *world)
{
    return step_whole(world, false, SIGHTLINE_MAX_THREADS);
}

sightline_status sightline_world_begin(sightline_world *world)
{
    SL_TRY(start(world, true, SIGHTLINE_MAX_THREADS));
    if (world->matrix && sl_matrix_blocks_host(world->matrix)) {
        run_stages(world, SIGHTLINE_PHASE_WALK);
    }
    world->task = (sl_task){.run = run_all_stages, .context = world};
    ck_pr_store_32(&world->activity, SL_BEGUN);
    sl_task_start(world->dispatcher.pool, &world->task);
    return SIGHTLINE_OK;
}

sightline_status sightline_world_end(sightline_world *world)
{
    SL_TRY(sl_world_require_not_stepping(world));
    if (sl_world_activity(world) != SL_BEGUN) {
        return SIGHTLINE_ERROR_STATE;
    }
    ck_pr_store_32(&world->activity, SL_STEPPING);
    sl_task_wait(world->dispatcher.pool, &world->task);
    return finish(world);
}

typedef struct many {
    sightline_world *const *worlds;
    sightline_status *statuses;
    const sightline_pool *pool;
    uint64_t weight;        /* of all the worlds */
    uint64_t first_failure; /* its index above its status; ck_pr */
} many;

static uint64_t weight_of(const sightline_world *world)
{
    return world ? (uint64_t)world->handles.actors + world->handles.sources + 1 : 1;
}

/* Among many worlds, one that split its rounds would find no helper free, and would still pay for
 * each one's mail and scratch. So it gets its share of the threads, with some to spare for the
 * worlds that finish last. */
static uint32_t threads_for(const many *work, const sightline_world *world)
{
    if (world == NULL || world->dispatcher.pool != work->pool) {
        return SIGHTLINE_MAX_THREADS;
    }
    const uint64_t spare = 4;
    uint64_t threads = sightline_pool_threads(work->pool);
    return sl_max_u32(1, (uint32_t)(spare * threads * weight_of(world) / work->weight));
}

static sightline_status step_job(void *context, sl_job job)
{
    many *work = context;
    sightline_world *world = work->worlds[job.index];
    sightline_status status = step_whole(world, true, threads_for(work, world));
    if (work->statuses) {
        work->statuses[job.index] = status;
    }
    /* A relaxed minimum: the end of the round orders it. */
    uint64_t failure = (uint64_t)job.index << 32 | status;
    uint64_t first = ck_pr_load_64(&work->first_failure);
    while (status != SIGHTLINE_OK && failure < first &&
           !ck_pr_cas_64_value(&work->first_failure, first, failure, &first)) {
    }
    return SIGHTLINE_OK;
}

/* Two workers must never step one world. */
static bool are_distinct(sightline_world *const *worlds, size_t count)
{
    bool distinct = true;
    for (size_t i = 0; i < count; i++) {
        if (worlds[i]) {
            distinct &= !worlds[i]->listed;
            worlds[i]->listed = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (worlds[i]) {
            worlds[i]->listed = false;
        }
    }
    return distinct;
}

sightline_status sightline_worlds_step(sightline_pool *pool, sightline_world *const *worlds,
                                       size_t count, sightline_status *statuses)
{
    SL_TRY(sl_require(pool != NULL && (worlds != NULL || count == 0) && count < UINT32_MAX));
    SL_TRY(sl_require(are_distinct(worlds, count)));
    many work = {worlds, statuses, pool, 0, (uint64_t)UINT32_MAX << 32 | SIGHTLINE_OK};
    for (size_t i = 0; i < count; i++) {
        work.weight += weight_of(worlds[i]);
    }
    sl_dispatcher dispatcher = sl_dispatcher_for(pool);
    sl_parallel_for(&dispatcher, (uint32_t)count, 1, step_job, &work);
    return (sightline_status)(uint32_t)work.first_failure;
}
