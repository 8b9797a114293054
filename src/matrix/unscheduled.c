/* Reports the changes to a stored matrix that do not wait for the schedule. A removed actor's pairs
 * are hidden at once. An actor that stops being a watcher loses all that the store says it saw, and
 * one that becomes a watcher gains all that the store says it sees. */
#include "matrix/matrix_state.h"

enum { PAIRS_PER_JOB = 2000 };

/* Each job has a copy of this context, in which it sets the last three members. */
typedef struct actor_visit {
    const sl_matrix *matrix;
    const sl_walk *walk;
    uint32_t slot, worker;
    sightline_status status;
} actor_visit;

static bool is_earlier(const sl_walk *walk, uint32_t a, uint32_t b)
{
    return walk->scene->actors->spawn_index[a] < walk->scene->actors->spawn_index[b];
}

/* If both actors of a pair are removed, the later one reports it. */
static void hide_pair(void *context, uint32_t other, uint32_t answer)
{
    actor_visit *ctx = context;
    const sl_walk *walk = ctx->walk;
    if (ctx->status != SIGHTLINE_OK) {
        return;
    }
    if (is_earlier(walk, other, ctx->slot)) {
        ctx->status =
            sl_walk_report(walk, ctx->worker, other, ctx->slot, sl_pair_reversed(answer), 0);
    } else if (!walk->schedule->rows[other].removed) {
        ctx->status = sl_walk_report(walk, ctx->worker, ctx->slot, other, answer, 0);
    }
}

static sightline_status hide_removed_job(void *context, sl_job job)
{
    actor_visit ctx = *(const actor_visit *)context;
    ctx.worker = job.worker;
    for (uint32_t i = job.range.begin; i < job.range.end && ctx.status == SIGHTLINE_OK; i++) {
        ctx.slot = ctx.walk->schedule->removed[i];
        sl_matrix_visit_pairs(ctx.matrix, ctx.slot, hide_pair, &ctx);
    }
    return ctx.status;
}

static void lose_target(void *context, uint32_t other, uint32_t answer)
{
    actor_visit *ctx = context;
    if (ctx->status == SIGHTLINE_OK && (answer & SL_A_SEES_B) != 0) {
        ctx->status = sl_walk_add_sight(ctx->walk, ctx->worker, ctx->slot, other, false);
    }
}

/* The store has reported the pairs of the slice already, with their new answers. */
static void gain_target(void *context, uint32_t other, uint32_t answer)
{
    actor_visit *ctx = context;
    const sl_schedule *schedule = ctx->walk->schedule;
    uint32_t earlier = is_earlier(ctx->walk, other, ctx->slot) ? other : ctx->slot;
    uint32_t later = earlier == other ? ctx->slot : other;
    if (ctx->status == SIGHTLINE_OK && (answer & SL_A_SEES_B) != 0 &&
        !schedule->rows[other].removed &&
        !sl_schedule_slice_has(schedule, later, schedule->rows[earlier].pairs)) {
        ctx->status = sl_walk_add_sight(ctx->walk, ctx->worker, ctx->slot, other, true);
    }
}

/* The jobs' indices are those of words of slots. An actor that the step spawns has no old pairs. */
static sightline_status watchers_job(void *context, sl_job job)
{
    actor_visit ctx = *(const actor_visit *)context;
    ctx.worker = job.worker;
    const sl_actors *actors = ctx.walk->scene->actors;
    sl_scan scan = sl_scan_words(actors->edited, job.range);
    while (ctx.status == SIGHTLINE_OK && sl_scan_next(&scan, &ctx.slot)) {
        bool was_watcher = sl_slot_is_watcher(&actors->now, ctx.slot);
        if (was_watcher != sl_slot_is_watcher(&actors->next, ctx.slot) &&
            sl_slot_is_actor(&actors->now, ctx.slot) &&
            sl_schedule_has_row(ctx.walk->schedule, ctx.slot)) {
            sl_matrix_visit_pairs(ctx.matrix, ctx.slot, was_watcher ? lose_target : gain_target,
                                  &ctx);
        }
    }
    return ctx.status;
}

/* Runs a loop over `count` indices, which visits the pairs of about that many actors. */
static sightline_status visit_actors(const sl_matrix *matrix, const sl_walk *walk, const char *name,
                                     uint32_t count, uint64_t actors, sl_job_function *run)
{
    const sl_schedule *schedule = walk->schedule;
    uint64_t work = actors * (2 * schedule->totals.work / (schedule->row_count + 1));
    return sl_parallel_for(walk->dispatcher, name, count,
                           sl_grain_for(walk->dispatcher, count, work, PAIRS_PER_JOB), run,
                           &(actor_visit){.matrix = matrix, .walk = walk});
}

sightline_status sl_matrix_report_unscheduled(const sl_matrix *matrix, const sl_walk *walk)
{
    uint32_t removed = walk->schedule->removed_count;
    SL_TRY(visit_actors(matrix, walk, "hide removed pairs", removed, removed, hide_removed_job));
    if (!walk->scene->watchers_changed) {
        return SIGHTLINE_OK;
    }
    sl_schedule_index_slice(walk->schedule);
    uint32_t before = matrix->watchers.now.count;
    uint32_t after = matrix->watchers.next.count;
    return visit_actors(matrix, walk, "start and stop watchers",
                        (uint32_t)sl_words_for(walk->scene->actors->slots),
                        sl_max_u32(before, after) - sl_min_u32(before, after), watchers_job);
}
